//! Findings as people and programs read them, one file a format.

mod cases;
pub(crate) mod colour;
pub(crate) mod diagnostic;
mod drawing;
mod elide;
pub(crate) mod excerpt;
mod givens;
pub(crate) mod handout;
mod headline;
pub(crate) mod html;
pub(crate) mod json;
pub(crate) mod latex;
mod layout;
pub(crate) mod lean;
pub(crate) mod markdown;
mod notation;
mod sketch;
pub(crate) mod summary;
#[cfg(feature = "cli")]
pub(crate) mod table;
pub(crate) mod text;
mod wording;

/// The user's text with its control characters escaped, so that it cannot drive a terminal.
pub(crate) fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}

/// The same for finished lines. The escapes are JSON's, so JSON keeps its meaning.
fn printable_lines(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if is_control(c) && c != '\n' { safe += &format!("\\u{:04x}", u32::from(c)) } else { safe.push(c) }
    }
    safe
}

/// Counts the marks that change the direction of text.
fn is_control(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
