//! The term with a given ratio, written with binomials where it can be. Nothing here is proved.

use std::collections::BTreeMap;

use crate::algebra::{Number, Poly, Quotient, Var};
use crate::logic::{Builtin, Name, Term};
use crate::methods::sums::hypergeometric::gosper::NormalForm;
use crate::solver::shifts::Reader;
use crate::solver::{Prover, Search};

/// The largest m for which (mn)! is tried.
const MAX_SLOPE: i64 = 12;

fn binomial(top: Term, bottom: Term) -> Term {
    Term::call(Builtin::Binomial, [top, bottom])
}

/// The ratio as a/b times c(n + 1)/c(n), where no factor of a is a shift of one of b.
fn separate(ratio: &Quotient, n: Var) -> Option<([Poly; 2], Quotient)> {
    let rising = NormalForm::of(ratio, n)?;
    let falling = NormalForm::of(&Quotient { numerator: rising.b, denominator: rising.a }, n)?;
    Some(([falling.b, falling.a], Quotient::new(rising.c, falling.c)?))
}

/// The ratio (n + a + 1)/(n + b + 1) is that of binomial(n + a, n + b).
pub(super) fn one_binomial(prover: &mut Prover, ratio: &Quotient, name: &Name) -> Option<Term> {
    let n = Poly::from(prover.variable(name));
    let argument = |poly: &Poly| {
        let offset = prover.term(&(poly - &n));
        (!offset.mentions(name) && offset.as_rational().is_none()).then(|| prover.term(&(poly - Poly::one())))
    };
    Some(binomial(argument(&ratio.numerator)?, argument(&ratio.denominator)?))
}

/// `term` with binomial(n, r) for binomial(n, n - r).
pub(super) fn shorter_indices(prover: &mut Prover, term: &Term) -> Term {
    if let Term::Call(Builtin::Binomial, x) = term
        && let [Ok(index), Ok(mirror)] = [x[1].clone(), &x[0] - &x[1]].map(|index| prover.poly(&index))
        && mirror.terms().len() < index.terms().len()
        && mirror.content().is_integer()
        && index.terms().iter().any(|(_, c)| c.sign().is_lt())
    {
        return binomial(x[0].clone(), prover.term(&mirror));
    }
    term.map_children(&mut |child| shorter_indices(prover, child))
}

/// A term h with h(n + 1)/h(n) = `ratio`.
pub(super) fn with_ratio(prover: &mut Prover, ratio: &Quotient, name: &Name) -> Search<Option<Term>> {
    let (n, mut term) = (prover.variable(name), Term::from(1));
    // The exponent of (mn)! for each m.
    let mut factorials = BTreeMap::<i64, i64>::new();
    for _ in 0..4 * MAX_SLOPE {
        let whole = factorials.iter().map(|(&m, &times)| (Term::call(Builtin::Factorial, [times_n(m, name)]), times));
        let (mut reader, whole) = (Reader::default(), whole.fold(term.clone(), raise));
        let value = reader.read(prover, &whole)?;
        let rest = reader.ratio(prover, &value, name)?.and_then(|found| separate(&ratio.over(&found)?, n));
        let Some(([top, bottom], rational)) = rest else { return Ok(None) };
        let mut lines = Vec::new();
        for (poly, sign) in [(&top, 1), (&bottom, -1)] {
            for factor in poly.factor().factors.into_iter().filter(|factor| factor.base.degree_in(n) > 0) {
                let [offset, slope] = &factor.base.coefficients_in(n)[..] else { return Ok(None) };
                let Some(slope @ -12..=MAX_SLOPE) = slope.to_i64() else { return Ok(None) };
                lines.push((offset.degree() > 0, slope.abs(), offset * Poly::from(slope.signum()), sign));
            }
        }
        let Some((is_symbolic, m, offset, sign)) = lines.into_iter().max_by_key(|line| (line.0, line.1)) else {
            let Some(base) = Quotient::new(top, bottom) else { return Ok(None) };
            let [above, below] = [base.numerator, base.denominator];
            let unit = Number::from(above.content().denominator());
            let [above, below] = [above, below].map(|base| match prover.factored(&base.scale(&unit)) {
                base if base.is_one() => base,
                base => base.pow(name),
            });
            return Ok(Some(prover.factored_quotient(&rational) * above * paired(term, factorials, name) / below));
        };
        *factorials.entry(m).or_default() += sign;
        if is_symbolic {
            let is_falling = (&offset - Poly::from(offset.constant_term())).leading_coefficient().sign().is_lt();
            let top = if is_falling { -offset } else { offset + Poly::from(n) * Poly::from(m) - Poly::one() };
            term = raise(term, (binomial(prover.term(&top), times_n(m, name)), sign));
        }
    }
    Ok(None)
}

/// The same in rising powers, which suit any linear factors: n + c is the ratio of rising(c, n).
pub(super) fn in_rising_powers(prover: &mut Prover, ratio: &Quotient, name: &Name) -> Option<Term> {
    let n = prover.variable(name);
    let (sides, rational) = separate(ratio, n)?;
    let [above, below] = sides.each_ref().map(|side| side.coefficients_in(n).pop().unwrap_or_default());
    let base = prover.factored_quotient(&Quotient::new(above, below)?);
    let mut term = prover.factored_quotient(&rational) * if base.is_one() { base } else { base.pow(name) };
    for (side, sign) in sides.iter().zip([1, -1]) {
        let mut powers = Term::from(1);
        for factor in side.factor().factors.into_iter().filter(|factor| factor.base.degree_in(n) > 0) {
            let [offset, slope] = &factor.base.coefficients_in(n)[..] else { return None };
            let power = match prover.term(&offset.divide(slope)?) {
                first if first.is_one() => Term::call(Builtin::Factorial, [name.into()]),
                first => Term::call(Builtin::Rising, [first, name.into()]),
            };
            powers = raise(powers, (power, factor.exponent.into()));
        }
        term = raise(term, (powers, sign));
    }
    Some(term)
}

fn times_n(m: i64, name: &Name) -> Term {
    Term::from(m) * name
}

fn raise(term: Term, (factor, times): (Term, i64)) -> Term {
    match times {
        0 => term,
        1.. => term * factor.pow(times),
        _ => term / factor.pow(-times),
    }
}

/// `term` times the factorials, with a binomial for each (a + b)!/(a! b!) or its reciprocal.
fn paired(mut term: Term, mut factorials: BTreeMap<i64, i64>, name: &Name) -> Term {
    while let Some((m, mut times)) = factorials.pop_last() {
        let sign = times.signum();
        for a in 1..=m / 2 {
            let spare = |m| -sign * factorials.get(&m).copied().unwrap_or(0);
            let count =
                (if 2 * a == m { spare(a) / 2 } else { spare(a).min(spare(m - a)) }).clamp(0, times.abs()) * sign;
            for part in [a, m - a] {
                *factorials.entry(part).or_default() += count;
            }
            times -= count;
            term = raise(term, (binomial(times_n(m, name), times_n(a, name)), count));
        }
        term = raise(term, (Term::call(Builtin::Factorial, [times_n(m, name)]), times));
    }
    term
}
