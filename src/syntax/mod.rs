//! From text to statements, and back.

mod argument;
mod build;
mod condition;
mod diagnostic;
mod ellipsis;
mod layout;
mod mistakes;
mod notation;
mod parameters;
mod parse;
mod print;
mod problem;
mod product;
mod proof;
mod read;
mod resolve;
mod scope;
mod series;
mod statement;
mod substitute;
mod surface;
mod table;
mod term;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use diagnostic::*;
pub(crate) use layout::formatted;
pub(crate) use notation::read_formula;
pub(crate) use parse::parse;
pub(crate) use print::{chains, prove_text, sequences_text, statement_text};
pub(crate) use problem::*;
pub(crate) use proof::*;
pub(crate) use resolve::is_variable;
pub(crate) use substitute::*;
pub(crate) use term::*;
