//! A polynomial takes integer values just when it is an integer combination of binomial coefficients.
//! So one polynomial divides another wherever their quotient is such a combination.

use super::combination::Combination;
use super::{Argument, Multiple, has_integer_coefficients, hypothesis, is_tractable, stuck};
use crate::algebra::{Poly, Var};
use crate::kernel::{Atom, Axiom, Goal};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Lemma, Prover, Search};

const MAX_DEGREE: u32 = 100;

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let wanted @ Multiple { divisor, dividend } = &Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let (d, f) = (prover.poly(divisor)?, prover.poly(dividend)?);
    let is_polynomial = f.variables().into_iter().all(|var| matches!(prover.atom(var), Atom::Variable(_)));
    if !is_polynomial || d.degree() == 0 || f.degree() > MAX_DEGREE || !is_tractable(&f) {
        return Err(stuck());
    }
    let q = f.divide(&d).filter(|q| !has_integer_coefficients(q) || !has_integer_coefficients(&d)).ok_or_else(stuck)?;
    let (given, whole) = (hypothesis(prover, goal)?, prover.factored(&q));
    let mut derivation = vec![prover.display(&given, &dividend.equals(divisor * &whole), &[])];
    let mut integers = Vec::new();
    for (poly, term) in [(&q, &whole), (&d, divisor)] {
        let mut facts = Vec::new();
        let form = binomial_form(prover, poly, &poly.variables(), &mut facts)?;
        facts.push(prover.axiom(Axiom::Integer(form.clone()))?);
        integers.push(prover.prove(&given.implies(term.integer()), &facts)?);
        if poly == &q && has_integer_coefficients(poly) {
            derivation.push(Block::Paragraph(prose!["The quotient ", term, " is an integer."]));
        } else if poly == &q {
            let reason = prose![
                "The quotient is an integer, because its differences at 0 give it as a sum of binomial coefficients:"
            ];
            derivation.extend([Block::Paragraph(reason), prover.display(&given, &term.equals(form), &[])]);
        }
    }
    let known = Formula::all([whole.integer(), divisor.integer()]);
    let combination = Combination { divisor, times: 0.into(), known: &0.into(), whole, part: 0.into() };
    let lemmas = [&combination.lemmas(prover, &known, dividend, &[])?[..], &integers].concat();
    Ok((prover.prove(&given.implies(wanted.formula()), &lemmas)?, derivation))
}

/// Newton's forward-difference formula, in one variable after another. `facts` gains that each binomial is an integer.
fn binomial_form(prover: &mut Prover, poly: &Poly, variables: &[Var], facts: &mut Vec<Lemma>) -> Search<Term> {
    if has_integer_coefficients(poly) {
        return Ok(prover.term(poly));
    }
    let (&var, others) = variables.split_first().ok_or_else(stuck)?;
    let (x, mut difference, mut parts) = (prover.atom_term(var), poly.clone(), Vec::new());
    for k in 0..=i64::from(poly.degree_in(var)) {
        let coefficient = binomial_form(prover, &difference.substitute(var, &Poly::zero()), others, facts)?;
        difference = difference.substitute(var, &(Poly::from(var) + Poly::one())) - &difference;
        if k < 2 {
            parts.push(if k == 0 { coefficient } else { coefficient * &x });
        } else if !coefficient.is_zero() {
            facts.push(prover.fact("binomial-of-integer", [("x", x.clone()), ("k", k.into())])?);
            parts.push(coefficient * Term::call(Builtin::Binomial, [x.clone(), k.into()]));
        }
    }
    Ok(Term::add_all(parts))
}
