//! The search for counterexamples: small points first, then the statement's landmarks, then far points.
//!
//! Of points in several variables, the least is the one whose furthest coordinate comes earliest. The landmarks are the
//! constants, the roots and poles of polynomials up to degree 20, a point from the simplex method that breaks a linear
//! claim, the convergents of a square root for Pell's equation, and a common root modulo the resultant for a gcd.

mod explain;
mod landmarks;
mod roots;

use itertools::Itertools;
use landmarks::Landmarks;

use super::enclosure::refute_at;
use super::samples::{MAX_ESTIMATING, Ranks, Sampler, Trial};
use super::{Context, GaveUp, Search, Solution};
use crate::algebra::Number;
use crate::kernel::{Answer, Goal, Point, Proof};
use crate::logic::{Builtin, Domain, Formula, Range, Term};

/// How much one stage of the search may do.
#[derive(Clone, Copy)]
struct Allowance {
    points: usize,
    steps: u64,
}

/// Paid by every true statement, so it is kept tiny.
const GLANCE: Allowance = Allowance { points: 64, steps: 20_000 };
const BRIEF: Allowance = Allowance { points: 500, steps: 1_000_000 };
/// A polynomial within the limit on degrees cannot vanish at this many values.
const SWEEP: Allowance = Allowance { points: 20_001, steps: 5_000_000 };
const FINITE_SWEEP: Allowance = Allowance { points: 1_000_000, steps: 20_000_000 };
/// No one landmark may take more than a twentieth of these steps.
const LANDMARKS: Allowance = Allowance { points: 600, steps: 1_000_000 };

/// Tries the first few points of the range.
pub(crate) fn at_a_glance(context: Context, goal: &Goal) -> Search<Solution> {
    // A polynomial of high degree can vanish at all of them, and would be slow to multiply out.
    let is_long = |count: &Term| count.as_rational().is_some_and(|k| k >= (GLANCE.points as i64).into());
    if goal.claim.contains(
        |x| matches!(x, Term::Call(Builtin::Binomial | Builtin::Rising | Builtin::Falling, x) if is_long(&x[1])),
    ) {
        return briefly(context, goal);
    }
    let mut scan = Scan::new(context, goal);
    let found = scan.sweep(GLANCE);
    scan.conclude(found)
}

/// Tries the first few hundred points, and the landmarks.
pub(crate) fn briefly(context: Context, goal: &Goal) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let found = scan.sweep(BRIEF).or_else(|| scan.visit_landmarks());
    scan.conclude(found)
}

/// Tries one point.
pub(crate) fn at(context: Context, goal: &Goal, point: &Point) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let found = (scan.test_at(point) == Trial::Fails).then(|| point.clone());
    scan.conclude(found)
}

/// Whether a guess is true at some point, and false at none of the first few or of the landmarks.
pub(crate) fn survives(context: Context, goal: &Goal) -> bool {
    let mut scan = Scan::new(context, goal);
    scan.finds_nothing(GLANCE) && scan.held > 0
}

/// Tries every small point, and then ever larger ones.
pub(crate) fn thoroughly(context: Context, goal: &Goal) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let allowance = if scan.sampler.grid.size() <= FINITE_SWEEP.points { FINITE_SWEEP } else { SWEEP };
    let found = scan.sweep(allowance).or_else(|| scan.probe());
    scan.conclude(found)
}

/// Whether a search finds no point in the range, which may still have one.
pub(crate) fn seems_empty(context: Context, range: &Range) -> bool {
    let absurd = Goal { claim: Formula::Truth(false), range: range.clone() };
    Scan::new(context, &absurd).finds_nothing(BRIEF)
}

struct Scan<'a> {
    context: Context<'a>,
    goal: &'a Goal,
    sampler: Sampler<'a>,
    /// How many points the sweep found true, and the last of them.
    held: usize,
    last_held: Point,
    /// The first point at which only intervals show that the claim fails.
    suspect: Option<Point>,
}

impl<'a> Scan<'a> {
    fn new(context: Context<'a>, goal: &'a Goal) -> Self {
        let sampler = Sampler::new(context.theory, &goal.range, SWEEP.steps);
        Self { context, goal, sampler, held: 0, last_held: Point::new(), suspect: None }
    }

    fn allow(&mut self, allowance: Allowance) {
        self.sampler.evaluator.budget.steps = allowance.steps;
        self.sampler.estimating = if self.suspect.is_some() { 0 } else { (2 * allowance.steps).min(MAX_ESTIMATING) };
    }

    fn finds_nothing(&mut self, allowance: Allowance) -> bool {
        self.sweep(allowance).is_none()
            && self.suspect.is_none()
            && self.visit_landmarks().is_none()
            && self.suspect.is_none()
    }

    fn test(&mut self, ranks: &[usize]) -> Trial {
        self.test_at(&self.sampler.grid.point(ranks))
    }

