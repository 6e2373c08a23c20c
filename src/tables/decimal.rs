//! Long floating-point numbers in base 10^6.
//!
//! A limb is a whole number of either sign, up to about half the base, held in a double. So a
//! carry moves one place and never ripples, the loops vectorise, and the limbs feed a Fourier
//! transform as they are.

use num_bigint::BigInt;
use num_traits::Signed;

pub(super) const LIMB_DIGITS: usize = 6;
pub(super) const BASE: f64 = 1e6;

/// The nearest whole number, for |x| < 2^51. `f64::round` is a library call on baseline x86-64.
pub(super) fn nearest(x: f64) -> f64 {
    const SHIFT: f64 = (3u64 << 51) as f64;
    (x + SHIFT) - SHIFT
}

/// Runs a loop compiled for the widest vectors that this processor has.
pub(super) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// Moves the excess of each limb one place up.
pub(super) fn carry(limbs: &mut Vec<f64>, base: f64) {
    let slice = limbs.as_mut_slice();
    let carried = vectorised(
        #[inline(always)]
        move || {
            let (mut carried, inverse) = (0.0, base.recip());
            for limb in slice {
                let excess = nearest(*limb * inverse);
                *limb = *limb - excess * base + carried;
                carried = excess;
            }
            carried
        },
    );
    if carried != 0.0 {
        limbs.push(carried);
    }
}

/// The sum of `limbs[i] * BASE^(exponent + i)`. The last limb is not zero.
#[derive(Clone, Debug)]
pub(super) struct Decimal {
    pub limbs: Vec<f64>,
    pub exponent: isize,
}

impl Decimal {
    /// From whole numbers of any size up to 2^52.
    pub fn new(mut limbs: Vec<f64>, exponent: isize) -> Self {
        carry(&mut limbs, BASE);
        carry(&mut limbs, BASE);
        while limbs.pop_if(|limb| *limb == 0.0).is_some() {}
        Self { limbs, exponent }
    }

    pub fn whole(value: u32) -> Self {
        Self::new(vec![value.into()], 0)
    }

    pub fn from_integer(value: &BigInt) -> Self {
        let sign = if value.is_negative() { -1.0 } else { 1.0 };
        let limb = |digits: &[u8]| sign * digits.iter().rfold(0.0, |limb, &digit| limb * 10.0 + f64::from(digit));
        Self::new(value.magnitude().to_radix_le(10).chunks(LIMB_DIGITS).map(limb).collect(), 0)
    }

    /// From the ASCII digits of a whole number.
    pub fn from_digits(digits: &[u8]) -> Self {
        let limb = |digits: &[u8]| {
            f64::from(digits.iter().fold(0u32, |limb, &digit| limb.wrapping_mul(10).wrapping_add((digit & 15).into())))
        };
        let (head, body) = digits.as_rchunks::<LIMB_DIGITS>();
        Self::new(body.iter().rev().map(|digits| limb(digits)).chain([limb(head)]).collect(), 0)
    }

    /// The place just above the last limb.
    pub fn end(&self) -> isize {
        self.exponent + self.limbs.len() as isize
    }

    /// The limb that multiplies `BASE^place`.
    pub fn limb(&self, place: isize) -> f64 {
        usize::try_from(place - self.exponent).ok().and_then(|i| self.limbs.get(i)).copied().unwrap_or(0.0)
    }

    /// The leading limbs, at most `precision` of them.
    pub fn leading(&self, precision: usize) -> Self {
        let dropped = self.limbs.len().saturating_sub(precision);
        Self { limbs: self.limbs[dropped..].to_vec(), exponent: self.exponent + dropped as isize }
    }

    /// `self + sign * other`, exactly.
    pub fn add(&self, sign: f64, other: &Self) -> Self {
        self.add_leading(sign, other, i32::MAX as usize / 2)
    }

    /// `self + sign * other`, to `precision` limbs of the larger.
    pub fn add_leading(&self, sign: f64, other: &Self, precision: usize) -> Self {
        let exponent = self.exponent.min(other.exponent).max(self.end().max(other.end()) - precision as isize);
        let mut limbs = vec![0.0; (self.end().max(other.end()) - exponent) as usize];
        for (factor, term) in [(1.0, self), (sign, other)] {
            let kept = term.limbs.get((exponent - term.exponent).max(0) as usize..).unwrap_or_default();
            add_multiple(&mut limbs[(term.exponent - exponent).max(0) as usize..], factor, kept);
        }
        Self::new(limbs, exponent)
    }

    /// The exact product by long multiplication, for a short `other`.
    pub fn times_short(&self, other: &Self) -> Self {
        let mut limbs = vec![0.0; self.limbs.len() + other.limbs.len()];
        for (place, &factor) in other.limbs.iter().enumerate() {
            add_multiple(&mut limbs[place..], factor, &self.limbs);
        }
        Self::new(limbs, self.exponent + other.exponent)
    }

    /// The quotient by a positive `divisor`, to a unit in the same last place. It is exact if it can be.
    pub fn over(mut self, divisor: u32) -> Self {
        if divisor == 1 {
            return self;
        }
        let (divisor, base) = (i64::from(divisor), BASE as i64);
        let inverse = i128::from(i64::MAX / divisor * 2);
        let mut remainder = 0i64;
        for limb in self.limbs.iter_mut().rev() {
            // The estimate may be one out, which the next limb makes good.
            let dividend = remainder.wrapping_mul(base).wrapping_add(*limb as i64);
            let quotient = (i128::from(dividend).wrapping_mul(inverse) >> 64) as i64;
            remainder = dividend.wrapping_sub(quotient.wrapping_mul(divisor));
            *limb = quotient as f64;
        }
        if let Some(last) = self.limbs.first_mut() {
            *last += (remainder / divisor) as f64;
        }
        Self::new(self.limbs, self.exponent)
    }

    /// The whole number nearest to `self + offset`, for a small offset.
    pub fn round_with(mut self, offset: f64) -> Self {
        let units = nearest(self.limb(0) + self.limb(-1) / BASE + offset);
        self.limbs.drain(..self.exponent.min(0).unsigned_abs());
        self.limbs[0] = units;
        Self { limbs: self.limbs, exponent: 0 }
    }

    /// The ASCII digits of a positive whole number with exponent 0.
    pub fn digits(&self) -> Vec<u8> {
        let mut text = vec![0; self.limbs.len() * LIMB_DIGITS];
        let mut borrow = 0i32;
        for (place, &limb) in text.rchunks_exact_mut(LIMB_DIGITS).zip(&self.limbs) {
            let signed = (limb as i32).wrapping_add(borrow);
            borrow = signed >> 31;
            let limb = signed.wrapping_add(borrow & BASE as i32) as u32;
            place[..3].copy_from_slice(&THREE_DIGITS[(limb / 1000 % 1024) as usize]);
            place[3..].copy_from_slice(&THREE_DIGITS[(limb % 1000) as usize]);
        }
        text.drain(..text.iter().take_while(|&&digit| digit == b'0').count());
        text
    }
}

fn add_multiple(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, limb) in sum.iter_mut().zip(term) {
        *sum += factor * limb;
    }
}

/// "000" to "999", padded to a power of two so that a mask replaces the bounds check.
static THREE_DIGITS: [[u8; 3]; 1024] = {
    let mut table = [[0; 3]; 1024];
    let mut i = 0;
    while i < 1000 {
        table[i] = [b'0' + (i / 100) as u8, b'0' + (i / 10 % 10) as u8, b'0' + (i % 10) as u8];
        i += 1;
    }
    table
};
