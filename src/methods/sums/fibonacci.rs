//! Sums of Fibonacci and Lucas numbers. A shift of the index keeps the degree of a product of
//! them, so the antidifference is a combination of such products, with polynomial coefficients.

use itertools::Itertools;

use super::hypergeometric::{collect, combine, compare_coefficients, shift};
use crate::algebra::{Monomial, Number, Poly, Quotient};
use crate::kernel::Atom;
use crate::logic::{Builtin, Name};
use crate::solver::shifts::Reader;
use crate::solver::{Prover, Search};

const MAX_UNKNOWNS: usize = 60;

pub(super) fn is_fibonacci(atom: &Atom) -> bool {
    matches!(atom, Atom::Call(Builtin::Fib | Builtin::Lucas, _))
}

/// A z with `ratio` * z(k + 1) - z(k) = `term`, whose denominator must be free of the index.
pub(super) fn antidifference(
    prover: &mut Prover,
    reader: &mut Reader,
    term: &Quotient,
    ratio: &Quotient,
    index: &Name,
) -> Search<Option<Quotient>> {
    let k = prover.variable(index);
    let varying = |prover: &Prover, poly: &Poly| {
        poly.variables().into_iter().filter(|&var| var != k && prover.atom_term(var).mentions(index)).collect_vec()
    };
    // Each product, and what it becomes at k + 1.
    let mut products: Vec<(Monomial, Poly)> = Vec::new();
    let mut pending = collect(&term.numerator, &varying(prover, &term.numerator)).into_keys().collect_vec();
    let degree = term.numerator.degree_in(k) + 1;
    while let Some(product) = pending.pop() {
        if products.iter().all(|(known, _)| *known != product) {
            let next = reader.next(prover, &Poly::term(product.clone(), Number::one()).into(), index)?.numerator;
            pending.extend(collect(&next, &varying(prover, &next)).into_keys());
            products.push((product, next));
        }
        if products.len() * (degree as usize + 1) > MAX_UNKNOWNS {
            return Ok(None);
        }
    }
    let (mut basis, mut columns) = (Vec::new(), Vec::new());
    for (j, (product, next)) in (0..=degree).cartesian_product(&products) {
        let power = Poly::from(k).pow(j);
        let member = power.times_term(product, &Number::one());
        columns.push(&ratio.numerator * shift(&power, k, 1) * next - &ratio.denominator * &member);
        basis.push(member);
    }
    let variables = basis.iter().flat_map(Poly::variables).unique().collect_vec();
    let multiples = compare_coefficients(&columns, &(&term.numerator * &ratio.denominator), &variables);
    Ok(multiples.and_then(|multiples| combine(&multiples, &basis).over(&term.denominator.clone().into())))
}
