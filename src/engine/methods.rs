//! Which methods are tried on each kind of statement, and in what order.

use super::{evaluate, far_terms, find};
use crate::kernel::Goal;
use crate::logic::{Content, Range, Rounded};
use crate::methods::boards;
use crate::methods::exponentials::{self, derivatives, logarithms, taylor};
use crate::methods::games;
use crate::methods::inequalities::{self, several};
use crate::methods::limits;
use crate::methods::number_theory::divisibility;
use crate::methods::number_theory::{binomials, descent, modulo, pairing, primes, squares, valuations};
use crate::methods::reals;
use crate::methods::recurrences::{self, dividing};
use crate::methods::sequences::{self, Breadth};
use crate::methods::stirling;
use crate::methods::sums;
use crate::methods::sums::binomial;
use crate::methods::sums::zeilberger;
use crate::solver::Phase::{Decide, Exhaust, Induct, Routine, Safe};
use crate::solver::Subject::{Boards, Games, Limits, Numbers, Quantifiers, Sequences};
use crate::solver::induction;
use crate::solver::rules::{cases, connectives, normal_form, quantifiers, stronger, terms, theorems, witnesses};
use crate::solver::working::{Block, prose};
use crate::solver::{self, Context, Methods, Phase, Rule, Search, Solution, Subject, enclosure, refute, series};

const NUMBERS: &[Subject] = &[Numbers];
const SEQUENCES: &[Subject] = &[Sequences];
const LIMITS: &[Subject] = &[Limits];
const GAMES: &[Subject] = &[Games];
const BOARDS: &[Subject] = &[Boards];
const QUANTIFIERS: &[Subject] = &[Quantifiers];
const EVALUABLE: &[Subject] = &[Numbers, Quantifiers];
const NOT_GAMES: &[Subject] = &[Numbers, Sequences, Quantifiers];
const NOT_LIMITS: &[Subject] = &[Numbers, Sequences, Games, Boards, Quantifiers];
const NOT_SEQUENCES: &[Subject] = &[Numbers, Games];

const fn rule(
    name: &'static str,
    phase: Phase,
    subjects: &'static [Subject],
    run: fn(Context, &Goal) -> Search<Solution>,
) -> Rule {
    Rule { name, phase, subjects, run, explains: false }
}

const fn explaining(rule: Rule) -> Rule {
    Rule { explains: true, ..rule }
}

