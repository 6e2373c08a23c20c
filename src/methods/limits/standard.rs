//! The standard limit: an exponential outgrows any power, and a power any power of the logarithm.

use super::beyond::Beyond;
use super::monomial::{Factor, Monomial};
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Term};
use crate::solver::Search;
use crate::solver::working::prose;

pub(super) fn by_growth(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (whole, n) = (Monomial::of(study, term), study.tail.n());
    let (mut p, mut q, mut x, mut scale) = (Term::from(0), 0, Term::from(1), whole.coefficient.clone());
    if whole.cancelled().factors.len() < whole.factors.len() && whole.factors.iter().any(|x| x.exponent > 0) {
        return Err(stuck());
    }
    let mut is_geometric = false;
    for Factor { base, exponent } in whole.factors {
        match &base {
            _ if base == n => p = p + exponent,
            _ if base == n.ln() => q += exponent,
            Term::Pow(own, power) if **own == n && !study.varies(power) => p = p + &**power * exponent,
            Term::Pow(ratio, power) if !study.varies(ratio) => {
                let (index, power) =
                    (study.prover.variable(&study.tail.index), study.prover.poly(&(&**power * exponent))?);
                let [start, slope] = &power.coefficients_in(index)[..] else { return Err(stuck()) };
                let [start, slope] = [start, slope].map(|poly| study.prover.term(poly));
                if study.varies(&(&start + &slope)) {
                    return Err(stuck());
                }
                (x, scale, is_geometric) = (x * ratio.pow(slope), scale * ratio.pow(start), true);
            }
            _ => return Err(stuck()),
        }
    }
    let (p, q, x) = (study.prover.expanded(&p)?, Term::from(q), study.prover.expanded(&x)?);
    if x.is_one() && is_geometric {
        let logarithms = if q.is_zero() { 1.into() } else { n.ln().pow(&q) };
        let other = study.prover.expanded(&scale)? * if p.is_zero() { 1.into() } else { n.pow(&p) } * logarithms;
        return study.by_way_of(term, &other, need, "The exponentials cancel");
    }
    let size = Term::call(Builtin::Abs, [x.clone()]);
    let is_small = size.below(1).or(size.equals(1).and(p.below(0).or(p.equals(0).and(q.below(0)))));
    let lemmas = [study.knows(&is_small).ok_or_else(stuck)?, study.law("growth", &[("p", &p), ("q", &q), ("x", &x)])?];
    let standard = n.pow(&p) * n.ln().pow(&q) * x.pow(&n);
    let (null, scale) = (study.found(&standard, End::Value(0.into()), &lemmas)?, study.convergent(&scale)?);
    let other = &standard * &scale.term;
    let mut found = study.scaled(&standard, null, scale)?;
    if study.prover.poly(&other)? != study.prover.poly(term)? {
        let equal = inverted(study, term, &other, &x).or_else(|_| study.evident(&term.equals(&other)))?;
        found = study.carried(term, &other, found, &equal)?;
    }
    let grows = |exponent: &Term| exponent.as_rational().is_none_or(|exponent| exponent.sign().is_gt());
    let reason = match (x.as_rational().is_some_and(|x| x.abs().is_one()), grows(&p), grows(&q)) {
        (false, false, false) if x.as_rational().is_some() => prose!["The powers of ", &x, " tend to 0, so "],
        (false, ..) if x.as_rational().is_some() => prose!["An exponential outgrows every power, so "],
        (false, false, false) => prose!["As ", size.below(1), ", "],
        (false, ..) => prose!["As ", size.below(1), ", and an exponential outgrows every power, "],
        (true, _, true) => prose!["Every positive power outgrows the logarithm, so "],
        (true, ..) => prose!["The denominator grows without bound, so "],
    };
    study.tell(term, found, |_| Ok(Told { before: Vec::new(), reason }))
}

/// That `term` is `other`, where one divides by (1/x)^n and the other multiplies by x^n. The search would try to
/// split x into primes, which fails where it is long.
fn inverted(study: &mut Study, term: &Term, other: &Term, x: &Term) -> Search<Beyond> {
    let (n, base) = (study.tail.n(), study.prover.expanded(&(Term::from(1) / x))?);
    let (power, divisor) = (x.pow(&n), base.pow(&n));
    let divided = |by: &Term| other.swap(&power, by);
    if study.prover.poly(&divided(&(Term::from(1) / &divisor)))? != study.prover.poly(term)? {
        return Err(stuck());
    }
    let fact = study.prover.fact("power-of-inverse", [("n", n), ("x", base)])?;
    let product = study.apply(fact, &[])?;
    let law =
        study.prover.law([&power, &divisor], |[a, b]| (&a * &b).equals(1).implies((Term::from(1) / b).equals(a)))?;
    let equal = study.follow(&(Term::from(1) / divisor).equals(&power), &[product], &[law])?;
    study.congruent(&[equal], |by| divided(&by[0]))
}
