//! Grundy values in normal play: the least natural number that is the value of no move. A move's value is the xor
//! of those of the parts that it leaves.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evaluate::Evaluated;
use super::{Bounds, Evaluator, Failure, Law, Point, Rules, Theory, Transition, Undefined};
use crate::algebra::Number;
use crate::logic::{ByName, Formula, Name, Outcome, Position, Quantifier, Substitution, Term};

/// For each game, for each family of moves, where each of its choices lies.
pub(crate) type Choices = ByName<Vec<Vec<Bounds>>>;

/// For each game, the values that have been worked out.
pub(crate) type Values = FxHashMap<Name, FxHashMap<Vec<Number>, usize>>;

impl Rules<'_> {
    /// For each family, that some move of it has this value. `game` is the name of these rules.
    pub fn reaching(&self, game: &Name, value: &Name) -> Option<Vec<Formula>> {
        // `legal` says already that its terms are defined. Beneath a quantifier of its own they need not be.
        let mut unchecked = |literal: &Formula| match literal {
            Formula::Quantified(_) => literal.clone(),
            _ => literal.map_terms(&mut Term::unchecked),
        };
        let families = self.game.moves.iter().zip(&self.moves).map(|(family, Transition { legal, target })| {
            family.choices.domain(value).is_none().then_some(())?;
            let reaches = legal.and(Position::value(&self.game.parts(game, target)).equals(value));
            let choices = family.choices.variables.iter();
            let body = if choices.len() > 0 { reaches.map_literals(&mut unchecked) } else { reaches };
            Some(choices.rfold(body, |body, choice| Quantifier::Exists.bind(choice.clone(), body)))
        });
        families.collect()
    }
}

impl<'p> Theory<'p> {
    /// The rules of a game in normal play.
    pub fn normal_rules(&self, game: &str) -> Option<&Rules<'p>> {
        self.rules(game).filter(|rules| !rules.game.misere)
    }

    /// That each part of each move lowers its game's measure. Play then ends, and all values are finite.
    pub fn descent(&self, measures: &Substitution) -> Option<Formula> {
        let mut duties = Vec::new();
        for (game, measure) in measures {
            let rules = self.normal_rules(game).filter(|rules| rules.in_coordinates([measure]))?;
            for Transition { legal, target } in &rules.moves {
                let lower = rules.game.parts(game, target).into_iter().flat_map(|part| {
                    let lower = measure.substitute(&rules.at(&part.coordinates));
                    [lower.natural(), lower.below(measure)]
                });
                duties.push(rules.position.and(legal.clone()).implies(Formula::all(lower)));
            }
        }
        Some(Formula::all(duties))
    }

    /// What the law says, given the descent of these measures.
    pub fn law(&self, law: &Law, measures: &Substitution) -> Option<Formula> {
        let rules = |game: &Name| self.normal_rules(game).filter(|_| measures.contains_key(game));
        let own = |game: &Name| Some((rules(game)?, Position::new(game, &rules(game)?.coordinates()).grundy()));
        Some(match law {
            Law::Natural(game) => own(game).map(|(rules, own)| rules.position.implies(own.natural()))?,
            Law::Avoid { game, family } => {
                let (rules, own) = own(game)?;
                let Transition { legal, target } = rules.moves.get(*family)?;
                let value = Position::value(&rules.game.parts(game, target));
                rules.position.and(legal.clone()).implies(value.differs_from(own))
            }
            Law::Reach { game, value } => {
                let (rules, own) = own(game)?;
                let options = rules.reaching(game, value)?;
                let value = Term::from(value);
                Formula::all([rules.position.clone(), value.natural(), value.below(own)]).implies(Formula::any(options))
            }
            Law::Sum(parts) => {
                parts.iter().all(|part| rules(&part.game).is_some()).then_some(parts.first()?)?;
                let positions = Formula::all(parts.iter().map(|part| self.is_normal_position(part)));
                positions.implies(Outcome::verdict(parts, Position::value(parts).equals(0)))
            }
        })
    }

    pub fn is_normal_position(&self, Position { game, coordinates }: &Position) -> Formula {
        let rules = self.normal_rules(game).filter(|rules| rules.game.coordinates.len() == coordinates.len());
        rules.map_or(Formula::Truth(false), |rules| rules.is_position(coordinates))
    }

    /// That the choices of every legal move lie within their bounds.
    pub fn confinement(&self, choices: &Choices) -> Option<Formula> {
        let mut duties = Vec::new();
        for (game, bounds) in choices {
            let rules = self.normal_rules(game).filter(|rules| rules.moves.len() == bounds.len())?;
            for ((family, Transition { legal, .. }), bounds) in rules.game.moves.iter().zip(&rules.moves).zip(bounds) {
                let chosen = family.choices.variables.iter().map(|choice| Term::from(&choice.name));
                // A bound that needed a Grundy value could need itself.
                let is_plain = bounds.iter().all(|Bounds { low, high }| low.equals(high).positions().is_empty());
                (chosen.len() == bounds.len() && is_plain).then_some(())?;
                let within =
                    chosen.zip(bounds).flat_map(|(x, Bounds { low, high })| [x.at_least(low), x.at_most(high)]);
                duties.push(rules.position.and(legal.clone()).implies(Formula::all(within)));
            }
        }
        Some(Formula::all(duties))
    }
}

