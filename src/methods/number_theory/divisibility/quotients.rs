//! A quotient is an integer if it is a known one, or the sum or difference of two.

use itertools::Itertools;

use super::remainders::leaf;
use super::{Argument, Multiple, stuck};
use crate::kernel::{Axiom, Goal};
use crate::logic::Term;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Prover, Search, refute};

/// Only the latest known multiples are combined.
const MAX_KNOWN: usize = 5;
const MAX_ATTEMPTS: usize = 4;

/// The goal's claim, from the divisibilities in its range.
pub(super) fn from_multiples(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let (wanted, given) = (Multiple::of(&goal.claim).ok_or_else(stuck)?, &goal.range.formula());
    let known = Multiple::among(given);
    let quotient = |multiple: &Multiple| leaf(&multiple.dividend / &multiple.divisor, 1);
    let latest = known.iter().rev().take(MAX_KNOWN).collect_vec();
    let singles = latest.iter().map(|&x| (vec![x], quotient(x)));
    let pairs = latest.iter().tuple_combinations().flat_map(|(&x, &y)| {
        let (a, b) = (quotient(x), quotient(y));
        [&a + &b, &a - &b, b - a].map(|total| (vec![x, y], total))
    });
    let (context, target) = (prover.context, quotient(&wanted));
    let is_plausible = |total: &Term| {
        refute::at_a_glance(context, &Goal { claim: target.equals(total), range: goal.range.clone() }).is_err()
    };
    let plausible = singles.chain(pairs).filter(|(_, total)| is_plausible(total));
    for (used, total) in plausible.take(MAX_ATTEMPTS) {
        let Some(equal) = prover.attempt(given, &target.equals(&total), &[])? else { continue };
        let plain = |term: &Term| {
            used.iter().copied().chain([&wanted]).fold(term.clone(), |term, multiple| {
                term.swap(&quotient(multiple), &(&multiple.dividend / &multiple.divisor))
            })
        };
        let shown = plain(&target).equals(plain(&total));
        let lemmas = [equal, prover.rewrite(&target, &total, Term::integer)?, prover.axiom(Axiom::Integer(total))?];
        let sources = Prose::list(used.iter().map(|multiple| multiple.formula()), "and");
        let reason = prose!["We have ", shown, ", which is an integer because ", sources, "."];
        return Ok((prover.prove(&given.implies(goal.claim.clone()), &lemmas)?, vec![Block::Paragraph(reason)]));
    }
    Err(stuck())
}
