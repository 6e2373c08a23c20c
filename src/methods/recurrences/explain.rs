//! The induction for an identity, written out.

use itertools::Itertools;

use super::annihilator::Annihilator;
use super::rewriting::Equations;
use crate::algebra::{Number, Ordered, Poly};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::Lemma;
use crate::solver::induction::Scheme;
use crate::solver::tidy::{plain, times};
use crate::solver::working::{Block, Derivation, Link, Prose, prose};
use crate::solver::{Prover, Search, letter};

/// The difference is written out at each shift only if no line has more terms than this.
const MAX_SHOWN_TERMS: usize = 12;

pub(super) fn induction(
    prover: &mut Prover,
    scheme: &Scheme,
    found: &Annihilator,
    equations: &Equations,
    difference: &Term,
    lemmas: &[Lemma],
) -> Search<Derivation> {
    let (order, last) = (scheme.order, found.coefficients.len());
    let named = prover.define_function(&prover.unused(&["D", "E", "G", "H"]), &scheme.n, difference.clone());
    let names = (0..=order).map(|offset| scheme.shifted(prover, &named, offset)).collect_vec();
    let weight = |c| if difference.contains(is_phi) { in_phi(prover, c) } else { prover.factored(c) };
    let weighted = found.coefficients.iter().zip(&names).rev().filter(|(c, _)| !c.is_zero());
    let links = vec![
        Link::equal(Term::add_all(weighted.map(|(c, name)| times(weight(c), name.clone()))), prose![]),
        Link::equal(0.into(), prose!["by the induction hypothesis"]),
    ];
    let ending = prover.calculation(&scheme.given(), names[last].clone(), links, lemmas);
    if let Some(parts) = part_by_part(prover, scheme, found, equations, difference) {
        let lead = prose!["The left side minus the right, ", &named, ", is a sum of constant multiples of these. So"];
        return Ok([parts, vec![Block::Paragraph(lead), ending]].concat());
    }
    let atoms = found.rows.iter().flat_map(|row| row.variables()).unique();
    let atoms = atoms.map(|var| prover.atom_term(var)).ordered_by(|atom| (atom.to_string().len(), atom.to_string()));
    let kept = atoms.filter(|atom| atom.mentions(&scheme.n) && *atom != scheme.variable()).collect_vec();
    let by = if kept.is_empty() { prose![] } else { prose![" in terms of ", Prose::list(kept, "and")] };
    let mut working = vec![Block::Paragraph(prose![
        "Write ",
        &named,
        " for the left side minus the right. Use the recurrence to write ",
        if last > 2 { prose![&names[0], " to ", &names[last]] } else { Prose::list(&names, "and") },
        by,
        "."
    ])];
    if found.rows.iter().all(|row| row.terms().len() <= MAX_SHOWN_TERMS) {
        for (name, row) in names.iter().zip(&found.rows) {
            let term = prover.spell_out(name);
            let row = if difference.contains(is_phi) { in_phi(prover, row) } else { prover.term(row) };
            let lemma = equations.conclude(prover, &term, &row)?;
            working.push(prover.display(&scheme.scope(), &name.equals(row), &[lemma]));
        }
    }
    working.extend([Block::Paragraph(prose!["Comparing coefficients shows that"]), ending]);
    if difference.contains(is_phi) {
        let phi = Term::call(Builtin::Phi, []);
        let roots = [(Number::phi(), phi.clone()), (Number::one() - Number::phi(), Term::from(1) - phi)];
        let mut spell =
            |term: &Term| roots.iter().fold(term.clone(), |term, (root, name)| term.swap(&root.into(), name));
        working.iter_mut().for_each(|block| block.respell(&mut spell));
    }
    Ok(working)
}

fn is_phi(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Phi, _))
}

/// A polynomial with each coefficient as a + b phi, where it is one.
fn in_phi(prover: &Prover, poly: &Poly) -> Term {
    let phi = Number::phi();
    let surd = |x: &Number| x - &Number::from(x.rational_part().clone());
    Term::add_all(poly.terms().iter().map(|(monomial, c)| {
        let b = surd(c) / surd(&phi);
        let coefficient = match b.as_rational() {
            Some(_) if !b.is_zero() => {
                let sign = Number::from(if b.sign().is_lt() { -1 } else { 1 });
                let size = times((&(&b * &sign)).into(), Term::call(Builtin::Phi, []))
                    + Term::from(&((c - &(&b * &phi)) * &sign));
                if sign.is_one() { size } else { Term::Neg(size.into()) }
            }
            _ => c.into(),
        };
        times(coefficient, prover.term(&Poly::term(monomial.clone(), Number::one())))
    }))
}

/// What phi is, for a claim that has it.
pub(super) fn golden_ratio(prover: &mut Prover, claim: &Formula) -> Search<Derivation> {
    if !claim.contains(is_phi) {
        return Ok(Vec::new());
    }
    let phi = Term::call(Builtin::Phi, []);
    let value = prover.line(&Formula::Truth(true), &phi.equals(&Number::phi()), &[])?;
    let square = prover.line(&Formula::Truth(true), &phi.pow(2).equals(&phi + 1), &[])?;
    Ok(vec![Block::Paragraph(prose!["Here ", value, " is the golden ratio, for which ", square, "."])])
}

/// Where the difference is made of sequences and powers of surds that each obey its recurrence, the lines that say so.
fn part_by_part(
    prover: &mut Prover,
    scheme: &Scheme,
    found: &Annihilator,
    equations: &Equations,
    difference: &Term,
) -> Option<Derivation> {
    let (n, last) = (&scheme.n, found.coefficients.len());
    let mut parts = Vec::new();
    difference.walk(&mut |part| {
        let is_part = matches!(part, Term::Pow(..) | Term::Apply(_) | Term::Call(Builtin::Fib | Builtin::Lucas, _));
        parts.extend((is_part && part.mentions(n) && !parts.contains(part)).then(|| part.clone()));
    });
    let is_surd = |x: &Term| is_phi(x) || matches!(x, Term::Call(Builtin::Sqrt, _));
    parts.iter().find(|part| matches!(part, Term::Pow(base, _) if base.contains(is_surd)))?;
    let letters = parts
        .iter()
        .enumerate()
        .fold(difference.clone(), |rest, (place, part)| rest.swap(part, &(&letter(place)).into()));
    let linear = prover.poly(&letters).ok()?;
    let is_linear =
        linear.terms().len() == parts.len() && linear.terms().iter().all(|(monomial, _)| monomial.degree() == 1);
    (is_linear && !letters.mentions(n)).then_some(())?;
    let (mut roots, mut lines) = (Vec::new(), Vec::new());
    for part in &parts {
        let shifts = (0..=last as i64).map(|offset| scheme.shifted(prover, part, offset)).collect_vec();
        let earlier = found.combination(prover, &shifts);
        let lemma = equations.conclude(prover, &shifts[last], &earlier).ok()?;
        lines.push(prover.line(&scheme.scope(), &shifts[last].equals(earlier), &[lemma]).ok()?.into());
        if let Term::Pow(base, exponent) = part {
            prover.poly(&(&**exponent - n)).ok()?.as_constant()?;
            let powers = (0..=last as i64).map(|k| plain(&base.pow(k))).collect_vec();
            let equation = powers[last].equals(plain(&found.combination(prover, &powers)));
            roots.push(prover.line(&Formula::Truth(true), &equation, &[]).ok()?);
        }
    }
    let lead = prose!["Since ", Prose::list(roots, "and"), ", each part of the claim obeys the same recurrence:"];
    Some([vec![Block::Paragraph(lead)], lines].concat())
}
