//! Signs that are known, and those that follow by adding their products.

use itertools::Itertools;

use super::{Work, stuck};
use crate::algebra::{Monomial, Number, Ordered, Poly, Var};
use crate::kernel::{Sign, Signed};
use crate::logic::{Formula, Term};
use crate::solver::{Effort, Lemma, Search, letter};

/// For what follows from its lemmas by logic alone.
const LOGIC: Effort = Effort::OPAQUE.within(1, u64::MAX);
/// For a side condition that is left to the general prover.
const SMALL: Effort = Effort::TRANSPARENT.within(40, 150_000);
/// How many terms of a sum may be looked into, to see that they are not all zero.
const MAX_WITNESSES: usize = 12;

/// The sign of a polynomial, which follows by logic from what is given and the lemmas.
#[derive(Clone)]
pub(super) struct Fact {
    pub poly: Poly,
    pub sign: Sign,
    pub lemmas: Vec<Lemma>,
    /// What it is the square of.
    pub root: Option<Poly>,
}

impl Fact {
    pub fn new(poly: &Poly, sign: Sign, lemmas: Vec<Lemma>) -> Self {
        Self { poly: poly.clone(), sign, lemmas, root: None }
    }

    pub fn signed(&self) -> Signed {
        Signed { poly: self.poly.clone(), sign: self.sign }
    }

    pub fn is_bound(&self) -> bool {
        matches!(self.sign, Sign::Positive | Sign::NonNegative)
    }

    /// It is zero only where this is.
    fn base(&self) -> &Poly {
        self.root.as_ref().unwrap_or(&self.poly)
    }
}

/// `times` is a positive number, unless one of the factors is zero.
#[derive(Clone)]
pub(super) struct Product {
    pub times: Poly,
    pub of: Vec<Fact>,
}

impl Product {
    pub fn new(times: impl Into<Poly>, of: impl IntoIterator<Item = Fact>) -> Self {
        Self { times: times.into(), of: of.into_iter().collect() }
    }

    pub fn poly(&self) -> Poly {
        self.of.iter().fold(self.times.clone(), |product, fact| product * &fact.poly)
    }

    fn sign(&self) -> Sign {
        self.of.iter().fold(Sign::Positive, |sign, fact| sign.times(fact.sign))
    }
}

pub(super) fn copies(fact: &Fact, count: u32) -> impl Iterator<Item = Fact> + use<> {
    std::iter::repeat_n(fact.clone(), count as usize)
}

impl Work<'_, '_> {
    pub fn formula(&self, poly: &Poly, sign: Sign) -> Formula {
        self.prover.term(poly).compare(sign.relation(), 0)
    }

    /// That what is given implies `formula`, by logic.
    pub fn follows(&mut self, formula: Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let claim = self.setting.given.implies(formula);
        self.prover.with(LOGIC, |prover| prover.prove(&claim, lemmas))
    }

    /// The same by a short search.
    pub fn searched(&mut self, formula: Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let claim = self.setting.given.implies(formula);
        self.prover.with(SMALL, |prover| prover.prove(&claim, lemmas))
    }

    pub fn fact(&mut self, poly: &Poly, sign: Sign, lemmas: &[Lemma]) -> Search<Fact> {
        Ok(Fact::new(poly, sign, vec![self.follows(self.formula(poly, sign), lemmas)?]))
    }

    pub fn square(&mut self, root: &Poly) -> Search<Fact> {
        let lemma = self.prover.fact("square-is-not-negative", [("x", self.prover.term(root))])?;
        Ok(Fact { root: Some(root.clone()), ..Fact::new(&root.pow(2), Sign::NonNegative, vec![lemma]) })
    }

