//! The terms that are decided here, and the algebra that takes a root out of a polynomial.

use itertools::Itertools;
use num_integer::Integer;

use crate::algebra::{Monomial, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::{Lemma, Prover, Search};

const MAX_ORDER: i64 = 200;

/// The atoms of a polynomial with those inside them, innermost first.
pub(super) fn atoms(prover: &Prover, poly: &Poly) -> Vec<Var> {
    let mut found = poly.variables();
    let mut place = 0;
    while let Some(&var) = found.get(place) {
        let inner = prover.atom(var).arguments().into_iter().flat_map(Poly::variables);
        found = found.into_iter().chain(inner).unique().collect();
        place += 1;
    }
    found.sort_unstable();
    found
}

/// Whether it is built from numbers and `x` by arithmetic, roots and cases.
pub(super) fn is_algebraic(prover: &Prover, poly: &Poly, x: Option<Var>) -> bool {
    atoms(prover, poly).into_iter().all(|var| match prover.atom(var) {
        Atom::Inverse(_) | Atom::If { .. } | Atom::Call(Builtin::Abs | Builtin::Min | Builtin::Max, _) => true,
        Atom::Call(Builtin::Floor, _) => is_closed(prover, &var.into()),
        _ => Some(var) == x || Radical::of(prover, var).is_some(),
    })
}

pub(super) fn is_closed(prover: &Prover, poly: &Poly) -> bool {
    !atoms(prover, poly).into_iter().any(|var| matches!(prover.atom(var), Atom::Variable(_) | Atom::If { .. }))
}

/// The roots in a polynomial, innermost first.
pub(super) fn radicals(prover: &Prover, poly: &Poly) -> Vec<Radical> {
    atoms(prover, poly).into_iter().filter_map(|var| Radical::of(prover, var)).collect()
}

/// The same value, with no root raised to its own order or beyond.
pub(super) fn reduced(prover: &mut Prover, poly: &Poly) -> Search<Poly> {
    radicals(prover, poly).iter().rev().try_fold(poly.clone(), |poly, radical| radical.reduce(prover, &poly))
}

pub(super) fn root(order: u32, radicand: Term) -> Term {
    match order {
        1 => radicand,
        2 => Term::call(Builtin::Sqrt, [radicand]),
        _ => Term::call(Builtin::Root, [i64::from(order).into(), radicand]),
    }
}

pub(super) fn power(prover: &mut Prover, base: &Poly, exponent: u32) -> Search<Poly> {
    Ok((0..exponent).try_fold(Poly::one(), |power, _| prover.normaliser.multiply(&power, base))?)
}

#[derive(Clone)]
pub(super) struct Radical {
    pub var: Var,
    pub order: u32,
    pub radicand: Poly,
}

/// A polynomial as a sum of parts, each of whose `prime`-th powers has less of a root in it.
pub(super) struct Parts {
    pub prime: u32,
    pub parts: Vec<Poly>,
}

impl Radical {
    pub fn of(prover: &Prover, var: Var) -> Option<Self> {
        let (order, radicand) = match prover.atom(var) {
            Atom::Call(Builtin::Sqrt, x) => (2, &x[0]),
            Atom::Call(Builtin::Root, x) => (x[0].to_i64().filter(|n| (1..=MAX_ORDER).contains(n))?, &x[1]),
            _ => return None,
        };
        Some(Self { var, order: order as u32, radicand: radicand.clone() })
    }

    /// The last root to be taken in a polynomial, leaving aside what stands inside other atoms.
    pub fn outermost(prover: &Prover, poly: &Poly) -> Option<Self> {
        poly.variables().into_iter().rev().find_map(|var| Self::of(prover, var))
    }

    /// The one to work on: any that is raised to its order, and otherwise the outermost.
    pub fn next(prover: &Prover, poly: &Poly) -> Option<Self> {
        let all = poly.variables().into_iter().filter_map(|var| Self::of(prover, var));
        all.max_by_key(|radical| poly.degree_in(radical.var) >= radical.order)
    }

    pub fn fact(&self, prover: &mut Prover) -> Search<Lemma> {
        let x = ("x", prover.term(&self.radicand));
        match prover.atom(self.var) {
            Atom::Call(Builtin::Sqrt, _) => prover.fact("sqrt", [x]),
            _ => prover.fact("root", [("n", i64::from(self.order).into()), x]),
        }
    }

    /// What is 0 wherever the root has a value.
    pub fn equation(&self) -> Poly {
        Poly::from(self.var).pow(self.order) - &self.radicand
    }

    pub fn reduce(&self, prover: &mut Prover, poly: &Poly) -> Search<Poly> {
        let mut sum = Poly::zero();
        for chunk in poly.coefficients_in(self.var).chunks(self.order as usize).rev() {
            sum = prover.normaliser.multiply(&sum, &self.radicand)? + Poly::from_coefficients(self.var, chunk);
        }
        Ok(sum)
    }

    /// The greatest power of the root that divides a polynomial, and the quotient.
    pub fn factor_out(&self, poly: &Poly) -> (u32, Poly) {
        let least = poly.terms().iter().map(|(monomial, _)| monomial.degree_in(self.var)).min().unwrap_or(0);
        let divisor = Monomial::power(self.var, least);
        (least, poly.terms().iter().filter_map(|(monomial, c)| Some((monomial.over(&divisor)?, c.clone()))).collect())
    }

    /// For a reduced polynomial that the root does not divide. There are two parts, or three for a cube.
    pub fn parts(&self, poly: &Poly) -> Option<Parts> {
        let exponent = |monomial: &Monomial| monomial.degree_in(self.var);
        let unit = poly.terms().iter().fold(self.order, |unit, (monomial, _)| unit.gcd(&exponent(monomial)));
        let primes = (2..=self.order).filter(|p| (self.order / unit).is_multiple_of(*p) && (2..*p).all(|d| p % d != 0));
        let by_class = |prime| {
            let class = |k| poly.terms().iter().filter(|(m, _)| exponent(m) / unit % prime == k).cloned().collect();
            Parts { prime, parts: (0..prime).rev().map(class).filter(|part: &Poly| !part.is_zero()).collect() }
        };
        primes.map(by_class).find(|split| split.parts.len() == 2 || split.prime == 3)
    }
}

impl Parts {
    /// u^p - (-v)^p for two parts, and u^3 + v^3 + w^3 - 3uvw for three. Their sum divides it.
    pub fn norm(&self, prover: &mut Prover) -> Search<Poly> {
        if let [u, v] = &self.parts[..] {
            return Ok(power(prover, u, self.prime)? - power(prover, &-v, self.prime)?);
        }
        let (mut cubes, mut product) = (Poly::zero(), Poly::from(3));
        for part in &self.parts {
            cubes = cubes + power(prover, part, 3)?;
            product = prover.normaliser.multiply(&product, part)?;
        }
        Ok(cubes - product)
    }
}
