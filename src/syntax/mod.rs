//! From text to statements, and back.

mod build;
mod diagnostic;
mod notation;
mod print;
mod problem;
mod substitute;
mod term;

pub(crate) use diagnostic::*;
pub(crate) use notation::read_formula;
pub(crate) use print::{prove_text, statement_text};
pub(crate) use problem::*;
pub(crate) use substitute::*;
pub(crate) use term::*;
