//! Two sides are equal if they satisfy one recurrence and agree at the start.

use itertools::Itertools;

use super::addend::{Addend, add_up};
use super::axis::Axis;
use super::boundary::{reduce, vanishes};
use super::explain;
use super::mate::Summand;
use super::recurrence::{Purpose, Recurrence, Side, apply};
use crate::algebra::{Ordered, Poly};
use crate::kernel::Atom;
use crate::logic::{Fold, Formula, Name, Term};
use crate::solver::series::apart;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search};

const MAX_ORDER: usize = 3;
/// The linear system for a higher order grows too fast with the number of letters.
const MAX_ORDER_WITH_PARAMETERS: usize = 2;

pub(super) struct Proved {
    pub lemma: Lemma,
    pub derivation: Derivation,
}

/// `term` as a multiple of one sum and a rest. `None` if it has no sum.
pub(super) fn side(prover: &mut Prover, given: &Formula, term: &Term) -> Search<Option<Side>> {
    let poly = prover.poly(term)?;
    let sums = poly.variables().into_iter().filter(|&var| matches!(prover.atom(var), Atom::Series { .. }));
    let sums = sums.collect_vec();
    let Some(&var) = sums.first() else { return Ok(None) };
    match (&poly.coefficients_in(var)[..], prover.atom_term(var)) {
        ([rest, weight], Term::Series(series)) if sums.len() == 1 && series.fold == Fold::Sum => {
            Ok(Some(Side { weight: prover.term(weight), series: apart(given, &series), rest: prover.term(rest) }))
        }
        _ => Err(GaveUp::stuck("a side is not linear in one sum")),
    }
}

/// The variables in which a recurrence may run. Those of the bounds come first, as they give short sums to start from.
pub(super) fn axes(prover: &mut Prover, given: &Formula, side: &Side) -> Search<Vec<Axis>> {
    let series = &side.series;
    let names = series.body.free_variables().into_iter().filter(|name| *name != series.index);
    let names = names.ordered_by(|name: &Name| (!series.high.mentions(name), !series.low.mentions(name)));
    names.filter_map(|name| Axis::new(prover, given, &name).transpose()).collect()
}

/// The recurrence of least order that can be proved.
pub(super) fn recurrence(prover: &mut Prover, axis: &Axis, side: &Side) -> Search<Recurrence> {
    let mut summand = Summand::read(prover, side.body(), &side.series.index)?;
    let highest = if side.body().free_variables().len() > 2 { MAX_ORDER_WITH_PARAMETERS } else { MAX_ORDER };
    let mut reason = GaveUp::stuck("creative telescoping finds no recurrence of low order");
    for order in 0..=highest {
        prover.check_time()?;
        let Some(found) = summand.recurrence(prover, &axis.n, order)? else { continue };
        match Recurrence::prove(prover, axis, side, &found, Purpose::Induction) {
            Err(failure @ GaveUp::Stuck(_)) if order == 0 => reason = failure,
            outcome => return outcome,
        }
    }
    Err(reason)
}

/// Proves `left = right`. An initial value may take a recurrence of its own, to the given depth.
pub(super) fn prove(prover: &mut Prover, given: &Formula, [left, right]: [&Term; 2], depth: u32) -> Search<Proved> {
    let mut reason = GaveUp::stuck("no variable of the term can carry a recurrence");
    for sides in [[left, right], [right, left]] {
        let Some(first) = side(prover, given, sides[0])? else { continue };
        for axis in axes(prover, given, &first)? {
            match recurrence(prover, &axis, &first).and_then(|found| compare(prover, &axis, &found, sides, depth)) {
                Err(failure @ GaveUp::Stuck(_)) => reason = failure,
                outcome => return outcome,
            }
        }
    }
    Err(reason)
}

