//! The shape of 1^k + ... + n^k: its fixed factors, and Faulhaber's form in N = n(n + 1)/2.

use super::polynomial::Summand;
use crate::algebra::{Dense, Poly};
use crate::logic::{Formula, Term};
use crate::solver::working::{Section, prose};
use crate::solver::{GaveUp, Prover, Search};

/// For k >= 2. `call` is the name of `sum` in the working.
pub(super) fn describe(prover: &mut Prover, summand: &Summand, call: &Term, sum: &Poly) -> Search<Section> {
    let (n, is_even) = (Term::from(&summand.n), summand.degree().is_multiple_of(2));
    let odd_factor = if is_even { Term::from(2) * &n + 1 } else { 1.into() };
    let letter = prover.unused(&["N", "M", "T"]);
    let quotient = sum.divide(&prover.poly(&odd_factor)?);
    let form = quotient.and_then(|quotient| Dense::from_poly(&quotient, summand.var)?.in_triangular());
    let form = form.ok_or_else(|| GaveUp::Stuck("the power sum lacks Faulhaber's form".into()))?;
    let form = form.to_poly(prover.variable(&letter));
    let form = match prover.factored(&form) {
        Term::Div(numerator, denominator) => &odd_factor * &*numerator / &*denominator,
        form => &odd_factor * form,
    };
    let triangular = &n * (&n + 1) / 2;
    // N or N^2 is a factor of the form, so this one identity also proves the fixed factors.
    prover.define_constant(&letter, triangular.clone());
    let line = prover.multiplied_out(&Formula::Truth(true), &call.equals(form))?;

    let (parity, factor) = match is_even {
        true => ("even power", &n * (&n + 1) * &odd_factor),
        false => ("odd power above the first", n.pow(2) * (&n + 1).pow(2)),
    };
    let title = prose![
        format!("As for every {parity}, "),
        factor,
        " is a factor. Faulhaber's form, in ",
        Term::from(&letter).equals(triangular),
        ", is:"
    ];
    Ok(Section { title, body: vec![line.into()] })
}
