//! Proves that an answer holds at the solutions of a `find`, and nowhere else.

use itertools::Itertools;

use super::guess::{earlier_bounds, never};
use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Range, Term};
use crate::solver::rules::theorems::Bound;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// That the unknowns solve the question if they have these values. The working is kept if evaluation does not show it.
pub(super) fn check(
    prover: &mut Prover,
    question: &Goal,
    values: &[Term],
    lemmas: &[Lemma],
) -> Search<(Lemma, Derivation)> {
    let whole = prover.context.theory.guarded(&question.range.formula().and(question.claim.clone()))?;
    let (mut there, mut lemmas, mut working) = (whole.clone(), lemmas.to_vec(), Vec::new());
    for (variable, value) in question.range.variables.iter().zip(values) {
        lemmas.push(prover.congruence(&there, &variable.name, value)?);
        there = there.replace(&variable.name, value);
    }
    for part in there.conjuncts() {
        if prover.truth(&part) == Some(true) {
            lemmas.push(prover.axiom(crate::kernel::Axiom::Evaluate(part))?);
        } else if matches!(part, Formula::Or(_)) && prover.normaliser.prop(&part)? == crate::kernel::Prop::TRUE {
            // A positive base needs no word on its exponent.
        } else if !lemmas.iter().any(|lemma| lemma.formula == part) {
            let (lemma, why) = prover.subgoal(&Goal { claim: part, range: Range::default() })?;
            lemmas.push(lemma);
            working.extend(why);
        }
    }
    Ok((prover.by_logic(&question.range.is_at(values).implies(whole), &lemmas)?, working))
}

pub(super) fn prove(context: Context, question: &Goal, answer: Answer) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (lemmas, derivation) = lemmas(&mut prover, question, &answer)?;
    finish(prover, answer, &lemmas, derivation)
}

pub(super) fn lemmas(prover: &mut Prover, question: &Goal, answer: &Answer) -> Search<(Vec<Lemma>, Derivation)> {
    let (context, range) = (prover.context, &question.range);
    let condition = match answer {
        Answer::Solutions(all) => Formula::any(all.iter().map(|values| range.is_at(values))),
        Answer::Where(condition) => condition.clone(),
        _ => return Err(GaveUp::stuck("that is no answer to a `find`")),
    };
    let unproved = |reason: GaveUp| match (reason, &condition) {
        (GaveUp::Stuck(_), Formula::Truth(false)) => {
            GaveUp::stuck("there seems to be no solution, but this was not proved")
        }
        (GaveUp::Stuck(_), _) if let Answer::Solutions(all) = answer => {
            let tuple = |parts: String| if range.variables.len() == 1 { parts } else { format!("({parts})") };
            let unknowns = tuple(range.variables.iter().map(|x| &x.name).join(", "));
            let values = all.iter().map(|values| tuple(values.iter().join(", "))).join(", ");
            GaveUp::Stuck(format!("it seems to hold where {unknowns} = {values}, but there may be other solutions"))
        }
        (GaveUp::Stuck(_), _) => {
            GaveUp::Stuck(format!("it seems to hold exactly when {condition}, but this is only a guess"))
        }
        (other, _) => other,
    };
    let (mut lemmas, mut necessity, mut sufficiency) = (Vec::new(), Vec::new(), Vec::new());
    let (mut only, mut is_stated) = (only_goal(context, question, &condition)?, false);
    for Bound { claim, lemma, working } in earlier_bounds(prover, question)? {
        is_stated |= prover.states(&claim, &condition)?;
        only = only.supposing(&claim);
        lemmas.push(lemma);
        necessity.extend(working);
    }
    if !is_stated {
        let (lemma, working) = prover.subgoal(&only).map_err(unproved)?;
        lemmas.push(lemma);
        necessity.extend(working);
    }
    match answer {
        Answer::Solutions(all) => {
            for values in all {
                let (lemma, working) = check(prover, question, values, &[]).map_err(unproved)?;
                lemmas.push(lemma);
                let title = prose!["To check ", range.is_at(values), ":"];
                sufficiency.extend((!working.is_empty()).then(|| Block::section(title, working)));
            }
            let which = if all.len() == 1 { "This" } else { "Each of these" };
            let remark = Block::Paragraph(prose![which, " does meet the condition."]);
            sufficiency.extend((sufficiency.is_empty() && !all.is_empty()).then_some(remark));
        }
        _ => {
            let whole = Formula::all(range.conditions.iter().cloned()).and(question.claim.clone());
            let mut points = Vec::new();
            for part in if is_periodic(&condition) { vec![condition.clone()] } else { condition.disjuncts() } {
                let range = Range { conditions: part.conjuncts(), ..range.clone() };
                let (lemma, working) = prover.subgoal(&Goal { claim: whole.clone(), range }).map_err(unproved)?;
                lemmas.push(lemma);
                match &part {
                    Formula::Compare(Term::Variable(_), crate::logic::Relation::Eq, _) => points.push(part),
                    _ => sufficiency.push(Block::section(prose!["It holds where ", part, "."], working)),
                }
            }
            let points =
                (!points.is_empty()).then(|| prose!["It holds at ", Prose::list(points, "and"), ", by trial."]);
            sufficiency.splice(..0, points.map(Block::Paragraph));
        }
    }
    let necessity = match answer {
        Answer::Where(_) => vec![Block::section(Prose::from("It holds nowhere else."), necessity)],
        _ => necessity,
    };
    let mut parts = vec![necessity, sufficiency];
    parts.rotate_left(usize::from(matches!(answer, Answer::Where(_))));
    Ok((lemmas, parts.into_iter().concat()))
}

fn is_periodic(condition: &Formula) -> bool {
    condition.disjuncts().iter().all(|part| part.contains(|x| matches!(x, Term::Call(crate::logic::Builtin::Mod, _))))
}

/// That a solution meets `condition`. Where there is none, the rules do best with the denial of what is asked.
fn only_goal(context: Context, question: &Goal, condition: &Formula) -> Search<Goal> {
    let is_total = context.theory.domain(&question.claim)? == Formula::Truth(true);
    Ok(match condition {
        Formula::Truth(false) if is_total => question.with_claim(!question.claim.clone()),
        _ => Goal { claim: condition.clone(), ..never(question) },
    })
}

pub(super) fn finish(mut prover: Prover, answer: Answer, lemmas: &[Lemma], derivation: Derivation) -> Search<Solution> {
    let (theory, statement) = (prover.context.theory, prover.context.statement);
    let goal = theory.goal(statement, &answer)?;
    let claim = prover.by_logic(&theory.duties(&goal)?.hypothesis.implies(goal.claim.clone()), lemmas)?;
    // That the condition has a value everywhere may be an earlier statement.
    let finish = |prover: &mut Prover| prover.finish(&goal, std::slice::from_ref(&claim));
    let proof = match finish(&mut prover) {
        Err(reason @ GaveUp::Stuck(_)) => prover.recalling(&goal.claim, finish).map_err(|_| reason)?,
        proof => proof?,
    };
    Ok(Solution { answer, proof, derivation })
}
