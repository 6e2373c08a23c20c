//! Decimal bounds for a number that is written with roots. Nothing here is proved.

use rustc_hash::FxHashMap;

use super::atoms::{Radical, atoms};
use crate::algebra::{Number, Poly, Rational, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::Prover;

/// The numbers of decimal places that are tried in turn.
pub(super) const PLACES: [u32; 10] = [1, 2, 3, 4, 6, 9, 14, 24, 48, 96];

#[derive(Clone)]
pub(super) struct Interval {
    pub low: Number,
    pub high: Number,
}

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
    fn times(&self, other: &Self) -> Self {
        let mut ends =
            [&self.low * &other.low, &self.low * &other.high, &self.high * &other.low, &self.high * &other.high];
        ends.sort();
        let [low, _, _, high] = ends;
        Self { low, high }
    }

    /// The ends of the root of this order, rounded outwards.
    pub fn root(&self, order: u32, places: u32) -> Self {
        let low = if order.is_multiple_of(2) { self.low.clone().max(Number::zero()) } else { self.low.clone() };
        let high = root_below(&self.high.clone().max(low.clone()), order, places) + unit(places);
        Self { low: root_below(&low, order, places), high }
    }

    pub fn has_zero(&self) -> bool {
        self.low.sign().is_le() && self.high.sign().is_ge()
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
            let (low, high) = match (prover.atom(var), &inner[..], order) {
                (_, [.., x], Some(order)) => {
                    known.0.insert(var, x.root(order, places));
                    continue;
                }
                (Atom::Inverse(_), [x], _) if !x.has_zero() => (x.high.inverse(), x.low.inverse()),
                (Atom::Call(Builtin::Abs, _), [x], _) => {
                    (x.low.clone().max(-&x.high).max(Number::zero()), x.high.clone().max(-&x.low))
                }
                (Atom::Call(Builtin::Floor, _), [x], _) => (x.low.floor().into(), x.high.floor().into()),
                (Atom::Call(f @ (Builtin::Min | Builtin::Max), _), [x, y], _) => {
                    let pick = if *f == Builtin::Min { Number::min } else { Number::max };
                    (pick(x.low.clone(), y.low.clone()), pick(x.high.clone(), y.high.clone()))
                }
                _ => return None,
            };
            known.0.insert(var, Interval { low, high }.root(1, places));
        }
        Some(known)
    }

    pub fn of(&self, var: Var) -> &Interval {
        &self.0[&var]
    }

    pub fn bounds(&self, poly: &Poly) -> Interval {
        let mut sum = Interval { low: Number::zero(), high: Number::zero() };
        for (monomial, c) in poly.terms() {
            let factors = monomial.powers().iter().flat_map(|&(var, k)| (0..k).map(move |_| self.of(var)));
            let term = factors.fold(Interval { low: c.clone(), high: c.clone() }, |product, x| product.times(x));
            sum = Interval { low: sum.low + term.low, high: sum.high + term.high };
        }
        sum
    }
}
