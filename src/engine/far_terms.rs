//! Long sums and far terms of recurrences: a formula for every n is proved, and the number put into it.

use itertools::Itertools;

use super::arithmetic::{self, FEW_TERMS};
use super::counting;
use super::evaluate::gave_up;
use super::remainder::QUICK;
use crate::kernel::{Answer, Axiom, Budget, Goal, Point, Proof};
use crate::logic::{Application, Builtin, Domain, Formula, Name, Names, Range, Term, Variable, fresh_name};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution, refute};

/// What may be spent on a formula where evaluation has the answer already.
const WORKING_STEPS: u64 = 5_000_000;

/// A part, its closed form, and the lemma that they are equal.
type Form = (Term, Term, Lemma);

/// Far terms of a recurrence, or a remainder of long sums, through their closed forms.
pub(super) fn by_closed_forms(context: Context, term: &Term) -> Search<Solution> {
    let mut parts = Vec::new();
    slow_parts(context, term, &mut parts);
    if parts.is_empty() || !term.contains(|part| matches!(part, Term::Call(Builtin::Mod, _) | Term::Apply(_))) {
        return Err(GaveUp::Stuck("it is no remainder of a long sum".to_owned()));
    }
    compute(context, term, parts.into_iter().unique().cloned().collect())
}

/// What `solve` makes of the parts of `formula` that nobody would work out term by term, if there are any.
pub(super) fn for_working(
    context: Context,
    formula: &Formula,
    solve: impl FnOnce(Vec<Term>) -> Search<Solution>,
) -> Option<Solution> {
    let mut parts = Vec::new();
    formula.walk(&mut |part| {
        let is_closed = context.wants_working()
            && matches!(part, Term::Series(_) | Term::Apply(_))
            && part.free_variables().is_empty();
        let is_counted =
            |first, last| matches!(part, Term::Series(x) if counting::working(context, x, first, last).is_some());
        let is_far = is_closed
            && arithmetic::reach(context, part)
                .is_some_and(|(first, last)| last - first >= FEW_TERMS && !is_counted(first, last));
        parts.extend((is_far && arithmetic::period(context, part).is_none()).then(|| part.clone()));
    });
    (!parts.is_empty()).then(|| context.lend(WORKING_STEPS, |_| solve(parts.into_iter().unique().collect())).ok())?
}

pub(super) fn compute(context: Context, term: &Term, parts: Vec<Term>) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (forms, mut derivation) = close_all(&mut prover, parts)?;
    let closed = with_forms(term, &forms);
    let value = context.evaluator(Budget::KERNEL).value(&closed, &Point::new()).map_err(gave_up)?;
    let answer = Answer::Equals((&value).into());
    let proof = deduce(&mut prover, &context.theory.goal(context.statement, &answer)?, &forms)?;
    match super::remainder::working(context, &closed) {
        working if working.is_empty() && arithmetic::is_short(&(&value).into()) => {
            derivation.push(Block::Paragraph(prose!["So ", term.equals(closed), " = ", Term::from(&value), "."]));
        }
        working => {
            derivation.extend([Block::Paragraph(prose!["So we need ", &closed, "."])].into_iter().chain(working))
        }
    }
    Ok(Solution { answer, proof, derivation })
}

pub(super) fn prove(context: Context, goal: &Goal, parts: Vec<Term>) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let (forms, mut derivation) = close_all(&mut prover, parts)?;
    let closed = goal.claim.map_terms(&mut |term| with_forms(term, &forms));
    let proof = deduce(&mut prover, goal, &forms)?;
    let is_plain = matches!(closed, Formula::Compare(..)) && !closed.contains(|part| matches!(part, Term::Call(..)));
    derivation.push(Block::Paragraph(prose![
        "So the claim is that ",
        &closed,
        if is_plain { ", which is true." } else { "." }
    ]));
    if !is_plain {
        derivation.extend(arithmetic::of_claim(context, context.evaluator(WORKING_STEPS), &closed));
    }
    Ok(Solution { answer: Answer::Holds, proof, derivation })
}

fn close_all(prover: &mut Prover, parts: Vec<Term>) -> Search<(Vec<Form>, Derivation)> {
    let (mut derivation, mut forms) = (Vec::new(), Vec::new());
    for part in parts {
        let (form, lemma) = close(prover, &part, &mut derivation)?;
        forms.push((part, form, lemma));
    }
    Ok((forms, derivation))
}

fn with_forms(term: &Term, forms: &[Form]) -> Term {
    forms.iter().fold(term.clone(), |term, (part, form, _)| term.swap(part, form))
}

