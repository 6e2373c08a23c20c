//! Terms and formulas as the strings of a certificate. See `grammar/certificate.pest`.
//! Whatever is read here goes through the kernel, so a misreading can only be rejected.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use itertools::Itertools;
use pest::Parser;
use pest::iterators::{Pair, Pairs};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::{
    Analytic, Application, Builtin, Domain, Fold, Formula, Operator, Outcome, Property, Quantifier, Relation, Series,
    Term, Variable,
};
use crate::algebra::Rational;

/// Substitution nests a problem's terms in one another, so this is above the problem's own limit.
const MAX_NESTING: usize = 1000;
/// The index of the sequences in a fact.
pub(crate) const NU: &str = "ν";
const MAX_DIGITS: usize = 10_000_000;

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/certificate.pest"]
struct Grammar;

pub(super) type Read<T> = Result<T, String>;

pub(super) fn parse_all(rule: Rule, text: &str) -> Read<Pairs<'_, Rule>> {
    let mut depth = 0usize;
    for byte in text.bytes() {
        match byte {
            b'(' | b'[' if depth == MAX_NESTING => return Err(format!("nesting is deeper than {MAX_NESTING}")),
            b'(' | b'[' => depth += 1,
            b')' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    let unreadable = |error: pest::error::Error<Rule>| {
        format!("cannot read `{}`", error.line().trim().chars().take(60).collect::<String>().escape_debug())
    };
    Grammar::parse(rule, text).map_err(unreadable)
}

fn parse(rule: Rule, text: &str) -> Read<Pair<'_, Rule>> {
    next(&mut parse_all(rule, text)?)
}

pub(super) fn next<'a>(pairs: &mut impl Iterator<Item = Pair<'a, Rule>>) -> Read<Pair<'a, Rule>> {
    pairs.next().ok_or_else(|| "a part is missing".to_owned())
}

pub(super) fn named<T: Copy>(all: &[T], name: impl Fn(T) -> &'static str, pair: &Pair<Rule>) -> Read<T> {
    all.iter().copied().find(|&item| name(item) == pair.as_str()).ok_or_else(|| format!("unknown `{}`", pair.as_str()))
}

pub(super) fn next_term<'a>(pairs: &mut impl Iterator<Item = Pair<'a, Rule>>) -> Read<Term> {
    term(next(pairs)?)
}

pub(super) fn terms(pair: Pair<Rule>) -> Read<Vec<Term>> {
    pair.into_inner().map(term).collect()
}

pub(super) fn positions<'a>(pairs: impl Iterator<Item = Pair<'a, Rule>>) -> Read<Vec<super::Position>> {
    let position = |mut parts: Pairs<Rule>| {
        Ok(super::Position { game: next(&mut parts)?.as_str().into(), coordinates: terms(next(&mut parts)?)? })
    };
    pairs.map(Pair::into_inner).map(position).collect()
}

fn term(pair: Pair<Rule>) -> Read<Term> {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let mut parts = pair.into_inner();
    Ok(match rule {
        Rule::number if text.len() > MAX_DIGITS => return Err(format!("a number has over {MAX_DIGITS} digits")),
        Rule::number => {
            let places = text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
            Term::Number(Rational::decimal(&text.replace('.', ""), places))
        }
        Rule::name => Term::variable(text),
        Rule::sum | Rule::product => {
            let (mut operands, mut divided) = (Vec::<Term>::new(), false);
            while let Some(part) = parts.next() {
                match (part.as_rule(), operands.last_mut()) {
                    (Rule::minus, _) => operands.push(Term::Neg(next_term(&mut parts)?.into())),
                    (Rule::caret, Some(base)) => *base = Term::Pow(base.clone().into(), next_term(&mut parts)?.into()),
                    (Rule::slash, _) => divided = true,
                    _ => operands.push(term(part)?),
                }
            }
            match &operands[..] {
                [only] => only.clone(),
                [a, b] if divided => Term::Div(a.clone().into(), b.clone().into()),
                _ if rule == Rule::sum => Term::Add(operands.into()),
                _ => Term::Mul(operands.into()),
            }
        }
        Rule::series => Series {
            fold: if next(&mut parts)?.as_str() == "sum" { Fold::Sum } else { Fold::Product },
            body: next_term(&mut parts)?,
            index: next(&mut parts)?.as_str().into(),
            low: next_term(&mut parts)?,
            high: next_term(&mut parts)?,
        }
        .into(),
        Rule::analytic => {
            let (name, body, index) = (next(&mut parts)?, next_term(&mut parts)?, next(&mut parts)?.as_str().into());
            let operator = match (name.as_str(), parts.next()) {
                ("limit", None) => Operator::Limit,
                ("fate", None) => Operator::Fate,
                ("derivative", Some(at)) => Operator::Derivative(term(at)?),
                _ => return Err("only a derivative is taken at a point, and it always is".to_owned()),
            };
            Analytic { operator, body, index }.into()
        }
        Rule::choice => Term::conditional(formula(next(&mut parts)?)?, next_term(&mut parts)?, next_term(&mut parts)?),
        Rule::call => {
            let function = named(Builtin::ALL, Builtin::name, &next(&mut parts)?)?;
            let arguments = terms(next(&mut parts)?)?;
            if arguments.len() != function.arity() {
                return Err(format!("`{}` takes {} arguments", function.name(), function.arity()));
            }
            Term::call(function, arguments)
        }
        _ => Term::Apply(Arc::new(Application {
            name: next(&mut parts)?.as_str().into(),
            arguments: terms(next(&mut parts)?)?,
            parameters: parts.next().map_or(Ok(Vec::new()), terms)?,
        })),
    })
}

