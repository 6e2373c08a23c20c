//! The triangular and rising tables as text or CSV, each row from an earlier one.
//!
//! Printing is most of the work, so the numbers are held in decimal. Denominators have only small
//! primes and are held as lists of them, so there is no gcd. A row is written only if the numbers
//! that it shows pass the check modulo a prime.

mod natural;
#[cfg(test)]
mod tests;

use std::io::Write;
use std::iter::{repeat_n, successors};
use std::ops::RangeInclusive;

use natural::{Modulus, Natural, print_short, short_products};

use super::forms::Form;
use super::residue::{Difference, PRIME, Residue};
use super::{TableError, primes_up_to};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    /// `S_k(n) = formula`
    Equations,
    /// `k,power,coefficient`
    Csv,
}

/// Writes rows with no heading. The form is triangular or rising, and the range ends by [`Form::limit`].
pub(crate) fn write(
    range: RangeInclusive<u32>,
    form: Form,
    layout: Layout,
    out: &mut dyn Write,
    row_done: &mut dyn FnMut(u32),
) -> Result<(), TableError> {
    let primes = primes_up_to(range.end() + 1);
    let (mut page, mut rising, mut triangular) = (Page::new(form, layout), Rising::default(), Triangular::seeds());
    for k in 0..=*range.end() {
        let of_this_parity = &mut triangular[k as usize % 2];
        if form == Form::Rising {
            rising.advance(k, &primes)
        } else {
            of_this_parity.advance(k, &primes)
        }
        if range.contains(&k) {
            page.begin(k);
            if form == Form::Rising {
                rising.print(&mut page)
            } else {
                of_this_parity.print(&mut page)
            }
            out.write_all(page.checked()?)?;
            row_done(k);
        }
    }
    Ok(())
}

/// i^k is the sum of (-1)^(k - j) S(k, j) rising(i, j), with Stirling numbers of the second kind,
/// and rising(i, j) sums to rising(n, j + 1)/(j + 1).
#[derive(Default)]
struct Rising {
    stirling: Vec<Natural>,
    denominators: Vec<Denominator>,
}

impl Rising {
    fn advance(&mut self, k: u32, primes: &[u32]) {
        self.denominators.push(Denominator::new(factors(k + 1, primes)));
        self.stirling.push(Natural::product(&[]));
        for j in (0..k).rev() {
            let (lower, upper) = self.stirling.split_at_mut(j as usize);
            upper[0].combine(j, lower.last().unwrap_or(&Natural::default()), 1);
        }
    }

    fn print(&mut self, page: &mut Page) {
        let (k, mut numerator) = (page.k, Natural::default());
        for j in (k.min(1)..=k).rev() {
            numerator.set(&self.stirling[j as usize]);
            let denominator = self.denominators[j as usize].cancel(&mut numerator);
            page.count(j + 1, &numerator, &denominator);
            if page.layout == Layout::Csv {
                page.line(j + 1, &numerator, &denominator);
                continue;
            }
            page.sign(j + 1);
            if !numerator.is_one() {
                page.number(&numerator).put(" ");
            }
            page.put("rising(n, ").short(j + 1).put(")").over(&denominator);
        }
    }
}

/// The sizes of the coefficients a(j) of N^j in one row, highest power first, over their least common denominator.
///
/// The second derivative of S_k is k(k - 1) S_(k - 2) plus a constant. With b(j) for the sizes in row k - 2, that gives
/// 4j(2j ± 1) a(j) = 4k(k - 1) b(j - 1) + j(j + 1) a(j + 1), with the plus sign for even k.
struct Triangular {
    numerators: Vec<Natural>,
    /// Its primes, ascending.
    denominator: Vec<u32>,
}

impl Triangular {
    /// The rows 2 and 1.
    fn seeds() -> [Self; 2] {
        [vec![3], vec![]].map(|denominator| Self { numerators: vec![Natural::product(&[])], denominator })
    }

