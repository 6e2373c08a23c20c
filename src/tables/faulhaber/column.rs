//! One column of the table: the coefficient B(m) C(k, m - 1)/m of n^(k + 1 - m), as k grows.
//!
//! By the theorems of von Staudt, Clausen and Adams, a prime p divides the denominator of B(m)/m
//! only if p - 1 divides m. Counting those few primes keeps the fraction in lowest terms with no gcd.

use std::iter::successors;

use super::decimal::{Decimal, Divisor};

/// The exponent of a prime in the coefficient; negative in the denominator.
struct Valuation {
    prime: u32,
    exponent: i32,
}

/// A fraction of small numbers.
pub(super) struct Ratio {
    pub times: u32,
    pub over: u32,
}

pub(super) struct Column {
    /// Even and positive.
    pub m: u32,
    pub numerator: Decimal,
    pub denominator: Decimal,
    valuations: Vec<Valuation>,
}

impl Column {
    /// The column at row `k`, from the numerator of |B(m)| and the binomial C(k, m - 1).
    pub fn new(m: u32, k: u32, bernoulli: &Decimal, binomial: &Decimal, primes: &[u32]) -> Self {
        let (mut numerator, mut denominator) = (bernoulli.product(binomial), Decimal::one());
        let mut valuations = Vec::new();
        for &prime in primes.iter().take_while(|&&p| p <= m + 1).filter(|&p| m.is_multiple_of(p - 1)) {
            let in_factorial = |n: u32| successors(Some(n / prime), |n| (*n > 0).then(|| n / prime)).sum::<u32>();
            let in_binomial = in_factorial(k) - in_factorial(m - 1) - in_factorial(k + 1 - m);
            if in_binomial == 0 {
                denominator.multiply(prime);
            } else {
                numerator.divide(&Divisor::new(prime));
            }
            valuations.push(Valuation { prime, exponent: in_binomial.cast_signed() - 1 });
        }
        let mut column = Self { m, numerator, denominator, valuations };
        let [above, below] = column.share_out(Ratio { times: 1, over: m });
        column.numerator.divide(&Divisor::new(above.over));
        column.denominator.multiply(below.times);
        column
    }

    /// What the numerator and the denominator must each be multiplied by, for the coefficient
    /// to be multiplied by `ratio`. The caller does the multiplying.
    pub fn share_out(&mut self, ratio: Ratio) -> [Ratio; 2] {
        let mut below = Ratio { times: 1, over: 1 };
        for Valuation { prime, exponent } in &mut self.valuations {
            let before = *exponent;
            *exponent += multiplicity(*prime, ratio.times) - multiplicity(*prime, ratio.over);
            let growth = before.min(0) - (*exponent).min(0);
            if growth != 0 {
                *(if growth > 0 { &mut below.times } else { &mut below.over }) *= prime.pow(growth.unsigned_abs());
            }
        }
        [Ratio { times: ratio.times / below.over, over: ratio.over / below.times }, below]
    }
}

fn multiplicity(prime: u32, mut n: u32) -> i32 {
    let mut count = 0;
    while n.is_multiple_of(prime) {
        n /= prime;
        count += 1;
    }
    count
}
