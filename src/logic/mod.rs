//! Terms, formulas and statements; printed as a textbook would, and read and written in the exact notation.

mod build;
mod by_name;
mod diagnostic;
mod exact;
mod forms;
mod games;
mod letters;
mod limits;
mod listing;
mod names;
mod notation;
mod print;
mod problem;
mod proof;
mod rounded;
mod sheet;
mod statements;
mod substitute;
mod term;

pub(crate) use by_name::{ByName, Names};
pub(crate) use diagnostic::*;
pub(crate) use forms::{Binding, Filtered};
pub(crate) use games::*;
pub(crate) use letters::*;
pub(crate) use limits::{Fate, Fated, THRESHOLD};
pub(crate) use listing::Listing;
pub(crate) use notation::{NU, read_formula};
pub(crate) use print::{chains, looks_like_exponent};
pub(crate) use problem::*;
pub(crate) use proof::*;
pub(crate) use rounded::Rounded;
pub(crate) use sheet::*;
pub(crate) use statements::{content_text, find_text, for_clause, prove_text, sequences_text, statement_text};
pub(crate) use substitute::*;
pub(crate) use term::*;
