//! Exercises as their authors wrote them. A document is cut into items, the English of each is put into the problem
//! language, and that is read as any problem is, with its places led back to the document.

pub(crate) mod english;
pub(crate) mod latex;
pub(crate) mod markdown;
mod outline;
pub(crate) mod prose;
pub(crate) mod traced;
pub(crate) mod words;

pub(crate) use traced::Traced;

use crate::logic::{Diagnostic, Span};

/// The exercises of a LaTeX or Markdown file.
#[derive(Debug, Default)]
pub(crate) struct Document {
    pub title: Option<String>,
    pub items: Vec<Item>,
    /// What is wrong with the file itself, such as a list that never ends.
    pub faults: Vec<Diagnostic>,
}

/// One exercise. Its texts are *plain*: the author's macros are expanded; comments, fonts, spacing, labels and marks
/// are gone; a reference is the number that it prints; all mathematics, displayed or not, stands between single `$`,
/// and keeps its `\\` and `&`; and a blank line ends a paragraph. Whatever else the author wrote is still there.
#[derive(Debug, Default)]
pub(crate) struct Item {
    /// `1`, `2a`, `2b`, `3`, and so on through the document.
    pub name: String,
    /// What the author's own reader sees before it, where that is not its name: `Theorem 2.1`, `(iii)`.
    pub heading: Option<String>,
    pub title: Option<String>,
    /// Its own text, without the stems and the proof.
    pub span: Span,
    /// The words that it shares with the other parts, outermost first.
    pub stems: Vec<Traced>,
    pub text: Traced,
    /// The shared words that come after the parts, innermost first.
    pub tails: Vec<Traced>,
    pub proof: Option<Traced>,
    /// Where a proof stands that it shares with other items.
    pub shared_proof: Option<Span>,
    /// Why it cannot be read, where the structure alone shows that.
    pub fault: Option<Diagnostic>,
}

/// An exercise in the problem language.
#[derive(Debug, Default)]
pub(crate) struct Translation {
    /// Its definitions and assumptions, and at least one question. None has a line break or a comment.
    pub statements: Vec<Traced>,
    /// The same with ℕ, and a whole number that has no range, starting at 1; `None` where that changes nothing.
    /// Authors differ on this, so a claim is false only if it is false here too.
    pub from_one: Option<Vec<Traced>>,
    /// The method that its words ask for, with the variable if they name one. A written proof takes its place.
    pub induction: Option<Traced>,
}
