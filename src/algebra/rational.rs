//! Rational numbers that stay in machine words while they fit.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Div, Mul, Neg, Sub};
use std::sync::{Arc, OnceLock};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};

/// A fraction in lowest terms with a positive denominator.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Rational(Storage);

/// `Big` holds only what `Small` cannot, so equal values have equal storage.
#[derive(Clone, PartialEq, Eq)]
enum Storage {
    Small(i64, i64),
    Big(Arc<Long>),
}
use Storage::{Big, Small};

/// A numerator, a denominator, and their text once it is written: that costs more than most calculations.
struct Long(BigInt, BigInt, OnceLock<Box<str>>);

impl PartialEq for Long {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 && self.1 == other.1
    }
}

impl Eq for Long {}

/// The non-negative gcd. `num-bigint` subtracts bit by bit, which is slow on unequal sizes.
pub(crate) fn gcd(a: &BigInt, b: &BigInt) -> BigInt {
    if a.bits() < b.bits() {
        return gcd(b, a);
    }
    if b.is_zero() {
        return a.abs();
    }
    if b.is_one() {
        return BigInt::one();
    }
    let (mut a, mut b) = (b.abs(), (a % b).abs());
    while !b.is_zero() {
        if let (Some(x), Some(y)) = (a.to_u64(), b.to_u64()) {
            return x.gcd(&y).into();
        }
        (a, b) = match leading_steps(&a, &b) {
            [[_, 0], _] => (b.clone(), a % b),
            [[p, q], [r, s]] => (&a * p + &b * q, a * r + b * s),
        };
    }
    a
}

/// The gcd of a number and a denominator. One division first spares the many shifts that unequal sizes would take.
#[inline]
fn word_gcd(n: i64, denominator: i64) -> i64 {
    if denominator == 1 { 1 } else { (n % denominator).unsigned_abs().gcd(&denominator.unsigned_abs()) as i64 }
}

/// Lehmer's short cut: the matrix of as many steps of Euclid's algorithm as the leading bits of a >= b decide.
fn leading_steps(a: &BigInt, b: &BigInt) -> [[i64; 2]; 2] {
    let [mut x, mut y] = [a, b].map(|n| (n >> (a.bits() - 61)).to_i64().expect("61 bits fit"));
    let [[mut p, mut q], [mut r, mut s]] = [[1, 0], [0, 1]];
    while let Some(quotient) = (x + p).checked_div(y + r).filter(|&low| Some(low) == (x + q).checked_div(y + s)) {
        (p, q, x, r, s, y) = (r, s, y, p - quotient * r, q - quotient * s, x - quotient * y);
    }
    [[p, q], [r, s]]
}

/// The floor of the square root. `num-bigint` takes every step of Newton's method at full length.
pub(crate) fn square_root(n: &BigInt) -> BigInt {
    if n.bits() < 1024 {
        return n.sqrt();
    }
    let dropped = n.bits() / 4 - 1;
    let above: BigInt = (square_root(&(n >> (2 * dropped))) + 1) << dropped;
    let root: BigInt = (n / &above + above) >> 1;
    if &root * &root > *n { root - 1 } else { root }
}

impl Rational {
    pub const ZERO: Self = Self(Small(0, 1));
    pub const ONE: Self = Self(Small(1, 1));

    /// `numerator / denominator`; the denominator must not be zero.
    pub fn new(numerator: BigInt, denominator: BigInt) -> Self {
        assert!(!denominator.is_zero(), "callers check for division by zero");
        if denominator.is_one() {
            return Self::reduced(numerator, denominator);
        }
        let divisor = gcd(&numerator, &denominator) * denominator.signum();
        if divisor.is_one() {
            return Self::reduced(numerator, denominator);
        }
        Self::reduced(numerator / &divisor, denominator / &divisor)
    }

    /// A fraction that is known to be in lowest terms, with a positive denominator.
    pub fn reduced(numerator: BigInt, denominator: BigInt) -> Self {
        match (numerator.to_i64(), denominator.to_i64()) {
            (Some(n), Some(d)) if n != i64::MIN => Self(Small(n, d)),
            _ => Self(Big(Arc::new(Long(numerator, denominator, OnceLock::new())))),
        }
    }

