//! Intervals with exact ends, and the elementary functions on them. A precision is a number of significant bits.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{Number, Rational};

/// The bits that are carried beyond a precision, to absorb the rounding in a series.
const GUARD: u64 = 24;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Interval {
    pub low: Number,
    pub high: Number,
}

impl From<Number> for Interval {
    fn from(x: Number) -> Self {
        Self { low: x.clone(), high: x }
    }
}

/// `mantissa * 2^exponent`.
fn dyadic(mantissa: BigInt, exponent: i64) -> Rational {
    let shift = exponent.unsigned_abs();
    if exponent >= 0 {
        return (mantissa << shift).into();
    }
    let common = mantissa.trailing_zeros().map_or(shift, |zeros| zeros.min(shift));
    Rational::reduced(mantissa >> common, BigInt::one() << (shift - common))
}

/// The binary logarithm of the size, to within 1.
fn magnitude(x: &Rational) -> i64 {
    x.numerator().bits() as i64 - x.denominator().bits() as i64
}

/// `x * 2^bits`, rounded down.
fn scaled(x: &Rational, bits: i64) -> BigInt {
    let (up, down) = (bits.max(0), (-bits).max(0));
    num_integer::Integer::div_floor(&(x.numerator() << up), &(x.denominator() << down))
}

fn rounded_down(x: &Number, bits: u64) -> Rational {
    let Some(x) = x.as_rational() else {
        let scale = dyadic(BigInt::one(), (bits + 2 * x.bits()) as i64);
        return rounded_down(&((x * Number::from(scale.clone())).floor() / scale).into(), bits);
    };
    let shift = bits as i64 - magnitude(x);
    if x.bits() <= bits { x.clone() } else { dyadic(scaled(x, shift), -shift) }
}

/// `2^bits` times z + s z^3/3 + z^5/5 + s z^7/7 + ..., for a small z: artanh if s is 1, and arctan if it is -1.
fn arc(z: &Rational, s: i64, bits: u64) -> BigInt {
    let (mut power, mut sum) = (scaled(&z.abs(), bits as i64), BigInt::zero());
    let square: BigInt = (&power * &power) >> bits;
    for k in 0i64.. {
        if power.is_zero() {
            break;
        }
        sum += &power / ((2 * k + 1) * if k % 2 == 0 { 1 } else { s });
        power = (power * &square) >> bits;
    }
    if z.sign().is_lt() { -sum } else { sum }
}

fn exp(x: &Rational, bits: u64) -> Interval {
    let halvings = (magnitude(x) + 4).max(0);
    let width = bits + GUARD + halvings as u64;
    let small = scaled(x, width as i64 - halvings);
    let (mut term, mut sum, mut exponent) = (BigInt::one() << width, BigInt::zero(), -(width as i64));
    for k in 2u32.. {
        if term.bits() <= 1 {
            break;
        }
        sum += &term;
        term = ((term * &small) >> width) / (k - 1);
    }
    for _ in 0..halvings {
        sum = &sum * &sum;
        let excess = sum.bits() - width;
        (sum, exponent) = (sum >> excess, 2 * exponent + excess as i64);
    }
    Interval::near(&sum, exponent, bits)
}

fn ln(x: &Rational, bits: u64) -> Interval {
    let twos = Some(magnitude(x)).filter(|twos| twos.abs() > 1).unwrap_or(0);
    let rest = x * dyadic(BigInt::one(), -twos);
    let z = (&rest - Rational::ONE) / (&rest + Rational::ONE);
    let width = bits + GUARD + if twos == 0 { magnitude(&z).unsigned_abs() } else { 0 };
    let whole = if twos == 0 { BigInt::zero() } else { arc(&Rational::from(3).inverse(), 1, width) * twos };
    Interval::near(&(whole + arc(&z, 1, width)), 1 - width as i64, bits)
}

impl Interval {
    /// Around a number of which `mantissa * 2^exponent` has more than so many bits right.
    fn near(mantissa: &BigInt, exponent: i64, bits: u64) -> Self {
        if mantissa.is_zero() {
            return Number::zero().into();
        }
        let excess = mantissa.bits().saturating_sub(bits);
        let end = |step: i32| dyadic((mantissa >> excess) + step, exponent + excess as i64).into();
        Self { low: end(-1), high: end(2) }
    }

    pub fn pi(bits: u64) -> Self {
        let arctan = |n: i64| arc(&Rational::from(n).inverse(), -1, bits + GUARD);
        Self::near(&(arctan(5) * 16 - arctan(239) * 4), -((bits + GUARD) as i64), bits)
    }

    pub fn exact(&self) -> Option<&Number> {
        (self.low == self.high).then_some(&self.low)
    }

    pub fn has_zero(&self) -> bool {
        self.low.sign().is_le() && self.high.sign().is_ge()
    }

    /// With rational ends, rounded outwards.
    pub fn rounded(&self, bits: u64) -> Self {
        Self { low: rounded_down(&self.low, bits).into(), high: (-rounded_down(&-&self.high, bits)).into() }
    }

    pub fn inverse(&self) -> Option<Self> {
        (!self.has_zero()).then(|| Self { low: self.high.inverse(), high: self.low.inverse() })
    }

    pub fn abs(&self) -> Self {
        let low = self.low.clone().max(-&self.high).max(Number::zero());
        Self { low, high: self.high.clone().max(-&self.low) }
    }

    /// The values of a function of two numbers that increases with each.
    pub fn with(&self, other: &Self, f: fn(Number, Number) -> Number) -> Self {
        Self { low: f(self.low.clone(), other.low.clone()), high: f(self.high.clone(), other.high.clone()) }
    }

    /// The values of an increasing function.
    fn through(&self, f: fn(&Rational, u64) -> Self, bits: u64) -> Self {
        let ends = if self.exact().is_some_and(|x| x.surds().is_empty()) { self } else { &self.rounded(bits + GUARD) };
        let at = |x: &Number| f(x.rational_part(), bits);
        ends.exact().map_or_else(|| Self { low: at(&ends.low).low, high: at(&ends.high).high }, at)
    }

    /// `None` where the ends would be too long to write.
    pub fn exp(&self, bits: u64) -> Option<Self> {
        (self.abs().high < 20_000.into()).then(|| self.through(exp, bits))
    }

    pub fn ln(&self, bits: u64) -> Option<Self> {
        self.low.sign().is_gt().then(|| self.through(ln, bits))
    }
}

impl Add for &Interval {
    type Output = Interval;
    fn add(self, other: Self) -> Interval {
        Interval { low: &self.low + &other.low, high: &self.high + &other.high }
    }
}

impl Neg for &Interval {
    type Output = Interval;
    fn neg(self) -> Interval {
        Interval { low: -&self.high, high: -&self.low }
    }
}

impl Mul for &Interval {
    type Output = Interval;
    fn mul(self, other: Self) -> Interval {
        let (low, high) = (&self.low * &other.low, &self.high * &other.high);
        if self.low.sign().is_ge() && other.low.sign().is_ge() {
            return Interval { low, high };
        }
        let mut ends = [low, high, &self.low * &other.high, &self.high * &other.low];
        ends.sort();
        let [low, _, _, high] = ends;
        Interval { low, high }
    }
}

ring_operators!(Interval);
