//! Matching the rows of the right table, as they stream past, with the entries of the user's.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::ops::RangeInclusive;

use super::cell::{self, Match};
use super::formula;
use super::sheet::{Cell, Key, Sheet};
use crate::algebra::Order;

/// The most megabytes of missing values to list. One mistyped index could otherwise ask for gigabytes.
const MISSING_LIMIT: usize = 100;

pub(super) enum Fault {
    Wrong { written: String, right: String, how: Match },
    Missing { right: String },
    Duplicate { first: usize, right: String },
    NoSuchTerm { written: String },
    Coefficient { power: u32, written: String, right: String, others: usize },
    Unreadable { written: String, cause: String },
    MissingFormula,
    RepeatedFormula { first: usize },
    OutOfRange,
    NoIndex { column: usize, written: String },
}

pub(super) struct Finding {
    /// For a missing entry, the line after that of the entry before it.
    pub line: usize,
    pub key: Key,
    pub fault: Fault,
}

#[derive(Default)]
pub(super) struct Outcome {
    /// In order of line.
    pub findings: Vec<Finding>,
    /// How many entries are right.
    pub right: usize,
    /// Books list only the Bernoulli numbers that are not 0, and that is no fault.
    pub omits_zeros: bool,
}

/// A sink for the right table in CSV. It takes each entry that it meets out of the sheet.
pub(super) struct Comparison {
    sheet: Sheet,
    outcome: Outcome,
    /// The part of a row that has been written so far.
    row: Vec<u8>,
    next_line: usize,
    lists_zeros: bool,
    missing_bytes: usize,
    /// The rows that the file has, unless it must have all.
    picked: Option<BTreeSet<u32>>,
    /// While formulas are compared, the power sum that is streaming past and its coefficients so far.
    sum: Option<(u32, BTreeMap<u32, String>)>,
    pub takes_formulas: bool,
}

impl Comparison {
    pub fn new(sheet: Sheet, picked: Option<BTreeSet<u32>>) -> Self {
        let next_line = sheet.header_line + 1;
        let (outcome, row, sum) = Default::default();
        Self {
            sheet,
            outcome,
            row,
            next_line,
            lists_zeros: false,
            missing_bytes: 0,
            picked,
            sum,
            takes_formulas: false,
        }
    }

    /// Judges the formulas for the power sum that has streamed past.
    fn end_sum(&mut self) {
        let Some((k, right)) = self.sum.take() else { return };
        let key = vec![k];
        let Some(cells) = self.sheet.formulas.remove(&k) else {
            return self.report(self.next_line, &key, Fault::MissingFormula);
        };
        let (first, faults) = (cells[0].line, self.outcome.findings.len());
        for Cell { line, text } in cells {
            if line != first {
                self.report(line, &key, Fault::RepeatedFormula { first });
            }
            formula::fault(&text, k, &right).into_iter().for_each(|fault| self.report(line, &key, fault));
        }
        self.outcome.right += usize::from(self.outcome.findings[faults..].iter().all(|finding| finding.line != first));
        self.next_line = first + 1;
    }

    fn report(&mut self, line: usize, key: &Key, fault: Fault) {
        self.outcome.findings.push(Finding { line, key: key.clone(), fault });
    }

    fn take_row(&mut self, row: &str) {
        let Some((indices, right)) = row.trim_end().rsplit_once(',') else { return };
        // The header is the one row without indices.
        let Ok(key) = indices.split(',').map(str::parse).collect::<Result<Key, _>>() else { return };
        let is_wanted = |this: &Self| this.picked.as_ref().is_none_or(|rows| rows.contains(&key[0]));
        if self.takes_formulas {
            if self.sum.as_ref().is_some_and(|(k, _)| *k != key[0]) {
                self.end_sum();
            }
            if is_wanted(self) {
                self.sum.get_or_insert_with(|| (key[0], BTreeMap::new())).1.insert(key[1], right.to_owned());
            }
            return;
        }
        match self.sheet.entries.remove(&key) {
            None if !is_wanted(self) => {}
            Some(cells) => {
                self.next_line = cells[0].line + 1;
                self.lists_zeros |= right == "0";
                self.judge(&key, cells, Some(right));
            }
            None => {
                self.missing_bytes += right.len();
                self.report(self.next_line, &key, Fault::Missing { right: right.to_owned() });
            }
        }
    }

    /// `term` is the right value, unless the right table has no such row.
    fn judge(&mut self, key: &Key, cells: Vec<Cell>, term: Option<&str>) {
        let (first, right) = (cells[0].line, term.unwrap_or("0"));
        for Cell { line, text: written } in cells {
            if line != first {
                self.report(line, key, Fault::Duplicate { first, right: right.to_owned() });
            }
            match (cell::compare(&written, right), term) {
                (Match::Equal, _) => self.outcome.right += usize::from(line == first),
                (Match::Empty, None) => {}
                (how, Some(_)) => self.report(line, key, Fault::Wrong { written, right: right.to_owned(), how }),
                (_, None) => self.report(line, key, Fault::NoSuchTerm { written }),
            }
        }
    }

    pub fn finish(mut self, range: RangeInclusive<u32>) -> Outcome {
        self.end_sum();
        let Sheet { entries, strays, formulas, .. } = std::mem::take(&mut self.sheet);
        for (k, cells) in formulas {
            cells.iter().for_each(|cell| self.report(cell.line, &vec![k], Fault::OutOfRange));
        }
        for (key, cells) in entries {
            if range.contains(&key[0]) {
                self.judge(&key, cells, None);
            } else {
                cells.iter().for_each(|cell| self.report(cell.line, &key, Fault::OutOfRange));
            }
        }
        for (column, Cell { line, text }) in strays {
            self.report(line, &Key::new(), Fault::NoIndex { column, written: text });
        }
        let Outcome { findings, omits_zeros, .. } = &mut self.outcome;
        let is_absent_zero = |finding: &Finding| matches!(&finding.fault, Fault::Missing { right } if right == "0");
        // One absent zero is as likely a slip as a custom.
        *omits_zeros = !self.lists_zeros && findings.iter().filter(|finding| is_absent_zero(finding)).count() > 1;
        findings.retain(|finding| !(*omits_zeros && is_absent_zero(finding)));
        findings.order_by(|finding| finding.line);
        self.outcome
    }
}

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.row.extend_from_slice(piece);
            if piece.ends_with(b"\n") {
                let row = std::mem::take(&mut self.row);
                self.take_row(&String::from_utf8_lossy(&row));
            }
        }
        if self.missing_bytes > MISSING_LIMIT * 1_000_000 {
            let cause = format!("more than {MISSING_LIMIT} MB of it is missing; give the range with --from and --to");
            return Err(io::Error::other(cause));
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
