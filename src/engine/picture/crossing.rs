//! Both sides of a refuted inequality in one variable, near a place where its truth changes.

use itertools::Itertools;

use super::{Scale, approximate};
use crate::algebra::Number;
use crate::kernel::{Evaluator, Failure, Point};
use crate::logic::{Domain, Formula, Name, Range, Relation, Substitution, Term};

/// How many strides from the counterexample a true case is looked for.
const FARTHEST: i64 = 32;
/// The graph ends where one stride multiplies its height by more than this.
const STEEPEST: f64 = 3.0;

#[derive(Clone, Debug)]
pub(crate) struct Crossing {
    pub variable: Name,
    pub sides: [Term; 2],
    /// Evenly spaced and ascending; `None` outside the range, or where a side has no value.
    pub samples: Vec<Option<Sample>>,
    pub across: Scale,
    pub up: Scale,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sample {
    pub at: f64,
    pub sides: [f64; 2],
    pub holds: bool,
}

impl Crossing {
    pub(super) fn new(evaluator: &mut Evaluator, claim: &Formula, range: &Range, at: &Substitution) -> Option<Self> {
        let (Formula::Compare(left, relation, right), [variable]) = (claim, &range.variables[..]) else { return None };
        if matches!(relation, Relation::Eq | Relation::Ne) {
            return None;
        }
        let origin = evaluator.value(at.get(&variable.name)?, &Point::new()).ok()?;
        let is_real = variable.domain == Domain::Real;
        let (per_unit, reach) = if is_real { (8, 12) } else { (1, 4) };
        let mut is_spent = false;
        let mut sample = |strides: i64| {
            let x = &origin + &(Number::from(strides) / Number::from(per_unit));
            let point = Point::from([(variable.name.clone(), x.clone())]);
            evaluator.admits(range, &point).ok().filter(|admitted| *admitted)?;
            let [left, right] = [left, right].map(|side| evaluator.value(side, &point));
            is_spent |= [&left, &right].iter().any(|side| matches!(side, Err(Failure::Limit(_))));
            let (left, right) = (left.ok()?, right.ok()?);
            let sides = [approximate(&left)?, approximate(&right)?];
            Some(Sample { at: approximate(&x)?, sides, holds: relation.holds(left.cmp(&right)) })
        };
        sample(0)?;
        let nearest = (1..=FARTHEST).flat_map(|k| [-k, k]).find(|&k| sample(k).is_some_and(|there| there.holds))?;
        let centre = nearest - nearest.signum();
        let mut samples = (centre - reach..=centre + reach).map(sample).collect_vec();
        // Rapid growth past the crossing would flatten all that comes before it.
        let size = |place: usize| samples[place].map(|sample| sample.sides[0].abs().max(sample.sides[1].abs()));
        let soars =
            |&place: &usize| size(place).zip(size(place - 1)).is_some_and(|(now, before)| now > STEEPEST * before);
        let end = (reach as usize + 2..samples.len()).find(soars).unwrap_or(samples.len());
        samples = samples.into_iter().take(end).skip_while(Option::is_none).collect();
        samples.truncate(samples.iter().rposition(Option::is_some)? + 1);
        let known = samples.iter().flatten();
        if is_spent || known.clone().count() < 3 || known.clone().all(|sample| sample.holds) {
            return None;
        }
        let across = Scale::over(known.clone().map(|sample| sample.at), !is_real)?;
        let up = Scale::over(known.flat_map(|sample| sample.sides), false)?;
        Some(Self { variable: variable.name.clone(), sides: [left.clone(), right.clone()], samples, across, up })
    }

    pub(super) fn description(&self) -> String {
        let Self { variable, sides: [left, right], samples, .. } = self;
        let failures = samples.iter().flatten().filter(|sample| !sample.holds);
        let failures = failures.map(|sample| (sample.at * 1000.0).round() / 1000.0).join(", ");
        format!("Graphs of {left} and {right}. Of the points drawn, the claim fails at {variable} = {failures}.")
    }
}
