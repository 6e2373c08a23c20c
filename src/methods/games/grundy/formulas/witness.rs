//! Formulas for the choices of a move that does what is wanted, with the case in which each is used.

use std::cmp::Reverse;

use itertools::Itertools;

use super::inverse::{gaps, solve};
use super::obligations::settle;
use crate::algebra::Ordered;
use crate::kernel::{Budget, Evaluator, Move, Point, Transition};
use crate::logic::{Formula, Name, Property, Relation, Substitution, Term};
use crate::solver::powers::has_exponents;
use crate::solver::{GaveUp, Lemma, Prover, Search, unless_stuck};

/// How many systems of equations are solved for one family, and how many cases a plan may have.
const SYSTEMS: usize = 300;
const CASES: usize = 12;

/// What is wanted of a move of one family.
pub(super) struct Wish {
    pub family: usize,
    pub choices: Vec<Name>,
    pub step: Transition,
    /// Of the choices, besides that they are legal.
    pub aim: Formula,
    /// Terms that are likely to be 0 where the aim is met.
    pub gaps: Vec<Term>,
    /// Lemmas about the choices that help to prove that.
    pub hints: Vec<Lemma>,
}

/// The first case whose condition holds is the one to use.
pub(super) struct Case {
    /// True for the last.
    pub condition: Formula,
    /// All that is supposed in this case.
    pub given: Formula,
    pub chosen: Move,
    pub target: Vec<Term>,
    /// That `given` makes the move legal and meets the aim, and the hints at this move.
    pub lemmas: Vec<Lemma>,
}

struct Candidate<'a> {
    wish: &'a Wish,
    values: Vec<Term>,
    /// At which points it is legal and meets the aim.
    serves: Vec<bool>,
}

impl Candidate<'_> {
    fn with(&self) -> Substitution {
        self.wish.choices.iter().cloned().zip(self.values.iter().cloned()).collect()
    }

    fn success(&self) -> Formula {
        self.wish.step.legal.and(self.wish.aim.clone()).substitute(&self.with())
    }
}

fn truths(evaluator: &mut Evaluator, formula: &Formula, points: &[Point]) -> Vec<bool> {
    points.iter().map(|point| evaluator.holds(formula, point).unwrap_or(false)).collect()
}

fn candidates<'a>(prover: &mut Prover, wish: &'a Wish, points: &[Point]) -> Search<Vec<Candidate<'a>>> {
    let mut all = wish.gaps.clone();
    let small = wish.choices.iter().map(Term::from).chain(wish.step.target.iter().cloned()).cartesian_product(0..=3);
    let tight = wish.step.legal.conjuncts().into_iter().filter_map(|condition| match condition {
        Formula::Compare(left, Relation::Lt, right) | Formula::Compare(right, Relation::Gt, left) => {
            Some((left + 1, right))
        }
        Formula::Compare(left, _, right) => Some((left, right)),
        _ => None,
    });
    for (term, goal) in tight.chain(small.map(|(term, value)| (term, value.into()))) {
        all.extend(gaps(prover, &term, &goal, &wish.choices)?);
    }
    let mut solutions = Vec::new();
    for system in all.iter().unique().combinations(wish.choices.len()).take(SYSTEMS) {
        solutions.extend(solve(prover, &system, &wish.choices)?);
    }
    let mut evaluator = prover.context.evaluator(Budget::KERNEL);
    let tried = |values| {
        let mut candidate = Candidate { wish, values, serves: Vec::new() };
        candidate.serves = truths(&mut evaluator, &wish.aim.substitute(&candidate.with()), points);
        let legal = wish.step.legal.substitute(&candidate.with());
        for (serves, point) in candidate.serves.iter_mut().zip(points) {
            *serves = *serves && evaluator.holds(&legal, point).unwrap_or(false);
        }
        candidate
    };
    Ok(solutions.into_iter().unique().map(tried).collect())
}

/// Greedy covering of the points. The moves that serve at the fewest come first, as they are the special cases.
fn cover<'a, 'b>(candidates: &'a [Candidate<'b>], count: usize) -> Option<Vec<&'a Candidate<'b>>> {
    let (mut open, mut picked) = ((0..count).collect_vec(), Vec::new());
    while !open.is_empty() {
        let gain = |candidate: &Candidate| open.iter().filter(|&&point| candidate.serves[point]).count();
        let length = |candidate: &Candidate| candidate.values.iter().map(|x| x.to_string().len()).sum::<usize>();
        let best = candidates.iter().min_by_key(|candidate| (Reverse(gain(candidate)), length(candidate)))?;
        (gain(best) > 0 && picked.len() < CASES).then_some(())?;
        open.retain(|&point| !best.serves[point]);
        picked.insert(0, best);
    }
    // A later pick may have made an earlier one needless.
    for place in (0..picked.len()).rev() {
        let is_served = |point: usize| (0..picked.len()).any(|other| other != place && picked[other].serves[point]);
        if (0..count).all(is_served) {
            picked.remove(place);
        }
    }
    Some(picked)
}

