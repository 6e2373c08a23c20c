//! Terms and formulas in Lean's notation.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::glossary::{Glossary, Word};
use super::shape::{builtin_name, natural, plain_formula, plain_term, property_name};
use crate::logic::{Builtin, Domain, Fold, Formula, Name, Operator, Outcome, Position, Quantifier, Relation, Term};

/// How tightly a form holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    Loose,
    Implication,
    Disjunction,
    Conjunction,
    Comparison,
    Side,
    Sum,
    Product,
    Power,
    Application,
    Atom,
}

pub(super) struct Printer<'a> {
    pub glossary: &'a Glossary,
    /// The declarations of the prelude that the text needs.
    pub used: &'a mut BTreeSet<String>,
}

struct Piece {
    text: String,
    level: Level,
}

impl Piece {
    fn new(level: Level, text: String) -> Self {
        Self { text, level }
    }

    fn at(self, least: Level) -> String {
        if self.level < least { format!("({})", self.text) } else { self.text }
    }
}

/// Whether Lean would take the term for a natural number or an integer.
fn is_numeric(term: &Term) -> bool {
    match term {
        Term::Number(_) => true,
        Term::Add(parts) | Term::Mul(parts) => parts.iter().all(is_numeric),
        Term::Div(a, b) => is_numeric(a) && is_numeric(b),
        Term::Neg(x) | Term::Pow(x, _) => is_numeric(x),
        Term::Call(Builtin::Bounded | Builtin::Unchecked, parts) => is_numeric(&parts[0]),
        Term::Call(Builtin::Min | Builtin::Max, parts) => parts.iter().all(is_numeric),
        _ => false,
    }
}

pub(super) fn outcome_name(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Winning => "Winning",
        Outcome::Losing => "Losing",
    }
}

pub(super) fn fold_name(fold: Fold) -> &'static str {
    match fold {
        Fold::Sum => "sum",
        Fold::Product => "prod",
    }
}

