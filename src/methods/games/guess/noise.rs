//! Whether a guess that was not proved is worth showing.

use itertools::Itertools;

use crate::kernel::{Budget, Point};
use crate::logic::Formula;
use crate::methods::games::table::{Row, Table};
use crate::solver::Context;

/// A condition with no more parts than this does not fit a table by chance.
const SHORT: usize = 2;
/// About so many further positions of each outcome are tried.
const TRIALS: usize = 500;

/// A long condition may only restate the table, so it must also fit positions that it was not made from.
pub(crate) fn is_credible(context: Context, table: &Table, guess: &Formula) -> bool {
    if table.complete || guess.literals().len() <= SHORT {
        return true;
    }
    let (Some(rules), Ok(larger)) = (context.theory.rules(&table.game), table.enlarged(context)) else { return false };
    let mut evaluator = context.evaluator(Budget::KERNEL);
    let fits = |row: &&Row| {
        let point: Point = rules.game.coordinates.iter().cloned().zip(row.position.iter().map(|&x| x.into())).collect();
        evaluator.holds(guess, &point).is_ok_and(|holds| holds == row.losing)
    };
    let outcomes = [true, false].map(|losing| larger.rows.iter().filter(|row| row.losing == losing).collect_vec());
    outcomes.iter().flat_map(|rows| rows.iter().step_by((rows.len() / TRIALS) | 1)).all(fits)
}
