//! The methods that need no idea: exact evaluation of a term, or of a claim at every point.

use itertools::Itertools;

use super::arithmetic::{self, is_short};
use super::far_terms;
use crate::kernel::{Answer, Budget, Failure, Goal, Point, Proof};
use crate::logic::Range;
use crate::logic::{Formula, Substitution, Term};
use crate::solver::matching::atoms;
use crate::solver::rules::terms::by_value;
use crate::solver::working::Prose;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

/// Past this many steps, a closed form is likely to be quicker than adding up.
const SHORT: u64 = 200_000;
/// Enough for some thousands of terms of a recurrence, which may have no closed form.
const RECURRENCE: u64 = 2_000_000;
/// The most values that are listed.
const MAX_ROWS: usize = 16;
/// What a count may take where other rules are still to be tried.
const COUNT: u64 = Budget::KERNEL / 3;
const LONG: u64 = Budget::KERNEL;

pub(super) fn evaluated(answer: Answer, derivation: Derivation) -> Solution {
    Solution { answer, proof: Proof::Evaluation, derivation }
}

fn term(context: Context, term: &Term, steps: u64) -> Result<Solution, Failure> {
    match context.evaluator(steps).value(term, &Point::new()) {
        Ok(value) => Ok(evaluated(Answer::Equals((&value).into()), arithmetic::of_term(context, term))),
        Err(failure @ Failure::Undefined(..)) => {
            let answer = Answer::Fails { at: Substitution::new(), suggestions: Vec::new() };
            Ok(evaluated(answer, vec![Block::Paragraph(prose![format!("It is undefined: {failure}.")])]))
        }
        Err(failure) => Err(failure),
    }
}

pub(super) fn gave_up(failure: Failure) -> GaveUp {
    match failure {
        Failure::Limit(limit) => GaveUp::Limit(limit),
        _ => GaveUp::Stuck(failure.to_string()),
    }
}

pub(super) fn short_term(context: Context, closed: &Term) -> Search<Solution> {
    let solution = term(context, closed, SHORT).map_err(|_| GaveUp::Budget)?;
    Ok(far_terms::for_working(context, &closed.integer(), |parts| far_terms::compute(context, closed, parts))
        .unwrap_or(solution))
}

pub(super) fn long_term(context: Context, closed: &Term) -> Search<Solution> {
    term(context, closed, LONG).map_err(gave_up)
}

/// A true claim with no variable, if it is quick to evaluate.
pub(super) fn closed_claim(context: Context, goal: &Goal) -> Search<Solution> {
    let steps = if context.theory.uses_recurrence(&goal.claim) { RECURRENCE } else { SHORT };
    true_within(context, goal, steps)
}

/// A count or a sum over divisors that has no variable, and is too long to be worked out in passing.
pub(super) fn long_count(context: Context, goal: &Goal) -> Search<Solution> {
    let value = |count: &Term, steps| context.evaluator(steps).value(count, &Point::new());
    let is_long = |part: &Term| {
        matches!(part, Term::Series(series) if matches!(series.body, Term::If(_)))
            && part.free_variables().is_empty()
            && matches!(value(part, SHORT), Err(Failure::Limit(_)))
    };
    let count = atoms(&goal.claim).into_iter().find(is_long).ok_or_else(|| GaveUp::stuck("it has no long count"))?;
    if goal.range.variables.is_empty() {
        return true_within(context, goal, COUNT);
    }
    let value = value(&count, COUNT).map_err(|_| GaveUp::Budget)?;
    by_value(context, goal, &count, &(&value).into())
}

fn true_within(context: Context, goal: &Goal, steps: u64) -> Search<Solution> {
    let (mut evaluator, point) = (context.evaluator(steps), Point::new());
    if !goal.range.variables.is_empty() || !matches!(evaluator.truth(&goal.claim, &point), Ok(true)) {
        return Err(GaveUp::Stuck("the claim is not true on sight".to_owned()));
    }
    let by_formula = far_terms::for_working(context, &goal.claim, |parts| far_terms::prove(context, goal, parts));
    Ok(by_formula.unwrap_or_else(|| evaluated(Answer::Holds, arithmetic::of_claim(context, evaluator, &goal.claim))))
}

/// The value of each term of a formula at some points, if these are few and the values short.
pub(super) fn table(context: Context, formula: &Formula, range: &Range, points: &[Point]) -> Option<Block> {
    let mut terms = range.variables.iter().map(|variable| Term::from(&variable.name)).collect_vec();
    formula.for_terms(&mut |term| terms.extend((!term.free_variables().is_empty()).then(|| term.clone())));
    let (terms, mut evaluator) = (terms.into_iter().unique().collect_vec(), context.evaluator(SHORT));
    let mut cell =
        |term, point| Some(Term::from(&evaluator.value(term, point).ok()?)).filter(is_short).map(Prose::from);
    let is_apt =
        (1..=MAX_ROWS).contains(&points.len()) && terms.len() > range.variables.len() && context.wants_working();
    let rows = points.iter().map(|point| terms.iter().map(|term| cell(term, point)).collect());
    Some(Block::Table {
        rows: is_apt.then(|| rows.collect::<Option<_>>())??,
        header: terms.into_iter().map_into().collect(),
    })
}

/// A claim that is true at each of finitely many points.
pub(super) fn finite_range(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut count, mut first, mut evaluator) = (0u64, Vec::new(), context.evaluator(LONG));
    let holds = evaluator.enumerate(&goal.range, &Point::new(), &mut |evaluator, point| {
        count += 1;
        first.extend((first.len() <= MAX_ROWS).then(|| point.clone()));
        evaluator.holds(&goal.claim, point)
    });
    let opening = match (holds, count) {
        (Ok(true), 0) => prose!["The range has no point."],
        (Ok(true), _) if goal.range.variables.is_empty() => {
            return Ok(evaluated(Answer::Holds, arithmetic::of_claim(context, evaluator, &goal.claim)));
        }
        (Ok(true), 1) => prose!["The range has one point, and the claim holds there."],
        (Ok(true), _) => prose![format!("The range has {count} points. Work out the claim at each: it holds at all.")],
        (Err(failure), _) if goal.range.variables.is_empty() => return Err(gave_up(failure)),
        _ => return Err(GaveUp::Stuck("the claim cannot be evaluated at every point".to_owned())),
    };
    let table = table(context, &goal.claim, &goal.range, &first);
    Ok(evaluated(Answer::Holds, [Block::Paragraph(opening)].into_iter().chain(table).collect()))
}
