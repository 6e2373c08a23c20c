//! Grundy values: claims about them, about sums of games, and about games whose moves split a position.

mod formulas;
mod laws;
mod periods;
mod tables;

pub(crate) use formulas::by_symmetry;

use crate::kernel::{Answer, Goal};
use crate::logic::{Formula, Name, Position, Range, Term};
use crate::solver::working::Derivation;
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

/// The Grundy values of a game, with their proof.
pub(super) struct Valued {
    pub game: Name,
    /// A condition on the coordinates, such as a parameter's value.
    pub region: Formula,
    /// A closed form in the coordinates.
    pub formula: Term,
    /// At each position within the region, the Grundy value is the formula.
    pub lemma: Lemma,
    pub working: Derivation,
}

/// The closed form of one Grundy value.
pub(crate) fn derive(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let call = term.as_grundy().ok_or_else(|| GaveUp::stuck("this is not one Grundy value"))?;
    let Position { game, coordinates } = Position::new(&call.name, &call.arguments);
    let (mut prover, games) = (Prover::new(context), [game.clone()]);
    let (laws, tables) = (laws::Laws::find(&mut prover, &games)?, tables::Tables::find(&mut prover, &games)?);
    let oracle = super::oracle::Oracle::new(context);
    let fixed = oracle.pinned(&game, &[&coordinates]);
    let valued = periods::find(&mut prover, &laws, &tables, &game)
        .or_else(|_| formulas::find(&mut prover, &laws, &tables, &game, &fixed))?;
    let at = oracle.rules(&game).at(&coordinates);
    let (form, lemma) = (valued.formula.substitute(&at), prover.instance(&valued.lemma, &at)?);
    let proof = prover.finish(&Goal { claim: term.equals(&form), range: range.clone() }, &[lemma])?;
    Ok(Solution { answer: Answer::Equals(form), proof, derivation: valued.working })
}
