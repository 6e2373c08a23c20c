//! Real numbers of the form q + q₁√d₁ + q₂√d₂ + ..., with rational coefficients.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Roots;

use super::{Rational, square_root};

/// Roots of distinct squarefree integers are linearly independent, so this form is unique.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Number {
    rational: Rational,
    /// By ascending radicand, and never empty. Nearly every number has none, and should not pay for them.
    surds: Option<Arc<Vec<Surd>>>,
}

/// `coefficient * sqrt(radicand)`: the coefficient is not zero; the radicand is squarefree and above 1.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Surd {
    pub coefficient: Rational,
    pub radicand: Rational,
}

impl Number {
    pub fn zero() -> Self {
        Rational::ZERO.into()
    }

    pub fn one() -> Self {
        Rational::ONE.into()
    }

    /// The golden ratio.
    pub fn phi() -> Self {
        let half = Rational::from(2).inverse();
        Self::collect(half.clone(), vec![Surd { coefficient: half, radicand: 5.into() }])
    }

    /// `None` if `x` is negative, or too large to find its square factors.
    pub fn sqrt(x: &Rational) -> Option<Self> {
        if x.sign().is_lt() {
            return None;
        }
        let (product, scale) = (x.numerator() * x.denominator(), Rational::from(x.denominator()).inverse());
        let root = square_root(&product);
        if &root * &root == product {
            return Some((scale * Rational::from(root)).into());
        }
        let mut rest = i64::try_from(product).ok()?;
        let (mut outside, mut inside) = (1, 1);
        for p in 2..=rest.cbrt() {
            while rest % (p * p) == 0 {
                (rest, outside) = (rest / (p * p), outside * p);
            }
            if rest % p == 0 {
                (rest, inside) = (rest / p, inside * p);
            }
        }
        // At most two primes are left, so the rest is a square or squarefree.
        let root = Roots::sqrt(&rest);
        if root * root == rest {
            (rest, outside) = (1, outside * root);
        }
        let surd = Surd { coefficient: scale * Rational::from(outside), radicand: (inside * rest).into() };
        Some(Self::collect(Rational::ZERO, vec![surd]))
    }

    /// Adds up surds with squarefree radicands, among which 1 may be.
    fn collect(mut rational: Rational, mut parts: Vec<Surd>) -> Self {
        parts.sort_by(|a, b| a.radicand.cmp(&b.radicand));
        let mut surds: Vec<Surd> = Vec::new();
        for part in parts {
            match surds.last_mut() {
                _ if part.radicand.is_one() => rational = rational + part.coefficient,
                Some(last) if last.radicand == part.radicand => last.coefficient = &last.coefficient + part.coefficient,
                _ => surds.push(part),
            }
        }
        surds.retain(|surd| !surd.coefficient.is_zero());
        Self::new(rational, surds)
    }

    fn new(rational: Rational, surds: Vec<Surd>) -> Self {
        Self { rational, surds: (!surds.is_empty()).then(|| surds.into()) }
    }

    pub fn rational_part(&self) -> &Rational {
        &self.rational
    }

    #[inline]
    pub fn surds(&self) -> &[Surd] {
        self.surds.as_ref().map_or(&[], |surds| surds)
    }

    /// The rational part and the coefficient of each surd.
    pub fn components(&self) -> impl Iterator<Item = &Rational> {
        std::iter::once(&self.rational).chain(self.surds().iter().map(|surd| &surd.coefficient))
    }

    pub fn as_rational(&self) -> Option<&Rational> {
        self.surds.is_none().then_some(&self.rational)
    }

    pub fn to_integer(&self) -> Option<BigInt> {
        self.as_rational()?.to_integer()
    }

    pub fn to_i64(&self) -> Option<i64> {
        self.as_rational()?.to_i64()
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        self.as_rational().is_some_and(Rational::is_integer)
    }

    pub fn is_zero(&self) -> bool {
        self.as_rational().is_some_and(Rational::is_zero)
    }

    pub fn is_one(&self) -> bool {
        self.as_rational().is_some_and(Rational::is_one)
    }

