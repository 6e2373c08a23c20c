//! The pace of an argument. The search takes tiny steps, and a reader wants those run together that only
//! rearrange a formula, substitute in it, or lead through a long one.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::Teller;
use super::sentences::Basis;
use super::trail::Step;
use crate::kernel::{Atom, Prop, Sign};

/// A passing result with more terms than this is not shown.
const MAX_TERMS: usize = 7;

/// How a step is told.
pub(super) struct Telling {
    pub premises: Vec<Prop>,
    /// Whether other steps have been run into it.
    pub is_merged: bool,
    /// Whether one of them rounds a bound on an integer.
    pub rounds: bool,
}

impl Teller<'_, '_> {
    /// For each step, how to tell it, or `None` to pass over it.
    pub(super) fn pace(&self, steps: &[Step]) -> Vec<Option<Telling>> {
        let (mut passed, mut tellings) = (FxHashMap::<Prop, Telling>::default(), Vec::new());
        for (place, step) in steps.iter().enumerate() {
            let basis = self.basis_of(step);
            let mut own = Telling { premises: Vec::new(), is_merged: false, rounds: matches!(basis, Basis::Whole) };
            for premise in step.premises.iter().filter(|&&premise| !self.is_tacit(premise)) {
                match passed.get(premise) {
                    Some(inner) => {
                        own.premises.extend(&inner.premises);
                        (own.is_merged, own.rounds) = (true, own.rounds || inner.rounds);
                    }
                    None => own.premises.push(*premise),
                }
            }
            // All that an equation needs of other signs is that it was not divided by 0.
            let is_sum = matches!(basis, Basis::Sum(_));
            if is_sum && self.is_equation(step.prop) && own.premises.iter().any(|&x| self.is_equation(x)) {
                own.premises.retain(|&premise| self.is_equation(premise));
            }
            own.premises = own.premises.into_iter().unique().collect();
            let users = steps[place + 1..].iter().filter(|later| later.premises.contains(&step.prop)).collect_vec();
            let is_passing = !users.is_empty() && users.iter().all(|user| self.case_of(user).is_none());
            let is_slight = match basis {
                Basis::Sum(ref sum) => {
                    let has_products = sum.iter().filter(|part| part.of.len() > 1).count() > 1;
                    let is_substitution = self.is_equation(step.prop) && users.len() == 1;
                    own.premises.len() <= 1 || is_substitution || (self.is_unwieldy(step.prop) && !has_products)
                }
                Basis::Whole => own.premises.len() <= 1,
                _ => false,
            };
            // Whoever uses a plain fact states it.
            let is_quoted = matches!(basis, Basis::Known(None)) && own.premises.iter().all(|&x| self.is_bound(x));
            if is_passing && self.case_of(step).is_none() && is_slight {
                passed.insert(step.prop, own);
                tellings.push(None);
            } else {
                tellings.push((!is_passing || self.case_of(step).is_some() || !is_quoted).then_some(own));
            }
        }
        tellings
    }

    fn is_unwieldy(&self, prop: Prop) -> bool {
        let has_fraction = |var| matches!(self.prover.atom(var), Atom::Inverse(_));
        self.prover.signed(prop).is_some_and(|signed| {
            signed.sign == Sign::NonZero
                || signed.poly.terms().len() > MAX_TERMS
                || signed.poly.variables().into_iter().any(has_fraction)
        })
    }

    /// Whether it compares one variable with a number.
    fn is_bound(&self, prop: Prop) -> bool {
        self.prover.signed(prop).is_some_and(|signed| {
            matches!(signed.poly.variables()[..], [var] if matches!(self.prover.atom(var), Atom::Variable(_)))
                && signed.poly.degree() == 1
        })
    }
}
