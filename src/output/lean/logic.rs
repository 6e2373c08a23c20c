//! Lists the inferences that make some propositions contradictory, so that Lean need not look for them.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::script::{Expr, apply};
use super::table::Table;
use crate::kernel::{Node, Normaliser, Prop};

/// The kernel's own steps need none. Matching one of its formulas to a lemma's needs a few.
const MAX_SPLITS: usize = 5000;

/// `learnt` follows from the `premises`, since `whole` is the conjunction of its parts.
#[derive(Clone)]
struct Inference {
    whole: Prop,
    learnt: Prop,
    premises: Vec<Prop>,
}

struct Refutation {
    inferences: Vec<Inference>,
    end: End,
    /// What it assumes.
    needs: BTreeSet<Prop>,
}

enum End {
    Clash(Prop),
    Cases(Prop, Box<[Refutation; 2]>),
}

struct Search<'a> {
    normaliser: &'a Normaliser<'a>,
    /// The conjunctions of which each node is a part.
    wholes: FxHashMap<usize, Vec<Prop>>,
    splits: usize,
}

/// A term of the prelude's `Refutation`, if these cannot all hold.
pub(super) fn refutation(table: &mut Table, assumed: &[Prop]) -> Option<Expr> {
    let mut search = Search { normaliser: &table.normaliser, wholes: FxHashMap::default(), splits: 0 };
    let mut seen = FxHashSet::default();
    let mut pending = assumed.iter().copied().map(asserted).collect_vec();
    while let Some(whole) = pending.pop() {
        for &part in if seen.insert(whole) { search.parts(whole) } else { &[] } {
            search.wholes.entry(part.place()).or_default().push(whole);
            pending.push(asserted(part));
        }
    }
    let found = search.refute(Vec::new(), [&[Prop::TRUE], assumed].concat())?;
    Some(written(table, &found))
}

fn asserted(prop: Prop) -> Prop {
    if prop.is_negated() { !prop } else { prop }
}

fn written(table: &mut Table, refutation: &Refutation) -> Expr {
    let end = match &refutation.end {
        End::Clash(prop) => apply!("Refutation.clash", table.literal(*prop)),
        End::Cases(prop, cases) => {
            apply!("Refutation.cases", table.literal(*prop), written(table, &cases[0]), written(table, &cases[1]))
        }
    };
    let pairs = refutation.inferences.iter().flat_map(|step| [table.node(step.whole), table.literal(step.learnt)]);
    Some(pairs.collect_vec()).filter(|pairs| !pairs.is_empty()).map_or(end.clone(), |pairs| apply!("chain", pairs, end))
}

impl<'a> Search<'a> {
    fn parts(&self, prop: Prop) -> &'a [Prop] {
        if let Node::And(parts) = self.normaliser.node(prop) { parts } else { &[] }
    }

    /// `trail` has been propagated already, and `fresh` has not.
    fn refute(&mut self, mut trail: Vec<Prop>, fresh: Vec<Prop>) -> Option<Refutation> {
        let mut next = trail.len();
        trail.extend(fresh);
        let mut known: FxHashSet<_> = trail.iter().copied().collect();
        let mut clash = trail[next..].iter().copied().find(|&prop| known.contains(&!prop));
        let mut inferences = Vec::new();
        while let (None, Some(&prop)) = (clash, trail.get(next)) {
            next += 1;
            let around = self.wholes.get(&prop.place()).into_iter().flatten().copied();
            for whole in [asserted(prop)].into_iter().chain(around) {
                for inference in self.examine(whole, &known) {
                    if clash.is_none() && known.insert(inference.learnt) {
                        clash = known.contains(&!inference.learnt).then_some(inference.learnt);
                        trail.push(inference.learnt);
                        inferences.push(inference);
                    }
                }
            }
        }
        let mut found = match clash {
            Some(prop) => Refutation { inferences: Vec::new(), end: End::Clash(prop), needs: [prop, !prop].into() },
            None => self.split(&trail, &known)?,
        };
        for inference in inferences.into_iter().rev() {
            if found.needs.remove(&inference.learnt) {
                found.needs.extend(&inference.premises);
                found.inferences.insert(0, inference);
            }
        }
        Some(found)
    }

    fn examine(&self, whole: Prop, known: &FxHashSet<Prop>) -> Vec<Inference> {
        let parts = self.parts(whole);
        let infer = |learnt, premises| Inference { whole, learnt, premises };
        let open = parts.iter().copied().filter(|part| !known.contains(part)).unique();
        if known.contains(&whole) {
            return open.map(|part| infer(part, vec![whole])).collect();
        }
        match (parts.iter().find(|&&part| known.contains(&!part)), &open.take(2).collect_vec()[..]) {
            (Some(&part), _) => vec![infer(!whole, vec![!part])],
            (None, []) if !parts.is_empty() => vec![infer(whole, parts.to_vec())],
            (None, &[last]) if known.contains(&!whole) => {
                vec![infer(!last, parts.iter().copied().filter(|&part| part != last).chain([!whole]).collect())]
            }
            _ => Vec::new(),
        }
    }

    /// Tries both cases of the latest disjunction that is still open. A case that is not used is dropped.
    fn split(&mut self, trail: &[Prop], known: &FxHashSet<Prop>) -> Option<Refutation> {
        self.splits += 1;
        let denied = trail.iter().rev().filter(|prop| prop.is_negated()).map(|&prop| self.parts(prop));
        let open = denied.filter(|parts| !parts.iter().any(|&part| known.contains(&!part))).flatten();
        let prop = !open.copied().find(|part| !known.contains(part)).filter(|_| self.splits <= MAX_SPLITS)?;
        let mut yes = self.refute(trail.to_vec(), vec![prop])?;
        if !yes.needs.remove(&prop) {
            return Some(yes);
        }
        let mut no = self.refute(trail.to_vec(), vec![!prop])?;
        if !no.needs.remove(&!prop) {
            return Some(no);
        }
        Some(Refutation {
            inferences: Vec::new(),
            needs: &yes.needs | &no.needs,
            end: End::Cases(prop, [yes, no].into()),
        })
    }
}
