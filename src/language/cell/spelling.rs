//! What students and spreadsheets put around an answer: labels, dollar signs, braces, separators and decimal commas.

use itertools::Itertools;

use crate::logic::Range;

const SEPARATORS: [&str; 13] = [",", ";", "，", "\n", "or", "and", "&", "∨", "\\lor", "\\vee", "∪", "\\cup", "\\quad"];
const PLUS_OR_MINUS: [&str; 4] = ["±", "+/-", "\\pm", "+-"];

pub(crate) fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
}

/// The answer without what only sets it off, and with the words of LaTeX's `\text` in the open.
pub(crate) fn bare(cell: &str) -> String {
    // `'1/2` and `="1/2"` keep a spreadsheet from converting a cell.
    let cell = cell.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.split_once(':').filter(|(lead, _)| lead.eq_ignore_ascii_case("answer")).map_or(cell, |(_, x)| x);
    let mut text = cell.trim_start_matches(['\'', '’']).to_owned();
    for sign in ["$", "\\(", "\\)", "\\[", "\\]", "\\,", "\\;", "\\ "] {
        text = text.replace(sign, " ");
    }
    for word in ["or", "and"] {
        for (before, after) in [" ", ""].into_iter().cartesian_product([" ", ""]) {
            text = text.replace(&format!("\\text{{{before}{word}{after}}}"), &format!(" {word} "));
        }
    }
    // `.5` and `-.5`
    let point = text.len() - text.trim_start_matches([' ', '=', '-', '−']).len();
    if text[point..].strip_prefix('.').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit())) {
        text.insert(point, '0');
    }
    let text = trimmed(&text);
    let text = trimmed(text.strip_suffix(['.', ';']).filter(|rest| !rest.ends_with('.')).unwrap_or(text));
    trimmed(text.strip_prefix("\\boxed").and_then(|rest| inside(rest, "{")).unwrap_or(text)).to_owned()
}

/// The lower-case words of a cell, with one space between each two.
pub(crate) fn words(text: &str) -> String {
    let text = text.to_lowercase().replace("\\text", " ");
    text.split(|c: char| c.is_whitespace() || "{}\\.,!'’".contains(c)).filter(|word| !word.is_empty()).join(" ")
}

/// The places of the characters that are in no bracket. Any bracket closes any other, as in `[0, 1)`.
fn outermost(text: &str) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    text.char_indices().filter_map(move |(at, c)| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        (depth == 0).then_some(at)
    })
}

/// What is in the brackets, if one of `openers` opens the text and its partner ends it.
pub(crate) fn inside<'a>(text: &'a str, openers: &str) -> Option<&'a str> {
    let text = text.trim_start_matches("\\left").trim_start_matches('\\');
    let rest = text.strip_prefix(|c| openers.contains(c))?;
    let inner = rest.strip_suffix([')', ']', '}']).filter(|_| outermost(text).next() == Some(text.len() - 1))?;
    Some(trimmed(inner.trim_end_matches('\\').trim_end_matches("\\right")))
}

/// The parts between the outermost separators, each with the separator before it.
fn split<'a>(text: &'a str, separators: &[&'static str]) -> Vec<(&'static str, &'a str)> {
    let (mut parts, mut start, mut last) = (Vec::new(), 0, "");
    for at in outermost(text) {
        let stands_here = |sign: &&&str| {
            let Some(after) = text.get(at..at + sign.len()).filter(|x| x.eq_ignore_ascii_case(sign)) else {
                return false;
            };
            let (before, after) = (&text[..at], &text[at + after.len()..]);
            let is_in_word = sign.starts_with(char::is_alphabetic) && before.ends_with(char::is_alphabetic)
                || sign.ends_with(char::is_alphabetic) && after.starts_with(char::is_alphabetic);
            !is_in_word && (**sign != "=" || !before.ends_with(['<', '>', '!']))
        };
        if let Some(sign) = separators.iter().find(stands_here).filter(|_| at >= start) {
            parts.push((last, trimmed(&text[start..at])));
            (start, last) = (at + sign.len(), sign);
        }
    }
    parts.push((last, trimmed(&text[start..])));
    parts.retain(|(_, part)| !part.is_empty());
    parts
}

/// The entries of a list, however they are set apart, each with the separator before it.
pub(crate) fn entries(text: &str) -> Vec<(&'static str, &str)> {
    let is_integer = |word: &str| word.parse::<i64>().is_ok() && !word.starts_with(['+', '-']);
    match text.split_whitespace().all(is_integer) {
        true => text.split_whitespace().map(|word| (",", word)).collect(),
        false => split(text, &SEPARATORS),
    }
}

