//! Findings as people and programs read them, one file a format.

pub(crate) mod diagnostic;
mod elide;
mod headline;
pub(crate) mod json;
mod latex;
pub(crate) mod summary;
pub(crate) mod table;
pub(crate) mod text;

/// The user's text with its control characters escaped, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}