    fn test_at(&mut self, point: &Point) -> Trial {
        let trial = self.sampler.test(&self.goal.claim, point);
        if trial == Trial::SeemsFalse {
            self.suspect.get_or_insert_with(|| point.clone());
        }
        trial
    }

    /// The least counterexample among the first points.
    fn sweep(&mut self, allowance: Allowance) -> Option<Point> {
        self.allow(allowance);
        for (point, trial) in self.sampler.sweep(&self.goal.claim, allowance.points) {
            match trial {
                Trial::Holds => (self.held, self.last_held) = (self.held + 1, point),
                Trial::Fails => return Some(point),
                Trial::SeemsFalse => drop(self.suspect.get_or_insert(point)),
                Trial::Skipped | Trial::Spent => {}
            }
        }
        None
    }

    /// The smallest counterexample near the statement's constants, roots and poles.
    fn visit_landmarks(&mut self) -> Option<Point> {
        let count = self.goal.range.variables.len();
        if count == 0 {
            return None;
        }
        let mut bases = vec![vec![0; count]];
        bases.extend([vec![1; count], (2..count + 2).collect()].into_iter().filter(|_| count > 1));
        let bases = bases.iter().map(|ranks| self.sampler.grid.point(ranks)).collect_vec();
        let origin = bases[0].clone();
        let (mut left, share) = (LANDMARKS.steps, LANDMARKS.steps / 20);
        for point in Landmarks::new(self.context, self.goal).points(bases).into_iter().take(LANDMARKS.points) {
            self.allow(Allowance { steps: share, ..LANDMARKS });
            let allowed = share + self.sampler.estimating;
            if self.test_at(&point) == Trial::Fails {
                return Some(self.draw_in(point, &origin));
            }
            left = left.checked_sub(allowed - self.sampler.evaluator.budget.steps - self.sampler.estimating)?;
        }
        None
    }

    /// Moves each integer coordinate of a counterexample towards the origin, by bisection.
    fn draw_in(&mut self, mut point: Point, origin: &Point) -> Point {
        self.allow(LANDMARKS);
        for variable in self.goal.range.variables.iter().filter(|variable| variable.domain != Domain::Real) {
            let (mut good, mut trial) = (origin[&variable.name].clone(), point.clone());
            while (&point[&variable.name] - &good).abs() > Number::one() {
                let middle = Number::from(((&point[&variable.name] + &good) / Number::from(2)).floor());
                trial.insert(variable.name.clone(), middle.clone());
                if self.test_at(&trial) == Trial::Fails { point = trial.clone() } else { good = middle }
            }
        }
        point
    }

    /// A false polynomial identity fails almost everywhere past its degree. Doubling gets there
    /// where a sweep, in several variables or over long sums, cannot.
    fn probe(&mut self) -> Option<Point> {
        self.allow(SWEEP);
        let scales = (2..=SWEEP.points.ilog2() + 2).map(|power| 1 << power);
        for ranks in scales.flat_map(|scale| self.sampler.grid.far_points(scale)).collect_vec() {
            match self.test(&ranks) {
                Trial::Fails => return Some(self.shrink(ranks)),
                Trial::Spent => break,
                Trial::Holds | Trial::SeemsFalse | Trial::Skipped => {}
            }
        }
        None
    }

    /// Lowers each coordinate in turn: by bisection, then by trying all that lie below.
    fn shrink(&mut self, mut ranks: Ranks) -> Point {
        for axis in 0..ranks.len() {
            let mut trial = ranks.clone();
            let mut test = |scan: &mut Self, rank| {
                trial[axis] = rank;
                scan.test(&trial)
            };
            let (mut low, mut high) = (0, ranks[axis]);
            while low < high {
                let middle = low.midpoint(high);
                self.allow(SWEEP);
                if test(self, middle) == Trial::Fails { high = middle } else { low = middle + 1 }
            }
            self.allow(SWEEP);
            let below = (0..high).map(|rank| (rank, test(self, rank)));
            let least = below.take_while(|(_, trial)| *trial != Trial::Spent).find(|(_, trial)| *trial == Trial::Fails);
            ranks[axis] = least.map_or(high, |(rank, _)| rank);
        }
        self.sampler.grid.point(&ranks)
    }

    fn conclude(mut self, found: Option<Point>) -> Search<Solution> {
        if let Some(Ok(solution)) = self.suspect.as_ref().map(|point| refute_at(self.context, self.goal, point)) {
            return Ok(solution);
        }
        let point = found.ok_or_else(|| GaveUp::Stuck(self.coverage()))?;
        let at = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let answer = Answer::Fails { at, suggestions: Vec::new() };
        Ok(Solution { answer, proof: Proof::Evaluation, derivation: self.explain(&point) })
    }
}
