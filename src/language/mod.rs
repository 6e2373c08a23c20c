//! From text as people type it to statements. All that guesses is here.

mod argument;
mod boards;
pub(crate) mod cell;
mod condition;
mod doubts;
mod ellipsis;
mod first_values;
mod fractions;
mod games;
mod kinds;
mod layout;
mod limits;
mod locals;
mod mistakes;
mod parameters;
mod parse;
mod product;
mod quantifiers;
mod quoted;
mod read;
mod resolve;
mod scope;
mod series;
pub(crate) mod sheets;
mod source;
mod statement;
mod surface;
mod table;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use fractions::by_numerator;
pub(crate) use layout::{formatted, upgraded};
pub(crate) use parse::{Reading, parse, parse_as};
pub(crate) use quoted::{Quoted, quoted};
pub use resolve::function_names;
pub use source::Syntax;
pub(crate) use source::{Location, Source};

use crate::logic::*;
