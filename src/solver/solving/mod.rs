//! Works the hypotheses as a student does: solve for a variable and substitute, factor, and take cases.
//! Each move is proved from the few facts that it uses. What is left at the end goes to the general prover.

mod bounds;
mod cases;
mod congruences;
mod ending;
mod equations;
mod integers;
mod pieces;
mod start;
mod systems;

pub(crate) use start::{by_finite_cases, by_solving, prove, solutions};

use itertools::Itertools;

use super::tidy::plain;
use super::working::{Block, Derivation, Prose, bracketed, link, prose};
use super::{Effort, GaveUp, Lemma, Prover, Search};
use crate::algebra::Poly;
use crate::kernel::Prop;
use crate::logic::{Formula, Name, Property, Relation, Term};

/// How many moves may be made in all the cases together.
const MAX_MOVES: u32 = 1500;
/// The lines of working are not charged, so a longer search is first made without them.
const MAX_UNTRIED_MOVES: u32 = 80;
/// The value of a function is multiplied out if that gives no more terms than this.
const MAX_UNFOLDED: usize = 12;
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
    /// The equations whose divisors have been taken as cases.
    factored: Vec<Poly>,
}

/// What a move did.
enum Move {
    Made,
    /// It has shown that one of these holds.
    Cases(Vec<Formula>),
    /// It gives a name to a term, and knows the formula of that name.
    Name(Name, Term, Formula),
    Closed,
}

/// How a case came out, for a table of many.
#[derive(Clone)]
enum Outcome {
    /// This condition fails.
    Absurd(Formula),
    Values(Vec<Formula>),
    Argued,
}

/// That what is known in a case implies its claim.
struct Worked {
    lemma: Lemma,
    working: Derivation,
    outcome: Outcome,
}

/// What all the cases share.
struct Task<'a> {
    /// The claim as it was set.
    claim: &'a Formula,
    moves: u32,
    max_moves: u32,
    /// In a search for solutions, the unknowns, and the values found so far. Then nothing is proved.
    unknowns: &'a [Name],
    found: Vec<Vec<Term>>,
}

/// The work on one case.
struct Desk<'a, 'b, 't> {
    prover: &'a mut Prover<'t>,
    case: Case,
    task: &'a mut Task<'b>,
    outcome: Outcome,
    lemmas: Vec<Lemma>,
    working: Derivation,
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
    if let Formula::Implies(premise, conclusion) = formula
        && matches!(**premise, Formula::Compare(..))
        && prover.normaliser.prop(premise)? == Prop::TRUE
    {
        return collected(prover, conclusion);
    }
    if let Formula::Compare(left, relation, right) = formula {
        let poly = prover.poly(&(left - right))?;
        if poly.degree() > 0 && !prover.has_fraction(&poly) && poly.terms().len() <= equations::MAX_TERMS {
            return Ok(prover.collected(&poly, *relation));
        }
    }
    Ok(formula.map_terms(&mut |term| prover.collect_brackets(term)))
}

impl<'a, 'b, 't> Desk<'a, 'b, 't> {
    fn new(prover: &'a mut Prover<'t>, task: &'a mut Task<'b>, case: Case) -> Self {
        Self { prover, case, task, outcome: Outcome::Argued, lemmas: Vec::new(), working: Vec::new() }
    }

    /// The first move that applies. Those that lose nothing and take no cases come first.
    fn next_move(&mut self) -> Search<Move> {
        let moves = [
            Self::contradiction,
            Self::record,
            Self::confirm,
            Self::combine,
            Self::substitute,
            Self::clear_denominators,
            Self::factor,
            Self::resolve_piece,
            Self::alternatives,
            Self::square,
            Self::squares,
            Self::prime_product,
            Self::name_root,
            Self::factor_number,
            Self::remainder,
            Self::common_divisor,
            Self::small_prime,
            Self::discriminant,
            Self::few_values,
            Self::congruence,
            Self::eliminate,
            Self::divide,
            Self::resolve_claim,
            Self::argue_briefly,
            Self::many_values,
            Self::argue,
            Self::appeal,
        ];
        let mut found = moves.into_iter().map(|next| Ok(super::unless_stuck(next(self))?.flatten()));
        found.find_map(Result::transpose).ok_or_else(stuck)?
    }

    fn work(mut self) -> Search<Worked> {
        let statement = self.case.known.implies(self.case.claim.clone());
        loop {
            let next = self.next_move().ok().filter(|_| self.task.moves < self.task.max_moves);
            self.prover.check_time()?;
            self.task.moves += 1;
            match next.ok_or_else(stuck)? {
                Move::Made => continue,
                Move::Cases(conditions) => self.cases(&conditions)?,
                Move::Name(name, term, formula) => self.naming(&name, &term, &formula)?,
                Move::Closed => {}
            }
            let statement = if self.task.unknowns.is_empty() { statement } else { Formula::Truth(true) };
            let lemma = self.prover.with(Effort::OPAQUE, |prover| prover.prove(&statement, &self.lemmas))?;
            return Ok(Worked { lemma, working: self.working, outcome: self.outcome });
        }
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
        // That a condition is defined is no condition of the reader's.
        let is_duty = matches!(&now, Formula::Implies(kinds, _) if kinds.conjuncts().iter().any(|x| matches!(x, Formula::Is(_, Property::Integer))));
        if now != seen && !is_duty {
            let line = self.line(&now)?;
            self.unfold(&seen);
            self.say(prose![self.since_seen(&seen), " becomes ", line, "."]);
        }
        Ok(prose![now])
    }

    /// Works out the uses of the user's functions in a fact.
    fn unfold(&mut self, seen: &Formula) {
        let (mut calls, theory) = (Vec::new(), self.prover.context.theory);
        seen.walk(&mut |part| {
            let is_defined =
                matches!(part, Term::Apply(x) if !x.arguments.is_empty() && theory.plain_body(x).is_some());
            calls.extend((is_defined && !calls.contains(part)).then(|| part.clone()));
        });
        let known = &self.case.known;
        self.working.extend(self.prover.working(|prover| {
            let mut chains = Vec::new();
            for call in calls {
                let body = plain(&prover.inline(&call));
                let poly = prover.poly(&body)?;
                let forms = match &body {
                    _ if prover.has_fraction(&poly) || poly.terms().len() > MAX_UNFOLDED => vec![body],
                    Term::Add(parts) => {
                        let parts = parts.iter().map(|part| prover.expanded(part)).collect::<Search<Vec<_>>>()?;
                        let collected = (parts.len() != poly.terms().len()).then(|| prover.term(&poly));
                        [plain(&bracketed(parts))].into_iter().chain(collected).collect()
                    }
                    _ => vec![body, prover.term(&poly)],
                };
                let links = forms.into_iter().unique_by(Term::to_string).map(link).collect();
                chains.extend(prover.chain_under(known, call, links, &[]));
            }
            chains.splice(..0, (!chains.is_empty()).then(|| Block::Paragraph(prose!["By definition,"])));
            Ok(chains)
        }));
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
