//! The working: factors and a table of signs for a variable, and powers or decimal bounds for numbers.

mod definite;
mod numbers;
mod powers;
mod signs;

pub(super) use numbers::{numbers, value};
pub(super) use powers::power_name;
pub(super) use signs::{claim, solutions};

use super::axis::decide;
use crate::algebra::Var;
use crate::logic::{Formula, Term};
use crate::solver::working::Line;
use crate::solver::{Prover, Search};

/// A line that is defined and true wherever `given` is.
fn line(prover: &mut Prover, x: Option<Var>, given: &Formula, formula: &Formula) -> Search<Line> {
    let theory = prover.context.theory;
    let lemma = decide(prover, x, &theory.guarded(given)?.implies(theory.surely(formula)?))?;
    Ok(prover.quote(formula, &lemma))
}

/// The term whose sign settles each comparison.
fn differences(formula: &Formula) -> Vec<Term> {
    let difference = |literal: &Formula| match literal {
        Formula::Compare(left, _, right) if left.is_zero() => Some(right.clone()),
        Formula::Compare(left, _, right) => Some(left - right),
        _ => None,
    };
    itertools::Itertools::unique(formula.literals().into_iter().filter_map(difference)).collect()
}
