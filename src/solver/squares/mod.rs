//! Completing the square, in any number of variables.

mod gram;
mod semidefinite;

use std::cmp::Reverse;

use itertools::Itertools;

use crate::algebra::{Monomial, Number, Order, Poly};
pub(crate) use gram::{Root, sum_of_squares};

const MAX_TERMS: usize = 40;
const MAX_BASIS: usize = 30;
/// How many squares are tried in all.
const MAX_TRIED: u32 = 80;
/// In (x^2 + c)^2 the choice of c is free, since a later square can make up for it. These are tried, in quarters.
const FREE_QUARTERS: [i64; 6] = [0, -4, -2, -8, -1, -16];

pub(crate) struct Square {
    /// Positive.
    pub weight: Number,
    pub root: Poly,
}

pub(crate) struct SumOfSquares {
    pub squares: Vec<Square>,
    /// Not negative.
    pub constant: Number,
}

pub(crate) fn complete_squares(poly: &Poly) -> Option<SumOfSquares> {
    if poly.terms().len() > MAX_TERMS || poly.degree() % 2 == 1 || poly.constant_term().sign().is_lt() {
        return None;
    }
    let mut basis = Vec::new();
    for (monomial, _) in poly.terms().iter().filter(|(m, _)| m.powers().iter().all(|(_, k)| k % 2 == 0)) {
        let divisors = monomial.powers().iter().map(|&(var, k)| (0..=k / 2).map(move |k| (var, k)));
        let product = |powers: Vec<_>| {
            let powers = powers.into_iter().filter(|&(_, k)| k > 0);
            powers.fold(Monomial::default(), |product, (var, k)| product.times(&Monomial::power(var, k)))
        };
        basis.extend(divisors.multi_cartesian_product().take(MAX_BASIS + 1).map(product));
    }
    basis.order_by(|monomial| (Reverse(monomial.degree()), monomial.clone()));
    basis.dedup();
    let mut tries = MAX_TRIED;
    let mut sum = (basis.len() <= MAX_BASIS).then(|| complete(poly, &basis, &mut tries))??;
    sum.squares.reverse();
    Some(sum)
}

fn coefficient(poly: &Poly, monomial: &Monomial) -> Number {
    poly.terms().iter().find(|(own, _)| own == monomial).map_or(Number::zero(), |(_, c)| c.clone())
}

/// Takes out a square that holds all the terms with the first monomial of `basis`. Later squares come first.
fn complete(poly: &Poly, basis: &[Monomial], tries: &mut u32) -> Option<SumOfSquares> {
    if let Some(constant) = poly.as_constant() {
        return constant.sign().is_ge().then_some(SumOfSquares { squares: Vec::new(), constant });
    }
    let (pivot, rest) = basis.split_first()?;
    let weight = coefficient(poly, &pivot.times(pivot));
    if weight.sign().is_le() {
        return if weight.is_zero() { complete(poly, rest, tries) } else { None };
    }
    let choices = rest.iter().map(|other| {
        let cross = pivot.times(other);
        let whole = coefficient(poly, &cross) / (&weight * Number::from(2));
        let is_free = rest.iter().any(|third| third.times(third) == cross);
        let free = FREE_QUARTERS.iter().filter(|_| is_free).map(|&quarters| Number::from(quarters) / Number::from(4));
        [whole].into_iter().chain(free).dedup().map(|c| Poly::term(other.clone(), c)).collect_vec()
    });
    for others in choices.multi_cartesian_product() {
        *tries = tries.checked_sub(1)?;
        let root = Poly::term(pivot.clone(), Number::one()) + others.into_iter().sum::<Poly>();
        if let Some(mut sum) = complete(&(poly - root.pow(2).scale(&weight)), rest, tries) {
            sum.squares.push(Square { weight, root });
            return Some(sum);
        }
    }
    None
}
