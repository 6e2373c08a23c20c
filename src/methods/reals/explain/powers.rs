//! Taking the roots out of a term by raising to powers, one root at a time.

use super::super::atoms::{Parts, Radical, radicals, reduced};
use super::line;
use crate::algebra::{Poly, Var};
use crate::logic::{Formula, Term};
use crate::solver::working::{Block, Derivation, Prose, bracketed, prose};
use crate::solver::{Prover, Search};

/// A longer polynomial is not written out.
const MAX_TERMS: usize = 16;

pub(in super::super) fn power_name(order: u32) -> String {
    match order {
        2 => "square".to_owned(),
        3 => "cube".to_owned(),
        _ if (11..14).contains(&(order % 100)) => format!("{order}th power"),
        _ => format!("{order}{} power", ["th", "st", "nd", "rd"].get(order as usize % 10).unwrap_or(&"th")),
    }
}

/// What is compared, and the term whose sign tells.
fn comparison(prover: &Prover, split: &Parts) -> (Prose, Term) {
    let prime = i64::from(split.prime);
    if let [u, v] = &split.parts[..] {
        let (u, v) = (prover.term(u), prover.term(&-v));
        let proviso = if prime == 2 { ", where they have the same sign," } else { "" };
        let words = prose!["Compare ", &u, " with ", &v, proviso, format!(" by their {}s:", power_name(split.prime))];
        return (words, u.pow(prime) - v.pow(prime));
    }
    let terms = Vec::from_iter(split.parts.iter().map(|part| prover.term(part)));
    let product = Term::Mul([3.into()].into_iter().chain(terms.iter().cloned()).collect());
    let words =
        prose!["A sum of three unequal terms has the sign of the sum of their cubes less 3 times their product:"];
    (words, bracketed(terms.iter().map(|term| term.pow(3)).chain([-product])))
}

/// The working, and a polynomial with no root in it that is 0 wherever this one is, if the working ends at one.
pub(super) fn remove_roots(
    prover: &mut Prover,
    x: Option<Var>,
    given: &Formula,
    poly: &Poly,
) -> Search<(Derivation, Option<Poly>)> {
    let (mut working, mut poly, mut is_whole) = (Vec::new(), poly.clone(), true);
    loop {
        let numerator = prover.quotient(&poly)?.numerator;
        poly = reduced(prover, &numerator)?;
        let Some(radical) = Radical::outermost(prover, &poly) else { return Ok((working, is_whole.then_some(poly))) };
        let (exponent, rest) = radical.factor_out(&poly);
        if exponent > 0 {
            let factor = prover.term(&Poly::from(radical.var).pow(exponent));
            working.push(Block::Paragraph(prose!["Take out the factor ", factor, "."]));
            (poly, is_whole) = (rest, false);
            continue;
        }
        let Some(mut split) = radical.parts(&poly) else { return Ok((working, None)) };
        let is_turned = split.parts[0].leading_coefficient().sign().is_lt();
        split.parts.iter_mut().filter(|_| is_turned).for_each(|part| *part = -&*part);
        let norm = split.norm(prover)?;
        poly = reduced(prover, &norm)?;
        if poly.terms().len() > MAX_TERMS {
            working.push(Block::Paragraph(prose!["Raising to powers takes out the roots, in lines too long to show."]));
            return Ok((working, None));
        }
        let (words, term) = comparison(prover, &split);
        let is_last = radicals(prover, &poly).is_empty() && poly.degree() > 0;
        let value = if is_last { prover.tidy(&prover.term(&poly))? } else { prover.term(&poly) };
        working.extend([Block::Paragraph(words), line(prover, x, given, &term.equals(value))?.into()]);
    }
}
