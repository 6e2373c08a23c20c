//! Fibonacci and Lucas numbers, by Binet's formulas.

use super::{Found, Need, Study, stuck};
use crate::logic::{Builtin, Term};
use crate::solver::{Phase, Search, letter};

pub(super) fn by_binet(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (phi, n) = (Term::call(Builtin::Phi, []), Term::from(&letter(0)));
    let (large, small) = (phi.pow(&n), (Term::from(1) - &phi).pow(&n));
    let mut equations = Vec::new();
    for part in study.parts(term, &|x| matches!(x, Term::Call(Builtin::Fib | Builtin::Lucas, _))) {
        let Term::Call(function, index) = &part else { continue };
        let value = match function {
            Builtin::Fib => (&large - &small) / Term::call(Builtin::Sqrt, [5.into()]),
            _ => &large + &small,
        };
        let formula = Term::call(*function, [n.clone()]).equals(value);
        let law = study.prover.law_from(&n.natural().implies(formula.clone()), &[&index[0]], |prover| {
            Ok(prover.solve(&n.natural(), &formula, Phase::Induct)?.0)
        })?;
        equations.push(study.apply(law, &[])?);
    }
    if equations.is_empty() {
        return Err(stuck());
    }
    let equal = study.rewritten(term, &equations)?;
    study.by_equation(&equal, need, "By Binet's formula")
}
