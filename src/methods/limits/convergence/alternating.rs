//! Series whose terms change sign.

use super::super::monomial::{Factor, Monomial};
use super::super::{End, Found, Need, Study, Told, stuck};
use super::bounds::{falls, infer};
use super::{CONVERGES, Sum, abs, for_large};
use crate::logic::{Builtin, Term};
use crate::solver::working::prose;
use crate::solver::{Phase, Search};

fn is_sign(study: &Study, term: &Term) -> bool {
    matches!(term, Term::Pow(base, power) if study.varies(power) && base.as_rational() == Term::from(-1).as_rational())
}

/// A term as a bounded power, such as (-1)^n, times a positive rest.
fn signed(study: &mut Study, term: &Term) -> Search<(Term, Term)> {
    let (mut rest, mut bounded) = (Monomial::of(study, term), Monomial::one());
    for factor in std::mem::take(&mut rest.factors) {
        let is_bounded = is_sign(study, &factor.base)
            || matches!(&factor, Factor { base: Term::Pow(x, power), exponent: 1 }
                if !study.varies(x) && study.varies(power) && x.as_rational().is_none()
                    && study.knows(&abs(x).at_most(1)).is_some());
        if is_bounded { &mut bounded } else { &mut rest }.factors.push(factor);
    }
    if bounded.factors.is_empty() {
        return Err(stuck());
    }
    bounded.coefficient = std::mem::replace(&mut rest.coefficient, 1.into());
    if !study.sign(&rest.term())?.is_positive {
        (bounded.coefficient, rest.coefficient) = (-bounded.coefficient, (-1).into());
    }
    Ok((bounded.term(), rest.term()))
}

pub(super) fn absolutely(study: &mut Study, sum: &Sum) -> Search<Found> {
    let (bounded, rest) = signed(study, &sum.term)?;
    let (other, x) = (sum.with(study, &rest)?, abs(&Monomial::of(study, &bounded).coefficient));
    let found = other.end(study, Need::Convergence).ok().filter(|found| found.end.converges()).ok_or_else(stuck)?;
    let x = study.prover.expanded(&x)?;
    let small = abs(&bounded).at_most(&x);
    let (from, lemma) = study.tail.threshold(study.prover, &small, &[], Phase::Induct)?;
    let known = [study.tail.late(study.prover, &small, &from, &[], &lemma)?, study.sign(&rest)?.late];
    let late = infer(study, &known, [&bounded, &rest, &x], |[s, b, x]| {
        [abs(&s).at_most(&x).and(b.above(0)), abs(&(s * &b)).at_most(x * b)]
    })?;
    let late = study.by_logic(&abs(&sum.term).at_most(&x * &rest), &[late], &[])?;
    let mut lemmas = sum.law(study, "comparison", &[("b", &rest), ("m", &other.series.low), ("x", &x)])?;
    lemmas.extend([late.lemma.clone(), found.lemma]);
    sum.conclude(study, CONVERGES, &lemmas, |study| {
        let before = [vec![for_large(study, "Take absolute values: ", &late)?], found.working].concat();
        Ok(Told { before, reason: prose!["The convergence is absolute, so "] })
    })
}

pub(super) fn by_leibniz(study: &mut Study, sum: &Sum) -> Search<Found> {
    let (bounded, size) = signed(study, &sum.term)?;
    let x = study.prover.expanded(&bounded.replace(&study.tail.index, 2))?;
    let null = study.end_of(&size, Need::Value).ok().filter(|found| found.end == End::Value(0.into()));
    let (null, sign) = (null.ok_or_else(stuck)?, &x * Term::from(-1).pow(study.tail.n()));
    let known = [study.late(&bounded.equals(&sign))?];
    let equal = infer(study, &known, [&bounded, &sign, &size], |[a, b, c]| [a.equals(&b), (a * &c).equals(b * c)])?;
    let falling = falls(study, &size)?;
    let claim = sum.term.equals(sign * &size).and(study.tail.next(&size).at_most(&size));
    let mut lemmas = sum.law(study, "alternating-series", &[("b", &size), ("x", &x)])?;
    lemmas.extend([study.by_logic(&claim, &[equal, falling.clone()], &[])?.lemma, null.lemma]);
    sum.conclude(study, CONVERGES, &lemmas, |study| {
        let mut before = vec![for_large(study, "The signs alternate, and the sizes decrease: ", &falling)?];
        before.extend(study.each(std::slice::from_ref(&size))?);
        Ok(Told { before, reason: prose!["By the alternating series test, "] })
    })
}

/// A term with (-1)^n below the line, as a part that alternates and one that does not.
pub(super) fn parted(study: &mut Study, term: &Term) -> Search<Vec<Term>> {
    fn at_parity(study: &Study, term: &Term, n: i64) -> Term {
        match is_sign(study, term).then(|| study.prover.value(&term.replace(&study.tail.index, n))) {
            Some(Some(sign)) => sign,
            _ => term.map_children(&mut |child| at_parity(study, child, n)),
        }
    }
    fn unrooted(term: &Term) -> Term {
        match term {
            Term::Pow(base, k) if let (Term::Call(Builtin::Sqrt, x), true) = (&**base, **k == 2.into()) => x[0].clone(),
            _ => term.map_children(&mut unrooted),
        }
    }
    let is_mixed = |x: &Factor| x.exponent < 0 && !is_sign(study, &x.base) && x.base.contains(|x| is_sign(study, x));
    if !Monomial::of(study, term).factors.iter().any(is_mixed) {
        return Err(stuck());
    }
    let [even, odd] = [2, 1].map(|n| at_parity(study, term, n));
    let mut parts = Vec::new();
    for (part, sign) in [(&even - &odd, Term::from(-1).pow(study.tail.n())), (even + odd, 1.into())] {
        let poly = study.prover.poly(&(part / 2))?;
        let quotient = study.prover.quotient(&poly)?;
        let [top, bottom] = [quotient.numerator, quotient.denominator].map(|x| unrooted(&study.prover.term(&x)));
        parts.push(Monomial::of(study, &(sign * top / bottom)).term());
    }
    Ok(parts)
}
