//! The induction that a student writes for "d divides f(n)": f(n + 1) = c f(n) + d g(n).

use itertools::Itertools;

use super::combination::{Combination, regroup};
use super::remainders::leaf;
use super::successor::{Successor, substitute, successors};
use super::witness::{self, Witness};
use super::{Argument, Multiple, has_integer_coefficients, is_polynomial, is_tractable, quotient, stuck};
use crate::algebra::{Number, Ordered, Poly, Var};
use crate::kernel::{Atom, Axiom, Goal};
use crate::logic::{Formula, Property};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Link, Prose, prose};
use crate::solver::{Effort, Lemma, Prover, Search};

use crate::logic::{Builtin, Term};

/// How many inductions may lie inside the first.
const MAX_NESTING: u32 = 2;
/// A range that skips more values than this is left to the table of remainders.
const MAX_STRIDE: i64 = 4;

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let multiple = Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let Some(unique) = prover.remainder(&goal.claim)? else {
        let (lemma, mut derivation) = of_multiple(prover, goal, &multiple)?;
        if matches!(goal.claim, Formula::Is(_, Property::Odd | Property::Integer) | Formula::Congruent { .. }) {
            derivation.insert(0, Block::Paragraph(prose!["The claim is that ", multiple.formula(), "."]));
        }
        return Ok((lemma, derivation));
    };
    let divides = Goal { claim: multiple.formula(), range: goal.range.clone() };
    let (lemma, mut derivation) = of_multiple(prover, &divides, &multiple)?;

    derivation.insert(0, Block::Paragraph(prose!["The claim is that ", divides.claim, "."]));
    let hypothesis = prover.context.theory.duties(goal)?.hypothesis;
    Ok((prover.conjoin(&hypothesis.implies(goal.claim.clone()), &[lemma, unique])?, derivation))
}

fn of_multiple(prover: &mut Prover, goal: &Goal, multiple: &Multiple) -> Search<Argument> {
    let is_polynomial = is_polynomial(&goal.claim);
    for simple in Scheme::candidates(prover, goal)? {
        let n = simple.variable();
        if multiple.divisor.mentions(&simple.n) && is_polynomial {
            continue;
        }
        for reach in 1..=MAX_STRIDE {
            let later = simple.hypothesis.replace(&simple.n, &n + reach).and(n.at_least(&simple.first));
            if prover.attempt(&later, &simple.hypothesis, &[])?.is_none() {
                continue;
            }
            // A polynomial that needs a second induction is quicker by its remainders.
            let nesting = if is_polynomial && !prover.context.demands_induction() { 0 } else { MAX_NESTING };
            match induct(prover, &Scheme { reach, ..simple.clone() }, multiple, nesting) {
                Ok(argument) => return Ok(argument),
                Err(_) => break,
            }
        }
    }
    Err(stuck())
}

/// The choices of c for which c f(n) cancels a term of f(n + 1), best first, each with what is left.
fn multipliers(now: &Poly, next: &Poly, advance: impl Fn(&Poly) -> Poly, divisor: &Poly) -> Vec<(Poly, Poly)> {
    let ratios = now.terms().iter().flat_map(|(monomial, c)| {
        let part = Poly::term(monomial.clone(), Number::one());
        let alike = next.terms().iter().find(|(other, _)| other == monomial).map(|(_, d)| Poly::from(d / c));
        advance(&part).divide(&part).into_iter().chain(alike)
    });
    let choices = ratios.filter(has_integer_coefficients).unique().map(|c| {
        let rest = next - &c * now;
        (c, rest)
    });
    let cost = |(c, rest): &(Poly, Poly)| {
        (quotient(rest, divisor).is_none(), rest.degree(), rest.terms().len(), c.leading_coefficient().abs())
    };
    choices.ordered_by(cost).collect()
}

