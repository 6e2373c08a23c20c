//! From the outline of a document to its exercises, each with all the words that bear on it.

mod context;
mod items;
mod lists;
#[cfg(test)]
mod tests;
mod typed;
mod words;

pub(super) use items::document;

use self::words::{assumes, is_finished, tidied};
use super::Traced;
use crate::logic::{Diagnostic, Span};

#[derive(Clone, Debug)]
pub(super) enum Block {
    Text(Traced),
    /// With its level, which is least for the largest.
    Heading(usize, Traced),
    List(Vec<Entry>),
    Exercise(Entry),
    Proof(Entry),
    Definition(Vec<Block>),
    /// What is assumed from here on.
    Convention(Vec<Block>),
    /// A remark or an example.
    Aside(Vec<Block>),
    Hint(Vec<Block>),
    /// Words at the end of an item that are for the items after it.
    Interlude(Traced),
    Figure(Span),
    Fault(Diagnostic),
}

/// An item of a list, or an environment.
#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    /// The number that it prints, if it has one.
    pub heading: Option<String>,
    /// What the author has put in place of a number.
    pub label: Option<Traced>,
    pub title: Option<Traced>,
    /// Where it opens.
    pub span: Span,
    pub blocks: Vec<Block>,
}

pub(super) fn letter(number: usize) -> String {
    let place = number.saturating_sub(1);
    let last = char::from(b'a' + (place % 26) as u8);
    if place < 26 { last.into() } else { format!("{}{last}", letter(place / 26)) }
}

pub(super) fn roman(number: usize) -> String {
    let units = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];
    if number < 40 { "x".repeat(number / 10) + units[number % 10] } else { number.to_string() }
}

pub(super) fn fault_in(blocks: &[Block]) -> Option<&Diagnostic> {
    blocks.iter().find_map(|block| match block {
        Block::Fault(fault) => Some(fault),
        Block::List(entries) => entries.iter().find_map(|entry| fault_in(&entry.blocks)),
        Block::Exercise(Entry { blocks, .. })
        | Block::Proof(Entry { blocks, .. })
        | Block::Definition(blocks)
        | Block::Convention(blocks)
        | Block::Aside(blocks) => fault_in(blocks),
        _ => None,
    })
}

/// All the words of some blocks. A figure or a fault leaves a word that no grammar reads.
pub(super) fn flattened(blocks: &[Block]) -> Traced {
    fn add(blocks: &[Block], whole: &mut Traced) {
        for block in blocks {
            match block {
                Block::Text(text) | Block::Heading(_, text) | Block::Interlude(text) => whole.append(text),
                Block::List(entries) => {
                    for entry in entries {
                        whole.glue("\n\n");
                        if let Some(label) = entry.label.as_ref().filter(|label| !is_numeral(label)) {
                            whole.append(label);
                            whole.glue(if is_finished(label) || label.ends_with(':') { " " } else { ": " });
                        }
                        add(&entry.blocks, whole);
                    }
                }
                Block::Exercise(Entry { blocks, .. })
                | Block::Proof(Entry { blocks, .. })
                | Block::Definition(blocks)
                | Block::Convention(blocks)
                | Block::Aside(blocks) => add(blocks, whole),
                Block::Hint(blocks) => {
                    if let Some(hint) = Some(flattened(blocks)).filter(assumes) {
                        whole.glue("Hint: ");
                        whole.append(&hint);
                    }
                }
                Block::Figure(span) => whole.push("\\figure", *span),
                Block::Fault(fault) => {
                    whole.push("\\unreadable", fault.labels.first().map(|label| label.span).unwrap_or_default())
                }
            }
            whole.glue("\n\n");
        }
    }
    let mut whole = Traced::default();
    add(blocks, &mut whole);
    tidied(&whole)
}

/// Whether a label is only such as `3.`, `(b)` or `iv)`.
fn is_numeral(label: &str) -> bool {
    let bare = label.trim_matches(|end: char| !end.is_alphanumeric() && end != '$');
    bare.len() <= 1 || bare.chars().all(|character| character.is_numeric() || "ivx.".contains(character))
}
