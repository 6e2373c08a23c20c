//! Calculating with remainders. Where x = mq + r, a polynomial in x is one in the integer q, so its
//! fractional part can be read off. Each calculation leaves lemmas from which it follows by logic alone.

use std::collections::BTreeMap;

use super::{has_integer_coefficients, is_tractable};
use crate::algebra::{Number, Poly, Var};
use crate::kernel::{Axiom, Node, Prop};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::{Lemma, Prover, Search};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Residue {
    pub remainder: i64,
    pub modulus: i64,
}

impl Residue {
    /// All that is known of an integer as such.
    pub const ANY: Self = Self { remainder: 0, modulus: 1 };

    /// The term that is an integer just when `x` leaves this remainder.
    pub fn quotient(self, x: &Term) -> Term {
        leaf(x - self.remainder, self.modulus)
    }
}

/// A quotient, which the axiom on sums and products of integers does not look into.
pub(super) fn leaf(dividend: Term, divisor: i64) -> Term {
    Term::Div(dividend.into(), Term::from(divisor).into())
}

/// The remainders of some atoms.
#[derive(Clone, Default)]
pub(super) struct Remainders(pub BTreeMap<Var, Residue>);

impl Remainders {
    /// `poly` less its fractional part, in the atoms' quotients, and that part.
    fn split(&self, poly: &Poly) -> Option<(Poly, Number)> {
        let mut expanded = is_tractable(poly).then(|| poly.clone())?;
        for var in poly.variables() {
            let Residue { remainder, modulus } = *self.0.get(&var)?;
            expanded = expanded.substitute(var, &(Poly::from(var).scale(&modulus.into()) + Poly::from(remainder)));
        }
        let constant = expanded.constant_term();
        let fraction = &constant - Number::from(constant.floor());
        let whole = expanded - Poly::from(fraction.clone());
        has_integer_coefficients(&whole).then_some((whole, fraction))
    }

    /// The remainder of `poly`, if these remainders fix it.
    pub fn remainder(&self, poly: &Poly, modulus: i64) -> Option<i64> {
        let modulus = Number::from(modulus);
        (self.split(&poly.scale(&modulus.inverse()))?.1 * modulus).to_i64()
    }

    /// The fractional part of `poly`. The lemma says that the rest is an integer.
    fn fraction(&self, prover: &mut Prover, poly: &Poly, lemmas: &mut Vec<Lemma>) -> Search<Option<Number>> {
        let Some((whole, fraction)) = self.split(poly) else { return Ok(None) };
        let terms = whole.terms().iter().map(|(monomial, c)| {
            let power = |&(var, k): &(Var, u32)| self.0[&var].quotient(&prover.atom_term(var)).pow(i64::from(k));
            Term::from(c) * Term::mul_all(monomial.powers().iter().map(power))
        });
        let whole = Term::add_all(terms);
        lemmas.push(prover.axiom(Axiom::Integer(whole))?);
        Ok(Some(fraction))
    }

    /// Like `remainder`, with its lemma.
    pub fn reduce(
        &self,
        prover: &mut Prover,
        poly: &Poly,
        modulus: i64,
        lemmas: &mut Vec<Lemma>,
    ) -> Search<Option<i64>> {
        let modulus = Number::from(modulus);
        Ok(self.fraction(prover, &poly.scale(&modulus.inverse()), lemmas)?.and_then(|part| (part * modulus).to_i64()))
    }

    fn is_integer(&self, prover: &mut Prover, poly: &Poly, lemmas: &mut Vec<Lemma>) -> Search<Option<bool>> {
        let Some(fraction) = self.fraction(prover, poly, lemmas)? else { return Ok(None) };
        if !fraction.is_zero() {
            let whole = prover.term(&(poly - Poly::from(fraction.clone())));
            lemmas.push(prover.axiom(Axiom::Integer(leaf(prover.term(poly), 1) - leaf(whole, 1)))?);
        }
        Ok(Some(fraction.is_zero()))
    }

