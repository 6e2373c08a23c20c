//! Lists the legal moves from a position.

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::compiled::{Compiler, Expr, Operation, Test, conjuncts};
use super::table::Choice;
use crate::kernel::{Evaluator, Point, Rules};
use crate::logic::{Formula, Name, Property, Relation, Term};
use crate::solver::{Context, GaveUp, Search};

/// The most moves from one position.
pub(super) const MAX_MOVES: usize = 10_000;
const STEPS: u64 = 100_000_000;
/// A choice with no linear bound is tried until an inequality has failed, ever worse, this often.
const PATIENCE: u32 = 12;
/// A choice with no linear bound and so many more legal values than the position is large seems to have no end.
const ENDLESS: i64 = 200;
/// A guess is made from its first values: so many more than the largest number in the rules.
const CAP: i64 = 5;

pub(super) type Position = SmallVec<[i64; 3]>;

struct Condition {
    formula: Formula,
    fast: Option<Test>,
    /// For an inequality: an integer that is not negative exactly where it holds.
    slack: Option<Expr>,
    /// The slot, if it mentions just one, and the evaluator's verdict on each value of that.
    memo: Option<(usize, RefCell<FxHashMap<i64, bool>>)>,
}

/// A family of moves. Its slots are the coordinates and then the choices.
struct Family {
    names: Vec<Name>,
    /// The conditions in which no choice occurs.
    before: Vec<Condition>,
    /// Inequalities that are linear in the choices.
    linear: Vec<Condition>,
    others: Vec<Condition>,
    target: Vec<(Term, Option<Expr>)>,
    is_endless: Cell<bool>,
}

/// The values that a choice may take, where a missing end is not known.
#[derive(Clone, Copy, Default)]
struct Interval {
    low: Option<i64>,
    high: Option<i64>,
}

pub(super) struct Referee<'t> {
    pub rules: &'t Rules<'t>,
    /// The largest whole number that the rules mention.
    pub largest_constant: i64,
    /// Whether a choice with no end is cut short. Outcomes are then good only for a guess.
    pub caps: bool,
    position: Vec<Condition>,
    families: Vec<Family>,
    judge: Judge<'t>,
}

/// Decides what the compiled forms cannot, and keeps the budget.
struct Judge<'t>(Evaluator<'t>);

fn point(names: &[Name], slots: &[i64]) -> Point {
    names.iter().cloned().zip(slots.iter().map(|&value| value.into())).collect()
}

