//! Numbers on a board: what every merge keeps says what the last number is, and a play refutes a false claim.

mod ideas;
mod keeping;
mod plays;
mod tallies;
mod trials;

use itertools::Itertools;
pub(crate) use plays::{refute, refute_briefly};

use crate::kernel::{Answer, Goal, is_closed_form};
use crate::logic::{Board, Formula, Name, Names, Range, Substitution, Term, fresh_name};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution, unless_stuck};
use ideas::Plan;
use keeping::Known;

/// What one plan may spend, and how many are tried.
const PLAN_STEPS: u64 = 25_000_000;
const PLANS: usize = 8;
/// A goal with more last numbers than this is left alone.
const MAX_BOARDS: usize = 4;

/// The last number of a board, as a goal speaks of it.
#[derive(Clone)]
struct Last<'t> {
    term: Term,
    name: Name,
    board: &'t Board,
    arguments: Vec<Term>,
}

impl<'t> Last<'t> {
    fn all_in(context: Context<'t>, goal: &Goal) -> Search<Vec<Self>> {
        let mut found = Vec::<Self>::new();
        goal.claim.and(goal.range.formula()).walk(&mut |term| {
            if let Term::Apply(call) = term
                && let Some(board) = context.theory.board(&call.name)
                && call.parameters.is_empty()
                && found.iter().all(|last| last.term != *term)
            {
                let (name, arguments) = (call.name.clone(), call.arguments.clone());
                found.push(Self { term: term.clone(), name, board, arguments });
            }
        });
        let is_plain = |argument: &Term| {
            !context.has_board(&argument.integer())
                && argument.free_variables().iter().all(|name| goal.range.domain(name).is_some())
        };
        match (1..=MAX_BOARDS).contains(&found.len()) && found.iter().flat_map(|last| &last.arguments).all(is_plain) {
            true => Ok(found),
            false => Err(GaveUp::stuck("the statement must speak of a few last numbers, outside any sum or board")),
        }
    }

    /// The first number of the pair, which stands for any number on the board.
    fn x(&self) -> Term {
        (&self.board.pair[0]).into()
    }

    /// From the board's own letters to those of the goal.
    fn outward(&self) -> Substitution {
        let parameters = self.board.parameters.iter().cloned().zip(self.arguments.iter().cloned());
        parameters.chain([(self.board.pair[0].clone(), self.term.clone())]).collect()
    }

    /// A formula of the goal in the board's own letters, if each of its variables is an argument.
    fn inward(&self, formula: &Formula) -> Option<Formula> {
        let own = |name: Name| {
            let place = self.arguments.iter().position(|argument| *argument == Term::from(&name))?;
            Some((name, Term::from(&self.board.parameters[place])))
        };
        let rest = formula.map_terms(&mut |term| term.swap(&self.term, &0.into()));
        let names: Substitution = rest.free_variables().into_iter().map(own).collect::<Option<_>>()?;
        let renamed = self.term.substitute(&names);
        Some(formula.substitute(&names).map_terms(&mut |term| term.swap(&renamed, &self.x())))
    }
}

/// The range without its conditions on a last number.
fn outer_range(context: Context, range: &Range) -> Range {
    let conditions = range.conditions.iter().flat_map(Formula::conjuncts).filter(|x| !context.has_board(x));
    Range { variables: range.variables.clone(), conditions: conditions.collect() }
}

/// Tries the plans in turn, with one for each last number. Only a `claim` has use for those that give no value.
fn by_plans(
    context: Context,
    goal: &Goal,
    claim: Option<&Formula>,
    conclude: impl Fn(Prover, Known) -> Search<Solution>,
) -> Search<Solution> {
    let (lasts, range) = (Last::all_in(context, goal)?, outer_range(context, &goal.range));
    let plans: Vec<Vec<Plan>> = lasts.iter().map(|last| ideas::plans(context, last, &range, claim)).try_collect()?;
    let mut reason = GaveUp::stuck("nothing was found that every move keeps, and that settles this");
    for (rank, choice) in plans.iter().multi_cartesian_product().take(PLANS).enumerate() {
        let found = context.lend(PLAN_STEPS, |context| {
            let (mut prover, mut known) = (Prover::new(context), Known::default());
            for (last, plan) in lasts.iter().zip(choice) {
                keeping::follow(&mut prover, last, &range, claim, plan, &mut known)?;
            }
            let facts = known.facts.iter().join(" and ");
            conclude(prover, known).inspect_err(|_| {
                if rank == 0 {
                    reason = GaveUp::Stuck(format!("the search got as far as {facts}"));
                }
            })
        });
        if found.is_ok() || context.has_stopped() {
            return found;
        }
    }
    Err(reason)
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    by_plans(context, goal, Some(&goal.claim), |mut prover, mut known| {
        let length = known.working.len();
        let lemma = deduce(&mut prover, goal, &mut known)?;
        if known.working.len() == length && !known.facts.contains(&goal.claim) {
            let given = context.theory.duties(goal)?.hypothesis;
            let line = prover.display(&given, &goal.claim, &[&known.lemmas[..], std::slice::from_ref(&lemma)].concat());
            known.working.extend([Block::Paragraph(prose!["Therefore"]), line]);
        }
        let proof = prover.finish(goal, &[known.lemmas, vec![lemma]].concat())?;
        Ok(Solution { answer: Answer::Holds, proof, derivation: known.working })
    })
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    by_plans(context, &Goal { claim: term.equals(term), range: range.clone() }, None, |mut prover, mut known| {
        let mut form = known.values.iter().fold(term.clone(), |term, (last, value)| term.swap(last, value));
        if known.values.iter().all(|(last, _)| last != term) {
            form = neatly(&mut prover, &form);
        }
        if !is_closed_form(&form) {
            return Err(GaveUp::stuck("no closed form was found"));
        }
        let goal = Goal { claim: term.equals(&form), range: range.clone() };
        let lemma = deduce(&mut prover, &goal, &mut known)?;
        let proof = prover.finish(&goal, &[known.lemmas, vec![lemma]].concat())?;
        Ok(Solution { answer: Answer::Equals(form), proof, derivation: known.working })
    })
}

