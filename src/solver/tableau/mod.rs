//! Proof by contradiction and cases. A branch is a list of propositions, each with its cause;
//! when one closes, only the causes that it used become steps of the proof.

mod arithmetic;
mod eliminate;
mod exponentials;
mod families;
pub(super) mod instantiate;
mod lattice;
mod logarithms;
mod powers;
mod products;
mod roots;
mod side_conditions;
pub(super) mod simplex;
mod split;
mod xor;

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::algebra::Poly;
use crate::kernel::{Limit, Node, Prop, Sign, Signed};
use crate::logic::{Formula, Term};
use crate::solver::record::{Inference, LineId, Multiple};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};
use instantiate::Sighting;
use simplex::Simplex;

/// A branch with this many case splits is taken to be diverging.
const MAX_SPLITS: u32 = 150;
/// What it costs to put a proposition on the branch, and to look at it afterwards.
const PUSH_STEPS: u64 = 40;

/// Propositions on the branch, by place, and lines, from which something follows with no case split.
#[derive(Clone, Debug, Default)]
pub(super) struct Cause {
    pub lines: Vec<LineId>,
    pub from: Vec<usize>,
}

pub(super) enum Stop {
    /// The branch is contradictory.
    Closed(Cause),
    GaveUp(GaveUp),
}

impl From<GaveUp> for Stop {
    fn from(gave_up: GaveUp) -> Self {
        Self::GaveUp(gave_up)
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::GaveUp(limit.into())
    }
}

/// `Ok` means that the branch is still open.
pub(super) type Flow<T = ()> = Result<T, Stop>;

pub(super) struct Entry {
    pub prop: Prop,
    /// `None` for a supposition.
    cause: Option<Cause>,
}

/// A denied conjunction on the branch.
#[derive(Clone)]
pub(super) struct Clause {
    pub place: usize,
    pub parts: std::rc::Rc<[Prop]>,
    /// It comes from a lemma or fact, so all parts but the last are likely side conditions.
    pub is_premise: bool,
}

/// How far each list had grown, and how far it had been read.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub absorbed: usize,
    pub instantiated: usize,
    pub related: usize,
    pub splits: u32,
    /// The place of the first estimate by a tangent.
    pub estimated: Option<usize>,
}

pub(super) struct Tableau<'p, 't> {
    pub prover: &'p mut Prover<'t>,
    pub branch: Vec<Entry>,
    pub places: FxHashMap<Prop, usize>,
    pub clauses: Vec<Clause>,
    pub sightings: Vec<Sighting>,
    pub progress: Progress,
    /// The linear comparisons of the branch, labelled by place.
    pub linear: Simplex,
    /// The goal and the lemmas.
    stated: Vec<Prop>,
    cases_left: u32,
}

impl<'p, 't> Tableau<'p, 't> {
    fn new(prover: &'p mut Prover<'t>) -> Self {
        let (branch, places, clauses, sightings, progress, linear, stated) = Default::default();
        Self { cases_left: prover.cases, prover, branch, places, clauses, sightings, progress, linear, stated }
    }

    /// Runs `work` on a branch that has the hypotheses, and what is known of the atoms of `term`.
    fn under<T>(
        prover: &mut Prover<'t>,
        given: &Formula,
        term: &Term,
        work: impl FnOnce(&mut Tableau) -> Flow<T>,
    ) -> Search<T> {
        prover.with(Effort::TRANSPARENT, |prover| {
            let (given, poly) = (prover.normaliser.prop(given)?, prover.poly(term)?);
            let mut tableau = Tableau::new(prover);
            tableau.sight(&poly, 0);
            let opened = [Prop::TRUE, given].into_iter().try_for_each(|prop| tableau.push(prop, None, false).map(drop));
            opened.and_then(|()| tableau.saturate()).and_then(|()| work(&mut tableau)).map_err(|stop| match stop {
                Stop::GaveUp(gave_up) => gave_up,
                Stop::Closed(_) => GaveUp::stuck("the conditions cannot all hold"),
            })
        })
    }

    /// The lines from which `goal` follows by logic, if the search finds any.
    pub fn prove(prover: &'p mut Prover<'t>, goal: Prop, lemmas: &[Lemma]) -> Search<Option<Vec<LineId>>> {
        if let Some(lemma) = lemmas.iter().find(|lemma| lemma.prop == goal) {
            return Ok(Some(vec![lemma.line]));
        }
        let mut tableau = Self::new(prover);
        match tableau.deny(goal, lemmas) {
            Ok(()) => Ok(None),
            Err(Stop::GaveUp(gave_up)) => Err(gave_up),
            Err(Stop::Closed(cause)) => Ok(Some(tableau.trace(cause, 0).lines)),
        }
    }

