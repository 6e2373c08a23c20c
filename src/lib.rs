//! gnomon

mod algebra;
mod derivation;
mod kernel;
mod syntax;
