//! The values of terms at the edge of a range: short sums, and binomials on or beyond the edge of Pascal's triangle.

use super::addend::{Addend, add_up, addend};
use crate::algebra::{Poly, Var};
use crate::kernel::{Atom, Axiom};
use crate::logic::{Builtin, Fold, Formula, Series, Term};
use crate::solver::shifts::pointwise;
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search, unless_stuck};

/// The longest sum that is written out, and the furthest that a binomial may lie from the edge.
const MAX_TERMS: i64 = 24;

/// A sum that is not empty, as its last term and the rest.
pub(super) fn without_last(series: &Series) -> Term {
    series.over(&series.low, &series.high - 1) + series.at(&series.high)
}

/// `poly` with each edge value filled in, and the equations that add up to the change.
pub(super) fn reduce(prover: &mut Prover, given: &Formula, poly: &Poly) -> Search<(Poly, Vec<Addend>)> {
    let (mut poly, mut addends, mut seen) = (poly.clone(), Vec::new(), Vec::new());
    while let Some(var) = poly.variables().into_iter().find(|var| !seen.contains(var)) {
        let Some((value, lemmas)) = edge_value(prover, given, var)? else {
            seen.push(var);
            continue;
        };
        let atom = prover.atom_term(var);
        let equation = addend(prover, given, &Poly::one(), [&atom, &value], &lemmas)?;
        let next = poly.substitute(var, &prover.poly(&value)?);
        addends.push(Addend { times: (&poly - &next).divide(&equation.zero).unwrap_or_default(), ..equation });
        poly = next;
    }
    Ok((poly, addends))
}

fn edge_value(prover: &mut Prover, given: &Formula, var: Var) -> Search<Option<(Term, Vec<Lemma>)>> {
    let term = prover.atom_term(var);
    match (prover.atom(var).clone(), &term) {
        (Atom::Series { fold: Fold::Sum, low, high, .. }, Term::Series(series)) => {
            let value = match (high - low).to_i64() {
                Some(0..MAX_TERMS) => without_last(series),
                _ if prover.holds(given, &series.high.below(&series.low)) => 0.into(),
                _ => return Ok(None),
            };
            Ok(Some((value, vec![prover.axiom(Axiom::Unfold(term.clone()))?])))
        }
        (Atom::Call(Builtin::Binomial, arguments), Term::Call(_, written)) => {
            let (x, k) = (&written[0], &written[1]);
            let with = |k: Term| [("x", x.clone()), ("k", k)];
            if let Some(gap @ 0..=MAX_TERMS) = (&arguments[0] - &arguments[1]).to_i64()
                && prover.holds(given, &x.natural())
            {
                let mut lemmas = vec![prover.fact("binomial-of-integer", with(x.clone()))?];
                for step in 0..gap {
                    lemmas.push(prover.fact("binomial-step", with(x - step))?);
                }
                return Ok(Some((Term::call(Builtin::Binomial, [x.clone(), gap.into()]), lemmas)));
            }
            for (fact, outside) in [("binomial", k.below(0)), ("binomial-of-integer", x.natural().and(k.above(x)))] {
                if prover.holds(given, &outside.and(k.integer())) {
                    return Ok(Some((0.into(), vec![prover.fact(fact, with(k.clone()))?])));
                }
            }
            Ok(None)
        }
        // The reciprocal of a binomial on the edge.
        (Atom::Inverse(divisor), _) => {
            let [inner] = divisor.variables()[..] else { return Ok(None) };
            let is_atom = divisor == inner.into();
            let Some((value, lemmas)) = edge_value(prover, given, inner)?.filter(|_| is_atom) else { return Ok(None) };
            let inner = prover.atom_term(inner);
            let lemmas = vec![
                prover.prove(&given.implies(inner.equals(&value)), &lemmas)?,
                prover.rewrite(&inner, &value, |x| term.equals(Term::from(1) / x))?,
            ];
            Ok(Some((Term::from(1) / value, lemmas)))
        }
        _ => Ok(None),
    }
}

/// Whether `part` is a function whose neighbouring values have no rational ratio.
pub(super) fn is_foreign(part: &Term) -> bool {
    use Builtin::{Binomial, Factorial, Falling, Rising};
    matches!(part, Term::Apply(_) | Term::If(_))
        || matches!(part, Term::Call(f, _) if ![Binomial, Factorial, Falling, Rising].contains(f))
}

/// Proves that `given` implies `zero = 0`, where no long sum is left in it.
pub(super) fn vanishes(prover: &mut Prover, given: &Formula, zero: &Poly) -> Search<Lemma> {
    let (rest, mut addends) = reduce(prover, given, zero)?;
    if !rest.is_zero() {
        let equation = prover.term(&rest).equals(0);
        if equation.contains(|part| matches!(part, Term::Series(_))) {
            return Err(GaveUp::Stuck("an initial value is itself a sum".to_owned()));
        }
        let lemma = prover.with(Effort::TRANSPARENT, |prover| match equation.contains(is_foreign) {
            true => match unless_stuck(pointwise::prove(prover, given, &equation))? {
                Some(lemma) => Ok(lemma),
                None => prover.prove(&given.implies(equation), &[]),
            },
            false => pointwise::prove(prover, given, &equation),
        })?;
        addends.push(Addend { times: Poly::one(), zero: rest, lemma: Some(lemma) });
    }
    add_up(prover, given, [&Poly::one(), zero], &addends)
}

/// A sum up to floor(x/m), taken on to x if the new terms are 0, with the lemma that the two are equal.
pub(super) fn widen(prover: &mut Prover, given: &Formula, series: &Series) -> Search<Option<(Series, Lemma)>> {
    let floors = prover.poly(&series.high)?.variables();
    let inner = floors.into_iter().find_map(|var| match prover.atom(var) {
        Atom::Call(Builtin::Floor, x) => Some(x[0].primitive()),
        _ => None,
    });
    let Some(inner) = inner else { return Ok(None) };
    let series = crate::solver::series::apart(given, series);
    let wide = Series { high: prover.term(&inner), ..series.clone() };
    let tail = Series { low: &series.high + 1, ..wide.clone() };
    let (inside, body) = (crate::solver::series::within(given, &tail, 0), prover.poly(&tail.body)?);
    let pointwise = vanishes(prover, &inside, &body)?;
    let lemmas = [
        prover.linear(given, &[(1.into(), tail)], &|x| x.equals(0), &[pointwise])?,
        prover.axiom(Axiom::Split { series: wide.clone().into(), after: series.high.clone() })?,
    ];
    let lemma = prover.prove(&given.implies(Term::from(series).equals(wide.clone())), &lemmas)?;
    Ok(Some((wide, lemma)))
}
