//! Integer forms that a system of comparisons keeps bounded. Splitting on these ends, where
//! splitting on single unknowns can walk along an unbounded strip for ever.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::simplex::Simplex;
use crate::algebra::{Monomial, Number, Ordered, Poly, Rational};
use crate::kernel::{Budget, Limit, Sign, Signed};

/// What is assumed of a strip whose two sides are not written out.
const USUAL_WIDTH: i64 = 100;

/// The parts, without constant term, of the constraints that are bounded on both sides; equations first.
fn bounded_parts(constraints: &[&Signed], budget: &mut Budget) -> Result<Vec<Poly>, Limit> {
    let mut cone = Simplex::default();
    let (mut bounded, mut doubtful) = (Vec::new(), Vec::new());
    // Between two parallel constraints lie this many values. Narrow strips have the fewest cases.
    let width = |Signed { poly, .. }: &&&Signed| {
        let unit =
            |poly: &Poly| poly.scale(&Number::from((poly - Poly::from(poly.constant_term())).content().inverse()));
        let gap = constraints.iter().filter_map(|other| (unit(poly) + unit(&other.poly)).as_constant()).min();
        gap.unwrap_or(USUAL_WIDTH.into())
    };
    for Signed { poly, sign } in constraints.iter().ordered_by(width) {
        let part = poly - Poly::from(poly.constant_term());
        let sign = if *sign == Sign::Zero { Sign::Zero } else { Sign::NonNegative };
        // The origin is in the cone, so this cannot fail.
        let _ = cone.assert(&Signed { poly: part.clone(), sign }, 0);
        if sign == Sign::Zero { &mut bounded } else { &mut doubtful }.push(part);
    }
    loop {
        let (mark, total) = (cone.mark(), doubtful.iter().cloned().sum::<Poly>());
        let grows = Signed { poly: &total - Poly::one(), sign: Sign::NonNegative };
        if total.is_zero() || cone.assert(&grows, 0).is_err() || cone.solve(budget)?.is_some() {
            bounded.extend(doubtful);
            return Ok(bounded);
        }
        let direction = cone.model();
        doubtful.retain(|part| direction.value(part).is_zero());
        cone.undo(mark);
    }
}

/// A monomial times a square root, or times 1.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Column {
    /// Such columns sort last, and are eliminated.
    is_unwanted: bool,
    monomial: Monomial,
    radicand: Rational,
}

type Row = BTreeMap<Column, Rational>;

/// The combinations of `parts` that have rational coefficients and only integer monomials.
fn rational_rows(parts: &[Poly], is_integral: impl Fn(&Monomial) -> bool) -> Vec<Row> {
    let surds = parts.iter().flat_map(|part| part.terms()).flat_map(|(_, c)| c.surds());
    let roots = surds.map(|surd| &surd.radicand).unique().filter_map(Number::sqrt).collect_vec();
    let (mut pivots, mut rows) = (BTreeMap::<Column, Row>::new(), Vec::new());
    for part in
        parts.iter().flat_map(|part| std::iter::once(part.clone()).chain(roots.iter().map(|root| part.scale(root))))
    {
        let mut row = Row::new();
        for (monomial, c) in part.terms() {
            let surds = c.surds().iter().map(|surd| (surd.radicand.clone(), surd.coefficient.clone()));
            for (radicand, entry) in surds.chain([(Rational::ONE, c.rational_part().clone())]) {
                row.insert(
                    Column {
                        is_unwanted: !radicand.is_one() || !is_integral(monomial),
                        monomial: monomial.clone(),
                        radicand,
                    },
                    entry,
                );
            }
        }
        loop {
            row.retain(|_, entry| !entry.is_zero());
            let Some((column, entry)) = row.last_key_value().map(|(column, entry)| (column.clone(), entry.clone()))
            else {
                break;
            };
            let Some(pivot) = pivots.get(&column) else {
                if column.is_unwanted {
                    drop(pivots.insert(column, row))
                } else {
                    rows.push(row)
                }
                break;
            };
            let factor = entry / &pivot[&column];
            for (column, entry) in pivot {
                let sum = row.entry(column.clone()).or_insert(Rational::ZERO);
                *sum = &*sum - entry * &factor;
            }
        }
    }
    rows
}

/// A basis of the bounded integer forms, by Hermite's column operations. Each is determined by
/// those before it and by one more constraint, and equations come first.
pub(in crate::solver) fn bounded_forms(
    constraints: &[&Signed],
    is_integral: impl Fn(&Monomial) -> bool,
    budget: &mut Budget,
) -> Result<Vec<Poly>, Limit> {
    let sparse = rational_rows(&bounded_parts(constraints, budget)?, is_integral);
    let columns = sparse.iter().flat_map(Row::keys).sorted().dedup().collect_vec();
    let entry = |row: &Row, column| row.get(column).cloned().unwrap_or(Rational::ZERO);
    let mut rows =
        sparse.iter().map(|row| columns.iter().map(|&column| entry(row, column)).collect_vec()).collect_vec();
    let mut basis = columns.iter().map(|column| Poly::term(column.monomial.clone(), Number::one())).collect_vec();
    let (mut free, mut forms) = ((0..columns.len()).collect_vec(), Vec::new());
    for row in 0..rows.len() {
        loop {
            let size = rows[row].iter().map(|entry| entry.bits() / 14).max().unwrap_or(0);
            budget.spend((rows.len() * columns.len()) as u64 * (1 + size * size))?;
            let used = free.iter().copied().filter(|&column| !rows[row][column].is_zero());
            let used = used.ordered_by(|&column| rows[row][column].abs()).collect_vec();
            let Some((&least, others)) = used.split_first() else { break };
            if others.is_empty() {
                free.retain(|&column| column != least);
                forms.push(basis[least].clone());
            }
            for &other in others {
                let times = (&rows[row][other] / &rows[row][least] + Rational::from(2).inverse()).floor();
                rows.iter_mut().for_each(|row| row[other] = &row[other] - &times * &row[least]);
                basis[least] = &basis[least] + basis[other].scale(&times.into());
            }
        }
    }
    Ok(forms)
}
