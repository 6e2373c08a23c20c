//! Statements that speak of limits. Each limit is found, and what is left goes to the other rules.

use super::{End, Need, Study};
use crate::kernel::{Answer, Goal};
use crate::logic::{Analytic, Fate, Formula, Operator, Range, Term};
use crate::solver::tail::Tail;
use crate::solver::working::Derivation;
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// The limits that have been found under some hypotheses.
struct Claim<'t> {
    prover: Prover<'t>,
    given: Formula,
    lemmas: Vec<Lemma>,
    derivation: Derivation,
}

impl<'t> Claim<'t> {
    fn new(context: Context<'t>, range: &Range) -> Self {
        Self { prover: Prover::new(context), given: range.formula(), lemmas: Vec::new(), derivation: Vec::new() }
    }

    fn end(&mut self, sequence: &Analytic, need: Need) -> Search<End> {
        let (tail, term) = Tail::of(&self.given, sequence);
        let mut study = Study::new(&mut self.prover, tail);
        let found = study.told(&term, need)?;
        self.lemmas.extend([found.lemma, study.has_terms(&term)?]);
        self.derivation.extend(found.working);
        Ok(found.end)
    }

    /// The term with each limit replaced by its value.
    fn value(&mut self, term: &Term) -> Search<Term> {
        let mut outcome = Ok(());
        let value = match self.prover.inline(term) {
            Term::Analytic(sequence) if sequence.operator == Operator::Limit => {
                match self.end(&sequence, Need::of(&sequence.operator))? {
                    End::Value(value) => value,
                    _ => return Err(GaveUp::Stuck(format!("{term} is not finite"))),
                }
            }
            term => term.map_children(&mut |child| self.value(child).map_err(|e| outcome = Err(e)).unwrap_or(0.into())),
        };
        outcome.map(|()| value)
    }

    fn answer(mut self, answer: Answer) -> Search<Solution> {
        let goal = self.prover.context.theory.goal(self.prover.context.statement, &answer)?;
        Ok(Solution { proof: self.prover.finish(&goal, &self.lemmas)?, answer, derivation: self.derivation })
    }
}

pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    let mut claim = Claim::new(context, &Range::default());
    let answer = match term {
        Term::Analytic(sequence) if sequence.operator == Operator::Limit => match claim.end(sequence, Need::Value)? {
            End::Value(value) => Answer::Equals(value),
            End::Fate(fate) => Answer::Diverges(fate),
            End::Diverges => return Err(GaveUp::stuck("it diverges, in a way that was not found")),
        },
        _ => Answer::Equals(claim.value(term)?),
    };
    claim.answer(answer)
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let mut claim = Claim::new(context, range);
    let value = claim.value(term)?;
    claim.answer(Answer::Equals(value))
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut claim = Claim::new(context, &goal.range);
    for part in goal.claim.conjuncts() {
        match (part.as_fated(), &part) {
            (Some(fated), _) => {
                let need = if fated.fate == Fate::Converges { Need::Convergence } else { Need::Value };
                claim.end(fated.sequence, need)?;
            }
            (_, Formula::Compare(left, relation, right)) => {
                let rest = claim.value(left)?.compare(*relation, claim.value(right)?);
                claim.lemmas.push(claim.prover.subgoal(&goal.with_claim(rest))?.0);
            }
            _ => return Err(GaveUp::stuck("the claim is no comparison of limits")),
        }
    }
    Ok(Solution {
        proof: claim.prover.finish(goal, &claim.lemmas)?,
        answer: Answer::Holds,
        derivation: claim.derivation,
    })
}
