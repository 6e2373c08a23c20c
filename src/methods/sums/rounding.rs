//! Compares a long sum of numbers with others by rounding each term down, which keeps the fractions short.

use itertools::Itertools;

use crate::kernel::{Answer, Axiom, Budget, Goal, Point};
use crate::logic::{Builtin, Fold, Formula, Relation, Series, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Prover, Search, Solution};

/// A shorter sum is added up exactly.
const SHORTEST: i64 = 1000;
/// To how many decimal places the sum is enclosed, in turn.
const PLACES: [u32; 2] = [10, 40];

fn stuck() -> GaveUp {
    GaveUp::stuck("rounding the terms of a long sum does not settle it")
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let is_order = |part: &Formula| matches!(part, Formula::Compare(_, relation, _) if *relation != Relation::Eq);
    if !goal.range.variables.is_empty() || !goal.claim.conjuncts().iter().all(is_order) {
        return Err(stuck());
    }
    let sums = atoms(&goal.claim).into_iter().filter(|atom| matches!(atom, Term::Series(_)));
    let Ok(Term::Series(series)) = sums.unique().exactly_one() else { return Err(stuck()) };
    let mut prover = Prover::new(context);
    let count = prover.poly(&(&series.high - &series.low + 1))?.to_i64();
    let count = count.filter(|&count| count >= SHORTEST && series.fold == Fold::Sum).ok_or_else(stuck)?;
    let (whole, always) = (Term::Series(series.clone()), Formula::Truth(true));
    let over = |body: Term| Series { body, ..(*series).clone() };
    for places in PLACES {
        let scale = Term::from(10).pow(Term::from(i64::from(places + count.ilog10() + 1)));
        let (rounded, ones) = (over(Term::call(Builtin::Floor, [&scale * &series.body])), over(1.into()));
        let value = context.evaluator(Budget::KERNEL / 2).value(&rounded.clone().into(), &Point::new());
        let value = Term::from(&value.map_err(|_| stuck())?);
        let (low, high) = (&value / &scale, prover.tidy(&(&value + count))? / &scale);
        let [at_low, at_high] =
            [&low, &high].map(|end| prover.truth(&goal.claim.map_terms(&mut |term| replaced(term, &whole, end))));
        match (at_low, at_high) {
            (Some(true), Some(true)) => {}
            (Some(false), Some(false)) | (None, _) => break,
            _ => continue,
        }
        let total = prover.axiom(Axiom::Evaluate(Term::from(rounded.clone()).equals(&value)))?;
        let parts = [(scale.clone(), (*series).clone()), ((-1).into(), rounded.clone()), ((-1).into(), ones.clone())];
        let lemmas = [
            prover.linear(&always, &parts[..2], &|x| x.at_least(0), &[])?,
            prover.linear(&always, &parts, &|x| x.at_most(0), &[])?,
            prover.axiom(Axiom::Evaluate(Term::from(ones).equals(count)))?,
            total.clone(),
        ];
        let enclosure = low.at_most(&whole).and(whole.at_most(&high));
        let enclosed = [prover.prove(&enclosure, &lemmas)?];
        let derivation = vec![
            Block::Paragraph(prose!["Multiply each term by ", &scale, ", round it down, and add up:"]),
            prover.display(&always, &total.formula, std::slice::from_ref(&total)),
            Block::Paragraph(prose!["Each of the ", Term::from(count), " terms has lost less than 1, so"]),
            prover.display(&always, &enclosure, &enclosed),
            Block::Paragraph(prose!["The claim holds for every number between these bounds."]),
        ];
        return Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &enclosed)?, derivation });
    }
    Err(stuck())
}

fn replaced(term: &Term, old: &Term, new: &Term) -> Term {
    if term == old { new.clone() } else { term.map_children(&mut |child| replaced(child, old, new)) }
}
