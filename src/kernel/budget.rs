//! Limits on work and size, so that no input can exhaust time or memory.

use std::rc::Rc;

use itertools::Itertools;

use crate::algebra::{Monomial, Number, Poly};
use crate::logic::{Formula, Term};

/// The bits in a number of 10^7 digits.
pub(crate) const MAX_BITS: u64 = 33_219_281;
pub(crate) const MAX_DEGREE: u32 = 20_000;
/// How deep terms and formulas may nest after substitution.
pub(super) const MAX_DEPTH: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Limit {
    #[error("a number would pass the limit of 10^7 digits")]
    Digits,
    #[error("an expansion would pass the limit of degree 20,000")]
    Degree,
    #[error("the polynomial to be summed is past this method's limit of degree {0}")]
    Summand(usize),
    #[error("the calculation would pass the limit on work")]
    Work,
    #[error("no rule of differentiation applies")]
    Derivative,
    #[error(
        "the derivative of a root or a real power cannot be used in a condition, a quantifier, a limit or a recurrence"
    )]
    Gaps,
    #[error("the time ran out")]
    Time,
}

/// Is told of the steps that are taken, and says when to stop. Time and cancellation come in through it alone.
pub(crate) type Meter = Rc<dyn Fn(u64) -> Result<(), Limit>>;

/// Work left, in steps of some tens of nanoseconds. Counting steps makes verdicts the same on every machine.
#[derive(Clone)]
pub(crate) struct Budget {
    pub steps: u64,
    meter: Option<Meter>,
}

impl Budget {
    /// What the kernel will spend on one proof.
    pub const KERNEL: u64 = 120_000_000;
    /// The meter is told of so many steps at a time.
    const TICK: u64 = 1 << 10;

    pub fn new(steps: u64) -> Self {
        Self { steps, meter: None }
    }

    pub(super) fn metered(self, meter: &Option<Meter>) -> Self {
        Self { meter: meter.clone(), ..self }
    }

    #[inline]
    pub fn spend(&mut self, steps: u64) -> Result<(), Limit> {
        let before = self.steps;
        self.steps = before.checked_sub(steps).ok_or(Limit::Work)?;
        match (before / Self::TICK - self.steps / Self::TICK, &self.meter) {
            (ticks @ 1.., Some(meter)) => meter(ticks * Self::TICK),
            _ => Ok(()),
        }
    }

    /// Pays for each part of a formula. Repeated substitution could otherwise double or deepen
    /// it without end, even in a branch that the normaliser never visits.
    pub fn weigh(&mut self, formula: &Formula) -> Result<(), Limit> {
        self.weigh_formula(formula, MAX_DEPTH)
    }

    fn weigh_formula(&mut self, formula: &Formula, room: usize) -> Result<(), Limit> {
        let room = room.checked_sub(1).ok_or(Limit::Work)?;
        let mut result = self.spend(4);
        match formula {
            Formula::Not(inner) => self.weigh_formula(inner, room)?,
            Formula::Quantified(bound) => self.weigh_formula(&bound.body, room)?,
            Formula::And(parts) | Formula::Or(parts) => parts.iter().try_for_each(|x| self.weigh_formula(x, room))?,
            Formula::Implies(a, b) | Formula::Iff(a, b) => {
                [a, b].iter().try_for_each(|x| self.weigh_formula(x, room))?
            }
            _ => formula.for_terms(&mut |term| result = result.and_then(|()| self.weigh_term(term, room))),
        }
        result
    }

    fn weigh_term(&mut self, term: &Term, room: usize) -> Result<(), Limit> {
        let room = room.checked_sub(1).ok_or(Limit::Work)?;
        let mut result = self.spend(4);
        if let Term::If(choice) = term {
            result.and_then(|()| self.weigh_formula(&choice.condition, room))?;
            return self.weigh_term(&choice.then, room).and_then(|()| self.weigh_term(&choice.otherwise, room));
        }
        term.for_children(&mut |child| result = result.and_then(|()| self.weigh_term(child, room)));
        result
    }

    /// Pays for multiplying out an integer of this many bits.
    pub fn build(&mut self, bits: u64) -> Result<(), Limit> {
        if bits > MAX_BITS {
            return Err(Limit::Digits);
        }
        let words = bits / 64;
        self.spend(1 + words * words.isqrt() / 8)
    }

    /// Pays for one operation on two numbers. Fractions cost a gcd, which is quadratic.
    pub fn operate(&mut self, a: &Number, b: &Number, multiplies: bool) -> Result<(), Limit> {
        let (x, y) = (a.bits(), b.bits());
        let (short, long) = (x.min(y) / 64, x.max(y) / 64);
        let pairs = ((a.surds().len() + 1) * (b.surds().len() + 1)) as u64;
        if multiplies && x + y > MAX_BITS {
            return Err(Limit::Digits);
        }
        let gcds = if a.is_integer() && b.is_integer() { 0 } else { 2 + short * long / 16 + long };
        self.spend(pairs + gcds + long / 16 + if multiplies { long * short.isqrt() / 8 } else { 0 })
    }
}

/// A lower bound on the products of terms that a power takes, so that a hopeless expansion is never begun.
/// Products of the terms that have a variable to themselves are all unlike.
pub(super) fn least_products(base: &Poly, exponent: u32) -> u64 {
    let variables = |(monomial, _): &(Monomial, Number)| Poly::term(monomial.clone(), Number::one()).variables();
    let uses = base.terms().iter().flat_map(variables).counts();
    let apart = base.terms().iter().filter(|term| variables(term).into_iter().any(|var| uses[&var] == 1)).count();
    // The lower powers have binomial(exponent - 1 + apart, apart) such terms in all.
    let more = |ways: u64, k| Some(ways.checked_mul(u64::from(exponent) - 1 + k)? / k);
    (1..=apart as u64).try_fold(base.terms().len() as u64, more).unwrap_or(u64::MAX)
}
