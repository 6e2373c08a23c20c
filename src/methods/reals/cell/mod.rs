//! The sign of a term on one cell of the line, with its proof. Each atom is traded for the signs of simpler terms,
//! until only polynomials in the variable are left.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use rustc_hash::FxHashMap;

use super::atoms::{Radical, is_algebraic};
use super::axis::Axis;
use crate::algebra::{Interval, Poly, Var};
use crate::kernel::{Atom, Axiom, Node, Prop};
use crate::logic::{Builtin, Relation, Term};
use crate::solver::enclosure::PLACES;
use crate::solver::{Deduction, Product, Prover, Search};

/// `None` where a term has no value, is not algebraic, or needs the line to be cut further.
type Sign = Search<Option<Ordering>>;

pub(super) struct Cell<'a, 't> {
    prover: &'a mut Prover<'t>,
    axis: &'a mut Axis,
    place: usize,
    signs: FxHashMap<Poly, Option<Ordering>>,
    /// From the signs of the factors in `used`, these give each sign and truth that has been found.
    pub steps: Deduction,
    pub used: Vec<usize>,
}

macro_rules! known {
    ($sign:expr) => {
        match $sign {
            Some(sign) => sign,
            None => return Ok(None),
        }
    };
}

mod roots;

fn times(a: Ordering, b: Ordering) -> Ordering {
    (a as i8 * b as i8).cmp(&0)
}

/// The polynomial or its negative, whichever is not negative.
pub(super) fn size(poly: &Poly, sign: Ordering) -> Poly {
    if sign.is_lt() { -poly } else { poly.clone() }
}

impl<'a, 't> Cell<'a, 't> {
    pub fn new(prover: &'a mut Prover<'t>, axis: &'a mut Axis, place: usize) -> Self {
        Self { prover, axis, place, signs: FxHashMap::default(), steps: Deduction::default(), used: Vec::new() }
    }

    pub fn truth(&mut self, prop: Prop) -> Search<Option<bool>> {
        if prop.is_negated() {
            return Ok(self.truth(!prop)?.map(|truth| !truth));
        }
        let (poly, relation) = match self.prover.normaliser.node(prop).clone() {
            Node::And(parts) => {
                let mut all = Some(true);
                for part in parts {
                    match self.truth(part)? {
                        Some(false) => return Ok(Some(false)),
                        truth => all = all.and(truth),
                    }
                }
                return Ok(all);
            }
            Node::NonNegative(poly) => (poly, Relation::Ge),
            Node::Zero(poly) => (poly, Relation::Eq),
            _ => return Ok(None),
        };
        self.holds(&poly, relation)
    }

    /// For `>=` or `=` against 0.
    fn holds(&mut self, poly: &Poly, relation: Relation) -> Search<Option<bool>> {
        let sign = known!(self.sign(poly)?);
        let denial = match (relation, sign) {
            (Relation::Ge, Greater | Equal) => Some(Product::of(self.prover, &-poly, Relation::Gt)),
            (Relation::Eq, Greater | Less) => Some(Product::of(self.prover, &-size(poly, sign), Relation::Eq)),
            _ => None,
        };
        if let Some(denial) = denial.filter(|_| poly.degree() > 0) {
            let sum = vec![denial, self.size(poly, sign)];
            self.steps.absurd(self.prover, sum);
        }
        Ok(Some(relation.holds(sign)))
    }

    pub fn sign(&mut self, poly: &Poly) -> Sign {
        if let Some(constant) = poly.as_constant() {
            return Ok(Some(constant.sign()));
        }
        if let Some(&sign) = self.signs.get(poly) {
            return Ok(sign);
        }
        self.prover.normaliser.budget.spend(200 + 40 * poly.terms().len() as u64)?;
        let is_other = |var: &Var| Some(*var) != self.axis.x && Radical::of(self.prover, *var).is_none();
        let sign = match (poly.variables().into_iter().rfind(is_other), Radical::next(self.prover, poly)) {
            _ if !is_algebraic(self.prover, poly, self.axis.x) => None,
            (Some(var), _) => self.without(poly, var)?,
            (None, Some(radical)) => self.without_root(poly, &radical)?,
            (None, None) => self.by_factors(poly)?,
        };
        self.signs.insert(poly.clone(), sign);
        Ok(sign)
    }

    /// The size of a polynomial whose sign has been found.
    fn size(&mut self, poly: &Poly, sign: Ordering) -> Product {
        Product::of(self.prover, &size(poly, sign), if sign.is_eq() { Relation::Eq } else { Relation::Gt })
    }

    /// Proves a sign from products that add up to the size of the polynomial.
    fn settle(&mut self, poly: &Poly, sign: Ordering, mut sum: Vec<Product>) -> Sign {
        if poly.degree() > 0 {
            let denial = if sign.is_eq() { Relation::Ne } else { Relation::Ge };
            sum.push(Product::of(self.prover, &-size(poly, sign), denial));
            self.steps.absurd(self.prover, sum);
        }
        self.signs.insert(poly.clone(), Some(sign));
        Ok(Some(sign))
    }

