//! Linear recurrences with constant coefficients, by the characteristic equation and undetermined
//! coefficients. This is algebra alone: it reads no definition and proves nothing.

use itertools::Itertools;

use super::roots::{Root, Unsolved, X, plain_roots, roots};
use crate::algebra::{Poly, Quotient, linear};

/// The sequence n^`power` `base`^(n - origin).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mode {
    pub base: Poly,
    pub power: u32,
}

/// A multiple of a mode.
#[derive(Clone, Debug)]
pub(crate) struct Part<T> {
    pub mode: Mode,
    pub coefficient: T,
}

/// a(n + d) = `coefficients`\[0\] a(n) + ... + `coefficients`\[d - 1\] a(n + d - 1) + `forcing`, for n >= `start`.
#[derive(Clone, Debug)]
pub(crate) struct Linear {
    pub coefficients: Vec<Poly>,
    pub forcing: Vec<Part<Poly>>,
    pub start: u32,
    /// The d values from `start` on.
    pub initial: Vec<Poly>,
}

/// It holds wherever no denominator vanishes.
pub(crate) struct Solved {
    pub roots: Vec<Root>,
    pub particular: Vec<Part<Quotient>>,
    pub homogeneous: Vec<Part<Quotient>>,
    pub rest: Rest,
}

/// The part of a solution that belongs to the roots which cannot be written. It obeys a recurrence with no forcing.
pub(crate) struct Rest {
    pub coefficients: Vec<Poly>,
    pub initial: Vec<Quotient>,
}

/// For each of the first `count` terms of a recurrence with no forcing, the weights of the first values in it.
pub(crate) fn weights(coefficients: &[Poly], count: usize) -> Vec<Vec<Poly>> {
    let order = coefficients.len();
    let mut rows: Vec<Vec<Poly>> = Vec::new();
    for n in 0..count {
        let weight = |place: usize| match n.checked_sub(order) {
            Some(first) => coefficients.iter().zip(&rows[first..]).map(|(c, row)| c * &row[place]).sum(),
            None => Poly::from(i64::from(place == n)),
        };
        rows.push((0..order).map(weight).collect());
    }
    rows
}

/// Powers of a parameter are counted from the start, since the parameter may be 0.
pub(crate) fn origin(base: &Poly, start: u32) -> u32 {
    if base.degree() == 0 { 0 } else { start }
}

impl Mode {
    pub fn at(&self, n: u32, start: u32) -> Poly {
        Poly::from(i64::from(n)).pow(self.power) * self.base.pow(n - origin(&self.base, start))
    }
}

/// The monic polynomial in `X`.
pub(crate) fn characteristic(coefficients: &[Poly]) -> Poly {
    Poly::from(X).pow(coefficients.len() as u32) - Poly::from_coefficients(X, coefficients)
}

impl Linear {
    pub fn solve(&self) -> Result<Solved, Unsolved> {
        self.with_roots(roots(&characteristic(&self.coefficients))?)
    }

    /// The same as far as the roots can be written.
    pub fn solve_in_part(&self) -> Result<Solved, Unsolved> {
        self.with_roots(plain_roots(&characteristic(&self.coefficients)).0)
    }

    fn with_roots(&self, roots: Vec<Root>) -> Result<Solved, Unsolved> {
        let characteristic = characteristic(&self.coefficients);
        let divided = |rest: Poly, root: &Root| rest.divide(&(Poly::from(X) - &root.value).pow(root.multiplicity));
        let factor = roots.iter().try_fold(characteristic.clone(), divided).ok_or(Unsolved::HardRoots)?;
        let others = factor.coefficients_in(X).iter().dropping_back(1).map(|c| -c).collect_vec();
        if roots.iter().any(|root| root.value.is_zero()) {
            return Err(Unsolved::ZeroRoot);
        }
        let modes = |base: &Poly, powers: std::ops::Range<u32>| {
            powers.map(|power| Mode { base: base.clone(), power }).collect_vec()
        };
        let mut unknowns = roots.iter().flat_map(|root| modes(&root.value, 0..root.multiplicity)).collect_vec();
        let mut blocks = Vec::new();
        for base in self.forcing.iter().map(|part| &part.mode.base).unique() {
            let parts = self.forcing.iter().filter(|part| part.mode.base == *base);
            let forcing: Poly = parts.map(|part| &part.coefficient * Poly::from(X).pow(part.mode.power)).sum();
            let resonance = roots.iter().find(|root| root.value == *base).map_or(0, |root| root.multiplicity);
            unknowns.extend(modes(base, resonance..resonance + forcing.degree_in(X) + 1));
            blocks.push((base, forcing));
        }
        let mut rows = Vec::new();
        for (base, forcing) in blocks {
            let image = |mode: &Mode| if mode.base == *base { apply(&characteristic, mode) } else { Poly::zero() };
            let columns = unknowns.iter().map(image).chain(others.iter().map(|_| Poly::zero()));
            let columns = columns.chain([forcing.clone()]).map(|p| p.coefficients_in(X));
            let columns = columns.collect_vec();
            let row = |power| columns.iter().map(|column| column.get(power).cloned().unwrap_or_default()).collect();
            rows.extend((0..=forcing.degree_in(X) as usize).map(row));
        }
        for ((n, value), weights) in (self.start..).zip(&self.initial).zip(weights(&others, self.initial.len())) {
            rows.push(
                unknowns.iter().map(|mode| mode.at(n, self.start)).chain(weights).chain([value.clone()]).collect(),
            );
        }
        let mut values = linear::solve(rows).ok_or(Unsolved::HardRoots)?;
        let rest = Rest { initial: values.split_off(unknowns.len().min(values.len())), coefficients: others };
        let parts = unknowns.into_iter().zip(values).map(|(mode, coefficient)| Part { mode, coefficient });
        let mut homogeneous = parts.collect_vec();
        let particular = homogeneous.split_off(self.coefficients.len() - rest.coefficients.len());
        Ok(Solved { roots, particular, homogeneous, rest })
    }
}

/// The forcing that would make `mode` a solution, less its exponential factor, with `X` for n.
fn apply(characteristic: &Poly, mode: &Mode) -> Poly {
    let shifted = |shift: u32| (Poly::from(X) + Poly::from(i64::from(shift))).pow(mode.power) * mode.base.pow(shift);
    (0..).zip(characteristic.coefficients_in(X)).map(|(shift, c)| c * shifted(shift)).sum()
}
