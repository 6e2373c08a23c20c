//! The meaning of single tokens: numerals, letters and LaTeX commands.

use pest::error::{Error, InputLocation};

use super::Rule;
use crate::algebra::Rational;
use crate::language::mistakes::excerpt;
use crate::logic::GREEK;
use crate::logic::{Diagnostic, SIDES, Span};

const LATIN: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Small letters, and the plain ones in the same order.
const SMALL: [&str; 2] =
    ["ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴹᴺₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", "abcdefghijklmnoprstuvwxyzMNaehijklmnoprstuvx"];

/// The plain spelling of a name.
pub(super) fn name(text: &str) -> &str {
    if text.contains(char::is_whitespace) && !text.contains('{') {
        let lower = text.to_ascii_lowercase();
        return SIDES.into_iter().find(|side| lower.contains(&side[..4])).unwrap_or(text);
    }
    if let Some((_, inner)) = text.split_once('{') {
        return inner.trim_matches(|c: char| !c.is_ascii_alphanumeric());
    }
    if let Some(command) = text.strip_prefix(['\\', '%']) {
        return command.trim_start_matches("var");
    }
    match text.chars().next() {
        Some(symbol) if !symbol.is_ascii() => letter(symbol),
        _ => text,
    }
}

fn letter(symbol: char) -> &'static str {
    let after = |first: char| symbol as usize - first as usize;
    let latin = |place: usize| &LATIN[place..=place];
    // Unicode has a second sigma, after rho.
    let greek = |place: usize| GREEK[if place > 17 { place - 1 } else { place }];
    match symbol {
        'α'..='ω' => greek(after('α')),
        '𝛼'..='𝜔' => greek(after('𝛼')),
        'ϕ' | '𝜙' => "phi",
        'ϵ' => "epsilon",
        '∞' => "infty",
        'µ' => "mu",
        'ℓ' => "ell",
        'ℎ' => "h",
        'Ａ'..='Ｚ' => latin(after('Ａ')),
        'ａ'..='ｚ' => latin(26 + after('ａ')),
        '𝐀'.. => latin(after('𝐀') % 52),
        _ => {
            let place = SMALL[0].chars().position(|small| small == symbol).expect("the grammar has no other letter");
            &SMALL[1][place..=place]
        }
    }
}

pub(super) fn numeral(text: &str) -> Rational {
    if let Ok(small) = text.parse::<i64>() {
        return small.into();
    }
    let digit = |c: char| {
        let rows = ["⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉", "０１２３４５６７８９"];
        let value = || rows.iter().find_map(|row| row.chars().zip('0'..='9').find(|&(other, _)| other == c));
        if c.is_ascii_digit() { Some(c) } else { value().map(|(_, plain)| plain) }
    };
    let places = text.split_once('.').map_or(0, |(_, fraction)| fraction.chars().filter_map(digit).count());
    Rational::decimal(&text.chars().filter_map(digit).collect::<String>(), places)
}

/// The numerator and denominator of a fraction that is one character.
pub(super) fn vulgar(text: &str) -> [i64; 2] {
    match text {
        "½" => [1, 2],
        "⅓" => [1, 3],
        "⅔" => [2, 3],
        "¼" => [1, 4],
        "¾" => [3, 4],
        "⅕" => [1, 5],
        "⅙" => [1, 6],
        _ => [1, 8],
    }
}

/// Whether a statement has a sign of LaTeX outside its comments.
pub(super) fn is_latex(statement: &str) -> bool {
    let mut code = statement.lines().filter_map(|line| line.split('#').next());
    code.any(|line| line.contains(['\\', '$']) || line.contains("^{"))
}

/// The error, if reading stopped at a LaTeX command.
pub(super) fn unknown_command(source: &str, statement: Span, error: &Error<Rule>) -> Option<Diagnostic> {
    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
    let letters = statement.text(source)[at..].strip_prefix('\\')?.bytes().take_while(u8::is_ascii_alphabetic).count();
    let span = Span { start: statement.start + at, end: statement.start + at + 1 + letters };
    let help = match span.text(source) {
        "\\" => return None,
        "\\quad" | "\\qquad" => "put `for` before the conditions",
        _ => "write this part in plain notation, such as `sum(i^2, i = 1..n)` or `for n >= 1`",
    };
    let message = format!("the LaTeX command `{}` cannot be read here", excerpt(span.text(source)));
    Some(Diagnostic::new(message).label(span, "not supported in this place").help(help))
}
