//! Works the hypotheses as a student does: solve for a variable and substitute, factor, and take cases.
//! Each move is proved from the few facts that it uses. What is left at the end goes to the general prover.

mod ending;
mod equations;
mod pieces;

use itertools::Itertools;

use super::matching::atoms;
use super::working::{Block, Derivation, Prose, prose};
use super::{Context, Solution};
use super::{Effort, GaveUp, Lemma, Prover, Search};
use crate::kernel::{Answer, Goal, Prop};
use crate::logic::{Formula, Name, Relation, Term};

/// How many moves may be made in all the cases together.
const MAX_MOVES: u32 = 400;
const STEPS: u64 = 30_000_000;
/// A move is a small step, and needs few cases of the general prover.
const SMALL: Effort = Effort::TRANSPARENT.within(12, 2_000_000);

/// A hypothesis, with what has been found put into it.
#[derive(Clone)]
struct Fact {
    now: Formula,
    /// As the reader last saw it.
    seen: Formula,
    /// Whether a move has drawn all that it can from it, so that it is kept only to test the outcome.
    is_spent: bool,
}

/// What a variable equals, in those that have no value yet.
#[derive(Clone)]
struct Value {
    name: Name,
    term: Term,
    is_seen: bool,
}

#[derive(Clone)]
struct Case {
    /// All that holds here.
    known: Formula,
    facts: Vec<Fact>,
    values: Vec<Value>,
    /// The claim, with its absolute values and the like resolved so far.
    claim: Formula,
    /// What the heading of the case supposes.
    heading: Option<Formula>,
}

/// What a move did.
enum Move {
    Made,
    /// It has shown that one of these holds.
    Cases(Vec<Formula>),
    Closed,
}

/// The work on one case.
struct Desk<'a, 't> {
    prover: &'a mut Prover<'t>,
    case: Case,
    /// The claim as it was set.
    claim: &'a Formula,
    lemmas: Vec<Lemma>,
    working: Derivation,
    moves_left: &'a mut u32,
}

fn stuck() -> GaveUp {
    GaveUp::stuck("solving the conditions does not settle it")
}

impl Fact {
    fn new(formula: &Formula) -> Self {
        Self { now: formula.clone(), seen: formula.clone(), is_spent: false }
    }
}

impl Case {
    fn suppose(&mut self, condition: &Formula) {
        self.known = self.known.and(condition.clone());
        self.facts.splice(..0, condition.conjuncts().iter().map(Fact::new));
    }
}

/// A formula with its like terms collected. It keeps its normal form.
fn collected(prover: &mut Prover, formula: &Formula) -> Search<Formula> {
    if let Formula::Compare(left, relation, right) = formula {
        let poly = prover.poly(&(left - right))?;
        if poly.degree() > 0 && !prover.has_fraction(&poly) && poly.terms().len() <= equations::MAX_TERMS {
            return Ok(prover.collected(&poly, *relation));
        }
    }
    Ok(formula.map_terms(&mut |term| prover.collect_brackets(term)))
}

/// The rule, for a goal of school algebra that has an equation to solve or cases to take.
pub(crate) fn by_solving(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, given) = (Prover::new(context), context.theory.duties(goal)?.hypothesis);
    let whole = given.and(goal.claim.clone()).map_terms(&mut |term| prover.inline(term));
    let is_equation = |part: &&Formula| matches!(part, Formula::Compare(_, Relation::Eq, _));
    let has_fraction = |x: &Term| matches!(x, Term::Div(_, below) if !below.free_variables().is_empty());
    let has_work = given.literals().iter().any(is_equation)
        || whole.contains(pieces::is_piece)
        || (is_equation(&&goal.claim) && goal.claim.contains(has_fraction) && atoms(&whole).is_empty());
    if !has_work || whole.contains(|x| matches!(x, Term::Series(_) | Term::Apply(_))) || goal.claim.premise().is_some()
    {
        return Err(stuck());
    }
    let (lemma, derivation) = context.lend(STEPS, |_| prove(&mut prover, &given, &goal.claim))?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// That `given` implies `claim`.
