//! A claim about binomials with no sum in it.

use super::{is_binomial, pointwise, stuck};
use crate::derivation::{Block, prose};
use crate::kernel::{Answer, Goal};
use crate::prover::{Context, Prover, Search, Solution};
use crate::syntax::Term;

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    if !goal.claim.contains(is_binomial) || goal.claim.contains(|part| matches!(part, Term::Series(_))) {
        return Err(stuck("the claim is not an identity between binomials"));
    }
    let mut prover = Prover::new(context);
    let lemma = pointwise::prove(&mut prover, &goal.range.formula(), &goal.claim)?;
    let derivation = vec![Block::Paragraph(prose![
        "Write the binomials as multiples of one another, and clear the denominators. The two sides then agree."
    ])];
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}
