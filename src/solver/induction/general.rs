//! Induction for claims of any shape, where the step follows by algebra from the definitions.

use itertools::Itertools;

use super::unfold::{order, unfold};
use super::{Scheme, solution};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Term};
use crate::solver::matching::{atoms, cited};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

/// A step that needs more cases than this is rarely found at all.
const CASES: u32 = 80;
const DELAYS: [i64; 2] = [0, 2];

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    search(&mut Prover::new(context), goal)
}

/// Like `prove`, with earlier statements as lemmas.
pub(crate) fn from_earlier(context: Context, goal: &Goal) -> Search<Solution> {
    Prover::new(context).recalling(&goal.claim, |prover| search(prover, goal))
}

/// What follows from earlier statements with no induction of its own.
pub(crate) fn corollary(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    prover.cases = CASES;
    let proof = prover.recalling(&goal.claim, |prover| prover.finish(goal, &[]))?;
    let mut derivation = vec![Block::Paragraph(prose!["This follows by algebra from what was proved before:"])];
    for place in cited(&proof) {
        let theorem = context.theory.theorem(place);
        derivation.extend(
            theorem
                .and_then(|theorem| context.theory.goal(place, theorem.answer()).ok())
                .map(|goal| Block::Aim(goal.claim)),
        );
    }
    Ok(Solution { answer: Answer::Holds, proof, derivation })
}

fn search(prover: &mut Prover, goal: &Goal) -> Search<Solution> {
    prover.cases = CASES;
    prover.study(&goal.range.formula(), &goal.claim)?;
    for simple in Scheme::candidates(prover, goal)? {
        let has_fibonacci = simple.claim.contains(|part| matches!(part, Term::Call(Builtin::Fib | Builtin::Lucas, _)));
        let deepest = order(prover, &simple)?.max(if has_fibonacci { 2 } else { 1 });
        for (delay, order) in DELAYS.into_iter().cartesian_product([1, deepest].into_iter().dedup().collect_vec()) {
            let scheme = simple.of_order(order, delay);
            let Some(step) = prover.attempt(&scheme.given(), &scheme.wanted(), &[])? else { continue };
            let working = working(prover, &scheme)?;
            if let Ok((lemma, derivation)) = scheme.conclude(prover, &step, working, &[]) {
                return solution(prover, goal, &lemma, derivation);
            }
        }
    }
    if prover.has_rules()
        && let Ok(proof) = prover.finish(goal, &[])
    {
        let reason =
            prose!["This follows from the signs of its terms, and their being integers, which induction shows."];
        return Ok(Solution { answer: Answer::Holds, proof, derivation: vec![Block::Paragraph(reason)] });
    }
    along_recursion(prover, goal)
}

/// The definitions that the step uses, and what it shows.
fn working(prover: &mut Prover, scheme: &Scheme) -> Search<Derivation> {
    let mut definitions = Vec::new();
    for atom in atoms(&scheme.claim) {
        let Some(unfolded) = unfold(prover, scheme, &atom) else { continue };
        let equation = scheme.shifted(prover, &atom, scheme.reach).equals(unfolded.term);
        if let Some(lemma) = prover.attempt(&scheme.scope(), &equation, &[])? {
            definitions.push(prover.display(&scheme.scope(), &equation, &[lemma]));
        }
    }
    let wanted = Block::Aim(scheme.claim_at(prover, scheme.reach));
    let next = scheme.variable() + scheme.reach;
    Ok(if definitions.is_empty() {
        vec![Block::Paragraph(prose!["Algebra then gives the claim at ", next, ":"]), wanted]
    } else {
        let then = Block::Paragraph(prose!["With the hypothesis, algebra then gives the claim at ", next, ":"]);
        [vec![Block::Paragraph(prose!["By definition,"])], definitions, vec![then, wanted]].concat()
    })
}

/// Strong induction that assumes the claim wherever a recurrence calls itself, its other arguments included.
fn along_recursion(prover: &mut Prover, goal: &Goal) -> Search<Solution> {
    let theory = prover.context.theory;
    let statement = theory.duties(goal)?.hypothesis.implies(goal.claim.clone());
    for atom in atoms(&goal.claim.map_terms(&mut |term| prover.write_out(term))) {
        let Term::Apply(call) = &atom else { continue };
        let Some((function, _)) = theory.instantiate(call) else { continue };
        let Some(n @ Term::Variable(_)) = function.index.map(|index| &call.arguments[index]) else { continue };
        let Ok(lemma) = prover.follow_recursion(&statement, call) else { continue };
        let inner = prover.inner_calls(call).into_iter().map(|call| Term::Apply(call.into()));
        let inner = inner.map(|call| prover.collect_brackets(&call)).unique().collect_vec();
        let body = prose![
            "Assume the claim for ",
            Prose::list(inner, "and"),
            ". In each clause of the definition of ",
            &atom,
            ", the claim then follows by algebra."
        ];
        let title = prose!["Proof by strong induction on ", n, "."];
        return solution(prover, goal, &lemma, vec![Block::section(title, vec![Block::Paragraph(body)])]);
    }
    Err(GaveUp::Stuck("no induction step was found".to_owned()))
}
