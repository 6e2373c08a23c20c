//! The least solution, or the greatest.

use super::exactly::{check, finish};
use super::guess::{by_samples, by_solving, never};
use crate::kernel::{Answer, Goal};
use crate::logic::{Extreme, Formula, Term, fresh_name};
use crate::methods::reals;
use crate::solver::rules::quantifiers::within_reach;
use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

const POINTS: usize = 200_000;
const STEPS: u64 = 30_000_000;

/// The solution that seems to be the extreme one.
fn candidate(context: Context, question: &Goal, extreme: Extreme) -> Search<Option<Term>> {
    let [n] = &question.range.variables[..] else { return Err(GaveUp::stuck("only one unknown has a least value")) };
    if extreme == Extreme::Least && n.domain == crate::logic::Domain::Natural {
        let (mut sampler, likely) =
            (Sampler::new(context.theory, &question.range, STEPS), within_reach(&question.claim));
        if let Some((point, _)) = sampler.sweep(&likely, POINTS).find(|(_, trial)| *trial == Trial::Holds) {
            return Ok(Some((&point[&n.name]).into()));
        }
    }
    let (mut values, toward) =
        (Vec::new(), if extreme == Extreme::Least { std::cmp::Ordering::Less } else { std::cmp::Ordering::Greater });
    match by_solving(context, question)
        .or_else(|_| reals::guess(context, question))
        .or_else(|_| by_samples(context, question))?
    {
        Answer::Solutions(all) => values = all.concat(),
        Answer::Where(condition) => {
            condition.for_terms(&mut |x| values.extend(x.free_variables().is_empty().then(|| x.clone())))
        }
        _ => {}
    }
    let mut evaluator = context.evaluator(STEPS);
    let values = values.into_iter().filter_map(|x| evaluator.value(&x, &crate::kernel::Point::new()).ok());
    Ok(values.reduce(|a, b| if b.cmp(&a) == toward { b } else { a }).map(|x| (&x).into()))
}

/// The claim of `asked` is the condition, and then that no solution is better.
pub(super) fn solution(context: Context, asked: &Goal, extreme: Extreme) -> Search<Solution> {
    let stuck = || GaveUp::stuck("this does not ask for one extreme solution");
    let Formula::And(parts) = &asked.claim else { return Err(stuck()) };
    let [condition @ .., Formula::Not(better)] = &parts[..] else { return Err(stuck()) };
    let (question, mut prover) = (asked.with_claim(Formula::all(condition.to_vec())), Prover::new(context));
    let Some(value) = candidate(context, &question, extreme)? else {
        let (lemma, working) = prover.subgoal(&never(&question))?;
        return finish(prover, Answer::Solutions(Vec::new()), &[lemma], working);
    };
    let name = &question.range.variables[0].name;
    let (n, at_value) = (Term::from(name), better.replace(name, &value));
    let (Formula::Quantified(better), Formula::Quantified(beyond)) = (&**better, &at_value) else {
        return Err(stuck());
    };
    if prover.truth(&question.range.formula().and(question.claim.clone()).replace(name, &value)) == Some(false) {
        return Err(GaveUp::Stuck(format!("there seems to be no extreme solution, as {name} = {value} is not one")));
    }
    let (bound, word) =
        if extreme == Extreme::Least { (n.at_least(&value), "smaller") } else { (n.at_most(&value), "greater") };
    let unproved =
        |_| GaveUp::Stuck(format!("{name} = {value} is a solution, but it was not shown that none is {word}"));
    let (bounded, working) = prover.subgoal(&Goal { claim: bound.clone(), ..never(&question) }).map_err(unproved)?;
    let m = fresh_name("m", &asked.claim.and(n.integer()).free_variables());
    let instance = prover.at(&bounded, name, &m)?;
    let none_beyond = prover.obtain(beyond, &m, &Formula::Truth(false), &instance)?;
    let none_beyond = prover.by_logic(&!at_value.clone(), &[none_beyond])?;
    let (solves, why) = check(&mut prover, asked, std::slice::from_ref(&value), &[none_beyond])?;
    let lemmas = [prover.at(&solves, name, &value)?, solves, bounded, prover.witness(better, &value)?];
    let lead = Block::Paragraph(prose!["The condition holds at ", n.equals(&value), "."]);
    let rest = Block::section(prose!["Now we claim that every solution has ", bound, "."], working);
    finish(prover, Answer::Solutions(vec![vec![value]]), &lemmas, [vec![lead], why, vec![rest]].concat())
}
