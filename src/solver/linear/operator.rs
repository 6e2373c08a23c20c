//! Linear recurrences with polynomial coefficients: their polynomial, rational and hypergeometric solutions.
//! See Petkovšek, Wilf and Zeilberger, "A = B", chapter 8. This is algebra alone, and proves nothing.

use itertools::{Itertools, iproduct};

use super::roots::{X, simple_roots_in};
use crate::algebra::{Factor, Ordered, Poly, Quotient, Var, linear};

/// The largest degree of an unknown polynomial, or of a denominator.
const MAX_DEGREE: i64 = 32;
/// How many divisors of a coefficient are listed, and how many pairs of them are tried.
const MAX_DIVISORS: usize = 256;
const MAX_PAIRS: usize = 600;

/// `coefficients`\[0\] y(n) + ... + `coefficients`\[d\] y(n + d).
#[derive(Clone)]
pub(crate) struct Operator {
    pub coefficients: Vec<Poly>,
    pub n: Var,
}

/// `polynomial` times a product whose step from n to n + 1 is `scale` times `above` over `below`.
#[derive(Clone)]
pub(crate) struct Hypergeometric {
    pub polynomial: Poly,
    pub scale: Quotient,
    pub above: Vec<Poly>,
    pub below: Vec<Poly>,
}

pub(crate) fn shift(poly: &Poly, n: Var, by: i64) -> Poly {
    poly.substitute(n, &(Poly::from(n) + Poly::from(by)))
}

pub(crate) fn product(factors: &[Poly]) -> Poly {
    factors.iter().fold(Poly::one(), |all, factor| all * factor)
}

fn leading(poly: &Poly, var: Var) -> Poly {
    poly.coefficients_in(var).pop().unwrap_or_default()
}

/// The factors that have `var`, each as often as it divides. They are linear where square roots can make them so.
fn factors(poly: &Poly, var: Var) -> Vec<Poly> {
    let mut all = Vec::new();
    for Factor { base, exponent } in poly.factor().factors.into_iter().filter(|f| f.base.degree_in(var) > 0) {
        let base = if leading(&base, var).leading_coefficient().sign().is_lt() { -base } else { base };
        let roots = if base.degree_in(var) > 1 { simple_roots_in(&base, var).ok() } else { None };
        let parts = roots.map_or(vec![base], |roots| roots.into_iter().map(|root| Poly::from(var) - root).collect());
        all.extend(parts.into_iter().flat_map(|part| std::iter::repeat_n(part, exponent as usize)));
    }
    all
}

/// The greatest integer at which a polynomial is 0 for all values of the parameters.
pub(crate) fn last_zero(poly: &Poly, var: Var) -> Option<i64> {
    poly.factor().factors.iter().filter_map(|factor| factor.base.root_in(var)?.to_i64()).max()
}

/// Each way to choose some of the factors, up to `MAX_DIVISORS`, and whether that is all of them.
fn divisors(factors: &[Poly]) -> (Vec<Vec<Poly>>, bool) {
    let mut all = vec![Vec::new()];
    for factor in factors.iter().unique() {
        let counts = 0..=factors.iter().filter(|other| *other == factor).count();
        let longer = iproduct!(counts, &all).map(|(count, some)| [some.clone(), vec![factor.clone(); count]].concat());
        all = longer.take(MAX_DIVISORS + 1).collect();
    }
    let is_all = all.len() <= MAX_DIVISORS;
    (all, is_all)
}

impl Hypergeometric {
    /// The step of the product.
    pub fn step(&self) -> Option<Quotient> {
        Some(&self.scale * Quotient::new(product(&self.above), product(&self.below))?)
    }

    /// t(n + 1)/t(n).
    pub fn ratio(&self, n: Var) -> Option<Quotient> {
        Some(self.step()? * Quotient::new(shift(&self.polynomial, n, 1), self.polynomial.clone())?)
    }

    /// So many values from `start`, where the product begins. `None` if a later step would be 0 or have no value.
    pub fn values(&self, n: Var, start: i64, count: usize) -> Option<Vec<Quotient>> {
        self.below.iter().all(|factor| last_zero(factor, n).is_none_or(|zero| zero < start)).then_some(())?;
        let (step, mut running, mut values) = (self.step()?, Quotient::from(Poly::one()), Vec::new());
        for index in (start..).take(count) {
            values.push(&running * Quotient::from(self.polynomial.substitute(n, &index.into())));
            running = running * value_at(&step, n, index)?;
        }
        Some(values)
    }
}

pub(crate) fn value_at(x: &Quotient, n: Var, index: i64) -> Option<Quotient> {
    Quotient::new(x.numerator.substitute(n, &index.into()), x.denominator.substitute(n, &index.into()))
}