pub(super) static METHODS: Methods = Methods {
    rules: &[
        rule("a premise", Safe, LIMITS, connectives::implication),
        explaining(rule("limits", Decide, LIMITS, limits::prove)),
        rule("the limits at one point", Exhaust, LIMITS, limits::refute),
        rule("a name for a witness", Safe, LIMITS, quantifiers::name_witnesses),
        rule("cases on a parameter", Decide, LIMITS, limits::by_cases),
        rule("both parts", Safe, LIMITS, connectives::conjunction),
        rule("both directions", Safe, LIMITS, connectives::equivalence),
        rule("one alternative", Safe, LIMITS, connectives::disjunction),
        explaining(rule("decimals for limits", Decide, LIMITS, limits::compare)),
        rule("a few plays", Exhaust, BOARDS, boards::refute_briefly),
        rule("a glance", Safe, EVALUABLE, refute::at_a_glance),
        rule("a few examples", Exhaust, SEQUENCES, |context, goal| sequences::refute(context, goal, Breadth::Brief)),
        rule("evaluation", Routine, EVALUABLE, evaluate::closed_claim),
        explaining(rule("decimal bounds", Routine, NUMBERS, enclosure::prove)),
        rule("derivatives", Safe, NUMBERS, derivatives::prove),
        rule("taking logarithms", Safe, NUMBERS, logarithms::take),
        rule("the laws of logarithms", Routine, NUMBERS, exponentials::by_laws),
        rule("a Taylor polynomial", Decide, NUMBERS, taylor::prove),
        rule("given remainders", Routine, NUMBERS, divisibility::from_remainders),
        rule("roots and ranges", Decide, NUMBERS, reals::prove_first),
        rule("classical inequalities", Decide, NUMBERS, several::briefly),
        rule("descent", Decide, NUMBERS, descent::prove),
        rule("consecutive squares", Decide, NUMBERS, squares::between),
        rule("the remainders of a square", Decide, NUMBERS, squares::by_remainders),
        rule("a simple prime factor", Decide, NUMBERS, valuations::by_a_simple_factor),
        rule("solving", Routine, NUMBERS, solver::solving::by_solving),
        // A normal form, and the parts of the claim.
        rule("spelling", Safe, NOT_LIMITS, normal_form::spelling),
        rule("cancelling", Safe, &[Numbers, Boards, Quantifiers], normal_form::cancel),
        rule("an identity", Safe, EVALUABLE, stronger::identity),
        rule("the solution of a game", Decide, QUANTIFIERS, games::quantified::prove),
        rule("a point against the solution of a game", Exhaust, QUANTIFIERS, games::quantified::refute),
        rule("Grundy values", Decide, QUANTIFIERS, games::grundy::prove),
        rule("a name for a witness", Safe, QUANTIFIERS, quantifiers::name_witnesses),
        rule("a premise", Safe, QUANTIFIERS, connectives::implication),
        rule("a large exponent", Decide, QUANTIFIERS, valuations::at_a_large_exponent),
        rule("instances", Safe, QUANTIFIERS, quantifiers::instantiate),
        rule("a witness", Decide, QUANTIFIERS, witnesses::find),
        rule("a theorem", Decide, QUANTIFIERS, theorems::cite),
        rule("unrelated parts", Safe, &[Numbers, Games], connectives::unrelated_parts),
        rule("guarded cases", Safe, NOT_LIMITS, connectives::guarded_cases),
        // One class of claims each.
        rule("unrolling", Decide, SEQUENCES, sequences::unroll),
        explaining(rule("assumptions", Induct, SEQUENCES, sequences::prove)),
        rule("symmetry", Decide, GAMES, games::by_symmetry),
        explaining(rule("strategies", Decide, GAMES, games::prove)),
        explaining(rule("invariants", Decide, BOARDS, boards::prove)),
        rule("Stirling numbers", Induct, NUMBERS, stirling::prove),
        rule("divide and conquer", Induct, NUMBERS, dividing::prove),
        rule("a remainder as a divisibility", Safe, NUMBERS, modulo::as_divisibility),
        rule("a theorem", Decide, NUMBERS, theorems::cite),
        rule("a proper divisor", Decide, NUMBERS, primes::proper_divisor),
        rule("a divisor of a binomial", Decide, NUMBERS, binomials::divisor),
        rule("pairing the terms", Induct, NUMBERS, pairing::prove),
        rule("valuations", Decide, NUMBERS, valuations::prove),
        rule("the laws of whole powers", Decide, NUMBERS, solver::powers::by_laws),
        rule("remainders", Induct, NUMBERS, divisibility::prove),
        rule("a quotient", Routine, NUMBERS, divisibility::routinely),
        rule("induction on an equation", Induct, NUMBERS, induction::equation::prove),
        rule("binomial sums", Decide, NUMBERS, binomial::prove_sum),
        rule("powers of the sides", Decide, NUMBERS, reals::raising::prove),
        rule("signs", Routine, NUMBERS, inequalities::by_algebra),
        rule("estimates", Induct, NUMBERS, inequalities::by_induction),
        rule("logarithms of whole powers", Decide, NUMBERS, logarithms::take_for_whole_powers),
        rule("sums in closed form", Decide, NUMBERS, sums::prove),
        rule("linear recurrences", Induct, NUMBERS, recurrences::prove),
        rule("multiplying out", Routine, NUMBERS, solver::ring_identity),
        rule("binomial identities", Routine, NUMBERS, binomial::prove_identity),
        rule("creative telescoping", Decide, NUMBERS, zeilberger::prove),
        rule("a long count", Decide, NUMBERS, evaluate::long_count),
        // The rest can spend seconds on a false claim, so more points come first.
        rule("more points", Safe, NOT_SEQUENCES, refute::briefly),
        rule("a formula for a recurrence", Induct, NUMBERS, recurrences::prove_formula),
        rule("a table of signs", Decide, NUMBERS, reals::prove_curved),
        rule("the case of equality", Decide, NUMBERS, several::by_strictness),
        rule("sums of squares", Decide, NUMBERS, several::thoroughly),
        rule("rounding each term", Decide, NUMBERS, sums::rounding::prove),
        rule("a premise", Safe, &[Numbers, Sequences, Games, Boards], connectives::implication),
        rule("both parts", Safe, NOT_LIMITS, connectives::conjunction),
        rule("a little algebra", Routine, NUMBERS, solver::by_little_algebra),
        rule("definedness", Safe, NUMBERS, stronger::definedness),
        rule("finitely many cases", Decide, NUMBERS, solver::solving::by_finite_cases),
        rule("a closed form in a condition", Safe, NUMBERS, terms::closed_condition),
        rule("a shift", Safe, NUMBERS, normal_form::shift),
        rule("rearranging", Safe, &[Numbers, Sequences, Boards, Quantifiers], normal_form::rearrange),
        rule("fewer conditions", Safe, &[Numbers, Sequences], stronger::fewer_conditions),
        rule("a sharper bound", Safe, NUMBERS, stronger::sharper_bound),
        rule("short sums", Safe, NUMBERS, cases::of_sums),
        rule("values beyond a bound", Decide, NUMBERS, cases::beyond_a_bound),
        rule("algebra", Routine, NUMBERS, solver::by_algebra),
        rule("algebra with unknowns", Routine, &[Sequences, Games, Quantifiers], solver::by_algebra),
        explaining(rule("any table of signs", Decide, NUMBERS, reals::prove)),
        rule("bounds for constants", Routine, NUMBERS, enclosure::with_constants),
        rule("a prime factor", Decide, NUMBERS, valuations::at_unnamed_prime),
        rule("the root of a square", Safe, NUMBERS, squares::by_any_rule),
        rule("a product of two factors", Safe, NUMBERS, primes::as_a_product),
        rule("theorems as lemmas", Induct, NUMBERS, theorems::as_lemmas),
        rule("earlier statements", Routine, NUMBERS, induction::corollary),
        rule("term by term", Routine, NOT_GAMES, series::prove),
        rule("an identity", Safe, SEQUENCES, stronger::identity),
        rule("a closed form", Safe, NUMBERS, terms::closed_form),
        rule("a definition", Routine, NUMBERS, terms::unfold),
        rule("a square", Safe, NUMBERS, terms::square),
        rule("the sign of each term", Safe, NUMBERS, stronger::termwise_sign),
        rule("an order", Safe, NUMBERS, stronger::order),
        rule("induction", Induct, NUMBERS, induction::prove),
        rule("induction with earlier statements", Induct, NUMBERS, induction::from_earlier),
        rule("both directions", Safe, NOT_GAMES, connectives::equivalence),
        rule("one alternative", Safe, NOT_GAMES, connectives::disjunction),
        rule("a small range", Safe, NUMBERS, cases::prove),
        rule("a point with no witness", Exhaust, QUANTIFIERS, quantifiers::refute),
        explaining(rule("many points", Exhaust, NUMBERS, refute::thoroughly)),
        explaining(rule("many examples", Exhaust, SEQUENCES, |context, goal| {
            sequences::refute(context, goal, Breadth::Thorough)
        })),
        explaining(rule("many plays", Exhaust, BOARDS, boards::refute)),
        rule("every point", Exhaust, EVALUABLE, evaluate::finite_range),
    ],
    closed_forms: &[dividing::closed_form, recurrences::closed_form, sums::closed_form, zeilberger::closed_form],
};

