//! A claim that is itself a recurrence: a linear relation between one sum at n, n + 1, ...

use itertools::Itertools;

use super::addend::{Addend, add_up};
use super::axis::Axis;
use super::boundary::vanishes;
use super::identity::{Proved, axes, base};
use super::mate::Summand;
use super::recurrence::{Purpose, Recurrence, Side, apply};
use super::{DEPTH, explain, outside};
use crate::algebra::{Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Fold, Formula, Term};
use crate::solver::series::apart;
use crate::solver::{GaveUp, Prover, Search};

const MAX_ORDER: usize = 6;

pub(super) fn prove(prover: &mut Prover, given: &Formula, sides: [&Term; 2]) -> Search<Proved> {
    let difference = prover.poly(&(sides[0] - sides[1]))?;
    let is_sum = |var: &Var| matches!(prover.atom(*var), Atom::Series { fold: Fold::Sum, .. });
    let sums = difference.variables().into_iter().filter(is_sum).collect_vec();
    for &lowest in sums.iter().filter(|_| sums.len() > 1) {
        let Term::Series(series) = prover.atom_term(lowest) else { continue };
        let side = Side { weight: 1.into(), series: apart(given, &series), rest: 0.into() };
        for axis in axes(prover, given, &side)? {
            if let Some(shifts) = shifts_through(prover, &axis, &side, &sums)? {
                return along(prover, &axis, &side, &shifts, sides);
            }
        }
    }
    Err(outside())
}

/// The sum at n, n + 1, ..., as far as it takes to meet all the `sums`.
fn shifts_through(prover: &mut Prover, axis: &Axis, side: &Side, sums: &[Var]) -> Search<Option<Vec<Var>>> {
    let mut shifts = Vec::new();
    for by in 0..=MAX_ORDER {
        shifts.extend(prover.poly(&axis.shift(&side.product(), by))?.variables());
        if sums.iter().all(|sum| shifts.contains(sum)) {
            return Ok(Some(shifts));
        }
    }
    Ok(None)
}

/// Gosper's algorithm finds the mate for the claim's own coefficients, once their denominators are cleared.
fn along(prover: &mut Prover, axis: &Axis, side: &Side, shifts: &[Var], sides: [&Term; 2]) -> Search<Proved> {
    let order = shifts.len() - 1;
    let difference = prover.poly(&(sides[0] - sides[1]))?;
    let multiple = |poly: &Poly, sum: Var| poly.coefficients_in(sum).get(1).cloned().unwrap_or_default();
    let claimed = shifts.iter().map(|&sum| multiple(&difference, sum)).collect_vec();
    let is_plain = |var| matches!(prover.atom(var), Atom::Variable(_) | Atom::Inverse(_));
    if !claimed.iter().flat_map(Poly::variables).all(is_plain) {
        return Err(outside());
    }
    let combination = claimed.iter().zip(shifts).map(|(c, &sum)| c * Poly::from(sum)).sum();
    let Quotient { numerator, denominator } = prover.quotient(&combination)?;
    let coefficients = shifts.iter().map(|&sum| multiple(&numerator, sum)).collect_vec();
    let mate = Summand::read(prover, side.body(), &side.series.index)?.mate(prover, &axis.n, &coefficients)?;
    let mate = mate.ok_or_else(|| GaveUp::Stuck("the term has no mate for this recurrence".to_owned()))?;
    let leading = coefficients[order].clone();
    let found = Recurrence::prove(prover, axis, side, &(coefficients, mate), Purpose::Claim)?;

    let scope = axis.scope(prover, order, found.delay);
    let factor = found.coefficients[order].divide(&leading).ok_or_else(outside)? * denominator;
    let zero = apply(prover, axis, &found.coefficients, &side.product())? - prover.poly(&found.forcing)?;
    let mut rest = &factor * &difference - &zero;
    let mut addends = vec![Addend { times: Poly::one(), zero, lemma: Some(found.lemma.clone()) }];
    for &sum in shifts {
        let zero = multiple(&rest, sum);
        rest = rest - &zero * Poly::from(sum);
        addends.push(Addend { times: sum.into(), lemma: Some(vanishes(prover, &scope, &zero)?), zero });
    }
    addends.push(Addend { times: Poly::one(), lemma: Some(vanishes(prover, &scope, &rest)?), zero: rest });
    let (mut lemmas, mut starts) = (vec![add_up(prover, &scope, [&factor, &difference], &addends)?], Vec::new());
    let statement = axis.given.implies(sides[0].equals(sides[1]));
    for place in 0..found.delay {
        let (point, first) = (axis.point(prover, place), base(prover, axis, place, sides, DEPTH)?);
        lemmas.extend([first.lemma, prover.congruence(&statement, &axis.n, &point)?]);
        starts.extend(first.derivation);
    }
    let lemma = prover.prove(&statement, &lemmas)?;
    Ok(Proved { lemma, derivation: prover.working(|prover| explain::relation(prover, axis, &found, starts)) })
}
