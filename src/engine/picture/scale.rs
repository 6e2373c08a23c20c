//! An axis, with round numbers to mark on it.

use itertools::Itertools;

/// About how many parts the marks cut an axis into.
const PARTS: f64 = 6.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Scale {
    low: f64,
    high: f64,
    is_whole: bool,
}

impl Scale {
    pub fn up_to(high: i64) -> Self {
        Self { low: 0.0, high: high as f64, is_whole: true }
    }

    /// `None` if the values are too close together to be told apart.
    pub(super) fn over(values: impl Iterator<Item = f64>, is_whole: bool) -> Option<Self> {
        let (low, high) = values.minmax().into_option()?;
        (high - low > 1e-7 * low.abs().max(high.abs()).max(1e-200)).then_some(Self { low, high, is_whole })
    }

    /// From 0 at the low end to 1 at the high end.
    pub fn fraction(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// The multiples of 1, 2 or 5 times a power of ten, each with its numeral.
    pub fn marks(&self) -> Vec<(f64, String)> {
        let least = ((self.high - self.low) / PARTS).max(if self.is_whole { 1.0 } else { 0.0 });
        let mut steps = (-300..=300).cartesian_product([1, 2, 5]);
        let size = |(exponent, digit): (i32, i64)| digit as f64 * 10_f64.powi(exponent);
        let (exponent, digit) = steps.find(|&step| size(step) >= least).unwrap_or((300, 5));
        let step = size((exponent, digit));
        let mark = |count: i64| {
            let value = count as f64 * step;
            let numeral = match exponent {
                _ if count == 0 => "0".to_owned(),
                -4..=4 => format!("{value:.*}", (-exponent).max(0) as usize),
                _ => format!("{}e{exponent}", count * digit),
            };
            (value, numeral)
        };
        ((self.low / step).ceil() as i64..=(self.high / step).floor() as i64).map(mark).collect()
    }
}
