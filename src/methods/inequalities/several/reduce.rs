//! Changes to a polynomial that keep its sign: clearing denominators, and using equations.

use itertools::Itertools;

use super::facts::{Fact, Product, copies};
use super::setting::Equation;
use super::{Work, stuck};
use crate::algebra::Poly;
use crate::kernel::Sign;
use crate::logic::Formula;
use crate::solver::Search;

/// Equations could replace each other's heads for ever.
const MAX_ROUNDS: u32 = 40;
const MAX_TERMS: usize = 1500;

/// `from` times the positive multipliers is `to` plus products that are zero.
pub(super) struct Reduction {
    from: Poly,
    pub to: Poly,
    pub multipliers: Vec<Fact>,
    pub zeros: Vec<Product>,
    /// The conditions that it took.
    pub used: Vec<Formula>,
}

impl Reduction {
    pub fn of(poly: &Poly) -> Self {
        Self { from: poly.clone(), to: poly.clone(), multipliers: Vec::new(), zeros: Vec::new(), used: Vec::new() }
    }

    /// Takes away a multiple of an equation.
    pub fn subtract(&mut self, times: Poly, equation: &Equation) {
        self.to = &self.to - &times * &equation.fact.poly;
        self.zeros.push(Product::new(times, [equation.fact.clone()]));
        self.used.extend(equation.written.clone().filter(|written| !self.used.contains(written)));
    }

    /// Replaces the heads of the equations, until none is left.
    pub fn rewrite(mut self, equations: &[Equation]) -> Self {
        for _ in 0..MAX_ROUNDS {
            let before = self.zeros.len();
            for equation in equations {
                let Some((head, unit)) = equation.fact.poly.terms().iter().find(|(own, _)| *own == equation.head)
                else {
                    continue;
                };
                let times: Poly = self.to.terms().iter().filter_map(|(m, c)| Some((m.over(head)?, c / unit))).collect();
                if !times.is_zero() && times.terms().len() * equation.fact.poly.terms().len() <= 4 * MAX_TERMS {
                    self.subtract(times, equation);
                }
            }
            if self.zeros.len() == before {
                break;
            }
        }
        self
    }

    pub fn is_idle(&self) -> bool {
        self.from == self.to
    }

    /// Leaves whole coefficients with no common factor.
    pub fn scaled(mut self) -> Self {
        let unit = self.to.content().inverse().into();
        self.to = self.to.scale(&unit);
        self.zeros.iter_mut().for_each(|zero| zero.times = zero.times.scale(&unit));
        self.multipliers.push(Fact::new(&unit.into(), Sign::Positive, Vec::new()));
        self
    }
}

pub(super) fn is_homogeneous(poly: &Poly) -> bool {
    poly.terms().iter().map(|(monomial, _)| monomial.degree()).all_equal()
}

/// With each term brought to the highest degree by powers of `above/below`, which are homogeneous, and that fraction
/// cleared. The number is how many times this multiplies by `below`.
pub(super) fn homogenised(poly: &Poly, above: &Poly, below: &Poly) -> Option<(Poly, u32)> {
    let step = above.degree().checked_sub(below.degree()).filter(|&step| step > 0)?;
    let lacks = poly.terms().iter().map(|(monomial, _)| poly.degree() - monomial.degree()).collect_vec();
    let count = lacks.iter().max().filter(|_| lacks.iter().all(|lack| lack % step == 0))? / step;
    let size = (above.terms().len().max(below.terms().len()) as u64).saturating_pow(count.min(7));
    (size <= 20_000).then_some(())?;
    let powers = (0..=count).map(|k| above.pow(k) * below.pow(count - k)).collect_vec();
    let terms = poly.terms().iter().zip(lacks).map(|((m, c), lack)| powers[(lack / step) as usize].times_term(m, c));
    Some((terms.sum(), count))
}

impl Work<'_, '_> {
    /// The sign of what was reduced, from that of the result.
    pub fn restore(&mut self, reduction: Reduction, fact: Fact) -> Search<Fact> {
        if reduction.is_idle() {
            return Ok(fact);
        }
        let (sign, mut products) = (fact.sign, reduction.zeros);
        products.push(Product::new(1, [fact]));
        self.sum(&reduction.from, sign, &reduction.multipliers, &products)
    }

    /// The sign of the result, from that of what was reduced.
    pub fn carry(&mut self, reduction: Reduction, fact: &Fact) -> Search<Fact> {
        if reduction.is_idle() {
            return Ok(fact.clone());
        }
        let zeros = reduction.zeros.into_iter().map(|zero| Product { times: -zero.times, ..zero });
        let whole = Product::new(1, reduction.multipliers.into_iter().chain([fact.clone()]));
        self.sum(&reduction.to, fact.sign, &[], &zeros.chain([whole]).collect_vec())
    }

    pub fn cleared(&mut self, poly: &Poly) -> Search<Reduction> {
        let mut reduction = Reduction::of(poly);
        // A later inverse may have an earlier one in its divisor.
        for inverse in self.setting.inverses.iter().rev() {
            let (coefficients, below) = (reduction.to.coefficients_in(inverse.var), &inverse.positive);
            let count = (coefficients.len() as u32 - 1).div_ceil(below.poly.degree() / inverse.divisor.degree());
            if count == 0 {
                continue;
            }
            let normaliser = &mut self.prover.normaliser;
            let multiplier = (0..count).try_fold(Poly::one(), |power, _| normaliser.multiply(&power, &below.poly))?;
            // With v for the inverse and d for its divisor, v^k d^k - 1 = (vd - 1)(1 + vd + ... ).
            let (mut rest, mut series) = (multiplier.clone(), Poly::zero());
            let (mut to, mut times) = (Poly::zero(), Poly::zero());
            for c in coefficients {
                let part = normaliser.multiply(&c, &rest)?;
                (times, to) = (times + normaliser.multiply(&part, &series)?, to + part);
                series = normaliser.multiply(&series, &(&inverse.cancels.poly + Poly::one()))? + Poly::one();
                rest = rest.divide(&inverse.divisor).unwrap_or_default();
            }
            for zero in &mut reduction.zeros {
                zero.times = normaliser.multiply(&zero.times, &multiplier)?;
            }
            reduction.zeros.push(Product::new(times, [inverse.cancels.clone()]));
            reduction.multipliers.extend(copies(below, count));
            reduction.to = to;
            if reduction.to.terms().len() > MAX_TERMS {
                return Err(stuck());
            }
        }
        Ok(reduction)
    }

    /// With no denominator, and no head of an equation.
    pub fn reduced(&mut self, poly: &Poly) -> Search<Reduction> {
        let reduction = self.cleared(poly)?.rewrite(&self.setting.equations);
        self.prover.normaliser.budget.spend(reduction.zeros.iter().map(|x| 20 * x.times.terms().len() as u64).sum())?;
        Ok(reduction)
    }

    /// A sign that is plain, at least once the polynomial is reduced.
    pub fn routinely(&mut self, poly: &Poly, sign: Sign) -> Search<Fact> {
        self.plainly(poly, sign).or_else(|gave_up| {
            let reduction = Some(self.reduced(poly)?).filter(|reduction| !reduction.is_idle()).ok_or(gave_up)?;
            let fact = self.plainly(&reduction.to, sign)?;
            self.restore(reduction, fact)
        })
    }
}
