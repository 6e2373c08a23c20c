//! Divide and conquer: recurrences whose calls are all at about n/b. `powers` treats the indices b^k, `blocks` all
//! the indices between two powers at once, and `guess` finds the formula that `blocks` proves.

mod blocks;
mod guess;
mod powers;
#[cfg(test)]
mod tests;
mod unfolding;

use itertools::Itertools;

use super::Found;
use super::definition::Call;
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Formula, Name, Range, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Phase, Prover, Search, Solution, refute, unless_stuck};
use unfolding::Equation;

const MAX_BASE: i64 = 16;
/// How many more values or blocks than the first may be base cases.
const MAX_DELAY: i64 = 3;
/// What one claim or one closed form may spend.
const STEPS: u64 = 60_000_000;

/// A term of such a recurrence.
#[derive(Clone)]
struct Dividing {
    call: Call,
    base: i64,
}

impl Dividing {
    fn of(prover: &Prover, term: &Term) -> Option<Self> {
        const FAR: i64 = 720_720_000;
        let call = Call::of(prover, term)?;
        let Term::Apply(far) = call.at(FAR).term else { return None };
        let bases = prover.inner_calls(&far).into_iter().map(|inner| {
            let inner = Call::of(prover, &Term::Apply(inner.into()))?;
            let index = number(prover, &Term::call(Builtin::Floor, [inner.index().clone()]))?;
            (2..=MAX_BASE).find(|base| (FAR / base).abs_diff(index) <= 4)
        });
        Some(Self { base: bases.dedup().exactly_one().ok()??, call })
    }

    /// Those in a formula whose index is neither a number nor bound by a sum.
    fn all(prover: &Prover, formula: &Formula) -> Vec<Self> {
        let (mut calls, free) = (Vec::new(), formula.free_variables());
        formula.walk(&mut |part| calls.extend(Self::of(prover, part)));
        calls.retain(|own| {
            let names = own.call.index().free_variables();
            !names.is_empty() && names.is_subset(&free)
        });
        calls.into_iter().unique_by(|own| own.call.term.clone()).collect()
    }

    fn at(&self, index: impl Into<Term>) -> Term {
        self.call.at(index).term
    }
}

fn number(prover: &Prover, term: &Term) -> Option<i64> {
    crate::algebra::Number::from(prover.value(term)?.as_rational()?).to_i64()
}

/// The conditions that do not speak of `name`.
fn apart_from(hypothesis: &Formula, name: &Name) -> Formula {
    Formula::all(hypothesis.conjuncts().into_iter().filter(|part| !part.mentions(name)))
}

fn least(prover: &mut Prover, hypothesis: &Formula, name: &Name) -> Search<i64> {
    let first = prover.least_value(hypothesis, name)?.and_then(|first| number(prover, &first));
    first
        .filter(|first| first.abs() < 1 << 20)
        .ok_or_else(|| GaveUp::Stuck(format!("{name} needs a small least value")))
}

/// The term without its plain definitions, and its calls, unless it has none or also has another recurrence.
fn read(prover: &mut Prover, term: &Term) -> Search<(Term, Vec<Dividing>)> {
    let term = prover.write_out(term);
    let calls = Dividing::all(prover, &term.integer());
    let rest = calls.iter().fold(term.clone(), |rest, own| rest.swap(&own.call.term, &1.into()));
    if calls.is_empty() || rest.contains(|part| matches!(part, Term::Series(_))) {
        return Err(GaveUp::stuck("no recurrence divides its index"));
    }
    Ok((term, calls))
}

pub(crate) fn applies(context: Context, term: &Term) -> bool {
    context.theory.uses_recurrence(&term.integer()) && read(&mut Prover::new(context), term).is_ok()
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    context.lend(STEPS, |context| {
        let mut prover = Prover::new(context);
        let Found { formula, lemma, derivation } = close(&mut prover, term, range)?;
        let answer = Answer::Equals(formula);
        let goal = context.theory.goal(context.statement, &answer)?;
        Ok(Solution { proof: prover.finish(&goal, &[lemma])?, answer, derivation })
    })
}

/// A closed form to be tried as a repair; the caller must prove it.
pub(crate) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    if !applies(context, term) {
        return Err(GaveUp::stuck("no recurrence divides its index"));
    }
    context.silent().lend(STEPS, |context| Ok(close(&mut Prover::new(context), term, range)?.formula))
}

