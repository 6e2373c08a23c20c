//! Claims about the integers of a finite range, checked point by point.

use super::claim::relation;
use super::script::{Expr, apply};
use super::shape::{all, implies};
use super::steps::{Line, Replay};
use super::tidy::Tidier;
use super::{Exported, Obstacle};
use crate::kernel::Point;
use crate::logic::{Domain, Formula, Name, Names, Range, Relation, Term, Variable};

/// The values of the outermost variable that Lean tries in one declaration.
const STRETCH: u32 = 100;
/// Points that fail a condition cost time too.
const MAX_POINTS: u32 = 50_000;

/// `low` stands in the relation `above` to the variable, and that in the relation `below` to `high`.
pub(super) struct Bounds {
    pub variable: Name,
    pub low: Term,
    pub above: Relation,
    pub below: Relation,
    pub high: Term,
}

impl Bounds {
    /// From the conditions that compare the variable with those that are `known`.
    pub fn of(variable: &Variable, range: &Range, known: &Names) -> Option<Self> {
        let mut limits = range.limits(variable)?;
        limits.extend((variable.domain == Domain::Natural).then(|| (Relation::Ge, 0.into())));
        limits.retain(|(_, limit)| limit.free_variables().is_subset(known));
        let first = |kinds: [Relation; 3]| limits.iter().find(|(relation, _)| kinds.contains(relation)).cloned();
        let (above, low) = first([Relation::Eq, Relation::Ge, Relation::Gt])?;
        let (below, high) = first([Relation::Eq, Relation::Le, Relation::Lt])?;
        Some(Self { variable: variable.name.clone(), low, above: above.reversed(), below, high })
    }

    /// What holds at every point that the loop visits. It runs from the floor of one bound to that of the other.
    fn exact(&self) -> Formula {
        let variable = Term::from(&self.variable);
        let is_whole = self.low.as_rational().is_some_and(|low| low.is_integer());
        let above = (self.above == Relation::Le && is_whole).then(|| self.low.at_most(&variable));
        let below = (self.below == Relation::Le).then(|| variable.at_most(&self.high));
        Formula::all([variable.integer()].into_iter().chain(above).chain(below))
    }

    pub fn formula(&self) -> Formula {
        let variable = Term::from(&self.variable);
        all([variable.integer(), self.low.compare(self.above, &variable), variable.compare(self.below, &self.high)])
    }
}

impl Replay<'_> {
    /// The claim in its range, under bounds on each variable that follow from the range's conditions.
    pub fn enumerated(&mut self, range: &Range, claim: Formula) -> Exported<Line> {
        let (mut known, mut loops, mut tidier) = (Names::new(), Vec::new(), Tidier::new(self.theory));
        while known.len() < range.variables.len() {
            let mut open = range.variables.iter().filter(|variable| !known.contains(&variable.name));
            let bounds = open.find_map(|variable| Bounds::of(variable, range, &known)).ok_or(Obstacle::Unmatched)?;
            known.insert(bounds.variable.clone());
            tidier.assume(&bounds.exact())?;
            loops.push(bounds);
        }
        let mut formula = tidier.tidy(&self.theory.guarded(&range.formula())?)?.implies(claim);
        let mut check = self.check(&formula, &known)?;
        let Some((outermost, inner)) = loops.split_first() else {
            return self.given(formula, apply!("evaluation", check));
        };
        for bounds in inner.iter().rev() {
            (check, formula) = (self.every("Check.every", bounds, check)?, implies(bounds.formula(), formula));
        }
        let proof = self.in_stretches(outermost, check)?;
        self.given(implies(outermost.formula(), formula), proof)
    }

    fn in_stretches(&mut self, bounds: &Bounds, check: Expr) -> Exported<Expr> {
        let mut floor = |term| Exported::Ok(self.calculator.evaluator.value(term, &Point::new())?.floor().numerator());
        let (first, last, k) =
            (floor(&bounds.low)?, floor(&bounds.high)?, self.reflector.table.variable(&bounds.variable));
        let (past, stretch) = (&last + 1u8, |from, to| apply!("Check.stretch", k, &check, from, to).apart());
        if &past - &first > MAX_POINTS.into() {
            return Err(Obstacle::TooLong);
        }
        let mut reached = (&first + STRETCH).min(past.clone());
        let mut passes = stretch(first.clone(), reached.clone());
        while reached < past {
            let next = (&reached + STRETCH).min(past.clone());
            let more = stretch(reached.clone(), next.clone());
            passes = apply!("Check.stretches", k, &check, first.clone(), reached, next.clone(), passes, more);
            reached = next;
        }
        Ok(self.every("Check.throughout", bounds, check)?.applied_to([first.into(), last.into(), passes]))
    }

    fn every(
        &mut self,
        rule: &str,
        Bounds { variable, low, above, below, high }: &Bounds,
        check: Expr,
    ) -> Exported<Expr> {
        let (low, high) = (self.calculation(low)?, self.calculation(high)?);
        Ok(apply!(rule, self.reflector.table.variable(variable), relation(*above), low, relation(*below), high, check))
    }

    /// The prelude's `Check`. A variable that is not `known` is the index of a series whose terms are to be defined.
    pub fn check(&mut self, formula: &Formula, known: &Names) -> Exported<Expr> {
        match formula {
            _ if formula.free_variables().is_subset(known) => Ok(apply!("Check.test", self.test(formula)?)),
            Formula::And(parts) => {
                let parts = parts.iter().rev().map(|part| self.check(part, known)).collect::<Exported<Vec<_>>>()?;
                parts.into_iter().reduce(|rest, part| apply!("Check.and", part, rest)).ok_or(Obstacle::Unmatched)
            }
            Formula::Implies(condition, inner) => match &**condition {
                Formula::In { value: Term::Variable(index), low, high } if !known.contains(index) => {
                    let inner = self.check(inner, &known.iter().chain([index]).cloned().collect())?;
                    let (variable, low, high) = (index.clone(), low.clone(), high.clone());
                    self.every(
                        "Check.every",
                        &Bounds { variable, low, above: Relation::Le, below: Relation::Le, high },
                        inner,
                    )
                }
                _ => Ok(apply!("Check.implies", self.test(condition)?, self.check(inner, known)?)),
            },
            _ => Err(Obstacle::Unmatched),
        }
    }
}
