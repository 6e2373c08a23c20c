//! Closed forms of terms that call sequences: each sequence is solved, and its formula put in.

use itertools::Itertools;

use super::definition::Call;
use super::fractional::Fractional;
use super::history;
use super::sequence::Sequence;
use super::{Found, constant, first_order, identity, uncouple, varying};
use crate::kernel::Goal;
use crate::logic::{Formula, Name, Range, Term};
use crate::solver::linear::equation::Part;
use crate::solver::linear::exponential;
use crate::solver::working::{Block, prose};
use crate::solver::{GaveUp, Prover, Search, unless_stuck};

pub(super) fn close(prover: &mut Prover, written: &Term, range: &Range) -> Search<Found> {
    let term = prover.write_out(written);
    match by_formulas(prover, &term, range) {
        Err(stuck @ GaveUp::Stuck(_)) => uncouple::close(prover, &term, range)?.ok_or(stuck),
        outcome => outcome,
    }
}

fn by_formulas(prover: &mut Prover, term: &Term, range: &Range) -> Search<Found> {
    let hypothesis = prover.context.theory.guarded(&range.formula())?;
    let mut calls = Vec::new();
    term.walk(&mut |part| calls.extend(Call::of(prover, part)));
    for call in calls.iter().filter(|call| matches!(call.term, Term::Call(..))) {
        let is_bound = !call.index().free_variables().is_subset(&term.free_variables());
        if !is_bound && prover.attempt(&hypothesis, &call.index().at_least(0), &[])?.is_none() {
            return Err(GaveUp::Stuck(format!("the index of {} may be negative", call.term)));
        }
    }
    if let [call] = &calls[..]
        && call.term == *term
        && let Term::Variable(n) = call.index()
        && !call.at(0).term.mentions(n)
    {
        return solve(prover, call, n, &hypothesis);
    }
    let (mut closed, mut lemmas, mut derivation) = (term.clone(), Vec::new(), Vec::new());
    let defined = prover.context.theory.problem.definitions.keys().cloned();
    let taken = calls.iter().flat_map(|call| call.at(0).term.free_variables()).chain(defined).collect();
    let n = crate::logic::fresh_name("n", &taken);
    let fixed = Formula::all(hypothesis.conjuncts().into_iter().filter(|part| !part.mentions(&n)));
    for general in calls.iter().map(|call| call.at(&n)).unique_by(|call| call.term.clone()) {
        let found = solve(prover, &general, &n, &fixed)?;
        for call in calls.iter().filter(|call| call.at(&n).term == general.term) {
            closed = closed.swap(&call.term, &prover.collect_brackets(&found.formula.replace(&n, call.index())));
            lemmas.push(prover.at(&found.lemma, &n, call.index())?);
        }

        derivation.push(Block::section(prose!["Solve for ", &general.term, "."], found.derivation));
    }
    let has_series = closed.contains(|part| matches!(part, Term::Series(_)));
    let plain = if has_series { prover.context.simplify(&closed, range)? } else { closed.clone() };
    let formula = collect(prover, &plain).unwrap_or(plain);
    let goal = Goal { claim: term.equals(&formula), range: range.clone() };
    let lemma = match has_series {
        true => identity::prove(prover, &goal)?.lemma,
        false => prover.prove(&hypothesis.implies(goal.claim.clone()), &lemmas)?,
    };
    let then = if has_series { "Put this in, and add up." } else { "Put this in, and collect like powers." };
    derivation.extend([
        Block::Paragraph(prose![then]),
        prover.display(&hypothesis, &goal.claim, std::slice::from_ref(&lemma)),
    ]);
    Ok(Found { formula, lemma, derivation })
}

/// A sum of polynomials times powers in one variable, with like powers collected.
fn collect(prover: &mut Prover, term: &Term) -> Option<Term> {
    let poly = prover.poly(term).ok()?;
    if let Some(number) = poly.as_constant() {
        return Some(Term::from(&number));
    }
    let n = term.free_variables().into_iter().exactly_one().ok()?;
    let parts = exponential::read(prover, &poly, &n, 0)?
        .into_iter()
        .map(|part| Some(Part { mode: part.mode, coefficient: prover.quotient(&part.coefficient).ok()? }));
    let parts = parts.collect::<Option<Vec<_>>>()?;
    exponential::write(prover, &parts, &n, 0).ok()
}

/// The sequence at `n`, for every index that is defined and that `hypothesis` allows.
fn solve(prover: &mut Prover, call: &Call, n: &Name, hypothesis: &Formula) -> Search<Found> {
    let given = Formula::all(hypothesis.conjuncts().into_iter().filter(|part| !part.mentions(n)));
    if let Some(fractional) = Fractional::read(prover, call, n) {
        let mut found = fractional.solve(prover, &given)?;
        found.derivation.push(by_induction(n, fractional.start, 1));
        return with_early_values(prover, call, n, fractional.start, hypothesis, found);
    }
    if let Some(found) = history::convolution(prover, call, n, &given)? {
        return Ok(found);
    }
    let mut sequence = Sequence::read(prover, call.clone(), n.clone())?;
    prover.reserve(&(&sequence.body + &call.term));
    let mut found = match constant::read(prover, &sequence, &given)? {
        Some(linear) => constant::solve(prover, &sequence, &linear, &given)?,
        None if sequence.order() == 1 => match first_order::solve(prover, &sequence, &given) {
            Err(stuck @ GaveUp::Stuck(_)) => {
                unless_stuck(varying::solve(prover, &mut sequence, &given))?.ok_or(stuck)?
            }
            outcome => outcome?,
        },
        None => varying::solve(prover, &mut sequence, &given)?,
    };
    found.derivation.splice(0..0, sequence.opening(prover, &given));
    found.derivation.push(by_induction(n, sequence.start, sequence.order()));
    with_early_values(prover, call, n, sequence.start, hypothesis, found)
}

fn by_induction(n: &Name, start: u32, order: u32) -> Block {
    let first = if order == 1 { "value" } else { "values" };
    Block::Paragraph(prose![
        format!("This formula has the right first {first} and obeys the recurrence, so by induction it holds for all "),
        Term::from(n).at_least(i64::from(start)),
        "."
    ])
}

/// The values before the recurrence takes hold may or may not fit the formula.
fn with_early_values(
    prover: &mut Prover,
    call: &Call,
    n: &Name,
    start: u32,
    hypothesis: &Formula,
    mut found: Found,
) -> Search<Found> {
    let given = Formula::all(hypothesis.conjuncts().into_iter().filter(|part| !part.mentions(n)));
    for index in (0..start).rev() {
        let (here, k) = (Term::from(n).equals(i64::from(index)), i64::from(index));
        if call.clause(prover, k).is_none() || prover.attempt(hypothesis, &!here.clone(), &[])?.is_some() {
            break;
        }
        let (value, known) = call.value(prover, &given, index)?;
        let value = prover.term(&value);
        let fits = prover.poly(&(found.formula.replace(n, k) - &value)).is_ok_and(|gap| gap.is_zero());
        let remark = if fits { "It also gives " } else { "It does not give the earlier value " };
        found.derivation.push(Block::Paragraph(prose![remark, call.at(k).term.equals(&value), "."]));
        if !fits {
            found.formula = Term::conditional(here, value, found.formula);
        }
        let (claim, variable) = (call.term.equals(&found.formula), Term::from(n));
        let statement = Formula::all([given.clone(), variable.integer(), variable.at_least(k)]).implies(claim.clone());
        let there = prover.congruence(&claim, n, &k.into())?;
        found.lemma = prover.prove(&statement, &[found.lemma, known, there])?;
    }
    Ok(found)
}
