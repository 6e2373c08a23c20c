//! `exists` and `forall` in a textbook's words.

use itertools::Itertools;

use super::formulas::is_in_words;
use super::math::{Math, math};
use super::terms::name;
use crate::logic::{Binding, Domain, Formula, Quantified, Quantifier, Variable};

/// The formula, or its denial.
pub(super) fn in_words(bound: &Quantified, holds: bool) -> Math {
    let (binding, body) = bound.binding();
    let (kind, listed, is_plural, body) = match binding {
        Binding::Between(variable, low, high) => {
            let member = Formula::In { value: (&variable.name).into(), low: low.clone(), high: high.clone() };
            (Domain::Integer, Math::from(&member), false, body)
        }
        Binding::Kinds(variables) => {
            let kind = bound.variable.domain;
            let (first, later) = variables.split_at(variables.iter().take_while(|x| x.domain == kind).count());
            let body = later.iter().rfold(body, |body, &next| bound.quantifier.bind(Variable::clone(next), body));
            let names = first.iter().map(|variable| name(&variable.name, "mathit"));
            (kind, Itertools::intersperse(names, Math::symbol(", ", 1)).collect(), first.len() > 1, body)
        }
    };
    let (article, noun) = match kind {
        Domain::Integer => ("an", "integer".to_owned()),
        _ => ("a", format!("{} number", kind.name())),
    };
    let (opening, link) = match (bound.quantifier, is_plural, holds) {
        (Quantifier::Exists, false, true) => (format!("there is {article} {noun} "), " such that "),
        (Quantifier::Exists, false, false) => (format!("there is no {noun} "), " such that "),
        (Quantifier::Exists, true, true) => (format!("there are {noun}s "), " such that "),
        (Quantifier::Exists, true, false) => (format!("there are no {noun}s "), " such that "),
        (Quantifier::Forall, false, _) => {
            (format!("{}for every {noun} ", if holds { "" } else { "not " }), " we have ")
        }
        (Quantifier::Forall, true, _) => (format!("{}for all {noun}s ", if holds { "" } else { "not " }), " we have "),
    };
    let link = if bound.quantifier == Quantifier::Forall && is_in_words(&body) { ", " } else { link };
    math![Math::words(&opening), listed.breakable(), Math::words(link).breakable(), Math::from(&body).breakable()]
}
