//! Which methods are tried on each kind of statement, and in what order.

use super::{cases, evaluate, find, remainder};
use crate::kernel::Goal;
use crate::logic::{Content, Range, Term};
use crate::methods::games;
use crate::methods::inequalities;
use crate::methods::number_theory::divisibility;
use crate::methods::number_theory::valuations;
use crate::methods::recurrences;
use crate::methods::sequences::{self, Effort};
use crate::methods::sums;
use crate::methods::sums::binomial;
use crate::methods::sums::zeilberger;
use crate::solver::induction;
use crate::solver::{self, Context, Search, Solution, refute, series};

pub(super) type Prover = fn(Context, &Goal) -> Search<Solution>;

/// Provers for one class of claims each, which give up at once on any other.
pub(super) const SPECIAL_PROVERS: &[Prover] = &[
    evaluate::closed_claim,
    valuations::prove,
    divisibility::prove,
    induction::equation::prove,
    binomial::prove_sum,
    inequalities::prove,
    sums::prove,
    recurrences::prove,
    solver::ring_identity,
    binomial::prove_identity,
];
pub(super) const GENERAL_PROVER: Prover = solver::by_algebra;

/// The first proof that any prover finds.
pub(super) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let general = [zeilberger::prove, GENERAL_PROVER, induction::corollary, induction::prove];
    match SPECIAL_PROVERS.iter().chain(&general).find_map(|prover| prover(context, goal).ok()) {
        Some(solution) => Ok(solution),
        None => induction::from_earlier(context, goal),
    }
}

/// A closed form for a term with sums or recurrences in it. The caller must prove it.
pub(super) fn closed_form(context: Context, term: &Term, range: &Range) -> Search<Term> {
    recurrences::closed_form(context, term, range)
        .or_else(|_| sums::closed_form(context, term, range))
        .or_else(|_| zeilberger::closed_form(context, term, range))
}

pub(super) struct Method<'a> {
    pub search: Box<dyn Fn(Context) -> Search<Solution> + 'a>,
    /// Whether an `unknown` verdict reports why this method gave up.
    pub explains: bool,
}

fn method<'a>(search: impl Fn(Context) -> Search<Solution> + 'a) -> Method<'a> {
    Method { search: Box::new(search), explains: true }
}

fn on_goal<'a>(prover: Prover, goal: &Goal) -> Method<'a> {
    let goal = goal.clone();
    method(move |context| prover(context, &goal))
}

impl Method<'_> {
    fn silent(self) -> Self {
        Self { explains: false, ..self }
    }
}

/// For a `prove` that speaks of arbitrary sequences, which cannot be evaluated.
pub(super) fn for_sequences<'a>(goal: &Goal) -> Vec<Method<'a>> {
    vec![
        on_goal(|context, goal| sequences::refute(context, goal, Effort::Brief, prove), goal).silent(),
        on_goal(sequences::prove, goal),
        on_goal(|context, goal| sequences::refute(context, goal, Effort::Thorough, prove), goal),
    ]
}

pub(super) fn for_statement(content: &Content) -> Vec<Method<'_>> {
    match content {
        Content::Prove { claim, range, .. } => {
            let goal = Goal { claim: claim.clone(), range: range.clone() };
            if games::is_about_a_game(&goal) {
                // A claim may hold, or fail, whoever wins.
                let regardless = [refute::briefly, GENERAL_PROVER].map(|prover| on_goal(prover, &goal).silent());
                return [on_goal(games::prove, &goal)].into_iter().chain(regardless).collect();
            }
            let mut methods = vec![on_goal(refute::at_a_glance, &goal).silent()];
            methods.extend(SPECIAL_PROVERS.iter().map(|&prover| on_goal(prover, &goal).silent()));
            methods.extend([
                // General search can spend seconds on a false claim, so more points come first.
                on_goal(refute::briefly, &goal).silent(),
                on_goal(zeilberger::prove, &goal).silent(),
                on_goal(cases::of_sums, &goal).silent(),
                on_goal(GENERAL_PROVER, &goal),
                on_goal(valuations::unprompted, &goal).silent(),
                on_goal(induction::corollary, &goal).silent(),
                on_goal(series::prove, &goal).silent(),
                on_goal(induction::prove, &goal),
                on_goal(induction::from_earlier, &goal).silent(),
                on_goal(cases::prove, &goal).silent(),
                on_goal(refute::thoroughly, &goal),
                on_goal(evaluate::finite_range, &goal).silent(),
            ]);
            methods
        }
        Content::Derive { term, range, method: by } => {
            let defined = Goal { claim: term.equals(term), range: range.clone() };
            vec![
                method(move |context| match recurrences::is_about_a_sequence(context, term) {
                    true => recurrences::derive(context, term, range, *by),
                    false => sums::derive(context, term, range, *by),
                }),
                Method {
                    explains: zeilberger::applies(term),
                    ..method(move |context| zeilberger::derive(context, term, range))
                },
                on_goal(undefined_point, &defined).silent(),
            ]
        }
        Content::Compute(term) => vec![
            method(|context| valuations::compute(context, term)).silent(),
            method(|context| evaluate::short_term(context, term)).silent(),
            method(|context| remainder::by_closed_forms(context, term)).silent(),
            method(|context| sums::compute(context, term)).silent(),
            method(|context| evaluate::long_term(context, term)),
        ],
        Content::Find { claim, range } => vec![method(|context| find::solutions(context, claim, range))],
        Content::Solve { game, position } => vec![method(|context| games::solve(context, game, position))],
        Content::Let(_) | Content::Game(_) | Content::Sequences(..) | Content::Assume { .. } => Vec::new(),
    }
}

/// The long search for a point where a term has no value, unless there is plainly none.
fn undefined_point(context: Context, defined: &Goal) -> Search<Solution> {
    match GENERAL_PROVER(context, defined) {
        Ok(_) => Err(solver::GaveUp::Stuck("the term is defined throughout the range".to_owned())),
        Err(_) => refute::thoroughly(context, defined),
    }
}
