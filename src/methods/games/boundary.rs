//! Lattice points beside the lines on which a formula's comparisons change their truth.
//!
//! Between two rays of nearly equal slope, the first lattice points are convergents of the slopes.

use std::collections::BTreeSet;

use itertools::Itertools;

use crate::algebra::Number;
use crate::kernel::{Evaluator, Point};
use crate::logic::{Formula, Name, Term};

/// How many small points supply values for the variables that stay still.
pub(super) const ORIGINS: usize = 27;
/// A line is followed step by step this far, and then in leaps.
const WALK: i64 = 40;
/// The leaps end at this power of ten.
const DIGITS: u32 = 24;
/// How far to look on each side of a threshold in one variable, which may hide a residue.
const WINDOW: i64 = 30;

/// Ascending by size. Every origin gives a value to every variable.
pub(super) fn points(formula: &Formula, origins: &[Point], evaluator: &mut Evaluator) -> Vec<Point> {
    let differences = formula.literals().into_iter().flat_map(|literal| match literal {
        Formula::Compare(left, _, right) => vec![left - right],
        other => other.comparisons().into_iter().map(|(value, _, bound)| value - bound).collect(),
    });
    let differences = differences.unique().collect_vec();
    let mut found = BTreeSet::new();
    // A threshold in one variable moves the place from which the other lines are followed.
    let mut starts = origins.to_vec();
    for difference in &differences {
        if let (Ok(name), Some(origin)) = (difference.free_variables().into_iter().exactly_one(), origins.first())
            && let Some(root) = root(difference, &name, origin, evaluator).filter(|root| root.abs() > WALK.into())
        {
            let past = origins.iter().flat_map(|origin| beside(origin, &name, &root, WINDOW)).collect_vec();
            starts.extend(beside(origin, &name, &root, 1));
            found.extend(past);
        }
    }
    for difference in &differences {
        let names = difference.free_variables();
        for (driver, follower) in names.iter().cartesian_product(&names).filter(|(x, y)| x != y) {
            let line = Line { difference, driver, follower };
            let still = starts.iter().map(|start| with(start, follower, Number::zero()));
            let still = still.map(|start| match start.get(driver) {
                Some(value) if value.abs() > WALK.into() => start,
                _ => with(&start, driver, Number::zero()),
            });
            found.extend(still.unique().flat_map(|start| line.follow(&start, evaluator)));
        }
    }
    found.into_iter().sorted_by_cached_key(|point| point.values().map(Number::abs).max()).collect()
}

/// Where `difference` vanishes, as one variable follows another.
struct Line<'a> {
    difference: &'a Term,
    driver: &'a Name,
    follower: &'a Name,
}

impl Line<'_> {
    fn follow(&self, start: &Point, evaluator: &mut Evaluator) -> Vec<Point> {
        let at = |distance: &Number| with(start, self.driver, &start[self.driver] + distance);
        let is_polynomial_size = !self.difference.contains(grows_quickly);
        let mut root = |point: &Point| {
            let exact = root(self.difference, self.follower, point, evaluator);
            exact.or_else(|| is_polynomial_size.then(|| self.asymptotic_root(point, evaluator))?)
        };
        let (ten, mut points) = (Number::from(10), Vec::new());
        // Measured this far out, a slope has the right convergents up to the last leap.
        let horizon = ten.pow(2 * DIGITS + 2);
        let slope = is_polynomial_size.then(|| root(&at(&horizon))).flatten();
        let leaps = slope.map(|height| {
            let slope = Number::from(height.floor()) / horizon;
            denominators(slope, &ten.pow(DIGITS)).into_iter().chain((2..=DIGITS).map(|power| ten.pow(power)))
        });
        for distance in (0..=WALK).map(Number::from).chain(leaps.into_iter().flatten()) {
            let point = at(&distance);
            points.extend(root(&point).iter().flat_map(|root| beside(&point, self.follower, root, 1)));
        }
        points
    }

    /// With `floor`, `abs`, `min` or `max`, the difference is still nearly linear when seen from afar.
    fn asymptotic_root(&self, point: &Point, evaluator: &mut Evaluator) -> Option<Number> {
        let far = (point.values().map(Number::abs).max()? + Number::one()) * Number::from(1000);
        let mut at = |value: &Number| evaluator.value(self.difference, &with(point, self.follower, value.clone())).ok();
        let run = &far * &far;
        let (height, further) = (at(&far)?, at(&(&far + &run))?);
        (height != further).then(|| far - &height * &run / (further - height))
    }
}

/// Whether the value at a large argument may be too long to work out.
fn grows_quickly(term: &Term) -> bool {
    use crate::logic::Builtin::{Abs, Ceil, Floor, Max, Min, Mod, Phi, Sqrt};
    match term {
        Term::Pow(_, exponent) => !exponent.free_variables().is_empty(),
        Term::Call(function, _) => ![Phi, Sqrt, Mod, Floor, Ceil, Abs, Min, Max].contains(function),
        _ => matches!(term, Term::Series(_)),
    }
}

/// The value of one variable at which `difference` vanishes, if it is linear in that variable.
pub(super) fn root(difference: &Term, name: &Name, point: &Point, evaluator: &mut Evaluator) -> Option<Number> {
    let mut at = |value: i64| evaluator.value(difference, &with(point, name, value.into())).ok();
    let (first, second, third) = (at(0)?, at(1)?, at(2)?);
    let rise = &second - &first;
    (!rise.is_zero() && third - second == rise).then(|| -first / rise)
}

fn with(point: &Point, name: &Name, value: Number) -> Point {
    let mut point = point.clone();
    point.insert(name.clone(), value);
    point
}

fn beside(point: &Point, name: &Name, root: &Number, reach: i64) -> Vec<Point> {
    let floor = Number::from(root.floor());
    (-reach..=reach).map(|offset| with(point, name, &floor + &Number::from(offset))).collect()
}

/// The denominators of the continued fraction's convergents.
fn denominators(mut slope: Number, limit: &Number) -> Vec<Number> {
    let (mut previous, mut current, mut all) = (Number::zero(), Number::one(), Vec::new());
    while current <= *limit {
        all.push(current.clone());
        let fraction = &slope - &Number::from(slope.floor());
        if fraction.is_zero() {
            break;
        }
        slope = fraction.inverse();
        let next = &Number::from(slope.floor()) * &current + previous;
        previous = std::mem::replace(&mut current, next);
    }
    all
}
