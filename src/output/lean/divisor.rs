//! Divisors with the proofs of the normal forms of their inverses.

use itertools::Itertools;
use num_bigint::BigInt;

use super::normal::{Normal, Reflector};
use super::script::{Expr, apply};
use super::table::number;
use super::{Exported, Obstacle};
use crate::algebra::{Number, Poly};
use crate::kernel::Atom;
use crate::logic::Term;

fn constant_divisor(c: &Number) -> Expr {
    apply!("Divisor.number", number(c), number(&if c.is_zero() { c.clone() } else { c.inverse() }))
}

impl Reflector<'_> {
    /// The cases are those of the kernel's `inverse`.
    pub fn divisor(&mut self, term: &Term) -> Exported<Expr> {
        match term {
            Term::Mul(factors) => {
                let factors: Vec<_> = factors.iter().map(|factor| self.divisor(factor)).try_collect()?;
                return factors.into_iter().reduce(|a, b| apply!("Divisor.mul", a, b)).ok_or(Obstacle::Unmatched);
            }
            Term::Neg(x) => return Ok(apply!("Divisor.neg", self.divisor(x)?)),
            Term::Div(a, b) => return Ok(apply!("Divisor.div", self.divisor(a)?, self.divisor(b)?)),
            Term::Pow(base, exponent) => {
                let exponent = self.term(exponent)?;
                if let (Some(k), None) = (exponent.poly.to_i64(), self.term(base)?.poly.as_constant()) {
                    return Ok(apply!("Divisor.pow", self.divisor(base)?, exponent.expr, BigInt::from(k)));
                }
            }
            _ => {}
        }
        let Normal { expr, poly, .. } = self.term(term)?;
        let like = match poly.terms() {
            [] => constant_divisor(&Number::zero()),
            [(monomial, c)] => monomial.powers().iter().fold(constant_divisor(c), |product, &(var, k)| {
                let factor = match self.table.normaliser.atom(var).clone() {
                    Atom::Inverse(denominator) => apply!("Divisor.flip", self.denominator(denominator)),
                    _ => self.denominator(var.into()),
                };
                apply!("Divisor.mul", product, apply!("Divisor.raise", factor, k as usize))
            }),
            _ => {
                let scale = self.table.normaliser.poly(&(Term::from(1) / term))?.leading_coefficient();
                apply!("Divisor.mul", constant_divisor(&scale.inverse()), self.denominator(poly.scale(&scale)))
            }
        };
        Ok(apply!("Divisor.like", expr, like))
    }

    fn denominator(&mut self, poly: Poly) -> Expr {
        apply!("Divisor.atom", self.table.poly(&poly), self.table.atom(Atom::Inverse(poly)))
    }
}
