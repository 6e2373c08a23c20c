//! Divisibility and congruences: by induction with the step written out, or by a table of remainders.

mod cases;
mod induction;
mod period;
mod remainders;
mod successor;
mod table;

use crate::algebra::Poly;
use crate::derivation::Derivation;
use crate::kernel::{Answer, Goal};
use crate::prover::board::Board;
use crate::prover::{Context, GaveUp, Lemma, Search, Solution};
use crate::syntax::{Builtin, Domain, Formula, Property, Relation, Term};

/// That the goal's hypothesis implies its claim, and why.
type Argument = (Lemma, Derivation);

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let has_integer = goal.range.variables.iter().any(|variable| variable.domain != Domain::Real);
    if !has_integer || !(speaks_of_remainders(&goal.claim) || denies_equation(&goal.claim)) {
        return Err(stuck());
    }
    let mut board = Board::new(context);
    let written_out =
        Goal { claim: goal.claim.map_terms(&mut |term| board.write_out(term)), range: goal.range.clone() };
    let (lemma, derivation) = argue(&mut board, &written_out)?;
    Ok(Solution { answer: Answer::Holds, proof: board.prover.finish(goal, &[lemma])?, derivation })
}

fn argue(board: &mut Board, goal: &Goal) -> Search<Argument> {
    induction::prove(board, goal).or_else(|_| cases::prove(board, goal))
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

fn has_integer_coefficients(poly: &Poly) -> bool {
    poly.terms().iter().all(|(_, c)| c.is_integer())
}

/// The claim that `divisor` divides `dividend`, however it is spelt.
#[derive(Clone)]
struct Multiple {
    divisor: Term,
    dividend: Term,
}

impl Multiple {
    fn of(formula: &Formula) -> Option<Self> {
        let (divisor, dividend) = match formula {
            Formula::Divides(divisor, dividend) => (divisor.clone(), dividend.clone()),
            Formula::Congruent { left, right, modulus } => (modulus.clone(), left - right),
            Formula::Is(x, Property::Even) => (2.into(), x.clone()),
            Formula::Is(x, Property::Odd) => (2.into(), x - 1),
            Formula::Is(Term::Div(dividend, divisor), Property::Integer) => ((**divisor).clone(), (**dividend).clone()),
            Formula::Is(x, Property::Integer) => (1.into(), x.clone()),
            _ => return None,
        };
        Some(Self { divisor, dividend })
    }

    fn formula(&self) -> Formula {
        Formula::Divides(self.divisor.clone(), self.dividend.clone())
    }
}