fn induct(prover: &mut Prover, scheme: &Scheme, multiple: &Multiple, nesting: u32) -> Search<Argument> {
    let Multiple { divisor, dividend } = multiple;
    if divisor.mentions(&scheme.n) {
        return with_growing_divisor(prover, scheme, multiple);
    }
    let (now, d, scope) = (prover.poly(dividend)?, prover.poly(divisor)?, scheme.scope());
    let is_trivial = d.is_zero() || d == Poly::one();
    if is_trivial || !is_tractable(&now) || !has_integer_coefficients(&now) || quotient(&now, &d).is_some() {
        return Err(stuck());
    }
    let atoms = successors(prover, &scope, &scheme.n, scheme.reach, &now.variables())?;
    let n = prover.variable(&scheme.n);
    let advance = |poly: &Poly| advance(poly, &atoms, n, scheme.reach);
    let next = advance(&now);
    let (c, rest) = multipliers(&now, &next, advance, &d).into_iter().next().ok_or_else(stuck)?;

    let (mut lemmas, mut derivation) = (Vec::new(), Vec::new());
    let (outside, inside, reason) = if let Some(inside) = quotient(&rest, &d) {
        (divisor.clone(), inside, None)
    } else {
        let common = d.to_i64().map_or(Number::one(), |d| rest.content().gcd(&d.into()).into());
        let common = common * Number::from(rest.leading_coefficient().sign() as i64);
        let inside = rest.scale(&common.inverse());
        let inner =
            Multiple { divisor: prover.term(&d.scale(&common.abs().inverse())), dividend: prover.term(&inside) };
        // The bracket of a polynomial is simpler; that of a recurrence need not be.
        let is_simpler = !atoms.iter().any(|atom| is_sequence(prover, atom.atom));
        let nesting = nesting.checked_sub(1).filter(|_| is_simpler).ok_or_else(stuck)?;
        // What does not change from step to step needs no induction.
        let plain = match inner.dividend.mentions(&scheme.n) {
            true => None,
            false => {
                prover.with(Effort::cases(4), |prover| prover.argue(&scheme.hypothesis, &inner.formula(), &[])).ok()
            }
        };
        let (lemma, working) = match plain {
            Some(told) => (told.lemma, told.working),
            None => induct(prover, &Scheme { claim: inner.formula(), ..scheme.clone() }, &inner, nesting)?,
        };
        lemmas.push(lemma);
        if common.sign().is_lt() {
            lemmas.push(prover.axiom(Axiom::Integer(-(leaf(&inner.dividend / &inner.divisor, 1))))?);
        }
        derivation.push(Block::section(prose!["Lemma: ", inner.formula(), "."], working));
        (Term::from(&common), inside, Some(inner))
    };
    let (times, bracket) = (prover.term(&c), prover.term(&inside));
    let (whole, part) = if reason.is_some() { (0.into(), &outside * &bracket) } else { (bracket.clone(), 0.into()) };
    let later = scheme.shifted(prover, dividend, scheme.reach);
    let combination = Combination { divisor, times, known: dividend, whole, part };
    let regrouped = regroup([(&combination.times, dividend), (&outside, &bracket)]);
    let expanded = prover.term(&next);
    let equations = atoms.iter().map(|atom| atom.lemma.clone()).collect_vec();
    lemmas.extend(combination.lemmas(prover, &scope, &later, &equations)?);
    let step = prover.prove(&scheme.given().implies(scheme.wanted()), &lemmas)?;
    let background = bases(prover, scheme, multiple)?;
    let mut links = vec![Link::equal(expanded, prose![]), Link::equal(regrouped, prose![])];
    // A product that is about to be factored again is not multiplied out.
    links.drain(..usize::from(rest.is_zero() && now.terms().len() == 1));
    links.retain(|link| link.term != later);
    links.dedup_by(|a, b| a.term == b.term);
    if let Some(link) = links.first_mut().filter(|_| now.variables().iter().any(|&atom| is_sequence(prover, atom))) {
        link.reason = prose!["by the recurrence"];
    }
    let working = vec![
        prover.calculation(&scope, later, links, &equations),
        Block::Paragraph(conclusion(multiple, &c, &rest, reason)),
    ];
    let (lemma, proof) = scheme.conclude(prover, &step, working, &background)?;
    derivation.extend(proof);
    Ok((lemma, derivation))
}

