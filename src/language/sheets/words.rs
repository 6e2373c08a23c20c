//! Plain text as words, marks and formulas, and a cursor over them that can go back.

use std::ops::Range;

use super::Traced;
use crate::logic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Word,
    /// Punctuation.
    Mark,
    Math,
}

#[derive(Clone, Debug)]
pub(crate) struct Token {
    pub class: Class,
    /// As written; a formula has lost its dollars.
    pub text: Traced,
    /// What a word or mark is matched by: lower case, with no hyphen. Empty for a formula.
    pub key: String,
}

impl Token {
    pub fn new(class: Class, text: Traced) -> Self {
        let key = if class == Class::Math { String::new() } else { text.to_lowercase() };
        Self { class, key: key.replace(['-', '‐', '‑'], "").replace('’', "'"), text }
    }
}

const OPERATORS: &str = "+-−–*/^=<>≤≥≠≡≢|∣∤·×⋅∈±_⇒⇔";
/// After one of these, `a` is a variable and not the article.
const AFTER_VARIABLE: &str = "and or is are be divides does such that with then for if in has leaves implies iff when \
    whenever where we there by to must can satisfies satisfying modulo mod";

/// The length of the English word that `text` starts with, if it does.
fn word(text: &str) -> Option<usize> {
    if let Some(short) = ["i.e.", "e.g.", "s.t.", "cf."].iter().find(|short| text.starts_with(**short)) {
        return Some(short.len());
    }
    let end = text.find(|c: char| !(c.is_ascii_alphabetic() || "-‐‑'’éöü".contains(c))).unwrap_or(text.len());
    let (letters, rest) = text.split_at(end);
    let mut ahead = rest.trim_start().chars();
    let is_operand = ahead.next().is_some_and(|c| OPERATORS.contains(c))
        && ahead.next().is_some_and(char::is_whitespace)
        && letters.len() < 4;
    let is_apart = rest.chars().next().is_none_or(|c| c.is_whitespace() || ".,;:?!)]$\"”—".contains(c));
    let following = rest.split_whitespace().next().unwrap_or("").trim_end_matches([',', '.', ':']);
    let is_word = match letters {
        "a" | "A" => {
            rest.starts_with(char::is_whitespace)
                && following.len() > 1
                && following.chars().all(|c| c.is_ascii_alphabetic() || c == '-')
                && !AFTER_VARIABLE.split(' ').any(|other| other == following)
        }
        "mod" | "pi" | "phi" | "inf" | "oo" | "alpha" | "beta" => false,
        _ => letters.chars().take(2).filter(char::is_ascii_alphabetic).count() == 2,
    };
    (is_word && is_apart && !is_operand).then_some(end)
}

/// The length of the formula without dollars that `text` starts with.
fn bare_formula(text: &str) -> usize {
    let mut depth = 0;
    for (at, c) in text.char_indices() {
        let (before, rest) = (text[..at].trim_end(), &text[at + c.len_utf8()..]);
        let ends = match c {
            '$' => true,
            '(' | '[' | '{' => {
                depth += 1;
                false
            }
            ')' | ']' | '}' => {
                depth -= 1;
                depth < 0
            }
            _ if depth > 0 => false,
            ',' if groups_digits(text, at) => false,
            ',' | ';' | '?' => !before.ends_with('\\'),
            ':' => !rest.starts_with('='),
            '.' => !text[..at].ends_with('.') && !rest.starts_with(|c: char| c == '.' || c.is_ascii_digit()),
            _ if c.is_whitespace() && !rest.starts_with(char::is_whitespace) => {
                let is_joint = |c| OPERATORS.contains(c) || "…⋯".contains(c);
                let is_open = before.ends_with(|c| is_joint(c) && c != '|')
                    || [" |", " mod"].iter().any(|end| before.ends_with(end));
                let has_operator = before.contains(['Σ', '∑', '∏', '\\']) || before.contains("_(");
                let goes_on =
                    rest.starts_with(is_joint) || ["mod ", "(mod", "\\", ".."].iter().any(|s| rest.starts_with(s));
                !(is_open || goes_on || (has_operator && word(rest).is_none() && !opens_remark(rest)))
            }
            _ => false,
        };
        if ends {
            return before.len();
        }
    }
    text.trim_end().len()
}

/// Whether the comma at `at` may be the one of `1,000`, which must not pass for a list.
pub(crate) fn groups_digits(text: &str, at: usize) -> bool {
    let digits = text[at..].strip_prefix(',').map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    digits == 3 && text[..at].ends_with(|c: char| c.is_ascii_digit())
}

fn opens_remark(text: &str) -> bool {
    text.strip_prefix(['(', '['])
        .is_some_and(|rest| word(rest).is_some_and(|length| length > 2 || rest.starts_with("i")))
}

