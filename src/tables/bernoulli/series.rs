//! ζ(n) = 1 + 2^-n + 3^-n + ... for even n going down.
//!
//! A step multiplies each term by k² and needs fewer places than the one before, so no term is
//! ever found afresh. Terms are fixed-point numbers in base 10^9, the widest whose limbs can be
//! multiplied by k² exactly in a double. Two such limbs, or three of a [`Decimal`], make a group.

use crate::tables::decimal::{BASE, Decimal, LIMB_DIGITS, carry, nearest, vectorised};
use crate::tables::product::Multiplier;

const WIDE_BASE: f64 = 1e9;
const GROUP_DIGITS: f64 = 18.0;

/// How much of the series gives ζ(n) to some number of places.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    last_term: usize,
    groups: usize,
}

impl Extent {
    pub fn new(n: u32, places: f64) -> Self {
        // Nine more places absorb the truncation of every term at every step.
        let groups = ((places + 9.0) / GROUP_DIGITS).ceil() as usize;
        Self { last_term: 10f64.powf(places / f64::from(n)) as usize, groups }
    }
}

pub(super) struct Series {
    /// k^-n for k = 2, 3, ..., lowest limb first. All start `groups` groups after the point.
    terms: Vec<Vec<f64>>,
    groups: usize,
}

impl Series {
    /// The terms of ζ(n + 2), ready for a step down to ζ(n).
    pub fn above(n: u32, Extent { last_term, groups }: Extent, multiplier: &mut Multiplier) -> Self {
        let mut terms: Vec<Vec<f64>> = Vec::new();
        // The first step multiplies errors by k².
        let groups = groups + 1;
        for k in 2..=last_term {
            let digits = groups as f64 * GROUP_DIGITS - f64::from(n + 2) * (k as f64).log10();
            let precision = digits as usize / LIMB_DIGITS + 3;
            let term = match (2..=k.isqrt()).find(|factor| k % factor == 0) {
                None => multiplier.inverse_power(&Decimal::whole(k as u32), n + 2, precision),
                Some(factor) => {
                    let [a, b] = [factor, k / factor].map(|k| {
                        let dropped = (terms[k - 2].len() / 2).saturating_sub(precision / 3 + 2);
                        to_decimal(&terms[k - 2][2 * dropped..], groups - dropped)
                    });
                    multiplier.product(&a, &b, precision)
                }
            };
            terms.push(to_wide(&term, groups));
        }
        Self { terms, groups }
    }

    /// Lowers n by two, and returns ζ(n). The extent must not grow.
    pub fn step_down(&mut self, extent: Extent) -> Decimal {
        self.terms.truncate(extent.last_term - 1);
        let dropped = 2 * (self.groups - extent.groups - 1);
        let mut sum = vec![0.0; 2 * extent.groups + 3];
        sum[2 * extent.groups + 2] = 1.0;
        for (term, k) in self.terms.iter_mut().zip(2u32..) {
            let carried = scale_and_add(&mut term[dropped..], f64::from(k * k), &mut sum);
            if carried != 0.0 {
                sum[term.len() - dropped] += carried;
                term.push(carried);
            }
        }
        to_decimal(&sum, extent.groups + 1)
    }
}

/// Multiplies `term` by `factor` and adds it to `sum`. Returns the carry out of its last limb.
fn scale_and_add(term: &mut [f64], factor: f64, sum: &mut [f64]) -> f64 {
    vectorised(
        #[inline(always)]
        move || {
            let mut carried = 0.0;
            for (limb, sum) in term.iter_mut().zip(sum) {
                let product = *limb * factor;
                let excess = nearest(product * WIDE_BASE.recip());
                *limb = product - excess * WIDE_BASE + carried;
                *sum += *limb;
                carried = excess;
            }
            carried
        },
    )
}

fn to_decimal(wide: &[f64], groups: usize) -> Decimal {
    let mut limbs = vec![0.0; wide.len().div_ceil(2) * 3];
    for (group, wide) in limbs.chunks_exact_mut(3).zip(wide.chunks(2)) {
        group[0] = wide[0];
        group[1] = wide.get(1).map_or(0.0, |high| high * (WIDE_BASE / BASE));
    }
    Decimal::new(limbs, -3 * groups as isize)
}

fn to_wide(x: &Decimal, groups: usize) -> Vec<f64> {
    let group = |at| [x.limb(at) + x.limb(at + 1) * BASE, x.limb(at + 2) * (BASE * BASE / WIDE_BASE)];
    let mut wide = (-3 * groups as isize..x.end()).step_by(3).flat_map(group).collect();
    carry(&mut wide, WIDE_BASE);
    wide
}
