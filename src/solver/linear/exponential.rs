//! Sums of polynomials times powers: reading them from a normal form, and writing them as a textbook does.

use itertools::Itertools;

use super::equation::{Mode, Part, origin};
use crate::algebra::{Number, Order, Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Name, Term};
use crate::solver::tidy::{sum_from_plus, times};
use crate::solver::{Prover, Search};

/// The highest power of n, and the greatest multiple of n in an exponent.
const MAX_POWER: u32 = 24;

/// `poly` as a sum of modes in `n`, if it is one.
pub(crate) fn read(prover: &mut Prover, poly: &Poly, n: &Name, start: u32) -> Option<Vec<Part<Poly>>> {
    let index = prover.variable(n);
    let mut parts = Vec::new();
    for (monomial, c) in poly.terms() {
        let (mut bases, mut constants) = (Vec::new(), vec![Term::from(c)]);
        for &(var, times) in monomial.without(index).powers() {
            let atom = prover.atom_term(var);
            if !atom.mentions(n) {
                constants.push(atom.pow(i64::from(times)));
                continue;
            }
            let (base, exponent) = as_power(prover, var)?;
            let exponent = exponent.scale(&i64::from(times).into());
            let [rest, slope] = exponent.coefficients_in(index).try_into().ok()?;
            let slope = slope.to_i64().filter(|slope| slope.unsigned_abs() <= MAX_POWER.into())?;
            let (first, base) = (i64::from(origin(&base, start)), prover.term(&base));
            constants.push(base.pow(prover.term(&(rest + Poly::from(slope * first)))));
            bases.push(base.pow(slope));
        }
        let (base, constant) = (Term::mul_all(bases), Term::mul_all(constants));
        let mode = Mode { base: prover.poly(&base).ok()?, power: monomial.degree_in(index) };
        if base.mentions(n) || constant.mentions(n) || mode.power > MAX_POWER || mode.base.is_zero() {
            return None;
        }
        parts.push(Part { mode, coefficient: prover.poly(&constant).ok()? });
    }
    Some(parts)
}

/// The base and exponent of a power or of its reciprocal.
pub(crate) fn as_power(prover: &Prover, var: Var) -> Option<(Poly, Poly)> {
    match prover.atom(var) {
        Atom::Power { base, exponent } => Some((base.clone(), exponent.clone())),
        Atom::Inverse(x) => {
            let inner = x.variables().into_iter().find(|&inner| *x == inner.into())?;
            as_power(prover, inner).map(|(base, exponent)| (base, -exponent))
        }
        _ => None,
    }
}

/// `mode` with `coefficient` in front.
pub(crate) fn mode_term(prover: &Prover, coefficient: Term, mode: &Mode, n: &Name, start: u32) -> Term {
    let polynomial = if mode.power == 0 { 1.into() } else { Term::from(n).pow(i64::from(mode.power)) };
    coefficient * polynomial * power(prover, &mode.base, Term::from(n) - i64::from(origin(&mode.base, start)))
}

/// Factored, unless it is a number such as 1 - sqrt(2), which reads best as it stands.
pub(crate) fn coefficient_term(prover: &Prover, quotient: &Quotient) -> Term {
    match quotient.numerator.as_constant().filter(|_| quotient.denominator == Poly::one()) {
        Some(number) if number.components().any(|c| c.sign().is_gt()) => Term::from(&number),
        _ => prover.factored_quotient(quotient),
    }
}

fn power(prover: &Prover, base: &Poly, exponent: Term) -> Term {
    if *base == Poly::one() { 1.into() } else { prover.term(base).pow(exponent) }
}

/// The sum of `parts`, with like powers collected and a shared denominator written once.
pub(crate) fn write(prover: &mut Prover, parts: &[Part<Quotient>], n: &Name, start: u32) -> Search<Term> {
    let parts = parts.iter().filter(|part| !part.coefficient.numerator.is_zero()).collect_vec();
    let mut groups = Vec::new();
    for base in parts.iter().map(|part| &part.mode.base).unique() {
        let terms = parts.iter().filter(|part| part.mode.base == *base).map(|Part { mode, coefficient }| {
            prover.factored_quotient(coefficient) * Term::from(n).pow(i64::from(mode.power))
        });
        let sum = prover.poly(&Term::add_all(terms.collect_vec()))?;
        groups.push((base, prover.quotient(&sum)?));
    }
    let size = |base: &Poly| (base.degree(), *base != Poly::one(), base.as_constant().map(|x| (x.abs(), x)));
    groups.order_by(|(base, _)| std::cmp::Reverse(size(base)));
    let divisors = groups.iter().map(|(_, quotient)| divisor(quotient));
    let shared = divisors.dedup().exactly_one().ok().filter(|_| groups.len() > 1);
    let mut terms = Vec::new();
    for (base, mut quotient) in groups {
        if let Some(shared) = &shared {
            let scale = shared.leading_coefficient() / quotient.denominator.leading_coefficient();
            quotient = Quotient { numerator: quotient.numerator.scale(&scale), denominator: Poly::one() };
        }
        let shift = absorb(base, &mut quotient.numerator) - i64::from(origin(base, start));
        terms.push(match quotient.denominator.degree() {
            0 if *base == Poly::one() && (!terms.is_empty() || shared.is_some()) => prover.term(&quotient.numerator),
            _ => times(coefficient_term(prover, &quotient), power(prover, base, Term::from(n) + shift)),
        });
    }
    Ok(sum_from_plus(terms) / shared.map_or(1.into(), |shared| prover.factored(&shared)))
}

/// What a reader would write below the line: 3 for 2n/3, and sqrt(5) for sqrt(5)/5.
fn divisor(Quotient { numerator, denominator }: &Quotient) -> Poly {
    match numerator.as_constant().map(|x| x.abs().inverse()) {
        Some(surd) if surd.rational_part().is_zero() && surd.components().all(|c| c.is_integer()) => {
            denominator.scale(&surd)
        }
        _ => denominator.scale(&numerator.content().denominator().into()),
    }
}

/// Moves powers of `base` out of `coefficient`, so that 4^n/4 reads 4^(n - 1). Returns how many.
fn absorb(base: &Poly, coefficient: &mut Poly) -> i64 {
    let Some(base) = base.as_constant().filter(|base| base.is_integer() && *base > Number::one()) else { return 0 };
    let mut shift = 0;
    while (Number::from(coefficient.content().denominator()) / &base).is_integer() {
        (*coefficient, shift) = (coefficient.scale(&base), shift - 1);
    }
    let (mut rest, mut count) = (Number::from(coefficient.content()), 0);
    while (&rest / &base).is_integer() {
        (rest, count) = (&rest / &base, count + 1);
    }
    if !rest.is_one() {
        return shift;
    }
    *coefficient = coefficient.scale(&base.pow(count).inverse());
    shift + i64::from(count)
}
