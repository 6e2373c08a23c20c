//! A sum of games against a person.

use itertools::Itertools;

use super::account::left;
use super::options::Played;
use super::solve::one_position;
use super::valuer::Valuer;
use crate::algebra::Number;
use crate::kernel::{Entry, Point};
use crate::logic::{Position, Term, written_name};
use crate::methods::games::explain::scenes::piles;
use crate::methods::games::play::Contest;
use crate::methods::games::shown::{Move, Pile, Words};
use crate::methods::games::solve::require_position;
use crate::solver::working::{Prose, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

pub(crate) struct SumMatch<'t> {
    valuer: Valuer<'t>,
    start: Vec<Position>,
    parts: Vec<Position>,
}

/// The positions of `from` without those of `taken`, each as often as it occurs.
fn without(from: &[Position], taken: &[Position]) -> Vec<Position> {
    let mut rest = from.to_vec();
    for position in taken {
        if let Some(place) = rest.iter().position(|own| own == position) {
            rest.remove(place);
        }
    }
    rest
}

fn offer(from: &Position, played: &Played) -> Move {
    let typed = |part: &Position| format!("{}({})", written_name(&part.game), part.coordinates.iter().join(", "));
    Move {
        typed: format!("{} -> {}", typed(from), played.parts.iter().map(typed).sorted().join(" + ")),
        within: Words(prose![from.term()]),
        target: Words(prose![Position::sum(&played.parts)]),
    }
}

impl<'t> SumMatch<'t> {
    /// The statement of `context` asks who wins from `start`. A closed form is used only if the kernel accepts it.
    pub fn new(context: Context<'t>, start: &[Position]) -> Search<Self> {
        let mut valuer = Valuer::new(context, start)?;
        start.iter().try_for_each(|part| require_position(&valuer.oracle, &part.game, &part.coordinates))?;
        let Solution { answer, proof, .. } = one_position(&mut valuer, start)?;
        context.theory.verify(&Entry { statement: context.statement, answer, proof })?;
        let parts: Vec<_> = start.iter().map(|part| valuer.at(part, &Point::new())).try_collect()?;
        Ok(Self { valuer, start: parts.clone(), parts })
    }

    fn first_move(&self, part: &Position) -> Option<Played> {
        self.valuer.option(part, &[], &mut |_| true)
    }

    /// The parts in which a move is left.
    fn live(&self, parts: &[Position]) -> Vec<Position> {
        parts.iter().filter(|part| self.valuer.options(part).is_none_or(|all| !all.is_empty())).cloned().collect()
    }

    fn make(&mut self, place: usize, played: &Played) {
        let parts = left(&self.parts, place, played);
        self.parts = Some(self.live(&parts)).filter(|live| !live.is_empty()).unwrap_or(parts);
    }

    fn action(&self, place: usize, played: &Played) -> Prose {
        prose!["from ", self.parts[place].term(), " to ", Position::sum(&played.parts), "."]
    }

    /// A winning move, with the words for it.
    fn best(&self) -> Search<Option<(usize, Played, Prose)>> {
        let Some((place, played)) = self.valuer.winning_move(&self.parts)? else { return Ok(None) };
        let reckoning = self.valuer.reckoning(&left(&self.parts, place, &played))?;
        let words = prose![self.action(place, &played), " That leaves the value ", reckoning, "."];
        Ok(Some((place, played, words)))
    }

    /// Positions joined by `+`. One with no name is of the `usual` game.
    fn read(&self, text: &str, usual: Option<&Position>) -> Option<Vec<Position>> {
        let part = |piece: &str| {
            let words = piece.split(|c: char| c.is_whitespace() || "(),".contains(c)).filter(|word| !word.is_empty());
            let mut words = words.peekable();
            let name = words.next_if(|word| word.starts_with(char::is_alphabetic));
            let named = |name: &str| {
                let exact = self.start.iter().find(|part| *written_name(&part.game) == *name);
                exact.or(self.start.iter().find(|part| written_name(&part.game).eq_ignore_ascii_case(name)))
            };
            let model = name.map_or(usual, named)?;
            let numbers = words.map(|word| Some(Term::from(&Number::from(word.parse::<num_bigint::BigInt>().ok()?))));
            let coordinates = numbers.collect::<Option<Vec<_>>>()?;
            (coordinates.len() == model.coordinates.len()).then(|| Position::new(&model.game, &coordinates))
        };
        text.split('+').map(part).collect()
    }