/// What is tried first where the exercise asks for an induction.
static INDUCTIONS: &[Rule] = &[
    rule("a glance", Safe, NUMBERS, refute::at_a_glance),
    rule("divide and conquer", Induct, NUMBERS, dividing::prove),
    rule("induction on an equation", Induct, NUMBERS, induction::equation::prove),
    rule("induction on a multiple", Induct, NUMBERS, divisibility::by_induction),
    rule("estimates", Induct, NUMBERS, inequalities::by_induction),
    rule("assumptions", Induct, SEQUENCES, sequences::prove),
    rule("creative telescoping", Decide, NUMBERS, zeilberger::prove),
    rule("induction", Induct, NUMBERS, induction::prove),
    rule("induction with any step", Induct, NOT_GAMES, induction::on_demand::prove),
];

/// One way to settle a whole statement.
pub(super) struct Method<'a> {
    pub name: &'static str,
    pub search: Box<dyn Fn(Context) -> Search<Solution> + 'a>,
    /// Whether an `unknown` verdict reports why this method gave up.
    pub explains: bool,
}

pub(super) fn method<'a>(name: &'static str, search: impl Fn(Context) -> Search<Solution> + 'a) -> Method<'a> {
    Method { name, search: Box::new(search), explains: true }
}

impl Method<'_> {
    pub fn silent(self) -> Self {
        Self { explains: false, ..self }
    }
}

