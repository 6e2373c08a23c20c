//! The built-in tables in each format, written as their entries arrive.

use std::io::{self, Write};
use std::ops::RangeInclusive;

use clap::ValueEnum;
use itertools::Itertools;

use super::latex::Math;
use super::latex::equations::{Alignment, CLOSING, MOST_DIGITS, OPENING, side, slashed};
use super::latex::web::for_markdown_line;
use crate::tables::Fraction;
use crate::tables::forms::{Form, FormRow};

/// How many digits fit after `S_k(n) =` on a line of an ordinary page.
const LATEX_WIDTH: usize = 54;
/// The version of the JSON format of tables.
const JSON_FORMAT: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    Csv,
    Json,
}

/// What a table lists.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    Bernoulli { b1_is_positive: bool },
    Faulhaber(Form),
}

/// A row, or for an expanded polynomial one term of a row.
#[derive(Clone, Copy)]
pub(crate) enum Entry<'a> {
    Number(Fraction<'a>),
    Term { power: u32, coefficient: Fraction<'a> },
    Formula(&'a FormRow),
}

pub(crate) struct Sheet<W> {
    out: W,
    subject: Subject,
    format: Format,
    /// The row being written.
    row: Option<u32>,
    /// How much of the line of LaTeX is taken.
    used: usize,
    alignment: Alignment,
}

impl<W: Write> Sheet<W> {
    /// Writes the heading.
    pub fn begin(mut out: W, subject: Subject, format: Format) -> io::Result<Self> {
        out.write_all(heading(subject, format).as_bytes())?;
        Ok(Self { out, subject, format, row: None, used: 0, alignment: Alignment::default() })
    }

    pub fn put(&mut self, index: u32, entry: Entry) -> io::Result<()> {
        let starts_row = self.row != Some(index);
        if starts_row {
            self.end_row(false)?;
            self.start_row(index)?;
        }
        let out = &mut self.out;
        match (self.format, entry) {
            (Format::Text, _) => write_entry(out, entry, starts_row),
            (Format::Csv, Entry::Number(value)) => writeln!(out, "{index},{value}"),
            (Format::Csv, Entry::Term { power, coefficient }) => writeln!(out, "{index},{power},{coefficient}"),
            (Format::Csv, Entry::Formula(row)) => {
                row.coefficients.iter().try_for_each(|term| writeln!(out, "{index},{},{}", term.power, term.value))
            }
            // Digits and the signs of arithmetic need no escapes.
            (Format::Json, Entry::Number(value)) => write!(out, r#""value":"{value}""#),
            (Format::Json, Entry::Term { power, coefficient }) => {
                write!(out, "{}{}", if starts_row { r#""terms":["# } else { "," }, json_term(power, coefficient))
            }
            (Format::Json, Entry::Formula(row)) => {
                let terms = row.coefficients.iter().map(|term| json_term(term.power, &term.value));
                write!(out, r#""formula":"{}","terms":[{}"#, row.formula, terms.format(","))
            }
            (Format::Markdown, Entry::Formula(row)) => {
                write!(out, "{}", for_markdown_line(&Math::from(&row.formula).to_string()))
            }
            (Format::Markdown, _) => write!(out, "{}", typeset(entry, starts_row, usize::MAX)),
            (Format::Latex, _) => self.put_latex(&typeset(entry, starts_row, LATEX_WIDTH)),
        }
    }

    fn put_latex(&mut self, math: &Math) -> io::Result<()> {
        for (place, line) in math.lines(LATEX_WIDTH).iter().enumerate() {
            if place > 0 || (self.used > 0 && self.used + math.width() > LATEX_WIDTH) {
                self.alignment.end_line(&mut self.out, false)?;
                self.out.write_all(br"  &\quad")?;
                self.used = 0;
            }
            write!(self.out, " {line}")?;
        }
        self.used += math.width();
        Ok(())
    }

    fn start_row(&mut self, index: u32) -> io::Result<()> {
        (self.row, self.used) = (Some(index), 0);
        match (self.format, self.subject) {
            (Format::Text, Subject::Bernoulli { .. }) => write!(self.out, "B_{index} = "),
            (Format::Text, Subject::Faulhaber(_)) => write!(self.out, "S_{index}(n) = "),
            (Format::Markdown, _) => write!(self.out, "| {index} | $"),
            (Format::Latex, Subject::Bernoulli { .. }) => write!(self.out, "B_{{{index}}} &="),
            (Format::Latex, Subject::Faulhaber(_)) => write!(self.out, "S_{{{index}}}(n) &="),
            (Format::Csv, _) => Ok(()),
            (Format::Json, Subject::Bernoulli { .. }) => write!(self.out, r#"{{"n":{index},"#),
            (Format::Json, Subject::Faulhaber(_)) => write!(self.out, r#"{{"k":{index},"#),
        }
    }

    fn end_row(&mut self, is_last: bool) -> io::Result<()> {
        if self.row.is_none() {
            return Ok(());
        }
        let (end, separator) = match (self.format, self.subject) {
            (Format::Csv, _) => return Ok(()),
            (Format::Markdown, _) => ("$ |", ""),
            (Format::Latex, _) if !is_last => return self.alignment.end_line(&mut self.out, true),
            (Format::Text | Format::Latex, _) => ("", ""),
            (Format::Json, Subject::Bernoulli { .. }) => ("}", ","),
            (Format::Json, Subject::Faulhaber(_)) => ("]}", ","),
        };
        writeln!(self.out, "{end}{}", if is_last { "" } else { separator })
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.end_row(true)?;
        match self.format {
            Format::Latex => self.out.write_all(CLOSING.as_bytes())?,
            Format::Json => self.out.write_all(b"]}\n")?,
            Format::Text | Format::Markdown | Format::Csv => {}
        }
        self.out.flush()
    }
}

/// Refuses a table that is too long to typeset, from an estimate that needs none of its rows.
pub(crate) fn check_size(subject: Subject, rows: RangeInclusive<u32>, format: Format) -> Result<(), String> {
    let digits = |row: u32| {
        let k = f64::from(row);
        // B_k is about (k/2πe)^k, and the coefficients of a row grow steadily to their greatest.
        let (bernoulli, factorial) = (k * (k / 17.0).log10().max(1.0), k * (k / 2.7).log10().max(1.0));
        match subject {
            Subject::Bernoulli { .. } if row % 2 == 1 => 1.0,
            Subject::Bernoulli { .. } => bernoulli,
            Subject::Faulhaber(Form::Rising) => factorial * k / 2.0,
            Subject::Faulhaber(Form::Factored) => bernoulli * k,
            Subject::Faulhaber(_) => bernoulli * k / 3.0,
        }
    };
    if format == Format::Latex && rows.map(digits).sum::<f64>() > MOST_DIGITS as f64 {
        return Err(format!(
            "this table is past the limit of about {MOST_DIGITS} digits for LaTeX; ask for fewer rows, or another format"
        ));
    }
    Ok(())
}

pub(crate) fn heading(subject: Subject, format: Format) -> String {
    let title = title(subject, format != Format::Text);
    match (format, subject) {
        (Format::Text, _) => format!("{title}\n\n"),
        (Format::Markdown, Subject::Bernoulli { .. }) => format!("{title}\n\n| $n$ | $B_n$ |\n|--:|:--|\n"),
        (Format::Markdown, Subject::Faulhaber(_)) => format!("{title}\n\n| $k$ | $S_k(n)$ |\n|--:|:--|\n"),
        (Format::Latex, _) => format!("{title}\n{OPENING}"),
        (Format::Csv, Subject::Bernoulli { .. }) => "n,value\n".to_owned(),
        (Format::Csv, Subject::Faulhaber(_)) => "k,power,coefficient\n".to_owned(),
        (Format::Json, _) => {
            let (table, key, value) = match subject {
                Subject::Bernoulli { b1_is_positive } => {
                    ("bernoulli", "b1", if b1_is_positive { "1/2" } else { "-1/2" }.to_owned())
                }
                Subject::Faulhaber(form) => {
                    ("faulhaber", "form", form.to_possible_value().iter().map(|name| name.get_name()).collect())
                }
            };
            format!("{{\"format\":{JSON_FORMAT},\"table\":\"{table}\",\"{key}\":\"{value}\",\"rows\":[\n")
        }
    }
}

/// The sentence that defines what the rows speak of.
fn title(subject: Subject, is_typeset: bool) -> String {
    let math = |text: &str, latex: &str| if is_typeset { format!("${latex}$") } else { text.to_owned() };
    let form = match subject {
        Subject::Bernoulli { b1_is_positive } => {
            let value = format!("B_1 = {}1/2", if b1_is_positive { '+' } else { '-' });
            return format!("Bernoulli numbers, with the convention {}.", math(&value, &value));
        }
        Subject::Faulhaber(form) => form,
    };
    let legend = match form {
        Form::Expanded | Form::Factored => String::new(),
        Form::Triangular => format!(", with {}", math("N = n(n + 1)/2", "N = n(n + 1)/2")),
        Form::Rising => {
            let latex = r"n^{\overline{j}} = n(n + 1) \cdots (n + j - 1)";
            format!(", with {}", math("rising(n, j) = n(n + 1)...(n + j - 1)", latex))
        }
    };
    let sum = math("S_k(n) = 1^k + 2^k + ... + n^k", r"S_k(n) = 1^k + 2^k + \dots + n^k");
    format!("Power sums {sum}{legend}.")
}

fn json_term(power: u32, coefficient: impl std::fmt::Display) -> String {
    format!(r#"{{"power":{power},"coefficient":"{coefficient}"}}"#)
}

/// The entry in the problem language. Its digits are copied: reading them as numbers would cost more than making them.
pub(crate) fn write_entry(out: &mut impl Write, entry: Entry, starts_row: bool) -> io::Result<()> {
    let (power, Fraction { negative, numerator, denominator }) = match entry {
        Entry::Number(value) => return write!(out, "{value}"),
        Entry::Formula(row) => return write!(out, "{}", row.formula),
        Entry::Term { power, coefficient } => (power, coefficient),
    };
    out.write_all(sign(negative, starts_row).as_bytes())?;
    if numerator != b"1" {
        out.write_all(numerator)?;
    }
    if power == 1 { write!(out, "n") } else { write!(out, "n^{power}") }?;
    if denominator != b"1" {
        out.write_all(b"/")?;
        out.write_all(denominator)?;
    }
    Ok(())
}

fn sign(negative: bool, starts_row: bool) -> &'static str {
    match (negative, starts_row) {
        (false, true) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (true, false) => " - ",
    }
}

/// A fraction is stacked unless the entry would then be wider than `width` digits.
fn typeset(entry: Entry, starts_row: bool, width: usize) -> Math {
    let (Fraction { negative, numerator, denominator }, power) = match entry {
        Entry::Formula(row) => return side(&row.formula),
        Entry::Number(value) => (value, None),
        Entry::Term { power, coefficient } => (coefficient, Some(power)),
    };
    let digits = |digits| Math::numeral(&String::from_utf8_lossy(digits));
    let size = match (numerator, denominator, power) {
        (b"1", b"1", Some(_)) => Math::default(),
        (_, b"1", _) => digits(numerator),
        _ => Math::fraction(&digits(numerator), &digits(denominator)),
    };
    let variable = match power {
        None => Math::default(),
        Some(1) => Math::plain("n"),
        Some(power) => Math::plain("n").raised(&Math::plain(&power.to_string())),
    };
    let sign = Math::plain(sign(negative, starts_row));
    if denominator != b"1" && sign.width() + size.width() + variable.width() > width {
        return slashed(Math::from_iter([sign, digits(numerator), variable]), digits(denominator));
    }
    Math::from_iter([sign, size, variable])
}
