//! From a polynomial f, or one in pieces, to a function S with S(n) - S(n - 1) = f(n).

use super::periodic;
use super::polynomial::Summand;
use crate::logic::Formula;
use crate::logic::{Method, Name, Term};
use crate::solver::working::Derivation;
use crate::solver::{Lemma, Prover, Search};

/// How much of the finding is to be written out.
#[derive(Clone, Copy)]
pub(super) enum Detail {
    /// By the given method, or the one that reads best.
    Worked(Option<Method>),
    /// Only the result.
    Brief,
}

/// Not yet proved: the caller checks its difference.
pub(super) struct Antidifference {
    /// Its name in the working, as in `S(n)`.
    pub call: Term,
    pub function: Term,
    /// Empty if none was asked for.
    pub working: Derivation,
    /// What the check needs, in terms of the index.
    pub lemmas: Vec<Lemma>,
}

impl Antidifference {
    pub fn letter(prover: &Prover) -> Name {
        prover.unused(&["S", "T", "U", "V", "W"])
    }

    pub fn named(prover: &mut Prover, n: &Name, function: Term) -> Self {
        Self::called(prover, &Self::letter(prover), n, function)
    }

    pub fn called(prover: &mut Prover, name: &str, n: &Name, function: Term) -> Self {
        let call = prover.define_function(name, n, function.clone());
        Self { call, function, working: Vec::new(), lemmas: Vec::new() }
    }

    /// The antidifference of `term` in `index`, written in `n`, which `term` does not mention.
    /// `None` unless `term` is made of polynomials in `index`.
    pub fn find(
        prover: &mut Prover,
        inside: &Formula,
        term: &Term,
        index: &Name,
        n: &Name,
        detail: Detail,
    ) -> Search<Option<Self>> {
        if let Some(summand) = Summand::read(prover, term, index, n)? {
            return summand.within(inside).antidifference(prover, detail).map(Some);
        }
        periodic::antidifference(prover, term, index, n)
    }
}
