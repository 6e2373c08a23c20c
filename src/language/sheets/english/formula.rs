//! What the grammar needs to know of a formula: the words in it, its sides and its letters.

use std::ops::Range;

use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{Class, Token, groups_digits, tokens};

const RELATIONS: &str = "= < > ≤ ≥ ≠ ≡ ≢ ∣ ∤ ⩽ ⩾ <= >= != == := \\le \\leq \\leqslant \\ge \\geq \\geqslant \\lt \\gt \
    \\ne \\neq \\equiv \\mid \\nmid";
const GREEK: &str =
    "alpha α beta β gamma γ delta δ epsilon ε varepsilon ϵ theta θ lambda λ mu μ psi ψ rho ρ sigma σ tau τ ell ℓ";
const FUNCTIONS: &str = "sum prod sqrt abs floor ceil factorial root exp ln log lg min max gcd lcm totient mobius \
    binomial fib lucas harmonic mod pi phi inf oo lim limit count";
/// The words that translating puts into a formula.
const PROPERTIES: &str = "is not odd even prime square converges diverges";
const SPACES: &str = "\\, \\; \\: \\! \\displaystyle \\textstyle \\nonumber \\notag & ~";
/// Signs that stand for words.
const SIGNS: [(&str, &str); 12] = [
    ("\\forall ∀", "for all"),
    ("\\exists ∃", "there exists"),
    ("\\nexists ∄", "there exists no"),
    ("\\in ∈", "in"),
    ("\\implies \\Rightarrow \\Longrightarrow ⇒ ⟹ =>", "implies"),
    ("\\iff \\Leftrightarrow \\Longleftrightarrow ⇔ ⟺", "iff"),
    ("\\land \\wedge ∧", "and"),
    ("\\lor \\vee ∨", "or"),
    (",", ","),
    (";", ";"),
    (": \\colon", ":"),
    ("\\quad \\qquad \\\\", GAP),
];
/// Room between two formulas, which parts them as a comma would.
const GAP: &str = "gap";

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|other| other == word)
}

/// A command, a run of letters or digits, or a sign.
struct Symbol<'a> {
    text: &'a str,
    range: Range<usize>,
    /// How many brackets are open around it.
    depth: i32,
}

fn symbols(text: &str) -> Vec<Symbol<'_>> {
    let (mut symbols, mut at, mut depth) = (Vec::new(), 0, 0);
    while let Some(c) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |from: usize, fits: fn(&u8) -> bool| from + rest.bytes().skip(from).take_while(fits).count();
        let length = match c {
            '\\' => run(1, u8::is_ascii_alphabetic).max(1 + rest[1..].chars().next().map_or(0, char::len_utf8)),
            _ if c.is_ascii_alphabetic() => run(0, u8::is_ascii_alphabetic),
            _ if c.is_ascii_digit() => run(0, u8::is_ascii_digit),
            _ if rest.starts_with("...") => 3,
            _ if ["<=", ">=", "!=", "==", ":=", "=>", "->", ".."].iter().any(|sign| rest.starts_with(sign)) => 2,
            _ => c.len_utf8(),
        };
        let symbol = &rest[..length];
        depth -= i32::from(is_among(") ] } \\}", symbol));
        if !symbol.trim_start_matches('\\').trim().is_empty() || symbol == "\\\\" {
            symbols.push(Symbol { text: symbol, range: at..at + length, depth });
        }
        depth += i32::from(is_among("( [ { \\{", symbol));
        at += length;
    }
    symbols
}

/// Without spaces of any kind, for comparing.
pub(super) fn squeezed(text: &str) -> String {
    symbols(text).iter().map(|symbol| symbol.text).filter(|text| !is_among(SPACES, text)).collect()
}

/// Whether it can stand in a statement without ending it, or a bracket around it.
pub(super) fn is_sealed(text: &str) -> bool {
    let closed = format!("{text} 0");
    let symbols = symbols(&closed);
    symbols.iter().all(|symbol| symbol.depth >= 0 && !symbol.text.contains(['#', '"', '$']))
        && symbols.last().is_some_and(|last| last.depth == 0)
}