fn is_sequence(prover: &Prover, atom: Var) -> bool {
    matches!(prover.atom(atom), Atom::Apply(..) | Atom::Call(Builtin::Fib | Builtin::Lucas, _))
}

/// Lemmas for the base cases whose divisor is not a number.
fn bases(prover: &mut Prover, scheme: &Scheme, multiple: &Multiple) -> Search<Vec<Lemma>> {
    let mut lemmas = Vec::new();
    for base in scheme.bases(prover)? {
        let there = multiple.replace(&scheme.n, &base);
        if !there.divisor.free_variables().is_empty() {
            let given = scheme.hypothesis.replace(&scheme.n, &base);
            lemmas.extend(witness::outright(prover, &given, &there, None).map(|(lemma, _)| lemma));
        }
    }
    Ok(lemmas)
}

/// Where the divisor grows with n, the hypothesis is written f(n) = d(n) q and put into f(n + 1).
fn with_growing_divisor(prover: &mut Prover, scheme: &Scheme, multiple: &Multiple) -> Search<Argument> {
    let (scope, n) = (scheme.scope(), prover.variable(&scheme.n));
    // The powers of 2 in 2^(n + 2) must be in view.
    let divisor = match &multiple.divisor {
        Term::Pow(base, exponent) => {
            let exponent = prover.poly(exponent)?;
            let extra = exponent.constant_term().to_i64().unwrap_or(0).max(0);
            base.pow(extra) * base.pow(prover.term(&(exponent - Poly::from(extra))))
        }
        other => other.clone(),
    };
    let (d, f) = (prover.poly(&divisor)?, prover.poly(&multiple.dividend)?);
    if !is_tractable(&d) || !is_tractable(&f) {
        return Err(stuck());
    }
    let atoms = d.variables().into_iter().chain(f.variables()).unique().collect_vec();
    let atoms = successors(prover, &scope, &scheme.n, scheme.reach, &atoms)?;
    let wanted = Multiple {
        divisor: scheme.shifted(prover, &multiple.divisor, scheme.reach),
        dividend: scheme.shifted(prover, &multiple.dividend, scheme.reach),
    };
    let problem = Witness {
        known: vec![(multiple.clone(), d.clone())],
        wanted: &wanted,
        division: None,
        divisor: advance(&d, &atoms, n, scheme.reach),
        dividend: advance(&f, &atoms, n, scheme.reach),
        equations: atoms.into_iter().map(|atom| atom.lemma).collect(),
    };
    let (lemma, working) = problem.prove(prover, &scope)?;
    let step = prover.prove(&scheme.given().implies(scheme.wanted()), &[lemma])?;
    let background = bases(prover, scheme, multiple)?;
    scheme.conclude(prover, &step, working, &background)
}

fn advance(poly: &Poly, atoms: &[Successor], n: Var, stride: i64) -> Poly {
    substitute(poly, |var| match atoms.iter().find(|successor| successor.atom == var) {
        Some(successor) => Some(successor.next.clone()),
        None => (var == n).then(|| Poly::from(n) + Poly::from(stride)),
    })
}

fn conclusion(Multiple { divisor, dividend }: &Multiple, c: &Poly, rest: &Poly, lemma: Option<Multiple>) -> Prose {
    let assumed = prose!["By the induction hypothesis ", divisor, " divides ", dividend];
    match lemma {
        Some(lemma) => prose![
            assumed,
            ", and by the lemma ",
            lemma.divisor,
            " divides ",
            lemma.dividend,
            ". So ",
            divisor,
            " divides both parts, and their sum."
        ],
        None if c.is_zero() => prose!["This is a multiple of ", divisor, "."],
        None if rest.is_zero() => prose![assumed, ", so it divides this too."],
        None => prose![assumed, ". The other part is a multiple of ", divisor, ", so the whole is too."],
    }
}
