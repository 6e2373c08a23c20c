//! Linear forms in the coordinates, and conditions on them written as people write them.

use itertools::Itertools;
use num_integer::Integer;

use super::Sample;
use crate::algebra::Order;
use crate::logic::{Builtin, Formula, Name, Property, Relation, Term};
use crate::methods::games::conditions::ascending;

/// A linear form with its value at each point of a sample.
#[derive(Clone)]
pub(super) struct Form<'s> {
    names: &'s [Name],
    pub coefficients: Vec<i64>,
    pub values: Vec<i64>,
}

/// What it costs a reader to meet this constant.
pub(super) fn constant_cost(constant: i64) -> u32 {
    i64::BITS - constant.abs().leading_zeros()
}

/// The primitive forms with small coefficients, one of each opposite pair, simplest first.
pub(super) fn small_forms(sample: &Sample) -> Vec<Form<'_>> {
    let dimension = sample.names.len();
    let (largest, most_terms) = match dimension {
        0..=2 => (4, 2),
        3 => (2, 3),
        4 => (1, 4),
        5..=8 => (1, 2),
        _ => (1, 1),
    };
    let mut all = Vec::new();
    for places in (1..=most_terms).flat_map(|count| (0..dimension).combinations(count)) {
        let sizes = (1..=largest).flat_map(|size| [size, -size]);
        for chosen in itertools::repeat_n(sizes, places.len()).multi_cartesian_product() {
            if chosen[0] > 0 && chosen.iter().fold(0i64, |divisor, c| divisor.gcd(c)) == 1 {
                let mut coefficients = vec![0; dimension];
                places.iter().zip(chosen).for_each(|(&place, c)| coefficients[place] = c);
                let form = Form::new(sample, coefficients);
                let negative = !form.is_coordinate() && sample.live.iter().all(|&row| form.values[row] <= 0);
                all.push(if negative { form.negated() } else { form });
            }
        }
    }
    all.order_by(Form::cost);
    all
}

/// The negation, with no `not` where there is a word for it.
pub(super) fn opposite(formula: Formula) -> Formula {
    match formula {
        Formula::Is(term, Property::Odd) => Formula::Is(term, Property::Even),
        Formula::Is(term, Property::Even) => Formula::Is(term, Property::Odd),
        Formula::Divides(divisor, term) if divisor.as_rational().is_some() => {
            Term::call(Builtin::Mod, [term, divisor]).differs_from(0)
        }
        _ => !formula,
    }
}

/// Puts a lower and an upper bound on one term side by side, so that they print as `a <= x <= b`.
pub(super) fn chained(mut parts: Vec<Formula>) -> Vec<Formula> {
    let link = (0..parts.len()).permutations(2).find_map(|pair| {
        let (lower, upper) = (ascending(&parts[pair[0]])?, ascending(&parts[pair[1]])?);
        // Both must bound it by the same other variables.
        let alike = lower.0.free_variables() == upper.2.free_variables() && lower.2.as_rational().is_none();
        (alike && lower.2 == upper.0).then(|| (pair, [lower, upper].map(|(a, relation, b)| a.compare(relation, b))))
    });
    if let Some((pair, links)) = link {
        let (first, second) = (pair[0].min(pair[1]), pair[0].max(pair[1]));
        parts.remove(second);
        parts.splice(first..=first, links);
    }
    parts
}

impl<'s> Form<'s> {
    pub fn new(sample: &'s Sample, coefficients: Vec<i64>) -> Self {
        let mut values = vec![0; sample.points.len()];
        for (place, &c) in coefficients.iter().enumerate().filter(|&(_, &c)| c != 0) {
            values.iter_mut().zip(&sample.points).for_each(|(value, point)| *value += c * point[place]);
        }
        Self { names: &sample.names, coefficients, values }
    }

    pub fn negated(&self) -> Self {
        let negate = |numbers: &[i64]| numbers.iter().map(|x| -x).collect();
        Self { names: self.names, coefficients: negate(&self.coefficients), values: negate(&self.values) }
    }

    pub fn cost(&self) -> u32 {
        self.coefficients.iter().map(|&c| if c == 0 { 0 } else { 1 + c.unsigned_abs() as u32 * 2 }).sum()
    }

    pub fn is_coordinate(&self) -> bool {
        self.coefficients.iter().map(|c| c.abs()).sum::<i64>() == 1
    }

    pub fn is_unit(&self) -> bool {
        self.coefficients.iter().all(|c| c.abs() <= 1)
    }

    /// Whether it has coefficients of both signs.
    pub fn is_difference(&self) -> bool {
        self.coefficients.iter().any(|&c| c > 0) && self.coefficients.iter().any(|&c| c < 0)
    }

    /// The terms whose coefficients have this sign, without it.
    fn side(&self, sign: i64) -> impl Iterator<Item = Term> {
        let terms = self.coefficients.iter().zip(self.names).filter(move |(c, _)| c.signum() == sign);
        terms.map(|(c, name)| Term::from(c.abs()) * name)
    }

    /// The form plus a constant, starting with a positive term.
    pub fn plus(&self, constant: i64) -> Term {
        let (added, taken) = (Term::add_all(self.side(1)), Term::add_all(self.side(-1).map(|term| -term)));
        if added.is_zero() { Term::from(constant) + taken } else { added + taken + constant }
    }

    /// A comparison with a constant, with no minus sign.
    pub fn compare(&self, relation: Relation, constant: i64) -> Formula {
        let (left, right) = (Term::add_all(self.side(1)), Term::add_all(self.side(-1)));
        match (relation, constant) {
            _ if left.is_zero() => right.compare(relation.reversed(), -constant),
            _ if right.is_zero() => left.compare(relation, constant),
            (Relation::Ge, 1) => left.above(right),
            (Relation::Le, -1) => right.above(left),
            _ if constant < 0 => right.compare(relation.reversed(), left + -constant),
            _ => left.compare(relation, right + constant),
        }
    }

    pub fn remainder(&self, modulus: impl Into<Term>) -> Term {
        Term::call(Builtin::Mod, [self.plus(0), modulus.into()])
    }

    /// That the form leaves this remainder.
    pub fn leaves(&self, residue: i64, modulus: i64) -> Formula {
        match (modulus, residue) {
            (2, _) => Formula::Is(self.plus(0), if residue == 0 { Property::Even } else { Property::Odd }),
            (_, 0) => Formula::Divides(modulus.into(), self.plus(0)),
            _ => self.remainder(modulus).equals(residue),
        }
    }
}
