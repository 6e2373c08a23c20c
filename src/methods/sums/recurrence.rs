//! Pascal's recurrence: each power sum from all the lower ones.

use super::polynomial::{Summand, Working, binomials, numeral};
use crate::algebra::power_sum;
use crate::logic::Term;
use crate::solver::working::{Block, Section, bracketed, prose};
use crate::solver::{Prover, Search};
use crate::tables::bernoulli;

pub(super) fn work(prover: &mut Prover, summand: &Summand) -> Search<Working> {
    // Each row that is shown is proved, so the sums may be found by a quicker route.
    let numbers = bernoulli::numbers(summand.degree() as u32);
    let sum = |k: usize| power_sum(k as u32, &numbers, summand.var);
    let (i, n) = (Term::from(&summand.index), Term::from(&summand.n));
    let body = prover.rows(summand.degree() + 1, |prover, k| {
        let row = binomials(k + 1);
        let lower: Vec<_> = (0..=k).rev().map(|j| (&row[j], summand.power_sum(prover, j))).collect();
        let (lower, value) = (prover.combination(lower), prover.factored(&sum(k)));
        let telescoped = summand.identity(prover, &bracketed([(&n + 1).pow(numeral(k + 1)), (-1).into()]), lower)?;
        let name = summand.power_sum(prover, k);
        let solved = summand.identity(prover, &name, value)?;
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
    summand.by_linearity(prover, idea, steps, sum)
}
