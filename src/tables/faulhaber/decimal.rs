//! Natural numbers in base 10^18, which are printed without a change of base.
//!
//! The loops here take most of the time of a table, so they use wrapping operations.

use crate::tables::residue::Residue;

const DIGITS: usize = 18;
const BASE: u64 = 10u64.pow(DIGITS as u32);
/// So many products of a limb and a residue can be added in 128 bits.
const RUN: usize = 128;

/// The digits of each number below 1000, padded to a size that is copied in one instruction.
static TRIPLES: [[u8; 4]; 1024] = {
    let (mut table, mut i) = ([[b'0'; 4]; 1024], 0);
    while i < 1000 {
        table[i] = [b'0' + (i / 100) as u8, b'0' + (i / 10 % 10) as u8, b'0' + (i % 10) as u8, 0];
        i += 1;
    }
    table
};

fn high_product(a: u64, b: u64) -> u64 {
    (u128::from(a).wrapping_mul(b.into()) >> 64) as u64
}

/// Writes all 18 digits of a limb: they are the first decimals of `limb / BASE`.
#[inline(always)]
fn spell(limb: u64, out: &mut [u8; DIGITS]) {
    const SCALE: u128 = u128::MAX / BASE as u128;
    // Rounded up, by less than 3 parts in 2^64, where the last digit is worth 18.
    let whole = limb.wrapping_mul((SCALE >> 64) as u64);
    let mut fraction = whole.wrapping_add(high_product(limb, SCALE as u64)).wrapping_add(2);
    for at in [0, 3, 6, 9, 12, 15] {
        let product = u128::from(fraction).wrapping_mul(1000);
        let width = (DIGITS - at).min(4);
        out[at..at + width].copy_from_slice(&TRIPLES[(product >> 64) as usize][..width]);
        fraction = product as u64;
    }
}

/// A small number with its reciprocal, so that dividing by it takes only multiplications.
#[derive(Clone, Copy)]
pub(super) struct Divisor {
    value: u64,
    reciprocal: u64,
    shift: u32,
    base_quotient: u64,
    base_remainder: u64,
}

impl Divisor {
    pub fn new(value: u32) -> Self {
        let value = u64::from(value);
        let shift = value.next_power_of_two().ilog2();
        // Exact for dividends below 2^63 (Granlund and Montgomery, 1994).
        let reciprocal = (1u128 << (63 + shift)).div_ceil(value.into()) as u64;
        Self { value, reciprocal, shift, base_quotient: BASE / value, base_remainder: BASE % value }
    }

    /// One step of long division: divides `remainder * BASE + limb`.
    #[inline(always)]
    fn step(&self, remainder: &mut u64, limb: u64) -> u64 {
        let whole = remainder.wrapping_mul(self.base_quotient);
        let rest = remainder.wrapping_mul(self.base_remainder).wrapping_add(limb);
        let quotient = high_product(rest << 1, self.reciprocal).wrapping_shr(self.shift);
        *remainder = rest.wrapping_sub(quotient.wrapping_mul(self.value));
        whole.wrapping_add(quotient)
    }
}

/// A positive integer, lowest limb first, with no leading zero limb.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Decimal(Vec<u64>);

impl Decimal {
    pub fn one() -> Self {
        Self(vec![1])
    }

    pub fn from_digits(digits: &[u8]) -> Self {
        let limb = |chunk: &[u8]| chunk.iter().fold(0, |limb, digit| limb * 10 + u64::from(digit - b'0'));
        Self(digits.rchunks(DIGITS).map(limb).collect())
    }

    pub fn is_one(&self) -> bool {
        self.0 == [1]
    }

    /// The schoolbook product. The shorter factor must have at most 300 limbs.
    pub fn product(&self, other: &Self) -> Self {
        let mut sums = vec![0u128; self.0.len() + other.0.len()];
        for (i, &a) in other.0.iter().enumerate() {
            for (sum, &b) in sums[i..].iter_mut().zip(&self.0) {
                *sum = sum.wrapping_add(u128::from(a).wrapping_mul(b.into()));
            }
        }
        let mut carry = 0;
        let limbs = sums.into_iter().map(|sum| {
            let total = sum + carry;
            carry = total / u128::from(BASE);
            (total - carry * u128::from(BASE)) as u64
        });
        let mut product = Self(limbs.collect());
        product.0.pop_if(|top| *top == 0);
        product
    }

