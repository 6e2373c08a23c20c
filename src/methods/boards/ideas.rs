//! What a merge may keep, guessed from samples. Formulas here are in the board's own letters.

use itertools::Itertools;

use super::Last;
use super::tallies::{self, Change, Power, Tally};
use super::trials::Trials;
use crate::kernel::Point;
use crate::logic::{Fold, Formula, Range, Relation, Start, Term};
use crate::solver::{Context, Prover, Search};

#[derive(Clone)]
pub(super) enum Idea {
    /// Only that the numbers stay in the set.
    Closed,
    /// Every merge gives a number with this property.
    Merged(Formula),
    /// The number at this index of a `start` has a property, and passes it on to every merge that it takes part in.
    Inherited {
        property: Formula,
        start: usize,
        index: Term,
    },
    Tallied(Tally),
}

/// Ideas that together say something of the last number.
#[derive(Clone)]
pub(super) struct Plan {
    /// What every number on the board meets.
    pub set: Formula,
    pub ideas: Vec<Idea>,
    pub outcome: Outcome,
    /// For each `start`, an index that meets its condition.
    pub members: Vec<Term>,
}

#[derive(Clone)]
pub(super) enum Outcome {
    /// No more than the ideas say.
    Facts,
    /// The tally gives the last number, or a bound for it.
    Inverse,
    /// It gives a remainder, and the last number is the least with that remainder from this integer on.
    Remainder(i64),
    /// The ideas leave only this value.
    Value(Term),
}

struct Planner<'a, 't> {
    last: &'a Last<'t>,
    trials: Trials<'t>,
    /// The sets that seem closed, the widest first, each with pairs from it.
    sets: Vec<(Formula, Vec<Point>)>,
    members: Vec<Term>,
    plans: Vec<Plan>,
}

/// The plans that the samples allow, the strongest first. Without a claim, only those that give a value.
pub(super) fn plans(context: Context, last: &Last, range: &Range, claim: Option<&Formula>) -> Search<Vec<Plan>> {
    let (trials, mut prover) = (Trials::new(context, last, range)?, Prover::new(context));
    let mut planner = Planner { last, trials, sets: Vec::new(), members: Vec::new(), plans: Vec::new() };
    planner.members = last.board.starts.iter().map(|start| planner.member(start)).collect();
    planner.find_sets();
    let own = claim.and_then(|claim| last.inward(claim)).filter(|claim| !context.has_board(claim));
    if let Some(claim) = &own {
        planner.keep_claim(claim);
    }
    let is_exact = planner.invariant(&mut prover)?;
    planner.extreme();
    if !is_exact {
        planner.remainders(claim.is_some());
    }
    if let Some(Formula::Compare(side, relation, _)) = &own {
        planner.tally_side(side, *relation);
    }
    if let Some(claim) = claim {
        planner.monovariants(claim);
        let sets = planner.sets.iter().map(|(set, _)| set.clone());
        planner.add(Formula::all(sets.flat_map(|set| set.conjuncts()).unique()), vec![Idea::Closed], Outcome::Facts);
    }
    Ok(planner.plans)
}

impl Planner<'_, '_> {
    fn add(&mut self, set: Formula, ideas: Vec<Idea>, outcome: Outcome) {
        self.plans.push(Plan { set, ideas, outcome, members: self.members.clone() });
    }

    fn boards(&self) -> Vec<Point> {
        self.trials.samples.iter().map(|sample| sample.point.clone()).collect()
    }

    /// Indices near the ends of a `start` that give a number in every sample.
    fn indices(&mut self, start: &Start) -> Vec<Term> {
        let (listed, boards) = (start.within().and(start.condition.clone()), self.boards());
        let near = |end: &Term, by: i64| {
            end.as_rational()
                .map_or(crate::solver::tidy::plain(&(end + by)), |x| (x + crate::algebra::Rational::from(by)).into())
        };
        let ends = [start.low.clone(), start.high.clone()].into_iter().chain((1..12).map(|by| near(&start.low, by)));
        ends.unique()
            .filter(|index| self.trials.confirm(&listed.replace(&start.index, index), &boards))
            .take(3)
            .collect()
    }

    fn member(&mut self, start: &Start) -> Term {
        self.indices(start).into_iter().next().unwrap_or_else(|| start.low.clone())
    }

    /// Particular starting numbers, each with its `start` and its index.
    fn landmarks(&mut self) -> Vec<(Term, usize, Term)> {
        let mut found = Vec::new();
        for (place, start) in self.last.board.starts.iter().enumerate() {
            for index in self.indices(start) {
                found.push((crate::solver::tidy::plain(&start.value.replace(&start.index, &index)), place, index));
            }
        }
        found.into_iter().unique_by(|(value, ..)| value.clone()).collect()
    }

