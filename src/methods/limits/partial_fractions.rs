//! Sums of fractions c/(qk + b)^p, with or without a sign (-1)^k, and what a shift of the index does to them.

use num_integer::Integer;

use super::stuck;
use crate::algebra::{Factor, Number, Ordered, Poly, Quotient, Var};
use crate::logic::{Name, Term};
use crate::solver::tidy::{fraction, sum_from_plus};
use crate::solver::{Prover, Search};

const MAX_DEGREE: u32 = 200;
const MAX_SLOPE: i64 = 24;
const MAX_SHIFT: i64 = 60;

/// 1/(slope k + offset)^order, in lowest terms and with a positive slope, times (-1)^k if it alternates.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Shape {
    pub alternates: bool,
    pub slope: i64,
    pub offset: i64,
    pub order: i64,
}

impl Shape {
    /// A linear factor that does not alternate.
    pub fn of(factor: &Poly, k: Var) -> Option<Self> {
        let [offset, slope] = &factor.primitive().coefficients_in(k)[..] else { return None };
        let (slope, offset) = (slope.to_i64()?, offset.to_i64()?);
        let is_small = (1..=MAX_SLOPE).contains(&slope) && (-MAX_SHIFT..=MAX_SHIFT).contains(&(offset / slope));
        is_small.then_some(Self { alternates: false, slope, offset, order: 1 })
    }

    pub fn linear(self, k: &Term) -> Term {
        Term::from(self.slope) * k + Term::from(self.offset)
    }

    /// How far it is ahead of the shift of it whose first positive value is at k = 1.
    fn lead(self) -> i64 {
        Integer::div_ceil(&self.offset, &self.slope)
    }
}

pub(super) fn sign(exponent: i64) -> Number {
    Number::from(if exponent % 2 == 0 { 1 } else { -1 })
}

/// Each shape comes once, with a coefficient other than 0.
#[derive(Clone, Default)]
pub(super) struct Fractions(pub Vec<(Shape, Number)>);

impl Fractions {
    /// The term as a function of `index`, if it is such a sum.
    pub fn of(prover: &mut Prover, term: &Term, index: &Name) -> Search<Self> {
        let (k, mut fractions) = (prover.variable(index), Self::default());
        let [even, odd] = [0, 1].map(|parity| with_signs(prover, term, index, parity));
        for (alternates, part) in [(false, (&even + &odd) / 2), (true, (&even - &odd) / 2)] {
            let quotient = rational_function(prover, &part, k)?;
            fractions.split(quotient, k, alternates).ok_or_else(stuck)?;
        }
        Ok(fractions)
    }

    /// Takes off the highest power of each factor in turn, by Heaviside's rule.
    fn split(&mut self, Quotient { mut numerator, mut denominator }: Quotient, k: Var, alternates: bool) -> Option<()> {
        for Factor { base, exponent } in denominator.factor().factors {
            let (shape, base) = (Shape::of(&base, k)?, base.primitive());
            let root = base.root_in(k)?;
            denominator = denominator.divide(&base.pow(exponent))?;
            for order in (1..=i64::from(exponent)).rev() {
                let [above, below] = [&numerator, &denominator].map(|poly| poly.substitute(k, &root).constant_term());
                let coefficient = above / below;
                numerator = (numerator - denominator.scale(&coefficient)).divide(&base)?;
                self.add(Shape { alternates, order, ..shape }, coefficient);
            }
        }
        numerator.is_zero().then_some(())
    }

    /// The shape need not be in lowest terms.
    pub fn add(&mut self, shape: Shape, coefficient: Number) {
        let common = shape.slope.gcd(&shape.offset);
        let shape = Shape { slope: shape.slope / common, offset: shape.offset / common, ..shape };
        let total = self.coefficient(shape) + coefficient / Number::from(common).pow(shape.order as u32);
        self.0.retain(|(other, _)| *other != shape);
        self.0.extend((!total.is_zero()).then_some((shape, total)));
    }

    pub fn coefficient(&self, shape: Shape) -> Number {
        self.0.iter().find(|(other, _)| *other == shape).map_or_else(Number::zero, |(_, c)| c.clone())
    }

    /// A natural number beyond which every denominator is positive.
    pub fn last_pole(&self) -> i64 {
        self.0.iter().map(|(shape, _)| -shape.lead()).fold(0, i64::max)
    }

    /// Fractions U, whose offsets lie in (-slope, 0], and G, for which these are U(k) + G(k) - G(k - 1).
    pub fn aligned(&self) -> [Self; 2] {
        let [mut aligned, mut boundary] = [Self::default(), Self::default()];
        for (shape, coefficient) in &self.0 {
            let lead = shape.lead();
            let put = |into: &mut Self, step: i64, direction: i64| {
                let turn = if shape.alternates { sign(step - lead) } else { Number::one() };
                let moved = Shape { offset: shape.offset + shape.slope * (step - lead), ..*shape };
                into.add(moved, coefficient * turn * Number::from(direction));
            };
            put(&mut aligned, 0, 1);
            (lead.min(0) + 1..=lead.max(0)).for_each(|step| put(&mut boundary, step, lead.signum()));
        }
        [aligned, boundary]
    }

    pub fn terms(&self, k: &Term) -> Vec<Term> {
        let ordered = self.0.iter().ordered_by(|(shape, _)| (-shape.order, shape.slope, shape.offset));
        let term = |(shape, coefficient): &(Shape, Number)| {
            let above = if shape.alternates { Term::from(-1).pow(k) } else { 1.into() };
            fraction(coefficient.into(), above, shape.linear(k).pow(shape.order))
        };
        ordered.map(term).collect()
    }

    pub fn term(&self, k: &Term) -> Term {
        sum_from_plus(self.terms(k))
    }
}

/// The term as a quotient of polynomials in `k` alone.
pub(super) fn rational_function(prover: &mut Prover, term: &Term, k: Var) -> Search<Quotient> {
    let poly = prover.poly(term)?;
    let quotient = (poly.degree() <= MAX_DEGREE).then(|| prover.quotient(&poly)).ok_or_else(stuck)??;
    let fits = quotient.variables().iter().all(|&var| var == k) && quotient.denominator.degree() <= MAX_DEGREE;
    fits.then_some(quotient).ok_or_else(stuck)
}

/// With each power of -1 that has a linear exponent replaced by its value at the indices of this parity.
fn with_signs(prover: &mut Prover, term: &Term, index: &Name, parity: i64) -> Term {
    if let Term::Pow(base, exponent) = term
        && base.as_rational().and_then(|base| base.to_i64()) == Some(-1)
        && prover.poly(exponent).is_ok_and(|poly| poly.degree() <= 1)
        && let Some(value) = prover.value(&term.replace(index, parity))
    {
        return value;
    }
    term.map_children(&mut |child| with_signs(prover, child, index, parity))
}
