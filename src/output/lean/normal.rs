//! Terms with the proofs of their normal forms. The cases follow the kernel's normaliser.

use itertools::Itertools;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::claim::Claim;
use super::cost::Forecast;
use super::glossary::Glossary;
use super::print::fold_name;
use super::script::{Expr, Local, apply};
use super::shape::{builtin_name, plain_term};
use super::table::{Table, as_series, builtin, number, power};
use super::{Exported, Obstacle};
use crate::algebra::{Poly, Var};
use crate::kernel::{Atom, Prop, Theory};
use crate::logic::{Builtin, Formula, Name, Operator, Substitution, Term};

/// A normal form is written out once finding it takes this many operations for each of its terms.
const WORTH_PINNING: usize = 8;
/// The operations on terms of polynomials that Lean's kernel gets through in about a minute.
const MAX_OPERATIONS: usize = 600_000;

#[derive(Clone)]
pub(super) struct Normal {
    pub expr: Expr,
    pub poly: Poly,
    /// What each use costs Lean, in operations on terms of polynomials.
    work: usize,
}

/// What a name means depends on the indices of the series around it.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Within<T> {
    indices: Vec<Name>,
    part: T,
}

pub(super) struct Reflector<'t> {
    pub table: Table<'t>,
    terms: FxHashMap<Within<Term>, Normal>,
    pub formulas: FxHashMap<Within<Formula>, Claim>,
    operations: usize,
}

fn size(poly: &Poly) -> usize {
    poly.terms().len()
}

fn lone_atom(poly: &Poly) -> Option<Var> {
    poly.variables().into_iter().exactly_one().ok().filter(|&var| *poly == var.into())
}

pub(super) fn exprs(parts: &[Normal]) -> Vec<Expr> {
    parts.iter().map(|part| part.expr.clone()).collect()
}

impl<'t> Reflector<'t> {
    pub fn new(theory: &'t Theory<'t>, glossary: &'t Glossary) -> Self {
        Self {
            table: Table::new(theory, glossary),
            terms: Default::default(),
            formulas: Default::default(),
            operations: 0,
        }
    }

    pub fn key<T: Clone>(&self, part: &T) -> Within<T> {
        Within { indices: self.table.normaliser.indices.clone(), part: part.clone() }
    }

    pub fn spend(&mut self, operations: usize) -> Exported<()> {
        self.operations = self.operations.saturating_add(operations);
        if self.operations > MAX_OPERATIONS { Err(Obstacle::TooLong) } else { Ok(()) }
    }

    /// The term's value at the point `ρ`.
    pub fn value(&mut self, term: &Term) -> Exported<Expr> {
        Ok(self.meaning(term)?.applied_to([Local::Point.into()]))
    }

    pub fn values(&mut self, terms: &[Term]) -> Exported<Vec<Expr>> {
        terms.iter().map(|term| self.value(term)).collect()
    }

    /// The term as a function of the point.
    pub fn meaning(&mut self, term: &Term) -> Exported<Expr> {
        Ok(apply!("value", self.term(term)?.expr))
    }

    /// The formula as a property of the point.
    pub fn holds(&mut self, formula: &Formula) -> Exported<Expr> {
        Ok(apply!("holds", self.formula(formula)?.expr))
    }

    /// The point `ρ` with the values there of some terms for its variables.
    pub fn moved(&mut self, substitution: &Substitution) -> Exported<Expr> {
        let values = self.values(&substitution.values().cloned().collect_vec())?;
        Ok(apply!("assign", Local::Point, self.table.variables(substitution.keys()), values))
    }

    /// The slot of the index of a series or a limit, and its body in terms of that slot.
    pub fn body(&mut self, body: &Term, index: &Name) -> Exported<(usize, Expr)> {
        let slot = self.table.atom(Atom::Index(self.table.normaliser.indices.len()));
        self.table.normaliser.indices.push(index.clone());
        let body = self.term(body);
        self.table.normaliser.indices.pop();
        Ok((slot, body?.expr))
    }

