//! Intervals for the terms that exact arithmetic cannot hold: those with e, pi, logarithms, roots and real powers.
//! They guide the search, and prove nothing.

use std::cmp::Ordering;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::algebra::{Interval, Number};
use crate::kernel::{Evaluator, Failure, Limit, Point, Undefined, builtin};
use crate::logic::{Application, Builtin, Fold, Formula, Name, Operator, Property, Series, Term};

/// The numbers of bits that are tried in turn at a point.
const PRECISIONS: [u64; 2] = [40, 200];
const MAX_CALLS: usize = 32;
const TOO_CLOSE: Failure = Failure::Unsupported("two numbers are too close to tell apart");
const TOO_LONG: Failure = Failure::Unsupported("a power is too large or too small to estimate");

pub(crate) struct Estimator<'e, 't> {
    evaluator: &'e mut Evaluator<'t>,
    bits: u64,
    /// Whether two numbers were taken as equal because their intervals meet.
    pub is_tied: bool,
    known: FxHashMap<(Name, Vec<Number>), Interval>,
    depth: usize,
}

/// Whether the claim seems to hold, or `None` where the conditions fail. Numbers that cannot be told apart count as equal,
/// but never make a claim false.
pub(super) fn seems_true(
    evaluator: &mut Evaluator,
    conditions: &[Formula],
    claim: &Formula,
    point: &Point,
) -> Result<Option<bool>, Failure> {
    let mut outcome = Err(TOO_CLOSE);
    for bits in PRECISIONS.into_iter().filter(|_| !claim.has_quantifier()) {
        let mut estimator = Estimator::new(evaluator, bits);
        outcome = match estimator.holds(&Formula::all(conditions.iter().cloned()), point) {
            Ok(true) => estimator.holds(claim, point).map(Some),
            other => other.map(|_| None),
        };
        if !estimator.is_tied && outcome != Err(TOO_CLOSE) {
            return outcome;
        }
    }
    if outcome == Ok(Some(false)) { Err(TOO_CLOSE) } else { outcome }
}

impl<'e, 't> Estimator<'e, 't> {
    pub fn new(evaluator: &'e mut Evaluator<'t>, bits: u64) -> Self {
        Self { evaluator, bits, is_tied: false, known: FxHashMap::default(), depth: 0 }
    }

    /// An interval that holds the value, and is one point where exact arithmetic will do.
    pub fn value(&mut self, term: &Term, point: &Point) -> Result<Interval, Failure> {
        let failure = match self.evaluator.value(term, point) {
            Err(failure @ (Failure::Unsupported(_) | Failure::Limit(Limit::Digits | Limit::Work))) => failure,
            exact => return exact.map(Interval::from),
        };
        let value = match term {
            Term::Add(parts) | Term::Mul(parts) => {
                let fold = if matches!(term, Term::Add(_)) { Fold::Sum } else { Fold::Product };
                let first = self.value(&parts[0], point)?;
                parts[1..].iter().try_fold(first, |total, x| self.join(fold, &total, x, point))?
            }
            Term::Neg(x) => -self.value(x, point)?,
            Term::Div(a, b) => self.value(a, point)? * inverse(&self.value(b, point)?)?,
            Term::Pow(a, b) => {
                let (base, exponent) = (self.value(a, point)?, self.value(b, point)?);
                self.power(&base, &exponent)?
            }
            Term::Call(function, arguments) => {
                let values: Vec<_> = arguments.iter().map(|x| self.value(x, point)).try_collect()?;
                self.builtin(*function, &values)?
            }
            Term::Apply(call) if self.depth < MAX_CALLS => self.call(call, point)?,
            Term::Series(series) => self.series(series, point)?,
            Term::If(choice) => {
                let branch = if self.truth(&choice.condition, point)? { &choice.then } else { &choice.otherwise };
                self.value(branch, point)?
            }
            Term::Analytic(analytic) if let Operator::Derivative(at) = &analytic.operator => {
                let rate = self.evaluator.theory.derivative(&analytic.body, &analytic.index)?;
                self.value(&rate.replace(&analytic.index, at), point).map_err(|_| failure)?
            }
            _ => return Err(failure),
        };
        self.trim(value)
    }

