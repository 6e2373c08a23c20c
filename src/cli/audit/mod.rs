//! `gnomon table --check`: comparing a user's CSV table with the one that gnomon writes.

mod cell;
mod comparison;
mod sheet;

use std::path::Path;

use super::files::{self, Input};
use super::table::{self, Format, Spec};
use super::{Stop, print};
use crate::output::printable;
use crate::output::table::heading;
use cell::Match;
use comparison::{Comparison, Fault, Finding};
use sheet::Sheet;

/// A cell longer than this is shown by its two ends.
const SHOWN_CHARACTERS: usize = 80;

/// Without `--to` the range is the file's own. An index that no table reaches is a misprint, and is left out of it.
fn range(spec: &Spec, sheet: &Sheet) -> Option<(u32, u32)> {
    if let Some(to) = spec.to {
        return Some((spec.from.unwrap_or(0), to));
    }
    let indices = sheet.entries.keys().map(|key| key[0]).filter(|&index| index <= spec.limit());
    let from = spec.from.or(indices.clone().min())?;
    Some((from, indices.max()?.max(from)))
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

/// Prints each fault of the file and a summary, and gives the exit status.
pub(super) fn file(spec: &Spec, path: &Path, threads: usize) -> Result<u8, Stop> {
    let input = Input::File(path.to_owned());
    let name = printable(&input.name());
    let unreadable = |cause| Stop::Failed(format!("cannot read {name}: {cause}"));
    spec.rows().map_err(Stop::Failed)?;
    let names: Vec<String> = heading(spec.subject(), Format::Csv).trim_end().split(',').map(str::to_owned).collect();
    let text = input.read(files::TABLE_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let sheet = sheet::read(&text, &names).map_err(unreadable)?;
    drop(text);
    let (from, to) = range(spec, &sheet).ok_or_else(|| unreadable("it has no entry to check".to_owned()))?;
    let range = format!("{} = {from}..{to}", names[0]);

    let mut comparison = Comparison::new(sheet);
    table::write(&Spec { from: Some(from), to: Some(to), ..spec.clone() }, Format::Csv, threads, &mut comparison)
        .map_err(|failure| Stop::Failed(format!("cannot check {name} for {range}: {failure}")))?;
    let outcome = comparison.finish(from..=to);

    for finding in &outcome.findings {
        print(&format!("{name}:{}: {}\n", finding.line, printable(&describe(finding, &names, &range))))?;
    }
    let right = counted(outcome.right, "entry is right", "entries are right");
    let zeros = if outcome.omits_zeros { "; those that are 0 are left out" } else { "" };
    print(&match outcome.findings.len() {
        0 => format!("{name}: no fault in {range}; {right}{zeros}\n"),
        faults => format!("{name}: {} in {range}; {right}{zeros}\n", counted(faults, "fault", "faults")),
    })?;
    Ok(u8::from(!outcome.findings.is_empty()))
}
