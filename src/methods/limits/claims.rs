//! Statements that speak of limits. Each limit is found, and what is left goes to the other rules.

mod cases;
mod correction;
mod nested;
mod reduction;
mod refutation;
mod spelling;

pub(crate) use cases::by_cases;
pub(crate) use correction::correction;
use reduction::Reduction;
pub(crate) use refutation::refute;

use super::End;
use crate::kernel::{Answer, Goal, Prop};
use crate::logic::{Formula, Operator, Range, Term};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

fn answered(mut prover: Prover, answer: Answer, (lemmas, derivation): (Vec<Lemma>, Derivation)) -> Search<Solution> {
    let goal = prover.context.theory.goal(prover.context.statement, &answer)?;
    Ok(Solution { proof: prover.finish(&goal, &lemmas)?, answer, derivation })
}

pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    let undefined = || refute(context, &Goal { claim: term.equals(term), range: Range::default() });
    let mut prover = Prover::new(context);
    let mut reduction = Reduction::new(&mut prover, Formula::Truth(true));
    let answer = match term {
        Term::Analytic(sequence) if sequence.operator == Operator::Limit => match reduction.outcome(sequence)? {
            Some(End::Value(value)) => Answer::Equals(value),
            Some(End::Fate(fate)) => Answer::Diverges(fate),
            Some(End::Diverges) => {
                let vague = format!("{term} diverges, but it was not found whether to inf, to -inf or neither");
                return Err(GaveUp::Stuck(vague));
            }
            None => return undefined(),
        },
        _ => match reduction.value(term) {
            Err(_) if reduction.valueless.is_some() => return undefined(),
            value => Answer::Equals(value?),
        },
    };
    let found = reduction.end();
    answered(prover, answer, found)
        .or_else(|reason| if term.is_limit() { Err(reason) } else { undefined().or(Err(reason)) })
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let mut reduction = Reduction::new(&mut prover, range.formula());
    let answer = Answer::Equals(reduction.value(term)?);
    let found = reduction.end();
    answered(prover, answer, found)
}

/// For a term whose closed form takes cases on a parameter, to prove or even to state.
pub(crate) fn derive_by_cases(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let answer = Answer::Equals(cases::closed_form(context.silent(), term, range)?);
    Ok(Solution { answer: answer.clone(), ..by_cases(context, &context.theory.goal(context.statement, &answer)?)? })
}

/// The part of the range that speaks of no limit, and the conditions that do.
fn apart(context: Context, range: &Range) -> (Range, Formula) {
    let conditions = range.conditions.iter().flat_map(Formula::conjuncts);
    let (others, conditions): (Vec<_>, Vec<_>) = conditions.partition(|x| context.theory.has_limit(x));
    (Range { variables: range.variables.clone(), conditions }, Formula::all(others))
}

/// The goal that is left when every limit is known, and how they came to be.
fn remainder<'p, 't>(prover: &'p mut Prover<'t>, goal: &Goal) -> Search<(Goal, Reduction<'p, 't>)> {
    let (range, conditions) = apart(prover.context, &goal.range);
    let mut reduction = Reduction::new(prover, range.formula());
    let rest = match reduction.formula(&conditions)? {
        Formula::Truth(false) => Goal { claim: Formula::Truth(true), range },
        premise => Goal { claim: reduction.formula(&goal.claim)?, range }.supposing(&premise),
    };
    Ok((rest, reduction))
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (rest, reduction) = remainder(&mut prover, goal)?;
    let valueless = reduction.valueless.clone();
    let (mut lemmas, mut derivation) = reduction.end();
    if let (Some(limit), Formula::Truth(false)) = (valueless, &rest.claim) {
        return Err(GaveUp::Stuck(format!("{limit} has no finite value")));
    }
    let has_cases = rest.claim.contains(|term| matches!(term, Term::If(_)));
    if has_cases && let Some(lemma) = prover.briefly(&rest.range.formula().implies(rest.claim.clone()), &[])? {
        lemmas.push(lemma);
    } else if prover.normaliser.prop(&rest.claim)? != Prop::TRUE {
        let (lemma, working) = prover.subgoal(&rest).map_err(|reason| match reason {
            GaveUp::Stuck(_) => GaveUp::Stuck(format!("each limit was found, but no rule shows that {}", rest.claim)),
            reason => reason,
        })?;
        lemmas.push(lemma);
        derivation.push(Block::Paragraph(prose!["It remains to show that ", &rest.claim, "."]));
        derivation.extend(working);
    } else if !matches!(&rest.claim, Formula::Truth(_))
        && !matches!(&rest.claim, Formula::Compare(left, _, right) if left == right)
    {
        let line = prover.line(&rest.range.formula(), &rest.claim, &[]);
        derivation.extend(line.map(|line| Block::Paragraph(prose!["The claim follows, as ", line, "."])));
    }
    Ok(Solution { proof: prover.finish(goal, &lemmas)?, answer: Answer::Holds, derivation })
}
