//! A quotient is an integer if it is a known one, or the sum or difference of two.

use itertools::Itertools;

use super::remainders::leaf;
use super::{Multiple, stuck, witness};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Formula, Term};
use crate::solver::board::Board;
use crate::solver::{Lemma, Search, refute};

/// Only the latest known multiples are combined.
const MAX_KNOWN: usize = 5;
const MAX_ATTEMPTS: usize = 4;

/// That `given` implies a divisibility, by showing the quotient.
pub(crate) fn by_quotient(board: &mut Board, given: &Formula, claim: &Formula) -> Search<Lemma> {
    Ok(witness::outright(board, given, &Multiple::of(claim).ok_or_else(stuck)?)?.0)
}

/// That `given` and some of the divisibilities in it or in `known` imply the goal's claim.
pub(crate) fn from_multiples(board: &mut Board, given: &Formula, known: &[Formula], goal: &Goal) -> Search<Lemma> {
    let wanted = Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let known = Multiple::among(&given.and(Formula::all(known.iter().cloned())));
    let quotient = |multiple: &Multiple| leaf(&multiple.dividend / &multiple.divisor, 1);
    let latest = known.iter().rev().take(MAX_KNOWN).collect_vec();
    let singles = latest.iter().map(|&x| (vec![x], quotient(x)));
    let pairs = latest.iter().tuple_combinations().flat_map(|(&x, &y)| {
        let (a, b) = (quotient(x), quotient(y));
        [&a + &b, &a - &b, b - a].map(|total| (vec![x, y], total))
    });
    let (context, target) = (board.prover.context, quotient(&wanted));
    let is_plausible = |total: &Term| {
        refute::at_a_glance(context, &Goal { claim: target.equals(total), range: goal.range.clone() }).is_err()
    };
    let plausible = singles.chain(pairs).filter(|(_, total)| is_plausible(total));
    for (used, total) in plausible.take(MAX_ATTEMPTS) {
        let Some(equal) = board.attempt(given, &target.equals(&total), &[])? else { continue };
        let lemmas =
            [equal, board.prover.rewrite(&target, &total, Term::integer)?, board.prover.axiom(Axiom::Integer(total))?];
        let premises = given.and(Formula::all(used.iter().map(|multiple| multiple.formula())));
        return board.prover.prove(&premises.implies(goal.claim.clone()), &lemmas);
    }
    Err(stuck())
}
