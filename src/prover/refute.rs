//! The search for counterexamples: small points first, then far ones, shrunk once found.

use itertools::Itertools;

use super::grid::{Grid, Ranks};
use super::{Context, GaveUp, Search, Solution};
use crate::derivation::{Block, Derivation, Prose, prose};
use crate::kernel::{Answer, Budget, Evaluator, Failure, Goal, Point, Proof};
use crate::syntax::{Formula, Range, Term};

/// How much one stage of the search may do.
#[derive(Clone, Copy)]
struct Effort {
    points: usize,
    steps: u64,
}

/// Paid by every true statement, so it is kept tiny.
const GLANCE: Effort = Effort { points: 64, steps: 20_000 };
const BRIEF: Effort = Effort { points: 500, steps: 1_000_000 };
/// A polynomial within the limit on degrees cannot vanish at this many values.
const SWEEP: Effort = Effort { points: 20_001, steps: 5_000_000 };
const FINITE_SWEEP: Effort = Effort { points: 1_000_000, steps: 20_000_000 };
/// How many points after a counterexample are tried for more.
const NEIGHBOURS: usize = 8;

/// Tries the first few points of the range.
pub(crate) fn at_a_glance(context: Context, goal: &Goal) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let found = scan.sweep(GLANCE);
    scan.conclude(found)
}

/// Tries the first few hundred points.
pub(crate) fn briefly(context: Context, goal: &Goal) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let found = scan.sweep(BRIEF);
    scan.conclude(found)
}

/// Tries every small point, and then ever larger ones.
pub(crate) fn thoroughly(context: Context, goal: &Goal) -> Search<Solution> {
    let mut scan = Scan::new(context, goal);
    let effort = if scan.grid.size() <= FINITE_SWEEP.points { FINITE_SWEEP } else { SWEEP };
    let found = scan.sweep(effort).or_else(|| scan.probe());
    scan.conclude(found)
}

/// Whether a search finds no point in the range, which may still have one.
pub(crate) fn seems_empty(context: Context, range: &Range) -> bool {
    let absurd = Goal { claim: Formula::Truth(false), range: range.clone() };
    let mut scan = Scan::new(context, &absurd);
    scan.sweep(SWEEP).or_else(|| scan.probe()).is_none()
}

#[derive(Clone, Copy, PartialEq)]
enum Trial {
    Holds,
    Fails,
    /// The point is outside the range, or the claim has no exact value there.
    Skipped,
    /// The stage can go no further.
    Spent,
}

struct Scan<'a> {
    context: Context<'a>,
    goal: &'a Goal,
    grid: Grid,
    evaluator: Evaluator<'a>,
    /// How many points the sweep found true, and the last of them.
    held: usize,
    last_held: Ranks,
    /// Why a point could not be decided, the first time that happened.
    obstacle: Option<Failure>,
}

impl<'a> Scan<'a> {
    fn new(context: Context<'a>, goal: &'a Goal) -> Self {
        let mut evaluator = Evaluator::new(context.theory, Budget::new(SWEEP.steps, Some(context.deadline)));
        let grid = Grid::new(&goal.range, |bound| evaluator.value(bound, &Point::new()).ok());
        Self { context, goal, grid, evaluator, held: 0, last_held: Ranks::new(), obstacle: None }
    }

    fn allow(&mut self, effort: Effort) {
        self.evaluator.budget = Budget::new(effort.steps, Some(self.context.deadline));
    }

    fn test(&mut self, ranks: &[usize]) -> Trial {
        let point = self.grid.point(ranks);
        let truth = match self.evaluator.admits(&self.goal.range, &point) {
            Ok(true) => self.evaluator.truth(&self.goal.claim, &point),
            Ok(false) | Err(Failure::Undefined(..)) => return Trial::Skipped,
            Err(failure) => Err(failure),
        };
        match truth {
            Ok(true) => Trial::Holds,
            Ok(false) | Err(Failure::Undefined(..)) => Trial::Fails,
            Err(Failure::Limit(..)) => Trial::Spent,
            Err(failure) => {
                self.obstacle.get_or_insert(failure);
                Trial::Skipped
            }
        }
    }

    /// The least counterexample among the first points.
    fn sweep(&mut self, effort: Effort) -> Option<Ranks> {
        self.allow(effort);
        for ranks in self.grid.ascending().take(effort.points) {
            match self.test(&ranks) {
                Trial::Holds => (self.held, self.last_held) = (self.held + 1, ranks),
                Trial::Fails => return Some(ranks),
                Trial::Skipped => {}
                Trial::Spent => break,
            }
        }
        None
    }

