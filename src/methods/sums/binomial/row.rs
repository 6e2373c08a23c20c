//! Sums along a row of Pascal's triangle, as combinations of instances of the binomial theorem.

use itertools::Itertools;

use super::closing::{Closed, Route};
use super::summand::{Line, Product, power};
use super::{any_range, choose, with};
use crate::algebra::{Number, Poly, Quotient, Var};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::library::binomial_theorem;
use crate::solver::series::within;
use crate::solver::shifts::pointwise;
use crate::solver::tidy::plain;
use crate::solver::tidy::times;
use crate::solver::working::{Block, Derivation, bracketed, prose};
use crate::solver::{Effort, Lemma, Prover, Search};

/// The highest degree of a weight, above and below the line.
const MAX_DEGREE: u32 = 8;
const MAX_POLES: i64 = 4;
/// How many terms may be missing at each end.
const MAX_OMITTED: i64 = 8;

/// `coefficient` times the sum of binomial(top, j) x^(top - j) y^j, where j is `lower`.
struct Instance {
    coefficient: Term,
    top: Poly,
    lower: Line,
    x: Term,
    y: Term,
    /// How many terms of the row lie before the range, and after it.
    omitted: [i64; 2],
}

pub(super) struct Row {
    instances: Vec<Instance>,
    is_weighted: bool,
    bounds: [Poly; 2],
    k: Poly,
}

impl Row {
    pub fn read(prover: &mut Prover, series: &Series, products: &[Product]) -> Option<Self> {
        let (k, bounds) =
            (prover.variable(&series.index), [prover.poly(&series.low).ok()?, prover.poly(&series.high).ok()?]);
        let mut instances = Vec::new();
        for product in products {
            instances.extend(Instance::all(prover, product, k, &bounds)?);
        }
        let is_weighted = products.iter().any(|product| product.weight.variables().contains(&k));
        Some(Self { instances, is_weighted, bounds, k: k.into() })
    }
}

/// The weight as a combination of the falling powers of j + `poles`, over (j + 1)...(j + `poles`).
pub(super) fn falling_powers(weight: &Quotient, lower: &Line, k: Var) -> Option<(i64, Vec<Quotient>)> {
    let (j, mut weight, mut poles) = (lower.at(&k.into()), weight.clone(), 0);
    while weight.denominator.degree_in(k) > 0 && poles < MAX_POLES {
        poles += 1;
        weight = weight * Quotient::from(&j + Poly::from(poles));
    }
    (weight.denominator.degree_in(k) == 0 && weight.numerator.degree_in(k) <= MAX_DEGREE).then_some(())?;
    let (mut rest, mut coefficients) = (weight.numerator, Vec::new());
    while !rest.is_zero() {
        let node = Poly::from(coefficients.len() as i64 - poles);
        let value = rest.substitute(k, &(&node - &lower.offset).scale(&Number::from(lower.slope).inverse()));
        rest = (rest - &value).divide(&(&j - node))?;
        coefficients.push(Quotient::new(value, weight.denominator.clone())?);
    }
    Some((poles, coefficients))
}

impl Instance {
    /// By absorption, the falling power of j of degree r turns binomial(n, j) into a multiple of binomial(n - r, j - r).
    fn all(prover: &mut Prover, product: &Product, k: Var, [low, high]: &[Poly; 2]) -> Option<Vec<Self>> {
        let Product { weight, top, lower, powers } = product;
        let (n, lower) = (&top.offset, if lower.slope < 0 { top.less(lower) } else { lower.clone() });
        (top.slope == 0 && (1..=2).contains(&lower.slope)).then_some(())?;
        // Each power is a power of x or of y, times what does not depend on the index.
        let (mut bases, mut fixed) = ([Term::from(1), Term::from(1)], Vec::new());
        for factor in powers {
            let Line { slope, offset } = &factor.exponent;
            let (base, step, offset) = match slope % lower.slope {
                0 => (factor.base.clone(), slope / lower.slope, offset.clone()),
                // Beside binomial(n, 2k), 4^k is 2^(2k).
                _ => {
                    let root = prover.poly(&Term::call(Builtin::Sqrt, [factor.base.clone()])).ok()?.as_constant()?;
                    (Term::from(root.as_rational()?.clone()), *slope, offset + offset)
                }
            };
            let left = &offset - Poly::from(step) * &lower.offset;
            // x^(n - k) belongs to x, and 1/2^k to y.
            let is_of_x = step < 0 && offset.degree() > 0;
            let side = &mut bases[usize::from(!is_of_x)];
            *side = if step < 0 && !is_of_x { &*side / base.pow(-step) } else { &*side * base.pow(step.abs()) };
            fixed.push(if is_of_x { (base, left + Poly::from(step) * n, 0) } else { (base, left, step) });
        }
        let [x, y] = [prover.tidy(&bases[0]).ok()?, prover.tidy(&bases[1]).ok()?];
        let (poles, coefficients) = falling_powers(weight, &lower, k)?;
        let mut instances = Vec::new();
        for (r, coefficient) in (-poles..).zip(coefficients) {
            let product = |range: std::ops::Range<i64>| range.fold(Poly::one(), |all, i| all * (n - Poly::from(i)));
            let coefficient = coefficient * Quotient::new(product(0..r), product(r..0))?;
            if coefficient.is_zero() {
                continue;
            }
            let factors = fixed.iter().map(|(base, left, step)| power(prover, base, &(left + Poly::from(step * r))));
            let coefficient = prover.factored_quotient(&coefficient) * Term::mul_all(factors);
            let (top, lower) = (n - Poly::from(r), Line { slope: lower.slope, offset: &lower.offset - Poly::from(r) });
            let gaps = [lower.at(low), &top - lower.at(high)];
            let omitted = gaps.map(|gap| gap.to_i64().map_or(0, |gap| gap.max(0) / lower.slope));
            omitted.iter().all(|&count| count <= MAX_OMITTED).then_some(())?;
            let coefficient = prover.tidy(&coefficient).ok()?;
            instances.push(Self { coefficient, top, lower, x: x.clone(), y: y.clone(), omitted });
        }
        Some(instances)
    }

