//! A sum whose term is spelt in factorials, written with binomials.

use itertools::Itertools;

use super::choose;
use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Series, Term};
use crate::methods::sums::hypergeometric::Part;
use crate::solver::series::{apart, within};
use crate::solver::shifts::pointwise;
use crate::solver::tidy::fraction;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, Lemma, Prover, Search, unless_stuck};

pub(crate) struct Respelt {
    pub series: Series,
    /// What is given implies that the two sums are equal.
    pub lemma: Lemma,
    pub working: Derivation,
}

/// The sum with a binomial for each factorial in the denominator that shrinks as the index grows.
pub(crate) fn respell(prover: &mut Prover, given: &Formula, series: &Series) -> Search<Option<Respelt>> {
    if !series.body.contains(|part| matches!(part, Term::Call(Builtin::Factorial, _)) && part.mentions(&series.index)) {
        return Ok(None);
    }
    let series = apart(given, series);
    let Some(body) = with_binomials(prover, &series)? else { return Ok(None) };
    let (inside, equation) = (within(given, &series, 0), series.body.equals(&body));
    let each = prover.with(Effort::TRANSPARENT, |prover| pointwise::prove(prover, &inside, &equation));
    let Some(each) = unless_stuck(each)? else { return Ok(None) };
    let working = vec![
        Block::Paragraph(prose!["Write the term with binomials:"]),
        prover.display(&inside, &equation, std::slice::from_ref(&each)),
    ];
    let both = [series.clone(), Series { body, ..series }];
    let lemma =
        prover.with(Effort::OPAQUE, |prover| prover.termwise(given, &both, &|x| x[0].equals(&x[1]), &[each]))?;
    let [_, series] = both;
    Ok(Some(Respelt { series, lemma, working }))
}

fn with_binomials(prover: &mut Prover, series: &Series) -> Search<Option<Term>> {
    let (k, body) = (prover.variable(&series.index), prover.poly(&series.body)?);
    let body = prover.quotient(&body)?;
    let is_factorial = |var| matches!(prover.atom(var), Atom::Call(Builtin::Factorial, _));
    let [Part { coefficient, kernel }] = &Part::split(&body, is_factorial)[..] else { return Ok(None) };
    let side = |sign: i64| {
        let each = kernel.iter().map(|&(var, times)| (prover.atom(var).arguments()[0].clone(), (times * sign).max(0)));
        each.flat_map(|(argument, times)| vec![argument; times as usize]).collect_vec()
    };
    let (mut above, mut below, mut binomials) = (side(1), side(-1), Vec::new());
    let shrinks = |x: &Poly| x.coefficients_in(k).get(1).and_then(Poly::to_i64).is_some_and(|slope| slope < 0);
    while let Some(place) = below.iter().position(shrinks) {
        let rest = below.remove(place);
        let top = above.iter().find(|&top| below.contains(&(top - &rest))).cloned();
        let top = top.unwrap_or_else(|| rest.substitute(k, &Poly::zero()));
        let lower = &top - &rest;
        binomials.push(choose(prover.term(&top), prover.term(&lower)));
        cancel(top, &mut above, &mut below);
        cancel(lower, &mut below, &mut above);
    }
    if binomials.is_empty() {
        return Ok(None);
    }
    while let Some((top, [a, b])) = above.iter().find_map(|top| {
        let (a, b) = below.iter().tuple_combinations().find(|&(a, b)| a + b == *top)?;
        Some((top.clone(), [a.clone(), b.clone()]))
    }) {
        binomials.push(choose(prover.term(&top), prover.term(&a)));
        cancel(top, &mut above, &mut below);
        cancel(a, &mut below, &mut above);
        cancel(b, &mut below, &mut above);
    }
    let [above, below] =
        [above, below].map(|side| Term::mul_all(side.iter().map(|x| Term::call(Builtin::Factorial, [prover.term(x)]))));
    Ok(Some(fraction(prover.factored_quotient(coefficient), Term::mul_all(binomials) * above, below)))
}

/// Takes a factorial out of one side of a fraction, or else puts it on the other.
fn cancel(argument: Poly, side: &mut Vec<Poly>, other: &mut Vec<Poly>) {
    match side.iter().position(|x| *x == argument) {
        Some(place) => drop(side.remove(place)),
        None => other.push(argument),
    }
}
