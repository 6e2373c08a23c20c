//! Terms and formulas from text, for tests. The text may start with `let` clauses and games; the
//! expression is then its last line.

use super::{Content, Formula, Term, parse};

fn read(keyword: &str, text: &str) -> Content {
    let (definitions, expression) = text.rsplit_once('\n').unwrap_or(("", text));
    let statement = parse(&format!("{definitions}\n{keyword} {expression}")).statements.pop().unwrap();
    statement.content.unwrap_or_else(|error| panic!("cannot read `{text}`: {}", error.message))
}

pub(crate) fn term(text: &str) -> Term {
    let Content::Derive { term, .. } = read("derive", text) else { panic!("`{text}` is not one term") };
    term
}

pub(crate) fn formula(text: &str) -> Formula {
    let Content::Prove { claim, .. } = read("prove", text) else { panic!("`{text}` is not one formula") };
    claim
}