    fn trim(&mut self, x: Interval) -> Result<Interval, Failure> {
        self.evaluator.budget.spend(20 + self.bits / 8)?;
        self.evaluator.budget.operate(&x.high, &x.high, true)?;
        Ok(x.rounded(self.bits))
    }

    fn join(&mut self, fold: Fold, total: &Interval, term: &Term, point: &Point) -> Result<Interval, Failure> {
        let value = self.value(term, point)?;
        self.trim(if fold == Fold::Sum { total + value } else { total * value })
    }

    fn series(&mut self, series: &Series, point: &Point) -> Result<Interval, Failure> {
        let mut end = |x| self.value(x, point)?.exact().and_then(Number::to_i64).ok_or(TOO_CLOSE);
        let (low, high) = (end(&series.low)?, end(&series.high)?);
        if high.saturating_sub(low) > (self.evaluator.budget.steps / 200) as i64 {
            return Err(Limit::Work.into());
        }
        let (mut total, mut inner) = (Number::from(i64::from(series.fold == Fold::Product)).into(), point.clone());
        for index in low..=high {
            inner.insert(series.index.clone(), index.into());
            total = self.join(series.fold, &total, &series.body, &inner)?;
        }
        Ok(total)
    }

    fn call(&mut self, call: &Application, point: &Point) -> Result<Interval, Failure> {
        let arguments = || call.arguments.iter().chain(&call.parameters);
        let function = self.evaluator.theory.function(&call.name);
        let function = function.ok_or(Failure::Unsupported("a function has no definition"))?;
        let exact: Option<Vec<_>> = arguments().map(|x| self.evaluator.value(x, point).ok()).collect();
        let key = exact.map(|values| (call.name.clone(), values));
        if let Some(value) = key.as_ref().and_then(|key| self.known.get(key)) {
            return Ok(value.clone());
        }
        let terms =
            key.as_ref().map_or_else(|| arguments().cloned().collect_vec(), |key| key.1.iter().map_into().collect());
        let substitution = function.formals.iter().cloned().zip(terms).collect();
        self.depth += 1;
        let chosen = function.cases.iter().find_map(|case| {
            let matches = self.holds(&case.matches.substitute(&substitution), point);
            matches.map(|is| is.then(|| self.value(&case.body.substitute(&substitution), point))).transpose()
        });
        self.depth -= 1;
        let value = chosen.ok_or_else(|| Undefined::OutsideDefinition(call.name.clone()))???;
        self.known.extend(key.map(|key| (key, value.clone())));
        Ok(value)
    }

    fn pay_for_a_series(&mut self) -> Result<(), Limit> {
        self.evaluator.budget.spend(self.bits * (3 + (self.bits / 256).pow(2)))
    }

    fn exp(&mut self, x: &Interval) -> Result<Interval, Failure> {
        self.pay_for_a_series()?;
        x.exp(self.bits).ok_or(TOO_LONG)
    }

    fn ln(&mut self, x: &Interval) -> Result<Interval, Failure> {
        self.pay_for_a_series()?;
        if x.high.sign().is_le() {
            return Err(Undefined::Argument { function: Builtin::Ln, needs: "a positive number" }.into());
        }
        x.ln(self.bits).ok_or(TOO_CLOSE)
    }

    fn power(&mut self, base: &Interval, exponent: &Interval) -> Result<Interval, Failure> {
        if let Some(n) = exponent.exact().and_then(Number::to_integer) {
            let base = if exponent.low.sign().is_lt() { inverse(base)? } else { base.clone() };
            let mut result = Interval::from(Number::one());
            for bit in (0..n.bits()).rev() {
                let square = result.abs() * result.abs();
                result = self.trim(if n.magnitude().bit(bit) { square * &base } else { square })?;
            }
            return Ok(result);
        }
        if base.exact().is_some_and(Number::is_zero) && exponent.low.sign().is_gt() {
            return Ok(base.clone());
        }
        let logarithm = self.ln(base).map_err(|failure| match failure {
            Failure::Undefined(_) => Failure::Unsupported("an exponent is not an integer"),
            other => other,
        })?;
        self.exp(&(exponent * logarithm))
    }

