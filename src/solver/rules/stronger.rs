//! A claim from a stronger one, which samples suggest is true and which is easier to prove.

use itertools::Itertools;

use super::normal_form::Difference;
use super::quantifiers::within_reach;
use super::terms::closed_form;
use super::{by_parts, by_way_of, inapplicable, to_show};
use crate::algebra::Rational;
use crate::kernel::{Goal, applied};
use crate::logic::{Formula, Property, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::working::prose;
use crate::solver::{Context, Prover, Search, Solution, Subject, refute};

/// What may go to showing a term defined, so that steps are left for trying every point.
const DEFINEDNESS_STEPS: u64 = 5_000_000;

/// What may go to an identity that no sample has suggested.
const UNSAMPLED_STEPS: u64 = 5_000_000;

/// Whether the samples leave a goal worth trying. Arbitrary sequences have none.
fn is_likely(context: Context, goal: &Goal) -> bool {
    let mut sampled = goal.clone();
    sampled.range.conditions = goal.range.conditions.iter().map(within_reach).collect();
    context.subject(goal) == Subject::Sequences || refute::survives(context, &sampled)
}

/// The first of the claims that is proved.
fn by_any(context: Context, goal: &Goal, claims: Vec<Formula>) -> Search<Solution> {
    let stronger = claims.into_iter().unique().filter(|claim| *claim != goal.claim).map(|claim| goal.with_claim(claim));
    let mut likely = stronger.filter(|stronger| is_likely(context, stronger));
    let found =
        likely.find_map(|stronger| by_way_of(context, goal, &stronger, prose!["In fact ", &stronger.claim, "."]).ok());
    found.ok_or_else(inapplicable)
}

/// Leaves out the variables that nothing speaks of, and the conditions, other than bounds, that are not needed.
pub(crate) fn fewer_conditions(context: Context, goal: &Goal) -> Search<Solution> {
    let is_bound = |condition: &Formula| {
        let mut comparisons = condition.comparisons().into_iter();
        comparisons.any(|(side, _, bound)| matches!(&side, Term::Variable(x) if goal.claim.mentions(x) && atoms(&bound.integer()).is_empty()))
    };
    let has_sequences = context.subject(goal) == Subject::Sequences;
    let is_kept = |condition: &Formula| is_bound(condition) || (has_sequences && !applied(condition).is_empty());
    let (kept, dropped): (Vec<_>, Vec<_>) =
        goal.range.conditions.iter().flat_map(Formula::conjuncts).partition(is_kept);
    let mut wider = goal.clone();
    let needed = goal.claim.and(Formula::all(kept.clone())).free_variables();
    wider.range.conditions = kept;
    wider.range.variables.retain(|variable| needed.contains(&variable.name));
    let is_same = dropped.is_empty() && wider.range.variables == goal.range.variables;
    if is_same || atoms(&goal.claim).is_empty() || !is_likely(context, &wider) {
        return Err(inapplicable());
    }
    let dropped = dropped.into_iter().filter(|x| !matches!(x, Formula::Is(_, Property::Integer))).collect_vec();
    let lead = prose!["The claim holds even without the condition that ", Formula::all(dropped.clone()), "."];
    by_way_of(context, goal, &wider, if dropped.is_empty() { prose![] } else { lead })
}

/// The inequality of a goal, as `difference` against 0, with the sign that slack has in its constant.
fn with_slack(goal: &Goal) -> Search<(Difference, Relation, Rational)> {
    let Formula::Compare(left, relation, right) = &goal.claim else { return Err(inapplicable()) };
    let difference = Difference::between(left, right);
    let sign = Rational::from(match relation {
        Relation::Gt | Relation::Ge => 1,
        Relation::Lt | Relation::Le => -1,
        Relation::Eq | Relation::Ne => 0,
    });
    let is_algebra = atoms(&goal.claim).is_empty() && !goal.range.formula().has_quantifier();
    let is_apt = !sign.is_zero() && !difference.constant.is_zero() && !is_algebra;
    is_apt.then_some((difference, *relation, sign)).ok_or_else(inapplicable)
}

/// An inequality whose sides differ by a constant is an identity at heart.
pub(crate) fn identity(context: Context, goal: &Goal) -> Search<Solution> {
    let (difference, _, sign) = with_slack(goal)?;
    if (&difference.constant * sign).sign().is_lt() {
        return Err(inapplicable());
    }
    let claims = vec![Difference { constant: 0.into(), ..difference }.compare(Relation::Eq)];
    match context.subject(goal) {
        Subject::Sequences => context.lend(UNSAMPLED_STEPS, |context| by_any(context, goal, claims)),
        _ => by_any(context, goal, claims),
    }
}

/// A loose bound may not carry its own induction, where the sharp one does.
pub(crate) fn sharper_bound(context: Context, goal: &Goal) -> Search<Solution> {
    let (difference, relation, sign) = with_slack(goal)?;
    let slack = &difference.constant * &sign;
    let weak = if sign.sign().is_gt() { Relation::Ge } else { Relation::Le };
    let tighter = [slack.floor(), 0.into()].into_iter().filter(|less| *less < slack);
    let claims = tighter.cartesian_product([Relation::Eq, weak.negated().reversed(), weak, relation]);
    let claims =
        claims.map(|(less, relation)| Difference { constant: less * &sign, ..difference.clone() }.compare(relation));
    by_any(context, goal, claims.collect())
}

/// Two terms differ because one is always the greater.
pub(crate) fn order(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, Relation::Ne, right) = &goal.claim else { return Err(inapplicable()) };
    by_any(context, goal, vec![left.above(right), left.below(right)])
}

