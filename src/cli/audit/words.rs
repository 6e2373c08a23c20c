//! What the words of a table mean: the heads of columns, the names of entries, and equations within sentences.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::cell;

/// Words that make what stands beside them a part of some other number.
const OPERATIONS: [&str; 9] = ["of", "over", "times", "twice", "plus", "minus", "divided", "mod", "modulo"];

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Index,
    Power,
    Value,
    Numerator,
    Denominator,
    Aside,
}

pub(super) fn letters(name: &str) -> String {
    name.nfkc().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn role(name: &str) -> Role {
    let name = letters(name);
    let has = |words: &str| words.split(' ').any(|word| name.contains(word));
    match &*name {
        "n" | "k" | "p" | "m" | "i" | "j" | "r" | "2n" | "2k" | "no" | "nr" => Role::Index,
        "num" => Role::Numerator,
        "den" => Role::Denominator,
        "power" | "exponent" | "degree" | "powerofn" => Role::Power,
        _ if has("numer zähler") && !has("numeric") => Role::Numerator,
        _ if has("denom nenner") => Role::Denominator,
        _ if name.is_empty() || has("decimal approx numeric float note comment remark source verdict") => Role::Aside,
        _ if has("index") => Role::Index,
        _ => Role::Value,
    }
}

/// The row that a name such as `B(12)`, `S_{3}(n)`, `sum(i^3, i = 1..n)` or `1^3 + ... + n^3` stands for.
pub(super) fn label(text: &str) -> Option<u32> {
    let is_series = ["...", "…", "⋯", "dots"].iter().any(|dots| text.contains(dots));
    let is_sum = ["sum", r"\sum", "Sum", "Σ", "∑"].iter().any(|sum| text.starts_with(sum));
    if !(is_series || is_sum || text.starts_with(|c: char| c.is_alphabetic() || c == '{')) || text.len() > 200 {
        return None;
    }
    let raised = text
        .replace("**", "^")
        .chars()
        .map(|c| if "⁰¹²³⁴⁵⁶⁷⁸⁹".contains(c) { format!("'{c}") } else { c.into() })
        .join("");
    let text: String = raised.nfkc().filter(|c| !" {}".contains(*c)).collect();
    if is_series || is_sum {
        let text = text.replacen('\'', "^", 1);
        let Some((_, exponent)) = text
            .match_indices('^')
            .map(|(at, _)| text.split_at(at + 1))
            .rfind(|(_, rest)| rest.starts_with(|c: char| c.is_ascii_digit()))
        else {
            let is_linear = text.starts_with("1+2+") || is_sum && text.contains('1') && text.matches('^').count() <= 1;
            return (is_linear && !text.ends_with("^k") && !text.contains("^k,")).then_some(1);
        };
        let digits = exponent.split(|c: char| !c.is_ascii_digit() && c != '\'').next()?;
        // In `1^3 + 2^3 + ...` the next mark belongs to the next term.
        return digits.replace('\'', "").parse().ok();
    }
    let rest = text.trim_start_matches(char::is_alphabetic);
    let head = text[..text.len() - rest.len()].to_lowercase();
    let is_name =
        head.chars().count() == 1 && head != "n" && (rest.starts_with(['_', '(', '[']) || "bs".contains(&head))
            || ["bern", "faul", "power"].iter().any(|name| head.starts_with(name));
    let rest = ["(n)", "(x)", "(N)", "(m)"].iter().find_map(|end| rest.strip_suffix(end)).unwrap_or(rest);
    let index = rest.trim_start_matches(['_', '(', '[']).trim_end_matches([')', ']']);
    let index = index.strip_suffix(",n").or(index.strip_prefix("n,")).unwrap_or(index);
    index.parse().ok().filter(|_| is_name && !index.starts_with('+'))
}

pub(super) fn index(text: &str) -> Option<u32> {
    cell::index(text.trim_end_matches(['.', ')', ':']).trim_start_matches('(')).or_else(|| label(text))
}

pub(super) fn is_integer(text: &str) -> bool {
    let digits = text.trim_start_matches(['-', '−', '–', '+']);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) fn is_number(text: &str) -> bool {
    let text = text.replace(r"\frac", "");
    text.contains(char::is_numeric) && !text.contains(char::is_alphabetic)
}

/// Whether the text has a word that is no part of a formula.
pub(super) fn has_word(text: &str) -> bool {
    let mut words = text.split(|c: char| !c.is_alphabetic() && c != '\\').filter_map(|word| word.split('\\').next());
    words.any(|word| {
        word.chars().count() > 2 && !["rising", "binomial", "Binomial", "Fraction", "Rational"].contains(&word)
    })
}

/// For each `=` in a sentence, the row that it names and the value that it gives, if it is that plain.
pub(super) fn mentions(sentence: &str) -> Vec<Option<(u32, String)>> {
    let sentence = ["$", r"\(", r"\)"].iter().fold(sentence.to_owned(), |text, mark| text.replace(mark, ""));
    let is_word = |word: &&str| {
        (*word == "a" || word.chars().take(2).filter(|c| c.is_alphabetic()).count() == 2) && !OPERATIONS.contains(word)
    };
    let ends_clause = |word: &&str| word.ends_with([',', ';', ':', '.']);
    let mention = |(left, right): (&str, &str)| {
        let mut before = left.split_whitespace().rev();
        let row = label(before.next()?)?;
        let stands_alone = before.next().is_none_or(|word| is_word(&word) || ends_clause(&word));
        let mut value = right.split_whitespace().take_while(|word| !is_word(word));
        let value = value.by_ref().take_while_inclusive(|word| !ends_clause(word)).join(" ");
        let value = value.trim_end_matches([',', ';', ':', '.']);
        let is_whole = value.matches('(').count() == value.matches(')').count()
            && !value.ends_with(['+', '-'])
            && !value.split(' ').any(|word| OPERATIONS.contains(&word));
        (stands_alone && is_whole && value.contains(char::is_numeric) && !value.contains('.'))
            .then(|| (row, value.into()))
    };
    sentence.split('=').tuple_windows().map(mention).collect()
}
