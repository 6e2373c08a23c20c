//! Linear recurrences with constant or polynomial coefficients, which both sums and sequences come to.

pub(crate) mod equation;
pub(crate) mod exponential;
pub(crate) mod guess;
pub(crate) mod operator;
pub(crate) mod roots;
pub(crate) mod varying;
