//! The kernel's two rules for a quantifier.

use super::{Lemma, Prover, Search};
use crate::kernel::{Axiom, Step};
use crate::logic::{Formula, Name, Quantified, Term};

impl Prover<'_> {
    /// That an `exists` follows from its body at `value`, or that a `forall` gives its body there.
    pub fn witness(&mut self, bound: &Quantified, value: &Term) -> Search<Lemma> {
        self.axiom(Axiom::Witness { formula: bound.over(bound.body.clone()), value: value.clone() })
    }

    /// That `conclusion` follows if there is a witness. `premise` says that it does if the fresh `name` is one.
    pub fn obtain(&mut self, bound: &Quantified, name: &Name, conclusion: &Formula, premise: &Lemma) -> Search<Lemma> {
        let supposed = self.context.theory.witness(bound, &name.into())?;
        let premise = self.prove(&supposed.implies(conclusion.clone()), std::slice::from_ref(premise))?;
        let (formula, name, kept) = (bound.over(bound.body.clone()), name.clone(), conclusion.clone());
        self.step(bound.witnessed().implies(conclusion.clone()), &premise, move |from| Step::Obtain {
            formula: formula.clone(),
            name: name.clone(),
            conclusion: kept.clone(),
            from,
        })
    }
}
