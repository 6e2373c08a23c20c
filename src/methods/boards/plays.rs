//! The search for a play that refutes a claim, or for two that end differently.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{Last, outer_range};
use crate::algebra::Number;
use crate::kernel::{Answer, Evaluator, Failure, Goal, Play, Point, Proof};
use crate::logic::{Board, Content, Formula, Term};
use crate::solver::samples::Grid;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Search, Solution};

/// How far one stage of the search goes.
#[derive(Clone, Copy)]
struct Allowance {
    points: usize,
    /// Every order is tried on a board of at most so many numbers.
    numbers: usize,
    steps: u64,
}

const BRIEF: Allowance = Allowance { points: 24, numbers: 5, steps: 200_000 };
const THOROUGH: Allowance = Allowance { points: 400, numbers: 9, steps: 10_000_000 };
/// How many moves of a play are written out at each of its ends.
const SHOWN_MOVES: usize = 8;

/// A pair, with what replaces it unless that is undefined.
type Merge = ([Number; 2], Option<Number>);

/// A whole play, which stops at an undefined merge.
#[derive(Clone, Default)]
struct Playout {
    moves: Vec<Merge>,
    last: Option<Number>,
}

/// Plays on one board, with different ends.
struct Table<'a, 't> {
    board: &'a Board,
    point: Point,
    evaluator: &'a mut Evaluator<'t>,
    seen: FxHashSet<Vec<Number>>,
    ends: FxHashSet<Option<Number>>,
    playouts: Vec<Playout>,
}

impl Table<'_, '_> {
    fn end(&mut self, moves: &[Merge], last: Option<Number>) {
        if self.ends.insert(last.clone()) {
            self.playouts.push(Playout { moves: moves.to_vec(), last });
        }
    }

    fn merge(&mut self, pair: &[Number; 2]) -> Result<Option<Number>, Failure> {
        for (name, value) in self.board.pair.iter().zip(pair) {
            self.point.insert(name.clone(), value.clone());
        }
        match self.evaluator.value(&self.board.merge, &self.point) {
            Err(Failure::Undefined(_)) => Ok(None),
            value => value.map(Some),
        }
    }

    /// Merges the first two numbers each time, and puts the result where `place` says, given how many are left.
    fn play(&mut self, mut numbers: Vec<Number>, place: fn(usize) -> usize) -> Result<(), Failure> {
        let mut moves = Vec::new();
        while numbers.len() > 1 {
            self.evaluator.budget.spend(numbers.len() as u64 / 8)?;
            let pair = [numbers.remove(0), numbers.remove(0)];
            let merged = self.merge(&pair)?;
            moves.push((pair, merged.clone()));
            match merged {
                Some(merged) => numbers.insert(place(numbers.len()), merged),
                None => numbers.clear(),
            }
        }
        self.end(&moves, numbers.pop());
        Ok(())
    }

    /// Every order, from sorted numbers.
    fn explore(&mut self, numbers: &[Number], moves: &mut Vec<Merge>) -> Result<(), Failure> {
        if numbers.len() <= 1 {
            self.end(moves, numbers.first().cloned());
        }
        for (i, j) in (0..numbers.len()).cartesian_product(0..numbers.len()).filter(|(i, j)| i != j) {
            self.evaluator.budget.spend(10)?;
            let pair = [numbers[i].clone(), numbers[j].clone()];
            let (merged, mut left) = (self.merge(&pair)?, Vec::new());
            if let Some(merged) = &merged {
                left.extend((0..numbers.len()).filter(|k| ![i, j].contains(k)).map(|k| numbers[k].clone()));
                left.insert(left.partition_point(|x| x < merged), merged.clone());
            }
            moves.push((pair, merged));
            if self.seen.insert(left.clone()) {
                self.explore(&left, moves)?;
            }
            moves.pop();
        }
        Ok(())
    }
}

