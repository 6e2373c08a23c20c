//! Writes a term with powers, factorials and the like as a textbook does: like terms collected,
//! and each coefficient absorbed where it can be, so that (n + 1)*n! - 1 reads (n + 1)! - 1.

use itertools::Itertools;

use super::hypergeometric::Part;
use super::{clean_up, fractions};
use crate::algebra::{Number, Order, Ordered, Poly, Quotient, Rational, Var};
use crate::kernel::Atom;
use crate::logic::{Builtin, Formula, Term};
use crate::solver::shifts::Reader;
use crate::solver::tidy::{fraction, sum_from_plus};
use crate::solver::{Prover, Search};

/// How many times one atom's arguments may be moved.
const MAX_MOVES: usize = 12;

/// Whether `term` has something in it that `write` can collect and factoring cannot.
pub(super) fn is_transcendental(term: &Term) -> bool {
    use Builtin::{Binomial, Factorial, Falling, Fib, Harmonic, Lucas, Rising};
    term.contains(|part| match part {
        Term::Pow(_, exponent) => !exponent.free_variables().is_empty(),
        _ => matches!(part, Term::Call(Factorial | Binomial | Rising | Falling | Fib | Lucas | Harmonic, _)),
    })
}

/// Whether `term` can be shown to have a value wherever `given` holds.
pub(crate) fn is_defined(prover: &mut Prover, given: &Formula, term: &Term) -> Search<bool> {
    let duty = prover.context.theory.obligations(&term.equals(0), &given.free_variables())?;
    Ok(duty == Formula::Truth(true) || prover.attempt(given, &duty, &[])?.is_some())
}

/// The shortest form of `term` that was found. It is not proved equal.
/// What is rational is put in partial fractions of `index`, if there is one.
pub(crate) fn write(prover: &mut Prover, given: &Formula, term: &Term, index: Option<Var>) -> Search<Term> {
    let mut reader = Reader::default();
    let term = clean_up::with_known_signs(prover, term);
    let mut value = reader.read(prover, &term)?;
    let mut best = write_value(prover, given, &value, index)?;
    // Fibonacci and harmonic numbers shift by adding, so each choice of representative gives another sum.
    for place in 0..reader.representatives.len() {
        let atom = prover.atom(reader.representatives[place]).clone();
        let Atom::Call(function @ (Builtin::Fib | Builtin::Lucas | Builtin::Harmonic), x) = atom else { continue };
        let whole = prover.term(&value.numerator) / prover.term(&value.denominator);
        for by in [-1, 1, -2, 2, 3] {
            let moved = Atom::Call(function, vec![&x[0] + Poly::from(by)]);
            let mut other = reader.clone();
            other.representatives[place] = prover.normaliser.var(moved);
            let other_value = other.read(prover, &whole)?;
            let written = write_value(prover, given, &other_value, index)?;
            if written.to_string().len() < best.to_string().len() && is_defined(prover, given, &written)? {
                (best, reader, value) = (written, other, other_value);
            }
        }
    }
    Ok(clean_up::positive_first(&best))
}

fn write_value(prover: &mut Prover, given: &Formula, value: &Quotient, index: Option<Var>) -> Search<Term> {
    let (mut parts, mut rational) = (Vec::new(), None);
    for mut part in Part::split(value, |var| !matches!(prover.atom(var), Atom::Variable(_))) {
        join_powers(prover, &mut part);
        for place in 0..part.kernel.len() {
            absorb(prover, given, &mut part, place)?;
        }
        let k = index.filter(|&k| part.kernel.is_empty() && part.coefficient.denominator.degree_in(k) > 0);
        match k.and_then(|k| fractions::partial(prover, &part.coefficient, k)) {
            None if vanishes(prover, given, &part)? => {}
            None => parts.push(part),
            fractions => rational = fractions,
        }
    }
    Ok(Term::add_all([add_up(prover, parts)].into_iter().chain(rational)))
}

/// Makes one power of 2^n/6^n, or of (2^n)^2, if the positive numbers in the part all have like exponents.
fn join_powers(prover: &mut Prover, part: &mut Part) -> Option<()> {
    let power = |&(var, times): &(Var, i64)| match prover.atom(var) {
        Atom::Power { base, exponent } if base.as_constant()?.as_rational()?.sign().is_gt() => {
            let shift = exponent.constant_term().to_i64().filter(|shift| (-64..=64).contains(shift))?;
            Some((Quotient::from(base.clone()).pow(times)?, shift, exponent - Poly::from(shift)))
        }
        _ => None,
    };
    let (powers, mut kernel): (Vec<_>, Vec<_>) = part.kernel.iter().partition(|entry| power(entry).is_some());
    (powers.iter().map(|(_, times)| times.abs()).sum::<i64>() > 1).then_some(())?;
    let powers = powers.iter().filter_map(power).collect_vec();
    let exponent = powers.iter().map(|(.., exponent)| exponent).all_equal_value().ok()?.clone();
    let (mut base, mut coefficient) = (Number::one(), part.coefficient.clone());
    for (factor, shift, _) in powers {
        (base, coefficient) = (base * factor.numerator.constant_term(), coefficient * factor.pow(shift)?);
    }
    if !base.is_one() {
        let (base, times) = if base.inverse().is_integer() { (base.inverse(), -1) } else { (base, 1) };
        kernel.push((prover.normaliser.var(Atom::Power { base: base.into(), exponent }), times));
    }
    *part = Part { coefficient, kernel };
    Some(())
}

