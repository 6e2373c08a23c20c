//! Corrections to a refuted claim. Each is a guess until a prover proves it.

mod formula;
mod hypothesis;
mod sample;

use sample::Sample;

use crate::kernel::{Answer, Entry, Goal, Proof, Suggestion};
use crate::logic::{Formula, Property, Substitution, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Prover, refute};

/// Guesses that fit the sample, the best first.
type Repair = fn(&mut Sample) -> Vec<Goal>;

/// The smallest change comes first.
const REPAIRS: &[Repair] = &[
    hypothesis::nonzero_divisors,
    hypothesis::later_start,
    formula::one_slip,
    formula::expansion,
    formula::closed_form,
    formula::fitted_constant,
    formula::modulus,
    hypothesis::missing,
    formula::relation,
];
/// A failed proof is costly, so few guesses get that far.
const ATTEMPTS: usize = 3;
/// What each prover may spend on a guess.
const STEPS: u64 = 600_000;
/// An induction step that needs more cases than this is not remarked on.
const STEP_CASES: u32 = 30;

/// The first guess that survives a search for counterexamples and is then proved.
pub(super) fn suggestion(context: Context, goal: &Goal, at: &Substitution) -> Option<Suggestion> {
    if context.theory.has_limit(&goal.claim) {
        return crate::methods::limits::correction(context, goal, at);
    }
    // No prover settles these, so a guess would only cost time.
    let is_hard = |part: &&Formula| matches!(part, Formula::Is(_, Property::Prime | Property::Square));
    if goal.claim.literals().iter().any(is_hard) || context.has_board(&goal.claim) || !goal.claim.positions().is_empty()
    {
        return None;
    }
    let context = context.with_steps(STEPS);
    let mut sample = Sample::new(context, goal, at);
    let guesses = REPAIRS.iter().flat_map(|repair| repair(&mut sample));
    guesses.filter(|guess| refute::survives(context, guess)).take(ATTEMPTS).find_map(|guess| {
        let solution = context.prove(&guess).ok()?;
        let Goal { claim, range } = guess;
        matches!(solution.answer, Answer::Holds).then_some(Suggestion { claim, range, proof: solution.proof })
    })
}

/// The remark that an induction would fail only for want of its base, once the kernel has accepted the step.
pub(super) fn sound_step(context: Context, goal: &Goal, at: &Substitution) -> Option<Block> {
    let mut prover = Prover::new(context.with_steps(STEPS));
    prover.cases = STEP_CASES;
    let [scheme] = &Scheme::candidates(&mut prover, goal).ok()?[..] else { return None };
    let (n, mut range) = (scheme.variable(), goal.range.clone());
    if at.get(&scheme.n) != Some(&scheme.first) || at.len() > 1 || !goal.claim.positions().is_empty() {
        return None;
    }
    range.conditions.push(goal.range.formula().replace(&scheme.n, &n + 1));
    range.conditions.retain(|condition| *condition != Formula::Truth(true));
    let step = Goal { claim: scheme.assumed().implies(scheme.wanted()), range };
    if !refute::survives(context, &step) {
        return None;
    }
    let proof = prover.finish(&step, &[]).ok()?;
    let suggestions = vec![Suggestion { claim: step.claim, range: step.range, proof }];
    let answer = Answer::Fails { at: at.clone(), suggestions };
    context.theory.verify(&Entry { statement: context.statement, answer, proof: Proof::Evaluation }).ok()?;
    Some(Block::Paragraph(prose![
        "The induction step is sound: the claim at ",
        &n,
        " implies the claim at ",
        &n + Term::from(1),
        ". But the base case ",
        n.equals(&scheme.first),
        " is false, so the induction never starts."
    ]))
}