/// The tokens of a text, with the words, punctuation and logic in its formulas as tokens of their own.
pub(super) fn opened(text: &Traced) -> Vec<Token> {
    let mut flat = Vec::new();
    for token in tokens(text) {
        match token.class {
            Class::Math => open(&token.text, &mut flat, true),
            _ if is_among("\" “ ”", &token.key) => {}
            _ => flat.push(token),
        }
    }
    let mut whole = Vec::<Token>::new();
    let mut is_parted = false;
    for token in flat {
        match whole.last_mut() {
            _ if token.key == GAP && token.class == Class::Mark => {
                is_parted = true;
                continue;
            }
            Some(last) if last.class == Class::Math && token.class == Class::Math => {
                let first = symbols(&token.text).first().map_or("", |symbol| symbol.text);
                let is_joint = |sign: &str| is_among(RELATIONS, sign) || is_among("+ \\pmod", sign);
                let ends_open = symbols(&last.text).last().is_some_and(|symbol| is_joint(symbol.text));
                if is_joint(first) || ends_open || squeezed(&token.text).starts_with("(mod") {
                    last.text = traced![last.text, " ", token.text];
                } else {
                    whole.extend(is_parted.then(|| Token::new(Class::Mark, traced![","])));
                    whole.push(token);
                }
            }
            _ => whole.push(token),
        }
        is_parted = false;
    }
    whole
}

fn open(formula: &Traced, out: &mut Vec<Token>, may_nest: bool) {
    let symbols = symbols(formula);
    let closing = |from: usize| (from + 1..symbols.len()).find(|&at| symbols[at].depth <= symbols[from].depth);
    let inside = |from: usize, to: usize| formula.slice(symbols[from].range.end..symbols[to].range.start);
    let flush = |piece: &mut Traced, out: &mut Vec<Token>| {
        let text = std::mem::take(piece).trimmed();
        // A claim in braces is that claim, and one in round brackets is an aside such as `(n > 0)`.
        let inner =
            listed(&text).filter(|_| may_nest).map(|([open, _], _)| (open, text.slice(open.len()..text.len() - 1)));
        match inner.filter(|(open, inner)| is_among("( {", open) && is_relation(inner)) {
            Some(("{", inner)) => open(&inner, out, false),
            Some((_, inner)) => {
                out.push(Token::new(Class::Mark, text.slice(0..1)));
                open(&inner, out, false);
                out.push(Token::new(Class::Mark, text.slice(text.len() - 1..text.len())));
            }
            None => out.extend((!text.is_empty()).then(|| Token::new(Class::Math, text.clone()))),
        }
    };
    let say = |words: &str, origin: &Traced, out: &mut Vec<Token>| {
        for word in words.split(' ') {
            let class = if word.len() > 1 && word != GAP { Class::Word } else { Class::Mark };
            out.push(Token::new(class, Traced::saying(word, origin.origin().unwrap_or_default())));
        }
    };
    // `head` is the `a_n =` before a list of cases, which each row repeats.
    let (mut piece, mut head, mut at, mut end) = (Traced::default(), None::<Traced>, 0, 0);
    while let Some(Symbol { text, range, depth }) = symbols.get(at) {
        let written = formula.slice(range.clone());
        let group = symbols.get(at + 1).filter(|next| next.text == "{").and_then(|_| closing(at + 1));
        let argument = group.map(|close| inside(at + 1, close));
        let is_text = is_among("\\text \\mbox \\textrm \\textit \\textnormal", text);
        if range.start > end && !piece.ends_with(' ') {
            piece.glue(" ");
        }
        match (argument, SIGNS.iter().find(|(signs, _)| *depth == 0 && is_among(signs, text))) {
            (Some(name), _) if is_among("\\begin \\end", text) && is_among("cases aligned split gathered", &name) => {
                head = (*text == "\\begin" && &*name == "cases").then(|| piece.clone());
                at = group.unwrap_or(at);
            }
            (Some(words), _) if is_text && *depth == 0 && !is_among(FUNCTIONS, words.trim_matches([' ', '(', ')'])) => {
                flush(&mut piece, out);
                out.extend(tokens(&words));
                at = group.unwrap_or(at);
            }
            _ if head.is_some() && is_among("& \\\\", text) => {
                flush(&mut piece, out);
                if *text == "\\\\" && symbols.get(at + 1).is_some_and(|next| next.text != "\\end") {
                    say(";", &written, out);
                    piece = head.clone().unwrap_or_default();
                } else if *text == "&" && symbols.get(at + 1).is_some_and(|next| !next.text.starts_with("\\text")) {
                    say("if", &written, out);
                }
            }
            (_, Some((_, words))) if !groups_digits(formula, range.start) => {
                flush(&mut piece, out);
                say(words, &written, out);
            }
            _ if is_among(". ?", text)
                && *depth == 0
                && !formula[range.end..].starts_with(|c: char| c.is_alphanumeric()) =>
            {
                flush(&mut piece, out);
                say(text, &written, out);
            }
            _ if is_among(SPACES, text) => piece.glue(if piece.ends_with(' ') { "" } else { " " }),
            _ => piece.append(&written),
        }
        end = symbols[at].range.end;
        at += 1;
    }
    flush(&mut piece, out);
}