/// The least common denominator, and the numerators over it.
pub(crate) fn cleared(fractions: &[Quotient]) -> Option<(Poly, Vec<Poly>)> {
    let lcm = |all: Poly, x: &Quotient| Some(x.denominator.divide(&all.gcd(&x.denominator))? * all);
    let common = fractions.iter().try_fold(Poly::one(), lcm)?;
    let numerators = fractions.iter().map(|x| Some(&x.numerator * common.divide(&x.denominator)?));
    numerators.collect::<Option<_>>().map(|numerators| (common, numerators))
}

impl Operator {
    /// The operator with polynomial coefficients and no common factor, and what these were multiplied by to give it.
    pub fn of(coefficients: &[Quotient], n: Var) -> Option<(Self, Quotient)> {
        let (common, numerators) = cleared(coefficients)?;
        let nonzero = || numerators.iter().filter(|p| !p.is_zero());
        let shared = nonzero().fold(nonzero().next()?.primitive(), |all, p| all.gcd(p));
        let unit = nonzero().fold(numerators.last()?.content(), |unit, p| unit.gcd(&p.content()));
        let shared = shared * Poly::from(unit);
        let coefficients = numerators.iter().map(|p| p.divide(&shared)).collect::<Option<_>>()?;
        Some((Self { coefficients, n }, Quotient::new(common, shared)?))
    }

    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// The first and last coefficients, shifted to the index of the step of a product that they can divide.
    fn ends(&self) -> [Poly; 2] {
        let order = self.order();
        [self.coefficients[0].clone(), shift(&self.coefficients[order], self.n, 1 - order as i64)]
    }

    /// The first index, from `start` on, after which no step of a hypergeometric solution is 0 or undefined.
    pub fn regular_from(&self, start: i64) -> i64 {
        self.ends().iter().filter_map(|end| last_zero(end, self.n)).fold(start, |from, zero| from.max(zero + 1))
    }

    fn apply(&self, y: &Poly) -> Poly {
        (0..).zip(&self.coefficients).map(|(by, p)| p * shift(y, self.n, by)).sum()
    }

    /// The coefficients for y/t, where t(n + 1)/t(n) is `ratio`.
    pub fn twisted(&self, ratio: &Quotient) -> Vec<Quotient> {
        let mut running = Quotient::from(Poly::one());
        let each = (0..).zip(&self.coefficients).map(|(by, p)| {
            let coefficient = &running * Quotient::from(p.clone());
            let [numerator, denominator] = [&ratio.numerator, &ratio.denominator].map(|x| shift(x, self.n, by));
            running = &running * Quotient { numerator, denominator };
            coefficient
        });
        each.collect()
    }

    /// The largest degree to try for a polynomial solution, and whether no other is possible.
    fn degree_bound(&self, right: &Poly) -> (i64, bool) {
        // In terms of differences, each of which lowers the degree by one.
        let x = Poly::from(X);
        let differences = shift(&Poly::from_coefficients(X, &self.coefficients), X, 1).coefficients_in(X);
        let excess = |j: usize| i64::from(differences[j].degree_in(self.n)) - j as i64;
        let present = (0..differences.len()).filter(|&j| !differences[j].is_zero()).collect_vec();
        let most = present.iter().map(|&j| excess(j)).max().unwrap_or(0);
        let falling = |j: usize| (0..j as i64).fold(Poly::one(), |all, k| all * (&x - Poly::from(k)));
        let top = present.iter().filter(|&&j| excess(j) == most);
        let indicial: Poly = top.map(|&j| leading(&differences[j], self.n) * falling(j)).sum();
        let root = (0..=MAX_DEGREE).rfind(|&degree| indicial.substitute(X, &degree.into()).is_zero());
        let forced = if right.is_zero() { -1 } else { i64::from(right.degree_in(self.n)) - most };
        let is_small = |factor: &Poly| {
            let root = factor.root_in(X).and_then(|root| root.as_constant());
            root.is_some_and(|root| !root.is_integer() || root <= MAX_DEGREE.into())
        };
        let is_certain = forced <= MAX_DEGREE && factors(&indicial, X).iter().all(is_small);
        (forced.max(root.unwrap_or(-1)).min(MAX_DEGREE), is_certain)
    }

    /// The equations for the coefficients of a polynomial of this degree. The last column is `right`.
    fn equations(&self, degree: i64, right: Option<&Poly>) -> Vec<Vec<Poly>> {
        let images = (0..=degree).map(|k| self.apply(&Poly::from(self.n).pow(k as u32)));
        let columns = images.chain(right.cloned()).map(|p| p.coefficients_in(self.n)).collect_vec();
        let row = |k| columns.iter().map(|column| column.get(k).cloned().unwrap_or_default()).collect();
        (0..columns.iter().map(Vec::len).max().unwrap_or(0)).map(row).collect()
    }

