//! A game against a person: the referee of their moves, and the choice of gnomon's own.

use itertools::Itertools;

use super::explain::{position_in_words, why};
use super::moves::Referee;
use super::oracle::{Oracle, numerals};
use super::solve::require_position;
use super::table::{Choice, parameters};
use crate::algebra::Number;
use crate::kernel::{Answer, Entry, Move, Point, Rules};
use crate::logic::{Formula, Name, Outcome, Property, Term};
use crate::solver::working::{Prose, prose};
use crate::solver::{Context, GaveUp, Search};

/// How many moves of a family are searched for the one that was typed, if it cannot be solved for.
const LISTED_MOVES: usize = 100_000;

pub(crate) struct Match<'t> {
    oracle: Oracle<'t>,
    game: Name,
    position: Vec<i64>,
}

/// A move of gnomon's.
pub(crate) struct Reply {
    pub target: Vec<i64>,
    /// Where it goes, and by which choices.
    pub action: Prose,
    pub reason: Prose,
}

impl<'t> Match<'t> {
    /// The statement of `context` asks who wins from `start`. A strategy is used only if the kernel accepts it.
    pub fn new(context: Context<'t>, game: &Name, start: &[i64]) -> Search<Self> {
        let mut oracle = Oracle::new(context);
        require_position(&oracle, game, &numbers(start))?;
        oracle.study(game, &[&numbers(start)])?;
        let mut contest = Self { oracle, game: game.clone(), position: start.to_vec() };
        let outcome = if contest.oracle.loses(game, &numbers(start))? { Outcome::Losing } else { Outcome::Winning };
        if !contest.oracle.solved.is_empty() {
            let answer = Answer::Position { outcome, best_move: None, part: 0 };
            let proof = contest.oracle.finish_closed(&context.theory.goal(context.statement, &answer)?)?;
            context.theory.verify(&Entry { statement: context.statement, answer, proof })?;
        }
        Ok(contest)
    }

    fn rules(&self) -> &'t Rules<'t> {
        self.oracle.rules(&self.game)
    }

    pub fn is_misere(&self) -> bool {
        self.rules().game.misere
    }

    /// The losing condition, if a strategy was proved.
    pub fn condition(&self) -> Option<&Formula> {
        Some(&self.oracle.solved.get(&self.game)?.strategy.losing)
    }

    /// `(m, n) = (25, 7)`
    pub fn state(&self) -> Prose {
        prose![self.names(), " = ", position_in_words(self.rules(), &numbers(&self.position))]
    }

    /// The coordinates that a move changes.
    pub fn names(&self) -> Prose {
        position_in_words(self.rules(), &self.rules().coordinates())
    }

    fn options(&mut self, limit: usize) -> Search<Vec<Choice>> {
        Referee::new(self.oracle.context(), &self.game)?.moves(&self.position, limit)
    }

    pub fn is_over(&mut self) -> Search<bool> {
        Ok(self.options(1)?.is_empty())
    }

    pub fn move_to(&mut self, target: Vec<i64>) {
        self.position = target;
    }

    /// A winning move, if there is one.
    pub fn best(&mut self) -> Search<Option<Reply>> {
        let context = self.oracle.context();
        let Some(best) = self.oracle.winning_move(&self.game, &numbers(&self.position))? else { return Ok(None) };
        let target = self.oracle.target(&self.game, &numbers(&self.position), &best);
        let target: Option<Vec<_>> = target.and_then(|target| target.iter().map(Number::to_i64).collect());
        let target = target.ok_or_else(|| GaveUp::Stuck("the next position is too large to play".to_owned()))?;
        let reason = match self.oracle.solved.get(&self.game) {
            Some(solved) => prose!["There ", why(context, solved, &numbers(&target)), "."],
            None => prose!["Playing out every line shows that the player to move loses there."],
        };
        Ok(Some(Reply { action: self.action(&best, &target), target, reason }))
    }

    /// A winning move, or else the first in the rules. Play must not be over.
    pub fn reply(&mut self) -> Search<Reply> {
        if let Some(best) = self.best()? {
            return Ok(best);
        }
        let first = self.options(1)?.into_iter().next().ok_or_else(|| GaveUp::Stuck("there is no move".to_owned()))?;
        let chosen = Move { family: first.family, choices: numbers(&first.choices) };
        let reason = match self.oracle.solved.get(&self.game) {
            Some(solved) => {
                prose!["I had no winning move: ", why(self.oracle.context(), solved, &numbers(&self.position)), "."]
            }
            None => prose!["I had no winning move."],
        };
        Ok(Reply { action: self.action(&chosen, &first.target), target: first.target.to_vec(), reason })
    }

    fn choice_names(&self, family: usize) -> impl Iterator<Item = &'t Name> + Clone + use<'t> {
        self.rules().game.moves[family].choices.variables.iter().map(|choice| &choice.name)
    }

    fn action(&self, chosen: &Move, target: &[i64]) -> Prose {
        let choices = self.choice_names(chosen.family).zip(&chosen.choices).map(|(name, x)| Term::from(name).equals(x));
        let with = if chosen.choices.is_empty() { "" } else { ", with " };
        prose![position_in_words(self.rules(), &numbers(target)), with, Prose::list(choices, "and")]
    }

