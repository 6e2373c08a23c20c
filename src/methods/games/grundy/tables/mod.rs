//! Tables of Grundy values, which the kernel works out once every choice is shown to lie within bounds.

mod bounds;

pub(super) use bounds::exponents_between;

use crate::kernel::{Budget, Choices, Evaluator, Step};
use crate::logic::{Formula, Name};
use crate::solver::{Context, Effort, GaveUp, Lemma, Prover, Search};

#[derive(Clone)]
pub(super) struct Tables {
    choices: Choices,
    confinement: Lemma,
}

impl Tables {
    pub fn find(prover: &mut Prover, games: &[Name]) -> Search<Self> {
        let theory = prover.context.theory;
        let not_normal = || GaveUp::stuck("the game is not in normal play");
        let (mut choices, mut lemmas) = (Choices::new(), Vec::new());
        for game in games {
            let rules = theory.normal_rules(game).ok_or_else(not_normal)?;
            let families = (0..rules.moves.len()).map(|family| bounds::find(prover, rules, family, &mut lemmas));
            choices.insert(game.clone(), families.collect::<Search<_>>()?);
        }
        let duties = theory.confinement(&choices).ok_or_else(not_normal)?;
        Ok(Self { confinement: prover.with(Effort::OPAQUE, |prover| prover.prove(&duties, &lemmas))?, choices })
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
