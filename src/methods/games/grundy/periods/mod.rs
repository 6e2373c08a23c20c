//! One heap, of which a move takes a bounded amount and leaves a few parts. By the theorem of Guy and Smith, Grundy
//! values that repeat for long enough do so for ever.
//!
//! If a move takes at most t and leaves at most two parts, the values at n and n + p must agree for s <= n < 2s + p +
//! t. The table grows until some p has lasted that long, and an induction proves the theorem for the game at hand.

mod closed_form;
mod heap;
mod induction;
mod working;

use super::Valued;
use super::laws::Laws;
use super::tables::Tables;
use crate::kernel::Failure;
use crate::logic::{Formula, Name};
use crate::solver::working::Derivation;
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search};
use closed_form::ClosedForm;
use heap::Heap;
use induction::Stretch;

/// The limits of a table. The kernel works it out again, and must have steps to spare.
const TABLE_STEPS: u64 = 80_000_000;
const MAX_HEAP: i64 = 20_000;
const MAX_PERIOD: i64 = 1000;

/// From the heap `start` on, the values repeat with this `length`.
#[derive(Clone, Copy)]
struct Cycle {
    start: i64,
    length: i64,
}

/// The Grundy values of the heaps from `first` on.
struct Values {
    first: i64,
    values: Vec<i64>,
}

impl Values {
    fn at(&self, heap: i64) -> i64 {
        self.values[(heap - self.first) as usize]
    }

    /// The first heap that is not in the table.
    fn end(&self) -> i64 {
        self.first + self.values.len() as i64
    }

    /// The shortest cycle that has lasted long enough to go on for ever.
    fn cycle(&self, heap: &Heap) -> Option<Cycle> {
        (heap.modulus..=MAX_PERIOD).step_by(heap.modulus as usize).find_map(|length| {
            let last_break = (self.first..self.end() - length).rfind(|&n| self.at(n) != self.at(n + length));
            let cycle = Cycle { start: last_break.map_or(self.first, |n| n + 1), length };
            (heap.threshold(cycle) + length <= self.end()).then_some(cycle)
        })
    }
}

/// The closed form of a game's values, and their period.
pub(super) struct Periodic {
    pub valued: Valued,
    pub length: i64,
    /// From some heap on, adding `length` to the game's coordinate keeps the value.
    pub repeats: Lemma,
    /// The working as far as `repeats`.
    pub working: Derivation,
}

pub(super) fn find(prover: &mut Prover, laws: &Laws, tables: &Tables, game: &Name) -> Search<Periodic> {
    let heap = Heap::of(prover, tables, game)?;
    let (values, cycle) = tabulate(prover.context, tables, &heap)?;
    let (form, stretch) = (ClosedForm::new(&heap, &values, cycle), Stretch::repeating(&heap, cycle));
    let seen = [stretch.below(&heap.threshold(cycle).into()), form.opening()];
    let table = tables.state(prover, &Formula::all(seen.clone()))?;
    let [repeated, opening] = seen.map(|part| prover.conjoin(&part, std::slice::from_ref(&table)));
    let repeats = induction::for_ever(prover, laws, &heap, cycle, &repeated?)?;
    let lemma = prover.with(Effort::OPAQUE, |prover| form.prove(prover, &opening?, &repeats))?;
    let working = prover.working(|prover| working::argument(prover, &heap, &values, cycle, &repeats));
    let mut whole = working.clone();
    whole.extend(prover.working(|_| Ok(vec![working::reading(&heap, cycle)])));
    let valued = Valued { game: game.clone(), region: Formula::Truth(true), formula: form.term, lemma, working: whole };
    Ok(Periodic { valued, length: cycle.length, repeats, working })
}

fn tabulate(context: Context, tables: &Tables, heap: &Heap) -> Search<(Values, Cycle)> {
    let mut evaluator = tables.evaluator(context);
    evaluator.budget.steps = evaluator.budget.steps.min(TABLE_STEPS);
    let mut table = Values { first: heap.first, values: Vec::new() };
    loop {
        let is_full = match evaluator.grundy(heap.game, vec![table.end().into()]) {
            Ok(value) => {
                table.values.push(value as i64);
                table.values.len() as i64 >= MAX_HEAP
            }
            Err(Failure::Limit(_)) if !context.has_stopped() => true,
            Err(failure) => return Err(failure.into()),
        };
        let size = table.values.len();
        if (is_full || size.is_multiple_of(size.next_power_of_two().div_ceil(16)))
            && let Some(cycle) = table.cycle(heap)
        {
            return Ok((table, cycle));
        }
        if is_full {
            let (game, last) = (heap.game, table.end() - 1);
            return Err(GaveUp::Stuck(format!(
                "the table of Grundy values reached its limit at {game}({last}), with no period up to {MAX_PERIOD} \
                 that had lasted long enough to be proved"
            )));
        }
    }
}
