//! The term of a sum, read as a sum of products: a weight, binomials, and powers.

use itertools::Itertools;

use super::choose;
use crate::algebra::{Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Series, Term};
use crate::methods::sums::hypergeometric::Part;
use crate::solver::{GaveUp, Prover, Search};

/// `slope` times the index, plus `offset`.
#[derive(Clone, PartialEq)]
pub(super) struct Line {
    pub slope: i64,
    pub offset: Poly,
}

impl Line {
    pub fn at(&self, index: &Poly) -> Poly {
        Poly::from(self.slope) * index + &self.offset
    }

    pub fn less(&self, other: &Self) -> Self {
        Self { slope: self.slope - other.slope, offset: &self.offset - &other.offset }
    }
}

pub(super) struct Power {
    pub base: Term,
    pub exponent: Line,
}

pub(super) struct Factors {
    /// A rational function of the index.
    pub weight: Quotient,
    /// The top and the lower index of each.
    pub binomials: Vec<(Line, Line)>,
    pub powers: Vec<Power>,
}

/// Factors with one binomial.
pub(super) struct Product {
    pub weight: Quotient,
    pub top: Line,
    pub lower: Line,
    pub powers: Vec<Power>,
}

/// The largest slope that is read.
const MAX_SLOPE: i64 = 12;

pub(super) fn read(prover: &mut Prover, series: &Series) -> Search<Vec<Factors>> {
    let (k, body) = (prover.variable(&series.index), prover.poly(&series.body)?);
    let body = prover.quotient(&body)?;
    let parts = Part::split(&body, |var| var != k && prover.atom_term(var).mentions(&series.index));
    let mut products = Vec::new();
    for part in &parts {
        products.push(
            factors(prover, series, part, k).ok_or_else(|| GaveUp::stuck("the term is not a binomial times powers"))?,
        );
    }
    if products.is_empty() { Err(GaveUp::stuck("the term is 0")) } else { Ok(products) }
}

fn factors(prover: &mut Prover, series: &Series, part: &Part, k: Var) -> Option<Factors> {
    let is_fixed = |poly: &Poly| !prover.term(poly).mentions(&series.index);
    let line = |poly: &Poly| {
        let mut coefficients = poly.coefficients_in(k).into_iter();
        let offset = coefficients.next().unwrap_or_default();
        let slope = coefficients.next().map_or(Some(0), |slope| slope.to_i64())?;
        let is_small = (-MAX_SLOPE..=MAX_SLOPE).contains(&slope);
        (coefficients.next().is_none() && is_fixed(&offset) && is_small).then_some(Line { slope, offset })
    };
    let (mut binomials, mut powers, weight) = (Vec::new(), Vec::new(), part.coefficient.clone());
    for &(var, times) in &part.kernel {
        match prover.atom(var) {
            Atom::Call(Builtin::Binomial, x) if (1..=2).contains(&times) => {
                binomials.extend(vec![(line(&x[0])?, line(&x[1])?); times as usize]);
            }
            Atom::Power { base, exponent } if is_fixed(base) => {
                powers.push(Power { base: prover.term(base), exponent: line(&(exponent * Poly::from(times)))? });
            }
            _ => return None,
        }
    }
    if !weight.variables().into_iter().all(|var| var == k || is_fixed(&var.into())) {
        return None;
    }
    Some(Factors { weight, binomials, powers })
}

impl Factors {
    pub fn product(self, prover: &mut Prover) -> Option<Product> {
        let Self { mut weight, mut binomials, powers } = self;
        binomials.sort_by_key(|(top, _)| top.slope != 0);
        let (top, lower) = match &binomials[..] {
            // Trinomial revision: binomial(n, j) binomial(j, m) = binomial(n, m) binomial(n - m, j - m).
            [(n, j), (same, m)] if same == j && n.slope == 0 && m.slope == 0 => {
                let factor = choose(prover.term(&n.offset), prover.term(&m.offset));
                weight = weight * Quotient::from(prover.poly(&factor).ok()?);
                (n.less(m), j.less(m))
            }
            _ => binomials.into_iter().exactly_one().ok()?,
        };
        Some(Product { weight, top, lower, powers })
    }
}

impl Product {
    /// The product of the powers, with the given term for the index.
    pub fn powers_at(&self, prover: &Prover, index: &Poly) -> Term {
        Term::mul_all(self.powers.iter().map(|x| power(prover, &x.base, &x.exponent.at(index))))
    }
}

/// A power, written without what is plainly 1.
pub(super) fn power(prover: &Prover, base: &Term, exponent: &Poly) -> Term {
    if base.is_one() || exponent.is_zero() { 1.into() } else { base.pow(prover.term(exponent)) }
}
