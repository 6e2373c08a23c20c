//! The steps that need no premise, each in the shape of the lemma that proves it.

use itertools::Itertools;

use super::glossary::Word;
use super::quantifiers::{guard, guard_term};
use super::script::{Expr, Local, apply};
use super::shape::{all, any, implies, minus, not, plus, times};
use super::steps::{Line, Replay};
use super::{Exported, Obstacle};
use crate::kernel::{Axiom, Fact, applied, fact};
use crate::logic::{Application, Fold, Formula, NU, Name, Series, Substitution, Term};

pub(super) fn joined(fold: Fold, left: Term, right: Term) -> Term {
    if fold == Fold::Sum { plus(left, right) } else { times(left, right) }
}

/// The term as a polynomial in its `leaves`.
fn whole(term: &Term, leaves: &mut Vec<Term>) -> Expr {
    let mut fold = |name, parts: &[Term]| {
        let first = whole(&parts[0], leaves);
        parts[1..].iter().fold(first, |total, part| apply!(name, total, whole(part, leaves)))
    };
    match term {
        Term::Number(n) if n.is_integer() => apply!("Whole.num", n.numerator()),
        Term::Add(parts) => fold("Whole.add", parts),
        Term::Mul(parts) => fold("Whole.mul", parts),
        Term::Neg(x) => apply!("Whole.neg", whole(x, leaves)),
        Term::Pow(base, exponent)
            if let Term::Number(k) = &**exponent
                && k.is_integer() =>
        {
            apply!("Whole.pow", whole(base, leaves), k.numerator())
        }
        _ => {
            let place = leaves.iter().position(|leaf| leaf == term).unwrap_or(leaves.len());
            leaves.extend((place == leaves.len()).then(|| term.clone()));
            apply!("Whole.part", place)
        }
    }
}

