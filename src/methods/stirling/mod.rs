//! Stirling numbers. `edges` has the columns and diagonals of the triangles, and `rows` their weighted rows.

mod edges;
mod rows;

use itertools::Itertools;

use crate::kernel::{Answer, Goal, Prop, is_closed_form};
use crate::logic::{Builtin, Formula, Range, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, link, prose};
use crate::solver::{Context, GaveUp, Lemma, Phase, Prover, Search, Solution, refute, unless_stuck};

/// Another way to write an atom, where the hypotheses hold.
struct Value {
    term: Term,
    lemma: Lemma,
    working: Derivation,
}

fn stuck() -> GaveUp {
    GaveUp::stuck("no formula is known for these Stirling numbers")
}

fn is_number(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Stirling1 | Builtin::Stirling2, _))
}

/// The atoms of a formula that have another value.
struct Rewriting {
    values: Vec<(Term, Term)>,
    lemmas: Vec<Lemma>,
    working: Derivation,
}

impl Rewriting {
    fn of(prover: &mut Prover, given: &Formula, formula: &Formula) -> Search<Self> {
        let has_plain_sum = |x: &Term| matches!(x, Term::Series(_)) && !x.contains(is_number);
        let (all, mut found) = (atoms(formula), Self { values: Vec::new(), lemmas: Vec::new(), working: Vec::new() });
        for atom in all.iter().filter(|atom| atom.contains(is_number)).unique() {
            let value = match atom {
                Term::Series(series) if series.body.contains(|x| matches!(x, Term::Series(_))) => {
                    rows::exchanged(prover, given, series).or_else(|_| rows::weighted(prover, given, series))
                }
                Term::Series(series) => rows::weighted(prover, given, series),
                Term::Call(kind, x) if is_number(atom) && !atom.free_variables().is_empty() => {
                    match edges::value(prover, given, *kind, x) {
                        Err(GaveUp::Stuck(_)) if *kind == Builtin::Stirling2 && all.iter().any(has_plain_sum) => {
                            rows::by_surjections(prover, given, x)
                        }
                        value => value,
                    }
                }
                _ => continue,
            };
            if let Some(Value { term, lemma, working }) = unless_stuck(value)? {
                found.values.push((atom.clone(), term));
                found.lemmas.push(lemma);
                found.working.extend(working);
            }
        }
        if found.values.is_empty() { Err(stuck()) } else { Ok(found) }
    }

    fn apply(&self, term: &Term) -> Term {
        match self.values.iter().find(|(atom, _)| atom == term) {
            Some((_, value)) => value.clone(),
            None if matches!(term, Term::Series(_)) => term.clone(),
            None => term.map_children(&mut |child| self.apply(child)),
        }
    }
}

/// Replaces the Stirling numbers of a claim, and passes on what is left.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    if !goal.claim.contains(is_number) || !refute::survives(context, goal) {
        return Err(stuck());
    }
    let (mut prover, given) = (Prover::new(context), context.theory.duties(goal)?.hypothesis);
    let found = Rewriting::of(&mut prover, &given, &goal.claim)?;
    let rest = goal.claim.map_terms(&mut |term| found.apply(term));
    let Rewriting { mut lemmas, mut working, .. } = found;
    if rest.contains(|part| matches!(part, Term::Series(_))) && prover.holds(&given, &rest) {
        lemmas.push(prover.establish(&given, &rest, &[])?);
    } else if prover.normaliser.prop(&rest)? != Prop::TRUE {
        let (lemma, why) = prover.solve(&given, &rest, Phase::Induct)?;
        working.push(Block::Paragraph(prose!["So it remains to show that ", &rest, "."]));
        working.extend(why);
        lemmas.push(lemma);
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &lemmas)?, derivation: working })
}

pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    if !term.contains(is_number) {
        return Err(stuck());
    }
    let (mut prover, given) = (Prover::new(context), range.formula());
    let found = Rewriting::of(&mut prover, &given, &term.integer())?;
    let closed = found.apply(term);
    if closed.contains(is_number) || !is_closed_form(&closed) {
        return Err(stuck());
    }
    let Rewriting { values, lemmas, mut working } = found;
    if values[0].0 != *term {
        working.push(Block::Paragraph(prose!["Put these together."]));
        working.push(prover.calculation(&given, term.clone(), vec![link(closed.clone())], &lemmas));
    }
    let answer = Answer::Equals(closed);
    let proof = prover.finish(&context.theory.goal(context.statement, &answer)?, &lemmas)?;
    Ok(Solution { answer, proof, derivation: working })
}
