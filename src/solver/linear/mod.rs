//! Linear recurrences with constant coefficients, which both sums and sequences come to.

pub(crate) mod equation;
pub(crate) mod exponential;
pub(crate) mod roots;
