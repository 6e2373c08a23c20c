//! How a file is divided into exercises, and the names that are local to one.

use itertools::Itertools;

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use super::{Application, Formula, Name, Range, Span, Term};

#[derive(Debug, PartialEq)]
pub(crate) struct Exercise {
    pub name: String,
    /// What the author of a sheet calls it, such as `Theorem 2.1` or `(iii)`, where that is not its name.
    pub heading: Option<String>,
    pub title: Option<String>,
    /// From its heading to its closing brace.
    pub span: Span,
}

impl Exercise {
    /// `Exercise 2b`, or `Theorem 2.1` for that heading or the name `Theorem2.1`.
    pub fn called(&self) -> String {
        let heading = self.heading.as_ref().unwrap_or(&self.name);
        let is_worded = heading.starts_with(char::is_uppercase)
            && heading.chars().skip(1).take(2).filter(|c| c.is_lowercase()).count() == 2;
        let (word, number) = heading.split_at(heading.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        match self.heading {
            Some(_) if is_worded => heading.clone(),
            None if is_worded && number.starts_with(|c: char| c.is_ascii_digit()) => format!("{word} {number}"),
            _ => format!("Exercise {heading}"),
        }
    }
}

impl Display for Exercise {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&self.called())?;
        self.title.iter().try_for_each(|title| write!(out, " ({title})"))
    }
}

/// What stands between statements, other than comments.
#[derive(Clone, Debug)]
pub(crate) struct Divider {
    pub span: Span,
    pub kind: Division,
}

#[derive(Clone, Debug)]
pub(crate) enum Division {
    Title(Arc<str>),
    Opening(Arc<Exercise>),
    Closing,
}

/// Where exercises define one name in several ways, the later definitions have this and a number after it.
/// It is never printed, and no certificate can hold it.
const APART: &str = "_`";

pub(crate) fn set_apart(name: &str, number: usize) -> Name {
    format!("{name}{APART}{number}").into()
}

/// The name as its author wrote it.
pub(crate) fn written_name(name: &str) -> &str {
    name.split_once(APART).map_or(name, |(written, _)| written)
}

/// The text, with each name in it as its author wrote it.
pub(crate) fn with_written_names(text: String) -> String {
    if !text.contains(APART) {
        return text;
    }
    let mut parts = text.split(APART);
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |text, part| match part.trim_start_matches(|c: char| c.is_ascii_digit()) {
        rest if rest.len() < part.len() => text + rest,
        _ => text + APART + part,
    })
}

/// A certificate shows that two names differ, as `a` and `a__2`. No user's name has two underscores, and the
/// alphabetical order stays the same.
pub(crate) fn with_distinct_names(certificate: &str) -> String {
    certificate.replace(APART, "__")
}

/// The text of a certificate with `a` for `a__2`, where it then reads as a new definition of `a`: that is,
/// unless an older meaning of the name is used after a newer one.
pub(crate) fn with_names_redefined(text: String) -> String {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let words = text.split(|c| !is_in_name(c)).map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit()));
    let plain = |word: &'_ str| word.split("__").next().unwrap_or(word).to_owned();
    let meanings = words.into_group_map_by(|word| plain(word));
    let is_clear = |word: &str| meanings.get(&plain(word)).is_some_and(|uses| uses.iter().dedup().all_unique());
    let respelt = text.split_inclusive(|c| !is_in_name(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_in_name(c));
        match word.rsplit_once("__") {
            Some((name, number))
                if number.parse::<usize>().is_ok()
                    && is_clear(word.trim_start_matches(|c: char| c.is_ascii_digit())) =>
            {
                format!("{name}{}", &piece[word.len()..])
            }
            _ => piece.to_owned(),
        }
    });
    respelt.collect()
}

/// New names for some of the user's constants, functions and sequences.
pub(crate) type Renaming = super::ByName<Name>;

impl Term {
    /// With no parameters: the head of a clause, a position of a game, or the last number of a board.
    pub fn called(name: &Name, arguments: impl IntoIterator<Item = Term>) -> Term {
        let arguments = arguments.into_iter().collect();
        Term::Apply(Application { name: name.clone(), arguments, parameters: Vec::new() }.into())
    }

    pub fn renamed(&self, names: &Renaming) -> Term {
        match self.map_children(&mut |child| child.renamed(names)) {
            Term::Apply(call) if let Some(name) = names.get(&call.name) => {
                Term::Apply(Application { name: name.clone(), ..(*call).clone() }.into())
            }
            other => other,
        }
    }
}

impl Formula {
    pub fn renamed(&self, names: &Renaming) -> Formula {
        self.map_terms(&mut |term| term.renamed(names))
    }
}

impl Range {
    pub fn renamed(&self, names: &Renaming) -> Range {
        let conditions = self.conditions.iter().map(|condition| condition.renamed(names)).collect();
        Range { variables: self.variables.clone(), conditions }
    }
}

/// A sum or product that was written with dots.
#[derive(Clone, Debug)]
pub(crate) struct Elision {
    pub meaning: Term,
    /// Only for printing: it has a variable called [`DOTS`].
    pub written: Term,
}

pub(crate) const DOTS: &str = "...";

/// What ends the name of a function whose arguments are printed as a subscript.
pub(crate) const SUBSCRIPT: char = '_';
