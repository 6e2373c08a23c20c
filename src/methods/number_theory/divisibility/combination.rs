//! A divisor of two numbers divides their combinations.

use itertools::Itertools;
use num_integer::Integer;

use super::{Argument, Multiple, quotient, stuck};
use crate::algebra::Poly;
use crate::kernel::Axiom;
use crate::logic::{Formula, Term};
use crate::solver::tidy::times;
use crate::solver::working::{Block, bracketed, prose};
use crate::solver::{Lemma, Prover, Search};

/// `times * known + divisor * whole + part`, where the divisor divides `known` and `part`.
pub(super) struct Combination<'a> {
    pub divisor: &'a Term,
    pub times: Term,
    pub known: &'a Term,
    pub whole: Term,
    pub part: Term,
}

impl Combination<'_> {
    /// Lemmas by which the divisor divides `term`, which the equations show to equal the combination.
    pub fn lemmas(&self, prover: &mut Prover, given: &Formula, term: &Term, equations: &[Lemma]) -> Search<[Lemma; 4]> {
        let Self { divisor, times, known, whole, part } = self;
        let total = times * *known + *divisor * whole + part;
        let equal = prover.establish(given, &term.equals(&total), equations)?;
        let alike = prover.rewrite(term, &total, |x| Formula::Divides((*divisor).clone(), x.clone()))?;
        let with = [("c", times), ("x", *known), ("g", whole), ("y", part), ("d", *divisor)];
        let rule = combination_rule(prover, divisor)?;
        let rule = prover.instance(&rule, &with.map(|(name, value)| (name.into(), value.clone())).into())?;
        Ok([equal, alike, rule, integers(prover, given, &[times, whole, divisor])?])
    }
}

pub(super) fn integers(prover: &mut Prover, given: &Formula, terms: &[&Term]) -> Search<Lemma> {
    let claim = Formula::all(terms.iter().map(|term| term.integer()));
    if let Some(lemma) = prover.attempt(given, &claim, &[])? {
        return Ok(lemma);
    }
    prover.study(given, &claim)?;
    prover.prove(&given.implies(claim), &[])
}

/// One known multiple of a number, scaled, differs from the dividend by a plain multiple.
/// This is how a factor prime to the modulus is cancelled.
pub(super) fn by_scaling(
    prover: &mut Prover,
    given: &Formula,
    known: &[Multiple],
    wanted: &Multiple,
) -> Search<Argument> {
    let Multiple { divisor, dividend } = wanted;
    let (d, f) = (prover.poly(divisor)?, prover.poly(dividend)?);
    let modulus = d.to_i64().filter(|&modulus| modulus > 1).map(i128::from).ok_or_else(stuck)?;
    for multiple in known {
        let x = prover.poly(&multiple.dividend)?;
        if prover.poly(&multiple.divisor)? != d {
            continue;
        }
        let scales = x.terms().iter().filter_map(|(monomial, a)| {
            let b = f.terms().iter().find(|(other, _)| other == monomial)?.1.to_i64()?;
            let bezout = i128::from(a.to_i64()?).extended_gcd(&modulus);
            let scale = (bezout.x * i128::from(b) / bezout.gcd).rem_euclid(modulus);
            Some(Poly::from(if 2 * scale > modulus { scale - modulus } else { scale } as i64))
        });
        let Some((c, g)) = scales.into_iter().find_map(|c| quotient(&(&f - &c * &x), &d).map(|g| (c, g))) else {
            continue;
        };
        let (times, whole) = (prover.term(&c), prover.term(&g));
        let equation = dividend.equals(regroup([(&times, &multiple.dividend), (divisor, &whole)]));
        let combination = Combination { divisor, times, known: &multiple.dividend, whole, part: 0.into() };
        let lemmas = combination.lemmas(prover, given, dividend, &[])?;
        let opening = prose![
            "We know that ",
            divisor,
            " divides ",
            &multiple.dividend,
            ", so it divides each part on the right of"
        ];
        let lemma = prover.prove(&given.implies(wanted.formula()), &lemmas)?;
        return Ok((lemma, vec![Block::Paragraph(opening), prover.display(given, &equation, &lemmas[..1])]));
    }
    Err(stuck())
}

/// A sum of two products that keeps their brackets.
pub(super) fn regroup(products: [(&Term, &Term); 2]) -> Term {
    let parts = products
        .into_iter()
        .map(|(factor, term)| times(factor.clone(), term.clone()))
        .filter(|part| !part.is_zero())
        .collect_vec();
    if parts.len() > 1 { bracketed(parts) } else { Term::add_all(parts) }
}

/// If d divides x and y, it divides cx + dg + y. A number stands for d in the lemma itself.
fn combination_rule(prover: &mut Prover, divisor: &Term) -> Search<Lemma> {
    let [c, x, g, y] = ["c", "x", "g", "y"].map(Term::variable);
    let d = if divisor.free_variables().is_empty() { divisor.clone() } else { Term::variable("d") };
    let divides = |x: &Term| Formula::Divides(d.clone(), x.clone());
    let (total, unit) = (&c * &x + &d * &g + &y, d.clone() / &d);
    let given = Formula::all([d.integer(), c.integer(), g.integer(), divides(&x), divides(&y)]);
    let lemmas = [
        prover.axiom(Axiom::Integer(&c * (&x / &d) + &g * &unit + &y / &d))?,
        prover.rewrite(&d, &0.into(), |d| (d.clone() / d).integer())?,
        prover.rewrite(&unit, &1.into(), Term::integer)?,
        prover.prove(&d.differs_from(0).implies(unit.equals(1)), &[])?,
        prover.prove(&Formula::all([&d, &x, &y].map(|z| z.equals(0))).implies(total.equals(0)), &[])?,
    ];
    let rule = given.implies(divides(&total));
    let cases = [d.equals(0), d.differs_from(0)].map(|case| prover.conjoin(&case.implies(rule.clone()), &lemmas));
    prover.conjoin(&rule, &cases.into_iter().collect::<Search<Vec<_>>>()?)
}