    /// Moves on from row k - 2.
    fn advance(&mut self, k: u32, primes: &[u32]) {
        if k <= 2 {
            return;
        }
        // By Kellner and Sondow, the denominator in powers of n is k + 1 times each prime p for which the
        // digits of k + 1 in base p add up to at least p.
        let digit_sum = |p: u32| successors(Some(k + 1), |&n| (n >= p).then(|| n / p)).map(|n| n % p).sum::<u32>();
        let mut denominator = factors(k + 1, primes);
        denominator.extend(primes.iter().filter(|&&p| digit_sum(p) >= p));
        denominator.sort_unstable();

        let mut multiplier = [factors(4 * k * (k - 1), primes), denominator.clone()].concat();
        multiplier
            .retain(|p| self.denominator.iter().position(|q| q == p).map(|i| self.denominator.remove(i)).is_none());
        let mut multipliers: Vec<_> = short_products(&multiplier).collect();
        let last = multipliers.pop().unwrap_or(1);

        let zero = Natural::default();
        self.numerators.resize_with(k as usize / 2, Natural::default);
        for (i, j) in (1 + k % 2..=k.div_ceil(2)).rev().enumerate() {
            let (higher, rest) = self.numerators.split_at_mut(i);
            multipliers.iter().for_each(|&factor| rest[0].combine(factor, &zero, 0));
            rest[0].combine(last, higher.last().unwrap_or(&zero), j * (j + 1));
            rest[0].divide([4 * j * (2 * j + 1 - k % 2 * 2)]);
        }

        // N brings in powers of two, and nothing else can cancel.
        let twos = self.numerators.iter().map(Natural::twos).fold(denominator.partition_point(|&p| p == 2), usize::min);
        self.denominator = denominator.split_off(twos);
        self.numerators.iter_mut().for_each(|numerator| numerator.divide_by_all(&denominator));
    }

    fn print(&self, page: &mut Page) {
        let (k, top) = (page.k, page.top);
        if k == 0 {
            // The sum n has no triangular form, and its difference is 1.
            page.difference.numerator = Residue::ONE;
            page.put(if page.layout == Layout::Csv { "" } else { "n" });
            return;
        }
        let terms = (1..=top).rev().zip(&self.numerators);
        if page.layout == Layout::Csv {
            let (mut common, mut numerator) = (Denominator::new(self.denominator.clone()), Natural::default());
            for (power, whole) in terms {
                numerator.set(whole);
                let denominator = common.cancel(&mut numerator);
                page.count(power, &numerator, &denominator);
                page.line(power, &numerator, &denominator);
            }
            return;
        }
        let (lowest, denominator) = (top + 1 - self.numerators.len() as u32, Natural::product(&self.denominator));
        page.put(if k.is_multiple_of(2) { "(2n + 1)" } else { "" }).triangular_power(lowest);
        let [open, close] = if lowest < top { ["(", ")"] } else { ["", ""] };
        page.put(open);
        for (power, numerator) in terms {
            page.count(power, numerator, &denominator);
            page.sign(power);
            if !numerator.is_one() || (power == lowest && lowest < top) {
                page.number(numerator);
            }
            page.triangular_power(power - lowest);
        }
        page.put(close).over(&denominator);
    }
}

/// The prime factors, ascending and repeated, of a number that has none beyond `primes`.
fn factors(number: u32, primes: &[u32]) -> Vec<u32> {
    let exponent = |p: u32| successors(Some(number), |&n| n.is_multiple_of(p).then(|| n / p)).count() - 1;
    primes.iter().flat_map(|&p| repeat_n(p, exponent(p))).collect()
}

/// A product of small primes, split into coprime machine words.
struct Denominator {
    words: Vec<(Modulus, Vec<u32>)>,
    /// Room for the primes that cancel and those that stay.
    parts: [Vec<u32>; 2],
}