    fn deny(&mut self, goal: Prop, lemmas: &[Lemma]) -> Flow {
        self.assert(Prop::TRUE, Cause::default())?;
        self.push(!goal, None, false)?;
        for lemma in lemmas {
            self.premise(lemma)?;
        }
        self.propagate()?;
        for prop in [goal].into_iter().chain(lemmas.iter().map(|lemma| lemma.prop)) {
            self.sight_all(prop, 0);
            self.stated.push(prop);
        }
        self.refute(goal)
    }

    /// Closes a branch on which `goal` is denied, following the goal's own shape first.
    fn refute(&mut self, goal: Prop) -> Flow {
        self.saturate()?;
        let Node::And(parts) = self.prover.normaliser.node(goal).clone() else { return self.search() };
        if goal.is_negated() {
            return if let Some(&last) = parts.last() { self.refute(!last) } else { self.search() };
        }
        for part in parts {
            if self.places.contains_key(&!part) {
                return self.refute(part);
            }
            if !self.derive(part)? && !self.suppose(!part, |this| this.refute(part))? {
                return Ok(());
            }
            self.propagate()?;
        }
        self.search()
    }

    /// Splits into cases until all close, or one stays open.
    pub fn search(&mut self) -> Flow {
        while self.cases_left > 0 && self.progress.splits < MAX_SPLITS {
            self.cases_left -= 1;
            self.saturate()?;
            let Some(case) = self.next_case()? else { break };
            self.progress.splits += 1;
            if case != Prop::TRUE && !self.suppose(case, Self::search)? {
                break;
            }
        }
        Ok(())
    }

    pub fn premise(&mut self, lemma: &Lemma) -> Flow {
        self.push(lemma.prop, Some(Cause { lines: vec![lemma.line], from: Vec::new() }), true).map(drop)
    }

    pub fn assert(&mut self, prop: Prop, cause: Cause) -> Flow<usize> {
        self.push(prop, Some(cause), false)
    }

    fn push(&mut self, prop: Prop, cause: Option<Cause>, is_premise: bool) -> Flow<usize> {
        if let Some(&place) = self.places.get(&prop) {
            return Ok(place);
        }
        self.prover.normaliser.budget.spend(PUSH_STEPS)?;
        let place = self.branch.len();
        self.branch.push(Entry { prop, cause });
        self.places.insert(prop, place);
        if let Some(&opposite) = self.places.get(&!prop) {
            return Err(Stop::Closed(Cause { lines: Vec::new(), from: vec![place, opposite] }));
        }
        match self.prover.normaliser.node(prop) {
            Node::And(parts) if prop.is_negated() => {
                self.clauses.push(Clause { place, parts: parts[..].into(), is_premise })
            }
            Node::And(parts) => {
                for part in parts.clone() {
                    self.push(part, Some(Cause { lines: Vec::new(), from: vec![place] }), is_premise)?;
                }
            }
            _ => {}
        }
        Ok(place)
    }

    /// Whether `prop` follows from the branch by its shape alone; `from` gains the places used.
    pub fn follows(&self, prop: Prop, from: &mut Vec<usize>) -> bool {
        if let Some(&place) = self.places.get(&prop) {
            from.push(place);
            return true;
        }
        let before = from.len();
        let follows = match self.prover.normaliser.node(prop) {
            Node::And(parts) if prop.is_negated() => parts.iter().any(|&part| self.follows(!part, from)),
            Node::And(parts) => parts.iter().all(|&part| self.follows(part, from)),
            _ => false,
        };
        if !follows {
            from.truncate(before);
        }
        follows
    }

    pub fn is_known(&self, prop: Prop) -> bool {
        self.places.contains_key(&prop) || self.follows(prop, &mut Vec::new())
    }

    pub fn is_decided(&self, prop: Prop) -> bool {
        self.is_known(prop) || self.is_known(!prop)
    }

    /// The clauses that the branch has not yet satisfied.
    pub fn open_clauses(&self) -> Vec<Clause> {
        self.clauses.iter().filter(|clause| !clause.parts.iter().any(|&part| self.is_known(!part))).cloned().collect()
    }