    fn find_sets(&mut self) {
        let x = self.last.x();
        let between = |low: i64, high: i64| Term::from(low).below(&x).and(x.below(high));
        let mut sets = vec![Formula::Truth(true), x.above(0), x.at_least(0), x.below(0), x.above(1), x.at_least(1)];
        sets.extend([between(0, 1), between(-1, 1), Term::from(0).at_most(&x).and(x.at_most(1))]);
        sets.extend([x.integer(), x.integer().and(x.at_least(0)), x.integer().and(x.at_least(1))]);
        let reached = self.trials.samples.iter().flat_map(|sample| &sample.reached).unique().collect_vec();
        if reached.len() <= 4 {
            sets.push(Formula::any(reached.into_iter().map(|value| x.equals(value))));
        }
        self.sets = sets.into_iter().filter_map(|set| Some((set.clone(), self.trials.pairs_in(&set)?))).collect();
    }

    fn of_merge(&self, property: &Formula) -> Formula {
        property.replace(&self.last.board.pair[0], &self.last.board.merge)
    }

    fn is_inherited(&mut self, property: &Formula, pairs: &[Point]) -> bool {
        let [x, y] = &self.last.board.pair;
        self.trials.confirm(&property.or(property.replace(x, y)).implies(self.of_merge(property)), pairs)
    }

    /// The claim itself may be true of all the numbers, of all the merges, or of one number and its heirs.
    fn keep_claim(&mut self, claim: &Formula) {
        let (landmarks, boards) = (self.landmarks(), self.boards());
        for (set, pairs) in self.sets.clone() {
            if self.trials.pairs_in(&set.and(claim.clone())).is_some() {
                return self.add(set.and(claim.clone()), vec![Idea::Closed], Outcome::Facts);
            }
            if self.trials.confirm(&self.of_merge(claim), &pairs) {
                return self.add(set, vec![Idea::Merged(claim.clone())], Outcome::Facts);
            }
            let x = &self.last.board.pair[0];
            if self.is_inherited(claim, &pairs)
                && let Some((_, start, index)) =
                    landmarks.iter().find(|(value, ..)| self.trials.confirm(&claim.replace(x, value), &boards)).cloned()
            {
                return self.add(set, vec![Idea::Inherited { property: claim.clone(), start, index }], Outcome::Facts);
            }
        }
    }

