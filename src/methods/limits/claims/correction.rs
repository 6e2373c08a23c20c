//! Corrections to a refuted claim about a limit: the right value or fate, or the range that works.

use super::super::{End, Need};
use super::Reduction;
use super::cases::{closed_form, limits, ratio, root};
use crate::kernel::{Goal, Suggestion};
use crate::logic::{Builtin, Domain, Fate, Formula, Name, Operator, Relation, Substitution, Term};
use crate::solver::{Context, Prover, refute};

/// What the search for a correction may spend, and each guess.
const STEPS: u64 = 60_000_000;
const GUESS_STEPS: u64 = 15_000_000;

/// A `derive` is refuted as the claim that its term equals itself.
pub(crate) fn correction(context: Context, goal: &Goal, at: &Substitution) -> Option<Suggestion> {
    let is_derive = matches!(&goal.claim, Formula::Compare(left, Relation::Eq, right) if left == right);
    context.silent().lend(STEPS, |context| {
        let proved = |guess: Goal| {
            let proof = context.lend(GUESS_STEPS, |context| context.prove(&guess)).ok()?.proof;
            Some(Suggestion { claim: guess.claim, range: guess.range, proof })
        };
        let revalued = |goal: &Goal| {
            let claim = context.lend(GUESS_STEPS, |context| truth(context, goal))?;
            (claim != goal.claim).then(|| proved(goal.with_claim(claim)))?
        };
        revalued(goal).or_else(|| {
            narrower(context, goal, at).into_iter().find_map(|narrow| {
                let kept = (!is_derive).then(|| proved(narrow.clone())).flatten();
                kept.or_else(|| goal.claim.as_fated().is_none().then(|| revalued(&narrow))?)
            })
        })
    })
}

/// What is true of the subject of the claim.
fn truth(context: Context, goal: &Goal) -> Option<Formula> {
    let subject = match &goal.claim {
        Formula::Compare(left, _, right) => {
            [left, right].into_iter().find(|x| context.theory.has_limit(&x.integer()))?
        }
        _ => return None,
    };
    let mut prover = Prover::new(context);
    let mut reduction = Reduction::new(&mut prover, goal.range.formula());
    let found = match subject {
        Term::Analytic(sequence) if subject.is_limit() => {
            let end = reduction.study(sequence, Need::Value).or_else(|_| reduction.study(sequence, Need::Convergence));
            end.ok().map(|end| match end {
                End::Value(value) => sequence.with(Operator::Limit).equals(value),
                End::Fate(Fate::Oscillates) | End::Diverges => !sequence.has(Fate::Converges),
                End::Fate(fate) => sequence.has(fate),
            })
        }
        _ => reduction.value(subject).ok().map(|value| subject.equals(value)),
    };
    let is_number = goal.claim.as_fated().is_none();
    found.or_else(|| Some(subject.equals(is_number.then(|| closed_form(context, subject, &goal.range).ok())??)))
}

/// Smaller ranges that leave out the point: where a geometric factor shrinks, and past the usual thresholds.
fn narrower(context: Context, goal: &Goal, at: &Substitution) -> Vec<Goal> {
    let (mut prover, mut guesses) = (Prover::new(context), Vec::new());
    for limit in limits(&prover, goal) {
        let ratio = prover.tidy(&ratio(&limit)).unwrap_or(1.into());
        let parameters = Vec::from_iter(ratio.free_variables().iter().cloned());
        match &parameters[..] {
            [] => {}
            [x] if let Some(guess) = interval(&mut prover, goal, &ratio, x) => guesses.push(guess),
            _ => guesses.push(goal.clone().supposing(&Term::call(Builtin::Abs, [ratio]).below(1))),
        }
        for name in Term::from(limit).free_variables().iter().filter(|name| goal.range.domain(name).is_some()) {
            let x = Term::from(name);
            guesses.extend([x.above(0), x.above(1), x.below(0), x.below(-1)].map(|x| goal.clone().supposing(&x)));
        }
    }
    guesses.retain(|guess| {
        prover.truth(&guess.range.formula().substitute(at)) == Some(false)
            && !refute::seems_empty(context, &guess.range)
    });
    for range in guesses.iter_mut().map(|guess| &mut guess.range) {
        let mut place = 0;
        while place < range.conditions.len() {
            let condition = range.conditions.remove(place);
            if !prover.holds(&range.formula(), &condition) {
                range.conditions.insert(place, condition);
                place += 1;
            }
        }
    }
    guesses
}

/// The goal where a ratio that is linear in x lies between -1 and 1, with each end at which the claim holds.
fn interval(prover: &mut Prover, goal: &Goal, ratio: &Term, name: &Name) -> Option<Goal> {
    let (first, second) = (root(prover, ratio, name, &(-1).into())?, root(prover, ratio, name, &1.into())?);
    let is_centred = first == -second.clone();
    let [low, high] = if first < second { [first, second] } else { [second, first] }.map(Term::from);
    let (x, mut wide) = (Term::from(name), goal.clone());
    wide.range.variables.iter_mut().filter(|own| own.name == *name).for_each(|own| own.domain = Domain::Real);
    let [below, above] = [&low, &high].map(|end| {
        let there = wide.clone().supposing(&x.equals(end));
        let holds = prover.context.lend(GUESS_STEPS, |context| super::prove(context.as_subgoal(), &there)).is_ok();
        if holds && !refute::seems_empty(prover.context, &there.range) { Relation::Le } else { Relation::Lt }
    });
    wide.range.conditions = wide.range.conditions.iter().flat_map(Formula::conjuncts).collect();
    Some(wide.supposing(&match is_centred && below == above {
        true => Term::call(Builtin::Abs, [x]).compare(above, high),
        false => low.compare(below, &x).and(x.compare(above, high)),
    }))
}