    /// The sum that a line asks for: given whole, or as `part -> what it leaves`.
    fn meaning(&self, line: &str) -> Result<Vec<Position>, Prose> {
        let usual = self.parts.first().filter(|_| self.parts.iter().map(|part| &part.game).all_equal());
        let Some((old, new)) = line.split_once("->") else {
            return self.read(line, usual).ok_or_else(|| self.instructions());
        };
        let old = self.read(old, usual).filter(|old| old.len() == 1).ok_or_else(|| self.instructions())?;
        if !self.parts.contains(&old[0]) {
            return Err(prose!["Not a legal move: there is no part ", old[0].term(), "."]);
        }
        Ok([without(&self.parts, &old), self.read(new, old.first()).ok_or_else(|| self.instructions())?].concat())
    }

    fn way_to(&self, target: &[Position]) -> Result<(usize, Played), Prose> {
        for Position { game, coordinates } in target {
            if let Err(GaveUp::Invalid(fault)) = require_position(&self.valuer.oracle, game, coordinates) {
                return Err(prose![fault]);
            }
        }
        let target = self.live(target);
        let changed = without(&self.live(&self.parts), &target);
        let [part] = &changed[..] else {
            return Err(prose!["a move changes exactly one part"]);
        };
        let place = self.parts.iter().position(|own| own == part).unwrap_or_default();
        let new = without(&target, &without(&self.parts, &changed));
        let hints =
            new.iter().flat_map(|part| &part.coordinates).filter_map(Term::as_rational).map_into().collect_vec();
        let mut lands = |played: &Played| {
            without(&new, &played.parts).is_empty() && self.live(&without(&played.parts, &new)).is_empty()
        };
        let played = self.valuer.option(part, &hints, &mut lands).ok_or_else(|| {
            let there = if new.is_empty() { prose!["the end of its play"] } else { prose![Position::sum(&new)] };
            let is_sure = self.valuer.options(part).is_some();
            prose![if is_sure { "no move leads from " } else { "I find no move from " }, part.term(), " to ", there]
        })?;
        Ok((place, played))
    }
}

impl Contest for SumMatch<'_> {
    fn is_misere(&self) -> bool {
        false
    }

    fn method(&self) -> Prose {
        prose!["I follow the Grundy values: the player to move loses exactly when their xor is 0."]
    }

    fn instructions(&self) -> Prose {
        prose!["Type the whole new sum, or a part, `->` and what it leaves; or `hint`, or `quit`."]
    }

    fn state(&self) -> Prose {
        prose![Position::sum(&self.parts)]
    }

    fn is_over(&mut self) -> Search<bool> {
        Ok(self.live(&self.parts).is_empty())
    }

    fn piles(&self) -> Vec<Pile> {
        let of_part = |part: &Position| {
            let rules = self.valuer.oracle.rules(&part.game);
            let (places, names) = (piles(rules), rules.coordinates());
            let pile = |&place: &usize| {
                let which = if places.len() > 1 { prose![", ", &names[place]] } else { Prose::default() };
                Pile { name: Words(prose![part.term(), which]), size: part.coordinates[place].to_string() }
            };
            places.iter().map(pile).collect_vec()
        };
        self.parts.iter().flat_map(of_part).collect()
    }

    fn moves(&mut self, limit: usize) -> Search<(Vec<Move>, bool)> {
        let (mut moves, mut has_more) = (Vec::new(), false);
        for part in &self.parts {
            let mut own = Vec::new();
            let is_cut = self.valuer.option(part, &[], &mut |played| {
                own.push(offer(part, played));
                own.len() > limit
            });
            has_more |= is_cut.is_some() || self.valuer.options(part).is_none();
            moves.extend(own.into_iter().take(limit));
        }
        Ok((moves, has_more))
    }

    fn hint(&mut self) -> Search<Option<(Prose, Option<Move>)>> {
        match self.best()? {
            None if !self.valuer.value(&self.parts)?.is_zero() => {
                Ok(Some((prose!["so as to leave the value 0. There is such a move, but I have not found it."], None)))
            }
            best => Ok(best.map(|(place, played, words)| (words, Some(offer(&self.parts[place], &played))))),
        }
    }

    fn answer(&mut self) -> Search<Prose> {
        let (place, played, words) = match self.best()? {
            Some(best) => best,
            None => {
                let first = self.parts.iter().enumerate().find_map(|(place, x)| Some((place, self.first_move(x)?)));
                let (place, played) = first.ok_or_else(|| GaveUp::stuck("no legal move was found"))?;
                let had = if self.valuer.value(&self.parts)?.is_zero() { "had" } else { "found" };
                let words = prose![self.action(place, &played), format!(" I {had} no winning move.")];
                (place, played, words)
            }
        };
        self.make(place, &played);
        Ok(words)
    }

    fn accept(&mut self, line: &str) -> Search<Result<(), Prose>> {
        let way = self
            .meaning(line)
            .and_then(|target| self.way_to(&target).map_err(|reason| prose!["Not a legal move: ", reason, "."]));
        Ok(way.map(|(place, played)| self.make(place, &played)))
    }
}
