//! Induction for claims of any shape, where the step follows by algebra from the definitions.

use itertools::Itertools;

use super::unfold::order;
use super::{Scheme, solution};
use crate::kernel::Goal;
use crate::kernel::{Axiom, induction_hypothesis};
use crate::logic::{Builtin, Formula, Term};
use crate::solver::Lemma;
use crate::solver::argument::Argument;
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Prose, prose};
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
    prover.recalling(&goal.claim, |prover| directly(prover, goal, &[]))
}

fn directly(prover: &mut Prover, goal: &Goal, lemmas: &[Lemma]) -> Search<Solution> {
    let Argument { lemma, working, .. } =
        prover.argue(&prover.context.theory.duties(goal)?.hypothesis, &goal.claim, lemmas)?;
    solution(prover, goal, &lemma, working)
}

fn search(prover: &mut Prover, goal: &Goal) -> Search<Solution> {
    prover.cases = CASES;
    prover.study(&goal.range.formula(), &goal.claim)?;
    for simple in Scheme::candidates(prover, goal)? {
        let has_fibonacci = simple.claim.contains(|part| matches!(part, Term::Call(Builtin::Fib | Builtin::Lucas, _)));
        let deepest = order(prover, &simple)?.max(if has_fibonacci { 2 } else { 1 });
        for (delay, order) in DELAYS.into_iter().cartesian_product([1, deepest].into_iter().dedup().collect_vec()) {
            let scheme = simple.of_order(order, delay);
            let wanted = scheme.claim_at(prover, scheme.reach);
            prover.check_time()?;
            let Ok(step) = prover.argue(&scheme.given(), &wanted, &[]) else { continue };
            if let Ok((lemma, derivation)) = scheme.conclude(prover, &step.lemma, step.working, &[]) {
                // Where the hypothesis did nothing, it only brought the terms at n - 1 into view.
                let earlier = scheme.claim_at(prover, -1);
                let view = prover.prove(&earlier.implies(earlier.clone()), &[])?;
                if !prover.context.demands_induction()
                    && prover.holds(&scheme.scope(), &scheme.wanted())
                    && let Ok(direct) = directly(prover, goal, &[view])
                {
                    return Ok(direct);
                }
                return solution(prover, goal, &lemma, derivation);
            }
        }
    }
    if prover.has_rules()
        && !prover.context.demands_induction()
        && let Ok(direct) = directly(prover, goal, &[])
    {
        return Ok(direct);
    }
    along_recursion(prover, goal)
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
        let assumed = prover.recursive_instances(call).into_iter().map(|at| induction_hypothesis(&statement, n, &at));
        let given = theory.duties(goal)?.hypothesis.and(Formula::all(assumed));
        let unfolded = prover.axiom(Axiom::Unfold(atom.clone()))?;
        let mut body = vec![Block::Paragraph(prose!["Assume the claim for ", Prose::list(inner, "and"), "."])];
        body.extend(
            prover.aside(|prover| prover.argue(&given, &goal.claim, &[unfolded])).map_or(Vec::new(), |x| x.working),
        );
        let title = prose!["Proof by strong induction on ", n, "."];
        return solution(prover, goal, &lemma, vec![Block::section(title, body)]);
    }
    Err(GaveUp::Stuck("no induction step was found".to_owned()))
}
