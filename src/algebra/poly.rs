//! Sparse polynomials in numbered variables.

use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{Dense, Number, Rational};

/// An indeterminate. What it stands for is the business of whoever numbers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Var(pub u32);

/// Variables with positive exponents, highest variable first, so that `Ord` is lexicographic.
#[derive(Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Monomial(SmallVec<[(Var, u32); 2]>);

/// `SmallVec` would clone one item at a time.
impl Clone for Monomial {
    #[inline]
    fn clone(&self) -> Self {
        match self.0[..] {
            [] => Self::default(),
            [power] => Self(SmallVec::from_buf_and_len([power; 2], 1)),
            _ => Self(SmallVec::from_slice(&self.0)),
        }
    }
}

impl Monomial {
    pub fn power(var: Var, exponent: u32) -> Self {
        Self(SmallVec::from_buf_and_len([(var, exponent); 2], usize::from(exponent > 0)))
    }

    pub fn powers(&self) -> &[(Var, u32)] {
        &self.0
    }

    pub fn degree(&self) -> u32 {
        self.0.iter().map(|(_, exponent)| exponent).sum()
    }

    pub fn degree_in(&self, var: Var) -> u32 {
        self.0.iter().find(|(v, _)| *v == var).map_or(0, |(_, exponent)| *exponent)
    }

    pub fn without(&self, var: Var) -> Self {
        let mut rest = self.clone();
        rest.0.retain(|(v, _)| *v != var);
        rest
    }

    pub fn times(&self, other: &Self) -> Self {
        if self.0.is_empty() || other.0.is_empty() {
            return if self.0.is_empty() { other } else { self }.clone();
        }
        let merged = self.0.iter().merge_join_by(&other.0, |a, b| b.0.cmp(&a.0));
        Self(merged.map(|pair| pair.map_any(Clone::clone, Clone::clone).reduce(|a, b| (a.0, a.1 + b.1))).collect())
    }

    /// The quotient, if `other` divides this.
    pub fn over(&self, other: &Self) -> Option<Self> {
        let divides = other.0.iter().all(|&(var, exponent)| self.degree_in(var) >= exponent);
        let rest = self.0.iter().map(|&(var, exponent)| (var, exponent - other.degree_in(var)));
        divides.then(|| Self(rest.filter(|(_, exponent)| *exponent > 0).collect()))
    }
}

/// Non-zero terms by ascending monomial. Clones are cheap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Poly(Arc<[(Monomial, Number)]>);

impl Poly {
    pub fn zero() -> Self {
        Self::default()
    }

    pub fn one() -> Self {
        1.into()
    }

    pub fn term(monomial: Monomial, coefficient: Number) -> Self {
        if coefficient.is_zero() { Self::zero() } else { Self([(monomial, coefficient)].into()) }
    }

    pub fn terms(&self) -> &[(Monomial, Number)] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn constant_term(&self) -> Number {
        self.0.first().filter(|(monomial, _)| monomial.0.is_empty()).map_or(Number::zero(), |(_, c)| c.clone())
    }

    pub fn as_constant(&self) -> Option<Number> {
        self.0.last().is_none_or(|(monomial, _)| monomial.0.is_empty()).then(|| self.constant_term())
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.as_constant()?.to_i64()
    }

    /// The coefficient of the greatest monomial.
    pub fn leading_coefficient(&self) -> Number {
        self.0.last().map_or(Number::zero(), |(_, c)| c.clone())
    }

    /// Ascending.
    pub fn variables(&self) -> Vec<Var> {
        let all = self.0.iter().flat_map(|(monomial, _)| monomial.0.iter().map(|(var, _)| *var));
        all.sorted_unstable().dedup().collect()
    }

    pub fn degree(&self) -> u32 {
        self.0.iter().map(|(monomial, _)| monomial.degree()).max().unwrap_or(0)
    }

    pub fn degree_in(&self, var: Var) -> u32 {
        self.0.iter().map(|(monomial, _)| monomial.degree_in(var)).max().unwrap_or(0)
    }

    /// The coefficients of `var^0`, `var^1`, ..., up to the degree.
    pub fn coefficients_in(&self, var: Var) -> Vec<Poly> {
        let mut parts = vec![Vec::new(); self.degree_in(var) as usize + 1];
        for (monomial, c) in self.terms() {
            parts[monomial.degree_in(var) as usize].push((monomial.without(var), c.clone()));
        }
        parts.into_iter().map(|part| Self(part.into())).collect()
    }

    /// The value of `var` at which it is 0, if it is linear in `var` with a constant slope.
    pub fn root_in(&self, var: Var) -> Option<Poly> {
        let [rest, slope] = &self.coefficients_in(var)[..] else { return None };
        Some(rest.scale(&-slope.as_constant()?.inverse()))
    }

