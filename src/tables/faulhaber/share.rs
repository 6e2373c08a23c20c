//! The columns that one thread carries from row to row, and the lines that it prints from them.

use std::ops::RangeInclusive;

use super::column::{Column, Ratio};
use super::decimal::{Decimal, Divisor, PlaceValues, Text};
use crate::tables::residue::{Difference, Residue};
use crate::tables::{Fraction, primes_up_to};

/// What all threads read.
pub(super) struct Plan {
    pub rows: RangeInclusive<u32>,
    pub threads: usize,
    /// The lines of a row are dealt to the threads in turn, so many at a time.
    pub block: usize,
    /// The numerators of |B(2)|, |B(4)|, ...
    bernoulli: Vec<Decimal>,
    primes: Vec<u32>,
    /// For 1, 2, 3, ...
    divisors: Vec<Divisor>,
    /// For 0, 1, 2, ...
    labels: Vec<Label>,
    /// The difference x^j - (x - 1)^j at the point of the check, for each power j.
    differences: Vec<Residue>,
    places: PlaceValues,
}

/// A number and a comma, padded.
struct Label {
    bytes: [u8; 8],
    length: usize,
}

impl Label {
    fn new(n: u32) -> Self {
        let (text, mut bytes) = (format!("{n},"), [0; 8]);
        bytes[..text.len()].copy_from_slice(text.as_bytes());
        Self { bytes, length: text.len() }
    }
}

impl Plan {
    pub fn new(rows: RangeInclusive<u32>, threads: usize, bernoulli: Vec<Decimal>) -> Self {
        let top = rows.end() + 1;
        let powers = Residue::POINT.powers().zip((Residue::POINT - Residue::ONE).powers());
        Self {
            rows,
            threads,
            block: if threads == 1 { usize::MAX } else { 32 },
            bernoulli,
            primes: primes_up_to(top),
            divisors: (1..=top).map(Divisor::new).collect(),
            labels: (0..=top).map(Label::new).collect(),
            differences: powers.map(|(here, before)| here - before).take(top as usize + 1).collect(),
            places: PlaceValues::new(),
        }
    }

    fn divisor(&self, n: u32) -> &Divisor {
        &self.divisors[n as usize - 1]
    }
}

/// Where the parts of a line `k,power,-numerator/denominator` lie in the text.
pub(super) struct Line {
    pub power: u32,
    negative: bool,
    pub start: usize,
    numerator: usize,
    slash: usize,
    /// Past the line break.
    pub end: usize,
}

/// One thread's lines of one row.
pub(super) struct Sheet {
    pub text: Text,
    pub lines: Vec<Line>,
    pub difference: Difference,
}

impl Sheet {
    pub fn new() -> Self {
        Self { text: Text::default(), lines: Vec::new(), difference: Difference::ZERO }
    }

    pub fn fraction(&self, line: &Line) -> Fraction<'_> {
        let text = self.text.bytes();
        let denominator = if text[line.slash] == b'/' { &text[line.slash + 1..line.end - 1] } else { b"1" };
        Fraction { negative: line.negative, numerator: &text[line.numerator..line.slash], denominator }
    }

    /// Scales the two parts of the coefficient of n^(k + 1 - m), and prints its line.
    fn print(&mut self, plan: &Plan, k: u32, m: u32, parts: [&mut Decimal; 2], ratios: [Ratio; 2]) {
        let ([numerator, denominator], [above, below]) = (parts, ratios);
        let (power, negative) = (k + 1 - m, m > 0 && m.is_multiple_of(4));
        let (text, start) = (&mut self.text, self.lines.last().map_or(0, |line| line.end));
        for label in [k, power].map(|n| &plan.labels[n as usize]) {
            text.push_prefix(&label.bytes, label.length);
        }
        text.push_prefix(b"-", negative.into());
        let digits = text.end();
        numerator.multiply(above.times);
        numerator.divide_and_print(plan.divisor(above.over), text);
        let slash = text.end();
        text.push(b'/');
        denominator.multiply(below.times);
        denominator.divide_and_print(plan.divisor(below.over), text);
        if denominator.is_one() {
            text.truncate(slash);
        }
        text.push(b'\n');
        self.lines.push(Line { power, negative, start, numerator: digits, slash, end: text.end() });

        let size = numerator.residue(&plan.places) * plan.differences[power as usize];
        let numerator = if negative { -size } else { size };
        self.difference = self.difference + Difference { numerator, denominator: denominator.residue(&plan.places) };
    }
}

pub(super) struct Share<'a> {
    plan: &'a Plan,
    thread: usize,
    columns: Vec<Column>,
}

impl<'a> Share<'a> {
    /// Starts at the row before the first, by Bernoulli's formula.
    pub fn new(plan: &'a Plan, thread: usize) -> Self {
        let mut share = Self { plan, thread, columns: Vec::new() };
        let (k, mut binomial) = (plan.rows.start().saturating_sub(1), Decimal::one());
        for m in 2..=k {
            binomial.multiply(k + 2 - m);
            binomial.divide(plan.divisor(m - 1));
            share.columns.extend(share.open(m, k, &binomial));
        }
        share
    }

    /// Column `m` at row `k`, if it is this thread's and not zero. Columns 0 and 1 need no state.
    fn open(&self, m: u32, k: u32, binomial: &Decimal) -> Option<Column> {
        let (plan, half) = (self.plan, m as usize / 2);
        let is_mine = m >= 2 && m.is_multiple_of(2) && (half + 1) / plan.block % plan.threads == self.thread;
        is_mine.then(|| Column::new(m, k, &plan.bernoulli[half - 1], binomial, &plan.primes))
    }

    /// Moves on to row `k`, which must be the next, and prints it over what `sheet` held.
    pub fn print(&mut self, k: u32, sheet: &mut Sheet) {
        const SAME: Ratio = Ratio { times: 1, over: 1 };
        let plan = self.plan;
        sheet.text.truncate(0);
        sheet.lines.clear();
        sheet.difference = Difference::ZERO;
        if self.thread == 0 {
            for (m, times) in (0..=k).zip([k + 1, 2]) {
                sheet.print(plan, k, m, [&mut Decimal::one(), &mut Decimal::one()], [SAME, Ratio { times, over: 1 }]);
            }
        }
        for column in &mut self.columns {
            let ratios = column.share_out(Ratio { times: k, over: k + 1 - column.m });
            sheet.print(plan, k, column.m, [&mut column.numerator, &mut column.denominator], ratios);
        }
        let mut binomial = Decimal::one();
        binomial.multiply(k);
        if let Some(mut column) = self.open(k, k, &binomial) {
            sheet.print(plan, k, k, [&mut column.numerator, &mut column.denominator], [SAME, SAME]);
            self.columns.push(column);
        }
    }
}
