//! Equations between binomials, factorials and powers whose arguments differ by integers.
//!
//! The difference of the sides is a polynomial in atoms. Each relation removes one atom from it, until
//! it is 0. Where a relation may fail, that case is split off.

use rustc_hash::FxHashMap;

use crate::algebra::{Monomial, Number, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Formula, Name, Relation, Term};
use crate::solver::{Deduction, GaveUp, Lemma, Prover, Search};

/// How many cases one equation may be split into.
const MAX_CASES: u32 = 120;

/// Proves `given implies equation`. `given` must make each lower index and exponent an integer.
/// Sums and the user's functions count as unknowns.
pub(crate) fn prove(prover: &mut Prover, given: &Formula, equation: &Formula) -> Search<Lemma> {
    prove_case(prover, given, equation, &mut { MAX_CASES })
}

fn prove_case(prover: &mut Prover, given: &Formula, equation: &Formula, cases: &mut u32) -> Search<Lemma> {
    *cases = cases.checked_sub(1).ok_or_else(|| GaveUp::stuck("the identity has too many cases"))?;
    let rest = difference(prover, equation)?;
    let mut case = Case { prover, given, rest, deduction: Deduction::default(), conditions: FxHashMap::default() };
    case.settle(cases)?;
    case.deduction.conclude(prover, given.implies(equation.clone()))
}

/// The left side less the right.
pub(super) fn difference(prover: &mut Prover, equation: &Formula) -> Search<Poly> {
    let Formula::Compare(left, Relation::Eq, right) = equation else {
        return Err(GaveUp::stuck("this is not an equation"));
    };
    Ok(prover.poly(left)? - prover.poly(right)?)
}

/// A variable, and the value at which it makes `zero` vanish. A whole value is preferred.
pub(crate) fn solve(prover: &Prover, zero: &Poly) -> Option<(Name, Term)> {
    let solutions = zero.variables().into_iter().filter_map(|var| {
        let (Atom::Variable(name), [rest, slope]) = (prover.atom(var), &zero.coefficients_in(var)[..]) else {
            return None;
        };
        let slope = slope.as_constant()?;
        let value = prover.term(&rest.scale(&-slope.inverse()));
        (!value.mentions(name)).then(|| (slope.abs(), name.clone(), value))
    });
    solutions.min_by(|a, b| a.0.cmp(&b.0)).map(|(_, name, value)| (name, value))
}

/// What to do next.
pub(super) enum Move {
    /// The lemma ends in an equation that is linear in the atom.
    Remove(Var, Lemma),
    /// Treat apart the points where this is 0.
    Except(Poly),
    Split(Formula),
}

pub(super) struct Case<'a, 't> {
    pub prover: &'a mut Prover<'t>,
    pub given: &'a Formula,
    /// The equation holds if this is 0.
    pub rest: Poly,
    deduction: Deduction,
    conditions: FxHashMap<Formula, Option<Lemma>>,
}

impl Case<'_, '_> {
    fn settle(&mut self, cases: &mut u32) -> Search<()> {
        while !self.rest.is_zero() {
            let mut next = self.within_families()?;
            if next.is_none() {
                if self.by_laws_of_powers()? {
                    return Ok(());
                }
                next = self.across_families()?;
            }
            match next {
                Some(Move::Remove(atom, lemma)) => self.remove(atom, &lemma)?,
                Some(Move::Except(zero)) => return self.except(&zero, cases),
                Some(Move::Split(condition)) => {
                    self.suppose(condition.clone(), cases)?;
                    return self.suppose(!condition, cases);
                }
                None => return self.require(&self.prover.term(&self.rest).equals(0)),
            }
        }
        Ok(())
    }

    pub fn condition(&mut self, condition: &Formula) -> Search<Option<Lemma>> {
        if !self.conditions.contains_key(condition) {
            let lemma = self.prover.briefly(&self.given.implies(condition.clone()), &[])?;
            self.conditions.insert(condition.clone(), lemma);
        }
        Ok(self.conditions[condition].clone())
    }

    pub fn holds(&mut self, condition: &Formula) -> Search<bool> {
        condition.conjuncts().iter().try_fold(true, |all, part| Ok(all && self.condition(part)?.is_some()))
    }

    pub fn is_non_zero(&mut self, poly: &Poly) -> Search<bool> {
        self.holds(&self.prover.term(poly).differs_from(0))
    }

