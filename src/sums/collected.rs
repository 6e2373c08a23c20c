//! Writes a term with powers, factorials and the like as a textbook does: like terms collected,
//! and each coefficient absorbed where it can be, so that (n + 1)*n! - 1 reads (n + 1)! - 1.

use itertools::Itertools;

use super::hypergeometric::{Part, Reader};
use crate::algebra::{Number, Poly, Quotient, Rational, Var};
use crate::kernel::Atom;
use crate::prover::board::Board;
use crate::prover::{Prover, Search};
use crate::syntax::{Builtin, Formula, Term};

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
pub(super) fn is_defined(board: &mut Board, given: &Formula, term: &Term) -> Search<bool> {
    let duty = board.prover.context.theory.obligations(&term.equals(0), &given.free_variables())?;
    Ok(duty == Formula::Truth(true) || board.attempt(given, &duty, &[])?.is_some())
}

/// The shortest form of `term` that was found. It is not proved equal.
pub(super) fn write(board: &mut Board, given: &Formula, term: &Term) -> Search<Term> {
    let mut reader = Reader::default();
    let mut value = reader.read(&mut board.prover, term)?;
    let mut best = write_value(board, given, &value)?;
    // Fibonacci and harmonic numbers shift by adding, so each choice of representative gives another sum.
    for place in 0..reader.representatives.len() {
        let atom = board.prover.atom(reader.representatives[place]).clone();
        let Atom::Call(function @ (Builtin::Fib | Builtin::Lucas | Builtin::Harmonic), x) = atom else { continue };
        let whole = board.prover.term(&value.numerator) / board.prover.term(&value.denominator);
        for by in [-1, 1, -2, 2, 3] {
            let moved = Atom::Call(function, vec![&x[0] + Poly::from(by)]);
            let mut other = reader.clone();
            other.representatives[place] = board.prover.normaliser.var(moved);
            let other_value = other.read(&mut board.prover, &whole)?;
            let written = write_value(board, given, &other_value)?;
            if written.to_string().len() < best.to_string().len() && is_defined(board, given, &written)? {
                (best, reader, value) = (written, other, other_value);
            }
        }
    }
    Ok(best)
}

fn write_value(board: &mut Board, given: &Formula, value: &Quotient) -> Search<Term> {
    let mut parts = Part::split(value, |var| !matches!(board.prover.atom(var), Atom::Variable(_)));
    for part in &mut parts {
        for place in 0..part.kernel.len() {
            absorb(board, given, part, place)?;
        }
    }
    Ok(add_up(&board.prover, parts))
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
    let mut terms = parts.iter().rev().map(|part| write_part(prover, part)).collect_vec();
    match terms.iter().position(|term| !matches!(term, Term::Neg(_))) {
        Some(first) => terms[..=first].rotate_right(1),
        None if !bottom.is_one() => return -(Term::add_all(terms.into_iter().map(|term| -term)) / bottom),
        None => {}
    }
    Term::add_all(terms) / bottom
}

fn write_part(prover: &Prover, part: &Part) -> Term {
    fn attach(coefficient: Term, above: Term, below: Term) -> Term {
        match coefficient {
            Term::Neg(size) => -attach((*size).clone(), above, below),
            Term::Div(top, bottom) => &*top * above / (&*bottom * below),
            _ => coefficient * above / below,
        }
    }
    let side = |sign: i64| {
        let powers = part.kernel.iter().filter(|(_, exponent)| exponent.signum() == sign);
        let powers = powers.sorted_by_key(|(var, _)| {
            let atom = prover.atom(*var);
            (!matches!(atom, Atom::Power { .. }), atom.arguments().first().map(|x| x.constant_term()))
        });
        Term::mul_all(powers.map(|&(var, exponent)| prover.atom_term(var).pow(exponent.abs())))
    };
    let coefficient = &part.coefficient;
    let is_negative = coefficient.numerator.terms().iter().all(|(_, c)| c.sign().is_lt());
    let written =
        if is_negative { -prover.factored_quotient(&-coefficient) } else { prover.factored_quotient(coefficient) };
    attach(written, side(1), side(-1))
}

/// Moves the arguments of one atom of the kernel for as long as that simplifies the part.
fn absorb(board: &mut Board, given: &Formula, part: &mut Part, place: usize) -> Search<()> {
    for _ in 0..MAX_MOVES {
        let (var, exponent) = part.kernel[place];
        let mut options = Vec::new();
        for neighbour in neighbours(&mut board.prover, var) {
            let (mut reader, atom) = (Reader { representatives: vec![neighbour] }, board.prover.atom_term(var));
            let multiple = reader.read(&mut board.prover, &atom)?.over(&Poly::from(neighbour).into());
            let multiple = multiple.filter(|multiple| !multiple.variables().contains(&var));
            options.extend(multiple.and_then(|x| x.pow(exponent)).map(|x| (x * &part.coefficient, neighbour)));
        }
        let current = size(&board.prover, &part.coefficient, var);
        options.retain(|(coefficient, var)| size(&board.prover, coefficient, *var) < current);
        options.sort_by_cached_key(|(coefficient, var)| size(&board.prover, coefficient, *var));
        let mut chosen = None;
        for option in options {
            let atom = board.prover.atom_term(option.1);
            let is_divisor = exponent < 0 && matches!(atom, Term::Call(Builtin::Binomial, _));
            if is_defined(board, given, &if is_divisor { Term::from(1) / atom } else { atom })? {
                chosen = Some(option);
                break;
            }
        }
        let Some(chosen) = chosen else { break };
        (part.coefficient, part.kernel[place].0) = chosen;
    }
    Ok(())
}

fn neighbours(prover: &mut Prover, var: Var) -> Vec<Var> {
    let moves: &[[i64; 2]] = match prover.atom(var) {
        Atom::Power { .. } | Atom::Call(Builtin::Rising | Builtin::Falling, _) => &[[0, 1]],
        Atom::Call(Builtin::Factorial, _) => &[[1, 0]],
        Atom::Call(Builtin::Binomial, _) => &[[1, 0], [0, 1], [1, 1], [2, 1]],
        _ => &[],
    };
    let moved = moves.iter().cartesian_product([1, -1]).map(|(by, sign)| match prover.atom(var).clone() {
        Atom::Power { base, exponent } => Atom::Power { base, exponent: exponent + Poly::from(sign) },
        Atom::Call(f, x) => Atom::Call(f, x.iter().zip(by).map(|(x, by)| x + Poly::from(sign * by)).collect()),
        other => other,
    });
    moved.collect_vec().into_iter().map(|atom| prover.normaliser.var(atom)).collect()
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
