//! What the items of a list are: exercises, instructions, or clauses of one statement.

use itertools::Itertools;

use super::context::is_mathematical;
use super::typed::with_parts;
use super::words::{Words, is_finished, sentences, tidied, without_asides};
use super::{Block, Entry, flattened, is_numeral};
use crate::language::sheets::{Item, Traced};
use crate::logic::Diagnostic;

/// The words of some blocks, without hints and marks.
pub(super) fn claim(blocks: &[Block]) -> Traced {
    tidied(&without_asides(&flattened(blocks)))
}

/// Whether a title or a label says something that a claim may need, as "for odd n" does.
pub(super) fn is_condition(text: &str) -> bool {
    let words = Words::of(text);
    let has_relation = text.contains(['=', '<', '>', '≤', '≥'])
        || ["\\ge", "\\le", "\\ne", "\\in"].iter().any(|sign| text.contains(sign));
    has_relation
        || words.has("$ n") && words.has("for when if case odd even positive is") && !words.has("first-$ first-n")
        || words.has("odd-case even-case")
}

/// Not so the instructions on handing in, nor a list of conventions.
pub(super) fn are_exercises(entries: &[Entry], lead: &str, has_numbered: bool) -> bool {
    let texts = entries.iter().map(|entry| flattened(&entry.blocks)).collect_vec();
    let lead = Words::of(lead);
    let has_mathematics = texts.iter().any(|text| is_mathematical(text));
    let clerical = "hand due submit name calculator calculators marks points pages page notes allowed attempt pdf work";
    if lead.has("instructions conventions notation rules")
        && !lead.asks()
        && !texts.iter().any(|text| Words::of(text).starts("prove show-that find"))
    {
        return false;
    }
    if entries
        .iter()
        .any(|entry| entry.heading.is_some() || entry.label.as_ref().is_some_and(|label| is_numeral(label)))
    {
        return has_mathematics || !texts.iter().any(|text| Words::of(text).has(clerical));
    }
    has_mathematics && (lead.asks() || !has_numbered || texts.iter().any(|text| Words::of(text).asks()))
}

/// Why the items of a list cannot be taken one at a time, where they are clauses of the sentence around them.
pub(super) fn joint_fault(stem: &Traced, entries: &[Entry], tail: &Traced) -> Option<Diagnostic> {
    let texts = entries.iter().map(|entry| Words::of(&claim(&entry.blocks))).collect_vec();
    let sentence = sentences(stem).pop().unwrap_or_default();
    let (last, after) = (Words::of(&sentence), Words::of(tail));
    let is_open = !is_finished(&sentence) && last.ends("such-that so-that if suppose suppose-that assume assume-that satisfying satisfies satisfy with where which by either when follows") && !last.ends("by-induction");
    let is_joint = is_open
        || last.has("equivalent one-of-the-following simultaneously conditions") && !last.has("each")
        || after.starts("then")
        || after.asks() && !Words::of(stem).asks() && !stem.is_empty()
        || texts.iter().any(|text| text.ends("or"));
    let fault = Diagnostic::new("the items of this list are clauses of one statement, which is not read");
    (is_joint && entries.len() > 1 && !texts.iter().any(Words::asks)).then(|| fault.label(entries[0].span, ""))
}

/// Gives a proof to one item, or its parts to as many items.
pub(super) fn attach(items: &mut [Item], proof: Entry) {
    if let [item] = items {
        let text = flattened(&proof.blocks);
        let text = text.slice(0..text.trim_end_matches(['∎', '□', ' ', '\n']).len());
        item.proof = item.proof.take().or(Some(text).filter(|text| text.contains(char::is_alphanumeric)));
    } else if let Ok(Block::List(parts)) = with_parts(proof.blocks.clone())
        .into_iter()
        .filter(|block| !matches!(block, Block::Text(text) if text.trim().is_empty()))
        .filter(|block| !matches!(block, Block::Hint(_)))
        .exactly_one()
        && parts.len() == items.len()
    {
        items.chunks_mut(1).zip(parts).for_each(|(item, part)| attach(item, part));
    } else {
        pass_over(items, &proof);
    }
}

/// Notes a proof of several items, in which it is not clear what belongs to each.
pub(super) fn pass_over(items: &mut [Item], proof: &Entry) {
    let text = flattened(&proof.blocks);
    let first = text.origin_of(0..text.split_whitespace().next().map_or(0, str::len));
    items.iter_mut().for_each(|item| item.shared_proof = first.filter(|_| text.contains(char::is_alphanumeric)));
}

/// A single theorem inside an exercise is its claim, and several are its parts.
pub(super) fn unnested(blocks: Vec<Block>) -> Vec<Block> {
    let is_single = blocks.iter().filter(|block| matches!(block, Block::Exercise(_))).count() == 1;
    let mut done = Vec::new();
    for block in blocks {
        match (block, done.last_mut()) {
            (Block::Exercise(entry), _) if is_single => {
                done.extend(entry.title.filter(|title| is_condition(title)).map(Block::Text));
                done.extend(unnested(entry.blocks));
            }
            (Block::Exercise(entry), _) => done.push(Block::List(vec![entry])),
            (proof @ Block::Proof(_), Some(Block::List(entries))) if entries.len() == 1 => {
                entries[0].blocks.push(proof)
            }
            (Block::List(entries), _) if entries.is_empty() => {}
            (block, _) => done.push(block),
        }
    }
    done
}
