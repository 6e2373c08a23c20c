//! Primes and valuations: Fermat's theorem, Legendre's formula, lifting the exponent, and divisibility prime by prime.

mod claims;
mod compute;
mod conditions;
mod expand;
mod explain;
mod factorials;
mod hypotheses;
mod large;
mod lifting;
mod multiples;
mod perfect_powers;
mod read;
#[cfg(test)]
mod tests;

pub(crate) use compute::compute;
use hypotheses::Hypotheses;
use itertools::Itertools;
pub(crate) use large::at_a_large_exponent;
pub(crate) use lifting::misused_lifting;
pub(crate) use perfect_powers::by_a_simple_factor;

use super::prime_factors;
use crate::algebra::Poly;
use crate::kernel::{Answer, Goal, Proof};
use crate::logic::{Builtin, Domain, Formula, Property, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Multiple, Prover, Search, Solution, is_number_theory};

/// What the search for one claim may spend.
const STEPS: u64 = 30_000_000;

/// A claim that speaks of primes, valuations or common divisors.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    if !speaks_of_primes(&goal.claim.and(goal.range.formula())) {
        return Err(stuck());
    }
    let found = by_small_divisors(context, goal).or_else(|| by_denial(context, goal));
    found.or_else(|| argue(context, goal)).ok_or_else(stuck)
}

/// Conditions conflict if the last is an equation whose sides the others keep apart.
fn by_denial(context: Context, goal: &Goal) -> Option<Solution> {
    let mut range = (goal.claim == Formula::Truth(false)).then(|| goal.range.clone())?;
    let equation = range.conditions.pop().filter(|last| matches!(last, Formula::Compare(_, Relation::Eq, _)))?;
    let (denial, mut prover) = (Goal { claim: !equation, range }, Prover::new(context));
    let Solution { answer, proof, derivation } = argue(context, &denial)?;
    let lemma = prover.import(&denial, proof).ok()?;
    let last = prover.by_logic(&context.theory.duties(goal).ok()?.formula(), &[lemma]).ok()?;
    Some(Solution { answer, proof: prover.write_up(&last), derivation })
}

/// A claim that names no prime, but may yet be settled at one.
pub(crate) fn at_unnamed_prime(context: Context, goal: &Goal) -> Search<Solution> {
    let is_whole = goal.range.variables.iter().all(|variable| variable.domain != Domain::Real);
    let is_apt = |literal: &Formula| {
        Multiple::proper(literal).is_some()
            || matches!(literal, Formula::Compare(_, Relation::Ne, _) | Formula::Is(_, Property::Square))
    };
    let is_new = !speaks_of_primes(&goal.claim.and(goal.range.formula()));
    (is_whole && is_new && goal.claim.literals().into_iter().any(is_apt))
        .then(|| argue(context, goal))
        .flatten()
        .ok_or_else(stuck)
}

/// That `given` implies a link of a written proof.
pub(crate) fn link(prover: &mut Prover, given: &Formula, claim: &Formula) -> Option<Lemma> {
    let whole = given.and(claim.clone()).map_terms(&mut |term| prover.inline(term));
    let has_letter_as_divisor = Multiple::proper(claim).is_some_and(|x| x.divisor.as_rational().is_none());
    let is_about_a_divisor = matches!(claim, Formula::Is(_, Property::Odd)) && is_number_theory(given);
    (speaks_of_primes(&whole) || has_letter_as_divisor || is_about_a_divisor).then_some(())?;
    let claim = claim.map_terms(&mut |term| prover.inline(term));
    let mut hypotheses = Hypotheses::new(prover, given)?;
    hypotheses.settle(&claim).or_else(|| hypotheses.defined(&claim, &claim))
}

fn argue(context: Context, goal: &Goal) -> Option<Solution> {
    let mut prover = Prover::new(context.with_steps(STEPS));
    let hypotheses = Hypotheses::new(&mut prover, &context.theory.duties(goal).ok()?.hypothesis)?;
    let (proof, derivation) = conclude(hypotheses, goal)?;
    Some(Solution { answer: Answer::Holds, proof, derivation })
}

