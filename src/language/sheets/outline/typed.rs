//! Structure that an author has typed by hand: `Exercise 3.`, `(a)` and `Proof.`

use super::words::{Words, among, is_finished, outside, paragraphs, without_asides};
use super::{Block, Entry, letter, roman};
use crate::language::sheets::Traced;

const EXERCISES: &str = "exercise problem question theorem lemma proposition corollary claim task ex q";

/// The words that open a paragraph or make a heading, such as `Theorem 2.1 (Bernoulli).`
struct Opening {
    word: String,
    has_number: bool,
    entry: Entry,
}

fn opening(text: &Traced, is_heading: bool) -> Option<Opening> {
    let word = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let rest = text[word..].strip_prefix('.').filter(|_| &text[..word] == "Ex").unwrap_or(&text[word..]);
    let rest = rest.trim_start_matches([' ', '#']);
    let number = rest.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let number = if rest.starts_with('.') { 0 } else { rest[..number].trim_end_matches('.').len() };
    let named = if number == 0 { word } else { text.len() - rest.len() + number };
    let mut end = text.len() - text[named..].trim_start_matches(' ').len();
    let mut title = None;
    if text[end..].starts_with('(') && !text[end..].starts_with("(a)") {
        let close = end + outside(&text[end..]).find(|(_, character)| *character == ')')?.0;
        title = Some(text.slice(end + 1..close)).filter(|_| !without_asides(&text.slice(end..close + 1)).is_empty());
        end = close + 1;
    }
    let after = text[end..].trim_start_matches(' ');
    let stop = after
        .chars()
        .next()
        .filter(|stop| ".:—–\n".contains(*stop) || *stop == ')' && word == 0 || *stop == '-' && is_heading);
    let rest = text.slice(text.len() - after.len() + stop.map_or(0, char::len_utf8)..text.len()).trimmed();
    let opens = stop.is_some()
        || rest.is_empty()
        || word > 0 && number > 0 && rest.starts_with(|first: char| first.is_uppercase() || "([".contains(first));
    if !opens || named == 0 || word > 0 && !text.starts_with(char::is_uppercase) {
        return None;
    }
    let mut entry = Entry { heading: Some(text[..named].to_owned()), title, span: text.origin()?, ..Entry::default() };
    if is_heading && entry.title.is_none() && !Words::of(&rest).asks() && !is_finished(&rest) {
        entry.title = Some(rest).filter(|rest| !rest.is_empty());
    } else {
        entry.blocks.push(Block::Text(rest));
    }
    Some(Opening { word: text[..word].to_lowercase(), has_number: number > 0, entry })
}

fn by_paragraph(blocks: Vec<Block>) -> Vec<Block> {
    let mut cut = Vec::new();
    for block in blocks {
        let Block::Text(text) = block else {
            cut.push(block);
            continue;
        };
        for paragraph in paragraphs(&text) {
            // A proof, or a numbered exercise, may also start on a new line.
            let opens = |place: &usize| {
                let line = paragraph[place + 1..].trim_start();
                let is_numbered = ["Exercise", "Problem", "Question"]
                    .iter()
                    .filter_map(|word| line.strip_prefix(word))
                    .any(|rest| rest.trim_start().starts_with(char::is_numeric));
                is_numbered && is_finished(&paragraph[..*place])
                    || ["Proof.", "Proof:", "Solution.", "Solution:"].iter().any(|word| line.starts_with(word))
            };
            let mut start = 0;
            let lines = outside(&paragraph).filter(|(_, character)| *character == '\n').map(|(place, _)| place);
            for end in lines.filter(opens).chain([paragraph.len()]) {
                cut.push(Block::Text(paragraph.slice(start..end).trimmed()));
                start = end;
            }
        }
    }
    cut
}

