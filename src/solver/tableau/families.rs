//! Ties each atom on a branch to the lowest member of its family.

use itertools::Itertools;

use super::instantiate::Sighting;
use super::{Flow, Tableau};
use crate::algebra::Poly;
use crate::kernel::{Atom, Function, Sign};
use crate::logic::{Builtin, Name};
use crate::solver::shifts::{MAX_GAP, gap, gaps};

/// Pascal's rule fills a triangle, so binomials may lie less far apart.
const MAX_ROWS: i64 = 12;

/// How far this argument of a member lies above the least in its family.
fn height(atom: &Atom, place: usize, atoms: &[Atom]) -> i64 {
    atoms.iter().filter_map(|other| Some(gaps(other, atom, MAX_GAP)?[place])).max().unwrap_or(0)
}

impl Tableau<'_, '_> {
    /// A fact in `x` and `k`, at arguments lowered by the given amounts.
    fn lowered_fact(&mut self, name: &str, arguments: &[Poly], by: [i64; 2], generation: u32) -> Flow {
        let [x, k] = [0, 1].map(|place| self.prover.term(&(&arguments[place] - Poly::from(by[place]))));
        self.add_fact(name, [("x", x), ("k", k)], generation)
    }

    fn step_down(&mut self, Sighting { var, generation }: Sighting) -> Flow {
        let law = self.prover.step_down(&self.prover.atom_term(var))?;
        law.map_or(Ok(()), |law| self.add(&law, generation))
    }

    pub(in crate::solver) fn relate_families(&mut self, sightings: &[Sighting]) -> Flow {
        use Builtin::{Binomial, Factorial, Fib, Harmonic, Rising};
        let atoms = sightings.iter().map(|sighting| self.prover.atom(sighting.var).clone()).collect_vec();
        for (atom, &sighting @ Sighting { var, generation }) in atoms.iter().zip(sightings) {
            let height = |place| height(atom, place, &atoms);
            match atom {
                Atom::Call(Factorial | Harmonic, _) if height(0) >= 1 => self.step_down(sighting)?,
                Atom::Call(Fib, _) if height(0) >= 2 => self.step_down(sighting)?,
                Atom::Call(Rising, arguments) => {
                    match [0, 1].map(height) {
                        [0, 0] => {}
                        [_, 0] => self.lowered_fact("rising-first", arguments, [1, -1], generation)?,
                        _ => self.step_down(sighting)?,
                    }
                    if atoms.iter().any(|atom| matches!(atom, Atom::Call(Factorial | Binomial, _))) {
                        self.lowered_fact("rising-factorial", arguments, [0, 0], generation)?;
                    }
                }
                Atom::Call(Binomial, arguments)
                    if !self.relate_by_factorials(atom, arguments, &atoms, generation)? =>
                {
                    // Pascal's rule, which holds everywhere, leads down to one row, and then the way is along it.
                    match [0, 1].map(height) {
                        [0, 0] => {}
                        [0, _] => self.step_down(sighting)?,
                        [1..=MAX_ROWS, _] => self.lowered_fact("pascal", arguments, [0, 0], generation)?,
                        _ => {}
                    }
                }
                Atom::Call(kind @ (Builtin::Stirling1 | Builtin::Stirling2), arguments)
                    if (1..=MAX_ROWS).contains(&height(0)) =>
                {
                    let [n, k] = [0, 1].map(|place| self.prover.term(&arguments[place]));
                    self.add_fact(&format!("{}-step", kind.name()), [("n", n), ("k", k)], generation)?;
                }
                Atom::Apply(name, arguments) if self.should_unfold(name, arguments, &atoms, generation)? => {
                    self.unfold(self.prover.atom_term(var))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Factorials relate different families too. Returns whether they are known to be valid for all of this one.
    fn relate_by_factorials(&mut self, atom: &Atom, arguments: &[Poly], atoms: &[Atom], generation: u32) -> Flow<bool> {
        let (mut members, mut inside, mut has_others) = (0, true, false);
        for other in atoms {
            match other {
                Atom::Call(_, member) if gaps(other, atom, i64::MAX).is_some() => {
                    (members, inside) = (members + 1, inside && self.is_inside_triangle(member)?);
                }
                Atom::Call(Builtin::Binomial | Builtin::Factorial, _) => has_others = true,
                _ => {}
            }
        }
        if has_others || (inside && members > 1) {
            self.lowered_fact("binomial-factorial", arguments, [0, 0], generation)?;
        }
        Ok(inside)
    }

    fn is_inside_triangle(&mut self, arguments: &[Poly]) -> Flow<bool> {
        let whole = arguments[0].terms().iter().all(|(monomial, c)| c.is_integer() && self.is_integral(monomial));
        Ok(whole
            && self.derive_sign(&arguments[1], Sign::NonNegative)?.is_some()
            && self.derive_sign(&(&arguments[0] - &arguments[1]), Sign::NonNegative)?.is_some())
    }

    /// A recurrence is unfolded as long as that brings nothing below the lowest member on the branch.
    fn should_unfold(&mut self, name: &Name, arguments: &[Poly], atoms: &[Atom], generation: u32) -> Flow<bool> {
        let Some(function @ Function { index: Some(place), .. }) = self.prover.context.theory.function(name) else {
            return Ok(false);
        };
        let index = &arguments[*place];
        if let Some(small) = index.to_i64() {
            return Ok(small <= MAX_GAP);
        }
        let mut heights = atoms.iter().filter_map(|atom| match atom {
            Atom::Apply(other, arguments) if function.cycle.contains(other) => {
                gap(arguments.get(*place)?, index, MAX_GAP)
            }
            _ => None,
        });
        Ok(match self.prover.order(function)? {
            Some(order) => heights.any(|height| height >= order),
            None => generation == 0,
        })
    }
}
