//! What is known of `totient` and `mobius` at a number with a known prime factor.

use itertools::Itertools;

use super::{Flow, Tableau};
use crate::algebra::Poly;
use crate::kernel::Node;
use crate::logic::Builtin;

/// Numerals are tried as factors up to this prime.
const SMALL_PRIMES: [i64; 6] = [2, 3, 5, 7, 11, 13];

impl Tableau<'_, '_> {
    pub(super) fn multiplicative(&mut self, function: Builtin, argument: &Poly, generation: u32) -> Flow {
        if function == Builtin::Totient {
            self.add_fact("totient", [("n", self.prover.term(argument))], generation)?;
        }
        let named = self.branch.iter().filter_map(|entry| match self.prover.normaliser.node(entry.prop) {
            Node::Prime(p) if !entry.prop.is_negated() && !p.is_zero() => Some(p.clone()),
            _ => None,
        });
        for p in named.chain(SMALL_PRIMES.map(Poly::from)).collect_vec() {
            if let Some(rest) = argument.divide(&p).filter(|rest| rest.terms().iter().all(|(_, c)| c.is_integer())) {
                let with = [("p", self.prover.term(&p)), ("n", self.prover.term(&rest))];
                self.add_fact(&format!("{}-step", function.name()), with, generation)?;
            }
        }
        Ok(())
    }
}
