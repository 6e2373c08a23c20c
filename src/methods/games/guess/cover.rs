//! Finds a cheap disjunction of conjunctions that holds at exactly the wanted rows. Beam search
//! collects conjunctions that hold nowhere else, and branch and bound chooses among them.

use crate::solver::Context;
use std::cmp::Reverse;

use itertools::Itertools;

use super::atoms::Atom;
use super::rows::Rows;
use crate::algebra::{Order, Ordered};

const BEAM: usize = 6;
const MAX_CONJUNCTS: usize = 4;
const MAX_DISJUNCTS: usize = 12;
const DISJUNCT_COST: u32 = 3;
/// How many partial covers branch and bound may visit, and how many ways it extends each.
const MAX_VISITS: u32 = 600;
const BRANCHES: usize = 5;

#[derive(Clone, PartialEq)]
pub(super) struct Cover {
    /// Each is a conjunction of atoms.
    pub terms: Vec<Vec<usize>>,
    pub cost: u32,
}

#[derive(Clone)]
struct Conjunction {
    atoms: Vec<usize>,
    rows: Rows,
    cost: u32,
}

struct Learner<'a> {
    atoms: &'a [Atom],
    wanted: &'a Rows,
    unwanted: Rows,
    size: usize,
    /// Conjunctions that hold at no unwanted row.
    pure: Vec<Conjunction>,
    /// Choices among `pure`, each cheaper than the one before.
    covers: Vec<(u32, Vec<usize>)>,
    visits: u32,
}

/// The covers found, cheapest first. `size` is the number of rows.
pub(super) fn covers(atoms: &[Atom], wanted: &Rows, size: usize, context: Context) -> Vec<Cover> {
    let unwanted = wanted.complement(size);
    let mut learner = Learner { atoms, wanted, unwanted, size, pure: Vec::new(), covers: Vec::new(), visits: 0 };
    let mut open = wanted.clone();
    for _ in 0..MAX_DISJUNCTS {
        let Some(seed) = learner.typical(&open).filter(|_| !context.has_stopped()) else { break };
        learner.grow(seed, &open);
        let Some(&best) = learner.ranked(seed, &open).first() else { return Vec::new() };
        let (before, rest) = (open.count(), open.without(&learner.pure[best].rows));
        // A description that goes row by row has found no pattern.
        if (before - rest.count()) * 2 * (MAX_DISJUNCTS as u32) < before {
            return Vec::new();
        }
        open = rest;
    }
    learner.choose(wanted, &mut Vec::new(), 0);
    let found = learner.covers.iter().rev().take(3).map(|(_, chosen)| learner.simplified(chosen));
    found.ordered_by(|cover| cover.cost).dedup().collect()
}

