//! Exact division, greatest common divisors and factors of polynomials. Only search uses these.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_traits::Signed;

use super::{Monomial, Number, Ordered, Poly, Rational, Var};

/// `constant` times the product of the `factors`, which are primitive and pairwise coprime.
#[derive(Clone, Debug)]
pub(crate) struct Factored {
    pub constant: Number,
    pub factors: Vec<Factor>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Factor {
    pub base: Poly,
    pub exponent: u32,
}

impl Poly {
    /// The polynomial with these coefficients of `var^0`, `var^1`, ...
    pub fn from_coefficients(var: Var, coefficients: &[Poly]) -> Self {
        let terms = (0..).zip(coefficients).flat_map(|(k, coefficient)| {
            coefficient.terms().iter().map(move |(monomial, c)| (monomial.times(&Monomial::power(var, k)), c.clone()))
        });
        terms.collect()
    }

    pub fn derivative(&self, var: Var) -> Self {
        let terms = self.terms().iter().filter_map(|(monomial, c)| {
            Some((monomial.over(&Monomial::power(var, 1))?, c * Number::from(i64::from(monomial.degree_in(var)))))
        });
        terms.collect()
    }

    /// The multiple with coprime integer coefficients, of which the leading one is positive.
    pub fn primitive(&self) -> Self {
        let leading = self.leading_coefficient();
        if leading.as_rational().is_none() {
            return self.scale(&leading.inverse()).primitive();
        }
        let unit = Number::from(self.content().inverse());
        self.scale(&if leading.sign().is_lt() { -unit } else { unit })
    }

    /// The quotient, if the division leaves no remainder.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        let (greatest, leading) = divisor.terms().last()?;
        let Some(&(var, _)) = greatest.powers().first() else { return Some(self.scale(&leading.inverse())) };
        if self.terms().iter().chain(divisor.terms()).all(|(monomial, _)| monomial.degree() == monomial.degree_in(var))
        {
            return self.divide_in_one(divisor, var);
        }
        let (mut rest, mut lower) = (self.coefficients_in(var), divisor.coefficients_in(var));
        let leading = lower.pop()?;
        let mut quotient = vec![Self::zero(); rest.len().saturating_sub(lower.len())];
        for (k, entry) in quotient.iter_mut().enumerate().rev() {
            *entry = rest.pop()?.divide(&leading)?;
            for (target, c) in rest[k..].iter_mut().zip(&lower).filter(|(_, c)| !c.is_zero()) {
                *target = &*target - c * &*entry;
            }
        }
        rest.iter().all(Self::is_zero).then(|| Self::from_coefficients(var, &quotient))
    }

    /// The same where `var` is the only variable, so that each coefficient is a plain number.
    fn divide_in_one(&self, divisor: &Self, var: Var) -> Option<Self> {
        let ((top, leading), lower) = divisor.terms().split_last()?;
        let (mut rest, scale) = (vec![Number::zero(); self.degree() as usize + 1], leading.inverse());
        self.terms().iter().for_each(|(monomial, c)| rest[monomial.degree() as usize] = c.clone());
        let mut quotient = Vec::new();
        while let Some(k) = (rest.len() as u32 - 1).checked_sub(top.degree()) {
            let entry = rest.pop()? * &scale;
            for (monomial, c) in lower {
                let target = &mut rest[(k + monomial.degree()) as usize];
                *target = &*target - c * &entry;
            }
            quotient.push((Monomial::power(var, k), entry));
        }
        rest.iter().all(Number::is_zero).then(|| quotient.into())
    }

    /// The primitive greatest common divisor.
    pub fn gcd(&self, other: &Self) -> Self {
        if self.is_zero() || other.is_zero() {
            return (self + other).primitive();
        }
        let theirs = other.variables();
        let shared = self.variables().into_iter().filter(|var| theirs.contains(var)).collect_vec();
        let images = shared.iter().map(|&var| modular_gcd(self, other, var)).collect_vec();
        if images.iter().all(|image| image.as_ref().is_some_and(|image| image.degree() == 0)) {
            Self::one()
        } else if let [Some(image)] = &images[..]
            && self.divide(image).is_some()
            && other.divide(image).is_some()
        {
            image.primitive()
        } else if self.is_rational() && other.is_rational() {
            integer_gcd(&self.primitive(), &other.primitive()).primitive()
        } else {
            euclid(self, other, shared[0])
        }
    }

    /// The gcd of the coefficients of the powers of `var`.
    pub fn content_in(&self, var: Var) -> Self {
        let coefficients = self.coefficients_in(var).into_iter().ordered_by(|c| c.terms().len());
        coefficients.fold(Self::zero(), |content, c| content.gcd(&c))
    }