/// A sum has the sign that each of its terms has.
pub(crate) fn termwise_sign(context: Context, goal: &Goal) -> Search<Solution> {
    let Formula::Compare(left, relation, right) = &goal.claim else { return Err(inapplicable()) };
    let (Term::Add(terms), Relation::Ge | Relation::Gt) = (left - right, relation) else { return Err(inapplicable()) };
    let likely = |claim: Formula| Some(goal.with_claim(claim)).filter(|part| refute::survives(context, part));
    let strict = terms.iter().position(|term| *relation == Relation::Gt && likely(term.above(0)).is_some());
    let parts = terms
        .iter()
        .enumerate()
        .map(|(place, term)| likely(if strict == Some(place) { term.above(0) } else { term.at_least(0) }).map(to_show));
    let parts = parts.collect::<Option<Vec<_>>>().filter(|_| *relation == Relation::Ge || strict.is_some());
    by_parts(context, goal, parts.ok_or_else(inapplicable)?)
}

/// A claim whose terms take a method of their own to be shown defined.
pub(crate) fn definedness(context: Context, goal: &Goal) -> Search<Solution> {
    let (duties, mut prover) = (context.theory.duties(goal)?, Prover::new(context));
    let mut open = Vec::new();
    for part in duties.defined.conjuncts().into_iter().unique() {
        let is_own = part.free_variables().iter().all(|name| goal.range.domain(name).is_some());
        if is_own
            && prover.truth(&part).is_none()
            && prover.briefly(&duties.hypothesis.implies(part.clone()), &[])?.is_none()
        {
            // The first way of being defined is the plain one, such as being whole where a fraction would do.
            let plain = if let Formula::Or(ways) = &part { ways.first().cloned() } else { None };
            open.push(plain.filter(|way| refute::survives(context, &goal.with_claim(way.clone()))).unwrap_or(part));
        }
    }
    if open.is_empty() || open.contains(&goal.claim) {
        return Err(inapplicable());
    }
    // A closed form shows at once that a sum is whole, or is not 0.
    if open.iter().any(|part| part.contains(|x| matches!(x, Term::Series(_))))
        && let Ok(solution) = closed_form(context, goal)
    {
        return Ok(solution);
    }
    for part in &open {
        context.lend(DEFINEDNESS_STEPS, |context| context.prove(&goal.with_claim(part.clone())))?;
    }
    let mut parts = open
        .iter()
        .map(|part| (prose!["It is defined, because ", part, "."], goal.with_claim(part.clone())))
        .collect_vec();
    parts.push((prose!["The claim itself."], goal.clone().supposing(&Formula::all(open))));
    by_parts(context, goal, parts)
}
