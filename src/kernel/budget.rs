//! Limits on work and size, so that no input can exhaust time or memory.

use std::time::Instant;

use crate::algebra::Number;

/// The bits in a number of 10^7 digits.
pub(crate) const MAX_BITS: u64 = 33_219_281;
pub(crate) const MAX_DEGREE: u32 = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Limit {
    #[error("a number would pass the limit of 10^7 digits")]
    Digits,
    #[error("an expansion would pass the limit of degree 20,000")]
    Degree,
    #[error("the calculation would pass the limit on work")]
    Work,
    #[error("the time ran out")]
    Time,
}

/// Work left, in steps of some tens of nanoseconds. Counting steps makes verdicts the same on
/// every machine; the deadline is a backstop.
#[derive(Clone, Debug)]
pub(crate) struct Budget {
    pub steps: u64,
    deadline: Option<Instant>,
}

impl Budget {
    /// What the kernel will spend on one proof.
    pub const KERNEL: u64 = 120_000_000;

    pub fn new(steps: u64, deadline: Option<Instant>) -> Self {
        Self { steps, deadline }
    }

    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        let before = self.steps;
        self.steps = before.checked_sub(steps).ok_or(Limit::Work)?;
        if before >> 16 != self.steps >> 16 && self.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            self.steps = 0;
            return Err(Limit::Time);
        }
        Ok(())
    }

    /// Pays for multiplying out an integer of this many bits.
    pub fn build(&mut self, bits: u64) -> Result<(), Limit> {
        if bits > MAX_BITS {
            return Err(Limit::Digits);
        }
        let words = bits / 64;
        self.spend(1 + words * words.isqrt() / 8)
    }

    /// Pays for one operation on two numbers. Fractions cost a gcd, which is quadratic.
    pub fn operate(&mut self, a: &Number, b: &Number, multiplies: bool) -> Result<(), Limit> {
        let (short, long) = (a.bits().min(b.bits()) / 64, a.bits().max(b.bits()) / 64);
        let pairs = ((a.surds().len() + 1) * (b.surds().len() + 1)) as u64;
        if multiplies && a.bits() + b.bits() > MAX_BITS {
            return Err(Limit::Digits);
        }
        let gcds = if a.is_integer() && b.is_integer() { 0 } else { 2 + short * long / 16 + long };
        self.spend(pairs + gcds + long / 16 + if multiplies { long * short.isqrt() / 8 } else { 0 })
    }
}
