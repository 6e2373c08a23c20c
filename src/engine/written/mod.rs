//! Checks the user's own proof link by link, and turns a correct one into a proof for the kernel.

mod blocks;
mod checker;
mod game;
mod hypothesis;
mod induction;
mod moves;
mod objection;
mod reach;
mod reasons;
mod routine;
mod scope;
mod symmetry;
mod witnesses;

use checker::Checker;
pub(crate) use objection::Objection;
use scope::Scope;

use super::Supplied;
use crate::algebra::Order;
use crate::kernel::{Answer, Goal};
use crate::logic::{Diagnostic, Fate, Formula, Operator, Place, Plan, Term, WrittenProof};
use crate::methods::games::is_about_a_game;
use crate::solver::{Context, GaveUp, Solution};

/// Why a written proof is not accepted.
pub(crate) enum Setback {
    /// False links and gaps, in the order written.
    Objections(Vec<Objection>),
    /// The proof does not fit the claim.
    Misfit(Diagnostic),
    GaveUp(GaveUp),
}

impl<T: Into<GaveUp>> From<T> for Setback {
    fn from(reason: T) -> Self {
        Self::GaveUp(reason.into())
    }
}

type Checked<T> = Result<T, Setback>;

fn misfit(place: Place, message: impl Into<String>, label: &str, help: &str) -> Setback {
    Setback::Misfit(Diagnostic::new(message.into()).label(place.span, label).help(help))
}

/// The proof for the kernel, and the parts of it that the author left out.
pub(crate) fn check(context: Context, goal: &Goal, proof: &WrittenProof) -> Checked<(Solution, Vec<Supplied>)> {
    let mut checker = Checker::new(context);
    let shown = match &proof.plan {
        _ if is_about_a_game(goal) => checker.game(goal, proof),
        Plan::Direct => checker.directly(goal, proof),
        Plan::Induction(n) => checker.by_induction(goal, proof, n),
        Plan::Strong(Term::Variable(n)) if induction::frame(proof).is_some() => checker.by_induction(goal, proof, n),
        Plan::Strong(measure) => checker.by_strong_induction(goal, proof, measure),
    };
    // What was found before the search gave up still stands.
    if !checker.objections.is_empty() && !matches!(shown, Err(Setback::Misfit(_))) {
        checker.objections.order_by(|objection| objection.place.span.start);
        return Err(Setback::Objections(checker.objections));
    }
    let (lemma, derivation) = shown?;
    checker.prover.cases = checker::MANY_CASES;
    let mut lemmas = vec![lemma];
    for claim in existence(&goal.claim.map_terms(&mut |term| checker.prover.inline(term))) {
        lemmas.extend(checker.prover.subgoal(&goal.with_claim(claim)).map(|(lemma, _)| lemma));
    }
    let solution = Solution { answer: Answer::Holds, proof: checker.prover.finish(goal, &lemmas)?, derivation };
    Ok((solution, checker.supplied))
}

/// What gives the limits of a claim their meaning. Its links do not keep this.
fn existence(claim: &Formula) -> Vec<Formula> {
    let mut parts = Vec::from_iter(claim.literals().into_iter().filter(|part| part.as_fated().is_some()).cloned());
    claim.walk(&mut |term| match term {
        Term::Analytic(sequence) if sequence.operator == Operator::Limit => parts.push(sequence.has(Fate::Converges)),
        _ => {}
    });
    parts
}