/// Gathers what follows each typed opening into its exercise, proof or definition. Only proofs open inside an exercise.
pub(super) fn gathered(blocks: Vec<Block>, in_exercise: bool) -> Vec<Block> {
    let mut done = Vec::new();
    // The level of the heading that opened the last block, while that is still open.
    let mut open: Option<usize> = None;
    for block in by_paragraph(blocks) {
        let (text, level) = match &block {
            Block::Text(text) => (Some(text), usize::MAX),
            Block::Heading(level, text) => (Some(text), *level),
            _ => (None, usize::MAX),
        };
        let is_heading = level < usize::MAX;
        let is_inner = open.is_some_and(|outer| outer < level) && matches!(done.last(), Some(Block::Exercise(_)));
        let opened = text.and_then(|text| opening(text, is_heading)).and_then(|Opening { word, has_number, entry }| match &*word {
            "proof" | "solution" | "answer" => Some(Block::Proof(entry)),
            "hint" | "hints" if is_heading => Some(Block::Hint(entry.blocks)),
            _ if in_exercise || is_inner && !has_number => None,
            "definition" | "notation" => Some(Block::Definition(entry.blocks)),
            "remark" | "example" => Some(Block::Aside(entry.blocks)),
            "" if !is_heading && open.is_none_or(|_| matches!(done.last(), Some(Block::Exercise(last)) if last.heading.as_ref().is_some_and(|heading| heading.starts_with(char::is_numeric)))) => Some(Block::Exercise(entry)),
            _ => (among(&word, EXERCISES) && (has_number || word.len() > 2)).then_some(Block::Exercise(entry)),
        });
        if let Some(opened) = opened {
            open = Some(level).filter(|_| !text.is_some_and(|text| text.ends_with(['∎', '□'])));
            done.push(opened);
            continue;
        }
        if is_heading && is_inner && text.is_some_and(|text| among(&text.to_lowercase(), "question problem statement"))
        {
            continue;
        }
        let in_aside = matches!(done.last(), Some(Block::Definition(_) | Block::Aside(_)));
        let is_apart = matches!(block, Block::Exercise(_) | Block::Proof(_))
            || in_aside && open == Some(usize::MAX) && !matches!(block, Block::Text(_));
        open = open.filter(|outer| !is_apart && (!is_heading || *outer < level));
        let ends = text.is_some_and(|text| text.ends_with(['∎', '□']));
        match done.last_mut().filter(|_| open.is_some()) {
            Some(Block::Exercise(entry) | Block::Proof(entry)) => entry.blocks.push(block),
            Some(Block::Hint(blocks)) => blocks.push(block),
            Some(Block::Definition(blocks) | Block::Aside(blocks))
                if open != Some(usize::MAX)
                    || blocks.iter().all(|block| matches!(block, Block::Text(text) if text.is_empty())) =>
            {
                blocks.push(block)
            }
            _ => {
                open = None;
                done.push(block);
            }
        }
        open = open.filter(|_| !ends);
    }
    done
}

/// Where the label with this `numeral` stands in `text`, at or after `from`.
fn label_in(text: &str, from: usize, numeral: &str) -> Option<(usize, usize)> {
    let forms = [format!("({numeral})"), format!("{numeral})"), format!("{numeral}.")];
    outside(&text[from..]).map(|(place, _)| from + place).find_map(|place| {
        let form = forms.iter().find(|form| text[place..].starts_with(*form))?;
        let (before, end) = (text[..place].trim_end_matches(' '), place + form.len());
        let starts_line = before.is_empty() || before.ends_with('\n');
        let follows = form.starts_with('(')
            && before.len() < place
            && (before.ends_with([':', ';', '.', ',', '?', '$'])
                || [" that", "Prove", "Find", "Compute", "Evaluate"].iter().any(|word| before.ends_with(word)));
        ((starts_line || follows) && (end == text.len() || text[end..].starts_with([' ', '\n'])))
            .then_some((place, end))
    })
}

/// Makes a list of `(a) ... (b) ...`, if there are at least two.
pub(super) fn with_parts(blocks: Vec<Block>) -> Vec<Block> {
    let cut = |numeral: fn(usize) -> String| {
        let (mut before, mut parts) = (Vec::new(), Vec::<Entry>::new());
        for block in &blocks {
            let mut from = 0;
            if let Block::Text(text) = block {
                while let Some((start, end)) = label_in(text, from, &numeral(parts.len() + 1)) {
                    parts
                        .last_mut()
                        .map_or(&mut before, |part| &mut part.blocks)
                        .push(Block::Text(text.slice(from..start)));
                    let span = text.origin_of(start..end).unwrap_or_default();
                    parts.push(Entry { heading: Some(text[start..end].to_owned()), span, ..Entry::default() });
                    from = end;
                }
            }
            let rest =
                if let Block::Text(text) = block { Block::Text(text.slice(from..text.len())) } else { block.clone() };
            parts.last_mut().map_or(&mut before, |part| &mut part.blocks).push(rest);
        }
        let (last, earlier) = parts.split_last_mut().filter(|(_, earlier)| !earlier.is_empty())?;
        // Nothing shows where the last part ends, so a later paragraph that asks nothing is taken to be about them all.
        let have_proofs = earlier.iter().flat_map(|part| &part.blocks).any(|block| matches!(block, Block::Proof(_)));
        let is_shared = |block: &Block| match block {
            Block::Text(text) => !text.starts_with('$') && !have_proofs && !Words::of(text).asks(),
            Block::Proof(_) => !have_proofs,
            _ => false,
        };
        let shared = last.blocks.iter().skip(1).position(is_shared).map_or(last.blocks.len(), |place| place + 1);
        let after = last.blocks.split_off(shared);
        before.push(Block::List(parts));
        before.extend(after);
        Some(before)
    };
    cut(letter).or_else(|| cut(roman)).unwrap_or(blocks)
}
