//! Formulas for the winning move. Each atom of a move's conditions, and of the losing condition
//! at its target, is solved for the choice; then a few of these are picked to cover the table.

use std::cmp::Reverse;

use itertools::Itertools;

use super::amounts::is_irregular;
use super::conditions::is_root;
use super::power_moves;
use super::table::{Choice, Row, Table};
use crate::algebra::{Number, Order, Ordered, Poly, Var};
use crate::kernel::{Atom, Budget, Move, Point, Rules};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::solver::tidy::minus_last;
use crate::solver::{GaveUp, Multiple, Prover, Search};

const OFFSETS: [i64; 5] = [0, -1, 1, -2, 2];
/// A strategy with more cases than this is a sign of a wrong guess.
const MAX_WITNESSES: usize = 40;
/// Candidates are tried on about this many positions.
const SAMPLE: usize = 700;

pub(super) struct Plan {
    pub moves: Vec<Move>,
    pub spare_moves: Vec<Move>,
}

/// Values for the letters of a formula, with the moves that it may give there.
pub(super) struct Trial {
    pub point: Point,
    pub wanted: Vec<Choice>,
}

/// A formula for one choice, with its value at each position of the sample.
#[derive(Clone)]
struct Formulated {
    term: Term,
    values: Vec<Option<i64>>,
}

struct Candidate {
    chosen: Move,
    size: usize,
    /// At which positions of the sample it does what is wanted.
    serves: Vec<bool>,
}

/// Sets of moves that serve at every position of the table, the most promising first.
pub(super) fn plans(prover: &mut Prover, rules: &Rules, table: &Table, losing: &Formula) -> Search<Vec<Plan>> {
    let (lost, won): (Vec<&Row>, Vec<&Row>) =
        table.rows.iter().filter(|row| !row.options.is_empty()).partition(|row| row.losing);
    let mut finder = Finder { prover, rules, table, losing };
    let mut spare_moves = Vec::new();
    if rules.game.misere {
        let candidates = finder.candidates(&sample(&lost), |_| true)?;
        spare_moves = cover(&candidates, |_| true).ok_or_else(uncovered)?;
    }
    let candidates = finder.candidates(&sample(&won), |option| option.to_losing)?;
    let first = cover(&candidates, |_| true).ok_or_else(uncovered)?;
    // Division with remainder is easier to follow than a formula with a root, even in twice the cases.
    let rational = cover(&candidates, |chosen| !chosen.choices.iter().any(|choice| choice.contains(is_root)));
    let rational = rational.filter(|moves| moves.len() <= 2 * first.len());
    // A formula may fit the table by chance. One with a root is exact where it is needed at all,
    // and the last plan adds what would replace each move of the first.
    let irrational = cover(&candidates, |chosen| chosen.choices.iter().all(|choice| choice.contains(is_root)));
    let others = first.iter().filter_map(|dropped| cover(&candidates, |chosen| chosen != dropped)).flatten();
    let mut joint = first.clone();
    for chosen in others {
        if !joint.contains(&chosen) && joint.len() < MAX_WITNESSES {
            joint.push(chosen);
        }
    }
    // That a numeral is a prime or a power can be evaluated, where for a formula it takes a proof.
    let is_hard = |family| power_moves::scales(rules) || is_irregular(rules, family);
    let is_easy = |x: &Move| !is_hard(x.family) || x.choices.iter().all(|choice| choice.free_variables().is_empty());
    let numerals = (0..rules.moves.len()).any(is_hard).then(|| cover(&candidates, is_easy)).flatten();
    let all = numerals.into_iter().chain(rational).chain([first]).chain(irrational).chain([joint]).dedup();
    Ok(all.map(|moves| Plan { moves, spare_moves: spare_moves.clone() }).collect())
}

fn uncovered() -> GaveUp {
    GaveUp::stuck("no formula was found for the winning move")
}

/// Moves of which one is wanted in each trial, found by solving `aim` at their targets.
pub(super) fn serving(
    prover: &mut Prover,
    rules: &Rules,
    table: &Table,
    aim: &Formula,
    trials: &[Trial],
) -> Search<Vec<Move>> {
    let candidates = Finder { prover, rules, table, losing: aim }.candidates_for(trials)?;
    cover(&candidates, |_| true).ok_or_else(uncovered)
}

/// The spare moves of misère play, and winning moves for some rows only.
pub(super) fn misere_plan(
    prover: &mut Prover,
    rules: &Rules,
    table: &Table,
    losing: &Formula,
    is_open: impl Fn(&Row) -> bool,
) -> Search<Plan> {
    let live = table.rows.iter().filter(|row| !row.options.is_empty() && (row.losing || is_open(row)));
    let (lost, won): (Vec<&Row>, Vec<&Row>) = live.partition(|row| row.losing);
    let mut finder = Finder { prover, rules, table, losing };
    let mut moves = |rows: &[&Row], is_wanted: fn(&Choice) -> bool| {
        cover(&finder.candidates(&sample(rows), is_wanted)?, |_| true).ok_or_else(uncovered)
    };
    Ok(Plan { moves: moves(&won, |option| option.to_losing)?, spare_moves: moves(&lost, |_| true)? })
}

