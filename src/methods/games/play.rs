//! A game against a person: the referee of their moves, and the choice of gnomon's own.

use itertools::Itertools;

use super::explain::scenes::piles;
use super::explain::{position_in_words, why};
use super::grundy;
use super::moves::Referee;
use super::oracle::{Oracle, numerals};
use super::shown::{self, Pile, Words};
use super::solve::require_position;
use super::table::Choice;
use crate::algebra::Number;
use crate::kernel::{Answer, Entry, Move, Point, Rules};
use crate::logic::{Formula, Name, Outcome, Position, Property, Term};
use crate::solver::working::{Prose, prose};
use crate::solver::{Context, GaveUp, Search};

/// How many moves of a family are searched for the one that was typed, if it cannot be solved for.
const LISTED_MOVES: usize = 100_000;

/// A game in progress.
pub(crate) trait Contest {
    fn is_misere(&self) -> bool;

    /// How gnomon chooses its moves.
    fn method(&self) -> Prose;

    /// How a move is typed.
    fn instructions(&self) -> Prose;

    fn state(&self) -> Prose;

    fn piles(&self) -> Vec<Pile>;

    fn is_over(&mut self) -> Search<bool>;

    /// At most `limit` moves of each family or part, and whether there may be others.
    fn moves(&mut self, limit: usize) -> Search<(Vec<shown::Move>, bool)>;

    /// A winning move, if there is one, in words that follow "Move".
    fn hint(&mut self) -> Search<Option<(Prose, Option<shown::Move>)>>;

    /// Makes a winning move, or else the first in the rules, and tells it in the same way. Play must not be over.
    fn answer(&mut self) -> Search<Prose>;

    /// Makes the move that was typed, or says why it cannot be made.
    fn accept(&mut self, line: &str) -> Search<Result<(), Prose>>;
}

/// The statement of `context` asks who wins from `start`.
pub(crate) fn contest<'t>(context: Context<'t>, start: &[Position]) -> Search<Box<dyn Contest + 't>> {
    if grundy::applies(context, &Outcome::Losing.of(start)) {
        return Ok(Box::new(grundy::SumMatch::new(context, start)?));
    }
    let (oracle, Position { game, coordinates }) = (Oracle::new(context), &start[0]);
    require_position(&oracle, game, coordinates)?;
    let small: Option<Vec<_>> = oracle.values(coordinates, &Point::new())?.iter().map(Number::to_i64).collect();
    let small = small.ok_or_else(|| GaveUp::stuck("a coordinate is past the limit of 2^63"))?;
    Ok(Box::new(Match::new(oracle, game, &small)?))
}

impl Contest for Match<'_> {
    fn is_misere(&self) -> bool {
        self.rules().game.misere
    }

    fn method(&self) -> Prose {
        match self.oracle.solved.get(&self.game).map(|solved| &solved.strategy.losing) {
            Some(losing) => prose!["I follow a proved strategy: the player to move loses exactly when ", losing, "."],
            None => prose!["I have no proved strategy for this game, so I play out every line."],
        }
    }

    fn instructions(&self) -> Prose {
        prose!["Type the new value of ", self.names(), ", or `hint`, or `quit`."]
    }

    /// `(m, n) = (25, 7)`
    fn state(&self) -> Prose {
        prose![self.names(), " = ", position_in_words(self.rules(), &numbers(&self.position))]
    }

    fn is_over(&mut self) -> Search<bool> {
        Ok(self.options(1)?.is_empty())
    }

    fn piles(&self) -> Vec<Pile> {
        let names = self.rules().coordinates();
        let pile = |place: usize| Pile { name: Words(prose![&names[place]]), size: self.position[place].to_string() };
        piles(self.rules()).into_iter().map(pile).collect()
    }

    fn moves(&mut self, limit: usize) -> Search<(Vec<shown::Move>, bool)> {
        let options = self.options(limit.saturating_add(1))?;
        let families = || options.chunk_by(|one, next| one.family == next.family);
        let listed = families().flat_map(|family| family.iter().take(limit)).map(|one| self.offer(&one.target));
        Ok((listed.collect(), families().any(|family| family.len() > limit)))
    }

    fn hint(&mut self) -> Search<Option<(Prose, Option<shown::Move>)>> {
        Ok(self.best()?.map(|best| (prose!["to ", best.action, ". ", best.reason], Some(self.offer(&best.target)))))
    }

    fn answer(&mut self) -> Search<Prose> {
        let Reply { target, action, reason } = self.reply()?;
        self.position = target;
        Ok(prose!["to ", action, ". ", reason])
    }

    fn accept(&mut self, line: &str) -> Search<Result<(), Prose>> {
        let words = line.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|word| !word.is_empty());
        let Ok(typed) = words.map(str::parse).collect::<Result<Vec<i64>, _>>() else {
            return Ok(Err(prose![
                "Type ",
                self.names(),
                " in whole numbers of up to 18 digits, or `hint`, or `quit`."
            ]));
        };
        let target = self.judge(&typed)?.map_err(|reason| prose!["Not a legal move: ", reason, "."]);
        Ok(target.map(|target| self.position = target))
    }
}

struct Match<'t> {
    oracle: Oracle<'t>,
    game: Name,
    position: Vec<i64>,
}

/// A move of gnomon's.
struct Reply {
    target: Vec<i64>,
    /// Where it goes, and by which choices.
    action: Prose,
    reason: Prose,
}

impl<'t> Match<'t> {
    /// A strategy is used only if the kernel accepts it.
    fn new(mut oracle: Oracle<'t>, game: &Name, start: &[i64]) -> Search<Self> {
        let context = oracle.context();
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

    /// The coordinates that a move changes.
    fn names(&self) -> Prose {
        position_in_words(self.rules(), &self.rules().coordinates())
    }

    fn options(&mut self, limit: usize) -> Search<Vec<Choice>> {
        Referee::new(self.oracle.context(), &self.game)?.moves(&self.position, limit)
    }

    fn offer(&self, target: &[i64]) -> shown::Move {
        let changed = itertools::izip!(self.rules().coordinates(), &self.position, target).filter(|x| x.1 != x.2);
        shown::Move {
            typed: target.iter().join(", "),
            within: Words(Prose::list(changed.map(|x| x.0), "and")),
            target: Words(position_in_words(self.rules(), &numbers(target))),
        }
    }

    /// A winning move, if there is one.
    fn best(&mut self) -> Search<Option<Reply>> {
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
    fn reply(&mut self) -> Search<Reply> {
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
    fn judge(&mut self, typed: &[i64]) -> Search<Result<Vec<i64>, Prose>> {
        let piles = piles(self.rules());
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
