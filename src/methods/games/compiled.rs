//! Terms and formulas over machine integers. Whatever these cannot tell, by overflow, by being
//! undefined or for want of a function, is left to the kernel's evaluator.

use num_integer::Integer;

use crate::kernel::{Evaluator, Point};
use crate::logic::{Builtin, Formula, Name, Property, Relation, Term};
use crate::solver::Multiple;

/// An integer, as a function of numbered slots.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Expr {
    Constant(i64),
    Slot(usize),
    Binary(Operation, Box<Expr>, Box<Expr>),
    If(Box<Test>, Box<Expr>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    Power,
    /// Rounded down.
    Quotient,
    /// Has a value only where there is no remainder.
    ExactQuotient,
    Remainder,
    Min,
    Max,
    Gcd,
    Xor,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Test {
    /// Compares with zero.
    Sign(Expr, Relation),
    Divides(Expr, Expr),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Operation {
    fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Power => a.checked_pow(b.try_into().ok()?),
            Self::Quotient => (b > 0).then(|| a.div_euclid(b)),
            Self::ExactQuotient => (a.checked_rem(b)? == 0).then(|| a / b),
            Self::Remainder => (b > 0).then(|| a.rem_euclid(b)),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Gcd => Some(a.checked_abs()?.gcd(&b.checked_abs()?)),
            Self::Xor => (a >= 0 && b >= 0).then_some(a ^ b),
        }
    }

    pub fn of(self, a: Expr, b: Expr) -> Expr {
        match (self, &a, &b) {
            (_, &Expr::Constant(a), &Expr::Constant(b)) if let Some(value) = self.apply(a, b) => Expr::Constant(value),
            (Self::Add | Self::Subtract, _, Expr::Constant(0))
            | (Self::Multiply | Self::Quotient | Self::ExactQuotient, _, Expr::Constant(1)) => a,
            (Self::Add, Expr::Constant(0), _) | (Self::Multiply, Expr::Constant(1), _) => b,
            (Self::Add, _, Expr::Binary(Self::Subtract, zero, b)) if **zero == Expr::Constant(0) => {
                Self::Subtract.of(a, (**b).clone())
            }
            _ => Expr::Binary(self, a.into(), b.into()),
        }
    }
}

impl Expr {
    pub fn value(&self, slots: &[i64]) -> Option<i64> {
        match self {
            Self::Constant(value) => Some(*value),
            Self::Slot(slot) => Some(slots[*slot]),
            Self::Binary(operation, a, b) => {
                let (Some(a), Some(b)) = (a.value(slots), b.value(slots)) else { return None };
                operation.apply(a, b)
            }
            Self::If(test, then, otherwise) => if test.truth(slots)? { then } else { otherwise }.value(slots),
        }
    }

    /// The degree in the slots from `first` on, where 2 stands for anything that is not linear.
    pub fn degree(&self, first: usize) -> u32 {
        match self {
            Self::Constant(_) => 0,
            Self::Slot(slot) => u32::from(*slot >= first),
            Self::Binary(Operation::Add | Operation::Subtract, a, b) => a.degree(first).max(b.degree(first)),
            Self::Binary(Operation::Multiply, a, b) => (a.degree(first) + b.degree(first)).min(2),
            Self::Binary(_, a, b) if a.degree(first) + b.degree(first) == 0 => 0,
            _ => 2,
        }
    }

    pub fn negated(self) -> Self {
        Operation::Subtract.of(Self::Constant(0), self)
    }

    fn times(self, factor: i64) -> Self {
        Operation::Multiply.of(self, Self::Constant(factor))
    }
}

impl Test {
    pub fn truth(&self, slots: &[i64]) -> Option<bool> {
        match self {
            Self::Sign(expr, relation) => Some(relation.holds(expr.value(slots)?.cmp(&0))),
            Self::Divides(divisor, multiple) => Some(multiple.value(slots)?.checked_rem(divisor.value(slots)?)? == 0),
            Self::Not(inner) => Some(!inner.truth(slots)?),
            Self::All(parts) => parts.iter().try_fold(true, |all, part| Some(all && part.truth(slots)?)),
            Self::Any(parts) => parts.iter().try_fold(false, |any, part| Some(any || part.truth(slots)?)),
        }
    }
}

/// An integer over a positive constant.
struct Fraction(Expr, i64);

pub(super) struct Compiler<'a, 't> {
    /// The name of each slot.
    pub names: &'a [Name],
    pub evaluator: &'a mut Evaluator<'t>,
}

impl Compiler<'_, '_> {
    /// Has no value where the term is not an integer.
    pub fn integer(&mut self, term: &Term) -> Option<Expr> {
        let Fraction(above, below) = self.fraction(term, 0)?;
        Some(Operation::ExactQuotient.of(above, Expr::Constant(below)))
    }

