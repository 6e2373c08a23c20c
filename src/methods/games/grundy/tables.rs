//! Tables of Grundy values, which the kernel works out once every choice is shown to lie within bounds.

use crate::kernel::{Bounds, Budget, Choices, Evaluator, Step};
use crate::logic::{Formula, Move, Name, Term};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search};

#[derive(Clone)]
pub(super) struct Tables {
    choices: Choices,
    confinement: Lemma,
}

impl Tables {
    pub fn find(prover: &mut Prover, games: &[Name]) -> Search<Self> {
        let theory = prover.context.theory;
        let bounds = |game: &Name| {
            let rules = theory.rules(game)?;
            let ample = Bounds { low: 0.into(), high: Term::add_all(rules.coordinates()) };
            let each = |family: &Move| vec![ample.clone(); family.choices.variables.len()];
            Some((game.clone(), rules.game.moves.iter().map(each).collect()))
        };
        let choices: Choices = games.iter().filter_map(bounds).collect();
        let duties = theory.confinement(&choices).ok_or_else(|| GaveUp::stuck("the game is not in normal play"))?;
        Ok(Self { confinement: prover.prove(&duties, &[])?, choices })
    }

    /// It evaluates Grundy values and outcomes, and keeps its tables.
    pub fn evaluator<'t>(&self, context: Context<'t>) -> Evaluator<'t> {
        let mut evaluator = context.evaluator(Budget::KERNEL);
        evaluator.choices = self.choices.clone().into();
        evaluator
    }

    /// A closed formula that the caller has seen to be true. Each use costs the kernel the whole table.
    pub fn state(&self, prover: &mut Prover, formula: &Formula) -> Search<Lemma> {
        let (stated, choices) = (formula.clone(), self.choices.clone());
        let step = move |from| Step::Tabulate { formula: stated.clone(), choices: choices.clone(), from };
        prover.step(formula.clone(), &self.confinement, step)
    }
}
