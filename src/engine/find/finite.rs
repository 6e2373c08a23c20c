//! Every solution of a condition in a finite range, by trying each point.

use itertools::Itertools;

use crate::engine::evaluate::{evaluated, gave_up};
use crate::kernel::{Answer, Budget, Failure, Goal, Limit, Point};
use crate::logic::Term;
use crate::solver::samples::Grid;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

/// Past this many steps, solving the condition may well be quicker.
const BRIEF: u64 = 4_000_000;

pub(super) fn briefly(context: Context, question: &Goal) -> Search<Solution> {
    solutions(context, question, BRIEF).map_err(|_| GaveUp::Budget)
}

pub(super) fn at_length(context: Context, question: &Goal) -> Search<Solution> {
    solutions(context, question, Budget::KERNEL)
}

fn solutions(context: Context, Goal { claim, range }: &Goal, steps: u64) -> Search<Solution> {
    let (mut tried, mut undefined, mut found) = (0u64, 0u64, Vec::new());
    let mut evaluator = context.evaluator(steps);
    // Each point costs steps, so a range may be hopeless on its face.
    let size = Grid::new(range, &mut evaluator).size();
    if range.variables.len() == 1 && (steps as usize / 4..usize::MAX).contains(&size) {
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
    let table = crate::engine::evaluate::table(context, claim, range, &points);
    Ok(evaluated(Answer::Solutions(listed), [Block::Paragraph(working)].into_iter().chain(table).collect()))
}
