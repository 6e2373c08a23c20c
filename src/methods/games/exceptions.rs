//! A pattern that holds far from the origin, with a few small exceptions. Taken whole, its obligations
//! mix each exception with each rounding, so they are proved in pieces.

use itertools::Itertools;

use super::conditions::is_root;
use super::table::{Row, Table};
use crate::kernel::{Budget, Evaluator, Point, Rules, Strategy, Transition};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::{Effort, Lemma, Prover, Search};

/// No coordinate of an exception is greater.
const NEAR: i64 = 6;
/// What one piece may cost.
const PIECE: Effort = Effort::TRANSPARENT.within(4000, 30_000_000);
/// About so many positions of a case tell which moves it needs.
const SAMPLES: usize = 150;

pub(super) struct Exceptions<'a> {
    rules: &'a Rules<'a>,
    table: &'a Table,
    evaluator: Evaluator<'a>,
    /// The lines through the exceptions, and then each side of the diagonal. Each excludes those before.
    cases: Vec<Formula>,
}

impl<'a> Exceptions<'a> {
    /// `None` unless the condition rounds an irrational multiple, and has parts that hold only near the origin.
    pub fn of(prover: &Prover<'a>, rules: &'a Rules<'a>, table: &'a Table, losing: &Formula) -> Option<Self> {
        let (i, j) = table.fixed.iter().positions(Option::is_none).collect_tuple()?;
        losing.contains(|term| matches!(term, Term::Call(Builtin::Floor, _)) && term.contains(is_root)).then_some(())?;
        let mut this = Self { rules, table, evaluator: prover.context.evaluator(Budget::KERNEL), cases: Vec::new() };
        let (size, mut points) = (|row: &Row| row.position[i].max(row.position[j]), Vec::new());
        for part in losing.disjuncts() {
            let rows = table.rows.iter().filter(|row| row.losing && this.holds(&part, row)).collect_vec();
            if rows.iter().all(|row| size(row) <= NEAR) {
                points.extend(rows);
            }
        }
        let reach = points.iter().map(|row| size(row)).max()?;
        let gap = points.iter().map(|row| (row.position[i] - row.position[j]).abs()).max()?;
        let here = rules.coordinates();
        let (x, y) = (&here[i], &here[j]);
        let edges = (0..=reach).flat_map(|value| [x.equals(value), y.equals(value)]);
        let far = (-gap..=gap).map(|value| x.equals(y + value)).chain([x.above(y + gap), y.above(x + gap)]);
        this.cases = edges.chain(far.map(|case| Formula::all([x.above(reach), y.above(reach), case]))).collect();
        Some(this)
    }

    fn holds(&mut self, formula: &Formula, row: &Row) -> bool {
        let point: Point =
            self.rules.game.coordinates.iter().cloned().zip(row.position.iter().map(|&x| x.into())).collect();
        self.evaluator.holds(formula, &point).unwrap_or(false)
    }

    /// The `duties` that no move joins two losing positions, by each pair of parts of the condition.
    pub fn safe(&self, prover: &mut Prover, strategy: &Strategy, duties: &[Formula]) -> Search<Vec<Lemma>> {
        let (inside, parts) = (self.rules.position.and(strategy.region.clone()), strategy.losing.disjuncts());
        let family = |(step, duty): (&Transition, &Formula)| {
            let (moving, there, mut lemmas) = (inside.and(step.legal.clone()), self.rules.at(&step.target), Vec::new());
            for from in &parts {
                let start = moving.and(from.clone());
                let pieces = parts.iter().map(|to| piece(prover, &start.implies(!to.substitute(&there)), &[]));
                let pieces: Vec<_> = pieces.try_collect()?;
                lemmas.push(piece(prover, &start.implies(!strategy.losing.substitute(&there)), &pieces)?);
            }
            piece(prover, duty, &lemmas)
        };
        self.rules.moves.iter().zip(duties).map(family).collect()
    }

    /// The `duties` that a winning move exists. Each case is given only the moves that it needs.
    pub fn reach(&mut self, prover: &mut Prover, strategy: &Strategy, duties: &[Formula]) -> Search<Vec<Lemma>> {
        let (rules, table, losing) = (self.rules, self.table, &strategy.losing);
        let (here, inside) = (rules.coordinates(), rules.position.and(strategy.region.clone()));
        let steps = strategy.moves.iter().filter_map(|chosen| rules.play(&here, chosen)).collect_vec();
        let lands = |step: &Transition, part: &Formula| step.legal.and(part.substitute(&rules.at(&step.target)));
        let ways =
            steps.iter().cartesian_product(losing.disjuncts()).map(|(step, part)| lands(step, &part)).collect_vec();
        let (ended, won): (Vec<_>, Vec<_>) =
            table.rows.iter().filter(|row| !row.losing).partition(|row| row.options.is_empty());
        let at = |row: &&Row| Formula::all(here.iter().zip(&row.position).map(|(x, &value)| x.equals(value)));
        let playing = !Formula::any(ended.iter().take(SAMPLES).map(at));
        let given = Formula::all([inside.clone(), playing.clone(), !losing.clone()]);
        let wins = Formula::any(steps.iter().map(|step| lands(step, losing)));
        let mut lemmas = vec![piece(prover, &inside.implies(Formula::any(self.cases.clone())), &[])?];
        for case in self.cases.clone() {
            let rows = won.iter().copied().filter(|row| self.holds(&case, row)).collect_vec();
            let stride = rows.len() / SAMPLES + 1;
            let rows = rows.iter().enumerate().filter(|(place, _)| *place < SAMPLES / 3 || place % stride == 0);
            let needed = self.needed(&ways, &rows.map(|(_, &row)| row).collect_vec());
            let within = given.and(case);
            let some = piece(prover, &within.implies(Formula::any(needed.clone())), &[])?;
            let each = needed.iter().map(|way| piece(prover, &way.implies(wins.clone()), &[]));
            let known = each.chain([Ok(some)]).collect::<Search<Vec<_>>>()?;
            lemmas.push(piece(prover, &within.implies(wins.clone()), &known)?);
        }
        let whole = piece(prover, &given.implies(wins), &lemmas)?;
        let family = |(step, duty): (&Transition, &Formula)| {
            let goes_on = piece(prover, &inside.and(step.legal.clone()).implies(playing.clone()), &[])?;
            piece(prover, duty, &[whole.clone(), goes_on])
        };
        rules.moves.iter().zip(duties).map(family).collect()
    }

    /// A few of the `ways`, of which one holds at each row.
    fn needed(&mut self, ways: &[Formula], rows: &[&Row]) -> Vec<Formula> {
        let serves = ways.iter().map(|way| rows.iter().map(|row| self.holds(way, row)).collect_vec()).collect_vec();
        let (mut open, mut needed) = ((0..rows.len()).collect_vec(), Vec::new());
        loop {
            let gains = serves.iter().map(|serves| open.iter().filter(|&&row| serves[row]).count());
            let Some((best, 1..)) = gains.enumerate().max_by_key(|&(_, gain)| gain) else { return needed };
            open.retain(|&row| !serves[best][row]);
            needed.push(ways[best].clone());
        }
    }
}

fn piece(prover: &mut Prover, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
    prover.with(PIECE, |prover| prover.prove(formula, lemmas))
}
