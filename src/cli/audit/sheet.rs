//! Finding the table in a CSV file as a spreadsheet saves it.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::cell;
use crate::cli::rows::{Row, bare, rows};
use crate::tables::forms::Form;

/// The indices of an entry: n, or k and the power.
pub(super) type Key = Vec<u32>;

pub(super) struct Cell {
    pub line: usize,
    pub text: String,
}

#[derive(Default)]
pub(super) struct Sheet {
    pub header_line: usize,
    /// Each key has one cell or more, in the order of the file.
    pub entries: BTreeMap<Key, Vec<Cell>>,
    /// Index cells that hold no index, with the number of their column among the names.
    pub strays: Vec<(usize, Cell)>,
    /// Power sums that are written whole, by k.
    pub formulas: BTreeMap<u32, Vec<Cell>>,
    /// Values that sentences give, by row. They are checked, but are no part of the table.
    pub mentions: BTreeMap<u32, Vec<Cell>>,
    /// Lines of words that have other mathematics in them.
    pub remarks: Vec<usize>,
    /// Whether one of those is an equation below the first row, so that the table cannot be called right.
    pub may_hide_entry: bool,
    /// What the file says of itself.
    pub has_positive_b1: bool,
    pub form: Option<Form>,
}

impl Row {
    fn columns_named(&self, name: &str) -> impl Iterator<Item = usize> {
        self.cells.iter().positions(move |cell| bare(cell).eq_ignore_ascii_case(name))
    }

    fn is_header(&self, names: &[String]) -> bool {
        names.iter().all(|name| self.columns_named(name).next().is_some())
    }
}

/// Numbers with no word are a damaged entry, and so is an index that is followed by another number.
pub(super) fn is_remark(text: &str) -> bool {
    let numbers = text.split(|c: char| !c.is_numeric()).filter(|digits| !digits.is_empty()).count();
    let has_word = text.split(|c: char| !c.is_alphabetic()).any(|letters| letters.chars().count() > 1);
    numbers == 0 || (has_word && !(numbers > 1 && text.starts_with(char::is_numeric)))
}

/// Reads the columns with these names, of which the last holds the values and the others the indices.
/// `None` if no row is such a header.
pub(super) fn read(text: &str, names: &[String]) -> Result<Option<Sheet>, String> {
    let below_header = |delimiter| {
        let mut rows = rows(text, delimiter);
        Some((rows.find(|row| row.is_header(names))?, rows))
    };
    let Some((header, rows)) = b",;\t|".iter().copied().find_map(below_header) else {
        return Ok(None);
    };
    // Groups of columns may stand side by side.
    if header.columns_named(&names[0]).count() > 1 {
        return Ok(None);
    }
    let column = |name: &String| {
        let twice = |_| format!("the header on line {} has more than one column `{name}`", header.line);
        header.columns_named(name).exactly_one().map_err(twice)
    };
    let columns: Vec<usize> = names.iter().map(column).try_collect()?;
    let mut sheet = Sheet { header_line: header.line, ..Sheet::default() };
    let mut above = None;
    for row in rows.filter(|row| row.has_open_quote || !row.is_header(names)) {
        if row.has_open_quote {
            return Err(format!("a quotation mark on line {} is never closed", row.line));
        }
        let cells = columns.iter().map(|&column| bare(row.cells.get(column).unwrap_or_default())).collect_vec();
        let Some((value, indices)) = cells.split_last() else { continue };
        let cell = |text: &str| Cell { line: row.line, text: text.to_owned() };
        if cells.iter().all(|text| text.contains("--") && !text.contains(char::is_alphanumeric)) {
            continue;
        }
        if value.is_empty() && indices.iter().all(|text| cell::index(text).is_none()) {
            // In a short row, the numbers may have slipped out of their columns.
            let is_short = row.cells.len() < header.cells.len();
            let text = if is_short { row.cells.iter().join(" ") } else { cells.join(" ") };
            let text = text.trim();
            let parts = text.split([' ', '\t', ',', ';', ':', '|']).filter(|part| !part.is_empty());
            match parts.take(indices.len()).map(cell::index).collect::<Option<Key>>() {
                _ if is_remark(text) => {}
                Some(key) if key.len() == indices.len() => sheet.entries.entry(key).or_default().push(cell(text)),
                _ => sheet.strays.push((0, cell(text))),
            }
            continue;
        }
        let index = |(column, text): (usize, &&str)| match cell::index(text) {
            // A cell merged down the rows of one polynomial is saved in the first of them only.
            None if column == 0 && text.is_empty() && indices.len() > 1 => above.ok_or(column),
            index => index.ok_or(column),
        };
        match indices.iter().enumerate().map(index).collect::<Result<Key, _>>() {
            Ok(key) => {
                above = key.first().copied();
                sheet.entries.entry(key).or_default().push(cell(value));
            }
            Err(column) => sheet.strays.push((column, cell(indices[column]))),
        }
    }
    Ok(Some(sheet))
}
