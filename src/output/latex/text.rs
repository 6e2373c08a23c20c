//! Any text as LaTeX that prints it. The result is ASCII, and runs nothing that the text names.

use crate::output::printable;

/// A longer word may be broken anywhere after this many characters.
const LONGEST_WORD: usize = 24;
/// TeX reads a line at a time into a buffer of fixed size.
const SOURCE_WIDTH: usize = 100;

/// Each accent, the letters that carry it, and the same letters bare.
const ACCENTS: [(&str, &str, &str); 13] = [
    ("`", "ÀÈÌÒÙàèìòù", "AEIOUaeiou"),
    ("'", "ÁĆÉÍĹŃÓŔŚÚÝŹáćéíĺńóŕśúýź", "ACEILNORSUYZaceilnorsuyz"),
    ("^", "ÂĈÊĜĤÎÔŜÛŴŶâĉêĝĥîôŝûŵŷ", "ACEGHIOSUWYaceghiosuwy"),
    ("\"", "ÄËÏÖÜŸäëïöüÿ", "AEIOUYaeiouy"),
    ("~", "ÃĨÑÕŨãĩñõũ", "AINOUainou"),
    ("=", "ĀĒĪŌŪāēīōū", "AEIOUaeiou"),
    (".", "ĊĖĠİŻċėġż", "CEGIZcegz"),
    ("u", "ĂĔĞĬŎŬăĕğĭŏŭ", "AEGIOUaegiou"),
    ("v", "ČĎĚĽŇŘŠŤŽčďěľňřšťž", "CDELNRSTZcdelnrstz"),
    ("H", "ŐŰőű", "OUou"),
    ("r", "ÅŮåů", "AUau"),
    // The standard fonts have no ogonek, and a cedilla is the nearest mark.
    ("c", "ÇĢĶĻŅŞŢçģķļņşţĄĘĮŲąęįų", "CGKLNSTcgklnstAEIUaeiu"),
    ("textcommabelow", "ȘȚșț", "STst"),
];

/// Characters, and the names of their commands in the same order.
const LETTERS: (&str, &str) = (
    "ßæÆœŒøØłŁı…–—‘’“”¡¿\\<>|",
    "ss ae AE oe OE o O l L i dots textendash textemdash textquoteleft textquoteright textquotedblleft \
     textquotedblright textexclamdown textquestiondown textbackslash textless textgreater textbar",
);
const SYMBOLS: (&str, &str) = (
    "αβγδεζηθικλμνξπρστυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ≤⩽≥⩾≠≡≈±×·⋅÷∑∏√∞∈∉∣→⇒⇔∀∃¬∧∨⌊⌋⌈⌉⋯⊕",
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon varphi phi \
     chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega le le ge ge ne equiv approx pm times \
     cdot cdot div sum prod surd infty in notin mid to Rightarrow Leftrightarrow forall exists neg wedge vee lfloor \
     rfloor lceil rceil cdots oplus",
);
/// Each command, the characters that it sets, and its argument for each.
const STYLES: [(&str, &str, &str); 3] = [
    ("textsuperscript", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱᵏ", "0123456789+-()nik"),
    ("textsubscript", "₀₁₂₃₄₅₆₇₈₉₊₋ₙᵢₖ", "0123456789+-nik"),
    ("textbf", "ℕℤℚℝℂ", "NZQRC"),
];

fn character(c: char) -> String {
    let place = |among: &str| among.chars().position(|other| other == c);
    let named = |(among, names): (&str, &'static str)| names.split(' ').nth(place(among)?);
    let applied = |(command, among, bare): &(&str, &str, &str)| {
        Some(format!(r"\{command}{{{}}}", bare.chars().nth(place(among)?)?))
    };
    match c {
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
            .or_else(|| ACCENTS.iter().chain(&STYLES).find_map(applied))
            .unwrap_or_else(|| format!("[U+{:04X}]", u32::from(c))),
    }
}

/// For use within `\text`, where no line breaks.
pub(super) fn escaped(text: &str) -> String {
    printable(text).chars().map(character).collect()
}

/// Running text.
pub(super) fn roman(text: &str) -> String {
    wrapping(text, |before, c| match c {
        '"' if matches!(before, None | Some(' ' | '(')) => "``".to_owned(),
        '"' => "''".to_owned(),
        // `\$` would need a bitmap font.
        '$' => r"\symbol{36}".to_owned(),
        _ => character(c),
    })
}

/// For a typewriter font, which has all of ASCII. Every space counts.
pub(super) fn typed(text: &str) -> String {
    wrapping(text, |before, c| match c {
        ' ' if matches!(before, None | Some(' ')) => r"\ ".to_owned(),
        '\\' | '{' | '}' | '^' | '_' | '~' | '$' => format!(r"\symbol{{{}}}", u32::from(c)),
        '<' | '>' | '|' => c.to_string(),
        // The typewriter font has other signs in the places of these accents.
        _ if "ŐŰőűĊĖĠİŻċėġżłŁ–—“”".contains(c) => format!(r"\textrm{{{}}}", character(c)),
        _ => character(c),
    })
}

/// `set` is given each character and the one before it.
fn wrapping(text: &str, set: impl Fn(Option<char>, char) -> String) -> String {
    let (mut code, mut before, mut word, mut line_start) = (String::new(), None, 0, 0);
    for c in printable(text).chars() {
        let piece = set(before, c);
        word = if c == ' ' { 0 } else { word + if piece.starts_with("[U+") { piece.len() } else { 1 } };
        if word > LONGEST_WORD {
            code += "\\allowbreak\n";
            (word, line_start) = (LONGEST_WORD / 2, code.len());
        }
        if piece == " " && before != Some(' ') && code.len() - line_start > SOURCE_WIDTH {
            code.push('\n');
            line_start = code.len();
        } else {
            code += if c == '-' && before == Some('-') { "{}-" } else { &piece };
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
        for (_, characters, bare) in ACCENTS.iter().chain(&STYLES) {
            assert_eq!(characters.chars().count(), bare.len(), "{characters}");
        }
    }

    #[test]
    fn commands_stay_text() {
        assert_eq!(roman(r"\input{x} ^^5c"), r"\textbackslash{}input\{x\} \textasciicircum{}\textasciicircum{}5c");
        assert_eq!(typed(r"\end{a}  %"), r"\symbol{92}end\symbol{123}a\symbol{125} \ \%");
        assert_eq!(roman("Erdős ≤ 中"), r"Erd\H{o}s \ensuremath{\le} [U+4E2D]");
    }
}
