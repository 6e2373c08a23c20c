//! The coefficients of P(k) = 1^k + ... + n^k, by integration.
//!
//! The derivative of P(k) is k P(k - 1) + B(k), so each coefficient is one from the row above
//! times a small fraction. Printing is most of the work, so the numbers are held in decimal.
//! A row is handed out only if P(x) - P(x - 1) = x^k at one point modulo a prime.

mod alone;
mod denominators;
mod lanes;
mod share;
mod sheet;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::ops::RangeInclusive;
use std::sync::mpsc;
use std::{io, thread};

use share::{Plan, Share};
use sheet::{Line, Sheet};

use super::residue::Difference;
use super::{Fraction, TableError, bernoulli};

/// The greatest k.
pub(crate) const LIMIT: u32 = 10_000;
/// With fewer rows a thread than this, waking the threads takes longer than the work.
const ROWS_PER_THREAD: usize = 128;
/// From this row on, one that is wanted alone is made apart from the table.
const ALONE_PAYS: u32 = 100;
const BUFFER_BYTES: usize = 1 << 16;

/// Gives `sink` the k, the power and the coefficient of each non-zero term: k ascending, highest
/// power first. The range must end by [`LIMIT`].
pub(crate) fn each(
    range: RangeInclusive<u32>,
    threads: usize,
    sink: &mut dyn FnMut(u32, u32, Fraction) -> io::Result<()>,
) -> Result<(), TableError> {
    by_row(range, threads, &mut |k, terms| {
        for (power, coefficient) in terms {
            sink(k, power, coefficient)?;
        }
        Ok(())
    })
}

/// The powers and coefficients of one row.
type Terms<'a, 'b> = &'a mut dyn Iterator<Item = (u32, Fraction<'b>)>;

/// The terms of [`each`], a row at a time.
pub(super) fn by_row(
    range: RangeInclusive<u32>,
    threads: usize,
    sink: &mut dyn FnMut(u32, Terms) -> Result<(), TableError>,
) -> Result<(), TableError> {
    if let Some(k) = only_row(&range) {
        return sink(k, &mut alone::row(k, threads)?.iter().map(|term| (term.power, term.fraction())));
    }
    rows(&plan(range, threads), &mut |row| {
        let lines = row.blocks().flat_map(|(sheet, lines)| lines.iter().map(move |line| (sheet, line)));
        sink(row.k, &mut lines.map(|(sheet, line)| (line.power, sheet.fraction(line))))
    })
}

/// Writes the terms of [`each`] as lines `k,power,coefficient`, with no header.
pub(crate) fn csv(
    range: RangeInclusive<u32>,
    threads: usize,
    out: &mut dyn io::Write,
    row_done: &mut dyn FnMut(u32),
) -> Result<(), TableError> {
    if let Some(k) = only_row(&range) {
        let mut out = io::BufWriter::with_capacity(BUFFER_BYTES, out);
        for term in alone::row(k, threads)? {
            writeln!(out, "{k},{},{}", term.power, term.fraction())?;
        }
        row_done(k);
        return Ok(out.flush()?);
    }
    rows(&plan(range, threads), &mut |row| {
        for (sheet, lines) in row.blocks() {
            out.write_all(sheet.text(lines))?;
        }
        row_done(row.k);
        Ok(())
    })
}

fn only_row(range: &RangeInclusive<u32>) -> Option<u32> {
    Some(*range.end()).filter(|k| k == range.start() && (ALONE_PAYS..=LIMIT).contains(k))
}

fn plan(range: RangeInclusive<u32>, threads: usize) -> Plan {
    let last = *range.end();
    assert!(last <= LIMIT, "callers refuse sizes past the limit");
    Plan::new(range, threads.min(last as usize / ROWS_PER_THREAD).max(1), bernoulli::numbers(last))
}

/// A checked row, on one sheet for each thread.
struct Row<'a> {
    k: u32,
    sheets: &'a [Sheet],
}

impl Row<'_> {
    /// The lines in order, in runs that are adjacent on their sheet.
    fn blocks(&self) -> impl Iterator<Item = (&Sheet, &[Line])> {
        let turns = (0..).flat_map(|round| self.sheets.iter().map(move |sheet| (sheet, round)));
        turns.map_while(|(sheet, round)| Some((sheet, sheet.block(round)?)))
    }
}

fn rows(plan: &Plan, sink: &mut dyn FnMut(Row) -> Result<(), TableError>) -> Result<(), TableError> {
    thread::scope(|scope| {
        // Each further thread has two sheets, so that it fills one while the other is read.
        let mut workers = Vec::new();
        for thread in 1..plan.threads {
            let ((give, filled), (give_back, used)) = (mpsc::channel(), mpsc::channel());
            thread::Builder::new()
                .spawn_scoped(scope, move || {
                    let mut share = Share::new(plan, thread);
                    for (k, mut sheet) in plan.rows.clone().zip([Sheet::new(), Sheet::new()].into_iter().chain(used)) {
                        share.print(k, &mut sheet);
                        if give.send(sheet).is_err() {
                            break;
                        }
                    }
                })
                .map_err(TableError::Thread)?;
            workers.push((filled, give_back));
        }
        let (mut share, mut sheets) = (Share::new(plan, 0), vec![Sheet::new()]);
        for k in plan.rows.clone() {
            share.print(k, &mut sheets[0]);
            for (filled, _) in &workers {
                sheets.push(filled.recv().map_err(|_| TableError::SelfCheck(k))?);
            }
            sheets.iter().fold(Difference::ZERO, |sum, sheet| sum + sheet.difference).check(k)?;
            sink(Row { k, sheets: &sheets })?;
            for (sheet, (_, give_back)) in sheets.drain(1..).zip(&workers) {
                // A thread that has printed its last row takes nothing back.
                give_back.send(sheet).ok();
            }
        }
        Ok(())
    })
}
