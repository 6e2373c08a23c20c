//! Atoms with a slope that is read off the table: rays from the origin, and Beatty pairs.

use std::cmp::Ordering;

use itertools::Itertools;
use num_integer::{Integer, Roots};

use super::atoms::Pool;
use super::form::{Form, constant_cost};
use crate::algebra::{Number, Order, Rational};
use crate::logic::{Builtin, Relation, Term};
use crate::methods::games::table::{Player, Table};
use crate::solver::Context;

/// With more changes of outcome than this, the outcome is not a simple function of the ratio.
const MAX_RAYS: usize = 8;
/// A ratio is narrowed down by playing from positions up to this size.
const FAR: i64 = 100_000;
/// So many steps in one direction mean that the other end is the ratio itself.
const LONGEST_RUN: u32 = 40;
/// The largest leading coefficient in the equation of a slope.
const MAX_LEADING: i64 = 36;

/// The root (-b ± sqrt(b² - 4ac))/2a, which is irrational.
#[derive(Clone, Copy)]
struct Slope {
    a: i64,
    b: i64,
    c: i64,
    value: f64,
}

impl Slope {
    /// The slopes strictly between the bounds, simplest first.
    fn between(low: f64, high: f64) -> Vec<Self> {
        let mut found = Vec::new();
        for a in (1..=MAX_LEADING).filter(|_| low < high && high - low < 0.2 && high < 40.0) {
            let reach = a * (high as i64 + 2) + 8;
            for b in -reach..=reach {
                let [from, to] = [low, high].map(|x| -(a as f64 * x + b as f64) * x);
                for c in from.min(to).ceil() as i64..=from.max(to).floor() as i64 {
                    let discriminant = b * b - 4 * a * c;
                    if discriminant > 0 && discriminant.sqrt().pow(2) != discriminant && a.gcd(&b).gcd(&c) == 1 {
                        let roots =
                            [1.0, -1.0].map(|sign| (sign * (discriminant as f64).sqrt() - b as f64) / (2 * a) as f64);
                        let inside = roots.into_iter().filter(|&value| low < value && value < high);
                        found.extend(inside.map(|value| Self { a, b, c, value }));
                    }
                }
            }
            if found.len() > 20 {
                break;
            }
        }
        found.order_by(Self::height);
        found
    }

    fn height(&self) -> i64 {
        2 * self.a + self.b.abs() + self.c.abs()
    }

    fn times(&self, factor: Term) -> Term {
        let root = Number::sqrt(&Rational::from(self.b * self.b - 4 * self.a * self.c)).unwrap_or_else(Number::zero);
        let root = if 2.0 * self.a as f64 * self.value + self.b as f64 > 0.0 { root } else { -root };
        let number = (root - Number::from(self.b)) * Number::from(2 * self.a).inverse();
        let phi = Term::call(Builtin::Phi, []);
        let slope = match number {
            _ if number == Number::phi() => phi,
            _ if number == Number::phi().pow(2) => phi.pow(2),
            _ if number == Number::phi().inverse() => return factor / phi,
            _ => Term::from(&number),
        };
        slope * factor
    }
}

/// A ratio of the first coordinate to the second.
#[derive(Clone, Copy)]
struct Ratio(i64, i64);

impl Ratio {
    fn compare(self, other: Self) -> Ordering {
        (self.0 * other.1).cmp(&(other.0 * self.1))
    }

    fn value(self) -> f64 {
        self.0 as f64 / self.1 as f64
    }
}

/// Where the outcome of large positions changes with their ratio, comparisons with that ratio.
pub(super) fn add_rays(pool: &mut Pool, context: Context, table: &Table) {
    let sample = pool.sample;
    let side = sample.points.iter().flatten().copied().max().unwrap_or(0);
    let large = sample.points.iter().enumerate().filter(|(_, p)| p[0].min(p[1]) > 0 && 2 * p[0].max(p[1]) > side);
    let rays = large.map(|(row, p)| (Ratio(p[0], p[1]), row < sample.losing)).sorted_by(|a, b| a.0.compare(b.0));
    let changes = rays.tuple_windows().filter(|(a, b)| a.1 != b.1).collect_vec();
    let Ok(mut player) = Player::new(context, &table.game) else { return };
    let mut losing = |Ratio(x, y)| {
        let mut free = [x, y].into_iter();
        player.glance(&table.fixed.iter().filter_map(|fixed| fixed.or_else(|| free.next())).collect_vec())
    };
    for &((low, below), (high, _)) in changes.iter().rev().filter(|_| changes.len() <= MAX_RAYS) {
        let lies_below = |ratio: Ratio| match (ratio.compare(low), ratio.compare(high)) {
            (Ordering::Less | Ordering::Equal, _) => Some(true),
            (_, Ordering::Greater | Ordering::Equal) => Some(false),
            _ => losing(ratio).map(|outcome| outcome == below),
        };
        let (low, high) = narrow(lies_below);
        let simplest = if low.0 + low.1 < high.0 + high.1 { low } else { high };
        if simplest.0 + simplest.1 <= side / 2 {
            pool.add_linear(&Form::new(sample, vec![simplest.1, -simplest.0]));
        } else if low.0 >= low.1 {
            add_ray(pool, [0, 1], low.value(), high.value());
        } else {
            add_ray(pool, [1, 0], high.value().recip(), low.value().recip());
        }
    }
}

