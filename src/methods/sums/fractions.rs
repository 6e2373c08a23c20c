//! Partial fractions, and the harmonic numbers that sum those which do not telescope.

use itertools::Itertools;

use super::hypergeometric::{Part, compare_coefficients};
use crate::algebra::{Factor, Number, Ordered, Poly, Quotient, Var};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::{Prover, Search};

/// `term` in partial fractions, if there are several.
pub(super) fn partial(prover: &Prover, term: &Quotient, k: Var) -> Option<Term> {
    let Quotient { numerator, denominator } = term;
    let power = |j: u32| Poly::from(k).pow(j);
    let whole = (denominator.degree_in(k)..=numerator.degree_in(k)).map(|j| power(j - denominator.degree_in(k)));
    let mut fractions = whole.rev().map(|top| (top, Poly::one())).collect_vec();
    let factors = denominator.factor().factors.into_iter().ordered_by(|factor| factor.base.constant_term());
    for Factor { base, exponent } in factors {
        let shapes = (1..=exponent).cartesian_product((0..base.degree_in(k)).rev());
        fractions.extend(shapes.map(|(order, j)| (power(j), base.pow(order))));
    }
    let columns = fractions.iter().map(|(top, bottom)| Some(top * denominator.divide(bottom)?));
    let multiples = compare_coefficients(&columns.collect::<Option<Vec<_>>>()?, numerator, &[k])?;
    let parts =
        multiples.into_iter().zip(fractions).filter(|(c, _)| !c.is_zero()).map(|(c, (numerator, denominator))| {
            let part = Part { coefficient: c * Quotient { numerator, denominator }, kernel: Vec::new() };
            super::collected::add_up(prover, vec![part])
        });
    let parts = parts.collect_vec();
    (parts.len() > 1).then(|| Term::add_all(parts))
}

/// A fraction 1/f(k) that is `antidifference` at k + 1, less that at k.
pub(super) struct Reciprocal {
    pub fraction: Quotient,
    pub antidifference: Term,
}

/// One for each factor of `denominator` that harmonic numbers can sum, and whose sign is known `inside` the range.
pub(super) fn reciprocals(
    prover: &mut Prover,
    inside: &Formula,
    denominator: &Poly,
    k: Var,
) -> Search<Vec<Reciprocal>> {
    let mut found = Vec::new();
    let factors = denominator.factor().factors.into_iter().map(|factor| factor.base);
    for f in factors.ordered_by(|f| f.constant_term().abs()).flat_map(|f| [f.clone(), -f]) {
        let [_, slope] = &f.coefficients_in(k)[..] else { continue };
        let harmonic = |x: &Poly| Term::call(Builtin::Harmonic, [prover.term(x)]);
        let before = &f - Poly::one();
        let half = before.scale(&Number::from(2).inverse());
        let antidifference = match slope.to_i64() {
            Some(1) => harmonic(&before),
            Some(-1) => -harmonic(&f),
            // The odd numbers are all the numbers, less the even ones.
            Some(2) if half.content().is_integer() => harmonic(&before) - harmonic(&half) / 2,
            _ => continue,
        };
        if prover.attempt(inside, &prover.term(&before).natural(), &[])?.is_some() {
            found.push(Reciprocal { fraction: Quotient { numerator: Poly::one(), denominator: f }, antidifference });
        }
    }
    Ok(found)
}
