//! One row with no row above it, by Bernoulli's formula: n^(k + 1 - m) has the coefficient C(k, m - 1) B(m)/m.
//!
//! The Bernoulli numbers come in decimal, and stay so. Only a prime p with p - 1 dividing m is in the
//! denominator of B(m)/m, so a few short divisions bring each fraction to lowest terms.

use num_bigint::BigInt;

use super::denominators::in_factorial;
use crate::tables::decimal::Decimal;
use crate::tables::product::Multiplier;
use crate::tables::residue::{Difference, Residue};
use crate::tables::{Fraction, TableError, bernoulli};

pub(super) struct Term {
    pub power: u32,
    negative: bool,
    numerator: Vec<u8>,
    denominator: String,
}

impl Term {
    fn reciprocal(power: u32, denominator: u32) -> Self {
        Self { power, negative: false, numerator: b"1".into(), denominator: denominator.to_string() }
    }

    pub fn fraction(&self) -> Fraction<'_> {
        Fraction { negative: self.negative, numerator: &self.numerator, denominator: self.denominator.as_bytes() }
    }

    fn difference(&self) -> Difference {
        let residue = |digits| Residue::from(u128::from(bernoulli::residue(digits)));
        let step = Residue::POINT.pow(self.power) - (Residue::POINT - Residue::ONE).pow(self.power);
        let size = residue(&self.numerator) * step;
        let numerator = if self.negative { -size } else { size };
        Difference { numerator, denominator: residue(self.denominator.as_bytes()) }
    }
}

/// The checked terms of a row k of at least 2, highest power first.
pub(super) fn row(k: u32, threads: usize) -> Result<Vec<Term>, TableError> {
    let mut terms = vec![Term::reciprocal(k + 1, k + 1), Term::reciprocal(k, 2)];
    let (mut binomial, mut multiplier) = (Decimal::whole(k), Multiplier::default());
    bernoulli::each(2..=k, threads, &mut |m, number| {
        if m.is_multiple_of(2) {
            terms.push(term(k, m, number, binomial.clone(), &mut multiplier));
            binomial = binomial.times_short(&Decimal::whole((k + 1 - m) * (k - m))).over(m * (m + 1));
        }
        Ok(())
    })?;
    terms.iter().fold(Difference::ZERO, |sum, term| sum + term.difference()).check(k)?;
    Ok(terms)
}

/// From B(m) and C(k, m - 1).
fn term(k: u32, m: u32, number: Fraction, mut binomial: Decimal, multiplier: &mut Multiplier) -> Term {
    // What is left of m divides the numerator of B(m), by Adams's theorem.
    let (mut left, mut denominator) = (m, BigInt::from(1));
    for prime in bernoulli::denominator_primes(m) {
        let [whole, here, before, after] = [k, m, m - 1, k + 1 - m].map(|n| in_factorial(prime, n));
        let (above, below) = (whole - before - after, here - before + 1);
        let cancelled = above.min(below);
        left /= prime.pow(below - 1);
        binomial = binomial.over(prime.pow(cancelled));
        denominator *= prime.pow(below - cancelled);
    }
    let size = Decimal::from_digits(number.numerator).over(left);
    let numerator = multiplier.product(&size, &binomial, size.limbs.len() + binomial.limbs.len()).digits();
    Term { power: k + 1 - m, negative: number.negative, numerator, denominator: denominator.to_string() }
}
