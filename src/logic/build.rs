//! Building terms and formulas in code. The builders drop neutral elements and never
//! change a value.

use std::ops::{Add, Div, Mul, Neg, Not, Sub};
use std::sync::Arc;

use num_bigint::BigInt;

use super::{
    Application, Builtin, Conditional, Fold, Formula, Name, Property, Quantified, Quantifier, Relation, Series, Term,
};
use crate::algebra::{Number, Rational, Surd};

impl From<Rational> for Term {
    fn from(x: Rational) -> Self {
        let size = match x.abs() {
            size if size.is_integer() => Term::Number(size),
            size => Term::Number(size.numerator().into()) / Term::Number(size.denominator().into()),
        };
        if x.sign().is_lt() { -size } else { size }
    }
}

/// Over one denominator, as in `(1 + sqrt(5))/2`.
impl From<&Number> for Term {
    fn from(x: &Number) -> Self {
        if let Some(rational) = x.as_rational() {
            return rational.clone().into();
        }
        let unit = x.components().fold(Rational::ONE, |unit, c| unit.gcd(c));
        let surds = x.surds().iter().map(|Surd { coefficient, radicand }| {
            let size = Term::from(coefficient.abs() / &unit) * Term::call(Builtin::Sqrt, [radicand.clone().into()]);
            if coefficient.sign().is_lt() { -size } else { size }
        });
        Term::add_all(std::iter::once((x.rational_part() / &unit).into()).chain(surds)) / unit.inverse()
    }
}

impl From<i64> for Term {
    fn from(n: i64) -> Self {
        let size = Term::Number(Rational::from(n).abs());
        if n < 0 { -size } else { size }
    }
}

impl From<BigInt> for Term {
    fn from(n: BigInt) -> Self {
        Rational::from(n).into()
    }
}

impl From<&Term> for Term {
    fn from(term: &Term) -> Self {
        term.clone()
    }
}

impl From<&Name> for Term {
    fn from(name: &Name) -> Self {
        Term::Variable(name.clone())
    }
}

impl Term {
    pub fn variable(name: &str) -> Self {
        Self::Variable(name.into())
    }

    pub fn is_zero(&self) -> bool {
        matches!(self, Self::Number(x) if x.is_zero())
    }

    pub fn is_one(&self) -> bool {
        matches!(self, Self::Number(x) if x.is_one())
    }

    /// The value of a numeral, a negated one, or a quotient of such.
    pub fn as_rational(&self) -> Option<Rational> {
        match self {
            Self::Number(x) => Some(x.clone()),
            Self::Neg(x) => Some(-x.as_rational()?),
            Self::Div(a, b) => Some(a.as_rational()? / b.as_rational().filter(|b| !b.is_zero())?),
            _ => None,
        }
    }

    // These hand over to a function that is not generic, so that each caller compiles little.
    pub fn add_all(terms: impl IntoIterator<Item = Term>) -> Self {
        Fold::Sum.join_all(&mut terms.into_iter())
    }

    pub fn mul_all(factors: impl IntoIterator<Item = Term>) -> Self {
        Fold::Product.join_all(&mut factors.into_iter())
    }

    pub fn pow(&self, exponent: impl Into<Term>) -> Self {
        let exponent = exponent.into();
        if exponent.is_one() { self.clone() } else { Self::Pow(self.clone().into(), exponent.into()) }
    }

    pub fn call(function: Builtin, arguments: impl IntoIterator<Item = Term>) -> Self {
        Self::Call(function, arguments.into_iter().collect())
    }

    /// A term of a sequence.
    pub fn apply(sequence: &Name, index: impl Into<Term>) -> Self {
        Self::Apply(
            Application { name: sequence.clone(), arguments: vec![index.into()], parameters: Vec::new() }.into(),
        )
    }

    pub fn constant(name: &Name) -> Self {
        Self::Apply(Application { name: name.clone(), arguments: Vec::new(), parameters: Vec::new() }.into())
    }

    pub fn sum(body: Term, index: &Name, low: impl Into<Term>, high: impl Into<Term>) -> Self {
        Series { fold: Fold::Sum, body, index: index.clone(), low: low.into(), high: high.into() }.into()
    }

    pub fn conditional(condition: Formula, then: Term, otherwise: Term) -> Self {
        Self::If(Arc::new(Conditional { condition, then, otherwise }))
    }

    pub fn compare(&self, relation: Relation, other: impl Into<Term>) -> Formula {
        Formula::Compare(self.clone(), relation, other.into())
    }

    pub fn equals(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Eq, other)
    }

    pub fn differs_from(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Ne, other)
    }

    pub fn at_least(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Ge, other)
    }

    pub fn at_most(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Le, other)
    }

    pub fn above(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Gt, other)
    }

    pub fn below(&self, other: impl Into<Term>) -> Formula {
        self.compare(Relation::Lt, other)
    }

    pub fn integer(&self) -> Formula {
        Formula::Is(self.clone(), Property::Integer)
    }

    pub fn natural(&self) -> Formula {
        self.integer().and(self.at_least(0))
    }
}

impl From<Series> for Term {
    fn from(series: Series) -> Self {
        Self::Series(Arc::new(series))
    }
}

impl Series {
    /// The same series over another range.
    pub fn over(&self, low: impl Into<Term>, high: impl Into<Term>) -> Term {
        Self { low: low.into(), high: high.into(), ..self.clone() }.into()
    }