/// A board at a point of the range, with some of its plays.
struct Played<'a> {
    last: &'a Last<'a>,
    arguments: Vec<Term>,
    /// `None` if one of them is undefined.
    numbers: Option<Vec<Number>>,
    playouts: Vec<Playout>,
}

impl<'a> Played<'a> {
    fn new(evaluator: &mut Evaluator, last: &'a Last<'a>, at: &Point, most: usize) -> Result<Self, Failure> {
        let values: Vec<_> = last.arguments.iter().map(|x| evaluator.value(x, at)).try_collect()?;
        let (board, arguments) = (last.board, values.iter().map_into().collect());
        let point: Point = board.parameters.iter().cloned().zip(values).collect();
        let numbers = match evaluator.starting_numbers(board, &point) {
            Err(Failure::Undefined(_)) => {
                return Ok(Self { last, arguments, numbers: None, playouts: vec![Playout::default()] });
            }
            numbers => numbers?,
        };
        let (seen, ends, playouts) = Default::default();
        let mut table = Table { board, point, evaluator, seen, ends, playouts };
        let places: [fn(usize) -> usize; 4] = [|_| 0, |left| left, |left| left.min(1), |left| left / 2];
        let orders = [numbers.clone(), numbers.iter().rev().cloned().collect()];
        let mut outcome =
            places.into_iter().cartesian_product(orders).try_for_each(|(place, order)| table.play(order, place));
        if outcome.is_ok() && numbers.len() <= most {
            let mut sorted = Vec::<Number>::new();
            numbers.iter().for_each(|number| sorted.insert(sorted.partition_point(|x| x < number), number.clone()));
            outcome = table.explore(&sorted, &mut Vec::new());
        }
        match outcome {
            Err(failure) if table.playouts.is_empty() => Err(failure),
            _ => Ok(Self { last, arguments, numbers: Some(numbers), playouts: table.playouts }),
        }
    }

    fn term(&self) -> Term {
        Term::called(&self.last.name, self.arguments.iter().cloned())
    }

    fn play(&self, playout: &Playout) -> Play {
        let moves = playout.moves.iter().map(|(pair, _)| pair.each_ref().map(Term::from)).collect();
        Play { board: self.last.name.clone(), arguments: self.arguments.clone(), moves }
    }

    fn opening(&self) -> Block {
        Block::Paragraph(match self.numbers.as_deref() {
            None => prose!["The starting numbers of ", self.term(), " are not all defined."],
            Some([]) => prose!["The board of ", self.term(), " is empty, so there is no last number."],
            Some([only]) => prose!["The board has just one number, so ", self.term().equals(only), "."],
            Some(numbers) => prose![
                "The board of ",
                self.term(),
                " starts with ",
                abridged(numbers.iter().map(|x| prose![Term::from(x)]), ", "),
                "."
            ],
        })
    }

    fn told(&self, playout: &Playout, lead: &str) -> Option<Block> {
        let moves = playout.moves.iter().map(|([x, y], merged)| {
            let merged =
                merged.as_ref().map_or_else(|| prose![", whose merge is undefined"], |z| prose![" by ", Term::from(z)]);
            prose![Term::from(x), " and ", Term::from(y), merged]
        });
        let end = playout.last.as_ref().map(|last| prose![" This leaves ", self.term().equals(last), "."]);
        (!playout.moves.is_empty())
            .then(|| Block::Paragraph(prose![lead, abridged(moves, "; then "), ".", end.unwrap_or_default()]))
    }
}

fn abridged(parts: impl Iterator<Item = Prose>, joint: &str) -> Prose {
    let mut parts = parts.collect_vec();
    if parts.len() > 2 * SHOWN_MOVES + 1 {
        let left_out = parts.len() - 2 * SHOWN_MOVES;
        parts.splice(SHOWN_MOVES..SHOWN_MOVES + left_out, [prose![format!("{left_out} more")]]);
    }
    Prose::joined(parts, joint)
}

pub(crate) fn refute_briefly(context: Context, goal: &Goal) -> Search<Solution> {
    search(context, goal, BRIEF)
}

