//! Every solution of a condition. A finite range is tried point by point. Otherwise an answer is guessed,
//! and the solver shows that it is met by the solutions and by nothing else.

mod exactly;
mod extreme;
mod finite;
mod guess;

use super::methods::{Method, method};
use crate::kernel::Goal;
use crate::logic::{Formula, Range};
use crate::methods::exponentials::equations;
use crate::methods::games::quantified::{Reduced, without_games};
use crate::methods::{games, reals};
use crate::solver::{Context, Search, Solution};

pub(super) fn methods<'a>(context: Context, claim: &Formula, range: &Range) -> Vec<Method<'a>> {
    let question = Goal { claim: claim.clone(), range: range.clone() };
    let each = |name, search: fn(Context, &Goal) -> _| {
        let question = question.clone();
        method(name, move |context| search(context, &question))
    };
    if let Some(extreme) = context.theory.problem.statements[context.statement].extreme {
        return vec![method("the extreme solution", move |context| extreme::solution(context, &question, extreme))];
    }
    if !claim.and(range.formula()).positions().is_empty() {
        return vec![each("the solution of a game", in_numbers).silent(), each("Grundy values", games::grundy::find)];
    }
    vec![
        each("evaluation", finite::briefly).silent(),
        each("an earlier bound", |context, question| {
            exactly::prove(context, question, guess::within_earlier_bounds(context, question)?)
        })
        .silent(),
        each("logarithms", |context, question| exactly::prove(context, question, equations::guess(context, question)?))
            .silent(),
        each("solving", |context, question| exactly::prove(context, question, guess::by_solving(context, question)?))
            .silent(),
        each("a table of signs", reals::find),
        each("evaluation", finite::at_length).silent(),
        each("samples", |context, question| exactly::prove(context, question, guess::by_samples(context, question)?)),
    ]
}

/// A question with a game beneath a quantifier has the answer of the one about numbers that it comes to.
fn in_numbers(context: Context, question: &Goal) -> Search<Solution> {
    let Reduced { mut prover, goal: plain, lemmas, working } = without_games(context, question)?;
    let answer = guess::by_samples(context, &plain).or_else(|_| guess::by_solving(context, &plain))?;
    let (exact, rest) = exactly::lemmas(&mut prover, &plain, &answer)?;
    exactly::finish(prover, answer, &[lemmas, exact].concat(), [working, rest].concat())
}
