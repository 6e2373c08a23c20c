//! Tables that fit the page with no package: a long one is cut into parts, and a wide column wraps.

use itertools::Itertools;

use super::document::{large_line, line};
use super::runs::{is_tall, width_of};
use crate::solver::working::{Prose, prose};

/// The space around a column, in digits.
const PADDING: usize = 3;
const NARROWEST_WRAPPED: usize = 24;
/// A page can break only between parts, each of about this many lines.
const PART: usize = 16;
/// A narrow table of more lines than this is cut into parts that stand side by side.
const SHORT_PART: usize = 8;
/// The space between those, in digits.
const GAP: usize = 4;

pub(super) fn table(header: &[Prose], rows: &[Vec<Prose>], width: usize) -> String {
    let all = || rows.iter().map(Vec::as_slice).chain([header]);
    let widest = |column| all().filter_map(|row| row.get(column)).map(width_of).max().unwrap_or(0);
    let widths = (0..all().map(<[_]>::len).max().unwrap_or(0)).map(widest).collect_vec();
    let Some(wide) = widths.iter().position_max() else { return String::new() };
    let others = widths.iter().map(|width| width + PADDING).sum::<usize>() - widths[wide];
    let room = width.saturating_sub(others);
    let wraps = widths[wide] > room;
    if wraps && (room < NARROWEST_WRAPPED || widths[wide] > room * PART) {
        return rows.iter().map(|row| line(&record(header, row), width)).join("\n\n");
    }
    let is_wrapped = |column| wraps && column == wide;
    let kind = |column| if is_wrapped(column) { format!("p{{{}em}}", room / 2) } else { "l".to_owned() };
    let kinds = (0..widths.len()).map(kind).join("");
    let row = |cells: &[Prose]| {
        let cell = |(column, cell)| match is_wrapped(column) {
            true => format!(r"\raggedright {}", large_line(cell, room)),
            false => large_line(cell, width),
        };
        let code = cells.iter().enumerate().map(cell).join(" & ");
        let lines = cells.get(wide).map_or(1, |cell| width_of(cell).div_ceil(room.max(1)).max(1));
        // Either start keeps a bracket or a star from the end of the row before.
        let (start, more) = if cells.iter().any(is_tall) { (r"\rule[-2.5ex]{0pt}{6.5ex}", 1) } else { ("{}", 0) };
        (format!("{start}{code} \\tabularnewline\n"), lines + more)
    };
    let head = if header.is_empty() { String::new() } else { row(header).0 + "\\hline\n" };
    let set = rows.iter().map(|cells| row(cells)).collect_vec();
    let height: usize = set.iter().map(|(_, lines)| lines).sum();
    let abreast = ((width + GAP) / (others + widths[wide] + GAP)).min(height.div_ceil(SHORT_PART)).max(1);
    let part_height = height.div_ceil(abreast * height.div_ceil(abreast * PART).max(1));
    // Rows of unequal height may leave a part a line short.
    let part_height = part_height + usize::from(height > rows.len());
    let join = |(body, height): (String, usize), (next, lines): (String, usize)| match height + lines {
        total if total <= part_height => Ok((body + &next, total)),
        _ => Err(((body, height), (next, lines))),
    };
    let part = |(body, _)| format!("\\begin{{tabular}}[t]{{{kinds}}}\n{head}{body}\\end{{tabular}}");
    let parts = set.into_iter().coalesce(join).map(part).collect_vec();
    let band = |parts: &[String]| format!("\\begin{{flushleft}}\n{}\n\\end{{flushleft}}", parts.join("\\qquad\n"));
    parts.chunks(abreast).map(band).join("\n")
}

/// A row as a paragraph, for a table that no page could hold.
fn record(header: &[Prose], row: &[Prose]) -> Prose {
    let entry = |(column, cell): (usize, &Prose)| match header.get(column) {
        Some(name) => prose![name.clone(), ": ", cell.clone()],
        None => cell.clone(),
    };
    Prose::concat(Itertools::intersperse(row.iter().enumerate().map(entry), prose!["; "]))
}