/// The goal, by evaluation once the forms are put in.
fn deduce(prover: &mut Prover, goal: &Goal, forms: &[Form]) -> Search<Proof> {
    let (whole, mut lemmas) = (prover.context.theory.duties(goal)?.formula(), Vec::new());
    for duty in whole.conjuncts() {
        if !duty.free_variables().is_empty() {
            lemmas.push(prover.prove(&duty, &[])?);
            continue;
        }
        let (mut formula, mut steps) = (duty.clone(), Vec::new());
        for (part, form, equal) in forms {
            let with = |value: &Term| formula.map_terms(&mut |term| term.swap(part, value));
            steps.extend([prover.rewrite(part, form, with)?, equal.clone()]);
            formula = with(form);
        }
        steps.push(prover.axiom(Axiom::Evaluate(formula))?);
        lemmas.push(prover.conjoin(&duty, &steps)?);
    }
    let last = prover.conjoin(&whole, &lemmas)?;
    Ok(prover.write_up(&last))
}

/// The outermost sums and calls whose remainders do not come quickly.
fn slow_parts<'t>(context: Context, term: &'t Term, parts: &mut Vec<&'t Term>) {
    if !matches!(term, Term::Series(_) | Term::Apply(_)) {
        term.for_children(&mut |child| slow_parts(context, child, parts));
    } else if context.evaluator(QUICK).truth(&term.integer(), &Point::new()).is_err() {
        parts.push(term);
    }
}

/// Proves a formula for the sum up to n, or for the nth term, and puts the far value in it.
fn close(prover: &mut Prover, part: &Term, derivation: &mut Derivation) -> Search<(Term, Lemma)> {
    let mut taken: Names = prover.context.theory.problem.definitions.keys().cloned().collect();
    part.walk(&mut |inner| taken.extend(inner.free_variables()));
    let (context, name) = (prover.context, fresh_name("n", &taken));
    let n = Term::from(&name);
    let (general, far, first) = match part {
        Term::Series(series) => (series.over(&series.low, &n), &series.high, series.low.clone()),
        Term::Apply(call) if let [far] = &call.arguments[..] => {
            let at = |index: Term| Term::Apply(Application { arguments: vec![index], ..(**call).clone() }.into());
            let is_defined = |index: &i64| context.evaluator(QUICK).value(&at((*index).into()), &Point::new()).is_ok();
            (at(n.clone()), far, (0..8).find(is_defined).unwrap_or(0).into())
        }
        _ => return Err(GaveUp::Stuck(format!("no closed form was found for {part}"))),
    };
    let variables = vec![Variable { name: name.clone(), domain: Domain::Natural }];
    let range = Range { variables, conditions: vec![n.at_least(&first)] };
    let form = context
        .simplify(&general, &range)
        .or_else(|reason| guess(prover, &general, &name, &first, &range).ok_or(reason))?;
    let is_harmonic = |part: &Term| matches!(part, Term::Call(Builtin::Harmonic, _));
    if matches!(part, Term::Series(_)) && form.contains(is_harmonic) {
        return Err(GaveUp::stuck("a harmonic number is only a name for a sum"));
    }
    let goal = Goal { claim: general.equals(&form), range };
    let Solution { proof, derivation: working, .. } = context.prove(&goal)?;
    let everywhere = prover.import(&goal, proof)?;
    let line = prover.display(&goal.range.formula(), &goal.claim, std::slice::from_ref(&everywhere));
    derivation.extend([Block::Paragraph(prose!["We show that for every ", n.at_least(first), ","]), line]);
    derivation.extend(working);
    let (there, form) = (prover.at(&everywhere, &name, far)?, form.replace(&name, far));
    Ok((form.clone(), prover.prove(&part.equals(&form), &[there])?))
}

/// A formula for terms that are in arithmetic progression, or whose reciprocals are.
fn guess(prover: &mut Prover, general: &Term, n: &Name, first: &Term, range: &Range) -> Option<Term> {
    let [a, b] = [first.clone(), first + 1].map(|index| prover.value(&general.replace(n, index)));
    let (a, b, one) = (a?, b?, Term::from(1));
    let line = |a: &Term, b: &Term| a + (b - a) * (Term::from(n) - first);
    let forms = [line(&a, &b), &one / line(&(&one / &a), &(&one / &b))].map(|form| prover.tidy(&form).ok());
    let fits =
        |form: &Term| refute::survives(prover.context, &Goal { claim: general.equals(form), range: range.clone() });
    forms.into_iter().flatten().find(fits)
}
