//! Bernoulli numbers in bulk.

use std::io;
use std::ops::RangeInclusive;

use super::{Fraction, TableError};
use crate::algebra::{Rational, bernoulli_numbers};

/// The largest index that is accepted.
pub(crate) const LIMIT: u32 = 50_000;

/// Hands B(n) to `sink` for every n of `range`, ascending, with B(1) = -1/2.
pub(crate) fn each(
    range: RangeInclusive<u32>,
    _threads: usize,
    sink: &mut dyn FnMut(u32, Fraction) -> io::Result<()>,
) -> Result<(), TableError> {
    let numbers = numbers(*range.end());
    for n in range {
        let number = &numbers[n as usize];
        let (numerator, denominator) = (number.abs().numerator().to_string(), number.denominator().to_string());
        let negative = number.sign().is_lt();
        sink(n, Fraction { negative, numerator: numerator.as_bytes(), denominator: denominator.as_bytes() })?;
    }
    Ok(())
}

/// B(0), ..., B(n).
pub(crate) fn numbers(n: u32) -> Vec<Rational> {
    bernoulli_numbers(n)
}

/// B(n) alone.
pub(crate) fn number(n: u32) -> Rational {
    numbers(n).swap_remove(n as usize)
}
