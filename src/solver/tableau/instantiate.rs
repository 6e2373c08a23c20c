//! Brings in the definitions and facts that speak of the atoms on a branch.

use itertools::Itertools;

use super::{Flow, Tableau};
use crate::algebra::{Monomial, Poly, Var};
use crate::kernel::{Atom, Axiom, Node, Prop, Sign};
use crate::logic::{Builtin, Domain, Term, fresh_name};
use crate::solver::Lemma;

/// How many terms of a sum may be written out.
const MAX_PEELED: i64 = 400;
/// Facts bring new atoms, which bring new facts. Atoms of a later generation than this bring none.
pub(in crate::solver) const MAX_GENERATION: u32 = 4;

/// An atom met on the branch.
#[derive(Clone, Copy)]
pub(in crate::solver) struct Sighting {
    pub var: Var,
    /// 0 for those of the goal and the lemmas.
    pub generation: u32,
}

impl Tableau<'_, '_> {
    pub fn sight(&mut self, poly: &Poly, generation: u32) {
        for var in poly.variables() {
            if !self.sightings.iter().any(|sighting| sighting.var == var) {
                let atom = self.prover.atom(var).clone();
                atom.arguments().into_iter().for_each(|argument| self.sight(argument, generation));
                self.sightings.push(Sighting { var, generation });
                if let Atom::If { condition, .. } = atom {
                    self.sight_all(condition, generation);
                }
            }
        }
    }

    pub fn sight_all(&mut self, prop: Prop, generation: u32) {
        match self.prover.normaliser.node(prop).clone() {
            Node::And(parts) => parts.into_iter().for_each(|part| self.sight_all(part, generation)),
            Node::NonNegative(p) | Node::Zero(p) | Node::Integer(p) | Node::Prime(p) | Node::Square(p) => {
                self.sight(&p, generation)
            }
            Node::Exists(..) => {}
            Node::Outcome(parts, _) => {
                parts.iter().flat_map(|(_, position)| position).for_each(|p| self.sight(p, generation))
            }
        }
    }

    /// Adds a lemma, whose new atoms are of the given generation.
    pub fn add(&mut self, lemma: &Lemma, generation: u32) -> Flow {
        self.sight_all(lemma.prop, generation);
        self.premise(lemma)
    }

    pub fn add_fact<const N: usize>(&mut self, name: &str, with: [(&str, Term); N], generation: u32) -> Flow {
        let lemma = self.prover.fact(name, with)?;
        self.add(&lemma, generation)
    }

    /// The atoms of an unfolding are met only when its conditions turn out to hold.
    pub fn unfold(&mut self, term: Term) -> Flow {
        let lemma = self.prover.axiom(Axiom::Unfold(term))?;
        self.premise(&lemma)
    }

