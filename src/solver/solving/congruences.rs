//! Linear congruences in one unknown, solved by an inverse.

use num_integer::Integer;

use super::bounds::MAX_SPAN;
use super::{Desk, Move};
use crate::kernel::Axiom;
use crate::logic::{Formula, Term, fresh_name};
use crate::solver::working::{Prose, prose};
use crate::solver::{Lemma, Multiple, Prover, Search};

/// A congruence `a x + c = 0 (mod m)`, which says that `x = root (mod period)`.
pub(super) struct Congruence {
    x: Term,
    a: i64,
    /// The greatest common divisor of a and m.
    common: i64,
    inverse: i64,
    root: i64,
    period: i64,
    lemmas: Vec<Lemma>,
}

impl Congruence {
    pub fn of(prover: &mut Prover, fact: &Formula) -> Search<Option<Self>> {
        let Some(Multiple { divisor, dividend }) = Multiple::proper(fact) else { return Ok(None) };
        let (modulus, poly) = (prover.poly(&divisor)?.to_i64(), prover.poly(&dividend)?);
        let (Some(m @ 2..=MAX_SPAN), &[var], 1) = (modulus, &poly.variables()[..], poly.degree()) else {
            return Ok(None);
        };
        let (x @ Term::Variable(_), Some(a), Some(c)) =
            (prover.atom_term(var), poly.leading_coefficient().to_i64(), poly.constant_term().to_i64())
        else {
            return Ok(None);
        };
        let (bezout, mut lemmas) = (i64::extended_gcd(&a, &m), Vec::from_iter(prover.remainder(fact)?));
        let period = m / bezout.gcd;
        let root = (0..period).find(|r| (i128::from(a) * i128::from(*r) + i128::from(c)) % i128::from(m) == 0);
        let Some(root) = root.filter(|_| period > 1) else { return Ok(None) };
        let ratio = Term::Div((&dividend / &divisor).into(), Term::from(1).into());
        let shift = prover.expanded(&((Term::from(a) * root + c) / m))?;
        lemmas.push(prover.axiom(Axiom::Integer((ratio - shift) * bezout.x + (&x - root) * bezout.y))?);
        Ok(Some(Self { x, a, common: bezout.gcd, inverse: bezout.x.rem_euclid(period), root, period, lemmas }))
    }

    /// How the solution comes from `fact`, which is among the things `known`.
    pub fn words(&self, prover: &mut Prover, known: &Formula, fact: &Formula) -> Search<Prose> {
        let congruent =
            |left: Term, right: i64| Formula::Congruent { left, right: right.into(), modulus: self.period.into() };
        let class = congruent(self.x.clone(), self.root);
        if class == *fact {
            return Ok(prose!["We know that ", fact, "."]);
        }
        let class = prover.line(known, &class, &self.lemmas)?;
        if self.inverse == 1 {
            return Ok(prose!["From ", fact, " we get ", class, "."]);
        }
        let product = Term::Mul([self.inverse, self.a / self.common].map(Term::from).into());
        let unit = prover.line(&Formula::Truth(true), &congruent(product, 1), &[])?;
        let step = match self.common {
            1 => prose!["multiplying ", fact],
            common => prose!["dividing ", fact, " through by ", Term::from(common), " and multiplying"],
        };
        Ok(prose!["As ", unit, ", ", step, " by ", Term::from(self.inverse), " gives ", class, "."])
    }
}

impl Desk<'_, '_, '_> {
    /// Solves a linear congruence, and writes its unknown as a multiple of the modulus and a remainder.
    pub(super) fn congruence(&mut self) -> Search<Option<Move>> {
        // A sum is better put in closed form first.
        if self.case.claim.contains(|x| matches!(x, Term::Series(_))) {
            return Ok(None);
        }
        for (place, fact) in self.case.facts.clone().into_iter().enumerate().filter(|(_, fact)| !fact.is_spent) {
            let Some(solved) = Congruence::of(self.prover, &fact.now)? else { continue };
            let Congruence { x, root, period, .. } = &solved;
            let (quotient, poly) = ((x - *root) / *period, self.prover.poly(x)?);
            if self.is_whole(&poly)? && self.derive(&[&fact.now, &x.integer()], &quotient.integer(), &solved.lemmas)? {
                self.name(place)?;
                if solved.a != 1 {
                    let words = solved.words(self.prover, &self.case.known, &fact.now)?;
                    self.say(words);
                }
                self.case.facts.remove(place);
                let q = fresh_name("q", &self.case.known.and(self.task.claim.clone()).free_variables());
                let written = Term::from(&q).integer().and(x.equals(Term::from(*period) * Term::from(&q) + *root));
                return Ok(Some(Move::Name(q, quotient, written)));
            }
        }
        Ok(None)
    }
}