impl Learner<'_> {
    /// A row that is neither small nor at the edge of the box.
    fn typical(&self, rows: &Rows) -> Option<usize> {
        (0..self.size).filter(|&row| rows.contains(row)).nth(rows.count() as usize / 2)
    }

    fn conjunction(&self, mut atoms: Vec<usize>) -> Conjunction {
        atoms.sort_unstable();
        let everywhere = self.wanted.or(&self.unwanted);
        let rows = atoms.iter().fold(everywhere, |rows, &atom| rows.and(&self.atoms[atom].rows));
        Conjunction { cost: DISJUNCT_COST + atoms.iter().map(|&atom| self.atoms[atom].cost).sum::<u32>(), atoms, rows }
    }

    /// Collects pure conjunctions that hold at `seed` and at many open rows.
    fn grow(&mut self, seed: usize, open: &Rows) {
        let usable = self.atoms.iter().positions(|atom| atom.rows.contains(seed)).collect_vec();
        let precision = |good: u32, bad: u32| (f64::from(good) / f64::from(good + bad)).ln();
        let base = precision(open.count(), self.unwanted.count());
        let mut beam = vec![self.conjunction(Vec::new())];
        // The cost of the cheapest conjunction that holds at every open row.
        let mut ceiling = u32::MAX;
        for _ in 0..MAX_CONJUNCTS {
            let (mut pure, mut mixed) = (Vec::new(), Vec::new());
            for (parent, conjunction) in beam.iter().enumerate() {
                let (good, bad) = (conjunction.rows.and(open).sparse(), conjunction.rows.and(&self.unwanted));
                let (bad_before, bad) = (bad.count(), bad.sparse());
                for &atom in &usable {
                    let Atom { rows, cost, .. } = &self.atoms[atom];
                    let cost = conjunction.cost + cost;
                    if cost > ceiling {
                        continue;
                    }
                    let bad = bad.count_in(rows);
                    if bad < bad_before {
                        let good = good.count_in(rows);
                        // The information gain, for its cost.
                        let merit = f64::from(good) * (precision(good, bad) - base) / f64::from(cost).sqrt();
                        let step = Step { parent, atom, good, bad, cost, merit };
                        (if bad == 0 { &mut pure } else { &mut mixed }).push(step);
                    }
                }
            }
            let all = open.count();
            ceiling = pure.iter().filter(|step| step.good == all).map(|step| step.cost).fold(ceiling, u32::min);
            let extend = |step: &Step| self.conjunction([&beam[step.parent].atoms[..], &[step.atom]].concat());
            pure.sort_by(|a, b| b.merit.total_cmp(&a.merit));
            mixed.sort_by(|a, b| b.merit.total_cmp(&a.merit));
            let widest = pure.iter().min_by_key(|step| (Reverse(step.good), step.cost));
            let found = pure.iter().take(2 * BEAM).chain(widest).map(extend).collect_vec();
            // A condition that loses no open row may gain little now, and still be needed.
            let safest = mixed.iter().min_by_key(|step| (Reverse(step.good), step.bad, step.cost));
            let distinct = mixed.iter().unique_by(|step| (step.good, step.bad)).take(BEAM);
            beam = distinct.chain(safest).map(extend).unique_by(|next| next.atoms.clone()).collect();
            for conjunction in found {
                let needed = conjunction.rows.and(open);
                let conjunction = self.shortened(conjunction, &needed);
                match self.pure.iter_mut().find(|known| known.rows == conjunction.rows) {
                    Some(known) if known.cost > conjunction.cost => *known = conjunction,
                    Some(_) => {}
                    None => self.pure.push(conjunction),
                }
            }
        }
    }

    /// The pure conjunctions that hold at `seed`, most useful first.
    fn ranked(&self, seed: usize, open: &Rows) -> Vec<usize> {
        let open = open.sparse();
        let merit = |&term: &usize| {
            let Conjunction { rows, cost, .. } = &self.pure[term];
            Reverse(u64::from(open.count_in(rows)).pow(2) * 1024 / u64::from(*cost))
        };
        self.pure.iter().positions(|term| term.rows.contains(seed)).ordered_by(merit).collect()
    }

    fn choose(&mut self, open: &Rows, chosen: &mut Vec<usize>, cost: u32) {
        self.visits += 1;
        if self.covers.last().is_some_and(|(best, _)| *best <= cost) || self.visits > MAX_VISITS {
            return;
        }
        let Some(seed) = self.typical(open) else { return self.covers.push((cost, chosen.clone())) };
        for term in self.ranked(seed, open).into_iter().take(if chosen.len() < MAX_DISJUNCTS { BRANCHES } else { 0 }) {
            chosen.push(term);
            self.choose(&open.without(&self.pure[term].rows), chosen, cost + self.pure[term].cost);
            chosen.pop();
        }
    }

    /// Drops atoms, or trades one or two for a cheaper one, while it stays pure and holds at `needed`.
    fn shortened(&self, mut term: Conjunction, needed: &Rows) -> Conjunction {
        let needed = needed.sparse();
        let fitting = self.atoms.iter().positions(|atom| needed.lies_in(&atom.rows)).collect_vec();
        loop {
            let removals = (1..=2).flat_map(|count| term.atoms.iter().copied().combinations(count));
            let trades = removals.filter_map(|removed| {
                let rest =
                    self.conjunction(term.atoms.iter().copied().filter(|atom| !removed.contains(atom)).collect());
                let bad = rest.rows.and(&self.unwanted);
                if bad.is_empty() {
                    return Some(rest);
                }
                let (bad, saving) = (bad.sparse(), term.cost - rest.cost);
                let fits = |&&atom: &&usize| self.atoms[atom].cost < saving && bad.misses(&self.atoms[atom].rows);
                let cheapest = fitting.iter().filter(fits).min_by_key(|&&atom| self.atoms[atom].cost)?;
                Some(self.conjunction([&rest.atoms[..], &[*cheapest]].concat()))
            });
            match trades.min_by_key(|trade| trade.cost) {
                Some(cheaper) => term = cheaper,
                None => return term,
            }
        }
    }

    /// Each term is asked to hold only where no other does.
    fn simplified(&self, chosen: &[usize]) -> Cover {
        let mut terms = chosen.iter().map(|&term| self.pure[term].clone()).collect_vec();
        for place in (0..terms.len()).rev() {
            let term = terms.remove(place);
            let needed = terms.iter().fold(self.wanted.clone(), |rows, other| rows.without(&other.rows));
            if !needed.is_empty() {
                terms.push(self.shortened(term, &needed));
            }
        }
        terms.order_by(|term| (term.atoms.len(), term.atoms.clone()));
        Cover { cost: terms.iter().map(|term| term.cost).sum(), terms: terms.into_iter().map(|t| t.atoms).collect() }
    }
}

/// One more atom for a conjunction of the beam, with the open and unwanted rows at which it then holds.
struct Step {
    parent: usize,
    atom: usize,
    good: u32,
    bad: u32,
    cost: u32,
    merit: f64,
}
