//! `gnomon table --check`: comparing a user's table with the one that gnomon writes.

mod cell;
mod comparison;
mod formula;
mod json;
mod layout;
mod records;
mod sheet;
mod words;

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::files::{self, Input};
use super::table::{self, Format, Sign, Spec};
use super::{Stop, print};
use crate::algebra::Order;
use crate::output::printable;
use crate::output::table::{Subject, heading};
use cell::Match;
use comparison::{Comparison, Fault, Finding};
pub(super) use json::Table;
use sheet::{Cell, Sheet};

/// A cell longer than this is shown by its two ends.
const SHOWN_CHARACTERS: usize = 80;

/// Without `--to` the range is the file's own.
fn range(spec: &Spec, rows: &BTreeSet<u32>) -> Option<(u32, u32)> {
    if let Some(to) = spec.to {
        return Some((spec.from.unwrap_or(0), to));
    }
    let from = spec.from.or(rows.first().copied())?;
    Some((from, from.max(*rows.last()?)))
}

/// A few ranges that cover the rows, so that a wide gap is not computed.
fn runs(rows: &BTreeSet<u32>, from: u32, to: u32) -> Vec<(u32, u32)> {
    let widest = ((to - from) / 8).max(100);
    let joined = |a: (u32, u32), b: (u32, u32)| if b.0 - a.1 <= widest { Ok((a.0, b.1)) } else { Err((a, b)) };
    rows.range(from..=to).map(|&row| (row, row)).coalesce(joined).collect()
}

fn read(text: &str, spec: &Spec, names: &[String]) -> Result<Sheet, String> {
    let text = text.trim_start_matches('\u{feff}');
    if text.trim_start().strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with('"')) {
        return json::read(text, spec);
    }
    sheet::read(text, names)?.map_or_else(|| layout::read(text, spec), Ok)
}

fn quoted(text: &str) -> String {
    let length = text.chars().count();
    if length <= SHOWN_CHARACTERS {
        return format!("`{text}`");
    }
    let end = SHOWN_CHARACTERS / 4;
    let (first, last): (String, String) = (text.chars().take(end).collect(), text.chars().skip(length - end).collect());
    format!("`{first}...{last}`")
}

/// Points at the misprint in a long number, which the eye would not find.
fn first_difference(written: &str, right: &str) -> String {
    let common = written.chars().zip(right.chars()).take_while(|(a, b)| a == b).count();
    let helps = right.len() > SHOWN_CHARACTERS / 2 && common > 0;
    if helps { format!(", which differs from character {}", common + 1) } else { String::new() }
}

fn describe(Finding { key, fault, .. }: &Finding, names: &[String], range: &str) -> String {
    let entry = names.iter().zip(key).map(|(name, index)| format!("{name} = {index}")).collect::<Vec<_>>().join(", ");
    match fault {
        Fault::Wrong { written, right, how } => {
            let cell = quoted(written);
            let cause = match how {
                Match::Opposite if key[..] == [1] => {
                    let flag = if right.starts_with('-') { "plus" } else { "minus" };
                    format!("{cell}, the other convention for B_1 (to accept it, use `--b1 {flag}`)")
                }
                Match::Opposite => format!("{cell}, which has the wrong sign"),
                Match::Rounded => format!("{cell}, a rounded decimal"),
                Match::Scientific => format!("{cell}, a rounded decimal in scientific notation"),
                Match::Date => format!("{cell}, which a spreadsheet turned into a date"),
                Match::Empty => "empty".to_owned(),
                Match::NoNumber => format!("{cell}, which is not a number"),
                Match::Different | Match::Equal => cell + &first_difference(written, right),
            };
            format!("wrong: {entry} is {cause}; the right value is {right}")
        }
        Fault::Missing { right } => format!("missing: {entry}; the right value is {right}"),
        Fault::Duplicate { first, right } => {
            format!("duplicate: {entry} is already on line {first}; the right value is {right}")
        }
        Fault::NoSuchTerm { written } => {
            format!("surplus: {entry} is {}, but there is no such term; the right value is 0", quoted(written))
        }
        Fault::Coefficient { power, written, right, others } => {
            let more = if *others == 0 {
                String::new()
            } else {
                format!("; {} too", counted(*others, "lower coefficient differs", "lower coefficients differ"))
            };
            format!(
                "wrong: {entry} has {} as the coefficient of n^{power}; the right value is {right}{more}",
                quoted(written)
            )
        }
        Fault::Unreadable { written, .. } if written.is_empty() => format!("wrong: {entry} is empty"),
        Fault::Unreadable { written, cause } => {
            format!("wrong: {entry} is {}, which cannot be read: {cause}", quoted(written))
        }
        Fault::MissingFormula => format!("missing: {entry}"),
        Fault::RepeatedFormula { first } => format!("duplicate: {entry} is already on line {first}"),
        Fault::OutOfRange => format!("surplus: {entry} lies outside {range}"),
        Fault::NoIndex { column, written } if written.is_empty() => format!("surplus: {} is empty", names[*column]),
        Fault::NoIndex { column, written } => {
            format!("surplus: {} is {}, which is not an index", names[*column], quoted(written))
        }
    }
}

fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// The faults in what sentences say of one row. They may repeat each other, and give B_1 in either convention.
fn mentioned(spec: &Spec, row: u32, cells: Vec<Cell>, threads: usize) -> Result<Vec<Finding>, String> {
    let takes_formulas = !matches!(spec.subject(), Subject::Bernoulli { .. });
    let mut sheet = Sheet::default();
    if takes_formulas {
        sheet.formulas.insert(row, cells);
    } else {
        sheet.entries.insert(vec![row], cells);
    }
    let mut comparison = Comparison::new(sheet, None);
    comparison.takes_formulas = takes_formulas;
    let spec = Spec { from: Some(row), to: Some(row), form: None, ..spec.clone() };
    table::write(&spec, Format::Csv, threads, &mut comparison).map_err(|failure| failure.to_string())?;
    let mut findings = comparison.finish(row..=row).findings;
    findings.retain(|finding| match finding.fault {
        Fault::Duplicate { .. } | Fault::RepeatedFormula { .. } => false,
        Fault::Wrong { how: Match::Opposite, .. } => row != 1,
        _ => true,
    });
    Ok(findings)
}

/// Prints each fault of the file and a summary, and gives the exit status.
pub(super) fn file(spec: &Spec, path: &Path, threads: usize) -> Result<u8, Stop> {
    let input = Input::File(path.to_owned());
    let name = printable(&input.name());
    let unreadable = |cause| Stop::Failed(format!("cannot read {name}: {cause}"));
    spec.rows().map_err(Stop::Failed)?;
    let names: Vec<String> = heading(spec.subject(), Format::Csv).trim_end().split(',').map(str::to_owned).collect();
    let text = input.read(files::TABLE_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let mut sheet = read(&text, spec, &names).map_err(|cause| unreadable(printable(&cause)))?;
    drop(text);
    let b1 = spec.b1.or(sheet.has_positive_b1.then_some(Sign::Plus).filter(|_| names.len() == 2));
    let form = if sheet.entries.is_empty() && !sheet.formulas.is_empty() { None } else { sheet.form.or(spec.form) };
    let spec = &Spec { b1, form, ..spec.clone() };
    // An index that no table reaches is a misprint, and is left out of the range.
    let rows = sheet.entries.keys().map(|key| key[0]).dedup().chain(sheet.formulas.keys().copied());
    let rows: BTreeSet<u32> = rows.filter(|&row| row <= spec.limit()).collect();
    let (from, to) = range(spec, &rows).ok_or_else(|| unreadable("it has no entry to check".to_owned()))?;
    let range = format!("{} = {from}..{to}", names[0]);
    let picks = spec.to.is_none();
    let runs = if picks { runs(&rows, from, to) } else { vec![(from, to)] };
    let absent = (from..=to).filter(|row| picks && !rows.contains(row)).collect_vec();
    let (remarks, may_hide_entry) = (std::mem::take(&mut sheet.remarks), sheet.may_hide_entry);
    let mentions = std::mem::take(&mut sheet.mentions);

    // Terms are compared in the form of the table, and formulas in powers of n.
    let has_formulas = !sheet.formulas.is_empty();
    let passes =
        [(!sheet.entries.is_empty() || !has_formulas).then_some((false, form)), has_formulas.then_some((true, None))];
    let mut comparison = Comparison::new(sheet, picks.then_some(rows));
    for ((takes_formulas, form), &(from, to)) in passes.into_iter().flatten().cartesian_product(&runs) {
        comparison.takes_formulas = takes_formulas;
        table::write(
            &Spec { from: Some(from), to: Some(to), form, ..spec.clone() },
            Format::Csv,
            threads,
            &mut comparison,
        )
        .map_err(|failure| Stop::Failed(format!("cannot check {name} for {range}: {failure}")))?;
    }
    let mut outcome = comparison.finish(from..=to);
    for (row, cells) in mentions {
        outcome.findings.extend(mentioned(spec, row, cells, threads).map_err(|cause| unreadable(printable(&cause)))?);
    }
    outcome.findings.order_by(|finding| finding.line);

    for finding in &outcome.findings {
        print(&format!("{name}:{}: {}\n", finding.line, printable(&describe(finding, &names, &range))))?;
    }
    let right = counted(outcome.right, "entry is right", "entries are right");
    let are_zeros = names.len() == 2 && absent.len() > 1 && absent.iter().all(|n| n % 2 == 1 && *n > 1);
    let mut notes = match absent.len() {
        _ if outcome.omits_zeros || are_zeros => "; those that are 0 are left out".to_owned(),
        0 => String::new(),
        count => format!("; {} left out", counted(count, "row is", "rows are")),
    };
    if !remarks.is_empty() {
        notes += &format!("; not checked, as prose: line {}", remarks.iter().join(", line "));
    }
    print(&match outcome.findings.len() {
        0 if may_hide_entry => format!("{name}: not wholly checked in {range}; {right}{notes}\n"),
        0 => format!("{name}: no fault in {range}; {right}{notes}\n"),
        faults => format!("{name}: {} in {range}; {right}{notes}\n", counted(faults, "fault", "faults")),
    })?;
    let is_open = may_hide_entry && outcome.findings.is_empty();
    Ok(if is_open { crate::Verdict::Unknown.exit_status() } else { u8::from(!outcome.findings.is_empty()) })
}