/// Descends the Stern-Brocot tree towards a threshold, for as long as `lies_below` can tell.
fn narrow(mut lies_below: impl FnMut(Ratio) -> Option<bool>) -> (Ratio, Ratio) {
    let (mut low, mut high, mut run, mut last) = (Ratio(0, 1), Ratio(1, 0), 0, false);
    while run < LONGEST_RUN && low.0 + low.1 + high.0 + high.1 < FAR {
        let mediant = Ratio(low.0 + high.0, low.1 + high.1);
        let Some(below) = lies_below(mediant) else { break };
        *(if below { &mut low } else { &mut high }) = mediant;
        (run, last) = (if below == last { run + 1 } else { 0 }, below);
    }
    (low, high)
}

fn add_ray(pool: &mut Pool, [larger, smaller]: [usize; 2], low: f64, high: f64) {
    let Some(&slope) = Slope::between(low, high).first() else { return };
    let (names, points) = (&pool.sample.names, &pool.sample.points);
    for (relation, cost) in [(Relation::Lt, 10), (Relation::Gt, 10), (Relation::Le, 11), (Relation::Ge, 11)] {
        let formula = Term::from(&names[larger]).compare(relation, slope.times((&names[smaller]).into()));
        let side = |point: &[i64]| (point[larger] as f64).total_cmp(&(slope.value * point[smaller] as f64));
        pool.add_where(cost, formula, |row| relation.holds(side(&points[row])));
    }
}

/// `x = floor(slope (form + shift)) + offset`, fitted to the large losing positions on each side of the diagonal.
pub(super) fn add_beatty_pairs(pool: &mut Pool, forms: &[Form]) {
    let sample = pool.sample;
    let points = &sample.points;
    for (small, large) in [(0, 1), (1, 0)] {
        let pairs = (0..sample.losing).filter(|&row| points[row][small] < points[row][large]).collect_vec();
        let pairs = &pairs[pairs.len() / 5..];
        if pairs.len() < 5 || !pairs.iter().map(|&row| points[row][large]).all_unique() {
            continue;
        }
        let mut fits = Vec::new();
        for form in forms.iter().filter(|form| form.is_difference() || form.coefficients[small] == 0) {
            let form = if form.values[pairs[pairs.len() - 1]] < 0 { form.negated() } else { form.clone() };
            for (shift, offset) in (-3..=3).cartesian_product(-2..=2) {
                let bound = |row: usize, up: i64| {
                    (points[row][small] - offset + up) as f64 / (form.values[row] + shift).max(0) as f64
                };
                let low = pairs.iter().map(|&row| bound(row, 0)).fold(0.0, f64::max);
                let high = pairs.iter().map(|&row| bound(row, 1)).fold(f64::INFINITY, f64::min);
                // A form that is no use alone would only repeat one that is.
                if form.is_unit() || (shift, offset) == (0, 0) {
                    let cost = form.cost() + 2 * (constant_cost(shift) + constant_cost(offset));
                    let simplest = Slope::between(low, high).into_iter().take(2);
                    fits.extend(
                        simplest.map(|slope| (cost + slope.height() as u32, slope, form.clone(), shift, offset)),
                    );
                }
            }
        }
        fits.order_by(|fit| fit.0);
        for (cost, slope, form, shift, offset) in fits.into_iter().take(6) {
            let floor = Term::call(Builtin::Floor, [slope.times(form.plus(shift))]);
            let holds = |row: usize| {
                points[row][small] == (slope.value * (form.values[row] + shift) as f64).floor() as i64 + offset
            };
            pool.add_where(6 + cost, Term::from(&sample.names[small]).equals(floor + offset), holds);
        }
    }
}
