//! Claims that need no induction.

use super::{Context, GaveUp, Lemma, Prover, Search, Solution};
use crate::kernel::{Answer, Axiom, Goal, Point, Prop};
use crate::logic::{Formula, Relation, Term};
use crate::solver::working::{Block, Link, prose};

/// What the search will spend on the value of a closed term that it meets.
const EVALUATION_STEPS: u64 = 2_000_000;

impl Prover<'_> {
    /// The value of a term with no variable, if a little work finds it.
    pub fn value(&self, term: &Term) -> Option<Term> {
        const STEPS: u64 = 1_000_000;
        let mut evaluator = self.context.evaluator(STEPS);
        Some(Term::from(&evaluator.value(term, &Point::new()).ok()?))
    }

    /// That a closed term equals its value, if that is quick to find.
    pub fn evaluate(&mut self, term: &Term) -> Search<Option<Lemma>> {
        if !term.free_variables().is_empty() {
            return Ok(None);
        }
        let mut evaluator = self.context.evaluator(EVALUATION_STEPS);
        let value = evaluator.value(term, &Point::new());
        self.normaliser.budget.spend(EVALUATION_STEPS - evaluator.budget.steps)?;
        value.ok().map(|value| self.axiom(Axiom::Evaluate(term.equals(&value)))).transpose()
    }
}

/// An equation that multiplying out confirms.
pub(crate) fn ring_identity(context: Context, goal: &Goal) -> Search<Solution> {
    if matches!(goal.claim, Formula::Compare(_, Relation::Eq, _))
        && Prover::new(context).normaliser.prop(&goal.claim) == Ok(Prop::TRUE)
    {
        return by_algebra(context, goal);
    }
    Err(GaveUp::Stuck("the sides differ when multiplied out".to_owned()))
}

pub(crate) fn by_algebra(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let mut derivation = vec![Block::Paragraph(prose![
        "This follows from the conditions by algebra and arithmetic, with no induction."
    ])];
    if let Formula::Compare(left, Relation::Eq, right) = &goal.claim {
        let expanded = prover.poly(left)?;
        if expanded == prover.poly(right)? {
            let middle = Some(prover.term(&expanded)).filter(|middle| middle != left && middle != right);
            let links = middle.into_iter().chain([right.clone()]).map(|term| Link::equal(term, prose![])).collect();
            derivation = vec![
                Block::Paragraph(prose!["Multiply out both sides."]),
                prover.calculation(&goal.range.formula(), left.clone(), links, &[]),
            ];
        }
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[])?, derivation })
}
