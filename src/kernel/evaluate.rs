//! The meaning of terms and formulas at a point, worked out exactly.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};
use rustc_hash::FxHashMap;

use super::{Budget, Failure, Limit, Theory, Undefined, builtin, divide, is_prime, power};
use crate::algebra::{Number, square_root};
use crate::logic::{Builtin, Domain, Fold, Formula, Name, Operator, Property, Range, Series, Term};

pub(crate) type Point = crate::logic::ByName<Number>;
pub(super) type Evaluated<T> = Result<T, Failure>;

/// How deep the user's functions may call each other on the machine's stack.
const MAX_CALLS: usize = 48;
/// A linear recurrence is run term by term up to an index of this size, and by doubling beyond it.
const NEAR_BITS: u64 = 15;

#[derive(Clone, PartialEq, Eq, Hash)]
struct Call {
    name: Name,
    arguments: Vec<Number>,
}

pub(crate) struct Evaluator<'t> {
    pub theory: &'t Theory<'t>,
    pub budget: Budget,
    known: FxHashMap<Call, Evaluated<Number>>,
    depth: usize,
    /// A call that lay too deep, and must be worked out before the rest is tried again.
    deferred: Option<Call>,
    /// The kernel sets these only once they are proved. A game that has none has no table.
    pub choices: std::rc::Rc<super::Choices>,
    pub(super) values: super::Values,
}

impl<'t> Evaluator<'t> {
    pub fn new(theory: &'t Theory, budget: Budget) -> Self {
        let budget = budget.metered(&theory.meter);
        let (known, choices, values) = Default::default();
        Self { theory, budget, known, depth: 0, deferred: None, choices, values }
    }

    pub(super) fn remember(&mut self, name: &Name, arguments: Vec<Number>, value: Evaluated<Number>) {
        self.known.insert(Call { name: name.clone(), arguments }, value);
    }

    /// The values of a function that have been worked out, each with its arguments.
    pub fn values_of(&self, name: &str) -> impl Iterator<Item = (&[Number], &Number)> {
        let calls = self.known.iter().filter(move |(call, _)| &*call.name == name);
        calls.filter_map(|(call, value)| Some((&call.arguments[..], value.as_ref().ok()?)))
    }

    pub fn value(&mut self, term: &Term, point: &Point) -> Evaluated<Number> {
        self.budget.spend(1)?;
        match term {
            Term::Number(x) => Ok(x.clone().into()),
            Term::Variable(name) => point.get(name).cloned().ok_or(Failure::Unsupported("a variable has no value")),
            Term::Add(terms) => terms.iter().try_fold(Number::zero(), |sum, x| self.join(Fold::Sum, &sum, x, point)),
            Term::Mul(terms) => terms.iter().try_fold(Number::one(), |all, x| self.join(Fold::Product, &all, x, point)),
            Term::Neg(x) => Ok(-self.value(x, point)?),
            Term::Div(a, b) => divide(&self.value(a, point)?, &self.value(b, point)?, &mut self.budget),
            Term::Pow(a, b) => power(&self.value(a, point)?, &self.value(b, point)?, &mut self.budget),
            Term::Call(..) if let Some(call) = term.as_grundy() => {
                Ok((self.nim_sum(&[crate::logic::Position::new(&call.name, &call.arguments)], point)? as i64).into())
            }
            Term::Call(Builtin::Unchecked, x) => self.value(&x[0], point).map_err(super::quantifiers::in_doubt),
            Term::Call(function @ (Builtin::Floor | Builtin::Ceil), x) => {
                builtin(*function, &[self.stand_in(&x[0], point)?], &mut self.budget)
            }
            Term::Call(function, arguments) => {
                if *function == Builtin::Mod
                    && let Some(modulus) = self.value(&arguments[1], point)?.to_integer().filter(Signed::is_positive)
                    && let Some(residue) = self.residue(&arguments[0], &modulus, point)?
                {
                    return Ok(residue.into());
                }
                let values: Vec<_> = arguments.iter().map(|x| self.value(x, point)).try_collect()?;
                builtin(*function, &values, &mut self.budget)
            }
            Term::Apply(call) => {
                let arguments: Vec<_> =
                    call.arguments.iter().chain(&call.parameters).map(|x| self.value(x, point)).try_collect()?;
                if let [index] = &arguments[..]
                    && self.depth == 0
                    && index.as_rational().is_some_and(|index| index.bits() > NEAR_BITS)
                    && !self
                        .known
                        .contains_key(&Call { name: call.name.clone(), arguments: vec![index - Number::one()] })
                    && let Some(value) = self.far_term(call, None, point)?
                {
                    return Ok(value.into());
                }
                self.call(Call { name: call.name.clone(), arguments })
            }
            Term::Series(series) => {
                let unit = i64::from(series.fold == Fold::Product).into();
                self.fold(series, point, unit, |this, total, inner| this.join(series.fold, &total, &series.body, inner))
            }
            Term::If(choice) => {
                let branch = if self.truth(&choice.condition, point)? { &choice.then } else { &choice.otherwise };
                self.value(branch, point)
            }
            Term::Analytic(analytic) => {
                let Operator::Derivative(at) = &analytic.operator else {
                    return Err(Failure::Unsupported("a limit needs a proof"));
                };
                self.value(at, point)?;
                self.value(&analytic.at(at), point)?;
                let rate = self.theory.derivative(&analytic.body, &analytic.index)?.replace(&analytic.index, at);
                // The rules may fail where there is a derivative, as for sqrt(x^4) at 0.
                self.value(&rate, point).map_err(|failure| match failure {
                    Failure::Undefined(_) => Failure::Unsupported("the rules of differentiation give no value there"),
                    _ => failure,
                })
            }
        }
    }

