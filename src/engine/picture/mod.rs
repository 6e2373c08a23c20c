//! What is worth drawing about a settled statement. Each format draws it in its own way.
//!
//! Every mark is decided by exact evaluation. Floating point only says where it goes.

mod approach;
mod crossing;
mod positions;
mod scale;
mod values;

use num_rational::BigRational;
use num_traits::ToPrimitive;

use crate::algebra::{Number, Rational};
use crate::kernel::{Answer, Budget, Evaluator, Theory};
use crate::logic::{Content, Formula, Relation, Term};
pub(crate) use approach::Approach;
pub(crate) use crossing::Crossing;
pub(crate) use positions::{Cell, Lattice, Strip};
pub(crate) use scale::Scale;
pub(crate) use values::Values;

/// A picture that would take more steps than this is left out.
const STEPS: u64 = 200_000;

#[derive(Clone, Debug)]
pub(crate) enum Picture {
    Lattice(Lattice),
    Strip(Strip),
    Values(Values),
    Crossing(Crossing),
    Approach(Approach),
}

impl Picture {
    pub fn of(theory: &Theory, content: &Content, answer: &Answer) -> Option<Self> {
        let evaluator = || Evaluator::new(theory, Budget::new(STEPS));
        let approach = |limit: &Term, value: Option<&Term>| match limit {
            Term::Analytic(sequence) if limit.is_limit() => {
                Approach::new(&mut evaluator(), sequence, value).map(Self::Approach)
            }
            _ => None,
        };
        match (content, answer) {
            (Content::Solve(parts), Answer::LosingWhen(losing))
                if let [crate::logic::Position { game, coordinates: position }] = &parts[..] =>
            {
                positions::picture(&mut evaluator(), theory.rules(game)?, position, losing)
            }
            (Content::Derive { term, range, .. }, Answer::Equals(form)) if let Some(call) = term.as_grundy() => {
                Values::new(&mut evaluator(), theory.rules(&call.name)?, &call.arguments, range, form).map(Self::Values)
            }
            (Content::Compute(limit), Answer::Equals(value)) => approach(limit, Some(value)),
            (Content::Compute(limit), Answer::Diverges(_)) => approach(limit, None),
            (Content::Prove { claim: claim @ Formula::Compare(limit, relation, value), range, .. }, Answer::Holds)
                if range.variables.is_empty() && range.conditions.is_empty() =>
            {
                approach(limit, (*relation == Relation::Eq && claim.as_fated().is_none()).then_some(value))
            }
            (Content::Prove { claim, range, .. }, Answer::Fails { at, .. }) => {
                Crossing::new(&mut evaluator(), claim, range, at).map(Self::Crossing)
            }
            _ => None,
        }
    }

    /// What the picture shows, for a reader who cannot see it.
    pub fn description(&self) -> String {
        match self {
            Self::Lattice(lattice) => lattice.description(),
            Self::Strip(strip) => strip.description(),
            Self::Values(values) => values.description(),
            Self::Crossing(crossing) => crossing.description(),
            Self::Approach(approach) => approach.description(),
        }
    }
}

/// `None` if it is too large for floating point.
fn approximate(x: &Number) -> Option<f64> {
    let float = |x: &Rational| BigRational::from(x).to_f64();
    let surds = x.surds().iter().map(|surd| Some(float(&surd.coefficient)? * float(&surd.radicand)?.sqrt()));
    Some(float(x.rational_part())? + surds.sum::<Option<f64>>()?).filter(|x| x.abs() < 1e300)
}
