//! Games that are Nim in disguise. Some terms, the heaps, are such that a move changes exactly one of them, and any
//! of them can be lowered to any natural number. Bouton's argument then proves the strategy.

mod heaps;
mod laws;

use itertools::Itertools;

use super::moves::Referee;
use super::strategy;
use super::table::{Row, Table};
use super::witness::{self, Trial};
use crate::kernel::{Axiom, Move, Rules, Strategy, Transition};
use crate::logic::{Formula, Name, Term, fresh_name};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};
pub(super) use heaps::{Heap, guess};
pub(super) use laws::{Bouton, Case, greatest};

/// What is asked of one heap is no harder than a game with one pile.
const ONE_HEAP: Effort = Effort::cases(4000);
/// A way to lower a heap is tried at this many rows of the table, and this far along each of its coordinates.
const TRIAL_ROWS: usize = 50;
const TRIAL_REACH: i64 = 32;

/// The steps of the argument, for the working.
pub(crate) struct Nim {
    pub(super) game: Bouton,
    /// For each family of moves, the heap that it changes, and that it does.
    pub(super) changes: Vec<(usize, Lemma)>,
    /// That the heaps are natural numbers, and that one of the cases applies where the condition fails.
    pub(super) cover: [Lemma; 2],
    pub(super) replies: Vec<Reply>,
    /// In misère play, the moves for when every heap is empty.
    pub(super) last_resorts: Vec<Move>,
}

/// One of these moves wins in this case.
pub(super) struct Reply {
    pub case: Case,
    pub moves: Vec<Move>,
    /// That the condition holds once the heap is lowered.
    pub lands: Lemma,
}

fn ill_formed() -> GaveUp {
    GaveUp::stuck("the strategy is ill-formed")
}

/// The strategy that the heaps give, the verdict that it proves, and why.
pub(super) fn certify(prover: &mut Prover, table: &Table, heaps: &[Heap]) -> Search<(Strategy, Lemma, Nim)> {
    let rules = prover.context.theory.rules(&table.game).ok_or_else(ill_formed)?;
    let game = Bouton { heaps: heaps.iter().map(|heap| heap.term.clone()).collect(), misere: rules.game.misere };
    let mut strategy = strategy::outline(rules, table, &game.losing());
    let inside = rules.position.and(strategy.region.clone());
    let choices = rules.game.moves.iter().flat_map(|family| &family.choices.variables).map(|choice| &choice.name);
    let size = fresh_name("v", &rules.game.coordinates.iter().chain(choices).cloned().collect());
    let natural = prover.with(ONE_HEAP, |prover| prover.prove(&inside.implies(game.natural()), &[]))?;
    let mut author = Author { prover, rules, table, game, inside, size, natural };

    let (mut lemmas, mut changes) = (Vec::new(), Vec::new());
    for (step, duty) in rules.moves.iter().zip(rules.obligations(&strategy).ok_or_else(ill_formed)?.safe) {
        let (place, size, changed) = author.change(step)?;
        let law = author.game.leaves(author.prover, place, &size)?;
        lemmas.push(author.prover.by_logic(&duty, &[author.natural.clone(), changed.clone(), law])?);
        changes.push((place, changed));
    }

    let cover = author.game.cover(author.prover)?;
    let (mut reach, mut replies) = (vec![author.natural.clone(), cover.clone()], Vec::new());
    for place in 0..heaps.len() {
        let (moves, lowers) = author.lowering(heaps, place)?;
        for case in author.game.cases(place) {
            let (reply, wins) = author.reply(case, &moves, &lowers)?;
            strategy.moves.extend(reply.moves.iter().cloned());
            reach.push(wins);
            replies.push(reply);
        }
    }
    let mut last_resorts = Vec::new();
    if rules.game.misere {
        let is_empty = |row: &Row| heaps.iter().all(|heap| heap.at(&row.position) == Some(0));
        let plan = witness::misere_plan(author.prover, rules, table, &strategy.losing, is_empty)?;
        let wins = author.inside.and(author.game.empty()).implies(author.wins(&plan.moves)?);
        for step in &rules.moves {
            reach.push(author.arithmetic(&step.legal.implies(wins.clone()))?);
        }
        strategy.moves.extend(plan.moves.iter().cloned());
        (strategy.spare_moves, last_resorts) = (plan.spare_moves, plan.moves);
    }

    lemmas.extend(strategy::ends(author.prover, rules, table, &mut strategy)?);
    let duties = rules.obligations(&strategy).ok_or_else(ill_formed)?;
    for duty in &duties.reach {
        lemmas.push(author.prover.by_logic(duty, &reach)?);
    }
    lemmas.extend(duties.spare.as_ref().map(|duty| author.arithmetic(duty)).transpose()?);
    let verdict = strategy::verdict(author.prover, rules, strategy.clone(), &duties.formula(), &lemmas)?;
    Ok((strategy, verdict, Nim { game: author.game, changes, cover: [author.natural, cover], replies, last_resorts }))
}

struct Author<'a, 't> {
    prover: &'a mut Prover<'t>,
    rules: &'t Rules<'t>,
    table: &'a Table,
    game: Bouton,
    inside: Formula,
    /// A letter for the new size of a heap.
    size: Name,
    /// That the heaps are natural numbers.
    natural: Lemma,
}

