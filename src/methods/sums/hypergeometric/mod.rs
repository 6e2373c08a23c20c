//! Hypergeometric terms: those in which each is a rational multiple of the one before.
//! `Reader` makes a term a rational function of a few atoms, `Part` sorts it by those atoms,
//! and `gosper` sums one part. Nothing here is proved.

pub(crate) mod gosper;
mod part;

pub(crate) use part::Part;

use std::collections::BTreeMap;

use crate::algebra::{Monomial, Poly, Quotient, Var, linear};

/// `poly` with `k + by` for `k`.
pub(crate) fn shift(poly: &Poly, k: Var, by: i64) -> Poly {
    poly.substitute(k, &(Poly::from(k) + Poly::from(by)))
}

/// `poly` as a polynomial in `variables`, whose coefficients are free of them.
pub(crate) fn collect(poly: &Poly, variables: &[Var]) -> BTreeMap<Monomial, Poly> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (monomial, c) in poly.terms() {
        let rest = variables.iter().fold(monomial.clone(), |rest, &var| rest.without(var));
        groups.entry(monomial.over(&rest).unwrap_or_default()).or_default().push((rest, c.clone()));
    }
    groups.into_iter().map(|(monomial, terms)| (monomial, terms.into_iter().collect())).collect()
}

/// Multiples of the `columns`, free of the `variables`, that add up to `target`. Earlier columns are preferred.
pub(crate) fn compare_coefficients(columns: &[Poly], target: &Poly, variables: &[Var]) -> Option<Vec<Quotient>> {
    let empty = vec![Poly::zero(); columns.len() + 1];
    let mut rows = BTreeMap::from([(Monomial::default(), empty.clone())]);
    for (place, column) in columns.iter().chain([target]).enumerate() {
        for (monomial, c) in collect(column, variables) {
            rows.entry(monomial).or_insert_with(|| empty.clone())[place] = c;
        }
    }
    linear::solve(rows.into_values().collect())
}

/// The sum of each multiple times its polynomial.
pub(crate) fn combine(multiples: &[Quotient], polys: &[Poly]) -> Quotient {
    multiples.iter().zip(polys).fold(Poly::zero().into(), |sum, (c, poly)| sum + c * Quotient::from(poly.clone()))
}
