//! The shortest linear recurrence with constant coefficients that a term obeys by its definitions alone.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::rewriting::{Rewriting, member};
use crate::algebra::{Monomial, Poly, Var, linear};
use crate::logic::{Name, Term};
use crate::solver::Prover;

const MAX_ORDER: usize = 12;

/// The term at n + d is the sum of `coefficients`\[i\] times the term at n + i.
pub(super) struct Annihilator {
    pub coefficients: Vec<Poly>,
    pub rewriting: Rewriting,
    /// The term at n, ..., n + d, once rewritten.
    pub rows: Vec<Poly>,
}

impl Annihilator {
    /// The right side of the recurrence, where `shifts` stand for the term at n, n + 1, ...
    pub fn combination(&self, prover: &Prover, shifts: &[Term]) -> Term {
        prover.combination(self.coefficients.iter().zip(shifts.iter().cloned()).rev())
    }
}

pub(super) fn annihilator(prover: &mut Prover, term: &Term, n: &Name) -> Option<Annihilator> {
    let mut shifts = vec![prover.poly(term).ok()?];
    let mut regular = vec![prover.variable(n)];
    for order in 1..=MAX_ORDER as i64 {
        prover.check_time().ok()?;
        shifts.push(prover.poly(&term.replace(n, Term::from(n) + order)).ok()?);
        let mut rewriting = Rewriting::new(prover, &shifts)?;
        let rows: Vec<_> = shifts.iter().map(|poly| rewriting.reduce(poly)).collect::<Option<_>>()?;
        let atoms = rows.iter().flat_map(Poly::variables).unique();
        let moving = atoms.filter(|&var| prover.atom_term(var).mentions(n)).collect_vec();
        for &var in &moving {
            if !regular.contains(&var) {
                regular.push(stays_in_family(prover, var, n).filter(|&stays| stays).map(|_| var)?);
            }
        }
        if let Some(coefficients) = dependence(&rows, &moving) {
            return Some(Annihilator { coefficients, rewriting, rows });
        }
    }
    None
}

/// Whether a step in `n` only moves the atom along its family.
fn stays_in_family(prover: &mut Prover, var: Var, n: &Name) -> Option<bool> {
    let next = prover.poly(&prover.atom_term(var).replace(n, Term::from(n) + 1)).ok()?;
    let next = next.variables().into_iter().exactly_one().ok()?;
    Some(member(prover, var)?.family == member(prover, next)?.family)
}

/// The last of `polys` as a combination of the others, with coefficients that are free of `moving`.
fn dependence(polys: &[Poly], moving: &[Var]) -> Option<Vec<Poly>> {
    let mut rows: BTreeMap<Monomial, Vec<Poly>> = BTreeMap::new();
    for (column, poly) in polys.iter().enumerate() {
        for (monomial, c) in poly.terms() {
            let fixed = moving.iter().fold(monomial.clone(), |rest, &var| rest.without(var));
            let row = rows.entry(monomial.over(&fixed)?).or_insert_with(|| vec![Poly::zero(); polys.len()]);
            row[column] = &row[column] + Poly::term(fixed, c.clone());
        }
    }
    let solution = linear::solve(rows.into_values().collect()).filter(|values| values.len() + 1 == polys.len())?;
    solution.into_iter().map(|value| value.numerator.divide(&value.denominator)).collect()
}
