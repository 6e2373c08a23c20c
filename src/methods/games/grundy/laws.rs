//! The laws of Grundy values, which hold once every move is shown to lower a measure.

use crate::kernel::{Law, Step};
use crate::logic::{Name, Substitution, Term};
use crate::solver::{GaveUp, Lemma, Prover, Search};

#[derive(Clone)]
pub(super) struct Laws {
    pub measures: Substitution,
    descent: Lemma,
}

impl Laws {
    pub fn find(prover: &mut Prover, games: &[Name]) -> Search<Self> {
        let theory = prover.context.theory;
        let total = |game: &Name| Some((game.clone(), Term::add_all(theory.rules(game)?.coordinates())));
        let measures: Substitution = games.iter().filter_map(total).collect();
        let duties = theory.descent(&measures).ok_or_else(|| GaveUp::stuck("the game is not in normal play"))?;
        Ok(Self { descent: prover.prove(&duties, &[])?, measures })
    }

    pub fn cite(&self, prover: &mut Prover, law: Law) -> Search<Lemma> {
        let measures = self.measures.clone();
        let formula =
            prover.context.theory.law(&law, &measures).ok_or_else(|| GaveUp::stuck("the game has no measure"))?;
        prover.step(formula, &self.descent, move |from| Step::Grundy {
            law: law.clone(),
            measures: measures.clone(),
            from,
        })
    }
}
