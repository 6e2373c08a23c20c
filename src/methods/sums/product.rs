//! The closed form of a product, factor by factor. It is not proved here.

use itertools::Itertools;

use super::bernoulli;
use super::hypergeometric::Part;
use super::hypergeometric::gosper::NormalForm;
use super::polynomial::Summand;
use crate::algebra::{Factor, Number, Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::series::within;
use crate::solver::shifts::Reader;
use crate::solver::working::{Prose, prose};
use crate::solver::{GaveUp, Prover, Search};

/// The product of the factors from the lower bound up to the index.
pub(super) struct PartialProduct {
    pub value: Term,
    pub idea: Prose,
}

struct Multiplier<'a> {
    series: &'a Series,
    inside: Formula,
    k: Var,
    low: Poly,
    /// How many factors there are up to the index.
    count: Term,
}

pub(super) fn find(prover: &mut Prover, given: &Formula, series: &Series) -> Search<PartialProduct> {
    let Series { body, index, .. } = series;
    let stuck = || GaveUp::Stuck(format!("gnomon has no method that multiplies {body} over {index}"));
    let (k, low) = (prover.variable(index), prover.poly(&series.low)?);
    let count = prover.term(&(Poly::from(k) - &low + Poly::one()));
    let multiplier = Multiplier { series, inside: within(given, series, 0), k, low, count };

    let whole = Reader::default().read(prover, body)?;
    let varies = |var| var != k && prover.atom_term(var).mentions(index);
    let [Part { coefficient, kernel }] = &Part::split(&whole, varies)[..] else { return Err(stuck()) };
    if coefficient.variables().into_iter().any(varies) {
        return Err(stuck());
    }
    // Factors that are shifts of each other cancel, whichever of them is on top.
    let rising = NormalForm::of(coefficient, k).ok_or_else(stuck)?;
    let falling = NormalForm::of(&Quotient { numerator: rising.b, denominator: rising.a }, k).ok_or_else(stuck)?;
    let ends = |top: &Poly, bottom: &Poly| {
        let top = top.substitute(k, &(Poly::from(k) + Poly::one())) * bottom.substitute(k, &multiplier.low);
        prover.factored(&top)
    };
    let mut sides = [ends(&rising.c, &falling.c), ends(&falling.c, &rising.c)];
    let mut ideas = Vec::new();
    if rising.c.degree() + falling.c.degree() > 0 {
        ideas.push("Factors of neighbouring terms cancel, and only those at the ends remain.");
    }
    let mut scales = [Poly::one(), Poly::one()];
    for ((side, scale), rest) in sides.iter_mut().zip(&mut scales).zip([falling.b, falling.a]) {
        let factored = rest.factor();
        *scale = factored.constant.into();
        for Factor { base, exponent } in factored.factors {
            let (constant, product) = multiplier.progression(prover, &base)?.ok_or_else(stuck)?;
            *scale = &*scale * constant.pow(exponent);
            if !product.is_one() {
                *side = &*side * product.pow(i64::from(exponent));
                ideas.push("Factors in arithmetic progression multiply to a factorial or a rising factorial.");
            }
        }
    }
    let [top, bottom] = scales;
    let Quotient { numerator, denominator } = Quotient::new(top, bottom).ok_or_else(stuck)?;
    let unit = Number::from(numerator.content().denominator());
    for (side, scale) in sides.iter_mut().zip([numerator.scale(&unit), denominator.scale(&unit)]) {
        if scale != Poly::one() {
            *side = prover.factored(&scale).pow(&multiplier.count) * &*side;
            ideas.push("A constant factor comes out once for each term.");
        }
    }
    for &(var, times) in kernel {
        let side = &mut sides[usize::from(times < 0)];
        *side = &*side * multiplier.powers(prover, var, times.abs())?.ok_or_else(stuck)?;
        ideas.push("Powers of one base multiply by adding their exponents.");
    }
    let [top, bottom] = sides;
    Ok(PartialProduct { value: top / bottom, idea: prose![ideas.into_iter().unique().join(" ")] })
}

impl Multiplier<'_> {
    /// The product of a linear factor, as a constant for each term and a function of the index.
    fn progression(&self, prover: &mut Prover, factor: &Poly) -> Search<Option<(Poly, Term)>> {
        let slope = match &factor.coefficients_in(self.k)[..] {
            [constant] => return Ok(Some((constant.clone(), 1.into()))),
            [_, slope] => slope.clone(),
            _ => return Ok(None),
        };
        let (one, half) = (Poly::one(), Number::from(2).inverse());
        for sign in [1, -1].map(Poly::from) {
            let (last, step) = (factor * &sign, (&slope * &sign).to_i64());
            let before = last.substitute(self.k, &self.low) - &one;
            let factorial = |x: &Poly| Term::call(Builtin::Factorial, [prover.term(x)]);
            let (product, least) = match step {
                Some(1) => (factorial(&last) / factorial(&before), before),
                Some(-1) => (factorial(&(before + &one)) / factorial(&(&last - &one)), last - &one),
                // The odd numbers are all the numbers without the even ones.
                Some(2) if before.scale(&half).content().is_integer() => {
                    let odd = |x: &Poly| factorial(x) / factorial(&x.scale(&half));
                    (odd(&(last + &one)) / odd(&before), before)
                }
                _ => continue,
            };
            if prover.attempt(&self.inside, &prover.term(&least).natural(), &[])?.is_some() {
                return Ok(Some((if step == Some(2) { sign.scale(&half) } else { sign }, product)));
            }
        }
        let Some(start) = Quotient::new(factor.substitute(self.k, &self.low), slope.clone()) else { return Ok(None) };
        let start = prover.factored_quotient(&start);
        Ok(Some((slope, Term::call(Builtin::Rising, [start, self.count.clone()]))))
    }

    /// The product of a power whose base is constant and whose exponent is a polynomial.
    fn powers(&self, prover: &mut Prover, var: Var, times: i64) -> Search<Option<Term>> {
        let Atom::Power { base, exponent } = prover.atom(var) else { return Ok(None) };
        let (base, exponent, index) = (prover.term(base), prover.term(exponent), &self.series.index);
        let summand = Summand::read(prover, &(exponent * times), index, index)?.filter(|_| !base.mentions(index));
        Ok(summand.map(|summand| {
            let total = bernoulli::sum(&summand);
            let total = &total - total.substitute(self.k, &(&self.low - Poly::one()));
            base.pow(prover.factored(&total))
        }))
    }
}
