//! Exact sums of squares with multipliers: Gram matrices are found in floating point, and then rounded.

use std::collections::BTreeMap;

use itertools::Itertools;
use num_traits::ToPrimitive;

use super::Square;
use super::semidefinite::{Constraint, Matrix, centre};
use crate::algebra::{Monomial, Number, Poly};
use crate::kernel::{Budget, Limit};

const MAX_SIZE: usize = 60;
const MAX_EQUATIONS: usize = 220;
/// How often the basis may be cut down to the range of a singular solution.
const MAX_FACES: u32 = 4;
/// The grids to which a solution is rounded, coarsest first.
const DENOMINATORS: [i64; 8] = [1, 2, 4, 12, 60, 840, 100_000, 100_000_000];
/// A pivot below this counts as zero, when the coefficients are at most 1.
const NEGLIGIBLE: f64 = 2e-5;

/// A polynomial of which a square may be made, to be multiplied by the multiplier at this place.
#[derive(Clone)]
pub(crate) struct Root {
    pub multiplier: usize,
    pub poly: Poly,
}

/// That the entries of the Gram matrix give one coefficient of the target.
#[derive(Clone)]
struct Equation {
    /// By the place of the entry, row after row.
    left: BTreeMap<usize, Number>,
    right: Number,
}

impl Equation {
    fn subtract(&mut self, factor: &Number, other: &Self) {
        for (&entry, c) in &other.left {
            let rest = self.left.remove(&entry).unwrap_or_else(Number::zero) - factor * c;
            self.left.extend((!rest.is_zero()).then_some((entry, rest)));
        }
        self.right = &self.right - factor * &other.right;
    }
}

fn float(x: &Number) -> f64 {
    let x = x.rational_part();
    x.numerator().to_f64().unwrap_or(f64::NAN) / x.denominator().to_f64().unwrap_or(f64::NAN)
}

fn rounded(x: f64, denominator: i64) -> Number {
    Number::from((x * denominator as f64).round() as i64) / Number::from(denominator)
}

/// Squares in the span of `basis` that, each times its multiplier, add up to `target`.
/// Two polynomials count as equal if `normal`, which is linear, gives the same for both.
pub(crate) fn sum_of_squares(
    target: &Poly,
    multipliers: &[Poly],
    mut basis: Vec<Root>,
    normal: &dyn Fn(Poly) -> Poly,
    budget: &mut Budget,
) -> Result<Option<Vec<(usize, Square)>>, Limit> {
    let (target, mut faces) = (normal(target.clone()), 0);
    while faces <= MAX_FACES && !basis.is_empty() {
        let (size, mut rows) = (basis.len(), BTreeMap::<Monomial, Equation>::new());
        let blank = || Equation { left: BTreeMap::new(), right: Number::zero() };
        for (i, j) in (0..size).flat_map(|i| (i..size).map(move |j| (i, j))) {
            if basis[i].multiplier == basis[j].multiplier {
                let product = normal(&basis[i].poly * &basis[j].poly * &multipliers[basis[i].multiplier]);
                budget.spend(40 * product.terms().len() as u64)?;
                for (monomial, c) in product.terms() {
                    let c = if i == j { c.clone() } else { c + c };
                    rows.entry(monomial.clone()).or_insert_with(blank).left.insert(i * size + j, c);
                }
            }
        }
        for (monomial, c) in target.terms() {
            rows.entry(monomial.clone()).or_insert_with(blank).right = c.clone();
        }
        let equations = rows.into_values().collect_vec();
        let idle = idle_roots(&equations, size);
        if !idle.is_empty() {
            basis = basis.into_iter().enumerate().filter(|(i, _)| !idle.contains(i)).map(|(_, root)| root).collect();
            continue;
        }
        if size > MAX_SIZE || equations.len() > MAX_EQUATIONS {
            break;
        }
        let scale = equations.iter().map(|row| float(&row.right).abs()).fold(f64::MIN_POSITIVE, f64::max);
        let Some((independent, echelon)) = eliminate(&equations, budget)? else { break };
        let constraints = independent.into_iter().map(|row| constraint(row, size, scale)).collect_vec();
        let Some(gram) = centre(size, &constraints, budget)? else { break };
        let face = range(&gram, &basis);
        // A singular solution survives rounding only by luck, which is worth trying on the coarse grids.
        for &denominator in &DENOMINATORS[..if face.len() < size { 4 } else { DENOMINATORS.len() }] {
            budget.spend(size.pow(3) as u64)?;
            let mut exact = Vec::from_iter(gram.iter().flatten().map(|x| rounded(x * scale, denominator)));
            for (pivot, Equation { left, right }) in echelon.iter().rev() {
                let others = left.iter().filter(|(entry, _)| *entry != pivot);
                exact[*pivot] = others.fold(right.clone(), |rest, (&entry, c)| rest - c * &exact[entry]);
            }
            if let Some(squares) = diagonalise(exact, &basis, budget)? {
                return Ok(Some(squares));
            }
        }
        if face.len() == size {
            break;
        }
        (basis, faces) = (face, faces + 1);
    }
    Ok(None)
}

