//! Tells whether a written term is the one that a pattern gives, however it has been simplified.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::linear::{Linear, is_symbol};
use crate::algebra::Number;
use crate::kernel::{Budget, Evaluator, Theory};
use crate::logic::{Name, Term};

/// The steps allowed for one value.
const STEPS: u64 = 5000;

/// Exact values at three points. They only choose a reading, which the answer then restates: no proof rests on them.
pub(super) struct Samples<'t> {
    theory: &'t Theory<'t>,
    symbols: Vec<Term>,
    /// The user's functions are not yet known, so each call gets an arbitrary value of its own.
    calls: Vec<(Name, Vec<Option<Number>>)>,
    /// Every pattern is tried against the same few terms.
    known: FxHashMap<Term, Option<Number>>,
}

impl<'t> Samples<'t> {
    pub fn new(theory: &'t Theory<'t>, terms: &[Term]) -> Self {
        Self {
            theory,
            symbols: terms.iter().flat_map(symbols).unique().collect(),
            calls: Vec::new(),
            known: FxHashMap::default(),
        }
    }

    pub fn value(&mut self, term: &Term, point: usize) -> Option<Number> {
        let term = self.closed(term, point);
        let mut evaluator = Evaluator::new(self.theory, Budget::new(STEPS));
        self.known.entry(term).or_insert_with_key(|term| evaluator.value(term, &Default::default()).ok()).clone()
    }

    pub fn agree(&mut self, a: &Term, b: &Term) -> bool {
        a == b || (0..3).all(|point| self.value(a, point).is_some_and(|a| Some(a) == self.value(b, point)))
    }

    /// With the arithmetic on numerals done.
    pub fn linear(&mut self, term: &Term) -> Linear {
        let Linear { parts, constant } = term.into();
        parts.iter().fold(constant.into(), |sum: Linear, (part, coefficient)| {
            let is_open = part.contains(|term| matches!(term, Term::Variable(_) | Term::Apply(_)));
            let value = if is_open { None } else { self.value(part, 0).and_then(|x| x.as_rational().cloned()) };
            sum.plus(&value.map_or_else(|| Linear::part(part), Linear::from).times(coefficient))
        })
    }

    fn closed(&mut self, term: &Term, point: usize) -> Term {
        if let Some(place) = self.symbols.iter().position(|symbol| symbol == term) {
            // Each symbol is odd at one point and even at another, and the last point reverses their order.
            let (k, rest) = (place as i64, (self.symbols.len() - place) as i64);
            return [7 + 2 * k, 10 + k * (k + 2), 6 + 2 * rest * rest][point].into();
        }
        match term {
            Term::Apply(call) => {
                let key = (call.name.clone(), call.arguments.iter().map(|x| self.value(x, point)).collect());
                let place = self.calls.iter().position(|known| *known == key).unwrap_or_else(|| {
                    self.calls.push(key);
                    self.calls.len() - 1
                });
                (1009 + 37 * place as i64 * (place as i64 + 4)).into()
            }
            // Its index may hide a symbol.
            Term::Series(series) if self.symbols.contains(&(&series.index).into()) => {
                let index: Name = format!("{}'", series.index).into();
                let renamed = crate::logic::Series { body: series.at(&index), index, ..(**series).clone() };
                self.closed(&renamed.into(), point)
            }
            _ => term.map_children(&mut |child| self.closed(child, point)),
        }
    }
}

/// The free variables and the user's constants in a term.
pub(super) fn symbols(term: &Term) -> Vec<Term> {
    let mut found = term.free_variables().iter().map(Term::from).collect_vec();
    term.walk(&mut |part| {
        if matches!(part, Term::Apply(_)) && is_symbol(part) && !found.contains(part) {
            found.push(part.clone());
        }
    });
    found
}