    /// The whole position that was typed, or why no move leads there. Parameters may be left out.
    pub fn judge(&mut self, typed: &[i64]) -> Search<Result<Vec<i64>, Prose>> {
        let piles = parameters(self.rules()).into_iter().positions(|is_parameter| !is_parameter).collect_vec();
        let mut target = self.position.clone();
        if typed.len() == target.len() {
            target.copy_from_slice(typed);
        } else if typed.len() == piles.len() {
            piles.iter().zip(typed).for_each(|(&pile, &value)| target[pile] = value);
        } else {
            return Ok(Err(prose!["a position is written as ", self.names()]));
        }
        if target == self.position {
            return Ok(Err(prose!["you may not pass"]));
        }
        if let Some(kept) =
            (0..target.len()).find(|place| !piles.contains(place) && target[*place] != self.position[*place])
        {
            return Ok(Err(prose!["no move changes ", &self.rules().coordinates()[kept]]));
        }
        if let Err(GaveUp::Invalid(fault)) = require_position(&self.oracle, &self.game, &numbers(&target)) {
            return Ok(Err(prose![fault]));
        }
        let mut objection = None;
        for family in 0..self.rules().moves.len() {
            for chosen in self.ways_to(family, &target) {
                match self.objection(&chosen)? {
                    None => return Ok(Ok(target)),
                    Some(found) => objection = objection.or(Some(found)),
                }
            }
        }
        let is_solved_for = |family: &crate::logic::Move| match &family.choices.variables[..] {
            [] => true,
            [choice] => family.target.iter().all(|x| !x.contains(|part| is_nonlinear(part, &choice.name))),
            _ => false,
        };
        if !self.rules().game.moves.iter().all(is_solved_for) {
            let options = self.options(LISTED_MOVES)?;
            if options.iter().any(|option| option.target[..] == target) {
                return Ok(Ok(target));
            }
            if options.len() >= LISTED_MOVES {
                return Ok(Err(prose!["it is not among the first 100,000 moves, which is as far as I look"]));
            }
        }
        let targets = self.rules().moves.iter().map(|step| position_in_words(self.rules(), &step.target));
        Ok(Err(objection.unwrap_or_else(|| prose!["the rules allow only moves to ", Prose::list(targets, "or")])))
    }

    /// The moves of a family that land on `target`, legal or not, found as if it were linear in its choice.
    fn ways_to(&self, family: usize, target: &[i64]) -> Vec<Move> {
        let lands = |chosen: &Move| self.oracle.target(&self.game, &numbers(&self.position), chosen);
        let with = |choices: &[Number]| Move { family, choices: numerals(choices) };
        let mut candidates = vec![with(&[])];
        if let (Some(start), Some(next)) = (lands(&with(&[Number::zero()])), lands(&with(&[Number::one()]))) {
            let changing =
                itertools::izip!(start, next, numbers::<Number>(target)).filter(|(start, next, _)| start != next);
            candidates.extend(changing.map(|(start, next, goal)| with(&[(goal - &start) / (next - &start)])));
        }
        candidates.into_iter().filter(|chosen| lands(chosen) == Some(numbers(target))).collect()
    }

    /// The first rule that a move breaks.
    fn objection(&self, chosen: &Move) -> Search<Option<Prose>> {
        let rules = self.rules();
        let mut values = rules.at(&numbers(&self.position));
        let choices = self.choice_names(chosen.family).zip(&chosen.choices);
        let needs = Prose::list(choices.clone().map(|(name, x)| Term::from(name).equals(x)), "and");
        values.extend(choices.map(|(name, x)| (name.clone(), x.clone())));
        // The rules as they were written say more than those that go without saying.
        let whole = self.choice_names(chosen.family).map(|name| Term::from(name).integer());
        let written = rules.game.moves[chosen.family].choices.conditions.iter().flat_map(Formula::conjuncts);
        for rule in whole.chain(written).chain(rules.moves[chosen.family].legal.conjuncts()) {
            if !self.oracle.evaluator().holds(&rule.substitute(&values), &Point::new())? {
                let rule = match rule {
                    Formula::Is(term, Property::Integer) => prose![term, " to be a whole number"],
                    Formula::Compare(_, _, ref bound @ Term::Variable(ref name))
                        if rules.game.coordinates.contains(name) =>
                    {
                        prose![&rule, ", where ", bound.equals(bound.substitute(&values))]
                    }
                    _ => prose![rule],
                };
                return Ok(Some(match chosen.choices.is_empty() {
                    true => prose!["that move needs ", rule],
                    false => prose!["that would take ", needs, ", but the rules need ", rule],
                }));
            }
        }
        Ok(None)
    }
}

/// Whether the outermost operation of `term` may bend the way in which it depends on `choice`.
fn is_nonlinear(term: &Term, choice: &Name) -> bool {
    match term {
        Term::Variable(_) | Term::Add(_) | Term::Neg(_) => false,
        Term::Mul(factors) => factors.iter().filter(|factor| factor.mentions(choice)).count() > 1,
        _ => term.mentions(choice),
    }
}

fn numbers<T: From<i64>>(position: &[i64]) -> Vec<T> {
    position.iter().copied().map_into().collect()
}
