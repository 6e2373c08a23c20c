//! The numerator of one Bernoulli number modulo a product of many primes, by Harvey's method.
//!
//! Each prime gives a residue by the congruence in [`super::voronoi`]. Every digit of the product
//! spares the Euler product one of its last digits, which are by far the dearest.

use std::hint::select_unpredictable;
use std::iter::successors;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use crate::tables::primes_up_to;

/// The number is `residue` plus a multiple of `modulus`.
pub(super) struct Congruence {
    pub residue: BigInt,
    pub modulus: BigInt,
}

/// For `denominator` times |B(n)|, with an even n, from the primes up to `bound`, which is at most 2^21.
pub(super) fn numerator(n: u32, denominator: &BigInt, bound: u32) -> Congruence {
    let primes = primes_up_to(bound).into_iter().skip(1).map(Prime::new);
    let primes: Vec<_> = primes.filter(|prime| prime.power(2, n.into()) != 1).collect();
    let leaves: Vec<BigInt> = primes.iter().map(|prime| prime.p.into()).collect();
    let join = |level: &Vec<BigInt>| (level.len() > 1).then(|| level.chunks(2).map(|x| x.iter().product()).collect());
    let levels: Vec<_> = successors(Some(leaves), join).collect();
    let modulus = levels[levels.len() - 1].iter().product();

    // The Chinese remainder theorem: down the tree go the products of all other primes, and up it go the sums.
    let others = levels.iter().rev().fold(vec![BigInt::from(1)], |above, level| {
        let others = |(i, own): (usize, &BigInt)| match level.get(i ^ 1) {
            Some(sibling) => &above[i / 2] % own * sibling % own,
            None => above[i / 2].clone(),
        };
        level.iter().enumerate().map(others).collect()
    });
    let shares = primes.iter().zip(&others).map(|(prime, others)| {
        let [denominator, others] = [denominator, others].map(|x| (x % prime.p).to_u64().expect("it is below p"));
        BigInt::from(prime.times(denominator, prime.bernoulli_over(n.into(), others)))
    });
    let sum = levels.iter().fold(shares.collect(), |sums: Vec<BigInt>, level| {
        let join = |(sums, moduli): (&[BigInt], &[BigInt])| match (sums, moduli) {
            ([a, b], [p, q]) => a * q + b * p,
            _ => sums[0].clone(),
        };
        sums.chunks(2).zip(level.chunks(2)).map(join).collect()
    });
    Congruence { residue: sum.iter().sum::<BigInt>() % &modulus, modulus }
}

/// Arithmetic modulo an odd prime, with no division.
struct Prime {
    p: u64,
    /// 2^128/p, rounded down.
    reciprocal: u128,
}

impl Prime {
    fn new(p: u32) -> Self {
        Self { p: p.into(), reciprocal: u128::MAX / u128::from(p) }
    }

    /// For a product below 2^64/p, where the fraction ab/p to 64 places settles the remainder.
    fn times(&self, a: u64, b: u64) -> u64 {
        let fraction = a.wrapping_mul(b.wrapping_mul(((self.reciprocal >> 64) as u64).wrapping_add(1)));
        ((u128::from(fraction) * u128::from(self.p)) >> 64) as u64
    }

    fn power(&self, mut base: u64, mut exponent: u64) -> u64 {
        let mut power = 1;
        while exponent > 0 {
            power = self.times(power, select_unpredictable(exponent & 1 == 1, base, 1));
            (base, exponent) = (self.times(base, base), exponent >> 1);
        }
        power
    }

    /// |B(n)|/divisor, if 2^n is not 1.
    fn bernoulli_over(&self, n: u64, divisor: u64) -> u64 {
        let (p, half) = (self.p, self.power(2, n - 1));
        let above = self.times(self.times(n % p, half), self.half_sum((n - 1) % (p - 1)));
        let below = self.times((2 * half - 1) % p, if n.is_multiple_of(4) { divisor } else { p - divisor });
        self.times(above, self.power(below, p - 2))
    }

    /// The sum of j^exponent over 0 < j < p/2, for an odd exponent.
    ///
    /// Up to sign these j form orbits j, 2j, 4j, ..., along which the terms are a geometric series.
    /// Their signs are the binary digits of j/p, so a table sums eight terms at a time.
    fn half_sum(&self, exponent: u64) -> u64 {
        let (p, ratio) = (self.p, self.power(2, exponent));
        let mut powers = [1; 65];
        for i in 1..powers.len() {
            powers[i] = self.times(powers[i - 1], ratio);
        }
        let mut table = [0; 256];
        for (bit, power) in powers[..8].iter().rev().enumerate() {
            let (plus, minus) = table.split_at_mut(1 << bit);
            for (plus, minus) in plus.iter_mut().zip(minus) {
                (*plus, *minus) = (*plus + power, *plus + p - power);
            }
        }
        let signs = |j: u64| (self.reciprocal.wrapping_mul(j.into()) >> 64) as u64;

        let (length, step) = self.orbits();
        let (mut start, mut first, growth, mut sum) = (1, 1, self.power(step, exponent), 0u128);
        for _ in 0..p / 2 / length {
            let (mut j, mut term) = (start, first);
            for _ in 0..length / 64 {
                let signs = signs(j);
                let eight = |i: usize| powers[8 * i].wrapping_mul(table[usize::from((signs >> (56 - 8 * i)) as u8)]);
                let run = (0..8).map(eight).fold(0, u64::wrapping_add);
                sum = sum.wrapping_add(u128::from(run) * u128::from(term));
                (j, term) = (signs.wrapping_mul(p).wrapping_neg(), self.times(term, powers[64]));
            }
            let signed = |i: usize| select_unpredictable((signs(j) << i) >> 63 == 0, powers[i], p - powers[i]);
            sum += u128::from((0..length as usize % 64).map(signed).sum::<u64>() * term);
            (start, first) = (self.times(start, step), self.times(first, growth));
        }
        (sum % u128::from(p)) as u64
    }

    /// The order of 2 up to sign, and a number whose powers visit each of its orbits in turn.
    fn orbits(&self) -> (u64, u64) {
        let (half, mut factors) = (self.p / 2, Vec::new());
        let (mut length, mut rest, mut q) = (half, half, 2);
        while rest > 1 {
            q = (q..).take_while(|q| q * q <= rest).find(|&q| rest.is_multiple_of(q)).unwrap_or(rest);
            rest /= q;
            if self.power(4, length / q) == 1 {
                length /= q;
                factors.push(q);
            }
        }
        let step = (2..).find(|&g| factors.iter().all(|q| self.power(g, 2 * half / q) != 1));
        (length, step.expect("a primitive root will do"))
    }
}
