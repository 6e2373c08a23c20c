//! A sum of f(n + i) changes in every term from n to n + 1. As a sum of f(i) it changes only at its ends.

use super::{Inequality, Shown, step, stuck};
use crate::logic::{Formula, Series, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, prose};
use crate::solver::{Prover, Search};

/// The multiples of n by which the index may be moved.
const SHIFTS: [i64; 3] = [1, 2, 3];

pub(super) fn prove(prover: &mut Prover, scheme: &Scheme) -> Search<Shown> {
    let mut sides = Inequality::all_in(&scheme.claim).into_iter().flatten().flat_map(|part| [part.left, part.right]);
    let moving = sides.find_map(|side| match side {
        Term::Series(series) if series.body.mentions(&scheme.n) => Some(series),
        _ => None,
    });
    let series = moving.ok_or_else(stuck)?;
    let moved = SHIFTS.into_iter().find_map(|times| {
        let shift = Term::from(times) * scheme.variable();
        let body = prover.collect_brackets(&series.at(Term::from(&series.index) - &shift));
        (!body.mentions(&scheme.n)).then_some((shift, body))
    });
    let (shift, body) = moved.ok_or_else(stuck)?;
    let [low, high] = [&series.low, &series.high].map(|bound| prover.collect_brackets(&(bound + &shift)));
    let moved = Series { body, low, high, ..(*series).clone() };

    let whole = prover.shift(&scheme.hypothesis, &series, &shift)?;
    let (old, new) = (Term::Series(series), Term::from(moved));
    let equal = prover.establish(&scheme.hypothesis, &old.equals(&new), &[whole])?;
    let claim: Formula = scheme.claim.map_terms(&mut |side| side.swap(&old, &new));
    let Shown { lemma, working } = step::induct(prover, &Scheme { claim, ..scheme.clone() }, 0)?;
    let opening = vec![
        Block::Paragraph(prose!["First move the index:"]),
        prover.display(&scheme.hypothesis, &old.equals(new), std::slice::from_ref(&equal)),
    ];
    Ok(Shown { lemma: prover.prove(&scheme.statement(), &[lemma, equal])?, working: [opening, working].concat() })
}
