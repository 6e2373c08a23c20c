//! Formulas through given values: a polynomial, or the solution of a recurrence that they obey. Nothing is proved here.

use itertools::{Itertools, iproduct};

use super::equation::Linear;
use super::exponential;
use super::operator::Operator;
use super::varying::{Outcome, Varying};
use crate::algebra::{Number, Ordered, Poly, Quotient, Var, linear};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::solver::{Prover, Search, unless_stuck};

/// For each order of recurrence from 1 on, the highest degree of its coefficients.
const DEGREES: [usize; 8] = [6, 4, 2, 0, 0, 0, 0, 0];

/// The polynomial of least degree through the points, with at least `spare` of them left over to confirm it.
pub(crate) fn polynomial(points: &[(Number, Number)], var: Var, max_degree: usize, spare: usize) -> Option<Poly> {
    // Newton's divided differences.
    let mut row = points.iter().map(|(_, y)| y.clone()).collect_vec();
    let (mut sum, mut basis) = (Poly::zero(), Poly::one());
    for degree in 0..=max_degree.min(points.len().checked_sub(spare + 1)?) {
        sum = sum + basis.scale(&row[0]);
        if row.iter().all_equal() {
            return Some(sum);
        }
        basis = basis * (Poly::from(var) - Poly::from(points[degree].0.clone()));
        let slope = |i: usize| {
            let run = &points[i + degree + 1].0 - &points[i].0;
            (!run.is_zero()).then(|| (&row[i + 1] - &row[i]) / run)
        };
        row = (0..row.len() - 1).map(slope).collect::<Option<_>>()?;
    }
    None
}

/// The values of a sequence at `start`, `start` + 1 and so on.
pub(crate) struct Values<'a> {
    /// The sequence at `n`, as the working names it.
    pub term: Term,
    pub n: &'a Name,
    pub start: i64,
    pub values: &'a [Number],
    /// How many must be left over to confirm a guess.
    pub spare: usize,
}

pub(crate) struct Guess {
    pub formula: Term,
    pub pattern: Pattern,
}

pub(crate) enum Pattern {
    Polynomial { degree: usize },
    Recurrence(Formula),
}

impl Values<'_> {
    /// The simplest formula that was found. It may miss the values before a zero of a coefficient of the recurrence.
    pub fn guess(&self, prover: &mut Prover) -> Search<Option<Guess>> {
        let var = prover.variable(self.n);
        let points = (self.start..).map(Number::from).zip(self.values.iter().cloned()).collect_vec();
        if let Some(poly) = polynomial(&points, var, usize::MAX, self.spare) {
            let pattern = Pattern::Polynomial { degree: poly.degree() as usize };
            return Ok(Some(Guess { formula: prover.factored(&poly), pattern }));
        }
        let needed = |&(order, degree): &(usize, usize)| order + (order + 1) * (degree + 1) - 1 + self.spare;
        let shapes = (1..).zip(DEGREES).flat_map(|(order, most)| (0..=most).map(move |degree| (order, degree)));
        let mut unsolved = usize::MAX;
        for (order, degree) in shapes.filter(|shape| needed(shape) <= self.values.len()).ordered_by(needed) {
            prover.check_time()?;
            // A longer recurrence would be a multiple of the one that was not solved.
            let Some(operator) = (order < unsolved).then(|| self.recurrence(order, degree, var)).flatten() else {
                continue;
            };
            match unless_stuck(self.solve(prover, operator))?.flatten() {
                None => unsolved = order,
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    fn recurrence(&self, order: usize, degree: usize, n: Var) -> Option<Operator> {
        let row = |(index, window): (i64, &[Number])| {
            iproduct!(window, 0..=degree).map(|(y, k)| Poly::from(y * Number::from(index).pow(k as u32))).collect_vec()
        };
        let rows = (self.start..).zip(self.values.windows(order + 1)).map(row).collect_vec();
        // The first rows rule out most shapes, and have the smallest numbers.
        linear::kernel(rows.iter().take(rows.first()?.len() + 1).cloned().collect()).first()?;
        let unknowns = linear::kernel(rows).into_iter().next()?;
        let coefficients = unknowns.chunks(degree + 1).map(|c| Quotient::from(Poly::from_coefficients(n, c)));
        let coefficients = coefficients.collect_vec();
        (!coefficients[0].is_zero() && !coefficients[order].is_zero()).then_some(())?;
        let leading = coefficients.iter().map(|c| c.over(&coefficients[order])).collect::<Option<Vec<_>>>()?;
        Some(Operator::of(&leading, n)?.0)
    }

    fn solve(&self, prover: &mut Prover, operator: Operator) -> Search<Option<Guess>> {
        let (order, start) = (operator.order(), operator.regular_from(self.start));
        let Some(first) = self.values.get((start - self.start) as usize..).and_then(|rest| rest.get(..order)) else {
            return Ok(None);
        };
        let first = first.iter().cloned().map(Poly::from).collect_vec();
        let constants = operator.coefficients.iter().map(Poly::as_constant).collect::<Option<Vec<_>>>();
        let (term, given, initial) =
            (self.term.clone(), &Formula::Truth(true), first.iter().cloned().map_into().collect());
        let recurrence = Varying { term, n: self.n, given, operator, forcing: 0.into(), start, initial };
        let formula = match (constants, u32::try_from(start)) {
            (Some(c), Ok(start)) => {
                let coefficients = c[..order].iter().map(|x| Poly::from(-(x / &c[order]))).collect();
                self.exponential(prover, &Linear { coefficients, forcing: Vec::new(), start, initial: first })?
            }
            _ => match recurrence.solve(prover)? {
                Outcome::Closed(formula, _) => Some(formula),
                _ => None,
            },
        };
        let pattern = Pattern::Recurrence(recurrence.left(prover, &self.term).equals(0));
        Ok(formula.map(|formula| Guess { formula, pattern }))
    }

    fn exponential(&self, prover: &mut Prover, recurrence: &Linear) -> Search<Option<Term>> {
        if recurrence.coefficients == [Poly::one(), Poly::one()] {
            let basis = [Builtin::Fib, Builtin::Lucas].map(|function| Term::call(function, [self.n.into()]));
            let mut rows = Vec::new();
            for (index, value) in (i64::from(recurrence.start)..).zip(&recurrence.initial) {
                let [fib, lucas] = basis.each_ref().map(|term| prover.poly(&term.replace(self.n, index)));
                rows.push(vec![fib?, lucas?, value.clone()]);
            }
            let multiples = linear::solve(rows);
            return Ok(multiples.map(|all| prover.combination(all.iter().map(|x| &x.numerator).zip(basis))));
        }
        let Ok(solved) = recurrence.solve() else { return Ok(None) };
        exponential::write(prover, &solved.homogeneous, self.n, recurrence.start).map(Some)
    }
}
