//! Reads a problem or a sheet, with the files that a sheet takes in.

use std::fs;
use std::path::{Path, PathBuf};

use super::files::{Input, PROBLEM_LIMIT, Unreadable};
use super::warn;
use crate::language::{Source, Syntax};

/// The kind of text that was asked for, or else the one that the file's name or its preamble shows.
pub(super) fn syntax(input: &Input, text: &str, given: Option<Syntax>) -> Syntax {
    let end = input.path().and_then(Path::extension).unwrap_or_default().to_ascii_lowercase();
    given.unwrap_or(match end.to_str() {
        Some("tex" | "ltx" | "latex") => Syntax::Latex,
        Some("md" | "markdown") => Syntax::Markdown,
        _ if text.lines().any(|line| line.trim_start().starts_with("\\documentclass")) => Syntax::Latex,
        _ => Syntax::Gnomon,
    })
}

pub(super) fn read(input: &Input, given: Option<Syntax>) -> Result<Source, Unreadable> {
    let text = input.read(PROBLEM_LIMIT)?;
    let source = Source::new(&text, syntax(input, &text, given), &mut |name| open(input, name));
    if source.problem.statements.is_empty() {
        warn(&format!("{} is empty: it has no statement", input.name()));
    }
    Ok(source)
}

/// The inputs, and each file that one of them asks for, whether or not it can be had.
pub(super) fn with_parts(inputs: &[Input], given: Option<Syntax>) -> Vec<Input> {
    inputs.iter().flat_map(|input| parts(input, given)).collect()
}

fn parts(input: &Input, given: Option<Syntax>) -> Vec<Input> {
    let mut paths = vec![input.clone()];
    // A pipe can be read only once.
    if let Input::File(path) = input
        && path.is_file()
        && let Ok(text) = input.read(PROBLEM_LIMIT)
        && syntax(input, &text, given) == Syntax::Latex
    {
        Source::new(&text, Syntax::Latex, &mut |name| {
            paths.push(Input::File(beside(path, name)));
            open(input, name)
        });
    }
    paths
}

/// As LaTeX does, this tries the name with `.tex` first.
fn beside(sheet: &Path, name: &str) -> PathBuf {
    let [plain, completed] = [name, &format!("{name}.tex")].map(|name| sheet.with_file_name("").join(name));
    if !completed.is_file() && (plain.is_file() || name.ends_with(".tex")) { plain } else { completed }
}

fn open(sheet: &Input, name: &str) -> Result<(String, String), String> {
    let sheet = match sheet {
        Input::File(path) if path.as_os_str() != "-" => path,
        _ => return Err("only a sheet that is a file can take in others".to_owned()),
    };
    let path = beside(sheet, name);
    let real = confined(sheet, &path).ok_or("there is no such file within the sheet's own folder")?;
    let text = Input::File(real).read(PROBLEM_LIMIT).map_err(|fault| fault.message)?;
    Ok((path.display().to_string(), text))
}

/// Where `path` really leads, if that is a file in the folder of `owner` or beneath it.
pub(super) fn confined(owner: &Path, path: &Path) -> Option<PathBuf> {
    let folder = fs::canonicalize(Path::new(".").join(owner).with_file_name("")).ok()?;
    fs::canonicalize(path).ok().filter(|real| real.starts_with(&folder) && real.is_file())
}
