//! Comparisons as a person arranges them.

use super::Prover;
use crate::algebra::{Number, Poly};
use crate::kernel::{Node, Prop, Sign};
use crate::logic::{Formula, Relation, Term};

impl Sign {
    /// How a quantity of this sign compares with 0.
    pub fn relation(self) -> Relation {
        match self {
            Self::Zero => Relation::Eq,
            Self::Positive => Relation::Gt,
            Self::NonNegative => Relation::Ge,
            Self::NonZero | Self::Unknown => Relation::Ne,
        }
    }
}

impl Prover<'_> {
    /// `poly` compared with 0, with its unknowns on the left and its number on the right.
    pub fn collected(&self, poly: &Poly, relation: Relation) -> Formula {
        let (constant, is_minus) = (poly.constant_term(), |(_, c): &&(_, Number)| c.sign().is_lt());
        let unknowns = poly - Poly::from(constant.clone());
        let highest = unknowns.terms().iter().filter(|(monomial, _)| monomial.degree() == poly.degree());
        if poly.degree() > 0 && highest.clone().all(|term| is_minus(&term)) {
            return self.collected(&-poly, relation.reversed());
        }
        let right: Poly = match poly.variables().len() {
            1 if unknowns.terms().len() > 1 => Poly::zero(),
            _ if constant.is_zero() => -unknowns.terms().iter().filter(is_minus).cloned().collect::<Poly>(),
            _ => (-constant).into(),
        };
        self.term(&(poly + &right)).compare(relation, self.term(&right))
    }

    /// The same with no common factor, and solved for its unknown if it is linear in one.
    pub fn arranged(&self, poly: &Poly, relation: Relation) -> Formula {
        let unit = match poly.degree() {
            0 => Number::one(),
            1 if poly.variables().len() == 1 => poly.leading_coefficient().abs(),
            _ => poly.content().into(),
        };
        self.collected(&poly.scale(&unit.inverse()), relation)
    }

    /// A formula that says the same as `prop`.
    pub fn arranged_prop(&self, prop: Prop) -> Formula {
        let positive = match (self.signed(prop), self.normaliser.node(prop)) {
            (Some(signed), _) => return self.arranged(&signed.poly, signed.sign.relation()),
            (_, Node::Integer(poly)) => self.over_denominator(poly).integer(),
            _ => return self.formula(prop),
        };
        if prop.is_negated() { !positive } else { positive }
    }

    /// Expanded, over the common denominator of its coefficients.
    pub fn over_denominator(&self, poly: &Poly) -> Term {
        match poly.terms() {
            [] | [_] => self.term(poly),
            _ => {
                let denominator = poly.content().denominator();
                self.term(&poly.scale(&denominator.clone().into())) / denominator
            }
        }
    }
}
