//! Finds a natural number that every move lowers.

use itertools::Itertools;

use super::table::Table;
use crate::algebra::Ordered;
use crate::kernel::Rules;
use crate::logic::{Builtin, Term};
use crate::solver::Search;
use crate::solver::tidy::{minus_last, times};

const WEIGHTS: [i64; 12] = [0, 1, -1, 2, -2, 3, 4, 5, 6, 8, 12, 20];

/// The simplest measure that every move of the table lowers, and that `is_proved` accepts.
pub(super) fn find(
    rules: &Rules,
    table: &Table,
    mut is_proved: impl FnMut(&Term) -> Search<bool>,
) -> Search<Option<Term>> {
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
    // The constant must make up for every position that a move reaches, and the table may not hold them all.
    let with_constants = lowered.map(|weights| {
        let least = moves.clone().map(|(_, to)| value(&weights, to)).fold(0, i128::min);
        let ample = table.rows.iter().map(|row| value(&weights, &row.position)).fold(least, i128::min);
        (weights, -least, -ample)
    });
    let size =
        |(weights, least, _): &(Vec<i64>, i128, i128)| (*least > 0, weights.iter().map(|w| w.abs()).sum::<i64>());
    for (weights, mut low, mut high) in with_constants.ordered_by(size).take(4) {
        let measure = |constant: i128| {
            let parts = weights.iter().zip(&coordinates).map(|(&weight, name)| times(weight.into(), name.clone()));
            minus_last(Term::add_all(parts) + num_bigint::BigInt::from(constant))
        };
        if is_proved(&measure(low))? {
            return Ok(Some(measure(low)));
        }
        if low < high && is_proved(&measure(high))? {
            // The ample constant is an accident of the table's size; the least is a fact about the game.
            while low + 1 < high {
                let middle = low.midpoint(high);
                (low, high) = if is_proved(&measure(middle))? { (low, middle) } else { (middle, high) };
            }
            return Ok(Some(measure(high)));
        }
    }
    let largest = |point: &[i64]| point.iter().copied().max();
    match coordinates.into_iter().reduce(|a, b| Term::call(Builtin::Max, [a, b])) {
        Some(greatest) if moves.clone().all(|(from, to)| largest(to) < largest(from)) && is_proved(&greatest)? => {
            Ok(Some(greatest))
        }
        _ => Ok(None),
    }
}
