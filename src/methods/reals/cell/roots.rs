//! The sign of a polynomial with a root in it, from those of its powers or from bounds.

use super::super::atoms::{Parts, Radical, is_closed, power};
use super::super::simplify::dependence;
use super::{Cell, Sign, size, times};
use crate::algebra::{Interval, Number, Poly, Var};
use crate::logic::Relation;
use crate::solver::Product;
use crate::solver::enclosure::{Enclosure, PLACES};
use itertools::Itertools;
use std::cmp::Ordering::{self, Equal, Greater, Less};

impl Cell<'_, '_> {
    pub(super) fn without_root(&mut self, poly: &Poly, radical: &Radical) -> Sign {
        if !known!(self.holds(&radical.radicand, Relation::Ge)?) && radical.order.is_multiple_of(2) {
            return Ok(None);
        }
        self.steps.cite(&radical.fact(self.prover)?);
        let (root, (exponent, rest)) = (Poly::from(radical.var), radical.factor_out(poly));
        if poly.degree_in(radical.var) >= radical.order {
            let simpler = radical.reduce(self.prover, poly)?;
            return self.transfer(poly, &Poly::one(), &simpler, &radical.equation());
        }
        if *poly == root {
            return self.of_root(radical);
        }
        if exponent > 0 {
            let own = known!(self.sign(&root)?);
            let other = if own.is_eq() { Equal } else { known!(self.sign(&rest)?) };
            let product = match (own, other) {
                (Equal, _) => self.size(&root, Equal).scaled(&(root.pow(exponent - 1) * &rest)),
                (_, Equal) => self.size(&rest, Equal).scaled(&root.pow(exponent)),
                _ => self.size(&root, own).pow(exponent).times(&self.size(&rest, other)),
            };
            return self.settle(poly, (0..exponent).fold(other, |sign, _| times(sign, own)), vec![product]);
        }
        // A bound for one root is proved by raising it to a power.
        let is_bound = poly.terms().len() == 2 && poly.degree() == 1 && poly.variables().len() == 1;
        if !is_bound
            && is_closed(self.prover, poly)
            && let Some(sign) = self.by_bounds(poly)?
        {
            return Ok(Some(sign));
        }
        if poly.terms().len() > 2
            && let Some(value) = dependence(self.prover, poly, radical)
            && let zero = root - &value
            && self.sign(&zero)? == Some(Equal)
        {
            let simpler = self.substitute(poly, radical.var, &value)?;
            return self.transfer(poly, &Poly::one(), &simpler, &zero);
        }
        let split = known!(radical.parts(poly));
        if split.parts.len() == 2 { self.by_powers(poly, &split) } else { self.by_cubes(poly, &split) }
    }

    /// A root has the sign of its radicand.
    fn of_root(&mut self, radical: &Radical) -> Sign {
        let (root, sign) = (Poly::from(radical.var), known!(self.sign(&radical.radicand)?));
        let power = match sign {
            Less => return Ok(Some(Less)),
            Equal => Product::of(self.prover, &root, Relation::Ne).pow(radical.order).scaled(&(-1).into()),
            Greater => {
                let lower = Product::of(self.prover, &root, Relation::Ge).pow(radical.order - 1);
                lower.times(&Product::of(self.prover, &-root, Relation::Ge))
            }
        };
        let sum = vec![power, self.size(&radical.equation(), Equal), self.size(&radical.radicand, sign)];
        self.steps.absurd(self.prover, sum);
        Ok(Some(sign))
    }

    /// Of two parts with opposite signs, the one with the greater power wins.
    fn by_powers(&mut self, poly: &Poly, split: &Parts) -> Sign {
        let (u, v, prime) = (&split.parts[0], &split.parts[1], split.prime);
        let (first, second) = (known!(self.sign(u)?), known!(self.sign(v)?));
        if times(first, second).is_ge() {
            let sign = first.then(second);
            let mut part = |part: &Poly, own: Ordering| self.size(&size(part, sign), times(own, own));
            let sum = vec![part(u, first), part(v, second)];
            return self.settle(poly, sign, sum);
        }
        let (mut cofactor, mut sum) = (Poly::zero(), Vec::new());
        for k in 0..prime {
            let powers = [power(self.prover, u, prime - 1 - k)?, power(self.prover, &-v, k)?];
            cofactor = cofactor + self.prover.normaliser.multiply(&powers[0], &powers[1])?;
            sum.push(self.size(u, first).pow(prime - 1 - k).times(&self.size(v, second).pow(k)));
        }
        self.settle(&cofactor, if prime == 2 { first } else { Greater }, sum)?;
        let norm = split.norm(self.prover)?;
        self.transfer(poly, &cofactor, &norm, &Poly::zero())
    }

