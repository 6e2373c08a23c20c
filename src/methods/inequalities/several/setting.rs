//! What the conditions say, and what is known of the fractions and roots.

use super::facts::{Fact, Product};
use super::{Work, stuck};
use crate::algebra::{Monomial, Poly, Var};
use crate::kernel::{Atom, Sign, Signed};
use crate::logic::{Builtin, Formula, Names, Relation};
use crate::solver::{Lemma, Search};

/// The greatest index of a root.
const MAX_INDEX: u32 = 6;

#[derive(Clone)]
pub(super) struct Setting {
    pub given: Formula,
    /// Every sign but zero.
    pub facts: Vec<Fact>,
    pub equations: Vec<Equation>,
    pub inverses: Vec<Inverse>,
    /// It is given that these are not all zero, unless there are none.
    pub differences: Vec<Poly>,
    /// That the divisors and radicands are fit to be such.
    pub defined: Vec<Lemma>,
    /// The letters that the working has introduced on the way here.
    pub letters: Names,
}

/// It is used to replace `head`, one of its terms, by the others.
#[derive(Clone)]
pub(super) struct Equation {
    pub head: Monomial,
    pub fact: Fact,
    /// As the reader knows it. What defines a root goes without saying.
    pub written: Option<Formula>,
}

#[derive(Clone)]
pub(super) struct Inverse {
    pub var: Var,
    pub divisor: Poly,
    /// The divisor, its negative or its square, whichever is known to be positive.
    pub positive: Fact,
    /// That the inverse times the divisor, less 1, is zero.
    pub cancels: Fact,
}

impl Setting {
    pub fn new(given: Formula) -> Self {
        let (facts, equations, inverses, differences, defined, letters) = Default::default();
        Self { given, facts, equations, inverses, differences, defined, letters }
    }
}

