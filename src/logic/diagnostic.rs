//! What went wrong, where, and what to try.

use super::{Span, with_written_names};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Diagnostic {
    pub message: String,
    /// The first marks the fault itself; the rest give context.
    pub labels: Vec<Label>,
    pub help: Vec<String>,
    /// Whether the first release read the text by a documented rule, which `gnomon fmt` can write out.
    pub is_upgradable: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Label {
    pub span: Span,
    pub text: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: with_written_names(message.into()), labels: Vec::new(), help: Vec::new(), is_upgradable: false }
    }

    pub fn label(mut self, span: Span, text: impl Into<String>) -> Self {
        self.labels.push(Label { span, text: with_written_names(text.into()) });
        self
    }

    pub fn upgradable(self) -> Self {
        Self { is_upgradable: true, ..self }
    }

    pub fn help(mut self, text: impl Into<String>) -> Self {
        self.help.push(with_written_names(text.into()));
        self
    }
}
