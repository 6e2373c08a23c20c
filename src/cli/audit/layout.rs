//! Finding the entries in a table of any layout: columns, equations or a list.

use itertools::Itertools;

use super::cell;
use super::records::{Record, cells, records, split, unadorned};
use super::sheet::{Cell, Sheet, is_remark};
use super::words::{Role, has_word, index, is_integer, is_number, label, letters, mentions, role};
use crate::cli::table::Spec;
use crate::output::table::Subject;

/// Without the bullet of a list, or the prompt of an algebra system.
fn unprompted(text: &str) -> &str {
    let Some((first, rest)) = text.trim_start().split_once(' ') else { return text };
    let is_ordinal = first.strip_suffix(['.', ')']).is_some_and(is_integer);
    let is_labelled = rest
        .split_once(['=', ':'])
        .is_some_and(|(name, _)| !is_ordinal || label(unadorned(name)).is_some() || role(name) == Role::Index);
    if (is_ordinal || ["-", "*", "+", "•", ">"].contains(&first)) && is_labelled {
        rest
    } else if ["%", "Out[", "(%o"].iter().any(|prompt| first.starts_with(prompt)) {
        rest.trim_start_matches(['=', ' '])
    } else {
        text
    }
}

struct Reading {
    sheet: Sheet,
    is_bernoulli: bool,
    roles: Vec<Role>,
    /// Whether the header says that row n holds B_2n.
    is_doubled: bool,
    /// The indices of a table that runs across the page, until the row of their values.
    across: Vec<u32>,
    /// The row of the last entry, and how many cells it had.
    last: Option<(u32, usize)>,
    /// Values that have no index.
    listed: Vec<Cell>,
}

impl Reading {
    fn put(&mut self, line: usize, row: u32, power: Option<u32>, text: &str) {
        let row = if self.is_doubled { row.saturating_mul(2) } else { row };
        let text = text.trim().trim_end_matches([',', ';']);
        let cell = Cell { line, text: text.strip_suffix('.').unwrap_or(text).to_owned() };
        self.last = Some((row, 0));
        match power {
            None if !self.is_bernoulli => self.sheet.formulas.entry(row).or_default().push(cell),
            _ => self.sheet.entries.entry([row].into_iter().chain(power).collect()).or_default().push(cell),
        }
    }

    /// Adds a row that has no index to the entry above it.
    fn continues(&mut self, text: &str) -> bool {
        let rest = text.trim_start_matches(|c: char| c == '&' || c.is_whitespace()).trim_end();
        let is_aligned =
            text.trim_start().starts_with('&') && !rest.contains('&') && (!self.is_bernoulli || self.roles.is_empty());
        let is_term = !self.is_bernoulli && rest.starts_with(['+', '-', '−', '=']) && !has_word(rest);
        let Some((row, _)) = self.last.filter(|_| is_aligned || is_term) else { return false };
        let cells =
            if self.is_bernoulli { self.sheet.entries.get_mut(&[row][..]) } else { self.sheet.formulas.get_mut(&row) };
        let Some(cells) = cells else { return false };
        let Some(above) = cells.last_mut() else { return false };
        let rest = rest.trim_end_matches([',', ';', '.']);
        if let Some(side) = rest.strip_prefix('=') {
            let line = above.line;
            cells.retain(|cell| !cell.text.is_empty());
            cells.push(Cell { line, text: side.trim().to_owned() });
        } else {
            // A long number is broken between two digits.
            let is_number =
                above.text.ends_with(|c: char| c.is_ascii_digit()) && rest.starts_with(|c: char| c.is_ascii_digit());
            above.text.extend([if is_number { "" } else { " " }, rest]);
        }
        true
    }