    /// u^3 + v^3 + w^3 - 3uvw is u + v + w times half the sum of the squares of their differences.
    fn by_cubes(&mut self, poly: &Poly, split: &Parts) -> Sign {
        let differences = split.parts.iter().circular_tuple_windows().map(|(a, b)| a - b).collect_vec();
        let (mut cofactor, mut sum, mut are_equal) = (Poly::zero(), Vec::new(), true);
        for difference in &differences {
            let square = power(self.prover, difference, 2)?;
            let sign = if are_equal { known!(self.sign(difference)?) } else { Equal };
            sum.push(if sign.is_eq() {
                self.steps.cite(&self.prover.fact("square-is-not-negative", [("x", self.prover.term(difference))])?);
                Product::of(self.prover, &square, Relation::Ge)
            } else {
                self.size(difference, sign).pow(2)
            });
            (cofactor, are_equal) = (cofactor + square, are_equal && sign.is_eq());
        }
        if are_equal {
            let sign = known!(self.sign(&split.parts[1])?);
            let [before, after] = [size(&differences[0], sign), -size(&differences[1], sign)];
            let middle = self.size(&split.parts[1], sign).scaled(&3.into());
            let sum = vec![middle, self.size(&before, Equal), self.size(&after, Equal)];
            return self.settle(poly, sign, sum);
        }
        self.settle(&cofactor, Greater, sum)?;
        let norm = split.norm(self.prover)?.scale(&Number::from(2));
        self.transfer(poly, &cofactor, &norm, &Poly::zero())
    }

    /// The sign of a number that is not 0, from bounds for its roots.
    fn by_bounds(&mut self, poly: &Poly) -> Sign {
        let is_sharp = |enclosure: &Enclosure| {
            !enclosure.bounds(poly).has_zero() && poly.variables().into_iter().all(|var| !enclosure.of(var).has_zero())
        };
        let tried = PLACES.into_iter().filter_map(|places| Enclosure::new(self.prover, poly, places));
        let enclosure = known!(tried.into_iter().find(is_sharp));
        let (sign, mut sum) = (enclosure.bounds(poly).low.sign(), Vec::new());
        let mut least = Number::zero();
        // Each term is brought to its least value one factor at a time.
        for (monomial, c) in size(poly, sign).terms() {
            let mut factors = monomial.powers().iter().flat_map(|&(var, k)| (0..k).map(move |_| var)).collect_vec();
            let side = |var: Var| enclosure.of(var).low.sign();
            let is_positive = factors.iter().fold(c.sign(), |sign, &var| times(sign, side(var))).is_gt();
            let mut weight = c.abs();
            while let Some(var) = factors.pop() {
                let (Interval { low, high }, root) = (enclosure.of(var), Poly::from(var));
                let (end, direction) = if is_positive == side(var).is_gt() { (low, Greater) } else { (high, Less) };
                let gap = size(&(root - Poly::from(end.clone())), direction);
                known!(self.holds(&gap, Relation::Ge)?.filter(|&holds| holds));
                let mut product = Product::of(self.prover, &gap, Relation::Ge).scaled(&weight.clone().into());
                for &other in &factors {
                    let own = known!(self.sign(&other.into())?);
                    product = product.times(&self.size(&other.into(), own));
                }
                sum.push(product);
                weight = weight * end.abs();
            }
            least = if is_positive { least + weight } else { least - weight };
        }
        sum.push(Product::of(self.prover, &least.into(), Relation::Gt));
        self.settle(poly, sign, sum)
    }
}