    pub fn scale(&self, factor: &Number) -> Self {
        self.times_term(&Monomial::default(), factor)
    }

    pub fn times_term(&self, monomial: &Monomial, factor: &Number) -> Self {
        if factor.is_zero() {
            return Self::zero();
        }
        if factor.is_one() && monomial.0.is_empty() {
            return self.clone();
        }
        Self(self.0.iter().map(|(m, c)| (m.times(monomial), c * factor)).collect())
    }

    pub fn pow(&self, exponent: u32) -> Self {
        match self.terms() {
            [(monomial, c)] if exponent > 0 => {
                Self::term(Monomial(monomial.0.iter().map(|&(v, e)| (v, e * exponent)).collect()), c.pow(exponent))
            }
            _ => (0..exponent).fold(Self::one(), |power, _| power * self),
        }
    }

    /// The positive rational that leaves coprime integer coefficients when divided out.
    pub fn content(&self) -> Rational {
        let components = self.0.iter().flat_map(|(_, c)| c.components());
        if self.is_zero() { Rational::ONE } else { components.fold(Rational::ZERO, |content, c| content.gcd(c)) }
    }

    /// Replaces `var` by `value`.
    pub fn substitute(&self, var: Var, value: &Poly) -> Self {
        if self.degree_in(var) > 4
            && let [target] = value.variables()[..]
            && let (Some(outer), Some(inner)) = (Dense::from_poly(self, var), Dense::from_poly(value, target))
        {
            return outer.compose(&inner).to_poly(target);
        }
        self.coefficients_in(var).iter().rev().fold(Self::zero(), |sum, c| sum * value + c)
    }
}

impl From<Vec<(Monomial, Number)>> for Poly {
    fn from(mut terms: Vec<(Monomial, Number)>) -> Self {
        terms.sort_by(|a, b| a.0.cmp(&b.0));
        terms.dedup_by(|(monomial, c), (last, total)| (monomial == last).then(|| *total = &*total + &*c).is_some());
        terms.retain(|(_, c)| !c.is_zero());
        Self(terms.into())
    }
}

impl FromIterator<(Monomial, Number)> for Poly {
    fn from_iter<I: IntoIterator<Item = (Monomial, Number)>>(terms: I) -> Self {
        Vec::from_iter(terms).into()
    }
}

impl std::iter::Sum for Poly {
    fn sum<I: Iterator<Item = Poly>>(mut polys: I) -> Self {
        // Merging as it goes keeps memory near the size of the result.
        fn sum(polys: &mut dyn Iterator<Item = Poly>) -> Poly {
            super::balanced(polys, Poly::zero(), |a, b| a + b)
        }
        sum(&mut polys)
    }
}

impl Add for &Poly {
    type Output = Poly;
    fn add(self, other: Self) -> Poly {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self }.clone();
        }
        let (mut terms, mut rest) = (Vec::with_capacity(self.0.len() + other.0.len()), other.terms());
        for (monomial, c) in self.terms() {
            let below = rest.iter().take_while(|(lower, _)| lower < monomial).count();
            terms.extend_from_slice(&rest[..below]);
            let like = rest.get(below).filter(|(next, _)| next == monomial);
            rest = &rest[below + usize::from(like.is_some())..];
            let total = like.map_or_else(|| c.clone(), |(_, d)| c + d);
            if !total.is_zero() {
                terms.push((monomial.clone(), total));
            }
        }
        terms.extend_from_slice(rest);
        Poly(terms.into())
    }
}

impl Mul for &Poly {
    type Output = Poly;
    fn mul(self, other: Self) -> Poly {
        // Halving merges as it goes, so memory stays near the size of the result.
        fn product(short: &[(Monomial, Number)], long: &Poly) -> Poly {
            match short {
                [] => Poly::zero(),
                [(monomial, c)] => long.times_term(monomial, c),
                _ => product(&short[..short.len() / 2], long) + product(&short[short.len() / 2..], long),
            }
        }
        if self.0.len() < other.0.len() { product(&self.0, other) } else { product(&other.0, self) }
    }
}

impl Neg for &Poly {
    type Output = Poly;
    fn neg(self) -> Poly {
        if self.is_zero() {
            return Poly::zero();
        }
        Poly(self.0.iter().map(|(monomial, c)| (monomial.clone(), -c)).collect())
    }
}

ring_operators!(Poly);

impl From<Number> for Poly {
    fn from(c: Number) -> Self {
        Self::term(Monomial::default(), c)
    }
}

impl From<Rational> for Poly {
    fn from(c: Rational) -> Self {
        Number::from(c).into()
    }
}

impl From<i64> for Poly {
    fn from(c: i64) -> Self {
        Number::from(c).into()
    }
}

impl From<Var> for Poly {
    fn from(var: Var) -> Self {
        Self::term(Monomial::power(var, 1), Number::one())
    }
}
