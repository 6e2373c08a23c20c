//! Finding the students and their answers in a CSV file, as spreadsheets and learning platforms export it.

use itertools::Itertools;

use crate::cli::rows::{Row, bare, rows};
use crate::language::cell::{excerpt, spelling::trimmed};

/// How many rows of titles may stand above the header.
const MOST_TITLES: usize = 20;
/// The words that may come before the name of an exercise. The first two outrank the rest, since a platform that
/// exports `Response 1` has the text of the question under `Question 1`.
const LEADS: [&str; 9] = ["response", "answer", "question", "exercise", "problem", "task", "ex", "q", ""];

pub(super) struct Student {
    pub name: String,
    /// One for each exercise of the class.
    pub answers: Vec<String>,
}

pub(super) struct Class<'k> {
    /// Those that have a column, in the order of the key.
    pub exercises: Vec<&'k str>,
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
}

/// `2b` for `2(b)`, `2 B` and `2.b`, and `2.1` for `2-1`.
fn plain(name: &str) -> String {
    let parts = name.split(|c: char| !c.is_alphanumeric()).filter(|part| !part.is_empty());
    parts.fold(String::new(), |whole, part| {
        let point = if whole.ends_with(char::is_numeric) && part.starts_with(char::is_numeric) { "." } else { "" };
        whole + point + &part.to_lowercase()
    })
}

/// The exercise that a heading names, and whether it says that the column holds responses.
fn named<'k>(heading: &str, exercises: &[&'k str]) -> Option<(&'k str, bool)> {
    if let Some(exercise) = exercises.iter().find(|exercise| **exercise == heading) {
        return Some((exercise, false));
    }
    // A form puts the text of the question after its name.
    let short = [": ", ". ", ") ", " - "].into_iter().filter_map(|mark| Some(heading.split_once(mark)?.0));
    [heading].into_iter().chain(short).map(plain).cartesian_product(0..LEADS.len()).find_map(|(heading, lead)| {
        let name = heading.strip_prefix(LEADS[lead])?;
        let fitting = exercises.iter().filter(|exercise| plain(exercise) == name);
        Some((*fitting.exactly_one().ok()?, lead < 2))
    })
}

impl Row {
    fn cell(&self, column: usize) -> &str {
        trimmed(self.cells.get(column).unwrap_or_default())
    }

    fn filled(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.cells.len()).filter(|&column| !self.cell(column).is_empty())
    }
}

/// `student` is the heading of the column that names the students, if that is not the first.
pub(super) fn read<'k>(text: &str, exercises: &[&'k str], student: Option<&str>) -> Result<Class<'k>, String> {
    let headings = |row: &Row| {
        let named = row.cells.iter().map(|heading| named(bare(heading), exercises)).enumerate();
        named.filter_map(|(column, named)| Some((column, named?))).collect_vec()
    };
    // A line `sep=;` is one more title.
    let headers = b",;\t|".iter().filter_map(|&delimiter| {
        let header =
            rows(text, delimiter).take(MOST_TITLES).find(|row| headings(row).iter().any(|(column, _)| *column > 0))?;
        Some((delimiter, header))
    });
    let (delimiter, header) =
        headers.min_by_key(|(_, header)| (header.line, usize::MAX - headings(header).len())).ok_or_else(|| {
            let model = ["Student"].iter().chain(exercises.iter().take(3)).join(",");
            format!("no row is a header that names exercises of the key, as `{model}` does")
        })?;
    let mut body = rows(text, delimiter).filter(|row| row.line >= header.line).collect_vec();
    if let Some(row) = body.iter().find(|row| row.has_open_quote) {
        return Err(format!("a quotation mark on line {} is never closed", row.line));
    }
    body.retain(|row| row.cells != header.cells && row.filled().next().is_some());

    let (mut columns, mut warnings) = (headings(&header), Vec::new());
    let responses = columns.iter().filter(|(_, (_, is_response))| *is_response).map(|(_, (name, _))| *name);
    let responses = responses.collect_vec();
    columns.retain(|(_, (name, is_response))| *is_response || !responses.contains(name));
    if let Some((_, (name, _))) = columns.iter().duplicates_by(|(_, (name, _))| name).next() {
        return Err(format!("the header on line {} has more than one column for exercise {name}", header.line));
    }
    let last = header.filled().next_back().unwrap_or_default();
    if let Some(row) = body.iter().find(|row| row.filled().next_back() > Some(last)) {
        return Err(format!(
            "line {} has more cells than the header; an answer with `{}` in it needs double quotation marks around it",
            row.line,
            char::from(delimiter).escape_default()
        ));
    }
    let used = (0..=last).filter(|&column| body.iter().chain([&header]).any(|row| !row.cell(column).is_empty()));
    let mut others = used.filter(|column| columns.iter().all(|(own, _)| own != column)).collect_vec();
    let names = others.remove(match student {
        Some(wanted) => (others.iter().position(|&column| bare(header.cell(column)).eq_ignore_ascii_case(wanted)))
            .ok_or_else(|| format!("the header on line {} has no column `{wanted}`", header.line))?,
        None if others.first().is_some_and(|&first| first < columns[0].0) => 0,
        None => return Err("its first column must name the students, unless `--student` gives another".to_owned()),
    });
    if !others.is_empty() {
        let shown = others.iter().map(|&column| match header.cell(column) {
            "" => format!("column {}", column + 1),
            heading => format!("`{}`", excerpt(heading)),
        });
        warnings.push(format!("these columns name no exercise, and are ignored: {}", shown.format(", ")));
    }
    let column = |exercise: &str| columns.iter().find(|(_, (name, _))| *name == exercise).map(|(column, _)| *column);
    let (exercises, absent): (Vec<&str>, Vec<&str>) = exercises.iter().partition(|name| column(name).is_some());
    if !absent.is_empty() {
        warnings.push(format!("these exercises have no column, and are not marked: {}", absent.join(", ")));
    }

    let (mut students, mut seen) = (Vec::new(), rustc_hash::FxHashMap::default());
    for row in &body {
        let (mut name, line) = (row.cell(names).split_whitespace().join(" "), row.line);
        let first = *seen.entry(name.clone()).or_insert(line);
        if name.is_empty() || first != line {
            let fault = if name.is_empty() { "has no name".to_owned() } else { format!("is also on line {first}") };
            name = format!("{name} (line {line})").trim_start().to_owned();
            warnings.push(format!("the student on line {line} {fault}, and is marked as `{}`", excerpt(&name)));
        }
        let answers = exercises.iter().filter_map(|name| column(name)).map(|own| row.cell(own).replace("\r\n", "\n"));
        students.push(Student { name, answers: answers.collect() });
    }
    if students.is_empty() {
        warnings.push("there is no student below the header".to_owned());
    }
    Ok(Class { exercises, students, warnings })
}
