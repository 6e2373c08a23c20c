//! Pascal's recurrence: each power sum from all the lower ones.

use super::polynomial::{Summand, Working, binomials, numeral, whole};
use crate::algebra::{Number, Poly, Rational, Var};
use crate::derivation::{Block, Section, prose};
use crate::prover::Search;
use crate::prover::board::{Board, bracketed};
use crate::syntax::Term;

pub(super) fn work(board: &mut Board, summand: &Summand) -> Search<Working> {
    let sums = power_sums(board, summand.degree(), summand.var)?;
    let (i, n) = (Term::from(&summand.index), Term::from(&summand.n));
    let body = board.rows(sums.len(), |board, k| {
        let row = binomials(k + 1);
        let lower: Vec<_> = (0..=k).rev().map(|j| (&row[j], summand.power_sum(board, j))).collect();
        let telescoped =
            board.identity(&bracketed([(&n + 1).pow(numeral(k + 1)), (-1).into()]), board.combination(lower))?;
        let name = summand.power_sum(board, k);
        let solved = board.identity(&name, board.prover.factored(&sums[k]))?;
        Ok(Block::Paragraph(prose![telescoped, ", so ", solved]))
    })?;
    let next = &summand.k + 1;
    let idea = prose![
        "Sum ",
        (&i + 1).pow(&next) - i.pow(&next),
        " in two ways: it telescopes to ",
        (&n + 1).pow(&next) - 1,
        ", and the binomial theorem turns it into ",
        Term::from(&summand.general_sum()),
        " and the lower power sums."
    ];
    let steps = vec![Section { title: prose!["Solve for each power sum in turn."], body }];
    summand.by_linearity(board, idea, steps, |k| sums[k].clone())
}

/// P_0, ..., P_degree, from (n + 1)^(k + 1) - 1 = the sum over j <= k of C(k + 1, j) P_j.
fn power_sums(board: &Board, degree: usize, n: Var) -> Search<Vec<Poly>> {
    let mut sums: Vec<Poly> = Vec::new();
    // Integer multiples of the sums, and a common unit, keep gcds out of the inner loop.
    let mut scaled: Vec<(Rational, Poly)> = Vec::new();
    let mut unit = Rational::ONE;
    for k in 0..=degree {
        board.check_time()?;
        let row = binomials(k + 1);
        let mut rest = (Poly::from_coefficients(n, &row) - Poly::one()).scale(&unit.inverse().into());
        for ((content, primitive), entry) in scaled.iter().zip(&row) {
            rest = rest + primitive * entry.scale(&Number::from(-(content / &unit)));
        }
        let sum = rest.scale(&(&unit / whole(k + 1)).into());
        unit = unit.gcd(&sum.content());
        scaled.push((sum.content(), sum.primitive()));
        sums.push(sum);
    }
    Ok(sums)
}