    /// `B_2 = 1/6, B_4 = -1/30`, or `k = 1: 1 + ... + n = n(n + 1)/2`.
    fn equations(&mut self, line: usize, text: &str) -> bool {
        let text = [":=", "==", "=>", "->", "→"].iter().fold(text.to_owned(), |text, sign| text.replace(sign, "="));
        let text = text.replace(", ", "\t").replace(" and ", "\t");
        // A tab within brackets was the comma between two arguments.
        let mut depth = 0;
        let restored = |c: char| {
            depth += i32::from("([".contains(c)) - i32::from(")]".contains(c));
            if c == '\t' && depth > 0 { ',' } else { c }
        };
        let text: String = text.chars().map(restored).collect();
        let parts = split(&text, &['=', ':', '&', '|', '\t', ';', '≈']).into_iter().map(unadorned);
        let is_name = |part: &str| role(part) == Role::Index && !part.contains(char::is_numeric);
        let mut parts = parts.filter(|part| !part.is_empty()).peekable();
        parts.next_if(|part| is_name(part));
        let Some(mut row) = parts.next().and_then(index) else { return false };
        let mut is_owed = true;
        while let Some(part) = parts.next() {
            let is_side = parts.peek().is_some();
            let named = if is_name(part) { parts.peek().and_then(|next| cell::index(next)) } else { None };
            match label(part).or_else(|| named.inspect(|_| _ = parts.next())) {
                Some(next) => {
                    if is_owed && next != row {
                        self.put(line, row, None, "");
                    }
                    (row, is_owed) = (next, true);
                }
                None if is_side
                    && is_owed
                    && part.starts_with(['B', 'S', 'v', 'f'])
                    && !part.contains(char::is_numeric) => {}
                None if !is_owed && (has_word(part) || self.is_bernoulli && cell::is_decimal(part)) => {}
                None => {
                    self.put(line, row, None, part);
                    is_owed = false;
                }
            }
        }
        if is_owed {
            self.put(line, row, None, "");
        }
        true
    }

    /// Cells that only spaces keep apart.
    fn words(&self, text: &str) -> Vec<String> {
        let text = text.split_whitespace().join(" ");
        let glued = text.replace(" /", "/").replace("/ ", "/").replace("- ", "-").replace("− ", "−");
        let words = glued.split(' ').map(str::to_owned).collect_vec();
        let is_mixed = words.len() == 3 && words[2].contains('/');
        let is_columns = if self.is_bernoulli { !is_mixed } else { words.iter().all(|word| is_number(word)) };
        match text.split_once(' ') {
            Some((first, rest)) if !is_columns && index(first).is_some() => {
                vec![first.to_owned(), rest.trim_start_matches("proved ").to_owned()]
            }
            _ => words,
        }
    }

    fn header(&mut self, line: usize, names: &[&str]) -> Result<bool, String> {
        let mut roles = names.iter().map(|name| role(name)).collect_vec();
        if !roles.contains(&Role::Index) {
            let first = roles.iter().position(|&role| role == Role::Power).unwrap_or(0);
            roles[first] = Role::Index;
        }
        let has = |role| roles.contains(&role);
        let is_apart = has(Role::Numerator) && has(Role::Denominator);
        if names.iter().any(|name| is_number(name)) || !(has(Role::Value) || is_apart) {
            return Ok(false);
        }
        if self.is_bernoulli && has(Role::Power) {
            return Err(format!("the header on line {line} is that of a table of power sums"));
        }
        let doubles = |wanted| {
            names.iter().zip(&roles).any(|(name, &role)| {
                (role == Role::Index) == wanted && ["2n", "2k", "2m"].iter().any(|twice| letters(name).ends_with(twice))
            })
        };
        self.is_doubled = self.is_bernoulli && doubles(false) && !doubles(true);
        (self.roles, self.sheet.header_line) = (roles, line);
        Ok(true)
    }

    /// The columns of a row that is under no header of its width.
    fn guess(&self, line: usize, cells: &[&str]) -> Result<Vec<Role>, String> {
        use Role::*;
        let is_aside = |cell: &&&str| cell.is_empty() || has_word(cell) || self.is_bernoulli && cell::is_decimal(cell);
        let width = cells.len() - cells.iter().skip(2).rev().take_while(is_aside).count();
        let cells = &cells[..width];
        let are_numbers = cells.iter().all(|cell| is_number(cell));
        let are_pairs = width.is_multiple_of(2) && cells.iter().step_by(2).all(|cell| index(cell).is_some());
        Ok(match width {
            ..=2 => vec![Index, Value],
            3 if self.is_bernoulli
                && index(cells[1]).is_none_or(|_| is_integer(cells[1]))
                && !cells[2].contains('/')
                && !cells[1].contains('/') =>
            {
                vec![Index, Numerator, Denominator]
            }
            3 if !self.is_bernoulli && are_numbers && is_integer(cells[1]) => vec![Index, Power, Value],
            4 if !self.is_bernoulli && cells.iter().all(|cell| is_integer(cell)) => {
                vec![Index, Power, Numerator, Denominator]
            }
            _ if !self.is_bernoulli && are_numbers => {
                return Err(format!(
                    "line {line} can be read in two ways: as coefficients from the highest power down, or from the lowest up; write a formula, or the columns `k,power,coefficient`"
                ));
            }
            _ if are_pairs => [Index, Value].repeat(width / 2),
            _ => [Index].into_iter().chain(std::iter::repeat_n(Value, width - 1)).collect(),
        })
    }

