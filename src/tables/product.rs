//! Products, powers and reciprocals of long decimals, by Fourier transforms in doubles.
//!
//! Rounding errors stay far below a half because limbs of random sign mostly cancel. That is
//! no proof, which is why every result is checked afterwards.

use std::ops::RangeInclusive;

use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use super::decimal::{BASE, Decimal, nearest, vectorised};
use crate::algebra;

/// Up to this many limbs, long multiplication is faster than a transform.
const SHORT: usize = 24;
/// Past this many limbs in both factors, rounding errors come too near a half.
const LONG: usize = 150_000;
/// An uncarried coefficient spans this many limbs.
const COEFFICIENT_LIMBS: usize = 3;

/// The transform of a number, which can serve in several products.
pub(super) struct Spectrum {
    bins: Vec<Complex64>,
    limbs: usize,
    exponent: isize,
}

impl Spectrum {
    pub fn size(&self) -> usize {
        2 * (self.bins.len() - 1)
    }
}

/// The least transform size with only small prime factors that holds `limbs` coefficients.
pub(super) fn transform_size(limbs: usize) -> usize {
    let sizes = [4, 12, 20, 36, 108].map(|factor| factor * limbs.div_ceil(factor).next_power_of_two());
    sizes.into_iter().fold(usize::MAX, usize::min)
}

/// Plans and buffers. Every `precision` is a number of limbs.
#[derive(Default)]
pub(super) struct Multiplier {
    planner: RealFftPlanner<f64>,
    samples: Vec<f64>,
    bins: Vec<Complex64>,
    scratch: Vec<Complex64>,
}

impl Multiplier {
    pub fn transform(&mut self, x: &Decimal, size: usize) -> Spectrum {
        let plan = self.planner.plan_fft_forward(size);
        self.samples.clone_from(&x.limbs);
        self.samples.resize(size, 0.0);
        self.scratch.resize(self.scratch.len().max(plan.get_scratch_len()), Complex64::ZERO);
        let mut bins = plan.make_output_vec();
        plan.process_with_scratch(&mut self.samples, &mut bins, &mut self.scratch).expect("the buffers fit the plan");
        Spectrum { bins, limbs: x.limbs.len(), exponent: x.exponent }
    }

    /// The product of two numbers whose transforms have one size, with room for both.
    pub fn convolve(&mut self, a: &Spectrum, b: &Spectrum, precision: usize) -> Decimal {
        let (size, length) = (a.size(), a.limbs + b.limbs - 1);
        let plan = self.planner.plan_fft_inverse(size);
        self.bins.resize(a.bins.len(), Complex64::ZERO);
        let bins = self.bins.iter_mut().zip(a.bins.iter().zip(&b.bins));
        vectorised(
            #[inline(always)]
            move || {
                for (product, (a, b)) in bins {
                    *product = a * b;
                }
            },
        );
        self.samples.resize(size, 0.0);
        self.scratch.resize(self.scratch.len().max(plan.get_scratch_len()), Complex64::ZERO);
        plan.process_with_scratch(&mut self.bins, &mut self.samples, &mut self.scratch)
            .expect("the buffers fit the plan, and the end bins are real");
        let (dropped, scale) = (length.saturating_sub(precision + COEFFICIENT_LIMBS), (size as f64).recip());
        let mut limbs = Vec::with_capacity(length - dropped + COEFFICIENT_LIMBS);
        limbs.extend(self.samples[dropped..length].iter().map(|sample| nearest(sample * scale)));
        Decimal::new(limbs, a.exponent + b.exponent + dropped as isize)
    }

    pub fn product(&mut self, a: &Decimal, b: &Decimal, precision: usize) -> Decimal {
        let (a, b) = (a.leading(precision), b.leading(precision));
        if b.limbs.len() <= SHORT {
            return a.times_short(&b);
        }
        let size = transform_size(a.limbs.len() + b.limbs.len());
        let is_long = a.limbs.len().min(b.limbs.len()) > LONG;
        let a = self.transform(&a, size);
        if is_long {
            // Limbs of three digits make the errors a thousand times smaller.
            let (high, low) =
                b.limbs.iter().map(|&limb| (nearest(limb / 1e3), limb - 1e3 * nearest(limb / 1e3))).unzip();
            let [high, low] = [high, low].map(|limbs| {
                let part = self.transform(&Decimal { limbs, exponent: b.exponent }, size);
                self.convolve(&a, &part, precision + 1)
            });
            return low.add(1e3, &high);
        }
        let b = self.transform(&b, size);
        self.convolve(&a, &b, precision)
    }

    /// The products of two numbers by a third, which is transformed only once.
    pub fn products(&mut self, pair: [&Decimal; 2], by: &Decimal, precision: usize) -> [Decimal; 2] {
        let (pair, by) = (pair.map(|x| x.leading(precision)), by.leading(precision));
        if by.limbs.len() > LONG {
            return pair.map(|x| self.product(&x, &by, precision));
        }
        let size = transform_size(pair[0].limbs.len().max(pair[1].limbs.len()) + by.limbs.len());
        let by = self.transform(&by, size);
        pair.map(|x| {
            let x = self.transform(&x, size);
            self.convolve(&x, &by, precision)
        })
    }

    fn square(&mut self, x: &Decimal, precision: usize) -> Decimal {
        let x = x.leading(precision);
        if !(SHORT + 1..=LONG).contains(&x.limbs.len()) {
            return self.product(&x, &x, precision);
        }
        let spectrum = self.transform(&x, transform_size(2 * x.limbs.len()));
        self.convolve(&spectrum, &spectrum, precision)
    }

    /// For a positive exponent.
    pub fn power(&mut self, base: &Decimal, exponent: u32, precision: usize) -> Decimal {
        let mut power = base.clone();
        for bit in (0..exponent.ilog2()).rev() {
            power = self.square(&power, precision + 1);
            if exponent >> bit & 1 == 1 {
                power = self.product(&power, base, precision + 1);
            }
        }
        power
    }

    /// `base^-exponent`, for a positive exponent.
    pub fn inverse_power(&mut self, base: &Decimal, exponent: u32, precision: usize) -> Decimal {
        // Inverting first would give repeating decimals, whose rounding errors do not cancel.
        let power = self.power(base, exponent, precision);
        self.reciprocal(&power, precision)
    }

    /// Newton's iteration, which doubles the precision at each step.
    pub fn reciprocal(&mut self, x: &Decimal, precision: usize) -> Decimal {
        let (mut estimate, steps) = if precision <= 2 * COEFFICIENT_LIMBS {
            let leading = (1..=4).rev().fold(0.0, |lower, i| lower / BASE + x.limb(x.end() - i));
            (Decimal::new(vec![nearest(BASE * BASE / leading)], -x.end() - 1), 3)
        } else {
            (self.reciprocal(x, precision / 2 + 2), 1)
        };
        for _ in 0..steps {
            let error = Decimal::whole(1).add(-1.0, &self.product(x, &estimate, precision + 1));
            estimate = estimate.add(1.0, &self.product(&estimate, &error, precision + 1)).leading(precision + 1);
        }
        estimate
    }

    /// The product of the whole numbers in a range that is not empty.
    pub fn range_product(&mut self, range: RangeInclusive<u32>, precision: usize) -> Decimal {
        let (first, last) = range.into_inner();
        if last - first < SHORT as u32 {
            return Decimal::from_integer(&algebra::product(&mut (first..=last).map(i64::from)));
        }
        let middle = first.midpoint(last);
        let low = self.range_product(first..=middle, precision);
        let high = self.range_product(middle + 1..=last, precision);
        self.product(&low, &high, precision)
    }
}
