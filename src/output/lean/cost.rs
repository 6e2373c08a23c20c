//! A forecast of what an evaluation costs Lean's kernel, so that a hopeless one is left out.
//!
//! The unit is about a tenth of a millisecond. Large numbers cost little: the kernel pays for each part that it visits.

use num_traits::ToPrimitive;

use super::enumerate::Bounds;
use super::glossary::Glossary;
use super::quantifiers::{bounds, guarded, matrix};
use super::{Exported, Obstacle};
use crate::algebra::Number;
use crate::kernel::{Budget, Evaluator, Point, builtin};
use crate::logic::{Builtin, Formula, Operator, Property, Quantified, Quantifier, Term};

/// About half a minute, and 3 GB if it all falls in one declaration.
const MAX_COST: f64 = 250_000.0;

pub(super) struct Forecast<'a> {
    glossary: &'a Glossary,
    total: f64,
    /// Where only a remainder is wanted, a factorial is 0 from the modulus on.
    modulus: f64,
}

fn size(x: &Number) -> f64 {
    x.abs().floor().numerator().to_f64().unwrap_or(f64::INFINITY)
}

/// Trial division stops at the least factor.
fn trial_division(x: &Number) -> f64 {
    let Some(n) = x.to_integer() else { return 0.0 };
    let last = size(x).sqrt().min(4.0 * MAX_COST) as u32;
    f64::from((2..=last).find(|&d| &n % d == 0.into()).unwrap_or(last)) / 3.0
}

/// Each prime factor is found by a trial division of its own.
fn factoring(x: &Number) -> f64 {
    let (mut rest, mut cost) = (x.clone(), 0.0);
    while let Ok(least) = builtin(Builtin::Primefactor, &[rest.clone()], &mut Budget::new(Budget::KERNEL)) {
        (cost, rest) = (cost + trial_division(&rest), rest / least);
    }
    cost
}

impl<'a> Forecast<'a> {
    pub fn new(glossary: &'a Glossary) -> Self {
        Self { glossary, total: 0.0, modulus: f64::INFINITY }
    }

    fn spend(&mut self, cost: f64) -> Exported<()> {
        self.total += cost;
        if self.total > MAX_COST { Err(Obstacle::TooLong) } else { Ok(()) }
    }

    pub fn builtin(&mut self, function: Builtin, x: &[Number]) -> Exported<()> {
        self.spend(match function {
            Builtin::Factorial => size(&x[0]).min(self.modulus),
            Builtin::Harmonic => 8.0 * size(&x[0]),
            Builtin::Rising | Builtin::Falling => 3.0 * size(&x[1]),
            Builtin::Binomial => 3.0 * size(&x[1]).min(size(&(&x[0] - &x[1]))),
            Builtin::Bernoulli | Builtin::Faulhaber => 10.0 * size(&x[0]).powi(2),
            Builtin::Stirling1 | Builtin::Stirling2 => 2.0 * size(&x[0]).powi(2),
            Builtin::Digitsum => x[1].bits() as f64 / 4.0,
            Builtin::Primefactor | Builtin::Valuation => trial_division(&x[0]),
            Builtin::Totient | Builtin::Mobius => 8.0 * x[0].bits() as f64 + factoring(&x[0]),
            // Lean rounds these only where they are exact.
            Builtin::Root | Builtin::Log
                if (x[0] < Number::one() || x[1].sign().is_lt())
                    && builtin(function, x, &mut Budget::new(Budget::KERNEL)).is_err() =>
            {
                return Err(Obstacle::Unmatched);
            }
            Builtin::Root | Builtin::Log => 2.0 + x[1].bits() as f64,
            _ => 2.0,
        })
    }

