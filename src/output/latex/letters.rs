//! Letters with marks, built from the standard fonts. Those have no Vietnamese or Greek but that of mathematics.

/// Greek letters that look like Latin ones, and have no command.
const LOOKALIKES: (&str, &str) = ("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX");

/// The marks that go above a letter, with the commands for them.
const ACCENTS: [(char, &str); 12] = [
    ('\u{300}', "`"),
    ('\u{301}', "'"),
    ('\u{302}', "^"),
    ('\u{303}', "~"),
    ('\u{304}', "="),
    ('\u{306}', "u"),
    ('\u{307}', "."),
    ('\u{308}', "\""),
    ('\u{30a}', "r"),
    ('\u{30b}', "H"),
    ('\u{30c}', "v"),
    ('\u{342}', "~"),
];
const HOOK: char = '\u{309}';
const HORN: char = '\u{31b}';
const OGONEK: char = '\u{328}';

/// How far a mark rises over a capital, and over another mark, in ems.
const CAPITAL_RISE: f64 = 0.25;
const MARK_RISE: f64 = 0.2;

/// A letter that has no command, and no parts in Unicode.
pub(super) fn unmarked(letter: char) -> Option<String> {
    let barred =
        |base, left: f64, up: f64| format!(r"\mbox{{\rlap{{\kern{left}em\rule[{up}em]{{0.33em}}{{0.04em}}}}{base}}}");
    Some(match letter {
        'đ' => barred('d', 0.27, 0.53),
        'Đ' | 'Ð' => barred('D', 0.04, 0.33),
        'ο' => r"\ensuremath{o}".to_owned(),
        _ => LOOKALIKES.1.chars().nth(LOOKALIKES.0.chars().position(|other| other == letter)?)?.to_string(),
    })
}

/// `code` sets `base`, and the marks are in Unicode's order. `None` if one of them is not known.
pub(super) fn marked(base: char, code: &str, marks: &[char]) -> Option<String> {
    let accent = |mark: char| ACCENTS.iter().find(|(other, _)| *other == mark).map(|(_, command)| *command);
    let sign = |mark: char| match mark {
        HOOK => Some(r"\raise0.29em\hbox{$\rhook$}".to_owned()),
        '\u{313}' => Some("'".to_owned()),
        '\u{314}' => Some("`".to_owned()),
        _ => accent(mark).map(|command| format!(r"\{command}{{}}")),
    };
    let (above, others): (Vec<char>, Vec<char>) = marks.iter().partition(|&&mark| sign(mark).is_some());
    let mut code =
        if matches!(base, 'i' | 'j') && !above.is_empty() { format!(r"\{base}{{}}") } else { code.to_owned() };
    let capital = if base.is_uppercase() { CAPITAL_RISE } else { 0.0 };
    for (place, &mark) in above.iter().enumerate() {
        code = match accent(mark) {
            // TeX itself puts just one accent on a letter, and only on a letter of text.
            Some(command) if place == 0 && base.is_ascii() => format!(r"\{command}{{{}}}", code.trim_end_matches("{}")),
            // A Greek capital has its accent before it.
            _ if base.is_uppercase() && !base.is_ascii() && mark != '\u{308}' => {
                format!(r"\mbox{{\makebox[0.25em]{{{}}}{code}}}", sign(mark)?)
            }
            _ => {
                let slant = if base.is_ascii() { 0.0 } else { 0.1 };
                overlaid(&code, &sign(mark)?, slant + 0.1 * place as f64, capital + MARK_RISE * place as f64)
            }
        };
    }
    // The horn comes last, so that the other marks are centred on the letter alone.
    for &mark in others.iter().filter(|&&mark| mark != HORN) {
        code = match mark {
            '\u{323}' => format!(r"\d{{{code}}}"),
            '\u{326}' => format!(r"\textcommabelow{{{code}}}"),
            '\u{327}' => format!(r"\c{{{code}}}"),
            OGONEK => overlaid(&code, r"$\lhook$", 0.25, -0.45),
            '\u{345}' => overlaid(&code, r"$\scriptscriptstyle\iota$", 0.0, -0.28),
            _ => return None,
        };
    }
    if others.contains(&HORN) {
        code = format!(r"\mbox{{{code}\kern-0.19em\raise{:.2}em\hbox{{'}}\kern-0.04em}}", capital - 0.1);
    }
    Some(code)
}

/// The sign is centred on the letter, and then moved by half of `right` and by `up`, in ems.
fn overlaid(letter: &str, sign: &str, right: f64, up: f64) -> String {
    format!(r"\mbox{{\ooalign{{{letter}\crcr\hidewidth\kern{right:.2}em\raise{up:.2}em\hbox{{{sign}}}\hidewidth}}}}")
}
