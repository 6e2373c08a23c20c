//! A claim with a variable of small range is proved for each value in turn.

use crate::derivation::{Block, prose};
use crate::kernel::{Answer, Budget, Evaluator, Goal, Point};
use crate::prover::{Context, GaveUp, Prover, Search, Solution};
use crate::syntax::{Formula, Range, Term, Variable};

const MAX_VALUES: usize = 100;
const ENUMERATION_STEPS: u64 = 100_000;

/// The values that its own conditions leave to a variable, if they are few.
fn values(context: Context, range: &Range, variable: &Variable) -> Option<Vec<Term>> {
    let is_own = |condition: &Formula| condition.free_variables().iter().eq([&variable.name]);
    let conditions = range.conditions.iter().flat_map(Formula::conjuncts).filter(is_own).collect();
    let (own, mut values) = (Range { variables: vec![variable.clone()], conditions }, Vec::new());
    let mut evaluator = Evaluator::new(context.theory, Budget::new(ENUMERATION_STEPS, None));
    let few = evaluator.enumerate(&own, &Point::new(), &mut |_, point| {
        values.push(Term::from(&point[&variable.name]));
        Ok(values.len() <= MAX_VALUES)
    });
    few.ok()?.then_some(values)
}

pub(super) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let few = goal.range.variables.iter().filter_map(|v| Some((&v.name, values(context, &goal.range, v)?)));
    let (name, values) = few
        .min_by_key(|(_, values)| values.len())
        .filter(|_| goal.range.variables.len() > 1)
        .ok_or_else(|| GaveUp::Stuck("no variable has a small range".to_owned()))?;
    let (mut prover, k) = (Prover::new(context), Term::from(name));
    let duties = context.theory.duties(goal)?;
    let (whole, mut lemmas, mut cases) = (duties.formula(), Vec::new(), Vec::new());
    for value in &values {
        let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).map(|x| x.replace(name, value));
        let conditions = conditions.filter(|condition| !condition.free_variables().is_empty()).collect();
        let variables = goal.range.variables.iter().filter(|variable| variable.name != *name).cloned().collect();
        let case = Goal { claim: goal.claim.replace(name, value), range: Range { variables, conditions } };
        let solution = super::methods::prove(context, &case)?;
        let proved = prover.import(&case, solution.proof)?;
        let here = prover.prove(&whole.replace(name, value), &[proved])?;
        let equal = prover.congruence(&whole, name, value)?;
        lemmas.push(prover.conjoin(&k.equals(value).implies(whole.clone()), &[here, equal])?);
        cases.push(Block::section(prose!["Case ", k.equals(value), ": ", case.claim, "."], solution.derivation));
    }
    let one_of = Formula::any(values.iter().map(|value| k.equals(value)));
    lemmas.push(prover.prove(&duties.hypothesis.implies(one_of), &[])?);
    let all = prover.conjoin(&whole, &lemmas)?;

    let mut derivation =
        vec![Block::Paragraph(prose![format!("Take the {} values of ", values.len()), k, " in turn."])];
    let rest = cases.split_off(cases.len().min(2));
    derivation.extend(cases);
    if !rest.is_empty() {
        derivation.extend([Block::Routine(rest), Block::Paragraph(prose!["The other cases go the same way."])]);
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.write_up(&all), derivation })
}
