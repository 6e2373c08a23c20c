//! A polynomial as a combination of others with weights that are not negative, by linear programming.

use super::Search;
use super::tableau::simplex::{Simplex, Weight};
use crate::algebra::{Number, Poly, Var};
use crate::kernel::{Budget, Sign, Signed};

/// The weight of each generator. Generators join in runs that finish at `ends`, so the earlier are preferred.
pub(crate) fn weights(
    target: &Poly,
    generators: &[Poly],
    ends: &[usize],
    budget: &mut Budget,
) -> Search<Option<Vec<Number>>> {
    // By Farkas's lemma there are weights unless some linear form is negative at the target alone.
    // A spare variable makes the constant term an unknown of that form like any other.
    let spare = Poly::from(Var(u32::MAX));
    let constraints = generators.iter().map(|poly| Signed { poly: poly * &spare, sign: Sign::NonNegative });
    let denial = Signed { poly: -target * &spare, sign: Sign::Positive };
    let mut simplex = Simplex::default();
    for (label, constraint) in [denial].into_iter().chain(constraints).enumerate() {
        let mut outcome = if constraint.poly.is_zero() { Ok(()) } else { simplex.assert(&constraint, label) };
        if outcome.is_ok() && (label == generators.len() || ends.contains(&label)) {
            outcome = simplex.solve(budget)?.map_or(Ok(()), Err);
        }
        if let Err(absurdity) = outcome {
            let mut all = vec![Number::zero(); generators.len() + 1];
            for Weight { label, factor } in absurdity {
                all[label] = &all[label] + factor;
            }
            return Ok((!all[0].is_zero()).then(|| all[1..].iter().map(|weight| weight / &all[0]).collect()));
        }
    }
    Ok(None)
}
