//! Divisibility and congruences: by induction with the step written out, or by a table of remainders.

mod cases;
mod combination;
mod conjugates;
mod generalise;
mod induction;
mod newton;
mod period;
mod quotients;
mod remainders;
mod successor;
mod table;
#[cfg(test)]
mod tests;
mod witness;

use crate::algebra::{Monomial, Poly};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Domain, Formula, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Multiple, Prover, Search, Solution};

/// What may be spent on showing that sides differ because one is the greater.
const ORDER_STEPS: u64 = 5_000_000;

/// That the goal's hypothesis implies its claim, and why.
type Argument = (Lemma, Derivation);
type Method = fn(&mut Prover, &Goal) -> Search<Argument>;

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let has_integer = goal.range.variables.iter().any(|variable| variable.domain != Domain::Real);
    if !has_integer || !(speaks_of_remainders(&goal.claim) || denies_equation(&goal.claim)) {
        return Err(stuck());
    }
    let mut prover = Prover::new(context);
    let written_out =
        Goal { claim: goal.claim.map_terms(&mut |term| prover.write_out(term)), range: goal.range.clone() };
    if has_ordered_sides(&mut prover, &written_out) {
        return Err(stuck());
    }
    let by_order = || context.lend(ORDER_STEPS, |context| crate::solver::rules::stronger::order(context, goal));
    if !is_polynomial(&written_out.claim)
        && let Ok(solution) = by_order()
    {
        return Ok(solution);
    }
    let (lemma, derivation) = argue(&mut prover, &written_out)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

