//! The rules `grundy` and `tabulate`.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_bigint::BigInt;

use super::games::choices;
use super::quantifiers::{guard, guard_term};
use super::script::{Expr, Local, apply};
use super::shape::{all, any, implies, not};
use super::steps::{Line, Replay};
use super::table::number;
use super::{Exported, Obstacle};
use crate::algebra::Number;
use crate::kernel::{Choices, Law, Rules, Transition};
use crate::logic::{Formula, Name, Outcome, Position, Range, Substitution, Term};

/// What gnomon spends on the moves that Lean's kernel can try in a few minutes.
const MAX_STEPS: u64 = 8_000_000;

/// The prelude's `Values` of one game.
#[derive(Default)]
pub(super) struct Values {
    /// Each position that has been worked out, by its key.
    leaves: BTreeMap<BigInt, Expr>,
    whole: Option<Expr>,
}

/// Where the prelude looks for a position.
fn key(position: &[Number]) -> BigInt {
    position.iter().rfold(BigInt::ZERO, |key, x| (key << 64) + x.floor().numerator())
}

/// A balanced search tree. Each of its versions shares all but one path with the version before.
struct Tree {
    game: Expr,
    keys: Vec<BigInt>,
    /// From the leaves to the root.
    levels: Vec<Vec<Expr>>,
}

impl Tree {
    fn new(game: Expr, keys: Vec<BigInt>) -> Self {
        let widths = std::iter::successors(Some(keys.len().max(1)), |&width| (width > 1).then(|| width.div_ceil(2)));
        Self { levels: widths.map(|width| vec![apply!("noGrundy", &game); width]).collect(), game, keys }
    }

    fn root(&self) -> Expr {
        self.levels[self.levels.len() - 1][0].clone()
    }

    fn set(&mut self, key: &BigInt, leaf: Expr) {
        let place = self.keys.partition_point(|other| other < key);
        self.levels[0][place] = leaf;
        for level in 1..self.levels.len() {
            let (below, left) = (&self.levels[level - 1], place >> level << 1);
            self.levels[level][place >> level] = match below.get(left + 1) {
                Some(right) => {
                    apply!("eitherSide", &self.game, self.keys[(left + 1) << (level - 1)].clone(), &below[left], right)
                }
                None => below[left].clone(),
            };
        }
    }
}

impl<'t> Replay<'t> {
    fn rules_of(&self, game: &Name) -> Exported<&'t Rules<'t>> {
        self.theory.normal_rules(game).ok_or(Obstacle::Unmatched)
    }

    /// The prelude's `Ending`, which says that each position has a value.
    fn ending(&mut self, game: &Name, measures: &Substitution, descent: &Line) -> Exported<Expr> {
        let rules = self.rules_of(game)?;
        let (position, measure) = (guard(self.theory, &rules.position)?, guard_term(self.theory, &measures[game])?);
        let families = self.families(game, rules)?;
        let frame = [self.rules(rules, &families), self.reflector.holds(&position)?, self.reflector.meaning(&measure)?];
        let mut duties = Vec::new();
        for (place, Transition { legal, target }) in self.glossary().games[game].moves.iter().enumerate() {
            let parts = rules.game.parts(game, target).into_iter().map(|part| {
                let there = rules.at(&part.coordinates);
                let lower = measure.substitute(&there);
                all([position.substitute(&there), lower.natural(), lower.below(&measure)])
            });
            let lowers = self.valid(&implies(position.clone(), implies(legal.clone(), all(parts))), descent)?;
            let duty = [families[place].clone(), self.for_each_move(rules, place, lowers)];
            duties.push(apply!("lowering").applied_to(frame.clone()).applied_to(duty));
        }
        Ok(apply!("ending").applied_to(frame).applied_to([duties.into()]))
    }