    /// The sign of `poly`, which times the positive `multipliers` is the sum of the products.
    pub fn sum(&mut self, poly: &Poly, sign: Sign, multipliers: &[Fact], products: &[Product]) -> Search<Fact> {
        if poly.degree() == 0 && !(Signed { poly: poly.clone(), sign }).is_absurd() {
            return Ok(Fact::new(poly, sign, Vec::new()));
        }
        if sign == Sign::Positive && products.iter().all(|product| product.sign() != sign) {
            return self.not_all_zero(poly, multipliers, products);
        }
        let denial = Signed::comparison(&-poly, sign.relation().negated().reversed());
        let denial = [denial].into_iter().chain(multipliers.iter().map(Fact::signed)).collect();
        let parts = products.iter().map(|part| (part.times.clone(), part.of.iter().map(Fact::signed).collect()));
        let mut lemmas = vec![self.prover.absurd(parts.chain([(Poly::one(), denial)]).collect())?];
        for fact in products.iter().flat_map(|part| &part.of).chain(multipliers).unique_by(|x| (&x.poly, x.sign)) {
            lemmas.extend_from_slice(&fact.lemmas);
        }
        self.fact(poly, sign, &lemmas)
    }

    /// A sum is positive if the conditions keep its terms from being zero together.
    fn not_all_zero(&mut self, poly: &Poly, multipliers: &[Fact], products: &[Product]) -> Search<Fact> {
        let mut witnesses: Vec<(usize, Vec<&Poly>)> = Vec::new();
        let open = products.iter().enumerate().filter(|(_, part)| part.sign() == Sign::NonNegative);
        let open = open.map(|(place, part)| {
            (place, part.of.iter().filter(|x| x.sign == Sign::NonNegative).map(Fact::base).unique().collect_vec())
        });
        for (place, bases) in open.ordered_by(|(_, bases)| bases.len()) {
            if !witnesses.iter().any(|(_, fewer)| fewer.iter().all(|base| bases.contains(base))) {
                witnesses.push((place, bases));
            }
        }
        witnesses.truncate(MAX_WITNESSES);
        let non_zero = |bases: &[&Poly]| Formula::all(bases.iter().map(|base| self.formula(base, Sign::NonZero)));
        let cases = witnesses.iter().map(|(_, bases)| non_zero(bases)).collect_vec();
        if cases.is_empty() {
            return Err(stuck());
        }
        let mut lemmas = vec![self.searched(Formula::any(cases.clone()), &[])?];
        for (&(place, _), case) in witnesses.iter().zip(&cases) {
            lemmas.push(self.in_case(case, |work| {
                let mut products = products.to_vec();
                for fact in products[place].of.iter_mut().filter(|fact| fact.sign == Sign::NonNegative) {
                    *fact = work.non_zero(fact)?;
                }
                work.sum(poly, Sign::Positive, multipliers, &products)
            })?);
        }
        self.fact(poly, Sign::Positive, &lemmas)
    }

    /// The strict form of a fact, where its base is given not to be zero.
    pub fn non_zero(&mut self, fact: &Fact) -> Search<Fact> {
        let base = self.prover.term(fact.base());
        let law = match fact.root {
            Some(_) => self.prover.law([&base], |[p]| p.differs_from(0).implies(p.pow(2).above(0)))?,
            None => self.prover.law([&base], |[p]| p.differs_from(0).and(p.at_least(0)).implies(p.above(0)))?,
        };
        Ok(Fact::new(&fact.poly, Sign::Positive, [&fact.lemmas[..], &[law]].concat()))
    }

    /// That what is given implies that `case` implies the fact that `prove` finds in that case.
    pub fn in_case(&mut self, case: &Formula, prove: impl FnOnce(&mut Self) -> Search<Fact>) -> Search<Lemma> {
        let mut setting = self.setting.clone();
        setting.given = setting.given.and(case.clone());
        let fact = self.within(setting, prove)?;
        self.follows(case.implies(self.formula(&fact.poly, fact.sign)), &fact.lemmas)
    }

    /// What is known of the sign of one atom, if it is not negative.
    pub fn sign_of(&self, var: Var) -> Option<&Fact> {
        let own = self.setting.facts.iter().filter(|fact| fact.is_bound() && fact.poly == var.into());
        own.min_by_key(|fact| fact.sign != Sign::Positive)
    }

