//! Even Bernoulli numbers from |B(n)| = 2 n! ζ(n) / (2π)^n.
//!
//! By the von Staudt–Clausen theorem, B(n) plus the sum of 1/p over the primes p with p - 1
//! dividing n is whole. So a few places after the point settle the fraction, in lowest terms.

use std::f64::consts::{LN_10, TAU};

use num_bigint::BigInt;

use super::decimal::{Decimal, LIMB_DIGITS};
use super::product::{Multiplier, Spectrum, transform_size};
use super::series::{Extent, Series};

/// Below this index the series converges too slowly.
pub(super) const FIRST_INDEX: u32 = 64;
/// The places of |B(n)| after the point that the series must give.
const PLACES: f64 = 6.0;
/// Limbs beyond the whole part: for a short leading limb, the places, and errors that build up.
const GUARD_LIMBS: usize = 5;

/// log10 |B(n)|, by Stirling's formula.
pub(super) fn magnitude(n: u32) -> f64 {
    let n = f64::from(n);
    (n * ((n / TAU).ln() - 1.0) + (4.0 * TAU * n).ln() / 2.0) / LN_10
}

fn precision(n: u32) -> usize {
    magnitude(n) as usize / LIMB_DIGITS + GUARD_LIMBS
}

fn extent(n: u32) -> Extent {
    Extent::new(n, magnitude(n) + PLACES)
}

/// (2π)², closely enough for indices up to `last`. Squaring Chudnovsky's formula removes its root.
pub(super) fn tau_squared(last: u32) -> Decimal {
    let precision = precision(last) + 2;
    let Split { q, t, .. } = Split::new(0, (precision * LIMB_DIGITS / 14 + 2) as u64);
    let multiplier = &mut Multiplier::default();
    let (q, t) = (Decimal::from_integer(&(q * 2 * 426_880)), Decimal::from_integer(&t));
    let (above, below) = (multiplier.product(&q, &q, precision), multiplier.inverse_power(&t, 2, precision));
    multiplier.product(&above, &below, precision).times_short(&Decimal::whole(10_005))
}

/// Binary splitting of Chudnovsky's series: its terms `first..end` add up to t/q.
struct Split {
    p: BigInt,
    q: BigInt,
    t: BigInt,
}

impl Split {
    fn new(first: u64, end: u64) -> Self {
        if end - first > 1 {
            let middle = first.midpoint(end);
            let (low, high) = (Self::new(first, middle), Self::new(middle, end));
            return Self { t: low.t * &high.q + &low.p * high.t, p: low.p * high.p, q: low.q * high.q };
        }
        let (p, q) = match first {
            0 => (1.into(), 1.into()),
            k => (
                -BigInt::from((6 * k - 5) * (2 * k - 1) * (6 * k - 1)),
                BigInt::from(640_320u64.pow(3) / 24) * k.pow(3),
            ),
        };
        Self { t: &p * (13_591_409 + 545_140_134 * first), p, q }
    }
}

/// The digits of a fraction without its sign.
pub(super) struct Digits {
    pub numerator: Vec<u8>,
    pub denominator: Vec<u8>,
}

/// Yields |B(n)|, |B(n - 2)|, ... down to [`FIRST_INDEX`].
pub(super) struct Descent<'a> {
    n: u32,
    /// 2 n! / (2π)^n
    factor: Decimal,
    series: Series,
    tau_squared: &'a Decimal,
    /// Its transform at the size last used.
    tau_spectrum: Option<Spectrum>,
    multiplier: Multiplier,
}

impl<'a> Descent<'a> {
    /// Starts at an even index of at least [`FIRST_INDEX`].
    pub fn new(n: u32, tau_squared: &'a Decimal) -> Self {
        let (mut multiplier, precision) = (Multiplier::default(), precision(n) + 1);
        let above = multiplier.range_product(1..=n, precision).times_short(&Decimal::whole(2));
        let below = multiplier.inverse_power(tau_squared, n / 2, precision);
        let factor = multiplier.product(&above, &below, precision);
        let series = Series::above(n, extent(n), &mut multiplier);
        Self { n, factor, series, tau_squared, tau_spectrum: None, multiplier }
    }
}

impl Iterator for Descent<'_> {
    type Item = Digits;

    fn next(&mut self) -> Option<Digits> {
        let Self { n, ref mut multiplier, .. } = *self;
        if n < FIRST_INDEX {
            return None;
        }
        let precision = precision(n);
        let size = transform_size(2 * precision);
        let factor = multiplier.transform(&self.factor.leading(precision), size);
        let zeta = multiplier.transform(&self.series.step_down(extent(n)).leading(precision), size);
        let value = multiplier.convolve(&factor, &zeta, precision);

        self.tau_spectrum.take_if(|spectrum| spectrum.size() != size);
        let tau =
            self.tau_spectrum.get_or_insert_with(|| multiplier.transform(&self.tau_squared.leading(size / 2), size));
        self.factor = multiplier.convolve(&factor, tau, precision).over(n * (n - 1));
        self.n -= 2;
        Some(settle(n, value))
    }
}

/// The fraction |B(n)|, from an estimate of it.
fn settle(n: u32, estimate: Decimal) -> Digits {
    let sign = if n % 4 == 2 { 1.0 } else { -1.0 };
    let primes = denominator_primes(n);
    let whole = estimate.round_with(sign * primes.iter().map(|&p| f64::from(p).recip()).sum::<f64>());
    let denominator: BigInt = primes.iter().product();
    let reciprocals = Decimal::from_integer(&primes.iter().map(|p| &denominator / p).sum());
    let denominator = Decimal::from_integer(&denominator);
    let numerator = whole.times_short(&denominator).add(-sign, &reciprocals);
    Digits { numerator: numerator.digits(), denominator: denominator.digits() }
}

/// The primes p for which p - 1 divides n.
fn denominator_primes(n: u32) -> Vec<u32> {
    let pairs = (1..=n.isqrt()).filter(|&d| n.is_multiple_of(d)).flat_map(|d| [d + 1, n / d + 1]);
    let mut primes: Vec<u32> = pairs.filter(|&p| (2..=p.isqrt()).all(|d| p % d != 0)).collect();
    primes.dedup();
    primes
}
