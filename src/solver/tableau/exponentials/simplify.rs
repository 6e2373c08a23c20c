//! Terms with exponentials and logarithms, as a person would leave them.

use super::expand::Grounds;
use crate::algebra::{Number, Poly, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::tableau::{Flow, Tableau};
use crate::solver::tidy::minus_last;
use crate::solver::{Effort, Lemma, Prover, Search};

fn is_apt(term: &Term) -> bool {
    term.is_transcendental()
        || matches!(term, Term::Call(Builtin::Log, _))
        || matches!(term, Term::Pow(_, exponent) if exponent.as_rational().is_some_and(|x| !x.is_integer()))
}

impl Prover<'_> {
    /// An equal term, such as -ln(2) for ln(1/2) or 1/e for exp(-1), and that `given` implies `term = ` it.
    /// It is the term itself if the laws do not help.
    pub fn simplified(&mut self, given: &Formula, term: &Term) -> Search<(Term, Lemma)> {
        let mut simple = term.clone();
        if term.contains(is_apt) {
            simple = Tableau::under(self, given, term, |tableau| tableau.simplified(term)).unwrap_or(simple);
        }
        let equal = given.implies(term.equals(&simple));
        match self.with(Effort::TRANSPARENT.within(60, 20_000_000), |prover| prover.prove(&equal, &[])) {
            Ok(lemma) => Ok((simple, lemma)),
            Err(_) => Ok((term.clone(), self.prove(&given.implies(term.equals(term)), &[])?)),
        }
    }

    /// The term with every logarithm in it written in those of the simplest factors. The caller must prove it equal.
    pub fn with_logarithms_expanded(&mut self, given: &Formula, term: &Term) -> Search<Poly> {
        let poly = self.poly(term)?;
        Tableau::under(self, given, term, |tableau| tableau.expand(&poly, &mut Grounds::default()))
    }
}

impl Tableau<'_, '_> {
    fn simplified(&mut self, term: &Term) -> Flow<Term> {
        let poly = self.prover.poly(term)?;
        let simple = self.simpler(&poly)?;
        let written = minus_last(self.prover.term(&simple));
        Ok(match self.prover.has_fraction(&simple) {
            _ if simple == poly && !term.contains(|x| *x == Term::from(1).exp()) => term.clone(),
            true => Some(self.prover.tidy(&written)?)
                .filter(|x| x.to_string().len() <= written.to_string().len())
                .unwrap_or(written),
            false => written,
        })
    }

    fn count_logarithms(&self, poly: &Poly) -> usize {
        let count = |var| match self.prover.atom(var) {
            Atom::Inverse(x) => self.count_logarithms(x),
            atom => usize::from(matches!(atom, Atom::Call(Builtin::Ln | Builtin::Log, _))),
        };
        poly.variables().into_iter().map(count).sum()
    }

    fn simpler(&mut self, poly: &Poly) -> Flow<Poly> {
        let mut result = Poly::zero();
        for (monomial, c) in poly.terms() {
            let mut product = Poly::from(c.clone());
            let (mut logarithm, mut exponentials) = (Poly::zero(), Poly::one());
            for &(var, count) in monomial.powers() {
                let own =
                    if self.is_power(var) { self.logarithm_of(&var.into(), &mut Grounds::default())? } else { None };
                match (own, self.prover.atom(var).clone()) {
                    (Some(own), _) => {
                        logarithm = logarithm + own.scale(&i64::from(count).into());
                        exponentials = exponentials * Poly::from(var).pow(count);
                    }
                    (_, Atom::Inverse(x)) => {
                        let divisor = self.simpler(&x)?;
                        product = product * self.prover.poly(&self.prover.term(&divisor).pow(-i64::from(count)))?;
                    }
                    _ => product = product * Poly::from(var).pow(count),
                }
            }
            result = result + product * self.exponential(&logarithm)?.unwrap_or(exponentials);
        }
        let expanded = self.expand(&result, &mut Grounds::default())?;
        let gathered = self.gathered(&expanded)?;
        Ok(if self.count_logarithms(&gathered) <= self.count_logarithms(&result) { gathered } else { result })
    }

    /// Whether it is a value of `exp`, or a power that has one or a logarithm in it, or the inverse of such.
    fn is_power(&self, var: Var) -> bool {
        match self.prover.atom(var) {
            Atom::Inverse(x) => x.variables().into_iter().any(|inner| *x == inner.into() && self.is_power(inner)),
            Atom::Call(Builtin::Exp, _) | Atom::Power { .. } => self.prover.atom_term(var).contains(is_apt),
            _ => false,
        }
    }

    /// The number with this logarithm, unless it is best left as a power.
    fn exponential(&mut self, logarithm: &Poly) -> Flow<Option<Poly>> {
        let (mut powers, mut rest) = self.powers_in(logarithm)?;
        let constant = logarithm.constant_term();
        if !constant.is_zero() && constant.as_rational().is_some() && !(rest.is_zero() && constant.is_integer()) {
            powers.retain(|(base, _)| self.prover.term(base) != Term::call(Builtin::E, []));
            rest = rest + Poly::from(constant);
        }
        if self.count_logarithms(&rest) > 0 {
            return Ok(None);
        }
        let power = |(base, c): &(Poly, Number)| match c.as_rational().filter(|c| !c.is_integer()) {
            Some(fraction) => self.prover.term(base).to_fraction(fraction),
            None => self.prover.term(base).pow(c),
        };
        let product = Term::mul_all(powers.iter().map(power)) * self.prover.term(&rest).exp();
        Ok(Some(self.prover.poly(&product)?))
    }

    /// ln(2) + ln(3) is ln(6), but 2 ln(2) stays.
    fn gathered(&mut self, poly: &Poly) -> Flow<Poly> {
        let mut powers = self.powers_in(poly)?.0;
        powers.retain(|(base, _)| base.as_constant().is_some_and(|x| x.as_rational().is_some()));
        let Some([above, below]) = self.sides(&powers)?.filter(|_| powers.len() > 1) else { return Ok(poly.clone()) };
        let ratio = self.prover.poly(&(above / below))?.constant_term();
        let whole = Term::from(&if ratio < Number::one() { ratio.inverse() } else { ratio }).ln();
        let whole = self.prover.poly(&whole)?;
        let parts = self.expand(&whole, &mut Grounds::default())?;
        let Some((monomial, c)) = parts.terms().last() else { return Ok(poly.clone()) };
        Ok(match poly.terms().iter().find(|(own, _)| own == monomial) {
            Some((_, own)) if self.prover.term(&whole).to_string().len() <= 16 => {
                poly + (whole - &parts).scale(&(own / c))
            }
            _ => poly.clone(),
        })
    }
}
