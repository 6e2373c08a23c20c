//! gnomon

mod algebra;
mod derivation;
mod kernel;
mod prover;
mod syntax;
