//! gnomon

mod algebra;
mod syntax;
