//! Guesses at a natural number that every move lowers.

use itertools::Itertools;

use super::table::Table;
use crate::kernel::Rules;
use crate::syntax::{Builtin, Term};

const WEIGHTS: [i64; 12] = [0, 1, -1, 2, -2, 3, 4, 5, 6, 8, 12, 20];

/// Measures that every move of the table lowers, simplest first.
pub(super) fn candidates(rules: &Rules, table: &Table) -> Vec<Term> {
    let coordinates = rules.coordinates();
    let moves = table.rows.iter().flat_map(|row| row.options.iter().map(move |option| (&row.position, &option.target)));
    let drops =
        moves.clone().map(|(from, to)| from.iter().zip(to).map(|(a, b)| a - b).collect_vec()).unique().collect_vec();
    let value = |weights: &[i64], point: &[i64]| {
        weights.iter().zip(point).map(|(&w, &x)| i128::from(w) * i128::from(x)).sum::<i128>()
    };
    let pool = &WEIGHTS[..if coordinates.len() > 3 { 4 } else { WEIGHTS.len() }];
    let choices = table.fixed.iter().map(|fixed| if fixed.is_some() { &WEIGHTS[..1] } else { pool }.iter().copied());
    let lowered = choices
        .multi_cartesian_product()
        .take(5000)
        .filter(|weights| drops.iter().all(|drop| value(weights, drop) > 0));
    let with_constant = lowered.map(|weights| {
        let least = table.rows.iter().map(|row| value(&weights, &row.position)).min().unwrap_or(0);
        (weights, -least.min(0))
    });
    // A large constant is more often an accident of the table's size than a fact about the game.
    let size = |(weights, constant): &(Vec<i64>, i128)| (*constant > 0, weights.iter().map(|w| w.abs()).sum::<i64>());
    let linear = with_constant.sorted_by_key(size).take(4).map(|(weights, constant)| {
        let parts = weights.iter().zip(&coordinates).filter(|(weight, _)| **weight != 0).map(|(&weight, name)| {
            let size = Term::from(weight.abs()) * name;
            if weight < 0 { -size } else { size }
        });
        let parts = parts.chain([num_bigint::BigInt::from(constant).into()]);
        Term::add_all(parts.sorted_by_key(|part| matches!(part, Term::Neg(_))))
    });
    let largest = |point: &[i64]| point.iter().copied().max();
    let greatest = coordinates.iter().cloned().reduce(|a, b| Term::call(Builtin::Max, [a, b]));
    linear.chain(greatest.filter(|_| moves.clone().all(|(from, to)| largest(to) < largest(from)))).collect()
}
