//! The check of one Bernoulli number in time proportional to its index. Nothing here is rounded.
//!
//! For an even n and a prime p > n + 1, Voronoi's congruence says that modulo p
//! (2^n - 1) B(n) = -n 2^(n - 1) (1^(n - 1) + 2^(n - 1) + ... + ((p - 1)/2)^(n - 1)).

use super::zeta::Digits;
use crate::tables::is_prime;

/// Primes are tried until their product has this many bits.
const BITS: u32 = 61;

/// Whether B(n), for an even n of at least 2, agrees with this fraction.
pub(super) fn confirms(n: u32, negative: bool, digits: &Digits) -> bool {
    // For p = 2q + 1 with a prime q > n, the order of 4 is q, and 2^n - 1 is not 0.
    let primes = (n + 1..).filter(|&q| is_prime(q) && is_prime(2 * q + 1)).map(|q| u64::from(2 * q + 1));
    primes.take(BITS.div_ceil((2 * n).ilog2()) as usize).all(|p| {
        let (numerator, denominator) = (residue(&digits.numerator, p), residue(&digits.denominator, p));
        let (numerator, half) = (if negative { numerator } else { p - numerator }, power(2, n - 1, p));
        let expected = u64::from(n) * half % p * half_sum(n - 1, p) % p * denominator % p;
        denominator != 0 && (2 * half - 1) * numerator % p == expected
    })
}

/// The sum of j^exponent over 0 < j < p/2, for an odd exponent. One of j and -j is a power of 4.
fn half_sum(exponent: u32, p: u64) -> u64 {
    let (ratio, mut j, mut term, mut sum) = (power(4, exponent, p), 1, 1, 0);
    for _ in 0..p / 2 {
        sum += if j <= p / 2 { term } else { p - term };
        (j, term) = (4 * j % p, term * ratio % p);
    }
    sum % p
}

fn power(base: u64, exponent: u32, p: u64) -> u64 {
    (0..u32::BITS).rev().fold(1, |x, bit| x * x % p * if exponent >> bit & 1 == 1 { base } else { 1 } % p)
}

fn residue(digits: &[u8], p: u64) -> u64 {
    digits.chunks(9).fold(0, |rest, run| run.iter().fold(rest, |x, digit| 10 * x + u64::from(digit & 15)) % p)
}
