//! Shortens a formula that nobody would read in full.

use itertools::Itertools;

use crate::syntax::Term;

const LONGEST_FORMULA: usize = 200;
const LONGEST_NUMERAL: usize = 40;
/// About how much of each end is kept.
const FORMULA_END: usize = 70;
const NUMERAL_END: usize = 8;

/// Terms kept at each end of a sum before it is printed. What is left is still too long, so it is seen to be cut.
const SUM_END: usize = LONGEST_FORMULA / 6;

/// What `shortened` cuts from the middle of a long sum need not be turned into digits first.
pub(super) fn trimmed(term: &Term) -> Term {
    match term {
        Term::Add(terms) if terms.len() > 2 * SUM_END => {
            Term::Add([&terms[..SUM_END], &terms[terms.len() - SUM_END..]].concat().into())
        }
        _ => term.map_children(&mut trimmed),
    }
}

/// The two ends of a long formula, cut between terms; `None` if it is short enough.
pub(super) fn shortened(formula: &str) -> Option<String> {
    if formula.len() <= LONGEST_FORMULA {
        return None;
    }
    let short = shorten_numerals(formula);
    let signs = short.match_indices(" + ").merge(short.match_indices(" - ")).map(|(place, _)| place).collect_vec();
    let head = signs.iter().rfind(|&&place| place <= FORMULA_END).or(signs.first());
    let tail = signs.iter().find(|&&place| place + FORMULA_END >= short.len()).or(signs.last());
    match (head, tail) {
        (Some(&head), Some(&tail)) if head < tail && short.len() > LONGEST_FORMULA => {
            Some(format!("{} + ...{}", &short[..head], &short[tail..]))
        }
        _ => (short.len() < formula.len()).then_some(short),
    }
}

fn shorten_numerals(formula: &str) -> String {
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

    #[test]
    fn a_long_sum_keeps_whole_terms_at_both_ends() {
        let short = shortened(&(1..100).map(|k| format!("x^{k}")).join(" + ")).unwrap();
        assert!(short.starts_with("x^1 + x^2 + ") && short.ends_with(" + x^98 + x^99"), "{short}");
        assert!(short.contains("x^11 + ... + x^90"), "{short}");
    }

    #[test]
    fn a_long_numeral_says_how_many_digits_are_hidden() {
        assert_eq!(shortened(&"7".repeat(300)).unwrap(), "77777777[284 digits]77777777");
        assert_eq!(shortened(&"7".repeat(200)), None);
    }
}
