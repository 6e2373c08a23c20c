//! Plain text cut into paragraphs, sentences, words and formulas.

use std::ops::Range;

use itertools::Itertools;

use crate::language::sheets::Traced;
pub(super) use crate::language::sheets::latex::tokens::among;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{hint_assumes, tokens};

const LONGEST_HINT: usize = 1000;

/// The characters outside formulas, with the `$` that closes each.
pub(super) fn outside(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut inside = false;
    text.char_indices().filter(move |(_, character)| {
        inside ^= *character == '$';
        !inside
    })
}

pub(super) fn formulas(text: &str) -> impl Iterator<Item = &str> {
    text.split('$').skip(1).step_by(2)
}

/// The words in lower case, with `$` for a formula.
pub(super) struct Words(Vec<String>);

impl Words {
    pub fn of(text: &str) -> Self {
        let prose = text.split('$').step_by(2).join(" $ ").to_lowercase();
        let words = prose.split(|character: char| !character.is_alphanumeric() && character != '$');
        Self(words.filter(|word| !word.is_empty()).map(str::to_owned).collect())
    }

    fn is_at(&self, place: usize, phrase: &str) -> bool {
        let words = self.0.get(place..).unwrap_or_default();
        words.first().is_some_and(|first| phrase.starts_with(first))
            && phrase.split('-').eq(words.iter().take(phrase.split('-').count()))
    }

    /// Each of the `phrases` is parted from the next by a space, and has `-` between its own words.
    pub fn has(&self, phrases: &str) -> bool {
        let mut places = (0..self.0.len()).filter(|place| phrases.contains(&self.0[*place]));
        places.any(|place| phrases.split_ascii_whitespace().any(|phrase| self.is_at(place, phrase)))
    }

    pub fn starts(&self, phrases: &str) -> bool {
        phrases.split_ascii_whitespace().any(|phrase| self.is_at(0, phrase))
    }

    pub fn ends(&self, phrases: &str) -> bool {
        phrases
            .split_ascii_whitespace()
            .any(|phrase| self.is_at(self.0.len().saturating_sub(phrase.split('-').count()), phrase))
    }

    pub fn list(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    pub fn asks(&self) -> bool {
        self.has(
            "prove disprove show-that show-by show-the show-each verify find compute evaluate calculate determine simplify \
             solve deduce derive establish true-or-false decide proofs-of proof-of proof-that",
        )
    }
}

fn cut(text: &Traced, ends: impl Iterator<Item = usize>) -> Vec<Traced> {
    let ranges = [0].into_iter().chain(ends).chain([text.len()]).tuple_windows();
    ranges.map(|(start, end)| text.slice(start..end).trimmed()).filter(|piece| !piece.is_empty()).collect()
}

pub(super) fn is_finished(text: &str) -> bool {
    text.trim_end_matches(['$', ')', ']', '"', ' ', '}']).ends_with(['.', '?', '∎'])
}

/// A display between blank lines is still part of its sentence.
pub(super) fn paragraphs(text: &Traced) -> Vec<Traced> {
    let breaks = text.match_indices('\n').map(|(place, _)| place);
    let mut paragraphs: Vec<Traced> = Vec::new();
    for piece in cut(text, breaks.filter(|place| text[place + 1..].trim_start_matches(' ').starts_with('\n'))) {
        let is_word = piece.bytes().take_while(u8::is_ascii_lowercase).count() > 1 && !piece.starts_with("ii");
        match paragraphs.last_mut() {
            Some(last) if !is_finished(last) && (piece.starts_with('$') || last.ends_with('$') && is_word) => {
                last.glue("\n");
                last.append(&piece);
            }
            _ => paragraphs.push(piece),
        }
    }
    paragraphs
}

pub(super) fn sentences(text: &Traced) -> Vec<Traced> {
    let ends = outside(text).filter(|&(place, last)| {
        let is_stop = matches!(last, '.' | '?') || last == '$' && text[..place].ends_with('.');
        is_stop
            && text[place + 1..].starts_with([' ', '\n'])
            && text[place + 1..].trim_start().starts_with(|first: char| first.is_uppercase() || first == '$')
    });
    cut(text, ends.map(|(place, _)| place + 1))
}

pub(super) fn joined<'a>(pieces: impl IntoIterator<Item = &'a Traced>, glue: &str) -> Traced {
    let mut whole = Traced::default();
    for piece in pieces.into_iter().filter(|piece| !piece.is_empty()) {
        whole.glue(if whole.is_empty() { "" } else { glue });
        whole.append(piece);
    }
    whole
}

