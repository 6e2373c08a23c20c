//! `exists` and `forall`. Each is settled by a witness: a value at which the body is defined and true for the one,
//! and at which it is not for the other.

use super::evaluate::Evaluated;
use super::{Evaluator, Failure, Limit, Point, Theory};
use crate::logic::{Formula, Quantified, Quantifier, Range, Term};

impl Quantified {
    /// That there is a witness: the formula itself, or the negation of a `forall`.
    pub fn witnessed(&self) -> Formula {
        let whole = self.over(self.body.clone());
        if self.quantifier == Quantifier::Exists { whole } else { !whole }
    }
}

impl Theory<'_> {
    /// What a witness does, apart from lying in its domain.
    pub(super) fn property(&self, bound: &Quantified) -> Result<Formula, Limit> {
        let holds = if bound.is_guarded { bound.body.clone() } else { self.exactly(&bound.body)? };
        Ok(if bound.quantifier == Quantifier::Exists { holds } else { !holds })
    }

    /// That the value of the term is a witness. Whether the term is itself defined makes no difference.
    pub fn witness(&self, bound: &Quantified, value: &Term) -> Result<Formula, Limit> {
        Ok(bound.variable.domain.contains(value).and(self.property(bound)?.replace(&bound.variable.name, value)))
    }
}

/// A deduction gives the term some value, so an evaluation cannot count it as having none.
pub(super) fn in_doubt(failure: Failure) -> Failure {
    match failure {
        Failure::Undefined(_) => Failure::Unsupported("no formula says where the body of a quantifier is undefined"),
        _ => failure,
    }
}

impl Evaluator<'_> {
    /// It tries every value, so the body of an `exists`, or the premise of a `forall`, must begin with bounds.
    pub(super) fn quantified(&mut self, bound: &Quantified, point: &Point) -> Evaluated<bool> {
        let (name, is_exists) = (&bound.variable.name, bound.quantifier == Quantifier::Exists);
        let mut outer = point.clone();
        outer.remove(name);
        let guard = if is_exists { Some(bound.body.clone()) } else { bound.body.premise() };
        // Only a bound that has a value everywhere may excuse a point.
        let mut is_bound = |condition: &Formula| {
            let mut is_plain = !condition.comparisons().is_empty();
            condition.for_terms(&mut |term| is_plain &= *term == name.into() || self.value(term, &outer).is_ok());
            is_plain
        };
        let conditions = guard.iter().flat_map(Formula::conjuncts).take_while(&mut is_bound).collect();
        let range = Range { variables: vec![bound.variable.clone()], conditions };
        let mut guarded = None;
        let has_none = self.enumerate(&range, &outer, &mut |this, at| {
            let holds = match this.truth(&bound.body, at) {
                // A deduction must see that too, and does not where a recurrence fails at an earlier term.
                Err(Failure::Undefined(_)) => {
                    let guarded = guarded.get_or_insert_with(|| this.theory.exactly(&bound.body));
                    this.truth(guarded.as_ref().map_err(Clone::clone)?, at).map_err(in_doubt)?
                }
                truth => truth?,
            };
            Ok(holds != is_exists)
        })?;
        Ok(has_none != is_exists)
    }
}
