//! Claims about one real variable, or about numbers, that are written with arithmetic, roots and absolute values.
//! Each term keeps its sign between the roots of some polynomials, so finitely many cases decide the claim.

mod atoms;
mod axis;
mod cell;
mod definite;
mod explain;
mod forms;
pub(crate) mod raising;
mod simplify;
#[cfg(test)]
mod tests;

use itertools::Itertools;

use crate::algebra::{Number, Ordered, Poly, Var};
use crate::kernel::{Answer, Atom, Axiom, Goal, Point};
use crate::logic::{Domain, Formula, Relation, Substitution, Term, Variable};
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution, refute, unless_stuck};
use atoms::{Radical, is_algebraic, radicals};
use axis::{Axis, Finding, decide};
use simplify::{Simplifier, as_root};

const STEPS: u64 = 25_000_000;
/// How many stretches between one integer and the next may be ruled out.
const MAX_GAPS: usize = 40;

/// It gives no reason, since an `unknown` about something else need not speak of this method.
fn outside() -> GaveUp {
    GaveUp::stuck("")
}

fn undefined(place: &str) -> GaveUp {
    GaveUp::Stuck(format!("it seems to have no value{place}: it divides by 0, or takes a root of a negative number"))
}

/// The left side less the right, for each comparison.
fn differences(prover: &mut Prover, formula: &Formula) -> Search<Vec<Poly>> {
    let difference = |literal: &Formula| match literal {
        Formula::Compare(left, _, right) => prover.poly(&(left - right)),
        _ => Err(outside()),
    };
    formula.literals().into_iter().filter(|x| !matches!(x, Formula::Truth(_))).map(difference).collect()
}

/// The one variable of the claim, or else of the conditions, if the claim is algebraic in it.
fn subject<'g>(prover: &mut Prover, goal: &'g Goal) -> Search<Option<(&'g Variable, Var)>> {
    let variables = || goal.range.variables.iter();
    let own = variables().filter(|x| goal.claim.mentions(&x.name)).at_most_one().map_err(|_| outside())?;
    let variable = own.or(variables().exactly_one().ok()).map(|x| (x, prover.variable(&x.name)));
    let is_beyond = |term: &Term| match term {
        Term::Pow(_, exponent) => !exponent.free_variables().is_empty(),
        _ => matches!(term, Term::Series(_)),
    };
    let x = variable.map(|(_, x)| x);
    let polys = if goal.claim.contains(is_beyond) { None } else { differences(prover, &goal.claim).ok() };
    if polys.is_some_and(|polys| polys.iter().all(|poly| is_algebraic(prover, poly, x))) {
        Ok(variable)
    } else {
        Err(outside())
    }
}

/// The rule for what the others would explain badly: numbers with roots in them, higher roots of a real variable,
/// and a condition that is an inequality to be solved.
pub(crate) fn prove_first(context: Context, goal: &Goal) -> Search<Solution> {
    let (mut prover, conditions) = (on_reals(context, goal)?, goal.range.formula());
    let polys = differences(&mut prover, &goal.claim.and(conditions.clone()))?;
    let is_apt = |radical: Radical| radical.order > 2 || goal.range.variables.is_empty();
    let has_root = polys.iter().flat_map(|poly| radicals(&prover, poly)).any(is_apt);
    let is_unsolved = !conditions.literals().into_iter().any(is_equation) && is_curved(&mut prover, &conditions)?;
    if has_root || is_unsolved { prove(context, goal) } else { Err(outside()) }
}

/// The rule for a claim about a real variable that is not linear, even piece by piece, and is no rational identity.
pub(crate) fn prove_curved(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = on_reals(context, goal)?;
    let has_root = differences(&mut prover, &goal.claim)?.iter().any(|poly| !radicals(&prover, poly).is_empty());
    let claim = if is_equation(&goal.claim) && !has_root { Formula::Truth(true) } else { goal.claim.clone() };
    if is_curved(&mut prover, &claim.and(goal.range.formula()))? { prove(context, goal) } else { Err(outside()) }
}

/// A prover for a goal of this class that has no variable but a real one.
fn on_reals<'t>(context: Context<'t>, goal: &Goal) -> Search<Prover<'t>> {
    if goal.range.variables.len() > 1 || goal.range.variables.iter().any(|x| x.domain != Domain::Real) {
        return Err(outside());
    }
    let mut prover = Prover::new(context.with_steps(STEPS));
    subject(&mut prover, goal)?;
    Ok(prover)
}

