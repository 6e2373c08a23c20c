//! Atoms such as (n + 2)!, n! and (n - 1)! form a family: their arguments differ by integers.
//! Each member is tied to the lowest by its function's recurrence.

use itertools::Itertools;

use super::instantiate::Sighting;
use super::{Flow, Tableau};
use crate::algebra::Poly;
use crate::kernel::{Atom, Function, Sign};
use crate::logic::{Builtin, Name, Term};

/// The longest chain of steps between two members.
const MAX_GAP: i64 = 64;
/// Pascal's rule fills a triangle, so binomials may lie less far apart.
const MAX_ROWS: i64 = 12;

/// How far each argument of a member lies above the least in its family.
fn heights(arguments: &[Poly], all: &[&[Poly]]) -> Vec<i64> {
    let gaps = |other: &&[Poly]| {
        let gaps = arguments.iter().zip(*other).map(|(a, b)| (a - b).to_i64().filter(|gap| gap.abs() <= MAX_GAP));
        gaps.collect::<Option<Vec<_>>>()
    };
    let family = all.iter().filter_map(gaps).collect_vec();
    (0..arguments.len()).map(|place| family.iter().map(|gaps| gaps[place]).max().unwrap_or(0)).collect()
}

impl Tableau<'_, '_> {
    /// A fact in `x` and `k`, at arguments lowered by the given amounts.
    fn lowered_fact(&mut self, name: &str, arguments: &[Poly], by: [i64; 2], generation: u32) -> Flow {
        let [x, k] = [0, 1].map(|place| self.prover.term(&(&arguments[place] - Poly::from(by[place]))));
        self.add_fact(name, [("x", x), ("k", k)], generation)
    }

    pub(in crate::solver) fn relate_families(&mut self, sightings: &[Sighting]) -> Flow {
        let atoms = sightings.iter().map(|sighting| self.prover.atom(sighting.var).clone()).collect_vec();
        let calls = |function: Builtin| {
            let calls =
                atoms.iter().filter_map(|atom| if let Atom::Call(f, x) = atom { Some((f, &x[..])) } else { None });
            calls.filter(|(f, _)| **f == function).map(|(_, arguments)| arguments).collect_vec()
        };
        for (atom, &Sighting { var, generation }) in atoms.iter().zip(sightings) {
            match atom {
                Atom::Call(function @ (Builtin::Factorial | Builtin::Harmonic | Builtin::Fib), arguments) => {
                    let order = if *function == Builtin::Fib { 2 } else { 1 };
                    if heights(arguments, &calls(*function))[0] >= order {
                        self.add_fact(
                            &format!("{}-step", function.name()),
                            [("n", self.prover.term(&arguments[0]))],
                            generation,
                        )?;
                    }
                }
                Atom::Call(Builtin::Rising, arguments) => {
                    match heights(arguments, &calls(Builtin::Rising))[..] {
                        [0, 0] => {}
                        [_, 0] => self.lowered_fact("rising-first", arguments, [1, -1], generation)?,
                        _ => self.lowered_fact("rising-step", arguments, [0, 0], generation)?,
                    }
                    if !calls(Builtin::Factorial).is_empty() || !calls(Builtin::Binomial).is_empty() {
                        self.lowered_fact("rising-factorial", arguments, [0, 0], generation)?;
                    }
                }
                Atom::Call(Builtin::Binomial, arguments) => {
                    self.relate_binomial(
                        arguments,
                        &calls(Builtin::Binomial),
                        !calls(Builtin::Factorial).is_empty(),
                        generation,
                    )?;
                }
                Atom::Apply(name, arguments) if self.should_unfold(name, arguments, &atoms, generation)? => {
                    self.unfold(self.prover.atom_term(var))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Factorials where they are known to be valid, as they also relate different families.
    /// Otherwise Pascal's rule, which holds everywhere, leads down to one row, and along it.
    fn relate_binomial(&mut self, arguments: &[Poly], all: &[&[Poly]], has_factorials: bool, generation: u32) -> Flow {
        let is_kin = |other: &[Poly]| arguments.iter().zip(other).all(|(a, b)| (a - b).to_i64().is_some());
        let mut inside = true;
        for member in all.iter().filter(|other| is_kin(other)) {
            inside = inside && self.is_inside_triangle(member)?;
        }
        if (has_factorials || all.len() > 1) && (inside || !all.iter().all(|other| is_kin(other)) || has_factorials) {
            self.lowered_fact("binomial-factorial", arguments, [0, 0], generation)?;
        }
        match heights(arguments, all)[..] {
            _ if inside => Ok(()),
            [0, 0] => Ok(()),
            [0, _] => self.lowered_fact("binomial-step", arguments, [0, 0], generation),
            [..=MAX_ROWS, _] => self.lowered_fact("pascal", arguments, [0, 0], generation),
            _ => Ok(()),
        }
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
        let index = std::slice::from_ref(&arguments[*place]);
        if let Some(small) = index[0].to_i64() {
            return Ok(small <= MAX_GAP);
        }
        let kin = atoms.iter().filter_map(|atom| match atom {
            Atom::Apply(other, arguments) if function.cycle.contains(other) => arguments.get(*place..=*place),
            _ => None,
        });
        Ok(match self.prover.order(function)? {
            Some(order) => heights(index, &kin.collect_vec())[0] >= order,
            None => generation == 0,
        })
    }
}

impl crate::solver::Prover<'_> {
    /// How far back a recurrence reaches, if each of its calls goes back a fixed number of steps.
    pub fn order(&mut self, function: &Function) -> crate::solver::Search<Option<i64>> {
        let Some(place) = function.index else { return Ok(None) };
        let mut indices = Vec::new();
        for case in function
            .cases
            .iter()
            .filter(|case| matches!(case.clause.patterns[place], crate::logic::Pattern::Variable { .. }))
        {
            case.body.walk(&mut |term| match term {
                Term::Apply(call) if function.cycle.contains(&call.name) => indices.push(&call.arguments[place]),
                _ => {}
            });
        }
        let formal = Term::from(&function.formals[place]);
        let gaps: Vec<_> = indices.into_iter().map(|index| self.poly(&(&formal - index))).try_collect()?;
        Ok(gaps.iter().try_fold(0, |order, gap| Some(gap.to_i64()?.max(order))))
    }
}
