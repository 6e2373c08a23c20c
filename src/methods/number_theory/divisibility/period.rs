//! The remainders at n fix those at n + 1, so they come round again. One induction proves the whole cycle.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::remainders::{Remainders, Residue};
use super::stuck;
use super::successor::Successor;
use crate::algebra::{Poly, Var};
use crate::logic::{Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::{Lemma, Prover, Search};

const MAX_LENGTH: usize = 1600;

/// The atoms that vary with one variable.
#[derive(Clone)]
pub(super) struct Sequence {
    pub n: Name,
    pub first: i64,
    /// What the hypothesis says of the other variables.
    pub context: Formula,
    pub successors: Vec<Successor>,
    /// Each atom at the first n, with a lemma where that takes evaluating.
    pub starts: Vec<(Poly, Option<Lemma>)>,
}

/// The remainders of a sequence's atoms, from its first n until they repeat.
pub(super) struct Orbit<'a> {
    sequence: &'a Sequence,
    n: Var,
    modulus: i64,
    /// The remainders of what does not vary with n.
    outer: &'a Remainders,
    pub rows: Vec<Vec<i64>>,
    /// How many rows come before the cycle.
    pub lead: usize,
}

impl Sequence {
    pub fn scope(&self) -> Formula {
        let n = Term::from(&self.n);
        Formula::all([self.context.clone(), n.integer(), n.at_least(self.first)])
    }

    /// The length of the cycle is a multiple of `step`.
    pub fn orbit<'a>(&'a self, n: Var, outer: &'a Remainders, modulus: i64, step: i64) -> Option<Orbit<'a>> {
        let mut orbit = Orbit { sequence: self, n, modulus, outer, rows: Vec::new(), lead: 0 };
        let mut row: Vec<_> =
            self.starts.iter().map(|(start, _)| outer.remainder(start, modulus)).collect::<Option<_>>()?;
        let mut seen = FxHashMap::default();
        for place in 0..MAX_LENGTH {
            if let Some(lead) = seen.insert((place as i64 % step, row.clone()), place) {
                return Some(Orbit { lead, ..orbit });
            }
            orbit.rows.push(row);
            let known = orbit.known_modulo(place, step);
            row = self.successors.iter().map(|atom| known.remainder(&atom.next, modulus)).collect::<Option<_>>()?;
        }
        None
    }
}

impl Orbit<'_> {
    pub fn period(&self) -> i64 {
        (self.rows.len() - self.lead) as i64
    }

    fn known_modulo(&self, place: usize, period: i64) -> Remainders {
        let mut known = self.outer.clone();
        let n = self.sequence.first + place as i64;
        known.0.insert(self.n, Residue { remainder: n.rem_euclid(period), modulus: period });
        for (successor, &remainder) in self.sequence.successors.iter().zip(&self.rows[place]) {
            known.0.insert(successor.atom, Residue { remainder, modulus: self.modulus });
        }
        known
    }

    pub fn known(&self, place: usize) -> Remainders {
        self.known_modulo(place, self.period())
    }

    /// That n belongs to this row, and the atoms leave its remainders.
    pub fn row(&self, prover: &Prover, place: usize) -> Formula {
        let (n, first, known) = (Term::from(&self.sequence.n), self.sequence.first, self.known(place));
        let position =
            if place < self.lead { n.equals(first + place as i64) } else { n.at_least(first + self.lead as i64) };
        let atoms = [self.n].into_iter().chain(self.sequence.successors.iter().map(|successor| successor.atom));
        position.and(Formula::all(atoms.map(|atom| known.0[&atom].quotient(&prover.atom_term(atom)).integer())))
    }

    /// Proves that one of the rows applies, within the sequence's scope. `case` gives the outer remainders.
    pub fn prove(&self, prover: &mut Prover, case: &Formula) -> Search<Lemma> {
        let Sequence { n: name, first, successors, .. } = self.sequence;
        let (n, given) = (Term::from(name), case.and(self.sequence.scope()));
        let rows = (0..self.rows.len()).map(|place| self.row(prover, place)).collect_vec();
        let cycle = first + self.lead as i64;
        let onward = prover.prove(&n.equals(cycle - 1).or(n.at_least(cycle)).implies(n.at_least(cycle - 1)), &[])?;
        let mut steps = Vec::new();
        for (place, row) in rows.iter().enumerate() {
            let (known, mut lemmas) = (self.known(place), vec![onward.clone()]);
            known.reduce(prover, &(Poly::from(self.n) + Poly::one()), self.period(), &mut lemmas)?;
            for Successor { later, next, lemma, .. } in successors {
                self.carry(prover, &known, later, next, &mut lemmas)?;
                lemmas.push(lemma.clone());
            }
            let following = rows.get(place + 1).unwrap_or(&rows[self.lead]).replace(name, &n + 1);
            steps.push(prover.conjoin(&given.implies(row.implies(following)), &lemmas)?);
        }
        let some_row = Formula::Or(rows.iter().cloned().chain([Formula::Truth(false)]).collect());
        let step = prover.conjoin(&given.implies(some_row.implies(some_row.replace(name, &n + 1))), &steps)?;

        let mut lemmas = Vec::new();
        for (successor, (start, evaluation)) in successors.iter().zip(&self.sequence.starts) {
            let term = prover.atom_term(successor.atom).replace(name, *first);
            self.carry(prover, self.outer, &term, start, &mut lemmas)?;
            lemmas.extend(evaluation.clone());
        }
        let scheme = Scheme::simple(given, name, (*first).into(), some_row);
        let base = prover.conjoin(&scheme.statement().replace(name, *first), &lemmas)?;
        let step = prover.at(&step, name, &n - 1)?;
        scheme.close(prover, &[((*first).into(), base)], step)
    }

    /// Lemmas by which `term`, if it equals `value`, leaves the same remainder.
    fn carry(
        &self,
        prover: &mut Prover,
        known: &Remainders,
        term: &Term,
        value: &Poly,
        lemmas: &mut Vec<Lemma>,
    ) -> Search<()> {
        let remainder = known.reduce(prover, value, self.modulus, lemmas)?.ok_or_else(stuck)?;
        let (residue, value) = (Residue { remainder, modulus: self.modulus }, prover.term(value));
        lemmas.push(prover.rewrite(term, &value, |x| residue.quotient(x).integer())?);
        Ok(())
    }
}
