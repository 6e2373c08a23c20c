//! Sequences given by recurrences. `constant` finds the closed form of a linear one and `sequence`
//! proves it; `identity` proves equations between sequences without solving them.

mod annihilator;
mod constant;
mod definition;
mod explain;
mod first_order;

pub(crate) mod guess;
mod identity;
mod periodic;
mod rewriting;
mod sequence;
mod terms;
#[cfg(test)]
mod tests;
mod uncouple;
mod varying;
#[cfg(test)]
mod varying_tests;

use definition::Call;

use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Method, Range, Relation, Term};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// A closed form, the lemma that says where it holds, and how it was found.
struct Found {
    formula: Term,
    lemma: Lemma,
    derivation: Derivation,
}

/// Whether `derive` is for this module: the term uses a recurrence, or is a Fibonacci or Lucas number.
pub(crate) fn is_about_a_sequence(context: Context, term: &Term) -> bool {
    use crate::logic::Builtin::{Fib, Lucas};
    let is_fibonacci = matches!(term, Term::Call(Fib | Lucas, _)) && !term.free_variables().is_empty();
    is_fibonacci || context.theory.uses_recurrence(&term.integer())
}

/// A closed form of a term that calls sequences.
pub(crate) fn derive(context: Context, term: &Term, range: &Range, method: Option<Method>) -> Search<Solution> {
    if method.is_some() {
        return Err(GaveUp::Stuck("`by` chooses a method for a sum of powers, not for a recurrence".to_owned()));
    }
    let mut prover = Prover::new(context);
    let Found { formula, lemma, derivation } = terms::close(&mut prover, term, range)?;
    let answer = Answer::Equals(formula);
    let goal = context.theory.goal(context.statement, &answer)?;
    Ok(Solution { proof: prover.finish(&goal, &[lemma])?, answer, derivation })
}

/// A closed form to be tried as a repair; the caller must prove it.
pub(crate) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    if !context.theory.uses_recurrence(&term.integer()) {
        return Err(GaveUp::Stuck("the term uses no recurrence".to_owned()));
    }
    Ok(terms::close(&mut Prover::new(context), term, range)?.formula)
}

/// Proves equations between linear recurrent sequences, their sums, and powers.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    let claims = claim.conjuncts();
    if !claims.iter().all(|claim| matches!(claim, Formula::Compare(_, Relation::Eq, _)))
        || !claim.contains(|part| Call::of(&prover, part).is_some())
    {
        return Err(GaveUp::Stuck("the claim is not an equation between sequences".to_owned()));
    }
    let (mut lemmas, mut derivation) = (Vec::new(), Vec::new());
    for claim in &claims {
        let proved = identity::prove(&mut prover, &Goal { claim: claim.clone(), range: goal.range.clone() })?;
        lemmas.push(proved.lemma);
        match claims.len() {
            1 => derivation = proved.derivation,
            _ => derivation.push(Block::section(prose!["To show that ", claim, ":"], proved.derivation)),
        }
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}
