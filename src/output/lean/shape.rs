//! Terms and formulas in exactly the shapes of the prelude's definitions and lemmas.
//!
//! Lean's kernel compares them part by part, so the usual builders, which flatten, will not do.

use crate::logic::{Builtin, Formula, Property, Term};

pub(super) fn plus(a: impl Into<Term>, b: impl Into<Term>) -> Term {
    Term::Add([a.into(), b.into()].into())
}

pub(super) fn minus(a: impl Into<Term>, b: impl Into<Term>) -> Term {
    plus(a, opposite(b))
}

pub(super) fn opposite(x: impl Into<Term>) -> Term {
    Term::Neg(x.into().into())
}

pub(super) fn times(a: impl Into<Term>, b: impl Into<Term>) -> Term {
    Term::Mul([a.into(), b.into()].into())
}

fn over(a: impl Into<Term>, b: impl Into<Term>) -> Term {
    Term::Div(a.into().into(), b.into().into())
}

pub(super) fn all(parts: impl IntoIterator<Item = Formula>) -> Formula {
    Formula::And(parts.into_iter().collect())
}

pub(super) fn any(parts: impl IntoIterator<Item = Formula>) -> Formula {
    Formula::Or(parts.into_iter().collect())
}

pub(super) fn implies(a: Formula, b: Formula) -> Formula {
    Formula::Implies(a.into(), b.into())
}

pub(super) fn not(formula: Formula) -> Formula {
    Formula::Not(formula.into())
}

/// The prelude's definition of a term that is only notation.
pub(super) fn plain_term(term: &Term) -> Option<Term> {
    let floor = |x| Term::call(Builtin::Floor, [x]);
    Some(match term {
        Term::Number(x) if !x.is_integer() => over(x.numerator(), x.denominator()),
        Term::Call(Builtin::Phi, _) => over(plus(1, Term::call(Builtin::Sqrt, [5.into()])), 2),
        Term::Call(Builtin::E, _) => Term::from(1).exp(),
        Term::Call(Builtin::Bounded | Builtin::Unchecked, x) => x[0].clone(),
        Term::Call(Builtin::Ceil, x) => opposite(floor(opposite(&x[0]))),
        Term::Call(Builtin::Mod, x) => minus(&x[0], times(&x[1], floor(over(&x[0], &x[1])))),
        _ => return None,
    })
}

/// The same for a formula.
pub(super) fn plain_formula(formula: &Formula) -> Option<Formula> {
    Some(match formula {
        Formula::Divides(a, b) => all([a.integer(), any([a.differs_from(0), b.equals(0)]), over(b, a).integer()]),
        Formula::Congruent { left, right, modulus } => Formula::Divides(modulus.clone(), minus(left, right)),
        Formula::In { value, low, high } => all([value.integer(), value.at_least(low), value.at_most(high)]),
        Formula::Is(x, Property::Even) => over(x, 2).integer(),
        Formula::Is(x, Property::Odd) => over(minus(x, 1), 2).integer(),
        _ => return None,
    })
}

/// The term of which these two say that it is a natural number.
pub(super) fn natural(parts: &[Formula]) -> Option<&Term> {
    match parts {
        [Formula::Is(x, Property::Integer), bound] if *bound == x.at_least(0) => Some(x),
        _ => None,
    }
}

/// The prelude's name for a function.
pub(super) fn builtin_name(function: Builtin) -> &'static str {
    match function {
        Builtin::Min => "minimum",
        Builtin::Max => "maximum",
        Builtin::Xor => "bitXor",
        // The position within it has the value already.
        Builtin::Grundy => "itself",
        Builtin::Root => "nthRoot",
        _ => function.name(),
    }
}

pub(super) fn property_name(property: Property) -> &'static str {
    match property {
        Property::Integer => "Integer",
        Property::Odd => "Odd",
        Property::Even => "Even",
        Property::Prime => "Prime",
        Property::Square => "Square",
    }
}
