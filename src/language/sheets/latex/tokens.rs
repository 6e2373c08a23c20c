//! LaTeX's tokens, without comments and verbatim text.

use std::rc::Rc;

use crate::logic::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind {
    Char(char),
    Command(Rc<str>),
    Begin(Rc<str>),
    End(Rc<str>),
    Open,
    Close,
    Dollar,
    Hash,
    /// White space, with the end of a line in it or not.
    Space(char),
    Paragraph,
    /// Why what stood here cannot be read.
    Fault(Rc<str>),
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub kind: Kind,
    pub span: Span,
    /// How many macros were expanded, one inside another, to give it.
    pub depth: u8,
}

impl Token {
    pub fn new(kind: Kind, span: Span) -> Self {
        Self { kind, span, depth: 0 }
    }

    pub fn command(&self) -> Option<&str> {
        if let Kind::Command(name) = &self.kind { Some(name) } else { None }
    }

    pub fn is_space(&self) -> bool {
        matches!(self.kind, Kind::Space(_))
    }

    pub fn spelling(&self) -> String {
        match &self.kind {
            Kind::Char(character) => character.to_string(),
            Kind::Command(name) => format!("\\{name}"),
            Kind::Begin(name) => format!("\\begin{{{name}}}"),
            Kind::End(name) => format!("\\end{{{name}}}"),
            Kind::Open => "{".into(),
            Kind::Close => "}".into(),
            Kind::Dollar => "$".into(),
            Kind::Hash => "#".into(),
            Kind::Space(_) | Kind::Paragraph => " ".into(),
            Kind::Fault(_) => "?".into(),
        }
    }
}

pub(super) fn spelling(tokens: &[Token]) -> String {
    tokens.iter().map(Token::spelling).collect::<String>().trim().to_owned()
}

/// Whether `word` is among the `words`, which are parted by spaces.
pub(crate) fn among(word: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|other| other == word)
}

pub(crate) fn tokens(source: &str, within: Span) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::new();
    let mut start = within.start;
    let mut line_is_blank = true;
    while let Some(first) = source[start..within.end].chars().next() {
        let rest = &source[start..within.end];
        let (kind, length) = match first {
            '\\' => command(rest),
            '%' => (None, rest.find(['\n', '\r']).map_or(rest.len(), |end| end + line_end(&rest[end..]))),
            '\n' | '\r' => (Some(if line_is_blank { Kind::Paragraph } else { Kind::Space('\n') }), line_end(rest)),
            '{' => (Some(Kind::Open), 1),
            '}' => (Some(Kind::Close), 1),
            '$' => (Some(Kind::Dollar), 1),
            '#' => (Some(Kind::Hash), 1),
            '~' => (Some(Kind::Command(" ".into())), 1),
            _ => (character(first).filter(|kind| !(line_is_blank && *kind == Kind::Space(' '))), first.len_utf8()),
        };
        line_is_blank = matches!(first, '%' | '\n' | '\r') || line_is_blank && kind.is_none();
        tokens.extend(kind.map(|kind| Token::new(kind, Span { start, end: start + length })));
        start += length;
    }
    tokens
}

/// A character with no meaning to TeX; `None` if it prints nothing.
pub(crate) fn character(character: char) -> Option<Kind> {
    match character {
        '\u{feff}' | '\u{200b}' | '\u{ad}' => None,
        '‘' | '’' => Some(Kind::Char('\'')),
        '“' | '”' => Some(Kind::Char('"')),
        '\n' => Some(Kind::Space('\n')),
        _ if character.is_whitespace() => Some(Kind::Space(' ')),
        _ => Some(Kind::Char(character)),
    }
}

fn line_end(text: &str) -> usize {
    if text.starts_with("\r\n") { 2 } else { 1 }
}

