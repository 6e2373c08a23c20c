//! Closed forms for Grundy values: guessed from a table, and proved by induction from the laws.
//!
//! A guess is linear in each class of remainders, with up to four early exceptions; a remainder or a quotient; a form
//! in a valuation or a logarithm; or the xor of such formulas for separate piles.

mod explain;
mod guess;
mod induction;
mod inverse;
mod obligations;
mod proof;
mod sample;
mod symmetry;
mod witness;

use itertools::Itertools;

use super::Valued;
use super::laws::Laws;
use super::tables::Tables;
use crate::kernel::{Rules, Transition};
use crate::logic::{Formula, Name, Names, Position, Relation, Term, fresh_name};
use crate::solver::{GaveUp, Lemma, Prover, Search};
use sample::Sample;
pub(crate) use symmetry::{by_symmetry, solve_by_symmetry};

/// The positions of one game in a region that play cannot leave.
struct Scope<'a> {
    game: &'a Name,
    rules: &'a Rules<'a>,
    laws: &'a Laws,
    region: Formula,
    /// That the coordinates form a position of the region.
    inside: Formula,
    /// For each family: that the parts of a legal move are in the region.
    stays: Vec<Lemma>,
}

impl<'a> Scope<'a> {
    fn new(prover: &mut Prover, laws: &'a Laws, rules: &'a Rules<'a>, game: &'a Name, region: Formula) -> Search<Self> {
        let mut scope =
            Self { game, rules, laws, inside: rules.position.and(region.clone()), region, stays: Vec::new() };
        for Transition { legal, target } in &rules.moves {
            let there = scope.parts(target).into_iter().map(|part| scope.at(&scope.inside, &part));
            let stays = scope.inside.and(legal.clone()).implies(Formula::all(there));
            scope.stays.push(prover.prove(&stays, &[])?);
        }
        Ok(scope)
    }

    fn parts(&self, target: &[Term]) -> Vec<Position> {
        self.rules.game.parts(self.game, target)
    }

    fn at(&self, formula: &Formula, part: &Position) -> Formula {
        formula.substitute(&self.rules.at(&part.coordinates))
    }

    /// What `formula` gives at each part of a move.
    fn values(&self, formula: &Term, target: &[Term]) -> Vec<Term> {
        self.parts(target).iter().map(|part| formula.substitute(&self.rules.at(&part.coordinates))).collect()
    }

    /// The Grundy value at the coordinates.
    fn own(&self) -> Term {
        Position::new(self.game, &self.rules.coordinates()).grundy()
    }

    fn fresh(&self, hint: &str) -> Name {
        let choices = self.rules.game.moves.iter().flat_map(|family| &family.choices.variables);
        let taken: Names = choices.map(|choice| &choice.name).chain(&self.rules.game.coordinates).cloned().collect();
        fresh_name(hint, &taken)
    }
}

fn rules<'t>(prover: &Prover<'t>, game: &Name) -> Search<&'t Rules<'t>> {
    prover.context.theory.normal_rules(game).ok_or_else(|| GaveUp::stuck("the game is not in normal play"))
}

fn pins(rules: &Rules, fixed: &[Option<i64>]) -> Formula {
    Formula::all(rules.coordinates().into_iter().zip(fixed).filter_map(|(name, &value)| Some(name.equals(value?))))
}

/// A closed form for the values, with the parameters in `fixed` pinned.
pub(super) fn find(
    prover: &mut Prover,
    laws: &Laws,
    tables: &Tables,
    game: &Name,
    fixed: &[Option<i64>],
) -> Search<Valued> {
    let rules = rules(prover, game)?;
    let scope = Scope::new(prover, laws, rules, game, pins(rules, fixed))?;
    let mut evaluator = tables.evaluator(prover.context);
    let sample = Sample::new(&mut evaluator, &scope, fixed)?;
    let mut reason = None;
    for formula in guess::formulas(prover, &mut evaluator, &scope, &sample)? {
        match proof::prove(prover, &mut evaluator, &scope, &sample, &formula) {
            Err(GaveUp::Stuck(why)) => {
                reason.get_or_insert(format!("the Grundy values seem to be {formula}, but {why}"));
            }
            outcome => return outcome,
        }
    }
    let count = sample.rows.len();
    Err(GaveUp::Stuck(reason.unwrap_or_else(|| format!("no formula fits the Grundy values of {count} positions"))))
}

/// That `formula` gives the values throughout a region that play cannot leave.
pub(super) fn certify(
    prover: &mut Prover,
    laws: &Laws,
    tables: &Tables,
    game: &Name,
    region: &Formula,
    formula: &Term,
) -> Search<Valued> {
    let rules = rules(prover, game)?;
    let scope = Scope::new(prover, laws, rules, game, region.clone())?;
    let pin = |name: &Term| {
        region.conjuncts().iter().find_map(|condition| match condition {
            Formula::Compare(left, Relation::Eq, value) if left == name => value.as_rational()?.to_i64(),
            _ => None,
        })
    };
    let mut evaluator = tables.evaluator(prover.context);
    let sample = Sample::new(&mut evaluator, &scope, &rules.coordinates().iter().map(pin).collect_vec())?;
    if !sample.rows.iter().all(|row| row.fits(&mut evaluator, formula)) {
        return Err(GaveUp::stuck("the formula does not give the Grundy value of every position"));
    }
    proof::prove(prover, &mut evaluator, &scope, &sample, formula)
}
