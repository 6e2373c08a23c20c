//! Guesses the condition that holds at the losing positions of a table. A guess proves nothing.

mod atoms;
mod cases;
mod cover;
mod form;
mod noise;
mod periodic;
mod powers;
mod rows;
mod slopes;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use super::moves::constants;
use super::table::{Table, parameters};
use crate::algebra::Ordered;
use crate::logic::{Formula, Name, Term};
use crate::solver::Context;
use crate::solver::powers::has_exponents;
use atoms::{Atom, Pool};
use form::Form;
pub(super) use noise::is_credible;
use rows::Rows;

const MAX_GUESSES: usize = 3;
/// A condition with more parts than this may be a pattern in powers, cut off by the table.
const SHORT: usize = 3;
/// A finite game with no pattern is answered by a list of its losing positions, up to this many.
const LONGEST_LIST: usize = 40;

/// A table, seen in the coordinates that vary.
struct Sample {
    names: Vec<Name>,
    is_parameter: Vec<bool>,
    /// The losing ones first, and each kind ascending by size.
    points: Vec<Vec<i64>>,
    /// How many are losing.
    losing: usize,
    /// The rows from which there is a move. The pattern often holds at these alone.
    live: Vec<usize>,
    /// Numbers in the rules and pinned coordinates, from which a pattern may be counted.
    landmarks: Vec<i64>,
}

/// Conditions in the game's free coordinates that agree with the whole table, simplest first.
pub(crate) fn conditions(context: Context, table: &Table) -> Vec<Formula> {
    let mut found = whole(context, table);
    if let Some(cases) = cases::by_small_coordinate(context, table) {
        let is_shorter = |whole: &&Formula| whole.literals().len() < cases.literals().len();
        found.insert(found.iter().take_while(is_shorter).count(), cases);
    }
    found.into_iter().unique().collect()
}

/// Conditions that treat all the coordinates at once.
fn whole(context: Context, table: &Table) -> Vec<Formula> {
    let Some(sample) = Sample::new(context, table) else { return Vec::new() };
    if sample.losing == 0 || sample.losing == sample.points.len() {
        return vec![Formula::Truth(sample.losing > 0)];
    }
    let mut forms = form::small_forms(&sample);
    // A form such as 2n + t, where t is 0 or 1, only numbers the positions.
    let small = cases::small_coordinates(table);
    forms.retain(|form| form.is_unit() || small.iter().all(|small| form.coefficients[small.among_free] == 0));
    let mut found = without_powers(context, table, &sample, &forms);
    let length = found.first().map_or(usize::MAX, |best| best.literals().len());
    if length > SHORT && sample.names.len() <= 2 && !table.complete {
        let mut pool = Pool::new(&sample);
        powers::add_powers(&mut pool, &forms);
        let best = learn(pool.into_atoms(), &sample, context).into_iter().next();
        found.splice(..0, best.filter(|best| has_exponents(best) && best.literals().len() < length.min(2 * SHORT + 1)));
    }
    found
}

fn without_powers(context: Context, table: &Table, sample: &Sample, forms: &[Form]) -> Vec<Formula> {
    let periodic = match forms.iter().find_map(|form| Some((form, periodic::condition(sample, form)?))) {
        Some((form, condition)) if form.is_unit() => return vec![condition],
        other => other.map(|(_, condition)| condition),
    };
    let mut pool = Pool::new(sample);
    forms.iter().for_each(|form| pool.add_linear(form));
    forms.iter().for_each(|form| pool.add_residues(form));
    pool.add_residue_pairs();
    cases::add_slack_residues(&mut pool, context, table);
    pool.add_symbolic_residues(forms, context);
    pool.add_nim_sum();
    pool.add_abbreviations();
    if sample.names.len() == 2 {
        slopes::add_rays(&mut pool, context, table);
        slopes::add_beatty_pairs(&mut pool, forms);
    }
    let mut found = learn(pool.into_atoms(), sample, context);
    if let Some(periodic) = periodic {
        // `x is even and 3 | y` reads better than `6 | 3x + 2y`.
        found.retain(|learnt| learnt.literals().len() <= periodic.literals().len() + 1);
        found.truncate(1);
        found.push(periodic);
    }
    if found.is_empty() && table.complete && sample.losing <= LONGEST_LIST { vec![sample.list()] } else { found }
}

/// Conditions built from the atoms, simplest first.
fn learn(atoms: Vec<Atom>, sample: &Sample, context: Context) -> Vec<Formula> {
    let size = sample.points.len();
    // A longer condition could be fitted to as many rows taken at random.
    let longest = 30 + 5 * sample.losing.min(size - sample.losing) as u32 / 2;
    let search = |wanted: &Rows| {
        let mut covers = cover::covers(&atoms, wanted, size, context);
        let least = covers.first().map_or(0, |best| best.cost);
        covers.retain(|cover| cover.cost <= longest && 4 * cover.cost <= 5 * least);
        covers
    };
    let losing = Rows::from_fn(size, |row| row < sample.losing);
    let covers = search(&losing);
    let formula = |&atom: &usize| atoms[atom].formula.clone();
    let conjunction = |term: &Vec<usize>| Formula::all(form::chained(term.iter().map(formula).collect()));
    let mut found = covers.iter().map(|cover| Formula::any(cover.terms.iter().map(conjunction))).collect_vec();
    // Where the losing positions have no short description, the winning ones may.
    if covers.first().is_none_or(|best| best.terms.len() > 3)
        && let Some(winning) = search(&losing.complement(size)).first().filter(|best| best.terms.len() <= 4)
        && covers.first().is_none_or(|best| 3 * winning.cost < 2 * best.cost)
    {
        let clause = |term: &Vec<usize>| Formula::any(term.iter().map(formula).map(form::opposite));
        found.insert(0, Formula::all(winning.terms.iter().map(clause)));
    }
    // An abbreviation reads better, but the longer form may be the easier to prove.
    if covers.first().is_some_and(|best| best.terms.iter().flatten().any(|&atom| atoms[atom].abbreviates)) {
        found.truncate(1);
        found.extend(learn(atoms.into_iter().filter(|atom| !atom.abbreviates).collect(), sample, context));
    }
    found.into_iter().unique().take(MAX_GUESSES).collect()
}

impl Sample {
    fn list(&self) -> Formula {
        let at =
            |point| Formula::all(self.names.iter().zip(point).map(|(name, &value)| Term::from(name).equals(value)));
        Formula::any(self.points[..self.losing].iter().map(at))
    }

    fn new(context: Context, table: &Table) -> Option<Self> {
        let rules = context.theory.rules(&table.game)?;
        let free = table.fixed.iter().positions(Option::is_none).collect_vec();
        let mut evaluator = context.evaluator(1_000_000);
        let numbers = constants(rules, &mut evaluator).into_iter().chain(table.fixed.iter().flatten().copied());
        let (is_parameter, rows) = (parameters(rules), table.rows.iter().ordered_by(|row| !row.losing));
        Some(Self {
            names: free.iter().map(|&i| rules.game.coordinates[i].clone()).collect(),
            is_parameter: free.iter().map(|&i| is_parameter[i]).collect(),
            live: rows.clone().positions(|row| !row.options.is_empty()).collect(),
            points: rows.map(|row| free.iter().map(|&i| row.position[i]).collect()).collect(),
            losing: table.rows.iter().filter(|row| row.losing).count(),
            landmarks: numbers.filter(|number| (3..1 << 40).contains(number)).sorted().rev().dedup().take(4).collect(),
        })
    }
}