    pub fn law(&mut self, law: &Law, measures: &Substitution, descent: &Line) -> Exported<Line> {
        let (formula, proof) = match law {
            Law::Natural(game) => {
                let here = self.rules_of(game)?.coordinates();
                let proof = apply!("grundy_natural", self.glossary().game(game), self.reflector.values(&here)?);
                (Position::new(game, &here).grundy().natural(), proof)
            }
            Law::Avoid { game, family } => {
                let (rules, ending) = (self.rules_of(game)?, self.ending(game, measures, descent)?);
                let Transition { legal, target } = &self.glossary().games[game].moves[*family];
                let (here, chosen) = (rules.coordinates(), choices(rules, *family).iter().map_into().collect_vec());
                let value = Position::value(&rules.game.parts(game, target));
                let differs = implies(legal.clone(), value.differs_from(Position::new(game, &here).grundy()));
                let proof = apply!("grundy_avoids", ending, *family, &self.families(game, rules)?[*family]);
                let point = [self.reflector.values(&here)?.into(), self.reflector.values(&chosen)?.into()];
                (implies(rules.position.clone(), differs), proof.applied_to(point))
            }
            Law::Reach { game, value } => {
                let ending = self.ending(game, measures, descent)?;
                self.reach(game, value, ending)?
            }
            Law::Sum(parts) => {
                let (mut positions, mut placed) = (Vec::new(), Vec::new());
                for Position { game, coordinates } in parts {
                    let rules = Some(self.rules_of(game)?).filter(|x| x.game.coordinates.len() == coordinates.len());
                    let rules = rules.ok_or(Obstacle::Unmatched)?;
                    positions.push(guard(self.theory, &rules.position)?.substitute(&rules.at(coordinates)));
                    placed.push([self.ending(game, measures, descent)?, self.reflector.values(coordinates)?.into()]);
                }
                let proof = match (self.glossary().lone(parts), &placed[..]) {
                    (Some(part), [[ending, here]]) => apply!("grundy_lone", ending, self.plain(&part.game)?, here),
                    _ => apply!(
                        "grundy_sum",
                        placed.into_iter().map(|x| apply!("Placed.mk").applied_to(x)).collect_vec()
                    ),
                };
                let zero = Position::value(parts).equals(0);
                let verdict = [Outcome::Losing.of(parts).iff(zero.clone()), Outcome::Winning.of(parts).iff(not(zero))];
                (implies(all(positions), all(verdict)), proof)
            }
        };
        self.at_each_point(formula, proof)
    }

    /// That the game is in normal play, and that no move splits.
    fn plain(&mut self, game: &Name) -> Exported<Expr> {
        let rules = self.rules_of(game)?;
        let families = self.families(game, rules)?;
        Ok(apply!("plain_game", self.rules(rules, &families)))
    }

    /// The choices of the move that has the value are the witnesses.
    fn reach(&mut self, game: &Name, name: &Name, ending: Expr) -> Exported<(Formula, Expr)> {
        let (rules, value) = (self.rules_of(game)?, Term::from(name));
        let (here, options) = (rules.coordinates(), rules.reaching(game, name).ok_or(Obstacle::Unmatched)?);
        let (reached, families) = (any(options.clone()), self.families(game, rules)?);
        let holds = self.reflector.holds(&reached)?.applied_to([Local::Point.into()]);
        let frame = [ending, self.reflector.values(&here)?.into(), self.reflector.value(&value)?, holds];
        let mut cases = Vec::new();
        for (place, Transition { legal, target }) in self.glossary().games[game].moves.iter().enumerate() {
            let (chosen, mut option, mut witnesses) = (choices(rules, place), &options[place], Vec::new());
            for choice in &chosen {
                let Formula::Quantified(bound) = option else { return Err(Obstacle::Unmatched) };
                witnesses.push(self.witness(option, &choice.into())?);
                option = &bound.body;
            }
            let has_value = Position::value(&rules.game.parts(game, target)).equals(&value);
            let gives = implies(legal.clone(), implies(has_value, reached.clone()));
            let gives = self.logic(&gives, &witnesses.iter().collect_vec())?.step;
            let point = apply!("assign", Local::Point, self.reflector.table.variables(&chosen), Local::Choices);
            let case = [families[place].clone(), Local::Choices.to(apply!("valid", gives, point))];
            cases.push(apply!("reaching").applied_to(frame.clone()).applied_to(case));
        }
        let lower = implies(value.below(Position::new(game, &here).grundy()), reached);
        let proof = apply!("grundy_reaches").applied_to(frame).applied_to([cases.into()]);
        Ok((implies(rules.position.clone(), implies(value.natural(), lower)), proof))
    }

