//! The search for a point where a claim about a game fails.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::boundary;
use super::claim::{Mention, mentions};
use super::oracle::{Oracle, named, numerals};
use super::specialise::losing_at;
use crate::kernel::{Failure, Goal, Point};
use crate::logic::{Formula, Outcome, Range, Term};
use crate::solver::samples::Grid;
use crate::solver::{GaveUp, Search};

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

/// Why a formula has no truth value at a point.
enum Gap {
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
    pub fn new(oracle: &Oracle, goal: &'g Goal) -> Self {
        let grid = Grid::new(&goal.range, &mut oracle.evaluator());
        Self { goal, grid, tried: BTreeSet::new(), held: 0, stray: None }
    }

    pub fn small_points(&self, count: usize) -> Vec<Point> {
        self.grid.first(count).collect()
    }

    pub fn near(&mut self, oracle: &Oracle) -> Search<Option<Point>> {
        self.first_failure(oracle, self.small_points(if oracle.unsolved.is_empty() { NEAR } else { NEAR_BY_PLAY }))
    }

    /// Two conditions that agree on small points can differ only close to a boundary of one of them.
    pub fn far(&mut self, oracle: &Oracle) -> Search<Option<Point>> {
        if !oracle.unsolved.is_empty() {
            return self.first_failure(oracle, self.small_points(FURTHER_BY_PLAY));
        }
        let mut conditions = vec![self.goal.claim.clone(), self.goal.range.formula()];
        for Mention { game, position } in mentions(self.goal) {
            conditions.extend(losing_at(oracle, &game, &position));
            conditions.push(oracle.rules(&game).is_position(&position));
        }
        let (conditions, origins) = (Formula::all(conditions), self.small_points(boundary::ORIGINS));
        let beside = boundary::points(&conditions, &origins, &mut oracle.evaluator());
        self.first_failure(oracle, beside.into_iter().chain(self.small_points(FURTHER)))
    }

    fn first_failure(&mut self, oracle: &Oracle, points: impl IntoIterator<Item = Point>) -> Search<Option<Point>> {
        for point in points {
            if oracle.context().has_stopped() {
                break;
            }
            if !self.tried.insert(point.clone()) {
                continue;
            }
            match self.fails(oracle, &point) {
                Ok(true) => return Ok(Some(point)),
                Ok(false) => {}
                Err(Gap::NoPosition(position)) => drop(self.stray.get_or_insert_with(|| stray(&position, &point))),
                Err(Gap::Undefined) => drop(self.stray.get_or_insert_with(|| undefined(&point))),
                Err(Gap::Undecided(fault @ GaveUp::Invalid(_))) => return Err(fault),
                // The points that follow are larger, and no easier.
                Err(Gap::Undecided(_)) => break,
            }
        }
        Ok(None)
    }

    fn fails(&mut self, oracle: &Oracle, point: &Point) -> Result<bool, Gap> {
        let domains = Range { variables: self.goal.range.variables.clone(), conditions: Vec::new() };
        if !oracle.evaluator().admits(&domains, point)? {
            return Ok(false);
        }
        for condition in &self.goal.range.conditions {
            match truth(oracle, condition, point) {
                Ok(true) => {}
                Ok(false) | Err(Gap::Undefined | Gap::NoPosition(_)) => return Ok(false),
                Err(undecided) => return Err(undecided),
            }
        }
        let holds = truth(oracle, &self.goal.claim, point)?;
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
fn truth(oracle: &Oracle, formula: &Formula, point: &Point) -> Result<bool, Gap> {
    let of = |part: &Formula| truth(oracle, part, point);
    Ok(match formula {
        Formula::Outcome { game, position, outcome } => {
            let values = oracle.values(position, point)?;
            if !oracle.holds_at(&oracle.rules(game).position, game, &values).map_err(Gap::Undecided)? {
                return Err(Gap::NoPosition(named(game, &numerals(&values))));
            }
            oracle.loses(game, &values).map_err(Gap::Undecided)? == (*outcome == Outcome::Losing)
        }
        Formula::Not(inner) => !of(inner)?,
        Formula::And(parts) => parts.iter().try_fold(true, |all, part| Ok::<_, Gap>(all && of(part)?))?,
        Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Ok::<_, Gap>(any || of(part)?))?,
        Formula::Implies(premise, conclusion) => !of(premise)? || of(conclusion)?,
        Formula::Iff(left, right) => of(left)? == of(right)?,
        _ => oracle.evaluator().truth(formula, point)?,
    })
}
