//! `exists` and `forall`. Each is settled by a witness: a value at which the body is defined and true for the one,
//! and at which it is not for the other.

use super::evaluate::Evaluated;
use super::{Evaluator, Limit, Point, Theory};
use crate::logic::{Formula, Quantified, Quantifier, Range, Term};

impl Quantified {
    /// That there is a witness: the formula itself, or the negation of a `forall`.
    pub fn witnessed(&self) -> Formula {
        let whole = self.over(self.body.clone());
        if self.quantifier == Quantifier::Exists { whole } else { !whole }
    }
}

impl Theory<'_> {
    /// That `value` is a witness.
    pub fn witness(&self, bound: &Quantified, value: &Term) -> Result<Formula, Limit> {
        let holds = self.exactly(&bound.at(value))?;
        Ok(bound.variable.domain.contains(value).and(if bound.quantifier == Quantifier::Exists {
            holds
        } else {
            !holds
        }))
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
        let has_none = self.enumerate(&range, &outer, &mut |this, at| Ok(this.holds(&bound.body, at)? != is_exists))?;
        Ok(has_none != is_exists)
    }
}
