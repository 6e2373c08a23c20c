//! Lean's names for the user's. None can pass for a keyword or for one of the prelude's.

use std::collections::BTreeSet;

use super::shape::{builtin_name, property_name};
use crate::logic::{Builtin, Property};

const KEYWORDS: &str = include_str!("../../../lean/keywords.txt");
/// What statements and their proofs say, besides the built-in functions and properties.
const VOCABULARY: &str = "Natural Between Game Winning Losing SumWinning SumLosing Board Play True False true false absurd assign origin Proof \
                          fate limit rank replay by_kernel descends to_int";

/// A name in the problem language has only ASCII letters, digits and underscores, so adding primes never makes two alike.
#[derive(Clone, Default)]
pub(super) struct Identifiers {
    taken: BTreeSet<String>,
}

impl Identifiers {
    /// A name for a declaration, which nothing else will have.
    pub fn declare(&mut self, name: &str) -> String {
        let name = self.variable(name);
        self.taken.insert(name.clone());
        name
    }

    /// A name for a variable, which hides no declaration.
    pub fn variable(&self, name: &str) -> String {
        let name = crate::logic::written_name(name);
        let is_reserved = KEYWORDS.split_whitespace().chain(VOCABULARY.split_whitespace()).any(|word| word == name)
            || Builtin::ALL.iter().any(|&function| [function.name(), builtin_name(function)].contains(&name))
            || Property::ALL.into_iter().any(|property| property_name(property) == name);
        let mut name = if is_reserved { format!("{name}'") } else { name.to_owned() };
        while self.taken.contains(&name) {
            name.push('\'');
        }
        name
    }
}

/// The text as line comments, which nothing but the end of a line can close.
pub(crate) fn comment(text: &str) -> String {
    text.lines().map(|line| format!("-- {}\n", crate::output::printable(line))).collect()
}
