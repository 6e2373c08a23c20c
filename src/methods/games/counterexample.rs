//! The search for a point where a claim about a game fails.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::boundary;
use super::claim::{Mention, mentions};
use super::oracle::{Oracle, named, numerals};
use super::specialise::losing_at;
use crate::kernel::{Budget, Failure, Goal, Point};
use crate::logic::{Formula, Outcome, Range, Term};
use crate::solver::samples::Grid;
use crate::solver::{Context, GaveUp, Search};

/// How many small points are tried before a proof, and after one fails.
const NEAR: usize = 400;
const FURTHER: usize = 10_000;
/// The same two numbers where each point has to be played out.
const NEAR_BY_PLAY: usize = 200;
const FURTHER_BY_PLAY: usize = 1000;

pub(super) struct Hunt<'g> {
    goal: &'g Goal,
    grid: Grid,
    tried: BTreeSet<Point>,
    /// How many points were found true.
    pub held: usize,
    /// What is wrong at the first point where the claim has no truth value.
    pub stray: Option<GaveUp>,
}

/// What can tell whether a claim about games holds at a point.
pub(super) trait Judge<'t> {
    fn context(&self) -> Context<'t>;

    /// Whether it has closed forms, so that a large point costs no more than a small one.
    fn is_solved(&self) -> bool;

    /// Conditions at whose boundaries the outcomes in a goal may change.
    fn thresholds(&self, goal: &Goal) -> Formula;

    fn decide(&self, literal: &Formula, point: &Point) -> Result<bool, Gap>;
}

impl<'t> Judge<'t> for Oracle<'t> {
    fn context(&self) -> Context<'t> {
        self.prover.context
    }

    fn is_solved(&self) -> bool {
        self.unsolved.is_empty()
    }

    fn thresholds(&self, goal: &Goal) -> Formula {
        Formula::all(mentions(goal).iter().flat_map(|Mention { game, position }| {
            losing_at(self, game, position).into_iter().chain([self.rules(game).is_position(position)])
        }))
    }

    fn decide(&self, literal: &Formula, point: &Point) -> Result<bool, Gap> {
        let Formula::Outcome { game, position, outcome } = literal else {
            return Ok(self.evaluator().truth(literal, point)?);
        };
        let values = self.values(position, point)?;
        if !self.holds_at(&self.rules(game).position, game, &values).map_err(Gap::Undecided)? {
            return Err(Gap::NoPosition(named(game, &numerals(&values))));
        }
        Ok(self.loses(game, &values).map_err(Gap::Undecided)? == (*outcome == Outcome::Losing))
    }
}

/// Why a formula has no truth value at a point.
pub(super) enum Gap {
    Undefined,
    NoPosition(String),
    Undecided(GaveUp),
}

impl From<Failure> for Gap {
    fn from(failure: Failure) -> Self {
        if let Failure::Undefined(_) = failure { Self::Undefined } else { Self::Undecided(failure.into()) }
    }
}

impl<'g> Hunt<'g> {
    pub fn new(judge: &dyn Judge, goal: &'g Goal) -> Self {
        let grid = Grid::new(&goal.range, &mut judge.context().evaluator(Budget::KERNEL));
        Self { goal, grid, tried: BTreeSet::new(), held: 0, stray: None }
    }

    pub fn small_points(&self, count: usize) -> Vec<Point> {
        self.grid.first(count).collect()
    }

    pub fn has_tried(&self, points: &[Point]) -> bool {
        points.iter().all(|point| self.tried.contains(point))
    }

    pub fn near(&mut self, judge: &dyn Judge) -> Search<Option<Point>> {
        self.first_failure(judge, self.small_points(if judge.is_solved() { NEAR } else { NEAR_BY_PLAY }))
    }

    /// Two conditions that agree on small points can differ only close to a boundary of one of them.
    pub fn far(&mut self, judge: &dyn Judge) -> Search<Option<Point>> {
        if !judge.is_solved() {
            return self.first_failure(judge, self.small_points(FURTHER_BY_PLAY));
        }
        let conditions = [self.goal.claim.clone(), self.goal.range.formula(), judge.thresholds(self.goal)];
        let (conditions, origins) = (Formula::all(conditions), self.small_points(boundary::ORIGINS));
        let beside = boundary::points(&conditions, &origins, &mut judge.context().evaluator(Budget::KERNEL));
        self.first_failure(judge, beside.into_iter().chain(self.small_points(FURTHER)))
    }

    fn first_failure(&mut self, judge: &dyn Judge, points: impl IntoIterator<Item = Point>) -> Search<Option<Point>> {
        for point in points {
            if judge.context().has_stopped() {
                break;
            }
            if !self.tried.insert(point.clone()) {
                continue;
            }
            match self.fails(judge, &point) {
                Ok(true) => return Ok(Some(point)),
                Ok(false) => {}
                Err(Gap::NoPosition(position)) => drop(self.stray.get_or_insert_with(|| stray(&position, &point))),
                Err(Gap::Undefined) => drop(self.stray.get_or_insert_with(|| undefined(&point))),
                Err(Gap::Undecided(fault @ GaveUp::Invalid(_))) => return Err(fault),
                // The points that follow are larger, and no easier.
                Err(Gap::Undecided(_)) => {
                    self.tried.remove(&point);
                    break;
                }
            }
        }
        Ok(None)
    }

    fn fails(&mut self, judge: &dyn Judge, point: &Point) -> Result<bool, Gap> {
        let domains = Range { variables: self.goal.range.variables.clone(), conditions: Vec::new() };
        if !judge.context().evaluator(Budget::KERNEL).admits(&domains, point)? {
            return Ok(false);
        }
        for condition in &self.goal.range.conditions {
            match truth(judge, condition, point) {
                Ok(true) => {}
                Ok(false) | Err(Gap::Undefined | Gap::NoPosition(_)) => return Ok(false),
                Err(undecided) => return Err(undecided),
            }
        }
        let holds = truth(judge, &self.goal.claim, point)?;
        self.held += usize::from(holds);
        Ok(!holds)
    }
}

fn place(point: &Point) -> String {
    let values = point.iter().map(|(name, value)| Term::from(name).equals(value)).join(", ");
    if point.is_empty() { values } else { format!(" at {values}") }
}

fn stray(position: &str, point: &Point) -> GaveUp {
    let advice = if point.is_empty() { "" } else { "; a condition after `for` can leave it out" };
    GaveUp::Invalid(format!("the claim speaks of {position}{}, which is not a position{advice}", place(point)))
}

fn undefined(point: &Point) -> GaveUp {
    GaveUp::Stuck(format!("the claim is undefined{}", place(point)))
}

/// Reads from left to right, as the kernel does.
fn truth(judge: &dyn Judge, formula: &Formula, point: &Point) -> Result<bool, Gap> {
    let of = |part: &Formula| truth(judge, part, point);
    Ok(match formula {
        Formula::Not(inner) => !of(inner)?,
        Formula::And(parts) => parts.iter().try_fold(true, |all, part| Ok::<_, Gap>(all && of(part)?))?,
        Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Ok::<_, Gap>(any || of(part)?))?,
        Formula::Implies(premise, conclusion) => !of(premise)? || of(conclusion)?,
        Formula::Iff(left, right) => of(left)? == of(right)?,
        _ => judge.decide(formula, point)?,
    })
}
