//! Sums that telescope at sight, whatever functions are in them.

use super::telescoping::next;
use crate::logic::{Builtin, Series, Term};
use crate::solver::tidy::fraction;
use crate::solver::{Prover, Search};

/// T for a term of any kind that is already written as f(k + 1) - f(k), or as f(k) - f(k + 1).
pub(super) fn antidifference(prover: &mut Prover, series: &Series) -> Search<Option<Term>> {
    let body = rationalised(prover, &series.body)?;
    let Term::Add(parts) = &body else { return Ok(None) };
    for part in parts.iter() {
        let function = -part.clone();
        let step = next(prover, &function, &series.index) - &function;
        if prover.poly(&(step - &body))?.is_zero() {
            return Ok(Some(function));
        }
    }
    Ok(None)
}

/// c/(sqrt(a) + sqrt(b)) as a difference of roots, if a - b is a number. Other terms stay as they are.
fn rationalised(prover: &mut Prover, term: &Term) -> Search<Term> {
    if let Term::Div(top, bottom) = term
        && let Term::Add(roots) = &**bottom
        && let [first @ Term::Call(Builtin::Sqrt, a), second @ Term::Call(Builtin::Sqrt, b)] = &roots[..]
        && let Some(gap) = prover.poly(&(&a[0] - &b[0]))?.as_constant().filter(|gap| !gap.is_zero())
    {
        let scale = prover.tidy(&(&**top / &gap))?;
        let [first, second] = [first, second].map(|root| fraction(scale.clone(), root.clone(), 1.into()));
        return Ok(first - second);
    }
    Ok(term.clone())
}