/// The values of `n != 2, 3, 4`, where the one sign stands for them all.
pub(crate) fn excluded<'a>(text: &'a str, unknown: &str) -> Option<Vec<&'a str>> {
    let rest = text.strip_prefix(unknown)?.trim_start();
    let list = trimmed(["!=", "≠", "\\neq", "\\ne"].iter().find_map(|sign| rest.strip_prefix(sign))?);
    Some(entries(list).into_iter().map(|(_, value)| value).collect()).filter(|values: &Vec<_>| values.len() > 1)
}

/// Whether an `x` stands between two factors, as in `2 x 3`.
pub(super) fn has_cross(text: &str) -> bool {
    let is_factor = |word: &str| !(word.len() > 1 && word.chars().all(char::is_alphabetic));
    text.split_whitespace().tuple_windows().any(|(left, sign, right)| {
        sign == "x"
            && left.ends_with(|c: char| c.is_alphanumeric() || c == ')')
            && right.starts_with(|c: char| c.is_alphanumeric() || c == '(')
            && is_factor(left)
            && is_factor(right)
    })
}

/// The coordinates of `(1, 2)`, or the ends of `[0, 1)`.
pub(crate) fn coordinates(text: &str) -> Option<Vec<&str>> {
    Some(split(inside(text, "([")?, &[",", ";"]).into_iter().map(|(_, part)| part).collect())
}

/// What comes before the first `=` or `∈`, if anything does, and what comes after it.
pub(crate) fn labelled(text: &str) -> (Option<&str>, &str) {
    match split(text, &["=", "＝", "∈", "\\in", "in"])[..] {
        [(_, label), (_, value)] => (Some(label.trim_end_matches([':', ' '])), value),
        [("=" | "＝", value)] => (None, value),
        _ => (None, text),
    }
}

/// Whether this only names the answer, as `S`, `a_n`, `f(m, n)` and `Answer` do. `a(n + 1)` names something else.
pub(crate) fn is_label(text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || "_(){}, \\".contains(c);
    let index = text.trim_start_matches(|c: char| c.is_ascii_alphabetic() || c == '\\');
    text.starts_with(|c: char| c.is_alphabetic() || c == '\\')
        && text.chars().all(is_plain)
        && (!index.contains(char::is_numeric) || !index.contains(char::is_alphabetic))
}

/// Both values of `1 ± sqrt(2)`, or else the one.
pub(crate) fn signs(text: &str) -> Vec<String> {
    let both = |(before, after): (&str, &str)| {
        let plus = if before.trim().is_empty() || before.trim_end().ends_with(['(', '{', '=', ',']) { "" } else { "+" };
        vec![format!("{before}{plus}{after}"), format!("{before}-{after}")]
    };
    let only = |sign: &&&str| text.matches(**sign).count() == 1 && (**sign != "+-" || text.starts_with("+-"));
    PLUS_OR_MINUS.iter().find(only).and_then(|sign| text.split_once(sign)).map_or_else(|| vec![text.to_owned()], both)
}

/// What a numeral with commas may mean: `0,96` and `1,048,576` have one reading, and `1,024` has two.
pub(crate) fn comma_readings(text: &str) -> Vec<String> {
    let groups = text.trim_start_matches(['-', '−']).split(',').collect_vec();
    if groups.len() < 2 || !groups.iter().all(|group| !group.is_empty() && group.bytes().all(|b| b.is_ascii_digit())) {
        return Vec::new();
    }
    let is_grouped = groups[0].len() <= 3 && !groups[0].starts_with('0') && groups[1..].iter().all(|x| x.len() == 3);
    let decimal = (groups.len() == 2).then(|| text.replace(',', "."));
    decimal.into_iter().chain(is_grouped.then(|| text.replace(',', ""))).collect()
}

/// The question says that n is a variable and n2 is none, so `n2^n` is `n 2^n`.
pub(super) fn with_powers_apart(text: &str, range: &Range) -> String {
    let mut apart = String::new();
    for (at, c) in text.char_indices() {
        let (letter, rest) = text[at..].split_at(c.len_utf8());
        let power = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let is_product = power.len() < rest.len()
            && (power.starts_with(['^', 'ⁿ', 'ᵏ', 'ᵐ']) || power.starts_with("**"))
            && !apart.ends_with(char::is_alphabetic)
            && range.domain(letter).is_some()
            && range.domain(&text[at..text.len() - power.len()]).is_none();
        apart.extend([letter, if is_product { " " } else { "" }]);
    }
    apart
}
