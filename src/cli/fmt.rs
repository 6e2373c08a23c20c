//! `gnomon fmt`: rewriting problem files in the core syntax.

use std::io::{self, IsTerminal};

use super::files::{self, Input};
use super::{Stop, complain, fail, print, sheets};
use crate::engine;
use crate::language::{Source, Syntax, formatted, parse, upgraded};
use crate::output::{diagnostic, printable};

const UNFORMATTED: u8 = 1;
const FAILED: u8 = 2;

/// Writes out how the first release read each statement that is now refused as unclear, and says so.
fn upgrade(name: &str, mut source: String) -> String {
    // A statement is examined only once the definitions that it uses can be read.
    for _ in 0..2 {
        let (text, notes) = upgraded(&source, &engine::unclear(&source, &parse(&source)));
        if notes.is_empty() {
            break;
        }
        for (line, reading) in notes {
            let note =
                format!("{name}:{line}: this has two readings, and is written as release 0.1 read it: {reading}");
            complain(&format!("note: {}\n", printable(&note)));
        }
        source = text;
    }
    source
}

/// Formats one file, adds what there is to print to `report`, and gives the exit status.
fn one(input: &Input, check: bool, report: &mut String) -> Result<u8, String> {
    let name = input.name();
    let source = input.read(files::PROBLEM_LIMIT).map_err(|fault| fault.message)?;
    if sheets::syntax(input, &source, None) != Syntax::Gnomon {
        return Err(format!("{name} is a sheet, and is left as it is: `fmt` rewrites only problem files"));
    }
    if Source::alone(&source, Syntax::Gnomon).has_english() {
        return Err(format!("{name} has an exercise in English, and is left as it is"));
    }
    let upgraded = upgrade(&name, source.clone());
    let problem = parse(&upgraded);
    let errors: String =
        problem.statements.iter().filter_map(|s| diagnostic::unreadable(&name, &upgraded, s)).collect();
    complain(&errors);
    let status = if errors.is_empty() { 0 } else { FAILED };
    let text = formatted(&upgraded, &problem)
        .ok_or_else(|| format!("{name} is left as it is, because its core form would not mean the same"))?;
    match input {
        _ if check && text != source => {
            *report += &format!("{}: would be reformatted\n", printable(&name));
            return Ok(status.max(UNFORMATTED));
        }
        _ if check => {}
        Input::File(path) if path.as_os_str() != "-" => {
            if text != source {
                files::write_atomically(path, &text).map_err(|error| format!("cannot write {name}: {error}"))?;
                *report += &format!("{}: reformatted\n", printable(&name));
            }
        }
        _ if io::stdout().is_terminal() => report.extend(text.lines().map(|line| printable(line) + "\n")),
        _ => *report += &text,
    }
    Ok(status)
}

/// Works every file, even after a faulty one, and gives the exit status.
pub(super) fn all(inputs: &[Input], check: bool) -> Result<u8, Stop> {
    let (mut status, mut report) = (0, String::new());
    for input in inputs {
        status = status.max(one(input, check, &mut report).unwrap_or_else(|message| {
            fail(&message);
            FAILED
        }));
    }
    // Printed last, so that a closed pipe leaves no file behind.
    print(&report)?;
    Ok(status)
}
