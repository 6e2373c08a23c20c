//! An induction because the exercise asks for one, with any rule for its step.

use super::{Scheme, solution};
use crate::kernel::Goal;
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Phase, Prover, Search, Solution};

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    for scheme in Scheme::candidates(&mut prover, goal)? {
        let wanted = scheme.claim_at(&mut prover, scheme.reach);
        let Ok((step, working)) = prover.solve(&scheme.given(), &wanted, Phase::Decide) else { continue };
        let mut bases = Vec::new();
        for base in scheme.bases(&mut prover)? {
            let [given, claim] = [&scheme.hypothesis, &scheme.claim].map(|part| part.replace(&scheme.n, &base));
            bases.extend(prover.solve(&given, &claim, Phase::Decide).map(|(lemma, _)| lemma));
        }
        let aim = Block::Paragraph(prose!["We must show that ", wanted, "."]);
        if let Ok((lemma, derivation)) = scheme.conclude(&mut prover, &step, [vec![aim], working].concat(), &bases) {
            return solution(&mut prover, goal, &lemma, derivation);
        }
    }
    Err(GaveUp::stuck("no induction step was found"))
}