    pub fn tabulated(&mut self, formula: &Formula, choices: &Choices, confinement: &Line) -> Exported<Line> {
        self.calculator.evaluator.choices = choices.clone().into();
        self.rehearse(&Range::default(), formula)?;
        for (game, bounds) in choices {
            let runnable = self.runnable(game, self.rules_of(game)?, bounds, confinement)?;
            self.fill(game, &runnable)?;
        }
        let proof = apply!("evaluation", apply!("Check.test", self.test(formula)?));
        self.calculator.evaluator.choices = Default::default();
        self.given(formula.clone(), proof)
    }

    /// Adds each value that the rehearsal has worked out, after those that it needs.
    fn fill(&mut self, game: &Name, runnable: &Expr) -> Exported<()> {
        let (evaluator, values) =
            (&mut self.calculator.evaluator, self.calculator.values.entry(game.clone()).or_default());
        let positions: BTreeMap<_, _> = evaluator.tabled(game).map(|x| (key(x), x.to_vec())).collect();
        if positions.len() < evaluator.tabled(game).count() {
            return Err(Obstacle::TooLong);
        }
        let mut tree = Tree::new(apply!("Runnable.game", runnable), positions.keys().cloned().collect());
        values.leaves.iter().for_each(|(key, leaf)| tree.set(key, leaf.clone()));
        let mut line = positions.into_values().rev().map(|position| (position, false)).collect_vec();
        let start = evaluator.budget.steps;
        while let Some((position, is_ready)) = line.pop() {
            if values.leaves.contains_key(&key(&position)) {
                continue;
            }
            if is_ready {
                let (at, value) =
                    (position.iter().map(number).collect_vec(), evaluator.grundy(game, position.clone())?);
                let leaf = apply!("leastMissing", runnable, tree.root(), at, value).apart();
                tree.set(&key(&position), leaf.clone());
                values.leaves.insert(key(&position), leaf);
            } else {
                let moves = evaluator.moves(game, &position)?;
                let parts = moves.iter().flat_map(|made| made.target.chunks(position.len()));
                line.push((position.clone(), true));
                line.extend(parts.map(|part| (part.to_vec(), false)));
            }
            if start - evaluator.budget.steps > MAX_STEPS {
                return Err(Obstacle::TooLong);
            }
        }
        values.whole = Some(tree.root());
        Ok(())
    }

    /// The game, and its `Values` so far.
    pub fn grundy_table(&self, game: &Name) -> [Expr; 2] {
        let (known, game) = (self.calculator.values.get(game), self.glossary().game(game));
        let values = known.and_then(|values| values.whole.clone()).unwrap_or_else(|| apply!("noGrundy", &game));
        [game, values]
    }

    /// The prelude's `Test` of an outcome, by the Grundy values of the parts.
    pub fn tabled_outcome(&mut self, parts: &[Position], outcome: Outcome) -> Exported<Expr> {
        let loses = outcome == Outcome::Losing;
        if let Some(Position { game, coordinates }) = self.glossary().lone(parts) {
            let [cited, values] = self.grundy_table(game);
            let decider = apply!("loneOutcome", loses, cited, self.plain(game)?, values);
            let predicate = self.glossary().outcome(&[(game, coordinates.len())], outcome);
            return Ok(apply!("Test.property", predicate, decider, self.calculations(coordinates)?));
        }
        let mut tabled = Vec::new();
        for Position { game, coordinates } in parts {
            let [cited, values] = self.grundy_table(game);
            tabled.push(apply!("Tabled.mk", cited, values, self.calculations(coordinates)?));
        }
        Ok(apply!("sumOutcome", loses, tabled))
    }
}
