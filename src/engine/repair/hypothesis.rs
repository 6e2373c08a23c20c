//! Corrections that keep the claim and narrow its range.

use std::cmp::Reverse;

use itertools::Itertools;

use super::sample::Sample;
use crate::algebra::{Number, Ordered, Poly};
use crate::kernel::{Goal, Point};
use crate::logic::{Domain, Formula, Name, Property, Relation, Term};
use crate::solver::Prover;

/// A hypothesis that keeps fewer points than this explains nothing.
const FEWEST_KEPT: usize = 8;
/// The last failure of an inequality is sought up to this power of two.
const DOUBLINGS: u32 = 12;

/// The goal under a further hypothesis, less the bounds that this makes idle.
fn assuming(goal: &Goal, hypothesis: &Formula) -> Goal {
    let bound_below = |condition: &Formula| match condition {
        Formula::Compare(x, Relation::Ge | Relation::Gt, bound) => Some((x.clone(), bound.as_rational()?)),
        _ => None,
    };
    let mut narrower = goal.clone();
    if let Some((x, new)) = bound_below(hypothesis) {
        narrower.range.conditions.retain(|old| bound_below(old).is_none_or(|(y, old)| y != x || old > new));
    }
    narrower.range.conditions.extend(hypothesis.conjuncts());
    narrower
}

/// The hypotheses that leave out every failure, the most generous first.
fn sufficient(sample: &mut Sample, hypotheses: Vec<Formula>) -> Vec<Goal> {
    let kept = hypotheses.iter().filter_map(|x| Some((sample.kept_by(x).filter(|kept| *kept >= FEWEST_KEPT)?, x)));
    kept.ordered_by(|(kept, _)| Reverse(*kept)).take(6).map(|(_, x)| assuming(sample.goal, x)).collect()
}

/// `r != 1` for a claim that divides by `r - 1`.
pub(super) fn nonzero_divisors(sample: &mut Sample) -> Vec<Goal> {
    let (mut prover, mut divisors) = (Prover::new(sample.context), Vec::new());
    let free = sample.goal.claim.free_variables();
    sample.goal.claim.walk(&mut |term| match term {
        Term::Div(_, divisor) if divisor.free_variables().is_subset(&free) => divisors.push(divisor),
        _ => {}
    });
    let polys = divisors.into_iter().filter_map(|divisor| prover.poly(divisor).ok()).collect_vec();
    let factors = polys.iter().filter(|poly| !poly.is_zero()).flat_map(|poly| poly.factor().factors);
    let mut conditions = Vec::new();
    for factor in factors.map(|factor| factor.base).unique() {
        let lead = Poly::from_iter(factor.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned());
        let condition = match factor.constant_term() {
            constant if factor.degree() == 1 && factor.variables().len() == 1 => {
                prover.atom_term(factor.variables()[0]).differs_from(&(-constant / factor.leading_coefficient()))
            }
            _ => prover.term(&lead).differs_from(prover.term(&(&lead - &factor))),
        };
        if sample.failed.clone().iter().any(|point| sample.holds_at(&condition, point) == Some(false)) {
            conditions.push(condition);
        }
    }
    // For a natural number, `n >= 1` reads better, and `later_start` finds it.
    let is_natural =
        |x: &Term| sample.goal.range.variables.iter().any(|v| v.domain == Domain::Natural && *x == (&v.name).into());
    match &conditions[..] {
        [] => Vec::new(),
        [Formula::Compare(x, _, zero)] if zero.is_zero() && is_natural(x) => Vec::new(),
        _ => sufficient(sample, vec![Formula::all(conditions)]),
    }
}

/// The least n from which the claim holds.
pub(super) fn later_start(sample: &mut Sample) -> Vec<Goal> {
    let mut starts = Vec::new();
    for variable in sample.goal.range.variables.iter().filter(|variable| variable.domain == Domain::Natural) {
        let Some(last) = sample.failed.iter().map(|point| &point[&variable.name]).max() else { continue };
        starts.push(Term::from(&variable.name).at_least(&(last + Number::one())));
    }
    let mut goals = sufficient(sample, starts);
    if let ([], [variable]) = (&goals[..], &sample.goal.range.variables[..])
        && variable.domain == Domain::Natural
        && let Some(start) = distant_start(sample, &variable.name)
    {
        goals.push(assuming(sample.goal, &Term::from(&variable.name).at_least(start)));
    }
    goals
}

/// Where one side of an inequality overtakes the other, by doubling and then bisection.
fn distant_start(sample: &mut Sample, n: &Name) -> Option<i64> {
    let (claim, range) = (&sample.goal.claim, sample.goal.range.formula());
    let Formula::Compare(_, Relation::Lt | Relation::Le | Relation::Gt | Relation::Ge, _) = claim else { return None };
    let mut low = sample.failed.iter().filter_map(|point| point[n].to_i64()).max()?;
    let claim = range.and(claim.clone());
    let mut holds = |value: i64| sample.holds_at(&claim, &Point::from([(n.clone(), value.into())]));
    let mut doubled = (5..=DOUBLINGS).map(|power| 1 << power).filter(|value| *value > low);
    let mut high = doubled.find(|&value| holds(value) == Some(true))?;
    while low + 1 < high {
        let middle = low.midpoint(high);
        if holds(middle)? { high = middle } else { low = middle }
    }
    Some(high)
}

/// A sign, a parity, an order between two variables, or one value left out.
pub(super) fn missing(sample: &mut Sample) -> Vec<Goal> {
    let (variables, mut hypotheses) = (&sample.goal.range.variables, Vec::new());
    for variable in variables {
        let x = Term::from(&variable.name);
        hypotheses.extend(sample.failed.first().map(|point| x.differs_from(&point[&variable.name])));
        if variable.domain != Domain::Natural {
            hypotheses.extend([-1, 0, 1].into_iter().flat_map(|bound| [x.at_least(bound), x.above(bound)]));
        }
        if variable.domain != Domain::Real {
            hypotheses.extend([Property::Odd, Property::Even].map(|parity| Formula::Is(x.clone(), parity)));
        }
    }
    let signed = variables.iter().filter(|v| v.domain != Domain::Natural).map(|v| Term::from(&v.name)).collect_vec();
    if signed.len() > 1 {
        hypotheses.extend([Relation::Ge, Relation::Gt].map(|r| Formula::all(signed.iter().map(|x| x.compare(r, 0)))));
    }
    for (a, b) in variables.iter().map(|variable| Term::from(&variable.name)).tuple_combinations() {
        hypotheses.extend([a.differs_from(&b), a.at_least(&b), a.at_most(&b)]);
    }
    sufficient(sample, hypotheses)
}
