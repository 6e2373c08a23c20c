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
use crate::solver::board::Board;
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, GaveUp, Lemma, Multiple, Search, Solution};

/// That the goal's hypothesis implies its claim, and why.
type Argument = (Lemma, Derivation);
type Method = fn(&mut Board, &Goal) -> Search<Argument>;

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let has_integer = goal.range.variables.iter().any(|variable| variable.domain != Domain::Real);
    if !has_integer || !(speaks_of_remainders(&goal.claim) || denies_equation(&goal.claim)) {
        return Err(stuck());
    }
    let mut board = Board::new(context);
    let written_out =
        Goal { claim: goal.claim.map_terms(&mut |term| board.write_out(term)), range: goal.range.clone() };
    if has_ordered_sides(&mut board, &written_out) {
        return Err(stuck());
    }
    let (lemma, derivation) = argue(&mut board, &written_out)?;
    Ok(Solution { answer: Answer::Holds, proof: board.prover.finish(goal, &[lemma])?, derivation })
}

/// With no induction: by a quotient, by the multiples that the range gives, or by the remainders of a polynomial.
pub(crate) fn routinely(context: Context, goal: &Goal) -> Search<Solution> {
    speaks_of_remainders(&goal.claim).then_some(()).ok_or_else(stuck)?;
    let mut board = Board::new(context);
    let by_table =
        |board: &mut Board| if is_polynomial(&goal.claim) { cases::prove(board, goal) } else { Err(stuck()) };
    let (lemma, derivation) = directly(&mut board, goal)
        .or_else(|_| by_table(&mut board))
        .or_else(|_| quotients::from_multiples(&mut board, goal))?;
    Ok(Solution { answer: Answer::Holds, proof: board.prover.finish(goal, &[lemma])?, derivation })
}

/// Where one side is plainly the greater, that is the better reason why they differ.
fn has_ordered_sides(board: &mut Board, goal: &Goal) -> bool {
    let Formula::Compare(left, Relation::Ne, right) = &goal.claim else { return false };
    let mut orders =
        [left.above(right), left.below(right)].into_iter().map(|order| goal.range.formula().implies(order));
    orders.any(|order| board.prover.with(Effort::cases(1), |prover| prover.prove(&order, &[])).is_ok())
}

fn argue(board: &mut Board, goal: &Goal) -> Search<Argument> {
    match &goal.claim {
        Formula::Implies(condition, claim) => supposing(board, goal, condition, claim, argue),
        Formula::Iff(a, b) => {
            let directions =
                [(a, b), (b, a)].map(|(condition, claim)| supposing(board, goal, condition, claim, directly));
            match directions {
                [Ok(forth), Ok(back)] => {
                    join(board, goal, [(prose!["From left to right."], forth), (prose!["From right to left."], back)])
                }
                _ => cases::prove(board, goal),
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
                Formula::Compare(..) => &[first, second],
                _ => &[newton::prove, directly, first, second, conjugates::prove, generalise::prove],
            };
            methods.iter().find_map(|method| method(board, goal).ok()).ok_or_else(stuck)
        }
    }
}

fn hypothesis(board: &mut Board, goal: &Goal) -> Search<Formula> {
    Ok(board.prover.context.theory.duties(goal)?.hypothesis.map_terms(&mut |term| board.write_out(term)))
}

/// The goal, from lemmas that leave little to do.
fn conclude(board: &mut Board, goal: &Goal, lemmas: &[Lemma]) -> Search<Lemma> {
    let statement = hypothesis(board, goal)?.implies(goal.claim.clone());
    board.prover.prove(&statement, lemmas)
}

fn join(board: &mut Board, goal: &Goal, parts: impl IntoIterator<Item = (Prose, Argument)>) -> Search<Argument> {
    let parts = parts.into_iter().map(|(title, (lemma, working))| (lemma, Block::section(title, working)));
    let (lemmas, derivation): (Vec<_>, _) = parts.unzip();
    Ok((conclude(board, goal, &lemmas)?, derivation))
}

fn supposing(board: &mut Board, goal: &Goal, condition: &Formula, claim: &Formula, method: Method) -> Search<Argument> {
    let mut range = goal.range.clone();
    range.conditions.push(condition.clone());
    let (lemma, mut derivation) = method(board, &Goal { claim: claim.clone(), range })?;
    derivation.insert(0, Block::Paragraph(prose!["Suppose that ", condition, "."]));
    let implication = Goal { claim: condition.implies(claim.clone()), range: goal.range.clone() };
    Ok((conclude(board, &implication, &[lemma])?, derivation))
}

/// From the definition of divisibility, with neither induction nor cases.
fn directly(board: &mut Board, goal: &Goal) -> Search<Argument> {
    let wanted = Multiple::proper(&goal.claim).ok_or_else(stuck)?;
    let given = hypothesis(board, goal)?;
    let known = Multiple::among(&given);
    let (lemma, derivation) = combination::by_scaling(board, &given, &known, &wanted)
        .or_else(|_| witness::outright(board, &given, &wanted))?;
    Ok((conclude(board, goal, &[lemma])?, derivation))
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
