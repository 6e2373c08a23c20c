//! Terms as sums of rational multiples of their parts, so that places in a run can be added and compared.

use crate::algebra::{Order, Rational};
use crate::logic::Term;

#[derive(Clone)]
pub(super) struct Linear {
    /// Distinct, and none with coefficient 0.
    pub parts: Vec<(Term, Rational)>,
    pub constant: Rational,
}

/// A variable, or a constant of the user's.
pub(super) fn is_symbol(term: &Term) -> bool {
    matches!(term, Term::Variable(_)) || matches!(term, Term::Apply(call) if call.arguments.is_empty())
}

impl From<Rational> for Linear {
    fn from(constant: Rational) -> Self {
        Self { parts: Vec::new(), constant }
    }
}

impl From<i64> for Linear {
    fn from(n: i64) -> Self {
        Rational::from(n).into()
    }
}

/// Arithmetic on numerals is left undone, as the numerals of `2*3` or `1/2` may each follow a pattern.
impl From<&Term> for Linear {
    fn from(term: &Term) -> Self {
        match term {
            Term::Number(x) => x.clone().into(),
            Term::Neg(inner) => Self::from(&**inner).times(&(-1).into()),
            Term::Add(terms) => terms.iter().fold(0.into(), |sum: Self, term| sum.plus(&term.into())),
            Term::Mul(factors) if term.contains(is_symbol) => match &factors[..] {
                [Term::Number(x), rest] | [rest, Term::Number(x)] => Self::from(rest).times(x),
                _ => Self::part(term),
            },
            _ => Self::part(term),
        }
    }
}

impl Linear {
    pub fn part(term: &Term) -> Self {
        Self { parts: vec![(term.clone(), Rational::ONE)], constant: 0.into() }
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut parts = self.parts.clone();
        for (term, coefficient) in &other.parts {
            match parts.iter_mut().find(|(known, _)| known == term) {
                Some((_, sum)) => *sum = &*sum + coefficient,
                None => parts.push((term.clone(), coefficient.clone())),
            }
        }
        parts.retain(|(_, coefficient)| !coefficient.is_zero());
        Self { parts, constant: &self.constant + &other.constant }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&(-1).into()))
    }

    pub fn times(&self, factor: &Rational) -> Self {
        let parts = self.parts.iter().filter(|_| !factor.is_zero()).map(|(term, c)| (term.clone(), c * factor));
        Self { parts: parts.collect(), constant: &self.constant * factor }
    }

    pub fn as_constant(&self) -> Option<&Rational> {
        self.parts.is_empty().then_some(&self.constant)
    }

    /// Whether it is an integer wherever its parts are.
    pub fn is_whole(&self) -> bool {
        self.constant.is_integer() && self.parts.iter().all(|(_, coefficient)| coefficient.is_integer())
    }

    /// Whether its parts are all symbols, as in `2n + 1`.
    pub fn is_plain(&self) -> bool {
        self.parts.iter().all(|(term, _)| is_symbol(term))
    }

    /// (-1) to this power, which must be whole.
    pub fn as_sign(&self) -> Term {
        let is_odd = |x: &Rational| !(x / &Rational::from(2)).is_integer();
        let odd = self.parts.iter().filter(|(_, coefficient)| is_odd(coefficient)).map(|(term, _)| term.clone());
        Term::from(-1).pow(Term::add_all(odd) + i64::from(is_odd(&self.constant)))
    }

    /// With what is added before what is subtracted.
    pub fn to_term(&self) -> Term {
        let one = (Term::from(1), self.constant.clone());
        let mut parts: Vec<_> = self.parts.iter().chain([&one]).filter(|(_, c)| !c.is_zero()).collect();
        parts.order_by(|(_, coefficient)| coefficient.sign().is_lt());
        Term::add_all(parts.into_iter().map(|(term, coefficient)| {
            let size = Term::from(coefficient.abs().numerator()) * term / coefficient.denominator();
            if coefficient.sign().is_lt() { -size } else { size }
        }))
    }
}
