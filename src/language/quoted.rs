//! Mathematics that a comment has between dollar signs.

use itertools::{Either, Itertools};

use super::doubts::check_supported;
use super::mistakes::KEYWORDS;
use super::read::read;
use super::resolve::Resolver;
use super::scope::{Kind, Scope};
use super::surface::Form;
use super::{Elision, Formula, Names, Problem, Reading, Term};
use crate::logic::GREEK;

pub(crate) struct Quoted {
    pub value: Either<Formula, Term>,
    pub elisions: Vec<Elision>,
    pub subscripted: Names,
}

/// `None` unless all of `text` is a formula or a term. It may use what `problem` defines. It is only to be printed, so
/// it may also apply or subscript a letter that has no definition, and run letters together as LaTeX does.
pub(crate) fn quoted(text: &str, problem: &Problem) -> Option<Quoted> {
    if text.contains('#') || text.ends_with(['.', ';']) {
        return None;
    }
    let spaced = with_letters_apart(text);
    let readings = [(text, "_"), (text, "_("), (&spaced, "_"), (&spaced, "_(")];
    readings.into_iter().find_map(|(text, openings)| reading(text, problem, openings))
}

/// `2a b` for `2ab`. A longer word, a keyword, a command and the name of a function stay whole.
fn with_letters_apart(text: &str) -> String {
    let runs = text.chars().chunk_by(|&c| c.is_ascii_alphabetic() || c == '\\' || c == '(');
    let apart = |run: String| {
        let is_word =
            KEYWORDS.contains(&&*run) || ["or", "is", "in", "odd", "ell"].contains(&&*run) || GREEK.contains(&&*run);
        if run.len() <= 3 && !is_word && !run.contains(['\\', '(']) { run.chars().join(" ") } else { run }
    };
    runs.into_iter().map(|(is_letters, run)| if is_letters { apart(run.collect()) } else { run.collect() }).collect()
}

/// The number of arguments of `letter`, if one of `openings` follows it wherever it stands in `text`.
fn arity_in(text: &str, letter: &str, openings: &str) -> Option<usize> {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let places = text.match_indices(letter).map(|(at, _)| (&text[..at], &text[at + letter.len()..]));
    let alone = places.filter(|(before, after)| !before.ends_with(is_letter) && !after.starts_with(is_letter));
    let uses = Vec::from_iter(alone.map(|(_, after)| after));
    let mut depth = 0;
    let mut inside = uses.first()?.chars().map_while(|c| {
        depth += i32::from("({".contains(c)) - i32::from(")}".contains(c));
        (depth > 0).then_some(c == ',' && depth == 1)
    });
    let is_applied = uses.iter().all(|after| after.starts_with(|c| openings.contains(c)));
    (letter.len() == 1 && is_applied).then(|| 1 + inside.by_ref().filter(|&is_comma| is_comma).count())
}

fn reading(text: &str, problem: &Problem, openings: &str) -> Option<Quoted> {
    let source = format!("compute ${text}$");
    let [chunk] = <[_; 1]>::try_from(read(&source, &[], Reading::Current).pop()?).ok()?;
    let mut scope = Scope::default();
    for word in text.split(|c: char| !c.is_ascii_alphabetic()) {
        let arity = problem.definitions.get(word).map(|definition| definition.clauses[0].patterns.len());
        let arity = arity.or(problem.sequences.get(word).map(|kind| kind.is_indexed.into()));
        // With a subscript these are built in.
        let is_free = !["", "F", "L", "H"].contains(&word) || (!word.is_empty() && openings != "_");
        if let Some(arity @ 1..) = arity.or_else(|| is_free.then(|| arity_in(text, word, openings))?) {
            scope.enter(word, Kind::Function(arity), chunk.span);
        }
    }
    check_supported(&source, chunk.span, &scope).ok()?;
    let surface = chunk.surface.ok()?;
    let Form::Compute(expression) = &surface.form else { return None };
    let mut resolver = Resolver::new(&source, &scope, &surface);
    let value = match resolver.term(expression) {
        Ok(term) => Either::Right(term),
        Err(_) => Either::Left(resolver.formula(expression).ok()?),
    };
    Some(Quoted { value, elisions: resolver.mentions.elisions, subscripted: resolver.mentions.subscripted })
}
