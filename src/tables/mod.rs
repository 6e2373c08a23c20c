//! Bernoulli and Faulhaber tables in bulk.
//!
//! Rows stream, and each is checked modulo a prime, by code unrelated to the code that made
//! it, before it is handed out.

pub(crate) mod bernoulli;
mod decimal;
pub(crate) mod faulhaber;
pub(crate) mod forms;
mod product;
pub(crate) mod recurrences;
mod residue;

use std::{fmt, io};

/// A fraction in lowest terms, as ASCII digits. The denominator of an integer is `b"1"`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fraction<'a> {
    pub negative: bool,
    pub numerator: &'a [u8],
    pub denominator: &'a [u8],
}

impl fmt::Display for Fraction<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let text = |digits| str::from_utf8(digits).map_err(|_| fmt::Error);
        write!(f, "{}{}", if self.negative { "-" } else { "" }, text(self.numerator)?)?;
        if self.denominator == b"1" { Ok(()) } else { write!(f, "/{}", text(self.denominator)?) }
    }
}

/// Why a table stopped short.
#[derive(Debug, thiserror::Error)]
pub(crate) enum TableError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the system refused a thread: {0}; ask for fewer with --threads")]
    Thread(io::Error),
    /// The row with this index failed its check modulo a prime, and was not handed out.
    #[error("row {0} failed its check modulo a prime; this is a bug in gnomon")]
    SelfCheck(u32),
}

fn is_prime(n: u32) -> bool {
    n > 1 && (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor))
}

fn primes_up_to(bound: u32) -> Vec<u32> {
    let mut composite = vec![false; bound as usize + 1];
    for n in 2..=bound.isqrt() as usize {
        if !composite[n] {
            composite[n * n..].iter_mut().step_by(n).for_each(|multiple| *multiple = true);
        }
    }
    (2..=bound).filter(|&n| !composite[n as usize]).collect()
}
