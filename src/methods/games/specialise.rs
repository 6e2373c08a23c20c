//! A game's conditions at particular arguments, with the arithmetic on numerals carried out.

use itertools::Itertools;

use super::boundary;
use super::oracle::Oracle;
use crate::algebra::Rational;
use crate::kernel::{Evaluator, Point};
use crate::logic::{Domain, Formula, Game, Name, Range, Relation, Term, Variable};

/// The proved losing condition at a position.
pub(super) fn losing_at(oracle: &Oracle, game: &Name, position: &[Term]) -> Option<Formula> {
    let losing = &oracle.solved.get(game)?.strategy.losing;
    let there = losing.substitute(&oracle.rules(game).at(position));
    if there == *losing {
        return Some(there);
    }
    let (mut evaluator, mut condition) = (oracle.evaluator(), there);
    if position.iter().all(|term| matches!(term, Term::Variable(_)) || term.free_variables().is_empty()) {
        condition = rounded(&condition, &mut evaluator);
    }
    Some(simplified(&condition, &mut evaluator))
}

/// Each irrational bound on one whole variable becomes a whole bound.
fn rounded(formula: &Formula, evaluator: &mut Evaluator) -> Formula {
    match formula {
        Formula::And(parts) => Formula::all(parts.iter().map(|part| rounded(part, evaluator))),
        Formula::Or(parts) => Formula::any(parts.iter().map(|part| rounded(part, evaluator))),
        _ => whole_bound(formula, evaluator).unwrap_or_else(|| formula.clone()),
    }
}

fn whole_bound(formula: &Formula, evaluator: &mut Evaluator) -> Option<Formula> {
    let Formula::Compare(left, Relation::Lt | Relation::Le | Relation::Gt | Relation::Ge, right) = formula else {
        return None;
    };
    let (name, difference) = (formula.free_variables().into_iter().exactly_one().ok()?, left - right);
    let is_curved = |term: &Term| matches!(term, Term::Call(..) | Term::Pow(..) | Term::If(_)) && term.mentions(&name);
    let root = boundary::root(&difference, &name, &Point::new(), evaluator);
    let floor = root.filter(|root| root.as_rational().is_none() && !difference.contains(is_curved))?.floor();
    let holds_below = evaluator.truth(formula, &[(name.clone(), floor.clone().into())].into()).ok()?;
    let variable = Term::from(&name);
    Some(if holds_below { variable.at_most(floor) } else { variable.at_least(floor + Rational::from(1)) })
}

/// The natural values of its variables that make `position` a position.
pub(crate) fn position_range(game: &Game, position: &[Term]) -> Range {
    let names = position.iter().flat_map(Term::free_variables).unique();
    let variables = names.map(|name| Variable { name, domain: Domain::Natural }).collect();
    let may_fail = |term: &&Term| term.contains(|part| matches!(part, Term::Neg(_) | Term::Div(..)));
    let natural =
        position.iter().filter(may_fail).map(|term| match term.contains(|part| matches!(part, Term::Div(..))) {
            true => term.natural(),
            false => term.at_least(0),
        });
    let at = game.coordinates.iter().cloned().zip(position.iter().cloned()).collect();
    let mut conditions = Formula::all(natural).and(Formula::all(game.positions.clone()).substitute(&at)).conjuncts();
    conditions.retain(|condition| !condition.free_variables().is_empty());
    Range { variables, conditions }
}

pub(super) fn simplified(formula: &Formula, evaluator: &mut Evaluator) -> Formula {
    match formula {
        Formula::And(parts) | Formula::Or(parts) => {
            let parts = parts.iter().map(|part| simplified(part, evaluator)).unique().collect_vec();
            let is_or = matches!(formula, Formula::Or(_));
            match is_or {
                _ if parts.contains(&Formula::Truth(is_or)) => Formula::Truth(is_or),
                true => Formula::any(parts),
                false => Formula::all(parts),
            }
        }
        Formula::Not(inner) => !simplified(inner, evaluator),
        _ => match evaluator.truth(formula, &Point::new()) {
            Ok(truth) => Formula::Truth(truth),
            Err(_) => formula.map_terms(&mut |term| folded(term, evaluator)),
        },
    }
}

pub(super) fn folded(term: &Term, evaluator: &mut Evaluator) -> Term {
    match evaluator.value(term, &Point::new()) {
        Ok(value) if value.is_integer() => (&value).into(),
        _ => match term.map_children(&mut |child| folded(child, evaluator)) {
            // Numerals go last in a sum and first in a product.
            Term::Add(terms) => {
                let (numerals, rest) = split_numerals(&terms);
                if numerals.len() > 1 || numerals.iter().any(Term::is_zero) {
                    Term::add_all(rest.into_iter().chain([folded(&Term::add_all(numerals), evaluator)]))
                } else {
                    Term::Add(terms)
                }
            }
            Term::Mul(factors) => {
                let (numerals, rest) = split_numerals(&factors);
                Term::mul_all([folded(&Term::mul_all(numerals), evaluator)].into_iter().chain(rest))
            }
            other => other,
        },
    }
}

fn split_numerals(terms: &[Term]) -> (Vec<Term>, Vec<Term>) {
    terms.iter().cloned().partition(|term| term.as_rational().is_some_and(|value| value.is_integer()))
}