/// All the smallest positions, where the exceptions lie, and an irregular spread of the rest.
fn sample<'a>(rows: &[&'a Row]) -> Vec<&'a Row> {
    let share = (2 * rows.len()).div_ceil(SAMPLE).max(1) as u64;
    let scattered = |place: usize| ((place as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 40).is_multiple_of(share);
    let kept = |&(place, row): &(usize, &&Row)| place < SAMPLE / 2 || row.position.contains(&0) || scattered(place);
    rows.iter().enumerate().filter(kept).map(|(_, &row)| row).collect()
}

/// Greedy covering, then dropping what later picks have made needless.
fn cover(candidates: &[Candidate], is_allowed: impl Fn(&Move) -> bool) -> Option<Vec<Move>> {
    let count = candidates.first().map_or(0, |candidate| candidate.serves.len());
    let (mut open, mut picked) = ((0..count).collect_vec(), Vec::<&Candidate>::new());
    while !open.is_empty() {
        let gain = |candidate: &Candidate| open.iter().filter(|&&row| candidate.serves[row]).count();
        let allowed = candidates.iter().filter(|candidate| is_allowed(&candidate.chosen));
        let best = allowed.min_by_key(|candidate| (Reverse(gain(candidate)), candidate.size))?;
        if gain(best) == 0 || picked.len() == MAX_WITNESSES {
            return None;
        }
        open.retain(|&row| !best.serves[row]);
        picked.push(best);
    }
    for place in (0..picked.len()).rev() {
        let others =
            |row: usize| picked.iter().enumerate().any(|(other, candidate)| other != place && candidate.serves[row]);
        if (0..count).all(others) {
            picked.remove(place);
        }
    }
    Some(picked.into_iter().map(|candidate| candidate.chosen.clone()).ordered_by(|chosen| chosen.family).collect())
}

struct Finder<'a, 't> {
    prover: &'a mut Prover<'t>,
    rules: &'a Rules<'a>,
    table: &'a Table,
    losing: &'a Formula,
}

impl Finder<'_, '_> {
    fn candidates(&mut self, rows: &[&Row], is_wanted: fn(&Choice) -> bool) -> Search<Vec<Candidate>> {
        let coordinates = &self.rules.game.coordinates;
        let point =
            |row: &&Row| coordinates.iter().cloned().zip(row.position.iter().map(|&x| x.into())).collect::<Point>();
        let wanted = |row: &Row| row.options.iter().filter(|option| is_wanted(option)).cloned().collect();
        self.candidates_for(&rows.iter().map(|row| Trial { point: point(row), wanted: wanted(row) }).collect_vec())
    }

    fn candidates_for(&mut self, trials: &[Trial]) -> Search<Vec<Candidate>> {
        let points = trials.iter().map(|trial| trial.point.clone()).collect_vec();
        let mut all = Vec::new();
        for (family, written) in self.rules.game.moves.iter().enumerate() {
            let names = written.choices.variables.iter().map(|choice| choice.name.clone()).collect_vec();
            let wanted = trials.iter().map(|trial| trial.wanted.iter().filter(|o| o.family == family).collect_vec());
            let wanted = wanted.collect_vec();
            if !written.choices.variables.is_empty() && wanted.iter().all(Vec::is_empty) {
                continue;
            }
            let mut pools = Vec::new();
            for (place, name) in names.iter().enumerate() {
                let terms = self.solutions(family, name, &names)?;
                let mut pool = self.formulate(&terms, &points)?;
                let hits = |formula: &Formulated| {
                    wanted
                        .iter()
                        .zip(&formula.values)
                        .filter(|(options, value)| options.iter().any(|o| Some(o.choices[place]) == **value))
                        .count()
                };
                pool.retain(|formula| hits(formula) > 0);
                if names.len() > 1 {
                    pool.order_by(|formula| Reverse(hits(formula)));
                    pool.truncate(if names.len() == 2 { 24 } else { 8 });
                }
                pools.push(pool);
            }
            for formulas in pools.iter().multi_cartesian_product() {
                let fits = |row: usize, option: &Choice| {
                    formulas.iter().zip(&option.choices).all(|(f, &value)| f.values[row] == Some(value))
                };
                let serves = wanted
                    .iter()
                    .enumerate()
                    .map(|(row, options)| options.iter().any(|option| fits(row, option)))
                    .collect();
                let chosen = Move { family, choices: formulas.iter().map(|formula| formula.term.clone()).collect() };
                all.push(Candidate { size: chosen.choices.iter().map(size).sum(), chosen, serves });
            }
        }
        Ok(all)
    }