/// A formula between dollars is one token, whatever it holds.
pub(crate) fn tokens(text: &Traced) -> Vec<Token> {
    let (mut tokens, mut at) = (Vec::<Token>::new(), 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let mut push = |class, range: Range<usize>| {
            tokens.push(Token::new(class, text.slice(at + range.start..at + range.end).trimmed()));
            range.end
        };
        at += if c.is_whitespace() {
            c.len_utf8()
        } else if let Some(length) = rest.strip_prefix('$').and_then(|inner| inner.find('$')) {
            push(Class::Math, 1..length + 1) + 1
        } else if rest.starts_with("-th") {
            push(Class::Word, 0..3)
        } else if let Some(length) = word(rest) {
            push(Class::Word, 0..length)
        } else if (".,;:?!)]}$\"“”—".contains(c) && !rest.starts_with("...")) || opens_remark(rest) {
            push(Class::Mark, 0..c.len_utf8())
        } else {
            push(Class::Math, 0..bare_formula(rest).max(c.len_utf8()))
        };
    }
    tokens
}

/// Whether the words of a hint may narrow the claim, and not only say how to prove it.
pub(crate) fn hint_assumes(tokens: &[Token]) -> bool {
    const ASSUMES: &str = "assume/assuming/assumed/suppose/supposing/restrict/restricted/provided/throughout/except/unless \
        | given that | may/can take | only for/when/if/holds/true/works/consider | holds/true/consider only";
    const METHODS: &str = "contradiction/contrary/contrapositive/generality/wlog | assume/suppose not/otherwise \
        | assume/suppose ?that the claim/result/statement/formula";
    let is_assumed = |sentence: &[Token]| {
        let has = |phrases| (0..sentence.len()).any(|at| Cursor::new(&sentence[at..]).sees(phrases));
        // `n is odd` or `n > 2`, with no verb that asks for anything.
        let mut cursor = Cursor::new(sentence);
        cursor.eat("?(/[ ?hint/hints ?:/, ?note/remember/recall ?that ?here ?, ?let/take");
        let describes = cursor.math().is_some_and(|formula| {
            let rest = formula.trim_start_matches(|c: char| c.is_alphabetic() || c == ',' || c == ' ');
            let is_bound =
                ["<", ">", "≤", "≥", "≠", "!=", "\\ge", "\\le", "\\ne", "\\in"].iter().any(|s| rest.starts_with(s));
            is_bound || rest.is_empty() && cursor.sees("is/are/be/must/should/denotes/and/odd/even | to be")
        });
        describes || has(ASSUMES) && !has(METHODS)
    };
    tokens.split(|token| token.key == "." || token.key == ";").any(is_assumed)
}

/// The most steps that reading one text may take, since going back can repeat work.
const STEP_LIMIT: usize = 2_000_000;

pub(crate) struct Cursor<'a> {
    pub tokens: &'a [Token],
    pub at: usize,
    /// The first token that no attempt has got past.
    pub furthest: usize,
    steps: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, at: 0, furthest: 0, steps: 0 }
    }

    pub fn peek(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    /// Whether the steps ran out, after which nothing matches and no reading can be trusted.
    pub fn is_spent(&self) -> bool {
        self.steps > STEP_LIMIT
    }

    pub fn take(&mut self, fits: impl FnOnce(&Token) -> bool) -> Option<&'a Token> {
        self.steps += 1;
        let token = self.peek().filter(|token| !self.is_spent() && fits(token))?;
        self.at += 1;
        self.furthest = self.furthest.max(self.at);
        Some(token)
    }

    pub fn math(&mut self) -> Option<&'a Traced> {
        self.take(|token| token.class == Class::Math).map(|token| &token.text)
    }

    /// Takes the first of the phrases that is next. In `"for all/every | whenever ?also"`, ` | ` parts the phrases,
    /// `/` parts the choices for one word or mark, and a leading `?` lets it be absent.
    pub fn eat(&mut self, phrases: &str) -> bool {
        phrases.split(" | ").any(|phrase| {
            let start = self.at;
            let is_next = phrase.split_whitespace().all(|choices| {
                let optional = choices.strip_prefix('?').filter(|rest| !rest.is_empty());
                let fits = |token: &Token| optional.unwrap_or(choices).split('/').any(|choice| choice == token.key);
                self.take(fits).is_some() || optional.is_some()
            });
            if !is_next {
                self.at = start;
            }
            is_next
        })
    }

    /// `eat`, for use with `?`.
    pub fn need(&mut self, phrases: &str) -> Option<()> {
        self.eat(phrases).then_some(())
    }

    /// Whether one of the phrases is next, which stays there.
    pub fn sees(&mut self, phrases: &str) -> bool {
        let (at, furthest) = (self.at, self.furthest);
        let is_next = self.eat(phrases);
        (self.at, self.furthest) = (at, furthest);
        is_next
    }

    /// Goes back if `read` fails.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let start = self.at;
        read(self).or_else(|| {
            self.at = start;
            None
        })
    }

    /// Points at the first token that no attempt has got past.
    pub fn failure(&self) -> Diagnostic {
        let (token, message) = match self.tokens.get(self.furthest) {
            Some(token) if token.class == Class::Math => (Some(token), "a formula is not understood here".to_owned()),
            Some(token) => (Some(token), format!("`{}` is not understood here", &*token.text)),
            None => (self.tokens.last(), "the text ends before it says what to do".to_owned()),
        };
        match token.and_then(|token| token.text.origin()) {
            Some(span) => Diagnostic::new(message).label(span, "reading stops here"),
            None => Diagnostic::new(message),
        }
    }
}
