//! The relation by which to remove the next atom from an equation.

use itertools::Itertools;

use super::gaps;
use super::pointwise::{Case, Move, difference, solve};
use crate::algebra::{Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::{Deduction, Lemma, Prover, Search};

/// How far the arguments of two members of a family may lie apart.
const REACH: i64 = 24;
/// At how many values an argument may be negative, each of which is then a case.
const MAX_EXCEPTIONS: i64 = 4;

fn choose(top: impl Into<Term>, lower: impl Into<Term>) -> Term {
    Term::call(Builtin::Binomial, [top.into(), lower.into()])
}

/// The two ways from binomial(x, k) to the row above.
#[derive(Clone, Copy)]
enum Absorption {
    /// k binomial(x, k) = x binomial(x - 1, k - 1)
    Lower,
    /// (x - k) binomial(x, k) = x binomial(x - 1, k)
    Difference,
}

fn absorption(prover: &mut Prover, kind: Absorption, top: Term, lower: Term) -> Search<Lemma> {
    let (x, k) = (Term::variable("x"), Term::variable("k"));
    let (name, factor, next, sign) = match kind {
        Absorption::Lower => ("absorption", k.clone(), &k - 1, 1),
        Absorption::Difference => ("absorption of the difference", &x - &k, k.clone(), -1),
    };
    let general = prover.once(name, |prover| {
        let equation = (&factor * choose(&x, &k)).equals(&x * choose(&x - 1, next));
        let (left, right) = (choose(&x - 1, &k - 1), choose(&x - 1, &k));
        let pascal = prover.poly(&(choose(&x, &k) - &left - &right))?;
        let step = prover.poly(&(&k * right - (&x - &k) * left))?;
        let (goal, factor) = (difference(prover, &equation)?, prover.poly(&factor)?);
        let mut deduction = Deduction::default();
        deduction.cite(&prover.fact("pascal", [("x", x.clone()), ("k", k.clone())])?);
        deduction.cite(&prover.fact("binomial-step", [("x", &x - 1), ("k", k.clone())])?);
        deduction.combine(prover, &[goal], &[[factor, pascal], [Poly::from(sign), step]]);
        deduction.conclude(prover, k.integer().implies(equation))
    })?;
    prover.instance(&general, &[("x".into(), top), ("k".into(), lower)].into())
}

/// An atom, and how far each of its arguments lies above those of another.
pub(super) struct Member {
    atom: Var,
    gaps: Vec<i64>,
}

impl Case<'_, '_> {
    /// Clears a denominator, or brings a family one step nearer to having one member.
    pub(super) fn within_families(&mut self) -> Search<Option<Move>> {
        let atoms = self.rest.variables();
        for &var in atoms.iter().rev() {
            if let Atom::Inverse(divisor) = self.prover.atom(var).clone() {
                return Ok(Some(match self.is_non_zero(&divisor)? {
                    true => Move::Remove(var, self.prover.fact("inverse", [("x", self.prover.term(&divisor))])?),
                    false => Move::Except(divisor),
                }));
            }
        }
        let has_fibonacci = atoms.iter().any(|&var| matches!(self.prover.atom(var), Atom::Call(Builtin::Fib, _)));
        for &var in &atoms {
            let family = self.family(var, &atoms);
            let is_above = |height: fn(&[i64]) -> i64| family.iter().any(|member| height(&member.gaps) < 0);
            let (natural, law) = match (self.prover.atom(var).clone(), &self.arguments(var)[..]) {
                (Atom::Call(Builtin::Falling, _), [x, k]) => {
                    (k.clone(), Some(self.prover.fact("falling", [("x", x.clone()), ("k", k.clone())])?))
                }
                (Atom::Call(Builtin::Lucas, _), [n]) if family.len() > 1 || has_fibonacci => {
                    (0.into(), Some(self.prover.fact("lucas", [("n", n.clone())])?))
                }
                _ if family.len() < 2 => continue,
                (Atom::Call(Builtin::Fib, _), _) if is_above(|gaps| gaps[0] + 1) => {
                    (0.into(), self.prover.step_down(&self.prover.atom_term(var))?)
                }
                (Atom::Call(Builtin::Binomial, _), [x, k]) => return self.binomials(x, k, &family).map(Some),
                (Atom::Call(Builtin::Factorial | Builtin::Harmonic | Builtin::Rising, _), [.., last])
                    if is_above(|gaps| gaps.iter().sum()) =>
                {
                    (last - 1, self.prover.step_down(&self.prover.atom_term(var))?)
                }
                (Atom::Call(Builtin::Rising, _), [x, k]) if is_above(|gaps| -gaps[0]) => {
                    (k - 1, Some(self.prover.fact("rising-first", [("x", x.clone()), ("k", k.clone())])?))
                }
                (Atom::Power { base, .. }, [x, n]) if is_above(|gaps| gaps[0]) => {
                    let gap = family.iter().map(|member| -member.gaps[0]).filter(|&gap| gap > 0).min().unwrap_or(1);
                    let natural = if self.is_non_zero(&base)? { gap.into() } else { n - gap };
                    (
                        natural,
                        Some(self.prover.fact("exponent-sum", [("x", x.clone()), ("a", n - gap), ("b", gap.into())])?),
                    )
                }
                _ => continue,
            };
            let next = self.lower(var, &natural, law)?;
            if next.is_some() {
                return Ok(next);
            }
        }
        Ok(None)
    }

    /// Binomials that vanish, and then factorials, which relate one family to another.
    pub(super) fn across_families(&mut self) -> Search<Option<Move>> {
        let (mut inside, mut split) = (None, None);
        for var in self.rest.variables() {
            match (self.prover.atom(var).clone(), &self.arguments(var)[..]) {
                (Atom::Call(Builtin::Binomial, _), [x, k]) => {
                    let is_natural = self.holds(&x.natural())?;
                    if (self.holds(&k.below(0))? || (is_natural && self.holds(&k.above(x))?))
                        && let Some(lemma) = self.condition(&choose(x, k).equals(0))?
                    {
                        return Ok(Some(Move::Remove(var, lemma)));
                    }
                    if !is_natural {
                        continue;
                    }
                    // A short row is taken entry by entry.
                    for entry in 0..=self.prover.poly(x)?.to_i64().filter(|&top| top <= REACH).unwrap_or(-1) {
                        let zero = self.prover.poly(&(k - entry))?;
                        if solve(self.prover, &zero).is_some() && !self.is_non_zero(&zero)? {
                            return Ok(Some(Move::Except(zero)));
                        }
                    }
                    match [self.holds(&k.at_least(0))?, self.holds(&k.at_most(x))?] {
                        [true, true] => inside = Some((var, "binomial-factorial", x.clone(), k.clone())),
                        [true, false] => split = Some(k.at_most(x)),
                        [false, _] => split = Some(k.at_least(0)),
                    }
                }
                (Atom::Call(Builtin::Rising, _), [x, k]) if self.holds(&(x - 1).natural().and(k.natural()))? => {
                    inside = Some((var, "rising-factorial", x.clone(), k.clone()));
                }
                _ => {}
            }
        }
        Ok(match (split, inside) {
            (Some(condition), _) => Some(Move::Split(condition)),
            (_, Some((var, fact, x, k))) => Some(Move::Remove(var, self.prover.fact(fact, [("x", x), ("k", k)])?)),
            _ => None,
        })
    }

    fn arguments(&self, var: Var) -> Vec<Term> {
        self.prover.atom(var).arguments().into_iter().map(|argument| self.prover.term(argument)).collect()
    }

    pub(super) fn family(&self, var: Var, atoms: &[Var]) -> Vec<Member> {
        let member =
            |&atom: &Var| Some(Member { atom, gaps: gaps(self.prover.atom(var), self.prover.atom(atom), REACH)? });
        atoms.iter().filter_map(member).collect()
    }

    /// Removes the atom by a law that holds where `natural` is not negative.
    fn lower(&mut self, atom: Var, natural: &Term, law: Option<Lemma>) -> Search<Option<Move>> {
        if self.holds(&natural.at_least(0))? {
            return Ok(law.map(|law| Move::Remove(atom, law)));
        }
        for below in 1..=MAX_EXCEPTIONS {
            if self.holds(&natural.at_least(-below))? {
                return Ok(Some(Move::Except(self.prover.poly(&(natural + below))?)));
            }
        }
        Ok(None)
    }

    /// Absorption leads up to the member with the largest lower index and difference, and divides by tops alone.
    /// If a top may be 0, Pascal's rule leads down to one row instead, and then the way is along that row.
    fn binomials(&mut self, x: &Term, k: &Term, family: &[Member]) -> Search<Move> {
        let family = family.iter().map(|member| (member.gaps[0], member.gaps[1], member.atom)).sorted().collect_vec();
        let ((i, j, lowest), (last_i, last_j, highest)) = (family[0], family[family.len() - 1]);
        let lower = family.iter().map(|&(_, j, _)| j).max().unwrap_or(j);
        let top = lower + family.iter().map(|&(i, j, _)| i - j).max().unwrap_or(0);
        let mut can_rise = true;
        for row in i + 1..=top {
            let divisor = self.prover.poly(&(x + row))?;
            can_rise = can_rise && self.is_non_zero(&divisor)?;
        }
        if can_rise {
            let (kind, j) = if j < lower { (Absorption::Lower, j + 1) } else { (Absorption::Difference, j) };
            return Ok(Move::Remove(lowest, absorption(self.prover, kind, x + (i + 1), k + j)?));
        }
        let (difference, index) = (self.prover.poly(&(x - k + (i - j)))?, self.prover.poly(&(k + last_j))?);
        let (atom, fact, i, j) = match () {
            () if last_i > i => (highest, "pascal", last_i, last_j),
            () if self.is_non_zero(&index)? => (highest, "binomial-step", i, last_j),
            () if self.is_non_zero(&difference)? => (lowest, "binomial-step", i, j + 1),
            // Every member is a polynomial there.
            () => return Ok(Move::Except(index)),
        };
        Ok(Move::Remove(atom, self.prover.fact(fact, [("x", x + i), ("k", k + j)])?))
    }
}