    /// Whether `prop` holds, if these remainders settle that. An equation can fail modulo `modulus`.
    pub fn decide(
        &self,
        prover: &mut Prover,
        prop: Prop,
        modulus: i64,
        lemmas: &mut Vec<Lemma>,
    ) -> Search<Option<bool>> {
        let truth = match prover.normaliser.node(prop).clone() {
            Node::And(parts) => {
                let mut all = Some(true);
                for part in parts {
                    match self.decide(prover, part, modulus, lemmas)? {
                        Some(true) => {}
                        Some(false) => return Ok(Some(prop.is_negated())),
                        None => all = None,
                    }
                }
                all
            }
            Node::Integer(poly) => self.is_integer(prover, &poly, lemmas)?,
            Node::Zero(poly) if self.remainder(&poly, modulus).is_some_and(|remainder| remainder != 0) => {
                let difference = prover.term(&poly);
                lemmas.push(prover.rewrite(&difference, &0.into(), |x| (x / modulus).integer())?);
                self.is_integer(prover, &poly.scale(&Number::from(modulus).inverse()), lemmas)?
            }
            _ => None,
        };
        Ok(truth.map(|truth| truth != prop.is_negated()))
    }
}

/// Each `x mod m` with a numeral for m, innermost first.
pub(super) fn mod_terms(formula: &Formula) -> Vec<(Term, i64)> {
    let mut found = Vec::new();
    formula.walk(&mut |term| {
        if let Term::Call(Builtin::Mod, parts) = term
            && let Some(modulus @ 1..) = parts[1].as_rational().and_then(|modulus| modulus.to_i64())
        {
            found.push((parts[0].clone(), modulus));
        }
    });
    itertools::Itertools::unique(found.into_iter().rev()).collect()
}

pub(super) fn modulo(x: &Term, modulus: i64) -> Term {
    Term::call(Builtin::Mod, [x.clone(), modulus.into()])
}

/// `formula` with each `x mod m` that the remainders fix replaced by its value.
pub(super) fn evaluate(
    prover: &mut Prover,
    known: &Remainders,
    formula: &Formula,
    lemmas: &mut Vec<Lemma>,
) -> Search<Formula> {
    for (x, modulus) in mod_terms(formula) {
        let poly = prover.poly(&x)?;
        let Some(remainder) = known.reduce(prover, &poly, modulus, lemmas)? else { continue };
        let (term, value) = (modulo(&x, modulus), Term::from(remainder));
        lemmas.extend(prover.remainder(&term.equals(&value))?);
        let with = |new: &Term| formula.map_terms(&mut |side| side.swap(&term, new));
        if with(&value) != *formula {
            lemmas.push(prover.rewrite(&term, &value, with)?);
            return evaluate(prover, known, &with(&value), lemmas);
        }
    }
    Ok(formula.clone())
}

/// Lemmas by which the integer `x` leaves one of the remainders 0, ..., m - 1.
pub(super) fn exhaust(prover: &mut Prover, x: &Term, modulus: i64) -> Search<Vec<Lemma>> {
    let (quotient, left) = (Term::call(Builtin::Floor, [x / modulus]), modulo(x, modulus));
    let mut lemmas =
        vec![prover.prove(&Formula::all([quotient.integer(), left.at_least(0), left.below(modulus)]), &[])?];
    for remainder in 0..modulus {
        lemmas.push(prover.rewrite(&((x - remainder) / modulus), &quotient, Term::integer)?);
        lemmas.push(prover.law([x, &quotient, &remainder.into()], |[x, q, r]| {
            let excess = &x - &r - &q * modulus;
            let given = Formula::all([x.integer(), q.integer(), r.integer(), excess.at_least(0)]);
            given.implies(((x - r) / modulus).equals(q).or(excess.at_least(1)))
        })?);
    }
    Ok(lemmas)
}
