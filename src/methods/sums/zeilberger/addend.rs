//! Equations that follow from others by adding known multiples.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::logic::{Formula, Term};
use crate::solver::{Deduction, Lemma, Prover, Search};

/// A multiple of the equation `zero = 0`, which the lemma shows under some hypotheses.
#[derive(Clone)]
pub(super) struct Addend {
    pub times: Poly,
    pub zero: Poly,
    /// `None` if the equation is itself a hypothesis.
    pub lemma: Option<Lemma>,
}

/// `times` the equation `left = right`, which follows from `given` and the lemmas.
pub(super) fn addend(
    prover: &mut Prover,
    given: &Formula,
    times: &Poly,
    [left, right]: [&Term; 2],
    lemmas: &[Lemma],
) -> Search<Addend> {
    let lemma = prover.prove(&given.implies(left.equals(right)), lemmas)?;
    Ok(Addend { times: times.clone(), zero: prover.poly(&(left - right))?, lemma: Some(lemma) })
}

/// Proves that `given` implies `zero = 0`, where `factor * zero` is the sum of the addends and the factor is never 0.
pub(super) fn add_up(
    prover: &mut Prover,
    given: &Formula,
    [factor, zero]: [&Poly; 2],
    addends: &[Addend],
) -> Search<Lemma> {
    let [is_idle, conclusion] = [factor, zero].map(|poly| prover.term(poly).equals(0));
    if zero.is_zero() {
        return prover.prove(&given.implies(conclusion), &[]);
    }
    let mut lemmas = addends.iter().filter_map(|addend| addend.lemma.clone()).collect_vec();
    let (mut factors, mut scale) = (vec![zero.clone()], Poly::one());
    match factor.as_constant() {
        Some(constant) => scale = constant.inverse().into(),
        None => {
            factors.push(factor.clone());
            lemmas.push(prover.prove(&given.implies(!is_idle.clone()), &[])?);
        }
    }
    let mut deduction = Deduction::default();
    deduction.combine(prover, &factors, &addends.iter().map(|x| [&x.times * &scale, x.zero.clone()]).collect_vec());
    let denials = addends.iter().map(|addend| prover.term(&addend.zero).differs_from(0));
    let clause = Formula::any(denials.chain([is_idle, conclusion.clone()]));
    lemmas.push(deduction.conclude(prover, clause)?);
    prover.prove(&given.implies(conclusion), &lemmas)
}