/// What stands between the relations of a formula, and the relations. A term has one side.
pub(super) fn sides(formula: &Traced) -> (Vec<Traced>, Vec<&str>) {
    let symbols = symbols(formula);
    let outer = || symbols.iter().filter(|symbol| symbol.depth == 0);
    let is_bar = |text: &str| is_among("| \\vert", text);
    let divides = outer().filter(|symbol| is_bar(symbol.text)).count() % 2 == 1;
    let (mut sides, mut relations, mut start) = (Vec::new(), Vec::new(), 0);
    for sign in outer().filter(|symbol| is_among(RELATIONS, symbol.text) || (divides && is_bar(symbol.text))) {
        sides.push(formula.slice(start..sign.range.start).trimmed());
        relations.push(sign.text);
        start = sign.range.end;
    }
    sides.push(formula.slice(start..formula.len()).trimmed());
    (sides, relations)
}

pub(super) fn is_relation(formula: &Traced) -> bool {
    !sides(formula).1.is_empty()
}

pub(super) fn is_order(relation: &str) -> bool {
    !is_among("= == := ≡ ≢ \\equiv ∣ ∤ | \\vert \\mid \\nmid", relation)
}

/// The name of the variable that `text` is.
pub(super) fn letter(text: &str) -> Option<&str> {
    if text.len() == 1 && text.as_bytes()[0].is_ascii_alphabetic() {
        return Some(text);
    }
    let place = GREEK.split(' ').position(|name| name == text.trim_start_matches('\\'))?;
    GREEK.split(' ').nth(place & !1)
}

/// Stands among the letters for one that is not known here.
pub(super) const STRANGE: &str = "?";

/// The letters of a formula.
#[derive(Default)]
pub(super) struct Letters {
    /// Neither the index of a sum or limit, nor the name of a sequence.
    pub free: Vec<String>,
    /// Those with a subscript.
    pub sequences: Vec<String>,
    pub indices: Vec<String>,
}

