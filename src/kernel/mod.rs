//! The trusted checker. It imports nothing of the search or the output.

mod axioms;
mod board;
mod budget;
mod builtins;
mod certificate;
mod check;
mod combine;
mod defined;
mod definitions;
mod derivative;
mod enumerate;
mod evaluate;
mod facts;
mod faults;
mod game;
mod goal;
mod grundy;
mod logarithm;
mod logic;
mod modular;
mod normal;
mod quantifiers;
mod sequences;
#[cfg(test)]
mod tests;
mod theory;

pub(crate) use axioms::*;
pub(crate) use budget::*;
pub(crate) use builtins::*;
pub(crate) use certificate::*;
pub(crate) use check::*;
pub(crate) use combine::*;
pub(crate) use definitions::*;
pub(crate) use evaluate::*;
pub(crate) use facts::*;
pub(crate) use game::*;
pub(crate) use goal::*;
pub(crate) use grundy::*;
pub(crate) use logic::*;
pub(crate) use normal::*;
pub(crate) use sequences::*;
pub(crate) use theory::*;
