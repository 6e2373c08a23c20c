//! Terms whose own recurrence must first be found: sequences that call each other, a Fibonacci number
//! as the added term, or an index that may be negative.

use itertools::Itertools;

use super::annihilator::annihilator;
use super::definition::LATEST_START;
use super::rewriting::Rewriting;
use super::{Found, constant, identity};
use crate::kernel::Goal;
use crate::logic::{Domain, Range, Term};
use crate::solver::linear::equation::Linear;
use crate::solver::linear::exponential::write;
use crate::solver::working::{Block, prose};
use crate::solver::{GaveUp, Prover, Search};

/// `None` if the term obeys no linear recurrence in its one integer variable.
pub(super) fn close(prover: &mut Prover, term: &Term, range: &Range) -> Search<Option<Found>> {
    let indices = range.variables.iter().filter(|v| v.domain != Domain::Real && term.mentions(&v.name));
    let Ok(n) = indices.map(|variable| &variable.name).exactly_one() else { return Ok(None) };
    let Some(found) = annihilator(prover, term, n) else { return Ok(None) };
    let first = prover.least_value(&range.formula(), n)?;
    let first = first.map_or(Some(0), |first| first.as_rational()?.to_i64());
    let Some(start) = first.and_then(|first| u32::try_from(first.max(0)).ok()).filter(|&start| start <= LATEST_START)
    else {
        return Ok(None);
    };
    let (order, mut initial) = (found.coefficients.len() as i64, Vec::new());
    for offset in 0..order {
        let poly = prover.poly(&term.replace(n, i64::from(start) + offset))?;
        let rewriting = Rewriting::new(prover, std::slice::from_ref(&poly));
        let Some(value) = rewriting.and_then(|mut rewriting| rewriting.reduce(&poly)) else { return Ok(None) };
        initial.push(value);
    }
    let linear = Linear { coefficients: found.coefficients.clone(), forcing: Vec::new(), start, initial };
    let solved = linear.solve().map_err(|fault| constant::unsolved(prover, &linear, fault))?;
    let formula = write(prover, &solved.homogeneous, n, start)?;
    let goal = Goal { claim: term.equals(&formula), range: range.clone() };
    let lemma = match identity::prove(prover, &goal) {
        // A denominator may vanish, or the first values may come before the recurrence does.
        Err(GaveUp::Stuck(_)) => return Ok(None),
        proved => proved?.lemma,
    };

    let derivation = prover.working(|prover| {
        let named = prover.unused(&["u", "v", "w"]);
        let named = prover.define_function(&named, n, term.clone());
        let shown = if matches!(term, Term::Apply(_) | Term::Call(..)) { term } else { &named };
        let mut at = |offset: i64| prover.collect_brackets(&shown.replace(n, Term::from(n) + offset));
        let (last, earlier) = (at(order), (0..order).map(at).collect_vec());
        let right = found.combination(prover, &earlier);
        let given = prover.context.theory.guarded(&range.formula())?;
        let sides = [&last, &right].map(|side| prover.spell_out(side));
        let equations = found.rewriting.justify(prover, &given)?;
        let recurrence = equations.conclude(prover, &sides[0], &sides[1])?;
        let result = prover.line(&given, &shown.equals(&formula), std::slice::from_ref(&lemma))?;
        let naming = if shown == term { prose![] } else { prose!["Let ", named.equals(term), ". "] };
        let mut derivation = vec![
            Block::Paragraph(prose![naming, "The definitions give a recurrence for ", shown, " alone:"]),
            prover.display(&given, &last.equals(right), &[recurrence]),
        ];
        derivation.extend(constant::working(prover, &given, shown, n, &linear, &solved, result)?);
        derivation.push(Block::Paragraph(prose![
            "This formula has the right first values and obeys the recurrence, so by induction it holds throughout."
        ]));
        Ok(derivation)
    });
    Ok(Some(Found { formula, lemma, derivation }))
}
