//! Outcomes that depend on one linear form, and repeat after a pre-period.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::Sample;
use super::form::Form;
use crate::logic::{Formula, Relation, Term};

/// Fewer equal outcomes than this at one end are taken for part of the pre-period.
const SHORTEST_END: usize = 8;

/// Outcomes that repeat from one end of a sequence almost to the other.
struct Pattern {
    /// Whether each residue is losing, where the sequence tells.
    residues: Vec<Option<bool>>,
    /// How many entries at the start break the pattern or come before one that does.
    irregular: usize,
}

/// The condition on `form`, if the outcome is an eventually periodic function of it.
pub(super) fn condition(sample: &Sample, form: &Form) -> Option<Formula> {
    let mut outcomes = BTreeMap::new();
    // From the end, so that winning rows come first and few are read before a conflict.
    for (row, &value) in form.values.iter().enumerate().rev() {
        let losing = row < sample.losing;
        if *outcomes.entry(value).or_insert(losing) != losing {
            return None;
        }
    }
    let rising = outcomes.into_iter().collect_vec();
    let found = [
        describe(form, &rising, 1),
        describe_before_end(form, &rising, Relation::Ge),
        describe_before_end(form, &rising, Relation::Le),
    ];
    found.into_iter().flatten().min_by_key(|condition| condition.literals().len())
}

/// As `describe`, where one outcome holds for good beyond some value, as it does past the target of a race.
fn describe_before_end(form: &Form, rising: &[(i64, bool)], beyond: Relation) -> Option<Formula> {
    let mut sequence = rising.to_vec();
    if beyond == Relation::Le {
        sequence.reverse();
    }
    let first = sequence.windows(2).rposition(|pair| pair[0].1 != pair[1].1)? + 1;
    let ((edge, losing), stretch) = (sequence[first], sequence.len() - first);
    // The box cuts the sequence off at the top, so a stretch there must be long to be believed.
    if stretch < SHORTEST_END || (beyond == Relation::Ge && 3 * stretch < sequence.len()) {
        return None;
    }
    let before = |length: usize| {
        let rest = sequence[..length].iter().copied().sorted().collect_vec();
        describe(form, &rest, 2)
    };
    let inside = [first, first + 1].into_iter().filter_map(before).min_by_key(|inside| inside.literals().len())?;
    let end = form.compare(beyond, edge);
    Some(if losing { end.or(inside) } else { (!end).and(inside) })
}

/// The condition for outcomes listed by ascending value, unless their period is below `least_period`.
fn describe(form: &Form, rising: &[(i64, bool)], least_period: i64) -> Option<Formula> {
    // In a race to a target, the pre-period lies next to the target.
    let falling = rising.iter().rev().copied().collect_vec();
    let patterns = [(rising, Relation::Ge), (&falling, Relation::Le)]
        .into_iter()
        .filter_map(|(sequence, onward)| Some((pattern(sequence)?, sequence, onward)));
    let (pattern, sequence, onward) = patterns.min_by_key(|(pattern, ..)| pattern.irregular)?;
    let period = Some(pattern.residues.len() as i64).filter(|&period| period >= least_period)?;
    let expected = |value: i64| pattern.residues[value.rem_euclid(period) as usize];
    let false_alarm = sequence.iter().rposition(|&(value, losing)| !losing && expected(value) == Some(true));
    let start = false_alarm.map_or(0, |place| place + 1);
    let threshold = false_alarm.map(|_| form.compare(onward, sequence[start].0));
    let is_exception = |place: usize| sequence[place].1 && (place < start || expected(sequence[place].0) != Some(true));
    let mut parts = Vec::new();
    for (first, last) in runs(pattern.irregular, is_exception) {
        let (from, to) = (sequence[first].0, sequence[last].0);
        match last - first {
            0 | 1 => parts.extend((first..=last).map(|place| form.compare(Relation::Eq, sequence[place].0))),
            _ if first == 0 => parts.push(form.compare(onward.reversed(), to)),
            _ => parts.push(Term::from(from.min(to)).at_most(form.plus(0)).and(form.plus(0).at_most(from.max(to)))),
        }
    }
    if onward == Relation::Le {
        parts.reverse();
    }
    if pattern.residues.contains(&Some(true)) {
        parts.push(Formula::all(threshold.into_iter().chain([residue_condition(form, &pattern.residues)])));
    }
    Some(Formula::any(parts))
}

/// The shortest period that holds at least twice over, and on the last two thirds.
fn pattern(sequence: &[(i64, bool)]) -> Option<Pattern> {
    let (first, last) = (sequence.first()?.0, sequence.last()?.0);
    (1..=(last - first).abs() / 2).find_map(|period| {
        let mut residues = vec![None; period as usize];
        let breaks = |&(value, losing): &(i64, bool)| {
            *residues[value.rem_euclid(period) as usize].get_or_insert(losing) != losing
        };
        let irregular = sequence.iter().rposition(breaks).map_or(0, |place| place + 1);
        let span = (last - sequence.get(irregular)?.0).abs();
        (3 * irregular <= sequence.len() && span >= 2 * period).then_some(Pattern { residues, irregular })
    })
}

/// The first and last place of each stretch below `length` on which `test` holds.
fn runs(length: usize, test: impl Fn(usize) -> bool) -> Vec<(usize, usize)> {
    let singles = (0..length).filter(|&place| test(place)).map(|place| (place, place));
    singles.coalesce(|a, b| if a.1 + 1 == b.0 { Ok((a.0, b.1)) } else { Err((a, b)) }).collect()
}

fn residue_condition(form: &Form, residues: &[Option<bool>]) -> Formula {
    let (period, remainder) = (residues.len() as i64, form.remainder(residues.len() as i64));
    let winning = residues.iter().positions(|&losing| losing == Some(false)).collect_vec();
    let losing = runs(residues.len(), |residue| residues[residue] == Some(true));
    match (&winning[..], losing.len()) {
        ([], _) => return Formula::Truth(true),
        (&[only], 2) => return remainder.differs_from(only as i64),
        _ => {}
    }
    let write = |(first, last): (usize, usize)| match (first as i64, last as i64) {
        (first, last) if first == last && losing.len() == 1 => form.leaves(first, period),
        (first, last) if first == last => remainder.equals(first),
        (0, last) => remainder.below(last + 1),
        (first, last) if last + 1 == period => remainder.at_least(first),
        (first, last) if first + 1 == last => remainder.equals(first).or(remainder.equals(last)),
        (first, last) => Formula::Compare(first.into(), Relation::Le, remainder.clone()).and(remainder.at_most(last)),
    };
    Formula::any(losing.iter().copied().map(write))
}
