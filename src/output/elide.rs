//! Shortens a formula that nobody would read in full.

use std::fmt::Display;
use std::io::Write;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::logic::Term;

const LONGEST_FORMULA: usize = 200;
const LONGEST_NUMERAL: usize = 40;
/// About how much of each end of a sum is kept.
const SUM_END: usize = 60;
const NUMERAL_END: usize = 8;

/// Printing stops at the limit, so the rest is never turned into digits.
pub(super) fn is_long(formula: &impl Display) -> bool {
    write!(&mut [0; LONGEST_FORMULA][..], "{formula}").is_err()
}

/// The term with dots in the middle of each long sum. They stand for whole terms of that sum,
/// and never for a condition or for an ingredient that no other term shows.
pub(super) fn with_dots(term: &Term) -> Term {
    let Term::Add(terms) = term else { return term.map_children(&mut with_dots) };
    let (head, tail) = (kept(terms.iter()), terms.len() - kept(terms.iter().rev()));
    let mut seen: FxHashSet<_> = terms[..head].iter().chain(&terms[tail..]).flat_map(ingredients).collect();
    let is_hidden = |&(place, _): &(usize, &Term)| {
        let known = seen.len();
        seen.extend(ingredients(&terms[place]));
        (head..tail).contains(&place) && seen.len() == known
    };
    let mut shown = Vec::new();
    for (is_hidden, run) in &terms.iter().enumerate().chunk_by(is_hidden) {
        match run.collect_vec() {
            run if is_hidden && run.len() > 1 => shown.push(Term::variable("...")),
            run => shown.extend(run.into_iter().map(|(_, term)| with_dots(term))),
        }
    }
    Term::Add(shown.into())
}

/// How many terms are kept at one end: at least one.
fn kept<'a>(terms: impl Iterator<Item = &'a Term>) -> usize {
    let mut room = &mut [0; SUM_END][..];
    terms.take_while(|term| write!(room, " + {term}").is_ok()).count().max(1)
}

/// All that is more than arithmetic on numerals: letters, calls, conditions, and powers such as 2^n.
fn ingredients(term: &Term) -> Vec<&Term> {
    let mut found = Vec::new();
    term.walk(&mut |part| match part {
        Term::Number(_) | Term::Add(_) | Term::Neg(_) | Term::Mul(_) | Term::Div(..) => {}
        Term::Pow(_, exponent) if exponent.as_rational().is_some() => {}
        _ => found.push(part),
    });
    found
}

/// The text with the middle of each long numeral left out.
pub(super) fn with_short_numerals(formula: &str) -> String {
    let mut short = String::new();
    for (is_numeral, run) in &formula.chars().chunk_by(char::is_ascii_digit) {
        let run: String = run.collect();
        if is_numeral && run.len() > LONGEST_NUMERAL {
            let hidden = run.len() - 2 * NUMERAL_END;
            short += &format!("{}[{hidden} digits]{}", &run[..NUMERAL_END], &run[run.len() - NUMERAL_END..]);
        } else {
            short += &run;
        }
    }
    short
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::testing::term;

    /// `SUM` stands for x + x^2 + ... + x^40, and `CUT` for its two ends.
    fn shortens(text: &str, expected: &str) {
        let sum = (2..=40).map(|k| format!("x^{k}")).join(" + ");
        let cut = "x + x^2 + x^3 + x^4 + x^5 + x^6 + x^7 + x^8 + x^9 + x^10 + ... \
                   + x^33 + x^34 + x^35 + x^36 + x^37 + x^38 + x^39 + x^40";
        let short = with_dots(&term(&text.replace("SUM", &format!("x + {sum}"))));
        assert_eq!(short.to_string(), expected.replace("CUT", cut));
    }

    #[test]
    fn factors_and_conditions_between_two_long_sums_are_kept() {
        shortens("(SUM)*harmonic(x)/3 - (SUM)/7", "(CUT) harmonic(x)/3 - (CUT)/7");
        shortens("if(x > 1, SUM, if(x = 0, 5, SUM))", "if(x > 1, CUT, if(x = 0, 5, CUT))");
    }

    #[test]
    fn dots_hide_only_more_of_the_same() {
        for odd in ["2^x", "y", "fib(x)", "if(x > 1, 1, 0)"] {
            let powers = (2..60).map(|k| if k == 30 { odd.to_owned() } else { format!("x^{k}") });
            let short = with_dots(&term(&powers.format(" + ").to_string())).to_string();
            assert!(short.contains(&format!(" + ... + {odd} + ... + ")), "{short}");
        }
    }

    #[test]
    fn a_long_numeral_says_how_many_digits_are_hidden() {
        assert_eq!(with_short_numerals(&"7".repeat(300)), "77777777[284 digits]77777777");
        assert!(is_long(&"7".repeat(201)) && !is_long(&"7".repeat(200)));
    }
}
