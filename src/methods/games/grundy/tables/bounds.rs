//! Proved bounds on the choices of a move, tight enough that a table tries few moves that are not legal.

use itertools::Itertools;

use crate::algebra::{Number, Poly};
use crate::kernel::{Atom, Bounds, Rules};
use crate::logic::{Builtin, Formula, Name, Relation, Term};
use crate::methods::games::compiled::conjuncts;
use crate::methods::games::moves::constants;
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search, letter, unless_stuck};

/// Elimination can square the number of inequalities.
const MAX_INEQUALITIES: usize = 60;
/// A choice that is at most this needs no other upper bound.
const FEW: i64 = 12;
/// An exponent is less than this in any table of one coordinate that can be afforded.
const BITS: i64 = 16;
const GUESS: Effort = Effort::TRANSPARENT.within(40, 1_500_000);

/// The bounds of each choice in a family. `lemmas` gains the proofs of those that are not linear.
pub(super) fn find(prover: &mut Prover, rules: &Rules, family: usize, lemmas: &mut Vec<Lemma>) -> Search<Vec<Bounds>> {
    let given = rules.position.and(rules.moves[family].legal.clone());
    let (mut slacks, mut all) = (slacks(prover, &given)?, Vec::new());
    for choice in rules.game.moves[family].choices.variables.iter().rev() {
        let [lows, highs] = eliminate(prover, &choice.name, &mut slacks);
        let mut bound = |limits: &[Poly], relation: Relation| match tightest(prover, limits, relation) {
            Some(bound) => Ok(bound),
            None => guess(prover, rules, &given, &choice.name, relation, lemmas),
        };
        all.insert(0, Bounds { low: bound(&lows, Relation::Ge)?, high: bound(&highs, Relation::Le)? });
    }
    Ok(all)
}

/// Polynomials that the condition keeps from being negative, and that have a value everywhere.
fn slacks(prover: &mut Prover, given: &Formula) -> Search<Vec<Poly>> {
    let is_partial = |term: &Term| match term {
        Term::Div(_, divisor) => divisor.as_rational().is_none(),
        Term::Call(function, _) => !matches!(function, Builtin::Floor | Builtin::Min | Builtin::Max | Builtin::Abs),
        Term::Apply(_) | Term::Series(_) | Term::If(_) | Term::Analytic(_) => true,
        _ => false,
    };
    let mut slacks = Vec::new();
    for condition in conjuncts(given) {
        if let Formula::Or(cases) = &condition {
            slacks.extend(shared_slacks(prover, cases)?);
        }
        let Formula::Compare(left, relation, right) = condition else { continue };
        let gap = prover.poly(&(left - right))?;
        if prover.term(&gap).contains(is_partial) || gap.terms().iter().any(|(_, c)| c.as_rational().is_none()) {
            continue;
        }
        let is_whole = gap.terms().iter().all(|(_, c)| c.is_integer())
            && gap.variables().into_iter().all(|var| matches!(prover.atom(var), Atom::Variable(_)));
        let least = Poly::from(i64::from(is_whole));
        slacks.extend(match relation {
            Relation::Eq => vec![-&gap, gap],
            Relation::Ge => vec![gap],
            Relation::Le => vec![-gap],
            Relation::Gt => vec![gap - least],
            Relation::Lt => vec![-gap - least],
            Relation::Ne => Vec::new(),
        });
    }
    Ok(slacks)
}

/// Those that every case has, but for a constant, each in its weakest form.
fn shared_slacks(prover: &mut Prover, cases: &[Formula]) -> Search<Vec<Poly>> {
    let each: Vec<_> = cases.iter().map(|case| slacks(prover, case)).try_collect()?;
    let weakest = |slack: &Poly| {
        let excess = |case: &Vec<Poly>| case.iter().filter_map(|other| (other - slack).as_constant()).min();
        Some(slack + Poly::from(each.iter().map(excess).collect::<Option<Vec<_>>>()?.into_iter().max()?))
    };
    Ok(each.first().into_iter().flatten().filter_map(weakest).collect())
}

/// Takes a choice out of the inequalities, after Fourier and Motzkin, and gives its lower and its upper limits.
fn eliminate(prover: &mut Prover, choice: &Name, slacks: &mut Vec<Poly>) -> [Vec<Poly>; 2] {
    let var = prover.variable(choice);
    let mentions = |poly: &Poly| prover.term(poly).mentions(choice);
    let (mut lows, mut highs) = (Vec::new(), Vec::new());
    for slack in slacks.extract_if(.., |slack| mentions(slack)).unique() {
        if let [rest, slope] = &slack.coefficients_in(var)[..]
            && let Some(slope) = slope.as_constant()
            && !mentions(rest)
        {
            if slope.sign().is_gt() { &mut lows } else { &mut highs }.push(-rest.scale(&slope.inverse()));
        }
    }
    slacks.extend(highs.iter().cartesian_product(&lows).map(|(high, low)| high - low).take(MAX_INEQUALITIES));
    // An equation leaves one value.
    match lows.iter().find(|low| highs.contains(low)).cloned() {
        Some(only) => [vec![only.clone()], vec![only]],
        None => [lows, highs],
    }
}

