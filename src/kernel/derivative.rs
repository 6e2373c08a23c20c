//! The derivative of a term is what the rules of differentiation make of it.

use itertools::Itertools;

use super::{Budget, Failure, Limit, MAX_DEPTH, Theory};
use crate::logic::{Analytic, Builtin, Fold, Name, Operator, Series, Term, fresh_name};

/// The rules copy parts of the term, so this bounds the size of a derivative too.
const MAX_STEPS: u64 = 4_000_000;

/// A derivative at its point.
pub(crate) struct Rate {
    pub term: Term,
    /// Whether it may be undefined where there is a derivative, as for root(3, x^3) at 0.
    pub has_gaps: bool,
}

impl Theory<'_> {
    /// Where both it and the term are defined, this is the rate at which the term changes with x.
    pub fn derivative(&self, term: &Term, x: &Name) -> Result<Term, Failure> {
        Differentiation::new(self, x).of(term).map_err(|limit| match limit {
            Limit::Derivative => Failure::Unsupported("no rule of differentiation applies"),
            _ => limit.into(),
        })
    }

    pub fn rate(&self, Analytic { body, index, .. }: &Analytic, at: &Term) -> Result<Rate, Limit> {
        let mut rules = Differentiation::new(self, index);
        Ok(Rate { term: rules.of(body)?.replace(index, at), has_gaps: rules.has_gaps })
    }
}

struct Differentiation<'t> {
    theory: &'t Theory<'t>,
    x: &'t Name,
    budget: Budget,
    depth: usize,
    has_gaps: bool,
}

impl<'t> Differentiation<'t> {
    fn new(theory: &'t Theory<'t>, x: &'t Name) -> Self {
        Self { theory, x, budget: Budget::new(MAX_STEPS).metered(&theory.meter), depth: 0, has_gaps: false }
    }

    fn of(&mut self, term: &Term) -> Result<Term, Limit> {
        self.budget.weigh(&term.integer())?;
        self.depth += 1;
        let rate = if self.depth > MAX_DEPTH / 4 { Err(Limit::Work) } else { self.by_rule(term) };
        self.depth -= 1;
        rate
    }

    /// A factor 0 is left out with its cofactor, which may be undefined where the term is not.
    fn chain(&mut self, outer: Term, inner: &Term) -> Result<Term, Limit> {
        Ok(if inner.mentions(self.x) { outer * self.of(inner)? } else { 0.into() })
    }

    fn by_rule(&mut self, term: &Term) -> Result<Term, Limit> {
        let x = self.x;
        Ok(match term {
            _ if !term.mentions(x) => 0.into(),
            Term::Variable(_) => 1.into(),
            Term::Add(terms) => Term::add_all(terms.iter().map(|part| self.of(part)).try_collect::<_, Vec<_>, _>()?),
            Term::Neg(inner) => -self.of(inner)?,
            Term::Mul(factors) => {
                let (first, rest) = (&factors[0], Term::mul_all(factors[1..].iter().cloned()));
                self.chain(rest.clone(), first)? + self.chain(first.clone(), &rest)?
            }
            Term::Div(a, b) if !b.mentions(x) => self.of(a)? / &**b,
            Term::Div(a, b) => (self.chain((**b).clone(), a)? - self.chain((**a).clone(), b)?) / b.pow(2),
            Term::Pow(base, exponent) => {
                let is_positive = matches!(&**base, Term::Call(Builtin::E | Builtin::Pi | Builtin::Exp, _))
                    || matches!(&**base, Term::Number(number) if !number.is_zero());
                self.has_gaps |= !is_positive && !exponent.as_rational().is_some_and(|k| k.is_integer());
                let lowered = Term::conditional(exponent.equals(0), 0.into(), &**exponent * base.pow(&**exponent - 1));
                self.chain(lowered, base)? + self.chain(term * base.ln(), exponent)?
            }
            Term::Call(Builtin::Exp, inner) => self.chain(term.clone(), &inner[0])?,
            Term::Call(Builtin::Ln, inner) => self.of(&inner[0])? / &inner[0],
            Term::Call(Builtin::Log, inner) => self.of(&(inner[1].ln() / inner[0].ln()))?,
            Term::Call(Builtin::Faulhaber, inner) if !inner[0].mentions(x) => {
                let (p, one) = (&inner[0], Term::from(1));
                let lower = p * Term::call(Builtin::Faulhaber, [p - 1, inner[1].clone()]);
                // The power sums have +1/2 where the Bernoulli numbers have -1/2.
                let constant = Term::conditional(p.equals(1), &one / 2, Term::call(Builtin::Bernoulli, [p.clone()]));
                self.chain(Term::conditional(p.equals(0), one, lower + constant), &inner[1])?
            }
            Term::Call(Builtin::Sqrt, inner) => {
                self.has_gaps = true;
                self.of(&inner[0])? / (Term::from(2) * term)
            }
            Term::Call(Builtin::Root, inner) if !inner[0].mentions(x) => {
                self.has_gaps = true;
                self.of(&inner[1])? / (&inner[0] * term.pow(&inner[0] - 1))
            }
            Term::Call(Builtin::Bounded | Builtin::Unchecked, inner) => self.of(&inner[0])?,
            Term::If(choice) if !choice.condition.mentions(x) => {
                Term::conditional(choice.condition.clone(), self.of(&choice.then)?, self.of(&choice.otherwise)?)
            }
            Term::Analytic(inner) if let Operator::Derivative(at) = &inner.operator => {
                let mut rules = Differentiation { x: &inner.index, budget: self.budget.clone(), ..*self };
                let rate = rules.of(&inner.body)?.replace(&inner.index, at);
                (self.budget, self.has_gaps) = (rules.budget, rules.has_gaps);
                self.of(&rate)?
            }
            Term::Apply(call) => self.of(&self.theory.plain_body(call).ok_or(Limit::Derivative)?)?,
            Term::Series(series) if !series.low.mentions(x) && !series.high.mentions(x) => {
                let index = fresh_name(&series.index, &term.free_variables());
                let mut body = self.of(&series.at(&index))?;
                if series.fold == Fold::Product {
                    body = series.over(&series.low, Term::from(&index) - 1)
                        * body
                        * series.over(Term::from(&index) + 1, &series.high);
                }
                Series { fold: Fold::Sum, body, index, ..(**series).clone() }.into()
            }
            _ => return Err(Limit::Derivative),
        })
    }
}
