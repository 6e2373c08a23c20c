//! Mathematics that a comment has between dollar signs.

use itertools::Either;

use super::doubts::check_supported;
use super::read::read;
use super::resolve::Resolver;
use super::scope::{Kind, Scope};
use super::surface::Form;
use super::{Elision, Formula, Names, Problem, Reading, Term};

pub(crate) struct Quoted {
    pub value: Either<Formula, Term>,
    pub elisions: Vec<Elision>,
    pub subscripted: Names,
}

/// `None` unless all of `text` is a formula or a term. It may use what `problem` defines.
pub(crate) fn quoted(text: &str, problem: &Problem) -> Option<Quoted> {
    if text.contains('#') || text.ends_with(['.', ';']) {
        return None;
    }
    let source = format!("compute ${text}$");
    let [chunk] = <[_; 1]>::try_from(read(&source, &[], Reading::Current).pop()?).ok()?;
    let mut scope = Scope::default();
    for word in text.split(|c: char| !c.is_ascii_alphabetic()) {
        let arity = problem.definitions.get(word).map(|definition| definition.clauses[0].patterns.len());
        if let Some(arity @ 1..) = arity.or(problem.sequences.get(word).map(|kind| kind.is_indexed.into())) {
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
