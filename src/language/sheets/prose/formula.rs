//! What can be told of a formula from its spelling: its sides, its letters, and whether it repeats another.

use std::ops::Range;

use itertools::Itertools;

use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;

/// A command, word, number, letter or sign.
pub(super) struct Atom<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
    /// How many brackets are around it.
    pub depth: usize,
}

/// A run of letters that is longer than these is a word too; any other is a product.
const SHORT_WORDS: &str =
    "is odd and or not mod gcd lcm min max sum abs fib log ln lg exp for iff in pi phi if all LHS RHS";
const UNSEEN: &str = "* · × ⋅ _ ~ \\cdot \\times \\left \\right \\big \\bigl \\bigr \\Big \\Bigl \\Bigr \\limits \
    \\displaystyle \\, \\; \\! \\:";

pub(super) fn is_among(word: &str, list: &str) -> bool {
    list.contains(word) && list.split(' ').contains(&word)
}

pub(super) fn atoms(text: &str) -> Vec<Atom<'_>> {
    let (mut atoms, mut at, mut depth) = (Vec::new(), 0, 0usize);
    let run = |text: &str, fits: fn(&char) -> bool| text.chars().take_while(fits).count();
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let letters = run(rest, char::is_ascii_alphabetic);
        let length = match c {
            '\\' => {
                1 + run(&rest[1..], char::is_ascii_alphabetic).max(rest[1..].chars().next().map_or(0, char::len_utf8))
            }
            '0'..='9' => run(rest, char::is_ascii_digit),
            '.' => run(rest, |c| *c == '.'),
            '<' | '>' if rest[1..].starts_with('=') => 2,
            '=' if rest[1..].starts_with('>') => 2,
            '!' if rest[1..].starts_with('=') && text[..at].ends_with(' ') => 2,
            _ if letters > 3 || letters > 1 && is_among(&rest[..letters], SHORT_WORDS) => letters,
            _ => c.len_utf8(),
        };
        depth = depth.saturating_sub(usize::from(")]}".contains(c)));
        if !c.is_whitespace() && c != '$' {
            atoms.push(Atom { text: &rest[..length], range: at..at + length, depth });
        }
        depth += usize::from("([{".contains(c));
        at += length;
    }
    atoms
}

/// One spelling for each sign.
pub(super) fn spelling(atom: &str) -> &str {
    match atom {
        "≤" | "\\le" | "\\leq" | "\\leqslant" => "<=",
        "≥" | "\\ge" | "\\geq" | "\\geqslant" => ">=",
        "≠" | "\\ne" | "\\neq" => "!=",
        "\\lt" => "<",
        "\\gt" => ">",
        "\\equiv" => "≡",
        "\\mid" => "∣",
        "\\nmid" => "∤",
        "\\in" => "∈",
        "[" | "{" => "(",
        "]" | "}" => ")",
        "−" | "–" => "-",
        "\\dfrac" | "\\tfrac" => "\\frac",
        "…" | "⋯" | "\\dots" | "\\ldots" | "\\cdots" | "\\dotsb" | "\\dotsc" => "...",
        _ => atom,
    }
}

pub(super) fn is_relation(atom: &str) -> bool {
    matches!(spelling(atom), "=" | "<" | ">" | "<=" | ">=" | "!=" | "≡" | "≢" | "∣" | "∤" | "∈")
}

pub(super) fn is_letter(atom: &str) -> bool {
    atom.len() == 1 && atom.starts_with(|c: char| c.is_ascii_alphabetic())
}

/// The atoms that matter, each in one spelling.
pub(super) fn normal(text: &str) -> Vec<&str> {
    // `group` is where the last closed pair of brackets starts and ends.
    let (mut normal, mut open, mut group) = (Vec::new(), Vec::new(), 0..0);
    for atom in atoms(text).iter().map(|atom| spelling(atom.text)).filter(|atom| !is_among(atom, UNSEEN)) {
        open.extend((atom == "(").then_some(normal.len()));
        match open.pop_if(|_| atom == ")") {
            Some(start) if start + 2 == normal.len() || group == (start + 1..normal.len()) => {
                normal.remove(start);
                group = if normal[start] == "(" { start..normal.len() } else { 0..0 };
            }
            start => {
                normal.push(if atom == "|" { "∣" } else { atom });
                group = start.map_or(group, |start| start..normal.len());
            }
        }
    }
    if group.len() > 1 && group == (0..normal.len()) { normal[1..normal.len() - 1].to_vec() } else { normal }
}

/// Cuts at each atom outside all brackets that `cuts`. The pieces alternate with those atoms.
pub(super) fn cut(text: &Traced, cuts: impl Fn(&str) -> bool) -> Vec<Traced> {
    let places = atoms(text).into_iter().filter(|atom| atom.depth == 0 && cuts(atom.text));
    let ends = [0].into_iter().chain(places.flat_map(|atom| [atom.range.start, atom.range.end])).chain([text.len()]);
    ends.tuple_windows().map(|(start, end)| text.slice(start..end).trimmed()).collect()
}

