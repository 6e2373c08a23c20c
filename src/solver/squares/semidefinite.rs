//! A small dense solver for semidefinite programs, by the primal-dual interior-point method.
//! It uses only arithmetic and square roots, which IEEE 754 rounds in the same way on every machine.

use crate::kernel::{Budget, Limit};

const MAX_ITERATIONS: u32 = 60;
/// How much of the duality gap each step aims to keep.
const CENTRING: f64 = 0.15;
const SOLVED: f64 = 1e-12;
/// A larger error in the equations means that there is no solution.
const TOLERANCE: f64 = 1e-5;

pub(super) type Matrix = Vec<Vec<f64>>;

/// The sum of `weight * X[row][column]` over the entries is the value. The entries are symmetric.
pub(super) struct Constraint {
    pub entries: Vec<(usize, usize, f64)>,
    pub value: f64,
}

impl Constraint {
    fn at(&self, x: &Matrix) -> f64 {
        self.entries.iter().map(|&(row, column, weight)| weight * x[row][column]).sum()
    }
}

fn matrix(size: usize, entry: impl Fn(usize, usize) -> f64) -> Matrix {
    (0..size).map(|row| (0..size).map(|column| entry(row, column)).collect()).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The product of `a` and the transpose of `b`.
fn times(a: &Matrix, b: &Matrix) -> Matrix {
    matrix(a.len(), |row, column| dot(&a[row], &b[column]))
}

/// The rows of Cholesky's triangle, if the matrix is positive definite.
fn cholesky(a: &Matrix) -> Option<Matrix> {
    let mut triangle = Matrix::new();
    for (place, entries) in a.iter().enumerate() {
        let mut row = Vec::new();
        for (column, above) in triangle.iter().enumerate() {
            row.push((entries[column] - dot(&row, above)) / above[column]);
        }
        row.push(Some(entries[place] - dot(&row, &row)).filter(|pivot| *pivot > 0.0)?.sqrt());
        triangle.push(row);
    }
    Some(triangle)
}

fn solve(triangle: &Matrix, mut x: Vec<f64>) -> Vec<f64> {
    for (place, row) in triangle.iter().enumerate() {
        x[place] = (x[place] - dot(&row[..place], &x)) / row[place];
    }
    for (place, row) in triangle.iter().enumerate().rev() {
        x[place] /= row[place];
        (0..place).for_each(|column| x[column] -= row[column] * x[place]);
    }
    x
}

/// Goes along `direction` as far as leaves the matrix well inside the cone, and at most the whole way.
fn advance(from: &Matrix, direction: &Matrix) -> Option<Matrix> {
    let at = |length: f64| matrix(from.len(), |i, j| from[i][j] + length * (direction[i][j] + direction[j][i]) / 2.0);
    let mut lengths = std::iter::successors(Some(1.0), |length| Some(length * 0.8)).take(25);
    lengths.find(|length| cholesky(&at(length * 1.1)).is_some()).map(at)
}

/// Newton's step towards XZ = target * I, in the direction of Helmberg, Kojima and Monteiro.
/// With nothing to minimise, the dual asks that Z be a combination of the constraints.
fn step(constraints: &[Constraint], x: &Matrix, z: &Matrix, target: f64) -> Option<[Matrix; 2]> {
    let (size, triangle) = (x.len(), cholesky(z)?);
    let inverse = Vec::from_iter(matrix(size, |i, j| f64::from(i == j)).into_iter().map(|unit| solve(&triangle, unit)));
    let schur = matrix(constraints.len(), |i, j| {
        let others = if j <= i { &constraints[j].entries[..] } else { &[] };
        let with = |a: usize, b: usize| others.iter().map(|&(c, d, w)| w * x[b][c] * inverse[d][a]).sum::<f64>();
        constraints[i].entries.iter().map(|&(a, b, weight)| weight * with(a, b)).sum()
    });
    let aim = matrix(size, |i, j| x[i][j] + target * inverse[i][j]);
    let weights = solve(&cholesky(&schur)?, constraints.iter().map(|row| row.at(&aim) - row.value).collect());
    let mut dual = matrix(size, |_, _| 0.0);
    for (constraint, factor) in constraints.iter().zip(weights) {
        constraint.entries.iter().for_each(|&(i, j, weight)| dual[i][j] += factor * weight);
    }
    let product = times(&times(x, &dual), &inverse);
    let primal = matrix(size, |i, j| target * inverse[i][j] - product[i][j]);
    Some([advance(x, &primal)?, advance(z, &matrix(size, |i, j| dual[i][j] - z[i][j]))?])
}

/// Nearly a positive semidefinite solution of the greatest rank. The constraints must be independent.
pub(super) fn centre(size: usize, constraints: &[Constraint], budget: &mut Budget) -> Result<Option<Matrix>, Limit> {
    let entries: usize = constraints.iter().map(|constraint| constraint.entries.len()).sum();
    let cost = (entries.pow(2) + 8 * size.pow(3) + constraints.len().pow(3) / 3) as u64 / 32;
    let error = |x: &Matrix| constraints.iter().map(|row| (row.at(x) - row.value).abs()).fold(0.0, f64::max);
    let [mut x, mut z] = [1.0; 2].map(|scale| matrix(size, |i, j| scale * f64::from(i == j)));
    for _ in 0..MAX_ITERATIONS {
        budget.spend(cost)?;
        let gap = x.iter().zip(&z).map(|(a, b)| dot(a, b)).sum::<f64>() / size as f64;
        let Some(next) = step(constraints, &x, &z, CENTRING * gap) else { break };
        [x, z] = next;
        if error(&x) < SOLVED {
            break;
        }
    }
    Ok((x.iter().flatten().all(|entry| entry.is_finite()) && error(&x) < TOLERANCE).then_some(x))
}
