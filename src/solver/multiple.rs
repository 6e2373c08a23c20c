//! The claim that one term divides another, however it is spelt.

use super::{Lemma, Prover, Search};
use crate::logic::{Builtin, Formula, Name, Property, Relation, Term};

#[derive(Clone)]
pub(crate) struct Multiple {
    pub divisor: Term,
    pub dividend: Term,
}

impl Multiple {
    /// An integer counts as a multiple of 1. Only `x mod m = r` takes more than logic: see [`Prover::remainder`].
    pub fn of(formula: &Formula) -> Option<Self> {
        let (divisor, dividend) = match formula {
            Formula::Divides(divisor, dividend) => (divisor.clone(), dividend.clone()),
            Formula::Congruent { left, right, modulus } => (modulus.clone(), left - right),
            Formula::Is(x, Property::Even) => (2.into(), x.clone()),
            Formula::Is(x, Property::Odd) => (2.into(), x - 1),
            Formula::Is(Term::Div(dividend, divisor), Property::Integer) => ((**divisor).clone(), (**dividend).clone()),
            Formula::Is(x, Property::Integer) => (1.into(), x.clone()),
            Formula::Compare(Term::Call(Builtin::Mod, x), Relation::Eq, r) => {
                let [modulus, remainder] = [&x[1], r].map(|number| number.as_rational()?.to_i64());
                (0..modulus?).contains(&remainder?).then(|| (x[1].clone(), &x[0] - r))?
            }
            _ => return None,
        };
        Some(Self { divisor, dividend })
    }

    /// The same, if it says more than that something is an integer.
    pub fn proper(formula: &Formula) -> Option<Self> {
        Self::of(formula).filter(|multiple| !multiple.divisor.is_one() || matches!(formula, Formula::Divides(..)))
    }

    pub fn among(given: &Formula) -> Vec<Self> {
        given.conjuncts().iter().filter_map(Self::proper).collect()
    }

    pub fn replace(&self, name: &Name, value: &Term) -> Self {
        Self { divisor: self.divisor.replace(name, value), dividend: self.dividend.replace(name, value) }
    }

    /// `b = 10q + 5`, for the multiple `b - 5` of 10.
    pub fn with_quotient(&self, q: Term) -> Formula {
        match &self.dividend {
            Term::Add(parts)
                if let [rest @ .., Term::Neg(r)] = &parts[..]
                    && matches!(**r, Term::Number(_)) =>
            {
                Term::add_all(rest.to_vec()).equals(&self.divisor * q + &**r)
            }
            dividend => dividend.equals(&self.divisor * q),
        }
    }

    pub fn formula(&self) -> Formula {
        Formula::Divides(self.divisor.clone(), self.dividend.clone())
    }
}

impl Prover<'_> {
    /// For a formula `x mod m = r` with a numeral m, that it follows if m divides x - r and 0 <= r < m.
    pub fn remainder(&mut self, formula: &Formula) -> Search<Option<Lemma>> {
        let Formula::Compare(Term::Call(Builtin::Mod, parts), _, r) = formula else { return Ok(None) };
        let m = &parts[1];
        let law = |[x, r]: [Term; 2]| {
            let given = Formula::all([((&x - &r) / m).integer(), r.at_least(0), r.below(m)]);
            given.implies(Term::call(Builtin::Mod, [x, m.clone()]).equals(r))
        };
        self.law([&parts[0], r], law).map(Some)
    }
}