    /// Each term and its neighbours, keeping the shortest of those with the same values.
    fn formulate(&mut self, terms: &[Term], points: &[Point]) -> Search<Vec<Formulated>> {
        let context = self.prover.context;
        let mut evaluator = context.evaluator(Budget::KERNEL);
        let mut pool = Vec::new();
        for term in terms {
            let values = points.iter().map(|point| evaluator.value(term, point).ok()?.to_i64()).collect_vec();
            for offset in OFFSETS {
                let mut term = term + offset;
                if !term.contains(|part| matches!(part, Term::Call(..))) {
                    term = self.prover.poly(&term).map(|poly| self.readable(&poly))?;
                }
                pool.push(Formulated {
                    term,
                    values: values.iter().map(|value| value.and_then(|x| x.checked_add(offset))).collect(),
                });
            }
        }
        Ok(pool
            .into_iter()
            .ordered_by(|formula| size(&formula.term))
            .unique_by(|formula| formula.values.clone())
            .collect())
    }

    /// With its positive terms first, and an irrational factor taken out.
    fn readable(&self, poly: &Poly) -> Term {
        let factor = poly.leading_coefficient().abs();
        let form = poly.scale(&if poly.is_zero() { Number::one() } else { factor.inverse() });
        if factor.as_rational().is_none() && form.terms().iter().all(|(_, c)| c.is_integer()) {
            let (form, phi) = (self.readable(&form), Term::call(Builtin::Phi, []));
            return match factor {
                _ if factor == Number::phi() => phi * form,
                _ if factor == Number::phi().inverse() && !form.is_one() => form / phi,
                _ => Term::from(&factor) * form,
            };
        }
        let mut term = self.prover.term(poly);
        for var in poly.variables() {
            if let Atom::Call(Builtin::Floor, x) = self.prover.atom(var) {
                term = term.swap(&self.prover.atom_term(var), &Term::call(Builtin::Floor, [self.readable(&x[0])]));
            }
        }
        minus_last(term)
    }

    /// Values of `name` at which some atom changes its truth, with the other choices at 0 or 1.
    fn solutions(&mut self, family: usize, name: &Name, choices: &[Name]) -> Search<Vec<Term>> {
        let step = &self.rules.moves[family];
        let pins = self.rules.game.coordinates.iter().zip(&self.table.fixed);
        let pins = pins.filter_map(|(name, &value)| Some((name.clone(), value?.into()))).collect();
        let there = self.rules.at(&step.target);
        let wins = Formula::all([
            step.legal.clone(),
            self.losing.substitute(&there),
            power_moves::landings(self.losing, &there),
        ]);
        let wins = wins.substitute(&pins);
        let (var, mut found) = (self.prover.variable(name), vec![Term::from(1)]);
        found.extend([6, 11].map(Term::from).into_iter().filter(|_| is_irregular(self.rules, family)));
        for other_value in 0..=i64::from(choices.len() > 1) {
            let others = choices
                .iter()
                .filter(|other| *other != name)
                .map(|other| (other.clone(), other_value.into()))
                .collect();
            for atom in wins.substitute(&others).literals().into_iter().filter(|atom| atom.mentions(name)) {
                for branch in self.branches(atom, name) {
                    self.solve_atom(&branch, name, var, &mut found)?;
                }
            }
        }
        let coordinates = self.rules.coordinates().into_iter().map(|x| x.substitute(&pins)).collect_vec();
        found.extend(power_moves::choices(self.rules, self.table, self.losing, family));
        found.extend(coordinates.iter().permutations(2).map(|pair| pair[0] - pair[1]));
        found.extend(coordinates.iter().map(|x| Term::call(Builtin::Floor, [x / 2])).chain(coordinates.clone()));
        Ok(found.into_iter().filter(|term| !choices.iter().any(|choice| term.mentions(choice))).unique().collect())
    }

    /// The atom with each `abs`, `min` and `max` of the choice taken one way or the other.
    fn branches(&self, atom: &Formula, name: &Name) -> Vec<Formula> {
        let mut fork = None;
        atom.walk(&mut |term| match term {
            Term::Call(Builtin::Abs, x) if term.mentions(name) => fork = Some((term, [x[0].clone(), -x[0].clone()])),
            Term::Call(Builtin::Min | Builtin::Max, x) if term.mentions(name) => {
                fork = Some((term, [x[0].clone(), x[1].clone()]))
            }
            _ => {}
        });
        let Some((whole, ways)) = fork else { return vec![atom.clone()] };
        ways.iter()
            .flat_map(|way| self.branches(&atom.map_terms(&mut |term| term.swap(whole, way)), name))
            .take(16)
            .collect()
    }

