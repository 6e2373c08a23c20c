//! Each power sum from the one before it: P_k' = k P_(k-1) + c.

use super::polynomial::{Summand, Working, numeral, whole};
use crate::algebra::{Monomial, Number, Poly, Var};
use crate::logic::Term;
use crate::solver::working::{Block, Section, prose};
use crate::solver::{Prover, Search};

pub(super) fn work(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    let (n, var) = (Term::from(&summand.n), summand.var);
    let mut sums = vec![Poly::from(var)];
    for k in 1..=summand.degree() {
        prover.check_time()?;
        let integral = integral(&sums[k - 1], k, var);
        let constant = Poly::one() - value_at_one(&integral);
        sums.push(integral + constant * Poly::from(var));
    }

    let letter = prover.unused(&["c", "a", "b", "u"]);
    let body = prover.rows(sums.len(), |prover, k| {
        let name = summand.power_sum(prover, k);
        if k == 0 {
            return Ok(Block::Paragraph(prose![summand.identity(prover, &name, &n)?, ", a sum of ones."]));
        }
        let integral = integral(&sums[k - 1], k, var);
        let value = prover.term(&(Poly::one() - value_at_one(&integral)));
        let c = prover.define_constant(&format!("{letter}_{k}"), value.clone());
        let lower = numeral(k) * summand.power_sum(prover, k - 1);
        let [scaled, integral, at_one] =
            [&sums[k - 1].scale(&whole(k).into()), &integral, &value_at_one(&integral)].map(|x| prover.term(x));
        let integrand = summand.identity(prover, &lower, scaled)?;
        let integrated = summand.identity(prover, &name, integral + &c * &n)?;
        let at_one = summand.identity(prover, &(at_one + &c), 1)?;
        let fitted = prose!["At ", n.equals(1), " this gives ", at_one, ", so ", c.equals(value), "."];
        Ok(Block::section(
            prose!["Integrate ", integrand, "."],
            vec![Block::Line(integrated), Block::Paragraph(fitted)],
        ))
    })?;
    let (k, name) = (&summand.k, summand.general_sum());
    let sum_to = |end: Term| Term::apply(&name, end);
    let difference = (sum_to(n.clone()) - sum_to(&n - 1)).equals(n.pow(k));
    let [slope, lower] = [format!("{name}'"), format!("{}_({k}-1)", summand.family)].map(|name| Term::variable(&name));
    let derivative = prose![slope, " is ", k, " ", lower, " plus a constant. "];
    let constant = prose!["So integrate from 0, and fix the constant by ", sum_to(1.into()).equals(1), "."];
    let idea = prose!["Differentiating ", difference, " shows that ", derivative, constant];
    let steps = vec![Section { title: prose!["Climb from each power sum to the next."], body }];
    summand.by_linearity(prover, idea, steps, |k| sums[k].clone())
}

/// `k` times the integral from 0.
fn integral(poly: &Poly, k: usize, var: Var) -> Poly {
    let terms = poly.terms().iter().map(|(monomial, c)| {
        let exponent = monomial.degree() + 1;
        (Monomial::power(var, exponent), c * Number::from(whole(k) / whole(exponent as usize)))
    });
    terms.collect()
}

fn value_at_one(poly: &Poly) -> Poly {
    poly.terms().iter().fold(Number::zero(), |sum, (_, c)| sum + c).into()
}
