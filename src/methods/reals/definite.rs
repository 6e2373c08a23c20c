//! A polynomial with no root on an interval is, piece by piece, a sum of products of the distances to the ends.

use crate::algebra::{Number, Poly, Univariate, Var, simplest_between};
use crate::kernel::Prop;
use crate::logic::Relation;
use crate::solver::{Deduction, Product, Prover, Search};

/// From `low` up to `high`, which is left out. An end that is missing is infinite.
#[derive(Clone)]
pub(super) struct Span {
    pub low: Option<Number>,
    pub high: Option<Number>,
}

/// `weight * (x - low)^above * (high - x)^below`, with a positive weight.
pub(super) struct Summand {
    pub weight: Number,
    pub above: u32,
    pub below: u32,
}

impl Span {
    /// `x - low` and `high - x`, or 1 for an end that is missing.
    pub fn distances(&self, x: Var) -> [Poly; 2] {
        let from = |end: &Number| Poly::from(x) - Poly::from(end.clone());
        [self.low.as_ref().map_or(Poly::one(), from), self.high.as_ref().map_or(Poly::one(), |end| -from(end))]
    }

    /// The ways in which x can lie outside.
    pub fn outside(&self, prover: &mut Prover, x: Var) -> Vec<Prop> {
        let sides = self.distances(x).into_iter().zip([Relation::Lt, Relation::Le]);
        let sides = sides.filter(|(distance, _)| distance.degree() > 0);
        sides.map(|(distance, relation)| prover.normaliser.compare(distance, relation)).collect()
    }

    fn summands(&self, poly: &Univariate) -> Option<Vec<Summand>> {
        let (degree, one) = (poly.0.len() as u32 - 1, Number::one());
        let weights = match (&self.low, &self.high) {
            (Some(low), Some(high)) => {
                let scale = (high - low).pow(degree);
                poly.bernstein(low, high).into_iter().map(|c| c / &scale).collect()
            }
            (Some(low), None) => poly.taylor(low, &one).0,
            (None, Some(high)) => poly.taylor(high, &-one).0.into_iter().rev().collect(),
            (None, None) => return None,
        };
        let summand = |(weight, k): (Number, u32)| Summand {
            weight,
            above: if self.low.is_some() { k } else { 0 },
            below: if self.high.is_some() { degree - k } else { 0 },
        };
        let is_positive = weights[0].sign().is_gt() && weights.iter().all(|c| c.sign().is_ge());
        is_positive.then(|| weights.into_iter().zip(0..).filter(|(c, _)| !c.is_zero()).map(summand).collect())
    }

    fn middle(&self) -> Number {
        let further = |end: &Number| end.abs().max(Number::one());
        match (&self.low, &self.high) {
            (Some(low), Some(high)) => {
                let third = (high - low) / Number::from(3);
                simplest_between(&(low + &third), &(high - third))
            }
            (Some(low), None) => low + further(low),
            (None, Some(high)) => high - further(high),
            (None, None) => Number::zero(),
        }
    }

    /// From left to right, for a polynomial that is positive here and at the ends.
    pub fn pieces(&self, prover: &mut Prover, poly: &Poly) -> Search<Vec<(Span, Vec<Summand>)>> {
        let (poly, mut pending, mut pieces) = (Univariate::from(poly), vec![self.clone()], Vec::new());
        while let Some(span) = pending.pop() {
            let middle = Some(span.middle());
            prover.normaliser.budget.spend(middle.iter().map(|x| 4 * poly.cost_at(x)).sum())?;
            match span.summands(&poly) {
                Some(summands) => pieces.push((span, summands)),
                None => pending
                    .extend([Span { low: middle.clone(), high: span.high }, Span { low: span.low, high: middle }]),
            }
        }
        Ok(pieces)
    }
}

/// That x lies outside the span, or the polynomial is positive.
pub(super) fn keeps_sign(prover: &mut Prover, poly: &Poly, x: Var, span: &Span) -> Search<Deduction> {
    let mut steps = Deduction::default();
    for (piece, summands) in span.pieces(prover, poly)? {
        // The kernel will multiply it out.
        prover.normaliser.budget.spend(8 * u64::from(poly.degree()).pow(3))?;
        let [above, below] = piece.distances(x);
        let [above, below] = [Product::of(prover, &above, Relation::Ge), Product::of(prover, &below, Relation::Gt)];
        let product = |x: Summand| above.pow(x.above).times(&below.pow(x.below)).scaled(&x.weight.into());
        let sum = summands.into_iter().map(product).chain([Product::of(prover, &-poly, Relation::Ge)]).collect();
        steps.absurd(prover, sum);
    }
    let clause = [span.outside(prover, x), vec![prover.normaliser.compare(poly.clone(), Relation::Gt)]].concat();
    Ok(steps.clause(prover, clause))
}
