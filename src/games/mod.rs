//! Impartial games: finding the losing positions from the rules, and proving it.

mod compiled;
mod guess;
mod measure;
mod moves;
pub(crate) mod strategy;
mod table;
mod witness;
