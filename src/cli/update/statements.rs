//! Markers that hold a statement, or name an exercise.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::markers::Markup;
use crate::backstop::Work;
use crate::cli::files::Input;
use crate::cli::sheets;
use crate::engine::{Finding, Verdict};
use crate::language::{Source, Syntax};
use crate::logic::Content;
use crate::output::excerpt;

fn work(source: Source) -> Work {
    Work::of(source.into(), crate::Options { working: false, ..Default::default() })
}

/// Why a finding cannot be printed, unless it is proved.
fn require_proof(finding: &Finding) -> Result<(), String> {
    let subject = match &finding.row {
        Some(row) => format!("the row {}", row.point().map(|(name, value)| format!("{name} = {value}")).join(", ")),
        None => format!("`{}`", finding.statement().split_whitespace().join(" ")),
    };
    let cause = finding.message().unwrap_or("it is false or undefined at some point of its range");
    match finding.verdict() {
        Verdict::Proved => Ok(()),
        Verdict::Error => Err(format!("{subject} has an error: {cause}")),
        _ => Err(format!("{subject} is not proved: {cause}")),
    }
}

/// The tables and formulas among proved findings.
fn set<'a>(findings: impl Iterator<Item = &'a Finding>, markup: Markup) -> Result<String, String> {
    let shown = findings.filter(|x| matches!(x.content, Some(Content::Derive { .. } | Content::Compute(_))));
    let shown = shown.collect_vec();
    if shown.is_empty() {
        return Err("this marker leads to no `table`, `derive` or `compute` statement".to_owned());
    }
    let statements = shown.chunk_by(|_, next| next.row.as_ref().is_some_and(|row| row.place > 0));
    match markup {
        Markup::Markdown => Ok(statements.map(excerpt::markdown).join("\n")),
        Markup::Latex => statements.map(|rows| excerpt::latex(rows).map_err(|error| error.to_string())).collect(),
    }
}

pub(super) fn statement(text: &str, markup: Markup) -> Result<String, String> {
    let proved = work(Source::alone(text, Syntax::Gnomon)).map(|finding| require_proof(&finding).map(|()| finding));
    set(proved.collect::<Result<Vec<_>, _>>()?.iter(), markup)
}

/// The problem files beside a document. Each is worked once, however many markers name it.
pub(super) struct Problems<'a> {
    document: &'a Path,
    worked: HashMap<PathBuf, Vec<Finding>>,
}

impl<'a> Problems<'a> {
    pub fn beside(document: &'a Path) -> Self {
        Self { document, worked: HashMap::new() }
    }

    pub fn exercise(&mut self, name: &str, file: &str, markup: Markup) -> Result<String, String> {
        let path = sheets::confined(self.document, &self.document.with_file_name("").join(file))
            .ok_or_else(|| format!("there is no file {file} within the document's own folder"))?;
        let findings = match self.worked.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let source = sheets::read(&Input::File(new.key().clone()), None).map_err(|fault| fault.message)?;
                new.insert(work(source).collect())
            }
        };
        let own = findings.iter().filter(|finding| finding.exercise() == Some(name)).collect_vec();
        if own.is_empty() {
            return Err(format!("{file} has no exercise {name}"));
        }
        own.iter().try_for_each(|x| require_proof(x).map_err(|cause| format!("{file}:{}: {cause}", x.line())))?;
        set(own.into_iter(), markup)
    }
}
