//! The answers of a finding as trees, for programs that must not guess at printed text.

use std::collections::BTreeMap;

use num_rational::BigRational;

use super::Finding;
use crate::kernel::Answer;
use crate::logic::{Builtin, Fate, Fold, Formula, Term, written_name};

/// A term or a condition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Tree {
    /// A rational number.
    Number(BigRational),
    /// A variable.
    Variable(String),
    /// An operation and its arguments. The operation is one of:
    ///
    /// - `+`, `*`, `/`, `^`, `neg`, `if`, or a built-in function or constant, such as `binomial` or `pi`;
    /// - `sum` or `prod`, of a term, an index and two bounds;
    /// - a relation such as `<=` or `|`, a property such as `odd`, `congruent` (a, b, modulus) or `in` (x, low, high);
    /// - `true`, `false`, `not`, `and`, `or`, `implies` or `iff`;
    /// - `inf`, `-inf`, `solutions` or `tuple`;
    /// - `other`, with no arguments, for all else: an outcome, a quantifier, a limit or a function of the user's own.
    Apply(&'static str, Vec<Tree>),
}

/// What [`Finding::trees`] gives.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Trees {
    /// As [`Finding::result`].
    pub result: Option<Tree>,
    /// As [`Finding::counterexample`].
    pub counterexample: Option<BTreeMap<String, Tree>>,
}

impl Finding {
    /// The result and the counterexample, as trees.
    ///
    /// ```
    /// use gnomon::Tree::{Apply, Number, Variable};
    /// let report = gnomon::run("derive sum(2i - 1, i = 1..n)", &gnomon::Options::default());
    /// let square = Apply("^", vec![Variable("n".into()), Number(gnomon::BigRational::from_integer(2.into()))]);
    /// assert_eq!(report.findings().next().unwrap().trees().result, Some(square));
    /// ```
    pub fn trees(&self) -> Trees {
        let result = self.conclusion.answer().and_then(|answer| match answer {
            Answer::Holds | Answer::Fails { .. } => None,
            Answer::Equals(value) => Some(term(value)),
            Answer::Diverges(Fate::Infinity) => Some(apply("inf", [])),
            Answer::Diverges(Fate::MinusInfinity) => Some(apply("-inf", [])),
            Answer::Diverges(_) | Answer::Position { .. } => Some(apply("other", [])),
            Answer::LosingWhen(condition) => Some(formula(&condition.substitute(&self.own_names))),
            Answer::Where(condition) => Some(formula(condition)),
            Answer::Solutions(solutions) => {
                let tuple = |values: &Vec<Term>| match &values[..] {
                    [only] => term(only),
                    _ => apply("tuple", values.iter()),
                };
                Some(Tree::Apply("solutions", solutions.iter().map(tuple).collect()))
            }
        });
        let counterexample =
            self.refuting_point().map(|at| at.iter().map(|(name, value)| (name.to_string(), term(value))).collect());
        Trees { result, counterexample }
    }
}

fn apply<'a>(operation: &'static str, arguments: impl IntoIterator<Item = &'a Term>) -> Tree {
    Tree::Apply(operation, arguments.into_iter().map(term).collect())
}

fn term(whole: &Term) -> Tree {
    match whole {
        Term::Number(value) => Tree::Number(value.into()),
        _ if let Some(value) = whole.as_rational() => Tree::Number((&value).into()),
        Term::Variable(name) => Tree::Variable(written_name(name).to_owned()),
        Term::Add(terms) => apply("+", terms.iter()),
        Term::Neg(x) => apply("neg", [&**x]),
        Term::Mul(factors) => apply("*", factors.iter()),
        Term::Div(a, b) => apply("/", [&**a, &**b]),
        Term::Pow(a, b) => apply("^", [&**a, &**b]),
        Term::Call(Builtin::Bounded | Builtin::Unchecked, arguments) => term(&arguments[0]),
        Term::Call(Builtin::Grundy, _) | Term::Apply(_) | Term::Analytic(_) => apply("other", []),
        Term::Call(function, arguments) => apply(function.name(), arguments.iter()),
        Term::Series(series) => {
            let operation = if series.fold == Fold::Sum { "sum" } else { "prod" };
            apply(operation, [&series.body, &Term::from(&series.index), &series.low, &series.high])
        }
        Term::If(x) => Tree::Apply("if", vec![formula(&x.condition), term(&x.then), term(&x.otherwise)]),
    }
}

fn formula(whole: &Formula) -> Tree {
    match whole {
        Formula::Truth(truth) => apply(if *truth { "true" } else { "false" }, []),
        Formula::Compare(a, relation, b) => apply(relation.symbol(), [a, b]),
        Formula::Divides(a, b) => apply("|", [a, b]),
        Formula::Congruent { left, right, modulus } => apply("congruent", [left, right, modulus]),
        Formula::In { value, low, high } => apply("in", [value, low, high]),
        Formula::Is(x, property) => apply(property.name(), [x]),
        Formula::Not(x) => Tree::Apply("not", vec![formula(x)]),
        Formula::And(parts) => Tree::Apply("and", parts.iter().map(formula).collect()),
        Formula::Or(parts) => Tree::Apply("or", parts.iter().map(formula).collect()),
        Formula::Implies(a, b) => Tree::Apply("implies", vec![formula(a), formula(b)]),
        Formula::Iff(a, b) => Tree::Apply("iff", vec![formula(a), formula(b)]),
        Formula::Outcome { .. } | Formula::SumOutcome(..) | Formula::Quantified(_) => apply("other", []),
    }
}
