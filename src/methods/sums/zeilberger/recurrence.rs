//! Proves a recurrence for a sum, by adding up the identity of its term and its mate.

use itertools::Itertools;

use super::addend::{Addend, add_up, addend};
use super::axis::Axis;
use super::boundary::{reduce, vanishes, without_last};
use super::mate::{Mate, Poles};
use crate::algebra::{Poly, Quotient};
use crate::kernel::Axiom;
use crate::logic::{Formula, Series, Term};
use crate::methods::sums::collected;
use crate::solver::series::within;
use crate::solver::shifts::Reader;
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};

/// How many values of n a recurrence may leave out at the start.
const MAX_DELAY: usize = 4;
/// How many terms are kept out of the telescoping at the lower and the upper end.
const MARGINS: [[i64; 2]; 6] = [[0, 0], [0, 1], [1, 0], [1, 1], [0, 2], [2, 2]];
/// The most that a bound may move with n.
const MAX_SLOPE: i64 = 6;

/// `weight * series + rest`
#[derive(Clone)]
pub(super) struct Side {
    pub weight: Term,
    pub series: Series,
    pub rest: Term,
}

impl Side {
    pub fn product(&self) -> Term {
        &self.weight * Term::from(self.series.clone())
    }

    pub fn body(&self) -> Term {
        &self.weight * &self.series.body
    }
}

/// c0 S(n) + ... + cd S(n + d) = `forcing`, from `delay` places after the start. S is a side without its rest.
pub(super) struct Recurrence {
    pub side: Side,
    pub coefficients: Vec<Poly>,
    pub delay: usize,
    /// The first n for which it holds.
    pub first: Poly,
    pub forcing: Term,
    pub lemma: Lemma,
    pub mate: Term,
    /// The range over which the terms telescope.
    pub core: Series,
    /// G at the upper and at the lower end, then the terms outside the core.
    pub boundary: [Term; 3],
    /// The terms telescope within the core, and the boundary comes to the forcing.
    pub steps: [Lemma; 2],
}

/// What a recurrence is for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It must give each value from those before it.
    Induction,
    /// Its coefficients are those of another sum, and must stay as they are.
    Comparison,
    /// It is the claim, so its leading coefficient may be 0.
    Claim,
}

/// c0 term(n) + ... + cd term(n + d)
pub(super) fn apply(prover: &mut Prover, axis: &Axis, coefficients: &[Poly], term: &Term) -> Search<Poly> {
    let mut total = Poly::zero();
    for (i, c) in coefficients.iter().enumerate() {
        total = total + c * prover.poly(&axis.shift(term, i))?;
    }
    Ok(total)
}

impl Recurrence {
    pub fn order(&self) -> usize {
        self.coefficients.len() - 1
    }

    /// Except for a comparison, the coefficients are multiplied by any divisor of the mate that may be 0.
    pub fn prove(
        prover: &mut Prover,
        axis: &Axis,
        side: &Side,
        (coefficients, mate): &(Vec<Poly>, Quotient),
        purpose: Purpose,
    ) -> Search<Self> {
        let mut reason = GaveUp::Stuck("the mate has a pole within the range".to_owned());
        for margins in MARGINS {
            prover.check_time()?;
            let (order, k) = (coefficients.len() - 1, prover.variable(&side.series.index));
            let core = core(prover, axis, &side.series, order, margins)?;
            let reach = |prover: &Prover, delay| within(&axis.scope(prover, order, delay), &core, 1);
            let mut poles = Poles::within(reach(prover, MAX_DELAY));
            let mut mate = Mate::new(prover, mate, k, &mut poles)?;
            let poles = poles.of(prover, &mate.coefficient);
            if poles.iter().any(|pole| pole.degree_in(k) > 0 || purpose == Purpose::Comparison) {
                continue;
            }
            let scale = poles.iter().fold(Poly::one(), |all, pole| all * pole);
            mate.coefficient = mate.coefficient * Quotient::from(scale.clone());
            let coefficients = coefficients.iter().map(|c| c * &scale).collect_vec();
            let factors = if purpose == Purpose::Claim { &scale } else { &coefficients[order] }.factor().factors;
            let sound = factors.iter().map(|factor| prover.term(&factor.base).differs_from(0));
            let sound = Formula::all(sound).and(core.high.at_least(&core.low - 1));
            let delay = (0..=MAX_DELAY).find(|&delay| {
                let scope = axis.scope(prover, order, delay);
                prover.holds(&scope, &sound)
                    && Poles::within(reach(prover, delay)).of(prover, &mate.coefficient).is_empty()
            });
            let Some(delay) = delay else {
                return Err(GaveUp::Stuck("the leading coefficient of the recurrence may be 0".to_owned()));
            };
            let mate = mate.term(prover);
            match Self::sum_up(prover, axis, side, coefficients, mate, core, delay) {
                Err(stuck @ GaveUp::Stuck(_)) => reason = stuck,
                outcome => return outcome,
            }
        }
        Err(reason)
    }

