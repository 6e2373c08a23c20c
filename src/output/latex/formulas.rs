//! Formulas in LaTeX.

use itertools::Itertools;

use super::math::{Math, math};
use super::quantifiers;
use super::terms::{Tightness, analytic_operator, applied, name, operand};
use crate::logic::{Builtin, Fate, Fated, Formula, Property, Relation, Term, chains};

/// `\nmid` would need amssymb.
pub(super) const DOES_NOT_DIVIDE: &str = r"\mathrel{\mkern-2.5mu\not\mkern4.5mu\mid\mkern2mu}";

impl From<&Formula> for Math {
    fn from(formula: &Formula) -> Self {
        match formula {
            _ if let Some(fated) = formula.as_fated() => fate(fated),
            Formula::Quantified(bound) => quantifiers::in_words(bound, true),
            Formula::Truth(value) => Math::words(&value.to_string()),
            Formula::Compare(..) => chain(std::slice::from_ref(formula)),
            Formula::Divides(..) | Formula::Congruent { .. } | Formula::In { .. } | Formula::Is(..) => {
                predicate(formula, true).unwrap_or_default()
            }
            Formula::Outcome { game, position, outcome } => {
                math![applied(name(game, "operatorname"), position), Math::words(&format!(" is {}", outcome.name()))]
            }
            Formula::SumOutcome(parts, outcome) => {
                math![Math::from(&crate::logic::Position::sum(parts)), Math::words(&format!(" is {}", outcome.name()))]
            }
            Formula::Not(inner) if let Formula::Quantified(bound) = &**inner => quantifiers::in_words(bound, false),
            Formula::Not(inner) => {
                predicate(inner, false).unwrap_or_else(|| math![Math::words("not "), Math::from(&**inner).bracketed()])
            }
            Formula::And(parts) => {
                let run = |run: &[Formula]| if let [only] = run { part(only) } else { chain(run) };
                Itertools::intersperse(chains(parts).into_iter().map(run), Math::words(" and ").breakable()).collect()
            }
            Formula::Or(parts) => {
                Itertools::intersperse(parts.iter().map(part), Math::words(" or ").breakable()).collect()
            }
            Formula::Implies(premise, conclusion) if is_in_words(formula) => {
                let [premise, conclusion] = [premise, conclusion].map(|x| side_of_arrow(x));
                math![Math::words("if "), premise, Math::words(", then "), conclusion.breakable()]
            }
            Formula::Implies(premise, conclusion) => arrow(premise, r"\implies", conclusion),
            Formula::Iff(left, right) => arrow(left, r"\iff", right),
        }
    }
}

fn fate(Fated { sequence, fate, is_denied }: Fated) -> Math {
    let infinite = |sign| math![Relation::Eq, Math::symbol(sign, 2)];
    let predicate = match fate {
        Fate::Converges => Math::words(if is_denied { " diverges" } else { " converges" }),
        Fate::Infinity => infinite(r"\infty"),
        Fate::MinusInfinity => infinite(r"-\infty"),
        Fate::Oscillates => Math::words(" oscillates"),
    };
    let whole = math![analytic_operator(sequence), predicate];
    if is_denied && fate != Fate::Converges { math![Math::words("not "), whole.bracketed()] } else { whole }
}

/// The formula or its denial, if it has a sign or a word for both.
fn predicate(formula: &Formula, holds: bool) -> Option<Math> {
    let side = |term| operand(term, Tightness::Sum);
    let sign = |yes, no| Math::sign(if holds { yes } else { no });
    Some(match formula {
        Formula::Divides(a, b) => math![side(a), sign(r"\mid", DOES_NOT_DIVIDE), side(b)],
        Formula::Congruent { left, right, modulus } => {
            let modulus = Math::from(modulus);
            let modulus = Math::symbol(&format!(r" \pmod{{{modulus}}}"), modulus.width() + 8);
            math![side(left), sign(r"\equiv", r"\not\equiv"), side(right), modulus]
        }
        Formula::In { value, low, high } => {
            let members = math![low, Math::symbol(r", \dots, ", 5), high];
            math![value, sign(r"\in", r"\notin"), members.between(r"\lbrace", r"\rbrace")]
        }
        Formula::Is(term, property) => {
            let article = match property {
                Property::Integer => "an ",
                Property::Square => "a ",
                Property::Odd | Property::Even | Property::Prime => "",
            };
            math![term, Math::words(&format!(" is {}{article}{}", if holds { "" } else { "not " }, property.name()))]
        }
        _ => return None,
    })
}

impl From<Relation> for Math {
    fn from(relation: Relation) -> Self {
        Math::sign(match relation {
            Relation::Ne => r"\ne",
            Relation::Le => r"\le",
            Relation::Ge => r"\ge",
            Relation::Eq | Relation::Lt | Relation::Gt => relation.symbol(),
        })
    }
}

fn chain(links: &[Formula]) -> Math {
    // `a = b mod m` could be a congruence.
    let side = |term: &Term| match term {
        Term::Call(Builtin::Mod, _) => Math::from(term).bracketed(),
        _ => term.into(),
    };
    let link = |(place, link): (usize, &Formula)| {
        let Formula::Compare(left, relation, right) = link else { return Math::default() };
        math![if place == 0 { left.into() } else { Math::default() }, *relation, side(right)]
    };
    links.iter().enumerate().map(link).collect()
}

/// One of the formulas that `and` or `or` joins.
pub(super) fn part(formula: &Formula) -> Math {
    match formula {
        Formula::And(links) if chains(links).len() == 1 => formula.into(),
        Formula::And(_) | Formula::Or(_) | Formula::Implies(..) | Formula::Iff(..) => Math::from(formula).bracketed(),
        _ if formula.has_quantifier() => Math::from(formula).bracketed(),
        _ => formula.into(),
    }
}

/// Whether it is an implication with "and", "or" or the like in a side, where an arrow would have no clear scope.
pub(super) fn is_in_words(formula: &Formula) -> bool {
    let is_compound = |side: &Formula| match side {
        Formula::And(links) => chains(links).len() > 1,
        _ => matches!(side, Formula::Or(_) | Formula::Implies(..) | Formula::Iff(..)) || side.has_quantifier(),
    };
    matches!(formula, Formula::Implies(premise, conclusion) if is_compound(premise) || is_compound(conclusion))
}

fn side_of_arrow(formula: &Formula) -> Math {
    match formula {
        Formula::Implies(..) | Formula::Iff(..) => Math::from(formula).bracketed(),
        Formula::Quantified(_) | Formula::Not(_) => part(formula),
        _ => formula.into(),
    }
}

fn arrow(left: &Formula, sign: &str, right: &Formula) -> Math {
    math![side_of_arrow(left), Math::sign(sign), side_of_arrow(right)]
}
