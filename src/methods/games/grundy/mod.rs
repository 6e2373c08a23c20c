//! Grundy values: claims about them, about sums of games, and about games whose moves split a position.

mod account;
mod claims;
pub(super) mod ending;
mod formulas;
mod laws;
mod options;
mod periods;
mod play;
mod rewrite;
mod solve;
mod tables;
mod valuer;

pub(crate) use claims::{derive, find, prove};
pub(crate) use formulas::by_symmetry;
pub(crate) use play::SumMatch;
pub(crate) use solve::solve;

use crate::logic::{Formula, Name, Position, Term};
use crate::solver::working::Derivation;
use crate::solver::{Context, Lemma};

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

/// Whether a formula needs Grundy values: it has one, or a sum, or a position of a game that splits.
pub(crate) fn applies(context: Context, formula: &Formula) -> bool {
    let splits = |position: &Position| context.theory.rules(&position.game).is_some_and(|rules| rules.game.splits());
    formula.contains(|term| term.as_grundy().is_some())
        || formula.all_literals().iter().any(|literal| matches!(literal, Formula::SumOutcome(..)))
        || formula.positions().iter().any(splits)
}
