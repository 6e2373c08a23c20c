//! An exponential or a logarithm is bounded by one of its Taylor polynomials, and algebra does the rest.

use itertools::Itertools;

use super::{STEPS, holds, is_discrete, stuck};
use crate::algebra::factorial;
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, prose};
use crate::solver::{Context, Effort, Lemma, Phase, Prover, Search, Solution, refute};

const MAX_DEGREE: i64 = 6;

enum Function {
    /// exp(x)
    Exp(Term),
    /// ln(1 + x)
    Ln(Term),
}

impl Function {
    fn of(prover: &mut Prover, term: &Term) -> Option<Self> {
        match term {
            _ if term.free_variables().is_empty() => None,
            Term::Call(Builtin::Exp, x) => Some(Self::Exp(x[0].clone())),
            Term::Pow(base, x) if matches!(**base, Term::Call(Builtin::E, _)) => Some(Self::Exp((**x).clone())),
            Term::Call(Builtin::Ln, x) => prover.expanded(&(&x[0] - 1)).ok().map(Self::Ln),
            _ => None,
        }
    }

    fn polynomial(&self, degree: i64) -> Term {
        Term::add_all((1..=degree).fold(Vec::new(), |mut terms, k| {
            match self {
                Self::Exp(x) if k == 1 => terms.extend([1.into(), x.clone()]),
                Self::Exp(x) => terms.push(x.pow(k) / Term::from(factorial(k as u32))),
                Self::Ln(x) => terms.push(if k % 2 == 1 { x.pow(k) / k } else { -(x.pow(k) / k) }),
            }
            terms
        }))
    }

    /// On which side of the polynomial the function lies.
    fn remainder(&self, prover: &mut Prover, degree: i64) -> Search<Lemma> {
        match self {
            Self::Exp(x) => prover.fact("exp-taylor", [("n", (degree + 1).into()), ("x", x.clone())]),
            Self::Ln(x) => prover.fact("ln-taylor", [("n", degree.into()), ("x", -x.clone())]),
        }
    }
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, relation, right) = &goal.claim else { return Err(stuck()) };
    if matches!(relation, Relation::Eq | Relation::Ne)
        || !goal.claim.contains(Term::is_transcendental)
        || goal.claim.contains(is_discrete)
    {
        return Err(stuck());
    }
    context.lend(STEPS, |context| {
        let (mut prover, given) = (Prover::new(context), context.theory.duties(goal)?.hypothesis);
        let read = |atom: Term| Function::of(&mut prover, &atom).map(|function| (atom, function));
        let functions = atoms(&goal.claim).into_iter().filter_map(read).collect_vec();
        let (atom, function) = functions.first().filter(|_| functions.len() <= 2).ok_or_else(stuck)?;
        let survives =
            |claim: &Formula| refute::at_a_glance(context.silent(), &goal.with_claim(claim.clone())).is_err();
        for degree in (1..=MAX_DEGREE).take_while(|_| !context.has_stopped()) {
            let polynomial = function.polynomial(degree);
            let rest = left.swap(atom, &polynomial).compare(*relation, right.swap(atom, &polynomial));
            let estimates = [atom.at_least(&polynomial), atom.at_most(&polynomial)];
            let Some(estimate) = survives(&rest).then(|| estimates.into_iter().find(survives)).flatten() else {
                continue;
            };
            let attempt = prover.with(Effort::cases(30), |prover| {
                let passage =
                    prover.prove(&given.and(estimate.clone()).and(rest.clone()).implies(goal.claim.clone()), &[])?;
                let remainder = function.remainder(prover, degree)?;
                let bound = prover.prove(&given.implies(estimate.clone()), &[remainder])?;
                let (lemma, working) = prover.solve(&given, &rest, Phase::Decide)?;
                Ok(([bound, passage, lemma], working))
            });
            let Ok((lemmas, working)) = attempt else { continue };
            let mut derivation = vec![
                Block::Paragraph(prose![format!(
                    "By the sign of the remainder of the Taylor polynomial of degree {degree},"
                )]),
                prover.display(&given, &estimate, &lemmas[..1]),
            ];
            if !prover.poly(&gap(&rest))?.is_zero() {
                derivation.push(Block::Paragraph(prose!["So it is enough to show that ", rest, "."]));
                derivation.extend(working);
            }
            let lemma = prover.by_logic(&given.implies(goal.claim.clone()), &lemmas)?;
            return holds(prover, goal, lemma, derivation);
        }
        Err(stuck())
    })
}

fn gap(comparison: &Formula) -> Term {
    Term::add_all(comparison.comparisons().into_iter().map(|(left, _, right)| left - right))
}
