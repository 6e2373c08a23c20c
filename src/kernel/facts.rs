//! The library of facts, read from `facts.txt` as each is first needed.

use std::sync::{LazyLock, OnceLock};

use super::applied;
use crate::logic::{Formula, NU, Name, Substitution, THRESHOLD, Term, read_formula};

/// An answer names the facts that it uses, other than definitions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Standing {
    /// It only says what a function means.
    Definition,
    Theorem,
    /// A known theorem that the Lean prelude does not prove.
    Assumed,
}

pub(crate) struct Fact {
    pub name: &'static str,
    pub standing: Standing,
    text: &'static str,
    formula: OnceLock<Formula>,
}

pub(crate) static FACTS: LazyLock<Vec<Fact>> = LazyLock::new(|| {
    let entry = |line: &'static str| {
        let (head, text) = line.split_once(": ")?;
        let (standing, name) = match head.split_once(' ')? {
            ("definition", name) => (Standing::Definition, name),
            ("theorem", name) => (Standing::Theorem, name),
            ("assumed", name) => (Standing::Assumed, name),
            _ => return None,
        };
        Some(Fact { name, standing, text, formula: OnceLock::new() })
    };
    include_str!("facts.txt").lines().filter_map(entry).collect()
});

pub(crate) fn fact(name: &str) -> Option<&'static Fact> {
    FACTS.iter().find(|fact| fact.name == name)
}

pub(crate) fn is_assumed(name: &str) -> bool {
    fact(name).is_some_and(|fact| fact.standing == Standing::Assumed)
}

impl Fact {
    /// It is true for all real values of its variables, and for all sequences.
    pub fn formula(&self) -> &Formula {
        self.formula.get_or_init(|| read_formula(self.text).expect("a test reads every fact"))
    }

    /// An instance. A fact may speak of sequences, such as `@a(ν)`, and each is given as a term in ν.
    pub fn at(&self, with: &Substitution) -> Option<Formula> {
        let (general, sequences) = (self.formula(), applied(self.formula()));
        // The fact binds only ν and the threshold, so a value without them is not captured.
        let is_apart = |(name, value): (&Name, &Term)| {
            ![NU, THRESHOLD].contains(&&**name)
                && !value.mentions(THRESHOLD)
                && (sequences.contains(name) || !value.mentions(NU))
        };
        let instance = if sequences.is_empty() {
            general.substitute(with)
        } else if with.iter().all(is_apart) && sequences.iter().all(|a| with.contains_key(a)) {
            general.map_terms(&mut |term| filled(term, with))
        } else {
            return None;
        };
        // A fact is about the values of its terms, so its quantifiers do not ask whether they are defined.
        Some(match instance.has_quantifier() {
            true => instance.map_literals(&mut |literal| match literal {
                Formula::Quantified(_) => literal.map_terms(&mut Term::unchecked),
                _ => literal.clone(),
            }),
            false => instance,
        })
    }
}

fn filled(term: &Term, with: &Substitution) -> Term {
    match term {
        Term::Variable(name) => with.get(name).unwrap_or(term).clone(),
        Term::Apply(call) => with[&call.name].replace(&NU.into(), filled(&call.arguments[0], with)),
        _ => term.map_children(&mut |child| filled(child, with)),
    }
}
