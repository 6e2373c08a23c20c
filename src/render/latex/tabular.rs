//! Tables that fit the page with no package: a long one is cut into parts, and a wide column wraps.

use itertools::Itertools;

use super::document::line;
use super::runs::runs;
use crate::derivation::{Prose, prose};

/// The space around a column, in digits.
const PADDING: usize = 3;
const NARROWEST_WRAPPED: usize = 24;
/// A page can break only between parts, each of about this many lines.
const PART: usize = 24;

pub(super) fn table(header: &[Prose], rows: &[Vec<Prose>], width: usize) -> String {
    let all = || rows.iter().map(Vec::as_slice).chain([header]);
    let size = |cell: &Prose| runs(cell).iter().map(|run| run.in_math().width()).sum::<usize>();
    let widest = |column| all().filter_map(|row| row.get(column)).map(size).max().unwrap_or(0);
    let widths = (0..all().map(<[_]>::len).max().unwrap_or(0)).map(widest).collect_vec();
    let Some(wide) = widths.iter().position_max() else { return String::new() };
    let others = widths.iter().map(|width| width + PADDING).sum::<usize>() - widths[wide];
    let room = width.saturating_sub(others);
    let wraps = widths[wide] > room;
    if wraps && (room < NARROWEST_WRAPPED || widths[wide] > room * PART / 2) {
        return rows.iter().map(|row| line(&record(header, row), width)).join("\n\n");
    }
    let is_wrapped = |column| wraps && column == wide;
    let kind = |column| if is_wrapped(column) { format!("p{{{}em}}", room / 2) } else { "l".to_owned() };
    let kinds = (0..widths.len()).map(kind).join("");
    let row = |cells: &[Prose]| {
        let cell = |(column, cell)| match is_wrapped(column) {
            true => format!(r"\raggedright {}", line(cell, room)),
            false => line(cell, width),
        };
        // The braces keep a bracket or a star from the end of the row before.
        format!("{{}}{} \\tabularnewline\n", cells.iter().enumerate().map(cell).join(" & "))
    };
    let head = if header.is_empty() { String::new() } else { row(header) + "\\hline\n" };
    let height = if wraps { widths[wide].div_ceil(room) } else { 1 };
    let part = |rows: &[Vec<Prose>]| {
        let body = rows.iter().map(|cells| row(cells)).join("");
        format!("\\begin{{center}}\n\\begin{{tabular}}{{{kinds}}}\n{head}{body}\\end{{tabular}}\n\\end{{center}}")
    };
    rows.chunks(PART / height).map(part).join("\n")
}

/// A row as a paragraph, for a table that no page could hold.
fn record(header: &[Prose], row: &[Prose]) -> Prose {
    let entry = |(column, cell): (usize, &Prose)| match header.get(column) {
        Some(name) => prose![name.clone(), ": ", cell.clone()],
        None => cell.clone(),
    };
    Prose::concat(Itertools::intersperse(row.iter().enumerate().map(entry), prose!["; "]))
}