    /// Splits off contents, repeated factors and rational linear factors. What is left may be reducible.
    pub fn factor(&self) -> Factored {
        let mut factors = Vec::new();
        split(&self.primitive(), &mut factors);
        let leading = factors.iter().map(|factor| factor.base.leading_coefficient().pow(factor.exponent));
        Factored { constant: leading.fold(self.leading_coefficient(), |constant, c| constant / c), factors }
    }

    fn is_rational(&self) -> bool {
        self.terms().iter().all(|(_, c)| c.as_rational().is_some())
    }

    fn over(&self, divisor: &Self) -> Self {
        self.divide(divisor).expect("a divisor found by gcd divides")
    }
}

fn split(poly: &Poly, factors: &mut Vec<Factor>) {
    let variables = poly.variables();
    let Some(&main) = variables.last() else { return };
    for &var in &variables {
        let exponent = poly.terms().iter().map(|(monomial, _)| monomial.degree_in(var)).min().unwrap_or(0);
        if exponent > 0 {
            factors.push(Factor { base: var.into(), exponent });
            return split(&poly.over(&Poly::from(var).pow(exponent)), factors);
        }
    }
    if variables.len() > 1
        && let Some(content) = variables.iter().map(|&var| poly.content_in(var)).find(|c| c.degree() > 0)
    {
        split(&content, factors);
        return split(&poly.over(&content), factors);
    }
    for Factor { base: mut rest, exponent } in squarefree_parts(poly, main) {
        for line in tangents(&rest, main) {
            if let Some(quotient) = rest.divide(&line) {
                rest = quotient;
                factors.push(Factor { base: line, exponent });
            }
        }
        if rest.degree() > 0 {
            factors.push(Factor { base: rest.primitive(), exponent });
        }
    }
}

/// For a polynomial whose every factor involves `var`. This is Musser's algorithm, in which
/// each gcd divides the repeated part, and so is usually small.
fn squarefree_parts(poly: &Poly, var: Var) -> Vec<Factor> {
    let mut repeated = poly.gcd(&poly.derivative(var));
    let mut rest = poly.over(&repeated);
    let (mut parts, mut exponent) = (Vec::new(), 1);
    while rest.degree() > 0 {
        let again = rest.gcd(&repeated);
        let base = rest.over(&again);
        if base.degree() > 0 {
            parts.push(Factor { base, exponent });
        }
        (repeated, exponent) = (repeated.over(&again), exponent + 1);
        rest = again;
    }
    parts
}

/// Candidates for the linear factors of a squarefree polynomial: a plane that lies within a
/// surface is the tangent plane at each of its smooth points.
fn tangents(poly: &Poly, var: Var) -> Vec<Poly> {
    // The search for roots takes time quadratic in the degree.
    const MAX_DEGREE: u32 = 6000;
    if !(2..=MAX_DEGREE).contains(&poly.degree()) || !poly.is_rational() {
        return Vec::new();
    }
    let others = poly.variables().into_iter().filter(|other| *other != var);
    let point = others.zip(1..).map(|(other, k)| (other, Poly::from(97 * k * k + 34))).collect_vec();
    let restrict = |poly: &Poly| point.iter().fold(poly.clone(), |poly, (other, value)| poly.substitute(*other, value));
    let tangent = |root: Rational| {
        let root = Poly::from(root);
        if point.is_empty() {
            return (Poly::from(var) - root).primitive();
        }
        let slope = |direction| restrict(&poly.derivative(direction)).substitute(var, &root);
        let coordinates = point.iter().cloned().chain([(var, root.clone())]);
        coordinates.map(|(v, value)| slope(v) * (Poly::from(v) - value)).sum::<Poly>().primitive()
    };
    root_candidates(&restrict(poly), var).into_iter().map(tangent).collect()
}

/// Includes each simple rational root whose numerator and denominator are below about 10^7.
/// Roots modulo a small prime are lifted to a power of it, then read as fractions.
fn root_candidates(poly: &Poly, var: Var) -> Vec<Rational> {
    let poly = poly.primitive();
    let ends = [poly.constant_term(), poly.leading_coefficient()].map(|c| c.rational_part().clone());
    let primes = (u64::from(poly.degree()) + 100..).filter(|&p| (2..=p.sqrt()).all(|d| p % d != 0));
    let mut roots = Vec::new();
    // Roots that collide modulo one prime are told apart by another.
    for p in primes.filter(|&p| residue(&ends[1].numerator(), p) != 0).take(8) {
        let modulus = p.pow((1u64 << 62).ilog(p));
        let Some(f) = image(&poly, var, modulus) else { break };
        let df = (0..).zip(&f).skip(1).map(|(k, &c)| times(k, c, modulus)).collect_vec();
        let small = f.iter().map(|c| c % p).collect_vec();
        let mut all_simple = true;
        // The prime is below 2^15, so three steps of Horner's rule fit in a word.
        let at = |x: u64| small.rchunks(3).fold(0, |sum, next| next.iter().rev().fold(sum, |sum, c| sum * x + c) % p);
        for start in (0..p).filter(|&x| at(x) == 0) {
            let Some(step) = inverse(value(&df, start, modulus), modulus) else {
                all_simple = false;
                continue;
            };
            let lift = |x, _| (x + modulus - times(value(&f, x, modulus), step, modulus)) % modulus;
            roots.push(fraction((0..modulus.ilog(p)).fold(start, lift), modulus));
        }
        if all_simple {
            break;
        }
    }
    let divides = |d: BigInt, n: &Rational| n.numerator().is_multiple_of(&d);
    roots.retain(|root| divides(root.numerator(), &ends[0]) && divides(root.denominator(), &ends[1]));
    roots.into_iter().unique().collect()
}