    /// A false polynomial identity fails almost everywhere past its degree. Doubling gets there
    /// where a sweep, in several variables or over long sums, cannot.
    fn probe(&mut self) -> Option<Ranks> {
        self.allow(SWEEP);
        let scales = (2..=SWEEP.points.ilog2() + 2).map(|power| 1 << power);
        for ranks in scales.flat_map(|scale| self.grid.far_points(scale)).collect_vec() {
            match self.test(&ranks) {
                Trial::Fails => return Some(self.shrink(ranks)),
                Trial::Spent => break,
                Trial::Holds | Trial::Skipped => {}
            }
        }
        None
    }

    /// Lowers each coordinate in turn: by bisection, then by trying all that lie below.
    fn shrink(&mut self, mut ranks: Ranks) -> Ranks {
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
        ranks
    }

    fn conclude(mut self, found: Option<Ranks>) -> Search<Solution> {
        let ranks = found.ok_or_else(|| GaveUp::Stuck(self.coverage()))?;
        let at = self.grid.point(&ranks).iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let answer = Answer::Fails { at, suggestions: Vec::new() };
        Ok(Solution { answer, proof: Proof::Evaluation, derivation: self.explain(&ranks) })
    }

    /// What was tested.
    fn coverage(&self) -> String {
        let last = || self.equations(&self.last_held).join(", ");
        match (self.held, &self.obstacle) {
            (0, None) => "no point could be tested".to_owned(),
            (0, Some(obstacle)) => format!("no point could be tested: {obstacle}"),
            (1, None) => format!("there is no counterexample at the one point tested, {}", last()),
            (count, None) => format!("there is no counterexample among the first {count} points, up to {}", last()),
            (count, Some(obstacle)) => {
                format!("there is no counterexample among {count} tested, but other points were skipped: {obstacle}")
            }
        }
    }

    fn equations(&self, ranks: &[usize]) -> impl Iterator<Item = Formula> {
        let point = self.grid.point(ranks);
        self.goal.range.variables.iter().map(move |variable| Term::from(&variable.name).equals(&point[&variable.name]))
    }

    fn explain(&mut self, ranks: &[usize]) -> Derivation {
        self.allow(FINITE_SWEEP);
        let (claim, point) = (&self.goal.claim, self.grid.point(ranks));
        let place = match ranks {
            [] => prose!["Here "],
            _ => prose!["At ", Prose::list(self.equations(ranks), "and"), ", "],
        };
        let reason = match self.evaluator.truth(claim, &point) {
            Err(failure) => prose![format!("it is undefined: {failure}")],
            Ok(_) => self.why_false(claim, &point),
        };
        vec![Block::Paragraph(prose![place, reason, ".", self.further_failures(ranks)])]
    }

    fn why_false(&mut self, claim: &Formula, point: &Point) -> Prose {
        let mut value = |term: &Term| self.evaluator.value(term, point).map_or_else(|_| term.clone(), |x| (&x).into());
        match claim {
            Formula::Compare(left, _, right) => {
                prose!["the left side is ", value(left), " and the right side is ", value(right)]
            }
            Formula::Divides(divisor, multiple) => prose![value(divisor), " does not divide ", value(multiple)],
            Formula::Is(term, property) => {
                prose![term, " is ", value(term), format!(", which is not {}", property.name())]
            }
            Formula::Implies(premise, conclusion) => {
                prose![&**premise, " holds, but ", &**conclusion, " fails: ", self.why_false(conclusion, point)]
            }
            Formula::And(parts) => {
                let failed = parts.iter().find(|part| matches!(self.evaluator.truth(part, point), Ok(false)));
                failed
                    .map_or_else(|| prose!["it is false"], |part| prose![part, " fails: ", self.why_false(part, point)])
            }
            _ => prose!["it says that ", claim.map_terms(&mut value), ", which is false"],
        }
    }

    /// With one variable, the next few counterexamples show whether the first is an exception.
    fn further_failures(&mut self, ranks: &[usize]) -> Prose {
        let &[first] = ranks else { return Prose::default() };
        self.allow(GLANCE);
        let next = (first + 1..=first + NEIGHBOURS).filter(|&rank| self.test(&[rank]) == Trial::Fails);
        let failures = next.take(3).collect_vec();
        if failures.is_empty() {
            return Prose::default();
        }
        prose![
            " It also fails at ",
            Prose::list(failures.iter().flat_map(|&rank| self.equations(&[rank]).collect_vec()), "and"),
            "."
        ]
    }
}
