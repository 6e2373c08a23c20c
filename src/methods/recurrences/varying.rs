//! Recurrences whose coefficients are rational functions of the index.
//!
//! Petkovšek's algorithm finds the hypergeometric solutions, and Abramov's a particular one. If these cannot be fitted
//! to the first values, one solution is divided out, which lowers the order and leaves a sum. An unknown polynomial has
//! degree 32 at most. The remark that no hypergeometric solution exists is not checked by the kernel.

use super::Found;
use super::sequence::Sequence;
use crate::algebra::{Poly, Quotient};
use crate::logic::Formula;
use crate::solver::linear::operator::Operator;
use crate::solver::linear::varying::{Outcome, Varying};
use crate::solver::shifts::pointwise;
use crate::solver::working::{Block, Section, prose};
use crate::solver::{GaveUp, Phase, Prover, Search, unless_stuck};

/// How many first values may be set apart, so that the formula starts after the zeros of the coefficients.
const MAX_DELAY: i64 = 12;

/// This may move the start of `sequence` on.
pub(super) fn solve(prover: &mut Prover, sequence: &mut Sequence, given: &Formula) -> Search<Found> {
    let (n, term) = (sequence.n.clone(), sequence.call.term.clone());
    let stuck = |fault: &str| GaveUp::Stuck(format!("the recurrence for {term} {fault}"));
    let mut coefficients = sequence.coefficients.iter().map(|c| prover.quotient(&-c)).collect::<Search<Vec<_>>>()?;
    coefficients.push(Poly::one().into());
    let index = prover.variable(&n);
    let is_rational = |var| var == index || !prover.atom_term(var).mentions(&n);
    let is_fit = !coefficients[0].is_zero() && coefficients.iter().flat_map(Quotient::variables).all(is_rational);
    let operator = is_fit.then(|| Operator::of(&coefficients, index)).flatten();
    let (operator, scale) = operator.ok_or_else(|| stuck("needs coefficients that are quotients of polynomials"))?;
    let forcing = prover.tidy(&(prover.factored_quotient(&scale) * prover.term(&sequence.forcing)))?;
    let (first, regular) = (i64::from(sequence.start), operator.regular_from(sequence.start.into()));
    let from = if regular - first <= MAX_DELAY { regular } else { first };
    // A solution that is 0 at the start cannot be divided by until after it.
    for start in from..=from + 1 {
        sequence.start = start as u32;
        let initial = sequence.initial(prover, given)?;
        let initial = initial.iter().map(|value| prover.quotient(value)).collect::<Search<_>>()?;
        let (operator, forcing) = (operator.clone(), forcing.clone());
        let recurrence = Varying { term: term.clone(), n: &n, given, operator, forcing, start, initial };
        let (formula, mut steps) = match recurrence.solve(prover)? {
            Outcome::Closed(formula, steps) => (formula, steps),
            Outcome::NotFound => continue,
            Outcome::Impossible => {
                return Err(GaveUp::Stuck(format!(
                    "by Petkovšek's algorithm, {term} is no sum of hypergeometric terms, and no other form was found"
                )));
            }
        };
        let scheme = sequence.scheme(given, &formula);
        let lemma = match unless_stuck(sequence.verify_by(prover, given, &formula, pointwise::prove))? {
            Some(lemma) => lemma,
            None => prover.solve(&scheme.hypothesis, &scheme.claim, Phase::Induct)?.0,
        };
        let body = vec![Block::Aim(recurrence.left(prover, &term).equals(&recurrence.forcing))];
        steps.insert(0, Section { title: prose!["Write the recurrence with polynomial coefficients."], body });
        let result = prover.display(&scheme.hypothesis, &scheme.claim, std::slice::from_ref(&lemma));
        steps.last_mut().into_iter().for_each(|step| step.body.push(result.clone()));
        return Ok(Found { formula, lemma, derivation: vec![Block::Steps(steps)] });
    }
    Err(stuck("was not solved by hypergeometric terms or by reduction of order"))
}

#[cfg(test)]
mod tests;
