//! Bernoulli numbers in bulk, and one at a time.
//!
//! A table is cut into blocks of even indices. A worker goes down a block by the zeta method,
//! and the calling thread checks each number and hands it out, in ascending order.

mod check;
mod modular;
mod pi;
mod series;
#[cfg(test)]
mod tests;
mod voronoi;
mod zeta;

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::{io, thread};

use num_bigint::BigInt;

use super::decimal::Decimal;
use super::product::Multiplier;
use super::{Fraction, TableError};
use crate::algebra::{Rational, bernoulli_numbers};
use check::Residues;
pub(super) use check::residue;
pub(super) use zeta::denominator_primes;
use zeta::{Descent, Digits, FIRST_INDEX};

/// The largest index in a table of several numbers.
pub(crate) const LIMIT: u32 = 50_000;
/// The largest index of a number alone. The rounding errors of products grow with their length.
pub(crate) const LIMIT_ALONE: u32 = 1_000_000;
/// Below this index the tangent numbers give fractions sooner.
const ZETA_PAYS: u32 = 400;
/// A block holds about this many digits...
const BLOCK_DIGITS: f64 = 16e6;
/// ...or this many numbers if that is more, to repay the cost of starting it.
const BLOCK_NUMBERS: f64 = 400.0;
/// Fewer digits than this are not worth another thread.
const THREAD_DIGITS: f64 = 1e6;
/// A number with this many digits is read in halves.
const LONG_DIGITS: usize = 30_000;

/// Hands B(n) to `sink` for every n of `range`, ascending, with B(1) = -1/2.
/// The range ends at [`LIMIT`] or before, unless it is one index up to [`LIMIT_ALONE`].
pub(crate) fn each(
    range: RangeInclusive<u32>,
    threads: usize,
    sink: &mut dyn FnMut(u32, Fraction) -> io::Result<()>,
) -> Result<(), TableError> {
    if let n @ FIRST_INDEX..=LIMIT_ALONE = *range.start()
        && n == *range.end()
    {
        let Digits { numerator, denominator } = &alone(n)?;
        return Ok(sink(n, Fraction { negative: n.is_multiple_of(4), numerator, denominator })?);
    }
    assert!(*range.end() <= LIMIT, "callers refuse indices past the limit");
    let halves = range.start().div_ceil(2)..range.end() / 2 + 1;
    let blocks = blocks(halves, threads);
    let threads = threads.clamp(1, blocks.len().max(1));
    let tau_squared = zeta::tau_squared(FIRST_INDEX.max(*range.end()), &mut Multiplier::default());
    let stopped = AtomicBool::new(false);
    thread::scope(|scope| {
        let mut receivers = Vec::new();
        for worker in 0..threads {
            // With no buffer, a worker is never more than one block ahead.
            let (sender, receiver) = mpsc::sync_channel(0);
            let work = blocks.iter().skip(worker).step_by(threads);
            let mut work = work.map(|halves| block(halves.clone(), &tau_squared, &stopped));
            thread::Builder::new()
                .spawn_scoped(scope, move || work.try_for_each(|block| sender.send(block)))
                .map_err(TableError::Thread)?;
            receivers.push(receiver);
        }
        let entries = receivers.iter().cycle().map_while(|receiver| receiver.recv().ok()).flatten();
        let outcome = hand_out(range, entries, sink);
        stopped.store(true, Ordering::Relaxed);
        outcome
    })
}

/// |B(n)|, checked, for an index of at least [`FIRST_INDEX`].
fn alone(n: u32) -> Result<Digits, TableError> {
    if n % 2 == 1 {
        return Ok(Digits { numerator: b"0".into(), denominator: b"1".into() });
    }
    let digits = zeta::alone(n);
    if voronoi::confirms(n, n.is_multiple_of(4), &digits) { Ok(digits) } else { Err(TableError::SelfCheck(n)) }
}

/// B(0), ..., B(n).
pub(crate) fn numbers(n: u32) -> Vec<Rational> {
    let mut numbers = Vec::new();
    let mut keep = |_, fraction: Fraction| {
        numbers.push(rational(fraction));
        Ok(())
    };
    if (ZETA_PAYS..=LIMIT).contains(&n) && each(0..=n, 1, &mut keep).is_ok() { numbers } else { bernoulli_numbers(n) }
}

