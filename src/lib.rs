//! gnomon

mod algebra;
mod derivation;
mod kernel;
mod prover;
mod sums;
mod syntax;
