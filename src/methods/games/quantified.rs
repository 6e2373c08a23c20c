//! A claim that has a game beneath a quantifier comes, by the game's proved solution, to one about numbers.

use itertools::Itertools;

use super::claim::{Mention, mentions, solutions, strategies};
use super::grundy;
use super::oracle::Oracle;
use super::specialise::{losing_at, simplified};
use crate::kernel::{Answer, Goal};
use crate::logic::{Content, Formula, Outcome, Quantified, Range, Term, Variable, fresh_name};
use crate::solver::rules::quantifiers;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// A goal with no game in it, and lemmas by which it says the same as the one that had.
pub(crate) struct Reduced<'t> {
    pub prover: Prover<'t>,
    pub goal: Goal,
    pub lemmas: Vec<Lemma>,
    pub working: Derivation,
}

pub(crate) fn without_games<'t>(context: Context<'t>, goal: &Goal) -> Search<Reduced<'t>> {
    let (whole, mentions) = (goal.claim.and(goal.range.formula()), mentions(goal));
    if mentions.is_empty() || !whole.has_quantifier() || grundy::applies(context, &whole) {
        return Err(GaveUp::stuck("no outcome of one position stands beside a quantifier"));
    }
    let mut oracle = Oracle::new(context);
    for game in mentions.iter().map(|Mention { game, .. }| game).unique() {
        let positions = mentions.iter().filter(|mention| mention.game == *game).map(|mention| &mention.position[..]);
        oracle.study(game, &positions.collect_vec())?;
        oracle.obstacle(game).map_or(Ok(()), |obstacle| Err(GaveUp::Stuck(obstacle)))?;
    }
    let mut working = strategies(&mut oracle);
    let (mut range, mut lemmas) = (Range { conditions: Vec::new(), ..goal.range.clone() }, Vec::new());
    for condition in &goal.range.conditions {
        range.conditions.push(oracle.in_numbers(&range.formula(), condition, &mut lemmas)?);
    }
    let claim = oracle.in_numbers(&range.formula(), &goal.claim, &mut lemmas)?;
    let changed = Formula::all(range.conditions.iter().filter(|x| !goal.range.conditions.contains(x)).cloned());
    let is_asked = matches!(context.theory.problem.statements[context.statement].content, Ok(Content::Find { .. }));
    let (what, shown) =
        if is_asked { ("condition", changed.and(claim.clone())) } else { ("claim", changed.implies(claim.clone())) };
    working.push(Block::Paragraph(prose!["So ", solutions(&oracle, &mentions), ", and the ", what, " comes to this:"]));
    working.push(Block::Aim(shown));
    Ok(Reduced { prover: oracle.prover, goal: Goal { claim, range }, lemmas, working })
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let Reduced { mut prover, goal: plain, mut lemmas, working } = without_games(context, goal)?;
    let (lemma, rest) = prover.subgoal(&plain)?;
    lemmas.push(lemma);
    let last = prover.by_logic(&context.theory.duties(goal)?.formula(), &lemmas)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.write_up(&last), derivation: [working, rest].concat() })
}

/// Fails where the claim about numbers does.
pub(crate) fn refute(context: Context, goal: &Goal) -> Search<Solution> {
    let Reduced { mut prover, goal: plain, lemmas, working } = without_games(context, goal)?;
    let Solution { answer, proof, derivation } = quantifiers::refute(context, &plain)?;
    let at = answer.point().ok_or_else(|| GaveUp::stuck("no point was found"))?;
    let mut lemmas: Vec<_> = lemmas.iter().map(|lemma| prover.instance(lemma, at)).try_collect()?;
    lemmas.push(prover.import(&context.theory.negation(&plain, at)?, proof)?);
    let last = prover.by_logic(&context.theory.duties(&context.theory.negation(goal, at)?)?.formula(), &lemmas)?;
    Ok(Solution { proof: prover.write_up(&last), answer, derivation: [working, derivation].concat() })
}

