//! Two positive products of powers are compared by their logarithms.

use super::{STEPS, holds, is_analytic, is_discrete, neat, stuck};
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Prover, Search, Solution};

/// The factors of a product or a quotient.
fn factors(term: &Term) -> Vec<&Term> {
    match term {
        Term::Mul(parts) => parts.iter().flat_map(factors).collect(),
        Term::Div(a, b) => [factors(a), factors(b)].concat(),
        Term::Pow(base, exponent) if exponent.as_rational().is_some() => factors(base),
        _ => vec![term],
    }
}

fn is_exponential(term: &Term) -> bool {
    match term {
        Term::Call(Builtin::Exp, x) => x[0].as_rational().is_none(),
        Term::Pow(_, exponent) => exponent.as_rational().is_none(),
        _ => false,
    }
}

/// For exponentials and real powers.
pub(crate) fn take(context: Context, goal: &Goal) -> Search<Solution> {
    if !is_analytic(goal) || goal.claim.contains(is_discrete) || goal.range.formula().contains(is_exponential) {
        return Err(stuck());
    }
    context.lend(STEPS, |context| compare(context, goal))
}

/// For whole powers whose base moves with the exponent, where the estimates for those have failed.
pub(crate) fn take_for_whole_powers(context: Context, goal: &Goal) -> Search<Solution> {
    let moves = |term: &Term| match term {
        Term::Pow(base, exponent) => !base.free_variables().is_disjoint(&exponent.free_variables()),
        _ => false,
    };
    if !goal.claim.contains(moves) || matches!(goal.claim, Formula::Compare(_, Relation::Eq, _)) {
        return Err(stuck());
    }
    context.lend(STEPS, |context| compare(context, goal))
}

fn compare(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, relation, right) = &goal.claim else { return Err(stuck()) };
    let (powers, others): (Vec<_>, Vec<_>) =
        [factors(left), factors(right)].concat().into_iter().partition(|factor| is_exponential(factor));
    let is_tangled = |factor: &&Term| {
        factor.contains(is_exponential)
            || (matches!(factor, Term::Add(_)) && (powers.len() == 1 || [left, right].contains(factor)))
            || factor.contains(|part| matches!(part, Term::Call(Builtin::Ln | Builtin::Log, _)))
    };
    if powers.is_empty() || others.iter().any(is_tangled) {
        return Err(stuck());
    }
    let (mut prover, given) = (Prover::new(context), context.theory.duties(goal)?.hypothesis);
    let positive = left.above(0).and(right.above(0));
    let mut lemmas = vec![prover.briefly(&given.implies(positive), &[])?.ok_or_else(stuck)?];
    let mut logarithms = Vec::new();
    for side in [left, right] {
        let expanded = prover.with_logarithms_expanded(&given, &side.ln())?;
        let expanded = prover.term(&expanded);
        let logarithm = neat(&mut prover, &expanded)?;
        if logarithm.contains(|part| *part == side.ln() && side.contains(is_exponential)) {
            return Err(stuck());
        }
        lemmas.push(prover.prove(&given.implies(side.ln().equals(&logarithm)), &lemmas[..1])?);
        logarithms.push(logarithm);
    }
    let claim = logarithms[0].compare(*relation, &logarithms[1]);
    let (lemma, working) = match logarithms[0] == logarithms[1] {
        true => (prover.prove(&given.implies(claim.clone()), &[])?, None),
        false => prover.subgoal(&goal.with_claim(claim.clone())).map(|(lemma, working)| (lemma, Some(working)))?,
    };
    let mut derivation = vec![Block::Paragraph(prose!["Both sides are positive. Take their logarithms:"])];
    for (side, logarithm) in [left, right].into_iter().zip(&logarithms).filter(|(side, x)| side.ln() != **x) {
        derivation.push(prover.display(&given, &side.ln().equals(logarithm), &lemmas));
    }
    derivation.push(Block::Paragraph(match working {
        Some(_) => prose!["As ln is increasing, it is enough to show that ", claim, "."],
        None => prose!["These are equal, and so the sides are."],
    }));
    derivation.extend(working.into_iter().flatten());
    lemmas.extend([lemma, prover.exp_law("ln-order", &[left, right])?]);
    let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
    holds(prover, goal, lemma, derivation)
}
