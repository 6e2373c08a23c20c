//! Arithmetic modulo the prime 2^61 - 1, and the check of a power-sum formula in it.

use std::iter::successors;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};

use super::TableError;

pub(super) const PRIME: u64 = (1 << 61) - 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Residue(u64);

impl Residue {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(1);
    pub const HALF: Self = Self(PRIME.div_ceil(2));
    /// Where formulas are tested. Any point that is unrelated to them will do: this is 10^18 / pi.
    pub const POINT: Self = Self(318_309_886_183_790_671);

    /// From a number below twice the prime.
    fn reduce(x: u64) -> Self {
        Self(x.min(x.wrapping_sub(PRIME)))
    }

    pub fn powers(self) -> impl Iterator<Item = Self> {
        successors(Some(Self::ONE), move |&power| Some(power * self))
    }

    pub fn pow(self, exponent: u32) -> Self {
        let square = |x: Self, bit: u32| if exponent >> bit & 1 == 1 { x * x * self } else { x * x };
        (0..u32::BITS - exponent.leading_zeros()).rev().fold(Self::ONE, square)
    }
}

impl From<Residue> for u64 {
    fn from(x: Residue) -> Self {
        x.0
    }
}

impl From<u32> for Residue {
    fn from(x: u32) -> Self {
        Self(x.into())
    }
}

impl From<u128> for Residue {
    fn from(x: u128) -> Self {
        Self::reduce((x as u64 & PRIME) + (x >> 122) as u64) + Self::reduce((x >> 61) as u64 & PRIME)
    }
}

impl From<&BigInt> for Residue {
    fn from(x: &BigInt) -> Self {
        let append = |upper: Self, limb| Self::from(u128::from(upper.0) << 64 | u128::from(limb));
        let size = x.iter_u64_digits().rev().fold(Self::ZERO, append);
        if x.sign() == Sign::Minus { -size } else { size }
    }
}

impl Add for Residue {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::reduce(self.0.wrapping_add(other.0))
    }
}

impl Neg for Residue {
    type Output = Self;
    fn neg(self) -> Self {
        Self::reduce(PRIME.wrapping_sub(self.0))
    }
}

impl Sub for Residue {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Add::add(self, -other)
    }
}

impl Mul for Residue {
    type Output = Self;
    fn mul(self, other: Self) -> Self {
        let product = u128::from(self.0).wrapping_mul(other.0.into());
        Self::reduce((product as u64 & PRIME).wrapping_add((product >> 61) as u64))
    }
}

/// The difference S(x) - S(x - 1) of a formula at [`Residue::POINT`], summed term by term.
/// It stays a fraction, as inverses are slow.
#[derive(Clone, Copy)]
pub(super) struct Difference {
    pub numerator: Residue,
    pub denominator: Residue,
}

impl Difference {
    pub const ZERO: Self = Self { numerator: Residue::ZERO, denominator: Residue::ONE };

    /// The difference of 1^k + ... + x^k is its last term.
    pub fn check(self, k: u32) -> Result<(), TableError> {
        let holds = self.denominator != Residue::ZERO && self.numerator == Residue::POINT.pow(k) * self.denominator;
        if holds { Ok(()) } else { Err(TableError::SelfCheck(k)) }
    }
}

impl Add for Difference {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self {
            numerator: self.numerator * other.denominator + other.numerator * self.denominator,
            denominator: self.denominator * other.denominator,
        }
    }
}
