//! A sum of two powers, such as x^n + 1/x^n, obeys a recurrence whose coefficients are the sum and the
//! product of the bases. These can be integers although the bases are not.

use super::combination::regroup;
use super::remainders::leaf;
use super::{Argument, Multiple, stuck};
use crate::algebra::{Poly, Var};
use crate::kernel::{Atom, Axiom, Goal};
use crate::logic::{Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, prose};
use crate::solver::{Prover, Search};

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let multiple = Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let schemes = Scheme::candidates(prover, goal)?;
    schemes.iter().find_map(|simple| induct(prover, &simple.of_order(2, 0), &multiple).ok()).ok_or_else(stuck)
}

/// The factor by which a power, or its inverse, grows from n to n + 1.
fn ratio(prover: &mut Prover, atom: Var, n: &Name) -> Option<Term> {
    match prover.atom(atom).clone() {
        Atom::Inverse(power) if power.terms().len() == 1 => {
            Some(Term::from(1) / ratio(prover, power.variables()[0], n)?)
        }
        Atom::Power { base, exponent } => {
            let (base, n_var) = (prover.term(&base), prover.variable(n));
            let slope = (exponent.substitute(n_var, &(Poly::from(n_var) + Poly::one())) - exponent).to_i64()?;
            (!base.mentions(n) && (1..=8).contains(&slope.abs())).then(|| base.pow(slope))
        }
        _ => None,
    }
}

fn ratios(prover: &mut Prover, term: &Term, n: &Name) -> Search<Vec<Term>> {
    let mut atoms = prover.poly(term)?.variables();
    atoms.retain(|&atom| prover.atom_term(atom).mentions(n));
    atoms.into_iter().map(|atom| ratio(prover, atom, n).ok_or_else(stuck)).collect()
}

fn induct(prover: &mut Prover, scheme: &Scheme, Multiple { divisor, dividend }: &Multiple) -> Search<Argument> {
    let [a, b] = &ratios(prover, dividend, &scheme.n)?[..] else { return Err(stuck()) };
    let growth = Term::mul_all(ratios(prover, divisor, &scheme.n)?);
    let mut simplified = |term: Term| -> Search<Term> {
        let poly = prover.poly(&term)?;
        let quotient = prover.quotient(&poly)?;
        Ok(if quotient.denominator.degree() == 0 { prover.factored_quotient(&quotient) } else { term })
    };
    let (sum, product) = (simplified((a + b) / &growth)?, simplified(-(a * b) / growth.pow(2))?);
    let scope = scheme.scope();
    let integers = prover.prove(&scope.implies(sum.integer().and(product.integer())), &[])?;
    let [first, second, third] = [0, 1, 2].map(|offset| scheme.shifted(prover, &(dividend / divisor), offset));
    let combination = regroup([(&sum, &second), (&product, &first)]);
    let whole = |term: &Term| leaf(term.clone(), 1);
    let lemmas = [
        prover.establish(&scope, &third.equals(&combination), &[])?,
        prover.rewrite(&third, &combination, Term::integer)?,
        prover.axiom(Axiom::Integer(whole(&sum) * whole(&second) + whole(&product) * whole(&first)))?,
        integers,
    ];
    let integer = scope.and(Formula::all([first.integer(), second.integer()])).implies(third.integer());
    let integer = prover.conjoin(&integer, &lemmas)?;
    let step = prover.prove(&scheme.given().implies(scheme.wanted()), &[integer])?;
    let name = prover.unused(&["g", "u", "w"]);
    let g = prover.define_function(&name, &scheme.n, first);
    let [first, second, third] = [0, 1, 2].map(|offset| scheme.shifted(prover, &g, offset));
    let working = vec![
        Block::Paragraph(prose!["Write ", &g, " for ", dividend / divisor, ". Multiplying out shows that"]),
        prover.display(&scope, &third.equals(regroup([(&sum, &second), (&product, &first)])), &lemmas[..1]),
        Block::Paragraph(prose![
            "By the induction hypothesis ",
            second,
            " and ",
            first,
            " are integers. So are their coefficients, and so is ",
            third,
            "."
        ]),
    ];
    scheme.conclude(prover, &step, working, &[])
}