fn is_equation(formula: &Formula) -> bool {
    matches!(formula, Formula::Compare(_, Relation::Eq, _))
}

fn is_curved(prover: &mut Prover, formula: &Formula) -> Search<bool> {
    let polys = differences(prover, formula)?;
    Ok(polys.iter().any(|poly| poly.degree() > 1 || prover.has_fraction(poly) || !radicals(prover, poly).is_empty()))
}

pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    context.lend(STEPS, |context| {
        let mut prover = Prover::new(context);
        let variable = subject(&mut prover, goal)?;
        let (whole, mut axis) = (context.theory.duties(goal)?.formula(), Axis::new(variable.map(|(_, x)| x)));
        let findings = axis.examine(&mut prover, &whole)?;
        let lemma = match (findings.iter().all(|finding| finding.truth == Some(true)), variable) {
            (true, _) => axis.conclude(&mut prover, &whole, findings)?,
            (_, Some((n, _))) if n.domain != Domain::Real => at_integers(&mut prover, &axis, n, &whole, &findings)?,
            _ => return counterexample(prover, goal, &axis, &findings),
        };
        let derivation = prover.working(|prover| match variable {
            Some((variable, x)) => explain::claim(prover, variable, x, goal),
            None => explain::numbers(prover, &goal.claim),
        });
        Ok(Solution { answer: Answer::Holds, proof: prover.write_up(&lemma), derivation })
    })
}

/// Proves a formula that fails only between integers.
fn at_integers(prover: &mut Prover, axis: &Axis, n: &Variable, whole: &Formula, findings: &[Finding]) -> Search<Lemma> {
    let floor = |place: usize| axis.roots.get(place)?.value.round_down(&Number::one()).to_i64();
    let mut floors = Vec::new();
    for cell in findings.iter().positions(|finding| finding.truth != Some(true)) {
        let ends = cell.checked_sub(1).and_then(|cell| floor(cell / 2)).zip(floor(cell / 2));
        floors.extend(ends.map(|(low, high)| (low..=high).take(MAX_GAPS + 1)).ok_or_else(outside)?);
    }
    floors.dedup();
    if floors.len() > MAX_GAPS {
        return Err(outside());
    }
    let shifted = floors.into_iter().map(|k| Term::from(&n.name) - k).collect_vec();
    let apart = Formula::all(shifted.iter().map(|x| x.at_most(0).or(x.at_least(1))));
    let mut lemmas = vec![decide(prover, axis.x, &apart.implies(whole.clone())).map_err(|_| outside())?];
    for term in shifted {
        lemmas.push(prover.axiom(Axiom::Integer(term))?);
    }
    prover.by_logic(whole, &lemmas).map_err(|_| outside())
}

/// A point of a cell where the goal fails. The kernel takes only one that needs at most square roots of rationals.
fn counterexample(mut prover: Prover, goal: &Goal, axis: &Axis, findings: &[Finding]) -> Search<Solution> {
    let context = prover.context;
    let cells = findings.iter().positions(|x| x.truth == Some(false)).ordered_by(|cell| cell % 2).collect_vec();
    let first = *cells.first().filter(|_| goal.range.variables.len() <= 1).ok_or_else(outside)?;
    let value = cells.into_iter().find_map(|cell| match cell % 2 {
        0 => Some(axis.samples[cell / 2].clone()),
        _ => axis.exact(&mut prover, cell / 2).and_then(|root| prover.poly(&root).ok()?.as_constant()),
    });
    let value = value.ok_or_else(|| {
        let place = axis.describe(&prover, first / 2);
        GaveUp::Stuck(format!("it seems to fail at {place}, but a counterexample may have only square roots in it"))
    })?;
    let point: Point = goal.range.variables.iter().map(|x| (x.name.clone(), value.clone())).collect();
    if let Ok(solution) = refute::at(context, goal, &point) {
        return Ok(solution);
    }
    let at: Substitution = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
    let negation = context.theory.duties(&context.theory.negation(goal, &at)?)?.formula();
    let lemma = unless_stuck(decide(&mut prover, None, &negation))?
        .ok_or_else(|| undefined(&at.iter().map(|(name, value)| format!(" at {name} = {value}")).join("")))?;
    let mut derivation = prover.working(|prover| explain::numbers(prover, &goal.claim.substitute(&at)));
    let place = at.iter().map(|(name, value)| Block::Paragraph(prose!["Take ", Term::from(name).equals(value), "."]));
    derivation.splice(..0, place);
    Ok(Solution { answer: Answer::Fails { at, suggestions: Vec::new() }, proof: prover.write_up(&lemma), derivation })
}

