//! Pascal's recurrence: each power sum from all the lower ones.

use super::polynomial::{Summand, Working, binomials, numeral};
use crate::algebra::power_sum;
use crate::logic::Term;
use crate::solver::Search;
use crate::solver::board::{Board, bracketed};
use crate::solver::working::{Block, Section, prose};
use crate::tables::bernoulli;

pub(super) fn work(board: &mut Board, summand: &Summand) -> Search<Working> {
    // Each row that is shown is proved, so the sums may be found by a quicker route.
    let numbers = bernoulli::numbers(summand.degree() as u32);
    let sum = |k: usize| power_sum(k as u32, &numbers, summand.var);
    let (i, n) = (Term::from(&summand.index), Term::from(&summand.n));
    let body = board.rows(summand.degree() + 1, |board, k| {
        let row = binomials(k + 1);
        let lower: Vec<_> = (0..=k).rev().map(|j| (&row[j], summand.power_sum(board, j))).collect();
        let telescoped =
            board.identity(&bracketed([(&n + 1).pow(numeral(k + 1)), (-1).into()]), board.combination(lower))?;
        let name = summand.power_sum(board, k);
        let solved = board.identity(&name, board.prover.factored(&sum(k)))?;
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
    summand.by_linearity(board, idea, steps, sum)
}
