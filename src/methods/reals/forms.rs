//! The roots of polynomials and sets of cells, as the language writes them. The caller proves what it says of them.

use std::ops::RangeInclusive;

use itertools::Itertools;
use num_integer::Integer;

use super::atoms::root;
use super::axis::{Axis, Root};
use super::simplify::Simplifier;
use crate::algebra::{Interval, Number, Poly, Univariate};
use crate::logic::{Formula, Term};
use crate::solver::Prover;
use crate::solver::enclosure::{decimal, unit};
use crate::solver::linear::roots::{X, split_off_quadratic};

const PLACES: u32 = 30;

fn in_x(poly: &Univariate) -> Poly {
    Poly::from_coefficients(X, &poly.0.iter().cloned().map_into().collect_vec())
}

/// Real roots of a squarefree polynomial: by the formulas for degrees 2 and 3, a power as the unknown, or a factor.
fn solutions(prover: &mut Prover, poly: &Univariate) -> Vec<Term> {
    let degree = poly.0.len() - 1;
    let centre = -(&poly.0[degree - 1] / (&poly.0[degree] * Number::from(degree as i64)));
    let moved = poly.taylor(&centre, &Number::one()).0;
    let moved = moved.iter().map(|c| c / &moved[degree]).collect_vec();
    let stride = |all: &[Number]| all.iter().positions(|c| !c.is_zero()).fold(0, |stride, k| k.gcd(&stride));
    let (centre, all) = match degree {
        1 => return vec![(&centre).into()],
        _ if stride(&poly.0) > stride(&moved) => (Number::zero(), &poly.0),
        _ => (centre, &moved),
    };
    let (order, mut offsets) = (stride(all), Vec::new());
    if order > 1 {
        for power in solutions(prover, &Univariate(all.iter().step_by(order).cloned().collect())) {
            let size = root(order as u32, power.clone());
            if order % 2 == 1 {
                offsets.push(size);
            } else if bounds(prover, &power).is_some_and(|power| power.high.sign().is_ge()) {
                offsets.extend([-size.clone(), size]);
            }
        }
    } else if let Some((quadratic, rest)) = split_off_quadratic(&in_x(poly)).filter(|(_, rest)| rest.degree() > 0) {
        return [quadratic, rest].iter().flat_map(|factor| solutions(prover, &factor.into())).collect();
    } else if let [q, p, _, _] = &all[..] {
        let half = -(q / Number::from(2));
        let discriminant = half.pow(2) + (p / Number::from(3)).pow(3);
        let radius = root(2, (&discriminant).into());
        let cubes = [Term::from(&half) + &radius, Term::from(&half) - radius].map(|cube| simplified(prover, &cube));
        offsets.extend(discriminant.sign().is_gt().then(|| Term::add_all(cubes.map(|cube| root(3, cube)))));
    }
    offsets.into_iter().map(|offset| simplified(prover, &(Term::from(&centre) + offset))).collect()
}

fn simplified(prover: &mut Prover, term: &Term) -> Term {
    Simplifier::default().value(prover, term).map_or_else(|_| term.clone(), |value| prover.term(&value))
}

fn bounds(prover: &mut Prover, term: &Term) -> Option<Interval> {
    let poly = prover.poly(term).ok()?;
    Interval::around(prover, &poly, PLACES)
}

impl Axis {
    /// A root in closed form.
    pub fn exact(&self, prover: &mut Prover, place: usize) -> Option<Term> {
        let root = &self.roots[place];
        solutions(prover, &(&self.factors[root.factor]).into()).into_iter().find(|term| {
            bounds(prover, term)
                .is_some_and(|x| root.value.compare(&x.low).is_ge() && root.value.compare(&x.high).is_le())
        })
    }

    /// The polynomial of a root, and decimals between which it has no other.
    pub fn location(&self, prover: &Prover, place: usize) -> (Term, [Term; 2]) {
        let (root, mut places) = (&self.roots[place], 4);
        loop {
            let low = root.value.round_down(&unit(places));
            let high = &low + unit(places);
            let is_within = |other: &&Root| other.value.compare(&low).is_ge() && other.value.compare(&high).is_le();
            if self.roots.iter().filter(is_within).count() == 1 {
                return (prover.term(&self.factors[root.factor]), [decimal(&low), decimal(&high)]);
            }
            places += 2;
        }
    }

    pub fn describe(&self, prover: &Prover, place: usize) -> String {
        let (poly, [low, high]) = self.location(prover, place);
        format!("the root of {poly} between {low} and {high}")
    }

    /// That x lies in a run of cells, given a term for each root. Otherwise, the root that has none.
    pub fn interval(
        &self,
        x: &Term,
        cells: &RangeInclusive<usize>,
        name: &mut dyn FnMut(usize) -> Option<Term>,
    ) -> Result<Formula, usize> {
        let (first, last) = (*cells.start(), *cells.end());
        let mut end = |place: usize| name(place).ok_or(place);
        if first == last && first % 2 == 1 {
            return Ok(x.equals(end(first / 2)?));
        }
        let low = (first > 0).then(|| end((first - 1) / 2)).transpose()?;
        let high = (last < 2 * self.roots.len()).then(|| end(last / 2)).transpose()?;
        let high = high.map(|high| if last % 2 == 1 { x.at_most(high) } else { x.below(high) });
        let low = low.map(|low| match (first % 2 == 1, high.is_some()) {
            (true, true) => low.at_most(x),
            (false, true) => low.below(x),
            (true, false) => x.at_least(low),
            (false, false) => x.above(low),
        });
        Ok(Formula::all(low.into_iter().chain(high)))
    }

    /// That x lies in one of the chosen cells. Otherwise, a root that has no closed form.
    pub fn region(&self, prover: &mut Prover, x: &Term, chosen: &[bool]) -> Result<Formula, usize> {
        let mut name = |place| self.exact(prover, place);
        let is_cofinite = chosen.iter().step_by(2).all(|&is_chosen| is_chosen);
        let wanted = runs(chosen).into_iter().filter(|(_, is_chosen)| **is_chosen != is_cofinite);
        let parts: Vec<_> = wanted.map(|(cells, _)| self.interval(x, &cells, &mut name)).try_collect()?;
        Ok(if is_cofinite { Formula::all(parts.into_iter().map(|point| !point)) } else { Formula::any(parts) })
    }
}

/// The longest stretches over which a value stays the same.
pub(super) fn runs<T: PartialEq>(values: &[T]) -> Vec<(RangeInclusive<usize>, &T)> {
    let mut start = 0;
    let run = |run: &'_ [T]| {
        start += run.len();
        (start - run.len()..=start - 1, &values[start - 1])
    };
    values.chunk_by(|a, b| a == b).map(run).collect()
}
