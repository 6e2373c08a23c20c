//! The p-series, condensation, and comparison with the series that these settle.

use itertools::Itertools;
use num_integer::Integer;

use super::super::monomial::{Factor, Monomial};
use super::super::{End, Found, Need, Study, Told, stuck};
use super::bounds::{away_from_zero, falls, infer, near};
use super::{Sum, abs, for_large, verdict};
use crate::logic::{Builtin, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

/// A guess at the powers of the index and of its logarithm that a term grows like.
fn order(study: &mut Study, term: &Term) -> Search<[Term; 2]> {
    let whole = Monomial::of(study, term);
    let mut total = [0, 0].map(Term::from);
    for Factor { base, exponent } in &whole.factors {
        let (own, power) = match base {
            Term::Variable(_) => ([1, 0].map(Term::from), 1.into()),
            Term::Call(Builtin::Sqrt, x) => (order(study, &x[0])?, Term::from(1) / 2),
            Term::Call(Builtin::Root, x) if !study.varies(&x[0]) => (order(study, &x[1])?, Term::from(1) / &x[0]),
            Term::Pow(x, power) if !study.varies(power) => (order(study, x)?, (**power).clone()),
            Term::Call(Builtin::Ln | Builtin::Log | Builtin::Harmonic, x) => {
                let [p, _] = order(study, &x[x.len() - 1])?;
                ([0, i64::from(!p.is_zero())].map(Term::from), 1.into())
            }
            Term::Call(Builtin::Abs | Builtin::Floor | Builtin::Ceil, x) => (order(study, &x[0])?, 1.into()),
            Term::Add(parts) => {
                let mut best = order(study, &parts[0])?;
                for part in &parts[1..] {
                    let own = order(study, part)?;
                    let place = usize::from(own[0] == best[0]);
                    if study.knows(&own[place].above(&best[place])).is_some() {
                        best = own;
                    }
                }
                (best, 1.into())
            }
            _ => continue,
        };
        for (total, own) in total.iter_mut().zip(own) {
            *total = study.prover.expanded(&(&*total + own * &power * *exponent))?;
        }
    }
    Ok(total)
}

/// A power of the index, with a root for a fraction.
fn power(n: &Term, p: &Term) -> Term {
    let root = p.as_rational().filter(|p| !p.is_integer()).and_then(|p| {
        let (top, order) = (i64::try_from(p.numerator()).ok()?, i64::try_from(p.denominator()).ok()?);
        let root = match order {
            2 => Term::call(Builtin::Sqrt, [n.clone()]),
            _ => Term::call(Builtin::Root, [order.into(), n.clone()]),
        };
        Some(if top < order { root.pow(top) } else { n.pow(top / order) * root.pow(top % order) })
    });
    root.unwrap_or_else(|| n.pow(p))
}

pub(super) fn as_p_series(study: &mut Study, sum: &Sum) -> Search<Found> {
    let (whole, n) = (Monomial::of(study, &sum.term), study.tail.n());
    let order_of_root = |base: &Term| match base {
        Term::Variable(_) => Some(1),
        Term::Pow(x, power) if **x == n && !study.varies(power) => Some(1),
        Term::Call(Builtin::Sqrt, x) if x[0] == n => Some(2),
        Term::Call(Builtin::Root, x) if x[1] == n => x[0].as_rational()?.to_i64().filter(|m| (1..=100).contains(m)),
        _ => None,
    };
    let m = whole.factors.iter().try_fold(1_i64, |all, x| Some(all.lcm(&order_of_root(&x.base)?)));
    let m = m.filter(|_| whole.coefficient.is_one() && !whole.factors.is_empty()).ok_or_else(stuck)?;
    let [growth, _] = order(study, &sum.term)?;
    let p = study.prover.expanded(&-growth)?;
    let mut cases = [(true, p.above(1)), (false, p.at_most(1))].into_iter();
    let (converges, case, known) =
        cases.find_map(|(converges, case)| study.knows(&case).map(|x| (converges, case, x))).ok_or_else(stuck)?;
    let mut lemmas = vec![known.clone(), sum.start(study)?];
    if study.prover.poly(&sum.term)? == study.prover.poly(&(Term::from(1) / n.pow(&p)))? {
        lemmas.push(study.law("p-series", &[("l", &sum.series.low), ("p", &p)])?);
    } else {
        let whole = study.prover.expanded(&(&p * m))?;
        let known = [study.late(&sum.term.above(0))?, study.late(&(sum.term.pow(m) * n.pow(&whole)).equals(1))?];
        lemmas.push(study.by_logic(&known[0].formula.and(known[1].formula.clone()), &known, &[])?.lemma);
        lemmas.extend(sum.law(study, "p-series-of-roots", &[("m", &m.into()), ("p", &whole)])?);
    }
    sum.conclude(study, verdict(converges), &lemmas, |study| {
        let line = study.prover.line(&study.tail.given, &case, &[known])?;
        Ok(Told { before: Vec::new(), reason: prose!["As ", line, ", the p-series "] })
    })
}

/// For 1/(n ln(n)^q), and what has the logarithm of a logarithm.
pub(super) fn by_condensation(study: &mut Study, sum: &Sum) -> Search<Found> {
    let (mut whole, n) = (Monomial::of(study, &sum.term), study.tail.n());
    let place = whole.factors.iter().position(|x| x.base == n && x.exponent == -1).ok_or_else(stuck)?;
    whole.factors.remove(place);
    if whole.factors.is_empty() || study.varies(&whole.term().swap(&n.ln(), &1.into())) {
        return Err(stuck());
    }
    let (two, logarithm) = (Term::from(2).pow(&n), &n * Term::from(2).ln());
    let known = [falls(study, &sum.term)?, study.late(&sum.term.above(0))?];
    let claim = sum.term.at_least(0).and(study.tail.next(&sum.term).at_most(&sum.term));
    let falling = study.by_logic(&claim, &known, &[])?;
    let dense = sum.with(study, &whole.term().swap(&n.ln(), &logarithm))?;
    let written = sum.with(study, &(&two * sum.term.replace(&study.tail.index, &two)))?;
    let found = dense.end(study, Need::Convergence)?;
    // Equal logarithms replace each other, and the powers of 2 cancel.
    let (x, known) =
        (crate::solver::letter(0), [study.late(&two.ln().equals(&logarithm))?, study.late(&two.above(0))?]);
    let formula = whole.term().swap(&n.ln(), &(&x).into()).equals(&dense.term);
    let swap = study.prover.congruence(&formula, &x, &logarithm)?;
    let lemmas =
        [study.prover.at(&swap, &x, two.ln())?, study.unit_law(&whole.term().replace(&study.tail.index, &two), &two)?];
    let equal = study.by_logic(&written.term.equals(&dense.term), &known, &lemmas)?;
    let end = verdict(found.end.converges());
    let lemmas = [written.shares_fate(study, &dense, &equal)?, vec![found.lemma]].concat();
    let mut lemmas = vec![study.found(&written.partial(study), end.clone(), &lemmas)?.lemma, falling.lemma.clone()];
    lemmas.extend(sum.law(study, "condensation", &[("m", &written.series.low)])?);
    sum.conclude(study, end, &lemmas, |study| {
        let lead = [for_large(study, "The terms decrease: ", &falling)?, for_large(study, "Condense them: ", &equal)?];
        Ok(Told { before: [lead.to_vec(), found.working].concat(), reason: prose!["By the condensation test, "] })
    })
}

pub(super) fn by_limit_comparison(study: &mut Study, sum: &Sum) -> Search<Found> {
    let ([p, q], n) = (order(study, &sum.term)?, study.tail.n());
    let p = study.prover.expanded(&-p)?;
    let mut weights = Vec::new();
    if q.is_zero() && study.knows(&p.above(0)).is_some() {
        weights.push(power(&n, &p));
    } else if p.is_one() && study.knows(&q.below(0)).is_some() {
        weights.push(&n * power(&n.ln(), &study.prover.expanded(&-q)?));
    } else if study.knows(&p.above(1)).is_some() {
        weights.push(power(&n, &study.prover.expanded(&((p + 1) / 2))?));
    }
    // The guess is wrong where leading terms cancel, and says nothing of exponentials.
    weights.extend([n.clone(), n.pow(2), power(&n, &(Term::from(3) / 2))]);
    weights.iter().unique().find_map(|weight| compared(study, sum, weight).ok()).ok_or_else(stuck)
}

/// With the series of `1/weight`.
fn compared(study: &mut Study, sum: &Sum, weight: &Term) -> Search<Found> {
    let other = sum.with(study, &(Term::from(1) / weight))?;
    let quotient = Monomial::of(study, weight).times(Monomial::of(study, &sum.term)).term();
    if other.term == sum.term {
        return Err(stuck());
    }
    let (limit, known) = (study.end_of(&quotient, Need::Value)?, other.end(study, Need::Convergence)?);
    let (converges, positive) = (known.end.converges(), study.late(&weight.above(0))?);
    let (small, large, x, late) = match &limit.end {
        End::Value(x) if converges => {
            let known = [near(study, &quotient, &limit, &1.into())?];
            let bounded = infer(study, &known, [&quotient, x], |[y, x]| {
                [abs(&(&y - &x)).below(1), abs(&y).at_most(abs(&x) + 1)]
            })?;
            let bound = abs(x) + 1;
            let late = infer(study, &[bounded, positive], [&sum.term, weight, &bound], |[a, w, c]| {
                [w.above(0).and(abs(&(&w * &a)).at_most(&c)), abs(&a).at_most(c / w)]
            })?;
            (sum, &other, bound, late)
        }
        _ if !converges => {
            let (scale, large) = away_from_zero(study, &quotient, &limit)?;
            let late = infer(study, &[large, positive], [&(&scale * &sum.term), weight], |[a, w]| {
                [w.above(0).and((&w * &a).at_least(1)), abs(&(Term::from(1) / w)).at_most(a)]
            })?;
            (&other, sum, scale, late)
        }
        _ => return Err(stuck()),
    };
    let mut lemmas = small.law(study, "comparison", &[("b", &large.term), ("m", &large.series.low), ("x", &x)])?;
    lemmas.extend([large.start(study)?, late.lemma, known.lemma]);
    sum.conclude(study, verdict(converges), &lemmas, |study| {
        let mut before = vec![Block::Paragraph(prose!["Compare the terms with ", &other.term, ", by their quotient."])];
        before.extend(study.told(&quotient, Need::Value)?.working);
        before.extend(known.working);
        Ok(Told { before, reason: prose!["By the limit comparison test, "] })
    })
}
