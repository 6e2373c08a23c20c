//! `gnomon update`: regenerating the marked tables of a document.

mod markers;
mod statements;

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::error::{ContextKind, ErrorKind};
use clap::{Parser, ValueEnum};
use itertools::Itertools;

use super::table::{self, Format, Spec};
use super::{Stop, fail, files, print, warn};
use crate::output::printable;
use markers::{Fault, Markup, Region, Wanted};
use statements::Problems;

/// The greatest size of a document, before or after, in megabytes.
const LIMIT: usize = 100;

const STALE: u8 = 1;
const FAILED: u8 = 2;

/// All that the marker of a built-in table may say. A document may come from anyone, so nothing here names a file.
#[derive(Parser)]
#[command(no_binary_name = true, disable_help_flag = true)]
struct Request {
    #[command(flatten)]
    spec: Spec,
    #[arg(long, value_enum)]
    format: Option<Format>,
}

fn request(arguments: &[String]) -> Result<Request, String> {
    Request::try_parse_from(arguments).map_err(|error| match (error.kind(), error.get(ContextKind::InvalidArg)) {
        (ErrorKind::UnknownArgument, Some(word)) => {
            format!("a marker cannot give `{word}`; its options are --from, --to, --form, --b1 and --format")
        }
        _ => {
            let text = error.to_string();
            let cause = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
            cause.map(str::trim).join(" ")
        }
    })
}

/// A buffer that refuses to grow past the room left in the document.
struct Bounded {
    bytes: Vec<u8>,
    room: usize,
}

impl Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let full = || io::Error::other(format!("the document would be past the limit of {LIMIT} MB"));
        self.room = self.room.checked_sub(bytes.len()).ok_or_else(full)?;
        self.bytes.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn built_in(arguments: &[String], markup: Markup, room: usize) -> Result<String, String> {
    let Request { spec, format } = request(arguments)?;
    let native = if markup == Markup::Latex { Format::Latex } else { Format::Markdown };
    let format = format.unwrap_or(native);
    let mut table = Bounded { bytes: Vec::new(), room };
    table::write(&spec, format, table::all_cores(), &mut table).map_err(|failure| failure.to_string())?;
    let table = String::from_utf8_lossy(&table.bytes);
    let text = match (markup, format.to_possible_value()) {
        (Markup::Markdown, Some(language)) if format != native => {
            format!("```{}\n{table}```\n", language.get_name()).into()
        }
        (Markup::Latex, _) if format != native => format!("\\begin{{verbatim}}\n{table}\\end{{verbatim}}\n").into(),
        _ => table,
    };
    Ok(text.into_owned())
}

/// What belongs between the markers.
fn body(region: &Region, problems: &mut Problems, room: usize) -> Result<Vec<u8>, String> {
    let text = match &region.wanted {
        Wanted::Table(arguments) => built_in(arguments, region.markup, room)?,
        Wanted::Statement(text) => statements::statement(text, region.markup)?,
        Wanted::Exercise { name, file } => problems.exercise(name, file, region.markup)?,
    };
    let indented = |line| [format!("{}{line}", region.indent).trim_end(), &region.newline].concat();
    let mut body = Bounded { bytes: Vec::new(), room };
    text.lines().try_for_each(|line| body.write_all(indented(line).as_bytes())).map_err(|error| error.to_string())?;
    Ok(body.bytes)
}

struct Revision {
    document: Vec<u8>,
    tables: usize,
    /// The lines of the markers whose tables have changed.
    stale: Vec<usize>,
}

fn revise(old: &[u8], language: Markup, problems: &mut Problems) -> Result<Revision, Fault> {
    let regions = markers::regions(old, language)?;
    let mut revision = Revision { document: Vec::new(), tables: regions.len(), stale: Vec::new() };
    let mut copied = 0;
    for region in regions {
        revision.document.extend_from_slice(&old[copied..region.body.start]);
        copied = region.body.end;
        let room = (LIMIT * 1_000_000).saturating_sub(revision.document.len() + old.len() - copied);
        let body = body(&region, problems, room).map_err(|message| Fault { line: region.line, message })?;
        if body != old[region.body] {
            revision.stale.push(region.line);
        }
        revision.document.extend(body);
    }
    revision.document.extend_from_slice(&old[copied..]);
    Ok(revision)
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    if metadata.len() > LIMIT as u64 * 1_000_000 {
        return Err(io::Error::other(format!("it is past the limit of {LIMIT} MB")));
    }
    let bytes = fs::read(path)?;
    // In UTF-16 no marker would be found, and a stale table would pass.
    if bytes.contains(&0) { Err(io::Error::other("it holds a zero byte; save it as UTF-8")) } else { Ok(bytes) }
}

/// Revises one document, and saves it unless `check` is set.
fn document(path: &Path, check: bool) -> Result<Revision, String> {
    let name = path.display();
    let extension = path.extension().unwrap_or_default();
    let is_latex = ["tex", "ltx", "latex", "sty", "cls", "rnw"].iter().any(|end| extension.eq_ignore_ascii_case(end));
    let old = read(path).map_err(|error| format!("cannot read {name}: {error}"))?;
    let revision = revise(&old, if is_latex { Markup::Latex } else { Markup::Markdown }, &mut Problems::beside(path))
        .map_err(|Fault { line, message }| format!("{name}:{line}: {message}"))?;
    if !check && !revision.stale.is_empty() {
        files::stream_atomically(path, |file| file.write_all(&revision.document))
            .map_err(|error| format!("cannot write {name}: {error}"))?;
    }
    Ok(revision)
}

/// Works every document, even after a faulty one, and gives the exit status.
pub(super) fn all(paths: &[PathBuf], check: bool) -> Result<u8, Stop> {
    let (mut status, mut report) = (0, String::new());
    for path in paths {
        let name = printable(&path.display().to_string());
        match document(path, check) {
            Err(message) => {
                fail(&message);
                status = FAILED;
            }
            Ok(Revision { tables: 0, .. }) => warn(&format!("{name} has no `gnomon table` marker")),
            Ok(Revision { stale, .. }) if stale.is_empty() => report += &format!("{name}: up to date\n"),
            Ok(Revision { stale, .. }) if check => {
                let advice = format!("this table is stale; run `gnomon update {name}`");
                report.extend(stale.iter().map(|line| format!("{name}:{line}: {advice}\n")));
                status = status.max(STALE);
            }
            Ok(Revision { stale, .. }) => report.extend(stale.iter().map(|line| format!("{name}:{line}: updated\n"))),
        }
    }
    // Printed last, so that a closed pipe leaves no document behind.
    print(&report)?;
    Ok(status)
}
