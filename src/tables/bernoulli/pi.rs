//! π by Chudnovsky's series.

use std::ops::Range;

use num_bigint::BigInt;

use crate::tables::decimal::{Decimal, LIMB_DIGITS};
use crate::tables::product::Multiplier;

/// Each term gives more digits than this.
const TERM_DIGITS: usize = 14;
/// Up to this many terms are summed sooner in binary.
const FEW_TERMS: u64 = 32;

/// (2π)² to `precision` limbs. Squaring the formula removes its root.
pub(super) fn tau_squared(precision: usize, multiplier: &mut Multiplier) -> Decimal {
    let terms = 0..(precision * LIMB_DIGITS / TERM_DIGITS + 2) as u64;
    let [_, q, t] = split(terms, precision + 2, multiplier);
    let inverse = multiplier.reciprocal(&t, precision + 1);
    let ratio = multiplier.product(&q.times_short(&Decimal::whole(2 * 426_880)), &inverse, precision + 1);
    multiplier.power(&ratio, 2, precision).times_short(&Decimal::whole(10_005))
}

/// Binary splitting into [p, q, t]: the terms add up to t/q, and those after them have the factor p/q.
fn split(terms: Range<u64>, precision: usize, multiplier: &mut Multiplier) -> [Decimal; 3] {
    if terms.end - terms.start <= FEW_TERMS {
        return sum(terms).each_ref().map(Decimal::from_integer);
    }
    let middle = terms.start.midpoint(terms.end);
    let [p, q, t] = split(terms.start..middle, precision, multiplier);
    let [next_p, next_q, next_t] = split(middle..terms.end, precision, multiplier);
    let [q, t] = multiplier.products([&q, &t], &next_q, precision);
    let [p, rest] = multiplier.products([&next_p, &next_t], &p, precision);
    [p, q, t.add_leading(1.0, &rest, precision)]
}

/// The same three numbers, a term at a time.
fn sum(terms: Range<u64>) -> [BigInt; 3] {
    let [mut p, mut q, mut t] = [1, 1, 0].map(BigInt::from);
    for k in terms {
        if k > 0 {
            let below = u128::from(640_320u64.pow(3) / 24) * u128::from(k.pow(3));
            (p, q, t) = (-p * ((6 * k - 5) * (2 * k - 1) * (6 * k - 1)), q * below, t * below);
        }
        t += &p * (13_591_409 + 545_140_134 * k);
    }
    [p, q, t]
}
