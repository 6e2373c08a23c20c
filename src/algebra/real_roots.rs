//! The real roots of a polynomial in one variable, told apart by Descartes' rule of signs.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Number, Poly, Rational};

/// A polynomial in one variable, by ascending power.
#[derive(Clone, Debug)]
pub(crate) struct Univariate(pub Vec<Number>);

/// The only root of a squarefree polynomial between two rationals, neither of which is a root.
#[derive(Clone, Debug)]
pub(crate) struct RealRoot {
    poly: Univariate,
    pub low: Number,
    pub high: Number,
}

impl From<&Poly> for Univariate {
    fn from(poly: &Poly) -> Self {
        let mut coefficients = vec![Number::zero(); poly.degree() as usize + 1];
        poly.terms().iter().for_each(|(monomial, c)| coefficients[monomial.degree() as usize] = c.clone());
        Self(coefficients)
    }
}

impl Univariate {
    pub fn at(&self, x: &Number) -> Number {
        self.0.iter().rev().fold(Number::zero(), |value, c| value * x + c)
    }

    /// The polynomial in y whose value is this one's at `start + step*y`.
    pub fn taylor(&self, start: &Number, step: &Number) -> Self {
        let (mut shifted, mut scale) = (self.0.clone(), Number::one());
        for done in 0..shifted.len() {
            for k in (done + 1..shifted.len()).rev().filter(|_| !start.is_zero()) {
                shifted[k - 1] = &shifted[k - 1] + &shifted[k] * start;
            }
            shifted[done] = &shifted[done] * &scale;
            scale = scale * step;
        }
        Self(shifted)
    }

    /// The coefficients of `u^k (1 - u)^(n - k)`, where `x = low + (high - low)u` and n is the degree.
    pub fn bernstein(&self, low: &Number, high: &Number) -> Vec<Number> {
        let reversed = |poly: Self| poly.0.into_iter().rev().collect_vec();
        reversed(Self(reversed(self.taylor(low, &(high - low)))).taylor(&Number::one(), &Number::one()))
    }

    /// About how many steps a change of variable to this point takes.
    pub fn cost_at(&self, x: &Number) -> u64 {
        let length = self.0.len() as u64;
        let size = |c: &Number| (c.bits() + length * x.bits()) / 16 + 4 * (c.surds().len() as u64 + 1);
        length * self.0.iter().map(size).sum::<u64>()
    }

    /// A point between two others that is no root.
    fn middle(&self, low: &Number, high: &Number) -> Number {
        let middle = (low + high) / Number::from(2);
        if self.at(&middle).is_zero() { self.middle(low, &middle) } else { middle }
    }

    /// The real roots of a squarefree polynomial, ascending. `spend` is told of the steps, and may end the search.
    pub fn real_roots<E>(&self, mut spend: impl FnMut(u64) -> Result<(), E>) -> Result<Vec<RealRoot>, E> {
        let Some((leading, lower)) = self.0.split_last() else { return Ok(Vec::new()) };
        // Fujiwara's bound, as a power of 2.
        let sizes = lower.iter().rev().zip(1..).map(|(c, k)| (c / leading).abs().floor().bits().div_ceil(k));
        let reach = Number::from(2).pow(sizes.max().unwrap_or(0) as u32 + 1);
        let (mut pending, mut roots) = (vec![(-&reach, reach)], Vec::new());
        while let Some((low, high)) = pending.pop() {
            spend(self.cost_at(&low) + self.cost_at(&high))?;
            let coefficients = self.bernstein(&low, &high);
            match coefficients.iter().map(Number::sign).filter(|sign| sign.is_ne()).dedup().count() {
                0 | 1 => {}
                2 => roots.push(RealRoot { poly: self.clone(), low, high }),
                _ => {
                    let middle = self.middle(&low, &high);
                    pending.extend([(middle.clone(), high), (low, middle)]);
                }
            }
        }
        Ok(roots)
    }
}

impl RealRoot {
    pub fn halve(&mut self) {
        let middle = self.poly.middle(&self.low, &self.high);
        if self.compare(&middle).is_gt() { self.low = middle } else { self.high = middle }
    }

    /// Brings the ends within 2 to the minus `bits` of each other.
    pub fn narrow(&mut self, bits: u32) {
        let width = Number::from(2).pow(bits).inverse();
        while &self.high - &self.low > width {
            self.halve();
        }
    }

    /// How the root compares with a number.
    pub fn compare(&self, x: &Number) -> Ordering {
        if *x <= self.low || *x >= self.high {
            return if *x <= self.low { Ordering::Greater } else { Ordering::Less };
        }
        match self.poly.at(x).sign() {
            Ordering::Equal => Ordering::Equal,
            sign if sign == self.poly.at(&self.low).sign() => Ordering::Greater,
            _ => Ordering::Less,
        }
    }

    /// The greatest multiple of `unit` that is at most the root.
    pub fn round_down(&self, unit: &Number) -> Number {
        let mut root = self.clone();
        root.narrow(unit.bits() as u32);
        let above = Number::from((&root.high / unit).floor()) * unit;
        if root.compare(&above).is_ge() { above } else { above - unit }
    }
}

/// The fraction of least denominator strictly between two numbers, the lesser first.
pub(crate) fn simplest_between(low: &Number, high: &Number) -> Number {
    let whole = Number::from(low.floor());
    let next = &whole + Number::one();
    if next < *high {
        next
    } else if whole == *low {
        let denominator = (high - low).inverse().floor() + Rational::ONE;
        whole + Number::from(denominator.inverse())
    } else {
        &whole + simplest_between(&(high - &whole).inverse(), &(low - &whole).inverse()).inverse()
    }
}
