//! Claims about whole numbers.

pub(crate) mod binomials;
pub(crate) mod descent;
pub(crate) mod divisibility;
mod factors;
pub(crate) mod modulo;
pub(crate) mod pairing;
pub(crate) mod primes;
pub(crate) mod squares;
pub(crate) mod valuations;

/// With repeats, ascending. The last may be composite if it is above 2^32.
fn prime_factors(mut n: i64) -> Vec<i64> {
    let mut factors = Vec::new();
    for p in 2..=n.max(0).isqrt().min(1 << 16) {
        while n % p == 0 {
            factors.push(p);
            n /= p;
        }
    }
    factors.extend((n > 1).then_some(n));
    factors
}
