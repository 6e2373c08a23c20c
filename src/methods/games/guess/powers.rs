//! Atoms in valuations, and in the powers between which a coordinate lies.

use itertools::Itertools;
use num_integer::Integer;

use super::Sample;
use super::atoms::Pool;
use super::form::{Form, constant_cost};
use crate::logic::{Builtin, Formula, Property, Relation, Term};

const PRIMES: [i64; 3] = [2, 3, 5];
const RELATIONS: [Relation; 5] = [Relation::Eq, Relation::Lt, Relation::Le, Relation::Gt, Relation::Ge];
const LARGEST_BASE: i64 = 1000;

/// A multiple of a coordinate plus a constant, with its value at each point.
struct Argument {
    term: Term,
    values: Vec<i64>,
    cost: u32,
}

impl Argument {
    fn new(sample: &Sample, place: usize, times: i64, plus: i64) -> Self {
        Self {
            term: Term::from(times) * &sample.names[place] + plus,
            values: sample.points.iter().map(|point| times * point[place] + plus).collect(),
            cost: constant_cost(times - 1) + constant_cost(plus),
        }
    }

    /// Adds an atom that has a meaning only where the argument is positive. Elsewhere it may hold or fail.
    fn add(&self, pool: &mut Pool, cost: u32, formula: Formula, holds: impl Fn(usize, i64) -> bool) {
        let (cost, least) = (cost + self.cost, self.values.iter().copied().fold(1, i64::min));
        let at = |row: usize| Some(self.values[row]).filter(|&value| value > 0).map(|value| holds(row, value));
        if least > 0 {
            return pool.add_where(cost, formula, |row| at(row) == Some(true));
        }
        let outside = self.term.compare(if least == 0 { Relation::Eq } else { Relation::Le }, 0);
        pool.add_where(cost + 1, outside.or(formula.clone()), |row| at(row) != Some(false));
        pool.add_where(cost + 1, self.term.above(0).and(formula), |row| at(row) == Some(true));
    }
}

fn valuation(prime: i64, value: i64) -> u32 {
    std::iter::successors(Some(value), |rest| (rest % prime == 0).then_some(rest / prime)).count() as u32 - 1
}

/// The power of `base` next to a positive value.
fn power(base: i64, rounding: Builtin, value: i64) -> i64 {
    let below = base.pow(value.ilog(base));
    if rounding == Builtin::Ceil && below < value { below.saturating_mul(base) } else { below }
}

pub(super) fn add_powers(pool: &mut Pool, forms: &[Form]) {
    let sample = pool.sample;
    for form in forms.iter().filter(|form| form.is_coordinate()) {
        pool.add_linear(form);
        for residue in 0..2 {
            pool.add_where(4, form.leaves(residue, 2), |row| form.values[row] % 2 == residue);
        }
    }
    for (place, prime, plus) in itertools::iproduct!(0..sample.names.len(), PRIMES, [0, 1, -1, 2]) {
        add_valuations(pool, place, prime, &Argument::new(sample, place, 1, plus));
    }
    if sample.names.len() == 1 {
        add_boundaries(pool);
    }
}

fn add_valuations(pool: &mut Pool, place: usize, prime: i64, u: &Argument) {
    let sample = pool.sample;
    let exponent = Term::call(Builtin::Valuation, [prime.into(), u.term.clone()]);
    let (highest, cost) = (Term::from(prime).pow(exponent.clone()), 6 + constant_cost(prime - 2));
    let highest_at = |value| prime.pow(valuation(prime, value));
    u.add(pool, cost, u.term.equals(&highest), |_, value| value == highest_at(value));
    u.add(pool, cost + 2, u.term.differs_from(&highest), |_, value| value != highest_at(value));
    for (residue, parity) in [(0, Property::Even), (1, Property::Odd)] {
        u.add(pool, cost, Formula::Is(exponent.clone(), parity), |_, value| valuation(prime, value) % 2 == residue);
    }
    for (other, relation) in (0..sample.names.len()).filter(|&other| other != place).cartesian_product(RELATIONS) {
        let formula = Term::from(&sample.names[other]).compare(relation, &highest);
        u.add(pool, cost, formula, |row, value| relation.holds(sample.points[row][other].cmp(&highest_at(value))));
    }
}

/// Where the places at which the outcome changes grow geometrically, comparisons with the powers of their ratio.
fn add_boundaries(pool: &mut Pool) {
    let sample = pool.sample;
    let outcomes = sample.points.iter().enumerate().map(|(row, point)| (point[0], row < sample.losing)).sorted();
    let changes = outcomes.tuple_windows().filter(|(a, b)| a.1 != b.1).map(|(a, b)| [a.0, b.0]).collect_vec();
    if changes.len() > 60 {
        return;
    }
    // Each (b, c) says that x -> bx + c takes one boundary to the next of its kind.
    let mut steps = Vec::new();
    for (skip, stride, side) in itertools::iproduct!(0..2, [2, 4], 0..2) {
        match changes.iter().rev().skip(skip).step_by(stride).map(|change| change[side]).collect_vec()[..] {
            [z, y, x, ..] if (z - y) % (y - x) == 0 => steps.push(((z - y) / (y - x), z - (z - y) / (y - x) * y)),
            [z, y] if y > 0 && z % y == 0 => steps.push((z / y, 0)),
            _ => {}
        }
    }
    for (base, c) in
        steps.into_iter().unique().filter(|(base, c)| (2..=LARGEST_BASE).contains(base) && c.abs() <= 4 * base)
    {
        let common = (base - 1).gcd(&c);
        let u = Argument::new(sample, 0, (base - 1) / common, c / common);
        let marks = changes.iter().rev().take(4).flatten().map(|x| ((base - 1) * x + c) / common);
        for (mark, rounding) in marks.filter(|&mark| mark > 0).cartesian_product([Builtin::Floor, Builtin::Ceil]) {
            let near = power(base, rounding, mark);
            let (above, below) = (mark / mark.gcd(&near), near / mark.gcd(&near));
            if above.max(below) > 3 * base {
                continue;
            }
            let exponent = Term::call(rounding, [Term::call(Builtin::Log, [base.into(), u.term.clone()])]);
            let (left, right) = (Term::from(below) * &u.term, Term::from(above) * Term::from(base).pow(exponent));
            for relation in RELATIONS {
                let holds =
                    |_, value: i64| relation.holds((below * value).cmp(&(above * power(base, rounding, value))));
                u.add(pool, 8 + constant_cost(above * below - 1), left.compare(relation, &right), holds);
            }
        }
    }
}
