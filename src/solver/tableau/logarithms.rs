//! A logarithm compares with an integer as its argument does with that power of the base.

use super::{Flow, Tableau};
use crate::algebra::{Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};

impl Tableau<'_, '_> {
    fn compare_logarithm(&mut self, var: Var, with: Term, generation: u32) -> Flow {
        let Term::Call(Builtin::Log, x) = self.prover.atom_term(var) else { return Ok(()) };
        self.add_fact("log-order", [("b", x[0].clone()), ("x", x[1].clone()), ("n", with)], generation)
    }

    /// Compares it with its neighbours if it is a number, and otherwise with 0 and the exponents in its argument.
    pub(super) fn logarithm(&mut self, var: Var, generation: u32) -> Flow {
        let Atom::Call(_, arguments) = self.prover.atom(var) else { return Ok(()) };
        let mut marks = match self.prover.value(&Term::call(Builtin::Floor, [self.prover.atom_term(var)])) {
            Some(floor) => vec![&floor + 1, floor],
            None => vec![0.into()],
        };
        for inner in arguments[1].variables() {
            if let Atom::Power { base, exponent } = self.prover.atom(inner)
                && *base == arguments[0]
            {
                let exponent = self.prover.term(exponent);
                marks.extend([&exponent + 1, exponent]);
            }
        }
        marks.into_iter().try_for_each(|mark| self.compare_logarithm(var, mark, generation))
    }

    /// The floor of a logarithm, or of its opposite, puts the argument between two powers.
    pub(super) fn round_logarithm(&mut self, floor: Var, generation: u32) -> Flow {
        let Atom::Call(Builtin::Floor, arguments) = self.prover.atom(floor).clone() else { return Ok(()) };
        for var in arguments[0].variables() {
            if matches!(self.prover.atom(var), Atom::Call(Builtin::Log, _)) && !self.prover.opaque {
                for step in [0, 1] {
                    let gap = &arguments[0] - Poly::from(floor) - Poly::from(step);
                    let Some(mark) = gap.root_in(var) else { continue };
                    self.compare_logarithm(var, self.prover.term(&mark), generation)?;
                }
            }
        }
        Ok(())
    }
}
