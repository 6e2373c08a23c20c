//! The exact values of the built-in functions.

use num_bigint::{BigInt, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{Budget, Limit, MAX_BITS};
use crate::algebra::{self, Number, Rational, Var};
use crate::logic::{Builtin, Name, Term};

/// Why there is no value.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Undefined(#[from] Undefined),
    #[error(transparent)]
    Limit(#[from] Limit),
    /// There may be a value, but the kernel cannot work it out.
    #[error("{0}")]
    Unsupported(&'static str),
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Undefined {
    #[error("it divides by zero")]
    DivisionByZero,
    #[error("a bound of a sum or product is not an integer")]
    FractionalBound,
    #[error("`{}` needs {needs}", .function.name())]
    Argument { function: Builtin, needs: &'static str },
    #[error("a number must be at least {} there", Term::from(.0))]
    Bound(Number),
    #[error("`{0}` is used outside its definition")]
    OutsideDefinition(Name),
}

pub(crate) fn divide(a: &Number, b: &Number, budget: &mut Budget) -> Result<Number, Failure> {
    if b.is_zero() {
        return Err(Undefined::DivisionByZero.into());
    }
    // Rationalising a denominator can double the number of roots once for each that it has.
    budget.spend(8u64.saturating_pow(b.surds().len() as u32).saturating_mul(1 + b.bits() / 64))?;
    let inverse = b.inverse();
    budget.operate(a, &inverse, true)?;
    if !b.is_one() {
        budget.spend((a.bits() / 64) * (b.bits() / 64) / 16)?;
    }
    Ok(a * inverse)
}

pub(crate) fn power(base: &Number, exponent: &Number, budget: &mut Budget) -> Result<Number, Failure> {
    let exponent = exponent.to_integer().ok_or(Failure::Unsupported("an exponent is not an integer"))?;
    let base = if exponent.is_negative() { divide(&Number::one(), base, budget)? } else { base.clone() };
    if base.is_zero() || base.abs().is_one() {
        return Ok(base.pow(if exponent.is_zero() { 0 } else { 2 - u32::from(exponent.is_odd()) }));
    }
    let exponent = exponent.abs().to_u32().ok_or(Limit::Digits)?;
    if let Some(rational) = base.as_rational() {
        // The 16th power gives the logarithm closely enough to hold the limit on digits.
        let is_worthwhile = rational.bits() < 64 && rational.bits() * u64::from(exponent) > 256;
        let sixteenths = if is_worthwhile { rational.pow(16).bits() - 1 } else { 16 * (rational.bits() - 1) };
        budget.build(sixteenths.saturating_mul(exponent.into()) / 16)?;
        return Ok(base.pow(exponent));
    }
    let mut result = Number::one();
    for bit in (0..u32::BITS - exponent.leading_zeros()).rev() {
        budget.operate(&result, &result, true)?;
        result = &result * &result * base.pow((exponent >> bit) & 1);
    }
    Ok(result)
}

/// x(x + step)(x + 2 step)..., with `count` factors.
fn progression(x: &Number, step: i64, count: u32, budget: &mut Budget) -> Result<Number, Failure> {
    let bits = u64::from(count) * x.bits().max(u64::from(count.max(2).ilog2()) - 1);
    budget.build(bits)?;
    budget.spend(4 * u64::from(count) + if x.is_integer() { 0 } else { (bits / 64).pow(2) })?;
    if let Some(x) = x.to_i64().filter(|_| x.bits() < 62) {
        return Ok(algebra::product(&mut (0..count).map(|j| x + step * i64::from(j))).into());
    }
    let factors = (0..count).map(|j| x + Number::from(step * i64::from(j)));
    Ok(algebra::balanced(factors, Number::one(), |a, b| a * b))
}

fn binomial(x: &Number, k: &BigInt, budget: &mut Budget) -> Result<Number, Failure> {
    let top = x.to_integer().filter(|top| !top.is_negative());
    let k = top.as_ref().map_or(k.clone(), |top| k.clone().min(top - k));
    if k.is_negative() {
        return Ok(Number::zero());
    }
    let k = k.to_u32().ok_or(Limit::Digits)?;
    let product = progression(x, -1, k, budget)?;
    match product.to_integer() {
        Some(product) if x.is_integer() => Ok((product / algebra::factorial(k)).into()),
        _ => divide(&product, &algebra::factorial(k).into(), budget),
    }
}

fn fibonacci(n: &BigInt, budget: &mut Budget) -> Result<BigInt, Failure> {
    budget.build(n.abs().to_u64().map_or(MAX_BITS + 1, |n| n / 10 * 7))?;
    let [value, _] = algebra::fibonacci_pair(&n.abs(), |x| x);
    Ok(if n.is_negative() && n.is_even() { -value } else { value })
}

pub(super) fn bernoulli_numbers(n: u32, budget: &mut Budget) -> Result<Vec<Rational>, Limit> {
    budget.spend(u64::from(n).saturating_pow(3) / 500 + u64::from(n).pow(2) / 2)?;
    Ok(algebra::bernoulli_numbers(n))
}

/// By the recurrence of the triangle, one diagonal after another.
fn stirling(kind: Builtin, n: &BigInt, k: &BigInt, budget: &mut Budget) -> Result<BigInt, Limit> {
    if !k.is_positive() || k >= n {
        return Ok(u8::from(k == n).into());
    }
    let [k, depth] = [k.clone(), n - k].map(|x| x.to_u32().map(u64::from).ok_or(Limit::Work));
    let (k, depth) = (k?, depth?);
    let weight = |column: u64, diagonal: u64| if kind == Builtin::Stirling1 { column + diagonal - 1 } else { column };
    let words = depth * (u64::from(weight(k, depth).ilog2()) + 2) / 64;
    // The first part pays for the memory of a diagonal.
    budget.spend(k.saturating_mul((8 * words + k.min(100)).saturating_add(depth.saturating_mul(1 + words / 32))))?;
    let mut entries = vec![BigInt::one(); k as usize];
    for diagonal in 1..=depth {
        let mut left = &BigInt::ZERO;
        for (column, entry) in (1..).zip(&mut entries) {
            *entry *= weight(column, diagonal);
            *entry += left;
            left = entry;
        }
    }
    Ok(entries.swap_remove(k as usize - 1))
}

/// Miller and Rabin's test. These bases are known to decide it below 3.3 * 10^24
/// (Sorenson and Webster, 2017); above that, only a failure is conclusive.
pub(crate) fn is_prime(x: &Number, budget: &mut Budget) -> Result<bool, Failure> {
    const BASES: [u32; 13] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41];
    let Some(n) = x.to_integer().filter(|n| *n > BigInt::one()) else { return Ok(false) };
    if let Some(p) = BASES.into_iter().find(|&p| (&n % p).is_zero()) {
        return Ok(n == p.into());
    }
    if let Some(small) = n.to_u32() {
        budget.spend(u64::from(small.isqrt() / 16))?;
        return Ok((43..=small.isqrt()).step_by(2).all(|d| small % d != 0));
    }
    let previous: BigInt = &n - 1;
    let twos = previous.trailing_zeros().unwrap_or(0);
    for base in BASES {
        budget.spend(n.bits().saturating_mul(2 + (n.bits() / 64).pow(2) / 8))?;
        let first = BigInt::from(base).modpow(&(&previous >> twos), &n);
        let mut squares = std::iter::successors(Some(first.clone()), |y| Some(y * y % &n)).take(twos as usize);
        if !first.is_one() && !squares.any(|y| y == previous) {
            return Ok(false);
        }
    }
    if n.bits() <= 81 { Ok(true) } else { Err(Failure::Unsupported("a probable prime is too large to certify")) }
}

/// Exact where it is rational, or the square root of a rational.
fn root(order: u32, x: &Number, budget: &mut Budget) -> Result<Number, Failure> {
    budget.spend((x.bits() / 64).pow(2))?;
    let exact = |order: u32| {
        let x = x.as_rational()?;
        Some(Rational::new(x.numerator().nth_root(order), x.denominator().nth_root(order)))
            .filter(|r| r.pow(order) == *x)
    };
    match exact(order) {
        Some(root) => Ok(root.into()),
        None if order.is_multiple_of(2)
            && let Some(square) = exact(order / 2) =>
        {
            builtin(Builtin::Sqrt, &[square.into()], budget)
        }
        None if order == 1 => Ok(x.clone()),
        None => Err(Failure::Unsupported("a root cannot be held exactly")),
    }
}

/// By trial division. `n` is at least 2.
fn least_prime_factor(n: BigInt, budget: &mut Budget) -> Result<BigInt, Limit> {
    let (root, mut divisor) = (algebra::square_root(&n), BigInt::from(2));
    while divisor <= root {
        budget.spend(4 + n.bits() / 64)?;
        if n.is_multiple_of(&divisor) {
            return Ok(divisor);
        }
        divisor += 1;
    }
    Ok(n)
}

/// How often `p` divides `n`, and what is left. Squaring `p` takes out many factors at once.
fn remove_factor(n: BigInt, p: &BigInt) -> (i64, BigInt) {
    if !n.is_multiple_of(p) {
        return (0, n);
    }
    let (pairs, rest) = remove_factor(n / p, &(p * p));
    if rest.is_multiple_of(p) { (2 * pairs + 2, rest / p) } else { (2 * pairs + 1, rest) }
}

/// `arguments` has the function's arity.
pub(crate) fn builtin(function: Builtin, arguments: &[Number], budget: &mut Budget) -> Result<Number, Failure> {
    let needs = |needs| Failure::from(Undefined::Argument { function, needs });
    let integer = |place: usize| arguments[place].to_integer().ok_or_else(|| needs("an integer"));
    let natural =
        |place| integer(place).ok().filter(|n| n.sign() != Sign::Minus).ok_or_else(|| needs("a natural number"));
    let count = |place| Ok::<_, Failure>(natural(place)?.to_u32().ok_or(Limit::Digits)?);
    let rational = |place: usize| arguments[place].as_rational().ok_or_else(|| needs("a rational number"));
    let words = |place: usize| arguments[place].bits() / 64 + 1;
    budget.spend((0..arguments.len()).map(|place| words(place) * words(place).isqrt()).sum())?;
    Ok(match function {
        Builtin::Phi => Number::phi(),
        Builtin::Exp if arguments[0].is_zero() => Number::one(),
        Builtin::Ln if arguments[0].is_one() => Number::zero(),
        Builtin::Ln if arguments[0].sign().is_le() => return Err(needs("a positive number")),
        Builtin::E | Builtin::Pi | Builtin::Exp | Builtin::Ln => {
            return Err(Failure::Unsupported("a transcendental number cannot be held exactly"));
        }
        Builtin::Sqrt if arguments[0].sign().is_lt() => return Err(needs("a number that is not negative")),
        Builtin::Sqrt => {
            budget.spend(1 << (arguments[0].bits().min(63) / 3))?;
            let root = arguments[0].as_rational().and_then(Number::sqrt);
            root.ok_or(Failure::Unsupported("a square root is nested or too large to hold exactly"))?
        }
        Builtin::Factorial => progression(&Number::one(), 1, count(0)?, budget)?,
        Builtin::Mod if arguments[1] < Number::one() => return Err(needs("a modulus of at least 1")),
        Builtin::Mod => integer(0)?.mod_floor(&integer(1)?).into(),
        Builtin::Binomial => binomial(&arguments[0], &integer(1)?, budget)?,
        Builtin::Rising => progression(&arguments[0], 1, count(1)?, budget)?,
        Builtin::Falling => progression(&arguments[0], -1, count(1)?, budget)?,
        Builtin::Fib => fibonacci(&integer(0)?, budget)?.into(),
        Builtin::Lucas => (fibonacci(&(integer(0)? - 1), budget)? + fibonacci(&(integer(0)? + 1), budget)?).into(),
        Builtin::Harmonic => {
            let n = count(0)?;
            // The denominator has n/44 words, and the gcds of each level of the tree are quadratic.
            budget.spend(u64::from(n) * (8 + u64::from(n) / 512))?;
            let terms = (1..=n).map(|k| Rational::from(i64::from(k)).inverse());
            algebra::balanced(terms, Rational::ZERO, |a, b| a + b).into()
        }
        Builtin::Bernoulli if natural(0)?.is_odd() && !arguments[0].is_one() => Number::zero(),
        Builtin::Bernoulli => {
            let n = count(0)?;
            // It adds up n powers of this length.
            let words = u64::from(n) * u64::from(n.max(2).ilog2()) / 64;
            budget.spend(u64::from(n).saturating_mul(16 + words * words.isqrt() / 4))?;
            algebra::bernoulli_number(n).into()
        }
        Builtin::Stirling1 | Builtin::Stirling2 => stirling(function, &natural(0)?, &integer(1)?, budget)?.into(),
        Builtin::Faulhaber => {
            let (k, x) = (count(0)?, &arguments[1]);
            budget.build(x.bits().saturating_mul(k.into()))?;
            budget.spend((words(1) * u64::from(k)).saturating_pow(2))?;
            let sum = algebra::power_sum(k, &bernoulli_numbers(k, budget)?, Var(0));
            sum.substitute(Var(0), &x.clone().into()).constant_term()
        }
        Builtin::Floor => arguments[0].floor().into(),
        Builtin::Ceil => (-(-&arguments[0]).floor()).into(),
        Builtin::Abs => arguments[0].abs(),
        Builtin::Min => Ord::min(&arguments[0], &arguments[1]).clone(),
        Builtin::Max => Ord::max(&arguments[0], &arguments[1]).clone(),
        Builtin::Gcd => {
            budget.spend(words(0).min(words(1)).pow(2))?;
            algebra::gcd(&integer(0)?, &integer(1)?).into()
        }
        Builtin::Lcm => {
            budget.spend(words(0) * words(1))?;
            integer(0)?.lcm(&integer(1)?).into()
        }
        Builtin::Bounded if arguments[0] < arguments[1] => return Err(Undefined::Bound(arguments[1].clone()).into()),
        Builtin::Bounded | Builtin::Unchecked => arguments[0].clone(),
        Builtin::Root | Builtin::Totient | Builtin::Mobius if arguments[0] < Number::one() => {
            return Err(needs("an integer of at least 1"));
        }
        Builtin::Root if arguments[1].sign().is_lt() && integer(0)?.is_even() => {
            return Err(needs("a number that is not negative, or an odd order"));
        }
        Builtin::Root => root(count(0)?, &arguments[1], budget)?,
        Builtin::Log => super::logarithm::exact(arguments, budget)?,
        Builtin::Totient | Builtin::Mobius => {
            let (mut rest, mut totient, mut mobius) = (integer(0)?, BigInt::one(), 1i64);
            while !rest.is_one() {
                let p = least_prime_factor(rest.clone(), budget)?;
                let (exponent, others) = remove_factor(rest.clone(), &p);
                (totient, mobius) =
                    (totient * (rest / &others / &p) * (p - 1), if exponent == 1 { -mobius } else { 0 });
                rest = others;
            }
            if function == Builtin::Totient { totient.into() } else { mobius.into() }
        }
        Builtin::Grundy => return Err(Failure::Unsupported("only a position has a Grundy value")),
        Builtin::Xor => (natural(0)? ^ natural(1)?).into(),
        Builtin::Numerator => rational(0)?.numerator().into(),
        Builtin::Denominator => rational(0)?.denominator().into(),
        Builtin::Valuation if !is_prime(&arguments[0], budget)? => return Err(needs("a prime")),
        Builtin::Valuation if arguments[1].is_zero() => return Err(needs("a number other than 0")),
        Builtin::Valuation => {
            let (p, x) = (integer(0)?, rational(1)?);
            (remove_factor(x.numerator(), &p).0 - remove_factor(x.denominator(), &p).0).into()
        }
        Builtin::Primefactor if arguments[0] < 2.into() => return Err(needs("an integer of at least 2")),
        Builtin::Primefactor => least_prime_factor(integer(0)?, budget)?.into(),
        Builtin::Digitsum if arguments[0] < 2.into() => return Err(needs("a base of at least 2")),
        Builtin::Digitsum => {
            let (base, mut rest, mut sum) = (integer(0)?, natural(1)?, BigInt::zero());
            if let Some(radix) = base.to_u32().filter(|radix| *radix <= 256) {
                return Ok(rest.to_radix_le(radix).1.into_iter().map(i64::from).sum::<i64>().into());
            }
            while !rest.is_zero() {
                budget.spend(1 + rest.bits() / 256)?;
                let (quotient, digit) = rest.div_rem(&base);
                (rest, sum) = (quotient, sum + digit);
            }
            sum.into()
        }
    })
}
