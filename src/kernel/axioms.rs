//! The formulas that need no premise.

use itertools::Itertools;

use super::{Axiom, Budget, Evaluator, Point, Reason, Theory, fact};
use crate::logic::{Formula, Substitution, Term};

impl Theory<'_> {
    /// What the axiom states, for a proof of the given statement.
    pub fn axiom(&self, axiom: &Axiom, statement: usize, budget: &mut Budget) -> Result<Formula, Reason> {
        Ok(match axiom {
            Axiom::Evaluate(formula) => {
                let mut evaluator = Evaluator::new(self, budget.clone());
                let truth = evaluator.truth(formula, &Point::new());
                *budget = evaluator.budget;
                truth?.then(|| formula.clone()).ok_or(Reason::EvaluatesToFalse)?
            }
            Axiom::Integer(term) => {
                let mut leaves = Vec::new();
                ring_leaves(term, &mut leaves);
                let integers = Formula::all(leaves.into_iter().unique().map(Term::integer));
                integers.implies(term.integer().and(term.at_most(0).or(term.at_least(1))))
            }
            Axiom::Fact { name, with } => fact(name).ok_or(Reason::NoSuchFact)?.at(with).ok_or(Reason::WrongShape)?,
            Axiom::Unfold(term) => {
                if let Term::Apply(call) = term {
                    // Each case denies all those before it.
                    budget.spend(self.function(&call.name).map_or(0, |f| 32 * (f.cases.len() as u64).pow(2)))?;
                }
                self.unfold(term).ok_or(Reason::WrongShape)?
            }
            Axiom::Split { series: whole @ Term::Series(series), after } => {
                let (low, high) = (&series.low, &series.high);
                let parts = series.fold.join(series.over(low, after), series.over(after + 1, high));
                let within = Formula::In { value: after.clone(), low: low - 1, high: high.clone() };
                Formula::all([low.integer(), high.integer(), within]).implies(whole.equals(parts))
            }
            Axiom::Witness { formula: Formula::Quantified(bound), value } => {
                self.witness(bound, value)?.implies(bound.witnessed())
            }
            Axiom::Split { .. } | Axiom::Witness { .. } => return Err(Reason::WrongShape),
            Axiom::Congruence { formula, variable, left, right } => {
                left.equals(right).implies(formula.replace(variable, left).iff(formula.replace(variable, right)))
            }
            Axiom::Assumption(place) if self.setting(statement).assumptions.contains(place) => {
                self.surely(&self.assumption(*place)?.range.formula())?.implies(Formula::Truth(false))
            }
            Axiom::Assumption(_) => return Err(Reason::NotAssumed),
            Axiom::Earlier(earlier) => {
                let theorem = self.theorems.get(earlier).filter(|theorem| self.may_cite(theorem, statement));
                theorem.and_then(|theorem| theorem.lemma()).ok_or(Reason::NotProvedEarlier)?.clone()
            }
        })
    }

    fn unfold(&self, term: &Term) -> Option<Formula> {
        match term {
            Term::Series(series) => {
                let (low, high) = (&series.low, &series.high);
                let peeled = series.fold.join(series.over(low, high - 1), series.at(high));
                let empty = high.below(low).implies(term.equals(series.fold.unit()));
                Some(
                    low.integer()
                        .and(high.integer())
                        .implies(empty.and(high.at_least(low).implies(term.equals(peeled)))),
                )
            }
            Term::If(choice) => {
                let otherwise = (!choice.condition.clone()).implies(term.equals(&choice.otherwise));
                Some(choice.condition.implies(term.equals(&choice.then)).and(otherwise))
            }
            Term::Apply(call) if let Some(kind) = self.problem.arbitrary(call) => {
                Some(Formula::all(call.arguments.iter().map(Term::natural)).implies(kind.domain.contains(term)))
            }
            Term::Apply(call) => {
                let (function, values) = self.instantiate(call)?;
                let cases = function.cases.iter();
                Some(Formula::all(cases.map(|case| {
                    case.applies().substitute(&values).implies(term.equals(case.body.substitute(&values)))
                })))
            }
            _ => None,
        }
    }
}

/// The parts from which a term is built by adding, negating and multiplying.
fn ring_leaves<'a>(term: &'a Term, leaves: &mut Vec<&'a Term>) {
    match term {
        Term::Number(x) if x.is_integer() => {}
        Term::Add(_) | Term::Neg(_) | Term::Mul(_) => term.for_children(&mut |child| ring_leaves(child, leaves)),
        Term::Pow(base, exponent) if matches!(&**exponent, Term::Number(k) if k.is_integer()) => {
            ring_leaves(base, leaves)
        }
        _ => leaves.push(term),
    }
}

/// One induction hypothesis: the claim at an instance, if its measure is a smaller natural number.
pub(crate) fn induction_hypothesis(claim: &Formula, measure: &Term, instance: &Substitution) -> Formula {
    let smaller = measure.substitute(instance);
    smaller.natural().and(smaller.below(measure)).implies(claim.substitute(instance))
}

/// The premise of an induction. Were the claim false somewhere, it would be false at an
/// instance of smaller natural measure, and so on for ever.
pub(crate) fn induction_step(claim: &Formula, measure: &Term, instances: &[Substitution]) -> Formula {
    Formula::all(instances.iter().map(|instance| induction_hypothesis(claim, measure, instance))).implies(claim.clone())
}
