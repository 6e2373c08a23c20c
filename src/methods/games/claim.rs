//! `prove` for a claim that speaks of winning or losing.

use itertools::Itertools;

use super::counterexample::Hunt;
use super::oracle::Oracle;
use super::refutation::refutation;
use super::specialise::losing_at;
use super::{explain, grundy};
use crate::kernel::{Answer, Budget, Goal, Point};
use crate::logic::{Formula, Name, Outcome, Position, Range, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// The most points of a finite range that are settled one by one.
const MOST_POINTS: usize = 300;
/// How many cases the step from the proved conditions to the claim may take.
const CASES: u32 = 3000;

/// A position that a claim speaks of.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Mention {
    pub game: Name,
    pub position: Vec<Term>,
}

pub(super) fn mentions(goal: &Goal) -> Vec<Mention> {
    let whole = goal.claim.and(goal.range.formula());
    let uses = whole.positions().into_iter();
    uses.map(|used| Mention { game: used.game.clone(), position: used.coordinates }).unique().collect()
}

pub(crate) fn is_about_a_game(goal: &Goal) -> bool {
    !mentions(goal).is_empty()
}

/// The position in a claim of the form `G(...) is losing iff ...`, and where it is said to be losing.
pub(crate) fn claimed_condition(claim: &Formula) -> Option<(Mention, Formula)> {
    let Formula::Iff(left, right) = claim else { return None };
    [(left, right), (right, left)].into_iter().find_map(|(side, condition)| {
        let Formula::Outcome { game, position, outcome } = &**side else { return None };
        let losing = if *outcome == Outcome::Losing { (**condition).clone() } else { !(**condition).clone() };
        losing.positions().is_empty().then(|| (Mention { game: game.clone(), position: position.to_vec() }, losing))
    })
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    if grundy::applies(context, &goal.claim.and(goal.range.formula())) {
        return grundy::prove(context, goal);
    }
    let (mut oracle, mentions) = (Oracle::new(context), mentions(goal));
    let games = mentions.iter().map(|mention| &mention.game).unique().collect_vec();
    for &game in &games {
        let positions = mentions.iter().filter(|mention| mention.game == *game).map(|mention| &mention.position[..]);
        oracle.study(game, &positions.collect_vec())?;
    }
    let mut hunt = Hunt::new(&oracle, goal);
    if let Some(point) = hunt.near(&oracle)? {
        return refutation(&mut oracle, goal, &point);
    }
    if let Some((Mention { game, position }, losing)) = claimed_condition(&goal.claim)
        && oracle.unsolved.contains_key(&game)
    {
        oracle.adopt(&game, &position, &losing);
    }
    let mut reasons = games.iter().filter_map(|game| oracle.obstacle(game)).collect_vec();
    if reasons.is_empty() && hunt.stray.is_none() && !goal.range.variables.is_empty() {
        match by_strategy(&mut oracle, goal, &mentions) {
            Ok(solution) => return Ok(solution),
            Err(reason) => reasons.push(format!("the game is solved, but the claim did not follow: {reason}")),
        }
    }
    if let Some(point) = hunt.far(&oracle)? {
        return refutation(&mut oracle, goal, &point);
    }
    if let Some(stray) = hunt.stray {
        return Err(stray);
    }
    if let Some(points) = finite_range(context, goal, MOST_POINTS) {
        match point_by_point(&mut oracle, goal, &points) {
            Ok(solution) => return Ok(solution),
            Err(fault @ GaveUp::Invalid(_)) => return Err(fault),
            Err(reason) => reasons.push(format!("the positions could not be settled one by one: {reason}")),
        }
    }
    reasons.push(format!("there is no counterexample among the {} points tested", hunt.held));
    Err(GaveUp::Stuck(reasons.join("; ")))
}

pub(super) fn strategies(oracle: &mut Oracle) -> Derivation {
    oracle.solved.values().flat_map(|solved| explain::strategy(&mut oracle.prover, solved)).collect()
}

/// Where each of these positions is losing.
pub(super) fn solutions(oracle: &Oracle, mentions: &[Mention]) -> Prose {
    let each = mentions.iter().filter_map(|Mention { game, position }| {
        Some(prose![
            Position::new(game, position).term(),
            " is losing exactly when ",
            losing_at(oracle, game, position)?
        ])
    });
    Prose::list(each, "and")
}

