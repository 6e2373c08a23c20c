//! Writes 2^(n + 1) as 2*2^n, and (n + 2)! as (n + 2)(n + 1)n!, where the lower one also occurs.

use itertools::Itertools;

use super::growing_parts;
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::Prover;
use crate::solver::shifts::gaps;

/// Parts that lie further apart than this are left as they are.
const MAX_HEIGHT: i64 = 8;

/// Powers of bases with variables count as one family, so that n^n and (n + 1)^n can be compared.
fn member(prover: &mut Prover, term: &Term) -> Option<Atom> {
    let mut poly = |term: &Term| prover.poly(term).ok();
    match term {
        Term::Pow(base, exponent) if !exponent.free_variables().is_empty() => {
            let base = poly(base).filter(|base| base.degree() == 0).unwrap_or_default();
            Some(Atom::Power { base, exponent: poly(exponent)? })
        }
        Term::Call(function, arguments) => {
            Some(Atom::Call(*function, arguments.iter().map(poly).collect::<Option<_>>()?))
        }
        _ => None,
    }
}

/// `term`, with each part written in terms of the lowest of its family in `term` or `beside`.
pub(super) fn lower(prover: &mut Prover, term: &Term, beside: &Term) -> Term {
    let members = growing_parts(&(term + beside)).iter().filter_map(|part| member(prover, part)).collect_vec();
    rewrite(prover, term, &members)
}

fn rewrite(prover: &mut Prover, term: &Term, members: &[Atom]) -> Term {
    match term {
        Term::Series(_) => term.clone(),
        _ => lowered(prover, term, members).unwrap_or_else(|| term.map_children(&mut |x| rewrite(prover, x, members))),
    }
}

fn lowered(prover: &mut Prover, term: &Term, members: &[Atom]) -> Option<Term> {
    let own = member(prover, term)?;
    let family = members.iter().filter_map(|other| gaps(other, &own, i64::MAX)).collect_vec();
    let heights = family.iter().max().filter(|heights| heights.iter().all(|x| (0..=MAX_HEIGHT).contains(x)))?;
    match (own, &heights[..]) {
        (_, [] | [0] | [0, 0]) | (Atom::Call(Builtin::Fib | Builtin::Lucas, _), [1]) => None,
        // With no member in between, the term below the lowest is the one that can be thrown away.
        (Atom::Call(Builtin::Fib | Builtin::Lucas, _), &[height]) if !family.contains(&vec![height - 1]) => {
            prover.lowered(term, &[height + 1])
        }
        (Atom::Call(Builtin::Binomial, _), [top, lower]) if lower <= top => prover.lowered(term, heights),
        (_, [_]) => prover.lowered(term, heights),
        _ => None,
    }
}