/// B(n) alone, up to [`LIMIT_ALONE`].
pub(crate) fn number(n: u32) -> Rational {
    if n < FIRST_INDEX {
        return bernoulli_numbers(n).swap_remove(n as usize);
    }
    let Digits { numerator, denominator } = &alone(n).expect("only a bug fails the check");
    rational(Fraction { negative: n.is_multiple_of(4), numerator, denominator })
}

fn rational(fraction: Fraction) -> Rational {
    let size = integer(fraction.numerator);
    Rational::reduced(if fraction.negative { -size } else { size }, integer(fraction.denominator))
}

/// By halves, as `num-bigint` reads digits in quadratic time.
fn integer(digits: &[u8]) -> BigInt {
    if digits.len() < LONG_DIGITS {
        return BigInt::parse_bytes(digits, 10).expect("these are digits");
    }
    let (high, low) = digits.split_at(digits.len() / 2);
    ((integer(high) * BigInt::from(5).pow(low.len() as u32)) << low.len()) + integer(low)
}

/// |B(n)| for an even n, with the residues of its digits.
struct Entry {
    digits: Digits,
    numerator: u64,
    denominator: u64,
}

impl From<Digits> for Entry {
    fn from(digits: Digits) -> Self {
        Self { numerator: check::residue(&digits.numerator), denominator: check::residue(&digits.denominator), digits }
    }
}

/// Cuts a range of halved indices into blocks of like size, as many for each thread.
fn blocks(halves: Range<u32>, threads: usize) -> Vec<Range<u32>> {
    let digits = |half: u32| zeta::magnitude(FIRST_INDEX.max(2 * half));
    let total: f64 = halves.clone().map(digits).sum();
    let threads = (threads as f64).min((total / THREAD_DIGITS).floor()).max(1.0);
    let most = BLOCK_DIGITS.max(BLOCK_NUMBERS * digits(halves.end));
    let share = total / ((total / most / threads).ceil() * threads);
    let (mut blocks, mut start, mut so_far) = (Vec::new(), halves.start, 0.0);
    for half in halves.clone() {
        so_far += digits(half);
        if so_far >= share * (blocks.len() + 1) as f64 || half + 1 == halves.end {
            blocks.push(start..half + 1);
            start = half + 1;
        }
    }
    blocks
}

/// The entries for a range of halved indices, ascending. It gives up once `stopped` is set.
fn block(halves: Range<u32>, tau_squared: &Decimal, stopped: &AtomicBool) -> Vec<Entry> {
    let (last, wanted) = (2 * (halves.end - 1), || !stopped.load(Ordering::Relaxed));
    let large = (last >= FIRST_INDEX && wanted()).then(|| Descent::new(last, tau_squared));
    let small = bernoulli_numbers(last.min(FIRST_INDEX - 2)).into_iter().step_by(2).rev().map(|number| Digits {
        numerator: number.abs().numerator().to_string().into(),
        denominator: number.denominator().to_string().into(),
    });
    let descending = large.into_iter().flatten().chain(small).take(halves.len());
    let mut entries: Vec<_> = descending.take_while(|_| wanted()).map(Entry::from).collect();
    entries.reverse();
    entries
}

/// Checks the entries for the even indices, and passes them on with the odd ones between.
fn hand_out(
    range: RangeInclusive<u32>,
    mut entries: impl Iterator<Item = Entry>,
    sink: &mut dyn FnMut(u32, Fraction) -> io::Result<()>,
) -> Result<(), TableError> {
    let residues = Residues::up_to(*range.end());
    for n in range {
        if n == 1 {
            sink(n, Fraction { negative: true, numerator: b"1", denominator: b"2" })?;
        } else if n % 2 == 1 {
            sink(n, Fraction { negative: false, numerator: b"0", denominator: b"1" })?;
        } else {
            let negative = n > 0 && n % 4 == 0;
            let entry =
                entries.next().filter(|entry| residues.confirm(n, negative, entry.numerator, entry.denominator));
            let Digits { numerator, denominator } = &entry.ok_or(TableError::SelfCheck(n))?.digits;
            sink(n, Fraction { negative, numerator, denominator })?;
        }
    }
    Ok(())
}
