//! Corrections to a refuted claim. Each is a guess until a prover proves it.

use super::methods::{GENERAL_PROVER, SPECIAL_PROVERS};
use crate::kernel::{Answer, Goal, Suggestion};
use crate::prover::Context;
use crate::sums;
use crate::syntax::{Formula, Range, Relation, Term};

type Repair = fn(Context, &Formula, &Range) -> Option<Goal>;

const REPAIRS: &[Repair] = &[right_formula];

pub(super) fn suggestions(context: Context, claim: &Formula, range: &Range) -> Vec<Suggestion> {
    REPAIRS.iter().filter_map(|repair| prove(context, repair(context, claim, range)?)).collect()
}

fn prove(context: Context, goal: Goal) -> Option<Suggestion> {
    let mut solutions =
        SPECIAL_PROVERS.iter().chain([&GENERAL_PROVER]).filter_map(|prover| prover(context, &goal).ok());
    let proof = solutions.find(|solution| matches!(solution.answer, Answer::Holds))?.proof;
    Some(Suggestion { claim: goal.claim, range: goal.range, proof })
}

/// Keeps the side of an equation that is to be summed, and puts its closed form on the other.
fn right_formula(context: Context, claim: &Formula, range: &Range) -> Option<Goal> {
    let Formula::Compare(left, Relation::Eq, right) = claim else { return None };
    let is_open = |side: &Term| side.contains(|term| matches!(term, Term::Series(_) | Term::Apply(_)));
    // A built-in is already a closed form, and multiplying it out corrects nothing.
    if !is_open(left) && !is_open(right) && left.contains(|term| matches!(term, Term::Call(..))) {
        return None;
    }
    let closed_form = |side: &Term| sums::closed_form(context, side, range).ok().filter(|form| form != side);
    let claim = if is_open(right) && !is_open(left) {
        closed_form(right)?.equals(right)
    } else {
        left.equals(closed_form(left)?)
    };
    let mut range = range.clone();
    let used = Formula::all(range.conditions.iter().chain([&claim]).cloned()).free_variables();
    range.variables.retain(|variable| used.contains(&variable.name));
    Some(Goal { claim, range })
}
