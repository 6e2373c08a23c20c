//! Games. A position is winning if some move reaches a losing one, and losing if every move
//! reaches a winning one; in misère play, a position with no move is winning instead.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::goal::precedes;
use super::theory::uses_faulty;
use super::{Evaluator, Failure, Move, Point, Strategy, Theory, applied};
use crate::algebra::Number;
use crate::logic::{Diagnostic, Domain, Formula, Game, Name, Outcome, Substitution, Term};

pub(crate) struct Rules<'p> {
    pub game: &'p Game,
    /// That the coordinates form a position.
    pub position: Formula,
    /// For each family, in the coordinates and its choices.
    pub moves: Vec<Transition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub legal: Formula,
    pub target: Vec<Term>,
}

impl<'p> Rules<'p> {
    pub(super) fn new(game: &'p Game, theory: &Theory) -> Result<Self, Diagnostic> {
        let span = theory.problem.span(game.statement);
        let fault = |message: String| Diagnostic::new(message).label(span, "in this game");
        let guarded = |formula: Formula| match applied(&formula)
            .iter()
            .find(|name| theory.function(name).is_none() && formula.positions().is_empty())
        {
            Some(name) => Err(uses_faulty(name).label(span, "used here")),
            None if theory.uses_recurrence(&formula) || !formula.positions().is_empty() => {
                Err(fault("the rules of a game cannot use a recurrence or the outcome of a game".into()))
            }
            None => theory.condition(&formula).map_err(|limit| fault(limit.to_string())),
        };
        if game.misere && game.splits() {
            let help = "sums of positions are for normal play, in which whoever cannot move loses";
            return Err(fault("a move cannot split a position under `misere`".into()).help(help));
        }
        let naturals = game.coordinates.iter().map(|name| Term::from(name).natural());
        let position = guarded(Formula::all(naturals.chain(game.positions.iter().cloned())))?;
        let mut rules = Self { game, position, moves: Vec::new() };
        for family in &game.moves {
            if family.choices.variables.iter().any(|choice| choice.domain == Domain::Real) {
                return Err(fault("the choices in a move must be whole numbers".into()));
            }
            let naturals = family.target.iter().map(Term::natural);
            let lands = guarded(Formula::all([family.choices.formula()].into_iter().chain(naturals)))?;
            let parts = Formula::all(family.target.chunks(game.coordinates.len()).map(|part| rules.is_position(part)));
            let legal = Formula::all([!guarded(game.over.clone())?, lands, parts]);
            rules.moves.push(Transition {
                legal: Formula::all(legal.conjuncts().into_iter().unique()),
                target: family.target.clone(),
            });
        }
        Ok(rules)
    }

    /// Puts `position` for the coordinates.
    pub fn at(&self, position: &[Term]) -> Substitution {
        self.game.coordinates.iter().cloned().zip(position.iter().cloned()).collect()
    }

    pub fn coordinates(&self) -> Vec<Term> {
        self.game.coordinates.iter().map(Term::from).collect()
    }

    pub fn is_position(&self, position: &[Term]) -> Formula {
        self.position.substitute(&self.at(position))
    }

    /// One move from `position`; `None` if the rules have no such family or choices.
    pub fn play(&self, position: &[Term], chosen: &Move) -> Option<Transition> {
        let choices = &self.game.moves.get(chosen.family)?.choices.variables;
        let mut values = self.at(position);
        values.extend(choices.iter().map(|choice| choice.name.clone()).zip(chosen.choices.iter().cloned()));
        let Transition { legal, target } = &self.moves[chosen.family];
        let target = target.iter().map(|x| x.substitute(&values)).collect();
        (choices.len() == chosen.choices.len()).then(|| Transition { legal: legal.substitute(&values), target })
    }

