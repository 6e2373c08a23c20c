//! A rational function, sorted by the powers of chosen atoms.

use itertools::Itertools;

use super::collect;
use crate::algebra::{Poly, Quotient, Var};

/// `coefficient` times a product of atoms, such as k^2/(k + 1) times 2^k/k!.
#[derive(Clone)]
pub(crate) struct Part {
    pub coefficient: Quotient,
    /// Atoms with exponents other than 0.
    pub kernel: Vec<(Var, i64)>,
}

impl Part {
    /// The parts that add up to `whole`. An atom within a sum in the denominator stays in the coefficients.
    pub fn split(whole: &Quotient, is_chosen: impl Fn(Var) -> bool) -> Vec<Self> {
        let chosen = whole.variables().into_iter().filter(|&var| is_chosen(var)).collect_vec();
        let least = |var| whole.denominator.terms().iter().map(|(m, _)| m.degree_in(var)).min().unwrap_or(0);
        let below = chosen.iter().fold(Poly::one(), |all, &var| all * Poly::from(var).pow(least(var)));
        let denominator = whole.denominator.divide(&below).unwrap_or_default();
        let parts = collect(&whole.numerator, &chosen).into_iter().filter_map(|(monomial, numerator)| {
            let powers = chosen.iter().map(|&var| (var, i64::from(monomial.degree_in(var)) - i64::from(least(var))));
            let kernel = powers.filter(|(_, exponent)| *exponent != 0).collect();
            Some(Self { coefficient: Quotient::new(numerator, denominator.clone())?, kernel })
        });
        parts.collect()
    }

    /// The product of those atoms of the kernel that pass `test`.
    pub fn product(&self, test: impl Fn(Var) -> bool) -> Quotient {
        let side = |sign: i64| {
            let powers = self.kernel.iter().filter(|(var, exponent)| test(*var) && exponent.signum() == sign);
            powers.fold(Poly::one(), |all, &(var, exponent)| all * Poly::from(var).pow(exponent.unsigned_abs() as u32))
        };
        Quotient { numerator: side(1), denominator: side(-1) }
    }

    pub fn value(&self) -> Quotient {
        &self.coefficient * self.product(|_| true)
    }
}
