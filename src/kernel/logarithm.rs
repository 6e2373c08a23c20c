//! Logarithms where they are rational, and the integers on either side of a logarithm or a root.

use super::{Budget, Failure, Limit, Undefined, builtin, divide};
use crate::algebra::Number;
use crate::logic::Builtin;

/// More than the continued fraction of any two exponents within the limit on digits has.
const MAX_QUOTIENTS: u32 = 40;

/// log(b, x) as s log(c, y), where s is 1 or -1, c > 1 and y >= 1.
fn oriented(arguments: &[Number], budget: &mut Budget) -> Result<[Number; 3], Failure> {
    let ([mut base, mut x], mut sign) = ([0, 1].map(|place| arguments[place].clone()), Number::one());
    if base.sign().is_le() || base.is_one() || x.sign().is_le() {
        let needs = "a positive base other than 1, and a positive number";
        return Err(Undefined::Argument { function: Builtin::Log, needs }.into());
    }
    for part in [&mut base, &mut x].into_iter().filter(|part| **part < Number::one()) {
        (*part, sign) = (divide(&Number::one(), part, budget)?, -sign);
    }
    Ok([sign, base, x])
}

/// The k and the r with x = base^k r and 1 <= r < base. Squaring the base takes out many factors at once.
fn split(base: &Number, x: Number, budget: &mut Budget) -> Result<(i64, Number), Failure> {
    if x < *base {
        return Ok((0, x));
    }
    budget.operate(base, base, true)?;
    let (pairs, rest) = split(&(base * base), divide(&x, base, budget)?, budget)?;
    Ok(if rest < *base { (2 * pairs + 1, rest) } else { (2 * pairs + 2, divide(&rest, base, budget)?) })
}

pub(super) fn exact(arguments: &[Number], budget: &mut Budget) -> Result<Number, Failure> {
    let [sign, base, x] = oriented(arguments, budget)?;
    Ok(sign * ratio(&base, &x, 0, budget)?)
}

/// Euclid's algorithm on the exponents. Of two powers of one number, the smaller is the shorter.
fn ratio(base: &Number, x: &Number, depth: u32, budget: &mut Budget) -> Result<Number, Failure> {
    let (whole, rest) = split(base, x.clone(), budget)?;
    if rest.is_one() {
        return Ok(whole.into());
    }
    if depth == MAX_QUOTIENTS || rest.bits() > base.bits().max(8) {
        return Err(Failure::Unsupported("a logarithm cannot be held exactly"));
    }
    Ok(Number::from(whole) + ratio(&rest, base, depth + 1, budget)?.inverse())
}

/// A number with the same floor and the same ceiling as a logarithm or a root.
pub(super) fn stand_in(function: Builtin, arguments: &[Number], budget: &mut Budget) -> Result<Number, Failure> {
    let half = Number::from(2).inverse();
    if function == Builtin::Log {
        let [sign, base, x] = oriented(arguments, budget)?;
        let (whole, rest) = split(&base, x, budget)?;
        return Ok(sign * if rest.is_one() { whole.into() } else { half + Number::from(whole) });
    }
    match builtin(function, arguments, budget) {
        // Such a root is defined, and is no integer.
        Err(Failure::Unsupported(_)) => {
            let order = arguments[0].to_i64().and_then(|n| u32::try_from(n).ok()).ok_or(Limit::Digits)?;
            let size = half + Number::from(arguments[1].abs().floor().numerator().nth_root(order));
            Ok(if arguments[1].sign().is_lt() { -size } else { size })
        }
        outcome => outcome,
    }
}
