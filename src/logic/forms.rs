//! The written forms that stand for larger trees: fractional powers, filtered sums, and lists of bound variables.

use super::{Builtin, Domain, Formula, Quantified, Quantifier, Series, Term, Variable};
use crate::algebra::Rational;

impl Term {
    /// The same value, defined only where it is at least `least`.
    pub fn bounded_below(&self, least: i64) -> Term {
        Term::call(Builtin::Bounded, [self.clone(), least.into()])
    }

    /// The term without a `bounded` or an `unchecked` around it.
    pub fn unbounded(&self) -> &Term {
        match self {
            Term::Call(Builtin::Bounded | Builtin::Unchecked, arguments) => arguments[0].unbounded(),
            _ => self,
        }
    }

    /// The term with no `bounded` anywhere in it.
    pub fn without_bounds(&self) -> Term {
        self.unbounded().map_children(&mut Term::without_bounds)
    }

    /// The power with an exponent that is not whole.
    pub fn to_fraction(&self, exponent: &Rational) -> Term {
        let root = match Term::from(exponent.denominator()) {
            order if order == 2.into() => Term::call(Builtin::Sqrt, [self.clone()]),
            order => Term::call(Builtin::Root, [order, self.bounded_below(0)]),
        };
        root.pow(exponent.numerator())
    }

    /// The base and exponent of what was written `x^(p/q)`, for q > 2.
    pub fn as_fractional_power(&self) -> Option<(&Term, Term)> {
        let (root, count) = match self {
            Term::Pow(root, count) => (&**root, Some(&**count)),
            _ => (self, None),
        };
        let Term::Call(Builtin::Root, arguments) = root else { return None };
        let Term::Call(Builtin::Bounded, inner) = &arguments[1] else { return None };
        let order = arguments[0].as_rational().filter(|order| !order.is_zero())?;
        let exponent = count.map_or(Some(Rational::ONE), Term::as_rational)? / order;
        (!exponent.is_integer() && inner[0].to_fraction(&exponent) == *self).then(|| (&inner[0], exponent.into()))
    }
}

impl Formula {
    /// Whether it is defined or undefined for a reason that is not printed: it has an `unchecked`, or a `bounded`
    /// that is not the base of a fractional power, the n of `d | n` or the N of `to N digits`.
    pub fn hides_a_domain(&self) -> bool {
        let mut hidden = 0;
        self.walk(&mut |term| match term {
            Term::Call(Builtin::Bounded | Builtin::Unchecked, _) => hidden += 1,
            Term::Call(Builtin::Root, _) if term.as_fractional_power().is_some() => hidden -= 1,
            Term::Series(series) if series.is_over_divisors() => hidden -= 1,
            _ if super::Rounded::of(term).is_some() => hidden -= 1,
            _ => {}
        });
        hidden > 0
    }

    /// 1 where it holds, and 0 elsewhere.
    pub fn indicator(&self) -> Term {
        Term::conditional(self.clone(), 1.into(), 0.into())
    }
}

/// A sum or product as it is written.
pub(crate) struct Filtered<'a> {
    pub term: &'a Term,
    /// The n of `d | n`, which takes the place of the bounds.
    pub multiple: Option<&'a Term>,
    pub condition: Option<Formula>,
}

impl Series {
    fn is_over_divisors(&self) -> bool {
        let (Term::If(choice), n) = (&self.body, self.high.unbounded()) else { return false };
        self.low.is_one()
            && self.high == n.bounded_below(1)
            && !n.mentions(&self.index)
            && choice.condition.conjuncts().first() == Some(&Formula::Divides((&self.index).into(), n.clone()))
    }

    pub fn filtered(&self) -> Filtered<'_> {
        let choice = match &self.body {
            Term::If(choice) if choice.otherwise == self.fold.unit() => choice,
            term => return Filtered { term, multiple: None, condition: None },
        };
        let (parts, n) = (choice.condition.conjuncts(), self.high.unbounded());
        let is_over_divisors = self.is_over_divisors();
        let condition = match is_over_divisors {
            true => (parts.len() > 1).then(|| Formula::all(parts[1..].iter().cloned())),
            false => Some(choice.condition.clone()),
        };
        let is_filter = |condition: &Formula| match condition {
            Formula::In { value: Term::Variable(name), .. } => *name == self.index,
            _ => condition.mentions(&self.index),
        };
        match condition.iter().all(is_filter) {
            true => Filtered { term: &choice.then, multiple: is_over_divisors.then_some(n), condition },
            false => Filtered { term: &self.body, multiple: None, condition: None },
        }
    }
}

/// One written `exists` or `forall`.
pub(crate) enum Binding<'a> {
    /// An integer and its bounds.
    Between(&'a Variable, &'a Term, &'a Term),
    Kinds(Vec<&'a Variable>),
}

impl Quantified {
    /// The variables that are written together, and the body after them.
    pub fn binding(&self) -> (Binding<'_>, Formula) {
        if let Some(between) = self.between() {
            return between;
        }
        let (mut variables, mut body) = (vec![&self.variable], &self.body);
        while let Formula::Quantified(next) = body
            && next.quantifier == self.quantifier
            && next.between().is_none()
            && variables.iter().all(|variable| variable.name != next.variable.name)
        {
            variables.push(&next.variable);
            body = &next.body;
        }
        (Binding::Kinds(variables), body.clone())
    }

    fn between(&self) -> Option<(Binding<'_>, Formula)> {
        let (limit, body) = match (self.quantifier, &self.body) {
            (Quantifier::Forall, Formula::Implies(limit, body)) => (&**limit, (**body).clone()),
            (Quantifier::Exists, Formula::And(parts)) => match &parts[..] {
                [limit, body] => (limit, body.clone()),
                _ => (parts.first()?, Formula::And(parts[1..].into())),
            },
            _ => return None,
        };
        let (Formula::In { value, low, high }, Variable { name, domain }) = (limit, &self.variable) else {
            return None;
        };
        let is_plain = *domain == Domain::Integer && *value == name.into() && !(low + high).mentions(name);
        (is_plain && body.mentions(name)).then_some((Binding::Between(&self.variable, low, high), body))
    }
}
