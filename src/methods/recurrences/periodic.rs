//! Sequences that repeat, whose roots are complex roots of unity.

use super::Found;
use super::rewriting::Rewriting;
use super::sequence::Sequence;
use crate::algebra::Ordered;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Prover, Search};

const MAX_PERIOD: u32 = 12;

/// The sequence by the remainder of its index, if the recurrence makes every solution repeat.
pub(super) fn solve(prover: &mut Prover, sequence: &Sequence, given: &Formula) -> Search<Option<Found>> {
    let (n, here) = (Term::from(&sequence.n), &sequence.call.term);
    let later = |period: u32| sequence.call.at(&n + i64::from(period)).term;
    let Some((period, rewriting)) = (2..=MAX_PERIOD).find_map(|period| {
        let gap = prover.poly(&(later(period) - here)).ok()?;
        let mut rewriting = Rewriting::new(prover, std::slice::from_ref(&gap))?;
        rewriting.reduce(&gap)?.is_zero().then_some((period, rewriting))
    }) else {
        return Ok(None);
    };
    let mut values = Vec::new();
    for index in sequence.start..sequence.start + period {
        let (value, _) = sequence.value(prover, given, index)?;
        values.push((index, prover.term(&value)));
    }
    let remainder = |index: &Term| Term::call(Builtin::Mod, [index.clone(), i64::from(period).into()]);
    let mut cases = values.iter().ordered_by(|(index, _)| index % period).rev();
    let last = cases.next().map_or(0.into(), |(_, value)| value.clone());
    let by_remainder = |r: &Term| {
        cases.clone().filter(|(_, value)| *value != last).fold(last.clone(), |rest, (index, value)| {
            Term::conditional(r.equals(i64::from(index % period)), value.clone(), rest)
        })
    };
    let formula = by_remainder(&remainder(&n));

    let scheme = Scheme { order: 1, reach: period.into(), ..sequence.scheme(given, &formula) };
    let scope = scheme.scope();
    let repeats = rewriting.justify(prover, &scope)?.conclude(prover, &later(period), here)?;
    let (left, right) = (remainder(&(&n + scheme.reach)), remainder(&n));
    let same = prover.prove(&scope.implies(left.equals(&right)), &[])?;
    let follows = prover.rewrite(&left, &right, |r| formula.equals(by_remainder(r)))?;
    let step = prover.prove(&scheme.given().implies(scheme.wanted()), &[repeats, same, follows])?;
    let lemma = sequence.conclude(prover, given, &scheme, &step)?;
    let listed = Prose::list(values.iter().map(|(index, value)| sequence.at(*index).equals(value)), "and");
    let derivation = vec![
        Block::Paragraph(prose!["Applying the recurrence again and again gives ", later(period).equals(here), "."]),
        Block::Paragraph(prose!["So the sequence repeats the values ", listed, "."]),
    ];
    Ok(Some(Found { formula, lemma, derivation }))
}
