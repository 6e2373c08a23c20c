//! Rewrites the sums of a claim: written out if they are short, and split into sums of simple terms.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::known::Assumptions;
use crate::algebra::{Monomial, Poly};
use crate::logic::{Fold, Formula, Series, Term};
use crate::solver::matching::atoms;
use crate::solver::series::apart;
use crate::solver::working::bracketed;
use crate::solver::{Lemma, Search};

const MAX_WRITTEN_OUT: i64 = 12;

/// A claim that is equivalent to the original, by the lemmas.
pub(super) struct Opened {
    pub claim: Formula,
    pub lemmas: Vec<Lemma>,
    pub equations: Vec<Formula>,
}

impl Opened {
    pub fn new(claim: &Formula) -> Self {
        Self { claim: claim.clone(), lemmas: Vec::new(), equations: Vec::new() }
    }
}

impl Assumptions<'_> {
    /// Puts `new` for `old`, if the two are equal wherever `given` holds.
    pub fn rewrite(
        &mut self,
        opened: &mut Opened,
        given: &Formula,
        [old, new]: [&Term; 2],
        by: &[Lemma],
    ) -> Search<bool> {
        let Some(equal) = self.prover.attempt(given, &old.equals(new), by)? else { return Ok(false) };
        let with = |value: &Term| opened.claim.map_terms(&mut |term| term.swap(old, value));
        let (congruence, claim) = (self.prover.rewrite(old, new, with)?, with(new));
        opened.claim = claim;
        opened.lemmas.extend([equal, congruence]);
        opened.equations.push(old.equals(new));
        Ok(true)
    }

    pub fn write_out_short_sums(&mut self, opened: &mut Opened, given: &Formula) -> Search<()> {
        for atom in atoms(&opened.claim) {
            let Term::Series(series) = &atom else { continue };
            let length = self.prover.poly(&(&series.high - &series.low + 1))?.to_i64();
            let Some(length) = length.filter(|&length| length <= MAX_WRITTEN_OUT) else { continue };
            let terms = (0..length).map(|k| self.prover.collect_brackets(&series.at(&series.low + k))).collect_vec();
            let written = match series.fold {
                Fold::Sum if length > 1 => bracketed(terms),
                Fold::Sum => Term::add_all(terms),
                Fold::Product => Term::mul_all(terms),
            };
            self.rewrite(opened, given, [&atom, &written], &[])?;
        }
        Ok(())
    }

    /// Multiplies out the term of each sum, and takes out the factors that do not depend on the index.
    pub fn split_sums(&mut self, opened: &mut Opened, given: &Formula) -> Search<()> {
        for atom in atoms(&opened.claim) {
            let Term::Series(series) = &atom else { continue };
            let series = apart(given, series);
            let parts = self.parts(&series)?;
            let is_simple = matches!(&parts[..], [(factor, part)] if factor.is_one() && !part.body.is_one());
            if series.fold == Fold::Product || is_simple {
                continue;
            }
            let (prover, whole) = (&mut self.prover, [((-1).into(), series.clone())]);
            let Ok(linear) = prover.linear(given, &[&whole[..], &parts].concat(), &|x| x.equals(0), &[]) else {
                continue;
            };
            let (mut by, mut split) = (vec![linear], Term::from(0));
            for (factor, part) in parts {
                let is_count = part.body.is_one();
                by.extend(is_count.then(|| prover.telescope(given, &part, &(&part.index).into(), &[]).ok()).flatten());
                split = split + factor * if is_count { &part.high - &part.low + 1 } else { part.into() };
            }
            let split = prover.expanded(&split)?;
            self.rewrite(opened, given, [&atom, &split], &by)?;
        }
        Ok(())
    }

    /// The term of a series as fixed factors, each with the series of what it multiplies.
    fn parts(&mut self, series: &Series) -> Search<Vec<(Term, Series)>> {
        let prover = &mut self.prover;
        let mut parts = BTreeMap::<Monomial, Poly>::new();
        for (monomial, c) in prover.poly(&series.body)?.terms() {
            let varying = monomial.powers().iter().filter(|(var, _)| prover.atom_term(*var).mentions(&series.index));
            let varying = varying.fold(Monomial::default(), |all, &(var, k)| all.times(&Monomial::power(var, k)));
            let fixed = Poly::term(monomial.over(&varying).unwrap_or_default(), c.clone());
            let total = parts.entry(varying).or_insert_with(Poly::zero);
            *total = &*total + fixed;
        }
        let term = |varying: Monomial| Series { body: prover.term(&Poly::term(varying, 1.into())), ..series.clone() };
        Ok(parts.into_iter().map(|(varying, factor)| (prover.term(&factor), term(varying))).collect())
    }
}
