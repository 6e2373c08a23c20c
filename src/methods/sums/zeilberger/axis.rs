//! The variable of a recurrence, and induction on it.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::logic::{Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::{Lemma, Prover, Search};

/// An integer variable, which is at least `start` wherever `given` holds.
#[derive(Clone)]
pub(super) struct Axis {
    pub given: Formula,
    pub n: Name,
    pub start: Poly,
}

impl Axis {
    /// `None` if `n` is no integer, or has no lower bound.
    pub fn new(prover: &mut Prover, given: &Formula, n: &Name) -> Search<Option<Self>> {
        let start = prover.least_value(given, n)?.filter(|_| prover.holds(given, &Term::from(n).integer()));
        start.map(|start| Ok(Self { given: given.clone(), n: n.clone(), start: prover.poly(&start)? })).transpose()
    }

    /// The value so many places after the start.
    pub fn point(&self, prover: &Prover, place: usize) -> Term {
        prover.term(&(&self.start + Poly::from(place as i64)))
    }

    /// The same without its first values.
    pub fn after(&self, prover: &Prover, count: usize) -> Self {
        let given = self.given.and(Term::from(&self.n).at_least(self.point(prover, count)));
        Self { given, n: self.n.clone(), start: &self.start + Poly::from(count as i64) }
    }

    /// `term` with n + `by` for n.
    pub fn shift(&self, term: &Term, by: usize) -> Term {
        term.replace(&self.n, Term::from(&self.n) + by as i64)
    }

    /// Where a recurrence of this order is needed, if it begins so many places after the start.
    pub fn scope(&self, prover: &Prover, order: usize, delay: usize) -> Formula {
        let n = Term::from(&self.n);
        let last = self.given.replace(&self.n, &n + order as i64);
        Formula::all([n.integer(), n.at_least(self.point(prover, delay)), last])
    }

    /// Proves that `given` implies `claim`. There is a base for each of the first values, and
    /// the step leads to each later value from the `order` before it.
    pub fn climb(
        &self,
        prover: &mut Prover,
        claim: &Formula,
        bases: &[Lemma],
        order: usize,
        step: Lemma,
    ) -> Search<Lemma> {
        let scheme = Scheme::simple(self.given.clone(), &self.n, self.point(prover, 0), claim.clone());
        let bases =
            bases.iter().enumerate().map(|(place, base)| (self.point(prover, place), base.clone())).collect_vec();
        let scheme = scheme.of_order(order as i64, (bases.len() - order) as i64);
        let given = scheme.given().replace(&self.n, scheme.variable() - scheme.reach);
        let step = prover.prove(&given.implies(claim.clone()), &[step])?;
        scheme.close(prover, &bases, step)
    }
}
