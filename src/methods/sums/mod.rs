//! Closed forms of sums and products. `antidifference` sums polynomials, `telescoping` other terms,
//! and `product` multiplies. `eliminate` and `closed_forms` replace the series in a term, and prove each replacement.

mod antidifference;
mod at_sight;
mod bernoulli;
pub(crate) mod binomial;
mod blocks;
pub(crate) mod clean_up;
mod closed_forms;
pub(crate) mod collected;
mod differences;
mod divisors;
mod eliminate;
mod faulhaber_form;
mod fibonacci;
mod fractions;
mod groups;
pub(crate) mod hypergeometric;
mod integration;
mod periodic;
mod piecewise;
mod polynomial;
mod product;
mod ratio;
mod recurrence;
mod rising;
pub(crate) mod rounding;
mod splitting;
mod stirling;
mod telescoping;
#[cfg(test)]
mod tests;
pub(crate) mod zeilberger;

use crate::solver::working::{Block, Derivation, link, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};
use antidifference::Detail;
pub(crate) use collected::{is_defined, write as collect};
use eliminate::Elimination;
pub(crate) use piecewise::non_negative;

use crate::kernel::{Answer, Goal, is_closed_form};
use crate::logic::{Builtin, Formula, Method, Range, Relation, Term};

/// The largest Bernoulli number that is derived from the recurrence.
const LAST_BERNOULLI: i64 = 500;

/// A closed form of `term`, with the working of `method`.
pub(crate) fn derive(context: Context, term: &Term, range: &Range, method: Option<Method>) -> Search<Solution> {
    let mut prover = Prover::new(context);
    if let Term::Call(Builtin::Bernoulli, index) = term
        && let Some(m @ 0..=LAST_BERNOULLI) = prover.poly(&index[0])?.to_i64()
    {
        let (value, derivation) = bernoulli::number(&mut prover, m as usize)?;
        return answer(context, prover, Closed { term: value.into(), lemmas: Vec::new(), derivation });
    }
    let mut closed = close(&mut prover, term, range, Detail::Worked(method))?;
    let (given, neater) = (range.formula(), prover.with_powers_absorbing(&closed.term));
    let neater = periodic::with_neat_floors(&mut prover, &neater);
    if neater != closed.term
        && is_defined(&mut prover, &given, &neater)?
        && let Some(same) = prover.attempt(&given, &closed.term.equals(&neater), &[])?
    {
        closed.lemmas.push(same);
        prover.continue_chain(&mut closed.derivation, &given, &neater, &closed.lemmas);
        closed.term = neater;
    }
    answer(context, prover, closed)
}

/// The value of a term with no variable, through the closed forms of its sums.
pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let written = prover.write_out(term);
    let mut sums = Elimination::new(Formula::Truth(true), Detail::Brief);
    let rewritten = sums.rewrite(&mut prover, &written)?;
    if prover.poly(&rewritten)?.as_constant().is_none()
        && let Some(evaluated) = prover.evaluate(&rewritten)?
        && let Formula::Compare(_, _, value) = evaluated.formula.clone()
    {
        // A huge power or its remainder, which evaluation finds and algebra does not.
        let Elimination { mut lemmas, mut derivation, .. } = sums;
        lemmas = vec![prover.establish(&Formula::Truth(true), &written.equals(&rewritten), &lemmas)?, evaluated];
        let links = vec![link(rewritten), link(value.clone())];
        derivation.push(prover.calculation(&Formula::Truth(true), written, links, &lemmas));
        return answer(context, prover, Closed { term: value, lemmas, derivation });
    }
    let closed = assemble(&mut prover, term, rewritten, sums)?;
    if prover.poly(&closed.term)?.as_constant().is_none() {
        return Err(GaveUp::Stuck(format!("{} is too large to evaluate", closed.term)));
    }
    answer(context, prover, closed)
}

/// A closed form to be tried as a repair; the caller must prove it.
pub(crate) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    Ok(close(&mut Prover::new(context), term, range, Detail::Brief)?.term)
}

