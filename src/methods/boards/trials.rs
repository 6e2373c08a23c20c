//! Exact samples of a board, on which a guess is tried before it is proved.

use itertools::Itertools;

use super::Last;
use crate::algebra::{Number, Rational};
use crate::kernel::{Evaluator, Point};
use crate::logic::{Board, Formula, Range, Term};
use crate::solver::samples::Grid;
use crate::solver::{Context, GaveUp, Search};

const STEPS: u64 = 5_000_000;
/// What listing the numbers of one sample may spend.
const LISTING_STEPS: u64 = 100_000;

/// A board at some values of its parameters.
pub(super) struct Sample {
    pub point: Point,
    /// The first few and the last few starting numbers.
    pub starts: Vec<Number>,
    /// The end of one play.
    pub last: Option<Number>,
    /// Those starting numbers, and some that merging them gives.
    pub reached: Vec<Number>,
}

pub(super) struct Trials<'t> {
    board: &'t Board,
    evaluator: Evaluator<'t>,
    /// At least one. The first has the most numbers.
    pub samples: Vec<Sample>,
}

impl<'t> Trials<'t> {
    pub fn new(context: Context<'t>, last: &Last<'t>, range: &Range) -> Search<Self> {
        let (board, mut evaluator) = (last.board, context.evaluator(STEPS));
        let mut boards = Vec::new();
        for outer in Grid::new(range, &mut evaluator).first(400) {
            if boards.len() < 12
                && evaluator.admits(range, &outer) == Ok(true)
                && let Ok(values) =
                    last.arguments.iter().map(|x| evaluator.value(x, &outer)).collect::<Result<Vec<_>, _>>()
            {
                let listed = |values: &[Number]| {
                    let point: Point = board.parameters.iter().cloned().zip(values.iter().cloned()).collect();
                    let numbers = context.evaluator(LISTING_STEPS).starting_numbers(board, &point).ok()?;
                    (!numbers.is_empty()).then_some((point, numbers))
                };
                // A smaller board stands in for one that is too long to list.
                let smaller = values.iter().map(|x| if *x > 100.into() { 12.into() } else { x.clone() }).collect_vec();
                boards.extend(listed(&values).or_else(|| listed(&smaller)));
            }
        }
        let mut trials = Self { board, evaluator, samples: Vec::new() };
        let largest = boards.iter().position_max_by_key(|(_, numbers)| numbers.len());
        let largest = largest.ok_or_else(|| GaveUp::stuck("no small board of this kind could be listed"))?;
        for place in [largest, boards.len() / 2, 0].into_iter().unique() {
            let sample = trials.sample(&boards[place].0, &boards[place].1);
            trials.samples.push(sample);
        }
        Ok(trials)
    }

    fn sample(&mut self, point: &Point, numbers: &[Number]) -> Sample {
        let distinct = numbers.iter().unique().collect_vec();
        let starts = distinct.iter().take(3).chain(distinct.iter().rev().take(2)).map(|&x| x.clone());
        let starts = starts.unique().collect_vec();
        let mut reached = starts.clone();
        for _ in 0..2 {
            let ends = [&reached[0], &reached[reached.len() - 1]].map(Number::clone);
            for (x, y) in [(0, 1), (1, 1)] {
                reached.extend(self.merge(point, &ends[x], &ends[y]).filter(|merged| !reached.contains(merged)));
            }
        }
        let play = |x: Number, y: &Number| self.merge(point, &x, y).filter(|merged| merged.bits() < 1000);
        let last = numbers[1..].iter().try_fold(numbers[0].clone(), play);
        Sample { point: point.clone(), starts, last, reached }
    }

    fn merge(&mut self, point: &Point, x: &Number, y: &Number) -> Option<Number> {
        let point = self.with_pair(point, x, y);
        self.evaluator.value(&self.board.merge, &point).ok()
    }

    fn with_pair(&self, point: &Point, x: &Number, y: &Number) -> Point {
        let mut point = point.clone();
        for (name, value) in self.board.pair.iter().zip([x, y]) {
            point.insert(name.clone(), value.clone());
        }
        point
    }

    pub fn value(&mut self, term: &Term, point: &Point) -> Option<Number> {
        self.evaluator.value(term, point).ok()
    }

    /// Whether the formula is true at some of the points, and false or undefined at none.
    pub fn confirm(&mut self, formula: &Formula, points: &[Point]) -> bool {
        let mut verdicts = points.iter().filter_map(|point| self.evaluator.holds(formula, point).ok()).peekable();
        verdicts.peek().is_some() && verdicts.all(|holds| holds)
    }

    /// Pairs from a set, if it has the starting numbers and seems to have the merge of any two of its members.
    /// Some of them lie far from any play, since a proof must cover those too.
    pub fn pairs_in(&mut self, set: &Formula) -> Option<Vec<Point>> {
        let strangers = [(-3, 1), (-1, 1), (-1, 2), (0, 1), (1, 4), (1, 1), (4, 1), (9, 1)];
        let strangers =
            strangers.map(|(a, b)| Number::from(Rational::from(a as i64) * Rational::from(b as i64).inverse()));
        let mut pairs = Vec::new();
        for place in 0..self.samples.len() {
            let Sample { point, starts, reached, .. } = &self.samples[place];
            let starts = starts.iter().map(|x| self.with_pair(point, x, x)).collect_vec();
            let others = strangers.iter().filter(|_| place == 0);
            let (point, mut members) = (point.clone(), reached.iter().chain(others).unique().cloned().collect_vec());
            self.confirm(set, &starts).then_some(())?;
            members.retain(|x| {
                let at = self.with_pair(&point, x, x);
                self.evaluator.holds(set, &at) == Ok(true)
            });
            let own = members.iter().cartesian_product(&members).step_by(if place == 0 { 1 } else { 5 });
            pairs.extend(own.map(|(x, y)| self.with_pair(&point, x, y)));
        }
        let merge = &self.board.merge;
        self.confirm(&set.replace(&self.board.pair[0], merge).and(merge.equals(merge)), &pairs).then_some(pairs)
    }
}