fn conclude(mut hypotheses: Hypotheses, goal: &Goal) -> Option<(Proof, Derivation)> {
    let duties = hypotheses.prover.context.theory.duties(goal).ok()?;
    let [claim, defined] =
        [&duties.claim, &duties.defined].map(|x| x.map_terms(&mut |term| hypotheses.prover.inline(term)));
    let lemmas = [hypotheses.settle(&claim)?, hypotheses.defined(&defined, &claim)?];
    let last = hypotheses.prover.conjoin(&duties.formula(), &lemmas).ok()?;
    let derivation = hypotheses.derivation(&goal.claim, &lemmas);
    Some((hypotheses.prover.write_up(&last), derivation))
}

/// For a claim modulo a number, a prime is only something that smaller primes do not divide.
fn by_small_divisors(context: Context, goal: &Goal) -> Option<Solution> {
    let moduli =
        goal.claim.literals().into_iter().map(|literal| Multiple::proper(literal)?.divisor.as_rational()?.to_i64());
    let moduli = moduli.collect::<Option<Vec<_>>>().filter(|moduli| moduli.iter().all(|m| *m < 1 << 31))?;
    let mut prover = Prover::new(context.with_steps(STEPS));
    let duties = context.theory.duties(goal).ok()?;
    let mut hypotheses = Hypotheses::new(&mut prover, &duties.hypothesis)?;
    let pairs = moduli.into_iter().flat_map(prime_factors).unique().cartesian_product(hypotheses.primes());
    let denials =
        pairs.map(|(q, p)| !Formula::Divides(q.into(), p)).filter(|x| hypotheses.holds(x).is_some()).collect_vec();
    let mut range = goal.range.clone();
    range.conditions = range.conditions.iter().flat_map(Formula::conjuncts).filter(|x| !speaks_of_primes(x)).collect();
    range.conditions.extend((!denials.is_empty()).then(|| denials.clone())?);
    let wider = Goal { claim: goal.claim.clone(), range };
    let Solution { proof, mut derivation, .. } =
        crate::methods::number_theory::divisibility::prove(context, &wider).ok()?;
    let lemmas =
        [hypotheses.holds(&context.theory.duties(&wider).ok()?.hypothesis)?, prover.import(&wider, proof).ok()?];
    let last = prover.conjoin(&duties.formula(), &lemmas).ok()?;
    let opening = prose!["A prime has no other prime factor, so ", Formula::all(denials), "."];
    derivation.insert(0, Block::Paragraph(opening));
    Some(Solution { answer: Answer::Holds, proof: prover.write_up(&last), derivation })
}

fn speaks_of_primes(formula: &Formula) -> bool {
    use Builtin::{Digitsum, Gcd, Primefactor, Valuation};
    formula.contains(|term| matches!(term, Term::Call(Valuation | Gcd | Primefactor | Digitsum, _)))
        || formula.literals().into_iter().any(|literal| matches!(literal, Formula::Is(_, Property::Prime)))
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("valuations do not settle it".to_owned())
}

fn valuation(p: &Term, x: &Term) -> Term {
    Term::call(Builtin::Valuation, [p.clone(), x.clone()])
}

fn is_prime(p: &Term) -> Formula {
    Formula::Is(p.clone(), Property::Prime)
}

/// The prime and the argument of each valuation outside a sum.
fn valuations_in(formula: &Formula) -> Vec<(Term, Term)> {
    let arguments = |atom| match atom {
        Term::Call(Builtin::Valuation, x) => Some((x[0].clone(), x[1].clone())),
        _ => None,
    };
    atoms(formula).into_iter().filter_map(arguments).collect()
}

/// Whether a polynomial is cheap to factor and to divide.
fn is_short(poly: &Poly) -> bool {
    poly.terms().len() <= 40 && poly.degree() <= 12
}
