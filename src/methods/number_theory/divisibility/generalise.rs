//! Where n is in a base as well as in an exponent, as in n^2 | (n + 1)^n - 1, induction needs a more
//! general claim. The base gets a letter of its own, and the remainder is fitted as a polynomial in n.

use super::combination::Combination;
use super::{Argument, Multiple, conclude, hypothesis, induction, quotient, stuck};
use crate::algebra::{Monomial, Number, Poly, Var};
use crate::kernel::Goal;
use crate::logic::{Domain, Name, Term, Variable};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, prose};
use crate::solver::{Prover, Search};

const MAX_DEGREE: u32 = 4;

/// `term` with `a` for each n that is not in an exponent.
fn loosen(term: &Term, n: &Name, a: &Term) -> Term {
    match term {
        Term::Variable(name) if name == n => a.clone(),
        Term::Pow(base, exponent) => loosen(base, n, a).pow(&**exponent),
        _ => term.map_children(&mut |child| loosen(child, n, a)),
    }
}

/// The remainder on division by a polynomial that is monic in `x`.
fn remainder(mut poly: Poly, divisor: &Poly, x: Var) -> Poly {
    while let Some(excess) = poly.degree_in(x).checked_sub(divisor.degree_in(x)) {
        let leading = poly.coefficients_in(x).pop().unwrap_or_else(Poly::zero);
        poly = poly - (leading * divisor).times_term(&Monomial::power(x, excess), &Number::one());
    }
    poly
}

pub(super) fn prove(prover: &mut Prover, goal: &Goal) -> Search<Argument> {
    let Multiple { divisor, dividend } = Multiple::of(&goal.claim).ok_or_else(stuck)?;
    let is_in_both =
        |n: &Name| dividend.contains(|part| matches!(part, Term::Pow(x, k) if x.mentions(n) && k.mentions(n)));
    let scheme =
        Scheme::candidates(prover, goal)?.into_iter().find(|scheme| is_in_both(&scheme.n)).ok_or_else(stuck)?;
    let (n, letter) = (&scheme.n, prover.unused(&["a", "x"]));
    let (a, x) = (Term::from(&letter), prover.variable(&letter));
    let (modulus, loose) = (loosen(&divisor, n, &a), loosen(&dividend, n, &a));
    let d = prover.poly(&modulus)?;
    let degree = d.degree_in(x);
    let is_monic = d.coefficients_in(x).pop() == Some(Poly::one());
    if !is_monic || !(1..=MAX_DEGREE).contains(&degree) || modulus.mentions(n) {
        return Err(stuck());
    }
    // Newton's interpolation through the first few remainders.
    let (index, mut fitted, mut basis) = (prover.variable(n), Poly::zero(), Poly::one());
    let first = prover.poly(&scheme.first)?.to_i64().filter(|first| (0..=8).contains(first)).ok_or_else(stuck)?;
    for (place, k) in (first..first + i64::from(degree)).enumerate() {
        let value = remainder(prover.poly(&loose.replace(n, k))?, &d, x);
        fitted = &fitted + (value - fitted.substitute(index, &k.into())) * &basis;
        basis = (basis * (Poly::from(index) - Poly::from(k))).scale(&Number::from(place as i64 + 1).inverse());
    }
    let same = |poly: &Poly| poly.substitute(x, &index.into());
    let whole = quotient(&same(&fitted), &same(&d)).ok_or_else(stuck)?;

    prover.reserve(&a);
    let general = Multiple { divisor: modulus, dividend: loose + prover.term(&-&fitted) };
    let mut range = goal.range.clone();
    range.variables.push(Variable { name: letter.clone(), domain: Domain::Integer });
    let (lemma, working) = induction::prove(prover, &Goal { claim: general.formula(), range })?;
    let special = general.replace(&letter, &n.into());
    let whole = prover.term(&whole);
    let combination =
        Combination { divisor: &divisor, times: 1.into(), known: &special.dividend, whole, part: 0.into() };
    let given = hypothesis(prover, goal)?;
    let mut lemmas = combination.lemmas(prover, &given, &dividend, &[])?.to_vec();
    lemmas.push(prover.at(&lemma, &letter, n)?);
    let mut last = prose!["Now put ", a.equals(n), "."];
    if !fitted.is_zero() {
        let difference = prover.factored(&same(&fitted));
        last = prose![
            last,
            " The lemma's expression then differs from ",
            &dividend,
            " by ",
            difference,
            ", a multiple of ",
            &divisor,
            "."
        ];
    }
    let title = prose!["Lemma: ", general.formula(), " for every integer ", a, "."];
    Ok((conclude(prover, goal, &lemmas)?, vec![Block::section(title, working), Block::Paragraph(last)]))
}
