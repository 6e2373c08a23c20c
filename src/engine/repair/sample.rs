//! The first points of a refuted claim's range, against which corrections are guessed.

use crate::algebra::Number;
use crate::kernel::{Evaluator, Goal, Point};
use crate::logic::{Formula, Substitution, Term};
use crate::solver::Context;
use crate::solver::samples::{Sampler, Trial};

const POINTS: usize = 64;
/// For all the evaluation that guessing does.
const STEPS: u64 = 2_000_000;
/// For the sample itself, whose later points may be slow.
const SAMPLING_STEPS: u64 = 100_000;

pub(super) struct Sample<'a> {
    pub context: Context<'a>,
    pub goal: &'a Goal,
    /// Where the claim is true, and where it is false or undefined, simplest first.
    pub held: Vec<Point>,
    pub failed: Vec<Point>,
    evaluator: Evaluator<'a>,
}

impl<'a> Sample<'a> {
    pub fn new(context: Context<'a>, goal: &'a Goal, counterexample: &Substitution) -> Self {
        let mut sampler = Sampler::new(context.theory, &goal.range, SAMPLING_STEPS);
        let value =
            |(name, term): (&_, _)| Some((Clone::clone(name), sampler.evaluator.value(term, &Point::new()).ok()?));
        let known: Option<Point> = counterexample.iter().map(value).collect();
        let (mut held, mut failed) = (Vec::new(), Vec::new());
        for (point, trial) in sampler.sweep(&goal.claim, POINTS * goal.range.variables.len().max(1)) {
            match trial {
                Trial::Holds => held.push(point),
                Trial::Fails | Trial::SeemsFalse => failed.push(point),
                Trial::Skipped | Trial::Spent => {}
            }
        }
        failed.extend(known.filter(|point| !failed.contains(point)));
        sampler.evaluator.budget.steps = STEPS;
        Self { context, goal, held, failed, evaluator: sampler.evaluator }
    }

    pub fn holds_at(&mut self, formula: &Formula, point: &Point) -> Option<bool> {
        self.evaluator.holds(formula, point).ok()
    }

    /// Whether another claim is true at every point.
    pub fn fits(&mut self, claim: &Formula) -> bool {
        self.failed.iter().chain(&self.held).all(|point| self.evaluator.holds(claim, point) == Ok(true))
    }

    /// How many good points a hypothesis keeps, if it leaves out every bad one.
    pub fn kept_by(&mut self, hypothesis: &Formula) -> Option<usize> {
        let excludes = self.failed.iter().all(|point| self.evaluator.holds(hypothesis, point) == Ok(false));
        excludes.then(|| self.held.iter().filter(|point| self.evaluator.holds(hypothesis, point) == Ok(true)).count())
    }

    /// The values of a term, at the bad points first.
    pub fn values(&mut self, term: &Term) -> impl Iterator<Item = Option<Number>> {
        self.failed.iter().chain(&self.held).map(|point| self.evaluator.value(term, point).ok())
    }

    /// Another claim on the same range, without the variables that it no longer needs.
    pub fn with_claim(&self, claim: Formula) -> Goal {
        let mut range = self.goal.range.clone();
        let used = Formula::all(range.conditions.iter().chain([&claim]).cloned()).free_variables();
        range.variables.retain(|variable| used.contains(&variable.name));
        Goal { claim, range }
    }

    /// Those of the claims that fit.
    pub fn fitting(&mut self, claims: impl IntoIterator<Item = Formula>) -> Vec<Goal> {
        claims.into_iter().filter_map(|claim| self.fits(&claim).then(|| self.with_claim(claim))).collect()
    }
}
