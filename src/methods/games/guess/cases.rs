//! Conditions in the terms of the rules: a case for each value of a small coordinate, and remainders of a guard.

use itertools::Itertools;

use super::atoms::Pool;
use crate::kernel::{Budget, Point};
use crate::logic::{Builtin, Formula, Property, Term};
use crate::methods::games::conditions::slacks;
use crate::methods::games::table::Table;
use crate::solver::Context;

/// The most values that get a case each.
const MOST_CASES: usize = 6;

/// A coordinate that the rules keep to a few values, while another is large.
pub(super) struct Small {
    place: usize,
    pub among_free: usize,
    values: Vec<i64>,
}

pub(super) fn small_coordinates(table: &Table) -> Vec<Small> {
    let free = table.fixed.iter().positions(Option::is_none).enumerate();
    let all = free.map(|(among_free, place)| Small {
        place,
        among_free,
        values: table.rows.iter().map(|row| row.position[place]).unique().collect(),
    });
    let all = all.collect_vec();
    let most = all.iter().map(|x| x.values.len()).max().unwrap_or(0);
    all.into_iter().filter(|x| x.values.len() <= MOST_CASES && 4 * x.values.len() < most).collect()
}

/// The best guess at each value of the first small coordinate. Values with the same guess share a case.
pub(super) fn by_small_coordinate(context: Context, table: &Table) -> Option<Formula> {
    let Small { place, mut values, .. } = small_coordinates(table).into_iter().next()?;
    let name = Term::from(&context.theory.rules(&table.game)?.game.coordinates[place]);
    let mut cases: Vec<(Vec<Formula>, Formula)> = Vec::new();
    values.sort_unstable();
    for value in values {
        let mut slice = table.clone();
        slice.fixed[place] = Some(value);
        slice.rows.retain(|row| row.position[place] == value);
        let guess = super::conditions(context, &slice).into_iter().next()?;
        match cases.iter_mut().find(|(_, known)| *known == guess) {
            Some((values, _)) => values.push(name.equals(value)),
            None => cases.push((vec![name.equals(value)], guess)),
        }
    }
    Some(match &cases[..] {
        [(_, only)] => only.clone(),
        _ => Formula::any(cases.into_iter().map(|(values, guess)| Formula::any(values).and(guess))),
    })
}

/// Remainders of what a guard leaves to spare, where no linear form gives that.
pub(super) fn add_slack_residues(pool: &mut Pool, context: Context, table: &Table) {
    let (Some(rules), sample) = (context.theory.rules(&table.game), pool.sample) else { return };
    let pins = rules.game.coordinates.iter().zip(&table.fixed);
    let pins = pins.filter_map(|(name, &value)| Some((name.clone(), value?.into()))).collect();
    let varies = |term: &&Term| !term.free_variables().is_empty();
    let is_product = |term: &Term| match term {
        Term::Mul(factors) => factors.iter().filter(varies).count() > 1,
        _ => matches!(term, Term::Pow(..)) && varies(&term),
    };
    let mut evaluator = context.evaluator(Budget::KERNEL);
    for slack in slacks(rules).iter().map(|slack| slack.substitute(&pins)).filter(|slack| slack.contains(is_product)) {
        let value = |point: &Vec<i64>| {
            let point: Point = sample.names.iter().cloned().zip(point.iter().map(|&x| x.into())).collect();
            evaluator.value(&slack, &point).ok()?.to_i64()
        };
        let Some(values) = sample.points.iter().map(value).collect::<Option<Vec<_>>>() else { continue };
        if sample.live.iter().any(|&row| values[row] < 0) {
            continue;
        }
        // That a product is 0 is better said of its factors.
        if !matches!(slack, Term::Mul(_)) {
            pool.add_where(8, slack.at_most(0), |row| values[row] <= 0);
        }
        for (modulus, residue) in (2..13).flat_map(|modulus| (0..modulus).map(move |residue| (modulus, residue))) {
            let formula = match (modulus, residue) {
                (2, _) => Formula::Is(slack.clone(), if residue == 0 { Property::Even } else { Property::Odd }),
                (_, 0) => Formula::Divides(modulus.into(), slack.clone()),
                _ => Term::call(Builtin::Mod, [slack.clone(), modulus.into()]).equals(residue),
            };
            pool.add_where(10, formula, |row| values[row].rem_euclid(modulus) == residue);
        }
    }
}
