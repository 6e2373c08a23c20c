//! A proof that its author spells out, for algebra that needs no search.

use super::record::{Inference, LineId, Multiple};
use super::{Effort, Lemma, Prover, Search, unless_stuck};
use crate::algebra::Poly;
use crate::logic::{Formula, Name, Relation, Term};

/// Steps from which a conclusion will follow with no case split. Only the kernel checks that it does.
#[derive(Default)]
pub(crate) struct Deduction(Vec<LineId>);

impl Deduction {
    pub fn cite(&mut self, lemma: &Lemma) {
        self.0.push(lemma.line);
    }

    /// The product of `factors` equals the sum of the products `[multiplier, zero]`.
    /// So if each `zero` is 0, one of the factors is.
    pub fn combine(&mut self, prover: &mut Prover, factors: &[Poly], sum: &[[Poly; 2]]) {
        // The normal form of an equation has a positive leading coefficient.
        let sign = |poly: &Poly| Poly::from(if poly.leading_coefficient().sign().is_lt() { -1 } else { 1 });
        let times = factors.iter().fold(Poly::from(-1), |times, factor| times * sign(factor));
        let of = factors.iter().map(|factor| prover.normaliser.compare(factor.clone(), Relation::Ne)).collect();
        let mut multiples = vec![Multiple { times, of }];
        for [multiplier, zero] in sum.iter().filter(|[_, zero]| !zero.is_zero()) {
            let of = vec![prover.normaliser.compare(zero.clone(), Relation::Eq)];
            multiples.push(Multiple { times: multiplier * sign(zero), of });
        }
        self.0.push(prover.record(Inference::Combine(multiples)));
    }

    pub fn conclude(mut self, prover: &mut Prover, formula: Formula) -> Search<Lemma> {
        self.0.sort_unstable();
        self.0.dedup();
        let line = prover.record(Inference::Conclude(formula.clone(), self.0));
        Ok(Lemma { prop: prover.normaliser.prop(&formula)?, formula, line })
    }
}

impl Prover<'_> {
    /// A general theorem, which is proved when it is first asked for.
    pub fn once(&mut self, name: &'static str, prove: impl FnOnce(&mut Self) -> Search<Lemma>) -> Search<Lemma> {
        if let Some(lemma) = self.theorems.get(name) {
            return Ok(lemma.clone());
        }
        let lemma = prove(self)?;
        self.theorems.insert(name, lemma.clone());
        Ok(lemma)
    }

    /// A law of arithmetic at these values. It is proved once, for letters, so the search never looks into them.
    pub fn law<const N: usize>(&mut self, values: [&Term; N], law: impl FnOnce([Term; N]) -> Formula) -> Search<Lemma> {
        self.law_in_letters(&law(std::array::from_fn(|place| (&letter(place)).into())), &values)
    }

    /// The same for a law that is written in `letter(0)`, `letter(1)` and so on.
    pub fn law_in_letters(&mut self, law: &Formula, values: &[&Term]) -> Search<Lemma> {
        let general = self.laws.get(law).cloned().map_or_else(|| self.prove(law, &[]), Ok)?;
        self.laws.insert(law.clone(), general.clone());
        self.instance(&general, &values.iter().enumerate().map(|(place, &x)| (letter(place), x.clone())).collect())
    }

    /// Whether `given` is seen to imply `formula`.
    pub fn holds(&mut self, given: &Formula, formula: &Formula) -> bool {
        self.prove(&given.implies(formula.clone()), &[]).is_ok()
    }

    /// Like `prove` with few cases, for what may well be false.
    pub fn briefly(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Option<Lemma>> {
        unless_stuck(self.with(Effort::cases(12), |prover| prover.prove(formula, lemmas)))
    }
}

pub(crate) fn letter(place: usize) -> Name {
    format!("t{place}").into()
}
