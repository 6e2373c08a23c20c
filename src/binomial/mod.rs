//! Identities between binomial coefficients, and the sums of them that have an elementary route.

mod identity;
pub(crate) mod pointwise;
mod relations;

pub(crate) use identity::prove as prove_identity;

use crate::prover::GaveUp;
use crate::syntax::{Builtin, Term};

fn choose(top: impl Into<Term>, lower: impl Into<Term>) -> Term {
    Term::call(Builtin::Binomial, [top.into(), lower.into()])
}

fn is_binomial(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Binomial, _))
}

fn stuck(reason: &str) -> GaveUp {
    GaveUp::Stuck(reason.to_owned())
}
