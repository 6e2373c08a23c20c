//! Gosper's algorithm, with the unknown multiples that Zeilberger's algorithm adds to it.
//! See Petkovšek, Wilf and Zeilberger, "A = B", chapters 5 and 6.

use itertools::Itertools;

use super::{combine, compare_coefficients, shift};
use crate::algebra::{Number, Poly, Quotient, Var};
use crate::solver::shifts::MAX_GAP;

/// The largest degree of the unknown polynomial.
const MAX_DEGREE: i64 = 40;
/// The same where its coefficients can be found one by one.
const MAX_TRIANGULAR_DEGREE: i64 = 300;
/// How far to look for a common factor when the roots depend on parameters.
const BLIND_SHIFTS: i64 = 8;

/// A ratio as a(k)/b(k) times c(k + 1)/c(k), where a(k) and b(k + h) are coprime for each natural h.
pub(crate) struct NormalForm {
    pub a: Poly,
    pub b: Poly,
    pub c: Poly,
    /// Whether every h was ruled out.
    is_certain: bool,
}

/// With T = `certificate` * h, the term is T(k + 1) - T(k) plus the `multiples` of the others.
pub(crate) struct Telescoped {
    pub certificate: Quotient,
    pub multiples: Vec<Quotient>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Failure {
    /// No hypergeometric T exists, for general values of the parameters.
    Impossible,
    TooLarge,
}

impl NormalForm {
    pub fn of(ratio: &Quotient, k: Var) -> Option<Self> {
        let (mut a, mut b, mut c) = (ratio.numerator.clone(), ratio.denominator.clone(), Poly::one());
        let factors = |poly: &Poly| {
            poly.factor().factors.into_iter().map(|factor| factor.base).filter(|f| f.degree_in(k) > 0).collect_vec()
        };
        let (mut shifts, mut is_certain) = (Vec::new(), true);
        for (f, g) in factors(&a).iter().cartesian_product(&factors(&b)) {
            // With no linear factor left, a rational polynomial of degree up to 3 is irreducible.
            let degrees = [f.degree_in(k), g.degree_in(k)];
            let is_numeric = f.variables().len() == 1 && g.variables().len() == 1;
            let has_no_root = is_numeric && is_searched_for_roots(f) && is_searched_for_roots(g);
            if degrees == [1, 1] || (has_no_root && (degrees.contains(&1) || degrees.iter().all(|&d| d <= 3))) {
                shifts.extend(distance(f, g, k));
            } else {
                let bound = radius(f, k).zip(radius(g, k)).map(|(r, s)| r + s);
                is_certain &= bound.is_some();
                let reach = bound.unwrap_or(if is_numeric { MAX_GAP } else { BLIND_SHIFTS });
                shifts.extend(distance(f, g, k).into_iter().chain(0..=reach));
            }
        }
        for h in shifts.into_iter().sorted().dedup() {
            let common = a.gcd(&shift(&b, k, h));
            if common.degree_in(k) > 0 {
                (h <= MAX_GAP).then_some(())?;
                (a, b) = (a.divide(&common)?, b.divide(&shift(&common, k, -h))?);
                c = (1..=h).fold(c, |c, j| c * shift(&common, k, -j));
            }
        }
        Some(Self { a, b, c, is_certain })
    }
}

/// Factoring finds the linear factors only of a rational polynomial with small coefficients.
fn is_searched_for_roots(poly: &Poly) -> bool {
    poly.terms().iter().all(|(_, c)| c.to_i64().is_some_and(|c| c.unsigned_abs() < 1 << 20))
}

/// The only natural h for which g(k + h) can be a multiple of f(k).
fn distance(f: &Poly, g: &Poly, k: Var) -> Option<i64> {
    let degree = f.degree_in(k);
    let ([.., f1, f0], [.., g1, g0]) = (&f.coefficients_in(k)[..], &g.coefficients_in(k)[..]) else { return None };
    let h = (f1 * g0 - g1 * f0).divide(&(f0 * g0 * Poly::from(i64::from(degree))))?.as_constant()?;
    (degree == g.degree_in(k) && h.is_integer() && h.sign().is_ge()).then(|| h.to_i64().unwrap_or(i64::MAX))
}

/// Cauchy's bound on the size of the roots, if it is small.
fn radius(poly: &Poly, k: Var) -> Option<i64> {
    let sizes = poly.coefficients_in(k).into_iter().map(|c| Some(c.as_constant()?.abs()));
    let mut sizes = sizes.collect::<Option<Vec<_>>>()?;
    let leading = sizes.pop()?;
    (1..=MAX_GAP / 2).find(|&r| sizes.iter().rev().fold(leading.clone(), |x, c| x * Number::from(r) - c).sign().is_gt())
}

/// The largest degree that x can have, if a(k)x(k + 1) - b(k)x(k) has the degree `right`.
fn degree_bound(a: &Poly, b: &Poly, right: i64, k: Var) -> i64 {
    let (difference, degree) = (a - b, a.degree_in(k).max(b.degree_in(k)));
    if !difference.is_zero() && difference.degree_in(k) == degree {
        return right - i64::from(degree);
    }
    // The leading terms cancel, and for one degree of x so do the next.
    let next = degree.checked_sub(1).and_then(|d| difference.coefficients_in(k).get(d as usize).cloned());
    let special = a.coefficients_in(k).last().and_then(|leading| (-next.unwrap_or_default()).divide(leading)?.to_i64());
    (right - i64::from(degree) + 1).max(special.unwrap_or(-1))
}

/// Sums `term` * h, less some multiples of the `others` * h, where h(k + 1)/h(k) is `ratio`.
/// The multiples are free of `k`, and are 0 where they can be.
pub(crate) fn telescope(ratio: &Quotient, term: &Quotient, others: &[Quotient], k: Var) -> Result<Telescoped, Failure> {
    telescope_over(ratio, term, others, k, &[[Poly::one().into(), Poly::one().into()]])
}

/// The same where the terms have a factor such as fib(k). The certificate is a combination of the `basis`, in which
/// each member stands beside its value at k + 1. The first is 1 if there is no other.
pub(crate) fn telescope_over(
    ratio: &Quotient,
    term: &Quotient,
    others: &[Quotient],
    k: Var,
    basis: &[[Quotient; 2]],
) -> Result<Telescoped, Failure> {
    let all = || std::iter::once(term).chain(others);
    let common = common_denominator(all());
    let ratio = Quotient::new(&ratio.numerator * &common, &ratio.denominator * shift(&common, k, 1));
    let NormalForm { a, b, c, is_certain } = ratio.and_then(|r| NormalForm::of(&r, k)).ok_or(Failure::TooLarge)?;
    let b = shift(&b, k, -1);
    let sides = all().map(|f| &f.numerator * common.divide(&f.denominator).unwrap_or_default() * &c).collect_vec();

    let right = sides.iter().map(|side| side.degree_in(k)).max().unwrap_or(0).into();
    let degree = degree_bound(&a, &b, right, k);
    let failure = if is_certain { Failure::Impossible } else { Failure::TooLarge };
    let scale = Quotient::new(b.clone(), c * common).ok_or(Failure::TooLarge)?;
    let is_triangular = others.is_empty() && basis.len() == 1 && degree + i64::from((&a - &b).degree_in(k)) == right;
    if is_triangular && (MAX_DEGREE / 2..=MAX_TRIANGULAR_DEGREE).contains(&degree) && a != b {
        let certificate = from_the_top(&a, &b, &sides[0], degree as u32, k).ok_or(Failure::TooLarge)? * scale;
        return Ok(Telescoped { certificate, multiples: Vec::new() });
    }
    let degree = degree + i64::from(basis.len() > 1);
    if degree > MAX_DEGREE {
        return Err(Failure::TooLarge);
    }
    let below = common_denominator(basis.iter().flatten());
    let cleared = |x: &Quotient| &x.numerator * below.divide(&x.denominator).unwrap_or_default();
    let (mut members, mut columns) = (Vec::new(), Vec::new());
    for (j, [now, next]) in (0..=degree).cartesian_product(basis) {
        let power = Poly::from(k).pow(j as u32);
        let member = &power * cleared(now);
        columns.push(&a * shift(&power, k, 1) * cleared(next) - &b * &member);
        members.push(member);
    }
    columns.extend(sides[1..].iter().map(|side| side * &below));
    let variables = basis.iter().flatten().flat_map(|x| x.numerator.variables()).chain([k]);
    let variables = variables.unique().collect_vec();
    let mut unknowns = compare_coefficients(&columns, &(&sides[0] * &below), &variables).ok_or(failure)?;
    let multiples = unknowns.split_off(members.len());
    let certificate = (combine(&unknowns, &members) * scale).over(&below.into()).ok_or(Failure::TooLarge)?;
    Ok(Telescoped { certificate, multiples })
}

pub(crate) fn common_denominator<'a>(fractions: impl Iterator<Item = &'a Quotient>) -> Poly {
    fractions.fold(Poly::one(), |lcm, f| {
        let missing = f.denominator.divide(&lcm.gcd(&f.denominator)).unwrap_or_default();
        lcm * missing
    })
}

/// Solves a(k)x(k + 1) - b(k)x(k) = `right` from the highest power down, where the leading terms do not cancel.
fn from_the_top(a: &Poly, b: &Poly, right: &Poly, degree: u32, k: Var) -> Option<Quotient> {
    let (leading, excess) = ((a - b).coefficients_in(k).pop()?, (a - b).degree_in(k));
    let denominator = leading.pow(degree + 1);
    let (mut rest, mut x) = (right * &denominator, Poly::zero());
    let (mut next, step) = (shift(&Poly::from(k).pow(degree), k, 1), Poly::from(k) + Poly::one());
    for j in (0..=degree).rev() {
        let top = rest.coefficients_in(k).get((j + excess) as usize).cloned().unwrap_or_default();
        let (c, power) = (top.divide(&leading)?, Poly::from(k).pow(j));
        rest = rest - &c * (a * &next - b * &power);
        x = x + c * power;
        next = next.divide(&step).unwrap_or_default();
    }
    Quotient::new(x, denominator).filter(|_| rest.is_zero())
}
