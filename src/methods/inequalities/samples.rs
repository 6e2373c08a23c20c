//! A few points of the range. They prove nothing, but show what is not worth trying to prove.

use itertools::Itertools;

use crate::algebra::Number;
use crate::kernel::{Budget, Evaluator, Point};
use crate::logic::{Formula, Names, Term};
use crate::solver::board::Board;
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;

/// The step of an induction may start this late.
pub(super) const MAX_DELAY: i64 = 10;
/// A point far out shows up estimates that hold only at first.
const FAR: i64 = 30;
/// The values that a parameter takes, in halves.
const HALVES: [i64; 10] = [1, 4, 2, 0, 6, -1, -2, 10, -6, 24];
const MAX_TRIED: usize = 300;
const MAX_SETTINGS: usize = 8;
/// The terms of a nonlinear recurrence can double in length at each step. They are followed only this far.
const MAX_BITS: u64 = 200;
/// What one formula may cost at all the points together.
const STEPS: u64 = 200_000;

struct Sample {
    /// How far the variable of the induction lies above its least value.
    offset: i64,
    point: Point,
}

/// In ascending order of offset.
pub(super) struct Samples(Vec<Sample>);

fn evaluator<'t>(board: &Board<'t>) -> Evaluator<'t> {
    Evaluator::new(board.prover.context.theory, Budget::new(STEPS))
}

/// Settings of the variables, in an order that varies them all from the start.
fn settings(names: &Names) -> impl Iterator<Item = Point> {
    let count = HALVES.len().saturating_pow(names.len() as u32);
    (0..count.min(MAX_TRIED)).map(move |place| {
        // A stride that is prime to the count visits no setting twice.
        let mut digits = place * 7_654_321 % count;
        let mut next = || {
            let halves = HALVES[digits % HALVES.len()];
            digits /= HALVES.len();
            Number::from(halves) / Number::from(2)
        };
        names.iter().map(|name| (name.clone(), next())).collect()
    })
}

impl Samples {
    /// Points that satisfy `given`.
    pub fn within(board: &Board, given: &Formula, claim: &Formula) -> Self {
        let (mut evaluator, names) = (evaluator(board), given.and(claim.clone()).free_variables());
        let points = settings(&names).filter(|point| evaluator.truth(given, point).is_ok_and(|truth| truth));
        Self(points.take(3 * MAX_SETTINGS).map(|point| Sample { offset: 0, point }).collect())
    }

    /// The first values of the induction's variable, for a few settings of the others.
    pub fn along(board: &Board, scheme: &Scheme) -> Self {
        let (mut evaluator, mut others) = (evaluator(board), scheme.statement().free_variables());
        others.remove(&scheme.n);
        let offsets = (0..=if others.is_empty() { MAX_DELAY + 1 } else { 4 }).chain(others.is_empty().then_some(FAR));
        let calls = atoms(&scheme.claim).into_iter().filter(|atom| matches!(atom, Term::Apply(_))).collect_vec();
        let runs = settings(&others).filter_map(|setting| {
            let first = evaluator.value(&scheme.first, &setting).ok()?;
            let run = offsets.clone().map(|offset| {
                let mut point = setting.clone();
                point.insert(scheme.n.clone(), &first + Number::from(offset));
                Sample { offset, point }
            });
            let mut kept = Vec::new();
            for sample in run {
                if evaluator.truth(&scheme.hypothesis, &sample.point).is_ok_and(|truth| truth) {
                    let mut sizes = calls.iter().filter_map(|call| evaluator.value(call, &sample.point).ok());
                    let is_last = sizes.any(|value| value.bits() > MAX_BITS);
                    kept.push(sample);
                    if is_last {
                        break;
                    }
                }
            }
            Some(kept).filter(|run| !run.is_empty())
        });
        Self(runs.take(MAX_SETTINGS).flatten().sorted_by_key(|sample| sample.offset).collect())
    }

    /// Those from `offset` on.
    pub fn starting_at(&self, offset: i64) -> Self {
        let later = self.0.iter().filter(|sample| sample.offset >= offset);
        Self(later.map(|Sample { offset, point }| Sample { offset: *offset, point: point.clone() }).collect())
    }

    /// Whether `formula` is false at none of them.
    pub fn allow(&self, board: &Board, formula: &Formula) -> bool {
        let mut evaluator = evaluator(board);
        !self.0.iter().any(|sample| evaluator.truth(formula, &sample.point).is_ok_and(|truth| !truth))
    }

    /// The offset from which `formula` seems to be defined and true, if that is soon.
    pub fn delay(&self, board: &Board, formula: &Formula) -> Option<i64> {
        let mut evaluator = evaluator(board);
        let verdicts = self.0.iter().filter_map(|s| Some((s.offset, evaluator.holds(formula, &s.point).ok()?)));
        let verdicts = verdicts.collect_vec();
        let Some(&(failure, _)) = verdicts.iter().rfind(|(_, holds)| !holds) else { return Some(0) };
        (failure < MAX_DELAY && verdicts.last().is_some_and(|&(last, _)| last > failure)).then_some(failure + 1)
    }
}
