//! A claim about binomials with no sum in it.

use itertools::Itertools;

use super::is_binomial;
use crate::kernel::{Answer, Atom, Goal};
use crate::logic::{Builtin, Formula, Term};
use crate::methods::sums;
use crate::solver::shifts::{Reader, pointwise};
use crate::solver::tidy::minus_last;
use crate::solver::working::{Block, Derivation, Link, link, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, given) = (Prover::new(context), goal.range.formula());
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    if claim.contains(|part| matches!(part, Term::Series(_) | Term::Apply(_))) {
        return Err(GaveUp::stuck("the claim is not an identity between binomials"));
    }
    let lemma = prove_link(&mut prover, &given, &claim)?;
    let derivation = prover.working(|prover| explain(prover, &given, &claim));
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// Like `pointwise::prove`, but gives up at once on an equation with no binomial.
pub(crate) fn prove_link(prover: &mut Prover, given: &Formula, equation: &Formula) -> Search<Lemma> {
    if !equation.contains(is_binomial) {
        return Err(GaveUp::stuck("the equation has no binomial"));
    }
    pointwise::prove(prover, given, equation)
}

/// Each binomial in factorials if all lie inside the triangle, and otherwise as a multiple of another.
fn explain(prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<Derivation> {
    let (mut binomials, mut inside) = (Vec::new(), Vec::new());
    claim.walk(&mut |part| {
        if let Term::Call(Builtin::Binomial, x) = part {
            binomials.push((part.clone(), x[0].clone(), x[1].clone()));
        }
    });
    let (mut relations, mut opening) = (Vec::new(), "Write the binomials in factorials.");
    for (binomial, top, lower) in binomials.iter().unique() {
        let factorial = |x: &Term| Term::call(Builtin::Factorial, [x.clone()]);
        let difference = minus_last(prover.collect_brackets(&(top - lower)));
        relations.push(binomial.equals(factorial(top) / (factorial(lower) * factorial(&difference))));
        for natural in [lower, &difference] {
            let excess = prover.poly(natural)?;
            if prover.briefly(&given.implies(natural.natural()), &[])?.is_none() {
                inside.push(if excess.degree() == 0 {
                    Formula::Truth(false)
                } else {
                    sums::non_negative(prover, &excess)
                });
            }
        }
    }
    let mut scope = given.clone();
    if !inside.is_empty() {
        let multiples = multiples(prover, &binomials.into_iter().map(|(binomial, ..)| binomial).collect_vec())?;
        if multiples.is_empty() {
            // A condition that the others imply is left out.
            for place in (0..inside.len()).rev() {
                let condition = inside.remove(place);
                if prover.briefly(&given.and(Formula::all(inside.clone())).implies(condition.clone()), &[])?.is_none() {
                    inside.insert(place, condition);
                }
            }
            scope = given.and(Formula::all(inside.clone()));
        } else {
            (relations, opening) =
                (multiples, "Each binomial is a multiple of its neighbour, as their products of factors show.");
            inside.clear();
        }
    }
    let mut derivation = vec![Block::Paragraph(match &inside[..] {
        [] => prose![opening],
        _ => prose!["First let ", Formula::all(inside.clone()), ". ", opening],
    })];
    if opening.starts_with("Write")
        && let Ok(chains) = to_common_value(prover, &scope, claim, &relations)
    {
        derivation.extend(chains);
        let rest =
            if *given == scope { "" } else { " Where a binomial or a divisor is 0, the claim is checked directly." };
        derivation.push(Block::Paragraph(prose!["So the two sides agree.", rest]));
        return Ok(derivation);
    }
    for relation in relations {
        if let Ok(lemma) = pointwise::prove(prover, &scope, &relation) {
            derivation.extend(prover.line(&scope, &relation, &[lemma]).map(Block::Line));
        }
    }
    derivation.push(Block::Paragraph(prose![
        "Put these in, clear the denominators and cancel the common factors. The two sides then agree when multiplied out.",
        if *given == scope && opening.starts_with("Write") { "" } else { " Where a binomial or a divisor is 0, the claim is checked directly." }
    ]));
    Ok(derivation)
}

/// Takes each side, by way of the `relations` that put it in factorials, to one term.
fn to_common_value(prover: &mut Prover, scope: &Formula, claim: &Formula, relations: &[Formula]) -> Search<Derivation> {
    let stuck = || GaveUp::stuck("the sides have no common value in factorials");
    let Formula::Compare(left, _, right) = claim else { return Err(stuck()) };
    let filled = [left, right].map(|side| {
        relations.iter().fold(side.clone(), |side, relation| match relation {
            Formula::Compare(binomial, _, factorials) => side.swap(binomial, factorials),
            _ => side,
        })
    });
    let mut forms = filled.to_vec();
    for side in &filled {
        let related = Reader::default().read(prover, side)?;
        forms.extend([prover.tidy(side)?, prover.factored_quotient(&related)]);
    }
    let (common, mut chains) = (forms.into_iter().min_by_key(|x| x.to_string().len()).ok_or_else(stuck)?, Vec::new());
    for (side, filled) in [left, right].into_iter().zip(&filled) {
        let lemmas = [
            pointwise::prove(prover, scope, &side.equals(filled))?,
            pointwise::prove(prover, scope, &filled.equals(&common))?,
        ];
        let reason = if matches!(filled, Term::Add(_)) { "over a common denominator" } else { "simplifying" };
        let links = vec![link(filled.clone()), Link::equal(common.clone(), prose![reason])];
        chains.push(prover.chain_under(scope, side.clone(), links, &lemmas)?);
    }
    Ok(chains)
}

/// Equations with no denominator that tie each binomial to the first of its family.
fn multiples(prover: &mut Prover, binomials: &[Term]) -> Search<Vec<Formula>> {
    let (mut reader, mut relations) = (Reader::default(), Vec::new());
    for binomial in binomials.iter().unique() {
        let (own, value) = (prover.poly(binomial)?, reader.read(prover, binomial)?);
        let is_atom = own.variables().iter().any(|&var| matches!(prover.atom(var), Atom::Call(..)));
        if is_atom && value.numerator != own {
            let [multiple, divisor] = [&value.numerator, &value.denominator].map(|poly| prover.factored(poly));
            relations.push((divisor * binomial).equals(multiple));
        }
    }
    Ok(relations)
}