fn close(prover: &mut Prover, term: &Term, range: &Range) -> Search<Found> {
    let hypothesis = prover.context.theory.guarded(&range.formula())?;
    let (term, calls) = read(prover, term)?;
    prover.reserve(&Term::conditional(hypothesis.clone(), term.clone(), 0.into()));
    let (mut closed, mut lemmas, mut derivation) = (term.clone(), Vec::new(), Vec::new());
    for own in &calls {
        let found = solve(prover, own, &hypothesis)?;
        if own.call.term == term {
            return Ok(found);
        }
        closed = closed.swap(&own.call.term, &found.formula);
        lemmas.push(found.lemma);
        derivation.push(Block::section(prose!["Solve for ", &own.call.term, "."], found.derivation));
    }
    let formula = match calls[0].call.index().free_variables().into_iter().next() {
        Some(k) => powers::collected(prover, &closed, &k)?,
        None => closed,
    };
    let lemma = prover.prove(&hypothesis.implies(term.equals(&formula)), &lemmas)?;
    derivation.push(Block::Paragraph(prose!["Put this in, and collect like terms."]));
    derivation.push(prover.display(&hypothesis, &term.equals(&formula), std::slice::from_ref(&lemma)));
    Ok(Found { formula, lemma, derivation })
}

/// One term, as a power of the base if its index is like one, and otherwise from the formula for every index.
fn solve(prover: &mut Prover, own: &Dividing, hypothesis: &Formula) -> Search<Found> {
    if let Some(found) = unless_stuck(powers::derive(prover, own, hypothesis))? {
        return Ok(found);
    }
    let index = own.call.index();
    if let Term::Pow(base, exponent) = index
        && let Some(times) = (1..=4).find(|&times| Some(own.base.pow(times)) == number(prover, base))
    {
        return powers::derive_at(prover, own, hypothesis, &(Term::from(i64::from(times)) * &**exponent));
    }
    if let Term::Variable(n) = index {
        return guess::derive(prover, own, n, hypothesis);
    }
    let n = prover.unused(&["n", "m", "t"]);
    let variable = Term::from(&n);
    let fixed = index.free_variables().iter().fold(hypothesis.clone(), |rest, name| apart_from(&rest, name));
    let first = i64::from(prover.holds(hypothesis, &index.at_least(1)));
    let whole = Formula::all([fixed, variable.integer(), variable.at_least(first)]);
    let Found { formula, lemma, mut derivation } = guess::derive(prover, own, &n, &whole)?;
    let (right, there) = (formula.replace(&n, index), prover.at(&lemma, &n, index)?);
    let mut equation = Equation::new(prover, hypothesis, own.call.term.clone(), right, &[there])?;
    equation.take_logarithms(prover)?;
    let formula = prover.tidy(&equation.right)?;
    let claim = own.call.term.equals(&formula);
    let lemma = prover.prove(&hypothesis.implies(claim.clone()), &[equation.lemma])?;
    derivation.push(Block::Paragraph(prose!["Now put ", variable.equals(index), "."]));
    derivation.push(prover.display(hypothesis, &claim, std::slice::from_ref(&lemma)));
    Ok(Found { formula, lemma, derivation })
}

/// Proves a claim by the induction that follows the recurrence, or else from a closed form.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::stuck("the claim is not about a recurrence that divides its index");
    if !context.theory.uses_recurrence(&goal.claim) {
        return Err(stuck());
    }
    let mut reader = Prover::new(context);
    let claim = goal.claim.map_terms(&mut |term| reader.write_out(term));
    let calls = Dividing::all(&reader, &claim);
    if calls.is_empty() || !refute::survives(context, goal) {
        return Err(stuck());
    }
    let hypothesis = context.theory.duties(goal)?.hypothesis;
    let attempt = |way: &dyn Fn(&mut Prover) -> Search<blocks::Proved>| {
        context.lend(STEPS, |context| {
            let mut prover = Prover::new(context);
            prover.reserve(&Term::conditional(hypothesis.and(claim.clone()), 0.into(), 0.into()));
            let (lemma, derivation) = way(&mut prover)?;
            Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
        })
    };
    attempt(&|prover| powers::prove(prover, &calls, &hypothesis, &claim))
        .or_else(|_| attempt(&|prover| blocks::prove(prover, &calls, &hypothesis, &claim)))
        .or_else(|_| attempt(&|prover| by_closed_forms(prover, &calls, &hypothesis, &claim)))
}

fn by_closed_forms(
    prover: &mut Prover,
    calls: &[Dividing],
    hypothesis: &Formula,
    claim: &Formula,
) -> Search<blocks::Proved> {
    let (mut closed, mut lemmas, mut derivation) = (claim.clone(), Vec::new(), Vec::new());
    for own in calls {
        let found = solve(prover, own, hypothesis)?;
        closed = closed.map_terms(&mut |term| term.swap(&own.call.term, &found.formula));
        lemmas.push(found.lemma);
        derivation.push(Block::section(prose!["Solve for ", &own.call.term, "."], found.derivation));
    }
    let (lemma, working) = prover.solve(hypothesis, &closed, Phase::Induct)?;
    lemmas.push(lemma);
    derivation.push(Block::section(prose!["It remains to show that ", &closed, "."], working));
    Ok((prover.prove(&hypothesis.implies(claim.clone()), &lemmas)?, derivation))
}
