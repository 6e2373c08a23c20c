//! From normal forms back to terms.

use crate::kernel::{Node, Prop, Sign, Signed};
use crate::logic::Formula;
use std::cmp::Reverse;
use std::mem::discriminant;

use itertools::Itertools;

use super::{Prover, Search};
use crate::algebra::{Monomial, Number, Ordered, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Application, Builtin, Term};

impl Prover<'_> {
    pub fn atom_term(&self, var: Var) -> Term {
        let terms = |polys: &[Poly]| polys.iter().map(|poly| self.term(poly)).collect_vec();
        match (self.atom(var), self.normaliser.origins.get(&var)) {
            (Atom::Variable(name), _) => name.into(),
            (Atom::Inverse(denominator), _) => Term::from(1) / self.term(denominator),
            (Atom::Power { base, exponent }, _) => self.term(base).pow(self.term(exponent)),
            (Atom::Call(Builtin::Exp, x), _) if x[0] == Poly::one() => Term::call(Builtin::E, []),
            (Atom::Call(function, arguments), _) => Term::call(*function, terms(arguments)),
            (Atom::Apply(name, all), _) => {
                let parameters = self.context.theory.problem.definitions.get(name).map_or(0, |d| d.parameters.len());
                let (arguments, parameters) = all.split_at(all.len().saturating_sub(parameters));
                Term::Apply(
                    Application { name: name.clone(), arguments: terms(arguments), parameters: terms(parameters) }
                        .into(),
                )
            }
            (Atom::Series { low, high, .. }, Some(Term::Series(series))) => {
                series.over(self.term(low), self.term(high))
            }
            (_, Some(origin)) => origin.clone(),
            (_, None) => Term::variable("i"),
        }
    }

    /// Variables come first and in alphabetical order, as people write them.
    fn factors(&self, monomial: &Monomial) -> Vec<(Var, u32)> {
        if monomial.powers().len() < 2 {
            return monomial.powers().to_vec();
        }
        let key = |&(var, _): &(Var, u32)| match self.atom(var) {
            Atom::Variable(name) => (false, Some(name), var),
            _ => (true, None, var),
        };
        monomial.powers().iter().copied().ordered_by(key).collect()
    }

    fn monomial_term(&self, monomial: &Monomial, coefficient: &Number) -> Term {
        let powers = self.factors(monomial).into_iter().map(|(var, k)| self.atom_term(var).pow(i64::from(k)));
        let size = match Term::from(&coefficient.abs()) {
            Term::Div(top, bottom) => Term::mul_all([(*top).clone()].into_iter().chain(powers)) / &*bottom,
            whole => Term::mul_all([whole].into_iter().chain(powers)),
        };
        if coefficient.sign().is_lt() { -size } else { size }
    }

    /// Expanded, highest degree first.
    pub fn term(&self, poly: &Poly) -> Term {
        if let Some(constant) = poly.as_constant() {
            return (&constant).into();
        }
        let order = |(monomial, _): &&(Monomial, Number)| {
            let factors = self.factors(monomial).into_iter().map(|(var, k)| match self.atom(var) {
                Atom::Variable(name) => (Some(name), Reverse(var), Reverse(k)),
                _ => (None, Reverse(var), Reverse(k)),
            });
            (Reverse(monomial.degree()), factors.collect_vec())
        };
        let mut terms = match poly.variables()[..] {
            [_] => poly.terms().iter().rev().collect_vec(),
            _ => poly.terms().iter().ordered_by(order).collect_vec(),
        };
        // `1 - x` reads better than `-x + 1`.
        if terms.len() == 2 && terms[0].1.sign().is_lt() && terms[1].1.sign().is_gt() {
            terms.swap(0, 1);
        }
        Term::add_all(terms.into_iter().map(|(monomial, c)| self.monomial_term(monomial, c)))
    }

    /// What a comparison says, in the form that the kernel combines.
    pub fn signed(&self, prop: Prop) -> Option<Signed> {
        Some(match (self.normaliser.node(prop), prop.is_negated()) {
            (Node::NonNegative(poly), false) => Signed { poly: poly.clone(), sign: Sign::NonNegative },
            (Node::NonNegative(poly), true) => Signed { poly: -poly, sign: Sign::Positive },
            (Node::Zero(poly), false) => Signed { poly: poly.clone(), sign: Sign::Zero },
            (Node::Zero(poly), true) => Signed { poly: poly.clone(), sign: Sign::NonZero },
            _ => return None,
        })
    }

    /// The parts of a formula that equal `term` once multiplied out.
    pub fn spellings(&mut self, formula: &Formula, term: &Term) -> Search<Vec<Term>> {
        let (wanted, mut parts) = (self.poly(term)?, Vec::new());
        formula.walk(&mut |part| parts.extend((discriminant(part) == discriminant(term)).then(|| part.clone())));
        Ok(parts.into_iter().unique().filter(|part| self.poly(part).is_ok_and(|poly| poly == wanted)).collect())
    }

    pub fn has_fraction(&self, poly: &Poly) -> bool {
        poly.variables().into_iter().any(|var| matches!(self.atom(var), Atom::Inverse(_)))
    }

    /// The term multiplied out.
    pub fn expanded(&mut self, term: &Term) -> Search<Term> {
        self.poly(term).map(|poly| self.term(&poly))
    }

    /// The term with each plain `let` replaced by its body.
    pub fn inline(&self, term: &Term) -> Term {
        match term {
            Term::Apply(call) if let Some(body) = self.context.theory.plain_body(call) => self.inline(&body),
            Term::Call(Builtin::Bounded | Builtin::Unchecked, x) => self.inline(&x[0]),
            _ => term.map_children(&mut |child| self.inline(child)),
        }
    }
}
