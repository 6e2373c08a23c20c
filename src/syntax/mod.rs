//! From text to statements, and back.

mod argument;
mod build;
mod condition;
mod diagnostic;
mod doubts;
mod ellipsis;
mod exact;
mod fractions;
mod kinds;
mod layout;
mod mistakes;
mod names;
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
pub(crate) use fractions::by_numerator;
pub(crate) use kinds::is_whole_letter;
pub(crate) use layout::{formatted, upgraded};
pub(crate) use notation::read_formula;
pub(crate) use parse::{Reading, parse, parse_as};
pub(crate) use print::{chains, content_text, prove_text, sequences_text, statement_text};
pub(crate) use problem::*;
pub(crate) use proof::*;
pub(crate) use resolve::is_variable;
pub(crate) use substitute::*;
pub(crate) use term::*;
