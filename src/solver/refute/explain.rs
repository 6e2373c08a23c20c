//! What the search says: why a counterexample is one, or how far it looked in vain.

use itertools::Itertools;

use super::{FINITE_SWEEP, GLANCE, Scan, Trial};
use crate::algebra::Number;
use crate::kernel::{Failure, Point};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};

/// How many points after a counterexample are tried for more.
const NEIGHBOURS: usize = 8;

impl Scan<'_> {
    /// What was tested.
    pub(super) fn coverage(&self) -> String {
        if let Some(point) = &self.suspect {
            let place = if point.is_empty() { "" } else { " at " };
            return format!("it seems to be false{place}{}", self.equations(point.clone()).join(", "));
        }
        let last = || self.equations(self.last_held.clone()).join(", ");
        match (self.held, &self.sampler.obstacle) {
            (0, None) => "no point could be tested".to_owned(),
            (0, Some(obstacle)) => format!("no point could be tested: {obstacle}"),
            (1, None) if self.last_held.is_empty() => String::new(),
            (1, None) => format!("there is no counterexample at the one point tested, {}", last()),
            (count, None) => format!("there is no counterexample among the first {count} points, up to {}", last()),
            (count, Some(obstacle)) => {
                format!("there is no counterexample among {count} tested, but other points were skipped: {obstacle}")
            }
        }
    }

    fn equations(&self, point: Point) -> impl Iterator<Item = Formula> {
        self.goal.range.variables.iter().map(move |variable| Term::from(&variable.name).equals(&point[&variable.name]))
    }

    pub(super) fn explain(&mut self, point: &Point) -> Derivation {
        self.allow(FINITE_SWEEP);
        let place = match point.len() {
            0 => prose!["Here "],
            _ => prose!["At ", Prose::list(self.equations(point.clone()), "and"), ", "],
        };
        let reason = match self.sampler.evaluator.truth(&self.goal.claim, point) {
            Err(failure) => prose![self.undefined_part(point), format!(" is undefined: {failure}")],
            Ok(_) => self.why_false(&self.goal.claim, point),
        };
        vec![Block::Paragraph(prose![place, reason, ".", self.further_failures(point)])]
    }

    /// The innermost part of the claim that has no value.
    fn undefined_part(&mut self, point: &Point) -> Prose {
        let mut inside = Vec::new();
        self.goal.claim.for_terms(&mut |term| inside.push(term));
        let mut culprit = prose!["it"];
        while let Some(part) = inside
            .iter()
            .find(|part| matches!(self.sampler.evaluator.value(part, point), Err(Failure::Undefined(_))))
            .copied()
        {
            culprit = prose![part];
            inside.clear();
            if !matches!(part, Term::Series(_) | Term::If(_)) {
                part.for_children(&mut |child| inside.push(child));
            }
        }
        culprit
    }

    fn why_false(&mut self, claim: &Formula, point: &Point) -> Prose {
        let mut value =
            |term: &Term| self.sampler.evaluator.value(term, point).map_or_else(|_| term.clone(), |x| (&x).into());
        match claim {
            Formula::Compare(left, _, right) if value(left) == value(right) => prose!["both sides are ", value(left)],
            Formula::Compare(left, _, right) => {
                prose!["the left side is ", value(left), " and the right side is ", value(right)]
            }
            Formula::Divides(divisor, multiple) => match value(multiple) {
                number if number == *multiple => prose![value(divisor), " does not divide ", number],
                number => prose![multiple, " is ", number, ", which ", value(divisor), " does not divide"],
            },
            Formula::Congruent { left, right, modulus } => {
                let [left, right] = [left, right].map(|side| Term::call(Builtin::Mod, [side.clone(), modulus.clone()]));
                prose![
                    "modulo ",
                    value(modulus),
                    " the left side is ",
                    value(&left),
                    " and the right side is ",
                    value(&right)
                ]
            }
            Formula::Not(inner) if let Formula::Is(term, property) = &**inner => {
                prose![term, " is ", value(term), format!(", which is {}", property.name())]
            }
            Formula::Not(inner) => prose!["it denies that ", inner.map_terms(&mut value), ", which is true"],
            Formula::Is(term @ Term::Variable(_), property) => {
                prose![value(term), format!(" is not {}", property.name())]
            }
            Formula::Is(term, property) => {
                prose![term, " is ", value(term), format!(", which is not {}", property.name())]
            }
            Formula::Implies(premise, conclusion) => {
                prose![&**premise, " holds, but ", &**conclusion, " fails: ", self.why_false(conclusion, point)]
            }
            Formula::And(parts) => {
                let failed = parts.iter().find(|part| matches!(self.sampler.evaluator.truth(part, point), Ok(false)));
                failed
                    .map_or_else(|| prose!["it is false"], |part| prose![part, " fails: ", self.why_false(part, point)])
            }
            _ => prose!["it says that ", claim.map_terms(&mut value), ", which is false"],
        }
    }

    /// With one variable, the next few counterexamples show whether the first is an exception.
    fn further_failures(&mut self, point: &Point) -> Prose {
        let [variable] = &self.goal.range.variables[..] else { return Prose::default() };
        self.allow(GLANCE);
        let first = &point[&variable.name];
        let rank = self.sampler.grid.first(GLANCE.points).position(|other| other == *point);
        let next = match rank {
            Some(rank) => (rank + 1..=rank + NEIGHBOURS).map(|rank| self.sampler.grid.point(&[rank])).collect_vec(),
            None => (1..=NEIGHBOURS as i64)
                .map(|step| [(variable.name.clone(), first + Number::from(step))].into())
                .collect(),
        };
        let failures = next.into_iter().filter(|point| self.test_at(point) == Trial::Fails).take(3).collect_vec();
        if failures.is_empty() {
            return Prose::default();
        }
        prose![
            " It also fails at ",
            Prose::list(failures.into_iter().flat_map(|point| self.equations(point)), "and"),
            "."
        ]
    }
}