pub(super) fn letters(formula: &str) -> Letters {
    let symbols = symbols(formula);
    let mut letters = Letters::default();
    for (at, symbol) in symbols.iter().enumerate() {
        let near = |offset: isize| symbols.get(at.wrapping_add_signed(offset)).map_or("", |symbol| symbol.text);
        let names: Vec<&str> = match letter(symbol.text) {
            Some(name) => vec![name],
            None if is_among(FUNCTIONS, symbol.text)
                || is_among(PROPERTIES, symbol.text)
                || symbol.text.starts_with('\\') =>
            {
                continue;
            }
            None if symbol.text.is_ascii() => symbol.text.matches(char::is_alphabetic).collect(),
            None => match "ⁿₙᵏₖᵐₘⁱᵢ".chars().position(|small| symbol.text.starts_with(small)) {
                Some(place) => vec![["n", "k", "m", "i"][place / 2]],
                None if symbol.text.contains(char::is_alphabetic) && !is_among("Σ π φ", symbol.text) => {
                    vec![STRANGE]
                }
                None => continue,
            },
        };
        let is_index = symbol.depth > 0
            && (is_among("= \\to \\rightarrow -> →", near(1))
                || (is_among("\\mid |", near(1)) && near(-2) == "_")
                || (is_among(RELATIONS, near(1)) && is_among(RELATIONS, near(-1))));
        let has_subscript = near(1) == "_" || near(1).starts_with(|c| ('₀'..='ₜ').contains(&c));
        for (place, name) in names.iter().enumerate() {
            let list = match () {
                _ if is_index || near(1) == "₌" => &mut letters.indices,
                _ if has_subscript && place + 1 == names.len() && near(-1) != "_" && symbol.text.is_ascii() => {
                    &mut letters.sequences
                }
                _ => &mut letters.free,
            };
            list.push((*name).to_owned());
        }
    }
    letters.free.retain(|name| !letters.indices.contains(name));
    letters
}

/// The name and argument of `a_n`, `a_{n+1}`, `aₙ` or `f(n)`.
pub(super) fn call(text: &str) -> Option<(String, String)> {
    let symbols = symbols(text);
    let (name, rest) = symbols.split_first()?;
    let is_subscript = |symbol: &Symbol| symbol.text.starts_with(|c| ('₀'..='ₜ').contains(&c));
    let argument = match if rest.first()?.text == "_" { &rest[1..] } else { rest } {
        [only] if rest.len() == 2 => only.text.to_owned(),
        [open, inner @ .., _] if is_among("( {", open.text) && inner.iter().all(|symbol| symbol.depth > 0) => {
            inner.iter().map(|symbol| symbol.text).collect()
        }
        small if small.iter().all(is_subscript) => {
            let plain = |c| "₀₁₂₃₄₅₆₇₈₉₊₋ₙₖₘ".chars().zip("0123456789+-nkm".chars()).find(|pair| pair.0 == c);
            small.iter().flat_map(|symbol| symbol.text.chars()).map(|c| Some(plain(c)?.1)).collect::<Option<_>>()?
        }
        _ => return None,
    };
    Some((letter(name.text)?.to_owned(), argument))
}

/// `a_n`, from `(a_n)`, `\{a_n\}_{n \ge 1}` or `a_n` itself.
pub(super) fn general_term(formula: &Traced) -> Option<Traced> {
    let symbols = symbols(formula);
    let solid: Vec<_> = symbols.iter().filter(|symbol| !is_among("\\left \\right", symbol.text)).collect();
    let term = if is_among("( \\{ {", solid.first()?.text) {
        let close = solid.iter().skip(1).position(|symbol| symbol.depth == 0)? + 1;
        solid.get(close + 1).is_none_or(|next| next.text == "_").then_some(())?;
        formula.slice(solid[1].range.start..solid[close - 1].range.end.max(solid[1].range.start))
    } else {
        formula.clone()
    };
    call(&term).map(|_| term)
}

/// The ends of `[a, b)`, or the members of `\{1, 2\}`, with its two brackets.
pub(super) fn listed(formula: &Traced) -> Option<([&str; 2], Vec<Traced>)> {
    let symbols = symbols(formula);
    let [open, inner @ .., close] = &symbols[..] else { return None };
    (!inner.is_empty() && close.depth == 0 && inner.iter().all(|symbol| symbol.depth > 0)).then_some(())?;
    let members = inner.split(|symbol| symbol.depth == 1 && symbol.text == ",");
    let members = members.map(|run| Some(formula.slice(run.first()?.range.start..run.last()?.range.end)));
    Some(([open.text, close.text], members.collect::<Option<_>>()?))
}

pub(super) fn is_dots(text: &str) -> bool {
    is_among("... … ⋯ \\dots \\ldots \\cdots \\dotsc", text)
}

/// In brackets, unless it is one symbol.
pub(super) fn grouped(term: &Traced) -> Traced {
    if symbols(term).len() == 1 { term.clone() } else { traced!["(", term, ")"] }
}
