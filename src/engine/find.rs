//! Every solution of a condition in a finite range.

use itertools::Itertools;

use super::evaluate::{evaluated, gave_up};
use crate::kernel::{Answer, Budget, Evaluator, Failure, Limit, Point, UNBOUNDED};
use crate::logic::{Domain, Formula, Range, Term};
use crate::solver::samples::Grid;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

pub(super) fn solutions(context: Context, claim: &Formula, range: &Range) -> Search<Solution> {
    let (mut tried, mut undefined, mut found) = (0u64, 0u64, Vec::new());
    let mut evaluator = context.evaluator(Budget::KERNEL);
    // Each point costs steps, so a range may be hopeless on its face.
    let size = Grid::new(range, &mut evaluator).size();
    if range.variables.len() == 1 && (Budget::KERNEL as usize / 4..usize::MAX).contains(&size) {
        return Err(GaveUp::Invalid("`find` tries every point, and so many would pass the limit on work".to_owned()));
    }
    let finished = evaluator.enumerate(range, &Point::new(), &mut |evaluator, point| {
        tried += 1;
        match evaluator.truth(claim, point) {
            Ok(true) => {
                evaluator.budget.spend(100)?;
                found.push(range.variables.iter().map(|variable| point[&variable.name].clone()).collect_vec());
            }
            Ok(false) => {}
            Err(Failure::Undefined(_)) => undefined += 1,
            Err(failure) => return Err(failure),
        }
        Ok(true)
    });
    match finished {
        Err(failure) if failure == UNBOUNDED => return Err(GaveUp::Invalid(unbounded(&mut evaluator, range))),
        Err(Failure::Limit(Limit::Work)) => {
            let advice = format!("`find` tries every point, and passed the limit on work after {tried} of them");
            return Err(GaveUp::Invalid(advice + "; narrow the range"));
        }
        Err(failure) => return Err(gave_up(failure)),
        Ok(_) => found.sort(),
    }
    let outcome = match found.len() {
        0 => "none".to_owned(),
        1 => "just one".to_owned(),
        count => format!("{count} of them"),
    };
    let working = match (tried, undefined) {
        (0, _) => prose!["The range has no point."],
        (1, _) => prose![format!("The range has one point, and the condition holds at {outcome}.")],
        _ => prose![
            format!("The range has {tried} points. Work out the condition at each. "),
            format!("It holds at {outcome}"),
            if undefined == 0 { Prose::default() } else { prose![format!(", and is undefined at {undefined}")] },
            "."
        ],
    };
    let listed = found.iter().map(|values| values.iter().map(Term::from).collect()).collect();
    let names = range.variables.iter().map(|variable| variable.name.clone());
    let points = found.into_iter().map(|values| names.clone().zip(values).collect()).collect_vec();
    let table = super::evaluate::table(context, claim, range, &points);
    Ok(evaluated(Answer::Solutions(listed), [Block::Paragraph(working)].into_iter().chain(table).collect()))
}

/// Names the first unknown that stays unbounded once those before it have values.
fn unbounded(evaluator: &mut Evaluator, range: &Range) -> String {
    let mut is_bounded = |count: usize| {
        let variables = range.variables[..count].to_vec();
        let is_own = |part: &Formula| part.free_variables().iter().all(|x| variables.iter().any(|v| v.name == *x));
        let conditions = range.conditions.iter().flat_map(Formula::conjuncts).filter(is_own).collect();
        evaluator.enumerate(&Range { variables, conditions }, &Point::new(), &mut |_, _| Ok(false)) != Err(UNBOUNDED)
    };
    let last = range.variables.len();
    let variable = &range.variables[(1..last).find(|&count| !is_bounded(count)).unwrap_or(last) - 1];
    let (name, fault) = (&variable.name, if variable.domain == Domain::Real { "is real" } else { "is unbounded" });
    format!("`find` needs a finite range of integers, and {name} {fault}; give one, as in `for {name} in 0..1000`")
}
