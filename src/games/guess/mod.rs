//! Guesses the condition that holds at the losing positions of a table. A guess proves nothing.

mod atoms;
mod cover;
mod form;
mod periodic;
mod rows;
mod slopes;

use itertools::Itertools;

use super::moves::constants;
use super::table::{Table, parameters};
use crate::kernel::{Budget, Evaluator};
use crate::prover::Context;
use crate::syntax::{Formula, Name};
use atoms::Pool;

const MAX_GUESSES: usize = 3;

/// A table, seen in the coordinates that vary.
struct Sample {
    names: Vec<Name>,
    is_parameter: Vec<bool>,
    /// The losing ones first, and each kind ascending by size.
    points: Vec<Vec<i64>>,
    /// How many are losing.
    losing: usize,
    /// Numbers in the rules and pinned coordinates, from which a pattern may be counted.
    landmarks: Vec<i64>,
}

/// Conditions in the game's free coordinates that agree with the whole table, simplest first.
pub(crate) fn conditions(context: Context, table: &Table) -> Vec<Formula> {
    let Some(sample) = Sample::new(context, table) else { return Vec::new() };
    if sample.losing == 0 || sample.losing == sample.points.len() {
        return vec![Formula::Truth(sample.losing > 0)];
    }
    let forms = form::small_forms(&sample);
    if let Some(condition) = forms.iter().find_map(|form| periodic::condition(&sample, form)) {
        return vec![condition];
    }
    let mut pool = Pool::new(&sample);
    forms.iter().for_each(|form| pool.add_linear(form));
    forms.iter().for_each(|form| pool.add_residues(form));
    pool.add_residue_pairs();
    pool.add_symbolic_residues(&forms);
    pool.add_nim_sum();
    if sample.names.len() == 2 {
        slopes::add_rays(&mut pool, context, table);
        slopes::add_beatty_pairs(&mut pool, &forms);
    }
    let atoms = pool.into_atoms();
    let write = |cover: &cover::Cover, negated: bool| {
        let literal = |&atom: &usize| if negated { !atoms[atom].formula.clone() } else { atoms[atom].formula.clone() };
        let terms = cover.terms.iter().map(|term| term.iter().map(literal));
        if negated { Formula::all(terms.map(Formula::any)) } else { Formula::any(terms.map(Formula::all)) }
    };
    let losing = rows::Rows::from_fn(sample.points.len(), |row| row < sample.losing);
    let covers = cover::covers(&atoms, &losing, sample.points.len(), context.deadline);
    let mut found = covers.iter().map(|cover| (cover.cost, write(cover, false))).collect_vec();
    // Where the losing positions have no short description, the winning ones may.
    if covers.first().is_none_or(|best| best.terms.len() > 3) {
        let winning = losing.complement(sample.points.len());
        let covers = cover::covers(&atoms, &winning, sample.points.len(), context.deadline);
        found.extend(covers.iter().map(|cover| (cover.cost + cover.cost / 4, write(cover, true))));
    }
    found.sort_by_key(|(cost, _)| *cost);
    let least = found.first().map_or(0, |(cost, _)| *cost);
    let rivals = found.into_iter().filter(|(cost, _)| 2 * cost <= 3 * least);
    rivals.map(|(_, condition)| condition).unique().take(MAX_GUESSES).collect()
}

impl Sample {
    fn new(context: Context, table: &Table) -> Option<Self> {
        let rules = context.theory.rules(&table.game)?;
        let free = table.fixed.iter().positions(Option::is_none).collect_vec();
        let mut evaluator = Evaluator::new(context.theory, Budget::new(1_000_000, Some(context.deadline)));
        let numbers = constants(rules, &mut evaluator).into_iter().chain(table.fixed.iter().flatten().copied());
        let (is_parameter, rows) = (parameters(rules), table.rows.iter().sorted_by_key(|row| !row.losing));
        Some(Self {
            names: free.iter().map(|&i| rules.game.coordinates[i].clone()).collect(),
            is_parameter: free.iter().map(|&i| is_parameter[i]).collect(),
            points: rows.map(|row| free.iter().map(|&i| row.position[i]).collect()).collect(),
            losing: table.rows.iter().filter(|row| row.losing).count(),
            landmarks: numbers.filter(|number| (3..1 << 40).contains(number)).sorted().rev().dedup().take(4).collect(),
        })
    }
}
