//! The ways of writing 1^k + ... + n^k.

use std::io;
use std::iter::successors;
use std::ops::RangeInclusive;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::residue::{Difference, Residue};
use super::{Fraction, TableError, faulhaber, primes_up_to};
use crate::algebra::{Dense, Rational, gcd};
use crate::logic::{Builtin, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Form {
    /// In powers of n
    Expanded,
    /// With the factors n, n + 1 and 2n + 1 taken out
    Factored,
    /// Faulhaber's form, in N = n(n + 1)/2
    Triangular,
    /// In rising factorials n(n + 1)...(n + j - 1)
    Rising,
}

/// One power sum in one form.
#[derive(Clone, Debug)]
pub(crate) struct FormRow {
    /// In n, and in N for the triangular form.
    pub formula: Term,
    /// Non-zero, highest power first. The sum for k = 0 is n, which has no triangular form and
    /// so no coefficients in it.
    pub coefficients: Vec<Coefficient>,
}

/// The multiple of n^power, N^power or rising(n, power), once the fixed factors are taken out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Coefficient {
    pub power: u32,
    pub value: Rational,
}

/// The factor `(slope * n + offset)^exponent`.
#[derive(Clone, Copy)]
struct Linear {
    slope: u32,
    offset: u32,
    exponent: u32,
}

impl Linear {
    fn term(&self) -> Term {
        (Term::from(i64::from(self.slope)) * Term::variable("n") + i64::from(self.offset)).pow(i64::from(self.exponent))
    }
}

impl Form {
    /// The greatest k.
    pub fn limit(self) -> u32 {
        if self == Self::Expanded { faulhaber::LIMIT } else { 1000 }
    }

    /// The formula that the coefficients of row k stand for.
    pub fn assemble(self, k: u32, coefficients: &[Coefficient]) -> Term {
        Term::mul_all(self.fixed_factors(k).iter().map(Linear::term).chain([self.sum(coefficients.to_vec())]))
    }

    fn fixed_factors(self, k: u32) -> Vec<Linear> {
        let is_even = k > 0 && k.is_multiple_of(2);
        let exponent = if is_even || k <= 1 { 1 } else { 2 };
        let [n, next, odd] = [(1, 0), (1, 1), (2, 1)].map(|(slope, offset)| Linear { slope, offset, exponent });
        match self {
            Self::Factored if k == 0 => vec![n],
            Self::Factored if is_even => vec![n, next, odd],
            Self::Factored => vec![n, next],
            Self::Triangular if is_even => vec![odd],
            _ => Vec::new(),
        }
    }

    /// What the coefficient of `power` multiplies, apart from the fixed factors.
    fn basis(self, power: u32) -> Term {
        let letter = Term::variable(if self == Self::Triangular { "N" } else { "n" });
        match self {
            _ if power == 0 => 1.into(),
            Self::Rising => Term::call(Builtin::Rising, [letter, i64::from(power).into()]),
            _ => letter.pow(i64::from(power)),
        }
    }

    /// What the coefficients of the powers 0 to k + 1 multiply, at n = `x`.
    fn basis_at(self, k: u32, x: Residue) -> Vec<Residue> {
        let value = |f: &Linear| (Residue::from(f.slope) * x + Residue::from(f.offset)).pow(f.exponent);
        let fixed = self.fixed_factors(k).iter().fold(Residue::ONE, |product, factor| product * value(factor));
        let mut steps = (0..=k).map(|j| match self {
            Self::Expanded | Self::Factored => x,
            Self::Triangular => x * (x + Residue::ONE) * Residue::HALF,
            Self::Rising => x + Residue::from(j),
        });
        successors(Some(fixed), |&last| Some(last * steps.next()?)).collect()
    }

    /// What each power adds to S(x) - S(x - 1). Adding S(0), which should be zero, brings in the constant term.
    pub(super) fn weights(self, k: u32) -> Vec<Residue> {
        let [here, before, origin] =
            [Residue::POINT, Residue::POINT - Residue::ONE, Residue::ZERO].map(|x| self.basis_at(k, x));
        (0..here.len()).map(|j| here[j] - before[j] + origin[j]).collect()
    }

    /// Tests S(x) - S(x - 1) = x^k modulo a prime.
    fn check(self, k: u32, coefficients: &[Coefficient]) -> Result<(), TableError> {
        let weights = self.weights(k);
        let terms = coefficients.iter().map(|Coefficient { power, value }| {
            let numerator = Residue::from(&value.numerator()) * weights[*power as usize];
            Difference { numerator, denominator: Residue::from(&value.denominator()) }
        });
        terms.fold(Difference::ZERO, |sum, term| sum + term).check(k)
    }

