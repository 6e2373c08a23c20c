//! Text put together from pieces of a source, each byte of which knows where it came from.

use std::ops::{Deref, Range};

use crate::logic::Span;

#[derive(Clone, Debug, Default)]
pub(crate) struct Traced {
    text: String,
    /// For each byte, the whole characters of the source that gave rise to it.
    origins: Vec<Span>,
}

impl Traced {
    /// A stretch of `source` as it stands.
    pub fn quoting(source: &str, span: Span) -> Self {
        let mut traced = Self::default();
        for (offset, character) in source[span.start..span.end].char_indices() {
            let start = span.start + offset;
            traced.push(character.encode_utf8(&mut [0; 4]), Span { start, end: start + character.len_utf8() });
        }
        traced
    }

    /// Our own words for what stands at `origin`.
    pub fn saying(text: &str, origin: Span) -> Self {
        Self { text: text.to_owned(), origins: vec![origin; text.len()] }
    }

    pub fn push(&mut self, text: &str, origin: Span) {
        self.text.push_str(text);
        self.origins.resize(self.text.len(), origin);
    }

    /// Adds words that stand for nothing in the source, such as a keyword or a bracket.
    pub fn glue(&mut self, text: &str) {
        self.push(text, Span::default());
    }

    pub fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.origins.extend(&other.origins);
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].to_owned(), origins: self.origins[range].to_vec() }
    }

    pub fn trimmed(&self) -> Self {
        let start = self.len() - self.trim_start().len();
        self.slice(start..start + self.trim().len())
    }

    /// The least stretch of the source that holds all that gave rise to these bytes; `None` if they are all glue.
    pub fn origin_of(&self, range: Range<usize>) -> Option<Span> {
        let origins = self.origins.get(range)?.iter().filter(|origin| origin.start < origin.end).copied();
        origins.reduce(|a, b| Span { start: a.start.min(b.start), end: a.end.max(b.end) })
    }

    pub fn origin(&self) -> Option<Span> {
        self.origin_of(0..self.len())
    }
}

impl Deref for Traced {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

/// What a `traced!` is made of: a string is glue.
pub(crate) trait Piece {
    fn add_to(&self, traced: &mut Traced);
}

impl Piece for str {
    fn add_to(&self, traced: &mut Traced) {
        traced.glue(self);
    }
}

impl Piece for Traced {
    fn add_to(&self, traced: &mut Traced) {
        traced.append(self);
    }
}

/// `traced!["prove ", claim, " for ", range]`
macro_rules! traced {
    ($($piece:expr),* $(,)?) => {{
        use $crate::language::sheets::traced::Piece as _;
        let mut whole = $crate::language::sheets::Traced::default();
        $($piece.add_to(&mut whole);)*
        whole
    }};
}
pub(crate) use traced;
