//! Claims that need no induction.

use super::argument::{Argument, length};
use super::matching::atoms;
use super::solving;
use super::working::Derivation;
use super::{Context, GaveUp, Lemma, Prover, Search, Solution};
use crate::kernel::{Answer, Axiom, Goal, Point, Prop};
use crate::logic::{Formula, Relation, Term};

/// What the search will spend on the value of a closed term that it meets.
const EVALUATION_STEPS: u64 = 2_000_000;
const LITTLE_STEPS: u64 = 60_000;

impl Prover<'_> {
    /// The value of a term with no variable, if a little work finds it.
    pub fn value(&self, term: &Term) -> Option<Term> {
        const STEPS: u64 = 1_000_000;
        let mut evaluator = self.context.evaluator(STEPS);
        Some(Term::from(&evaluator.value(term, &Point::new()).ok()?))
    }

    /// Whether a formula with no variable is true, if a little work tells.
    pub fn truth(&self, formula: &Formula) -> Option<bool> {
        formula
            .free_variables()
            .is_empty()
            .then(|| self.context.evaluator(EVALUATION_STEPS).truth(formula, &Point::new()).ok())?
    }

    /// Proves that `given` implies `claim` by algebra, with the better of two arguments: the general prover's own,
    /// and that of solving the conditions which it needed. The second reads better, so it may be the longer.
    pub fn explain(&mut self, given: &Formula, claim: &Formula, lemmas: &[Lemma]) -> Search<(Lemma, Derivation)> {
        let start = self.shown.len();
        let Argument { lemma, mut working, used } = self.argue(given, claim, lemmas)?;
        if !self.context.wants_working() {
            return Ok((lemma, working));
        }
        let is_needed = |part: &Formula| {
            used.contains(part)
                || (atoms(part).is_empty() && !matches!(part, Formula::Compare(_, Relation::Eq, _) | Formula::Or(_)))
        };
        let (needed, middle) = (Formula::all(given.conjuncts().into_iter().filter(is_needed)), self.shown.len());
        if let Ok((_, mut solved)) = self.aside(|prover| solving::prove(prover, &needed, claim))
            && (1..=2 * length(&mut working) + 2).contains(&length(&mut solved))
        {
            self.shown.drain(start..middle);
            return Ok((lemma, solved));
        }
        self.shown.truncate(middle);
        Ok((lemma, working))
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
    let (lemma, derivation) = prover.explain(&context.theory.duties(goal)?.hypothesis, &goal.claim, &[])?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// The same where it takes few steps, so that it may come before the claim is rearranged.
pub(crate) fn by_little_algebra(context: Context, goal: &Goal) -> Search<Solution> {
    context.lend(LITTLE_STEPS, |context| by_algebra(context, goal))
}