    /// The sum of terms such as `3n^4/2`.
    fn sum(self, coefficients: impl IntoIterator<Item = Coefficient>) -> Term {
        Term::add_all(coefficients.into_iter().map(|Coefficient { power, value }| {
            let size = Term::from(value.abs().numerator()) * self.basis(power) / value.denominator();
            if value.sign().is_lt() { -size } else { size }
        }))
    }

    /// Rewrites an expanded row in this form, which is factored or triangular.
    fn factor(self, k: u32, expanded: &[Coefficient]) -> Option<FormRow> {
        let (mut cofactor, fixed) = (over_one_denominator(expanded), self.fixed_factors(k));
        for factor in &fixed {
            (0..factor.exponent).for_each(|_| divide(&mut cofactor.numerators, factor));
        }
        if self == Self::Triangular {
            cofactor = cofactor.in_triangular()?;
        }
        let Dense { numerators, denominator } = cofactor;
        // N brings in powers of two, and nothing else can cancel.
        let twos = numerators.iter().chain([&denominator]).filter_map(BigInt::trailing_zeros).min()?;
        let denominator = denominator >> twos;
        let terms = (0..k + 2).zip(numerators).rev().filter(|(_, numerator)| !numerator.is_zero());
        let whole: Vec<_> = terms.map(|(power, c)| Coefficient { power, value: (c >> twos).into() }).collect();

        let words = coprime_words(&denominator, k + 1);
        let reduce = |c: &Coefficient| {
            let numerator = c.value.numerator();
            let rest = numerator.magnitude() % denominator.magnitude();
            let common = words.iter().map(|word| (&rest % word).to_u64().unwrap_or(1).gcd(word)).product::<BigInt>();
            Coefficient { power: c.power, value: Rational::reduced(numerator / &common, &denominator / &common) }
        };
        let coefficients = whole.iter().map(reduce).collect();

        let lowest = whole.last()?.power;
        let bracket = self.sum(whole.into_iter().map(|c| Coefficient { power: c.power - lowest, ..c }));
        let written = fixed.iter().map(Linear::term);
        let formula = Term::mul_all(written.chain([self.basis(lowest), bracket])) / denominator;
        Some(FormRow { formula, coefficients })
    }
}

/// Gives `sink` each row in turn. The range must end by [`Form::limit`].
pub(crate) fn each(
    range: RangeInclusive<u32>,
    form: Form,
    threads: usize,
    sink: &mut dyn FnMut(u32, &FormRow) -> io::Result<()>,
) -> Result<(), TableError> {
    let mut hand_out = |k: u32, terms: Vec<Coefficient>| {
        let row = match form {
            Form::Triangular if k == 0 => {
                return Ok(sink(k, &FormRow { formula: Form::Expanded.sum(terms), coefficients: Vec::new() })?);
            }
            Form::Factored | Form::Triangular => form.factor(k, &terms).ok_or(TableError::SelfCheck(k))?,
            Form::Expanded | Form::Rising => FormRow { formula: form.sum(terms.clone()), coefficients: terms },
        };
        form.check(k, &row.coefficients)?;
        Ok(sink(k, &row)?)
    };
    if form == Form::Rising { rising_rows(range, &mut hand_out) } else { expanded_rows(range, threads, &mut hand_out) }
}

type RowSink<'a> = &'a mut dyn FnMut(u32, Vec<Coefficient>) -> Result<(), TableError>;

fn expanded_rows(range: RangeInclusive<u32>, threads: usize, sink: RowSink) -> Result<(), TableError> {
    faulhaber::by_row(range, threads, &mut |k, terms| {
        let row = terms.map(|(power, fraction)| Some(Coefficient { power, value: rational(fraction)? }));
        sink(k, row.collect::<Option<_>>().ok_or(TableError::SelfCheck(k))?)
    })
}

fn rational(fraction: Fraction) -> Option<Rational> {
    let size = BigInt::parse_bytes(fraction.numerator, 10)?;
    let numerator = if fraction.negative { -size } else { size };
    Some(Rational::reduced(numerator, BigInt::parse_bytes(fraction.denominator, 10)?))
}

/// i^k is the sum of (-1)^(k - j) S(k, j) rising(i, j), with Stirling numbers of the second kind,
/// and rising(i, j) sums to rising(n, j + 1)/(j + 1).
fn rising_rows(range: RangeInclusive<u32>, sink: RowSink) -> Result<(), TableError> {
    let mut signed = vec![BigInt::one()];
    for k in 0..=*range.end() {
        if range.contains(&k) {
            let terms = (1..k + 2).zip(&signed).rev().filter(|(_, number)| !number.is_zero());
            sink(
                k,
                terms.map(|(power, s)| Coefficient { power, value: Rational::new(s.clone(), power.into()) }).collect(),
            )?;
        }
        signed.push(BigInt::zero());
        for j in (1..signed.len()).rev() {
            signed[j] = &signed[j - 1] - &signed[j] * j;
        }
        signed[0].set_zero();
    }
    Ok(())
}