impl Judge<'_> {
    fn all(&mut self, conditions: &[Condition], names: &[Name], slots: &[i64]) -> Search<bool> {
        for condition in conditions {
            let holds = match condition.fast.as_ref().and_then(|test| test.truth(slots)) {
                Some(holds) => holds,
                None => self.slowly(condition, names, slots)?,
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn slowly(&mut self, condition: &Condition, names: &[Name], slots: &[i64]) -> Search<bool> {
        if let Some((slot, known)) = &condition.memo
            && let Some(&holds) = known.borrow().get(&slots[*slot])
        {
            return Ok(holds);
        }
        self.0.budget.spend(40)?;
        let holds = self.0.holds(&condition.formula, &point(names, slots))?;
        if let Some((slot, known)) = &condition.memo {
            known.borrow_mut().insert(slots[*slot], holds);
        }
        Ok(holds)
    }

    fn target(&mut self, family: &Family, slots: &[i64]) -> Search<Position> {
        let mut target = Position::new();
        for (term, fast) in &family.target {
            target.push(match fast.as_ref().and_then(|expr| expr.value(slots)) {
                Some(value) => value,
                None => (self.0.value(term, &point(&family.names, slots))?.to_i64())
                    .ok_or_else(|| GaveUp::Stuck("play reaches a coordinate past the limit of 2^63".into()))?,
            });
        }
        Ok(target)
    }
}

fn conditions(formula: &Formula, compiler: &mut Compiler) -> Vec<Condition> {
    let spell = |part| match part {
        Formula::Compare(a, Relation::Eq, b) => vec![a.at_least(&b), a.at_most(b)],
        _ => vec![part],
    };
    let compile = |formula: Formula| {
        let fast = compiler.test(&formula);
        let less_one = |expr| Operation::Subtract.of(expr, Expr::Constant(1));
        let slack = match (&fast, &formula) {
            (Some(Test::Divides(Expr::Constant(1), x)), Formula::Is(_, Property::Integer)) if x.is_total() => {
                return None;
            }
            (Some(Test::Sign(x, Relation::Ge)), _) => Some(x.clone()),
            (Some(Test::Sign(x, Relation::Gt)), _) => Some(less_one(x.clone())),
            (Some(Test::Sign(x, Relation::Le)), _) => Some(x.clone().negated()),
            (Some(Test::Sign(x, Relation::Lt)), _) => Some(less_one(x.clone().negated())),
            _ => None,
        };
        let slot = compiler.names.iter().positions(|name| formula.mentions(name)).exactly_one().ok();
        Some(Condition { formula, fast, slack, memo: slot.map(|slot| (slot, RefCell::default())) })
    };
    conjuncts(formula).into_iter().flat_map(spell).filter_map(compile).collect()
}

impl Expr {
    /// Whether it stands for an integer at every point.
    fn is_total(&self) -> bool {
        match self {
            Self::Constant(_) | Self::Slot(_) => true,
            Self::Binary(Operation::Power | Operation::ExactQuotient, ..) | Self::If(..) => false,
            Self::Binary(_, a, b) => a.is_total() && b.is_total(),
        }
    }
}

impl Family {
    /// Bounds on the choices from `first` on, given the slots before, by propagating the linear
    /// inequalities; and whether they all could be read.
    fn interval(&self, slots: &mut [i64], first: usize) -> (Interval, bool) {
        slots[first..].fill(0);
        let mut read = |condition: &Condition| {
            let slack = condition.slack.as_ref()?;
            let constant = slack.value(slots)?;
            let mut slopes = SmallVec::<[i64; 2]>::new();
            for slot in first..slots.len() {
                slots[slot] = 1;
                let value = slack.value(slots);
                slots[slot] = 0;
                slopes.push(value?.checked_sub(constant)?);
            }
            Some((constant, slopes))
        };
        let forms: SmallVec<[_; 6]> = self.linear.iter().filter_map(&mut read).collect();
        let count = slots.len() - first;
        let mut bounds = SmallVec::<[Interval; 2]>::from_elem(Interval::default(), count);
        for _ in 0..2 * count - 1 {
            for (constant, slopes) in &forms {
                for (choice, &slope) in slopes.iter().enumerate() {
                    // The most that the constant and the other choices can give.
                    let room = (0..count).filter(|&other| other != choice && slopes[other] != 0).try_fold(
                        *constant,
                        |room, other| {
                            let end = if slopes[other] > 0 { bounds[other].high } else { bounds[other].low };
                            room.checked_add(slopes[other].checked_mul(end?)?)
                        },
                    );
                    let (Some(room), Interval { low, high }) = (room, &mut bounds[choice]) else { continue };
                    let reach = room.div_euclid(slope.saturating_abs().max(1));
                    match slope {
                        0 if room < 0 => return (Interval { low: Some(1), high: Some(0) }, true),
                        0 => {}
                        1.. => *low = (*low).max(Some(reach.saturating_neg())),
                        _ => *high = Some(high.map_or(reach, |high| high.min(reach))),
                    }
                }
            }
        }
        (bounds[0], forms.len() == self.linear.len())
    }
}

/// The listing of one family's moves from one position.
struct Listing<'a, 't> {
    judge: &'a mut Judge<'t>,
    family: &'a Family,
    index: usize,
    /// How far past its last legal value a choice with no bound is tried.
    horizon: i64,
    /// How many legal values of a choice with no end are listed, if not all.
    cap: Option<i64>,
    limit: usize,
    found: &'a mut Vec<Choice>,
}

impl Listing<'_, '_> {
    /// Whether the conditions on this slot alone hold.
    fn admits(&mut self, slots: &[i64], slot: usize) -> Search<bool> {
        let family = self.family;
        for condition in family.others.iter().filter(|x| x.memo.as_ref().is_some_and(|(only, _)| *only == slot)) {
            if !self.judge.all(std::slice::from_ref(condition), &family.names, slots)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries every value of the slots from `slot` on. `settled` says that the linear conditions hold.
    fn choose(&mut self, slots: &mut [i64], slot: usize, settled: bool) -> Search<()> {
        let family = self.family;
        self.judge.0.budget.spend(4)?;
        if slot == slots.len() {
            if (settled || self.judge.all(&family.linear, &family.names, slots)?)
                && self.judge.all(&family.others, &family.names, slots)?
            {
                let (choices, target) = (slots[family.target.len()..].into(), self.judge.target(family, slots)?);
                self.found.push(Choice { family: self.index, choices, target, to_losing: false });
            }
            return Ok(());
        }
        let (Interval { low, high }, settled) = family.interval(slots, slot);
        let low = low.unwrap_or(high.unwrap_or(0).min(0).saturating_sub(self.horizon));
        let mut last_legal = low.max(0);
        let (mut worst, mut failures, mut taken) = (0_i64, 0, 0);
        for value in low..=high.unwrap_or(i64::MAX) {
            let before = self.found.len();
            let exhausted = high.is_none() && (failures > PATIENCE || value > last_legal.saturating_add(self.horizon));
            let cap = self.cap.filter(|_| high.is_none());
            if cap.is_some() && taken > self.horizon.saturating_add(ENDLESS) {
                family.is_endless.set(true);
            }
            if before >= self.limit || exhausted || (family.is_endless.get() && cap.is_some_and(|cap| taken > cap)) {
                break;
            }
            slots[slot] = value;
            if slot + 1 == slots.len() || self.admits(slots, slot)? {
                self.choose(slots, slot + 1, settled)?;
            }
            if self.found.len() > before {
                (last_legal, failures, taken) = (value.max(0), 0, taken + 1);
            } else if high.is_none() {
                // A slack that was falling and has lost its value has overflowed.
                let lost = (failures > 0).then(|| worst.saturating_sub(1));
                let mut least_with = |later: i64| {
                    slots[slot + 1..].fill(later);
                    let slacks = family.others.iter().filter_map(|x| x.slack.as_ref()?.value(slots).or(lost));
                    slacks.min().unwrap_or(0).min(0)
                };
                // An inequality fails for good only if larger values of the later choices are no help.
                let (first, second) = (least_with(0), least_with(1));
                let least = if second > first { 0 } else { first };
                (worst, failures) = (least, if least < worst { failures + 1 } else { 0 });
            }
        }
        Ok(())
    }
}

impl<'t> Referee<'t> {
    pub fn new(context: Context<'t>, game: &Name) -> Search<Self> {
        let rules = context.theory.rules(game).ok_or_else(|| GaveUp::Stuck(format!("`{game}` is not a game")))?;
        let mut evaluator = context.evaluator(STEPS);
        let coordinates = &rules.game.coordinates;
        let position = conditions(&rules.position, &mut Compiler { names: coordinates, evaluator: &mut evaluator });
        let mut families = Vec::new();
        for (family, transition) in rules.game.moves.iter().zip(&rules.moves) {
            let choices = family.choices.variables.iter().map(|choice| choice.name.clone()).collect_vec();
            let names = [&coordinates[..], &choices].concat();
            let mut compiler = Compiler { names: &names, evaluator: &mut evaluator };
            let (chosen, before): (Vec<_>, _) = (conditions(&transition.legal, &mut compiler).into_iter())
                .partition(|condition| choices.iter().any(|choice| condition.formula.mentions(choice)));
            let (linear, others) = (chosen.into_iter())
                .partition(|condition| condition.slack.as_ref().is_some_and(|x| x.degree(coordinates.len()) < 2));
            let target = transition.target.iter().map(|term| (term.clone(), compiler.integer(term))).collect();
            families.push(Family { names, before, linear, others, target, is_endless: false.into() });
        }
        let largest_constant = constants(rules, &mut evaluator).last().copied().unwrap_or(0);
        Ok(Self { rules, largest_constant, caps: false, position, families, judge: Judge(evaluator) })
    }

    pub fn steps_spent(&self) -> u64 {
        STEPS - self.judge.0.budget.steps
    }

    pub fn is_position(&mut self, position: &[i64]) -> Search<bool> {
        self.judge.0.budget.spend(4)?;
        self.judge.all(&self.position, &self.rules.game.coordinates, position)
    }

    /// The legal moves, as far as `limit` of each family. Their `to_losing` is not yet set.
    pub fn moves(&mut self, position: &[i64], limit: usize) -> Search<Vec<Choice>> {
        let horizon = position.iter().fold(self.largest_constant.saturating_add(8), |sum, x| sum.saturating_add(*x));
        let mut found = Vec::new();
        for (index, family) in self.families.iter().enumerate() {
            let mut slots = SmallVec::<[i64; 6]>::from_slice(position);
            slots.resize(family.names.len(), 0);
            if self.judge.all(&family.before, &family.names, &slots)? {
                let (judge, start, was_endless) = (&mut self.judge, found.len(), family.is_endless.get());
                let cap = self.caps.then(|| self.largest_constant.saturating_add(CAP));
                let mut listing =
                    Listing { judge, family, index, horizon, cap, limit: start + limit, found: &mut found };
                listing.choose(&mut slots, position.len(), false)?;
                if family.is_endless.get() != was_endless {
                    listing.found.truncate(start);
                    listing.choose(&mut slots, position.len(), false)?;
                }
            }
        }
        Ok(found)
    }
}

/// The whole numbers that the rules mention, ascending.
pub(super) fn constants(rules: &Rules, evaluator: &mut Evaluator) -> Vec<i64> {
    let mut found = Vec::new();
    for formula in rules.moves.iter().map(|transition| &transition.legal).chain([&rules.position]) {
        formula.walk(&mut |term| {
            if term.free_variables().is_empty() {
                found.extend(evaluator.value(term, &Point::new()).ok().and_then(|x| x.abs().to_i64()));
            }
        });
    }
    found.into_iter().sorted().dedup().collect()
}
