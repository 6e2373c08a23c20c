//! Refutes a claim about limits by finding them at one point of its range.

use itertools::Itertools;

use super::cases::cuts;
use super::{Reduction, apart, remainder};
use crate::kernel::{Answer, Failure, Goal, Point, Prop};
use crate::logic::{Formula, Range, Substitution, Term};
use crate::solver::samples::Sampler;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution, refute};

/// How many points are tried. Each costs a search for every limit.
const POINTS: usize = 10;
const GRID_POINTS: usize = 200;
const EVALUATION_STEPS: u64 = 1_000_000;
/// What each point may cost, where there are several.
const POINT_STEPS: u64 = 12_000_000;

fn survives() -> GaveUp {
    GaveUp::stuck("no counterexample was found")
}

pub(crate) fn refute(context: Context, goal: &Goal) -> Search<Solution> {
    if goal.range.variables.is_empty() {
        return at_point(context, goal, Substitution::new());
    }
    let attempt = |at| context.lend(POINT_STEPS, |context| at_point(context, goal, at)).ok();
    points(context.silent(), goal).into_iter().find_map(attempt).ok_or_else(survives)
}

/// A point where the values of the limits belie the claim, then the ends of the range, then small points.
fn points(context: Context, goal: &Goal) -> Vec<Substitution> {
    let (mut prover, range) = (Prover::new(context), apart(context, &goal.range).0);
    let rest = context.lend(POINT_STEPS, |_| remainder(&mut prover, goal).map(|(rest, _)| rest));
    let likely = rest.and_then(|rest| refute::briefly(context, &rest)).ok().and_then(|x| x.answer.point().cloned());
    let as_terms =
        |point: Point| -> Substitution { point.iter().map(|(x, value)| (x.clone(), value.into())).collect() };
    let sampler = Sampler::new(context.theory, &range, EVALUATION_STEPS);
    let (mut prover, conditions) = (Prover::new(context), range.formula().conjuncts());
    let admits = |prover: &Prover, at: &Substitution| {
        conditions.iter().all(|condition| prover.truth(&condition.substitute(at)) != Some(false))
    };
    let small =
        sampler.grid.first(GRID_POINTS).map(as_terms).filter(|at| admits(&prover, at)).take(POINTS).collect_vec();
    let mut ends = Vec::new();
    for variable in &range.variables {
        for (cut, mut at) in
            cuts(&mut prover, goal, &variable.name).into_iter().cartesian_product(small.iter().take(2).cloned())
        {
            at.insert(variable.name.clone(), cut.into());
            ends.extend(admits(&prover, &at).then_some(at));
        }
    }
    let mut points = Vec::new();
    for at in likely.into_iter().chain(ends).chain(small) {
        if points.len() < POINTS && !points.contains(&at) {
            points.push(at);
        }
    }
    points
}

fn at_point(context: Context, goal: &Goal, at: Substitution) -> Search<Solution> {
    let closed = |claim| Goal { claim, range: Range::default() };
    let mut prover = Prover::new(context);
    let mut reduction = Reduction::new(&mut prover, Formula::Truth(true));
    let admitted = reduction.formula(&goal.range.formula().substitute(&at))?;
    match reduction.prover.truth(&admitted) {
        Some(true) => {}
        Some(false) => return Err(survives()),
        None => reduction.lemmas.push(reduction.prover.subgoal(&closed(admitted))?.0),
    }
    let rest = reduction.formula(&goal.claim.substitute(&at))?;
    let valueless = reduction.valueless.clone();
    let (mut lemmas, mut derivation) = reduction.end();
    let mut say = |words: Prose| derivation.push(Block::Paragraph(words));
    match (valueless, context.evaluator(EVALUATION_STEPS).truth(&rest, &Point::new()), &rest) {
        (Some(limit), ..) => say(prose!["So ", limit, " is not a number, and what is said of it is undefined."]),
        (_, _, Formula::Truth(false)) => say(prose!["So the claim is false."]),
        (_, Ok(true), _) => return Err(survives()),
        (_, Err(Failure::Undefined(_)), _) => {
            lemmas.push(prover.subgoal(&closed(!context.theory.guarded(&rest)?))?.0);
            let fault = context.evaluator(EVALUATION_STEPS).truth(&rest, &Point::new()).err().map(|x| x.to_string());
            say(prose!["With that value the rest is undefined: ", fault.unwrap_or_default(), "."]);
        }
        (_, truth, _) => {
            if prover.normaliser.prop(&rest)? == Prop::TRUE {
                return Err(survives());
            }
            let (lemma, working) = prover.subgoal(&closed(!rest.clone()))?;
            lemmas.push(lemma);
            say(prose!["So the claim says that ", &rest, ", which is false."]);
            derivation.extend(working.into_iter().filter(|_| truth.is_err()));
        }
    }
    if !at.is_empty() {
        let equations = goal.range.variables.iter().map(|x| Term::from(&x.name).equals(&at[&x.name]));
        derivation.insert(0, Block::Paragraph(prose!["Take ", Prose::list(equations, "and"), "."]));
    }
    let proof = prover.finish(&context.theory.negation(goal, &at)?, &lemmas)?;
    Ok(Solution { answer: Answer::Fails { at, suggestions: Vec::new() }, proof, derivation })
}
