//! Claims and terms with exp, ln, real powers and derivatives. The general prover knows the laws;
//! these rules choose what to compare, and tell it as a textbook would.

pub(crate) mod derivatives;
pub(crate) mod equations;
pub(crate) mod logarithms;
pub(crate) mod taylor;
pub(crate) mod values;

use crate::algebra::Poly;
use crate::kernel::{Answer, Atom, Goal, Limit};
use crate::logic::{Builtin, Domain, Formula, Relation, Term};
use crate::solver::tidy::minus_last;
use crate::solver::working::Derivation;
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// What one rule may spend, with its subgoals.
const STEPS: u64 = 12_000_000;

fn stuck() -> GaveUp {
    GaveUp::stuck("the laws of exponentials and logarithms do not apply")
}

/// Whether the goal has something that the laws of whole exponents do not cover.
fn is_analytic(goal: &Goal) -> bool {
    let is_real = |term: &Term| term.free_variables().iter().any(|name| goal.range.domain(name) == Some(Domain::Real));
    goal.claim.and(goal.range.formula()).contains(|term| match term {
        Term::Call(Builtin::E | Builtin::Exp | Builtin::Ln, _) => true,
        Term::Call(Builtin::Log, _) => is_real(term),
        Term::Pow(_, exponent) => is_real(exponent),
        _ => false,
    })
}

/// Whether the term changes by steps, so that a claim about it is likely to need an induction.
fn is_discrete(term: &Term) -> bool {
    matches!(term, Term::Series(_) | Term::Apply(_) | Term::Call(Builtin::Harmonic | Builtin::Factorial, _))
        && !term.free_variables().is_empty()
}

/// The term with sqrt(x)^2 as x, above and below its bar.
fn without_squared_roots(prover: &mut Prover, term: &Term) -> Search<Term> {
    let poly = prover.poly(term)?;
    let quotient = prover.quotient(&poly)?;
    let mut parts = [quotient.numerator.clone(), quotient.denominator.clone()];
    for part in &mut parts {
        for var in part.variables() {
            if let Atom::Call(Builtin::Sqrt, x) = prover.atom(var) {
                let terms = (0u32..).zip(part.coefficients_in(var));
                *part = terms.map(|(k, c)| c * x[0].pow(k / 2) * Poly::from(var).pow(k % 2)).sum();
            }
        }
    }
    let is_same = parts == [quotient.numerator, quotient.denominator];
    Ok(if is_same { term.clone() } else { prover.term(&parts[0]) / prover.term(&parts[1]) })
}

/// The hypotheses of a goal. A derivative that has no rule is the statement's fault.
fn hypotheses(context: Context, goal: &Goal) -> Search<Formula> {
    match context.theory.duties(goal).map_err(GaveUp::from) {
        Err(GaveUp::Limit(Limit::Derivative)) => Err(GaveUp::Invalid(
            "no rule of differentiation applies: a definition here has cases, a recurrence, or a function with no rule"
                .to_owned(),
        )),
        duties => Ok(duties?.hypothesis),
    }
}

/// Factored or multiplied out, whichever is shorter.
fn neat(prover: &mut Prover, term: &Term) -> Search<Term> {
    let term = &without_squared_roots(prover, term)?;
    let (tidy, expanded) = (minus_last(prover.tidy(term)?), minus_last(prover.expanded(term)?));
    let is_plain = !prover.poly(term).is_ok_and(|poly| prover.has_fraction(&poly));
    Ok(if is_plain && expanded.to_string().len() < tidy.to_string().len() { expanded } else { tidy })
}

fn holds(mut prover: Prover, goal: &Goal, lemma: Lemma, derivation: Derivation) -> Search<Solution> {
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

/// A claim that follows from the laws and the tangents, as it stands.
pub(crate) fn by_laws(context: Context, goal: &Goal) -> Search<Solution> {
    let whole = goal.claim.and(goal.range.formula());
    // A value that is given is best put in first.
    let is_given = |part: &Formula| matches!(part, Formula::Compare(Term::Variable(_), Relation::Eq, Term::Number(_)));
    if !is_analytic(goal) || whole.contains(is_discrete) || goal.range.conditions.iter().any(is_given) {
        return Err(stuck());
    }
    context.lend(STEPS, |context| {
        let mut prover = Prover::new(context);
        let argument = prover.argue(&context.theory.duties(goal)?.hypothesis, &goal.claim, &[])?;
        holds(prover, goal, argument.lemma, argument.working)
    })
}