/// Proves `left = right` from the recurrence of the sum on the left.
pub(super) fn compare(
    prover: &mut Prover,
    axis: &Axis,
    own: &Recurrence,
    [left, right]: [&Term; 2],
    depth: u32,
) -> Search<Proved> {
    let (n, order, coefficients, one) = (&axis.n, own.order(), &own.coefficients, Poly::one());
    let other = match side(prover, &axis.given, right)? {
        Some(side) => {
            let mut summand = Summand::read(prover, side.body(), &side.series.index)?;
            let mate = summand.mate(prover, n, coefficients)?;
            let mate = mate.ok_or_else(|| GaveUp::stuck("the two sums have different recurrences"))?;
            Some(Recurrence::prove(prover, axis, &side, &(coefficients.clone(), mate), Purpose::Comparison)?)
        }
        None => None,
    };
    let delay = (&own.first - &axis.start).to_i64().and_then(|delay| delay.try_into().ok()).unwrap_or(0usize);
    let delay = delay.max(other.as_ref().map_or(0, |other| other.delay));
    let difference = left - right;
    let whole = apply(prover, axis, coefficients, &difference)?;
    let (mut addends, mut rest) = (Vec::new(), whole.clone());
    for (sign, found) in [(1, own)].into_iter().chain(other.as_ref().map(|other| (-1, other))) {
        let zero = apply(prover, axis, coefficients, &found.side.product())? - prover.poly(&found.forcing)?;
        rest = rest - &zero * Poly::from(sign);
        addends.push(Addend { times: sign.into(), zero, lemma: Some(found.lemma.clone()) });
    }
    // A closed form may obey the recurrence only after its first values.
    let obeyed = (delay..=delay + 1).map(|delay| {
        let scope = axis.scope(prover, order, delay);
        vanishes(prover, &scope, &rest).map(|lemma| (delay, scope, lemma))
    });
    let obeyed = obeyed.find_or_last(|outcome| !matches!(outcome, Err(GaveUp::Stuck(_))));
    let (delay, scope, lemma) = obeyed.ok_or(GaveUp::Budget)??;
    addends.push(Addend { times: one.clone(), zero: rest, lemma: Some(lemma.clone()) });
    let obeyed = lemma;
    let lemma = add_up(prover, &scope, [&one, &whole], &addends)?;

    let (mut addends, mut known) = (vec![Addend { times: one, zero: whole, lemma: Some(lemma) }], scope.clone());
    for (i, c) in coefficients[..order].iter().enumerate() {
        let earlier = axis.shift(&difference, i);
        known = known.and(earlier.equals(0));
        addends.push(Addend { times: -c, zero: prover.poly(&earlier)?, lemma: None });
    }
    let last = prover.poly(&axis.shift(&difference, order))?;
    let step = add_up(prover, &known, [&coefficients[order], &last], &addends)?;
    let step = prover.at(&step, n, Term::from(n) - order as i64)?;

    let (mut bases, mut starts) = (Vec::new(), Vec::new());
    for place in 0..delay + order {
        let Proved { lemma, derivation } = base(prover, axis, place, [left, right], depth)?;
        bases.push(lemma);
        starts.extend(derivation);
    }
    let lemma = axis.climb(prover, &left.equals(right), &bases, order, step)?;
    let other = other.as_ref().map_or(explain::Other::Formula(right, obeyed), explain::Other::Sum);
    Ok(Proved {
        lemma,
        derivation: prover.working(|prover| explain::identity(prover, axis, own, other, delay, starts)),
    })
}

/// Proves `left = right` at one of the first values.
pub(super) fn base(prover: &mut Prover, axis: &Axis, place: usize, sides: [&Term; 2], depth: u32) -> Search<Proved> {
    let point = axis.point(prover, place);
    let (given, [left, right]) = (axis.given.replace(&axis.n, &point), sides.map(|side| side.replace(&axis.n, &point)));
    let (at, zero) = (Term::from(&axis.n).equals(point), prover.poly(&(&left - &right))?);
    let (rest, _) = reduce(prover, &given, &zero)?;
    if depth > 0 && prover.term(&rest).contains(|part| matches!(part, Term::Series(_))) {
        let [left, right] = [left, right].map(|side| prover.collect_brackets(&side));
        let Proved { lemma, mut derivation } = prove(prover, &given, [&left, &right], depth - 1)?;
        derivation.insert(0, prover.display(&given, &left.equals(right), std::slice::from_ref(&lemma)));
        let title = prose!["At ", at, " the claim is an identity of its own."];
        return Ok(Proved { lemma, derivation: vec![Block::section(title, derivation)] });
    }
    let lemma = vanishes(prover, &given, &zero)?;
    let value = prover.poly(&right)?;
    let (value, _) = reduce(prover, &given, &value)?;
    let value = prover.term(&value);
    let value = if value.contains(|part| matches!(part, Term::Div(..))) { prover.tidy(&value)? } else { value };
    Ok(Proved { lemma, derivation: vec![Block::Paragraph(prose!["At ", at, " both sides are ", value, "."])] })
}
