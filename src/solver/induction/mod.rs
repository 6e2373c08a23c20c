//! Proof by induction on one variable. `Scheme` is the frame that each kind of claim fills with its own step.

mod descent;
pub(crate) mod equation;
mod general;
pub(crate) mod on_demand;
mod polynomial;
mod scheme;
pub(crate) mod unfold;

pub(crate) use general::{corollary, from_earlier, prove};
pub(crate) use scheme::{Scheme, outline};

use crate::kernel::{Answer, Goal};
use crate::solver::working::Derivation;
use crate::solver::{Lemma, Prover, Search, Solution};

fn solution(prover: &mut Prover, goal: &Goal, lemma: &Lemma, derivation: Derivation) -> Search<Solution> {
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, std::slice::from_ref(lemma))?, derivation })
}
