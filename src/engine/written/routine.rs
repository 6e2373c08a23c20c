//! What a proof may leave unsaid. Every link, and every step from the links to the claim, is proved here.

use itertools::Itertools;

use crate::kernel::{Axiom, Goal};
use crate::logic::{Formula, Property, Range, Term};
use crate::methods::number_theory::divisibility;
use crate::methods::number_theory::valuations;
use crate::solver::board::Board;
use crate::solver::{Effort, GaveUp, Lemma, Phase, Search, series, unless_stuck};

/// Most links need no case split, so every choice of premises is tried briefly before any is tried at length.
const GLANCE: Effort = Effort::TRANSPARENT.within(1, 30_000);
const BRIEF: Effort = Effort::TRANSPARENT.within(6, 2_000_000);
/// One hard link must leave steps for the others.
const LONG: Effort = Effort::TRANSPARENT.within(300, 5_000_000);
/// What the solver's other rules may spend on one link.
const RULE_STEPS: u64 = 20_000_000;

/// One thing to show.
pub(super) struct Task<'a> {
    /// The domains, the conditions of the range and those of the cases.
    pub given: &'a Formula,
    /// The same as a range.
    pub range: &'a Range,
    /// Instances of the induction hypothesis.
    pub hypotheses: Vec<Formula>,
    /// What the earlier `have`s came to.
    pub results: Vec<Formula>,
    /// The links inside the earlier chains.
    pub links: Vec<Formula>,
    pub claim: &'a Formula,
    /// Whether the user wrote the claim as a link. What is left unsaid must be routine.
    pub is_link: bool,
}

/// How much of what is known a proof needed.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Given,
    Hypotheses,
    Earlier,
}

/// Finds lemmas that may help with a task, or allows the prover new rules; `None` if it has nothing to add.
/// A tactic gives up at once outside its class, and never proves the claim by an induction of its own.
type Tactic = fn(&mut Board, &Task) -> Search<Option<Vec<Lemma>>>;

const TACTICS: &[Tactic] = &[evaluation, remainders, multiples, binomials, term_by_term, background];

/// A lemma that the claim follows from what is given, with some of the task's other formulas.
pub(super) fn prove(board: &mut Board, task: &Task) -> Search<Option<(Lemma, Support)>> {
    // Algebra is slow among primes and valuations, so their own methods come first.
    let known = task.given.and(Formula::all([&task.hypotheses[..], &task.results].concat()));
    if let Some(lemma) = valuations::link(&mut board.prover, &known, task.claim) {
        return Ok(Some((lemma, Support::Earlier)));
    }
    let mut lemmas = Vec::new();
    for effort in [GLANCE, BRIEF] {
        if let Some(found) = by_algebra(board, task, &lemmas, effort)? {
            return Ok(Some(found));
        }
    }
    let recalled = |board: &mut Board, lemmas: &[Lemma], effort| {
        let gap = || GaveUp::Stuck("earlier statements do not show it".to_owned());
        unless_stuck(board.recalling(task.claim, |board| by_algebra(board, task, lemmas, effort)?.ok_or_else(gap)))
    };
    if let Some(found) = recalled(board, &[], BRIEF)? {
        return Ok(Some(found));
    }
    for tactic in TACTICS {
        let Some(more) = unless_stuck(tactic(board, task))?.flatten() else { continue };
        lemmas.extend(more);
        if let Some(found) = by_algebra(board, task, &lemmas, BRIEF)? {
            return Ok(Some(found));
        }
    }
    if let Some(found) = by_algebra(board, task, &lemmas, LONG)? {
        return Ok(Some(found));
    }
    if let Some(found) = recalled(board, &lemmas, LONG)? {
        return Ok(Some(found));
    }
    by_any_rule(board, task, known)
}

/// Whatever the solver can show with no induction of its own.
fn by_any_rule(board: &mut Board, task: &Task, known: Formula) -> Search<Option<(Lemma, Support)>> {
    let context = board.prover.context;
    board.prover.context = context.capped(Phase::Decide);
    let choices = [(task.given.clone(), Support::Given), (known, Support::Earlier)];
    let mut choices = choices.into_iter().dedup_by(|a, b| a.0 == b.0).filter(|_| task.is_link);
    let found = choices.find_map(|(given, support)| {
        Some((context.lend(RULE_STEPS, |_| board.prover.solve(&given, task.claim)).ok()?.0, support))
    });
    board.prover.context = context;
    Ok(found)
}

fn by_algebra(board: &mut Board, task: &Task, lemmas: &[Lemma], effort: Effort) -> Search<Option<(Lemma, Support)>> {
    let Task { hypotheses, results, links, .. } = task;
    let choices = [
        (Vec::new(), Support::Given),
        (hypotheses.clone(), Support::Hypotheses),
        (results.clone(), Support::Earlier),
        ([&hypotheses[..], results].concat(), Support::Earlier),
        ([&hypotheses[..], results, links].concat(), Support::Earlier),
    ];
    for (premises, support) in choices.into_iter().unique_by(|(premises, _)| premises.clone()) {
        let statement = task.given.and(Formula::all(premises)).implies(task.claim.clone());
        board.check_time()?;
        if let Some(lemma) = unless_stuck(board.prover.with(effort, |prover| prover.prove(&statement, lemmas)))? {
            return Ok(Some((lemma, support)));
        }
    }
    Ok(None)
}

fn evaluation(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    let is_closed = task.claim.free_variables().is_empty();
    is_closed.then(|| Ok(vec![board.prover.axiom(Axiom::Evaluate(task.claim.clone()))?])).transpose()
}

/// A table of the remainders of a polynomial.
fn remainders(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    let goal = Goal { claim: task.claim.clone(), range: task.range.clone() };
    Ok(Some(vec![divisibility::by_remainders(board, &goal)?]))
}

/// A quotient that can be written down, or made from those that earlier lines gave.
fn multiples(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    let goal = Goal { claim: task.claim.clone(), range: task.range.clone() };
    let known = [&task.hypotheses[..], &task.results].concat();
    let lemma = divisibility::by_quotient(board, task.given, task.claim)
        .or_else(|_| divisibility::from_multiples(board, task.given, &known, &goal))?;
    Ok(Some(vec![lemma]))
}

fn binomials(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    Ok(Some(vec![crate::methods::sums::binomial::prove_link(board, task.given, task.claim)?]))
}

/// Sums that agree, or compare, term by term once their ranges are aligned.
fn term_by_term(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    Ok(Some(vec![series::term_by_term(board, task.given, task.claim, &[])?.0]))
}

/// That a recurrence or a sum is whole or has a sign, unless that is the very thing to show.
fn background(board: &mut Board, task: &Task) -> Search<Option<Vec<Lemma>>> {
    let is_bare = |term: &Term| matches!(term, Term::Apply(_) | Term::Series(_)) || term.as_rational().is_some();
    let is_the_point = task.claim.literals().into_iter().any(|literal| match literal {
        Formula::Compare(left, _, right) => {
            is_bare(left) && is_bare(right) && left.as_rational().or(right.as_rational()).is_some()
        }
        Formula::Is(term, Property::Integer) => is_bare(term),
        _ => false,
    });
    Ok((!is_the_point && board.prover.study(task.given, task.claim)?).then(Vec::new))
}
