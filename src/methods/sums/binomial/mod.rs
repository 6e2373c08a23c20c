//! Identities between binomial coefficients, and the sums of them that have an elementary route.
//! `identity` explains an equation with no sum. `closing` closes a sum by `row`, `pascal`, `diagonal` or `convolution`.
//!
//! Binomials whose arguments differ by integers are written as multiples of one of them, and others in factorials. Each
//! point at which a binomial or a divisor is 0 is a case of its own.
//!
//! A row times powers goes by the binomial theorem, after absorbing a polynomial of degree up to 8 or a divisor
//! from k + 1 to k + 4.
//!
//! A column or an alternating row telescopes by Pascal's rule, and two binomials go by Vandermonde's identity. The range
//! may run past the ends of the row, or with one binomial omit up to 8 terms at each end.

mod any_range;
mod claims;
mod closing;
mod convolution;
mod diagonal;
mod factorials;
mod identity;
mod pascal;
mod row;
mod summand;
#[cfg(test)]
mod tests;

pub(crate) use claims::prove as prove_sum;
pub(crate) use closing::close;
pub(crate) use factorials::respell as from_factorials;
pub(crate) use identity::prove as prove_identity;

use crate::logic::{Builtin, Name, Substitution, Term};

fn choose(top: impl Into<Term>, lower: impl Into<Term>) -> Term {
    Term::call(Builtin::Binomial, [top.into(), lower.into()])
}

fn with<const N: usize>(values: [(&str, Term); N]) -> Substitution {
    values.map(|(name, value)| (Name::from(name), value)).into()
}

fn is_binomial(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Binomial, _))
}