pub(crate) fn prove(prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<(Lemma, Derivation)> {
    let mut case = Case {
        known: Formula::Truth(true),
        facts: Vec::new(),
        values: Vec::new(),
        claim: claim.clone(),
        heading: None,
    };
    case.suppose(given);
    // A parameter of a definition is not printed, so a value cannot be put in for it.
    let mut written_out = |formula: &Formula| formula.map_terms(&mut |term| prover.write_out(term));
    case.claim = written_out(claim);
    let is_hidden = |x: &Term| matches!(x, Term::Apply(call) if !call.parameters.is_empty());
    // Values in the base of a power that has a variable exponent only make it longer.
    let is_power = |x: &Term| matches!(x, Term::Pow(a, b) if [a, b].iter().all(|x| !x.free_variables().is_empty()));
    if written_out(&given.and(claim.clone())).contains(is_hidden) || case.claim.contains(is_power) {
        return Err(stuck());
    }
    for fact in &mut case.facts {
        let plain = fact.now.map_terms(&mut |term| prover.inline(term));
        fact.now = if plain == fact.now { plain } else { collected(prover, &plain)? };
    }
    Desk { prover, case, claim, lemmas: Vec::new(), working: Vec::new(), moves_left: &mut { MAX_MOVES } }.work()
}

impl Desk<'_, '_> {
    fn work(mut self) -> Search<(Lemma, Derivation)> {
        let statement = self.case.known.implies(self.case.claim.clone());
        loop {
            *self.moves_left = self.moves_left.checked_sub(1).ok_or_else(stuck)?;
            let moves = [
                Self::contradiction,
                Self::confirm,
                Self::combine,
                Self::substitute,
                Self::clear_denominators,
                Self::factor,
                Self::resolve_piece,
                Self::alternatives,
                Self::square,
                Self::divide,
                Self::resolve_claim,
                Self::argue,
            ];
            match moves.into_iter().find_map(|next| next(&mut self).transpose()).ok_or_else(stuck)?? {
                Move::Made => continue,
                Move::Cases(conditions) => self.cases(&conditions)?,
                Move::Closed => {}
            }
            let lemma = self.prover.with(Effort::OPAQUE, |prover| prover.prove(&statement, &self.lemmas))?;
            return Ok((lemma, self.working));
        }
    }

    /// The cases that fail at once are dismissed in a sentence. If one is left, it needs no heading.
    fn cases(&mut self, conditions: &[Formula]) -> Search<()> {
        let (mut dismissed, mut sections) = (Vec::new(), Vec::new());
        for condition in conditions {
            let (mut case, lemmas, working) = (self.case.clone(), Vec::new(), Vec::new());
            case.suppose(condition);
            case.heading = Some(condition.clone());
            let fault = self.fault_of(condition);
            let desk =
                Desk { prover: self.prover, case, claim: self.claim, lemmas, working, moves_left: self.moves_left };
            let (lemma, body) = desk.work()?;
            self.lemmas.push(lemma);
            match fault {
                Some(fault) => dismissed.push((fault, condition)),
                None => sections.push((condition, body)),
            }
        }
        for (fault, conditions) in &dismissed.into_iter().chunk_by(|(fault, _)| fault.clone()) {
            let conditions = Prose::list(conditions.map(|(_, condition)| condition), "and");
            self.say(prose!["The condition ", fault, " rules out ", conditions, "."]);
        }
        match <[_; 1]>::try_from(sections) {
            Ok([(condition, body)]) => {
                self.say(prose!["That leaves ", condition, "."]);
                self.working.extend(body);
            }
            Err(sections) => self.working.extend(sections.into_iter().map(|(condition, mut body)| {
                body.extend(body.is_empty().then(|| Block::Paragraph(prose!["Then the claim holds."])));
                Block::section(prose!["Case ", condition, "."], body)
            })),
        }
        Ok(())
    }

    /// The fact that is false at the values which a condition gives.
    fn fault_of(&mut self, condition: &Formula) -> Option<Formula> {
        let value = |part: Formula| match part {
            Formula::Compare(Term::Variable(name), Relation::Eq, value) => Some((name, value)),
            _ => None,
        };
        let values = condition.conjuncts().into_iter().map(value).collect::<Option<_>>()?;
        let facts = self.case.facts.clone();
        facts.into_iter().find(|fact| self.truth(&fact.now.substitute(&values)) == Some(false)).map(|fact| fact.seen)
    }

    fn say(&mut self, words: Prose) {
        self.working.push(Block::Paragraph(words));
    }

    /// Whether a formula is true, if multiplying out or a little evaluation tells.
    fn truth(&mut self, formula: &Formula) -> Option<bool> {
        match self.prover.normaliser.prop(formula).ok()? {
            prop @ (Prop::TRUE | Prop::FALSE) => Some(prop == Prop::TRUE),
            _ => self.prover.truth(formula),
        }
    }

    /// Learns `formula` from its `parents` and the lemmas, or failing that from all that is known.
    fn derive(&mut self, parents: &[&Formula], formula: &Formula, lemmas: &[Lemma]) -> Search<bool> {
        let parents = Formula::all(parents.iter().copied().cloned());
        let sides = self.case.facts.iter().map(|fact| fact.now.clone());
        let sides = Formula::all(sides.filter(|fact| !matches!(fact, Formula::Compare(_, Relation::Eq, _))));
        for given in [parents.clone(), parents.and(sides), self.case.known.clone()] {
            let found = self.prover.with(SMALL, |prover| prover.prove(&given.implies(formula.clone()), lemmas));
            if let Some(lemma) = super::unless_stuck(found)? {
                self.learn(formula, lemma);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn learn(&mut self, formula: &Formula, lemma: Lemma) {
        self.case.known = self.case.known.and(formula.clone());
        self.lemmas.push(lemma);
    }

    /// Whether the facts plainly give `formula`, which is then learnt.
    fn sees(&mut self, formula: &Formula) -> Search<bool> {
        let facts = Formula::all(self.case.facts.iter().map(|fact| fact.now.clone()));
        let found = self.prover.with(Effort::cases(2), |prover| prover.prove(&facts.implies(formula.clone()), &[]));
        Ok(super::unless_stuck(found)?.map(|lemma| self.learn(formula, lemma)).is_some())
    }

    /// Something that has been learnt, for a sentence.
    fn line(&mut self, formula: &Formula) -> Search<Prose> {
        Ok(self.prover.line(&self.case.known, formula, &[])?.into())
    }

    /// The fact at `place`, after a sentence on what has become of it if the reader has not seen that.
    fn name(&mut self, place: usize) -> Search<Prose> {
        let Fact { now, seen, .. } = self.case.facts[place].clone();
        self.case.facts[place].seen = now.clone();
        if now != seen {
            let line = self.line(&now)?;
            self.say(prose![self.since_seen(&seen), " becomes ", line, "."]);
        }
        Ok(prose![now])
    }

    /// "With x = 2, A", for the values that have been put into a fact.
    fn since_seen(&self, seen: &Formula) -> Prose {
        let values = self.case.values.iter().filter(|value| value.is_seen && seen.mentions(&value.name));
        match Prose::list(values.map(|value| Term::from(&value.name).equals(&value.term)), "and") {
            values if values.0.is_empty() => prose!["The condition ", seen],
            values => prose!["With ", values, ", the condition ", seen],
        }
    }
}
