//! Rational functions.

use std::ops::{Add, Mul, Neg, Sub};

use super::{Poly, Var};

/// In lowest terms, with a primitive denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quotient {
    pub numerator: Poly,
    pub denominator: Poly,
}

impl Quotient {
    /// `None` if the denominator is zero.
    pub fn new(numerator: Poly, denominator: Poly) -> Option<Self> {
        if denominator.is_zero() {
            return None;
        }
        if numerator.is_zero() {
            return Some(numerator.into());
        }
        let common = if denominator.degree() == 0 { Poly::one() } else { numerator.gcd(&denominator) };
        let rest = denominator.divide(&common)?;
        let denominator = rest.primitive();
        let numerator = if common.degree() == 0 {
            numerator.scale(&common.constant_term().inverse())
        } else {
            numerator.divide(&common)?
        };
        Some(Self {
            numerator: numerator.scale(&(denominator.leading_coefficient() / rest.leading_coefficient())),
            denominator,
        })
    }

    pub fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    /// Ascending.
    pub fn variables(&self) -> Vec<Var> {
        let mut all = [self.numerator.variables(), self.denominator.variables()].concat();
        all.sort_unstable();
        all.dedup();
        all
    }

    /// `None` if `divisor` is zero.
    pub fn over(&self, divisor: &Self) -> Option<Self> {
        Self::new(&self.numerator * &divisor.denominator, &self.denominator * &divisor.numerator)
    }

    /// `None` for a negative power of zero.
    pub fn pow(&self, exponent: i64) -> Option<Self> {
        let size = exponent.unsigned_abs().try_into().ok()?;
        let (top, bottom) = (self.numerator.pow(size), self.denominator.pow(size));
        if exponent < 0 { Self::new(bottom, top) } else { Some(Self { numerator: top, denominator: bottom }) }
    }

    fn over_both(numerator: Poly, a: &Self, b: &Self) -> Self {
        Self::new(numerator, &a.denominator * &b.denominator).expect("denominators are not zero")
    }
}

impl From<Poly> for Quotient {
    fn from(numerator: Poly) -> Self {
        Self { numerator, denominator: Poly::one() }
    }
}

impl Add for &Quotient {
    type Output = Quotient;
    fn add(self, other: Self) -> Quotient {
        Quotient::over_both(&self.numerator * &other.denominator + &other.numerator * &self.denominator, self, other)
    }
}

impl Mul for &Quotient {
    type Output = Quotient;
    fn mul(self, other: Self) -> Quotient {
        Quotient::over_both(&self.numerator * &other.numerator, self, other)
    }
}

impl Neg for &Quotient {
    type Output = Quotient;
    fn neg(self) -> Quotient {
        Quotient { numerator: -&self.numerator, denominator: self.denominator.clone() }
    }
}

ring_operators!(Quotient);