pub(super) fn formula(pair: Pair<Rule>) -> Read<Formula> {
    let (rule, text) = (pair.as_rule(), pair.as_str());
    let mut parts = pair.into_inner();
    Ok(match rule {
        Rule::truth => Formula::Truth(text == "true"),
        Rule::negation => Formula::Not(formula(next(&mut parts)?)?.into()),
        Rule::quantified => {
            let quantifier = named(&Quantifier::ALL, Quantifier::name, &next(&mut parts)?)?;
            let domain = named(&Domain::ALL, Domain::name, &next(&mut parts)?)?;
            quantifier.bind(Variable { name: next(&mut parts)?.as_str().into(), domain }, formula(next(&mut parts)?)?)
        }
        Rule::tends => Analytic::limit(next_term(&mut parts)?, &NU.into()).tends_to(next_term(&mut parts)?),
        Rule::eventually => formula(next(&mut parts)?)?.eventually(&NU.into()),
        Rule::outcome => {
            let sum = positions(next(&mut parts)?.into_inner())?;
            named(&[Outcome::Winning, Outcome::Losing], Outcome::name, &next(&mut parts)?)?.of(&sum)
        }
        Rule::statement => {
            let (left, sign) = (next_term(&mut parts)?, next(&mut parts)?);
            match sign.as_rule() {
                Rule::name => Formula::Is(left, named(&Property::ALL, Property::name, &sign)?),
                Rule::divides => Formula::Divides(left, next_term(&mut parts)?),
                Rule::within => Formula::In { value: left, low: next_term(&mut parts)?, high: next_term(&mut parts)? },
                _ => match (named(&Relation::ALL, Relation::symbol, &sign)?, next_term(&mut parts)?, parts.next()) {
                    (relation, right, None) => Formula::Compare(left, relation, right),
                    (Relation::Eq, right, Some(modulus)) => Formula::Congruent { left, right, modulus: term(modulus)? },
                    _ => return Err("a congruence is written with `=`".to_owned()),
                },
            }
        }
        _ => {
            let (words, operands): (Vec<_>, Vec<_>) = parts.partition(|part| part.as_rule() == Rule::connective);
            let operands: Vec<_> = operands.into_iter().map(formula).try_collect()?;
            match (&words.iter().map(Pair::as_str).dedup().collect_vec()[..], &operands[..]) {
                ([], [only]) => only.clone(),
                (["and"], _) => Formula::And(operands.into()),
                (["or"], _) => Formula::Or(operands.into()),
                (["implies"], [a, b]) => Formula::Implies(a.clone().into(), b.clone().into()),
                (["iff"], [a, b]) => a.iff(b.clone()),
                _ => return Err("these connectives need brackets".to_owned()),
            }
        }
    })
}

/// How tightly a term holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Level {
    Sum,
    Product,
    Power,
    Primary,
}

/// A term where at least the given level is needed.
pub(super) struct Exact<'a>(pub &'a Term, pub Level);

pub(super) fn list(terms: &[Term]) -> impl Display {
    terms.iter().map(|term| Exact(term, Level::Sum)).format(", ")
}

