//! The variable of a recurrence, and induction on it.

use itertools::Itertools;

use super::boundary::holds;
use crate::algebra::Poly;
use crate::logic::{Formula, Name, Relation, Substitution, Term};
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
        let (var, mut start) = (prover.variable(n), None);
        for condition in given.conjuncts() {
            let (excess, is_strict) = match condition {
                Formula::Compare(a, relation @ (Relation::Ge | Relation::Gt), b) => (a - b, relation == Relation::Gt),
                Formula::Compare(a, relation @ (Relation::Le | Relation::Lt), b) => (b - a, relation == Relation::Lt),
                _ => continue,
            };
            let bound = Poly::from(var) - prover.poly(&excess)? + Poly::from(i64::from(is_strict));
            let written = prover.term(&bound);
            let best = start.as_ref().map(|start| prover.term(start));
            if !written.mentions(n) && best.is_none_or(|best| holds(prover, given, written.at_least(best))) {
                start = Some(bound);
            }
        }
        let start = start.filter(|_| holds(prover, given, Term::from(n).integer()));
        Ok(start.map(|start| Self { given: given.clone(), n: n.clone(), start }))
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
        let (n, statement) = (Term::from(&self.n), self.given.implies(claim.clone()));
        let later = n.at_least(self.point(prover, bases.len()));
        let (mut lemmas, mut cases) = (Vec::new(), vec![later.clone()]);
        for (place, base) in bases.iter().enumerate() {
            let point = self.point(prover, place);
            let there = prover.prove(&statement.replace(&self.n, &point), std::slice::from_ref(base))?;
            let same = prover.congruence(&statement, &self.n, &point)?;
            lemmas.push(prover.prove(&n.equals(&point).implies(statement.clone()), &[there, same])?);
            cases.push(n.equals(point));
        }
        lemmas.push(prover.prove(&self.given.implies(Formula::any(cases)), &[])?);
        let (measure, scope) = (&n - self.point(prover, 0), self.given.and(later));
        let instances = (1..=order as i64).map(|i| Substitution::from([(self.n.clone(), &n - i)])).collect_vec();
        for instance in &instances {
            let earlier = self.given.substitute(instance).and(measure.substitute(instance).natural());
            lemmas.push(prover.prove(&scope.implies(earlier), &[])?);
        }
        let known = Formula::all(instances.iter().map(|instance| claim.substitute(instance)));
        lemmas.push(prover.prove(&scope.and(known).implies(claim.clone()), &[step])?);
        prover.descend(&statement, &measure, &instances, &lemmas)
    }
}