    /// Multiplies by a positive number below 2^27.
    pub fn multiply(&mut self, factor: u32) {
        let factor = u64::from(factor);
        let ratio = factor * ((1 << 96) / u128::from(BASE)) as u64;
        let mut carry = 0;
        for limb in &mut self.0 {
            // Estimated without the carry, so that no limb waits for the one before it.
            let high = high_product(*limb, ratio) >> 32;
            *limb = limb.wrapping_mul(factor).wrapping_sub(high.wrapping_mul(BASE)).wrapping_add(carry);
            carry = high;
            if *limb >= BASE {
                std::hint::cold_path();
                *limb -= BASE;
                carry += 1;
            }
        }
        if carry != 0 {
            self.0.push(carry);
        }
    }

    /// Divides by a factor of the number.
    pub fn divide(&mut self, divisor: &Divisor) {
        let mut remainder = 0;
        for limb in self.0.iter_mut().rev() {
            *limb = divisor.step(&mut remainder, *limb);
        }
        self.0.pop_if(|top| *top == 0);
    }

    /// Divides by a factor of the number and prints the quotient. Each step of the division
    /// waits for the one before, and the printing fills that time.
    pub fn divide_and_print(&mut self, divisor: &Divisor, text: &mut Text) {
        let (divisor, mut remainder) = (*divisor, 0);
        if let [_, .., top] = self.0[..]
            && top < divisor.value
        {
            remainder = top;
            self.0.pop();
        }
        let Some((top, lower)) = self.0.split_last_mut() else { return };
        *top = divisor.step(&mut remainder, *top);
        text.push_limb(*top);
        let (slots, _) = text.claim(lower.len() * DIGITS).as_chunks_mut();
        for (limb, slot) in lower.iter_mut().rev().zip(slots) {
            *limb = divisor.step(&mut remainder, *limb);
            spell(*limb, slot);
        }
    }

    pub fn residue(&self, places: &PlaceValues) -> Residue {
        self.0.chunks(RUN).rev().fold(Residue::ZERO, |upper, run| {
            let products = run.iter().zip(&places.0).map(|(&limb, place)| place.wide_product(limb));
            upper * places.0[RUN] + Residue::from(products.fold(0, u128::wrapping_add))
        })
    }
}

/// The first powers of the base, modulo the prime.
pub(super) struct PlaceValues(Vec<Residue>);

impl PlaceValues {
    pub fn new() -> Self {
        Self(Residue::from(u128::from(BASE)).powers().take(RUN + 1).collect())
    }
}

/// A buffer that keeps its old bytes when truncated, so that room need not be zeroed for each row.
#[derive(Default)]
pub(super) struct Text {
    bytes: Vec<u8>,
    end: usize,
}

impl Text {
    pub fn truncate(&mut self, end: usize) {
        self.end = end;
    }

    pub fn end(&self) -> usize {
        self.end
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.end]
    }

    /// The next `length` bytes, for the caller to fill.
    #[inline(always)]
    fn claim(&mut self, length: usize) -> &mut [u8] {
        let start = self.end;
        self.end += length;
        if self.bytes.len() < self.end {
            self.bytes.resize(self.end + 4096, 0);
        }
        &mut self.bytes[start..self.end]
    }

    pub fn push(&mut self, byte: u8) {
        self.claim(1)[0] = byte;
    }

    /// Appends the first `length` of `bytes`. A copy of fixed size needs no call.
    #[inline(always)]
    pub fn push_prefix<const N: usize>(&mut self, bytes: &[u8; N], length: usize) {
        self.claim(N).copy_from_slice(bytes);
        self.end -= N - length;
    }

    /// Appends a number below 10^18, with no leading zeros.
    pub fn push_limb(&mut self, limb: u64) {
        const POWERS: [u64; DIGITS] = {
            let (mut powers, mut i) = ([1; DIGITS], 1);
            while i < DIGITS {
                powers[i] = powers[i - 1] * 10;
                i += 1;
            }
            powers
        };
        let zeros = DIGITS - 1 - (limb | 1).ilog10() as usize;
        spell(limb * POWERS[zeros], &mut self.claim(DIGITS).as_chunks_mut().0[0]);
        self.end -= zeros;
    }
}
