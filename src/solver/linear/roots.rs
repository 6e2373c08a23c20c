//! The roots of a characteristic polynomial, where they are real and need at most square roots.

use itertools::{Itertools, iproduct};

use crate::algebra::{Factor, Number, Order, Poly, Var};

/// The unknown of a characteristic polynomial. No prover ever numbers an atom so high.
pub(crate) const X: Var = Var(1 << 31);
/// Quadratic factors are sought only among the divisors of numbers up to this.
const MAX_DIVIDEND: i64 = 5000;

#[derive(Clone, Debug)]
pub(crate) struct Root {
    pub value: Poly,
    pub multiplicity: u32,
}

/// Why a recurrence was not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unsolved {
    #[error("has complex roots of which no small power is real, and gnomon writes only real numbers")]
    ComplexRoots,
    #[error("has roots that gnomon cannot write with square roots, nor any small power of them")]
    HardRoots,
    #[error("has a root 0")]
    ZeroRoot,
}

/// All the roots of a monic polynomial in `X`, the greatest first.
pub(crate) fn roots(polynomial: &Poly) -> Result<Vec<Root>, Unsolved> {
    let (roots, fault) = plain_roots(polynomial);
    fault.map_or(Ok(roots), Err)
}

/// Those that can be written, and why the others cannot.
pub(crate) fn plain_roots(polynomial: &Poly) -> (Vec<Root>, Option<Unsolved>) {
    let (mut roots, mut fault, mut factors) = (Vec::new(), None, polynomial.factor().factors);
    while let Some(Factor { base, exponent }) = factors.pop() {
        if let Some((quadratic, rest)) = (base.degree_in(X) > 2).then(|| split_off_quadratic(&base)).flatten() {
            factors.extend([quadratic, rest].map(|base| Factor { base, exponent }));
            continue;
        }
        match simple_roots(&base) {
            Ok(values) => roots.extend(values.into_iter().rev().map(|value| Root { value, multiplicity: exponent })),
            Err(reason) => fault = Some(reason),
        }
    }
    roots.reverse();
    roots.order_by(|root| std::cmp::Reverse((root.value.degree(), root.value.as_constant())));
    (roots, fault)
}

/// The roots of a squarefree polynomial in `var` alone, if all are real and need at most square roots.
pub(crate) fn simple_roots_in(factor: &Poly, var: Var) -> Result<Vec<Poly>, Unsolved> {
    simple_roots(&factor.substitute(var, &X.into()))
}

fn simple_roots(factor: &Poly) -> Result<Vec<Poly>, Unsolved> {
    let coefficients = factor.coefficients_in(X);
    let leading = coefficients.last().and_then(Poly::as_constant).ok_or(Unsolved::HardRoots)?;
    match &coefficients.iter().map(|c| c.scale(&leading.inverse())).collect_vec()[..] {
        [_] => Ok(Vec::new()),
        [c, _] => Ok(vec![-c]),
        [c, b, _] => {
            let middle = b.scale(&Number::from(-2).inverse());
            let radius = square_root(&(middle.pow(2) - c))?;
            Ok(vec![&middle + &radius, middle - radius])
        }
        _ => {
            let (quadratic, rest) = split_off_quadratic(factor).ok_or(Unsolved::HardRoots)?;
            Ok([simple_roots(&quadratic)?, simple_roots(&rest)?].concat())
        }
    }
}

fn square_root(square: &Poly) -> Result<Poly, Unsolved> {
    let factored = square.factor();
    if factored.factors.iter().any(|factor| factor.exponent % 2 == 1) {
        return Err(Unsolved::HardRoots);
    }
    if factored.constant.sign().is_lt() {
        return Err(Unsolved::ComplexRoots);
    }
    let constant = factored.constant.as_rational().and_then(Number::sqrt).ok_or(Unsolved::HardRoots)?;
    Ok(factored.factors.iter().fold(constant.into(), |root: Poly, factor| root * factor.base.pow(factor.exponent / 2)))
}

/// Kronecker's method: a factor's values at 0, 1 and -1 divide those of the polynomial.
pub(crate) fn split_off_quadratic(polynomial: &Poly) -> Option<(Poly, Poly)> {
    let whole = polynomial.primitive();
    let divisors = |value: &Poly| {
        let size = value.to_i64()?.checked_abs().filter(|&size| size <= MAX_DIVIDEND)?;
        Some((1..=size).filter(|d| size % d == 0).flat_map(|d| [d, -d]).collect_vec())
    };
    let [at_zero, at_one, at_minus_one] = [0, 1, -1].map(|x| divisors(&whole.substitute(X, &x.into())));
    let (leading, at_minus_one) = (divisors(whole.coefficients_in(X).last()?)?, at_minus_one?);
    iproduct!(leading, at_zero?, at_one?)
        .filter(|&(a, c, sum)| a > 0 && at_minus_one.contains(&(2 * (a + c) - sum)))
        .map(|(a, c, sum)| Poly::from_coefficients(X, &[c, sum - a - c, a].map(Poly::from)))
        .find_map(|quadratic| whole.divide(&quadratic).map(|rest| (quadratic, rest)))
}
