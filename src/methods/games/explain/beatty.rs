//! Why a condition on the floor of an irrational multiple pairs off the positive integers.

use itertools::Itertools;

use super::scenes::Explainer;
use crate::algebra::Number;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::{Prose, prose};

/// The greatest step that is tried between the differences of the pairs.
const MAX_STEP: i64 = 12;

impl Explainer<'_, '_> {
    /// For a slope s with 1/s + 1/(s + t) = 1, the floors of the multiples of s and of s + t are complementary.
    pub fn beatty(&mut self) -> Option<Prose> {
        let (one, thresholds) = (Number::from(1), self.thresholds());
        let is_floored = |slope: &Term| {
            self.losing.contains(|x| matches!(x, Term::Call(Builtin::Floor, _)) && x.contains(|x| x == slope))
        };
        let candidates = thresholds.iter().filter(|(slope, _)| is_floored(slope)).cartesian_product(1..=MAX_STEP);
        let (slope, step) = candidates.flat_map(|(x, step)| [(x, 1, step), (x, step, step)]).find_map(
            |((term, value), times, step)| {
                let value = value * &Number::from(times);
                let is_paired = value > one && value.inverse() + (&value + &Number::from(step)).inverse() == one;
                is_paired.then(|| (Term::from(times) * term, step))
            },
        )?;
        let identity = (Term::from(1) / &slope + Term::from(1) / (&slope + step)).equals(1);
        let evaluated = self.prover.axiom(crate::kernel::Axiom::Evaluate(identity.clone())).ok()?;
        let identity = self.prover.line(&Formula::Truth(true), &identity, &[evaluated]).ok()?;
        let m = Term::from(&crate::logic::fresh_name("m", &self.taken_names()));
        let lower = Term::call(Builtin::Floor, [&slope * &m]);
        let pair = Prose::tuple([lower.clone(), lower + Term::from(step) * &m]);
        Some(prose![
            prose!["The key is Beatty's theorem. As ", &slope, " is irrational and ", identity, ", "],
            prose!["each positive integer lies in exactly one of the pairs ", pair, " with ", m.at_least(1), ". "],
            "So no two of these pairs share a number or a difference, and every positive number has a partner."
        ])
    }
}
