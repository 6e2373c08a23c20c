//! Natural numbers in base 10^12, for recurrences in which each entry needs the one beside it, so
//! that the entries cannot go side by side in vectors.

use std::hint::black_box;
use std::iter::from_fn;

const DIGITS: usize = 12;
const BASE: u64 = 10u64.pow(DIGITS as u32);
/// The greatest multiplier or divisor. Its product with a limb is below 2^63.
const SHORT: u32 = 1 << 23;
/// So few place values for each modulus stay in the cache.
const RUN: usize = 32;

/// Lowest limbs first. The last is not zero.
#[derive(Default)]
pub(super) struct Natural(Vec<u64>);

impl Natural {
    pub fn product(primes: &[u32]) -> Self {
        let mut product = Self(vec![1]);
        short_products(primes).for_each(|factor| product.combine(factor, &Self::default(), 0));
        product
    }

    pub fn is_one(&self) -> bool {
        self.0 == [1]
    }

    /// The exponent of 2 in the number, if that is below 12, and otherwise at least 12.
    pub fn twos(&self) -> usize {
        self.0.first().unwrap_or(&0).trailing_zeros() as usize
    }

    pub fn set(&mut self, other: &Self) {
        self.0.clone_from(&other.0);
    }

    /// Becomes `self * a + other * b`.
    pub fn combine(&mut self, a: u32, other: &Self, b: u32) {
        assert!(a.max(b) <= SHORT);
        self.0.push(0);
        while self.0.len() <= other.0.len() {
            self.0.push(0);
        }
        let mut carry = 0;
        // Dividing before the carry is added lets the work on successive limbs overlap.
        let mut settle = |limb: &mut u64, addend: u64| {
            let total = limb.wrapping_mul(a.into()).wrapping_add(addend);
            let low = (total % BASE).wrapping_add(carry);
            (*limb, carry) = (low.min(low.wrapping_sub(BASE)), total / BASE + u64::from(low >= BASE));
        };
        let (lower, upper) = self.0.split_at_mut(other.0.len());
        lower.iter_mut().zip(&other.0).for_each(|(limb, x)| settle(limb, x.wrapping_mul(b.into())));
        upper.iter_mut().for_each(|limb| settle(limb, 0));
        self.trim();
    }

    /// Divides by each divisor, none of which is 1. Several divisions overlap, and take little longer than one.
    pub fn divide<const COUNT: usize>(&mut self, divisors: [u32; COUNT]) {
        // Granlund and Montgomery's reciprocal gives the exact quotient of any number below 2^63.
        let mut divisions = divisors.map(|divisor| {
            assert!(divisor <= SHORT);
            let shift = (divisor - 1).ilog2();
            // Hidden from the compiler, which would otherwise make one multiplication wait for another.
            let raised = black_box(u64::from(divisor) * BASE);
            (raised, ((1u128 << (64 + shift)) / u128::from(divisor) + 1) as u64, shift, 0u64)
        });
        for limb in self.0.iter_mut().rev() {
            for (raised, reciprocal, shift, carried) in &mut divisions {
                let dividend = carried.wrapping_add(*limb);
                *limb = ((wide(dividend, *reciprocal) >> 64) as u64).wrapping_shr(*shift);
                *carried = dividend.wrapping_mul(BASE).wrapping_sub(limb.wrapping_mul(*raised));
            }
        }
        self.trim();
    }

    pub fn divide_by_all(&mut self, primes: &[u32]) {
        let mut divisors = short_products(primes);
        while let Some(a) = divisors.next() {
            match (divisors.next(), divisors.next()) {
                (Some(b), Some(c)) => self.divide([a, b, c]),
                (Some(b), None) => self.divide([a, b]),
                _ => self.divide([a]),
            }
        }
    }

    fn trim(&mut self) {
        while let [.., 0] = self.0[..] {
            self.0.pop();
        }
    }

    /// Appends the digits.
    pub fn print(&self, text: &mut Vec<u8>) {
        let (&top, rest) = self.0.split_last().unwrap_or((&0, &[]));
        print_short(top, text);
        let start = text.len();
        text.resize(start + rest.len() * DIGITS, 0);
        let slots = text[start..].as_chunks_mut().0.as_chunks_mut().0;
        for i in 0..rest.len() {
            slots[rest.len() - 1 - i] = spell(rest[i]);
        }
    }
}

/// Appends the digits of a number below the base.
pub(super) fn print_short(number: u64, text: &mut Vec<u8>) {
    text.extend_from_slice(&spell(number).as_flattened()[DIGITS - 1 - number.max(1).ilog10() as usize..]);
}

#[inline(always)]
fn spell(limb: u64) -> [[u8; 4]; 3] {
    static FOUR_DIGITS: [[u8; 4]; 10_000] = {
        let (mut table, mut i) = ([[0; 4]; 10_000], 0);
        while i < 40_000 {
            table[i / 4][i % 4] = b'0' + (i / 4 / [1000, 100, 10, 1][i % 4] % 10) as u8;
            i += 1;
        }
        table
    };
    let (high, low) = ((limb / 100_000_000) as u32, (limb % 100_000_000) as u32);
    [FOUR_DIGITS[high as usize], FOUR_DIGITS[(low / 10_000) as usize], FOUR_DIGITS[(low % 10_000) as usize]]
}

/// Gathers primes into products that are at most [`SHORT`].
pub(super) fn short_products(primes: &[u32]) -> impl Iterator<Item = u32> {
    let mut primes = primes.iter().peekable();
    from_fn(move || {
        let mut product = *primes.next()?;
        while let Some(prime) = primes.next_if(|&&prime| product.saturating_mul(prime) <= SHORT) {
            product *= prime;
        }
        Some(product)
    })
}

/// Finds remainders modulo a word below 2^63, with one division for each run of limbs.
pub(super) struct Modulus {
    word: u64,
    places: [u64; RUN + 1],
}

impl Modulus {
    pub fn new(word: u64) -> Self {
        let mut places = [1; RUN + 1];
        (0..RUN).for_each(|i| places[i + 1] = (wide(places[i], BASE) % u128::from(word)) as u64);
        Self { word, places }
    }

    pub fn remainder(&self, number: &Natural) -> u64 {
        let mut remainder = 0;
        for run in number.0.chunks(RUN).rev() {
            let mut total = wide(remainder, self.places[RUN]);
            for (i, &limb) in run.iter().enumerate() {
                total = total.wrapping_add(wide(limb, self.places[i % RUN]));
            }
            remainder = (total % u128::from(self.word)) as u64;
        }
        remainder
    }
}

#[inline(always)]
fn wide(a: u64, b: u64) -> u128 {
    u128::from(a).wrapping_mul(b.into())
}
