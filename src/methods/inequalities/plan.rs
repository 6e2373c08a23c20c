//! Ways to write one side at n + 1 in terms of that side at n, so that the hypothesis can be put in.

use itertools::Itertools;

use super::lower::lower;
use super::{Inequality, blocks, growing_parts};
use crate::algebra::Ordered;
use crate::logic::{Builtin, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::induction::unfold::{Unfolded, unfold};
use crate::solver::working::{Prose, prose};
use crate::solver::{Lemma, Prover, Search};

/// The chain `next = unfolded > estimate >= target`.
pub(super) struct Plan {
    /// The claim, with the side that is unfolded on the left.
    pub claim: Inequality,
    /// The left side at the next value, with a hole for each value that the hypothesis speaks of.
    pub shape: Term,
    pub reason: Prose,
    /// Where the shape only bounds the left side, the proof that it does.
    pub bound: Option<Lemma>,
}

/// Stands for a side of the claim at n + `offset`. No user can write this name.
pub(super) fn hole(offset: i64) -> Name {
    format!("#{offset}").into()
}

impl Plan {
    /// The shape, with `side` in its holes.
    pub fn filled(&self, prover: &mut Prover, scheme: &Scheme, side: &Term) -> Term {
        let values = (0..scheme.order).map(|offset| (hole(offset), scheme.shifted(prover, side, offset)));
        self.shape.substitute(&values.collect())
    }

    /// What is left to show once the hypothesis is in.
    pub fn leftover(&self, prover: &mut Prover, scheme: &Scheme) -> Inequality {
        let right = &self.claim.right;
        self.claim.between(&self.filled(prover, scheme, right), &scheme.shifted(prover, right, scheme.reach))
    }
}

/// Lower for a side that a student would sooner start from.
fn rank(side: &Term, n: &Name) -> (u8, bool) {
    let parts = growing_parts(side).into_iter().filter(|part| part.mentions(n)).collect_vec();
    let kinds = parts.iter().map(|part| match part {
        Term::Series(_) => 0,
        Term::Apply(_) | Term::Call(Builtin::Fib | Builtin::Lucas | Builtin::Harmonic, _) => 1,
        Term::Call(..) => 2,
        _ => 3,
    });
    (kinds.min().unwrap_or(4), !parts.contains(side))
}

/// `side` at the next value, taken one step back by the definitions.
pub(super) fn advanced(prover: &mut Prover, scheme: &Scheme, side: &Term) -> Unfolded {
    let plain = Unfolded { term: scheme.shifted(prover, side, scheme.reach), reason: prose![] };
    let Unfolded { term, reason } = unfold(prover, scheme, side).unwrap_or(plain);
    Unfolded { term: lower(prover, &term, side), reason }
}

/// The likelier plans come first.
pub(super) fn plans(prover: &mut Prover, scheme: &Scheme, claim: &Inequality) -> Search<Vec<Plan>> {
    let mut plans = Vec::new();
    for claim in [claim.clone(), claim.reversed()].into_iter().ordered_by(|claim| rank(&claim.left, &scheme.n)) {
        if let Ok(plan) = blocks::plan(prover, scheme, &claim) {
            plans.push(plan);
        } else if claim.left.mentions(&scheme.n) {
            let Unfolded { term, reason } = advanced(prover, scheme, &claim.left);
            let shapes = shapes(prover, scheme, &claim.left, &term)?;
            plans.extend(shapes.into_iter().map(|shape| Plan {
                claim: claim.clone(),
                shape,
                reason: reason.clone(),
                bound: None,
            }));
        }
    }
    Ok(plans)
}

fn shapes(prover: &mut Prover, scheme: &Scheme, side: &Term, next: &Term) -> Search<Vec<Term>> {
    let varying = |term: &Term| growing_parts(term).into_iter().filter(|part| part.mentions(&scheme.n)).collect_vec();
    if varying(side).contains(side) {
        let mut shape = next.clone();
        for (offset, part) in (0..scheme.order).cartesian_product(varying(next)) {
            let value = scheme.shifted(prover, side, offset);
            if prover.poly(&(&part - value))?.is_zero() {
                shape = shape.swap(&part, &Term::from(&hole(offset)));
            }
        }
        return Ok(Vec::from_iter((shape != *next).then_some(shape)));
    }
    if scheme.order > 1 {
        return Ok(Vec::new());
    }
    let (this, side) = (Term::from(&hole(0)), lower(prover, side, side));
    let (old, new) = (prover.poly(&side)?, prover.poly(next)?);
    if varying(&side).is_empty() {
        return Ok(vec![this + prover.tidy(&(next - &side))?]);
    }
    let ratio = prover.tidy(&(next / &side))?;
    if varying(&ratio).is_empty() {
        return Ok(vec![ratio * this]);
    }
    // A sum is multiplied by the ratio of one of its parts, and the others make a remainder.
    let mut shapes = Vec::new();
    for part in varying(&side) {
        let [var] = prover.poly(&part)?.variables()[..] else { continue };
        let ([_, before], [_, after]) = (&old.coefficients_in(var)[..], &new.coefficients_in(var)[..]) else {
            continue;
        };
        let ratio = prover.tidy(&(prover.term(after) / prover.term(before)))?;
        let rest = prover.tidy(&(next - &ratio * &side))?;
        shapes.push(ratio * &this + rest);
    }
    Ok(shapes)
}