impl Oracle<'_> {
    /// A formula with no game that, wherever `given` holds, is defined and true just if this one is.
    fn in_numbers(&mut self, given: &Formula, formula: &Formula, lemmas: &mut Vec<Lemma>) -> Search<Formula> {
        let is_plain = |part: &Formula| part.positions().is_empty();
        match formula {
            _ if is_plain(formula) => Ok(formula.clone()),
            Formula::Implies(guard, rest) if is_plain(guard) => {
                Ok(guard.implies(self.in_numbers(&given.and((**guard).clone()), rest, lemmas)?))
            }
            Formula::And(parts) => parts.iter().try_fold(Formula::Truth(true), |before, part| {
                Ok(before.and(self.in_numbers(&given.and(before.clone()), part, lemmas)?))
            }),
            _ => {
                // An outcome is undefined off the positions, where its condition would not be.
                let domain = self.replaced(given, &self.context().theory.domain(formula)?, lemmas)?;
                let mut needed = Vec::new();
                for part in domain.conjuncts() {
                    match self.prover.briefly(&given.implies(part.clone()), &[])? {
                        Some(lemma) => lemmas.push(lemma),
                        None => needed.push(part),
                    }
                }
                Ok(Formula::all(needed.into_iter().unique()).and(self.replaced(given, formula, lemmas)?))
            }
        }
    }

    fn replaced(&mut self, given: &Formula, formula: &Formula, lemmas: &mut Vec<Lemma>) -> Search<Formula> {
        let mut changes = Vec::new();
        for literal in formula.literals().into_iter().unique() {
            let new = match literal {
                Formula::Outcome { game, position, outcome } if let Some(losing) = losing_at(self, game, position) => {
                    lemmas.extend(self.verdict_at(game, position)?);
                    let losing = self.pruned(given, &losing, lemmas);
                    if *outcome == Outcome::Losing { losing } else { !losing }
                }
                Formula::Quantified(bound) if !literal.positions().is_empty() => self.beneath(given, bound, lemmas)?,
                _ => continue,
            };
            changes.push((literal, new));
        }
        let changed = |old: &Formula| changes.iter().find(|(x, _)| *x == old).map_or(old, |(_, new)| new).clone();
        Ok(formula.map_literals(&mut |literal| changed(literal)))
    }

    /// The condition without the parts that `given` decides.
    fn pruned(&mut self, given: &Formula, condition: &Formula, lemmas: &mut Vec<Lemma>) -> Formula {
        let decided = condition.map_literals(&mut |literal| {
            let found = [(true, literal.clone()), (false, !literal.clone())]
                .into_iter()
                .find_map(|(truth, fact)| Some((truth, self.prover.briefly(&given.implies(fact), &[]).ok()??)));
            let Some((truth, lemma)) = found else { return literal.clone() };
            lemmas.push(lemma);
            Formula::Truth(truth)
        });
        simplified(&decided, &mut self.evaluator())
    }

    /// The same quantifier over a body in numbers. A witness of either is a witness of the other.
    fn beneath(&mut self, given: &Formula, old: &Quantified, lemmas: &mut Vec<Lemma>) -> Search<Formula> {
        let name = fresh_name(&old.variable.name, &given.and(old.witnessed()).free_variables());
        let (variable, letter) = (Variable { name: name.clone(), ..old.variable }, Term::from(&name));
        let mut inner = Vec::new();
        let body = self.in_numbers(&given.and(variable.formula()), &old.at(&letter), &mut inner)?;
        let new = Quantified { variable, body, ..*old };
        for (from, to) in [(old, &new), (&new, old)] {
            let (supposed, conclusion) = (self.context().theory.witness(from, &letter)?, given.implies(to.witnessed()));
            let known = [&inner[..], &[self.prover.witness(to, &letter)?]].concat();
            let premise = self.prover.by_logic(&supposed.implies(conclusion.clone()), &known)?;
            lemmas.push(self.prover.obtain(from, &name, &conclusion, &premise)?);
        }
        Ok(new.over(new.body.clone()))
    }
}
