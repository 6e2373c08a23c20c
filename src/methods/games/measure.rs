//! Finds a natural number that every move lowers, or a tuple of them in dictionary order.
//!
//! The candidates are weighted sums of the coordinates, their greatest or least, and what the guards leave to spare,
//! cut off at 0 where a move can overshoot. With a tuple, the length of play need have no bound.

use itertools::Itertools;

use super::conditions::slacks;
use super::table::Table;
use crate::algebra::{Number, Ordered};
use crate::kernel::{Budget, Point, Rules};
use crate::logic::{Builtin, Term};
use crate::solver::tidy::{minus_last, times};
use crate::solver::{Context, Search};

const WEIGHTS: [i64; 12] = [0, 1, -1, 2, -2, 3, 4, 5, 6, 8, 12, 20];
/// On about so many moves a measure that is not linear is tried.
const SAMPLE: usize = 600;

/// The moves that a measure must fit.
pub(super) struct Descent<'a> {
    context: Context<'a>,
    rules: &'a Rules<'a>,
    /// The value of each coordinate that is pinned.
    fixed: &'a [Option<i64>],
    /// From where, and to where.
    moves: Vec<(&'a [i64], &'a [i64])>,
}

/// A term that is natural after each move of the sample, with how much the move lowers it.
struct Quantity {
    term: Term,
    drops: Vec<i64>,
}

impl<'a> Descent<'a> {
    pub fn of(context: Context<'a>, rules: &'a Rules<'a>, table: &'a Table) -> Self {
        let moves = table.rows.iter().flat_map(|row| row.options.iter().map(|to| (&row.position[..], &to.target[..])));
        Self { context, rules, fixed: &table.fixed, moves: moves.collect() }
    }

    /// The simplest number that every move lowers, and that `is_proved` accepts.
    pub fn measure(&self, mut is_proved: impl FnMut(&Term) -> Search<bool>) -> Search<Option<Term>> {
        if let Some(measure) = self.linear(&mut is_proved)? {
            return Ok(Some(measure));
        }
        let mut steady = self.quantities();
        steady.retain(|x| x.drops.iter().all(|&drop| drop >= 0) && x.drops.iter().any(|&drop| drop > 0));
        let falls = |parts: &Vec<&Quantity>| (0..parts[0].drops.len()).all(|i| parts.iter().any(|x| x.drops[i] > 0));
        for parts in (1..=3).flat_map(|count| steady.iter().combinations(count)).filter(falls).take(4) {
            let measure = Term::add_all(parts.iter().map(|part| part.term.clone()));
            if is_proved(&measure)? {
                return Ok(Some(measure));
            }
        }
        Ok(None)
    }

    /// As `measure`, or else numbers of which each move lowers one and keeps those before it.
    pub fn tuple(&self, mut is_proved: impl FnMut(&[Term]) -> Search<bool>) -> Search<Option<Vec<Term>>> {
        if let Some(measure) = self.measure(|measure| is_proved(std::slice::from_ref(measure)))? {
            return Ok(Some(vec![measure]));
        }
        let quantities = self.quantities();
        let (mut open, mut tuple) = ((0..quantities.first().map_or(0, |x| x.drops.len())).collect_vec(), Vec::new());
        while !open.is_empty() {
            let serves = |x: &&Quantity| open.iter().all(|&i| x.drops[i] >= 0) && open.iter().any(|&i| x.drops[i] > 0);
            let Some(next) = quantities.iter().find(serves) else { return Ok(None) };
            open.retain(|&i| next.drops[i] == 0);
            tuple.push(next.term.clone());
        }
        Ok((tuple.len() > 1 && is_proved(&tuple)?).then_some(tuple))
    }

