//! Guesses the condition that holds at the losing positions of a table.

use super::table::Table;
use crate::prover::Context;
use crate::syntax::Formula;

/// Conditions that agree with the whole table, best first.
pub(crate) fn conditions(_context: Context, table: &Table) -> Vec<Formula> {
    [true, false]
        .into_iter()
        .filter(|&all| table.rows.iter().all(|row| row.losing == all))
        .map(Formula::Truth)
        .collect()
}