fn by_strategy(oracle: &mut Oracle, goal: &Goal, mentions: &[Mention]) -> Search<Solution> {
    let mut lemmas = Vec::new();
    for Mention { game, position } in mentions {
        lemmas.extend(oracle.verdict_at(game, position)?);
    }
    let mut derivation = strategies(oracle);
    let conditions = solutions(oracle, mentions);
    let mut without_outcomes = |formula: &Formula| {
        formula.map_literals(&mut |literal| match literal {
            Formula::Outcome { game, position, outcome } if let Some(losing) = losing_at(oracle, game, position) => {
                if *outcome == Outcome::Losing {
                    losing
                } else {
                    !losing
                }
            }
            _ => literal.clone(),
        })
    };
    let mut rest = goal.with_claim(without_outcomes(&goal.claim));
    rest.range.conditions = goal.range.conditions.iter().map(&mut without_outcomes).collect();
    let given = oracle.context().theory.duties(&rest)?.hypothesis;
    let by_algebra = oracle.sparingly(|prover| {
        prover.cases = CASES;
        prover.argue(&given, &rest.claim, &[]).map(|argument| (argument.lemma, argument.working))
    });
    let (lemma, working) = by_algebra.or_else(|_| oracle.prover.subgoal(&rest))?;
    lemmas.push(lemma);
    derivation.push(Block::Paragraph(prose!["So ", conditions, ", and the claim comes to this:"]));
    derivation.extend([Block::Aim(rest.claim)].into_iter().chain(working));
    let proof = oracle.prover.finish(goal, &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof, derivation })
}

/// The points that meet the conditions which do not speak of a game, if they are few.
pub(super) fn finite_range(context: Context, goal: &Goal, most: usize) -> Option<Vec<Point>> {
    let (mut range, mut points) = (goal.range.clone(), Vec::new());
    range.conditions.retain(|condition| condition.positions().is_empty());
    let complete = context.evaluator(Budget::KERNEL).enumerate(&range, &Point::new(), &mut |_, point| {
        points.push(point.clone());
        Ok(points.len() <= most)
    });
    matches!(complete, Ok(true)).then_some(points)
}

fn point_by_point(oracle: &mut Oracle, goal: &Goal, points: &[Point]) -> Search<Solution> {
    if goal.range.variables.is_empty() {
        return closed_claim(oracle, goal);
    }
    let duty = oracle.context().theory.duties(goal)?.formula();
    let mut instances = Vec::new();
    for point in points {
        let there = duty.substitute(&substitution(point));
        let decided = oracle.closed_lemmas(&there)?;
        instances.push(oracle.prover.prove(&there, &decided)?);
    }
    let whole = at_every_point(&mut oracle.prover, &duty, &goal.range, points, instances)?;
    let method = if oracle.unsolved.is_empty() { "the proved strategy" } else { "exhaustive play" };
    let working = format!("The claim was checked by {method} at each of the {} points of the range.", points.len());
    let proof = oracle.prover.finish(goal, &[whole])?;
    Ok(Solution { answer: Answer::Holds, proof, derivation: vec![Block::Paragraph(prose![working])] })
}

/// Proves a formula from its instances at the points of a finite range, outside which it is plainly true.
pub(super) fn at_every_point(
    prover: &mut Prover,
    duty: &Formula,
    range: &Range,
    points: &[Point],
    instances: Vec<Lemma>,
) -> Search<Lemma> {
    let (mut cases, mut lemmas) = (Vec::new(), Vec::new());
    for (point, decided) in points.iter().zip(instances) {
        let (mut there, mut equal) = (duty.clone(), Vec::new());
        for (name, value) in point {
            equal.push(prover.congruence(&there, name, &value.into())?);
            there = there.replace(name, value);
        }
        equal.push(decided);
        let case = Formula::all(point.iter().map(|(name, value)| Term::from(name).equals(value)));
        lemmas.push(prover.prove(&case.implies(duty.clone()), &equal)?);
        cases.push(case);
    }
    prover.cases = CASES;
    let plain = range.formula().conjuncts().into_iter().filter(|condition| condition.positions().is_empty());
    // These let the cases be counted off by logic, where splitting would go too deep.
    let values = points.iter().flatten().unique().map(|(name, value)| (Term::from(name), Term::from(value)));
    let steps = values.map(|(x, value)| {
        let next = x.equals(&value).or(x.at_least(&value + 1));
        prover.prove(&x.integer().and(x.at_least(&value)).implies(next), &[])
    });
    let steps: Vec<_> = steps.try_collect()?;
    lemmas.push(prover.prove(&Formula::all(plain).implies(Formula::any(cases)), &steps)?);
    prover.prove(duty, &lemmas)
}

fn closed_claim(oracle: &mut Oracle, goal: &Goal) -> Search<Solution> {
    let mut derivation = Vec::new();
    for Mention { game, position } in mentions(goal) {
        let values = oracle.values(&position, &Point::new())?;
        derivation.extend(super::refutation::fate(oracle, &game, &values)?.map(Block::Paragraph));
    }
    derivation.extend(strategies(oracle));
    Ok(Solution { answer: Answer::Holds, proof: oracle.finish_closed(goal)?, derivation })
}

pub(super) fn substitution(point: &Point) -> Substitution {
    point.iter().map(|(name, value)| (name.clone(), value.into())).collect()
}
