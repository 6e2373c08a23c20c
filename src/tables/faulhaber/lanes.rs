//! Sixteen natural numbers side by side in base 10^8, which are printed without a change of base.
//!
//! Every loop here does the same to each lane, so that the compiler turns it into vector
//! instructions. The loops are inlined into one that is compiled for each kind of processor.

use std::array;
use std::hint::black_box;

use pulp::Simd;

use crate::tables::residue::Residue;

pub(super) const LANES: usize = 16;
pub(super) const DIGITS: usize = 8;
const BASE: u32 = 10u32.pow(DIGITS as u32);
/// Adding this rounds a float to a whole number, and leaves that number in its low bits.
const ROUNDER: f64 = (3u64 << 51) as f64;

/// A fraction of positive numbers below 2^24 for each lane.
#[derive(Clone, Copy)]
pub(super) struct Ratios {
    pub times: [u32; LANES],
    pub over: [u32; LANES],
}

impl Ratios {
    pub const ONE: Self = Self { times: [1; LANES], over: [1; LANES] };
}

/// Lowest limbs first.
#[derive(Default)]
pub(super) struct Lanes(Vec<[u32; LANES]>);

impl Lanes {
    /// Puts a number, given by its digits, in an empty lane.
    pub fn set(&mut self, lane: usize, digits: &str) {
        self.0.resize(self.0.len().max(digits.len().div_ceil(DIGITS)), [0; LANES]);
        for (limbs, chunk) in self.0.iter_mut().zip(digits.as_bytes().rchunks(DIGITS)) {
            limbs[lane] = chunk.iter().fold(0, |limb, digit| limb * 10 + u32::from(digit - b'0'));
        }
    }

    /// Multiplies each number by its ratio; the results must be whole. This is long division with
    /// signed remainders, in floats that hold whole numbers below 2^53 and so are exact.
    #[inline(always)]
    pub fn scale<S: Simd>(&mut self, ratios: &Ratios) {
        // Without vector instructions there may be no fused one either, and emulating it is slow.
        let mul_add = |a: f64, b: f64, c: f64| if S::IS_SCALAR { a * b + c } else { a.mul_add(b, c) };
        let base = f64::from(BASE);
        let (times, over) = (ratios.times.map(f64::from), ratios.over.map(f64::from));
        let inverse = over.map(f64::recip);
        let (mut remainder, mut waiting) = ([0.0; LANES], [ROUNDER; LANES]);
        self.0.push([0; LANES]);
        let rows = &mut self.0[..];
        for i in (1..rows.len()).rev() {
            let (limbs, mut done) = (rows[i - 1], [0; LANES]);
            for lane in 0..LANES {
                let dividend = mul_add(remainder[lane], base, f64::from(limbs[lane].cast_signed()) * times[lane]);
                let rounded = mul_add(dividend, inverse[lane], ROUNDER);
                let quotient = rounded - ROUNDER;
                remainder[lane] = mul_add(-quotient, over[lane], dividend);
                // The quotient may not fit in a limb, so the limb above it has waited for the excess.
                let excess = mul_add(quotient - (base - 1.0) / 2.0, base.recip(), ROUNDER) - ROUNDER;
                done[lane] = (waiting[lane] + excess).to_bits() as u32;
                waiting[lane] = mul_add(-excess, base, rounded);
            }
            rows[i] = done;
        }
        self.0[0] = waiting.map(|limb| limb.to_bits() as u32);
        if self.0.as_flattened().iter().fold(0, |most, &limb| limb.max(most)) >= BASE {
            self.carry();
        }
        while self.0.pop_if(|top| *top == [0; LANES]).is_some() {}
    }

    /// Mends the rare limbs that an excess pushed below zero or up to the base.
    #[cold]
    fn carry(&mut self) {
        let mut carries = [0; LANES];
        for limbs in &mut self.0 {
            for (limb, carry) in limbs.iter_mut().zip(&mut carries) {
                let sum = limb.cast_signed() + *carry;
                (*carry, *limb) =
                    (sum.div_euclid(BASE.cast_signed()), sum.rem_euclid(BASE.cast_signed()).cast_unsigned());
            }
        }
    }

