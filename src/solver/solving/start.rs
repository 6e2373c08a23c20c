//! Which goals are worked by solving their conditions, and how the work starts.

use super::bounds::is_plain;
use super::{Case, Desk, MAX_MOVES, MAX_UNTRIED_MOVES, Task, Worked, collected, pieces, stuck};
use crate::kernel::{Answer, Goal};
use crate::logic::{Builtin, Domain, Formula, Name, Relation, Term};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, Lemma, Prover, Search, Solution};

const STEPS: u64 = 30_000_000;

fn is_equation(part: &&Formula) -> bool {
    matches!(part, Formula::Compare(_, Relation::Eq, _)) && !part.contains(|x| matches!(x, Term::Call(Builtin::Mod, _)))
}

/// For a goal of school algebra that has an equation to solve or cases to take.
pub(crate) fn by_solving(context: Context, goal: &Goal) -> Search<Solution> {
    let prover = Prover::new(context);
    let [given, claim] = [&goal.range.formula(), &goal.claim].map(|x| x.map_terms(&mut |term| prover.inline(term)));
    let whole = given.and(claim.clone());
    let has_fraction = |x: &Term| matches!(x, Term::Div(_, below) if !below.free_variables().is_empty());
    let has_work = given.literals().iter().any(is_equation)
        || whole.contains(pieces::is_piece)
        || (is_equation(&&claim) && claim.contains(has_fraction) && atoms(&whole).is_empty());
    if !has_work || whole.contains(|x| matches!(x, Term::Series(_) | Term::Apply(_))) || claim.premise().is_some() {
        return Err(stuck());
    }
    settle(prover, goal, None)
}

/// For any other goal about integers. A claim that denies something is supposed false, which gives more to work on.
pub(crate) fn by_finite_cases(context: Context, goal: &Goal) -> Search<Solution> {
    let is_denial = matches!(goal.claim, Formula::Not(_) | Formula::Compare(_, Relation::Ne, _));
    let has_integer = goal.range.variables.iter().any(|variable| variable.domain != Domain::Real);
    // Stated bounds alone leave nothing to derive.
    if !is_denial && (!has_integer || goal.range.conditions.iter().flat_map(Formula::conjuncts).all(|x| is_plain(&x))) {
        return Err(stuck());
    }
    settle(Prover::new(context), goal, is_denial.then(|| !goal.claim.clone()))
}

fn settle(mut prover: Prover, goal: &Goal, supposed: Option<Formula>) -> Search<Solution> {
    let context = prover.context;
    let (mut given, mut claim) = (context.theory.duties(goal)?.hypothesis, goal.claim.clone());
    if let Some(supposed) = &supposed {
        (given, claim) = (given.and(context.theory.guarded(supposed)?), Formula::Truth(false));
    }
    let (lemma, mut derivation) = context.lend(STEPS, |_| prove(&mut prover, &given, &claim))?;
    derivation.splice(..0, supposed.map(|supposed| Block::Paragraph(prose!["Suppose that ", supposed, "."])));
    Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
}

fn opening(prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<Case> {
    let mut written_out = |formula: &Formula| formula.map_terms(&mut |term| prover.write_out(term));
    let (known, facts, values) = (Formula::Truth(true), Vec::new(), Vec::new());
    let mut case = Case { known, facts, values, claim: written_out(claim), heading: None, factored: Vec::new() };
    case.suppose(given);
    // A parameter of a definition is not printed, so a value cannot be put in for it.
    let is_hidden = |x: &Term| matches!(x, Term::Apply(call) if !call.parameters.is_empty());
    // Values in the base of a power that has a variable exponent only make it longer.
    let is_power = |x: &Term| matches!(x, Term::Pow(a, b) if [a, b].iter().all(|x| !x.free_variables().is_empty()));
    if written_out(&given.and(claim.clone())).contains(is_hidden) || case.claim.contains(is_power) {
        return Err(stuck());
    }
    for fact in &mut case.facts {
        let plain = fact.now.map_terms(&mut |term| prover.inline(term));
        fact.now = if plain == fact.now { plain } else { collected(prover, &plain)? };
    }
    Ok(case)
}

/// That `given` implies `claim`.
pub(crate) fn prove(prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<(Lemma, Derivation)> {
    let mut task = Task::new(claim, &[], MAX_UNTRIED_MOVES);
    let mut worked = task.work(prover, given);
    if worked.is_err() && task.moves > task.max_moves {
        Task::new(claim, &[], MAX_MOVES).work(&mut Prover::new(prover.context.silent()), given)?;
        worked = Task::new(claim, &[], MAX_MOVES).work(prover, given);
    }
    worked.map(|Worked { lemma, working, .. }| (lemma, working))
}

impl<'a> Task<'a> {
    fn new(claim: &'a Formula, unknowns: &'a [Name], max_moves: u32) -> Self {
        Self { claim, moves: 0, max_moves, unknowns, found: Vec::new() }
    }

    fn work(&mut self, prover: &mut Prover, given: &Formula) -> Search<Worked> {
        let case = opening(prover, given, self.claim)?;
        Desk::new(prover, self, case).work()
    }
}

/// Values of the unknowns, among which are all that meet `given`. It is the caller's to prove that.
pub(crate) fn solutions(context: Context, given: &Formula, unknowns: &[Name]) -> Search<Vec<Vec<Term>>> {
    let claim = Formula::Truth(false);
    let mut task = Task::new(&claim, unknowns, MAX_MOVES);
    context.lend(STEPS, |_| task.work(&mut Prover::new(context.silent()), given))?;
    Ok(task.found)
}