    /// The sign of `poly`, given that `poly*cofactor - simpler` is a multiple of `zero`, and the cofactor is not 0.
    fn transfer(&mut self, poly: &Poly, cofactor: &Poly, simpler: &Poly, zero: &Poly) -> Sign {
        let (scale, image) = (known!(self.sign(cofactor)?), known!(self.sign(simpler)?));
        let (sign, rest) = (times(scale, image), self.prover.normaliser.multiply(poly, cofactor)? - simpler);
        self.prover.normaliser.budget.spend(40 * (rest.terms().len() * zero.terms().len()) as u64)?;
        let multiple = if rest.is_zero() { rest } else { known!(rest.divide(zero)) };
        let (denial, turn) = if sign.is_eq() { (Relation::Ne, scale) } else { (Relation::Ge, image) };
        let denial = Product::of(self.prover, &-size(poly, sign), denial).times(&self.size(cofactor, scale));
        let sum = vec![
            denial,
            self.size(&size(simpler, if sign.is_eq() { scale } else { Greater }), image),
            Product::of(self.prover, zero, Relation::Eq).scaled(&size(&multiple, turn)),
        ];
        self.steps.absurd(self.prover, sum);
        Ok(Some(sign))
    }

    fn by_factors(&mut self, poly: &Poly) -> Sign {
        let places = known!(self.axis.factorise(poly));
        let (mut sign, constant) = (poly.leading_coefficient().sign(), poly.leading_coefficient().abs());
        let mut product = Product::of(self.prover, &constant.into(), Relation::Gt);
        if let Some(&place) = places.iter().find(|&&place| self.axis.sign(place, self.place).is_eq()) {
            let factor = self.axis.factors[place].clone();
            self.used.push(place);
            let product = self.size(&factor, Equal).scaled(&known!(poly.divide(&factor)));
            return self.settle(poly, Equal, vec![product]);
        }
        for place in places {
            let (factor, own) = (self.axis.factors[place].clone(), self.axis.sign(place, self.place));
            product = product.times(&self.size(&factor, own)).scaled(&factor.leading_coefficient().inverse().into());
            sign = times(sign, own);
            self.used.push(place);
        }
        self.settle(poly, sign, vec![product])
    }

    /// Clears a denominator, or takes the case that applies here.
    fn without(&mut self, poly: &Poly, var: Var) -> Sign {
        let Atom::Inverse(divisor) = self.prover.atom(var).clone() else {
            let value = known!(self.case(var)?);
            let simpler = self.substitute(poly, var, &value)?;
            return self.transfer(poly, &Poly::one(), &simpler, &(Poly::from(var) - value));
        };
        if known!(self.holds(&divisor, Relation::Eq)?) {
            return Ok(None);
        }
        self.steps.cite(&self.prover.fact("inverse", [("x", self.prover.term(&divisor))])?);
        let coefficients = poly.coefficients_in(var);
        let cleared = self.prover.normaliser.multiply(&coefficients[0], &divisor)?;
        let simpler = cleared + Poly::from_coefficients(var, &coefficients[1..]);
        self.transfer(poly, &divisor, &simpler, &(&divisor * Poly::from(var) - Poly::one()))
    }

    fn substitute(&mut self, poly: &Poly, var: Var, value: &Poly) -> Search<Poly> {
        let step = |sum: Poly, c: &Poly| Ok(self.prover.normaliser.multiply(&sum, value)? + c);
        poly.coefficients_in(var).iter().rev().try_fold(Poly::zero(), step)
    }

    /// What an atom that is defined by cases equals here.
    fn case(&mut self, var: Var) -> Search<Option<Poly>> {
        let (lemma, condition, then, otherwise) = match self.prover.atom(var).clone() {
            Atom::If { condition, then, otherwise } => {
                (self.prover.axiom(Axiom::Unfold(self.prover.atom_term(var)))?, condition, then, otherwise)
            }
            Atom::Call(Builtin::Abs, x) => {
                let lemma = self.prover.fact("abs", [("x", self.prover.term(&x[0]))])?;
                (lemma, self.prover.normaliser.compare(x[0].clone(), Relation::Ge), x[0].clone(), -&x[0])
            }
            Atom::Call(f @ (Builtin::Min | Builtin::Max), x) => {
                let lemma =
                    self.prover.fact(f.name(), [("x", self.prover.term(&x[0])), ("y", self.prover.term(&x[1]))])?;
                let relation = if f == Builtin::Min { Relation::Le } else { Relation::Ge };
                (lemma, self.prover.normaliser.compare(&x[0] - &x[1], relation), x[0].clone(), x[1].clone())
            }
            Atom::Call(Builtin::Floor, x) => return self.floor(&x[0]),
            _ => return Ok(None),
        };
        self.steps.cite(&lemma);
        Ok(self.truth(condition)?.map(|truth| if truth { then } else { otherwise }))
    }

    fn floor(&mut self, x: &Poly) -> Search<Option<Poly>> {
        let whole = known!(Interval::around(self.prover, x, PLACES[PLACES.len() - 1])).high.floor();
        let (k, argument) = (Term::from(whole.clone()), self.prover.term(x));
        let within = |x: &Term| x.at_least(&k).and(x.below(&k + 1));
        let law = self.prover.law([&argument], |[x]| within(&x).implies(Term::call(Builtin::Floor, [x]).equals(&k)))?;
        self.steps.cite(&law);
        let condition = self.prover.normaliser.prop(&within(&argument))?;
        Ok((self.truth(condition)? == Some(true)).then(|| whole.into()))
    }

    /// The polynomial with each outer `abs`, `min`, `max` and `if` replaced by the case that applies here.
    pub fn unfolded(&mut self, poly: &Poly) -> Search<Poly> {
        for var in poly.variables().into_iter().rev() {
            if let Some(value) = self.case(var)? {
                return self.substitute(poly, var, &value).and_then(|poly| self.unfolded(&poly));
            }
        }
        Ok(poly.clone())
    }
}
