//! Refutes a claim with particular sequences, once the assumptions are proved of them.

use itertools::Itertools;

use super::examples::{self, Candidate};
use crate::kernel::{Answer, Axiom, Example, Goal, INDEX, Point, Proof, Theory};
use crate::logic::{Content, Formula, Name, Term};
use crate::solver::matching::atoms;
use crate::solver::samples::Sampler;
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

/// How many failing examples may turn out to have no proof that they meet the assumptions.
const MAX_UNCONFIRMED: usize = 3;
const TERMS_SHOWN: i64 = 5;

#[derive(Clone, Copy)]
pub(crate) enum Breadth {
    Brief,
    Thorough,
}

impl Breadth {
    pub(super) fn candidates(self) -> usize {
        match self {
            Self::Brief => 40,
            Self::Thorough => 600,
        }
    }

    fn points(self) -> usize {
        match self {
            Self::Brief => 6,
            Self::Thorough => 30,
        }
    }
}

pub(crate) fn refute(context: Context, goal: &Goal, breadth: Breadth) -> Search<Solution> {
    let (mut tested, mut unconfirmed) = (0, Vec::new());
    for Candidate { terms, problem } in examples::meeting(context, breadth) {
        let mut theory = Theory::new(&problem);
        theory.meter = context.theory.meter.clone();
        let mut sampler = Sampler::new(&theory, &goal.range, examples::STEPS);
        tested += 1;
        let count = breadth.points() * goal.range.variables.len().max(1);
        let Some(point) = &sampler.counterexample(&goal.claim, count) else { continue };
        let mut evaluator = sampler.evaluator;
        let mut first_terms = |name| {
            let values = (0..TERMS_SHOWN).map(|n| evaluator.value(&Term::apply(name, n), &Point::new()));
            values.map_while(Result::ok).map(|value| Term::from(&value)).join(", ")
        };
        let is_indexed = |name: &Name| context.theory.problem.sequences[name].is_indexed;
        let starts = terms.iter().map(|(name, term)| match is_indexed(name) {
            true => format!("{name}(0), {name}(1), ... = {}, ...", first_terms(name)),
            false => format!("{name} = {term}"),
        });
        let starts = starts.collect_vec();
        let place = point.iter().map(|(name, value)| Term::from(name).equals(value)).collect_vec();
        let Ok(proofs) =
            context.in_theory(&theory, |particular| confirm(context, particular.with_steps(context.steps / 10)))
        else {
            let place = if place.is_empty() { String::new() } else { format!(" at {}", place.iter().join(", ")) };
            unconfirmed.push(format!("it fails{place} for the candidate {}", starts.join(" and ")));
            if unconfirmed.len() == MAX_UNCONFIRMED {
                break;
            }
            continue;
        };
        let mut derivation = Vec::new();
        for ((name, term), start) in terms.iter().zip(starts) {
            let general = Term::apply(name, Term::variable(INDEX)).equals(term);
            derivation.push(Block::Paragraph(match is_indexed(name) {
                true => prose!["Take ", general, ", so that ", start],
                false => prose!["Take ", Term::constant(name).equals(term), "."],
            }));
        }
        let reading = match evaluator.truth(&goal.claim, point) {
            Err(failure) => prose![format!("is undefined: {failure}.")],
            Ok(_) => {
                let mut value = |side: &Term| evaluator.value(side, point).map_or(side.clone(), |x| (&x).into());
                prose!["says that ", goal.claim.map_terms(&mut value), ", which is false."]
            }
        };
        let opening = if proofs.len() > terms.len() { "Every assumption holds, but " } else { "Then " };
        let place = if place.is_empty() { prose![] } else { prose!["at ", Prose::list(place, "and"), " "] };
        derivation.push(Block::Paragraph(prose![opening, place, "the claim ", reading]));
        let at = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let answer = Answer::Fails { at, suggestions: Vec::new() };
        return Ok(Solution { answer, proof: Proof::Example(Example { terms, proofs }), derivation });
    }
    Err(GaveUp::Stuck(match (unconfirmed.first(), tested) {
        (Some(candidate), _) => {
            format!("{candidate}, but no proof was found that these terms go on to meet the assumptions")
        }
        (None, 0) => "no sequence was found that meets the assumptions".to_owned(),
        (None, 1) => "it holds at the first points of the one example tested".to_owned(),
        (None, _) => format!("it holds at the first points of the {tested} examples tested"),
    }))
}

/// Proves each of the kernel's demands in the theory with particular sequences.
fn confirm(context: Context, particular: Context) -> Search<Vec<Proof>> {
    let (theory, setting) = (context.theory, context.theory.setting(context.statement));
    let places = setting.sequences.iter().map(|_| None).chain(setting.assumptions.iter().map(Some));
    let prove = |(demand, place): (Goal, Option<&usize>)| {
        if demand.range.variables.is_empty() {
            return Ok(Proof::Evaluation);
        }
        let goal = match place.map(|&place| &theory.problem.statements[place].content) {
            Some(Ok(Content::Assume { claim, range })) => Goal { claim: claim.clone(), range: range.clone() },
            _ => demand.clone(),
        };
        let mut prover = Prover::new(particular);
        let claim: Formula = goal.claim.map_terms(&mut |term| prover.inline(term));
        prover.study(&goal.range.formula(), &claim)?;
        let calls = atoms(&claim).into_iter().filter(|atom| matches!(atom, Term::Apply(_)));
        let unfolded: Vec<_> = calls.map(|call| prover.axiom(Axiom::Unfold(call))).try_collect()?;
        prover.finish(&demand, &unfolded).or_else(|_| {
            let lemma = prover.subgoal(&goal)?.0;
            prover.finish(&demand, &[lemma])
        })
    };
    theory.demands(context.statement)?.into_iter().zip(places).map(prove).collect()
}