/// A move, with the coordinates of each part that it leaves in turn.
pub(crate) struct Made {
    pub family: usize,
    pub point: Point,
    pub target: Vec<Number>,
}

impl<'t> Evaluator<'t> {
    /// The xor of the Grundy values, by a table. It needs `choices` for each game.
    pub(super) fn nim_sum(&mut self, parts: &[Position], point: &Point) -> Evaluated<usize> {
        parts.iter().try_fold(0, |sum, Position { game, coordinates }| {
            let position: Vec<_> = coordinates.iter().map(|x| self.value(x, point)).try_collect()?;
            Ok(sum ^ self.grundy(game, position)?)
        })
    }

    /// The positions whose values have been worked out.
    pub fn tabled(&self, game: &Name) -> impl Iterator<Item = &[Number]> {
        self.values.get(game).into_iter().flat_map(|known| known.keys().map(Vec::as_slice))
    }

    fn confined(&self, game: &Name) -> Evaluated<&'t Rules<'t>> {
        let rules = self.theory.normal_rules(game).filter(|_| self.choices.contains_key(game));
        rules.ok_or(Failure::Unsupported("the outcome of a game needs a proof"))
    }

    /// Every legal move from a position, given that `choices` holds them all.
    pub fn moves(&mut self, game: &Name, position: &[Number]) -> Evaluated<Vec<Made>> {
        let (rules, choices) = (self.confined(game)?, self.choices.clone());
        let here: Point = rules.game.coordinates.iter().cloned().zip(position.iter().cloned()).collect();
        if position.len() != rules.game.coordinates.len() || !self.truth(&rules.position, &here)? {
            return Err(Undefined::OutsideDefinition(game.clone()).into());
        }
        let mut made = Vec::new();
        for (family, Transition { legal, target }) in rules.moves.iter().enumerate() {
            let mut points = vec![here.clone()];
            for (choice, bounds) in rules.game.moves[family].choices.variables.iter().zip(&choices[game][family]) {
                for mut point in std::mem::take(&mut points) {
                    let mut value = Number::from(self.value(&bounds.low, &point)?.floor());
                    let high = self.value(&bounds.high, &point)?;
                    while value <= high {
                        self.budget.spend(60)?;
                        point.insert(choice.name.clone(), value.clone());
                        points.push(point.clone());
                        value = value + Number::one();
                    }
                }
            }
            for point in points {
                if self.truth(legal, &point)? {
                    let target = target.iter().map(|x| self.value(x, &point)).try_collect()?;
                    made.push(Made { family, point, target });
                }
            }
        }
        Ok(made)
    }

    pub fn grundy(&mut self, game: &Name, start: Vec<Number>) -> Evaluated<usize> {
        let width = self.confined(game)?.game.coordinates.len();
        // A position that is open has been entered, and waits for the parts of its moves.
        let mut open = FxHashMap::<Vec<Number>, Vec<Vec<Number>>>::default();
        let mut line = vec![start.clone()];
        while let Some(position) = line.last().cloned() {
            if self.values.entry(game.clone()).or_default().contains_key(&position) {
                line.pop();
            } else if let Some(targets) = open.remove(&position) {
                let known = self.values.entry(game.clone()).or_default();
                let value = |target: &Vec<Number>| target.chunks(width).fold(0, |sum, part| sum ^ known[part]);
                let values = targets.iter().map(value).counts();
                known.insert(position, (0..).take_while(|value| values.contains_key(value)).count());
            } else {
                // An undefined bound says nothing of whether the value is defined.
                let moves = self.moves(game, &position).map_err(|failure| match failure {
                    Failure::Undefined(Undefined::OutsideDefinition(ref name)) if name == game => failure,
                    Failure::Undefined(_) => Failure::Unsupported("a bound on a choice has no value"),
                    _ => failure,
                })?;
                self.budget.spend(100)?;
                open.insert(position.clone(), moves.into_iter().map(|made| made.target).collect());
                let parts = open[&position].iter().flat_map(|target| target.chunks(width));
                let waiting = parts.filter(|part| !self.values[game].contains_key(*part)).collect_vec();
                if waiting.iter().any(|part| open.contains_key(*part)) {
                    return Err(Failure::Unsupported("play can return to a position"));
                }
                // The least is taken first, so that few positions are open at once.
                line.extend(waiting.into_iter().sorted().rev().dedup().map(<[Number]>::to_vec));
            }
        }
        Ok(self.values[game][&start])
    }
}