    pub(super) fn in_coordinates<'a>(&self, terms: impl IntoIterator<Item = &'a Term>) -> bool {
        terms.into_iter().flat_map(Term::free_variables).all(|name| self.game.coordinates.contains(&name))
    }

    /// What a strategy must meet. By induction on the measure, it then tells every outcome in its region.
    pub fn obligations(&self, strategy: &Strategy) -> Option<Obligations> {
        let Strategy { region, losing, measure, ties, .. } = strategy;
        let measures = [measure].into_iter().chain(ties).cloned().collect_vec();
        let mut terms = measures.iter().collect_vec();
        region.for_terms(&mut |term| terms.push(term));
        losing.for_terms(&mut |term| terms.push(term));
        terms.extend(strategy.moves.iter().chain(&strategy.spare_moves).flat_map(|chosen| &chosen.choices));
        if self.game.splits() || !self.in_coordinates(terms) {
            return None;
        }
        let (here, inside) = (self.coordinates(), self.position.and(region.clone()));
        let options = |moves: &[Move]| moves.iter().map(|chosen| self.play(&here, chosen)).collect::<Option<Vec<_>>>();
        let wins =
            options(&strategy.moves)?.into_iter().map(|step| step.legal.and(losing.substitute(&self.at(&step.target))));
        let reach = inside.and(!losing.clone()).implies(Formula::any(wins));
        let mut duties = Obligations::default();
        for Transition { legal, target } in &self.moves {
            let (moving, there) = (inside.and(legal.clone()), self.at(target));
            let lower = measures.iter().map(|measure| measure.substitute(&there)).collect_vec();
            duties.measure.push(moving.implies(Formula::all([
                region.substitute(&there),
                Formula::all(lower.iter().map(Term::natural)),
                if ties.is_empty() { lower[0].below(measure) } else { precedes(&lower, &measures) },
            ])));
            duties.safe.push(moving.and(losing.clone()).implies(!losing.substitute(&there)));
            if self.game.misere {
                duties.reach.push(legal.implies(reach.clone()));
            }
        }
        if self.game.misere {
            let spare = options(&strategy.spare_moves)?.into_iter().map(|step| step.legal);
            duties.spare = Some(inside.and(losing.clone()).implies(Formula::any(spare)));
        } else {
            duties.reach.push(reach);
        }
        Some(duties)
    }

    /// The outcome at `position` is losing exactly if `losing`, and winning otherwise.
    pub fn verdict(game: &Name, position: &[Term], losing: Formula) -> Formula {
        Outcome::verdict(&[crate::logic::Position::new(game, position)], losing)
    }

    /// That no legal choice is larger in size than `bound`.
    pub fn bounded_by(&self, bound: &Term) -> Option<Formula> {
        let families = self.game.moves.iter().zip(&self.moves).map(|(family, Transition { legal, .. })| {
            let choices = family.choices.variables.iter().map(|choice| Term::from(&choice.name));
            let within = choices.flat_map(|choice| [choice.at_most(bound), choice.at_least(-bound.clone())]);
            self.position.and(legal.clone()).implies(Formula::all(within))
        });
        (self.in_coordinates([bound]) && !self.game.splits()).then(|| Formula::all(families))
    }

    /// The positions one move away, given that `bound` holds every choice.
    fn successors(
        &self,
        position: &[Number],
        bound: &Term,
        evaluator: &mut Evaluator,
    ) -> Result<Vec<Vec<Number>>, Failure> {
        let point: Point = self.game.coordinates.iter().cloned().zip(position.iter().cloned()).collect();
        let mut found = Vec::new();
        for (family, Transition { legal, target }) in self.game.moves.iter().zip(&self.moves) {
            let mut range = family.choices.clone();
            let choices = range.variables.iter().map(|choice| Term::from(&choice.name));
            range.conditions.extend(choices.map(|value| Formula::In {
                value,
                low: -bound.clone(),
                high: bound.clone(),
            }));
            evaluator.value(bound, &point)?;
            evaluator.enumerate(&range, &point, &mut |evaluator, point| {
                if evaluator.truth(legal, point)? {
                    found.push(target.iter().map(|x| evaluator.value(x, point)).try_collect()?);
                }
                Ok(true)
            })?;
        }
        Ok(found)
    }

    /// Exhaustive play: whether the mover loses at `start`. `settled` hears the same of each position in turn.
    pub fn loses(
        &self,
        start: &[Term],
        bound: &Term,
        evaluator: &mut Evaluator,
        settled: &mut dyn FnMut(&[Number], bool),
    ) -> Result<bool, Failure> {
        if start.len() != self.game.coordinates.len() || !evaluator.truth(&self.is_position(start), &Point::new())? {
            return Err(Failure::Unsupported("that is not a position"));
        }
        let start: Vec<_> = start.iter().map(|x| evaluator.value(x, &Point::new())).try_collect()?;
        // A position that is open has been entered, and waits for its successors.
        let mut open = BTreeMap::<Vec<Number>, Vec<Vec<Number>>>::new();
        let mut losing = BTreeMap::new();
        let mut line = vec![start.clone()];
        while let Some(position) = line.last().cloned() {
            evaluator.budget.spend(40)?;
            if !open.contains_key(&position) {
                open.insert(position.clone(), self.successors(&position, bound, evaluator)?);
            }
            let options = &open[&position];
            evaluator.budget.spend(8 * options.len() as u64)?;
            let wins = options.iter().any(|next| losing.get(next) == Some(&true));
            match options.iter().filter(|next| !wins && !losing.contains_key(*next)).min() {
                Some(next) if open.contains_key(next) => {
                    return Err(Failure::Unsupported("play can return to a position"));
                }
                Some(next) => line.push(next.clone()),
                None => {
                    losing.insert(position.clone(), !(wins || (self.game.misere && options.is_empty())));
                    settled(&position, losing[&position]);
                    open.remove(&position);
                    line.pop();
                }
            }
        }
        Ok(losing[&start])
    }
}

/// Each holds for all values of the coordinates and choices.
#[derive(Default)]
pub(crate) struct Obligations {
    /// For each family: a move stays in the region and lowers the measure.
    pub measure: Vec<Formula>,
    /// For each family: no move joins two losing positions.
    pub safe: Vec<Formula>,
    /// From elsewhere a listed move reaches a losing position; in misère play, provided that a
    /// move of some family is legal.
    pub reach: Vec<Formula>,
    /// In misère play, a losing position has a move.
    pub spare: Option<Formula>,
}

impl Obligations {
    pub fn formula(&self) -> Formula {
        Formula::all(self.measure.iter().chain(&self.safe).chain(&self.reach).chain(&self.spare).cloned())
    }
}
