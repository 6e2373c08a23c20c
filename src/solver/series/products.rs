//! Proves an equation between products of products, by bringing them to one range and comparing their factors.

use itertools::Itertools;

use super::align::Placed;
use super::compare::{pointwise, stuck};
use super::{apart, within};
use crate::algebra::Ordered;
use crate::kernel::Axiom;
use crate::logic::{Fold, Formula, Relation, Series, Term};
use crate::solver::samples::Samples;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Lemma, Prover, Search, unless_stuck};

const MAX_SERIES: usize = 4;
const MAX_ALIGNMENTS: usize = 60;
const MAX_ATTEMPTS: usize = 4;

fn outermost(term: &Term, found: &mut Vec<Series>) {
    match term {
        Term::Series(series) => found.extend((!found.contains(series)).then(|| (**series).clone())),
        _ => term.for_children(&mut |child| outermost(child, found)),
    }
}

fn factors(term: &Term) -> Vec<Term> {
    if let Term::Mul(parts) = term { parts.iter().flat_map(factors).collect() } else { vec![term.clone()] }
}

pub(super) fn equation(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    lemmas: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let Formula::Compare(left, Relation::Eq, right) = claim else { return Err(stuck()) };
    let mut all = Vec::new();
    outermost(&(left - right), &mut all);
    let target = all.iter().find(|series| series.fold == Fold::Product && all.len() <= MAX_SERIES).ok_or_else(stuck)?;
    let names = given.and(claim.clone());
    let target = apart(&names, target);
    if let Some(found) = by_cutting(prover, given, claim, &all)? {
        return Ok(found);
    }

    // A power with one factor for each index is a product too.
    let (mut sides, mut known) = ([left, right].map(factors), Vec::new());
    let (k, length) = (Term::from(&target.index), prover.poly(&(&target.high - &target.low + 1))?);
    for factor in sides.iter_mut().flatten() {
        if let Term::Pow(base, exponent) = &*factor
            && !base.contains(|part| matches!(part, Term::Series(_)))
            && prover.poly(exponent)? == length
        {
            let constant = Series { body: (**base).clone(), ..target.clone() };
            let partial = constant.over(&target.low, &k).equals(base.pow(&k - &target.low + 1));
            let general = prover.induct(given, &target.index, &(&target.low - 1), &partial, &[])?;
            known.push(prover.at(&general, &target.index, &target.high)?);
            *factor = constant.clone().into();
            all.push(constant);
        }
    }
    let sides =
        sides.map(|side| Term::mul_all(side.into_iter().filter(|x| x.contains(|x| matches!(x, Term::Series(_))))));
    let relation = |values: &[Term]| {
        let put = |side: &Term| put_for(side, &all, values);
        let exponents = all.iter().zip(values).filter(|(series, _)| series.fold == Fold::Sum);
        Formula::all(exponents.map(|(_, value)| value.integer()).chain([put(&sides[0]).equals(put(&sides[1]))]))
    };

    let choices: Vec<_> =
        all.iter().map(|x| Placed::in_any_order(prover, &names, &apart(&names, x), &target)).try_collect()?;
    let (samples, mut plans) = (Samples::within(prover.context, given, claim), Vec::new());
    for placed in choices.iter().multi_cartesian_product().take(MAX_ALIGNMENTS) {
        let low = prover.expanded(&(&target.low + placed.iter().map(|x| x.gaps[0]).max().unwrap_or(0)))?;
        let high = prover.expanded(&(&target.high + placed.iter().map(|x| x.gaps[1]).min().unwrap_or(0)))?;
        let range = Series { low, high, ..target.clone() };
        let common = |x: &&Placed| Series { fold: x.part.1.fold, body: x.part.1.at(&k), ..range.clone() };
        let series = placed.iter().map(common).collect_vec();
        let each = relation(&series.iter().map(|series| series.body.clone()).collect_vec());
        let test = within(&Formula::Truth(true), &range, 0).implies(each.clone());
        if ![&range.low, &(&range.low + 1), &range.high]
            .iter()
            .all(|at| samples.allow(&test.replace(&range.index, *at)))
        {
            continue;
        }
        let bodies = series.iter().map(|series| series.body.clone()).collect_vec();
        let cancels = prover.poly(&put_for(&(&sides[0] - &sides[1]), &all, &bodies))?.is_zero();
        plans.push(((!cancels, placed.iter().map(|x| x.rewrites.len()).sum::<usize>()), placed, range, series, each));
    }
    for (_, placed, range, series, each) in plans.into_iter().ordered_by(|plan| plan.0).take(MAX_ATTEMPTS) {
        let mut attempt = || {
            let (same, closing) = pointwise(prover, [given, &each], &range, lemmas)?;
            let (mut steps, mut derivation) = ([lemmas, &known].concat(), Vec::new());
            steps.push(prover.termwise(given, &series, &relation, &[same])?);
            for rewrite in placed.iter().flat_map(|x| &x.rewrites) {
                let lemma = [rewrite.prove(prover, given)?];
                derivation.extend([
                    Block::Paragraph(prose![rewrite.idea()]),
                    prover.display(given, &rewrite.equation(), &lemma),
                ]);
                steps.extend(lemma);
            }
            let mut ends = "";
            for (moved, _) in
                placed.iter().map(|x| (&x.part.1, x.gaps)).filter(|(_, gaps)| placed.iter().any(|x| x.gaps != *gaps))
            {
                steps.push(prover.peel_first(moved)?);
                ends = ", with the end factors set apart,";
            }
            let lemma = prover.prove(&given.implies(claim.clone()), &steps)?;
            derivation.extend(closing.into_iter().chain([Block::Paragraph(prose![
                "Multiplying these",
                ends,
                " gives the claim."
            ])]));
            Ok((lemma, derivation))
        };
        if let Some(found) = unless_stuck(attempt())? {
            return Ok(found);
        }
    }
    Err(stuck())
}

/// `term` with a value for each of its outermost series.
fn put_for(term: &Term, all: &[Series], values: &[Term]) -> Term {
    match term {
        Term::Series(series) if let Some(place) = all.iter().position(|x| *x == **series) => values[place].clone(),
        _ => term.map_children(&mut |child| put_for(child, all, values)),
    }
}

/// The claim, if it only cuts one product where another ends.
fn by_cutting(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    all: &[Series],
) -> Search<Option<(Lemma, Derivation)>> {
    for (whole, start) in all.iter().cartesian_product(all).filter(|(a, b)| a.low == b.low && a.high != b.high) {
        let split = prover.axiom(Axiom::Split { series: whole.clone().into(), after: start.high.clone() })?;
        if let Some(lemma) = prover.attempt(given, claim, &[split])? {
            let idea = prose!["Cut the range after ", Term::from(&whole.index).equals(&start.high), ":"];
            let shown = prover.display(given, claim, std::slice::from_ref(&lemma));
            return Ok(Some((lemma, vec![Block::Paragraph(idea), shown])));
        }
    }
    Ok(None)
}
