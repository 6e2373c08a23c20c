//! Polynomials written as a textbook writes them: factored, over one denominator.

use itertools::Itertools;

use super::{Prover, Search};
use crate::algebra::{Factor, Factored, Number, Poly};
use crate::syntax::Term;

impl Prover<'_> {
    /// The factored form, such as `n(n + 1)(2n + 1)/6`.
    pub fn factored(&self, poly: &Poly) -> Term {
        let Factored { mut constant, factors } = poly.factor();
        let mut written = Vec::new();
        for Factor { mut base, exponent } in factors {
            if starts_with_minus(&self.term(&base)) {
                base = -base;
                constant = constant * Number::from(-1).pow(exponent);
            }
            written.push(Factor { base, exponent });
        }
        // A sign reads better inside a factor: (n + 1)(5 - n), not -(n + 1)(n - 5).
        let has_minus = |base: &Poly| base.terms().iter().any(|(_, c)| c.sign().is_lt());
        let mut turned = None;
        if constant.sign().is_lt()
            && let Some(factor) = written.iter().find(|f| {
                f.exponent % 2 == 1 && (f.base.terms().len() == 2 || f.base.degree() == 1) && has_minus(&f.base)
            })
        {
            (turned, constant) = (Some(factor.base.clone()), -constant);
        }
        let (mut above, mut below) = (Vec::new(), Vec::new());
        for Factor { base, exponent } in written.into_iter().sorted_by_cached_key(|factor| self.place(&factor.base)) {
            match self.term(&base) {
                Term::Div(one, divisor) if one.is_one() => below.push(divisor.pow(i64::from(exponent))),
                Term::Add(terms) if turned == Some(base) => {
                    let mut terms = terms.iter().map(|term| -term.clone()).collect_vec();
                    let first = terms.iter().position(|term| !starts_with_minus(term)).unwrap_or(0);
                    terms[..=first].rotate_right(1);
                    above.push(Term::add_all(terms).pow(i64::from(exponent)));
                }
                term => above.push(term.pow(i64::from(exponent))),
            }
        }
        let size = constant.abs();
        let denominator = Number::from(Poly::from(size.clone()).content().denominator());
        above.insert(0, Term::from(&(size * &denominator)));
        below.insert(0, Term::from(&denominator));
        match Term::mul_all(above) / Term::mul_all(below) {
            Term::Add(_) if constant.sign().is_lt() => self.term(poly),
            term if constant.sign().is_lt() => -term,
            term => term,
        }
    }

    /// An equal term, collected and factored.
    pub fn tidy(&mut self, term: &Term) -> Search<Term> {
        let poly = self.poly(term)?;
        Ok(self.factored(&poly))
    }

    /// Letters come first, then brackets from the simplest up, then other atoms.
    fn place(&self, base: &Poly) -> impl Ord + use<> {
        let atoms = base.variables().into_iter().map(|var| self.atom_term(var)).collect_vec();
        let letters = atoms.iter().flat_map(Term::free_variables).sorted().collect_vec();
        let opaque = atoms.iter().any(|atom| !matches!(atom, Term::Variable(_)));
        let size = (base.degree(), letters.len(), base.leading_coefficient().abs());
        let centre = base.constant_term();
        (opaque, base.terms().len() > 1, size, letters, centre.sign(), centre.abs())
    }
}

fn starts_with_minus(term: &Term) -> bool {
    match term {
        Term::Neg(_) => true,
        Term::Add(parts) | Term::Mul(parts) => starts_with_minus(&parts[0]),
        Term::Div(numerator, _) => starts_with_minus(numerator),
        _ => false,
    }
}