/// The token at a backslash, and its length. Verbatim text leaves its command, so that it is not passed over.
fn command(text: &str) -> (Option<Kind>, usize) {
    let letters = text[1..].bytes().take_while(u8::is_ascii_alphabetic).count();
    let (name, rest) = text[1..].split_at(letters);
    let whole = |length| (Some(Kind::Command(name.into())), length);
    match (name, rest.chars().next()) {
        ("", Some(symbol)) if !symbol.is_whitespace() => {
            (Some(Kind::Command(symbol.to_string().into())), 1 + symbol.len_utf8())
        }
        ("", _) => (Some(Kind::Command(" ".into())), 1),
        ("verb", Some(mark)) if mark.is_ascii() => {
            let length = rest[1..].find([mark, '\n']).map_or(rest.len(), |end| end + 2);
            whole(1 + letters + length)
        }
        ("begin" | "end", _) => {
            let Some(inner) = rest.trim_start_matches(' ').strip_prefix('{') else { return whole(1 + letters) };
            let end = inner.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"*-_@ ".contains(byte)).count();
            let Some(after) = inner[end..].strip_prefix('}') else { return whole(1 + letters) };
            let (environment, length) = (inner[..end].trim(), text.len() - after.len());
            if name == "end" {
                return (Some(Kind::End(environment.into())), length);
            }
            if !among(environment, "comment verbatim verbatim* Verbatim lstlisting minted filecontents filecontents*") {
                return (Some(Kind::Begin(environment.into())), length);
            }
            let closer = format!("\\end{{{environment}}}");
            match after.find(&closer) {
                Some(end) => {
                    ((environment != "comment").then(|| Kind::Command("verb".into())), length + end + closer.len())
                }
                None => (Some(Kind::Fault(format!("this `{environment}` never ends").into())), text.len()),
            }
        }
        _ => whole(1 + letters),
    }
}

/// Makes a fault of each brace that has no partner.
pub(super) fn balance(tokens: &mut [Token]) {
    let mut open = Vec::new();
    for (place, token) in tokens.iter_mut().enumerate() {
        match token.kind {
            Kind::Open => open.push(place),
            Kind::Close if open.pop().is_none() => token.kind = Kind::Fault("this `}` closes nothing".into()),
            _ => {}
        }
    }
    for place in open {
        tokens[place].kind = Kind::Fault("this `{` is never closed".into());
    }
}

/// How many tokens come before the first, outside braces, that `ends`; `None` if the group that they are in ends first.
pub(super) fn length_until<'a>(tokens: impl Iterator<Item = &'a Token>, ends: impl Fn(&Kind) -> bool) -> Option<usize> {
    let mut depth = 0_usize;
    for (place, token) in tokens.enumerate() {
        match &token.kind {
            kind if depth == 0 && ends(kind) => return Some(place),
            Kind::Open => depth += 1,
            Kind::Close => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}

/// The most tokens between the brackets of an optional argument.
pub(super) const LONGEST_OPTION: usize = 500;

/// Tokens whose braces are balanced, taken from the front.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a>(pub &'a [Token]);

impl<'a> Cursor<'a> {
    pub fn take(&mut self, count: usize) -> &'a [Token] {
        let taken;
        (taken, self.0) = self.0.split_at(count.min(self.0.len()));
        taken
    }

    pub fn next(&mut self) -> Option<&'a Token> {
        self.take(1).first()
    }

    pub fn after_spaces(mut self) -> Self {
        self.take(self.0.iter().take_while(|token| token.is_space()).count());
        self
    }

    pub fn eat(&mut self, kind: &Kind) -> bool {
        self.0.first().is_some_and(|token| token.kind == *kind) && self.next().is_some()
    }

    fn between(&mut self, open: &Kind, close: &Kind, most: usize) -> Option<&'a [Token]> {
        let mut ahead = self.after_spaces();
        ahead.eat(open).then_some(())?;
        let inner = ahead.take(length_until(ahead.0.iter().take(most), |kind| kind == close)?);
        *self = Self(&ahead.0[1..]);
        Some(inner)
    }

    pub fn group(&mut self) -> Option<&'a [Token]> {
        self.between(&Kind::Open, &Kind::Close, usize::MAX)
    }

    pub fn bracketed(&mut self, open: char, close: char) -> Option<&'a [Token]> {
        self.between(&Kind::Char(open), &Kind::Char(close), LONGEST_OPTION)
    }

    pub fn option(&mut self) -> Option<&'a [Token]> {
        self.bracketed('[', ']')
    }

    pub fn argument(&mut self) -> &'a [Token] {
        self.group().unwrap_or_else(|| {
            *self = self.after_spaces();
            self.take(self.0.first().is_some_and(|token| matches!(token.kind, Kind::Char(_) | Kind::Command(_))).into())
        })
    }

    /// Passes over a star, and `count` arguments with the options before each.
    pub fn skip_arguments(&mut self, count: usize) {
        if count > 0 {
            self.eat(&Kind::Char('*'));
        }
        for _ in 0..count {
            while self.option().is_some() {}
            self.argument();
        }
    }

    /// Passes over the `*` and `[2pt]` of a line break, but not a bracket that starts the next line.
    pub fn skip_leading(&mut self) {
        self.eat(&Kind::Char('*'));
        let mut ahead = *self;
        let units = ["pt", "mm", "cm", "em", "ex", "in", "skip", "amount", "jot"];
        if ahead.option().map(spelling).is_some_and(|length| units.iter().any(|unit| length.ends_with(unit))) {
            *self = ahead;
        }
    }
}