pub(crate) fn refute(context: Context, goal: &Goal) -> Search<Solution> {
    search(context, goal, THOROUGH)
}

/// For a `derive` or a `compute`, the goal says that its term equals itself.
fn search(context: Context, goal: &Goal, allowance: Allowance) -> Search<Solution> {
    let (lasts, range) = (Last::all_in(context, goal)?, outer_range(context, &goal.range));
    let asked = match (&context.theory.problem.statements[context.statement].content, &goal.claim) {
        (Ok(Content::Derive { .. } | Content::Compute(_)), Formula::Compare(term, ..)) => Some(term),
        _ => None,
    };
    let mut evaluator = context.evaluator(allowance.steps);
    let grid = Grid::new(&range, &mut evaluator);
    let points = grid.first(20 * allowance.points).filter(|point| evaluator.admits(&range, point) == Ok(true));
    let (points, mut steps) = (points.take(allowance.points).collect_vec(), allowance.steps);
    for point in &points {
        // No one board may take all the steps.
        let share = if points.len() == 1 { steps } else { steps / 3 };
        evaluator.budget.steps = share;
        let boards: Result<Vec<_>, _> =
            lasts.iter().map(|last| Played::new(&mut evaluator, last, point, allowance.numbers)).collect();
        steps -= share - evaluator.budget.steps.min(share);
        if let Ok(boards) = boards {
            let boards = boards.into_iter().unique_by(Played::term).collect_vec();
            if let Some((proof, derivation)) = judge(context, goal, asked, point, &boards) {
                let at = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
                return Ok(Solution { answer: Answer::Fails { at, suggestions: Vec::new() }, proof, derivation });
            }
        }
        if context.has_stopped() {
            return Err(GaveUp::Budget);
        }
    }
    Err(GaveUp::stuck("no play that was tried refutes it"))
}

/// The plays, if any, in which the claim fails or the term `asked` has two values.
fn judge(
    context: Context,
    goal: &Goal,
    asked: Option<&Term>,
    point: &Point,
    boards: &[Played],
) -> Option<(Proof, Derivation)> {
    const CHOICES: usize = 20_000;
    let plays =
        |playouts: &[&Playout]| boards.iter().zip(playouts).map(|(board, playout)| board.play(playout)).collect_vec();
    let told = |playouts: &[&Playout], lead| {
        boards.iter().zip(playouts).filter_map(|(board, playout)| board.told(playout, lead)).collect_vec()
    };
    let openings = || boards.iter().map(Played::opening).collect_vec();
    let mut first: Option<(Number, Vec<&Playout>)> = None;
    for playouts in boards.iter().map(|board| &board.playouts).multi_cartesian_product().take(CHOICES) {
        let mut evaluator = context.evaluator(THOROUGH.steps);
        plays(&playouts).iter().try_for_each(|play| evaluator.replay(play)).ok()?;
        if !evaluator.admits(&goal.range, point).ok()? {
            continue;
        }
        if !evaluator.holds(&goal.claim, point).ok()? {
            let mut working = [openings(), told(&playouts, "Replace ")].concat();
            if asked.is_none() && playouts.iter().all(|playout| playout.last.is_some()) {
                let at = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
                working.push(Block::Paragraph(prose!["So it is not true that ", goal.claim.substitute(&at), "."]));
            }
            return Some((Proof::Plays { plays: plays(&playouts), others: Vec::new() }, working));
        }
        let Some(term) = asked else { continue };
        let value = evaluator.value(term, point).ok()?;
        let (earlier, others) = first.get_or_insert_with(|| (value.clone(), playouts.clone()));
        if *earlier != value {
            let idea = Block::Paragraph(prose!["The value of ", term, " depends on the order of the moves."]);
            let working = [
                vec![idea],
                openings(),
                told(others, "In one play, replace "),
                told(&playouts, "In another, replace "),
            ];
            return Some((Proof::Plays { plays: plays(others), others: plays(&playouts) }, working.concat()));
        }
    }
    None
}