    /// Reads a row by its columns, of which several groups may stand side by side.
    fn columns(&mut self, line: usize, cells: &[&str], roles: &[Role]) {
        let starts = roles.iter().positions(|&role| role == Role::Index).skip(1);
        for (from, to) in [0].into_iter().chain(starts).chain([roles.len()]).tuple_windows() {
            let all = |role| {
                (from..to).filter(move |&at| roles[at] == role).map(|at| cells.get(at).copied().unwrap_or_default())
            };
            if cells.iter().take(to).skip(from).all(|cell| !cell.contains(char::is_alphanumeric)) {
                continue;
            }
            let (written, power) = (all(Role::Index).next().unwrap_or_default(), all(Role::Power).next());
            let above = self.last.filter(|_| written.is_empty() && power.is_some()).map(|(row, _)| row);
            let Some(row) = index(written).or(above) else {
                self.sheet.strays.push((0, Cell { line, text: written.to_owned() }));
                continue;
            };
            if let Some(text) = power.filter(|text| cell::index(text).is_none()) {
                self.sheet.strays.push((1, Cell { line, text: text.to_owned() }));
                continue;
            }
            let apart = all(Role::Numerator).zip(all(Role::Denominator));
            let apart = apart.map(|(top, bottom)| (top.trim_end_matches(".0"), bottom.trim_end_matches(".0")));
            let apart =
                apart.map(|(top, bottom)| if bottom.is_empty() { top.to_owned() } else { format!("{top}/{bottom}") });
            let mut values = apart.chain(all(Role::Value).map(str::to_owned)).collect_vec();
            // Beside an exact value, a name, a remark or a decimal is no second value.
            let is_exact =
                |text: &String| !(text.is_empty() || has_word(text) || cell::is_decimal(text) || label(text).is_some());
            if values.iter().any(is_exact) {
                values.retain(is_exact);
            }
            values.iter().for_each(|value| self.put(line, row, power.and_then(cell::index), value));
        }
    }

    /// Takes the entries that a line of prose gives, and notes the line if it may give more.
    fn sentence(&mut self, line: usize, text: &str, is_equation: bool) {
        let mentions = mentions(text);
        if mentions.is_empty() || mentions.contains(&None) {
            self.sheet.remarks.push(line);
            self.sheet.may_hide_entry |= is_equation && self.last.is_some();
        }
        for (row, text) in mentions.into_iter().flatten() {
            self.sheet.mentions.entry(row).or_default().push(Cell { line, text });
        }
    }

