//! The algebra of shifts: how f(n + c) stands to f(n).
//!
//! Atoms such as (n + 2)!, n! and (n - 1)! form a family: their arguments differ by integers. This file finds the
//! families. `laws` writes one member in terms of another, and has the lemma for each step. `Reader` reduces a term to
//! one member of each family, with no proof, and `pointwise` proves an equation by doing so.

mod laws;
pub(crate) mod pointwise;
mod reader;
mod relations;
#[cfg(test)]
mod tests;

pub(crate) use reader::Reader;

use crate::algebra::Poly;
use crate::kernel::Atom;

/// Members that lie further apart are usually treated as unrelated.
pub(crate) const MAX_GAP: i64 = 64;

/// `to - from`, if that is an integer of at most this size.
pub(crate) fn gap(from: &Poly, to: &Poly, reach: i64) -> Option<i64> {
    (to - from).to_i64().filter(|gap| (-reach..=reach).contains(gap))
}

/// Within a family, the gap of each argument of a function, of the exponent of a power, or of the end of a series.
pub(crate) fn gaps(from: &Atom, to: &Atom, reach: i64) -> Option<Vec<i64>> {
    let each = |from: &[Poly], to: &[Poly]| from.iter().zip(to).map(|(from, to)| gap(from, to, reach)).collect();
    match (from, to) {
        (Atom::Call(f, from), Atom::Call(g, to)) if f == g => each(from, to),
        (Atom::Apply(f, from), Atom::Apply(g, to)) if f == g => each(from, to),
        (Atom::Power { base: a, exponent: from }, Atom::Power { base: b, exponent: to }) if a == b => {
            Some(vec![gap(from, to, reach)?])
        }
        (Atom::Series { fold, body, low, high, .. }, Atom::Series { fold: f, body: b, low: l, high: to, .. })
            if (fold, body, low) == (f, b, l) =>
        {
            Some(vec![gap(high, to, reach)?])
        }
        _ => None,
    }
}
