//! Closed forms that a recurrence suggests. The caller proves them.

use itertools::Itertools;

use super::axis::Axis;
use super::boundary::reduce;
use super::product::{in_rising_powers, one_binomial, shorter_indices, with_ratio};
use super::recurrence::{Recurrence, is_defined, neatly};
use crate::algebra::{Poly, Quotient, linear};
use crate::kernel::Goal;
use crate::logic::{Builtin, Formula, Term, fresh_name};
use crate::methods::sums;
use crate::solver::linear::equation::Linear;
use crate::solver::linear::exponential;
use crate::solver::{GaveUp, Prover, Search};

/// The largest degree of a ratio that is fitted to the first values.
const MAX_FITTED: u32 = 5;
/// The longest period that is written out.
const MAX_PERIOD: usize = 6;

#[derive(Clone, Copy)]
pub(super) struct Solver<'a> {
    pub axis: &'a Axis,
    pub found: &'a Recurrence,
    /// The place after the start from which the formula is to hold.
    pub anchor: usize,
}

/// The value of `term` so many places after the start, with no sum in it.
pub(super) fn initial(prover: &mut Prover, axis: &Axis, term: &Term, place: usize) -> Search<Term> {
    let point = axis.point(prover, place);
    let (given, there) = (axis.given.replace(&axis.n, &point), prover.poly(&term.replace(&axis.n, point))?);
    let (value, _) = reduce(prover, &given, &there)?;
    let value = prover.term(&value);
    match value.contains(|part| matches!(part, Term::Series(_))) {
        true => {
            let (context, range) = (prover.context, Goal::under(&given, &given).range);
            sums::closed_form(context, &value, &range).or_else(|_| super::closed_form(context, &value, &range))
        }
        false => Ok(value),
    }
}