impl Display for Exact<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        use Level::{Power, Primary, Product, Sum};
        let level = match self.0 {
            Term::Add(_) | Term::Neg(_) => Sum,
            Term::Mul(_) | Term::Div(..) => Product,
            Term::Pow(..) => Power,
            _ => Primary,
        };
        match self.0 {
            term if level < self.1 => write!(f, "({})", Exact(term, Sum)),
            Term::Number(_) => write!(f, "{}", self.0),
            Term::Variable(name) => f.write_str(name),
            Term::Add(terms) => terms.iter().enumerate().try_for_each(|(place, term)| match term {
                Term::Neg(x) => write!(f, "{}{}", if place == 0 { "-" } else { " - " }, Exact(x, Product)),
                _ => write!(f, "{}{}", if place == 0 { "" } else { " + " }, Exact(term, Product)),
            }),
            Term::Neg(x) => write!(f, "-{}", Exact(x, Product)),
            Term::Mul(factors) => write!(f, "{}", factors.iter().map(|x| Exact(x, Power)).format("*")),
            Term::Div(a, b) => write!(f, "{}/{}", Exact(a, Power), Exact(b, Power)),
            Term::Pow(a, b) => write!(f, "{}^{}", Exact(a, Primary), Exact(b, Primary)),
            Term::Call(function, arguments) => write!(f, "{}({})", function.name(), list(arguments)),
            Term::Apply(call) if call.parameters.is_empty() => write!(f, "@{}({})", call.name, list(&call.arguments)),
            Term::Apply(call) => write!(f, "@{}({}; {})", call.name, list(&call.arguments), list(&call.parameters)),
            Term::Series(series) => {
                let Series { fold, body, index, low, high } = &**series;
                let fold = if *fold == Fold::Sum { "sum" } else { "prod" };
                write!(f, "{fold}({}, {index} = {}..{})", Exact(body, Sum), Exact(low, Sum), Exact(high, Sum))
            }
            Term::If(c) => {
                write!(f, "if({}, {}, {})", Claim(&c.condition, false), Exact(&c.then, Sum), Exact(&c.otherwise, Sum))
            }
            Term::Analytic(analytic) => {
                let (body, index) = (Exact(&analytic.body, Sum), &analytic.index);
                match &analytic.operator {
                    Operator::Limit => write!(f, "limit({body}, {index})"),
                    Operator::Fate => write!(f, "fate({body}, {index})"),
                    Operator::Derivative(at) => write!(f, "derivative({body}, {index} = {})", Exact(at, Sum)),
                }
            }
        }
    }
}

/// A formula, and whether it is the operand of a connective.
pub(super) struct Claim<'a>(pub &'a Formula, pub bool);

impl Display for Claim<'_> {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let side = |term| Exact(term, Level::Sum);
        let operand = |formula| Claim(formula, true);
        match self.0 {
            Formula::Truth(value) => write!(f, "{value}"),
            Formula::Compare(a, relation, b) => write!(f, "{} {} {}", side(a), relation.symbol(), side(b)),
            Formula::Divides(a, b) => write!(f, "{} | {}", side(a), side(b)),
            Formula::Congruent { left, right, modulus } => {
                write!(f, "{} = {} (mod {})", side(left), side(right), side(modulus))
            }
            Formula::In { value, low, high } => write!(f, "{} in {}..{}", side(value), side(low), side(high)),
            Formula::Is(x, property) => write!(f, "{} is {}", side(x), property.name()),
            Formula::Outcome { game, position, outcome } => {
                write!(f, "@@{game}({}) is {}", list(position), outcome.name())
            }
            Formula::SumOutcome(parts, outcome) => {
                let parts = parts.iter().map(|part| format!("@@{}({})", part.game, list(&part.coordinates)));
                write!(f, "{} is {}", parts.format(" + "), outcome.name())
            }
            Formula::Not(inner) => write!(f, "not[{}]", Claim(inner, false)),
            Formula::Quantified(bound) => {
                let Variable { name, domain } = &bound.variable;
                write!(f, "{}[{} {name}: {}]", bound.quantifier.name(), domain.name(), Claim(&bound.body, false))
            }
            compound if self.1 => write!(f, "[{}]", Claim(compound, false)),
            Formula::And(parts) => write!(f, "{}", parts.iter().map(operand).format(" and ")),
            Formula::Or(parts) => write!(f, "{}", parts.iter().map(operand).format(" or ")),
            Formula::Implies(a, b) => write!(f, "{} implies {}", operand(a), operand(b)),
            Formula::Iff(a, b) => write!(f, "{} iff {}", operand(a), operand(b)),
        }
    }
}

pub(crate) fn read_formula(text: &str) -> Read<Formula> {
    formula(parse(Rule::whole_formula, text)?)
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Exact(self, Level::Sum))
    }
}

impl Serialize for Formula {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&Claim(self, false))
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(Rule::whole_term, &String::deserialize(deserializer)?).and_then(term).map_err(de::Error::custom)
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        read_formula(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}

macro_rules! written_as_text {
    ($($type:ident: $description:literal,)*) => {$(
        impl JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!({ "type": "string", "description": $description })
            }
        }
    )*};
}

written_as_text! {
    Term: "A number, in the notation of grammar/certificate.pest.",
    Formula: "A condition, in the notation of grammar/certificate.pest.",
}
