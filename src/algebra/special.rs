//! Factorials, Fibonacci and Bernoulli numbers, and power-sum polynomials.

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{Monomial, Poly, Rational, Var};

/// Joins `values` in a balanced tree, which keeps big operands of like size.
pub(crate) fn balanced<T>(values: impl Iterator<Item = T>, unit: T, join: impl FnMut(T, T) -> T) -> T {
    itertools::Itertools::tree_reduce(values, join).unwrap_or(unit)
}

/// Multiplies in machine words for as long as they hold the result.
pub(crate) fn product(factors: &mut dyn Iterator<Item = i64>) -> BigInt {
    let words = itertools::Itertools::coalesce(factors, |a, b| a.checked_mul(b).ok_or((a, b)));
    balanced(words.map(BigInt::from), BigInt::one(), |a, b| a * b)
}

pub(crate) fn factorial(n: u32) -> BigInt {
    product(&mut (1..=i64::from(n)))
}

/// F(n) and F(n + 1) by doubling, with `reduce` applied to each intermediate value.
pub(crate) fn fibonacci_pair(n: &BigInt, reduce: impl Fn(BigInt) -> BigInt) -> [BigInt; 2] {
    let (mut a, mut b) = (BigInt::zero(), BigInt::one());
    for bit in (0..n.bits()).rev() {
        (a, b) = (reduce(&a * (2 * &b - &a)), reduce(&a * &a + &b * &b));
        if n.bit(bit) {
            (a, b) = (b.clone(), reduce(a + b));
        }
    }
    [a, b]
}

/// B(0), ..., B(n) with B(1) = -1/2, from the tangent numbers, which need no fractions.
pub(crate) fn bernoulli_numbers(n: u32) -> Vec<Rational> {
    let half = n as usize / 2;
    let mut tangent = vec![BigInt::one(); half + 1];
    for k in 2..=half {
        tangent[k] = &tangent[k - 1] * (k - 1);
    }
    for k in 2..=half {
        for j in k..=half {
            tangent[j] *= j - k + 2;
            let earlier = &tangent[j - 1] * (j - k);
            tangent[j] += earlier;
        }
    }
    let number = |m: usize| match m {
        0 => Rational::ONE,
        1 => Rational::from(-2).inverse(),
        _ if m % 2 == 1 => Rational::ZERO,
        _ => {
            let power = BigInt::one() << m;
            let sign = if m % 4 == 2 { 1 } else { -1 };
            Rational::new(&tangent[m / 2] * m * sign, (&power - 1) * power)
        }
    };
    (0..=n as usize).map(number).collect()
}

/// B(n) alone, with B(1) = -1/2. Euler's transform of 1^(n-1) - 2^(n-1) + ... gives 2^n (2^n - 1) B(n)/n
/// as the sum of (-1)^(j-1) j^(n-1) (C(n, j) + ... + C(n, n)) over j = 1..n, for n >= 2.
pub(crate) fn bernoulli_number(n: u32) -> Rational {
    if n < 2 {
        return bernoulli_numbers(n).swap_remove(n as usize);
    }
    let (mut binomial, mut tail, mut sum) = (BigInt::one(), BigInt::zero(), BigInt::zero());
    for j in (1..=n).rev() {
        tail += &binomial;
        let twos = j.trailing_zeros();
        sum = ((BigInt::from(j >> twos).pow(n - 1) * &tail) << (u64::from(twos) * u64::from(n - 1))) - sum;
        binomial = binomial * j / (n - j + 1);
    }
    let power = BigInt::one() << n;
    Rational::new(sum * n, (&power - 1) * power)
}

/// The polynomial equal to 1^k + ... + x^k, by Bernoulli's formula from B(0), ..., B(k).
pub(crate) fn power_sum(k: u32, bernoulli: &[Rational], x: Var) -> Poly {
    let mut factor = Rational::from(i64::from(k) + 1).inverse();
    let terms = (0..=k).zip(bernoulli).map(|(j, b)| {
        let coefficient = if j == 1 { -(b * &factor) } else { b * &factor };
        factor = &factor * Rational::from(i64::from(k + 1 - j)) / Rational::from(i64::from(j) + 1);
        (Monomial::power(x, k + 1 - j), coefficient.into())
    });
    terms.collect()
}

/// `base^exponent` modulo a positive number; neither is negative.
pub(crate) fn power_mod(base: &BigInt, exponent: &BigInt, modulus: &BigInt) -> BigInt {
    let (Ok(base), Ok(small)) = (u32::try_from(base), u32::try_from(modulus)) else {
        return base.modpow(exponent, modulus);
    };
    let (base, small) = (u64::from(base), u64::from(small));
    let square = |x: u64, bit| if exponent.bit(bit) { x * x % small * base % small } else { x * x % small };
    (0..exponent.bits()).rev().fold(1 % small, square).into()
}
