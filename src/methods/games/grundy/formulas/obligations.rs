//! The arithmetic that a formula for Grundy values must meet.

use itertools::Itertools;

use crate::logic::{Builtin, Formula, Term};
use crate::solver::working::Derivation;
use crate::solver::{Effort, GaveUp, Lemma, Phase, Prover, Search, unless_stuck};

/// How many cases and steps one attempt at an obligation may take.
const CASES: u32 = 4000;
const STEPS: u64 = 40_000_000;
/// How many of the last binary digits of an xor are looked at.
const DIGITS: usize = 3;

/// What the last `count` binary digits of `a` and `b` say of their xor.
fn digits(prover: &mut Prover, a: &Term, b: &Term, count: usize) -> Search<Vec<Lemma>> {
    let mut lemmas = vec![prover.fact("xor", [("a", a.clone()), ("b", b.clone())])?];
    if count > 0 {
        let [p, q] = [a, b].map(|x| Term::call(Builtin::Floor, [x / 2]));
        lemmas.push(prover.xor_last_digit(a, b)?);
        lemmas.extend(digits(prover, &p, &q, count - 1)?);
    }
    Ok(lemmas)
}

/// That `given` implies `claim`, with working if that took more than arithmetic.
pub(super) fn settle(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    hints: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let (formula, mut sums) = (given.implies(claim.clone()), Vec::new());
    claim.walk(&mut |term| sums.extend(if let Term::Call(Builtin::Xor, x) = term { Some(x) } else { None }));
    for count in (0..=DIGITS).filter(|_| !sums.is_empty()) {
        let mut lemmas = hints.to_vec();
        for pair in sums.iter().unique() {
            lemmas.extend(digits(prover, &pair[0], &pair[1], count)?);
        }
        if let Some(lemma) =
            unless_stuck(prover.with(Effort::OPAQUE.within(CASES, STEPS), |x| x.prove(&formula, &lemmas)))?
        {
            return Ok((lemma, Vec::new()));
        }
    }
    let is_beyond =
        |term: &Term| matches!(term, Term::Pow(..) | Term::Call(Builtin::Valuation | Builtin::Log | Builtin::Gcd, _));
    match prover.with(Effort::TRANSPARENT.within(CASES, STEPS), |prover| prover.prove_with_powers(&formula, hints)) {
        Err(GaveUp::Stuck(reason)) if formula.contains(is_beyond) => {
            prover.context.lend(STEPS, |_| prover.solve(given, claim, Phase::Induct)).map_err(|_| GaveUp::Stuck(reason))
        }
        outcome => Ok((outcome?, Vec::new())),
    }
}