    fn term(&self, prover: &Prover, index: &Poly) -> Term {
        let j = self.lower.at(index);
        self.with_lower(prover, &j, &j)
    }

    /// The term at j, written with `lower` in its binomial.
    fn with_lower(&self, prover: &Prover, j: &Poly, lower: &Poly) -> Term {
        let binomial = if lower.is_zero() { 1.into() } else { choose(prover.term(&self.top), prover.term(lower)) };
        binomial * power(prover, &self.x, &(&self.top - j)) * power(prover, &self.y, j)
    }

    /// x + y, and for every second term x - y too.
    fn bases(&self, prover: &mut Prover) -> Search<Vec<Poly>> {
        [&self.x + &self.y, &self.x - &self.y].iter().take(self.lower.slope as usize).map(|x| prover.poly(x)).collect()
    }

    /// The sum over the whole row, and lemmas that show it for the range `low..high`.
    fn whole(&self, prover: &mut Prover, [low, high]: [Term; 2]) -> Search<(Term, Vec<Lemma>)> {
        let (stride, n) = (self.lower.slope, prover.term(&self.top));
        let parity = self.lower.offset.constant_term().to_i64().unwrap_or(0).rem_euclid(stride);
        let shift = prover.term(&(&self.lower.offset - Poly::from(parity)).scale(&Number::from(stride).inverse()));
        let is_exact =
            stride == 1 && shift.is_zero() && prover.poly(&low)?.is_zero() && prover.poly(&high)? == self.top;
        let (x, y) = (self.x.clone(), self.y.clone());
        let at = with([("n", n.clone()), ("m", shift), ("a", low), ("b", high), ("x", x), ("y", y)]);
        let theorem = match is_exact {
            true => prover.cite(binomial_theorem(), &at)?,
            false => any_range::row(prover, stride, parity).and_then(|general| prover.instance(&general, &at))?,
        };
        let (mut lemmas, mut powers) = (vec![theorem], Vec::new());
        for base in self.bases(prover)? {
            if base.is_zero() {
                lemmas.push(prover.fact("power-of-zero", [("x", 0.into()), ("n", n.clone())])?);
            }
            powers.push(if base.is_zero() { 0.into() } else { power(prover, &prover.term(&base), &self.top) });
        }
        let value = match &powers[..] {
            [sum, difference] if parity == 0 => (sum + difference) / 2,
            [sum, difference] => (sum - difference) / 2,
            _ => Term::add_all(powers),
        };
        Ok((value, lemmas))
    }