    /// The value of ASCII digits, of which the last `places` stand after the point.
    pub fn decimal(digits: &str, places: usize) -> Self {
        let ten_to = |exponent| num_traits::pow(BigInt::from(10), exponent);
        // `num-bigint` reads in quadratic time.
        let (high, low) = digits.split_at(digits.len() / 2);
        let whole = match digits.len() {
            ..20_000 => digits.parse().expect("a numeral has digits"),
            _ => Self::decimal(high, 0).numerator() * ten_to(low.len()) + Self::decimal(low, 0).numerator(),
        };
        Self::new(whole, ten_to(places))
    }

    /// The same as `reduced`.
    #[inline]
    fn from_wide(n: i128, d: i128) -> Self {
        match (i64::try_from(n), i64::try_from(d)) {
            (Ok(n), Ok(d)) if n != i64::MIN => Self(Small(n, d)),
            _ => Self::reduced(n.into(), d.into()),
        }
    }

    fn with_parts<T>(&self, f: impl FnOnce(&BigInt, &BigInt) -> T) -> T {
        match &self.0 {
            Small(n, d) => f(&(*n).into(), &(*d).into()),
            Big(big) => f(&big.0, &big.1),
        }
    }

    pub fn numerator(&self) -> BigInt {
        self.with_parts(|n, _| n.clone())
    }

    pub fn denominator(&self) -> BigInt {
        self.with_parts(|_, d| d.clone())
    }

    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0, _))
    }

    pub fn is_one(&self) -> bool {
        matches!(self.0, Small(1, 1))
    }

    #[inline]
    pub fn is_integer(&self) -> bool {
        match &self.0 {
            Small(_, d) => *d == 1,
            Big(big) => big.1.is_one(),
        }
    }

    /// How the number compares with zero.
    pub fn sign(&self) -> Ordering {
        match &self.0 {
            Small(n, _) => n.cmp(&0),
            Big(big) => big.0.sign().cmp(&num_bigint::Sign::NoSign),
        }
    }

    pub fn abs(&self) -> Self {
        if self.sign().is_lt() { -self } else { self.clone() }
    }

    pub fn to_integer(&self) -> Option<BigInt> {
        self.is_integer().then(|| self.numerator())
    }

    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(n, 1) => Some(n),
            _ => None,
        }
    }

    pub fn floor(&self) -> Self {
        match &self.0 {
            Small(n, d) => Self(Small(n.div_euclid(*d), 1)),
            Big(big) => big.0.div_floor(&big.1).into(),
        }
    }

    /// The length in bits of the longer of numerator and denominator.
    #[inline]
    pub fn bits(&self) -> u64 {
        match &self.0 {
            Small(n, d) => u64::from((n.abs() | d).ilog2()) + 1,
            Big(big) => big.0.bits().max(big.1.bits()),
        }
    }

    pub fn pow(&self, exponent: u32) -> Self {
        if let Some(power) = self.to_i64().and_then(|n| n.checked_pow(exponent)) {
            return power.into();
        }
        self.with_parts(|n, d| Self::reduced(n.pow(exponent), d.pow(exponent)))
    }

    /// The reciprocal of a non-zero number.
    pub fn inverse(&self) -> Self {
        assert!(!self.is_zero(), "callers check for division by zero");
        match &self.0 {
            Small(n, d) => Self(Small(d * n.signum(), n.abs())),
            Big(big) => Self::reduced(&big.1 * big.0.signum(), big.0.abs()),
        }
    }

    /// The greatest rational of which both numbers are whole multiples.
    pub fn gcd(&self, other: &Self) -> Self {
        if let (Small(a, b), Small(c, d)) = (&self.0, &other.0) {
            return Self::from_wide(a.gcd(c).into(), i128::from(*b / b.gcd(d)) * i128::from(*d));
        }
        if self.is_one() && other.is_integer() {
            return Self::ONE;
        }
        self.with_parts(|a, b| other.with_parts(|c, d| Self::reduced(gcd(a, c), b / gcd(b, d) * d)))
    }
}

