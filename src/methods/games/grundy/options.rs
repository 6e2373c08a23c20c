//! The moves from a position of any size, whose choices are solved for so that they land on likely numbers.

use itertools::Itertools;

use super::valuer::{GLANCE, Valuer};
use crate::algebra::Number;
use crate::kernel::{Evaluator, Move, Point, Rules, Transition};
use crate::logic::{Formula, Name, Position, Relation, Term};
use crate::methods::games::boundary::root;
use crate::methods::games::counterexample::Judge;
use crate::methods::games::oracle::numerals;
use crate::solver::{Context, Search};

/// Up to here every number is tried, which reaches past the start of most periods.
const SMALL: i64 = 200;
/// How far from a likely number the others lie.
const BESIDE: i64 = 4;
const STEPS: u64 = 20_000_000;

/// A legal move, with the positions that it leaves.
#[derive(Clone)]
pub(super) struct Played {
    pub chosen: Move,
    pub parts: Vec<Position>,
}

struct Listing<'a, 't> {
    evaluator: Evaluator<'t>,
    rules: &'t Rules<'t>,
    game: &'a Name,
    likely: &'a [Number],
    wanted: &'a mut dyn FnMut(&Played) -> bool,
}

impl Listing<'_, '_> {
    /// Gives a value to each choice that `point` lacks.
    fn complete(&mut self, family: usize, point: &mut Point) -> Option<Played> {
        let Transition { legal, target } = &self.rules.moves[family];
        let names = self.rules.game.moves[family].choices.variables.iter().map(|choice| &choice.name);
        let Some(name) = names.clone().find(|name| !point.contains_key(*name)) else {
            self.evaluator.holds(legal, point).ok()?.then_some(())?;
            let target = target.iter().map(|x| self.evaluator.value(x, point).ok()).collect::<Option<Vec<_>>>()?;
            let chosen = Move { family, choices: names.map(|name| (&point[name]).into()).collect() };
            let played = Played { chosen, parts: self.rules.game.parts(self.game, &numerals(&target)) };
            return (self.wanted)(&played).then_some(played);
        };
        let conditions = legal.conjuncts();
        if conditions.iter().any(|condition| self.evaluator.truth(condition, point) == Ok(false)) {
            return None;
        }
        let forced = conditions.iter().find_map(|condition| match condition {
            Formula::Compare(left, Relation::Eq, right) => root(&(left - right), name, point, &mut self.evaluator),
            _ => None,
        });
        let values = forced.map(|value| vec![value]).unwrap_or_else(|| {
            let aims = target.iter().filter(|x| x.mentions(name)).cartesian_product(self.likely);
            let solved = aims.filter_map(|(x, aim)| root(&(x - Term::from(aim)), name, point, &mut self.evaluator));
            self.likely.iter().cloned().chain(solved).unique().collect()
        });
        let found = values.into_iter().find_map(|value| {
            self.evaluator.budget.spend(20).ok()?;
            point.insert(name.clone(), value);
            self.complete(family, point)
        });
        point.remove(name);
        found
    }
}

/// The first wanted move whose every choice is a likely number, or makes a coordinate one. It may miss others.
pub(super) fn among_likely(
    context: Context,
    Position { game, coordinates }: &Position,
    likely: &[Number],
    wanted: &mut dyn FnMut(&Played) -> bool,
) -> Option<Played> {
    let (rules, mut evaluator) = (context.theory.rules(game)?, context.evaluator(STEPS));
    let values = coordinates.iter().map(|x| evaluator.value(x, &Point::new()).ok()).collect::<Option<Vec<_>>>()?;
    let mut point = rules.game.coordinates.iter().cloned().zip(values).collect();
    let mut listing = Listing { evaluator, rules, game, likely, wanted };
    (0..rules.moves.len()).find_map(|family| {
        listing.evaluator.budget.steps = STEPS;
        listing.complete(family, &mut point)
    })
}

impl Valuer<'_> {
    /// Every move from a position of numerals, if they are few enough to list.
    pub fn options(&self, position: &Position) -> Option<Vec<Played>> {
        let Position { game, coordinates } = position;
        let (rules, values) = (self.oracle.rules(game), self.oracle.values(coordinates, &Point::new()).ok()?);
        let mut table = self.table(&[], &Point::new());
        table.budget.steps = GLANCE;
        let each = table.moves(game, &values).ok()?.into_iter().map(|made| {
            let choices = rules.game.moves[made.family].choices.variables.iter();
            let chosen =
                Move { family: made.family, choices: choices.map(|x| (&made.point[&x.name]).into()).collect() };
            Played { chosen, parts: rules.game.parts(game, &numerals(&made.target)) }
        });
        Some(each.collect())
    }

    /// The first wanted move. Where there are too many to list, it is looked for near the `hints`.
    pub fn option(&self, from: &Position, hints: &[Number], wanted: &mut dyn FnMut(&Played) -> bool) -> Option<Played> {
        if let Some(all) = self.options(from) {
            return all.into_iter().find(wanted);
        }
        let near = hints.iter().cartesian_product(-BESIDE..=BESIDE).map(|(hint, by)| hint + &Number::from(by));
        let likely = (0..=SMALL).map(Number::from).chain(near).unique().collect_vec();
        among_likely(self.context(), from, &likely, wanted)
    }

    /// The part of a sum to move in, and a move that leaves the value 0. The parts are positions of numerals.
    pub fn winning_move(&self, parts: &[Position]) -> Search<Option<(usize, Played)>> {
        let total = Term::from(&self.value(parts)?);
        let xor = |a: &Term, b: &Term| self.term(&Term::xor_all([a.clone(), b.clone()]), &Point::new());
        for (place, part) in parts.iter().enumerate() {
            let own = self.value(std::slice::from_ref(part))?;
            let aim = xor(&total, &(&own).into())?;
            if aim >= own {
                continue;
            }
            // The closed forms are made of linear terms, halves, the xor and powers of 2; these undo them.
            let two = Number::from(2);
            let mut hints = vec![aim.clone(), &own - &aim, &aim * &two];
            for coordinate in &part.coordinates {
                let size = self.term(coordinate, &Point::new())?;
                hints.extend([xor(coordinate, &(&aim).into())?, (&size / &two).floor().into()]);
                let powers = (0..size.bits().min(SMALL as u64) as u32).map(|exponent| two.pow(exponent));
                hints.extend(powers.flat_map(|power| [&power * &(&aim * &two + Number::one()), power]));
            }
            let mut wins = |played: &Played| self.value(&played.parts).is_ok_and(|value| value == aim);
            if let Some(played) = self.option(part, &hints, &mut wins) {
                return Ok(Some((place, played)));
            }
        }
        Ok(None)
    }
}
