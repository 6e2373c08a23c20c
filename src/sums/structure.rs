//! The shape of 1^k + ... + n^k: its fixed factors, and Faulhaber's form in N = n(n + 1)/2.

use num_bigint::BigInt;

use super::board::Board;
use super::polynomial::Summand;
use crate::algebra::{Dense, Poly, Var};
use crate::derivation::{Block, Section, prose};
use crate::prover::{GaveUp, Search};
use crate::syntax::Term;

/// For k >= 2. `call` is the name of `sum` on the board.
pub(super) fn describe(board: &mut Board, summand: &Summand, call: &Term, sum: &Poly) -> Search<Section> {
    let (n, is_even) = (Term::from(&summand.n), summand.degree().is_multiple_of(2));
    let odd_factor = if is_even { Term::from(2) * &n + 1 } else { 1.into() };
    let letter = board.unused(&["N", "M", "T"]);
    let quotient = sum.divide(&board.prover.poly(&odd_factor)?);
    let form = quotient.and_then(|quotient| in_triangular(&quotient, summand.var, board.prover.variable(&letter)));
    let form = form.ok_or_else(|| GaveUp::Stuck("the power sum lacks Faulhaber's form".into()))?;
    let form = match board.prover.factored(&form) {
        Term::Div(numerator, denominator) => &odd_factor * &*numerator / &*denominator,
        form => &odd_factor * form,
    };
    let triangular = &n * (&n + 1) / 2;
    // N or N^2 is a factor of the form, so this one identity also proves the fixed factors.
    board.prover.show_identity(board.spell_out(call), form.replace(&letter, &triangular));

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
    Ok(Section { title, body: vec![Block::Display(call.equals(form))] })
}

/// `poly` as a polynomial in `triangular` = n(n + 1)/2, by repeated division by n^2 + n.
fn in_triangular(poly: &Poly, n: Var, triangular: Var) -> Option<Poly> {
    let Dense { numerators: mut rest, denominator } = Dense::from_poly(poly, n)?;
    let mut numerators = Vec::new();
    while !rest.is_empty() {
        for k in (2..rest.len()).rev() {
            let (lower, upper) = rest.split_at_mut(k);
            lower[k - 1] -= &upper[0];
        }
        let mut remainder = rest.drain(..rest.len().min(2));
        numerators.push(remainder.next()? << numerators.len());
        if remainder.any(|linear| linear != BigInt::ZERO) {
            return None;
        }
    }
    Some(Dense { numerators, denominator }.to_poly(triangular))
}
