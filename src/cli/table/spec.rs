//! Which table is wanted, and its entries.

use std::io;
use std::ops::RangeInclusive;

use clap::{Args, ValueEnum};

use crate::output::table::{Entry, Subject};
use crate::tables::forms::{self, Form};
use crate::tables::{Fraction, TableError, bernoulli, faulhaber};

/// How far a table runs past its first row, unless the user says.
const DEFAULT_LENGTH: u32 = 10;

#[derive(Args, Clone, Debug)]
pub(in crate::cli) struct Spec {
    /// Which table
    #[arg(value_enum, value_name = "TABLE")]
    pub kind: Kind,
    /// The first row [default: 0]
    #[arg(long, value_name = "INDEX", allow_negative_numbers = true, value_parser = index)]
    pub from: Option<u32>,
    /// The last row [default: ten after the first]
    #[arg(long, value_name = "INDEX", allow_negative_numbers = true, value_parser = index)]
    pub to: Option<u32>,
    /// How to write a power sum [default: expanded]
    #[arg(long, value_enum)]
    pub form: Option<Form>,
    /// The sign of the Bernoulli number B_1 [default: minus]
    #[arg(long, value_enum, value_name = "SIGN", allow_hyphen_values = true)]
    pub b1: Option<Sign>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(in crate::cli) enum Kind {
    /// The polynomials equal to 1^k + 2^k + ... + n^k
    Faulhaber,
    /// The Bernoulli numbers
    Bernoulli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(in crate::cli) enum Sign {
    /// B_1 = -1/2
    #[value(alias = "-1/2")]
    Minus,
    /// B_1 = +1/2
    #[value(aliases = ["1/2", "+1/2"])]
    Plus,
}

fn index(text: &str) -> Result<u32, &'static str> {
    let is_numeral = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    text.parse()
        .map_err(|_| if is_numeral { "it is past the limit of every table" } else { "expected a natural number" })
}

impl Spec {
    pub fn subject(&self) -> Subject {
        match self.kind {
            Kind::Bernoulli => Subject::Bernoulli { b1_is_positive: self.b1 == Some(Sign::Plus) },
            Kind::Faulhaber => Subject::Faulhaber(self.form.unwrap_or(Form::Expanded)),
        }
    }

    /// The last row of a table of several rows.
    pub fn limit(&self) -> u32 {
        match self.subject() {
            Subject::Bernoulli { .. } => bernoulli::LIMIT,
            Subject::Faulhaber(Form::Expanded) => faulhaber::LIMIT,
            Subject::Faulhaber(form) => form.limit(),
        }
    }

    /// The rows, or why there is no such table.
    pub fn rows(&self) -> Result<RangeInclusive<u32>, String> {
        let (from, limit) = (self.from.unwrap_or(0), self.limit());
        let to = self.to.unwrap_or(from.saturating_add(DEFAULT_LENGTH).min(limit).max(from));
        match self.kind {
            Kind::Bernoulli if self.form.is_some() => Err("--form is for the faulhaber table".to_owned()),
            Kind::Faulhaber if self.b1.is_some() => {
                Err("--b1 is for the bernoulli table; 1^k + ... + n^k is the same in both conventions".to_owned())
            }
            _ if from > to => Err(format!("--from {from} is after --to {to}")),
            Kind::Bernoulli if from == to && to <= bernoulli::LIMIT_ALONE => Ok(from..=to),
            Kind::Bernoulli if to > limit => Err(format!(
                "row {to} is past the limit of {limit} for this table; a single row may go up to {}",
                bernoulli::LIMIT_ALONE
            )),
            _ if to > limit => Err(format!("row {to} is past the limit of {limit} for this table")),
            _ => Ok(from..=to),
        }
    }
}

/// Hands each entry to `sink` with the index of its row, in order.
pub(in crate::cli) fn entries(
    subject: Subject,
    rows: RangeInclusive<u32>,
    threads: usize,
    sink: &mut dyn FnMut(u32, Entry) -> io::Result<()>,
) -> Result<(), TableError> {
    match subject {
        Subject::Bernoulli { b1_is_positive } => bernoulli::each(rows, threads, &mut |n, value| {
            let negative = value.negative && !(n == 1 && b1_is_positive);
            sink(n, Entry::Number(Fraction { negative, ..value }))
        }),
        Subject::Faulhaber(Form::Expanded) => {
            faulhaber::each(rows, threads, &mut |k, power, coefficient| sink(k, Entry::Term { power, coefficient }))
        }
        Subject::Faulhaber(form) => forms::each(rows, form, threads, &mut |k, row| sink(k, Entry::Formula(row))),
    }
}
