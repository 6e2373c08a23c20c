//! What a person is shown of a game in progress.

use crate::solver::working::Prose;

/// Words with mathematics among them. They display as plain text, in lines for a terminal.
#[derive(Clone, Debug)]
pub struct Words(pub(crate) Prose);

/// A legal move.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Move {
    /// What to give to `Match::make`.
    pub typed: String,
    /// The coordinates that it changes, or the part of a sum that it is made in.
    pub within: Words,
    /// Where it leads.
    pub target: Words,
}

/// A number of the position that moves can change.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pile {
    /// Its coordinate, or its part of a sum.
    pub name: Words,
    /// In decimal digits.
    pub size: String,
}
