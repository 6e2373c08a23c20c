//! Closed forms with Fibonacci or harmonic numbers, fitted to the first values of a sum. The caller proves them.

use itertools::Itertools;

use super::mate::is_weight;
use super::solve::Solver;
use crate::algebra::{Number, Poly};
use crate::kernel::Goal;
use crate::logic::{Builtin, Series, Term};
use crate::methods::sums;
use crate::methods::sums::hypergeometric::compare_coefficients;
use crate::solver::shifts::Reader;
use crate::solver::tidy::times;
use crate::solver::{Prover, Search, unless_stuck};

/// The largest s for which fib(sn) is tried.
const MAX_SLOPE: i64 = 6;
/// The largest degree of a polynomial beside it.
const MAX_DEGREE: u32 = 3;

impl Solver<'_> {
    /// The multiples of the `basis` that add up to the `values`, which begin at the anchor.
    fn fit(&self, prover: &mut Prover, basis: &[Term], values: &[Term]) -> Search<Option<Vec<Poly>>> {
        let (name, mut reader) = (&self.axis.n, Reader::default());
        let n = prover.variable(name);
        let points = (0..values.len()).map(|place| self.axis.point(prover, self.anchor + place)).collect_vec();
        let tables = basis.iter().map(|term| points.iter().map(|point| term.replace(name, point)).collect_vec());
        // A table is written as a polynomial in n, so that comparing coefficients compares the values.
        let mut columns = Vec::new();
        for table in [values.to_vec()].into_iter().chain(tables) {
            let mut entries = Vec::new();
            for value in &table {
                let Some(value) = unless_stuck(reader.read(prover, value))? else { return Ok(None) };
                let Some(value) = value.numerator.divide(&value.denominator) else { return Ok(None) };
                entries.push(value);
            }
            columns.push(Poly::from_coefficients(n, &entries));
        }
        let weights = columns.iter().flat_map(Poly::variables).filter(|&var| is_weight(prover.atom(var)));
        let multiples = compare_coefficients(&columns[1..], &columns[0], &weights.chain([n]).unique().collect_vec());
        Ok(multiples.and_then(|multiples| multiples.iter().map(|c| c.numerator.divide(&c.denominator)).collect()))
    }

    fn values(&self, prover: &mut Prover, count: usize) -> Search<Vec<Term>> {
        (0..count).map(|place| self.value(prover, place)).collect()
    }

    /// The calls of these functions in the term of the sum.
    fn calls(&self, functions: &[Builtin]) -> Vec<Term> {
        let mut calls = Vec::new();
        self.found.side.series.body.walk(&mut |part| {
            calls.extend(matches!(part, Term::Call(f, _) if functions.contains(f)).then(|| part.clone()));
        });
        calls
    }

    /// c^n fib(sn + m) satisfies S(n + 2) = c lucas(s) S(n + 1) - c^2 (-1)^s S(n). With a polynomial factor,
    /// the highest powers of n in the recurrence do.
    pub fn fibonacci(&self, prover: &mut Prover) -> Search<Option<Term>> {
        let (name, coefficients) = (&self.axis.n, &self.found.coefficients);
        let n = prover.variable(name);
        let degree = coefficients.iter().map(|c| c.degree_in(n)).max().unwrap_or(0);
        let top = |c: &Poly| c.coefficients_in(n).get(degree as usize)?.as_constant().filter(|c| !c.is_zero());
        let [Some(first), Some(middle), Some(last)] = &coefficients.iter().map(top).collect_vec()[..] else {
            return Ok(None);
        };
        // A constant right side is met by a constant.
        let (forcing, total) = (&self.found.forcing, coefficients.iter().cloned().sum::<Poly>());
        let constant = match total.as_constant() {
            _ if forcing.is_zero() => Poly::zero(),
            Some(total) if !total.is_zero() && !forcing.mentions(name) => prover.poly(forcing)?.scale(&total.inverse()),
            _ => return Ok(None),
        };
        let (constant, degree) = (prover.term(&constant), degree.min(MAX_DEGREE));
        let offset = match self.calls(&[Builtin::Fib, Builtin::Lucas]).first() {
            Some(Term::Call(_, x)) => prover.poly(&x[0].replace(&self.found.side.series.index, 0).replace(name, 0))?,
            _ => Poly::zero(),
        };
        let offset = &offset - Poly::from(offset.constant_term());
        for slope in (1..=MAX_SLOPE).flat_map(|slope| [slope, -slope]) {
            let lucas = prover.poly(&Term::call(Builtin::Lucas, [slope.into()]))?.constant_term();
            let base = -(middle.clone() * (lucas * last.clone()).inverse());
            if base.pow(2) * Number::from(-1).pow(slope.unsigned_abs() as u32) * last.clone() != *first {
                continue;
            }
            let power = if base == Number::one() { 1.into() } else { Term::from(&base).pow(name) };
            let index = Poly::from(n) * Poly::from(slope) + &offset;
            let values = self.values(prover, 2 * degree as usize + 3)?.iter().map(|x| x - &constant).collect_vec();
            if let Some(formula) = self.along(prover, &power, &index, degree, &values)? {
                return Ok(Some(formula + constant));
            }
        }
        Ok(None)
    }

    /// `power` times a polynomial times one Fibonacci or Lucas number near `index`, or else two.
    fn along(
        &self,
        prover: &mut Prover,
        power: &Term,
        index: &Poly,
        degree: u32,
        values: &[Term],
    ) -> Search<Option<Term>> {
        let n = prover.variable(&self.axis.n);
        let kinds = [0, 1, -1, 2, -2, 3, -3, 4, -4].into_iter().cartesian_product([Builtin::Fib, Builtin::Lucas]);
        for numbers in kinds.map(|kind| vec![kind]).chain([vec![(0, Builtin::Fib), (1, Builtin::Fib)]]) {
            let number = |&(by, f): &(i64, Builtin)| Term::call(f, [prover.term(&(index + Poly::from(by)))]);
            let numbers = numbers.iter().map(number).collect_vec();
            let basis = numbers.iter().cartesian_product(0..=degree);
            let basis = basis.map(|(number, j)| prover.term(&Poly::from(n).pow(j)) * power * number).collect_vec();
            if let Some(multiples) = self.fit(prover, &basis, values)? {
                let factors = multiples.chunks(degree as usize + 1).map(|c| Poly::from_coefficients(n, c));
                return Ok(Some(power * prover.combination(factors.collect_vec().iter().zip(numbers))));
            }
        }
        Ok(None)
    }

    /// A harmonic number in the term often leaves the plain sum times a combination of harmonic numbers.
    pub fn harmonic(&self, prover: &mut Prover) -> Search<Option<Term>> {
        let (side, n) = (&self.found.side, Term::from(&self.axis.n));
        let calls = self.calls(&[Builtin::Harmonic]);
        if calls.is_empty() {
            return Ok(None);
        }
        let body = calls.iter().enumerate().fold(side.body(), |body, (i, x)| body.swap(x, &i64::from(i == 0).into()));
        let (sum, given) = (Series { body, ..side.series.clone() }.into(), &self.axis.given);
        let (context, range) = (prover.context, Goal::under(given, given).range);
        let plain = sums::closed_form(context, &sum, &range).or_else(|_| super::closed_form(context, &sum, &range));
        let Some(plain) = unless_stuck(plain)? else { return Ok(None) };
        let harmonic = [1, 2, 3].map(|slope| Term::call(Builtin::Harmonic, [Term::from(slope) * &n]));
        let parts = harmonic.into_iter().chain([1.into()]).collect_vec();
        let (basis, values) = (parts.iter().map(|part| part * &plain).collect_vec(), self.values(prover, 7)?);
        let multiples = self.fit(prover, &basis, &values)?;
        Ok(multiples.map(|multiples| times(prover.combination(multiples.iter().zip(parts)), plain) + &side.rest))
    }
}
