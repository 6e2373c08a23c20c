//! Blocks that have an aim of their own: a lemma, and a supposition that ends in a contradiction.

use super::reach::{Part, Said};
use super::scope::Fact;
use super::{Checked, Checker, Scope, misfit};
use crate::logic::{Formula, Place, ProofStep};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Lemma, Multiple, Search};

impl Checker<'_> {
    pub(super) fn lemma(
        &mut self,
        scope: &mut Scope,
        place: Place,
        written: &Formula,
        steps: &[ProofStep],
    ) -> Checked<Block> {
        let claim = self.meaning(scope, written);
        let working = self.within(scope, scope.clone(), place, steps, &claim, "this statement")?;
        scope.said.push(Said::argued(claim));
        Ok(Block::section(prose!["We show that ", written, "."], working))
    }

    pub(super) fn suppose(
        &mut self,
        scope: &mut Scope,
        place: Place,
        written: &Formula,
        steps: &[ProofStep],
    ) -> Checked<Derivation> {
        let condition = self.context().theory.guarded(&self.meaning(scope, written))?;
        let (inside, claim) = (Scope { is_absurd: true, ..scope.clone() }, condition.implies(Formula::Truth(false)));
        let working = self.within(scope, inside, place, steps, &claim, "a contradiction")?;
        scope.said.push(Said::argued(!condition));
        Ok(vec![Block::section(prose!["Suppose that ", written, "."], working)])
    }

    /// A bare contradiction gives the rules for remainders nothing to work on, so each divisibility is denied in turn.
    pub(super) fn by_denial(&mut self, scope: &Scope) -> Search<Option<Lemma>> {
        for part in scope.known().conjuncts().into_iter().rev().filter(|part| Multiple::proper(part).is_some()) {
            if let Some((lemma, _)) = self.derive(scope, &!part)? {
                return self.join(scope, &Formula::Truth(false), vec![lemma]).map(Some);
            }
        }
        Ok(None)
    }

    /// Shows `claim` by a block inside the scope, and makes it a fact there.
    fn within(
        &mut self,
        scope: &mut Scope,
        mut inside: Scope,
        place: Place,
        steps: &[ProofStep],
        claim: &Formula,
        title: &str,
    ) -> Checked<Derivation> {
        if self.play.is_some() {
            return Err(misfit(
                place,
                "a proof about a game has no such block",
                "out of place",
                "write it as a `case`",
            ));
        }
        let part = std::mem::replace(&mut self.part, Part::Direct);
        let (lemma, working) = self.show(&mut inside, place, steps, claim, title)?;
        self.part = part;
        let formula = match claim {
            Formula::Implies(condition, end) if **end == Formula::Truth(false) => !(**condition).clone(),
            _ => claim.clone(),
        };
        let lemma = self.join(scope, &formula, vec![lemma])?;
        scope.facts.push(Fact { formula, lemma, is_result: true });
        Ok(working)
    }
}
