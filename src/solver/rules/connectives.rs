//! `implies`, `and`, `or` and `iff`.

use itertools::Itertools;

use super::{by_parts, by_way_of, inapplicable, to_show};
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::matching::atoms;
use crate::solver::working::prose;
use crate::solver::{Context, Search, Solution, refute};

pub(crate) fn implication(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Implies(premise, conclusion) = &goal.claim else { return Err(inapplicable()) };
    let inner = goal.with_claim((**conclusion).clone()).supposing(premise);
    by_way_of(context, goal, &inner, prose!["Suppose that ", &**premise, "."])
}

/// The parts of a conjunction that speak of different things. Those that share a sum, a sequence or a game may
/// need each other in an induction, so they are taken apart only later.
pub(crate) fn unrelated_parts(context: Context, goal: &Goal) -> Search<Solution> {
    let subjects = goal.claim.conjuncts().into_iter().flat_map(|part| {
        let subject = |atom: Term| if let Term::Apply(call) = &atom { Term::constant(&call.name) } else { atom };
        let games = part.positions().into_iter().map(|position| Term::constant(&position.game));
        atoms(&part).into_iter().map(subject).chain(games).unique()
    });
    let subjects = subjects.filter(|x| matches!(x, Term::Apply(_) | Term::Series(_) | Term::Call(Builtin::Fib, _)));
    if subjects.collect_vec().iter().all_unique() { conjunction(context, goal) } else { Err(inapplicable()) }
}

pub(crate) fn conjunction(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::And(parts) = &goal.claim else { return Err(inapplicable()) };
    let alone = parts.iter().map(|part| to_show(goal.with_claim(part.clone())));
    let in_order = parts
        .iter()
        .enumerate()
        .map(|(place, part)| to_show(goal.with_claim(part.clone()).supposing(&Formula::all(parts[..place].to_vec()))));
    by_parts(context, goal, alone.collect()).or_else(|_| by_parts(context, goal, in_order.collect()))
}

pub(crate) fn equivalence(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Iff(left, right) = &goal.claim else { return Err(inapplicable()) };
    let ways = [("From left to right.", left, right), ("From right to left.", right, left)];
    by_parts(context, goal, ways.map(|(title, p, q)| (prose![title], goal.with_claim(p.implies((**q).clone())))).into())
}

/// `(G and A) or B`, where the guard G is plain arithmetic and the rest is not.
pub(crate) fn guarded_cases(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Or(parts) = &goal.claim else { return Err(inapplicable()) };
    // A game is solved once for all the cases.
    parts.iter().filter(|part| !part.positions().is_empty()).at_most_one().map_err(|_| inapplicable())?;
    let is_plain = |part: &Formula| {
        part.positions().is_empty() && atoms(part).iter().all(|atom| matches!(atom, Term::Call(Builtin::Mod, _)))
    };
    let (place, guard, rest) = (parts.iter().enumerate())
        .find_map(|(place, part)| {
            let (guard, rest) = part.conjuncts().split_first().map(|(guard, rest)| (guard.clone(), rest.to_vec()))?;
            (is_plain(&guard) && !rest.is_empty()).then(|| (place, guard, Formula::all(rest)))
        })
        .ok_or_else(inapplicable)?;
    let cases = [(guard.clone(), rest), (!guard, Formula::any(all_but(parts, place)))];
    let cases = cases.map(|(case, claim)| (prose!["Case ", &case, "."], goal.with_claim(claim).supposing(&case)));
    if cases.iter().any(|(_, case)| refute::at_a_glance(context, case).is_ok()) {
        return Err(inapplicable());
    }
    by_parts(context, goal, cases.into())
}

/// One alternative, which may suppose that the others fail.
pub(crate) fn disjunction(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Or(parts) = &goal.claim else { return Err(inapplicable()) };
    let outright =
        |part: &Formula| by_way_of(context, goal, &goal.with_claim(part.clone()), prose!["In fact ", part, "."]);
    let otherwise = |place: usize| {
        let denials = Formula::all(all_but(parts, place).map(|other| !other));
        let inner = goal.with_claim(parts[place].clone()).supposing(&denials);
        by_way_of(context, goal, &inner, prose!["Suppose that ", denials, "."])
    };
    let found = parts.iter().find_map(|part| outright(part).ok());
    found.or_else(|| (0..parts.len()).rev().take(2).find_map(|place| otherwise(place).ok())).ok_or_else(inapplicable)
}

fn all_but(parts: &[Formula], place: usize) -> impl Iterator<Item = Formula> {
    parts[..place].iter().chain(&parts[place + 1..]).cloned()
}