/// One term for all the limits to which a choice stands in this relation.
fn tightest(prover: &Prover, limits: &[Poly], relation: Relation) -> Option<Term> {
    let beats = |one: &Poly, other: &Poly| {
        (one - other).as_constant().is_some_and(|gap| !gap.is_zero() && relation.holds(gap.sign()))
    };
    let kept = limits.iter().unique().filter(|limit| !limits.iter().any(|other| beats(other, limit))).collect_vec();
    let is_few = |limit: &&&Poly| limit.as_constant().is_some_and(|limit| limit <= Number::from(FEW));
    if let Some(few) = kept.iter().find(is_few).filter(|_| relation == Relation::Le) {
        return Some(prover.term(few));
    }
    let function = if relation == Relation::Le { Builtin::Min } else { Builtin::Max };
    kept.into_iter().map(|limit| prover.term(limit)).reduce(|one, other| Term::call(function, [one, other]))
}

/// A bound on a choice that no linear condition holds, such as an exponent, the root of a square, or a divisor.
fn guess(
    prover: &mut Prover,
    rules: &Rules,
    given: &Formula,
    choice: &Name,
    relation: Relation,
    lemmas: &mut Vec<Lemma>,
) -> Search<Term> {
    let (total, chosen) = (Term::add_all(rules.coordinates()), Term::from(choice));
    let largest = constants(rules, &mut prover.context.evaluator(100_000)).last().copied().unwrap_or(0);
    let mut growth = exponents_between(prover, given, &[BITS])?;
    for (base, exponent) in powers(given) {
        growth.push(prover.law_from(&outgrows(), &[&base, &exponent], |prover| {
            let [base, exponent] = [0, 1].map(|place| Term::from(&letter(place)));
            let claim = base.pow(&exponent).above(&exponent);
            let lemma = prover.induct(&base.at_least(2), &letter(1), &0.into(), &claim, &[])?;
            prover.prove(&outgrows(), &[lemma])
        })?);
    }
    let is_exponent = powers(given).iter().any(|(_, exponent)| exponent.mentions(choice));
    let is_base = given.contains(|term| matches!(term, Term::Pow(base, _) if base.mentions(choice)));
    let logarithm = is_exponent.then(|| Term::conditional(total.below(1 << BITS), BITS.into(), total.clone()));
    let root = is_base.then(|| &total / 32 + 32);
    for size in logarithm.into_iter().chain(root).chain([total.clone(), &total + largest]) {
        let bound = if relation == Relation::Le { size } else { -size };
        let claim = given.implies(chosen.compare(relation, &bound));
        if let Some(lemma) = unless_stuck(prover.with(GUESS, |prover| prover.prove(&claim, &growth)))? {
            lemmas.push(lemma);
            return Ok(bound);
        }
    }
    Err(GaveUp::Stuck(format!("no bound was found on `{choice}`, so the moves cannot be listed")))
}

/// That a power of at least 2 is greater than its exponent.
fn outgrows() -> Formula {
    let [base, exponent] = [0, 1].map(|place| Term::from(&letter(place)));
    base.at_least(2).and(exponent.natural()).implies(base.pow(&exponent).above(&exponent))
}

/// The base and the exponent of each power whose exponent varies.
fn powers(formula: &Formula) -> Vec<(Term, Term)> {
    let mut powers = Vec::new();
    formula.walk(&mut |term| {
        if let Term::Pow(base, exponent) = term
            && !exponent.free_variables().is_empty()
        {
            powers.push(((**base).clone(), (**exponent).clone()));
        }
    });
    powers.into_iter().unique().collect()
}

/// That each power in the formula compares with that of each of these exponents as its own exponent does.
pub fn exponents_between(prover: &mut Prover, formula: &Formula, marks: &[i64]) -> Search<Vec<Lemma>> {
    let mut lemmas = Vec::new();
    for ((base, exponent), &mark) in powers(formula).into_iter().cartesian_product(marks) {
        for [a, b] in [[exponent.clone(), mark.into()], [mark.into(), exponent]] {
            lemmas.push(prover.fact("power-grows-with-exponent", [("x", base.clone()), ("a", a), ("b", b)])?);
        }
    }
    Ok(lemmas)
}