    /// What is known of each new atom on its own.
    pub fn instantiate(&mut self) -> Flow {
        while let Some(&Sighting { var, generation }) = self.sightings.get(self.progress.instantiated) {
            self.progress.instantiated += 1;
            self.prover.normaliser.budget.spend(200 + self.sightings.len() as u64)?;
            let is_piecewise = matches!(
                self.prover.atom(var),
                Atom::If { .. } | Atom::Call(Builtin::Floor | Builtin::Abs | Builtin::Min | Builtin::Max, _)
            );
            if generation > MAX_GENERATION
                || matches!(self.prover.atom(var), Atom::Variable(_))
                || (self.prover.opaque && !is_piecewise)
            {
                continue;
            }
            let (term, next) = (self.prover.atom_term(var), generation + 1);
            let arguments = self.prover.atom(var).arguments().into_iter().map(|x| self.prover.term(x)).collect_vec();
            let is_evaluated = !matches!(self.prover.atom(var), Atom::Power { .. }) && self.evaluate(&term)?;
            if is_evaluated && !matches!(term, Term::Call(Builtin::Xor, _)) {
                continue;
            }
            match (self.prover.atom(var), &arguments[..]) {
                (Atom::Inverse(_), [x]) => self.add_fact("inverse", [("x", x.clone())], next)?,
                (Atom::Call(f @ (Builtin::Floor | Builtin::Abs | Builtin::Sqrt), _), [x]) => {
                    self.add_fact(f.name(), [("x", x.clone())], next)?;
                    self.round_logarithm(var, next)?;
                }
                (Atom::Call(Builtin::Exp, _), [x]) if x.is_one() => self.add_law("e-bounds", &[], next)?,
                (Atom::Call(Builtin::Exp, _), [x]) => self.add_law("exp-positive", &[x], next)?,
                (Atom::Call(Builtin::Pi, _), _) => self.add_fact("pi", [("n", 1.into())], generation)?,
                (Atom::Call(Builtin::Ln, _), [x]) => self.add_law("ln-sign", &[x], next)?,
                (Atom::Call(Builtin::Log, _), _) => self.logarithm(var, next)?,
                (Atom::Call(Builtin::Root, _), [n, x]) => {
                    self.add_fact("root", [("n", n.clone()), ("x", x.clone())], next)?;
                }
                (Atom::Power { base, exponent }, _) => {
                    let (base, exponent) = (base.clone(), exponent.clone());
                    if self.has_real_letter(&exponent) && self.derive_sign(&base, Sign::NonNegative)?.is_some() {
                        self.add_law("power-sign", &[&arguments[0], &arguments[1]], next)?;
                    } else {
                        self.power(&base, &exponent, generation)?;
                    }
                }
                (Atom::Call(f @ (Builtin::Factorial | Builtin::Harmonic | Builtin::Fib | Builtin::Lucas), _), [n]) => {
                    self.add_fact(f.name(), [("n", n.clone())], generation)?;
                }
                (&Atom::Call(f @ (Builtin::Rising | Builtin::Falling | Builtin::Binomial), _), [x, k]) => {
                    self.add_fact(f.name(), [("x", x.clone()), ("k", k.clone())], generation)?;
                    if f == Builtin::Binomial {
                        self.add_fact("binomial-of-integer", [("x", x.clone()), ("k", k.clone())], generation)?;
                    }
                }
                (Atom::Call(f @ (Builtin::Min | Builtin::Max), _), [x, y]) => {
                    self.add_fact(f.name(), [("x", x.clone()), ("y", y.clone())], next)?;
                }
                (Atom::Call(Builtin::Valuation, _), [p, x]) => {
                    self.add_fact("valuation", [("p", p.clone()), ("x", x.clone())], next)?;
                }
                (Atom::Call(f @ (Builtin::Gcd | Builtin::Lcm), _), [a, b]) => {
                    self.add_fact(f.name(), [("a", a.clone()), ("b", b.clone())], next)?;
                }
                (Atom::Call(f @ (Builtin::Totient | Builtin::Mobius), n), _) => {
                    self.multiplicative(*f, &n[0].clone(), next)?;
                }
                (Atom::Call(f @ (Builtin::Stirling1 | Builtin::Stirling2), _), [n, k]) => {
                    self.add_fact(f.name(), [("n", n.clone()), ("k", k.clone())], generation)?;
                }
                (Atom::Call(f @ (Builtin::Numerator | Builtin::Denominator), x), _) => {
                    let (name, x) = (f.name(), x[0].clone());
                    let quotient = self.prover.quotient(&x)?;
                    let [x, y] = [&quotient.numerator, &quotient.denominator].map(|x| self.prover.term(x));
                    self.add_fact(name, [("x", x), ("y", y)], next)?;
                }
                (Atom::Call(Builtin::Digitsum, _), [b, n]) => {
                    self.add_fact("digitsum", [("b", b.clone()), ("n", n.clone())], next)?;
                }
                (Atom::Call(Builtin::Primefactor, _), [n]) => self.add_fact("primefactor", [("n", n.clone())], next)?,
                (Atom::Call(Builtin::Xor, _), [a, b]) => {
                    let bounds = self.prover.xor_bounds(a, b)?;
                    self.add(&bounds, next)?;
                }
                (Atom::If { .. }, _) => self.unfold(term)?,
                (Atom::Apply(name, _), _)
                    if self.prover.context.theory.function(name).is_some_and(|f| f.cycle.is_empty()) =>
                {
                    self.unfold(term)?;
                }
                (Atom::Apply(name, _), _)
                    if self
                        .prover
                        .context
                        .theory
                        .problem
                        .sequences
                        .get(name)
                        .is_some_and(|kind| kind.domain != Domain::Real) =>
                {
                    self.unfold(term)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// What follows from being a prime or a square.
    pub fn absorb_property(&mut self, prop: Prop) -> Flow {
        match self.prover.normaliser.node(prop) {
            Node::Prime(p) if !prop.is_negated() => self.add_fact("prime", [("p", self.prover.term(p))], 1),
            Node::Square(x) if !prop.is_negated() => self.add_fact("square", [("x", self.prover.term(x))], 1),
            _ => Ok(()),
        }
    }

    /// Gives a closed term its value, if that is quick to find.
    fn evaluate(&mut self, term: &Term) -> Flow<bool> {
        let Some(lemma) = self.prover.evaluate(term)? else { return Ok(false) };
        self.premise(&lemma).map(|()| true)
    }

    /// Facts that depend on which atoms occur together, or on the state of the branch.
    /// Returns whether any was new.
    pub fn relate(&mut self) -> Flow<bool> {
        if self.prover.opaque {
            return Ok(false);
        }
        let before = self.branch.len();
        if self.progress.related < self.sightings.len() {
            self.progress.related = self.sightings.len();
            let active = self.sightings.iter().filter(|sighting| sighting.generation <= MAX_GENERATION);
            let active = active.copied().collect_vec();
            self.relate_powers(&active)?;
            self.relate_families(&active)?;
            self.apply_rules()?;
        }
        self.relate_roots()?;
        self.relate_xors()?;
        self.peel_series()?;
        if self.branch.len() == before {
            self.substitute_in_atoms()?;
        }
        Ok(self.branch.len() > before)
    }

    /// Writes out the terms by which two ranges differ, and the whole of a short or empty range.
    fn peel_series(&mut self) -> Flow {
        let all = self.sightings.iter().map(|sighting| sighting.var);
        let all = all.filter(|&var| matches!(self.prover.atom(var), Atom::Series { .. })).collect_vec();
        for &var in &all {
            let (Atom::Series { fold, body, low, high, .. }, Term::Series(series)) =
                (self.prover.atom(var).clone(), self.prover.atom_term(var))
            else {
                continue;
            };
            if series.over(&series.low, &series.high).free_variables().is_empty()
                && self.evaluate(&Term::Series(series.clone()))?
            {
                continue;
            }
            let length = &high - &low + Poly::one();
            if length.to_i64().is_some_and(|length| length <= 0)
                || self.derive_sign(&-&length, Sign::NonNegative)?.is_some()
            {
                self.unfold(Term::Series(series))?;
                continue;
            }
            let (mut above, mut below) = (length.to_i64(), None);
            for &other in &all {
                match self.prover.atom(other) {
                    Atom::Series { fold: f, body: b, low: l, high: h, .. } if *f == fold && *b == body => {
                        let (late, early) = ((&high - h).to_i64(), (l - &low).to_i64());
                        let shorter =
                            |gap: Option<i64>, other: Option<i64>| gap.filter(|&gap| gap > 0 && other.is_some());
                        above = above.into_iter().chain(shorter(late, early)).min();
                        below = below.into_iter().chain(shorter(early, late.filter(|&late| late == 0))).min();
                    }
                    _ => {}
                }
            }
            if let Some(count) = above.filter(|&count| count <= MAX_PEELED) {
                for peeled in 0..count {
                    self.unfold(series.over(&series.low, self.prover.term(&(&high - Poly::from(peeled)))))?;
                }
            } else if let Some(count) = below.filter(|&count| count <= MAX_PEELED) {
                let after = self.prover.term(&(low + Poly::from(count - 1)));
                let split = self.prover.axiom(Axiom::Split { series: Term::Series(series), after })?;
                self.premise(&split)?;
            }
        }
        Ok(())
    }

    /// Where the branch fixes a variable, each atom equals its instance at that value.
    fn substitute_in_atoms(&mut self) -> Flow {
        let (variables, functions): (Vec<Sighting>, Vec<Sighting>) =
            self.sightings.iter().partition(|sighting| matches!(self.prover.atom(sighting.var), Atom::Variable(_)));
        let is_opaque = |s: &&Sighting| {
            s.generation <= MAX_GENERATION
                && !matches!(
                    self.prover.atom(s.var),
                    Atom::Inverse(_)
                        | Atom::If { .. }
                        | Atom::Call(Builtin::Floor | Builtin::Abs | Builtin::Min | Builtin::Max | Builtin::Xor, _)
                )
        };
        let functions =
            functions.iter().filter(is_opaque).map(|s| (self.prover.atom_term(s.var), s.generation)).collect_vec();
        if functions.is_empty() {
            return Ok(());
        }
        self.rewrite_arguments()?;
        for Sighting { var, .. } in variables {
            let (Atom::Variable(name), Some(value)) = (self.prover.atom(var).clone(), self.fixed_value(var)) else {
                continue;
            };
            let value = self.prover.term(&value);
            for (term, generation) in functions.iter().filter(|(term, _)| term.mentions(&name)) {
                let variable = fresh_name("t", &(term + &value).free_variables());
                let formula = term.equals(term.replace(&name, &variable));
                let lemma = self.prover.axiom(Axiom::Congruence {
                    formula,
                    variable,
                    left: (&name).into(),
                    right: value.clone(),
                })?;
                self.add(&lemma, generation + 1)?;
            }
        }
        Ok(())
    }

    /// Where an equation gives an inner atom, as 2^(n + 1) = 2*2^n does in 3^(2^(n + 1)), the outer atom follows.
    fn rewrite_arguments(&mut self) -> Flow {
        for Sighting { var: outer, generation } in self.sightings.clone() {
            let atom = self.prover.atom(outer);
            if generation > MAX_GENERATION
                || matches!(atom, Atom::Inverse(_) | Atom::If { .. } | Atom::Call(Builtin::Floor | Builtin::Xor, _))
            {
                continue;
            }
            let inner = atom.arguments().into_iter().flat_map(Poly::variables);
            let inner = inner.filter(|&var| !matches!(self.prover.atom(var), Atom::Variable(_) | Atom::Inverse(_)));
            let Some((inner, value)) = inner.into_iter().find_map(|var| Some((var, self.solved(var)?))) else {
                continue;
            };
            let (term, left, right) =
                (self.prover.atom_term(outer), self.prover.atom_term(inner), self.prover.term(&value));
            let variable = fresh_name("t", &(&term + &right).free_variables());
            let open = match &term {
                Term::Series(series) => series
                    .over(series.low.swap(&left, &(&variable).into()), series.high.swap(&left, &(&variable).into())),
                _ => term.swap(&left, &(&variable).into()),
            };
            let lemma = self.prover.axiom(Axiom::Congruence { formula: term.equals(open), variable, left, right })?;
            self.add(&lemma, generation + 1)?;
        }
        Ok(())
    }

    /// A constant, or a linear polynomial in lower variables, that the branch makes the variable equal.
    fn fixed_value(&self, var: Var) -> Option<Poly> {
        if let Some(value) = self.linear.fixed(&Monomial::power(var, 1)) {
            return Some(value.clone().into());
        }
        self.branch.iter().filter(|entry| !entry.prop.is_negated()).find_map(|entry| {
            let Node::Zero(poly) = self.prover.normaliser.node(entry.prop) else { return None };
            let variables = (poly.degree() == 1).then(|| poly.variables())?;
            let plain = variables.iter().all(|&var| matches!(self.prover.atom(var), Atom::Variable(_)));
            (plain && variables.last() == Some(&var))
                .then(|| Poly::from(var) - poly.scale(&poly.leading_coefficient().inverse()))
        })
    }
}
