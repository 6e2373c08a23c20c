//! A proof that its author spells out, for algebra that needs no search.

use super::record::{Inference, LineId, Multiple};
use super::{Effort, GaveUp, Lemma, Prover, Search, unless_stuck};
use crate::algebra::Poly;
use crate::kernel::{Prop, Sign, Signed};
use crate::logic::{Formula, Name, Relation, Term};

/// Steps from which a conclusion will follow with no case split. Only the kernel checks that it does.
#[derive(Default)]
pub(crate) struct Deduction(Vec<LineId>);

/// A multiple of a product of polynomials, each of which is supposed to stand in some relation to 0.
#[derive(Clone)]
pub(crate) struct Product(Multiple);

impl Product {
    /// The polynomial itself. The relation is `=`, `!=`, `>` or `>=`, and must be true of a constant.
    pub fn of(prover: &mut Prover, poly: &Poly, relation: Relation) -> Self {
        if poly.degree() == 0 {
            return Self(Multiple { times: poly.clone(), of: Vec::new() });
        }
        // The normal form of an equation has a positive leading coefficient.
        let is_turned = matches!(relation, Relation::Eq | Relation::Ne) && poly.leading_coefficient().sign().is_lt();
        let of = vec![prover.normaliser.compare(poly.clone(), relation)];
        Self(Multiple { times: Poly::from(if is_turned { -1 } else { 1 }), of })
    }

    pub fn scaled(self, by: &Poly) -> Self {
        Self(Multiple { times: self.0.times * by, of: self.0.of })
    }

    pub fn times(mut self, other: &Self) -> Self {
        self.0.of.extend(&other.0.of);
        self.scaled(&other.0.times)
    }

    pub fn pow(&self, exponent: u32) -> Self {
        Self(Multiple { times: self.0.times.pow(exponent), of: self.0.of.repeat(exponent as usize) })
    }
}

impl Deduction {
    pub fn include(&mut self, other: &Self) {
        self.0.extend(&other.0);
    }

    /// The products add up to a constant that cannot have their sign, so one of their suppositions is false.
    pub fn absurd(&mut self, prover: &mut Prover, sum: Vec<Product>) {
        let multiples = sum.into_iter().map(|product| product.0).filter(|multiple| !multiple.times.is_zero());
        self.0.push(prover.record(Inference::Combine(multiples.collect())));
    }

    /// One step in place of these, which says that one of the propositions holds.
    pub fn clause(mut self, prover: &mut Prover, one_of: Vec<Prop>) -> Self {
        self.0.sort_unstable();
        self.0.dedup();
        Self(vec![prover.record(Inference::Logic { one_of, from: self.0 })])
    }

    pub fn cite(&mut self, lemma: &Lemma) {
        self.0.push(lemma.line);
    }

    /// The product of `factors` equals the sum of the products `[multiplier, zero]`.
    /// So if each `zero` is 0, one of the factors is.
    pub fn combine(&mut self, prover: &mut Prover, factors: &[Poly], sum: &[[Poly; 2]]) {
        let start = Product::of(prover, &Poly::from(-1), Relation::Ne);
        let mut products = vec![factors.iter().fold(start, |all, x| all.times(&Product::of(prover, x, Relation::Ne)))];
        products
            .extend(sum.iter().map(|[multiplier, zero]| Product::of(prover, zero, Relation::Eq).scaled(multiplier)));
        self.absurd(prover, products);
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

    pub fn proved_once(&self, name: &str) -> Option<Lemma> {
        self.theorems.get(name).cloned()
    }

    /// A law of arithmetic at these values. It is proved once, for letters, so the search never looks into them.
    pub fn law<const N: usize>(&mut self, values: [&Term; N], law: impl FnOnce([Term; N]) -> Formula) -> Search<Lemma> {
        self.law_in_letters(&law(std::array::from_fn(|place| (&letter(place)).into())), &values)
    }

    /// The same for a law that is written in `letter(0)`, `letter(1)` and so on.
    pub fn law_in_letters(&mut self, law: &Formula, values: &[&Term]) -> Search<Lemma> {
        self.law_from(law, values, |prover| prover.prove(law, &[]))
    }

    /// The same for an implication that may take any rule of the solver but induction.
    pub fn solved_law<const N: usize>(
        &mut self,
        values: [&Term; N],
        law: impl FnOnce([Term; N]) -> [Formula; 2],
    ) -> Search<Lemma> {
        let [known, claim] = law(std::array::from_fn(|place| (&letter(place)).into()));
        let prove = |prover: &mut Self| Ok(prover.solve(&known, &claim, super::Phase::Decide)?.0);
        self.law_from(&known.implies(claim.clone()), &values, prove)
    }

    /// The same for a law with a proof of its own.
    pub fn law_from(
        &mut self,
        law: &Formula,
        values: &[&Term],
        prove: impl FnOnce(&mut Self) -> Search<Lemma>,
    ) -> Search<Lemma> {
        let general = self.laws.get(law).cloned().map_or_else(|| prove(self), Ok)?;
        self.laws.insert(law.clone(), general.clone());
        self.instance(&general, &values.iter().enumerate().map(|(place, &x)| (letter(place), x.clone())).collect())
    }

    /// That the signs cannot all hold, since the sum of the products, each with its multiplier, would be absurd.
    pub fn absurd(&mut self, products: Vec<(Poly, Vec<Signed>)>) -> Search<Lemma> {
        let (mut multiples, mut parts, mut total) = (Vec::new(), Vec::new(), Sign::Zero);
        for (mut times, factors) in products {
            let (mut of, mut product, mut sign) = (Vec::new(), times.clone(), Sign::Positive);
            for factor in factors {
                product = self.normaliser.multiply(&product, &factor.poly)?;
                if let Some(constant) = factor.poly.as_constant() {
                    times = times.scale(&constant);
                    continue;
                }
                // The normal form of an equation has a positive leading coefficient.
                if matches!(factor.sign, Sign::Zero | Sign::NonZero) && factor.poly.leading_coefficient().sign().is_lt()
                {
                    times = -times;
                }
                sign = sign.times(factor.sign);
                of.push(self.normaliser.compare(factor.poly, factor.sign.relation()));
            }
            if !times.is_zero() {
                total = total.plus(sign.times(Signed::multiplier(times.clone()).sign));
                parts.push(product);
                multiples.push(Multiple { times, of });
            }
        }
        if !(Signed { poly: parts.into_iter().sum(), sign: total }).is_absurd() {
            return Err(GaveUp::stuck("the signs do not settle it"));
        }
        let line = self.record(Inference::Combine(multiples));
        self.lemma_at(line)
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