impl Replay<'_> {
    pub fn axiom(&mut self, axiom: &Axiom) -> Exported<Line> {
        let (formula, proof) = match axiom {
            Axiom::Evaluate(formula) => {
                return self.evaluated(formula).and_then(|proof| self.given(formula.clone(), proof));
            }
            Axiom::Witness { formula, value } => return self.witness(formula, value),
            Axiom::Integer(term) => {
                let mut leaves = Vec::new();
                let proof = apply!("integer", whole(term, &mut leaves), self.reflector.values(&leaves)?);
                let gap = any([term.at_most(0), term.at_least(1)]);
                (implies(all(leaves.iter().map(Term::integer)), all([term.integer(), gap])), proof)
            }
            Axiom::Fact { name, with } => self.fact(fact(name).ok_or(Obstacle::Unmatched)?, with)?,
            Axiom::Unfold(term @ Term::Series(_)) if let Term::Series(series) = &guard_term(self.theory, term)? => {
                let Series { fold, low, high, .. } = &**series;
                let empty = implies(high.below(low), term.equals(fold.unit()));
                let peeled = term.equals(joined(*fold, series.over(low, minus(high, 1)), series.at(high)));
                let cases = all([empty, implies(high.at_least(low), peeled)]);
                (implies(all([low.integer(), high.integer()]), cases), self.series("unfold_series", series)?)
            }
            Axiom::Unfold(term @ Term::If(choice)) => {
                let condition = self.reflector.holds(&choice.condition)?.applied_to([Local::Point.into()]);
                let branches = self.reflector.values(&[choice.then.clone(), choice.otherwise.clone()])?;
                let then = implies(choice.condition.clone(), term.equals(&choice.then));
                let otherwise = implies(not(choice.condition.clone()), term.equals(&choice.otherwise));
                (all([then, otherwise]), apply!("unfold_choice", condition).applied_to(branches))
            }
            Axiom::Unfold(term @ Term::Apply(call)) if let Some(name) = self.givens.integers.get(&call.name) => {
                let proof =
                    self.glossary().cite(&Word::Given(name)).applied_to(self.reflector.values(&call.arguments)?);
                let kind = self.theory.problem.sequences[&call.name].domain.contains(term);
                (call.arguments.first().map_or(kind.clone(), |index| implies(index.natural(), kind)), proof)
            }
            Axiom::Unfold(term @ Term::Apply(call)) => return self.unfold(term, call),
            Axiom::Split { series: term @ Term::Series(series), after } => {
                let Series { fold, low, high, .. } = &**series;
                let within = Formula::In { value: after.clone(), low: minus(low, 1), high: high.clone() };
                let parts = joined(*fold, series.over(low, after), series.over(plus(after, 1), high));
                let proof = self.series("split_series", series)?.applied_to([self.reflector.value(after)?]);
                (implies(all([low.integer(), high.integer(), within]), term.equals(parts)), proof)
            }
            Axiom::Unfold(_) | Axiom::Split { .. } => return Err(Obstacle::Unmatched),
            Axiom::Congruence { formula, variable, left, right } => {
                let formula = guard(self.theory, formula)?;
                let property = self.reflector.property(&formula, variable)?;
                let proof = apply!("congruence", property, self.reflector.value(left)?, self.reflector.value(right)?);
                (
                    implies(left.equals(right), formula.replace(variable, left).iff(formula.replace(variable, right))),
                    proof,
                )
            }
            Axiom::Assumption(place) => {
                let assumption = self.givens.assumptions.get(place).ok_or(Obstacle::Unmatched)?;
                let values = self.values_of(&assumption.statement.variables)?;
                (assumption.statement.matrix(), self.glossary().cite(&Word::Given(&assumption.name)).applied_to(values))
            }
            Axiom::Earlier(place) => {
                let line = self.theory.problem.statements[*place].line;
                let lemma = self.lemmas.get(place).ok_or(Obstacle::Cites(line))?;
                if !lemma.givens.iter().all(|name| self.givens.names().contains(name)) {
                    return Err(Obstacle::Unmatched);
                }
                let givens = lemma.givens.iter().map(|name| self.glossary().cite(&Word::Given(name))).collect_vec();
                let point = apply!("assign", apply!("origin"), lemma.slots.clone(), self.values_of(&lemma.variables)?);
                let cited = self.glossary().cite(&Word::Declared(&lemma.name));
                (lemma.formula.clone(), cited.applied_to(givens).applied_to([point]))
            }
        };
        self.at_each_point(formula, proof)
    }

    /// The lemma takes the fact's sequences and then its variables, each in alphabetical order.
    fn fact(&mut self, fact: &Fact, with: &Substitution) -> Exported<(Formula, Expr)> {
        let mut values = Substitution::new();
        for (name, value) in with {
            values.insert(name.clone(), guard_term(self.theory, value)?);
        }
        let instance = fact.at(&values).ok_or(Obstacle::Unmatched)?;
        let mut arguments = Vec::new();
        for name in applied(fact.formula()) {
            let point = self.reflector.point_with(&NU.into());
            arguments.push(Local::Real.to(self.reflector.meaning(&values[&name])?.applied_to([point])));
        }
        for name in fact.formula().free_variables() {
            arguments.push(self.reflector.value(&Term::from(&name).substitute(&values))?);
        }
        Ok((instance, apply!(&format!("fact_{}", fact.name.replace('-', "_"))).applied_to(arguments)))
    }

    fn values_of(&mut self, variables: &[Name]) -> Exported<Vec<Expr>> {
        self.reflector.values(&variables.iter().map(Term::from).collect_vec())
    }

    /// A lemma about any series, at this one.
    fn series(&mut self, lemma: &str, series: &Series) -> Exported<Expr> {
        let (index, body) = self.reflector.body(&series.body, &series.index)?;
        let body = Local::Real.to(apply!("value", body, apply!("Point.set", Local::Point, index, Local::Real)));
        let fold = apply!(if series.fold == Fold::Sum { "sums" } else { "products" });
        Ok(apply!(lemma, fold, body, self.reflector.value(&series.low)?, self.reflector.value(&series.high)?))
    }

    fn unfold(&mut self, term: &Term, call: &Application) -> Exported<Line> {
        let function = self.glossary().functions.get(&call.name).ok_or(Obstacle::Unmatched)?;
        let arguments = [&call.arguments[..], &call.parameters].concat();
        let values: Substitution = function.formals.iter().cloned().zip(arguments.iter().cloned()).collect();
        let last = function.last.substitute(&values);
        let (mut formula, mut clauses) = (term.equals(&last), Vec::new());
        for clause in function.clauses.iter().rev() {
            let (condition, value) = (clause.condition.substitute(&values), clause.value.substitute(&values));
            let holds = self.reflector.holds(&condition)?.applied_to([Local::Point.into()]);
            clauses.insert(0, apply!("Clause.mk", holds, self.reflector.value(&value)?));
            formula = all([implies(condition.clone(), term.equals(value)), implies(not(condition), formula)]);
        }
        let left = self.reflector.value(term)?;
        let equation = match self.equation(&call.name) {
            Some(equation) => equation.applied_to(self.reflector.values(&arguments)?),
            None => apply!("by_definition", &left),
        };
        let proof = apply!("unfold_clauses", left, self.reflector.value(&last)?, clauses, equation);
        self.at_each_point(formula, proof)
    }

    /// The defining equation of a recurrence. Any other function equals its body by definition.
    pub fn equation(&self, name: &Name) -> Option<Expr> {
        let glossary = self.glossary();
        glossary.functions.get(name)?.index?;
        let equation = glossary.cite(&Word::Declared(&format!("{}.equation", glossary.functions[name].name)));
        Some(equation.applied_to(glossary.callee(name)[1..].iter().map(|word| glossary.cite(word))))
    }
}