/// The value of a term, or the shorter of it and its tidy form.
fn neatly(prover: &mut Prover, term: &Term) -> Term {
    let plain = crate::solver::tidy::plain(term);
    prover.value(term).unwrap_or_else(|| {
        let forms = prover.tidy(term).ok().into_iter().chain([plain.clone()]);
        forms.min_by_key(|form| form.to_string().len()).unwrap_or(plain)
    })
}

/// That `given` implies `formula`, by algebra or else by any rule.
fn settle(prover: &mut Prover, given: &Formula, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
    let direct = |prover: &mut Prover| prover.prove(&given.implies(formula.clone()), lemmas);
    let (glance, brief) = (Effort::OPAQUE.within(40, 300_000), Effort::TRANSPARENT.within(40, 300_000));
    for effort in [glance, brief] {
        if let Some(lemma) = unless_stuck(prover.with(effort, direct))? {
            return Ok(lemma);
        }
    }
    Ok(prover.solve(given, formula, crate::solver::Phase::Induct)?.0)
}

/// The claim, as one about plain numbers: a last number is its value, or a letter that has what is known of it.
fn deduce(prover: &mut Prover, goal: &Goal, known: &mut Known) -> Search<Lemma> {
    let given = prover.context.theory.duties(goal)?.hypothesis;
    let whole = given.implies(goal.claim.clone());
    let glance = Effort::OPAQUE.within(12, 100_000);
    if let Some(lemma) = unless_stuck(prover.with(glance, |prover| prover.prove(&whole, &known.lemmas)))? {
        return Ok(lemma);
    }
    let lasts = Last::all_in(prover.context, goal)?;
    let mut taken: Names = goal.range.variables.iter().map(|variable| variable.name.clone()).collect();
    let (mut claim, mut lemmas, mut letters) = (goal.claim.clone(), Vec::new(), Substitution::new());
    let mut premise = goal.range.formula();
    if lasts.iter().any(|last| known.values.iter().all(|(own, _)| *own != last.term)) {
        premise = premise.and(Formula::all(known.facts.iter().cloned()));
    }
    let mut sure = premise.implies(claim.clone());
    for last in &lasts {
        let letter = fresh_name("b", &taken);
        taken.insert(letter.clone());
        let put = |formula: &Formula, new: &Term| formula.map_terms(&mut |term| term.swap(&last.term, new));
        let new = match known.values.iter().find(|(own, _)| *own == last.term) {
            Some((_, value)) => {
                let (formula, left, right) = (put(&sure, &(&letter).into()), last.term.clone(), value.clone());
                lemmas.push(prover.axiom(crate::kernel::Axiom::Congruence {
                    formula,
                    variable: letter,
                    left,
                    right,
                })?);
                sure = put(&sure, value);
                value.clone()
            }
            None => {
                letters.insert(letter.clone(), last.term.clone());
                Term::from(&letter)
            }
        };
        (premise, claim) = (put(&premise, &new), put(&claim, &new));
    }
    let (lemma, mut working): (_, Derivation) = prover.subgoal(&Goal::under(&premise, &claim))?;
    lemmas.push(prover.instance(&lemma, &letters)?);
    working.iter_mut().for_each(|block| block.respell(&mut |term| term.substitute(&letters)));
    known.working.push(Block::section(prose!["It remains to show that ", claim.substitute(&letters), "."], working));
    known.lemmas.extend(lemmas);
    prover.opaque_first(|prover| prover.prove(&whole, &known.lemmas))
}
