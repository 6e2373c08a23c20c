//! The evidence that a game does not end, which is looked for when no measure is found.

use std::collections::VecDeque;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::options::among_likely;
use crate::algebra::Number;
use crate::kernel::Move;
use crate::logic::{Formula, Position};
use crate::methods::games::oracle::Oracle;
use crate::methods::games::specialise::position_range;
use crate::solver::samples::Grid;
use crate::solver::{GaveUp, Search};

/// A cycle is looked for from so many small positions, among so many near each, by choices up to this size.
const STARTS: usize = 20;
const NEARBY: usize = 30;
const LARGEST_CHOICE: i64 = 6;

/// An error if play in the position's game can return to where it was, or always has a move.
pub(crate) fn check(oracle: &mut Oracle, Position { game, coordinates }: &Position) -> Search<()> {
    let (rules, pinned) = (oracle.rules(game), oracle.pinned(game, &[coordinates]));
    let form = rules.coordinates().into_iter().zip(pinned).map(|(own, value)| value.map_or(own, Into::into));
    let form = Position::new(game, &form.collect_vec());
    let (range, is_position) = (position_range(rules.game, &form.coordinates), rules.is_position(&form.coordinates));
    for point in Grid::new(&range, &mut oracle.evaluator()).first(STARTS) {
        let at = crate::methods::games::claim::substitution(&point);
        if oracle.evaluator().holds(&is_position, &point) == Ok(true)
            && let Some(cycle) = cycle(oracle, &form.map(|x| x.substitute(&at)))
        {
            return Err(GaveUp::Invalid(format!("play can return to a position: {}", cycle.iter().join(" -> "))));
        }
    }
    let plain = rules.game.moves.iter().enumerate().cartesian_product(0..=1).filter_map(|((family, own), value)| {
        let choices = vec![value.into(); own.choices.variables.len()];
        Some(rules.play(&form.coordinates, &Move { family, choices })?.legal)
    });
    match oracle.prover.holds(&is_position, &Formula::any(plain)) {
        true => Err(GaveUp::Invalid(format!("play never ends: every position of {game} has a move"))),
        false => Ok(()),
    }
}

/// The shortest way back to `start`, each position being a part of a move from the one before.
fn cycle(oracle: &Oracle, start: &Position) -> Option<Vec<Position>> {
    let small = (-1..=LARGEST_CHOICE).map(Number::from).collect_vec();
    let (mut parents, mut queue) = (FxHashMap::<Position, Position>::default(), VecDeque::from([start.clone()]));
    for _ in 0..NEARBY {
        let position = queue.pop_front()?;
        let back = among_likely(oracle.context(), &position, &small, &mut |played| {
            for part in played.parts.iter().filter(|part| *part != start) {
                parents.entry(part.clone()).or_insert_with(|| {
                    queue.push_back(part.clone());
                    position.clone()
                });
            }
            played.parts.contains(start)
        });
        if back.is_some() {
            let line = std::iter::successors(Some(position), |at| parents.get(at).cloned()).collect_vec();
            return Some(line.into_iter().rev().chain([start.clone()]).collect());
        }
    }
    None
}
