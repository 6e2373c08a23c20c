//! The rule `evaluate`: terms and formulas as programs that Lean's kernel runs.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::claim::relation;
use super::cost::Forecast;
use super::grundy::Values;
use super::print::{fold_name, outcome_name};
use super::script::{Expr, apply};
use super::shape::{builtin_name, plain_formula, plain_term, property_name};
use super::steps::Replay;
use super::table::{builtin, number, power};
use super::{Exported, Obstacle};
use crate::algebra::Number;
use crate::kernel::{Budget, Evaluator, Point, Theory};
use crate::logic::{Application, Builtin, Formula, Name, Operator, Property, Range, Term};

/// The size of the programs in one proof, where each call of a function is written out.
const MAX_PARTS: u64 = 200_000;

pub(super) struct Calculator<'t> {
    /// It makes each calculation first, which shows the cost and the terms of recurrences that are needed.
    pub evaluator: Evaluator<'t>,
    parts: Budget,
    /// The prelude's `Evaluator` for the terms of each recurrence that have been worked out.
    tables: BTreeMap<Name, Expr>,
    tabulated: BTreeMap<Name, BTreeSet<Vec<Number>>>,
    /// For each game that has been played out, its `Runnable` and its `Outcomes`.
    pub played: BTreeMap<Name, [Expr; 2]>,
    /// The Grundy values of each game.
    pub values: BTreeMap<Name, Values>,
    /// For each board that has been played out, its `Merging` and its `Plays`.
    pub plays: BTreeMap<Name, [Expr; 2]>,
}

impl<'t> Calculator<'t> {
    pub fn new(theory: &'t Theory<'t>) -> Self {
        let (tables, tabulated, played, values, plays) = Default::default();
        let evaluator = Evaluator::new(theory, Budget::new(Budget::KERNEL));
        Self { evaluator, parts: Budget::new(MAX_PARTS), tables, tabulated, played, values, plays }
    }
}

/// The same term, whose recurrences the evaluator will run term by term, as Lean does.
fn stepwise(term: &Term) -> Term {
    if term.as_grundy().is_some() {
        return term.map_children(&mut |position| position.map_children(&mut stepwise));
    }
    let inner = term.map_children(&mut stepwise);
    if matches!(term, Term::Apply(_)) { Term::conditional(Formula::Truth(true), inner, 0.into()) } else { inner }
}

/// Whether the kernel takes the floor of this term without working out the term.
fn is_rounded_unseen(term: &Term) -> bool {
    match term {
        Term::Neg(x) => is_rounded_unseen(x),
        _ => matches!(term, Term::Call(Builtin::Log | Builtin::Root, _)),
    }
}