impl Denominator {
    /// From its primes, ascending.
    fn new(primes: Vec<u32>) -> Self {
        let mut words: Vec<(u64, Vec<u32>)> = Vec::new();
        for copies in primes.chunk_by(u32::eq) {
            let power = copies.iter().map(|&p| u64::from(p)).product();
            match words.last_mut() {
                Some((word, primes)) if word.saturating_mul(power) < 1 << 63 => {
                    *word *= power;
                    primes.extend(copies);
                }
                _ => words.push((power, copies.to_vec())),
            }
        }
        let words = words.into_iter().map(|(word, primes)| (Modulus::new(word), primes)).collect();
        Self { words, parts: Default::default() }
    }

    /// Brings the fraction to lowest terms, and returns its denominator.
    fn cancel(&mut self, numerator: &mut Natural) -> Natural {
        self.parts.iter_mut().for_each(Vec::clear);
        let [common, left] = &mut self.parts;
        for (modulus, primes) in &self.words {
            let mut rest = modulus.remainder(numerator);
            for &prime in primes {
                if rest.is_multiple_of(prime.into()) {
                    rest /= u64::from(prime);
                    common.push(prime);
                } else {
                    left.push(prime);
                }
            }
        }
        numerator.divide_by_all(common);
        Natural::product(left)
    }
}

/// The text of one row, and its check. In both forms the signs alternate.
struct Page {
    form: Form,
    layout: Layout,
    k: u32,
    /// The highest power.
    top: u32,
    text: Vec<u8>,
    prime: Modulus,
    weights: Vec<Residue>,
    difference: Difference,
}

impl Page {
    fn new(form: Form, layout: Layout) -> Self {
        let (prime, difference) = (Modulus::new(PRIME), Difference::ZERO);
        Self { form, layout, k: 0, top: 0, text: Vec::new(), prime, weights: Vec::new(), difference }
    }

    fn begin(&mut self, k: u32) {
        (self.k, self.top) = (k, if self.form == Form::Rising { k + 1 } else { k.div_ceil(2) });
        (self.weights, self.difference) = (self.form.weights(k), Difference::ZERO);
        self.text.clear();
        if self.layout == Layout::Equations {
            self.put("S_").short(k).put("(n) = ");
        }
    }

    fn checked(&mut self) -> Result<&[u8], TableError> {
        self.difference.check(self.k)?;
        Ok(&self.put(if self.layout == Layout::Equations { "\n" } else { "" }).text)
    }

    fn is_negative(&self, power: u32) -> bool {
        (self.top - power) % 2 == 1
    }

    /// Adds a term to the check.
    fn count(&mut self, power: u32, numerator: &Natural, denominator: &Natural) {
        let [above, denominator] = [numerator, denominator].map(|x| Residue::from(u128::from(self.prime.remainder(x))));
        let size = above * self.weights[power as usize];
        let numerator = if self.is_negative(power) { -size } else { size };
        self.difference = self.difference + Difference { numerator, denominator };
    }

    fn line(&mut self, power: u32, numerator: &Natural, denominator: &Natural) {
        let (k, sign) = (self.k, if self.is_negative(power) { ",-" } else { "," });
        self.short(k).put(",").short(power).put(sign).number(numerator).over(denominator).put("\n");
    }

    fn sign(&mut self, power: u32) {
        if power < self.top {
            self.put(if self.is_negative(power) { " - " } else { " + " });
        }
    }

    fn triangular_power(&mut self, power: u32) -> &mut Self {
        match power {
            0 => self,
            1 => self.put("N"),
            _ => self.put("N^").short(power),
        }
    }

    fn over(&mut self, denominator: &Natural) -> &mut Self {
        if denominator.is_one() { self } else { self.put("/").number(denominator) }
    }

    fn put(&mut self, text: &str) -> &mut Self {
        self.text.extend_from_slice(text.as_bytes());
        self
    }

    fn short(&mut self, number: u32) -> &mut Self {
        print_short(number.into(), &mut self.text);
        self
    }

    fn number(&mut self, number: &Natural) -> &mut Self {
        number.print(&mut self.text);
        self
    }
}