impl Printer<'_> {
    pub fn uses(&mut self, name: &str) {
        self.used.insert(name.to_owned());
    }

    pub fn variables<'n>(&self, names: impl IntoIterator<Item = &'n Name>, separator: &str) -> String {
        names.into_iter().map(|name| self.glossary.identifiers.variable(name)).join(separator)
    }

    pub fn term(&mut self, term: &Term, least: Level) -> String {
        self.of_term(term).at(least)
    }

    pub fn formula(&mut self, formula: &Formula, least: Level) -> String {
        self.of_formula(formula).at(least)
    }

    pub fn list(&mut self, terms: &[Term]) -> String {
        format!("[{}]", terms.iter().map(|term| self.term(term, Level::Loose)).join(", "))
    }

    /// What a move leaves, part by part.
    pub fn target(&mut self, target: &[Term], width: usize) -> String {
        let parts = target.chunks(width).map(|part| self.list(part)).join(" ++ ");
        if target.len() > width { format!("({parts})") } else { parts }
    }

    fn outcome(&mut self, parts: &[Position], outcome: Outcome) -> Piece {
        let (glossary, outcome) = (self.glossary, outcome_name(outcome));
        let text = if let Some(Position { game, coordinates }) = glossary.lone(parts) {
            format!("{outcome} {} {}", glossary.games[game].name, self.list(coordinates))
        } else {
            self.uses("SumMove");
            let part =
                |part: &Position| format!("⟨{}, {}⟩", glossary.games[&part.game].name, self.list(&part.coordinates));
            format!("Sum{outcome} [{}]", parts.iter().map(part).join(", "))
        };
        Piece::new(Level::Application, text)
    }

    fn application<'t>(&mut self, head: &str, arguments: impl IntoIterator<Item = &'t Term>) -> Piece {
        let text = arguments.into_iter().fold(head.to_owned(), |text, x| text + " " + &self.term(x, Level::Atom));
        Piece::new(if text.contains(' ') { Level::Application } else { Level::Atom }, text)
    }

    fn of_prelude<'t>(&mut self, name: &str, arguments: impl IntoIterator<Item = &'t Term>) -> Piece {
        self.uses(name);
        self.application(name, arguments)
    }

    fn of_term(&mut self, term: &Term) -> Piece {
        use Level::*;
        match term {
            Term::Number(_) | Term::Call(Builtin::E, _) if let Some(plain) = plain_term(term) => self.of_term(&plain),
            Term::Number(n) => Piece::new(Atom, n.to_string()),
            Term::Variable(name) => Piece::new(Atom, self.variables([name], "")),
            Term::Add(parts) => {
                let first = self.term(&parts[0], Sum);
                let next = |text: String, part: &Term| match part {
                    Term::Neg(x) => text + " - " + &self.term(x, Product),
                    _ => text + " + " + &self.term(part, Product),
                };
                Piece::new(Sum, parts[1..].iter().fold(first, next))
            }
            Term::Neg(x) => Piece::new(Sum, format!("-{}", self.term(x, Power))),
            Term::Mul(parts) => {
                let level = |place| if place == 0 { Product } else { Power };
                Piece::new(Product, parts.iter().enumerate().map(|(place, x)| self.term(x, level(place))).join(" * "))
            }
            Term::Div(a, b) => Piece::new(Product, format!("{} / {}", self.term(a, Product), self.term(b, Power))),
            Term::Pow(a, b) => {
                self.uses("power");
                Piece::new(Power, format!("{} ^ {}", self.term(a, Application), self.term(b, Application)))
            }
            Term::Call(Builtin::Bounded | Builtin::Unchecked | Builtin::Grundy, arguments) => {
                self.of_term(&arguments[0])
            }
            Term::Call(function @ (Builtin::Min | Builtin::Max), arguments) => {
                self.uses(builtin_name(*function));
                self.application(function.name(), arguments.iter())
            }
            Term::Call(function, arguments) => self.of_prelude(builtin_name(*function), arguments.iter()),
            Term::Apply(call) if let Some(game) = self.glossary.games.get(&call.name) => {
                self.uses("grundy");
                Piece::new(Application, format!("grundy {} {}", game.name, self.list(&call.arguments)))
            }
            Term::Apply(call) if let Some(board) = self.glossary.boards.get(&call.name) => {
                let field = if call.parameters.is_empty() { "last" } else { "finished" };
                Piece::new(Atom, format!("{}.{field}", self.application(&board.play, &call.arguments).at(Atom)))
            }
            Term::Apply(call) => {
                let words = self.glossary.callee(&call.name);
                let head = words.iter().map(|(Word::Declared(name) | Word::Given(name))| name).join(" ");
                self.application(&head, call.arguments.iter().chain(&call.parameters))
            }
            Term::Series(series) => {
                self.uses(fold_name(series.fold));
                let sign = if series.fold == Fold::Sum { '∑' } else { '∏' };
                let (index, range) = (self.variables([&series.index], ""), [series.low.clone(), series.high.clone()]);
                Piece::new(
                    Side,
                    format!("{sign} {index} ∈ {}, {}", self.list(&range), self.term(&series.body, Product)),
                )
            }
            // No derivative is left by now: `guard` has worked each out.
            Term::Analytic(sequence) => {
                let name = if sequence.operator == Operator::Fate { "fate" } else { "limit" };
                self.uses(name);
                let (index, body) = (self.variables([&sequence.index], ""), self.term(&sequence.body, Loose));
                Piece::new(Application, format!("{name} (fun {index} : ℝ => {body})"))
            }
            Term::If(choice) => {
                let (condition, then) = (self.formula(&choice.condition, Loose), self.term(&choice.then, Side));
                Piece::new(Loose, format!("if {condition} then {then} else {}", self.term(&choice.otherwise, Loose)))
            }
        }
    }

    fn comparison(&mut self, left: &Term, sign: &str, right: &Term) -> Piece {
        let left_text = if is_numeric(left) && is_numeric(right) {
            format!("({} : ℝ)", self.term(left, Level::Loose))
        } else {
            self.term(left, Level::Side)
        };
        Piece::new(Level::Comparison, format!("{left_text} {sign} {}", self.term(right, Level::Side)))
    }

    fn of_formula(&mut self, formula: &Formula) -> Piece {
        use Level::*;
        match formula {
            Formula::Truth(value) => Piece::new(Atom, if *value { "True" } else { "False" }.to_owned()),
            Formula::Compare(a, relation, b) => {
                let sign = match relation {
                    Relation::Ne => "≠",
                    Relation::Le => "≤",
                    Relation::Ge => "≥",
                    _ => relation.symbol(),
                };
                self.comparison(a, sign, b)
            }
            Formula::Divides(a, b) => self.comparison(a, "∣", b),
            Formula::Congruent { .. } => self.of_formula(&plain_formula(formula).expect("it is notation")),
            Formula::In { value, low, high } => self.of_prelude("Between", [value, low, high]),
            Formula::Is(x, property) => self.of_prelude(property_name(*property), [x]),
            Formula::Quantified(bound) => {
                let (sign, joint, level) = match bound.quantifier {
                    Quantifier::Exists => ('∃', " ∧ ", Conjunction),
                    Quantifier::Forall => ('∀', " → ", Implication),
                };
                let kind = (bound.variable.domain != Domain::Real).then(|| bound.variable.formula());
                let level = if kind.is_none() || matches!(bound.body, Formula::Quantified(_)) { Loose } else { level };
                let kind = kind.map(|kind| self.formula(&kind, Comparison) + joint).unwrap_or_default();
                let name = self.variables([&bound.variable.name], "");
                Piece::new(Loose, format!("{sign} {name} : ℝ, {kind}{}", self.formula(&bound.body, level)))
            }
            Formula::Outcome { game, position, outcome } => self.outcome(&[Position::new(game, position)], *outcome),
            Formula::SumOutcome(parts, outcome) => self.outcome(parts, *outcome),
            Formula::Not(inner) => Piece::new(Comparison, format!("¬ {}", self.formula(inner, Application))),
            Formula::And(parts) if let Some(x) = natural(parts) => self.of_prelude("Natural", [x]),
            Formula::And(parts) => {
                Piece::new(Conjunction, parts.iter().map(|x| self.formula(x, Comparison)).join(" ∧ "))
            }
            Formula::Or(parts) => {
                Piece::new(Disjunction, parts.iter().map(|x| self.formula(x, Conjunction)).join(" ∨ "))
            }
            Formula::Implies(a, b) => {
                Piece::new(Implication, format!("{} → {}", self.formula(a, Disjunction), self.formula(b, Implication)))
            }
            Formula::Iff(a, b) => {
                Piece::new(Loose, format!("{} ↔ {}", self.formula(a, Disjunction), self.formula(b, Disjunction)))
            }
        }
    }
}
