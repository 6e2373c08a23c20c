//! Small clean-ups that keep the shape of a term.

use itertools::Itertools;

use crate::algebra::{Number, Poly};
use crate::kernel::Atom;
use crate::logic::{Name, Term};
use crate::solver::Prover;
use crate::solver::tidy::{fraction, sum_from_plus};

/// `term` at a value of `index`, with each polynomial in it collected and each constant worked out.
pub(super) fn at(prover: &mut Prover, term: &Term, index: &Name, value: impl Into<Term>) -> Term {
    positive_first(&neaten(prover, &term.replace(index, value)))
}

/// `term` with n - k + 1 for -k + n + 1.
pub(crate) fn positive_first(term: &Term) -> Term {
    match term.map_children(&mut positive_first) {
        Term::Add(parts) => sum_from_plus(parts.to_vec()),
        other => other,
    }
}

fn polynomial(prover: &mut Prover, term: &Term) -> Option<Poly> {
    let poly = prover.poly(term).ok()?;
    poly.variables().into_iter().all(|var| matches!(prover.atom(var), Atom::Variable(_))).then_some(poly)
}

fn neaten(prover: &mut Prover, term: &Term) -> Term {
    match (polynomial(prover, term), term) {
        (Some(poly), _) if poly.degree() <= 1 && poly.content().is_integer() => prover.term(&poly),
        (Some(poly), Term::Add(_)) => prover.term(&poly),
        (Some(poly), _) => prover.factored(&poly),
        (None, Term::Add(parts)) => Term::add_all(parts.iter().map(|part| neaten(prover, part))),
        (None, Term::Neg(size)) => -neaten(prover, size),
        (None, Term::Mul(factors)) => {
            let (mut coefficient, mut rest) = (Poly::one(), Vec::new());
            for factor in factors.iter() {
                match polynomial(prover, factor) {
                    Some(poly) => coefficient = coefficient * poly,
                    None => rest.push(neaten(prover, factor)),
                }
            }
            fraction(prover.factored(&coefficient), Term::mul_all(rest), 1.into())
        }
        (None, Term::Div(top, bottom)) => {
            let below = match polynomial(prover, bottom) {
                Some(poly) if matches!(**bottom, Term::Mul(_)) => prover.factored(&poly),
                _ => neaten(prover, bottom),
            };
            fraction(neaten(prover, top), 1.into(), below)
        }
        (None, _) => term.map_children(&mut |child| neaten(prover, child)),
    }
}

/// `term` with 1 for (-1)^(2n), -1 for (-1)^(2n + 1), and so on.
pub(crate) fn with_known_signs(prover: &mut Prover, term: &Term) -> Term {
    match term {
        Term::Series(_) => term.clone(),
        Term::Pow(base, exponent)
            if **base == Term::from(-1)
                && let Some(poly) = polynomial(prover, exponent).filter(|poly| poly.degree() > 0)
                && let Some(constant) = poly.constant_term().to_i64()
                && (poly - Poly::from(constant)).scale(&Number::from(2).inverse()).content().is_integer() =>
        {
            Term::from(if constant % 2 == 0 { 1 } else { -1 })
        }
        _ => term.map_children(&mut |child| with_known_signs(prover, child)),
    }
}

/// `term` without the powers that only seem to depend on `index`, as x^k*x^(n - k) and (-1)^(2k) do.
pub(super) fn without_idle_powers(prover: &mut Prover, term: &Term, index: &Name) -> Term {
    let term = with_known_signs(prover, term).map_children(&mut |child| match child {
        Term::Series(_) => child.clone(),
        _ => without_idle_powers(prover, child, index),
    });
    match &term {
        Term::Mul(factors) => {
            for ((i, first), (j, second)) in factors.iter().enumerate().tuple_combinations() {
                if let (Term::Pow(base, a), Term::Pow(other, b)) = (first, second)
                    && base == other
                    && a.mentions(index)
                    && let exponent = neaten(prover, &(&**a + &**b))
                    && !exponent.mentions(index)
                {
                    let rest = factors.iter().enumerate().filter(|(place, _)| ![i, j].contains(place));
                    return Term::mul_all(rest.map(|(_, factor)| factor.clone())) * base.pow(exponent);
                }
            }
            term
        }
        _ => term,
    }
}
