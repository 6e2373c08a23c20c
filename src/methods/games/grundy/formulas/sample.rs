//! The Grundy values of the least positions.

use itertools::Itertools;

use super::Scope;
use crate::algebra::Number;
use crate::kernel::{Evaluator, Point};
use crate::logic::Term;
use crate::solver::Search;

/// A sample has at most so many rows, from at most so many points.
const ROWS: usize = 260;
const POINTS: usize = 20_000;
/// It ends early once it has so many rows for each coordinate that varies, and has taken so many steps.
const FEWEST_ROWS: usize = 40;
const STEPS: u64 = 1_500_000;

pub(super) struct Sample {
    /// The value of each coordinate that is pinned.
    pub fixed: Vec<Option<i64>>,
    /// Ascending by the sum of the coordinates.
    pub rows: Vec<Row>,
}

pub(super) struct Row {
    pub position: Vec<i64>,
    pub point: Point,
    pub value: i64,
}

impl Row {
    pub fn evaluate(&self, evaluator: &mut Evaluator, term: &Term) -> Option<i64> {
        evaluator.value(term, &self.point).ok()?.to_i64()
    }

    pub fn fits(&self, evaluator: &mut Evaluator, formula: &Term) -> bool {
        self.evaluate(evaluator, formula) == Some(self.value)
    }

    pub fn numbers(&self) -> Vec<Number> {
        self.position.iter().map(|&x| x.into()).collect()
    }
}

/// The positions whose free coordinates add up to `total`.
fn layer(fixed: &[Option<i64>], total: i64) -> Vec<Vec<i64>> {
    let Some((first, others)) = fixed.split_first() else { return Vec::from_iter((total == 0).then(Vec::new)) };
    let least = if others.contains(&None) { 0 } else { total };
    let shares = if first.is_some() { 0..=0 } else { least..=total };
    let with =
        |share| layer(others, total - share).into_iter().map(move |rest| [vec![first.unwrap_or(share)], rest].concat());
    shares.flat_map(with).collect()
}

impl Sample {
    pub fn new(evaluator: &mut Evaluator, scope: &Scope, fixed: &[Option<i64>]) -> Search<Self> {
        let (mut sample, start) = (Self { fixed: fixed.to_vec(), rows: Vec::new() }, evaluator.budget.steps);
        let fewest = FEWEST_ROWS * sample.free().len();
        for position in (0..POINTS as i64).flat_map(|total| layer(fixed, total)).take(POINTS) {
            let count = sample.rows.len();
            if count >= ROWS || (count >= fewest && start - evaluator.budget.steps > STEPS) {
                break;
            }
            let point = scope.rules.game.coordinates.iter().cloned().zip(position.iter().map(|&x| x.into())).collect();
            let mut row = Row { position, point, value: 0 };
            if evaluator.holds(&scope.inside, &row.point)? {
                row.value = evaluator.grundy(scope.game, row.numbers())? as i64;
                sample.rows.push(row);
            }
        }
        Ok(sample)
    }

    /// The places of the coordinates that vary.
    pub fn free(&self) -> Vec<usize> {
        self.fixed.iter().positions(Option::is_none).collect_vec()
    }

    pub fn value(&self, position: &[i64]) -> Option<i64> {
        self.rows.iter().find(|row| row.position == position).map(|row| row.value)
    }
}