impl Work<'_, '_> {
    /// Runs `work` in another setting.
    pub fn within<T>(&mut self, setting: Setting, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.setting, setting);
        let outcome = work(self);
        self.setting = outer;
        outcome
    }

    pub fn is_variable(&self, var: Var) -> bool {
        matches!(self.prover.atom(var), Atom::Variable(_))
    }

    pub fn is_polynomial(&self, poly: &Poly) -> bool {
        poly.variables().into_iter().all(|var| self.is_variable(var))
    }

    /// The index and the radicand.
    pub fn as_root(&self, var: Var) -> Option<(u32, Poly)> {
        match self.prover.atom(var) {
            Atom::Call(Builtin::Sqrt, x) => Some((2, x[0].clone())),
            Atom::Call(Builtin::Root, x) => {
                Some((x[0].to_i64()?.try_into().ok().filter(|n| (2..=MAX_INDEX).contains(n))?, x[1].clone()))
            }
            _ => None,
        }
    }

    /// Takes in the comparisons among what is given. Those that are not algebraic are passed over.
    pub fn read_conditions(&mut self) -> Search<()> {
        let mut read = Vec::new();
        for condition in self.setting.given.conjuncts() {
            if let Formula::Compare(left, relation, right) = &condition {
                let Signed { poly, sign } = Signed::comparison(&self.prover.poly(&(left - right))?, *relation);
                read.extend((poly.degree() > 0).then(|| (Fact::new(&poly, sign, Vec::new()), condition.clone())));
            }
        }
        let (plain, others): (Vec<_>, Vec<_>) = read.into_iter().partition(|(fact, _)| self.is_polynomial(&fact.poly));
        for (fact, written) in plain.into_iter().chain(others) {
            match fact.sign {
                _ if self.study(&fact.poly).is_err() => {}
                Sign::Zero => self.add_equation(fact, Some(written)),
                _ => self.setting.facts.push(fact),
            }
        }
        Ok(())
    }

    pub fn add_equation(&mut self, fact: Fact, written: Option<Formula>) {
        let head = fact.poly.terms().last().map(|(monomial, _)| monomial.clone()).unwrap_or_default();
        self.setting.equations.push(Equation { head, fact, written });
    }

    /// Finds the signs that the conditions give the variables, as `0 < a < b` does for b.
    pub fn find_signs(&mut self, variables: &[Var]) {
        for &var in variables {
            let is_bound = |x: &Fact| x.is_bound() && x.poly.degree() == 1 && x.poly.degree_in(var) == 1;
            if self.sign_of(var).is_none() && self.setting.facts.iter().any(is_bound) {
                let signs = [Sign::Positive, Sign::NonNegative];
                let found = signs.into_iter().find_map(|sign| self.side_condition(&var.into(), sign).ok());
                self.setting.facts.extend(found);
            }
        }
    }

    /// Learns the signs of the fractions and roots in `poly`. It is stuck at any other function.
    pub fn study(&mut self, poly: &Poly) -> Search<()> {
        for var in poly.variables() {
            let is_known = self.sign_of(var).is_some() || self.setting.inverses.iter().any(|own| own.var == var);
            match (self.prover.atom(var).clone(), self.as_root(var)) {
                (Atom::Variable(_), _) => {}
                _ if is_known => {}
                (Atom::Inverse(divisor), _) => self.study_inverse(var, divisor)?,
                (_, Some((index, radicand))) => self.study_root(var, index, &radicand)?,
                _ => return Err(stuck()),
            }
        }
        Ok(())
    }

    fn study_inverse(&mut self, var: Var, divisor: Poly) -> Search<()> {
        self.study(&divisor)?;
        let term = self.prover.term(&divisor);
        let sign = [divisor.clone(), -&divisor].iter().find_map(|x| self.side_condition(x, Sign::Positive).ok());
        let (positive, non_zero) = match sign {
            Some(fact) => {
                let law =
                    self.prover.law([&self.prover.term(&fact.poly)], |[p]| p.above(0).implies(p.differs_from(0)))?;
                let lemma = self.follows(term.differs_from(0), &[&fact.lemmas[..], &[law]].concat())?;
                (fact, lemma)
            }
            None => {
                let (lemma, mut square) = (self.searched(term.differs_from(0), &[])?, self.square(&divisor)?);
                square.lemmas.push(lemma.clone());
                (self.non_zero(&square)?, lemma)
            }
        };
        let lemmas = vec![non_zero.clone(), self.prover.fact("inverse", [("x", term)])?];
        let cancels = Fact::new(&(Poly::from(var) * &divisor - Poly::one()), Sign::Zero, lemmas);
        if positive.poly == divisor {
            let parts = [Product::new(1, []), Product::new(1, [cancels.clone()])];
            let fact = self.sum(&var.into(), Sign::Positive, std::slice::from_ref(&positive), &parts)?;
            self.setting.facts.push(fact);
        }
        self.setting.defined.push(non_zero);
        self.setting.inverses.push(Inverse { var, divisor, positive, cancels });
        Ok(())
    }

    fn study_root(&mut self, var: Var, index: u32, radicand: &Poly) -> Search<()> {
        self.study(radicand)?;
        let (root, x) = (Poly::from(var), self.prover.term(radicand));
        let mut lemmas = self.side_condition(radicand, Sign::NonNegative)?.lemmas;
        let defined = self.follows(x.compare(Relation::Ge, 0), &lemmas)?;
        self.setting.defined.push(defined);
        lemmas.push(match self.prover.atom(var) {
            Atom::Call(Builtin::Sqrt, _) => self.prover.fact("sqrt", [("x", x)])?,
            _ => self.prover.fact("root", [("n", i64::from(index).into()), ("x", x)])?,
        });
        let power = self.fact(&(root.pow(index) - radicand), Sign::Zero, &lemmas)?;
        let mut sign = self.fact(&root, Sign::NonNegative, &lemmas)?;
        if let Ok(inside) = self.routinely(radicand, Sign::Positive) {
            let parts = [Product::new(1, [inside]), Product::new(1, [power.clone()])];
            let powers = self.sum(&root.pow(index), Sign::Positive, &[], &parts)?;
            sign = self.take_roots(&sign, &Poly::zero(), index, &powers)?;
        }
        self.setting.facts.push(sign);
        self.add_equation(power, None);
        Ok(())
    }
}
