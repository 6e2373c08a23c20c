//! The derivative of a term is what the rules of differentiation make of it.

use crate::logic::{Builtin, Fold, Name, Series, Term, fresh_name};

use super::{Failure, Theory};

const NO_RULE: Failure = Failure::Unsupported("no rule of differentiation applies");

impl Theory<'_> {
    /// Where both it and the term are defined, this is the rate at which the term changes with x.
    pub fn derivative(&self, term: &Term, x: &Name) -> Result<Term, Failure> {
        // A factor 0 is left out with its cofactor, which may be undefined where the term is not.
        let chain = |outer: Term, inner: &Term| match inner.mentions(x) {
            true => Ok(outer * self.derivative(inner, x)?),
            false => Ok::<_, Failure>(Term::from(0)),
        };
        Ok(match term {
            _ if !term.mentions(x) => 0.into(),
            Term::Variable(_) => 1.into(),
            Term::Add(terms) => {
                Term::add_all(terms.iter().map(|t| self.derivative(t, x)).collect::<Result<Vec<_>, _>>()?)
            }
            Term::Neg(inner) => -self.derivative(inner, x)?,
            Term::Mul(factors) => {
                let (first, rest) = (&factors[0], Term::mul_all(factors[1..].iter().cloned()));
                chain(rest.clone(), first)? + chain(first.clone(), &rest)?
            }
            Term::Div(a, b) if !b.mentions(x) => self.derivative(a, x)? / &**b,
            Term::Div(a, b) => (chain((**b).clone(), a)? - chain((**a).clone(), b)?) / b.pow(2),
            Term::Pow(base, exponent) => {
                let lowered = Term::conditional(exponent.equals(0), 0.into(), &**exponent * base.pow(&**exponent - 1));
                chain(lowered, base)? + chain(term * base.ln(), exponent)?
            }
            Term::Call(Builtin::Exp, inner) => chain(term.clone(), &inner[0])?,
            Term::Call(Builtin::Ln, inner) => self.derivative(&inner[0], x)? / &inner[0],
            Term::Call(Builtin::Sqrt, inner) => self.derivative(&inner[0], x)? / (Term::from(2) * term),
            Term::Call(Builtin::Root, inner) if !inner[0].mentions(x) => {
                self.derivative(&inner[1], x)? / (&inner[0] * term.pow(&inner[0] - 1))
            }
            Term::Call(Builtin::Bounded | Builtin::Unchecked, inner) => self.derivative(&inner[0], x)?,
            Term::Apply(call) => self.derivative(&self.plain_body(call).ok_or(NO_RULE)?, x)?,
            Term::Series(series) if !series.low.mentions(x) && !series.high.mentions(x) => {
                let index = fresh_name(&series.index, &term.free_variables());
                let mut body = self.derivative(&series.at(&index), x)?;
                if series.fold == Fold::Product {
                    body = series.over(&series.low, Term::from(&index) - 1)
                        * body
                        * series.over(Term::from(&index) + 1, &series.high);
                }
                Series { fold: Fold::Sum, body, index, ..(**series).clone() }.into()
            }
            _ => return Err(NO_RULE),
        })
    }
}
