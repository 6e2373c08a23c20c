//! A few points at which what is given holds, kept to put many guesses to the test.

use itertools::Itertools;

use super::estimate::seems_true;
use super::{Sampler, Trial};
use crate::algebra::{Number, Ordered};
use crate::kernel::{Budget, Evaluator, Failure, Point, Theory};
use crate::logic::{Domain, Formula, Names, Range, Term, Variable};
use crate::solver::Context;
use crate::solver::induction::Scheme;
use crate::solver::matching::atoms;

/// The step of an induction may start this late.
const MAX_DELAY: i64 = 10;
/// A point far out shows up estimates that hold only at first.
const FAR: i64 = 30;
/// The values that a parameter takes, in halves.
const HALVES: [i64; 10] = [1, 4, 2, 0, 6, -1, -2, 10, -6, 24];
const MAX_TRIED: usize = 300;
const MAX_SETTINGS: usize = 8;
/// How many natural values are tried for a lone variable.
const FIRST_FEW: usize = 4;
/// The terms of a nonlinear recurrence can double in length at each step. They are followed only this far.
const MAX_BITS: u64 = 200;
/// What one formula may cost at all the points together.
const STEPS: u64 = 200_000;

#[derive(Clone)]
struct Sample<'t> {
    theory: &'t Theory<'t>,
    /// How far the variable of an induction lies above its least value.
    offset: i64,
    point: Point,
}

/// In ascending order of offset.
pub(crate) struct Samples<'t>(Vec<Sample<'t>>);

/// Settings of the variables, in an order that varies them all from the start.
fn settings(names: &Names) -> impl Iterator<Item = Point> {
    let count = HALVES.len().saturating_pow(names.len() as u32);
    (0..count.min(MAX_TRIED)).map(move |place| {
        // A stride that is prime to the count visits no setting twice.
        let mut digits = place * 7_654_321 % count;
        let mut next = || {
            let halves = HALVES[digits % HALVES.len()];
            digits /= HALVES.len();
            Number::from(halves) / Number::from(2)
        };
        names.iter().map(|name| (name.clone(), next())).collect()
    })
}

impl<'t> Samples<'t> {
    /// Whole, fractional and negative values for the variables of both formulas, at which `given` holds.
    pub fn within(context: Context<'t>, given: &Formula, claim: &Formula) -> Self {
        let (mut evaluator, names) = (context.evaluator(STEPS), given.and(claim.clone()).free_variables());
        let points = settings(&names).filter(|point| evaluator.truth(given, point) == Ok(true));
        Self(points.take(3 * MAX_SETTINGS).map(|point| Sample { theory: context.theory, offset: 0, point }).collect())
    }

    /// In each theory, the first natural values for the variables of both formulas, at which `given` holds.
    pub fn natural(theories: &'t [Theory<'t>], given: &Formula, claim: &Formula) -> Self {
        let names = given.and(claim.clone()).free_variables();
        let variables = names.into_iter().map(|name| Variable { name, domain: Domain::Natural });
        let range = Range { variables: variables.collect(), conditions: given.conjuncts() };
        let (count, mut samples) = (FIRST_FEW * range.variables.len().pow(2).max(1), Vec::new());
        for theory in theories {
            for (point, trial) in Sampler::new(theory, &range, STEPS).sweep(&Formula::Truth(true), count) {
                samples.extend((trial == Trial::Holds).then_some(Sample { theory, offset: 0, point }));
            }
        }
        Self(samples)
    }

    /// The first values of the induction's variable, for a few settings of the others.
    pub fn along(context: Context<'t>, scheme: &Scheme) -> Self {
        let (mut evaluator, mut others) = (context.evaluator(STEPS), scheme.statement().free_variables());
        others.remove(&scheme.n);
        let offsets = (0..=if others.is_empty() { MAX_DELAY + 1 } else { 4 }).chain(others.is_empty().then_some(FAR));
        let calls = atoms(&scheme.claim).into_iter().filter(|atom| matches!(atom, Term::Apply(_))).collect_vec();
        let runs = settings(&others).filter_map(|setting| {
            let first = evaluator.value(&scheme.first, &setting).ok()?;
            let run = offsets.clone().map(|offset| {
                let mut point = setting.clone();
                point.insert(scheme.n.clone(), &first + Number::from(offset));
                Sample { theory: context.theory, offset, point }
            });
            let mut kept = Vec::new();
            for sample in run {
                if evaluator.truth(&scheme.hypothesis, &sample.point).is_ok_and(|truth| truth) {
                    let mut sizes = calls.iter().filter_map(|call| evaluator.value(call, &sample.point).ok());
                    let is_last = sizes.any(|value| value.bits() > MAX_BITS);
                    kept.push(sample);
                    if is_last {
                        break;
                    }
                }
            }
            Some(kept).filter(|run| !run.is_empty())
        });
        Self(runs.take(MAX_SETTINGS).flatten().ordered_by(|sample| sample.offset).collect())
    }

    /// Those from `offset` on.
    pub fn starting_at(&self, offset: i64) -> Self {
        Self(self.0.iter().filter(|sample| sample.offset >= offset).cloned().collect())
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Puts one question at each point. Points of the same theory share the work on its functions.
    fn ask<T>(&self, question: impl Fn(&mut Evaluator, &Sample) -> T + Copy) -> impl Iterator<Item = T> {
        self.0.chunk_by(|a, b| std::ptr::eq(a.theory, b.theory)).flat_map(move |samples| {
            let mut evaluator = Evaluator::new(samples[0].theory, Budget::new(STEPS));
            samples.iter().map(move |sample| question(&mut evaluator, sample))
        })
    }

    pub fn values(&self, term: &Term) -> Vec<Option<Number>> {
        self.ask(|evaluator, sample| evaluator.value(term, &sample.point).ok()).collect()
    }

    /// Whether `formula` is false at none of them.
    pub fn allow(&self, formula: &Formula) -> bool {
        let is_false = |evaluator: &mut Evaluator, sample: &Sample| match evaluator.truth(formula, &sample.point) {
            Err(Failure::Unsupported(_)) => seems_true(evaluator, &[], formula, &sample.point) == Ok(Some(false)),
            truth => truth == Ok(false),
        };
        !self.ask(is_false).any(|is_false| is_false)
    }

    /// The offset from which `formula` seems to be defined and true, if that is soon.
    pub fn delay(&self, formula: &Formula) -> Option<i64> {
        let verdicts = self.ask(|evaluator, sample| match evaluator.holds(formula, &sample.point) {
            Err(Failure::Unsupported(_)) => {
                Some((sample.offset, seems_true(evaluator, &[], formula, &sample.point).ok()??))
            }
            holds => Some((sample.offset, holds.ok()?)),
        });
        let verdicts = verdicts.flatten().collect_vec();
        let Some(&(failure, _)) = verdicts.iter().rfind(|(_, holds)| !holds) else { return Some(0) };
        (failure < MAX_DELAY && verdicts.last().is_some_and(|&(last, _)| last > failure)).then_some(failure + 1)
    }
}
