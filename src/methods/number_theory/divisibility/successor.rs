//! Powers, factorials, sums and sequences at the next value of n, as polynomials in a few of them at n.

use super::stuck;
use crate::algebra::{Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Application, Builtin, Formula, Name, Term};
use crate::solver::shifts::gaps;
use crate::solver::working::Block;
use crate::solver::{Lemma, Prover, Search};

const MAX_ATOMS: usize = 32;
/// How far an index or a bound may move in one step.
const MAX_GAP: i64 = 24;
const MAX_EXPONENT_GAP: i64 = 1000;
/// A recurrence that is not linear multiplies the degree at each step.
const MAX_DEGREE: u32 = 32;
/// How many times definitions may be unfolded.
const MAX_UNFOLDINGS: u32 = 400;

/// One atom's value at the next n.
#[derive(Clone)]
pub(super) struct Successor {
    pub atom: Var,
    /// The atom at the next n.
    pub later: Term,
    pub next: Poly,
    pub scope: Formula,
    /// Within the scope, the atom at the next n equals `next`.
    pub lemma: Lemma,
}

impl Successor {
    /// What the lemma says, unless that is only that a term equals itself.
    pub fn equation(&self, prover: &mut Prover) -> Option<Block> {
        let next = prover.term(&self.next);
        (next != self.later)
            .then(|| prover.display(&self.scope, &self.later.equals(next), std::slice::from_ref(&self.lemma)))
    }
}

/// The successors of `atoms`, and of each atom that these bring in. `scope` is what is known of n.
pub(super) fn successors(
    prover: &mut Prover,
    scope: &Formula,
    n: &Name,
    stride: i64,
    atoms: &[Var],
) -> Search<Vec<Successor>> {
    let mut state = State { prover, scope, n, atoms: Vec::new(), unfoldings: 0, definitions: Vec::new() };
    state.atoms = atoms.iter().copied().filter(|&atom| state.varies(atom)).collect();
    let mut equations = Vec::new();
    while let Some(&atom) = state.atoms.get(equations.len()) {
        let later = state.prover.atom_term(atom).replace(n, Term::from(n) + stride);
        let later = state.prover.poly(&later).map(|poly| state.prover.term(&poly))?;
        equations.push((atom, state.express(&later)?, later));
    }
    let definitions = state.definitions;
    let proved = equations.into_iter().map(|(atom, next, later)| {
        let equation = later.equals(prover.term(&next));
        Ok(Successor {
            atom,
            later,
            next,
            scope: scope.clone(),
            lemma: prover.prove(&scope.implies(equation), &definitions)?,
        })
    });
    proved.collect()
}

/// `poly` with each variable replaced at once, where `value` gives it a replacement.
pub(super) fn substitute(poly: &Poly, value: impl Fn(Var) -> Option<Poly>) -> Poly {
    let terms = poly.terms().iter().map(|(monomial, c)| {
        let powers = monomial.powers().iter().map(|&(var, k)| value(var).unwrap_or(var.into()).pow(k));
        powers.fold(Poly::from(c.clone()), |product, power| product * power)
    });
    terms.sum()
}

struct State<'a, 't> {
    prover: &'a mut Prover<'t>,
    scope: &'a Formula,
    n: &'a Name,
    atoms: Vec<Var>,
    unfoldings: u32,
    /// The recurrences at each call that was unfolded.
    definitions: Vec<Lemma>,
}

impl State<'_, '_> {
    fn varies(&self, atom: Var) -> bool {
        let prover = &*self.prover;
        !matches!(prover.atom(atom), Atom::Variable(_)) && prover.atom_term(atom).mentions(self.n)
    }

    fn express(&mut self, term: &Term) -> Search<Poly> {
        let poly = self.prover.poly(term)?;
        let mut values = Vec::new();
        for atom in poly.variables() {
            if !self.varies(atom) || self.atoms.contains(&atom) {
                continue;
            }
            self.unfoldings += 1;
            if self.unfoldings > MAX_UNFOLDINGS || self.atoms.len() > MAX_ATOMS {
                return Err(stuck());
            }
            match self.step_back(atom)? {
                Some(earlier) => values.push((atom, self.express(&earlier)?)),
                None => self.atoms.push(atom),
            }
        }
        if values.iter().any(|(_, value)| value.terms().len() > 1 && value.degree() * poly.degree() > MAX_DEGREE) {
            return Err(stuck());
        }
        Ok(substitute(&poly, |var| values.iter().find(|(atom, _)| *atom == var).map(|(_, value)| value.clone())))
    }

    /// How far `atom` lies beyond the earliest known atom of its family.
    fn gap(&self, atom: Var) -> i64 {
        let prover = &*self.prover;
        let most = if matches!(prover.atom(atom), Atom::Power { .. }) { MAX_EXPONENT_GAP } else { MAX_GAP };
        let family = self.atoms.iter().filter_map(|&other| gaps(prover.atom(other), prover.atom(atom), most));
        family.filter(|gaps| gaps[1..].iter().all(|&gap| gap == 0)).map(|gaps| gaps[0]).max().unwrap_or(0)
    }

    /// The atom in terms of earlier ones, or `None` if it is to be followed in its own right.
    fn step_back(&mut self, atom: Var) -> Search<Option<Term>> {
        let (gap, term) = (self.gap(atom), self.prover.atom_term(atom));
        let order = match &term {
            Term::Pow(base, _) if base.mentions(self.n) => return Err(stuck()),
            Term::Pow(base, exponent) if gap <= 0 => return self.tower(base, exponent),
            Term::Pow(..) | Term::Call(Builtin::Factorial, _) => 1,
            Term::Call(Builtin::Fib | Builtin::Lucas, _) => 2,
            Term::Series(series) if !series.over(&series.low, 0).mentions(self.n) => 1,
            Term::Apply(call) => return self.unfold(call, gap),
            _ => return Err(stuck()),
        };
        (gap >= order).then(|| self.prover.lowered(&term, &[gap]).ok_or_else(stuck)).transpose()
    }

    /// 3^(2^(n + 1)) is the square of 3^(2^n).
    fn tower(&mut self, base: &Term, exponent: &Term) -> Search<Option<Term>> {
        if self.prover.poly(exponent)?.variables().into_iter().all(|atom| !self.varies(atom)) {
            return Ok(None);
        }
        let earlier = exponent.replace(self.n, Term::from(self.n) - 1);
        let (now, before) = (self.prover.poly(exponent)?, self.prover.poly(&earlier)?);
        let [inner] = before.variables()[..] else { return Err(stuck()) };
        let known = self.atoms.len();
        self.atoms.push(inner);
        let ratio = self.express(&self.prover.term(&now))?.divide(&before).and_then(|ratio| ratio.to_i64());
        self.atoms.truncate(known);
        Ok(Some(base.pow(earlier).pow(ratio.filter(|ratio| (2..=7).contains(ratio)).ok_or_else(stuck)?)))
    }

    /// The body of the clause that applies, if the terms that it looks back on are known.
    fn unfold(&mut self, call: &Application, gap: i64) -> Search<Option<Term>> {
        let prover = &mut *self.prover;
        let function = prover.context.theory.function(&call.name).ok_or_else(stuck)?;
        let order = if function.index.is_some() { prover.order(function)?.ok_or_else(stuck)? } else { 1 };
        if gap < order.max(1) {
            return Ok(None);
        }
        self.definitions.extend(prover.step_down(&Term::Apply(call.clone().into()))?);
        prover.clause_within(self.scope, call).map(Some).ok_or_else(stuck)
    }
}
