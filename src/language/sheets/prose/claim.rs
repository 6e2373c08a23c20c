//! The statement that a proof is for, as far as the reading of the proof depends on it.

use itertools::Itertools;

use super::formula::{self, Point, cut, is_among, is_letter, letters, lower_bound, normal, substituted};
use crate::language::sheets::Traced;
use crate::logic::Span;

#[derive(Default)]
pub(super) struct Claim {
    /// What follows the last `implies`.
    pub conclusion: Traced,
    /// The conditions that a proof may assume.
    givens: Vec<Traced>,
    pub letters: Vec<String>,
    /// The letters that the conclusion says exist.
    pub sought: Vec<String>,
    integers: Vec<String>,
    reals: Vec<String>,
}

fn outline(text: &str) -> String {
    normal(text).into_iter().filter(|atom| !is_among(atom, "( ) / \\frac")).join(" ")
}

impl Claim {
    pub fn new(statement: &str) -> Self {
        let statement = statement.trim();
        let statement = Traced::saying(statement.strip_prefix("prove").unwrap_or(statement), Span::default());
        let parts = cut(&statement, |atom| atom == "for");
        let mut sides = cut(&parts[0], |atom| is_among(atom, "implies \\implies ⇒"));
        let mut claim = Self { conclusion: sides.pop().unwrap_or_default(), ..Self::default() };
        let words = normal(&claim.conclusion);
        let bound = words.iter().skip_while(|word| **word != "exists").take_while(|word| **word != ":");
        let bound = bound.filter(|word| is_letter(word)).map(|word| word.to_string()).collect_vec();
        claim.letters = letters(&statement).into_iter().filter(|letter| !bound.contains(letter)).collect();
        claim.sought = if words.first() == Some(&"not") { Vec::new() } else { bound };
        for part in sides.iter().step_by(2).chain(parts.iter().skip(2)) {
            // A kind holds for the bare letters after it.
            let mut kind = "";
            for given in cut(part, |atom| is_among(atom, ", and")).into_iter().step_by(2) {
                let stated = ["integer", "real", "rational", "natural"].into_iter().find(|kind| given.contains(kind));
                kind = stated.unwrap_or(if is_letter(&given) { kind } else { "" });
                match kind {
                    "integer" => claim.integers.extend(letters(&given)),
                    "real" | "rational" => claim.reals.extend(letters(&given)),
                    _ => {}
                }
                let start = if given.starts_with(kind) { kind.len() } else { 0 };
                claim.givens.push(given.slice(start..given.len()));
            }
        }
        claim
    }

    pub fn has_givens(&self) -> bool {
        self.givens.iter().any(|given| normal(given).len() > 1)
    }

    pub fn is_real(&self, letter: &str) -> bool {
        self.reals.iter().any(|real| real == letter)
    }

    /// The least value of a whole variable, where the statement shows it.
    pub fn least(&self, letter: &str) -> Option<i64> {
        let bounds = self.givens.iter().filter_map(lower_bound).filter(|(name, _)| name == letter);
        let natural = (!self.integers.iter().any(|name| name == letter)).then_some(0);
        bounds.map(|(_, least)| least).max().or(natural).filter(|_| !self.is_real(letter))
    }

    pub fn gives(&self, condition: &Traced) -> bool {
        let is_met =
            |(letter, least): (String, i64)| self.letters.contains(&letter) && self.least(&letter) >= Some(least);
        self.givens.iter().any(|given| normal(given) == normal(condition)) || lower_bound(condition).is_some_and(is_met)
    }

    /// Whether `text` is the conclusion, word for word, with `point` for `variable`.
    pub fn reads(&self, text: &str, variable: &str, point: &Point) -> bool {
        normal(&substituted(&self.conclusion, variable, point)) == normal(text)
    }

    /// Like `reads`, but blind to brackets, so that it only suggests which point is meant.
    pub fn resembles(&self, text: &str, variable: &str, point: &Point) -> bool {
        outline(&substituted(&self.conclusion, variable, point)) == outline(text)
    }

    /// Whether a side of `text` resembles one of the conclusion's that has the variable.
    pub fn shares_side(&self, text: &Traced, variable: &str, point: &Point) -> bool {
        let sides = |text: &Traced| cut(text, |atom| formula::is_relation(atom) || is_among(atom, "| is and"));
        let own = sides(&self.conclusion).into_iter().filter(|side| formula::mentions(side, variable));
        own.map(|side| outline(&substituted(&side, variable, point)))
            .any(|side| sides(text).iter().any(|other| outline(other) == side))
    }

    /// Whether "the sum" or "the product" can only mean the left side, and "the formula" the right.
    pub fn starts_with_sum(&self) -> bool {
        let has_sum = |side: &Traced| normal(side).iter().any(|atom| is_among(atom, "sum prod \\sum \\prod ... Σ ∑"));
        matches!(&formula::chain(&self.conclusion)[..], [left, sign, right] if &**sign == "=" && has_sum(left) && !has_sum(right))
    }
}