impl Solver<'_> {
    pub fn formula(&self, prover: &mut Prover) -> Search<Term> {
        let (n, Recurrence { coefficients, forcing, .. }) = (&self.axis.n, self.found);
        let scope = self.axis.given.and(Term::from(n).at_least(self.axis.point(prover, self.anchor)));
        let unsolved = || GaveUp::Stuck("no closed form was found for the recurrence".to_owned());
        let formula = match &coefficients[..] {
            [only] => Some(forcing / prover.factored(only)),
            [first, last] => self.first_order(prover, &scope, Quotient::new(-first, last.clone()), forcing)?,
            _ => match self.fitted_ratio(prover) {
                Some(ratio) => self.first_order(prover, &scope, Some(ratio), &0.into())?,
                None => match self.fibonacci(prover)? {
                    Some(formula) => Some(formula),
                    None => match self.constant(prover)? {
                        Some(formula) => return Ok(formula + &self.found.side.rest),
                        None => return self.harmonic(prover)?.ok_or_else(unsolved),
                    },
                },
            },
        };
        let formula = neatly(prover, &scope, formula.ok_or_else(unsolved)? + &self.found.side.rest)?;
        if is_defined(prover, &scope, &formula)? { Ok(formula) } else { Err(unsolved()) }
    }

    pub fn value(&self, prover: &mut Prover, place: usize) -> Search<Term> {
        initial(prover, self.axis, &self.found.side.product(), self.anchor + place)
    }

    /// S = h(n) times a constant and a sum, where h solves the homogeneous equation.
    fn first_order(
        &self,
        prover: &mut Prover,
        scope: &Formula,
        ratio: Option<Quotient>,
        forcing: &Term,
    ) -> Search<Option<Term>> {
        let (n, value) = (&self.axis.n, self.value(prover, 0)?);
        if value.is_zero() && forcing.is_zero() {
            return Ok(Some(value));
        }
        // A start that is not a number is moved to 0.
        let (var, origin) = (prover.variable(n), &self.axis.start - Poly::from(self.axis.start.constant_term()));
        let moved = |poly: &Poly| poly.substitute(var, &(Poly::from(var) + &origin));
        let ratio = ratio.and_then(|ratio| Quotient::new(moved(&ratio.numerator), moved(&ratio.denominator)));
        let Some(ratio) = ratio.filter(|ratio| !ratio.is_zero()) else { return Ok(None) };
        let mut candidates = Vec::from_iter(one_binomial(prover, &ratio, n));
        candidates.extend(with_ratio(prover, &ratio, n)?);
        candidates.extend(in_rising_powers(prover, &ratio, n));
        let mut chosen = None;
        for h in candidates {
            let h = h.replace(n, Term::from(n) - prover.term(&origin));
            let h = shorter_indices(prover, &h);
            let first = initial(prover, self.axis, &h, self.anchor)?;
            let multiple = prover.tidy(&(&value / first))?;
            if is_defined(prover, scope, &multiple)? && is_defined(prover, scope, &h)? {
                chosen = Some((h, multiple));
                break;
            }
        }
        let Some((h, mut multiple)) = chosen else { return Ok(None) };
        if !forcing.is_zero() {
            let (j, leading) = (fresh_name("j", &scope.free_variables()), prover.factored(&self.found.coefficients[1]));
            let step = neatly(prover, scope, forcing / (leading * self.axis.shift(&h, 1)))?.replace(n, &j);
            let sum = Term::sum(step, &j, self.axis.point(prover, self.anchor), Term::from(n) - 1);
            multiple = multiple + sums::closed_form(prover.context, &sum, &Goal::under(scope, scope).range)?;
        }
        Ok(Some(multiple * h))
    }

    /// A rational function that the ratios of the first values follow, as the recurrence may not be the shortest.
    fn fitted_ratio(&self, prover: &mut Prover) -> Option<Quotient> {
        let (sum, name) = (self.found.side.product(), &self.axis.n);
        let first = self.axis.start.to_i64()? + self.anchor as i64;
        let points = first..first + 2 * i64::from(MAX_FITTED) + 6;
        let values = points.clone().map(|n| Some(Poly::from(prover.value(&sum.replace(name, n))?.as_rational()?)));
        let (values, n) = (values.collect::<Option<Vec<_>>>()?, prover.variable(name));
        (0..=MAX_FITTED).find_map(|degree| {
            let rows = points.clone().zip(values.iter().tuple_windows()).map(|(n, (this, next))| {
                let power = |j| Poly::from(n).pow(j);
                let known = (0..degree).map(|j| -(power(j) * next)).chain([power(degree) * next]);
                (0..=degree).map(|j| power(j) * this).chain(known).collect()
            });
            let mut top = linear::solve(rows.collect())?.into_iter().map(|c| c.numerator).collect_vec();
            let bottom = [top.split_off(degree as usize + 1), vec![Poly::one()]].concat();
            Quotient::new(Poly::from_coefficients(n, &top), Poly::from_coefficients(n, &bottom))
        })
    }

    /// For constant coefficients: a period, or powers.
    fn constant(&self, prover: &mut Prover) -> Search<Option<Term>> {
        let (name, order) = (&self.axis.n, self.found.order());
        let (n, leading) = (prover.variable(name), &self.found.coefficients[order]);
        let monic =
            self.found.coefficients[..order].iter().map(|c| (-c).divide(leading).filter(|c| c.degree_in(n) == 0));
        let start = self.axis.start.to_i64().and_then(|start| u32::try_from(start + self.anchor as i64).ok());
        let forcing = prover.poly(&(&self.found.forcing / prover.term(leading)))?;
        let (Some(coefficients), Some(start)) = (monic.collect::<Option<Vec<_>>>(), start) else { return Ok(None) };
        let Some(forcing) = exponential::read(prover, &forcing, name, start) else { return Ok(None) };
        let mut initial = Vec::new();
        for place in 0..order {
            let value = self.value(prover, place)?;
            initial.push(prover.poly(&value)?);
        }
        let linear = Linear { coefficients, forcing, start, initial };
        if linear.forcing.is_empty()
            && let Some(formula) = self.periodic(prover, &linear)
        {
            return Ok(Some(formula));
        }
        let Ok(solved) = linear.solve() else { return Ok(None) };
        exponential::write(prover, &[solved.homogeneous, solved.particular].concat(), name, start).map(Some)
    }

    fn periodic(&self, prover: &mut Prover, linear: &Linear) -> Option<Term> {
        let (mut values, order) = (linear.initial.clone(), linear.initial.len());
        for place in 0..MAX_PERIOD {
            values.push(linear.coefficients.iter().zip(&values[place..]).map(|(c, value)| c * value).sum());
        }
        let period = (3..=MAX_PERIOD).find(|&period| values[period..period + order] == values[..order])?;
        let value = |residue: usize| prover.term(&values[(residue + period - linear.start as usize % period) % period]);
        let remainder = Term::call(Builtin::Mod, [(&self.axis.n).into(), (period as i64).into()]);
        let cases = (0..period - 1).rev();
        Some(cases.fold(value(period - 1), |rest, r| Term::conditional(remainder.equals(r as i64), value(r), rest)))
    }
}
