//! The Lean text of some statements, in its sections.

use std::collections::BTreeSet;

use super::glossary::Glossary;
use super::print::Printer;

#[derive(Default)]
pub(super) struct Text {
    pub definitions: String,
    pub replays: String,
    pub theorems: String,
    pub names: Vec<String>,
    /// The declarations of the prelude that it needs.
    pub used: BTreeSet<String>,
}

impl Text {
    pub fn append(&mut self, other: Self) {
        self.definitions += &other.definitions;
        self.replays += &other.replays;
        self.theorems += &other.theorems;
        self.names.extend(other.names);
        self.used.extend(other.used);
    }

    pub fn printer<'a>(&'a mut self, glossary: &'a Glossary) -> Printer<'a> {
        Printer { glossary, used: &mut self.used }
    }

    pub fn theorem(&mut self, name: &str, binders: &str, statement: &str, proof: &str) {
        self.theorems += &format!("theorem {name}{binders} :\n    {statement} :=\n  {proof}\n");
        self.names.push(name.to_owned());
    }
}
