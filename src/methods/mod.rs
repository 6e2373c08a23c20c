//! One folder for each class of problems. Each knows the solver, and none knows another.

pub(crate) mod boards;
pub(crate) mod exponentials;
pub(crate) mod games;
pub(crate) mod inequalities;
pub(crate) mod limits;
pub(crate) mod number_theory;
pub(crate) mod reals;
pub(crate) mod recurrences;
pub(crate) mod sequences;
pub(crate) mod stirling;
pub(crate) mod sums;