    fn require(&mut self, condition: &Formula) -> Search<()> {
        for part in condition.conjuncts() {
            let lemma =
                self.condition(&part)?.ok_or_else(|| GaveUp::stuck("the two sides do not reduce to the same form"))?;
            self.deduction.cite(&lemma);
        }
        Ok(())
    }

    /// Pseudo-division, which multiplies only by the factors that are missing.
    fn remove(&mut self, atom: Var, lemma: &Lemma) -> Search<()> {
        let equation = match &lemma.formula {
            Formula::Implies(hypothesis, equation) if **hypothesis == *self.given => equation,
            Formula::Implies(hypothesis, equation) => self.require(hypothesis).map(|()| &**equation)?,
            equation => equation,
        };
        self.deduction.cite(lemma);
        let relation = difference(self.prover, equation)?;
        let [_, initial] = &relation.coefficients_in(atom)[..] else {
            return Err(GaveUp::stuck("a relation is not linear"));
        };
        let (unit, divisors) = match initial.terms() {
            [(monomial, c)] => {
                let atoms = monomial.powers().iter().flat_map(|&(var, k)| vec![Poly::from(var); k as usize]);
                (c.inverse(), atoms.collect())
            }
            _ => (Number::one(), vec![initial.clone()]),
        };
        let (mut factors, mut rest, mut quotient) = (vec![self.rest.clone()], self.rest.clone(), Poly::zero());
        while let degree @ 1.. = rest.degree_in(atom) {
            let mut top = rest.coefficients_in(atom).pop().unwrap_or_default();
            for divisor in &divisors {
                if let Some(part) = top.divide(divisor) {
                    top = part;
                    continue;
                }
                self.require(&self.prover.term(divisor).differs_from(0))?;
                rest = self.prover.normaliser.multiply(&rest, divisor)?;
                quotient = self.prover.normaliser.multiply(&quotient, divisor)?;
                factors.push(divisor.clone());
            }
            let part = top.times_term(&Monomial::power(atom, degree - 1), &unit);
            rest = rest - self.prover.normaliser.multiply(&part, &relation)?;
            quotient = quotient + part;
        }
        if rest.is_zero() || rest.degree() > 0 {
            self.deduction.combine(self.prover, &factors, &[[quotient, relation], [Poly::one(), rest.clone()]]);
        }
        self.rest = rest;
        Ok(())
    }

    /// Settles a multiple of something like 4^n - 2^(2n), which has no binomial left in it.
    fn by_laws_of_powers(&mut self) -> Search<bool> {
        let is_power = |var: &Var| matches!(self.prover.atom(*var), Atom::Power { .. });
        let calls = self.rest.variables().into_iter().filter(|&var| matches!(self.prover.atom(var), Atom::Call(..)));
        let common = calls.fold(Poly::one(), |all, var| all * Poly::from(var).pow(self.rest.degree_in(var)));
        let Some(core) = self.rest.divide(&common).filter(|core| core.variables().iter().any(is_power)) else {
            return Ok(false);
        };
        // Powers that are still kin lack a condition on the exponent, which only cases can supply.
        let atoms = core.variables();
        if atoms.iter().any(|&var| self.family(var, &atoms).len() > 1) {
            return Ok(false);
        }
        let Some(lemma) = self.condition(&self.prover.term(&core).equals(0))? else { return Ok(false) };
        self.deduction.cite(&lemma);
        self.deduction.combine(self.prover, std::slice::from_ref(&self.rest), &[[common, core]]);
        Ok(true)
    }

    fn suppose(&mut self, condition: Formula, cases: &mut u32) -> Search<()> {
        let equation = self.prover.term(&self.rest).equals(0);
        let lemma = prove_case(self.prover, &self.given.and(condition), &equation, cases)?;
        self.deduction.cite(&lemma);
        Ok(())
    }

    /// Where `zero` is 0, one of its variables is replaced throughout.
    fn except(&mut self, zero: &Poly, cases: &mut u32) -> Search<()> {
        let (name, value) = solve(self.prover, zero).ok_or_else(|| GaveUp::stuck("a denominator may be zero"))?;
        self.suppose(Term::from(&name).differs_from(&value), cases)?;
        let equation = self.prover.term(&self.rest).equals(0);
        let there =
            prove_case(self.prover, &self.given.replace(&name, &value), &equation.replace(&name, &value), cases)?;
        self.deduction.cite(&there);
        self.deduction.cite(&self.prover.congruence(&self.given.implies(equation), &name, &value)?);
        Ok(())
    }
}