    /// The coordinates, what the guards leave to spare, cut off at 0 if need be, and the sum, greatest and least.
    fn quantities(&self) -> Vec<Quantity> {
        let (names, here) = (&self.rules.game.coordinates, self.rules.coordinates());
        let piles = here.iter().enumerate().filter(|&(i, _)| self.moves.iter().any(|(from, to)| from[i] != to[i]));
        let piles = piles.map(|(_, pile)| pile.clone()).collect_vec();
        let extreme = |which| piles.iter().cloned().reduce(|a, b| Term::call(which, [a, b]));
        let others = [extreme(Builtin::Max), Some(Term::add_all(piles.clone())), extreme(Builtin::Min)];
        let terms = piles.iter().cloned().chain(slacks(self.rules)).chain(others.into_iter().flatten());
        let stride = (self.moves.len() / SAMPLE) | 1;
        let sample = self.moves.iter().enumerate().filter(|(place, _)| *place < SAMPLE / 4 || place % stride == 0);
        let point = |at: &[i64]| names.iter().cloned().zip(at.iter().map(|&x| Number::from(x))).collect::<Point>();
        let sample = sample.map(|(_, (from, to))| (point(from), point(to))).collect_vec();
        let mut evaluator = self.context.evaluator(Budget::KERNEL);
        let quantity = |term: Term| {
            let mut value = |at: &Point| evaluator.value(&term, at).ok()?.to_i64();
            let values: Vec<_> = sample.iter().map(|(from, to)| value(from).zip(value(to))).collect::<Option<_>>()?;
            // A guard such as `t <= T` still allows a move where nothing is to spare.
            let shift = i64::from(values.iter().any(|&(from, to)| from == 0 && to < 0));
            let cut = |value: i64| value.saturating_add(shift).max(0);
            let (drops, term) = (values.iter().map(|&(from, to)| cut(from) - cut(to)).collect(), term + shift);
            let overshoots = values.iter().any(|&(_, to)| to < -shift);
            Some(Quantity { term: if overshoots { Term::call(Builtin::Max, [term, 0.into()]) } else { term }, drops })
        };
        terms.unique().filter_map(quantity).unique_by(|x| x.drops.clone()).collect()
    }

    fn linear(&self, mut is_proved: impl FnMut(&Term) -> Search<bool>) -> Search<Option<Term>> {
        let (coordinates, moves) = (self.rules.coordinates(), self.moves.iter().copied());
        let drops = moves
            .clone()
            .map(|(from, to)| from.iter().zip(to).map(|(a, b)| a - b).collect_vec())
            .unique()
            .collect_vec();
        let value = |weights: &[i64], point: &[i64]| {
            weights.iter().zip(point).map(|(&w, &x)| i128::from(w) * i128::from(x)).sum::<i128>()
        };
        let pool = &WEIGHTS[..if coordinates.len() > 3 { 4 } else { WEIGHTS.len() }];
        let choices = self.fixed.iter().map(|fixed| if fixed.is_some() { &WEIGHTS[..1] } else { pool }.iter().copied());
        // Where counters move along a row of places, each weighs its distance from the end.
        let ramp = (1..=coordinates.len() as i64).collect_vec();
        let ramps = [ramp.iter().rev().copied().collect_vec(), ramp].into_iter().filter(|ramp| ramp.len() > 3);
        let lowered = choices
            .multi_cartesian_product()
            .take(5000)
            .chain(ramps)
            .filter(|weights| drops.iter().all(|drop| value(weights, drop) > 0));
        // The constant must make up for every position that a move reaches, and the table may not hold them all.
        let with_constants = lowered.map(|weights| {
            if weights.iter().all(|&weight| weight >= 0) {
                return (weights, 0, 0);
            }
            let least = moves.clone().map(|(_, to)| value(&weights, to)).fold(0, i128::min);
            let ample = moves.clone().map(|(from, _)| value(&weights, from)).fold(least, i128::min);
            (weights, -least, -ample)
        });
        let size =
            |(weights, least, _): &(Vec<i64>, i128, i128)| (*least > 0, weights.iter().map(|w| w.abs()).sum::<i64>());
        for (weights, mut low, mut high) in with_constants.ordered_by(size).take(4) {
            let measure = |constant: i128| {
                let parts = weights.iter().zip(&coordinates).map(|(&weight, name)| times(weight.into(), name.clone()));
                minus_last(Term::add_all(parts) + num_bigint::BigInt::from(constant))
            };
            if is_proved(&measure(low))? {
                return Ok(Some(measure(low)));
            }
            if low < high && is_proved(&measure(high))? {
                // The ample constant is an accident of the table's size; the least is a fact about the game.
                while low + 1 < high {
                    let middle = low.midpoint(high);
                    (low, high) = if is_proved(&measure(middle))? { (low, middle) } else { (middle, high) };
                }
                return Ok(Some(measure(high)));
            }
        }
        Ok(None)
    }
}
