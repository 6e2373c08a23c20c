//! The names that a derivation introduces, such as `S(n)` or `B_2`.

use std::collections::BTreeMap;

use super::{Context, Prover};
use crate::logic::{Application, Content, Name, Names, Term};

#[derive(Default)]
pub(super) struct Abbreviations {
    meanings: BTreeMap<Name, Meaning>,
    /// Every name that the reader has met.
    taken: Names,
}

struct Meaning {
    parameters: Vec<Name>,
    body: Term,
}

impl Prover<'_> {
    /// Reserves the names in the statement being worked on.
    pub(super) fn reserve_statement(&mut self) {
        let Context { theory, statement, .. } = self.context;
        let whole = match theory.problem.statements.get(statement).map(|statement| &statement.content) {
            Some(Ok(Content::Prove { claim, range, .. } | Content::Find { claim, range })) => {
                range.formula().and(claim.clone())
            }
            Some(Ok(Content::Derive { term, range, .. })) => range.formula().and(term.integer()),
            _ => return,
        };
        whole.for_terms(&mut |term| self.reserve(term));
    }

    /// Keeps the names in `term` from being given a second meaning.
    pub fn reserve(&mut self, term: &Term) {
        term.walk(&mut |part| {
            let name = match part {
                Term::Variable(name) => name,
                Term::Apply(call) => &call.name,
                Term::Series(series) => &series.index,
                _ => return,
            };
            // `c1` is set like the `c_1` of a derivation.
            self.names.taken.extend([name.clone(), name.trim_end_matches(|c: char| c.is_ascii_digit()).into()]);
        });
    }

    /// `term` with its plain definitions replaced by their bodies.
    pub fn write_out(&mut self, term: &Term) -> Term {
        let inlined = self.inline(term);
        self.reserve(term);
        self.reserve(&inlined);
        inlined
    }

    /// The first of `letters` that has no meaning yet.
    pub fn unused(&self, letters: &[&str]) -> Name {
        let problem = self.context.theory.problem;
        let numbered = (1..).map(|number| format!("{}{number}", letters[0].trim_end_matches(char::is_numeric)).into());
        let mut names = letters.iter().map(|&letter| Name::from(letter)).chain(numbered);
        names.find(|name| !self.names.taken.contains(name) && !problem.defines(name)).unwrap_or_default()
    }

    pub fn define_constant(&mut self, name: &str, body: Term) -> Term {
        self.names.meanings.insert(name.into(), Meaning { parameters: Vec::new(), body });
        Term::variable(name)
    }

    /// Returns the function applied to its parameter.
    pub fn define_function(&mut self, name: &str, parameter: &Name, body: Term) -> Term {
        self.define(name, vec![parameter.clone()], body)
    }

    /// The same for any number of parameters.
    pub fn define(&mut self, name: &str, parameters: Vec<Name>, body: Term) -> Term {
        let (body, arguments) = (self.spell_out(&body), parameters.iter().map(Term::from).collect());
        self.names.taken.insert(name.into());
        self.names.meanings.insert(name.into(), Meaning { parameters, body });
        Term::Apply(Application { name: name.into(), arguments, parameters: Vec::new() }.into())
    }

    pub fn spell_out(&self, term: &Term) -> Term {
        match term {
            Term::Variable(name) => self.names.meanings.get(name).map_or(term, |meaning| &meaning.body).clone(),
            Term::Apply(call) => match self.names.meanings.get(&call.name) {
                Some(Meaning { parameters, body }) if !parameters.is_empty() => {
                    if parameters.iter().map(Term::from).eq(call.arguments.iter().cloned()) {
                        return body.clone();
                    }
                    body.substitute(&parameters.iter().cloned().zip(call.arguments.iter().cloned()).collect())
                }
                _ => term.clone(),
            },
            _ => term.map_children(&mut |child| self.spell_out(child)),
        }
    }
}
