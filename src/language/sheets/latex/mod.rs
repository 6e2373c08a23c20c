//! The exercises of a LaTeX file.

mod blocks;
mod environments;
mod formulas;
mod macros;
mod text;
pub(super) mod tokens;

use self::tokens::{Token, tokens};
use super::{Document, Traced, outline};
use crate::logic::{Diagnostic, Span};

const LONGEST_SHEET: usize = 1_000_000;

/// The text of a sheet: its own file, and after that each file that it takes in.
pub(crate) trait Files {
    /// All the text so far.
    fn text(&self) -> &str;
    /// Where in the text the file of an `\input` stands, once it has been added; or why it cannot be had.
    fn input(&mut self, name: &str) -> Result<Span, String>;
}

/// A text that takes in no other.
pub(crate) struct Alone<'a>(pub &'a str);

impl Files for Alone<'_> {
    fn text(&self) -> &str {
        self.0
    }

    fn input(&mut self, name: &str) -> Result<Span, String> {
        Err(format!("`{name}` cannot be taken in here"))
    }
}

/// `main` is the sheet's own file.
pub(crate) fn document(files: &mut dyn Files, main: Span) -> Document {
    let tokens = tokens(files.text(), main);
    document_of(files, tokens)
}

pub(super) fn document_of(files: &mut dyn Files, tokens: Vec<Token>) -> Document {
    let tokens = macros::expanded(files, tokens);
    if let Some(beyond) = tokens.get(LONGEST_SHEET) {
        let fault = Diagnostic::new(format!("the sheet passes the limit of {LONGEST_SHEET} characters and commands"));
        return Document {
            faults: vec![fault.label(beyond.span, "").help("work it a chapter at a time")],
            ..Document::default()
        };
    }
    let read = blocks::read(&tokens);
    let mut document = outline::document(read.blocks);
    document.title = read.title.or(document.title);
    document.faults.splice(0..0, read.faults);
    document
}

/// A passage with no preamble, such as a student's answer, as plain text in the sense of `Item`.
pub(crate) fn plain(source: &str, span: Span) -> Result<Traced, Diagnostic> {
    let read = blocks::read(&macros::expanded(&mut Alone(source), tokens(source, span)));
    match outline::fault_in(&read.blocks).or(read.faults.first()) {
        Some(fault) => Err(fault.clone()),
        None => Ok(outline::flattened(&read.blocks)),
    }
}
