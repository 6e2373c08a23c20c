//! The logic of an induction on an equation. Letters stand for the difference of its sides, so
//! that the search is not crowded by facts about what is inside.

use itertools::Itertools;

use super::shifts::letters;
use crate::kernel::{induction_hypothesis, induction_step};
use crate::logic::{Formula, Substitution, Term};
use crate::solver::induction::Scheme;
use crate::solver::{Lemma, Prover, Search};

/// Proves the scheme's statement, which says that `difference` is 0. Each base value comes with the statement
/// there, and `recurrence` says that in the step's scope the difference obeys the recurrence with these `weights`.
pub(super) fn conclude(
    prover: &mut Prover,
    scheme: &Scheme,
    difference: &Term,
    weights: &[Term],
    recurrence: &Lemma,
    bases: &[(Term, Lemma)],
) -> Search<Lemma> {
    let (n, order, statement) = (scheme.variable(), weights.len(), scheme.statement());
    let index = |offset: usize| &n + (offset as i64 - scheme.order);
    let names = letters(2 * order + 1, &statement.free_variables());
    let unknowns = names.iter().map(Term::from).collect_vec();
    let (values, factors) = unknowns.split_at(order + 1);
    let claim = |offset: usize| scheme.hypothesis.implies(values[offset].equals(0));

    let (mut premises, mut lemmas) = (Vec::new(), Vec::new());
    for (base, proved) in bases {
        let equal = prover.congruence(&statement, &scheme.n, base)?;
        lemmas.push(prover.conjoin(&n.equals(base).implies(statement.clone()), &[proved.clone(), equal])?);
        premises.push(n.equals(base).implies(claim(order)));
    }
    let sum = Term::add_all(factors.iter().zip(values).map(|(factor, value)| factor * value));
    premises.push(scheme.scope().replace(&scheme.n, index(0)).implies(values[order].equals(sum)));
    lemmas.push(prover.at(recurrence, &scheme.n, index(0))?);
    let measure = &n - &scheme.first;
    let instances: Vec<Substitution> = (0..order).map(|offset| [(scheme.n.clone(), index(offset))].into()).collect();
    premises.extend((0..order).map(|offset| induction_hypothesis(&claim(offset), &measure, &instances[offset])));

    let general = prover.prove(&Formula::all(premises).implies(claim(order)), &[])?;
    let actual = (0..=order).map(|offset| difference.replace(&scheme.n, index(offset))).chain(weights.iter().cloned());
    lemmas.push(prover.instance(&general, &names.into_iter().zip(actual).collect())?);
    let step = prover.conjoin(&induction_step(&statement, &measure, &instances), &lemmas)?;
    prover.descend(&statement, &measure, &instances, &[step])
}
