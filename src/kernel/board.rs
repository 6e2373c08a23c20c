//! Numbers on a board. `B(n)` is the last number of one arbitrary play, so what is proved of it holds for all.

use itertools::Itertools;

use super::evaluate::Evaluated;
use super::{Evaluator, Failure, Invariant, Play, Point, Reason, Theory, Undefined};
use crate::algebra::Number;
use crate::logic::{Board, Formula, Name, Names, Series, Start, Substitution, Term};

/// What an invariant must meet within its region, and what then follows. Each holds for all values of its variables.
pub(crate) struct Bookkeeping {
    /// For each `start`: its numbers are defined, and are related to their weights.
    pub starts: Vec<Formula>,
    pub is_not_empty: Formula,
    /// Two related numbers have a merge, which is related to their joined weights.
    pub merge: Formula,
    /// The play has a last number, which is related to all the weights joined.
    pub conclusion: Formula,
}

impl Bookkeeping {
    pub fn premise(&self) -> Formula {
        Formula::all(self.starts.iter().chain([&self.is_not_empty, &self.merge]).cloned())
    }
}

impl<'p> Theory<'p> {
    pub fn board(&self, name: &str) -> Option<&'p Board> {
        self.problem.boards.get(name).filter(|_| !self.faults.contains_key(name))
    }

    pub fn bookkeeping(&self, invariant: &Invariant) -> Result<Bookkeeping, Reason> {
        let Invariant { board: name, region, relation, letters: [u, v], fold, weights, members } = invariant;
        let Board { parameters, starts, pair: [x, y], merge, .. } = self.board(name).ok_or(Reason::WrongShape)?;
        let within = |formula: &Formula, own: &[&Name]| {
            formula.free_variables().iter().all(|name| parameters.contains(name) || own.contains(&name))
        };
        let is_sound = parameters.iter().chain([x, y, u, v]).all_unique()
            && within(region, &[])
            && within(relation, &[x, u])
            && [weights.len(), members.len()] == [starts.len(); 2]
            && starts.iter().zip(weights).all(|(start, weight)| within(&weight.integer(), &[&start.index]));
        is_sound.then_some(()).ok_or(Reason::WrongShape)?;
        let related = |number: Term, weight: Term| {
            relation.substitute(&Substitution::from([(x.clone(), number), (u.clone(), weight)]))
        };
        let indices = starts.iter().map(|start| &start.index);
        let taken: Names = parameters.iter().chain([x, y, u, v]).chain(indices).cloned().collect();
        let defined = |formula: Formula| self.obligations(&formula, &taken);
        let (mut duties, mut listed, mut totals) = (Vec::new(), Vec::new(), Vec::new());
        for ((start, weight), member) in starts.iter().zip(weights).zip(members) {
            let Start { value, index, low, high, condition } = start.clone();
            let each = condition.implies(defined(value.integer())?.and(related(value, weight.clone())));
            let each = start.within().implies(defined(condition.clone())?.and(each));
            duties.push(region.implies(Formula::all([
                defined(low.equals(&high))?,
                low.integer(),
                high.integer(),
                each,
            ])));
            listed.push(start.within().and(condition.clone()).replace(&index, member));
            let body = match condition {
                Formula::Truth(true) => weight.clone(),
                _ => Term::conditional(condition, weight.clone(), fold.unit()),
            };
            totals.push(Term::from(Series { fold: *fold, body, index, low, high }));
        }
        let pair = Formula::all([region.clone(), relation.clone(), related(y.into(), v.into())]);
        let merged = defined(merge.integer())?.and(related(merge.clone(), fold.join(u.into(), v.into())));
        let total = totals.into_iter().reduce(|a, b| fold.join(a, b)).ok_or(Reason::WrongShape)?;
        let arguments = parameters.iter().map(Term::from).collect_vec();
        let last = Board::is_played(name, &arguments).and(related(Term::called(name, arguments), total));
        Ok(Bookkeeping {
            starts: duties,
            is_not_empty: region.implies(Formula::any(listed)),
            merge: pair.implies(merged),
            conclusion: region.implies(last),
        })
    }
}

impl Evaluator<'_> {
    /// The numbers on the board at the start. `point` gives its parameters.
    pub fn starting_numbers(&mut self, board: &Board, point: &Point) -> Evaluated<Vec<Number>> {
        board.starts.iter().cloned().try_fold(Vec::new(), |numbers, Start { value, index, low, high, condition }| {
            let each = Series { fold: crate::logic::Fold::Sum, body: value, index, low, high };
            self.fold(&each, point, numbers, |this, mut numbers, inner| {
                if this.truth(&condition, inner)? {
                    this.budget.spend(40)?;
                    numbers.push(this.value(&each.body, inner)?);
                }
                Ok(numbers)
            })
        })
    }

    /// From here on, the board has the last number of this play, or none if that meets an undefined merge.
    pub fn replay(&mut self, Play { board: name, arguments, moves }: &Play) -> Evaluated<()> {
        const ILLEGAL: Failure = Failure::Unsupported("that is not a whole play of the board");
        let board = self.theory.board(name).filter(|board| board.parameters.len() == arguments.len()).ok_or(ILLEGAL)?;
        let arguments: Vec<_> = arguments.iter().map(|x| self.value(x, &Point::new())).try_collect()?;
        let mut point: Point = board.parameters.iter().cloned().zip(arguments.iter().cloned()).collect();
        let mut numbers = self.starting_numbers(board, &point);
        for pair in moves {
            let left = numbers.as_mut().map_err(|_| ILLEGAL)?;
            self.budget.spend(left.len() as u64)?;
            for (letter, number) in board.pair.iter().zip(pair) {
                let number = self.value(number, &Point::new())?;
                let place = left.iter().position(|x| *x == number).ok_or(ILLEGAL)?;
                point.insert(letter.clone(), left.swap_remove(place));
            }
            match self.value(&board.merge, &point) {
                Ok(merged) => left.push(merged),
                Err(failure) => numbers = Err(failure),
            }
        }
        let last = match numbers {
            Ok(left) if left.len() > 1 => return Err(ILLEGAL),
            Ok(mut left) => left.pop().ok_or(Undefined::OutsideDefinition(name.clone()).into()),
            Err(failure) => Err(failure),
        };
        if matches!(last, Ok(_) | Err(Failure::Undefined(_))) {
            // This is the flag of `Board::is_played`.
            self.remember(name, [&arguments[..], &[Number::one()]].concat(), Ok(i64::from(last.is_ok()).into()));
        }
        self.remember(name, arguments, last);
        Ok(())
    }
}
