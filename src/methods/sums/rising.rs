//! Rising factorials, which sum as powers integrate.

use super::polynomial::{Summand, Working, numeral, whole};
use crate::algebra::{Number, Poly, Rational};
use crate::logic::{Builtin, Term};
use crate::solver::working::{Block, Section, prose};
use crate::solver::{Prover, Search};

pub(super) fn work(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    let (i, n) = (Term::from(&summand.index), Term::from(&summand.n));
    let expansion = coefficients(&summand.coefficients);
    let summed: Vec<_> = (1..).zip(&expansion).map(|(k, c)| c.scale(&whole(k).inverse().into())).collect();
    let sum = multiply_out(prover, summand, &summed)?;

    let mut steps = Vec::new();
    let expanded = prover.combination(expansion.iter().enumerate().rev().map(|(k, c)| (c, rising(&i, k))));
    if expanded != summand.term {
        let body = vec![Block::Line(summand.identity(prover, &summand.term, expanded)?)];
        steps.push(Section { title: prose!["Expand the term in rising factorials."], body });
    }
    let used: Vec<_> = (0..expansion.len()).rev().filter(|&k| !expansion[k].is_zero()).collect();
    let body = prover.rows(used.len(), |prover, place| {
        let k = used[place];
        let difference = (rising(&i, k + 1) - rising(&(&i - 1), k + 1)) / numeral(k + 1);
        Ok(Block::Line(summand.identity(prover, &rising(&i, k), difference)?))
    })?;
    steps.push(Section { title: prose!["Write each as a difference, so that its sum telescopes."], body });

    let k = summand.k.clone();
    let call = |x: &Term, k: Term| Term::call(Builtin::Rising, [x.clone(), k]);
    let idea = prose![
        "The rising factorial ",
        call(&i, k.clone()),
        " is ",
        &i * (&i + 1),
        "...(",
        &i + &k - 1,
        "), and its sum telescopes to ",
        call(&n, &k + 1) / (&k + 1),
        "."
    ];
    let assembled = prover.combination(summed.iter().enumerate().rev().map(|(k, c)| (c, rising(&n, k + 1))));
    Ok(Working { idea, steps, assembled: Some(assembled), sum })
}

fn rising(x: &Term, k: usize) -> Term {
    if k == 0 { 1.into() } else { Term::call(Builtin::Rising, [x.clone(), numeral(k)]) }
}

/// From the coefficients of the powers to those of the rising factorials: they are the
/// remainders on dividing by i, i + 1, i + 2, ... in turn.
pub(super) fn coefficients(powers: &[Poly]) -> Vec<Poly> {
    let mut entries = powers.to_vec();
    for k in 1..entries.len() {
        let root = Number::from(-whole(k));
        for j in (k..entries.len() - 1).rev() {
            entries[j] = &entries[j] + entries[j + 1].scale(&root);
        }
    }
    entries
}

/// c0 n + c1 n(n + 1) + ..., by Horner's rule over one denominator.
fn multiply_out(prover: &Prover, summand: &Summand, coefficients: &[Poly]) -> Search<Poly> {
    let unit = Number::from(coefficients.iter().fold(Rational::ONE, |unit, c| unit.gcd(&c.content())));
    let mut sum = Poly::zero();
    for (k, c) in coefficients.iter().enumerate().rev() {
        prover.check_time()?;
        sum = (sum + c.scale(&unit.inverse())) * (Poly::from(summand.var) + Poly::from(whole(k)));
    }
    Ok(sum.scale(&unit))
}
