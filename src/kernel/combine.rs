//! The arithmetic rule: a sum of multiples of comparisons whose sign is absurd.

use super::{Limit, Normaliser};
use crate::algebra::Poly;
use crate::logic::Relation;

/// What is known about the sign of a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Sign {
    Zero,
    Positive,
    NonNegative,
    NonZero,
    Unknown,
}

impl Sign {
    pub fn times(self, other: Self) -> Self {
        use Sign::*;
        match (self, other) {
            (Zero, _) | (_, Zero) => Zero,
            (Positive, sign) | (sign, Positive) => sign,
            _ if self == other => self,
            _ => Unknown,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        use Sign::*;
        match (self, other) {
            (Zero, sign) | (sign, Zero) => sign,
            (NonNegative, NonNegative) => NonNegative,
            (Positive | NonNegative, Positive | NonNegative) => Positive,
            _ => Unknown,
        }
    }
}

/// A polynomial together with what the hypotheses say of its sign.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Signed {
    pub poly: Poly,
    pub sign: Sign,
}

impl Signed {
    /// What it says that `difference`, left side minus right, stands in this relation to zero.
    pub fn comparison(difference: &Poly, relation: Relation) -> Self {
        let sign = match relation {
            Relation::Eq => Sign::Zero,
            Relation::Ne => Sign::NonZero,
            Relation::Gt | Relation::Lt => Sign::Positive,
            Relation::Ge | Relation::Le => Sign::NonNegative,
        };
        let reversed = matches!(relation, Relation::Lt | Relation::Le);
        Self { poly: if reversed { -difference } else { difference.clone() }, sign }
    }

    /// A multiplier, of which no hypothesis speaks.
    pub fn multiplier(poly: Poly) -> Self {
        let sign = match poly.as_constant().map(|c| c.sign()) {
            Some(order) if order.is_gt() => Sign::Positive,
            Some(order) if order.is_lt() => Sign::NonZero,
            _ => Sign::Unknown,
        };
        Self { poly, sign }
    }

    /// Whether the polynomial is a constant that lacks the sign.
    pub fn is_absurd(&self) -> bool {
        self.poly.as_constant().is_some_and(|c| match self.sign {
            Sign::Zero => !c.is_zero(),
            Sign::Positive => c.sign().is_le(),
            Sign::NonNegative => c.sign().is_lt(),
            Sign::NonZero => c.is_zero(),
            Sign::Unknown => false,
        })
    }
}

impl Normaliser<'_> {
    /// The sum of the products of each list of factors.
    pub(super) fn combine(&mut self, summands: &[Vec<Signed>]) -> Result<Signed, Limit> {
        let (mut products, mut total) = (Vec::new(), Sign::Zero);
        for factors in summands {
            products.push(factors.iter().try_fold(Poly::one(), |product, x| self.multiply(&product, &x.poly))?);
            total = total.plus(factors.iter().fold(Sign::Positive, |sign, x| sign.times(x.sign)));
        }
        Ok(Signed { poly: products.into_iter().sum(), sign: total })
    }
}
