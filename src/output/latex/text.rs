//! Any text as LaTeX that prints it. The result is ASCII, and runs nothing that the text names.

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::letters::{marked, unmarked};
use crate::output::printable;

/// A longer word may be broken anywhere after this many characters.
const LONGEST_WORD: usize = 24;
/// TeX reads a line at a time into a buffer of fixed size.
const SOURCE_WIDTH: usize = 100;

/// Characters, and the names of their commands in the same order.
const LETTERS: (&str, &str) = (
    "ßæÆœŒøØłŁı…–—‘’“”¡¿\\<>|",
    "ss ae AE oe OE o O l L i dots textendash textemdash textquoteleft textquoteright textquotedblleft \
     textquotedblright textexclamdown textquestiondown textbackslash textless textgreater textbar",
);
const SYMBOLS: (&str, &str) = (
    "αβγδεζηθικλμνξπρστυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ≤⩽≥⩾≠≡≈±×·⋅÷∑∏√∞∈∉∣→⇒⇔∀∃¬∧∨⌊⌋⌈⌉⋯⊕ςϑϵµ§",
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi phi \
     chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega le le ge ge ne equiv approx pm times \
     cdot cdot div sum prod surd infty in notin mid to Rightarrow Leftrightarrow forall exists neg wedge vee lfloor \
     rfloor lceil rceil cdots oplus varsigma vartheta epsilon mu mathsection",
);
/// Each command, the characters that it sets, and its argument for each.
const STYLES: [(&str, &str, &str); 3] = [
    ("textsuperscript", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏ", "0123456789+-()nik"),
    ("textsubscript", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢₖ", "0123456789+-nik"),
    ("textbf", "ℕℤℚℝℂ", "NZQRC"),
];

/// A character and the marks that follow it.
fn cluster(characters: &[char]) -> String {
    let parts = characters.iter().copied().nfd().collect_vec();
    let whole = if let [only] = characters { character(*only) } else { None };
    let built = || marked(parts[0], &character(parts[0]).filter(|_| parts[0].is_alphabetic())?, &parts[1..]);
    let apart = |&c: &char| character(c).unwrap_or_else(|| format!("[U+{:04X}]", u32::from(c)));
    whole.or_else(built).unwrap_or_else(|| characters.iter().map(apart).collect())
}

/// Composed and decomposed text give the same. No letter has more than a few marks, so a longer run is cut.
fn clusters(text: &str) -> Vec<Vec<char>> {
    let composed = text.nfc().collect_vec();
    composed.chunk_by(|_, &next| is_combining_mark(next)).flat_map(|run| run.chunks(4)).map(<[_]>::to_vec).collect()
}

fn character(c: char) -> Option<String> {
    let place = |among: &str| among.chars().position(|other| other == c);
    let named = |(among, names): (&str, &'static str)| names.split(' ').nth(place(among)?);
    let applied = |(command, among, bare): &(&str, &str, &str)| {
        Some(format!(r"\{command}{{{}}}", bare.chars().nth(place(among)?)?))
    };
    Some(match c {
        '«' | '»' => format!(r"\raisebox{{0.1em}}{{$\scriptscriptstyle\{}$}}", if c == '«' { "ll" } else { "gg" }),
        '°' => r"\ensuremath{^\circ}".to_owned(),
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!(r"\{c}"),
        '^' => r"\textasciicircum{}".to_owned(),
        '~' => r"\textasciitilde{}".to_owned(),
        // After `!` or `?` it would make a ligature.
        '`' => "{}`".to_owned(),
        '−' => r"\ensuremath{-}".to_owned(),
        '\u{a0}' | '\u{2002}'..='\u{200a}' | '\u{202f}' => "~".to_owned(),
        ' '..='~' if !LETTERS.0.contains(c) => c.to_string(),
        _ => (named(LETTERS).map(|name| format!(r"\{name}{{}}")))
            .or_else(|| named(SYMBOLS).map(|name| format!(r"\ensuremath{{\{name}}}")))
            .or_else(|| STYLES.iter().find_map(applied))
            .or_else(|| unmarked(c))?,
    })
}

/// For use within `\text`, where no line breaks. What is not ASCII is left for a browser, or for [`in_ascii`].
pub(super) fn escaped(text: &str) -> String {
    printable(text).chars().map(|c| character(c).filter(|_| c.is_ascii()).unwrap_or_else(|| c.to_string())).collect()
}

/// Finishes code that has [`escaped`] text in it.
pub(super) fn in_ascii(code: &str) -> String {
    if code.is_ascii() {
        return code.to_owned();
    }
    let set = |one: &Vec<char>| match one[0] {
        c if c.is_ascii() && !c.is_ascii_alphabetic() || one.len() == 1 && c.is_ascii() => {
            one[1..].chunks(1).fold(c.to_string(), |code, mark| code + &cluster(mark))
        }
        _ => cluster(one),
    };
    clusters(code).iter().map(set).collect()
}

/// Running text.
pub(super) fn roman(text: &str) -> String {
    wrapping(text, |before, characters| match characters {
        ['"'] if matches!(before, None | Some(' ' | '(')) => "``".to_owned(),
        ['"'] => "''".to_owned(),
        // `\$` would need a bitmap font.
        ['$'] => r"\symbol{36}".to_owned(),
        _ => cluster(characters),
    })
}

/// For a typewriter font, which has all of ASCII. Every space counts.
pub(super) fn typed(text: &str) -> String {
    // The typewriter font has other signs in the places of these.
    let is_missing = |c: char| "\u{307}\u{30b}łŁ–—“”".contains(c);
    wrapping(text, |before, characters| match *characters {
        [' '] if matches!(before, None | Some(' ')) => r"\ ".to_owned(),
        [c @ ('\\' | '{' | '}' | '^' | '_' | '~' | '$')] => format!(r"\symbol{{{}}}", u32::from(c)),
        [c @ ('<' | '>' | '|')] => c.to_string(),
        _ if characters.iter().copied().nfd().any(is_missing) => format!(r"\textrm{{{}}}", cluster(characters)),
        _ => cluster(characters),
    })
}

/// `set` is given each cluster and the character before it.
fn wrapping(text: &str, set: impl Fn(Option<char>, &[char]) -> String) -> String {
    let (mut code, mut before, mut word, mut line_start) = (String::new(), None, 0, 0);
    for characters in clusters(&printable(text)) {
        let (c, piece) = (characters[0], set(before, &characters));
        word = if c == ' ' { 0 } else { word + if piece.starts_with("[U+") { piece.len() } else { 1 } };
        if word > LONGEST_WORD {
            code += "\\allowbreak\n";
            (word, line_start) = (LONGEST_WORD / 2, code.len());
        }
        if piece == " " && before != Some(' ') && code.len() - line_start > SOURCE_WIDTH {
            code.push('\n');
            line_start = code.len();
        } else {
            code += if piece == "-" && before == Some('-') { "{}-" } else { &piece };
        }
        before = Some(c);
    }
    code
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_pair_off() {
        for (characters, names) in [LETTERS, SYMBOLS] {
            assert_eq!(characters.chars().count(), names.split(' ').count(), "{characters}");
        }
        for (_, characters, bare) in STYLES {
            assert_eq!(characters.chars().count(), bare.len(), "{characters}");
        }
    }

    #[test]
    fn every_letter_of_vietnamese_finnish_and_greek_is_set_however_it_is_encoded() {
        let vietnamese = ('\u{1ea0}'..='\u{1ef9}').chain("ăâđêôơưĂÂĐÊÔƠƯàáãìíĩ".chars());
        let greek = ('Α'..='Ρ').chain('Σ'..='ώ').chain("ΆΈΉΊΌΎΏΐἀἁᾶᾳ".chars());
        let mut seen = std::collections::HashSet::new();
        for letter in vietnamese.chain(greek).chain("äöåšžÄÖÅŠŽ".chars()) {
            let code = roman(&letter.to_string());
            assert!(code.is_ascii() && !code.contains("[U+"), "{letter}");
            assert_eq!(code, roman(&letter.nfd().collect::<String>()));
            assert_eq!(code, in_ascii(&escaped(&letter.to_string())));
            assert!(seen.insert(code), "{letter} looks like another letter");
        }
    }

    #[test]
    fn commands_stay_text() {
        assert_eq!(roman(r"\input{x} ^^5c"), r"\textbackslash{}input\{x\} \textasciicircum{}\textasciicircum{}5c");
        assert_eq!(typed(r"\end{a}  %"), r"\symbol{92}end\symbol{123}a\symbol{125} \ \%");
        assert_eq!(roman("Erdős ≤ 中"), r"Erd\H{o}s \ensuremath{\le} [U+4E2D]");
    }
}