    /// A number with the same floor and the same ceiling as the term.
    fn stand_in(&mut self, term: &Term, point: &Point) -> Evaluated<Number> {
        match term {
            Term::Neg(x) => Ok(-self.stand_in(x, point)?),
            Term::Call(function @ (Builtin::Log | Builtin::Root), x) => {
                let values = [self.value(&x[0], point)?, self.value(&x[1], point)?];
                super::logarithm::stand_in(*function, &values, &mut self.budget)
            }
            _ => self.value(term, point),
        }
    }

    fn join(&mut self, fold: Fold, total: &Number, term: &Term, point: &Point) -> Evaluated<Number> {
        let value = self.value(term, point)?;
        self.budget.operate(total, &value, fold == Fold::Product)?;
        Ok(if fold == Fold::Sum { total + value } else { total * value })
    }

    /// Folds `step` over the points at which the body of a series is taken.
    pub(super) fn fold<T>(
        &mut self,
        series: &Series,
        point: &Point,
        mut total: T,
        mut step: impl FnMut(&mut Self, T, &Point) -> Evaluated<T>,
    ) -> Evaluated<T> {
        let (mut index, high) = (self.value(&series.low, point)?, self.value(&series.high, point)?);
        if !index.is_integer() || !high.is_integer() {
            return Err(Undefined::FractionalBound.into());
        }
        if &high - &index > Number::from(BigInt::from(self.budget.steps / 4)) {
            return Err(Limit::Work.into());
        }
        let mut inner = point.clone();
        while index <= high {
            self.budget.spend(3)?;
            inner.insert(series.index.clone(), index.clone());
            total = step(self, total, &inner)?;
            index = index + Number::one();
        }
        Ok(total)
    }

    /// A recurrence may run a million deep, so the outermost call keeps a stack of its own.
    fn call(&mut self, call: Call) -> Evaluated<Number> {
        if self.depth > 0 {
            return self.enter(call);
        }
        let mut waiting = vec![call];
        loop {
            let result = self.enter(waiting[waiting.len() - 1].clone());
            match self.deferred.take() {
                Some(deeper) => {
                    // These calls are made twice, and their values crowd the cache.
                    self.budget.spend(100 * MAX_CALLS as u64)?;
                    waiting.push(deeper);
                }
                None if waiting.len() == 1 || !matches!(result, Ok(_) | Err(Failure::Undefined(_))) => return result,
                None => drop(waiting.pop()),
            }
        }
    }

    fn enter(&mut self, call: Call) -> Evaluated<Number> {
        if let Some(result) = self.known.get(&call) {
            return result.clone();
        }
        if self.depth == MAX_CALLS {
            self.deferred = Some(call);
            return Err(Limit::Work.into());
        }
        let function =
            self.theory.function(&call.name).filter(|function| function.formals.len() == call.arguments.len());
        let function = function.ok_or(Failure::Unsupported("a function has no definition"))?;
        let point = function.formals.iter().cloned().zip(call.arguments.iter().cloned()).collect();
        self.depth += 1;
        let chosen =
            function.cases_for(&call.arguments).iter().find_map(|case| match self.holds(&case.matches, &point) {
                Ok(matches) => matches.then(|| self.value(&case.body, &point)),
                Err(failure) => Some(Err(failure)),
            });
        self.depth -= 1;
        let result = chosen.unwrap_or_else(|| Err(Undefined::OutsideDefinition(call.name.clone()).into()));
        if matches!(result, Ok(_) | Err(Failure::Undefined(_))) {
            // Paying for what is stored bounds the memory too.
            let bits: u64 = call.arguments.iter().chain(&result).map(Number::bits).sum();
            self.budget.spend(40 + bits / 24)?;
            self.known.insert(call, result.clone());
        }
        result
    }

