//! Sequences given by recurrences. `constant` finds the closed form of a linear one and `sequence`
//! proves it; `identity` proves equations between sequences without solving them.

mod annihilator;
mod constant;
mod definition;
pub(crate) mod dividing;
mod explain;
mod first_order;
mod fractional;
mod history;

pub(crate) mod guess;
mod identity;
mod periodic;
mod radicals;
mod rewriting;
mod sequence;
mod terms;
#[cfg(test)]
mod tests;
mod uncouple;
mod varying;

use definition::Call;

use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Method, Pattern, Range, Relation, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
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
    let Found { formula, lemma, mut derivation } = terms::close(&mut prover, term, range)?;
    derivation.splice(0..0, named_values(context, term));
    let answer = Answer::Equals(formula);
    let goal = context.theory.goal(context.statement, &answer)?;
    Ok(Solution { proof: prover.finish(&goal, &[lemma])?, answer, derivation })
}

/// Says which letters stand for the first values, where the user gave none.
fn named_values(context: Context, term: &Term) -> Option<Block> {
    let mut named = Vec::new();
    term.walk(&mut |part| {
        let Term::Apply(call) = part else { return };
        let clauses = context.theory.problem.definitions.get(&call.name).map_or(&[][..], |own| &own.clauses);
        let Some((general, first)) = clauses.split_last() else { return };
        for clause in first.iter().filter(|clause| clause.statement == general.statement) {
            let [Pattern::Numeral(index)] = clause.patterns[..] else { continue };
            let value = Term::apply(&call.name, i64::from(index)).equals(&clause.body);
            named.extend((!named.contains(&value)).then_some(value));
        }
    });
    let list = Prose::list(&named, "and");
    (!named.is_empty()).then(|| Block::Paragraph(prose!["No first value is given, so let ", list, "."]))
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

/// Proves a formula for a recurrence that is fractional-linear, or has a sum over its earlier terms.
pub(crate) fn prove_formula(context: Context, goal: &Goal) -> Search<Solution> {
    let stuck = || GaveUp::stuck("the claim is no formula for such a recurrence");
    let Formula::Compare(left, Relation::Eq, right) = &goal.claim else { return Err(stuck()) };
    let uses = |side: &Term| context.theory.uses_recurrence(&side.integer());
    let (term, formula) = if uses(right) { (right, left) } else { (left, right) };
    if !uses(term) || uses(formula) {
        return Err(stuck());
    }
    let mut prover = Prover::new(context);
    let call = Call::of(&prover, term).ok_or_else(stuck)?;
    let Term::Variable(n) = call.index() else { return Err(stuck()) };
    let general = call.general(&prover).filter(|_| !call.at(0).term.mentions(n)).ok_or_else(stuck)?;
    let given = context.theory.guarded(&goal.range.formula())?.conjuncts();
    let given = Formula::all(given.into_iter().filter(|part| !part.mentions(n)));
    let (lemmas, derivation) = if !history::sums(&prover, &call, &general.body).is_empty() {
        let (lemma, derivation) = history::induct(&mut prover, &call, n, &given, formula)?;
        (vec![lemma], derivation)
    } else {
        fractional::Fractional::read(&mut prover, &call, n).ok_or_else(stuck)?;
        let mut found = terms::close(&mut prover, term, &goal.range)?;
        let (same, why) = prover.subgoal(&goal.with_claim(found.formula.equals(formula)))?;
        if found.formula != *formula {
            found.derivation.push(Block::section(prose!["This equals ", formula, "."], why));
        }
        (vec![found.lemma, same], found.derivation)
    };
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation })
}