    fn solve_atom(&mut self, atom: &Formula, name: &Name, var: Var, found: &mut Vec<Term>) -> Search<()> {
        let mut residues = Vec::new();
        match atom {
            Formula::In { value, low, high } => {
                self.root(&(value - low), var, found)?;
                self.root(&(value - high), var, found)?;
            }
            Formula::Compare(Term::Call(Builtin::Mod, x), _, rest)
            | Formula::Compare(rest, _, Term::Call(Builtin::Mod, x))
                if x[0].mentions(name) =>
            {
                residues.extend([x[0].clone(), &x[0] - rest, &x[0] - rest + 1].map(|value| [value, x[1].clone()]));
            }
            Formula::Compare(left, _, right) => self.root(&(left - right), var, found)?,
            _ => residues.extend(Multiple::proper(atom).map(|x| [x.dividend, x.divisor])),
        }
        for [value, modulus] in residues {
            let Ok([rest, slope]) = <[Poly; 2]>::try_from(self.prover.poly(&value)?.coefficients_in(var)) else {
                continue;
            };
            let Some(slope) = slope.to_i64() else { continue };
            if slope.abs() > 1 {
                let remainder =
                    Term::call(Builtin::Mod, [self.readable(&rest.scale(&(-slope.signum()).into())), modulus.clone()]);
                found.push(Term::call(Builtin::Floor, [remainder / slope.abs()]));
            }
            let inverse = match modulus.as_rational().and_then(|modulus| modulus.to_i64()) {
                Some(modulus) if slope.abs() > 1 => {
                    (1..modulus.min(1000)).find(|x| (x * (slope % modulus) - 1) % modulus == 0)
                }
                _ => Some(slope).filter(|slope| slope.abs() == 1),
            };
            if let Some(inverse) = inverse {
                let least = Term::call(Builtin::Mod, [self.readable(&rest.scale(&(-inverse).into())), modulus.clone()]);
                found.extend([&least + modulus, least]);
            }
        }
        Ok(())
    }

    /// The integers next to the root of `gap`. A floor that moves with the choice counts as its argument.
    fn root(&mut self, gap: &Term, var: Var, found: &mut Vec<Term>) -> Search<()> {
        let mut gap = self.prover.poly(gap)?;
        for atom in gap.variables() {
            if let Atom::Call(Builtin::Floor, x) = self.prover.atom(atom)
                && x[0].degree_in(var) > 0
            {
                gap = gap.substitute(atom, &x[0]);
            }
        }
        let Ok([rest, slope]) = <[Poly; 2]>::try_from(gap.coefficients_in(var)) else { return Ok(()) };
        let (rest, slope) = if slope.leading_coefficient().sign().is_lt() { (rest, -slope) } else { (-rest, slope) };
        let unit = Some(slope.leading_coefficient())
            .filter(|c| c.as_rational().is_none())
            .map_or(Number::one(), |c| c.inverse());
        let (rest, slope) = (rest.scale(&unit), slope.scale(&unit));
        // The root is rest/slope. Its whole part comes out of the floor: floor(y - phi*x) is y - ceil(phi*x).
        let (mut quotient, mut remainder) = (Poly::zero(), Poly::zero());
        for (monomial, c) in rest.terms() {
            let part = Poly::term(monomial.clone(), c.clone());
            match part.divide(&slope) {
                Some(part) => quotient = quotient + part,
                None => remainder = remainder + part,
            }
        }
        let whole: Poly = quotient.terms().iter().filter(|(_, c)| c.is_integer()).cloned().collect();
        let fraction = quotient - &whole;
        if fraction.is_zero() && remainder.is_zero() {
            found.push(self.readable(&whole));
            return Ok(());
        }
        let is_negative = remainder.is_zero() && fraction.terms().iter().all(|(_, c)| c.sign().is_lt());
        let size = self.readable(&if is_negative { -&fraction } else { fraction.clone() });
        let inner = match self.readable(&remainder) / self.readable(&slope) {
            _ if remainder.is_zero() => size,
            ratio if fraction.leading_coefficient().sign().is_lt() => ratio - self.readable(&-fraction),
            ratio => ratio + size,
        };
        for rounding in [Builtin::Floor, Builtin::Ceil] {
            let rounded = Term::call(rounding, [inner.clone()]);
            found.push(minus_last(self.readable(&whole) + if is_negative { -rounded } else { rounded }));
        }
        Ok(())
    }
}

/// How much there is to read. Adding to a remainder, or rounding up, is a little harder on the reader.
fn size(term: &Term) -> usize {
    let mut count = usize::from(matches!(term, Term::Add(_)));
    term.walk(&mut |part| count += if matches!(part, Term::Call(Builtin::Ceil, _)) { 2 } else { 1 });
    count
}
