//! Claims about arbitrary sequences. `induct` proves them from what is `known`, by `bound`ing one term
//! after another; `refute` looks among `examples` for sequences that break them.

mod bound;
mod examples;
mod induct;
mod known;
mod lemmas;
mod recurrence;
mod refute;
mod split_sums;
#[cfg(test)]
mod tests;
mod unroll;

use itertools::Itertools;

use known::Assumptions;
pub(crate) use refute::{Breadth, refute};
pub(crate) use unroll::unroll;

use crate::kernel::{Answer, Goal, Theory};
use crate::logic::{Formula, Term};
use crate::solver::working::Derivation;
use crate::solver::{Context, GaveUp, Lemma, Search, Solution, series};

/// How many examples steer the search for a proof.
const GUIDES: usize = 8;
/// Assumptions are compared with each other at the indices up to this one.
const LAST_COMPARED: i64 = 5;

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let problems = examples::meeting(context, Breadth::Brief).map(|example| example.problem).take(GUIDES).collect_vec();
    let theories = problems.iter().map(Theory::new).collect_vec();
    let mut assumptions = Assumptions::new(context, &theories)?;
    let duties = context.theory.duties(goal)?;
    let (given, claim) = (&duties.hypothesis, &goal.claim.map_terms(&mut |term| assumptions.prover.write_out(term)));

    let mut found = assumptions.prove(goal)?;
    if found.is_none() && assumptions.find_lemmas(goal)? {
        found = assumptions.prove(goal)?;
    }
    if found.is_none() {
        found = assumptions.last_resort(goal, given, claim)?;
    }
    assumptions.allow_known();
    if found.is_none() {
        found = series::term_by_term(&mut assumptions.prover, given, claim, &[]).ok();
    }
    let stuck = || GaveUp::Stuck("neither the assumptions nor an induction settle it".to_owned());
    let (lemma, working): (Lemma, Derivation) = found.ok_or_else(stuck)?;
    let derivation = assumptions.with_lemmas(&lemma, working);
    Ok(Solution { answer: Answer::Holds, proof: assumptions.prover.finish(goal, &[lemma])?, derivation })
}

/// Whether the assumptions of the statement are seen to contradict each other in the first few terms.
pub(crate) fn is_vacuous(context: Context) -> bool {
    let absurd = || -> Search<bool> {
        let mut assumptions = Assumptions::new(context, &[])?;
        let instances = assumptions.instances(&(0..=LAST_COMPARED).map(Term::from).collect_vec())?;
        let lemmas = instances.into_iter().map(|instance| instance.lemma).collect_vec();
        Ok(assumptions.prover.prove(&Formula::Truth(false), &lemmas).is_ok())
    };
    !context.theory.setting(context.statement).assumptions.is_empty()
        && examples::meeting(context, Breadth::Brief).next().is_none()
        && absurd().unwrap_or(false)
}