impl Author<'_, '_> {
    fn arithmetic(&mut self, formula: &Formula) -> Search<Lemma> {
        self.prover.with(ONE_HEAP, |prover| prover.prove(formula, &[]))
    }

    fn play(&self, chosen: &Move) -> Search<Transition> {
        self.rules.play(&self.rules.coordinates(), chosen).ok_or_else(ill_formed)
    }

    fn after(&self, place: usize, step: &Transition) -> Term {
        self.game.heaps[place].substitute(&self.rules.at(&step.target))
    }

    /// That one of the moves is legal, and meets the condition.
    fn wins(&self, moves: &[Move]) -> Search<Formula> {
        let steps: Vec<_> = moves.iter().map(|chosen| self.play(chosen)).try_collect()?;
        let losing = self.game.losing();
        Ok(Formula::any(steps.iter().map(|step| step.legal.and(losing.substitute(&self.rules.at(&step.target))))))
    }

    /// The one heap that a family of moves touches, its new size, and that this is another natural number.
    fn change(&mut self, step: &Transition) -> Search<(usize, Term, Lemma)> {
        let mut touched = Vec::new();
        for place in 0..self.game.heaps.len() {
            let gap = self.after(place, step) - &self.game.heaps[place];
            touched.extend((!self.prover.poly(&gap)?.is_zero()).then_some(place));
        }
        let [place] = touched[..] else { return Err(GaveUp::stuck("a move does not change exactly one heap")) };
        let size = self.after(place, step);
        let changed = size.natural().and(size.differs_from(&self.game.heaps[place]));
        Ok((place, size, self.arithmetic(&self.inside.and(step.legal.clone()).implies(changed))?))
    }

    /// Moves of which one lowers a heap to any smaller size, and that it does.
    fn lowering(&mut self, heaps: &[Heap], place: usize) -> Search<(Vec<Move>, Lemma)> {
        let (heap, size) = (&heaps[place].term, Term::from(&self.size));
        let trials = self.trials(heaps, place)?;
        let moves = witness::serving(self.prover, self.rules, self.table, &heap.equals(&size), &trials)?;
        let steps: Vec<_> = moves.iter().map(|chosen| self.play(chosen)).try_collect()?;
        let reached = Formula::any(steps.iter().map(|step| step.legal.and(self.after(place, step).equals(&size))));
        let given = Formula::all([self.inside.clone(), size.natural(), size.below(heap)]);
        Ok((moves, self.arithmetic(&given.implies(reached))?))
    }

    /// Positions and smaller sizes of a heap, with the moves that give it that size.
    fn trials(&self, heaps: &[Heap], place: usize) -> Search<Vec<Trial>> {
        let (rows, names, heap) = (&self.table.rows, &self.rules.game.coordinates, &heaps[place]);
        let spread = rows.iter().step_by((rows.len() / TRIAL_ROWS) | 1);
        let mut positions = spread.map(|row| row.position.clone()).collect_vec();
        for (axis, step) in names.iter().positions(|name| heap.term.mentions(name)).cartesian_product(1..=TRIAL_REACH) {
            let mut position = rows[0].position.clone();
            position[axis] += step;
            positions.push(position);
        }
        let (mut referee, mut trials) = (Referee::new(self.prover.context, &self.table.game)?, Vec::new());
        for position in positions {
            if !referee.is_position(&position)? {
                continue;
            }
            let (options, now) = (referee.moves(&position, super::moves::MAX_MOVES)?, heap.at(&position).unwrap_or(0));
            let sizes = if now > 8 { vec![0, now / 2, now - 1] } else { (0..now).collect() };
            for size in sizes {
                let values = names.iter().zip(&position).chain([(&self.size, &size)]);
                trials.push(Trial {
                    point: values.map(|(name, &value)| (name.clone(), value.into())).collect(),
                    wanted: options.iter().filter(|option| heap.at(&option.target) == Some(size)).cloned().collect(),
                });
            }
        }
        Ok(trials)
    }

    /// The moves that lower a heap as the case asks, and that one of them wins there.
    fn reply(&mut self, case: Case, moves: &[Move], lowers: &Lemma) -> Search<(Reply, Lemma)> {
        let aimed = |chosen: &Move| Move {
            family: chosen.family,
            choices: chosen.choices.iter().map(|choice| choice.replace(&self.size, &case.size)).collect(),
        };
        let (moves, lands) = (moves.iter().map(aimed).collect_vec(), self.game.lands(self.prover, &case)?);
        let mut lemmas = vec![self.natural.clone(), lands.clone(), self.prover.at(lowers, &self.size, &case.size)?];
        let open = self.game.with(case.place, &(&self.size).into()).losing();
        for chosen in &moves {
            let step = self.play(chosen)?;
            let left = self.after(case.place, &step);
            let reached = step.legal.and(left.equals(&case.size));
            let bridge = reached.implies(self.wins(std::slice::from_ref(chosen))?);
            let (formula, variable, right) = (open.clone(), self.size.clone(), case.size.clone());
            let same = self.prover.axiom(Axiom::Congruence { formula, variable, left, right })?;
            lemmas.push(self.prover.by_logic(&open.replace(&self.size, &case.size).implies(bridge), &[same])?);
        }
        let wins = self.prover.by_logic(&self.inside.implies(case.guard.implies(self.wins(&moves)?)), &lemmas)?;
        Ok((Reply { case, moves, lands }, wins))
    }
}
