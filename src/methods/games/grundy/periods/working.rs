//! The table in rows of one period, and why it goes on so.

use itertools::Itertools;

use super::closed_form::remainder;
use super::heap::Heap;
use super::{Cycle, Values};
use crate::logic::{Formula, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Lemma, Prover, Search};

/// A longer period does not fit in a column for each heap.
const MAX_COLUMNS: i64 = 16;
/// A longer table is shown only on request.
const MAX_CELLS: i64 = 400;
const MAX_ROWS: i64 = 20;

pub(super) fn argument(
    prover: &mut Prover,
    heap: &Heap,
    values: &Values,
    cycle: Cycle,
    repeats: &Lemma,
) -> Search<Derivation> {
    let (n, Cycle { start, length }, threshold) = (heap.size(), cycle, heap.threshold(cycle));
    let (later, end) = (&n + length, threshold + length);
    let line = prover.line(&heap.sized(start), &heap.repeats(&n, cycle), std::slice::from_ref(repeats))?;
    let parts = if heap.parts > 1 { ", where a move's value is the xor of the values of its parts" } else { "" };
    let opening = prose![
        format!("The value of a heap is the least natural number that is the value of no move{parts}. This gives "),
        heap.value(&n),
        " for ",
        n.below(end),
        "."
    ];
    let table = table(&n, values, length, end);
    let seen = prose![
        "In the table, ",
        &line,
        " for ",
        Formula::In { value: n.clone(), low: start.into(), high: (threshold - 1).into() },
        ". Now let ",
        n.at_least(threshold),
        ", and suppose that this holds at each smaller heap from ",
        Term::from(start),
        " on."
    ];
    let (taken, least) = (heap.taken, start.max(heap.large) + length);
    let (leaves, part) = match heap.parts {
        1 => (String::new(), "heap"),
        parts => (format!(" and leaves at most {parts} parts"), "part"),
    };
    let step = prose![
        format!("A move takes at most {taken}{leaves}, so each move from "),
        &later,
        format!(" leaves a {part} of at least {least}. With {length} fewer in that {part} it is a move from "),
        &n,
        ", and by the hypothesis it has the same value. Likewise each move from ",
        &n,
        format!(
            " leaves a {part} of at least {start}, and with {length} more there it is a move of the same value from "
        ),
        &later,
        ". So the moves from the two heaps have the same values, and the least that is missing is the same."
    ];
    Ok(vec![
        Block::Paragraph(opening),
        if end > MAX_CELLS { Block::Routine(vec![table]) } else { table },
        Block::Paragraph(seen),
        Block::Paragraph(step),
        Block::Paragraph(prose!["By induction, ", line, " for all ", n.at_least(start), "."]),
    ])
}

/// How the closed form is read from the table.
pub(super) fn reading(heap: &Heap, cycle: Cycle) -> Block {
    let rule = match cycle.length {
        1 => prose!["is constant"],
        _ => prose!["depends only on ", remainder(&heap.size(), cycle)],
    };
    Block::Paragraph(match cycle.start > heap.first {
        true => prose![format!("So from {} on the value ", cycle.start), rule, ", and the table gives the exceptions."],
        false => prose!["So the value ", rule, ", and is read from the table."],
    })
}

fn table(n: &Term, values: &Values, period: i64, end: i64) -> Block {
    let is_short = period == 1 || end > MAX_ROWS * period;
    let width = if is_short { period * (MAX_COLUMNS / period).max(1) } else { period };
    let cell = |heap| if (values.first..end).contains(&heap) { values.at(heap).to_string() } else { String::new() };
    let starts = (values.first / width * width..end).step_by(width as usize);
    if width > MAX_COLUMNS {
        let row = |start: i64| {
            let heaps = start.max(values.first)..end.min(start + width);
            vec![format!("{} to {}", heaps.start, heaps.end - 1).into(), heaps.map(cell).join(" ").into()]
        };
        return Block::Table { header: vec![n.into(), "values".into()], rows: starts.map(row).collect() };
    }
    let header = [n.into()].into_iter().chain((0..width).map(|column| Prose::from(format!("+{column}")))).collect();
    let row = |start: i64| [start.to_string()].into_iter().chain((start..start + width).map(cell)).map_into().collect();
    Block::Table { header, rows: starts.map(row).collect() }
}