pub(crate) fn by_induction(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let written_out = goal.with_claim(goal.claim.map_terms(&mut |term| prover.write_out(term)));
    let (lemma, derivation) = induction::prove(&mut prover, &written_out)?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// With no induction: by a quotient, by the multiples that the range gives, or by the remainders of a polynomial.
pub(crate) fn routinely(context: Context, goal: &Goal) -> Search<Solution> {
    speaks_of_remainders(&goal.claim).then_some(()).ok_or_else(stuck)?;
    let mut prover = Prover::new(context);
    let by_table =
        |prover: &mut Prover| if is_polynomial(&goal.claim) { cases::prove(prover, goal) } else { Err(stuck()) };
    let (lemma, derivation) = directly(&mut prover, goal)
        .or_else(|_| by_table(&mut prover))
        .or_else(|_| quotients::from_multiples(&mut prover, goal))?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// A remainder that is to follow from given ones, or that is given by cases. Algebra would speak of floors.
pub(crate) fn from_remainders(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let inlined = goal.with_claim(goal.claim.map_terms(&mut |term| prover.write_out(term)));
    let is_mod = |term: &Term| matches!(term, Term::Call(Builtin::Mod, _));
    let is_piecewise = inlined.claim.contains(|term| matches!(term, Term::If(_)) && term.contains(is_mod));
    let is_given = goal.range.formula().contains(is_mod) && is_polynomial(&inlined.claim);
    if !speaks_of_remainders(&inlined.claim) || !(is_given || is_piecewise) {
        return Err(stuck());
    }
    let (lemma, derivation) = directly(&mut prover, &inlined).or_else(|_| cases::prove(&mut prover, &inlined))?;
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// Where one side is plainly the greater, that is the better reason why they differ.
fn has_ordered_sides(prover: &mut Prover, goal: &Goal) -> bool {
    let Formula::Compare(left, Relation::Ne, right) = &goal.claim else { return false };
    let mut orders =
        [left.above(right), left.below(right)].into_iter().map(|order| goal.range.formula().implies(order));
    orders.any(|order| prover.with(Effort::cases(1), |prover| prover.prove(&order, &[])).is_ok())
}

fn argue(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    match &goal.claim {
        Formula::Implies(condition, claim) => supposing(prover, goal, condition, claim, argue),
        Formula::Iff(a, b) => {
            let directions =
                [(a, b), (b, a)].map(|(condition, claim)| supposing(prover, goal, condition, claim, directly));
            match directions {
                [Ok(forth), Ok(back)] => {
                    join(prover, goal, [(prose!["From left to right."], forth), (prose!["From right to left."], back)])
                }
                _ => cases::prove(prover, goal),
            }
        }
        claim => {
            // Induction on a polynomial reads well only in one variable that takes every value.
            let is_restricted = goal.range.conditions.iter().any(speaks_of_remainders);
            let prefers_table = is_polynomial(claim) && (is_restricted || claim.free_variables().len() > 1);
            let [first, second]: [Method; 2] =
                if prefers_table { [cases::prove, induction::prove] } else { [induction::prove, cases::prove] };
            // Only these say how they read `x mod m = r`.
            let methods: &[Method] = match claim {
                Formula::Compare(..) => &[directly, first, second],
                _ => &[newton::prove, directly, first, second, conjugates::prove, generalise::prove],
            };
            methods.iter().find_map(|method| method(prover, goal).ok()).ok_or_else(stuck)
        }
    }
}

fn hypothesis(prover: &mut Prover, goal: &Goal) -> Search<Formula> {
    Ok(prover.context.theory.duties(goal)?.hypothesis.map_terms(&mut |term| prover.write_out(term)))
}

/// The goal, from lemmas that leave little to do.
fn conclude(prover: &mut Prover, goal: &Goal, lemmas: &[Lemma]) -> Search<Lemma> {
    let statement = hypothesis(prover, goal)?.implies(goal.claim.clone());
    prover.prove(&statement, lemmas)
}

fn join(prover: &mut Prover, goal: &Goal, parts: impl IntoIterator<Item = (Prose, Argument)>) -> Search<Argument> {
    let parts = parts.into_iter().map(|(title, (lemma, working))| (lemma, Block::section(title, working)));
    let (lemmas, derivation): (Vec<_>, _) = parts.unzip();
    Ok((conclude(prover, goal, &lemmas)?, derivation))
}

fn supposing(
    prover: &mut Prover,
    goal: &Goal,
    condition: &Formula,
    claim: &Formula,
    method: Method,
) -> Search<Argument> {
    let mut range = goal.range.clone();
    range.conditions.push(condition.clone());
    let (lemma, mut derivation) = method(prover, &Goal { claim: claim.clone(), range })?;
    derivation.insert(0, Block::Paragraph(prose!["Suppose that ", condition, "."]));
    let implication = Goal { claim: condition.implies(claim.clone()), range: goal.range.clone() };
    Ok((conclude(prover, &implication, &[lemma])?, derivation))
}

/// From the definition of divisibility, with neither induction nor cases.
fn directly(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let wanted = Multiple::proper(&goal.claim).ok_or_else(stuck)?;
    let given = hypothesis(prover, goal)?;
    let known = Multiple::among(&given);
    if let Formula::Compare(Term::Call(_, parts), _, remainder) = &goal.claim {
        let division = witness::outright(prover, &given, &wanted, Some([&parts[0], remainder]));
        let (lemma, derivation) = division.or_else(|_| {
            let (lemma, mut derivation) = combination::by_scaling(prover, &given, &known, &wanted)?;
            derivation.push(Block::Paragraph(prose!["So ", &parts[0], " leaves the remainder ", remainder, "."]));
            Search::Ok((lemma, derivation))
        })?;
        let lemmas = Vec::from_iter(prover.remainder(&goal.claim)?.into_iter().chain([lemma]));
        return Ok((prover.conjoin(&given.implies(goal.claim.clone()), &lemmas)?, derivation));
    }
    let (lemma, derivation) = combination::by_scaling(prover, &given, &known, &wanted)
        .or_else(|_| witness::outright(prover, &given, &wanted, None))?;
    Ok((conclude(prover, goal, &[lemma])?, derivation))
}

fn quotient(poly: &Poly, divisor: &Poly) -> Option<Poly> {
    (!divisor.is_zero()).then(|| poly.divide(divisor))?.filter(has_integer_coefficients)
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("remainders do not settle it".to_owned())
}

fn speaks_of_remainders(formula: &Formula) -> bool {
    formula.contains(|term| matches!(term, Term::Call(Builtin::Mod, _)))
        || formula.literals().into_iter().any(|literal| Multiple::of(literal).is_some())
}

fn denies_equation(formula: &Formula) -> bool {
    match formula {
        Formula::Compare(_, Relation::Ne, _) => true,
        Formula::Not(inner) => matches!(**inner, Formula::Compare(_, Relation::Eq, _)),
        _ => false,
    }
}

fn is_polynomial(formula: &Formula) -> bool {
    atoms(formula).iter().all(|atom| matches!(atom, Term::Call(Builtin::Mod, _)))
}

/// Whether `poly` stays short when each of its variables is replaced by a sum of two terms.
fn is_tractable(poly: &Poly) -> bool {
    const MAX_TERMS: f64 = 20_000.0;
    let size = |monomial: &Monomial| monomial.powers().iter().map(|&(_, k)| f64::from(k + 1)).product::<f64>();
    poly.terms().iter().map(|(monomial, _)| size(monomial)).sum::<f64>() <= MAX_TERMS
}

fn has_integer_coefficients(poly: &Poly) -> bool {
    poly.terms().iter().all(|(_, c)| c.is_integer())
}