    fn sum_up(
        prover: &mut Prover,
        axis: &Axis,
        side: &Side,
        coefficients: Vec<Poly>,
        mate: Term,
        core: Series,
        delay: usize,
    ) -> Search<Self> {
        let order = coefficients.len() - 1;
        let scope = axis.scope(prover, order, delay);
        let mut parts = Vec::new();
        for (i, c) in coefficients.iter().enumerate() {
            let series = Series { body: axis.shift(&core.body, i), ..core.clone() };
            parts.push((c * prover.poly(&axis.shift(&side.weight, i))?, series));
        }
        let (telescoped, each) = telescope(prover, &scope, &parts, &mate)?;
        let mut addends = vec![telescoped];
        let mut outside = Vec::new();
        for (i, (times, part)) in parts.iter().enumerate().rev() {
            let [low, high] = [&side.series.low, &side.series.high].map(|bound| axis.shift(bound, i));
            let terms = peel(prover, &scope, times, Series { low, high, ..part.clone() }, part, &mut addends)?;
            outside.extend(terms.into_iter().map(|term| (times, term)));
        }
        let [upper, lower] = [&core.high + 1, core.low.clone()].map(|end| mate.replace(&core.index, end));
        let mut raw = prover.poly(&(&upper - &lower))?;
        for (times, term) in &outside {
            raw = raw + *times * prover.poly(term)?;
        }
        let boundary = [upper, lower, prover.combination(outside)];
        let (delay, forcing) = simplify(prover, axis, order, delay, &raw)?;
        let (scope, value) = (axis.scope(prover, order, delay), prover.poly(&forcing)?);
        let zero = raw - &value;
        let steps = [each, vanishes(prover, &scope, &zero)?];
        addends.push(Addend { times: Poly::one(), lemma: Some(steps[1].clone()), zero });
        let zero = apply(prover, axis, &coefficients, &side.product())? - value;
        let lemma = add_up(prover, &scope, [&Poly::one(), &zero], &addends)?;
        let first = &axis.start + Poly::from(delay as i64);
        Ok(Self { side: side.clone(), coefficients, delay, first, forcing, lemma, mate, core, boundary, steps })
    }
}

/// The range that the sums for n, ..., n + `order` share, less the margins.
fn core(prover: &mut Prover, axis: &Axis, series: &Series, order: usize, margins: [i64; 2]) -> Search<Series> {
    let mut end = |bound: &Term, inwards: i64, margin: i64| {
        let slope = prover.poly(&(axis.shift(bound, 1) - bound))?.to_i64().filter(|slope| slope.abs() <= MAX_SLOPE);
        let slope = slope.ok_or_else(|| GaveUp::Stuck(format!("the bound {bound} does not move in small steps")))?;
        let end = prover.poly(&(bound + inwards * ((inwards * slope).max(0) * order as i64 + margin)))?;
        Search::Ok(prover.term(&end))
    };
    Ok(Series { low: end(&series.low, 1, margins[0])?, high: end(&series.high, -1, margins[1])?, ..series.clone() })
}

