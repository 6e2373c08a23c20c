//! The kernel's rule of descent, induction from n - 1 to n with no working, and telescoping as its commonest use.

use super::Scheme;
use crate::kernel::{Step, induction_step};
use crate::logic::{Fold, Formula, Name, Series, Substitution, Term};
use crate::solver::{Lemma, Prover, Search};

impl Prover<'_> {
    /// Proves `claim` from its instances, each where it has a smaller natural `measure`.
    pub fn descend(
        &mut self,
        claim: &Formula,
        measure: &Term,
        instances: &[Substitution],
        lemmas: &[Lemma],
    ) -> Search<Lemma> {
        let premise = self.prove(&induction_step(claim, measure, instances), lemmas)?;
        let (kept, measure, instances) = (claim.clone(), measure.clone(), instances.to_vec());
        self.step(claim.clone(), &premise, move |from| Step::Induction {
            claim: kept.clone(),
            measure: measure.clone(),
            instances: instances.clone(),
            from,
        })
    }

    /// Proves that `context`, with an integer `n >= start`, implies `claim`. The lemmas serve the
    /// step from n - 1 to n, and the base if it needs them. `start` is an integer and does not mention `n`.
    pub fn induct(
        &mut self,
        context: &Formula,
        n: &Name,
        start: &Term,
        claim: &Formula,
        lemmas: &[Lemma],
    ) -> Search<Lemma> {
        let scheme = Scheme::upwards(context, n, start.clone(), claim.clone());
        let first = scheme.statement().replace(n, start);
        let base = match self.prove(&first, &[]) {
            Err(_) if !lemmas.is_empty() => {
                let there = lemmas.iter().map(|lemma| self.at(lemma, n, start)).collect::<Search<Vec<_>>>()?;
                self.prove(&first, &there)?
            }
            base => base?,
        };
        let step = self.prove(&scheme.given().replace(n, scheme.variable() - 1).implies(claim.clone()), lemmas)?;
        scheme.close(self, &[(start.clone(), base)], step)
    }

    /// Proves that `context` and `high >= low - 1` imply `series = F(high) - F(low - 1)`, or the
    /// quotient for a product. `antidifference` is F in the series' index, which the lemmas may mention.
    pub fn telescope(
        &mut self,
        context: &Formula,
        series: &Series,
        antidifference: &Term,
        lemmas: &[Lemma],
    ) -> Search<Lemma> {
        let (index, start) = (Term::from(&series.index), &series.low - 1);
        let first = antidifference.replace(&series.index, &start);
        let total = |last: Term| if series.fold == Fold::Sum { last - &first } else { last / &first };
        let claim = series.over(&series.low, &index).equals(total(antidifference.clone()));
        let partial = self.induct(&context.and(index.at_most(&series.high)), &series.index, &start, &claim, lemmas)?;
        let whole = self.at(&partial, &series.index, &series.high)?;
        let claim = Term::from(series.clone()).equals(total(antidifference.replace(&series.index, &series.high)));
        let statement = context.and(series.high.at_least(&start)).implies(claim);
        // The lemmas may be needed again to show that the bounds are integers.
        self.prove(&statement, std::slice::from_ref(&whole))
            .or_else(|_| self.prove(&statement, &[lemmas, &[whole]].concat()))
    }
}
