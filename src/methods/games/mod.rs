//! Impartial games: finding the losing positions from the rules, and proving it.

pub(crate) mod amounts;
mod boundary;
mod claim;
mod compiled;
mod conditions;
mod counterexample;
mod exceptions;
mod explain;
pub(crate) mod grundy;
mod guess;
mod measure;
mod moves;
mod nim;
mod oracle;
mod play;
mod power_moves;
pub(crate) mod quantified;
mod refutation;
pub(crate) mod shown;
mod solve;
mod specialise;
pub(crate) mod strategy;
mod table;
mod witness;

pub(crate) use claim::{claimed_condition, is_about_a_game, prove};
pub(crate) use grundy::by_symmetry;
pub(crate) use play::{Contest, contest};
pub(crate) use solve::solve;
pub(crate) use specialise::position_range;
