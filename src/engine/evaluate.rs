//! The methods that need no idea: exact evaluation of a term, or of a claim at every point.

use super::remainder;
use crate::kernel::{Answer, Budget, Failure, Goal, Point, Proof};
use crate::logic::{Formula, Substitution, Term};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

/// Past this many steps, a closed form is likely to be quicker than adding up.
const SHORT: u64 = 200_000;
const LONG: u64 = Budget::KERNEL;

pub(super) fn evaluated(answer: Answer, derivation: Derivation) -> Solution {
    Solution { answer, proof: Proof::Evaluation, derivation }
}

fn term(context: Context, term: &Term, steps: u64) -> Result<Solution, Failure> {
    match context.evaluator(steps).value(term, &Point::new()) {
        Ok(value) => Ok(evaluated(Answer::Equals((&value).into()), remainder::working(context, term))),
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
    term(context, closed, SHORT).map_err(|_| GaveUp::Budget)
}

pub(super) fn long_term(context: Context, closed: &Term) -> Search<Solution> {
    term(context, closed, LONG).map_err(gave_up)
}

/// A true claim with no variable, if it is quick to evaluate.
pub(super) fn closed_claim(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut evaluator, point) = (context.evaluator(SHORT), Point::new());
    if !goal.range.variables.is_empty() || !matches!(evaluator.truth(&goal.claim, &point), Ok(true)) {
        return Err(GaveUp::Stuck("the claim is not true on sight".to_owned()));
    }
    let mut value = |side: &Term| evaluator.value(side, &point).map_or_else(|_| side.clone(), |x| (&x).into());
    let working = match goal.claim.map_terms(&mut value) {
        Formula::Compare(left, _, right) if left == right => prose!["Both sides are ", left, "."],
        values => prose!["Evaluated exactly, it says that ", values, "."],
    };
    Ok(evaluated(Answer::Holds, vec![Block::Paragraph(working)]))
}

/// A claim that is true at each of finitely many points.
pub(super) fn finite_range(context: Context, goal: &Goal) -> Search<Solution> {
    let mut count = 0u64;
    let holds = context.evaluator(LONG).enumerate(&goal.range, &Point::new(), &mut |evaluator, point| {
        count += 1;
        evaluator.holds(&goal.claim, point)
    });
    let working = match (holds, count) {
        (Ok(true), 0) => prose!["The range has no point."],
        (Ok(true), 1) => prose!["The claim was evaluated exactly."],
        (Ok(true), _) => prose![format!("The claim was evaluated exactly at each of the {count} points of the range.")],
        (Err(failure), _) if goal.range.variables.is_empty() => return Err(gave_up(failure)),
        _ => return Err(GaveUp::Stuck("the claim cannot be evaluated at every point".to_owned())),
    };
    Ok(evaluated(Answer::Holds, vec![Block::Paragraph(working)]))
}
