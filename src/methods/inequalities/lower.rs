//! Writes 2^(n + 1) as 2*2^n, and (n + 2)! as (n + 2)(n + 1)n!, where the lower one also occurs.

use itertools::Itertools;

use super::growing_parts;
use crate::algebra::Poly;
use crate::logic::{Builtin, Term};
use crate::solver::board::Board;

/// Parts that lie further apart than this are left as they are.
const MAX_HEIGHT: i64 = 8;

#[derive(PartialEq)]
enum Kind {
    /// Powers of bases with variables are one family, so that n^n and (n + 1)^n can be compared.
    Power {
        constant_base: Option<Poly>,
    },
    Call(Builtin),
}

/// Members of one family differ only by integers added to their arguments.
struct Member {
    kind: Kind,
    stems: Vec<Poly>,
    offsets: Vec<i64>,
}

fn member(board: &mut Board, term: &Term) -> Option<Member> {
    let (kind, arguments) = match term {
        Term::Pow(base, exponent) if !exponent.free_variables().is_empty() => {
            let constant_base = board.prover.poly(base).ok().filter(|base| base.degree() == 0);
            (Kind::Power { constant_base }, std::slice::from_ref(&**exponent))
        }
        Term::Call(function, arguments) => (Kind::Call(*function), &arguments[..]),
        _ => return None,
    };
    let (mut stems, mut offsets) = (Vec::new(), Vec::new());
    for argument in arguments {
        let argument = board.prover.poly(argument).ok()?;
        offsets.push(argument.constant_term().to_i64().filter(|offset| offset.abs() < 1 << 32)?);
        stems.push(&argument - Poly::from(argument.constant_term()));
    }
    Some(Member { kind, stems, offsets })
}

/// `term`, with each part written in terms of the lowest of its family in `term` or `beside`.
pub(super) fn lower(board: &mut Board, term: &Term, beside: &Term) -> Term {
    let members = growing_parts(&(term + beside)).iter().filter_map(|part| member(board, part)).collect_vec();
    rewrite(board, term, &members)
}

fn rewrite(board: &mut Board, term: &Term, members: &[Member]) -> Term {
    match term {
        Term::Series(_) => term.clone(),
        _ => lowered(board, term, members).unwrap_or_else(|| term.map_children(&mut |x| rewrite(board, x, members))),
    }
}

fn lowered(board: &mut Board, term: &Term, members: &[Member]) -> Option<Term> {
    let own = member(board, term)?;
    let family = members.iter().filter(|other| other.kind == own.kind && other.stems == own.stems);
    let lowest = family.clone().map(|other| &other.offsets).min()?;
    let heights = own.offsets.iter().zip(lowest).map(|(own, lowest)| own - lowest).collect_vec();
    if heights.iter().all(|&height| height == 0) || heights.iter().any(|height| !(0..=MAX_HEIGHT).contains(height)) {
        return None;
    }
    let (height, bottom) = (heights[0], &own.stems[0] + Poly::from(lowest[0]));
    let above = |poly: &Poly, k: i64| board.prover.term(&(poly + Poly::from(k)));
    let rising = |poly: &Poly, count: i64| Term::mul_all((1..=count).rev().map(|k| above(poly, k)));
    let call = |function: Builtin, k: i64| Term::call(function, [above(&bottom, k)]);
    Some(match (term, &own.kind) {
        (Term::Pow(base, _), _) => base.pow(height) * base.pow(above(&bottom, 0)),
        (_, Kind::Call(Builtin::Factorial)) => rising(&bottom, height) * call(Builtin::Factorial, 0),
        (_, Kind::Call(Builtin::Harmonic)) => {
            call(Builtin::Harmonic, 0) + Term::add_all((1..=height).map(|k| Term::from(1) / above(&bottom, k)))
        }
        (_, &Kind::Call(function @ (Builtin::Fib | Builtin::Lucas))) if height >= 2 => {
            let (next, this) = (1..height).fold((1, 0), |(next, this): (i64, i64), _| (next + this, next));
            // With no member in between, the term below the lowest is the one that can be thrown away.
            if family.clone().any(|other| other.offsets[0] == lowest[0] + 1) {
                Term::from(next) * call(function, 1) + Term::from(this) * call(function, 0)
            } else {
                Term::from(next + this) * call(function, 0) + Term::from(next) * call(function, -1)
            }
        }
        (_, Kind::Call(Builtin::Binomial)) if heights[1] <= height => {
            let chosen = &own.stems[1] + Poly::from(lowest[1]);
            let below = rising(&chosen, heights[1]) * rising(&(&bottom - &chosen), height - heights[1]);
            let (ratio, least) = (rising(&bottom, height) / below, [above(&bottom, 0), above(&chosen, 0)]);
            board.prover.tidy(&ratio).ok()? * Term::call(Builtin::Binomial, least)
        }
        _ => return None,
    })
}
