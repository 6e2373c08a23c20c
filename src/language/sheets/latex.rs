//! The exercises of a LaTeX file.

use super::{Document, Traced};
use crate::logic::{Diagnostic, Span};

/// The text of a sheet: its own file, and after that each file that it takes in.
pub(crate) trait Files {
    /// All the text so far.
    fn text(&self) -> &str;
    /// Where in the text the file of an `\input` stands, once it has been added; or why it cannot be had.
    fn input(&mut self, name: &str) -> Result<Span, String>;
}

/// `main` is the sheet's own file.
pub(crate) fn document(_files: &mut dyn Files, _main: Span) -> Document {
    Document::default()
}

/// A passage with no preamble, such as a student's answer, as plain text in the sense of `Item`.
pub(crate) fn plain(source: &str, span: Span) -> Result<Traced, Diagnostic> {
    Ok(Traced::quoting(source, span))
}