    /// Abramov's multiple of the denominator of every rational solution.
    fn universal_denominator(&self) -> Option<Poly> {
        let (n, [mut first, last]) = (self.n, self.ends());
        let (mut last, mut all) = (shift(&last, n, -1), Poly::one());
        for h in (0..=MAX_DEGREE).rev() {
            let common = last.gcd(&shift(&first, n, h));
            if common.degree_in(n) > 0 {
                (last, first) = (last.divide(&common)?, first.divide(&shift(&common, n, -h))?);
                all = (0..=h).fold(all, |all, j| all * shift(&common, n, -j));
            }
        }
        (i64::from(all.degree_in(n)) <= MAX_DEGREE).then_some(all)
    }

    /// A rational y that the operator takes to `right`.
    pub fn rational_solution(coefficients: &[Quotient], right: &Quotient, n: Var) -> Option<Quotient> {
        let over_all = |left: &[Quotient]| {
            let (_, mut coefficients) = cleared(&[left, std::slice::from_ref(right)].concat())?;
            coefficients.pop().map(|right| (Self { coefficients, n }, right))
        };
        let below = over_all(coefficients)?.0.universal_denominator()?;
        let divided = (0..).zip(coefficients).map(|(by, p)| p.over(&shift(&below, n, by).into()));
        let (operator, right) = over_all(&divided.collect::<Option<Vec<_>>>()?)?;
        let unknowns = linear::solve(operator.equations(operator.degree_bound(&right).0, Some(&right)))?;
        let (common, numerators) = cleared(&unknowns)?;
        Quotient::new(Poly::from_coefficients(n, &numerators), common * below)
    }

    /// Petkovšek's algorithm. It gives `visit` the solutions, the simplest first, until that returns false.
    /// Returns whether they span all hypergeometric solutions, even over the complex numbers.
    pub fn hypergeometric<E>(
        &self,
        mut check: impl FnMut() -> Result<(), E>,
        mut visit: impl FnMut(Hypergeometric) -> bool,
    ) -> Result<bool, E> {
        let (n, order) = (self.n, self.order());
        let [first, last] = self.ends().map(|end| factors(&end, n));
        let [(tops, has_tops), (bottoms, has_bottoms)] = match order {
            1 => [&first, &last].map(|all| (vec![all.clone()], true)),
            _ => [&first, &last].map(|all| divisors(all)),
        };
        let mut is_certain = has_tops && has_bottoms && first.iter().chain(&last).all(|f| f.degree_in(n) == 1);
        let degree = |factors: &[Poly]| factors.iter().map(|f| i64::from(f.degree_in(n))).sum::<i64>();
        // The terms that grow fastest must cancel, so there must be two.
        let fastest = |above: &[Poly], below: &[Poly]| {
            let slope = degree(above) - degree(below);
            let present = (0..=order).filter(|&i| !self.coefficients[i].is_zero());
            present.max_set_by_key(|&i| i64::from(self.coefficients[i].degree_in(n)) + slope * i as i64)
        };
        let pairs = iproduct!(&tops, &bottoms)
            .filter(|(above, below)| order == 1 || !above.iter().any(|factor| below.contains(factor)))
            .filter(|(above, below)| fastest(above, below).len() > 1)
            .ordered_by(|(above, below)| degree(above) + degree(below));
        for (count, (above, below)) in pairs.enumerate() {
            check()?;
            if count == MAX_PAIRS {
                return Ok(false);
            }
            let (a, b) = (product(above), product(below));
            let stepped = |i: usize| {
                let steps = (0..order).map(|j| shift(if j < i { &a } else { &b }, n, j as i64));
                steps.fold(self.coefficients[i].clone(), |all, step| all * step)
            };
            let stepped = (0..=order).map(stepped).collect_vec();
            let top = fastest(above, below).into_iter().map(|i| leading(&stepped[i], n) * Poly::from(X).pow(i as u32));
            for factor in factors(&top.sum(), X).into_iter().unique() {
                let [rest, slope] = &factor.coefficients_in(X)[..] else {
                    is_certain = false;
                    continue;
                };
                let Some(scale) = Quotient::new(-rest, slope.clone()).filter(|z| !z.is_zero()) else { continue };
                let weight = |i: usize| scale.numerator.pow(i as u32) * scale.denominator.pow((order - i) as u32);
                let operator = Self { coefficients: (0..=order).map(|i| weight(i) * &stepped[i]).collect(), n };
                let (bound, is_bound) = operator.degree_bound(&Poly::zero());
                is_certain &= is_bound;
                for unknowns in linear::kernel(operator.equations(bound, None)) {
                    let polynomial = Poly::from_coefficients(n, &unknowns);
                    let polynomial = polynomial.divide(&polynomial.content_in(n)).unwrap_or(polynomial).primitive();
                    let (scale, above, below) = (scale.clone(), above.clone(), below.clone());
                    if !visit(Hypergeometric { polynomial, scale, above, below }) {
                        return Ok(false);
                    }
                }
            }
        }
        Ok(is_certain)
    }
}