pub(super) fn for_statement<'a>(context: Context, content: &'a Content) -> Vec<Method<'a>> {
    match content {
        Content::Prove { claim, range, .. } => {
            let goal = Goal { claim: claim.clone(), range: range.clone() };
            let subject = context.subject(&goal);
            let each = |rule: &'static Rule, is_second_best: bool| {
                let goal = goal.clone();
                let search = move |context: Context| {
                    let mut solution = (rule.run)(if is_second_best { context.as_subgoal() } else { context }, &goal)?;
                    if is_second_best && solution.answer.point().is_none() {
                        let remark = prose!["No proof by a single induction was found. Here is another."];
                        solution.derivation.insert(0, Block::Paragraph(remark));
                    }
                    Ok(solution)
                };
                Method { explains: rule.explains, ..method(rule.name, search) }
            };
            context.open(&goal);
            let demanded =
                INDUCTIONS.iter().filter(|rule| context.demands_induction() && rule.subjects.contains(&subject));
            let others = context.rules(&goal).map(|rule| each(rule, context.demands_induction()));
            demanded.map(|rule| each(rule, false)).chain(others).collect()
        }
        Content::Derive { term, range, .. } if !term.integer().positions().is_empty() => {
            vec![method("Grundy values", move |context| games::grundy::derive(context, term, range))]
        }
        Content::Derive { term, range, .. } if context.has_board(&term.integer()) => of_boards(term, range.clone()),
        Content::Compute(term) if context.has_board(&term.integer()) => of_boards(term, Range::default()),
        Content::Compute(term) if !term.integer().positions().is_empty() => {
            vec![method("Grundy values", move |context| games::grundy::derive(context, term, &Range::default()))]
        }
        Content::Derive { term, range, .. } if context.theory.has_limit(&term.integer()) => {
            let defined = Goal { claim: term.equals(term), range: range.clone() };
            vec![
                method("limits", |context| limits::derive(context, term, range)),
                method("definedness", move |context| limits::refute(context, &defined)).silent(),
                method("cases on a parameter", |context| limits::derive_by_cases(context, term, range)).silent(),
            ]
        }
        Content::Compute(term) if let Some(rounded) = Rounded::of(term) => {
            match context.theory.has_limit(&term.integer()) {
                true => vec![method("decimals for limits", move |context| limits::digits(context, &rounded))],
                false => vec![
                    method("decimal bounds", |context| enclosure::compute(context, term)),
                    method("evaluation", |context| evaluate::long_term(context, term)).silent(),
                ],
            }
        }
        Content::Compute(term) if context.theory.has_limit(&term.integer()) => {
            vec![method("limits", |context| limits::compute(context, term))]
        }
        _ if let Some(listing) = crate::logic::Listing::of(content) => {
            vec![method("fitting", move |context| recurrences::guess::fit(context, &listing, evaluate::finite_range))]
        }
        Content::Derive { term, range, method: None } if dividing::applies(context, term) => {
            let defined = Goal { claim: term.equals(term), range: range.clone() };
            vec![
                method("divide and conquer", move |context| dividing::derive(context, term, range)),
                method("definedness", move |context| undefined_point(context, &defined)).silent(),
            ]
        }
        Content::Derive { term, range, method: by } => {
            let defined = Goal { claim: term.equals(term), range: range.clone() };
            vec![
                method("exponentials", move |context| exponentials::values::derive(context, term, range)).silent(),
                method("Bernoulli's formula", move |context| theorems::power_sum(context, term, range)).silent(),
                method("Stirling numbers", move |context| stirling::derive(context, term, range)).silent(),
                method("closed forms", move |context| match recurrences::is_about_a_sequence(context, term) {
                    true => recurrences::derive(context, term, range, *by),
                    false => sums::derive(context, term, range, *by),
                }),
                Method {
                    explains: zeilberger::applies(term),
                    ..method("creative telescoping", move |context| zeilberger::derive(context, term, range))
                },
                method("guess and prove", move |context| match by {
                    None => recurrences::guess::derive(context, term, range),
                    Some(_) => Err(solver::GaveUp::stuck("another method was asked for")),
                })
                .silent(),
                method("definedness", move |context| undefined_point(context, &defined)).silent(),
            ]
        }
        Content::Compute(term) => vec![
            method("valuations", |context| valuations::compute(context, term)).silent(),
            method("evaluation", |context| evaluate::short_term(context, term)).silent(),
            method("decimal bounds", |context| enclosure::compute(context, term)).silent(),
            method("exponentials", |context| exponentials::values::derive(context, term, &Range::default())).silent(),
            method("roots", |context| reals::compute(context, term)),
            method("remainders", |context| far_terms::by_closed_forms(context, term)).silent(),
            method("closed forms", |context| sums::compute(context, term)).silent(),
            method("evaluation", |context| evaluate::long_term(context, term)),
        ],
        Content::Find { claim, range } => find::methods(context, claim, range),
        Content::Solve(parts) => vec![method("strategies", |context| games::solve(context, parts))],
        Content::Let(_) | Content::Game(_) | Content::Sequences(..) | Content::Assume { .. } => Vec::new(),
    }
}

fn of_boards(term: &crate::logic::Term, range: Range) -> Vec<Method<'_>> {
    let defined = Goal { claim: term.equals(term), range: range.clone() };
    let again = defined.clone();
    vec![
        method("a few plays", move |context| boards::refute_briefly(context, &defined)).silent(),
        method("invariants", move |context| boards::derive(context, term, &range)),
        method("many plays", move |context| boards::refute(context, &again)),
    ]
}

/// The long search for a point where a term has no value, unless there is plainly none.
fn undefined_point(context: Context, defined: &Goal) -> Search<Solution> {
    match solver::by_algebra(context, defined) {
        Ok(_) => Err(solver::GaveUp::Stuck("the term is defined throughout the range".to_owned())),
        Err(_) => refute::thoroughly(context, defined),
    }
}
