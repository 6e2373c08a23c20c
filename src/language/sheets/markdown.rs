//! The exercises of a Markdown file.

use super::Document;

pub(crate) fn document(_source: &str) -> Document {
    Document::default()
}