    fn root(&mut self, order: &Interval, x: &Interval) -> Result<Interval, Failure> {
        let is_negative = x.high.sign().is_lt();
        // The exact function knows which orders and signs are allowed.
        let sign = if is_negative { -Number::one() } else { Number::one() };
        let sign =
            builtin(Builtin::Root, &[order.exact().ok_or(TOO_CLOSE)?.clone(), sign], &mut self.evaluator.budget)?;
        Ok(Interval::from(sign) * self.power(&x.abs(), &inverse(order)?)?)
    }

    fn floor(&mut self, x: &Interval) -> Interval {
        self.is_tied |= x.low.floor() != x.high.floor();
        Number::from(x.high.floor()).into()
    }

    fn builtin(&mut self, function: Builtin, values: &[Interval]) -> Result<Interval, Failure> {
        Ok(match (function, values) {
            (Builtin::E, _) => self.exp(&Number::one().into())?,
            (Builtin::Pi, _) => self.pay_for_a_series().map(|()| Interval::pi(self.bits))?,
            (Builtin::Exp, [x]) => self.exp(x)?,
            (Builtin::Ln, [x]) => self.ln(x)?,
            (Builtin::Log, [base, x]) => self.ln(x)? * inverse(&self.ln(base)?)?,
            (Builtin::Sqrt, [x]) => self.root(&Number::from(2).into(), x)?,
            (Builtin::Root, [order, x]) => self.root(order, x)?,
            (Builtin::Abs, [x]) => x.abs(),
            (Builtin::Min, [x, y]) => x.with(y, Number::min),
            (Builtin::Max, [x, y]) => x.with(y, Number::max),
            (Builtin::Floor, [x]) => self.floor(x),
            (Builtin::Ceil, [x]) => -self.floor(&-x),
            (Builtin::Unchecked, [x]) => x.clone(),
            (Builtin::Bounded, [x, least]) if self.order(x, least).is_ge() => x.clone(),
            (Builtin::Bounded, [_, least]) => return Err(Undefined::Bound(least.low.clone()).into()),
            _ => {
                let exact: Option<Vec<_>> = values.iter().map(|x| x.exact().cloned()).collect();
                let exact = exact.ok_or(Failure::Unsupported("an argument cannot be held exactly"))?;
                builtin(function, &exact, &mut self.evaluator.budget)?.into()
            }
        })
    }

    fn order(&mut self, a: &Interval, b: &Interval) -> Ordering {
        match (a.high < b.low, a.low > b.high) {
            (true, _) => Ordering::Less,
            (_, true) => Ordering::Greater,
            _ => {
                self.is_tied |= a.exact().is_none() || b.exact().is_none();
                Ordering::Equal
            }
        }
    }

    pub fn truth(&mut self, formula: &Formula, point: &Point) -> Result<bool, Failure> {
        match formula {
            Formula::Compare(a, relation, b) => {
                let (a, b) = (self.value(a, point)?, self.value(b, point)?);
                Ok(relation.holds(self.order(&a, &b)))
            }
            Formula::Is(x, Property::Integer) => {
                let x = self.value(x, point)?;
                Ok(self.order(&x, &Number::from(x.high.floor()).into()).is_eq())
            }
            Formula::Not(inner) => Ok(!self.truth(inner, point)?),
            Formula::And(parts) => parts.iter().try_fold(true, |all, part| Ok(all && self.truth(part, point)?)),
            Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Ok(any || self.truth(part, point)?)),
            Formula::Implies(a, b) => Ok(!self.truth(a, point)? || self.truth(b, point)?),
            Formula::Iff(a, b) => Ok(self.truth(a, point)? == self.truth(b, point)?),
            Formula::Quantified(_) => self.evaluator.truth(formula, point),
            _ => {
                let mut exact = |x: &Term| self.value(x, point).ok().and_then(|x| x.exact().map(Term::from));
                let plain = formula.map_terms(&mut |x| exact(x).unwrap_or_else(|| x.clone()));
                self.evaluator.truth(&plain, point)
            }
        }
    }

    /// Whether the formula is defined and true.
    pub fn holds(&mut self, formula: &Formula, point: &Point) -> Result<bool, Failure> {
        match self.truth(formula, point) {
            Err(Failure::Undefined(_)) => Ok(false),
            result => result,
        }
    }
}

fn inverse(x: &Interval) -> Result<Interval, Failure> {
    x.inverse().ok_or_else(|| if x.exact().is_some() { Undefined::DivisionByZero.into() } else { TOO_CLOSE })
}