    #[inline(always)]
    pub fn residues(&self, places: &PlaceValues) -> [Residue; LANES] {
        // So many products of 27 and 31 bits can be added in 64.
        const RUN: usize = 64;
        let mut totals = [0u128; LANES];
        for (run, places) in self.0.chunks(RUN).zip(places.0.chunks(RUN)) {
            let (mut lows, mut highs) = ([0u64; LANES], [0u64; LANES]);
            for (limbs, &[low, high]) in run.iter().zip(places) {
                // Hidden from the compiler, which would otherwise vectorise across the rows.
                let limbs = *black_box(limbs);
                for lane in 0..LANES {
                    lows[lane] = lows[lane].wrapping_add(u64::from(limbs[lane]) * u64::from(low));
                    highs[lane] = highs[lane].wrapping_add(u64::from(limbs[lane]) * u64::from(high));
                }
            }
            let (lows, highs) = black_box((lows, highs));
            for lane in 0..LANES {
                totals[lane] = totals[lane].wrapping_add(u128::from(lows[lane]) + (u128::from(highs[lane]) << 31));
            }
        }
        array::from_fn(|lane| totals[lane].into())
    }

    /// Turns every limb into its digits, by halving it three times. A pass for each keeps the vectors full.
    #[inline(always)]
    pub fn spell<'a>(&self, scratch: &'a mut Scratch) -> Spelled<'a> {
        let limbs = self.0.as_flattened();
        let Scratch { halves, pairs, digits } = scratch;
        if halves.len() < limbs.len() {
            halves.resize(limbs.len(), [0; 4]);
            pairs.resize(2 * limbs.len(), [0; 2]);
            digits.resize(4 * limbs.len(), [0; 2]);
        }
        let (pairs, digits) = (&mut pairs[..2 * limbs.len()], &mut digits[..4 * limbs.len()]);
        for (out, &limb) in halves.iter_mut().zip(limbs) {
            *out = (limb << 16).wrapping_sub((limb / 10_000).wrapping_mul((10_000 << 16) - 1)).to_le_bytes();
        }
        for (out, &half) in pairs.iter_mut().zip(halves.as_flattened().as_chunks().0) {
            let half = u16::from_le_bytes(half);
            *out = (half << 8).wrapping_sub((half / 100).wrapping_mul((100 << 8) - 1)).to_le_bytes();
        }
        for (out, &pair) in digits.iter_mut().zip(pairs.as_flattened()) {
            let tens = ((u32::from(pair) * (1u32 << 16).div_ceil(10)) >> 16) as u16;
            let both = (u16::from(pair) << 8).wrapping_sub(tens.wrapping_mul((10 << 8) - 1));
            *out = (both | u16::from_le_bytes(*b"00")).to_le_bytes();
        }
        Spelled(digits.as_flattened().as_chunks().0.as_chunks().0)
    }
}

/// The powers of the base modulo the prime, each as its low 31 bits and the rest.
pub(super) struct PlaceValues(Vec<[u32; 2]>);

impl PlaceValues {
    pub fn new(digits: usize) -> Self {
        let split = |place: u64| [place as u32 & (u32::MAX >> 1), (place >> 31) as u32];
        Self(Residue::from(BASE).powers().take(digits.div_ceil(DIGITS)).map(u64::from).map(split).collect())
    }
}

/// Room for [`Lanes::spell`], kept from one call to the next.
#[derive(Default)]
pub(super) struct Scratch {
    halves: Vec<[u8; 4]>,
    pairs: Vec<[u8; 2]>,
    digits: Vec<[u8; 2]>,
}

/// The digits of each limb of some [`Lanes`].
pub(super) struct Spelled<'a>(&'a [[[u8; DIGITS]; LANES]]);

impl Spelled<'_> {
    /// The room that `copy` needs.
    pub fn width(&self) -> usize {
        self.0.len() * DIGITS
    }

    /// Writes one positive number at the start of `out`, and returns its length.
    #[inline(always)]
    pub fn copy(&self, lane: usize, out: &mut [u8]) -> usize {
        const ZEROS: [u8; DIGITS] = [b'0'; DIGITS];
        let lane = lane % LANES;
        let top = self.0.iter().rposition(|limbs| limbs[lane] != ZEROS).unwrap_or(0);
        let first = u64::from_le_bytes(self.0[top][lane]);
        let zeros = ((first ^ u64::from_le_bytes(ZEROS)).trailing_zeros() as usize / 8).min(DIGITS - 1);
        out[..DIGITS].copy_from_slice(&(first >> (8 * zeros)).to_le_bytes());
        let slots = out[DIGITS - zeros..][..top * DIGITS].as_chunks_mut().0;
        for (slot, limbs) in slots.iter_mut().zip(self.0[..top].iter().rev()) {
            *slot = limbs[lane];
        }
        (top + 1) * DIGITS - zeros
    }
}