    pub fn term(&mut self, evaluator: &mut Evaluator, term: &Term, point: &Point) -> Exported<()> {
        self.spend(1.0)?;
        let values = |evaluator: &mut Evaluator, terms: &mut dyn Iterator<Item = &Term>| {
            terms.map(|x| evaluator.value(x, point).ok()).collect::<Option<Vec<_>>>()
        };
        match term {
            Term::Series(series)
                if let Some(ends) = values(evaluator, &mut [&series.low, &series.high].into_iter()) =>
            {
                let (mut index, mut inner) = (ends[0].clone(), point.clone());
                while index <= ends[1] {
                    inner.insert(series.index.clone(), index.clone());
                    self.spend(3.0).and_then(|()| self.term(evaluator, &series.body, &inner))?;
                    index = index + Number::one();
                }
                return Ok(());
            }
            Term::If(choice) => {
                let holds = self.formula(evaluator, &choice.condition, point)?;
                return self.term(evaluator, if holds { &choice.then } else { &choice.otherwise }, point);
            }
            Term::Analytic(analytic) if let Operator::Derivative(at) = &analytic.operator => {
                let rate = evaluator.theory.rate(analytic, at)?.term;
                return self.term(evaluator, &rate, point);
            }
            Term::Div(..) | Term::Pow(..) => self.spend(4.0)?,
            Term::Call(Builtin::Mod, x) => return self.modulo(evaluator, &x[0], &x[1], point),
            Term::Call(function, arguments) if let Some(x) = values(evaluator, &mut arguments.iter()) => {
                self.builtin(*function, &x)?;
            }
            Term::Apply(call) if let Some(function) = self.glossary.functions.get(&call.name) => {
                let x = values(evaluator, &mut call.arguments.iter().chain(&call.parameters));
                if let Some(x) = x.filter(|_| function.index.is_none()) {
                    self.term(evaluator, &function.body(), &function.formals.iter().cloned().zip(x).collect())?;
                }
            }
            _ => {}
        }
        let mut result = Ok(());
        term.for_children(&mut |child| result = result.clone().and_then(|()| self.term(evaluator, child, point)));
        result
    }

    fn modulo(&mut self, evaluator: &mut Evaluator, term: &Term, modulus: &Term, point: &Point) -> Exported<()> {
        self.spend(6.0).and_then(|()| self.term(evaluator, modulus, point))?;
        let outer = std::mem::replace(&mut self.modulus, size(&evaluator.value(modulus, point)?));
        let result = self.term(evaluator, term, point);
        self.modulus = outer;
        result
    }

    /// Also whether it holds, since Lean stops as soon as it knows.
    pub fn formula(&mut self, evaluator: &mut Evaluator, formula: &Formula, point: &Point) -> Exported<bool> {
        let mut truth = |part| self.formula(evaluator, part, point);
        Ok(match formula {
            Formula::Not(inner) => !truth(inner)?,
            Formula::And(parts) => parts.iter().try_fold(true, |all, part| Exported::Ok(all && truth(part)?))?,
            Formula::Or(parts) => parts.iter().try_fold(false, |any, part| Exported::Ok(any || truth(part)?))?,
            Formula::Implies(a, b) => !truth(a)? || truth(b)?,
            Formula::Iff(a, b) => truth(a)? == truth(b)?,
            Formula::Quantified(_) => self.search(evaluator, &guarded(evaluator.theory, formula)?, point)?,
            _ => self.relation(evaluator, formula, point).and_then(|()| Ok(evaluator.truth(formula, point)?))?,
        })
    }

    fn search(&mut self, evaluator: &mut Evaluator, bound: &Quantified, point: &Point) -> Exported<bool> {
        let (Bounds { variable, low, high, .. }, matrix) = (bounds(bound)?, matrix(bound));
        let (mut value, high) = (Number::from(evaluator.value(&low, point)?.floor()), evaluator.value(&high, point)?);
        let (is_exists, mut inner) = (bound.quantifier == Quantifier::Exists, point.clone());
        while value <= high {
            inner.insert(variable.clone(), value.clone());
            if self.spend(3.0).and_then(|()| self.formula(evaluator, &matrix, &inner))? == is_exists {
                return Ok(is_exists);
            }
            value = value + Number::one();
        }
        Ok(!is_exists)
    }

    fn relation(&mut self, evaluator: &mut Evaluator, formula: &Formula, point: &Point) -> Exported<()> {
        match formula {
            Formula::Divides(modulus, x) => return self.modulo(evaluator, x, modulus, point),
            Formula::Congruent { left, right, modulus } => {
                return self.modulo(evaluator, &(left - right), modulus, point);
            }
            Formula::Is(x, Property::Integer | Property::Even | Property::Odd) => {
                return self.modulo(evaluator, x, &2.into(), point);
            }
            Formula::Is(x, Property::Prime) => self.spend(trial_division(&evaluator.value(x, point)?))?,
            _ => {}
        }
        let mut result = self.spend(if matches!(formula, Formula::Compare(..)) { 2.0 } else { 6.0 });
        formula.for_terms(&mut |term| result = result.clone().and_then(|()| self.term(evaluator, term, point)));
        result
    }
}
