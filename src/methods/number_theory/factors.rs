//! Writes a polynomial as a product of two, with Kronecker's method for factors that are not linear.

use itertools::{Itertools, iproduct};

use crate::algebra::{Factor, Monomial, Number, Poly};
use crate::logic::Term;

/// Coefficients and values are factored up to this size.
const MAX_VALUE: i64 = 100_000;
const MAX_CANDIDATES: usize = 50_000;
const MAX_DEGREE: u32 = 12;

/// Pairs of polynomials with integer coefficients whose product is `poly`, each with both choices of sign.
pub(super) fn halves(poly: &Poly) -> Vec<[Poly; 2]> {
    if poly.degree() < 2 || poly.degree() > MAX_DEGREE || poly.terms().len() > 40 {
        return Vec::new();
    }
    let bases = poly.factor().factors.into_iter().map(|Factor { base, .. }| base).collect_vec();
    let deeper = bases.iter().filter_map(kronecker).collect_vec();
    let pairs = bases.into_iter().chain(deeper).filter_map(|d| Some([poly.divide(&d)?, d]));
    let proper = pairs.filter(|[e, _]| e.degree() > 0 && e.terms().iter().all(|(_, c)| c.is_integer()));
    proper.flat_map(|[e, d]| [[d.clone(), e.clone()], [-d, -e]]).collect()
}

/// The term with 8^n written as (2^n)^3, so that it is a polynomial in fewer powers.
pub(super) fn with_least_bases(term: &Term) -> Term {
    if let Term::Pow(base, n) = term
        && let (Some(base @ 2..=MAX_VALUE), None) = (base.as_rational().and_then(|x| x.to_i64()), n.as_rational())
    {
        let counts = super::prime_factors(base).into_iter().dedup_with_count();
        return Term::mul_all(counts.map(|(count, p)| Term::from(p).pow(&**n).pow(count as i64)));
    }
    term.map_children(&mut with_least_bases)
}

fn divisors(n: i64) -> Vec<i64> {
    (1..=n.abs()).filter(|d| n % d == 0).flat_map(|d| [d, -d]).collect()
}

fn value(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().rev().fold(0, |value, c| value * x + c)
}

/// A quadratic or cubic factor of a polynomial in one variable, or of a form in two. Its values divide those of `poly`.
fn kronecker(poly: &Poly) -> Option<Poly> {
    let is_form = poly.terms().iter().map(|(monomial, _)| monomial.degree()).all_equal();
    let (x, y) = match poly.variables()[..] {
        [x] => (x, None),
        [x, y] if is_form => (x, Some(y)),
        _ => return None,
    };
    let single = y.map_or_else(|| poly.clone(), |y| poly.substitute(y, &Poly::one()));
    let small = |c: &Poly| c.to_i64().filter(|c| c.unsigned_abs() <= MAX_VALUE as u64);
    let own: Vec<_> = single.coefficients_in(x).iter().map(small).collect::<Option<_>>()?;
    if own.len() < 5 {
        return None;
    }
    let [last, first, at_one, at_minus_one] =
        [own[0], own[own.len() - 1], value(&own, 1), value(&own, -1)].map(divisors);
    let ends = iproduct!(first.iter().filter(|a| **a > 0), &last, &at_one);
    let quadratics = ends.clone().map(|(&a, &c, &s)| vec![c, s - a - c, a]);
    let cubics = iproduct!(ends, &at_minus_one).map(|((&a, &d, &s), &t)| vec![d, (s - t) / 2 - a, (s + t) / 2 - d, a]);
    let is_likely = |factor: &Vec<i64>| {
        let divides = |x| value(&own, x).checked_rem(value(factor, x)) == Some(0);
        2 * factor.len() <= own.len() + 1 && [2, -2, 3, -3].into_iter().all(divides)
    };
    quadratics.chain(cubics).take(MAX_CANDIDATES).filter(is_likely).find_map(|factor| {
        let monomial = |k: u32| {
            let rest = y.map_or(Poly::one(), |y| Poly::from(y).pow(factor.len() as u32 - 1 - k));
            rest.times_term(&Monomial::power(x, k), &Number::from(factor[k as usize]))
        };
        Some((0..factor.len() as u32).map(monomial).sum()).filter(|factor| poly.divide(factor).is_some())
    })
}
