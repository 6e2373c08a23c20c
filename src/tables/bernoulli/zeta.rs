//! Even Bernoulli numbers from |B(n)| = 2 n! ζ(n) / (2π)^n.
//!
//! By the von Staudt–Clausen theorem, B(n) plus the sum of 1/p over the primes p with p - 1
//! dividing n is whole. So a few places after the point settle the fraction, in lowest terms.

use std::f64::consts::{LN_10, LOG10_2, TAU};

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::modular::{self, Congruence};
use super::pi;
use super::series::{Extent, Series};
use crate::tables::decimal::{Decimal, LIMB_DIGITS};
use crate::tables::product::{Multiplier, Spectrum, transform_size};
use crate::tables::{is_prime, primes_up_to};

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

/// (2π)², closely enough for indices up to `last`.
pub(super) fn tau_squared(last: u32, multiplier: &mut Multiplier) -> Decimal {
    pi::tau_squared(precision(last) + 2, multiplier)
}

/// |B(n)| alone, for an even index of at least [`FIRST_INDEX`].
///
/// The numerator is known modulo a long number, so the formula need only give the quotient by that.
pub(super) fn alone(n: u32) -> Digits {
    let denominator = denominator_primes(n).iter().product::<BigInt>();
    // The primes above 2n are left for the check.
    let Congruence { residue, modulus } = modular::numerator(n, &denominator, (2 * n).min(magnitude(n) as u32 / 2));
    let offset = ((&residue << 32u8) / &modulus).to_f64().expect("it is below 2^32") / 2f64.powi(32);
    let places = magnitude(n) + (denominator.bits() as f64 - modulus.bits() as f64 + 1.0) * LOG10_2 + PLACES;
    let [denominator, residue, modulus] = [denominator, residue, modulus].each_ref().map(Decimal::from_integer);

    let (multiplier, precision) = (&mut Multiplier::default(), places as usize / LIMB_DIGITS + GUARD_LIMBS);
    let [above, below] = euler_product(n, places, multiplier);
    let factorial = multiplier.range_product(1..=n, precision).times_short(&Decimal::whole(2));
    let tau_squared = pi::tau_squared(precision + 2, multiplier);
    let power = multiplier.power(&tau_squared, n / 2, precision);
    let [above, below] = [[above, factorial, denominator.clone()], [below, power, modulus.clone()]].map(|[a, b, c]| {
        let product = multiplier.product(&a, &b, precision);
        multiplier.product(&product, &c, precision)
    });
    let inverse = multiplier.reciprocal(&below, precision);
    let quotient = multiplier.product(&above, &inverse, precision).round_with(-offset);
    let numerator = multiplier.product(&quotient, &modulus, precision + modulus.limbs.len()).add(1.0, &residue);
    Digits { numerator: numerator.digits(), denominator: denominator.digits() }
}

/// A numerator and a denominator of ζ(n), the product of q/(q - 1) over the n-th powers q of the primes.
///
/// The product is kept as 1 + a/b, which needs no division. With the largest prime first, a/b is
/// about 1/q, so a and b need only as many digits as 1/q has before the last place that counts.
fn euler_product(n: u32, places: f64, multiplier: &mut Multiplier) -> [Decimal; 2] {
    let primes = primes_up_to(10f64.powf(places / f64::from(n)) as u32);
    let mut fraction: Option<[Decimal; 2]> = None;
    for &prime in primes.iter().rev() {
        let precision = (places - f64::from(n) * f64::from(prime).log10()) as usize / LIMB_DIGITS + GUARD_LIMBS;
        let q = multiplier.power(&Decimal::whole(prime), n, precision);
        fraction = Some(match fraction {
            None => [Decimal::whole(1), q.add_leading(-1.0, &Decimal::whole(1), precision)],
            Some([a, b]) => {
                let [aq, bq] = multiplier.products([&a, &b], &q, precision);
                [aq.add_leading(1.0, &b, precision), bq.add_leading(-1.0, &b, precision)]
            }
        });
    }
    let [a, b] = fraction.expect("the prime 2 counts for every index");
    [b.add(1.0, &a), b]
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
pub(in crate::tables) fn denominator_primes(n: u32) -> Vec<u32> {
    let pairs = (1..=n.isqrt()).filter(|&d| n.is_multiple_of(d)).flat_map(|d| [d + 1, n / d + 1]);
    let mut primes: Vec<u32> = pairs.filter(|&p| is_prime(p)).collect();
    primes.dedup();
    primes
}