    pub fn is_plain(&self, monomial: &Monomial) -> bool {
        monomial.powers().iter().all(|&(var, k)| k % 2 == 0 || self.sign_of(var).is_some())
    }

    pub fn has_no_minus(&self, poly: &Poly) -> bool {
        poly.terms().iter().all(|(monomial, c)| c.sign().is_gt() && self.is_plain(monomial))
    }

    /// The terms of a polynomial that has no minus.
    pub fn terms(&mut self, poly: &Poly) -> Search<Vec<Product>> {
        if !self.has_no_minus(poly) {
            return Err(stuck());
        }
        let mut products = Vec::new();
        for (monomial, c) in poly.terms() {
            let mut of = Vec::new();
            for &(var, k) in monomial.powers() {
                of.extend(match self.sign_of(var) {
                    Some(fact) => copies(fact, k),
                    None => copies(&self.square(&var.into())?, k / 2),
                });
            }
            products.push(Product::new(c.clone(), of));
        }
        Ok(products)
    }

    /// The sign of a polynomial that is the sum of the products and of terms that are not negative.
    pub fn sum_and_rest(&mut self, poly: &Poly, sign: Sign, mut products: Vec<Product>) -> Search<Fact> {
        let rest = poly - products.iter().map(Product::poly).sum::<Poly>();
        products.extend(self.terms(&rest)?);
        self.sum(poly, sign, &[], &products)
    }

    /// The sign of a multiple of a known fact, or of a polynomial with no minus.
    pub fn plainly(&mut self, poly: &Poly, sign: Sign) -> Search<Fact> {
        let suffices = |fact: &&Fact| fact.sign == sign || (fact.sign == Sign::Positive && sign == Sign::NonNegative);
        for fact in self.setting.facts.iter().filter(suffices).filter(|fact| fact.poly.degree() == poly.degree()) {
            let ratio: Number = poly.leading_coefficient() / fact.poly.leading_coefficient();
            if fact.poly == *poly && fact.sign == sign {
                return Ok(fact.clone());
            }
            if fact.is_bound() && ratio.sign().is_gt() && fact.poly.scale(&ratio) == *poly {
                return self.sum(poly, sign, &[], &[Product::new(ratio, [fact.clone()])]);
            }
        }
        match sign {
            Sign::Positive | Sign::NonNegative => self.sum_and_rest(poly, sign, Vec::new()),
            Sign::Zero if poly.is_zero() => Ok(Fact::new(poly, sign, Vec::new())),
            _ => Err(stuck()),
        }
    }

    /// A side condition: plainly, by the equations, or else by the general prover.
    pub fn side_condition(&mut self, poly: &Poly, sign: Sign) -> Search<Fact> {
        self.routinely(poly, sign)
            .or_else(|_| Ok(Fact::new(poly, sign, vec![self.searched(self.formula(poly, sign), &[])?])))
    }

    /// The sign of `greater - smaller`, from that of the difference of their nth powers.
    pub fn take_roots(&mut self, greater: &Fact, smaller: &Poly, n: u32, powers: &Fact) -> Search<Fact> {
        let [p, q] = [0, 1].map(|place| Term::from(&letter(place)));
        let (n, relation) = (i64::from(n), powers.sign.relation());
        let law = p.at_least(0).and(p.pow(n).compare(relation, q.pow(n))).implies(p.compare(relation, &q));
        let growth = self.prover.fact("power-grows-with-base", [("x", p), ("y", q), ("n", n.into())])?;
        let values = [&greater.poly, smaller].map(|poly| self.prover.term(poly));
        let law = self.prover.law_from(&law, &[&values[0], &values[1]], |prover| prover.prove(&law, &[growth]))?;
        let weak = self.sum(&greater.poly, Sign::NonNegative, &[], &[Product::new(1, [greater.clone()])])?;
        self.fact(&(&greater.poly - smaller), powers.sign, &[&weak.lemmas[..], &powers.lemmas, &[law]].concat())
    }
}
