//! Terms with an `if`, which arise where a range may be empty.

use super::bernoulli;
use super::polynomial::Summand;
use crate::algebra::{Number, Poly};
use crate::logic::{Conditional, Formula, Name, Relation, Term};
use crate::solver::{Prover, Search};

/// `term` as a choice between two terms, by its first `if` whose condition passes `test`.
pub(super) fn lift(term: &Term, test: impl Fn(&Formula) -> bool) -> Option<Conditional> {
    fn assume(term: &Term, condition: &Formula, holds: bool) -> Term {
        match term {
            Term::If(choice) if choice.condition == *condition => {
                assume(if holds { &choice.then } else { &choice.otherwise }, condition, holds)
            }
            _ => term.map_children(&mut |child| assume(child, condition, holds)),
        }
    }
    let mut found = None;
    term.walk(&mut |part| match part {
        Term::If(choice) if found.is_none() && test(&choice.condition) => found = Some(choice.condition.clone()),
        _ => {}
    });
    let condition = found?;
    Some(Conditional { then: assume(term, &condition, true), otherwise: assume(term, &condition, false), condition })
}

/// Polynomial pieces that meet at a whole value of the index are summed apart, and joined there.
pub(super) fn antidifference(prover: &mut Prover, term: &Term, index: &Name, n: &Name) -> Search<Option<Term>> {
    if let Some(summand) = Summand::read(prover, term, index, n)? {
        return Ok(Some(prover.factored(&bernoulli::sum(&summand))));
    }
    let Some(Conditional { condition, then, otherwise }) = lift(term, |condition| condition.mentions(index)) else {
        return Ok(None);
    };
    let Some(excess) = excess(prover, &condition)? else { return Ok(None) };
    let (last_below, below, above) = match &excess.coefficients_in(prover.variable(index))[..] {
        [rest, slope] if slope.to_i64() == Some(1) => (-rest - Poly::one(), otherwise, then),
        [rest, slope] if slope.to_i64() == Some(-1) => (rest.clone(), then, otherwise),
        _ => return Ok(None),
    };
    let joint = prover.term(&last_below);
    let mut piece = |term: &Term| match antidifference(prover, term, index, n)? {
        Some(function) => prover.tidy(&(&function - function.replace(n, &joint))).map(Some),
        None => Ok(None),
    };
    let pieces = piece(&above)?.zip(piece(&below)?);
    Ok(pieces.map(|(above, below)| Term::conditional(Term::from(n).at_least(joint), above, below)))
}

/// What is at least 0 exactly where a comparison of integers holds.
pub(super) fn excess(prover: &mut Prover, condition: &Formula) -> Search<Option<Poly>> {
    let Formula::Compare(left, relation, right) = condition else { return Ok(None) };
    let difference = prover.poly(left)? - prover.poly(right)?;
    Ok(match relation {
        Relation::Ge => Some(difference),
        Relation::Gt => Some(difference - Poly::one()),
        Relation::Le => Some(-difference),
        Relation::Lt => Some(-difference - Poly::one()),
        Relation::Eq | Relation::Ne => None,
    })
}

/// `excess >= 0` as a reader would put it: `n >= 4`, `n <= 11`, `b >= a - 1`.
pub(crate) fn non_negative(prover: &Prover, excess: &Poly) -> Formula {
    let constant = Poly::from(excess.constant_term());
    let varying = excess - &constant;
    let gains: Poly = varying.terms().iter().filter(|(_, c)| c.sign().is_gt()).cloned().collect();
    let losses = &gains - &varying;
    let unit = Number::from(varying.content());
    let limit = Poly::from((excess.constant_term() / &unit).floor());
    let reduced = |side: &Poly| side.scale(&unit.inverse());
    match varying.terms() {
        // A single product of variables is an integer, so its bound can be rounded.
        [_] if losses.is_zero() => prover.term(&reduced(&gains)).at_least(prover.term(&-limit)),
        [_] => prover.term(&reduced(&losses)).at_most(prover.term(&limit)),
        _ if gains.is_zero() => prover.term(&losses).at_most(prover.term(&constant)),
        _ => prover.term(&gains).at_least(prover.term(&losses) - Term::from(&excess.constant_term())),
    }
}