    /// `depth` keeps a long flat sum from becoming a deep tree.
    fn fraction(&mut self, term: &Term, depth: usize) -> Option<Fraction> {
        if term.free_variables().is_empty() {
            let value = self.evaluator.value(term, &Point::new()).ok()?;
            let value = value.as_rational()?;
            return Some(Fraction(
                Expr::Constant(value.numerator().try_into().ok()?),
                value.denominator().try_into().ok()?,
            ));
        }
        let whole = |expr| Fraction(expr, 1);
        Some(match term {
            Term::Variable(name) => whole(Expr::Slot(self.names.iter().position(|slot| slot == name)?)),
            Term::Add(terms) | Term::Mul(terms) if depth + terms.len() > 200 => return None,
            Term::Add(terms) => terms.iter().try_fold(whole(Expr::Constant(0)), |Fraction(a, b), next| {
                let Fraction(c, d) = self.fraction(next, depth + terms.len())?;
                Some(Fraction(Operation::Add.of(a.times(d), c.times(b)), b.checked_mul(d)?))
            })?,
            Term::Mul(terms) => terms.iter().try_fold(whole(Expr::Constant(1)), |Fraction(a, b), next| {
                let Fraction(c, d) = self.fraction(next, depth + terms.len())?;
                Some(Fraction(Operation::Multiply.of(a, c), b.checked_mul(d)?))
            })?,
            Term::Neg(inner) => self.fraction(inner, depth).map(|Fraction(a, b)| Fraction(a.negated(), b))?,
            Term::Div(above, below) => match (self.fraction(above, depth)?, self.fraction(below, depth)?) {
                (Fraction(a, b), Fraction(Expr::Constant(c), d)) if c > 0 => Fraction(a.times(d), b.checked_mul(c)?),
                _ => whole(self.binary(Operation::ExactQuotient, above, below)?),
            },
            Term::Pow(base, exponent) => whole(self.binary(Operation::Power, base, exponent)?),
            Term::Call(function, arguments) => whole(self.call(*function, arguments)?),
            Term::If(choice) => whole(Expr::If(
                self.test(&choice.condition)?.into(),
                self.integer(&choice.then)?.into(),
                self.integer(&choice.otherwise)?.into(),
            )),
            _ => return None,
        })
    }

    fn binary(&mut self, operation: Operation, a: &Term, b: &Term) -> Option<Expr> {
        Some(operation.of(self.integer(a)?, self.integer(b)?))
    }

    fn call(&mut self, function: Builtin, arguments: &[Term]) -> Option<Expr> {
        let operation = match (function, arguments) {
            (Builtin::Floor, [Term::Div(a, b)]) => return self.binary(Operation::Quotient, a, b),
            (Builtin::Ceil, [Term::Div(a, b)]) => {
                return Some(self.binary(Operation::Quotient, &-(**a).clone(), b)?.negated());
            }
            (Builtin::Abs, [x]) => {
                let x = self.integer(x)?;
                return (x.degree(0) < 2).then(|| Operation::Max.of(x.clone(), x.negated()));
            }
            (Builtin::Mod, _) => Operation::Remainder,
            (Builtin::Min, _) => Operation::Min,
            (Builtin::Max, _) => Operation::Max,
            (Builtin::Gcd, _) => Operation::Gcd,
            (Builtin::Xor, _) => Operation::Xor,
            _ => return None,
        };
        self.binary(operation, &arguments[0], &arguments[1])
    }

    fn divides(&mut self, divisor: &Term, multiple: &Term) -> Option<Test> {
        let (divisor, Fraction(above, below)) = (self.integer(divisor)?, self.fraction(multiple, 0)?);
        Some(Test::Divides(divisor.times(below), above))
    }

    pub fn test(&mut self, formula: &Formula) -> Option<Test> {
        match formula {
            Formula::Truth(true) => Some(Test::All(Vec::new())),
            Formula::Truth(false) => Some(Test::Any(Vec::new())),
            Formula::Compare(a, relation, b) => Some(Test::Sign(self.fraction(&(a - b), 0)?.0, *relation)),

            Formula::In { .. } => self.test(&Formula::all(conjuncts(formula))),
            Formula::Is(x, Property::Integer) => self.divides(&1.into(), x),

            Formula::Not(inner) => Some(Test::Not(self.test(inner)?.into())),
            Formula::And(parts) => parts.iter().map(|part| self.test(part)).collect::<Option<_>>().map(Test::All),
            Formula::Or(parts) => parts.iter().map(|part| self.test(part)).collect::<Option<_>>().map(Test::Any),
            Formula::Implies(a, b) => Some(Test::Any(vec![Test::Not(self.test(a)?.into()), self.test(b)?])),
            _ => Multiple::of(formula).and_then(|x| self.divides(&x.divisor, &x.dividend)),
        }
    }
}

/// The conjuncts, with `x in a..b` spelt out.
pub(super) fn conjuncts(formula: &Formula) -> Vec<Formula> {
    let spell = |part| match part {
        Formula::In { value, low, high } => vec![value.integer(), value.at_least(low), value.at_most(high)],
        _ => vec![part],
    };
    formula.conjuncts().into_iter().flat_map(spell).collect()
}