impl Replay<'_> {
    /// A proof of a true formula that has no variable.
    pub fn evaluated(&mut self, formula: &Formula) -> Exported<Expr> {
        self.rehearse(&Range::default(), formula)?;
        Ok(apply!("evaluation", apply!("Check.test", self.test(formula)?)))
    }

    /// Sees that the formula is true all over the range at a cost that Lean can bear, and tabulates the recurrences.
    pub fn rehearse(&mut self, range: &Range, formula: &Formula) -> Exported<()> {
        let [formula, condition] =
            [formula, &Formula::all(range.conditions.clone())].map(|x| x.map_terms(&mut stepwise));
        let range = Range { conditions: condition.conjuncts(), variables: range.variables.clone() };
        let (mut forecast, mut outcome) = (Forecast::new(self.glossary()), Ok(true));
        self.calculator.evaluator.enumerate(&range, &Point::new(), &mut |evaluator, point| {
            outcome = forecast.formula(evaluator, &condition.implies(formula.clone()), point);
            Ok(matches!(outcome, Ok(true)))
        })?;
        if outcome? { self.tabulate() } else { Err(Obstacle::Unmatched) }
    }

    fn tabulate(&mut self) -> Exported<()> {
        let (glossary, mut forecast) = (self.glossary(), Forecast::new(self.glossary()));
        for group in &glossary.groups {
            let Some(index) = glossary.functions[&group[0]].index else { continue };
            let mut terms = Vec::new();
            for (place, name) in group.iter().enumerate() {
                let done = self.calculator.tabulated.entry(name.clone()).or_default();
                let new = self.calculator.evaluator.values_of(name).filter(|(at, _)| done.insert(at.to_vec()));
                terms.extend(new.map(|(at, value)| (at[index].clone(), place, at.to_vec(), value.clone())));
            }
            // This is the order in which a recurrence descends.
            for (_, place, arguments, value) in terms.into_iter().sorted() {
                let (name, function) = (&group[place], &glossary.functions[&group[place]]);
                let point = function.formals.iter().cloned().zip(arguments.iter().cloned()).collect();
                forecast.term(&mut self.calculator.evaluator, &function.body(), &point)?;
                let callee = glossary.function(name, arguments.len());
                let equation = self.equation(name).ok_or(Obstacle::Unmatched)?.of_list(arguments.len());
                let formals = self.reflector.table.variables(&function.formals);
                let unfolding = apply!("unfolding", &callee, formals, self.calculation(&function.body())?, equation);
                let arguments = arguments.iter().map(number).collect_vec();
                let table = apply!(
                    "tabulate",
                    &callee,
                    self.values_so_far(name, &callee),
                    unfolding,
                    arguments,
                    number(&value)
                );
                self.calculator.tables.insert(name.clone(), table);
            }
        }
        Ok(())
    }

    fn values_so_far(&self, name: &Name, callee: &Expr) -> Expr {
        self.calculator.tables.get(name).cloned().unwrap_or_else(|| apply!("noValues", callee))
    }

    pub fn calculations<'a>(&mut self, terms: impl IntoIterator<Item = &'a Term>) -> Exported<Vec<Expr>> {
        terms.into_iter().map(|term| self.calculation(term)).collect()
    }

    pub fn calculation(&mut self, term: &Term) -> Exported<Expr> {
        self.calculator.parts.spend(1).map_err(|_| Obstacle::TooLong)?;
        if let Some(plain) = plain_term(term) {
            let exact = self.calculation(&plain)?;
            return Ok(match term {
                Term::Call(Builtin::Mod, x) if let Some(remainder) = self.shortcut(&x[0])? => {
                    apply!(
                        "Calculation.orElse",
                        apply!("Calculation.remainder", remainder, self.calculation(&x[1])?),
                        exact
                    )
                }
                _ => exact,
            });
        }
        let mut call = |function, name: &str, arguments: &[Term]| {
            Ok(apply!("Calculation.call", function, apply!(&format!("evaluate_{name}")), self.calculations(arguments)?))
        };
        match term {
            Term::Analytic(analytic) => match &analytic.operator {
                Operator::Derivative(at) => self.calculation(&self.theory.rate(analytic, at)?.term),
                _ => Err(Obstacle::Unmatched),
            },
            Term::Call(Builtin::Pi, _) => {
                let pi = builtin(Builtin::Pi);
                Ok(apply!("Calculation.call", &pi, apply!("noValues", &pi), Vec::<Expr>::new()))
            }
            Term::Number(n) => Ok(apply!("Calculation.num", n.numerator())),
            Term::Variable(name) => Ok(apply!("Calculation.unknown", self.reflector.table.variable(name))),
            Term::Add(parts) | Term::Mul(parts) => {
                let join = if matches!(term, Term::Add(_)) { "Calculation.add" } else { "Calculation.mul" };
                self.calculations(parts.iter())?
                    .into_iter()
                    .reduce(|a, b| apply!(join, a, b))
                    .ok_or(Obstacle::Unmatched)
            }
            Term::Neg(x) => Ok(apply!("Calculation.neg", self.calculation(x)?)),
            Term::Div(a, b) => call(apply!("quotient").of_list(2), "div", &[(**a).clone(), (**b).clone()]),
            Term::Pow(a, b) => call(power(), "power", &[(**a).clone(), (**b).clone()]),
            Term::Call(Builtin::Floor, x) if is_rounded_unseen(&x[0]) => {
                Ok(apply!("Rounding.down", self.rounding(&x[0])?))
            }
            Term::Call(Builtin::Grundy, position) => self.calculation(&position[0]),
            Term::Call(function, arguments) => call(builtin(*function), builtin_name(*function), arguments),
            Term::Apply(call) => self.call(call),
            Term::Series(series) => {
                let name = format!("Calculation.{}", fold_name(series.fold));
                let parts = self.calculations([&series.body, &series.low, &series.high])?;
                Ok(apply!(&name, self.reflector.table.variable(&series.index)).applied_to(parts))
            }
            Term::If(choice) => {
                let branches = self.calculations([&choice.then, &choice.otherwise])?;
                Ok(apply!("Calculation.choice", self.test(&choice.condition)?).applied_to(branches))
            }
        }
    }

    /// The floors of a logarithm or a root and of its opposite.
    fn rounding(&mut self, term: &Term) -> Exported<Expr> {
        match term {
            Term::Neg(x) => Ok(apply!("Rounding.neg", self.rounding(x)?)),
            Term::Call(function, x) => {
                Ok(apply!(&format!("round_{}", builtin_name(*function))).applied_to(self.calculations(x.iter())?))
            }
            _ => Err(Obstacle::Unmatched),
        }
    }

    fn call(&mut self, call: &Application) -> Exported<Expr> {
        let (glossary, arguments) = (self.glossary(), [&call.arguments[..], &call.parameters].concat());
        if let (Some(function), None) = (glossary.functions.get(&call.name), self.equation(&call.name)) {
            return self.calculation(&function.at(call));
        }
        let callee = glossary.function(&call.name, arguments.len());
        if glossary.games.contains_key(&call.name) {
            let values = apply!("evaluate_grundy").applied_to(self.grundy_table(&call.name));
            return Ok(apply!("Calculation.call", callee, values, self.calculations(&arguments)?));
        }
        if let Some(played) = self.calculator.plays.get(&call.name) {
            return self.ending_of(call, played.clone());
        }
        Ok(apply!("Calculation.call", &callee, self.values_so_far(&call.name, &callee), self.calculations(&arguments)?))
    }

    pub fn test(&mut self, formula: &Formula) -> Exported<Expr> {
        if let Some(plain) = plain_formula(formula) {
            let exact = self.test(&plain)?;
            return Ok(match formula {
                Formula::Divides(divisor, x) if let Some(remainder) = self.shortcut(x)? => {
                    apply!("Test.orElse", apply!("Test.divides", self.calculation(divisor)?, remainder), exact)
                }
                _ => exact,
            });
        }
        let mut chain = |name, parts: &[Formula], empty: bool| {
            let parts: Vec<_> = parts.iter().map(|part| self.test(part)).try_collect()?;
            let joined = parts.into_iter().rev().reduce(|rest, part| apply!(name, part, rest));
            Exported::Ok(joined.unwrap_or_else(|| apply!("Test.truth", empty)))
        };
        Ok(match formula {
            Formula::Truth(value) => apply!("Test.truth", *value),
            Formula::And(parts) => chain("Test.and", parts, true)?,
            Formula::Or(parts) => chain("Test.or", parts, false)?,
            Formula::Not(inner) => apply!("Test.not", self.test(inner)?),
            Formula::Implies(a, b) => apply!("Test.implies", self.test(a)?, self.test(b)?),
            Formula::Iff(a, b) => apply!("Test.iff", self.test(a)?, self.test(b)?),
            Formula::Compare(a, compared, b) => {
                apply!("Test.compare", relation(*compared)).applied_to(self.calculations([a, b])?)
            }
            Formula::Is(x, property) => {
                let (predicate, decider) =
                    (apply!(property_name(*property)), apply!(&format!("decide_{}", property.name())));
                let exact = apply!("Test.property", predicate.of_list(1), decider, self.calculations([x])?);
                match property {
                    Property::Integer if let Some(remainder) = self.shortcut(x)? => {
                        apply!("Test.orElse", apply!("Test.integer", remainder), exact)
                    }
                    _ => exact,
                }
            }
            Formula::Quantified(_) => self.search(formula)?,
            Formula::Outcome { game, position, outcome }
                if !self.calculator.evaluator.choices.contains_key(game)
                    && let Some(played) = self.calculator.played.get(game) =>
            {
                let decider = apply!(&outcome_name(*outcome).to_lowercase()).applied_to(played.clone());
                let predicate = self.glossary().outcome(&[(game, position.len())], *outcome);
                apply!("Test.property", predicate, decider, self.calculations(position.iter())?)
            }
            Formula::Outcome { .. } | Formula::SumOutcome(..) => {
                let (parts, outcome) = formula.as_outcome().ok_or(Obstacle::Unmatched)?;
                if parts.iter().any(|part| self.theory.normal_rules(&part.game).is_none()) {
                    return Err(Obstacle::Unmatched);
                }
                self.tabled_outcome(&parts, outcome)?
            }
            Formula::Divides(..) | Formula::Congruent { .. } | Formula::In { .. } => return Err(Obstacle::Unmatched),
        })
    }
}