    /// Whether there is a sum or a product that no merge changes.
    fn invariant(&mut self, prover: &mut Prover) -> Search<bool> {
        let (board, x) = (self.last.board, self.last.x());
        for shape in tallies::shapes(prover, self.last)? {
            let mut found = 0;
            for (set, pairs) in self.sets.clone() {
                // A square gives a number back only if the sign is known.
                if found < 2
                    && (shape.power != Power::Whole(2) || self.trials.confirm(&x.at_least(0), &pairs))
                    && let Some(tally) = tallies::fitted(prover, &mut self.trials, board, &shape, &pairs)
                {
                    self.add(set, vec![Idea::Tallied(tally)], Outcome::Inverse);
                    found += 1;
                }
            }
            if found > 0 {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The last number may swallow the others, or be a bound of them all in size or in divisibility, as with `max` and `gcd`.
    fn extreme(&mut self) {
        let (x, landmarks, boards) = (self.last.x(), self.landmarks(), self.boards());
        let ends = self.trials.samples.iter().map(|sample| sample.last.clone()).collect_vec();
        let guesses = landmarks.iter().map(|(value, ..)| value.clone()).chain(ends[0].as_ref().map(Term::from));
        let mut guesses = guesses.collect_vec().into_iter();
        let mut fits = |guess: &Term| {
            boards.iter().zip(&ends).all(|(point, end)| end.is_some() && self.trials.value(guess, point) == *end)
        };
        let Some(value) = guesses.find(|guess| fits(guess)) else { return };
        let own = landmarks.iter().find(|(own, ..)| *own == value);
        let heirs = |numbers: &[(Term, usize, Term)], order: &dyn Fn(&Term, &Term) -> Formula| {
            numbers.iter().map(|(number, start, index)| (order(number, &x), *start, index.clone())).collect_vec()
        };
        // What all the numbers must meet, and what some of them pass on.
        let mut schemes = Vec::new();
        if let Some(own) = own.map(std::slice::from_ref) {
            schemes.push((x.at_most(&value), heirs(own, &|number, x| x.at_least(number))));
            schemes.push((x.at_least(&value), heirs(own, &|number, x| x.at_most(number))));
            schemes.push((Formula::Truth(true), heirs(own, &|number, x| x.equals(number))));
        }
        let some = own.map_or(&landmarks[..landmarks.len().min(6)], std::slice::from_ref);
        let counting = x.integer().and(x.at_least(1));
        let divides = |a: &Term, b: &Term| Formula::Divides(a.clone(), b.clone());
        schemes.push((counting.and(divides(&value, &x)), heirs(some, &|number, x| divides(x, number))));
        schemes.push((counting.and(divides(&x, &value)), heirs(some, &divides)));
        for (bound, heirs) in schemes {
            let mut sets = self
                .sets
                .clone()
                .into_iter()
                .map(|(set, _)| Formula::all(set.and(bound.clone()).conjuncts().into_iter().unique()));
            let suits = |set: &Formula| {
                let pairs = self.trials.pairs_in(set);
                pairs.is_some_and(|pairs| heirs.iter().all(|(property, ..)| self.is_inherited(property, &pairs)))
            };
            if let Some(set) = sets.find(suits) {
                let ideas =
                    heirs.into_iter().map(|(property, start, index)| Idea::Inherited { property, start, index });
                self.add(set, ideas.collect(), Outcome::Value(value.clone()));
            }
        }
    }

    fn remainders(&mut self, has_claim: bool) {
        let x = self.last.x();
        let mut seen = Vec::new();
        for (set, pairs) in self.sets.clone() {
            if !self.trials.confirm(&x.integer(), &pairs) {
                continue;
            }
            let set = if set.conjuncts().contains(&x.integer()) { set } else { x.integer().and(set) };
            for tally in tallies::remainders(&mut self.trials, self.last, &pairs) {
                let Change::Modulo(modulus) = tally.change.clone() else { continue };
                let window =
                    |low: i64| Term::from(low).at_most(&x).and(x.below(crate::solver::tidy::plain(&(&modulus + low))));
                let low = [0, 1].into_iter().find(|&low| self.trials.confirm(&self.of_merge(&window(low)), &pairs));
                let key =
                    (tally.fold, tally.measure.clone(), modulus.clone(), low, set.conjuncts().contains(&x.at_least(0)));
                if seen.contains(&key) {
                    continue;
                }
                seen.push(key);
                match low {
                    Some(low) => {
                        let is_inside = self.trials.confirm(&window(low), &pairs);
                        let ideas = (!is_inside).then(|| Idea::Merged(window(low))).into_iter();
                        self.add(
                            set.clone(),
                            ideas.chain([Idea::Tallied(tally.clone())]).collect(),
                            Outcome::Remainder(low),
                        );
                        if has_claim && !is_inside {
                            self.add(set.clone(), vec![Idea::Tallied(tally)], Outcome::Facts);
                        }
                    }
                    None if has_claim => self.add(set.clone(), vec![Idea::Tallied(tally)], Outcome::Facts),
                    None => {}
                }
            }
        }
    }

    /// A claim that bounds some function of the last number suggests the sum of that function.
    fn tally_side(&mut self, side: &Term, relation: Relation) {
        let relation = match relation {
            _ if *side == self.last.x() || !side.mentions(&self.last.board.pair[0]) => return,
            Relation::Gt | Relation::Ge => Relation::Ge,
            Relation::Lt | Relation::Le => Relation::Le,
            Relation::Eq | Relation::Ne => Relation::Eq,
        };
        let tally = Tally {
            fold: Fold::Sum,
            measure: side.clone(),
            power: Power::Whole(1),
            change: Change::Compared(relation),
        };
        let law = tally.law(self.last.board);
        let narrowest = self.sets.iter().rev().find(|(_, pairs)| self.trials.confirm(&law, pairs));
        if let Some((set, _)) = narrowest.cloned() {
            self.add(set, vec![Idea::Tallied(tally)], Outcome::Facts);
        }
    }

    fn monovariants(&mut self, claim: &Formula) {
        let wanted = super::keeping::bound_in(claim, &self.last.term)
            .map(|(relation, _)| matches!(relation, Relation::Ge | Relation::Gt));
        let is_order =
            |literal: &&Formula| matches!(literal, Formula::Compare(_, relation, _) if *relation != Relation::Eq);
        if !claim.literals().iter().any(is_order) {
            return;
        }
        let (x, mut found) = (self.last.x(), Vec::<(Formula, Tally)>::new());
        // The narrower sets of positive numbers allow more powers, and so a better one.
        for sign in [x.above(0), x.at_least(0), Formula::Truth(true)] {
            let Some((set, pairs)) = self.sets.iter().find(|(set, _)| *set == sign).cloned() else { continue };
            for tally in tallies::monovariants(&mut self.trials, self.last, &pairs) {
                let is_lower =
                    (tally.change == Change::Compared(Relation::Ge)) != matches!(tally.measure, Term::Div(..));
                if wanted.is_none_or(|wanted| wanted == is_lower)
                    && found.iter().all(|(_, old)| old.measure != tally.measure)
                {
                    found.push((set.clone(), tally));
                }
            }
        }
        for (set, tally) in found.into_iter().take(3) {
            self.add(set, vec![Idea::Tallied(tally)], Outcome::Inverse);
        }
    }
}
