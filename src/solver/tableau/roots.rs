//! A root compares with a term as their powers do. The laws of roots are cases of this.

use itertools::Itertools;

use super::instantiate::Sighting;
use super::{Flow, Tableau};
use crate::algebra::Poly;
use crate::kernel::{Atom, Node};
use crate::logic::Builtin;

/// The greatest degree and number of terms of what a root is compared with, once it is raised.
const MAX_DEGREE: i64 = 24;
const MAX_TERMS: usize = 4;

impl Tableau<'_, '_> {
    pub(super) fn relate_roots(&mut self) -> Flow {
        for Sighting { var, generation } in self.sightings.clone() {
            let Atom::Call(Builtin::Root, arguments) = self.prover.atom(var) else { continue };
            let Some(order) = arguments[0].to_i64().filter(|n| (2..=MAX_DEGREE).contains(n) && generation == 0) else {
                continue;
            };
            let others = self.branch.iter().filter_map(|entry| match self.prover.normaliser.node(entry.prop) {
                Node::NonNegative(poly) | Node::Zero(poly) => poly.root_in(var),
                _ => None,
            });
            let is_modest = |other: &Poly| {
                (1..=MAX_TERMS).contains(&other.terms().len()) && i64::from(other.degree()) * order <= MAX_DEGREE
            };
            for other in others.filter(is_modest).unique().collect_vec() {
                let mut pairs = vec![[var.into(), other.clone()], [other.clone(), var.into()]];
                if order % 2 == 1 {
                    pairs.extend([[-Poly::from(var), -&other], [-other, -Poly::from(var)]]);
                }
                for [x, y] in pairs {
                    let with = [("n", order.into()), ("x", self.prover.term(&x)), ("y", self.prover.term(&y))];
                    self.add_fact("power-grows-with-base", with, 1)?;
                }
            }
        }
        Ok(())
    }
}
