//! Remainders of numbers that are too large for Lean to write down.

use super::Exported;
use super::print::fold_name;
use super::script::{Expr, apply};
use super::steps::Replay;
use crate::kernel::{Budget, Evaluator, Point};
use crate::logic::{Builtin, Term};

/// An exponent, or the argument of a factorial, from which the result counts as vast.
const FAR: i64 = 4096;

fn may_be_large(term: &Term) -> bool {
    term.contains(|part| match part {
        Term::Pow(_, exponent) => exponent.as_rational().is_none_or(|k| k > 64.into()),
        _ => matches!(part, Term::Call(Builtin::Factorial | Builtin::Fib | Builtin::Lucas, _)),
    })
}

impl Replay<'_> {
    /// The prelude's `Remainder` for a term, where that may be quicker than its exact value.
    pub fn shortcut(&mut self, term: &Term) -> Exported<Option<Expr>> {
        may_be_large(term).then(|| self.remainder(term)).transpose()
    }

    fn remainder(&mut self, term: &Term) -> Exported<Expr> {
        let mut fold = |name, parts: &[Term]| {
            let first = self.remainder(&parts[0])?;
            parts[1..].iter().try_fold(first, |total, part| Exported::Ok(apply!(name, total, self.remainder(part)?)))
        };
        Ok(match term {
            _ if !may_be_large(term) => apply!("Remainder.exact", self.calculation(term)?),
            Term::Add(parts) => fold("Remainder.add", parts)?,
            Term::Mul(parts) => fold("Remainder.mul", parts)?,
            Term::Neg(x) => apply!("Remainder.neg", self.remainder(x)?),
            Term::Div(a, b) => apply!("Remainder.div", self.remainder(a)?, self.calculation(b)?),
            Term::Pow(base, exponent) => match self.vast(exponent)? {
                Some(vast) => apply!("Remainder.tower", self.remainder(base)?, vast),
                None => apply!("Remainder.pow", self.remainder(base)?, self.calculation(exponent)?),
            },
            Term::Series(series) => {
                let (name, index) = (fold_name(series.fold), self.reflector.table.variable(&series.index));
                let bounds = self.calculations([&series.low, &series.high])?;
                apply!(&format!("Remainder.{name}"), index, self.remainder(&series.body)?).applied_to(bounds)
            }
            Term::Call(function @ (Builtin::Factorial | Builtin::Fib | Builtin::Lucas), n) => {
                apply!(&format!("Remainder.{}", function.name()), self.calculation(&n[0])?)
            }
            _ => apply!("Remainder.exact", self.calculation(term)?),
        })
    }

    /// The prelude's `Vast`, if the shape of a term shows it to be an integer of at least 2^`FAR`.
    fn vast(&mut self, term: &Term) -> Exported<Option<Expr>> {
        let mut evaluator = Evaluator::new(self.theory, Budget::new(1_000_000));
        let mut reaches = |term, least: i64| evaluator.value(term, &Point::new()).is_ok_and(|x| x >= least.into());
        Ok(match term {
            Term::Pow(base, exponent)
                if reaches(base, 2)
                    && let Some(vast) = self.vast(exponent)? =>
            {
                Some(apply!("Vast.tower", self.calculation(base)?, vast))
            }
            Term::Pow(base, exponent)
                if reaches(exponent, 1)
                    && let Some(vast) = self.vast(base)? =>
            {
                Some(apply!("Vast.raise", vast, self.calculation(exponent)?))
            }
            Term::Pow(base, exponent) if reaches(base, 2) && reaches(exponent, FAR) => {
                Some(apply!("Vast.pow", self.calculation(base)?, self.calculation(exponent)?))
            }
            Term::Call(Builtin::Factorial, n) if reaches(&n[0], FAR) => {
                Some(apply!("Vast.factorial", self.calculation(&n[0])?))
            }
            _ => None,
        })
    }
}