    /// The kernel's propagation: a clause with one alternative left gives that one.
    pub fn propagate(&mut self) -> Flow {
        loop {
            let before = self.branch.len();
            self.prover.normaliser.budget.spend(4 * self.clauses.len() as u64)?;
            for Clause { place, parts, is_premise } in self.open_clauses() {
                let mut from = vec![place];
                let open = parts.iter().filter(|&&part| !self.follows(part, &mut from)).dedup().take(2).collect_vec();
                match open[..] {
                    [] => return Err(Stop::Closed(Cause { lines: Vec::new(), from })),
                    [&last] => drop(self.push(!last, Some(Cause { lines: Vec::new(), from }), is_premise)?),
                    _ => {}
                }
            }
            if self.branch.len() == before {
                return Ok(());
            }
        }
    }

    /// Explores the case `prop`. If it closes, the branch gains the negation and the result is true.
    pub fn suppose(&mut self, prop: Prop, explore: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        if self.places.contains_key(&!prop) {
            return Ok(true);
        }
        let (start, clauses, sightings) = (self.branch.len(), self.clauses.len(), self.sightings.len());
        let (progress, bounds) = (self.progress, self.linear.mark());
        let outcome = match self.push(prop, None, false).and_then(|_| explore(self)) {
            Err(Stop::Closed(cause)) => Ok(Some(self.trace(cause, start))),
            Err(gave_up) => Err(gave_up),
            Ok(()) => Ok(None),
        };
        let closed = outcome?.map(|Cause { lines, mut from }| {
            let one_of = from.iter().map(|&place| !self.branch[place].prop).collect();
            let supposed = from.pop_if(|place| *place >= start).is_some();
            (supposed, Cause { lines: vec![self.prover.record(Inference::Logic { one_of, from: lines })], from })
        });
        for entry in self.branch.drain(start..) {
            self.places.remove(&entry.prop);
        }
        self.clauses.truncate(clauses);
        self.sightings.truncate(sightings);
        self.progress = progress;
        self.linear.undo(bounds);
        match closed {
            Some((true, cause)) => self.assert(!prop, cause).map(|_| true),
            Some((false, cause)) => Err(Stop::Closed(cause)),
            None => Ok(false),
        }
    }

    /// Follows causes back to suppositions and to the simple propositions before `start`, ascending.
    fn trace(&self, Cause { lines, from: mut pending }: Cause, start: usize) -> Cause {
        let (mut lines, mut seen, mut from) = (BTreeSet::from_iter(lines), vec![false; self.branch.len()], Vec::new());
        while let Some(place) = pending.pop() {
            let Entry { prop, cause } = &self.branch[place];
            match cause {
                _ if std::mem::replace(&mut seen[place], true) => {}
                Some(cause) if place >= start || matches!(self.prover.normaliser.node(*prop), Node::And(_)) => {
                    lines.extend(&cause.lines);
                    pending.extend(&cause.from);
                }
                _ => from.push(place),
            }
        }
        from.sort_unstable();
        Cause { lines: lines.into_iter().collect(), from }
    }

    pub fn signed(&self, prop: Prop) -> Option<Signed> {
        self.prover.signed(prop)
    }

    pub fn comparison(&mut self, poly: Poly, sign: Sign) -> Prop {
        self.prover.normaliser.compare(poly, sign.relation())
    }

    /// Records an absurd combination. Those of its comparisons that are on the branch are its causes.
    pub fn combine(&mut self, multiples: Vec<Multiple>) -> Cause {
        let from = multiples.iter().flat_map(|m| &m.of).filter_map(|prop| self.places.get(prop).copied()).collect();
        Cause { lines: vec![self.prover.record(Inference::Combine(multiples))], from }
    }

    /// Adds the sum of `multiples`, which is `result`, to the branch. Returns its proposition.
    pub fn conclude(&mut self, mut multiples: Vec<Multiple>, result: &Signed) -> Flow<Prop> {
        let scale = crate::algebra::Number::from(result.poly.content().inverse());
        let prop = self.comparison(result.poly.scale(&scale), result.sign);
        if let Some(denial) = self.signed(!prop).filter(|_| !self.places.contains_key(&prop)) {
            // The denial's polynomial is this multiple of the result's, and cancels it.
            let ratio = denial.poly.leading_coefficient() / result.poly.leading_coefficient();
            multiples.push(Multiple { times: (-ratio.inverse()).into(), of: vec![!prop] });
        } else if prop != Prop::FALSE {
            return Ok(prop);
        }
        let cause = self.combine(multiples);
        self.assert(prop, cause).map(|_| prop)
    }
}