fn over_one_denominator(row: &[Coefficient]) -> Dense {
    let lcm = |common: BigInt, next: BigInt| &next / gcd(&common, &next) * common;
    let denominator = row.iter().map(|c| c.value.denominator()).fold(BigInt::one(), lcm);
    let mut numerators = vec![BigInt::zero(); row[0].power as usize + 1];
    for Coefficient { power, value } in row {
        numerators[*power as usize] = value.numerator() * (&denominator / value.denominator());
    }
    Dense { numerators, denominator }
}

/// Synthetic division by one copy of a factor. By Gauss's lemma the quotient is whole.
fn divide(numerators: &mut Vec<BigInt>, factor: &Linear) {
    numerators.remove(0);
    let mut above = BigInt::zero();
    for numerator in numerators.iter_mut().rev() {
        *numerator = (&*numerator - above * factor.offset) / factor.slope;
        above = numerator.clone();
    }
}

/// Splits a number with no prime factor above `bound` into coprime machine words. A gcd with it
/// is then a product of short ones.
fn coprime_words(number: &BigInt, bound: u32) -> Vec<u64> {
    let mut words = vec![1u64];
    for prime in primes_up_to(bound) {
        let powers = successors(Some(1), |power| Some(power * u64::from(prime)));
        let power = powers.take_while(|&power| (number % power).is_zero()).last().unwrap_or(1);
        match words.last_mut() {
            Some(word) if word.checked_mul(power).is_some() => *word *= power,
            _ => words.push(power),
        }
    }
    words
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;
    use num_rational::BigRational;

    use super::*;

    fn table(range: RangeInclusive<u32>, form: Form) -> Vec<FormRow> {
        let mut rows = Vec::new();
        each(range, form, 1, &mut |_, row| {
            rows.push(row.clone());
            Ok(())
        })
        .unwrap();
        rows
    }

    fn value(term: &Term, n: i64) -> BigRational {
        let whole = |x: i64| BigRational::from(BigInt::from(x));
        let count = |term| value(term, n).to_i32().unwrap();
        match term {
            Term::Number(x) => x.into(),
            Term::Variable(name) => whole(if &**name == "N" { n * (n + 1) / 2 } else { n }),
            Term::Add(terms) => terms.iter().map(|term| value(term, n)).sum(),
            Term::Mul(terms) => terms.iter().map(|term| value(term, n)).product(),
            Term::Neg(term) => -value(term, n),
            Term::Div(a, b) => value(a, n) / value(b, n),
            Term::Pow(a, b) => value(a, n).pow(count(b)),
            Term::Call(Builtin::Rising, x) => (0..count(&x[1])).map(|j| value(&x[0], n) + whole(j.into())).product(),
            _ => panic!("{term} has no place in a table"),
        }
    }

    #[test]
    fn every_form_equals_the_sum_and_is_in_lowest_terms() {
        for &form in Form::value_variants() {
            for (k, row) in (0..=24).chain(119..=120).zip([table(0..=24, form), table(119..=120, form)].concat()) {
                for n in [0, 1, 2, 7, 30] {
                    let sum: BigInt = (1..=n).map(|i| BigInt::from(i).pow(k)).sum();
                    assert_eq!(value(&row.formula, n), sum.into(), "{form:?}, k = {k}, n = {n}");
                }
                assert!(row.coefficients.is_sorted_by(|a, b| a.power > b.power));
                for Coefficient { value, .. } in &row.coefficients {
                    assert!(!value.is_zero() && value.numerator().gcd(&value.denominator()).is_one());
                }
            }
        }
    }

    #[test]
    fn formulas_read_as_in_a_textbook() {
        let rows = Form::value_variants().iter().flat_map(|&form| table(0..=6, form));
        insta::assert_snapshot!(rows.map(|row| format!("{}\n", row.formula)).collect::<String>());
    }

    #[test]
    fn the_check_notices_any_changed_coefficient() {
        for &form in Form::value_variants() {
            for (k, row) in (7..).zip(table(7..=8, form)) {
                for i in 0..row.coefficients.len() {
                    let mut wrong = row.coefficients.clone();
                    wrong[i].value = -&wrong[i].value;
                    assert!(form.check(k, &wrong).is_err());
                }
                let constant = Coefficient { power: 0, value: Rational::ONE };
                assert!(form.check(k, &[row.coefficients, vec![constant]].concat()).is_err());
            }
        }
    }
}