/// Those whose squares give a term that nothing could cancel.
fn idle_roots(equations: &[Equation], size: usize) -> Vec<usize> {
    let is_idle = |row: &&Equation| {
        row.right.is_zero()
            && row.left.keys().all(|entry| entry / size == entry % size)
            && row.left.values().map(Number::sign).all_equal()
    };
    equations.iter().filter(is_idle).flat_map(|row| row.left.keys().map(|entry| entry / size)).collect()
}

type Echelon = Vec<(usize, Equation)>;

/// The independent equations, and their echelon form with its pivots. `None` if they contradict each other.
fn eliminate<'a>(rows: &'a [Equation], budget: &mut Budget) -> Result<Option<(Vec<&'a Equation>, Echelon)>, Limit> {
    let (mut independent, mut echelon) = (Vec::new(), Echelon::new());
    for row in rows {
        let mut rest = row.clone();
        for (pivot, above) in &echelon {
            if let Some(factor) = rest.left.get(pivot).cloned() {
                budget.spend(above.left.len() as u64 * (8 + factor.bits() / 4))?;
                rest.subtract(&factor, above);
            }
        }
        match rest.left.first_key_value() {
            Some((&pivot, c)) => {
                let mut unit = Equation { left: BTreeMap::new(), right: Number::zero() };
                unit.subtract(&-c.inverse(), &rest);
                independent.push(row);
                echelon.push((pivot, unit));
            }
            None if rest.right.is_zero() => {}
            None => return Ok(None),
        }
    }
    Ok(Some((independent, echelon)))
}

fn constraint(equation: &Equation, size: usize, scale: f64) -> Constraint {
    let mut entries = Vec::new();
    for (entry, c) in &equation.left {
        match (entry / size, entry % size, float(c)) {
            (i, j, c) if i == j => entries.push((i, i, c)),
            (i, j, c) => entries.extend([(i, j, c / 2.0), (j, i, c / 2.0)]),
        }
    }
    Constraint { entries, value: float(&equation.right) / scale }
}

/// A basis of the range of the matrix: the rows of its reduced echelon form, with simple fractions for entries.
fn range(gram: &Matrix, basis: &[Root]) -> Vec<Root> {
    let (mut rows, mut pivots) = (gram.clone(), Vec::new());
    let greatest = |rows: &Matrix, pivots: &[usize]| {
        let open = (0..rows.len()).filter(|i| !pivots.contains(i) && rows[*i][*i] > NEGLIGIBLE);
        open.reduce(|i, j| if rows[j][j] > rows[i][i] { j } else { i })
    };
    while let Some(pivot) = greatest(&rows, &pivots) {
        let unit = rows[pivot].iter().map(|x| x / rows[pivot][pivot]).collect_vec();
        for row in &mut rows {
            let factor = row[pivot];
            row.iter_mut().zip(&unit).for_each(|(entry, x)| *entry -= factor * x);
        }
        rows[pivot] = unit;
        pivots.push(pivot);
    }
    let simple = |x: f64| {
        let is_near = |d: &i64| (x * *d as f64 - (x * *d as f64).round()).abs() < 0.02;
        rounded(x, (1..100).find(is_near).unwrap_or(100))
    };
    pivots.sort_unstable();
    let root = |i: usize| rows[i].iter().zip(basis).map(|(&x, root)| root.poly.scale(&simple(x))).sum();
    pivots.into_iter().map(|i| Root { multiplier: basis[i].multiplier, poly: root(i) }).collect()
}

/// Completes the squares of the matrix with this upper triangle, if it is positive semidefinite.
fn diagonalise(
    mut gram: Vec<Number>,
    basis: &[Root],
    budget: &mut Budget,
) -> Result<Option<Vec<(usize, Square)>>, Limit> {
    let (size, mut squares) = (basis.len(), Vec::new());
    for i in 0..size {
        let weight = gram[i * size + i].clone();
        let row = (i..size).map(|j| (j, gram[i * size + j].clone()));
        let row = row.filter(|(j, c)| !c.is_zero() && basis[*j].multiplier == basis[i].multiplier).collect_vec();
        if row.is_empty() {
            continue;
        }
        if weight.sign().is_le() {
            return Ok(None);
        }
        budget.spend(row.len().pow(2) as u64 * (4 + weight.bits() / 2))?;
        for (place, (j, a)) in row.iter().enumerate() {
            let factor = a / &weight;
            row[place..].iter().for_each(|(k, b)| gram[j * size + k] = &gram[j * size + k] - &factor * b);
        }
        let root = row.iter().map(|(j, c)| basis[*j].poly.scale(&(c / &weight))).sum();
        squares.push((basis[i].multiplier, Square { weight, root }));
    }
    Ok(Some(squares))
}
