//! The rules that belong to no one class of problems. Each passes a goal on as simpler ones.

pub(crate) mod cases;
pub(crate) mod connectives;
pub(crate) mod normal_form;
pub(crate) mod quantifiers;
pub(crate) mod stronger;
pub(crate) mod terms;
pub(crate) mod theorems;
pub(crate) mod witnesses;

use super::working::{Block, Derivation, Prose, prose};
use super::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution};
use crate::kernel::{Answer, Goal};

fn inapplicable() -> GaveUp {
    GaveUp::Stuck("the rule does not apply".to_owned())
}

/// The goal, from lemmas that leave little but logic to do.
fn conclude(mut prover: Prover, goal: &Goal, lemmas: &[Lemma], derivation: Derivation) -> Search<Solution> {
    let whole = prover.context.theory.duties(goal)?.formula();
    // What the lemmas speak of need not be looked into.
    let plainly = prover.with(Effort::OPAQUE, |prover| prover.briefly(&whole, lemmas))?;
    let proof = match plainly {
        Some(last) => prover.write_up(&last),
        None => prover.finish(goal, lemmas)?,
    };
    Ok(Solution { answer: Answer::Holds, proof, derivation })
}

/// The goal from one other, which `lead` introduces.
fn by_way_of(context: Context, goal: &Goal, other: &Goal, lead: Prose) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (lemma, mut derivation) = prover.subgoal(other)?;
    derivation.splice(..0, (!lead.0.is_empty()).then_some(Block::Paragraph(lead)));
    conclude(prover, goal, &[lemma], derivation)
}

/// The goal from several others, each under its title.
fn by_parts(context: Context, goal: &Goal, parts: Vec<(Prose, Goal)>) -> Search<Solution> {
    let (mut prover, mut lemmas, mut derivation) = (Prover::new(context), Vec::new(), Vec::new());
    for (title, part) in parts {
        let (lemma, working) = prover.subgoal(&part)?;
        lemmas.push(lemma);
        derivation.push(Block::section(title, working));
    }
    conclude(prover, goal, &lemmas, derivation)
}

/// A part for `by_parts`, under its own claim.
fn to_show(part: Goal) -> (Prose, Goal) {
    (prose!["To show that ", &part.claim, ":"], part)
}