/// Proves what an answer to the statement commits to.
fn answered(prover: &mut Prover, x: Option<Var>, answer: &Answer) -> Search<Lemma> {
    let Context { theory, statement, .. } = prover.context;
    decide(prover, x, &theory.duties(&theory.goal(statement, answer)?)?.formula())
}

/// The one real unknown of a question, and where the condition holds. That is not proved here.
fn solve(prover: &mut Prover, question: &Goal) -> Search<(Var, Formula, Answer)> {
    let [Variable { name, domain: Domain::Real }] = &question.range.variables[..] else { return Err(outside()) };
    let x = subject(prover, question)?.ok_or_else(outside)?.1;
    let condition = prover.context.theory.guarded(&question.range.formula().and(question.claim.clone()))?;
    let mut axis = Axis::new(Some(x));
    let findings = axis.examine(prover, &condition)?;
    let chosen = findings.iter().map(|finding| finding.truth).collect::<Option<Vec<_>>>().ok_or_else(outside)?;
    let is_finite = !chosen.iter().step_by(2).contains(&true);
    let region = axis.region(prover, &name.into(), &chosen).map_err(|place| {
        let (root, what) =
            (axis.describe(prover, place), if is_finite { "one solution is" } else { "the solutions end at" });
        GaveUp::Invalid(format!("{what} {root}, which gnomon cannot write with fractions and roots"))
    })?;
    let value = |point: &Formula| Some(vec![point.comparisons().first()?.2.clone()]);
    let answer = match is_finite {
        true => Answer::Solutions(region.disjuncts().iter().filter_map(value).collect()),
        false => Answer::Where(region.clone()),
    };
    Ok((x, region, answer))
}

/// What `find` would answer.
pub(crate) fn guess(context: Context, question: &Goal) -> Search<Answer> {
    context.lend(STEPS, |context| Ok(solve(&mut Prover::new(context), question)?.2))
}

/// All the solutions of a condition on one real unknown. One table of signs gives both directions.
pub(crate) fn find(context: Context, question: &Goal) -> Search<Solution> {
    context.lend(STEPS, |context| {
        let mut prover = Prover::new(context);
        let (x, region, answer) = solve(&mut prover, question)?;
        let lemma = answered(&mut prover, Some(x), &answer)?;
        let derivation = prover.working(|prover| explain::solutions(prover, x, question, &region));
        Ok(Solution { answer, proof: prover.write_up(&lemma), derivation })
    })
}

/// The simplest form that is found for a number with roots in it.
pub(crate) fn compute(context: Context, term: &Term) -> Search<Solution> {
    context.lend(STEPS, |context| {
        let (mut prover, goal) = (Prover::new(context), Goal::under(&Formula::Truth(true), &term.equals(0)));
        subject(&mut prover, &goal)?;
        let written = prover.poly(term)?;
        if radicals(&prover, &written).is_empty() {
            return Err(outside());
        }
        if Axis::new(None).examine(&mut prover, &context.theory.domain(&goal.claim)?)?[0].truth == Some(false) {
            return Err(undefined(""));
        }
        let mut value = Simplifier::default().value(&mut prover, term)?;
        let is_plain = |var: &Var| matches!(prover.atom(*var), Atom::Call(_, x) if x.iter().all(|x| x.degree() == 0));
        if value.degree() > 1 || value.variables().len() > 1 || !value.variables().iter().all(is_plain) {
            value = (1..=6).find_map(|order| as_root(&mut prover, &value, order)).unwrap_or(value);
        }
        let value = prover.term(&value);
        let answer = Answer::Equals(value.clone());
        let lemma = answered(&mut prover, None, &answer)?;
        let derivation = prover.working(|prover| explain::value(prover, term, &value));
        Ok(Solution { answer, proof: prover.write_up(&lemma), derivation })
    })
}
