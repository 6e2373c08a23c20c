//! Trying claims at particular points. This proves nothing, but shows what is false or not worth trying to prove.
//! A `Sampler` goes through the `Grid` of a range, and `Samples` are a few points kept for many questions.

pub(crate) mod estimate;
mod grid;
mod points;

pub(crate) use estimate::Estimator;
pub(crate) use grid::{Grid, Ranks};
pub(crate) use points::Samples;

use super::Context;
use crate::kernel::{Budget, Evaluator, Failure, Point, Theory};
use crate::logic::{Formula, Range};

pub(crate) const MAX_ESTIMATING: u64 = 500_000;

impl<'t> Context<'t> {
    pub fn evaluator(self, steps: u64) -> Evaluator<'t> {
        Evaluator::new(self.theory, Budget::new(steps))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Trial {
    Holds,
    /// The claim is false or undefined.
    Fails,
    /// Intervals show that it fails, but the kernel cannot by evaluation.
    SeemsFalse,
    /// The point is outside the range, or the claim has no value there that can be worked out.
    Skipped,
    /// The steps have run out.
    Spent,
}

pub(crate) struct Sampler<'t> {
    pub evaluator: Evaluator<'t>,
    /// The steps left for intervals. They are kept apart, so that exact arithmetic reaches as many points.
    pub estimating: u64,
    pub grid: Grid,
    range: &'t Range,
    /// Why a point could not be decided, the first time that happened.
    pub obstacle: Option<Failure>,
}

impl<'t> Sampler<'t> {
    pub fn new(theory: &'t Theory, range: &'t Range, steps: u64) -> Self {
        let mut evaluator = Evaluator::new(theory, Budget::new(steps));
        Self {
            grid: Grid::new(range, &mut evaluator),
            evaluator,
            estimating: steps.min(MAX_ESTIMATING),
            range,
            obstacle: None,
        }
    }

    pub fn test(&mut self, claim: &Formula, point: &Point) -> Trial {
        let holds = match self.evaluator.admits(self.range, point) {
            Ok(false) => return Trial::Skipped,
            admitted => admitted.and_then(|_| self.evaluator.holds(claim, point)),
        };
        match holds {
            Ok(true) => Trial::Holds,
            Ok(false) => Trial::Fails,
            Err(Failure::Limit(..)) => Trial::Spent,
            Err(failure) => self.estimate(claim, point).unwrap_or_else(|| {
                self.obstacle.get_or_insert(failure);
                Trial::Skipped
            }),
        }
    }

    fn estimate(&mut self, claim: &Formula, point: &Point) -> Option<Trial> {
        let exact = std::mem::replace(&mut self.evaluator.budget.steps, self.estimating);
        let outcome = estimate::seems_true(&mut self.evaluator, &self.range.conditions, claim, point);
        self.estimating = std::mem::replace(&mut self.evaluator.budget.steps, exact);
        Some(outcome.ok()?.map_or(Trial::Skipped, |holds| if holds { Trial::Holds } else { Trial::SeemsFalse }))
    }

    /// Tests the first `count` points of the grid, until the steps run out.
    pub fn sweep(&mut self, claim: &Formula, count: usize) -> impl Iterator<Item = (Point, Trial)> {
        self.grid.ascending().take(count).map_while(move |ranks| {
            let point = self.grid.point(&ranks);
            let trial = self.test(claim, &point);
            (trial != Trial::Spent).then_some((point, trial))
        })
    }

    /// The least counterexample among the first `count` points of the grid.
    pub fn counterexample(&mut self, claim: &Formula, count: usize) -> Option<Point> {
        self.sweep(claim, count)
            .find_map(|(point, trial)| matches!(trial, Trial::Fails | Trial::SeemsFalse).then_some(point))
    }
}
