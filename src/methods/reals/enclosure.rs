//! Decimal bounds for a number that is written with roots. Nothing here is proved.

use rustc_hash::FxHashMap;

use super::atoms::{Radical, atoms};
use crate::algebra::{Interval, Number, Poly, Rational, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::Prover;

/// The numbers of decimal places that are tried in turn.
pub(super) const PLACES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 24, 48, 96];

/// Bounds for each atom of a polynomial.
pub(super) struct Enclosure(FxHashMap<Var, Interval>);

pub(super) fn unit(places: u32) -> Number {
    Number::from(10).pow(places).inverse()
}

/// A terminating decimal, as a numeral.
pub(super) fn decimal(x: &Number) -> Term {
    let size = Term::Number(x.abs().rational_part().clone());
    if x.sign().is_lt() { -size } else { size }
}

/// The root to so many places, rounded down.
fn root_below(x: &Number, order: u32, places: u32) -> Number {
    let scaled = (x / unit(places * order)).floor().numerator();
    let root = scaled.nth_root(order);
    Number::from(Rational::from(if root.pow(order) > scaled { root - 1 } else { root })) * unit(places)
}

impl Interval {
    /// The ends of the root of this order, rounded outwards.
    pub fn root(&self, order: u32, places: u32) -> Self {
        let low = if order.is_multiple_of(2) { self.low.clone().max(Number::zero()) } else { self.low.clone() };
        let high = root_below(&self.high.clone().max(low.clone()), order, places) + unit(places);
        Self { low: root_below(&low, order, places), high }
    }

    /// Bounds for a polynomial with no variable.
    pub fn around(prover: &mut Prover, poly: &Poly, places: u32) -> Option<Self> {
        Some(Enclosure::new(prover, poly, places)?.bounds(poly))
    }
}

impl Enclosure {
    pub fn new(prover: &mut Prover, poly: &Poly, places: u32) -> Option<Self> {
        let mut known = Self(FxHashMap::default());
        for var in atoms(prover, poly) {
            let inner = Vec::from_iter(prover.atom(var).arguments().into_iter().map(|x| known.bounds(x)));
            let order = Radical::of(prover, var).map(|radical| radical.order);
            let work = u64::from(places * order.unwrap_or(1) + 20) * (poly.terms().len() as u64 + 10);
            prover.normaliser.budget.spend(work * u64::from(poly.degree())).ok()?;
            let bounds = match (prover.atom(var), &inner[..], order) {
                (_, [.., x], Some(order)) => {
                    known.0.insert(var, x.root(order, places));
                    continue;
                }
                (Atom::Inverse(_), [x], _) => x.inverse()?,
                (Atom::Call(Builtin::Abs, _), [x], _) => x.abs(),
                (Atom::Call(Builtin::Floor, _), [x], _) => x.with(x, |end, _| end.floor().into()),
                (Atom::Call(Builtin::Min, _), [x, y], _) => x.with(y, Number::min),
                (Atom::Call(Builtin::Max, _), [x, y], _) => x.with(y, Number::max),
                _ => return None,
            };
            known.0.insert(var, bounds.root(1, places));
        }
        Some(known)
    }

    pub fn of(&self, var: Var) -> &Interval {
        &self.0[&var]
    }

    pub fn bounds(&self, poly: &Poly) -> Interval {
        let mut sum = Interval::from(Number::zero());
        for (monomial, c) in poly.terms() {
            let factors = monomial.powers().iter().flat_map(|&(var, k)| (0..k).map(move |_| self.of(var)));
            sum = sum + factors.fold(Interval::from(c.clone()), |product, x| product * x);
        }
        sum
    }
}
