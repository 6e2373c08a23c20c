//! Remainders of numbers that are too large to write down.

use itertools::Itertools;
use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::evaluate::Evaluated;
use super::{Evaluator, Failure, Function, Point};
use crate::algebra::{fibonacci_pair, power_mod};
use crate::logic::{Application, Builtin, Fold, Formula, Name, Pattern, Property, Relation, Term};

/// An index or exponent from which a short cut pays.
const FAR: i64 = 4096;
/// The longest lag of a recurrence that is run by matrix powers.
const MAX_ORDER: i64 = 32;

impl Evaluator<'_> {
    /// The value modulo a positive integer, without building large powers. `None` where some
    /// part is not an integer, so that only the exact value can tell.
    pub(super) fn residue(&mut self, term: &Term, modulus: &BigInt, point: &Point) -> Evaluated<Option<BigInt>> {
        let cost = 4 + (modulus.bits() / 64).pow(2) / 8;
        self.budget.spend(cost)?;
        let join = |this: &mut Self, fold, total: Option<BigInt>, term: &Term, point: &Point| {
            let Some(total) = total else { return Ok(None) };
            Ok(this
                .residue(term, modulus, point)?
                .map(|x| if fold == Fold::Sum { total + x } else { total * x } % modulus))
        };
        let value = match term {
            Term::Add(terms) => terms.iter().try_fold(Some(0.into()), |sum, x| join(self, Fold::Sum, sum, x, point))?,
            Term::Mul(terms) => {
                terms.iter().try_fold(Some(1.into()), |all, x| join(self, Fold::Product, all, x, point))?
            }
            Term::Neg(x) => self.residue(x, modulus, point)?.map(|x| -x),
            Term::Div(a, b) => match self.value(b, point)?.to_integer().filter(|b| !b.is_zero()) {
                Some(b) => {
                    self.residue(a, &(modulus * b.abs()), point)?.filter(|a| a.is_multiple_of(&b)).map(|a| a / b)
                }
                None => None,
            },
            Term::Apply(call) if let Some(value) = self.far_term(call, Some(modulus), point)? => Some(value),
            Term::Series(series) => {
                let unit = Some(i64::from(series.fold == Fold::Product).into());
                self.fold(series, point, unit, |this, total, inner| {
                    join(this, series.fold, total, &series.body, inner)
                })?
            }
            Term::Pow(base, exponent) => match self.exponent(exponent, modulus, point)? {
                Some(exponent) if !exponent.is_negative() => {
                    self.budget.spend(exponent.bits().saturating_mul(cost))?;
                    self.residue(base, modulus, point)?.map(|base| power_mod(&base, &exponent, modulus))
                }
                _ => None,
            },
            Term::Call(function @ (Builtin::Fib | Builtin::Lucas | Builtin::Factorial), arguments) => {
                match self.value(&arguments[0], point)?.to_integer().filter(|n| !n.is_negative()) {
                    Some(n) if *function != Builtin::Factorial => {
                        self.budget.spend(n.bits().saturating_mul(4 * cost))?;
                        let [this, next] = fibonacci_pair(&n, |x| x % modulus);
                        Some(if *function == Builtin::Fib { this } else { 2 * next - this })
                    }
                    Some(n) => {
                        let (mut product, mut factor) = (BigInt::from(1), BigInt::from(1));
                        while factor <= n && !product.is_zero() {
                            self.budget.spend(cost)?;
                            product = product * &factor % modulus;
                            factor += 1;
                        }
                        Some(product)
                    }
                    None => None,
                }
            }
            _ => self.value(term, point)?.to_integer(),
        };
        Ok(value.map(|x| x.mod_floor(modulus)))
    }

    /// An integer that has the same effect as this exponent modulo m. From the exponent log2(m) on,
    /// the powers of any integer repeat with period phi(m).
    fn exponent(&mut self, exponent: &Term, modulus: &BigInt, point: &Point) -> Evaluated<Option<BigInt>> {
        if let Ok(m @ ..0x100_0000_0000) = u64::try_from(modulus)
            && self.is_vast(exponent, point)?
        {
            self.budget.spend(m.isqrt())?;
            let period = BigInt::from(totient(m));
            return Ok(self.residue(exponent, &period, point)?.map(|rest| rest + 64 * period));
        }
        Ok(self.value(exponent, point)?.to_integer())
    }

    /// Whether the term's shape shows it to be an integer of at least 2^`FAR`.
    fn is_vast(&mut self, term: &Term, point: &Point) -> Evaluated<bool> {
        let reaches = |this: &mut Self, term: &Term, least: i64| -> Evaluated<bool> {
            Ok(this.is_vast(term, point)? || this.value(term, point)?.to_integer().is_some_and(|x| x >= least.into()))
        };
        Ok(match term {
            Term::Pow(base, exponent) => reaches(self, exponent, FAR)? && reaches(self, base, 2)?,
            Term::Call(Builtin::Factorial, n) => reaches(self, &n[0], FAR)?,
            _ => false,
        })
    }

    /// A far term of a linear recurrence with integer coefficients, by powers of the matrix of one step.
    /// With no modulus it is exact.
    pub(super) fn far_term(
        &mut self,
        call: &Application,
        modulus: Option<&BigInt>,
        point: &Point,
    ) -> Evaluated<Option<BigInt>> {
        let (Some(function), [index]) = (self.theory.function(&call.name), &call.arguments[..]) else {
            return Ok(None);
        };
        let Some(index) = self.value(index, point)?.to_integer().filter(|n| *n > FAR.into()) else { return Ok(None) };
        let Some(Linear { row, start, guard, n }) = Linear::of(&call.name, function) else { return Ok(None) };
        if !call.parameters.is_empty() || start > FAR || !self.holds(guard, &[(n.clone(), start.into())].into())? {
            return Ok(None);
        }
        // The state is 1, a(n - 1), ..., a(n - order), at first for n = start.
        let (size, mut state) = (row.len(), vec![BigInt::from(1)]);
        for lag in 1..size as i64 {
            let earlier = Application { arguments: vec![(start - lag).into()], ..call.clone() };
            match self.value(&Term::Apply(earlier.into()), point).map(|value| value.to_integer()) {
                Ok(Some(value)) => state.push(value),
                Ok(None) | Err(Failure::Undefined(_)) => return Ok(None),
                Err(failure) => return Err(failure),
            }
        }
        let steps: BigInt = index - start + 1;
        let unit = |place: usize| (0..size).map(|column| BigInt::from(u8::from(column == place))).collect_vec();
        let mut matrix = [unit(0), row].into_iter().chain((1..size - 1).map(unit)).collect_vec();
        for bit in 0..steps.bits() {
            let longest = matrix.iter().flatten().chain(&state).map(BigInt::bits).max().unwrap_or(0);
            let is_last = bit + 1 == steps.bits();
            for _ in 0..size.pow(if is_last { 2 } else { 3 }) {
                self.budget.spend(4 + modulus.map_or(0, |modulus| (modulus.bits() / 64).pow(2)))?;
                self.budget.build(if modulus.is_some() { 0 } else { 2 * longest })?;
            }
            let times = |row: &[BigInt], column: &dyn Fn(usize) -> BigInt| {
                let sum = row.iter().enumerate().map(|(place, x)| x * column(place)).sum::<BigInt>();
                if let Some(modulus) = modulus { sum % modulus } else { sum }
            };
            if steps.bit(bit) {
                state = matrix.iter().map(|row| times(row, &|place| state[place].clone())).collect();
            }
            let squared = |row: &Vec<_>| (0..size).map(|j| times(row, &|place| matrix[place][j].clone())).collect();
            if !is_last {
                matrix = matrix.iter().map(squared).collect();
            }
        }
        Ok(Some(state.swap_remove(1)))
    }
}

