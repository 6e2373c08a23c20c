//! Replays a proof forwards: what its lines yield, one after another, from what is known.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::kernel::{Node, Prop};
use crate::solver::record::{Inference, LineId};
use crate::solver::{Lemma, Prover, Search};

#[derive(Clone, Copy, PartialEq)]
enum Ground {
    Known,
    Denial,
    Line(LineId),
    Logic,
}

struct Entry {
    prop: Prop,
    ground: Ground,
    from: Vec<usize>,
}

/// Something that a reader is told, with the lines and the simple propositions from which it follows.
pub(super) struct Step {
    pub prop: Prop,
    pub lines: Vec<LineId>,
    pub premises: Vec<Prop>,
    /// Whether it rests on the denial of the claim.
    pub is_supposed: bool,
}

#[derive(Default)]
pub(super) struct Trail {
    entries: Vec<Entry>,
    places: FxHashMap<Prop, usize>,
    /// The places of the denied conjunctions that come from no case of the search, and of those that do.
    clauses: [Vec<usize>; 2],
}

impl Prover<'_> {
    /// The lines behind a lemma that one search proved, those within its cases included.
    pub(super) fn lines_behind(&mut self, lemma: &Lemma) -> Search<Vec<Lemma>> {
        let (mut pending, mut found) = (self.lines[lemma.line.0].premises().to_vec(), Vec::new());
        while let Some(line) = pending.pop() {
            if !found.contains(&line) {
                found.push(line);
                pending.extend(self.is_case(line).then(|| self.lines[line.0].premises()).into_iter().flatten());
            }
        }
        found.sort_unstable();
        found.into_iter().map(|line| self.lemma_at(line)).collect()
    }

    pub(super) fn is_case(&self, line: LineId) -> bool {
        matches!(self.lines[line.0], Inference::Logic { .. })
    }
}

impl Trail {
    pub fn new(prover: &Prover, known: &[Prop], lines: &[Lemma]) -> Self {
        let mut trail = Self::default();
        for &prop in [Prop::TRUE].iter().chain(known) {
            trail.push(prover, prop, Ground::Known, Vec::new());
        }
        // A case that concludes one proposition waits its turn like any other.
        for line in lines {
            if prover.is_case(line.line) {
                trail.clauses[1].push(trail.entries.len());
                trail.entries.push(Entry { prop: line.prop, ground: Ground::Line(line.line), from: Vec::new() });
            } else {
                trail.push(prover, line.prop, Ground::Line(line.line), Vec::new());
            }
        }
        trail
    }

    pub fn deny(&mut self, prover: &Prover, claim: Prop) {
        self.push(prover, !claim, Ground::Denial, Vec::new());
    }

    fn push(&mut self, prover: &Prover, prop: Prop, ground: Ground, from: Vec<usize>) {
        if self.places.contains_key(&prop) {
            return;
        }
        let place = self.entries.len();
        self.entries.push(Entry { prop, ground, from });
        self.places.insert(prop, place);
        if let Some(&opposite) = self.places.get(&!prop) {
            self.push(prover, Prop::FALSE, Ground::Logic, vec![place, opposite]);
        }
        match prover.normaliser.node(prop) {
            Node::And(_) if prop.is_negated() => self.clauses[0].push(place),
            Node::And(parts) => parts.iter().for_each(|&part| self.push(prover, part, Ground::Logic, vec![place])),
            _ => {}
        }
    }

    fn follows(&self, prover: &Prover, prop: Prop, from: &mut Vec<usize>) -> bool {
        let before = from.len();
        from.extend(self.places.get(&prop));
        let follows = from.len() > before
            || match prover.normaliser.node(prop) {
                Node::And(parts) if prop.is_negated() => parts.iter().any(|&part| self.follows(prover, !part, from)),
                Node::And(parts) => parts.iter().all(|&part| self.follows(prover, part, from)),
                _ => false,
            };
        from.truncate(if follows { from.len() } else { before });
        follows
    }

    /// Draws the conclusion of a clause that has one alternative left. Returns whether that was new.
    fn resolve(&mut self, prover: &Prover, place: usize) -> bool {
        let (prop, before, mut from) = (self.entries[place].prop, self.places.len(), vec![place]);
        let parts = match prover.normaliser.node(prop) {
            Node::And(parts) if prop.is_negated() => parts.clone(),
            _ => vec![!prop],
        };
        if parts.iter().any(|&part| self.places.contains_key(&!part) && part != Prop::TRUE) {
            return false;
        }
        let open = parts.into_iter().filter(|&part| !self.follows(prover, part, &mut from)).unique().collect_vec();
        match open[..] {
            [] => self.push(prover, Prop::FALSE, Ground::Logic, from),
            [last] => self.push(prover, !last, Ground::Logic, from),
            _ => {}
        }
        self.places.len() > before
    }

    /// Goes on until `claim` or a contradiction follows, and returns which, with the places that show it.
    /// A case of the search is used only where nothing else helps.
    pub fn reach(&mut self, prover: &Prover, claim: Prop) -> Option<(Prop, Vec<usize>)> {
        loop {
            for end in [claim, Prop::FALSE] {
                let mut from = Vec::new();
                if self.follows(prover, end, &mut from) {
                    return Some((end, from));
                }
            }
            let [plain, cases] = self.clauses.clone();
            let grew = plain.into_iter().filter(|&place| self.resolve(prover, place)).count() > 0;
            if !grew && !cases.into_iter().any(|place| self.resolve(prover, place)) {
                return None;
            }
        }
    }

    fn is_step(&self, prover: &Prover, place: usize) -> bool {
        let Entry { prop, from, .. } = &self.entries[place];
        let by_case = from.first().is_some_and(|clause| self.clauses[1].contains(clause));
        !self.clauses[1].contains(&place)
            && (by_case || *prop == Prop::FALSE || !matches!(prover.normaliser.node(*prop), Node::And(_)))
    }

    /// The steps that `ends` rest on, in order, and the known propositions that they use.
    pub fn steps(&self, prover: &Prover, ends: &[usize]) -> (Vec<Step>, Vec<Prop>) {
        let mut needed = vec![false; self.entries.len()];
        ends.iter().for_each(|&end| needed[end] = true);
        for place in (0..needed.len()).rev() {
            if needed[place] {
                self.entries[place].from.iter().for_each(|&from| needed[from] = true);
            }
        }
        let (mut is_supposed, mut steps, mut used) = (Vec::new(), Vec::new(), Vec::new());
        for (place, Entry { prop, ground, from }) in self.entries.iter().enumerate() {
            is_supposed.push(*ground == Ground::Denial || from.iter().any(|&from| is_supposed[from]));
            used.extend((needed[place] && *ground == Ground::Known).then_some(*prop));
            if !needed[place] || !self.is_step(prover, place) {
                continue;
            }
            let mut step =
                Step { prop: *prop, lines: Vec::new(), premises: Vec::new(), is_supposed: is_supposed[place] };
            let mut pending = vec![place];
            while let Some(next) = pending.pop() {
                match self.entries[next].ground {
                    _ if next != place && self.is_step(prover, next) => step.premises.push(self.entries[next].prop),
                    Ground::Line(line) => step.lines.push(line),
                    _ => pending.extend(self.entries[next].from.iter().rev()),
                }
            }
            step.premises = step.premises.into_iter().unique().collect();
            steps.extend((!step.lines.is_empty() || !step.premises.is_empty()).then_some(step));
        }
        (steps, used)
    }
}