    /// A measure of size: about the number of bits needed to write it down.
    #[inline]
    pub fn bits(&self) -> u64 {
        self.rational.bits() + self.surds().iter().map(|s| s.coefficient.bits() + s.radicand.bits()).sum::<u64>()
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        match self.surds() {
            [] => self.rational.sign(),
            [Surd { coefficient: b, radicand: d }] => {
                let a = &self.rational;
                if a.sign() == b.sign() || a * a < b * b * d { b.sign() } else { a.sign() }
            }
            _ if self.floor().sign().is_lt() => Ordering::Less,
            _ => Ordering::Greater,
        }
    }

    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { -self } else { self.clone() }
    }

    /// Encloses the number ever more tightly. An irrational is no integer, so this ends.
    pub fn floor(&self) -> Rational {
        if self.surds.is_none() {
            return self.rational.floor();
        }
        let mut precision = 8u64;
        loop {
            // Each part times 2^precision is rounded down, by at most 1.
            let rounded = self.parts().map(|Surd { coefficient, radicand }| {
                let size = square_root(&((coefficient.numerator().pow(2) * radicand.numerator()) << (2 * precision)));
                let size = size / coefficient.denominator();
                if coefficient.sign().is_lt() { -size - 1 } else { size }
            });
            let low: BigInt = rounded.sum();
            if &low >> precision == (&low + self.surds().len() + 1u8) >> precision {
                return (low >> precision).into();
            }
            precision = 2 * precision + self.bits();
        }
    }

    pub fn pow(&self, exponent: u32) -> Self {
        match (self.as_rational(), exponent) {
            (Some(x), _) => x.pow(exponent).into(),
            (_, 0) => Self::one(),
            (_, 1) => self.clone(),
            _ => (self * self).pow(exponent / 2) * self.pow(exponent % 2),
        }
    }

    /// The reciprocal of a non-zero number. Each conjugate removes one root from the denominator.
    pub fn inverse(&self) -> Self {
        let Some(first) = self.surds().first() else {
            return self.rational.inverse().into();
        };
        // Every radicand is a multiple of this one or coprime to it.
        let root = self.surds().iter().fold(first.radicand.clone(), |root, surd| {
            Some(root.gcd(&surd.radicand)).filter(|common| !common.is_one()).unwrap_or(root)
        });
        let mut surds = self.surds().to_vec();
        for surd in surds.iter_mut().filter(|surd| (&surd.radicand / &root).is_integer()) {
            surd.coefficient = -&surd.coefficient;
        }
        let conjugate = Self::new(self.rational.clone(), surds);
        (self * &conjugate).inverse() * conjugate
    }

    fn parts(&self) -> impl Iterator<Item = Surd> {
        let rational = Surd { coefficient: self.rational.clone(), radicand: Rational::ONE };
        std::iter::once(rational).chain(self.surds().iter().cloned())
    }
}

impl Add for &Number {
    type Output = Number;
    fn add(self, other: Self) -> Number {
        let rational = &self.rational + &other.rational;
        if self.surds.is_none() && other.surds.is_none() {
            return rational.into();
        }
        Number::collect(rational, [self.surds(), other.surds()].concat())
    }
}

impl Mul for &Number {
    type Output = Number;
    fn mul(self, other: Self) -> Number {
        if self.surds.is_none() && other.surds.is_none() {
            return (&self.rational * &other.rational).into();
        }
        let single = |rational, coefficient: Rational, radicand: &Rational| {
            let surd = (!coefficient.is_zero()).then(|| Surd { coefficient, radicand: radicand.clone() });
            Number::new(rational, surd.into_iter().collect())
        };
        let (a, c) = (&self.rational, &other.rational);
        match (self.surds(), other.surds()) {
            ([b], []) => return single(a * c, &b.coefficient * c, &b.radicand),
            ([], [d]) => return single(a * c, a * &d.coefficient, &d.radicand),
            ([b], [d]) if b.radicand == d.radicand => {
                let rational = a * c + &b.coefficient * &d.coefficient * &b.radicand;
                return single(rational, a * &d.coefficient + c * &b.coefficient, &b.radicand);
            }
            _ => {}
        }
        let mut parts = Vec::new();
        for a in self.parts() {
            for b in other.parts() {
                let common = a.radicand.gcd(&b.radicand);
                let radicand = (&a.radicand / &common) * (&b.radicand / &common);
                parts.push(Surd { coefficient: &a.coefficient * b.coefficient * common, radicand });
            }
        }
        Number::collect(Rational::ZERO, parts)
    }
}

impl Neg for &Number {
    type Output = Number;
    fn neg(self) -> Number {
        let negate = |surd: &Surd| Surd { coefficient: -&surd.coefficient, radicand: surd.radicand.clone() };
        let surds = self.surds.as_ref().map(|surds| Arc::new(surds.iter().map(negate).collect()));
        Number { rational: -&self.rational, surds }
    }
}

impl Div for &Number {
    type Output = Number;
    fn div(self, other: Self) -> Number {
        Mul::mul(self, &other.inverse())
    }
}

ring_operators!(Number);
owned_operator!(Number, Div, div);

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if self.surds == other.surds { self.rational.cmp(&other.rational) } else { (self - other).sign() }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<Rational> for Number {
    fn from(rational: Rational) -> Self {
        Self { rational, surds: None }
    }
}

impl From<i64> for Number {
    #[inline]
    fn from(n: i64) -> Self {
        Rational::from(n).into()
    }
}

impl From<BigInt> for Number {
    fn from(n: BigInt) -> Self {
        Rational::from(n).into()
    }
}
