//! Impartial games: finding the losing positions from the rules, and proving it.

mod compiled;
mod guess;
mod moves;
mod table;