    /// The value of `series`, which is this sum without its coefficient.
    fn close(
        &self,
        prover: &mut Prover,
        scope: &Formula,
        series: &Series,
        [low, high]: &[Poly; 2],
    ) -> Search<(Term, Lemma)> {
        let [before, after] = self.omitted;
        let (mut value, mut lemmas) = self.whole(prover, [&series.low - before, &series.high + after])?;
        let mut ends = Vec::new();
        for i in 1..=before {
            let longer = Series { low: &series.low - i, high: &series.high + after, ..series.clone() };
            lemmas.push(prover.with(Effort::OPAQUE, |prover| prover.peel_first(&longer))?);
            ends.push(low - Poly::from(i));
        }
        ends.reverse();
        for i in 1..=after {
            lemmas.push(prover.axiom(Axiom::Unfold(series.over(&series.low, &series.high + i)))?);
            ends.push(high + Poly::from(i));
        }
        for index in ends {
            let j = self.lower.at(&index);
            let term = self.with_lower(prover, &j, &if j.degree() == 0 { j.clone() } else { &self.top - &j });
            lemmas.push(pointwise::prove(prover, scope, &series.at(prover.term(&index)).equals(&term))?);
            value = value - term;
        }
        let equation = Term::from(series.clone()).equals(&value);
        Ok((value, prover.with(Effort::OPAQUE, |prover| prover.prove(&scope.implies(equation), &lemmas))?))
    }

    fn reason(&self, prover: &Prover) -> Block {
        let [sum, difference] =
            [self.y.clone(), -self.y.clone()].map(|y| bracketed([self.x.clone(), y]).pow(prover.term(&self.top)));
        let theorem = match self.lower.slope {
            1 => prose!["By ", binomial_theorem().title(), " for ", sum],
            _ => prose![
                "Expand ",
                sum,
                " and ",
                difference,
                " by ",
                binomial_theorem().title(),
                ", and add or subtract them so that every second term cancels"
            ],
        };
        Block::Paragraph(prose![
            theorem,
            if self.omitted == [0, 0] { ":" } else { ", less the terms that the range omits:" }
        ])
    }
}

impl Route for Row {
    fn conditions(&self, prover: &mut Prover) -> Search<Vec<Poly>> {
        let ([low, high], mut conditions) = (&self.bounds, Vec::new());
        for instance @ Instance { top, lower, omitted: [before, after], .. } in &self.instances {
            let (slack, has_zero) = (Poly::from(lower.slope - 1), instance.bases(prover)?.iter().any(Poly::is_zero));
            conditions.extend([
                top - Poly::from(i64::from(has_zero)),
                &slack - lower.at(&(low - Poly::from(*before))),
                slack + lower.at(&(high + Poly::from(*after))) - top,
            ]);
            conditions.extend((before + after > 0).then(|| high - low + Poly::one()));
        }
        Ok(conditions)
    }

    fn prove(&self, prover: &mut Prover, scope: &Formula, series: &Series) -> Search<Closed> {
        let own = |instance: &Instance| Series { body: instance.term(prover, &self.k), ..series.clone() };
        let mut parts = self.instances.iter().map(|x| (x.coefficient.clone(), own(x))).collect_vec();
        let combination = |terms: Vec<Term>| {
            Term::add_all(self.instances.iter().zip(terms).map(|(x, term)| times(x.coefficient.clone(), term)))
        };
        let (mut lemmas, mut working, mut values) = (Vec::new(), Derivation::new(), Vec::new());
        let (sum, terms) =
            (Term::from(series.clone()), combination(parts.iter().map(|(_, x)| x.body.clone()).collect()));
        let is_plain = parts.len() == 1 && prover.poly(&series.body)? == prover.poly(&parts[0].1.body)?;

        for (instance, (_, own)) in self.instances.iter().zip(&parts) {
            let (value, lemma) = instance.close(prover, scope, own, &self.bounds)?;
            working.push(instance.reason(prover));
            let shown = if is_plain { sum.clone() } else { own.clone().into() };
            working.push(prover.display(scope, &shown.equals(plain(&value)), std::slice::from_ref(&lemma)));
            lemmas.push(lemma);
            values.push(value);
        }
        if is_plain {
            return Ok(Closed { value: values.remove(0), lemma: lemmas.remove(0), working });
        }
        let each = pointwise::prove(prover, &within(scope, series, 0), &series.body.equals(&terms))?;
        let idea = match self.is_weighted {
            true => "Absorb the weight into the binomial. Each term of the sum is",
            false => "Each term of the sum is",
        };
        let chain = prover.display(&within(scope, series, 0), &series.body.equals(terms), std::slice::from_ref(&each));
        working.splice(0..0, [Block::Paragraph(prose![idea]), chain]);
        parts.insert(0, ((-1).into(), series.clone()));
        let value = combination(values);
        let lemma = prover.with(Effort::OPAQUE, |prover| {
            lemmas.push(prover.linear(scope, &parts, &|total| total.equals(0), &[each])?);
            prover.prove(&scope.implies(sum.equals(&value)), &lemmas)
        })?;
        let total = prover.display(scope, &sum.equals(plain(&value)), std::slice::from_ref(&lemma));
        working.extend([Block::Paragraph(prose!["Put these together."]), total]);
        Ok(Closed { value, lemma, working })
    }
}