/// The fraction of small height that is congruent to `x`.
fn fraction(x: u64, modulus: u64) -> Rational {
    let (mut previous, mut current) = ((i128::from(modulus), 0i128), (i128::from(x), 1i128));
    while 2 * current.0 * current.0 > i128::from(modulus) {
        let quotient = previous.0 / current.0;
        (previous, current) = (current, (previous.0 - quotient * current.0, previous.1 - quotient * current.1));
    }
    Rational::new(current.0.into(), current.1.into())
}

/// The heuristic gcd of Char, Geddes and Gonnet, integer content included: the gcd of the values
/// at a large integer has the coefficients as its digits. A large enough integer always works.
fn integer_gcd(a: &Poly, b: &Poly) -> Poly {
    if a.is_zero() || b.is_zero() {
        return a + b;
    }
    let content = Number::from(a.content().gcd(&b.content()));
    let Some(&var) = a.variables().last().filter(|_| b.degree() > 0) else { return content.into() };
    let (a, b) = (a.primitive(), b.primitive());
    let height = |poly: &Poly| poly.terms().iter().map(|(_, c)| c.bits()).max().unwrap_or(0);
    let mut radix: BigInt = (BigInt::from(4) << height(&a).min(height(&b))) + 29;
    loop {
        let at = Poly::from(Rational::from(radix.clone()));
        let values = integer_gcd(&a.substitute(var, &at), &b.substitute(var, &at));
        let candidate = from_digits(&values, &radix, var).primitive();
        if a.divide(&candidate).is_some() && b.divide(&candidate).is_some() {
            return candidate.scale(&content);
        }
        radix = &radix * radix.sqrt() + 1;
    }
}

/// Reads each coefficient in balanced digits, with `var` for the radix.
fn from_digits(poly: &Poly, radix: &BigInt, var: Var) -> Poly {
    let half = radix / 2;
    let mut terms = Vec::new();
    for (monomial, c) in poly.terms() {
        let (mut rest, mut place) = (c.rational_part().numerator(), 0);
        while rest != BigInt::ZERO {
            let (quotient, digit) = BigInt::div_mod_floor(&(rest + &half), radix);
            terms.push((monomial.times(&Monomial::power(var, place)), Number::from(digit - &half)));
            (rest, place) = (quotient, place + 1);
        }
    }
    terms.into_iter().collect()
}

/// Euclid's algorithm with primitive remainders, which also serves irrational coefficients.
fn euclid(a: &Poly, b: &Poly, var: Var) -> Poly {
    let reduce = |poly: &Poly| if poly.is_zero() { Poly::zero() } else { poly.over(&poly.content_in(var)).primitive() };
    let leading = |poly: &Poly| poly.coefficients_in(var).pop().unwrap_or_default();
    let content = a.content_in(var).gcd(&b.content_in(var));
    let (mut a, mut b) = (reduce(a), reduce(b));
    while !b.is_zero() {
        while let Some(gap) = a.degree_in(var).checked_sub(b.degree_in(var)).filter(|_| !a.is_zero()) {
            a = &a * leading(&b) - &b * leading(&a) * Poly::from(var).pow(gap);
        }
        (a, b) = (b, reduce(&a));
    }
    (content * a).primitive()
}

/// The gcd of the images modulo a prime, read back as fractions. Its degree in `var` is at
/// least that of the true gcd, which it equals in the usual case of small coefficients.
fn modular_gcd(a: &Poly, b: &Poly, var: Var) -> Option<Poly> {
    // Not 2^31 - 1: numbers of that form divide values of the Bernoulli polynomials.
    const PRIME: u64 = 2_147_483_629;
    let faithful = |poly| image(poly, var, PRIME).filter(|image| image.last() != Some(&0));
    let (mut a, mut b) = (faithful(a)?, faithful(b)?);
    while let Some(scale) = b.last().and_then(|&leading| inverse(leading, PRIME)) {
        while let Some(gap) = a.len().checked_sub(b.len()) {
            let multiple = PRIME - a[a.len() - 1] * scale % PRIME;
            a[gap..].iter_mut().zip(&b).for_each(|(target, c)| *target = (*target + multiple * c) % PRIME);
            while a.pop_if(|leading| *leading == 0).is_some() {}
        }
        std::mem::swap(&mut a, &mut b);
    }
    let scale = inverse(*a.last()?, PRIME)?;
    Some(Poly::from_coefficients(var, &a.iter().map(|c| fraction(c * scale % PRIME, PRIME).into()).collect_vec()))
}