    pub fn terms<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) -> Exported<Vec<Normal>> {
        terms.into_iter().map(|term| self.term(term)).collect()
    }

    pub fn term(&mut self, term: &Term) -> Exported<Normal> {
        let key = self.key(term);
        if let Some(known) = self.terms.get(&key) {
            return Ok(known.clone());
        }
        let poly = self.table.normaliser.poly(term)?;
        let inlined = match term {
            Term::Apply(call) if self.table.normaliser.theory.plain_body(call).is_some() => {
                self.table.glossary.functions.get(&call.name).map(|function| function.at(call))
            }
            Term::Analytic(analytic) if let Operator::Derivative(at) = &analytic.operator => {
                Some(self.table.normaliser.theory.rate(analytic, at)?.term)
            }
            _ => None,
        };
        let mut normal = match inlined.or_else(|| plain_term(term)) {
            Some(plain) => Some(self.term(&plain)?).filter(|plain| plain.poly == poly).ok_or(Obstacle::TooLong)?,
            None => self.reflect(term, poly)?,
        };
        if normal.work > WORTH_PINNING * (size(&normal.poly) + 1) {
            self.spend(normal.work)?;
            normal = Normal { expr: apply!("pin", &normal.expr, self.table.poly(&normal.poly)), work: 0, ..normal };
        }
        Ok(self.terms.entry(key).or_insert(normal).clone())
    }

    fn reflect(&mut self, term: &Term, poly: Poly) -> Exported<Normal> {
        let (expr, work) = match term {
            Term::Number(n) => (apply!("num", n.numerator()), 0),
            Term::Variable(_) => (apply!("unknown", self.slot(&poly)?), 0),
            Term::Add(parts) | Term::Mul(parts) => {
                let adds = matches!(term, Term::Add(_));
                let join = |a: Normal, b: Normal| {
                    let cost = if adds { size(&a.poly) + size(&b.poly) } else { 2 * size(&a.poly) * size(&b.poly) };
                    let (name, poly) = if adds { ("add", a.poly + b.poly) } else { ("mul", a.poly * b.poly) };
                    Normal { expr: apply!(name, a.expr, b.expr), poly, work: a.work + b.work + cost }
                };
                return self.terms(parts.iter())?.into_iter().reduce(join).ok_or(Obstacle::Unmatched);
            }
            Term::Neg(x) => self.term(x).map(|x| (apply!("neg", x.expr), x.work + size(&poly)))?,
            Term::Div(a, b) => {
                let (a, work) = (self.term(a)?, self.term(b)?.work);
                (apply!("div", a.expr, self.divisor(b)?), a.work + work + 2 * size(&poly))
            }
            Term::Pow(base, exponent) => return self.power(base, exponent, poly),
            Term::Call(function, arguments) => (self.call(*function, arguments, &poly)?, 0),
            Term::Apply(call) => {
                let parts = self.terms(call.arguments.iter().chain(&call.parameters))?;
                let function = self.table.glossary.function(&call.name, parts.len());
                (apply!("call", function, exprs(&parts), self.slot(&poly)?), 0)
            }
            Term::Series(series) => {
                let (bounds, (index, body)) =
                    (self.terms([&series.low, &series.high])?, self.body(&series.body, &series.index)?);
                let bound = apply!("bind", apply!(fold_name(series.fold)), index, body).applied_to(exprs(&bounds));
                (bound.applied_to([self.slot(&poly)?.into()]), 0)
            }
            Term::Analytic(sequence) => {
                let ((index, body), zero) = (self.body(&sequence.body, &sequence.index)?, self.term(&0.into())?.expr);
                (apply!("bind", as_series(&sequence.operator), index, body, &zero, &zero, self.slot(&poly)?), 0)
            }
            Term::If(choice) => {
                let condition = self.formula(&choice.condition)?;
                let (then, otherwise) = (self.term(&choice.then)?, self.term(&choice.otherwise)?);
                match condition.prop {
                    Prop::TRUE => {
                        (apply!("first", condition.expr, then.expr, apply!("value", otherwise.expr)), then.work)
                    }
                    Prop::FALSE => {
                        (apply!("second", condition.expr, apply!("value", then.expr), otherwise.expr), otherwise.work)
                    }
                    _ => (apply!("choice", condition.expr, then.expr, otherwise.expr, self.slot(&poly)?), 0),
                }
            }
        };
        Ok(Normal { expr, poly, work })
    }

    fn call(&mut self, function: Builtin, arguments: &[Term], poly: &Poly) -> Exported<Expr> {
        let (parts, name) = (self.terms(arguments)?, builtin_name(function));
        let polys = parts.iter().map(|part| part.poly.clone()).collect_vec();
        if self.is_atom(poly, &Atom::Call(function, polys.clone())) {
            return Ok(apply!("call", builtin(function), exprs(&parts), self.slot(poly)?));
        }
        Forecast::new(self.table.glossary).builtin(function, &polys.iter().map(Poly::constant_term).collect_vec())?;
        let (rule, result) = match poly.as_constant() {
            Some(c) if polys.iter().all(|x| x.as_constant().is_some()) => ("evaluate", number(&c)),
            _ => ("expand", self.table.poly(poly)),
        };
        self.spend(2 * size(poly) * poly.degree() as usize)?;
        Ok(apply!(rule, builtin(function), apply!(&format!("{rule}_{name}")), exprs(&parts), result))
    }

    fn is_atom(&self, poly: &Poly, atom: &Atom) -> bool {
        lone_atom(poly).is_some_and(|var| self.table.normaliser.atom(var) == atom)
    }

    fn slot(&mut self, poly: &Poly) -> Exported<usize> {
        Ok(self.table.var(lone_atom(poly).ok_or(Obstacle::Unmatched)?))
    }

    fn power(&mut self, base_term: &Term, exponent: &Term, poly: Poly) -> Exported<Normal> {
        let (base, exponent) = (self.term(base_term)?, self.term(exponent)?);
        let (both, count) = (vec![&base.expr, &exponent.expr], exponent.poly.to_i64());
        let steps = count.map_or(0, |k| k.unsigned_abs() as usize);
        let work = steps.saturating_mul(size(&base.poly) * size(&poly)).saturating_add(base.work);
        let atom = Atom::Power { base: base.poly.clone(), exponent: exponent.poly.clone() };
        let (expr, work) = match (count, poly.as_constant()) {
            _ if base.poly == Poly::one() => (apply!("powerOfOne", base.expr, apply!("value", exponent.expr)), 0),
            _ if self.is_atom(&poly, &atom) => (apply!("call", power(), both, self.slot(&poly)?), 0),
            (_, Some(c)) if base.poly.as_constant().is_some() => {
                (apply!("evaluate", power(), apply!("evaluate_power"), both, number(&c)), 0)
            }
            (Some(0..), _) => (apply!("pow", base.expr, exponent.expr, steps), work),
            (Some(k), _) => {
                let divisor = apply!("Divisor.pow", self.divisor(base_term)?, exponent.expr, BigInt::from(k));
                (apply!("Divisor.term", divisor), work)
            }
            (None, _) => return Err(Obstacle::Unmatched),
        };
        Ok(Normal { expr, poly, work })
    }
}
