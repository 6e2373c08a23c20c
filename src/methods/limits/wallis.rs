//! A product of rational terms that is a power of Wallis's, once its factors are shifted.

use super::laws::Convergent;
use super::partial_fractions::{Fractions, Shape, rational_function};
use super::rational_series::{from_start, identity, to_evaluate};
use super::zeta::stated_limit;
use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::{Factor, Number};
use crate::kernel::Axiom;
use crate::logic::{Fold, Formula, Series, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

/// The linear factors of a term that tends to 1, with their exponents as coefficients.
fn factors(study: &mut Study, series: &Series) -> Search<Fractions> {
    let (k, body) = (study.prover.variable(&series.index), study.prover.inline(&series.body));
    let (quotient, mut factors) = (rational_function(study.prover, &body, k)?, Fractions::default());
    if (&quotient.numerator - &quotient.denominator).degree() >= quotient.denominator.degree() {
        return Err(stuck());
    }
    for (poly, side) in [(&quotient.numerator, 1), (&quotient.denominator, -1)] {
        for Factor { base, exponent } in poly.factor().factors {
            factors.add(Shape::of(&base, k).ok_or_else(stuck)?, Number::from(side * i64::from(exponent)));
        }
    }
    Ok(factors)
}

fn product(factors: &Fractions, n: &Term) -> Term {
    let side = |sign: i64| {
        let powers = factors.0.iter().filter_map(|(shape, exponent)| Some((shape, sign * exponent.to_i64()?)));
        Term::mul_all(powers.filter(|(_, exponent)| *exponent > 0).map(|(shape, k)| shape.linear(n).pow(k)))
    };
    side(1) / side(-1)
}

/// `term` times a power of `base`, with no negative exponent.
fn with_power(term: Term, base: &Term, exponent: i64) -> Term {
    if exponent < 0 { term / base.pow(-exponent) } else { term * base.pow(exponent) }
}

pub(super) fn by_wallis(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (series, before) = to_evaluate(study, term, need, Fold::Product)?;
    let mut factors = factors(study, &series)?;
    let (start, whole) = (factors.last_pole().max(before), Shape { alternates: false, slope: 1, offset: 0, order: 1 });
    let power = factors.aligned()[0].coefficient(whole).to_i64().ok_or_else(stuck)? / 2;
    for (slope, offset, exponent) in [(1, 0, -2), (2, -1, 1), (2, 1, 1)] {
        factors.add(Shape { slope, offset, ..whole }, Number::from(exponent * power));
    }
    let [left_over, boundary] = factors.aligned();
    if power == 0 || !left_over.0.is_empty() {
        return Err(stuck());
    }

    let (n, index, k) = (study.tail.n(), study.tail.index.clone(), Term::from(&series.index));
    let body = Term::from(4) * k.pow(2) / ((Term::from(2) * &k - 1) * (Term::from(2) * &k + 1));
    let wallis = Series { body, low: 1.into(), ..series.clone() };
    let (standard, boundary) = (Term::from(wallis.clone()), product(&boundary, &n));
    let first = (term / with_power(boundary.clone(), &standard, power)).replace(&index, start);
    let constant = study.prover.value(&first).ok_or_else(stuck)?;
    let rest = crate::solver::tidy::times(constant.clone(), boundary.clone());
    let closed = |standard: &Term| with_power(rest.clone(), standard, power);

    let earlier = |term: &Term| term.replace(&index, &n - 1);
    let (own, gain) = (series.at(&n), with_power(boundary.clone(), &wallis.at(&n), power));
    let common = with_power(constant, &earlier(&standard), power);
    let grown = earlier(&standard) * wallis.at(&n);
    let step = |[before, own, common, old, new]: [Term; 5]| {
        Formula::all([before.equals(&common * &old), (&own * &old).equals(&new)])
            .implies((before * own).equals(common * new))
    };
    let lemmas = [
        study.prover.axiom(Axiom::Unfold(term.clone()))?,
        study.prover.axiom(Axiom::Unfold(standard.clone()))?,
        identity(study, &(&own * earlier(&boundary)).equals(&gain), start)?,
        study.prover.law([&earlier(term), &own, &common, &earlier(&boundary), &gain], step)?,
        study.prover.rewrite(&standard, &grown, |standard| term.equals(closed(standard)))?,
    ];
    let rewritten = from_start(study, term, closed(&standard), start, &lemmas)?;

    let fact = study.prover.fact("wallis", [])?;
    let value = stated_limit(&fact)?;
    let known = study.found(&standard, End::Value(value.clone()), &[fact])?;
    let raised = study.power(Convergent { term: standard.clone(), value, lemma: known.lemma.clone() }, power)?;
    let factor = study.convergent(&rest)?;
    let mut total = study.times(factor, raised)?;
    total.value = study.prover.tidy(&total.value)?;
    let found = study.through(term, &rewritten, total.found())?;
    study.tell(term, found, |study| {
        if study.prover.poly(term)? == study.prover.poly(&standard)? {
            return Ok(Told { before: Vec::new(), reason: prose!["By Wallis's product, "] });
        }
        let mut before = study.show_rewritten("Compare the factors with those of Wallis:", term, &rewritten);
        before.push(Block::Paragraph(prose!["By Wallis's product, ", study.statement(&standard, &known)?, "."]));
        before.extend(study.each(std::slice::from_ref(&rest))?);
        Ok(Told { before, reason: prose!["So "] })
    })
}
