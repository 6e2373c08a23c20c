//! The points of a range whose conditions bound every variable.

use super::{Evaluator, Failure, Point};
use crate::algebra::Number;
use crate::logic::{Domain, Formula, Range, Relation, Term, Variable};

const UNBOUNDED: Failure = Failure::Unsupported("the range is not a finite set of integers");

/// Returns whether to go on.
pub(crate) type Visitor<'v, 't> = dyn FnMut(&mut Evaluator<'t>, &Point) -> Result<bool, Failure> + 'v;

impl<'t> Evaluator<'t> {
    /// Visits every point of the range that extends `point`. Returns whether it got to the end.
    pub fn enumerate(&mut self, range: &Range, point: &Point, visit: &mut Visitor<'_, 't>) -> Result<bool, Failure> {
        let mut open = range.variables.iter().filter(|variable| !point.contains_key(&variable.name)).peekable();
        if open.peek().is_none() {
            return Ok(!self.admits(range, point)? || visit(self, point)?);
        }
        let bounded = open.find_map(|variable| Some((variable, self.bounds(variable, range, point)?)));
        let (variable, [mut value, high]) = bounded.ok_or(UNBOUNDED)?;
        let mut inner = point.clone();
        while value <= high {
            self.budget.spend(4)?;
            inner.insert(variable.name.clone(), value.clone());
            if !self.enumerate(range, &inner, visit)? {
                return Ok(false);
            }
            value = value + Number::one();
        }
        Ok(true)
    }

    /// Integers between which the variable lies, from the conditions that compare it with known values.
    fn bounds(&mut self, variable: &Variable, range: &Range, point: &Point) -> Option<[Number; 2]> {
        let (mut lows, mut highs) =
            (Vec::from_iter((variable.domain == Domain::Natural).then(Number::zero)), Vec::new());
        for (relation, limit) in range.limits(variable)? {
            let Ok(limit) = self.value(&limit, point) else { continue };
            if matches!(relation, Relation::Ge | Relation::Gt | Relation::Eq) {
                lows.push(limit.floor().into());
            }
            if matches!(relation, Relation::Le | Relation::Lt | Relation::Eq) {
                highs.push(limit);
            }
        }
        Some([lows.into_iter().max()?, highs.into_iter().min()?])
    }
}

impl Range {
    /// What the conditions compare the variable with, and how. `None` unless it is an integer.
    pub fn limits(&self, variable: &Variable) -> Option<Vec<(Relation, Term)>> {
        let name = Term::from(&variable.name);
        let (mut limits, mut whole) = (Vec::new(), variable.domain != Domain::Real);
        for condition in self.conditions.iter().flat_map(Formula::conjuncts) {
            whole |= matches!(&condition, Formula::In { value, .. } if *value == name);
            let own = condition.comparisons().into_iter().filter(|(side, ..)| *side == name);
            limits.extend(own.map(|(_, relation, limit)| (relation, limit)));
        }
        whole.then_some(limits)
    }
}

impl Evaluator<'_> {
    /// The points of a finite range at which the claim is defined and true, ascending.
    pub fn solutions(&mut self, claim: &Formula, range: &Range) -> Result<Vec<Vec<Number>>, Failure> {
        let mut found = Vec::new();
        self.enumerate(range, &Point::new(), &mut |evaluator, point| {
            if evaluator.holds(claim, point)? {
                evaluator.budget.spend(100)?;
                found.push(range.variables.iter().map(|variable| point[&variable.name].clone()).collect());
            }
            Ok(true)
        })?;
        found.sort();
        Ok(found)
    }
}
