//! Limits inside sums, products and other limits. The inner one is found first, for every value of the outer index.

use super::super::{End, Need, Study};
use super::Reduction;
use crate::logic::{Formula, Series, Term};
use crate::solver::series::{apart, within};
use crate::solver::tail::Tail;
use crate::solver::working::{Block, prose};
use crate::solver::{GaveUp, Lemma, Search};

/// The points from which an inner limit is sought.
const STARTS: [i64; 3] = [1, 2, 100];

impl Reduction<'_, '_> {
    /// The value of a term under stronger hypotheses, of which the reader is told `shown`.
    fn inner(&mut self, given: Formula, shown: Formula, term: &Term) -> Search<(Term, Vec<Lemma>)> {
        let mut inner = Reduction::new(self.prover, given);
        let value = inner.value(term)?;
        let (lemmas, working) = inner.end();
        self.derivation.push(Block::section(prose!["For ", shown, ":"], working));
        Ok((value, lemmas))
    }

    /// A finite sum or product with no limit in its term.
    pub fn termwise(&mut self, series: &Series) -> Search<Term> {
        let series = apart(&self.given, series);
        let shown = Formula::In { value: (&series.index).into(), low: series.low.clone(), high: series.high.clone() };
        let (body, lemmas) = self.inner(within(&self.given, &series, 0), shown, &series.body)?;
        let other = Series { body, ..series.clone() };
        self.lemmas.push(self.prover.same_terms(&self.given, &series, &other, &lemmas)?);
        self.lemmas.extend(lemmas);
        Ok(other.into())
    }

    pub fn nested(&mut self, tail: Tail, term: &Term, need: Need) -> Search<End> {
        let (other, from, equal, has_terms) = match tail.sequence(term).series() {
            Some(series) => {
                let series = apart(&self.given, series);
                let (k, whole) = (Term::from(&series.index), tail.sequence(term).has_terms());
                let from = k.at_least(&series.low);
                let (body, lemmas) = self.inner(self.given.and(k.integer()).and(from.clone()), from, &series.body)?;
                let Some(Formula::Quantified(all)) = whole.conjuncts().pop() else {
                    return Err(GaveUp::stuck("a quantifier was expected"));
                };
                let all = self.prover.generalise(&self.given, &all, &series.index, &lemmas)?;
                let other = Series { body, ..series.clone() };
                let equal = self.prover.same_terms(&tail.beyond(0, &[]), &series, &other, &lemmas)?;
                (Term::from(other), 0, equal, tail.deduce(self.prover, whole, &[all])?)
            }
            None => {
                let mut found = Err(GaveUp::Budget);
                for from in STARTS {
                    if found.is_err() {
                        found = self.inner(tail.beyond(from, &[]), tail.n().at_least(from), term).map(|x| (from, x));
                    }
                }
                let (from, (other, lemmas)) = found?;
                let (beyond, defined) =
                    (tail.beyond(from, &[]), self.prover.context.theory.exactly(&term.equals(term))?);
                let lemma = self.prover.by_logic(&beyond.implies(defined.clone()), &lemmas)?;
                let has_terms =
                    tail.conclude(self.prover, &tail.sequence(term).has_terms(), &from.into(), &[], &lemma)?;
                let equal = self.prover.by_logic(&beyond.implies(term.equals(&other)), &lemmas)?;
                (other, from, equal, has_terms)
            }
        };
        let equal = tail.late(self.prover, &term.equals(&other), &from.into(), &[], &equal)?;
        let mut study = Study::new(self.prover, tail);
        let mut found = study.told(&other, need)?;
        self.derivation.append(&mut found.working);
        let found = study.same(term, &other, found, &equal)?;
        self.lemmas.extend([found.lemma, has_terms]);
        Ok(found.end)
    }
}
