//! Drops from a side condition whatever is plain or has been said already, so that people can read it.

use rustc_hash::FxHashSet;

use super::shape::{all, any, natural};
use crate::kernel::{Budget, Limit, Node, Normaliser, Prop, Theory};
use crate::logic::Formula;

/// What it leaves is the same by propositional logic, which the replay shows.
pub(super) struct Tidier<'t> {
    normaliser: Normaliser<'t>,
    known: FxHashSet<Prop>,
}

impl<'t> Tidier<'t> {
    pub fn new(theory: &'t Theory<'t>) -> Self {
        let normaliser = Normaliser::new(theory, Budget::new(Budget::KERNEL));
        Self { normaliser, known: FxHashSet::from_iter([Prop::TRUE]) }
    }

    /// The parts of a conjunction that say something new. From now on they are taken as known.
    pub fn assume(&mut self, formula: &Formula) -> Result<Vec<Formula>, Limit> {
        let mut parts = Vec::new();
        for part in formula.conjuncts() {
            parts.extend(self.tidy(&part)?.conjuncts());
            let prop = self.normaliser.prop(&part)?;
            self.learn(prop);
        }
        let (mut grouped, mut rest) = (Vec::new(), &parts[..]);
        while let Some((first, after)) = rest.split_first() {
            match rest.get(..2).filter(|pair| natural(pair).is_some()) {
                Some(pair) => (grouped.push(all(pair.to_vec())), rest = &rest[2..]),
                None => (grouped.push(first.clone()), rest = after),
            };
        }
        Ok(grouped)
    }

    pub fn tidy(&mut self, formula: &Formula) -> Result<Formula, Limit> {
        let prop = self.normaliser.prop(formula)?;
        if self.follows(prop) {
            return Ok(Formula::Truth(true));
        }
        let outer = self.known.clone();
        let tidied = match formula {
            Formula::And(_) => joined(self.assume(formula)?),
            Formula::Or(parts) => any(parts.iter().map(|part| self.tidy(part)).collect::<Result<Vec<_>, _>>()?),
            Formula::Implies(a, b) => joined(self.assume(a)?).implies(self.tidy(b)?),
            _ => formula.clone(),
        };
        self.known = outer;
        Ok(tidied)
    }

    fn learn(&mut self, prop: Prop) {
        if let (true, false, Node::And(parts)) =
            (self.known.insert(prop), prop.is_negated(), self.normaliser.node(prop))
        {
            parts.clone().into_iter().for_each(|part| self.learn(part));
        }
    }

    fn follows(&self, prop: Prop) -> bool {
        match self.normaliser.node(prop) {
            _ if self.known.contains(&prop) => true,
            Node::And(parts) if prop.is_negated() => parts.iter().any(|&part| self.known.contains(&!part)),
            Node::And(parts) => parts.iter().all(|part| self.known.contains(part)),
            _ => false,
        }
    }
}

fn joined(mut parts: Vec<Formula>) -> Formula {
    if parts.len() > 1 { all(parts) } else { parts.pop().unwrap_or(Formula::Truth(true)) }
}