    fn divides(&mut self, divisor: &Number, term: &Term, point: &Point) -> Evaluated<bool> {
        if let Some(modulus) = divisor.to_integer().filter(|modulus| !modulus.is_zero())
            && let Some(residue) = self.residue(term, &modulus.abs(), point)?
        {
            return Ok(residue.is_zero());
        }
        let value = self.value(term, point)?;
        Ok(match (divisor.to_integer(), value.to_integer()) {
            (Some(divisor), Some(value)) => value.is_multiple_of(&divisor),
            _ => false,
        })
    }

    pub fn truth(&mut self, formula: &Formula, point: &Point) -> Evaluated<bool> {
        match formula {
            Formula::Truth(value) => Ok(*value),
            Formula::Compare(a, relation, b) => {
                let (a, b) = (self.value(a, point)?, self.value(b, point)?);
                self.budget.operate(&a, &b, false)?;
                Ok(relation.holds(a.cmp(&b)))
            }
            Formula::Divides(a, b) => self.value(a, point).and_then(|a| self.divides(&a, b, point)),
            Formula::Congruent { left, right, modulus } => {
                self.value(modulus, point).and_then(|modulus| self.divides(&modulus, &(left - right), point))
            }
            Formula::In { value, low, high } => {
                let (value, low, high) = (self.value(value, point)?, self.value(low, point)?, self.value(high, point)?);
                Ok(value.is_integer() && low <= value && value <= high)
            }
            Formula::Is(x, Property::Even) => self.divides(&2.into(), x, point),
            Formula::Is(x, Property::Odd) => self.divides(&2.into(), &(x - 1), point),
            Formula::Is(x, Property::Integer) => self.divides(&1.into(), x, point),
            Formula::Is(x, Property::Prime) => is_prime(&self.value(x, point)?, &mut self.budget),
            Formula::Is(x, Property::Square) => {
                let x = self.value(x, point)?;
                self.budget.build(x.bits())?;
                Ok(x.to_integer().is_some_and(|n| !n.is_negative() && square_root(&n).pow(2) == n))
            }
            Formula::Outcome { .. } | Formula::SumOutcome(..) => {
                let (parts, outcome) = formula.as_outcome().expect("it is an outcome");
                if parts.iter().any(|part| !self.choices.contains_key(&part.game)) {
                    return Err(Failure::Unsupported("the outcome of a game needs a proof"));
                }
                Ok((self.nim_sum(&parts, point)? == 0) == (outcome == crate::logic::Outcome::Losing))
            }
            Formula::Quantified(bound) => self.quantified(bound, point),
            Formula::Not(inner) => Ok(!self.truth(inner, point)?),
            Formula::And(parts) => parts.iter().try_fold(true, |all, part| Ok(all && self.truth(part, point)?)),
            Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Ok(any || self.truth(part, point)?)),
            Formula::Implies(a, b) => Ok(!self.truth(a, point)? || self.truth(b, point)?),
            Formula::Iff(a, b) => Ok(self.truth(a, point)? == self.truth(b, point)?),
        }
    }

    /// Whether the formula is defined and true.
    pub fn holds(&mut self, formula: &Formula, point: &Point) -> Evaluated<bool> {
        match self.truth(formula, point) {
            Err(Failure::Undefined(_)) => Ok(false),
            result => result,
        }
    }

    /// Whether the point lies in the range.
    pub fn admits(&mut self, range: &Range, point: &Point) -> Evaluated<bool> {
        for variable in &range.variables {
            let value = self.value(&(&variable.name).into(), point)?;
            let negative = variable.domain == Domain::Natural && value.sign().is_lt();
            if negative || (variable.domain != Domain::Real && !value.is_integer()) {
                return Ok(false);
            }
        }
        range.conditions.iter().try_fold(true, |all, condition| Ok(all && self.holds(condition, point)?))
    }
}
