//! From a point where a claim about a game fails to its proof, its reason and a correction.

use itertools::Itertools;

use super::claim::{Mention, claimed_condition, mentions, substitution};
use super::counterexample::Hunt;
use super::oracle::{Oracle, named, numerals};
use super::specialise::{losing_at, position_range, simplified};
use crate::algebra::Number;
use crate::kernel::{Answer, Goal, Point, Suggestion};
use crate::logic::{Formula, Name, Outcome, Range, Substitution, Term};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Search, Solution};

/// How many small points are looked at for a move that breaks an invariant.
const BREACH_POINTS: usize = 40;

pub(super) fn refutation(oracle: &mut Oracle, goal: &Goal, point: &Point) -> Search<Solution> {
    let at = substitution(point);
    let proof = oracle.finish_closed(&oracle.prover.context.theory.negation(goal, &at)?)?;
    let mut sentences = Vec::from_iter(failure_at(goal, &at));
    let mentions = mentions(goal);
    for Mention { game, position } in &mentions {
        if let Ok(position) = oracle.values(position, point) {
            sentences.extend(fate(oracle, game, &position).ok().flatten());
        }
    }

    let derivation =
        [Prose::joined(sentences, " ")].into_iter().chain(breach(oracle, goal)).map(Block::Paragraph).collect();
    let suggestions = mentions.first().and_then(|mention| correction(oracle, mention)).into_iter().collect();
    Ok(Solution { answer: Answer::Fails { at, suggestions }, proof, derivation })
}

/// The sentence that gives a counterexample, unless the claim has no variable.
pub(super) fn failure_at(goal: &Goal, at: &Substitution) -> Option<Prose> {
    let values = goal.range.variables.iter().map(|variable| Term::from(&variable.name).equals(&at[&variable.name]));
    (!at.is_empty()).then(|| prose!["It fails at ", Prose::list(values, "and"), "."])
}

/// A sentence on who wins from a position, and how; `None` if it is no position.
pub(super) fn fate(oracle: &Oracle, game: &Name, position: &[Number]) -> Search<Option<Prose>> {
    if !oracle.holds_at(&oracle.rules(game).position, game, position)? {
        return Ok(None);
    }
    let by = if oracle.strategy_at(game, position).is_some() { "the proved strategy" } else { "exhaustive play" };
    let subject = format!("By {by}, {}", named(game, &numerals(position)));
    if oracle.loses(game, position)? {
        return Ok(Some(prose![subject, " is losing: no move leads to a losing position."]));
    }
    let target = oracle.winning_move(game, position)?.and_then(|best| oracle.target(game, position, &best));
    Ok(Some(match target {
        Some(target) => prose![subject, " is winning: move to ", named(game, &numerals(&target)), ", which is losing."],
        None => prose![subject, " is winning: there is no move, and so the opponent has lost."],
    }))
}

/// Where a claimed losing condition breaks one of the two rules that the true one obeys.
fn breach(oracle: &Oracle, goal: &Goal) -> Option<Prose> {
    let (Mention { game, position }, losing) = claimed_condition(&goal.claim)?;
    // What the claim says of a position, if it speaks of it.
    let claimed = |values: &[Number]| {
        let variables = position.iter().zip(values).filter_map(|(term, value)| match term {
            Term::Variable(name) => Some((name.clone(), value.clone())),
            _ => None,
        });
        let (point, mut evaluator) = (variables.collect(), oracle.evaluator());
        let is_meant =
            oracle.values(&position, &point).ok()? == values && evaluator.admits(&goal.range, &point).ok()?;
        is_meant.then(|| evaluator.truth(&losing, &point).ok())?
    };
    let shown = |values: &[Number]| named(&game, &numerals(values));
    Hunt::new(oracle, goal).small_points(BREACH_POINTS).iter().find_map(|point| {
        let here = oracle.values(&position, point).ok()?;
        let is_losing = claimed(&here)?;
        let options = oracle.play_out(&game, &here).ok()?.options;
        let mut targets = options.iter().map(|option| option.target.iter().copied().map_into().collect_vec());
        if is_losing {
            let there = targets.find(|target| claimed(target) == Some(true))?;
            let (here, there) = (shown(&here), shown(&there));
            return Some(prose![format!("The move from {here} to {there} joins two positions that it calls losing.")]);
        }
        (!options.is_empty() && targets.all(|target| claimed(&target) == Some(false))).then(|| {
            prose![format!("It calls {} winning, but no move leads to a position that it calls losing.", shown(&here))]
        })
    })
}

/// The truth about the positions of the same form.
fn correction(oracle: &mut Oracle, Mention { game, position }: &Mention) -> Option<Suggestion> {
    let is = |outcome| Formula::Outcome { game: game.clone(), position: position[..].into(), outcome };
    if let Ok(values) = oracle.values(position, &Point::new()) {
        let claim = is(if oracle.loses(game, &values).ok()? { Outcome::Losing } else { Outcome::Winning });
        let goal = Goal { claim, range: Range::default() };
        return Some(Suggestion { proof: oracle.finish_closed(&goal).ok()?, claim: goal.claim, range: goal.range });
    }
    let claim = match losing_at(oracle, game, position)? {
        Formula::Truth(loses) => is(if loses { Outcome::Losing } else { Outcome::Winning }),
        losing => is(Outcome::Losing).iff(losing),
    };
    let mut range = position_range(oracle.rules(game).game, position);
    range.conditions = simplified(&Formula::all(range.conditions), &mut oracle.evaluator()).conjuncts();
    let goal = Goal { claim, range };
    let verdict = oracle.verdict_at(game, position).ok()??;
    let proof = oracle.prover.finish(&goal, &[verdict]).ok()?;
    Some(Suggestion { claim: goal.claim, range: goal.range, proof })
}