    fn take(&mut self, Record { line, text }: Record) -> Result<(), String> {
        let text = unprompted(&text);
        if text.contains("convention") && has_word(text.split('=').next().unwrap_or_default()) && self.last.is_none() {
            let value = text.rsplit('=').next().unwrap_or_default();
            self.sheet.has_positive_b1 = value.contains('2') && value.trim_start().starts_with(['+', '1', '\\']);
            return Ok(());
        }
        let is_equation = text.contains(['=', '→']) && !text.contains("=\"")
            || text.contains("->")
            || text.contains(": ")
            || text.split_once(':').is_some_and(|(name, _)| index(name).is_some());
        if self.continues(text) || is_equation && self.equations(line, text) {
            return Ok(());
        }
        let mut row = cells(text);
        while row.len() > self.roles.len().max(2) && row.last() == Some(&"") {
            row.pop();
        }
        let is_spaced = row.len() == 1;
        let words = if is_spaced { self.words(row[0]) } else { Vec::new() };
        if is_spaced {
            row = words.iter().map(String::as_str).collect();
        }
        let Some((&first, rest)) = row.split_first() else { return Ok(()) };
        let indices: Option<Vec<u32>> = rest.iter().map(|cell| index(cell)).collect();
        let is_under_header = row.len() == self.roles.len() || !is_spaced && row.len() < self.roles.len();
        let place = self.roles.iter().position(|&role| role == Role::Index).filter(|_| is_under_header).unwrap_or(0);
        let has_index = row.get(place).is_some_and(|cell| index(cell).is_some());
        let is_list = self.last.is_none()
            && self.is_bernoulli
            && row.iter().all(|cell| is_number(cell))
            && (!self.listed.is_empty()
                || row.len() == 1
                || row.len() > 2 && row[2].contains('/') && row[1].contains('/'));
        if let Some(indices) =
            indices.filter(|indices| indices.len() > 1 && role(first) == Role::Index && !is_number(first))
        {
            self.across = indices;
        } else if !self.across.is_empty() && !is_number(first) && rest.len() == self.across.len() {
            std::mem::take(&mut self.across)
                .into_iter()
                .zip(rest)
                .for_each(|(row, value)| self.put(line, row, None, value));
        } else if is_list && (row.len() != 2 || !has_index || self.listed.len() > 1) {
            self.listed.extend(row.iter().map(|text| Cell { line, text: (*text).to_owned() }));
        } else if has_index && !(is_spaced && rest.first().is_some_and(|word| has_word(word) && is_remark(text))) {
            let roles = if is_under_header { self.roles.clone() } else { self.guess(line, &row)? };
            self.columns(line, &row, &roles);
            self.last = self.last.map(|(index, _)| (index, row.len()));
        } else if !is_spaced && is_under_header && rest.iter().any(|cell| is_number(cell)) {
            self.columns(line, &row, &self.roles.clone());
        } else {
            let is_value = |cell: &&str| cell.contains(char::is_numeric) && !has_word(cell);
            let is_like_above =
                !is_spaced && self.last.is_some_and(|(_, width)| width == row.len()) && rest.iter().all(is_value);
            let names_index = row.iter().any(|cell| role(cell) == Role::Index);
            let may_head = row.len() > 1
                && if is_spaced {
                    role(first) == Role::Index
                } else {
                    names_index || self.last.is_none() && !is_equation
                };
            if may_head && self.header(line, &row)?
                || ["^k", "^p", "^{k}", "^{p}"].iter().any(|general| text.contains(general))
            {
                return Ok(());
            }
            let cell = Cell { line, text: text.trim().to_owned() };
            if is_like_above || is_value(&text) {
                self.sheet.strays.push((0, cell));
            } else if text.contains(char::is_numeric)
                && (has_index || is_equation || text.contains('/') || text.contains(r"\frac"))
            {
                self.sentence(line, text, is_equation);
            }
        }
        Ok(())
    }

    /// Numbers a list that has no indices, and refuses a table whose indices may mean two things.
    fn finish(mut self, from: Option<u32>) -> Result<Sheet, String> {
        let listed = std::mem::take(&mut self.listed);
        if self.last.is_some() {
            self.sheet.strays.extend(listed.into_iter().map(|cell| (0, cell)));
        } else if let Some(first) = listed.first() {
            let starts_at_zero = first.text == "1" && listed.get(3).is_some_and(|cell| cell.text == "0");
            let Some(from) = from.or(starts_at_zero.then_some(0)) else {
                return Err("a list with no indices can be read in two ways: as every Bernoulli number in turn, or as those that are not 0; give the first index with --from for the one, or add the indices".to_owned());
            };
            (from..=u32::MAX).zip(listed).for_each(|(row, cell)| self.put(cell.line, row, None, &cell.text));
        }
        let is = |row: u32, value| {
            self.sheet.entries.get(&[row][..]).is_some_and(|cells| {
                matches!(cell::compare(&cells[0].text, value), cell::Match::Equal | cell::Match::Opposite)
            })
        };
        if is(1, "1/6") && is(2, "1/30") {
            return Err("it can be read in two ways: row n may hold B_n, and then be wrong, or B_2n; head the columns `n` and `B_2n` for the second".to_owned());
        }
        Ok(self.sheet)
    }
}

pub(super) fn read(text: &str, spec: &Spec) -> Result<Sheet, String> {
    let is_bernoulli = matches!(spec.subject(), Subject::Bernoulli { .. });
    let (sheet, roles, across, listed) = Default::default();
    let mut reading = Reading { sheet, is_bernoulli, roles, is_doubled: false, across, last: None, listed };
    records(text).into_iter().try_for_each(|record| reading.take(record))?;
    reading.finish(spec.from)
}
