//! Grundy values: claims about them, about sums of games, and about games whose moves split a position.

mod laws;
mod tables;

use crate::logic::{Formula, Name, Term};
use crate::solver::Lemma;
use crate::solver::working::Derivation;

/// The Grundy values of a game, with their proof.
pub(super) struct Valued {
    pub game: Name,
    /// A condition on the coordinates, such as a parameter's value.
    pub region: Formula,
    /// A closed form in the coordinates.
    pub formula: Term,
    /// At each position within the region, the Grundy value is the formula.
    pub lemma: Lemma,
    pub working: Derivation,
}