/// With single spaces between its words, and a blank line between its paragraphs.
pub(super) fn tidied(text: &Traced) -> Traced {
    let line =
        |paragraph: &Traced| joined(&cut(paragraph, paragraph.match_indices([' ', '\n']).map(|(place, _)| place)), " ");
    joined(&paragraphs(text).iter().map(line).collect_vec(), "\n\n")
}

fn is_marks(text: &str) -> bool {
    let words = Words::of(text);
    let is_figure = |word: &str| {
        word.starts_with(char::is_numeric) && among(word.trim_start_matches(char::is_numeric), "pt pts marks points")
            || word.chars().all(char::is_numeric)
    };
    let others = "mark marks point points pt pts each total bonus extra credit";
    text.contains(char::is_numeric)
        && text.contains(char::is_alphabetic)
        && words.list().iter().all(|word| is_figure(word) || among(word, others))
}

/// The hint or the marks that start at `start`.
fn aside_at(text: &Traced, start: usize, first: char) -> Option<Range<usize>> {
    (matches!(first, '(' | '[' | 'H') || first.is_numeric()).then_some(())?;
    let (before, rest) = (text[..start].trim_end(), &text[start..]);
    let is_hint = |text: &str| ["Hint", "hint", "HINT"].iter().any(|word| text.trim_start().starts_with(word));
    let after_sentence = before.is_empty() || is_finished(before);
    if let Some(closer) = [('(', ')'), ('[', ']')].iter().find(|pair| pair.0 == first).map(|pair| pair.1) {
        let mut depth = 0;
        let (end, _) =
            outside(rest).take(if is_hint(&rest[1..]) { LONGEST_HINT } else { 40 }).find(|(_, character)| {
                depth += i32::from(*character == first) - i32::from(*character == closer);
                depth == 0
            })?;
        let inner = &rest[1..end];
        let is_last = end + 1 == rest.len() && before.len() < start && (after_sentence || before.ends_with('$'));
        let is_bare = first == '[' && inner.parse::<u8>().is_ok() && (before.is_empty() || is_last);
        return (is_hint(inner) || is_marks(inner) || is_bare).then_some(start..start + end + 1);
    }
    if first == 'H' && is_hint(rest) && rest[4..].trim_start_matches(['s', ' ']).starts_with([':', '.']) {
        // A later sentence that sets a condition or a task is no longer the hint.
        let limit = outside(rest).nth(LONGEST_HINT).map_or(rest.len(), |(place, first)| place + first.len_utf8());
        let sentences = sentences(&text.slice(start..start + limit));
        let resumes = |sentence: &&Traced| {
            Words::of(sentence).starts("here throughout you-may-assume in-all in-each prove hence deduce")
        };
        let resumed = sentences.iter().skip(1).find(resumes).and_then(|sentence| rest.find(&**sentence));
        return Some(start..start + resumed.or((limit == rest.len()).then_some(limit))?);
    }
    (first.is_numeric() && after_sentence && !before.is_empty() && rest.len() < 20 && is_marks(rest))
        .then_some(start..text.len())
}

pub(super) fn assumes(hint: &Traced) -> bool {
    hint_assumes(&tokens(hint))
}

/// Without hints and marks, which are no part of a claim. A hint that may be part of it stays, for the grammar to refuse.
pub(super) fn without_asides(text: &Traced) -> Traced {
    let strip = |paragraph: &Traced| {
        let (mut kept, mut from) = (Traced::default(), 0);
        for (place, first) in outside(paragraph) {
            if place >= from
                && let Some(aside) = aside_at(paragraph, place, first)
                && !assumes(&paragraph.slice(aside.clone()))
            {
                let is_closed = paragraph[aside.end..].starts_with(['.', ',', ';', ':']);
                let end = if is_closed { paragraph[..place].trim_end().len().max(from) } else { place };
                kept.append(&paragraph.slice(from..end));
                from = aside.end + usize::from(is_closed && (kept.is_empty() || is_finished(&kept)));
            }
        }
        kept.append(&paragraph.slice(from..paragraph.len()));
        kept.trimmed()
    };
    let (mut kept, mut paragraphs) = (Vec::new(), paragraphs(text).into_iter());
    while let Some(paragraph) = paragraphs.next() {
        if among(paragraph.trim_end_matches([':', '.']), "Hint Hints") {
            kept.extend(paragraphs.next().filter(assumes).map(|hint| traced!["Hint: ", hint]));
        } else {
            kept.push(strip(&paragraph));
        }
    }
    joined(&kept, "\n\n")
}