/// The sides of a chain, with its signs between them.
pub(super) fn chain(text: &Traced) -> Vec<Traced> {
    cut(text, is_relation)
}

pub(super) fn joined(pieces: &[Traced]) -> Traced {
    let mut whole = Traced::default();
    for piece in pieces {
        whole.append(piece);
        whole.glue(" ");
    }
    whole.trimmed()
}

pub(super) fn listing(facts: &[Traced], joint: &str) -> Traced {
    joined(&itertools::intersperse(facts.iter().cloned(), traced![joint]).collect_vec())
}

/// Whether it says something, as a term does not. A bar without its pair means "divides".
pub(super) fn is_statement(text: &str) -> bool {
    let outer = atoms(text).into_iter().filter(|atom| atom.depth == 0).collect_vec();
    outer.iter().any(|atom| is_relation(atom.text)) || outer.iter().filter(|atom| atom.text == "|").count() % 2 == 1
}

/// Whether it starts with a sign, and so goes on from an earlier formula.
pub(super) fn goes_on(text: &str) -> bool {
    atoms(text).first().is_some_and(|atom| is_relation(atom.text) || is_among(atom.text, "\\iff ⇔"))
}

/// Its variables in order, without the indices of sums and the names of sequences.
pub(super) fn letters(text: &str) -> Vec<String> {
    let atoms = atoms(text);
    let is_index = |name: &str| {
        atoms.iter().tuple_windows().any(|(before, letter, sign)| {
            letter.text == name && letter.depth > 0 && is_among(before.text, "{ , (") && is_among(sign.text, "= \\mid")
        })
    };
    let is_variable = |atom: &&Atom| is_letter(atom.text) && !text[atom.range.end..].starts_with('_');
    let names = atoms.iter().filter(is_variable).map(|atom| atom.text).unique();
    names.filter(|name| name.to_lowercase() == *name && !is_index(name)).map(str::to_owned).collect()
}

pub(super) fn mentions(text: &str, letter: &str) -> bool {
    letters(text).iter().any(|other| other == letter)
}

/// A number, or a letter plus a number.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Point {
    pub letter: Option<String>,
    pub offset: i64,
}

impl Point {
    pub fn read(text: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse::<i32>().ok().map(i64::from);
        let (letter, offset) = match normal(text)[..] {
            [letter] if is_letter(letter) => (Some(letter), 0),
            [digits] => (None, number(digits)?),
            ["-", digits] => (None, -number(digits)?),
            [letter, "+", digits] if is_letter(letter) => (Some(letter), number(digits)?),
            [letter, "-", digits] if is_letter(letter) => (Some(letter), -number(digits)?),
            _ => return None,
        };
        Some(Self { letter: letter.map(str::to_owned), offset })
    }

    pub fn at(letter: &str, offset: i64) -> Self {
        Self { letter: Some(letter.to_owned()), offset }
    }

    pub fn written(&self) -> String {
        match (&self.letter, self.offset) {
            (None, number) => number.to_string(),
            (Some(letter), 0) => letter.clone(),
            (Some(letter), offset) => format!("{letter} {} {}", if offset < 0 { '-' } else { '+' }, offset.abs()),
        }
    }
}

/// `text` with `point` for each `letter`.
pub(super) fn substituted(text: &Traced, letter: &str, point: &Point) -> Traced {
    let value = if point.offset == 0 { point.written() } else { format!("({})", point.written()) };
    let (mut whole, mut at) = (Traced::default(), 0);
    for atom in atoms(text).iter().filter(|atom| atom.text == letter) {
        whole.append(&text.slice(at..atom.range.start));
        whole.push(&value, text.origin_of(atom.range.clone()).unwrap_or_default());
        at = atom.range.end;
    }
    whole.append(&text.slice(at..text.len()));
    whole
}

/// The letter and its least whole value in `k >= 4`, `k > 3` or `4 <= k`.
pub(super) fn lower_bound(text: &Traced) -> Option<(String, i64)> {
    let [left, sign, right] = &chain(text)[..] else { return None };
    let sign = spelling(sign);
    let (large, small) = match sign {
        ">" | ">=" => (Point::read(left)?, Point::read(right)?),
        "<" | "<=" => (Point::read(right)?, Point::read(left)?),
        _ => return None,
    };
    small.letter.is_none().then_some((large.letter?, small.offset - large.offset + i64::from(sign.len() == 1)))
}

/// The letter and its greatest value in `j < n` or `1 <= j <= k`.
pub(super) fn upper_bound(text: &Traced) -> Option<(String, Point)> {
    let [.., name, sign, top] = &chain(text)[..] else { return None };
    let (top, sign) = (Point::read(top)?, spelling(sign));
    let offset = top.offset - i64::from(sign == "<");
    (is_letter(name) && is_among(sign, "< <=")).then_some((name.to_string(), Point::at(&top.letter?, offset)))
}