/// Proves a comparison of sums through their closed forms.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    if !matches!(claim, Formula::Compare(..)) || !claim.contains(|part| matches!(part, Term::Series(_))) {
        return Err(GaveUp::Stuck("the claim compares no sum".into()));
    }
    // Within another proof, the working for a lone sum needs no frame.
    let is_lone = !context.is_whole_statement()
        && matches!(&claim, Formula::Compare(Term::Series(_), Relation::Eq, right) if is_closed_form(right));
    let given = goal.range.formula();
    let mut sums = Elimination::new(given.clone(), Detail::Brief);
    let rest = sums.rewrite_formula(&mut prover, &claim)?;
    let Elimination { mut lemmas, mut derivation, .. } = sums;
    if let Formula::Compare(left, Relation::Eq, right) = &claim
        && let Formula::Compare(closed_left, _, closed_right) = &rest
    {
        let common = Elimination::simplify(&mut prover, &given, closed_left)?;
        let mut sides = Vec::new();
        for (side, closed) in [(left, closed_left), (right, closed_right)] {
            sides.push(prover.establish(&given, &side.equals(&common), &lemmas)?);
            // A lone sum has just been given its closed form.
            if *side != common && !(matches!(side, Term::Series(_)) && *closed == common) {
                let links = vec![link(closed.clone()), link(common.clone())];
                derivation.push(prover.calculation(&given, side.clone(), links, &[&lemmas[..], &sides].concat()));
            }
        }
        derivation.extend((!is_lone).then(|| Block::Paragraph(prose!["So the two sides agree."])));
        lemmas = sides;
    } else {
        lemmas.push(prover.establish(&given, &rest, &[])?);
        derivation.extend([
            Block::Paragraph(prose!["So the claim comes to this, which holds:"]),
            prover.display(&given, &rest, &lemmas[lemmas.len() - 1..]),
        ]);
    }
    derivation.splice(..0, (!is_lone).then(|| Block::Paragraph(prose!["Put each sum in closed form."])));
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}

/// A closed form, with lemmas from which it follows.
struct Closed {
    term: Term,
    lemmas: Vec<Lemma>,
    derivation: Derivation,
}

fn close(prover: &mut Prover, written: &Term, range: &Range, detail: Detail) -> Search<Closed> {
    let term = prover.write_out(written);
    let mut sums = Elimination::new(range.formula(), detail);
    let rewritten = sums.rewrite(prover, &term)?;
    assemble(prover, written, rewritten, sums)
}

/// Simplifies `rewritten`, which is `written` with the closed forms that `sums` found.
fn assemble(prover: &mut Prover, written: &Term, rewritten: Term, sums: Elimination) -> Search<Closed> {
    let term = prover.write_out(written);
    let Elimination { given, mut lemmas, mut derivation, .. } = sums;
    let is_one_sum = matches!(term, Term::Series(_));
    let closed = if is_one_sum { rewritten.clone() } else { Elimination::simplify(prover, &given, &rewritten)? };
    if !is_closed_form(&closed) {
        return Err(GaveUp::Stuck(format!("no closed form was found for {written}")));
    }
    if term != written.without_bounds() {
        let opening = prover.working(|prover| {
            Ok(vec![Block::Paragraph(prose![
                "By definition, ",
                prover.line(&given, &written.equals(&term), &[])?,
                "."
            ])])
        });
        derivation.splice(..0, opening);
    }
    if !is_one_sum {
        if !derivation.is_empty() {
            derivation.push(Block::Paragraph(prose!["Put these together."]));
        }
        let mut links = vec![link(rewritten), link(closed.clone())];
        links.retain(|link| link.term != term);
        links.dedup_by(|later, earlier| later.term == earlier.term);
        let proved = links.iter().map(|link| prover.establish(&given, &term.equals(&link.term), &lemmas));
        lemmas = proved.collect::<Search<_>>()?;
        derivation.push(prover.calculation(&given, term, links, &lemmas));
    }
    Ok(Closed { term: closed, lemmas, derivation })
}

fn answer(context: Context, mut prover: Prover, closed: Closed) -> Search<Solution> {
    let answer = Answer::Equals(closed.term);
    let goal = context.theory.goal(context.statement, &answer)?;
    Ok(Solution { proof: prover.finish(&goal, &closed.lemmas)?, answer, derivation: closed.derivation })
}
