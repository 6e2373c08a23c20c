//! Bernoulli numbers modulo the prime 2^61 - 1, from a power series. Nothing here is rounded.

const PRIME: u64 = (1 << 61) - 1;

fn reduce(x: u128) -> u64 {
    let folded = (x as u64 & PRIME) + ((x >> 61) as u64 & PRIME) + (x >> 122) as u64;
    let folded = (folded & PRIME) + (folded >> 61);
    if folded >= PRIME { folded - PRIME } else { folded }
}

fn wide(a: u64, b: u64) -> u128 {
    u128::from(a) * u128::from(b)
}

fn times(a: u64, b: u64) -> u64 {
    reduce(wide(a, b))
}

/// By Fermat's little theorem.
fn inverse(x: u64) -> u64 {
    (0..61).rev().fold(1, |power, bit| times(times(power, power), if (PRIME - 2) >> bit & 1 == 1 { x } else { 1 }))
}

fn dot(a: &[u64], b: &[u64]) -> u64 {
    // Sixty-four products of 122 bits cannot overflow.
    let run = |(a, b): (&[u64], &[u64])| a.iter().zip(b).fold(0u128, |sum, (&a, &b)| sum.wrapping_add(wide(a, b)));
    reduce(a.chunks(64).zip(b.chunks(64)).map(|pair| u128::from(reduce(run(pair)))).sum())
}

/// The value of eight ASCII digits, by joining neighbours three times within one word.
fn eight_digits(digits: [u8; 8]) -> u64 {
    let ones = u64::from_le_bytes(digits) & 0x0f0f_0f0f_0f0f_0f0f;
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    fours.wrapping_mul(10_000 << 32 | 1) >> 32
}

/// The residue of a number in ASCII digits.
pub(in crate::tables) fn residue(digits: &[u8]) -> u64 {
    let (head, body) = digits.split_at(digits.len() % 16);
    let head = head.iter().fold(0, |value, digit| value * 10 + u64::from(digit & 15));
    body.as_chunks().0.chunks_exact(2).fold(head, |value, pair| {
        let next = eight_digits(pair[0]) * 100_000_000 + eight_digits(pair[1]);
        reduce(wide(value, 10u64.pow(16)) + u128::from(next))
    })
}

/// The residues of B(0), B(2), B(4), ...
pub(super) struct Residues(Vec<u64>);

impl Residues {
    /// Divides cosh x by (sinh x)/x. The quotient x coth x is the sum of B(n) (2x)^n / n! over even n.
    pub fn up_to(last: u32) -> Self {
        let count = last as usize / 2 + 1;
        let mut factorials = vec![1; 2 * count];
        for i in 1..2 * count {
            factorials[i] = times(factorials[i - 1], i as u64);
        }
        let mut inverses = vec![inverse(factorials[2 * count - 1]); 2 * count];
        for i in (1..2 * count).rev() {
            inverses[i - 1] = times(inverses[i], i as u64);
        }
        let reversed_divisor: Vec<u64> = inverses.iter().rev().step_by(2).copied().collect();
        let mut quotient = Vec::with_capacity(count);
        for m in 0..count {
            let known = dot(&quotient, &reversed_divisor[count - 1 - m..]);
            quotient.push((inverses[2 * m] + PRIME - known) % PRIME);
        }
        let (quarter, mut scale) = (inverse(4), 1);
        for (m, coefficient) in quotient.iter_mut().enumerate() {
            *coefficient = times(times(*coefficient, factorials[2 * m]), scale);
            scale = times(scale, quarter);
        }
        Self(quotient)
    }

    /// Whether B(n), for even n, agrees with a fraction whose parts have these residues.
    pub fn confirm(&self, n: u32, negative: bool, numerator: u64, denominator: u64) -> bool {
        let numerator = if negative { (PRIME - numerator) % PRIME } else { numerator };
        denominator != 0 && times(self.0[n as usize / 2], denominator) == numerator
    }
}
