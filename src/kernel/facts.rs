//! The library of facts, read from `facts.txt` as each is first needed.

use std::sync::{LazyLock, OnceLock};

use crate::logic::{Formula, read_formula};

pub(crate) struct Fact {
    pub name: &'static str,
    /// Whether it only says what a function means. An answer names the other facts that it uses.
    pub defining: bool,
    text: &'static str,
    formula: OnceLock<Formula>,
}

pub(crate) static FACTS: LazyLock<Vec<Fact>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (head, text) = line.split_once(": ")?;
        let (kind, name) = head.split_once(' ').filter(|(kind, _)| !kind.starts_with('#'))?;
        Some(Fact { name, defining: kind == "definition", text, formula: OnceLock::new() })
    };
    include_str!("facts.txt").lines().filter_map(entry).collect()
});

pub(crate) fn fact(name: &str) -> Option<&'static Fact> {
    FACTS.iter().find(|fact| fact.name == name)
}

impl Fact {
    /// It is defined and true for all real values of its variables.
    pub fn formula(&self) -> &Formula {
        self.formula.get_or_init(|| read_formula(self.text).expect("a test reads every fact"))
    }
}