/// For each move, the shortest condition under which it serves, and outside which the later ones do.
fn conditions(evaluator: &mut Evaluator, plan: &[&Candidate], points: &[Point], pool: &[Formula]) -> Vec<Formula> {
    let (mut open, mut found) = ((0..points.len()).collect_vec(), Vec::new());
    for (place, candidate) in plan.iter().enumerate() {
        let needed = open.iter().copied().filter(|&point| !plan[place + 1..].iter().any(|later| later.serves[point]));
        let (needed, success) = (needed.collect_vec(), candidate.success());
        let own = success.conjuncts().into_iter().map(|condition| match condition {
            Formula::Is(Term::Div(x, two), Property::Integer) if *two == 2.into() => {
                Formula::Is((*x).clone(), Property::Even)
            }
            _ => condition,
        });
        let literals = pool.iter().flat_map(|x| [x.clone(), !x.clone()]).chain(own).unique();
        let wide = literals.map(|literal| (truths(evaluator, &literal, points), literal));
        let wide = wide.filter(|(holds, _)| needed.iter().all(|&point| holds[point])).collect_vec();
        let is_safe = |parts: &Vec<&(Vec<bool>, Formula)>| {
            open.iter().all(|&point| candidate.serves[point] || parts.iter().any(|(holds, _)| !holds[point]))
        };
        let joined = |parts: Vec<&(Vec<bool>, Formula)>| Formula::all(parts.into_iter().map(|(_, x)| x.clone()));
        let shortest = (0..=3).find_map(|count| {
            wide.iter().combinations(count).filter(is_safe).map(joined).ordered_by(|x| x.to_string().len()).next()
        });
        let condition = shortest.unwrap_or(success);
        open.retain(|&point| !evaluator.holds(&condition, &points[point]).unwrap_or(false));
        found.push(condition);
    }
    found
}

fn proved(prover: &mut Prover, given: &Formula, plan: &[&Candidate], conditions: &[Formula]) -> Search<Vec<Case>> {
    let (mut rest, mut cases) = (given.clone(), Vec::new());
    for (place, (candidate, condition)) in plan.iter().zip(conditions).enumerate() {
        let condition = if place + 1 == plan.len() { Formula::Truth(true) } else { condition.clone() };
        let (given, with, wish) = (rest.and(condition.clone()), candidate.with(), candidate.wish);
        let mut lemmas: Vec<_> = wish.hints.iter().map(|hint| prover.instance(hint, &with)).try_collect()?;
        let (legal, aim) = (wish.step.legal.substitute(&with), wish.aim.substitute(&with));
        // A move by a power is often legal only because of the value that it reaches, so that comes first.
        let [first, second] = if has_exponents(&legal) && has_exponents(&aim) { [aim, legal] } else { [legal, aim] };
        let halves =
            [settle(prover, &given, &first, &lemmas)?.0, settle(prover, &given.and(first), &second, &lemmas)?.0];
        lemmas.push(prover.by_logic(&given.implies(candidate.success()), &halves)?);
        let target = wish.step.target.iter().map(|x| x.substitute(&with)).collect();
        rest = rest.and(!condition.clone());
        let chosen = Move { family: wish.family, choices: candidate.values.clone() };
        cases.push(Case { condition, given, chosen, target, lemmas });
    }
    Ok(cases)
}

/// Moves that grant one of the wishes wherever `given` holds. The points are a sample of it, and `pool` has conditions
/// that may tell the cases apart.
pub(super) fn cases(
    prover: &mut Prover,
    given: &Formula,
    wishes: &[Wish],
    points: &[Point],
    pool: &[Formula],
) -> Search<Vec<Case>> {
    let mut all = Vec::new();
    for wish in wishes {
        all.extend(candidates(prover, wish, points)?);
    }
    let plan = cover(&all, points.len()).ok_or_else(|| GaveUp::stuck("no formula was found for the moves"))?;
    let simple = conditions(&mut prover.context.evaluator(Budget::KERNEL), &plan, points, pool);
    match unless_stuck(proved(prover, given, &plan, &simple))? {
        Some(cases) => Ok(cases),
        // A condition may fit the sample by chance.
        None if plan.len() > 1 => proved(prover, given, &plan, &plan.iter().map(|x| x.success()).collect_vec()),
        None => Err(GaveUp::stuck("the move was not shown to serve")),
    }
}

/// That `given` implies `claim`, from a lemma that says so for each case.
pub(super) fn exhaust(
    prover: &mut Prover,
    given: &Formula,
    claim: &Formula,
    cases: &[Case],
    mut lemmas: Vec<Lemma>,
) -> Search<Lemma> {
    let mut later = Vec::new();
    for place in (0..cases.len()).rev() {
        let rest = given.and(Formula::all(cases[..place].iter().map(|case| !case.condition.clone())));
        later.extend(lemmas.pop());
        later = vec![prover.by_logic(&rest.implies(claim.clone()), &later)?];
    }
    prover.by_logic(&given.implies(claim.clone()), &later)
}
