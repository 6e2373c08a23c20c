//! Rational functions.

use super::Poly;

/// In lowest terms, with a primitive denominator.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quotient {
    pub numerator: Poly,
    pub denominator: Poly,
}

impl Quotient {
    /// `None` if the denominator is zero.
    pub fn new(numerator: Poly, denominator: Poly) -> Option<Self> {
        if denominator.is_zero() {
            return None;
        }
        let common = if denominator.degree() == 0 { Poly::one() } else { numerator.gcd(&denominator) };
        let rest = denominator.divide(&common)?;
        let denominator = rest.primitive();
        let numerator = if common.degree() == 0 {
            numerator.scale(&common.constant_term().inverse())
        } else {
            numerator.divide(&common)?
        };
        Some(Self {
            numerator: numerator.scale(&(denominator.leading_coefficient() / rest.leading_coefficient())),
            denominator,
        })
    }
}