/// The residues of the coefficients in `var`, with a fixed value for each other variable.
fn image(poly: &Poly, var: Var, modulus: u64) -> Option<Vec<u64>> {
    let mut image = vec![0; poly.degree_in(var) as usize + 1];
    for (monomial, c) in poly.terms() {
        let c = c.as_rational()?;
        let scale = if c.is_integer() { 1 } else { inverse(residue(&c.denominator(), modulus), modulus)? };
        let mut term = times(residue(&c.numerator(), modulus), scale, modulus);
        for &(Var(other), exponent) in monomial.without(var).powers() {
            let value = (u64::from(other) + 1009).pow(2) + 7;
            term = (0..exponent).fold(term, |term, _| times(term, value, modulus));
        }
        let entry = &mut image[monomial.degree_in(var) as usize];
        *entry = (*entry + term) % modulus;
    }
    Some(image)
}

fn residue(n: &BigInt, modulus: u64) -> u64 {
    let shift_in = |high: u64, low| ((u128::from(high) << 64 | u128::from(low)) % u128::from(modulus)) as u64;
    let size = n.iter_u64_digits().rev().fold(0, shift_in);
    if n.is_negative() { (modulus - size) % modulus } else { size }
}

fn times(a: u64, b: u64, modulus: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(modulus)) as u64
}

fn inverse(x: u64, modulus: u64) -> Option<u64> {
    if x == 1 {
        return Some(1);
    }
    // No modulus is above 2^62.
    let bezout = (x as i64).extended_gcd(&(modulus as i64));
    (bezout.gcd == 1).then(|| bezout.x.rem_euclid(modulus as i64) as u64)
}

fn value(coefficients: &[u64], x: u64, modulus: u64) -> u64 {
    coefficients.iter().rev().fold(0, |sum, c| (times(sum, x, modulus) + c) % modulus)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::algebra::{bernoulli_numbers, power_sum};

    fn poly(degree: u32) -> impl Strategy<Value = Poly> {
        let term = (0..=degree, 0..=degree, 0..=1u32, -9..=9i64).prop_map(|(x, y, z, c)| {
            Poly::from(Var(0)).pow(x) * Poly::from(Var(1)).pow(y) * Poly::from(Var(2)).pow(z) * Poly::from(c)
        });
        let sum = prop::collection::vec(term, 1..5).prop_map(|terms| terms.into_iter().sum::<Poly>());
        sum.prop_filter("not zero", |poly| !poly.is_zero())
    }

    fn line() -> impl Strategy<Value = Poly> {
        (1..=9i64, -3..=3i64, -20..=20i64).prop_map(|(a, b, c)| {
            Poly::from(Var(0)) * Poly::from(a) + Poly::from(Var(1)) * Poly::from(b) + Poly::from(c)
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn the_heuristic_gcd_agrees_with_euclid(a in poly(2), b in poly(2), common in poly(2)) {
            let (a, b) = (a * &common, b * &common);
            prop_assert!(a.gcd(&b).divide(&common).is_some());
            prop_assert_eq!(a.gcd(&b), euclid(&a, &b, Var(0)));
        }

        #[test]
        fn factors_multiply_back_and_include_each_line(rest in poly(2), lines in prop::collection::vec(line(), 0..5)) {
            let product = lines.iter().fold(rest, |product, line| product * line);
            let Factored { constant, factors } = product.factor();
            prop_assert_eq!(factors.iter().fold(Poly::from(constant), |all, f| all * f.base.pow(f.exponent)), product);
            for line in lines {
                prop_assert!(factors.iter().any(|factor| factor.base == line.primitive()));
            }
        }
    }

    #[test]
    fn a_common_factor_may_be_irrational() {
        let (x, phi) = (Poly::from(Var(0)), Poly::from(Number::phi()));
        assert_eq!((&x * &x - &x - Poly::one()).gcd(&(&x - &phi).pow(2)), (x - phi).primitive());
    }

    #[test]
    fn a_high_odd_power_sum_has_two_double_roots() {
        let factors = power_sum(301, &bernoulli_numbers(301), Var(0)).factor().factors;
        let shape = factors.iter().map(|factor| (factor.base.degree(), factor.exponent)).sorted().collect_vec();
        assert_eq!(shape, [(1, 2), (1, 2), (298, 1)]);
    }
}
