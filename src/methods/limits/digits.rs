//! Decimals for limits, from their closed forms or from bounds for the remainders of series.

use itertools::Itertools;

use super::{End, Need, Study};
use crate::algebra::Number;
use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Operator, Rounded, Substitution, Term};
use crate::solver::enclosure::{Decided, Estimate};
use crate::solver::tail::Tail;
use crate::solver::working::Derivation;
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// The decimal places that are tried for a comparison, and beyond those asked for.
const PLACES: [u32; 3] = [3, 8, 20];
/// What the search for a closed form may spend.
const CLOSED_FORM_STEPS: u64 = 20_000_000;

/// An estimate for each limit in a formula.
struct Estimates {
    each: Vec<Estimate>,
    /// That the limits are defined.
    defined: Vec<Lemma>,
    working: Derivation,
}

fn limits_in(term: &Term, found: &mut Vec<Term>) {
    match term {
        Term::Analytic(sequence) if sequence.operator == Operator::Limit => found.push(term.clone()),
        _ => term.for_children(&mut |child| limits_in(child, found)),
    }
}

impl Estimates {
    fn new(prover: &mut Prover, formula: &Formula, places: u32) -> Search<Self> {
        let (mut limits, mut all) = (Vec::new(), Self { each: Vec::new(), defined: Vec::new(), working: Vec::new() });
        formula.for_terms(&mut |term| limits_in(&prover.inline(term), &mut limits));
        for limit in limits.into_iter().unique() {
            let Term::Analytic(sequence) = &limit else { continue };
            let ((tail, term), context) = (Tail::of(&Formula::Truth(true), sequence), prover.context);
            let found = context.lend(CLOSED_FORM_STEPS, |_| Study::new(prover, tail.clone()).told(&term, Need::Value));
            let mut study = Study::new(prover, tail);
            let (estimate, defined, working) = match found {
                Ok(found) => {
                    let End::Value(centre) = found.end else { return Err(GaveUp::Stuck(format!("{limit} diverges"))) };
                    let defined = vec![found.lemma.clone(), study.has_terms(&term)?];
                    (Estimate { limit, centre, radius: Number::zero(), lemma: found.lemma }, defined, found.working)
                }
                Err(reason) if sequence.series().is_none() => return Err(reason),
                Err(_) => study.estimate(&term, places).map_err(|reason| match reason {
                    GaveUp::Stuck(_) => GaveUp::Stuck(format!("no bound to {places} places was found for {limit}")),
                    other => other,
                })?,
            };
            all.each.push(estimate);
            all.defined.extend(defined);
            all.working.extend(working);
        }
        Ok(all)
    }
}

/// A term with limits in it, to so many digits.
pub(crate) fn digits(context: Context, rounded: &Rounded) -> Search<Solution> {
    let mut reason = GaveUp::Budget;
    for more in PLACES {
        let mut prover = Prover::new(context);
        let Estimates { each, defined, working } =
            Estimates::new(&mut prover, &rounded.term.integer(), rounded.places + more)?;
        match Decided::rounded(&mut prover, rounded, &each) {
            Ok((decided, value)) => {
                let solution = decided.answer(&mut prover, value, &defined)?;
                return Ok(Solution { derivation: [working, solution.derivation].concat(), ..solution });
            }
            Err(stuck) => reason = stuck,
        }
    }
    Err(reason)
}

/// A comparison with no variable, of limits that may have no closed form.
pub(crate) fn compare(context: Context, goal: &Goal) -> Search<Solution> {
    let mut reason = GaveUp::stuck("");
    let has_fate = goal.claim.all_literals().into_iter().any(|literal| literal.as_fated().is_some());
    for places in PLACES.into_iter().filter(|_| goal.range.variables.is_empty() && !has_fate) {
        let mut prover = Prover::new(context);
        let Estimates { each, defined, mut working } = Estimates::new(&mut prover, &goal.claim, places)?;
        let mut decided = match Decided::new(&mut prover, &goal.claim, &each, 0) {
            Ok(decided) => decided,
            Err(stuck) => {
                reason = stuck;
                continue;
            }
        };
        let (lemmas, bounds) = decided.establish(&mut prover, &defined)?;
        working.extend([bounds, decided.conclusion(&mut prover, &goal.claim, &lemmas)].concat());
        let at = Substitution::new();
        let (settled, answer) = match decided.truth {
            true => (goal.clone(), Answer::Holds),
            false => (context.theory.negation(goal, &at)?, Answer::Fails { at, suggestions: Vec::new() }),
        };
        return Ok(Solution { answer, proof: prover.finish(&settled, &lemmas)?, derivation: working });
    }
    Err(reason)
}