/// Whether the part has a factor such as binomial(0, r + 1), which the lower bound of a sum often leaves.
fn vanishes(prover: &mut Prover, given: &Formula, part: &Part) -> Search<bool> {
    for &(var, exponent) in &part.kernel {
        if let Atom::Call(Builtin::Binomial, x) = prover.atom(var)
            && (x[0].degree() == 0 || (&x[0] - &x[1]).degree() == 0)
            && exponent > 0
            && prover.attempt(given, &prover.atom_term(var).equals(0), &[])?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The parts as they are, over their denominator if they share one.
pub(super) fn add_up(prover: &Prover, mut parts: Vec<Part>) -> Term {
    let denominator = |part: &Part| {
        part.coefficient.denominator.scale(&Number::from(part.coefficient.numerator.content().denominator()))
    };
    let is_whole = parts.len() > 1 && parts.iter().flat_map(|part| &part.kernel).all(|(_, exponent)| *exponent > 0);
    let shared = parts.iter().map(denominator).all_equal_value().ok().filter(|_| is_whole).unwrap_or_else(Poly::one);
    let (bottom, shared) = match prover.factored(&shared) {
        Term::Neg(bottom) => ((*bottom).clone(), -shared),
        bottom => (bottom, shared),
    };
    for part in &mut parts {
        part.coefficient = &part.coefficient * Quotient::from(shared.clone());
    }
    let terms = parts.iter().rev().map(|part| write_part(prover, part)).collect_vec();
    if !bottom.is_one() && terms.iter().all(|term| matches!(term, Term::Neg(_))) {
        return -(Term::add_all(terms.into_iter().map(|term| -term)) / bottom);
    }
    sum_from_plus(terms) / bottom
}

fn write_part(prover: &Prover, part: &Part) -> Term {
    let side = |sign: i64| {
        let powers = part.kernel.iter().filter(|(_, exponent)| exponent.signum() == sign);
        let powers = powers.ordered_by(|(var, _)| {
            let atom = prover.atom(*var);
            (!matches!(atom, Atom::Power { .. }), atom.arguments().first().map(|x| x.constant_term()))
        });
        let atom = |var| match prover.atom(var) {
            Atom::Power { base, exponent } if exponent.degree() > 1 => prover.term(base).pow(prover.factored(exponent)),
            _ => prover.atom_term(var),
        };
        Term::mul_all(powers.map(|&(var, exponent)| atom(var).pow(exponent.abs())))
    };
    let coefficient = &part.coefficient;
    if part.kernel.is_empty()
        && coefficient.denominator.degree() == 0
        && coefficient.numerator.degree() == 1
        && coefficient.numerator.content().is_integer()
    {
        return prover.term(&coefficient.numerator);
    }
    let leading = coefficient.numerator.terms().iter().max_by_key(|(monomial, _)| monomial.degree());
    let is_negative = leading.is_some_and(|(_, c)| c.sign().is_lt());
    let written =
        if is_negative { -prover.factored_quotient(&-coefficient) } else { prover.factored_quotient(coefficient) };
    fraction(written, side(1), side(-1))
}

/// Moves the arguments of one atom of the kernel for as long as that simplifies the part.
fn absorb(prover: &mut Prover, given: &Formula, part: &mut Part, place: usize) -> Search<()> {
    for _ in 0..MAX_MOVES {
        let (var, exponent) = part.kernel[place];
        let moves: &[[i64; 2]] = match prover.atom(var) {
            Atom::Power { .. } | Atom::Call(Builtin::Factorial, _) => &[[1, 0]],
            Atom::Call(Builtin::Rising | Builtin::Falling, _) => &[[0, 1]],
            Atom::Call(Builtin::Binomial, _) => &[[1, 0], [0, 1], [1, 1], [2, 1]],
            _ => &[],
        };
        let mut options = Vec::new();
        for by in moves.iter().flat_map(|&by| [by, by.map(|by| -by)]) {
            let moved = prover.neighbour(var, exponent, by)?;
            options.extend(moved.map(|(multiple, neighbour)| (multiple * &part.coefficient, neighbour)));
        }
        let current = size(prover, &part.coefficient, var);
        options.retain(|(coefficient, var)| size(prover, coefficient, *var) < current);
        options.order_by(|(coefficient, var)| size(prover, coefficient, *var));
        let mut chosen = None;
        for option in options {
            let atom = prover.atom_term(option.1);
            let is_divisor = exponent < 0 && matches!(atom, Term::Call(Builtin::Binomial, _));
            if is_defined(prover, given, &if is_divisor { Term::from(1) / atom } else { atom })? {
                chosen = Some(option);
                break;
            }
        }
        let Some(chosen) = chosen else { break };
        (part.coefficient, part.kernel[place].0) = chosen;
    }
    Ok(())
}

/// The degree of the coefficient, then the size of its number, then how far the atom is shifted.
fn size(prover: &Prover, coefficient: &Quotient, var: Var) -> (u32, Rational, Number) {
    let content = coefficient.numerator.content();
    let shifts = prover.atom(var).arguments().into_iter().map(|x| x.constant_term().abs());
    (
        coefficient.numerator.degree() + coefficient.denominator.degree(),
        (content.numerator() * content.denominator()).into(),
        shifts.fold(Number::zero(), |sum, shift| sum + shift),
    )
}
