//! Proof by induction on one variable. `Scheme` is the frame that each kind of claim fills with its own step.

mod scheme;

pub(crate) use scheme::{Scheme, lower_bound};

use crate::derivation::{Block, prose};
use crate::kernel::{Answer, Goal};
use crate::prover::board::Board;
use crate::prover::{Context, GaveUp, Search, Solution};

/// Any claim whose step follows by algebra and arithmetic.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut board = Board::new(context);
    for scheme in Scheme::candidates(&mut board, goal)? {
        let Some(step) = board.attempt(&scheme.given(), &scheme.wanted(), &[])? else { continue };
        let wanted = scheme.claim_at(&mut board, scheme.reach);
        let working = vec![Block::Paragraph(prose!["Then ", wanted, " follows by algebra."])];
        let (lemma, derivation) = scheme.conclude(&mut board, &step, working, &[])?;
        return Ok(Solution { answer: Answer::Holds, proof: board.prover.finish(goal, &[lemma])?, derivation });
    }
    Err(GaveUp::Stuck("no induction step was found".to_owned()))
}
