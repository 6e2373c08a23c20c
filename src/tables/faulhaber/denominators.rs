//! How the denominators change from row to row, which keeps fractions in lowest terms with no gcd.
//!
//! Column m holds B(m) C(k, m - 1)/m. By the theorems of von Staudt, Clausen and Adams, a prime p
//! divides the denominator of B(m)/m only if p - 1 divides m, and then that of B(m) just once.
//! So it is enough to count those few primes.

use std::iter::successors;

use super::lanes::{LANES, Ratios};
use crate::tables::primes_up_to;

/// The exponents of one prime p in the columns m = p - 1, 2(p - 1), ...; negative in a denominator.
/// For p = 2 the odd columns are there too, but unused.
struct Exponents {
    prime: u32,
    by_column: Vec<i32>,
}

pub(super) struct Denominators {
    exponents: Vec<Exponents>,
    /// For the columns 2, 4, 6, ..., by group.
    changes: Vec<Ratios>,
}

impl Denominators {
    /// At row `k`, for the columns up to `last`. One that has not begun waits at its row m - 1.
    pub fn new(k: u32, last: u32) -> Self {
        let exponents = primes_up_to(last + 1).into_iter().map(|prime| {
            let in_factorial = |n| in_factorial(prime, n).cast_signed();
            let exponent = |m: u32| {
                let k = k.max(m - 1);
                in_factorial(k) - in_factorial(k + 1 - m) - in_factorial(m) - 1
            };
            Exponents { prime, by_column: (1..=last / (prime - 1)).map(|j| exponent(j * (prime - 1))).collect() }
        });
        Self { exponents: exponents.collect(), changes: vec![Ratios::ONE; (last as usize / 2).div_ceil(LANES)] }
    }

    /// Moves on to row `k`, where column m is multiplied by k/(k + 1 - m), and returns what each
    /// denominator is multiplied by.
    pub fn advance(&mut self, k: u32) -> &[Ratios] {
        self.changes.fill(Ratios::ONE);
        for Exponents { prime, by_column } in self.exponents.iter_mut().take_while(|e| e.prime <= k + 1) {
            let (prime, step) = (*prime, *prime as usize - 1);
            let begun = &mut by_column[..k as usize / step];
            // Only even columns count.
            let stride = if prime == 2 { 2 } else { 1 };
            let place = |j: usize| (j * step / 2).wrapping_sub(1);
            if k > 0 && k.is_multiple_of(prime) {
                let count = multiplicity(prime, k);
                for j in (stride..=begun.len()).step_by(stride) {
                    let cancelled = (-begun[j - 1]).clamp(0, count);
                    begun[j - 1] += count;
                    self.changes[place(j) / LANES].over[place(j) % LANES] *= prime.pow(cancelled.cast_unsigned());
                }
            }
            // p divides k + 1 - j(p - 1) just when it divides k + 1 + j.
            let first = (prime - (k + 1) % prime) as usize;
            for j in (first..=begun.len()).step_by(prime as usize).take_while(|_| first.is_multiple_of(stride)) {
                let count = multiplicity(prime, k + 1 - (j * step) as u32);
                begun[j - 1] -= count;
                let gained = (-begun[j - 1]).clamp(0, count);
                self.changes[place(j) / LANES].times[place(j) % LANES] *= prime.pow(gained.cast_unsigned());
            }
        }
        &self.changes
    }
}

/// The exponent of a prime in n!, by Legendre's formula.
pub(super) fn in_factorial(prime: u32, n: u32) -> u32 {
    successors(Some(n / prime), |&n| (n > 0).then(|| n / prime)).sum()
}

/// The exponent of a prime in a positive multiple of it.
fn multiplicity(prime: u32, multiple: u32) -> i32 {
    if prime == 2 {
        return multiple.trailing_zeros().cast_signed();
    }
    let (mut rest, mut count) = (multiple / prime, 1);
    while rest.is_multiple_of(prime) {
        (rest, count) = (rest / prime, count + 1);
    }
    count
}