impl Add for &Rational {
    type Output = Rational;
    fn add(self, other: Self) -> Rational {
        match (&self.0, &other.0) {
            (&Small(a, 1), &Small(c, 1)) if let Some(sum) = a.checked_add(c) => sum.into(),
            (_, Small(0, _)) => self.clone(),
            (Small(0, _), _) => other.clone(),
            // Only the denominators' common part can cancel, which keeps the gcds short.
            (&Small(a, b), &Small(c, d)) => {
                let common = word_gcd(b, d);
                let numerator = i128::from(a) * i128::from(d / common) + i128::from(c) * i128::from(b / common);
                let cancelled = if common == 1 { 1 } else { word_gcd((numerator % i128::from(common)) as i64, common) };
                let numerator = if cancelled == 1 { numerator } else { numerator / i128::from(cancelled) };
                Rational::from_wide(numerator, i128::from(b / common) * i128::from(d / cancelled))
            }
            _ => self.with_parts(|a, b| {
                other.with_parts(|c, d| {
                    if b == d {
                        return Rational::new(a + c, b.clone());
                    }
                    let common = gcd(b, d);
                    let (b_rest, d_rest) = (b / &common, d / &common);
                    let numerator = a * d_rest + c * &b_rest;
                    let cancelled = gcd(&numerator, &common);
                    Rational::reduced(numerator / &cancelled, b_rest * (d / &cancelled))
                })
            }),
        }
    }
}

impl Mul for &Rational {
    type Output = Rational;
    fn mul(self, other: Self) -> Rational {
        match (&self.0, &other.0) {
            (&Small(a, 1), &Small(c, 1)) if let Some(product) = a.checked_mul(c) => product.into(),
            (_, Small(1, 1)) | (Small(0, _), _) => self.clone(),
            (Small(1, 1), _) | (_, Small(0, _)) => other.clone(),
            (_, Small(-1, 1)) => -self,
            (&Small(a, b), &Small(c, d)) => {
                let (g, h) = (word_gcd(a, d), word_gcd(c, b));
                Rational::from_wide(i128::from(a / g) * i128::from(c / h), i128::from(b / h) * i128::from(d / g))
            }
            _ => self.with_parts(|a, b| {
                other.with_parts(|c, d| {
                    let (g, h) = (gcd(a, d), gcd(c, b));
                    if g.is_one() && h.is_one() {
                        return Rational::reduced(a * c, b * d);
                    }
                    Rational::reduced((a / &g) * (c / &h), (b / &h) * (d / &g))
                })
            }),
        }
    }
}

impl Neg for &Rational {
    type Output = Rational;
    fn neg(self) -> Rational {
        match &self.0 {
            Small(n, d) => Rational(Small(-n, *d)),
            Big(big) => Rational::reduced(-&big.0, big.1.clone()),
        }
    }
}

impl Div for &Rational {
    type Output = Rational;
    fn div(self, other: Self) -> Rational {
        Mul::mul(self, &other.inverse())
    }
}

ring_operators!(Rational);
owned_operator!(Rational, Div, div);

/// The ends of a long number tell it from others well enough.
impl std::hash::Hash for Rational {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        match &self.0 {
            Small(n, d) => (n, d).hash(state),
            Big(big) => [&big.0, &big.1]
                .map(|n| (n.bits(), n.iter_u64_digits().next(), n.iter_u64_digits().next_back()))
                .hash(state),
        }
    }
}

impl Ord for Rational {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (&Small(a, b), &Small(c, d)) = (&self.0, &other.0) {
            return (i128::from(a) * i128::from(d)).cmp(&(i128::from(c) * i128::from(b)));
        }
        self.with_parts(|a, b| other.with_parts(|c, d| (a * d).cmp(&(c * b))))
    }
}

impl PartialOrd for Rational {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<i64> for Rational {
    #[inline]
    fn from(n: i64) -> Self {
        if n == i64::MIN { BigInt::from(n).into() } else { Self(Small(n, 1)) }
    }
}

impl From<BigInt> for Rational {
    fn from(n: BigInt) -> Self {
        Self::reduced(n, BigInt::one())
    }
}

impl From<&Rational> for BigRational {
    fn from(x: &Rational) -> Self {
        Self::new_raw(x.numerator(), x.denominator())
    }
}

impl fmt::Display for Rational {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Small(n, 1) => write!(f, "{n}"),
            Small(n, d) => write!(f, "{n}/{d}"),
            Big(big) => f.write_str(big.2.get_or_init(|| BigRational::from(self).to_string().into())),
        }
    }
}

impl fmt::Debug for Rational {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