    /// The body at one value of the index.
    pub fn at(&self, index: impl Into<Term>) -> Term {
        self.body.replace(&self.index, index)
    }
}

impl Fold {
    /// The value over an empty range.
    pub fn unit(self) -> Term {
        i64::from(self == Self::Product).into()
    }

    pub fn join(self, left: Term, right: Term) -> Term {
        self.join_all(&mut [left, right].into_iter())
    }

    #[inline(never)]
    fn join_all(self, parts: &mut dyn Iterator<Item = Term>) -> Term {
        let mut flat = Vec::new();
        for part in parts {
            match (self, &part) {
                (Self::Sum, Term::Add(inner)) | (Self::Product, Term::Mul(inner)) => flat.extend_from_slice(inner),
                (Self::Sum, _) if part.is_zero() => {}
                (Self::Product, _) if part.is_one() => {}
                _ => flat.push(part),
            }
        }
        match self {
            _ if flat.len() < 2 => flat.pop().unwrap_or_else(|| self.unit()),
            Self::Sum => Term::Add(flat.into()),
            Self::Product => Term::Mul(flat.into()),
        }
    }
}

macro_rules! operator {
    ($trait:ident, $method:ident, $build:expr) => {
        impl<T: Into<Term>> $trait<T> for Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                $build(self, other.into())
            }
        }
        impl<T: Into<Term>> $trait<T> for &Term {
            type Output = Term;
            fn $method(self, other: T) -> Term {
                $build(self.clone(), other.into())
            }
        }
    };
}

fn quotient(a: Term, b: Term) -> Term {
    if b.is_one() { a } else { Term::Div(a.into(), b.into()) }
}

operator!(Add, add, |a, b| Fold::Sum.join(a, b));
operator!(Sub, sub, |a, b: Term| Fold::Sum.join(a, b.neg()));
operator!(Mul, mul, |a, b| Fold::Product.join(a, b));
operator!(Div, div, quotient);

impl Neg for Term {
    type Output = Term;
    fn neg(self) -> Term {
        match self {
            Term::Neg(inner) => (*inner).clone(),
            _ if self.is_zero() => self,
            _ => Term::Neg(self.into()),
        }
    }
}

impl Formula {
    pub fn all(parts: impl IntoIterator<Item = Formula>) -> Self {
        Self::connect(&mut parts.into_iter(), true)
    }

    pub fn any(parts: impl IntoIterator<Item = Formula>) -> Self {
        Self::connect(&mut parts.into_iter(), false)
    }

    /// Joins the parts by the connective for which `unit` is neutral.
    #[inline(never)]
    fn connect(parts: &mut dyn Iterator<Item = Formula>, unit: bool) -> Self {
        let mut flat = Vec::new();
        parts.for_each(|part| part.flatten(unit, &mut flat));
        let connective = if unit { Self::And } else { Self::Or };
        if flat.len() > 1 { connective(flat.into()) } else { flat.pop().unwrap_or(Self::Truth(unit)) }
    }

    /// Adds the parts that the connective for which `unit` is neutral joins.
    fn flatten(&self, unit: bool, flat: &mut Vec<Formula>) {
        match (self, unit) {
            (Self::And(parts), true) | (Self::Or(parts), false) => {
                parts.iter().for_each(|part| part.flatten(unit, flat))
            }
            (Self::Truth(value), _) if *value == unit => {}
            _ => flat.push(self.clone()),
        }
    }

    pub fn conjuncts(&self) -> Vec<Formula> {
        let mut flat = Vec::new();
        self.flatten(true, &mut flat);
        flat
    }

    pub fn disjuncts(&self) -> Vec<Formula> {
        let mut flat = Vec::new();
        self.flatten(false, &mut flat);
        flat
    }

    pub fn and(&self, other: Formula) -> Self {
        Self::all([self.clone(), other])
    }

    pub fn or(&self, other: Formula) -> Self {
        Self::any([self.clone(), other])
    }

    pub fn implies(&self, conclusion: Formula) -> Self {
        match (self, &conclusion) {
            (Self::Truth(true), _) | (_, Self::Truth(true)) => conclusion,
            _ => Self::Implies(self.clone().into(), conclusion.into()),
        }
    }

    pub fn iff(&self, other: Formula) -> Self {
        Self::Iff(self.clone().into(), other.into())
    }
}

impl Quantifier {
    pub fn bind(self, variable: super::Variable, body: Formula) -> Formula {
        Formula::Quantified(Quantified { quantifier: self, variable, body, is_guarded: false }.into())
    }
}

impl Quantified {
    /// The same quantifier over another body.
    pub fn over(&self, body: Formula) -> Formula {
        Formula::Quantified(Self { body, variable: self.variable.clone(), ..*self }.into())
    }

    pub fn at(&self, value: impl Into<Term>) -> Formula {
        self.body.replace(&self.variable.name, value)
    }
}

impl Not for Formula {
    type Output = Formula;
    fn not(self) -> Formula {
        match self {
            Self::Truth(value) => Self::Truth(!value),
            Self::Not(inner) => (*inner).clone(),
            Self::Compare(left, relation, right) => Self::Compare(left, relation.negated(), right),
            _ => Self::Not(self.into()),
        }
    }
}