/// a(n) = `row[0]` + `row[1]` a(n - 1) + ... for every integer n >= `start`, if `guard` holds at `start`.
struct Linear<'f> {
    row: Vec<BigInt>,
    start: i64,
    guard: &'f Formula,
    n: &'f Name,
}

impl<'f> Linear<'f> {
    /// It reads the clause as written: multiplying out could cancel a part that is undefined.
    fn of(name: &Name, function: &'f Function) -> Option<Self> {
        let ([n], [bases @ .., general]) = (&function.formals[..], &function.cases[..]) else { return None };
        let mut linear = Self { row: vec![BigInt::ZERO], start: 0, guard: &general.matches, n };
        for base in bases {
            let [Pattern::Numeral(index)] = base.clause.patterns[..] else { return None };
            linear.start = linear.start.max(i64::from(index) + 1);
        }
        let stays_true = |condition: &Formula| match condition {
            Formula::Is(x, Property::Integer) => linear.offset(x).is_some(),
            Formula::Compare(x, Relation::Ge | Relation::Gt, bound) => {
                linear.offset(x).and(bound.as_rational()).is_some()
            }
            _ => false,
        };
        general.matches.conjuncts().iter().all(stays_true).then_some(())?;
        linear.collect(name, &general.body, 1.into())?;
        (linear.row.len() > 1).then_some(linear)
    }

    /// The c of a term n + c.
    fn offset(&self, term: &Term) -> Option<i64> {
        match term {
            Term::Variable(name) if name == self.n => Some(0),
            Term::Add(parts) => parts[1..]
                .iter()
                .try_fold(self.offset(&parts[0])?, |sum, x| sum.checked_add(x.as_rational()?.to_i64()?)),
            _ => None,
        }
    }

    fn collect(&mut self, name: &Name, term: &Term, factor: BigInt) -> Option<()> {
        match term {
            Term::Number(x) => self.row[0] += factor * x.to_integer()?,
            Term::Neg(x) => self.collect(name, x, -factor)?,
            Term::Add(parts) => parts.iter().try_for_each(|x| self.collect(name, x, factor.clone()))?,
            Term::Mul(pair) if pair.len() == 2 => {
                self.collect(name, &pair[1], factor * pair[0].as_rational()?.to_integer()?)?;
            }
            Term::Apply(call) if call.name == *name => {
                let lag = -self.offset(&call.arguments[0]).filter(|x| (-MAX_ORDER..0).contains(x))? as usize;
                self.row.resize(self.row.len().max(lag + 1), BigInt::ZERO);
                self.row[lag] += factor;
            }
            _ => return None,
        }
        Some(())
    }
}

/// Euler's function, by trial division.
fn totient(m: u64) -> u64 {
    let (mut rest, mut count) = (m, m);
    for p in 2..=m.isqrt() {
        if rest % p == 0 {
            count -= count / p;
        }
        while rest % p == 0 {
            rest /= p;
        }
    }
    if rest > 1 { count - count / rest } else { count }
}
