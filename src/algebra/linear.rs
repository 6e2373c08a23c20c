//! Systems of linear equations whose coefficients are polynomials.

use super::{Poly, Quotient};

/// One solution of the system whose rows are equally long and end with the right side.
/// Free unknowns are 0. `None` if the equations contradict each other, or if there are none.
pub(crate) fn solve(mut rows: Vec<Vec<Poly>>) -> Option<Vec<Quotient>> {
    let unknowns = rows.first()?.len().checked_sub(1)?;
    let columns = eliminate(&mut rows, unknowns)?;
    if rows[columns.len()..].iter().any(|row| !row[unknowns].is_zero()) {
        return None;
    }
    let mut solution = vec![Quotient { numerator: Poly::zero(), denominator: Poly::one() }; unknowns];
    for (row, column) in rows.iter().zip(columns).filter(|(row, _)| !row[unknowns].is_zero()) {
        solution[column] = Quotient::new(row[unknowns].clone(), row[column].clone())?;
    }
    Some(solution)
}

/// A basis of the solutions of the system whose right sides are all 0, and are left out.
pub(crate) fn kernel(mut rows: Vec<Vec<Poly>>) -> Vec<Vec<Poly>> {
    let unknowns = rows.first().map_or(0, Vec::len);
    let Some(columns) = eliminate(&mut rows, unknowns) else { return Vec::new() };
    let solution = |free: usize| {
        let mut values = vec![Poly::zero(); unknowns];
        // All the pivots end up equal.
        values[free] = columns.first().map_or_else(Poly::one, |&column| rows[0][column].clone());
        rows.iter().zip(&columns).for_each(|(row, &column)| values[column] = -&row[free]);
        values
    };
    (0..unknowns).filter(|column| !columns.contains(column)).map(solution).collect()
}

/// Bareiss's elimination: each entry is a minor, so the division by the last pivot is exact. Gives the pivots' columns.
fn eliminate(rows: &mut [Vec<Poly>], unknowns: usize) -> Option<Vec<usize>> {
    let (mut columns, mut last_pivot) = (Vec::new(), Poly::one());
    for column in 0..unknowns {
        let rank = columns.len();
        let candidates = (rank..rows.len()).filter(|&row| !rows[row][column].is_zero());
        let Some(simplest) = candidates.min_by_key(|&row| rows[row][column].terms().len()) else { continue };
        rows.swap(rank, simplest);
        let pivot = rows[rank].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(place, _)| *place != rank) {
            let multiple = row[column].clone();
            for (entry, above) in row.iter_mut().zip(&pivot) {
                *entry = (&*entry * &pivot[column] - &multiple * above).divide(&last_pivot)?;
            }
        }
        last_pivot = pivot[column].clone();
        columns.push(column);
    }
    Some(columns)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::algebra::Var;

    #[test]
    fn coefficients_may_have_parameters() {
        let (a, one) = (Poly::from(Var(0)), Poly::one());
        let rows = vec![vec![one.clone(), one.clone(), Poly::zero()], vec![a.clone(), one.clone(), one.clone()]];
        let expected = [one.clone(), -&one].map(|top| Quotient::new(top, &a - &one).unwrap());
        assert_eq!(solve(rows).unwrap(), expected);
    }

    #[test]
    fn free_unknowns_are_zero_and_contradictions_have_no_solution() {
        let system = |rows: [[i64; 4]; 3]| solve(rows.map(|row| row.map(Poly::from).to_vec()).to_vec());
        let solution = system([[2, 4, 1, 7], [4, 8, 5, 17], [6, 12, 6, 24]]).unwrap();
        assert_eq!(solution, [3, 0, 1].map(|x| Quotient::new(x.into(), Poly::one()).unwrap()));
        assert_eq!(system([[2, 4, 1, 7], [4, 8, 5, 17], [6, 12, 6, 25]]), None);
    }
}
