//! Reads a term as a rational function of independent atoms. Of the atoms whose arguments differ
//! by integers, such as k! and (k + 2)!, the first that is met stands for all.

use itertools::Itertools;

use super::MAX_SHIFT;
use crate::algebra::{Poly, Quotient, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Name, Term};
use crate::solver::{GaveUp, Prover, Search};

#[derive(Clone, Default)]
pub(crate) struct Reader {
    pub representatives: Vec<Var>,
}

/// (x + gap)!/x!
fn factorial_ratio(x: &Poly, gap: i64) -> Option<Quotient> {
    let product = |range: std::ops::RangeInclusive<i64>| range.fold(Poly::one(), |all, j| all * (x + Poly::from(j)));
    Quotient::new(product(1..=gap), product(gap + 1..=0))
}

/// The function at the shifted arguments, over its value at `x`.
fn ratio(function: Builtin, x: &[Poly], gaps: &[i64]) -> Option<Quotient> {
    let one = Poly::one();
    match (function, x, gaps) {
        (Builtin::Factorial, [n], &[i]) => factorial_ratio(n, i),
        (Builtin::Binomial, [n, k], &[i, j]) => {
            factorial_ratio(n, i)?.over(&(factorial_ratio(k, j)? * factorial_ratio(&(n - k), i - j)?))
        }
        (Builtin::Rising, [x, k], &[i, j]) => {
            factorial_ratio(&(x + k - &one), i + j)?.over(&factorial_ratio(&(x - one), i)?)
        }
        (Builtin::Falling, [x, k], &[i, j]) => factorial_ratio(x, i)?.over(&factorial_ratio(&(x - k), i - j)?),
        _ => None,
    }
}

fn gap(from: &Poly, to: &Poly) -> Option<i64> {
    (to - from).to_i64().filter(|gap| (-MAX_SHIFT..=MAX_SHIFT).contains(gap))
}

fn zero_denominator() -> GaveUp {
    GaveUp::Stuck("a denominator is always zero".to_owned())
}

impl Reader {
    pub fn read(&mut self, prover: &mut Prover, term: &Term) -> Search<Quotient> {
        let poly = prover.poly(term)?;
        self.poly(prover, &poly)
    }

    /// `value` with `k + 1` for `k`, inside its atoms too.
    pub fn next(&mut self, prover: &mut Prover, value: &Quotient, k: &Name) -> Search<Quotient> {
        let [top, bottom] =
            [&value.numerator, &value.denominator].map(|poly| prover.term(poly).replace(k, Term::from(k) + 1));
        self.read(prover, &top)?.over(&self.read(prover, &bottom)?).ok_or_else(zero_denominator)
    }

    /// t(k + 1)/t(k), if that is a rational function of `k`.
    pub fn ratio(&mut self, prover: &mut Prover, term: &Quotient, k: &Name) -> Search<Option<Quotient>> {
        let (ratio, index) = (self.next(prover, term, k)?.over(term), prover.variable(k));
        let is_rational = |var: Var| var == index || !prover.atom_term(var).mentions(k);
        Ok(ratio.filter(|ratio| !ratio.is_zero() && ratio.variables().into_iter().all(is_rational)))
    }

    fn poly(&mut self, prover: &mut Prover, poly: &Poly) -> Search<Quotient> {
        let (mut numerator, mut denominator) = (poly.clone(), Poly::one());
        for var in poly.variables() {
            let Some(value) = self.atom(prover, var)? else { continue };
            let mut coefficients = numerator.coefficients_in(var);
            let mut scale = Poly::one();
            numerator = coefficients.pop().unwrap_or_default();
            for c in coefficients.iter().rev() {
                let normaliser = &mut prover.normaliser;
                scale = normaliser.multiply(&scale, &value.denominator)?;
                numerator = normaliser.multiply(&numerator, &value.numerator)? + normaliser.multiply(c, &scale)?;
            }
            denominator = prover.normaliser.multiply(&denominator, &scale)?;
        }
        Quotient::new(numerator, denominator).ok_or_else(zero_denominator)
    }

    /// The atom in terms of the representatives. `None` if it stands for itself.
    fn atom(&mut self, prover: &mut Prover, var: Var) -> Search<Option<Quotient>> {
        let atom = prover.atom(var).clone();
        match &atom {
            Atom::Inverse(x) => return self.poly(prover, x)?.pow(-1).map(Some).ok_or_else(zero_denominator),
            Atom::Power { .. } | Atom::Call(..) if !self.representatives.contains(&var) => {}
            _ => return Ok(None),
        }
        for known in self.representatives.clone() {
            if let Some(value) = self.relate(prover, &atom, known)? {
                return Ok(Some(value));
            }
        }
        self.representatives.push(var);
        Ok(None)
    }

    fn relate(&mut self, prover: &mut Prover, atom: &Atom, known: Var) -> Search<Option<Quotient>> {
        use Builtin::{Fib, Harmonic, Lucas};
        let representative = Quotient::from(Poly::from(known));
        let multiple = match (atom, prover.atom(known).clone()) {
            (Atom::Power { base, exponent }, Atom::Power { base: other, exponent: from }) if *base == other => {
                let Some(gap) = gap(&from, exponent) else { return Ok(None) };
                self.poly(prover, base)?.pow(gap)
            }
            (Atom::Call(function, to), Atom::Call(other, from)) => {
                let gaps = from.iter().zip(to).map(|(from, to)| gap(from, to)).collect::<Option<Vec<_>>>();
                let Some(gaps) = gaps else { return Ok(None) };
                match (*function, other) {
                    (Fib | Lucas, Fib | Lucas) => {
                        return fibonacci(prover, *function, other, &from[0], gaps[0]).map(|poly| Some(poly.into()));
                    }
                    (Harmonic, Harmonic) => {
                        let between = (gaps[0].min(0) + 1..=gaps[0].max(0)).map(|j| &from[0] + Poly::from(j));
                        let between = between.map(|x| Term::from(gaps[0].signum()) / prover.term(&x)).collect_vec();
                        return Ok(Some(representative + self.read(prover, &Term::add_all(between))?));
                    }
                    _ => match ratio(other, &from, &gaps).filter(|ratio| *function == other && !ratio.is_zero()) {
                        Some(ratio) => {
                            self.poly(prover, &ratio.numerator)?.over(&self.poly(prover, &ratio.denominator)?)
                        }
                        None => None,
                    },
                }
            }
            _ => None,
        };
        Ok(multiple.map(|multiple| multiple * representative))
    }
}

/// `function(x + gap)` in terms of `basis(x)` and `basis(x + 1)`.
fn fibonacci(prover: &mut Prover, function: Builtin, basis: Builtin, x: &Poly, gap: i64) -> Search<Poly> {
    if function != basis {
        let neighbours = fibonacci(prover, basis, basis, x, gap - 1)? + fibonacci(prover, basis, basis, x, gap + 1)?;
        return Ok(if function == Builtin::Lucas {
            neighbours
        } else {
            neighbours.scale(&crate::algebra::Number::from(5).inverse())
        });
    }
    let (x, fib) = (prover.term(x), |n: i64| Term::call(Builtin::Fib, [n.into()]));
    prover.poly(&(fib(gap - 1) * Term::call(basis, [x.clone()]) + fib(gap) * Term::call(basis, [x + 1])))
}