/// Proves that the multiples of the sums, which have one range, add up to G(high + 1) - G(low).
/// The lemma is the step at one index.
pub(super) fn telescope(
    prover: &mut Prover,
    scope: &Formula,
    parts: &[(Poly, Series)],
    mate: &Term,
) -> Search<(Addend, Lemma)> {
    let (range, one) = (&parts[0].1, Poly::one());
    let (index, k) = (&range.index, Term::from(&range.index));
    let excess = |prover: &mut Prover, last: &Term| {
        let ends = prover.poly(&(mate.replace(index, &range.low) - mate.replace(index, last + 1)))?;
        parts.iter().try_fold(ends, |sum, (c, part)| Search::Ok(sum + c * prover.poly(&part.over(&range.low, last))?))
    };
    let (inside, before) = (within(scope, range, 0), &range.low - 1);
    let mut pointwise = prover.poly(&(mate - mate.replace(index, &k + 1)))?;
    let (mut step, mut base) = (Vec::new(), Vec::new());
    for (c, part) in parts {
        pointwise = pointwise + c * prover.poly(&part.body)?;
    }
    let each = vanishes(prover, &inside, &pointwise)?;
    step.push(Addend { times: one.clone(), lemma: Some(each.clone()), zero: pointwise });
    for (c, part) in parts {
        let partial = Series { high: k.clone(), ..part.clone() };
        for (addends, given, whole, value) in [
            (&mut step, &inside, partial.clone().into(), without_last(&partial)),
            (&mut base, scope, part.over(&range.low, &before), 0.into()),
        ] {
            let unfolded = prover.axiom(Axiom::Unfold(Term::clone(&whole)))?;
            addends.push(addend(prover, given, c, [&whole, &value], &[unfolded])?);
        }
    }
    let [first, previous, current] = [before.clone(), &k - 1, k.clone()].map(|last| excess(prover, &last));
    let (previous, current) = (previous?, current?);
    let base = add_up(prover, scope, [&one, &first?], &base)?;
    let known = inside.and(prover.term(&previous).equals(0));
    step.push(Addend { times: one.clone(), zero: previous, lemma: None });
    let step = add_up(prover, &known, [&one, &current], &step)?;
    let given = Formula::all([scope.clone(), k.integer(), k.at_least(&before), k.at_most(&range.high)]);
    let (axis, claim) =
        (Axis { given, n: index.clone(), start: prover.poly(&before)? }, prover.term(&current).equals(0));
    let general = axis.climb(prover, &claim, &[base], 1, step)?;
    let (last, zero) = (prover.at(&general, index, &range.high)?, excess(prover, &range.high)?);
    let lemma = prover.prove(&scope.implies(prover.term(&zero).equals(0)), &[last])?;
    Ok((Addend { times: one, zero, lemma: Some(lemma) }, each))
}

/// The terms of `series` that lie outside `core`. The equations that take them off join the addends.
fn peel(
    prover: &mut Prover,
    scope: &Formula,
    times: &Poly,
    mut series: Series,
    core: &Series,
    addends: &mut Vec<Addend>,
) -> Search<Vec<Term>> {
    let mut terms = Vec::new();
    for _ in 0..prover.poly(&(&series.high - &core.high))?.to_i64().unwrap_or(0) {
        let whole = Term::from(series.clone());
        let unfolded = prover.axiom(Axiom::Unfold(whole.clone()))?;
        addends.push(addend(prover, scope, times, [&whole, &without_last(&series)], &[unfolded])?);
        terms.push(series.at(&series.high));
        series.high = &series.high - 1;
    }
    for _ in 0..prover.poly(&(&core.low - &series.low))?.to_i64().unwrap_or(0) {
        let (whole, first, peeled) = (Term::from(series.clone()), series.at(&series.low), prover.peel_first(&series)?);
        series.low = &series.low + 1;
        addends.push(addend(prover, scope, times, [&whole, &(&first + series.clone())], &[peeled])?);
        terms.push(first);
    }
    Ok(terms)
}

/// The boundary terms in their simplest form, and the delay from which that holds. They often vanish but for the first n.
fn simplify(prover: &mut Prover, axis: &Axis, order: usize, delay: usize, raw: &Poly) -> Search<(usize, Term)> {
    let mut best: Option<(usize, usize, Term)> = None;
    // With a parameter, a binomial such as binomial(2, n + m) takes longer to vanish.
    let latest = delay + 2;
    for delay in delay..=latest + 2 * usize::from(order > 1) {
        let scope = axis.scope(prover, order, delay);
        let (reduced, _) = reduce(prover, &scope, raw)?;
        let term = prover.term(&reduced);
        if Reader::default().read(prover, &term)?.is_zero() {
            return Ok((delay, 0.into()));
        }
        if delay <= latest && best.as_ref().is_none_or(|(atoms, ..)| reduced.variables().len() < *atoms) {
            best = Some((reduced.variables().len(), delay, term));
        }
    }
    let (_, delay, term) = best.ok_or(GaveUp::Budget)?;
    let scope = axis.scope(prover, order, delay);
    Ok((delay, neatly(prover, &scope, term)?))
}

/// `term` as a textbook writes it, if that form is defined wherever `given` holds. It is not proved equal.
pub(super) fn neatly(prover: &mut Prover, given: &Formula, term: Term) -> Search<Term> {
    let neat = prover.with(Effort::TRANSPARENT, |prover| collected::write(prover, given, &term, None))?;
    Ok(if is_defined(prover, given, &neat)? { neat } else { term })
}

pub(super) fn is_defined(prover: &mut Prover, given: &Formula, term: &Term) -> Search<bool> {
    prover.with(Effort::TRANSPARENT, |prover| collected::is_defined(prover, given, term))
}
