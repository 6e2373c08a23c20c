//! The library of facts, read from `facts.txt` as each is first needed.

use std::sync::{LazyLock, OnceLock};

use super::applied;
use crate::logic::{Formula, NU, Name, Substitution, THRESHOLD, Term, read_formula};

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

    /// An instance. A fact may speak of sequences, such as `@a(ν)`, and each is given as a term in ν.
    pub fn at(&self, with: &Substitution) -> Option<Formula> {
        let (general, sequences) = (self.formula(), applied(self.formula()));
        if sequences.is_empty() {
            return Some(general.substitute(with));
        }
        // The fact binds only ν and the threshold, so a value without them is not captured.
        let is_apart = |(name, value): (&Name, &Term)| {
            !value.mentions(THRESHOLD) && (sequences.contains(name) || (!value.mentions(NU) && &**name != NU))
        };
        let is_sound = with.iter().all(is_apart)
            && !with.contains_key(THRESHOLD)
            && sequences.iter().all(|a| with.contains_key(a));
        is_sound.then(|| {
            general.map_literals(&mut |literal| {
                let wrap = if matches!(literal, Formula::Quantified(_)) { Term::unchecked } else { Term::clone };
                literal.map_terms(&mut |term| filled(term, with, wrap))
            })
        })
    }
}

/// Beneath a quantifier each value is wrapped, as in a substitution.
fn filled(term: &Term, with: &Substitution, wrap: fn(&Term) -> Term) -> Term {
    match term {
        Term::Variable(name) => wrap(with.get(name).unwrap_or(term)),
        Term::Apply(call) => wrap(&with[&call.name].replace(&NU.into(), filled(&call.arguments[0], with, wrap))),
        _ => term.map_children(&mut |child| filled(child, with, wrap)),
    }
}
