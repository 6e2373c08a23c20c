//! The small positions of a game, marked by its proved losing condition.

use itertools::Itertools;

use super::{Picture, approximate};
use crate::algebra::{Number, Ordered};
use crate::kernel::{Evaluator, Point, Rules};
use crate::logic::{Builtin, Formula, Name, Outcome, Relation, Term};

const STRIP_LENGTH: i64 = 40;
/// More lines than this would hide the positions.
const MOST_LINES: usize = 6;

/// `None` where the rules allow no position.
pub(crate) type Cell = Option<Outcome>;

/// A game in one variable, from 0 upwards.
#[derive(Clone, Debug)]
pub(crate) struct Strip {
    pub variable: Name,
    pub cells: Vec<Cell>,
}

/// A game in two variables, each from 0 to [`Lattice::SIDE`].
#[derive(Clone, Debug)]
pub(crate) struct Lattice {
    pub across: Name,
    pub up: Name,
    /// From the bottom.
    pub rows: Vec<Vec<Cell>>,
    pub thresholds: Vec<Threshold>,
}

/// A straight line on which a comparison in the losing condition changes its truth.
#[derive(Clone, Debug)]
pub(crate) struct Threshold {
    pub equation: Formula,
    /// Where it meets the edges of the lattice.
    pub ends: [[f64; 2]; 2],
}

pub(super) fn picture(
    evaluator: &mut Evaluator,
    rules: &Rules,
    position: &[Term],
    losing: &Formula,
) -> Option<Picture> {
    let names = position.iter().flat_map(Term::free_variables).unique().collect_vec();
    let is_position = rules.position.substitute(&rules.at(position));
    let mut cell = |values: &[i64]| -> Option<Cell> {
        let point = point(&names, values);
        if !evaluator.holds(&is_position, &point).ok()? {
            return Some(None);
        }
        Some(Some(if evaluator.truth(losing, &point).ok()? { Outcome::Losing } else { Outcome::Winning }))
    };
    let is_mixed = |cells: &[Cell]| cells.iter().flatten().unique().count() == 2;
    match &names[..] {
        [variable] => {
            let mut cells: Vec<_> = (0..STRIP_LENGTH).map(|x| cell(&[x])).collect::<Option<_>>()?;
            cells.truncate(cells.iter().rposition(Option::is_some)? + 1);
            is_mixed(&cells).then(|| Picture::Strip(Strip { variable: variable.clone(), cells }))
        }
        [across, up] => {
            let row = |y| (0..=Lattice::SIDE).map(|x| cell(&[x, y])).collect();
            let rows: Vec<Vec<_>> = (0..=Lattice::SIDE).map(row).collect::<Option<_>>()?;
            let thresholds = thresholds(evaluator, &names, losing);
            is_mixed(&rows.concat())
                .then(|| Picture::Lattice(Lattice { across: across.clone(), up: up.clone(), rows, thresholds }))
        }
        _ => None,
    }
}

fn point(names: &[Name], values: &[i64]) -> Point {
    names.iter().cloned().zip(values.iter().map(|&value| value.into())).collect()
}

fn thresholds(evaluator: &mut Evaluator, names: &[Name], losing: &Formula) -> Vec<Threshold> {
    let line = |literal: &Formula| {
        let Formula::Compare(left, _, right) = literal else { return None };
        let (left, right) = (unrounded(left), unrounded(right));
        let difference = Some(&left - &right).filter(is_linear)?;
        let mut value = |x, y| evaluator.value(&difference, &point(names, &[x, y])).ok();
        let c = value(0, 0)?;
        let (a, b) = (&value(1, 0)? - &c, &value(0, 1)? - &c);
        let leading = [&a, &b].into_iter().find(|x| !x.is_zero())?.clone();
        Some((Formula::Compare(left, Relation::Eq, right), [a, b, c].map(|x| x / leading.clone())))
    };
    // A bound comes before a line that is only left out.
    let literals = losing.literals().into_iter().ordered_by(|x| matches!(x, Formula::Compare(_, Relation::Ne, _)));
    let lines = literals.filter_map(line).unique_by(|(_, line)| line.clone());
    let shown = lines.filter_map(|(equation, line)| Some(Threshold { equation, ends: ends(&line)? })).collect_vec();
    if shown.len() > MOST_LINES { Vec::new() } else { shown }
}

/// The points of `x = floor(phi*y)` lie along `x = phi*y`.
fn unrounded(term: &Term) -> Term {
    match term {
        Term::Call(Builtin::Floor | Builtin::Ceil, inner) if !term.free_variables().is_empty() => unrounded(&inner[0]),
        _ => term.map_children(&mut unrounded),
    }
}

fn is_linear(term: &Term) -> bool {
    let varies = |term: &&Term| !term.free_variables().is_empty();
    match term {
        Term::Variable(_) => true,
        Term::Add(terms) => terms.iter().all(is_linear),
        Term::Neg(inner) => is_linear(inner),
        Term::Mul(factors) => factors.iter().filter(varies).count() <= 1 && factors.iter().all(is_linear),
        Term::Div(top, bottom) => is_linear(top) && !varies(&&**bottom),
        _ => !varies(&term),
    }
}

/// The part of ax + by + c = 0 within the lattice. An axis is drawn already.
fn ends([a, b, c]: &[Number; 3]) -> Option<[[f64; 2]; 2]> {
    if c.is_zero() && (a.is_zero() || b.is_zero()) {
        return None;
    }
    let edges = [Number::zero(), Lattice::SIDE.into()];
    let other = |own: &Number, given: &Number, edge: &Number| {
        let value = (!own.is_zero()).then(|| -(&(given * edge) + c) / own.clone())?;
        (edges[0] <= value && value <= edges[1]).then_some(value)
    };
    let on_sides = edges.iter().filter_map(|x| Some([x.clone(), other(b, a, x)?]));
    let on_ends = edges.iter().filter_map(|y| Some([other(a, b, y)?, y.clone()]));
    let (from, to) = on_sides.chain(on_ends).unique().next_tuple()?;
    let place = |[x, y]: [Number; 2]| Some([approximate(&x)?, approximate(&y)?]);
    Some([place(from)?, place(to)?])
}

impl Strip {
    pub(super) fn description(&self) -> String {
        let losing = self.cells.iter().positions(|cell| *cell == Some(Outcome::Losing)).join(", ");
        format!("Up to {0} = {1}, the losing positions are {0} = {losing}.", self.variable, self.cells.len() - 1)
    }
}

impl Lattice {
    pub const SIDE: i64 = 20;

    pub(super) fn description(&self) -> String {
        let Self { across, up, rows, thresholds } = self;
        let losing = rows.iter().flatten().filter(|cell| **cell == Some(Outcome::Losing)).count();
        let lines = thresholds.iter().map(|line| format!(" A line marks {}.", line.equation)).join("");
        format!("The positions with {across} and {up} up to {}. Losing positions: {losing}.{lines}", Self::SIDE)
    }
}
