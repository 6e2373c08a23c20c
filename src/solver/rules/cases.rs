//! A claim with a variable of small range is proved for each value in turn, and a short sum is written out.

use itertools::Itertools;

use crate::kernel::{Answer, Axiom, Goal, Point};
use crate::logic::{Formula, Name, Range, Relation, Series, Term, Variable};
use crate::solver::matching::atoms;
use crate::solver::working::{Block, prose};
use crate::solver::{Context, GaveUp, Lemma, Prover, Search, Solution};

const MAX_VALUES: usize = 100;
/// How many integers may lie between the bounds, those that other conditions rule out included.
const MAX_SPAN: usize = 600;
const ENUMERATION_STEPS: u64 = 100_000;
/// The most terms that a sum is written out to.
const MAX_TERMS: i64 = 64;

/// The integers between a variable's bounds, ascending, each with the condition that rules it out, if one does.
struct Values<'a> {
    name: &'a Name,
    all: Vec<(Term, Option<Formula>)>,
}

impl<'a> Values<'a> {
    /// Those that its own conditions leave to a variable, if they are few.
    fn of(context: Context, range: &Range, variable: &'a Variable) -> Option<Self> {
        let name = &variable.name;
        let is_own = |condition: &Formula| condition.free_variables().iter().eq([name]);
        let is_bound = |condition: &Formula| match condition {
            Formula::Compare(a, relation, b) => *relation != Relation::Ne && [a, b].contains(&&name.into()),
            other => matches!(other, Formula::In { value: Term::Variable(_), .. }),
        };
        let own = range.conditions.iter().flat_map(Formula::conjuncts).filter(is_own);
        let (conditions, others): (Vec<_>, Vec<_>) = own.partition(is_bound);
        let (bounds, mut all) = (Range { variables: vec![variable.clone()], conditions }, Vec::new());
        let mut evaluator = context.evaluator(ENUMERATION_STEPS);
        let ended = evaluator.enumerate(&bounds, &Point::new(), &mut |evaluator, point| {
            let broken = others.iter().find(|condition| evaluator.truth(condition, point) == Ok(false));
            all.push((Term::from(&point[name]), broken.cloned()));
            Ok(all.len() <= MAX_SPAN)
        });
        Some(Self { name, all })
            .filter(|values| ended == Ok(true) && !values.all.is_empty() && values.count() <= MAX_VALUES)
    }

    fn count(&self) -> usize {
        self.all.iter().filter(|(_, broken)| broken.is_none()).count()
    }

    /// Lemmas by which the variable takes one of the values.
    fn exhaust(&self, prover: &mut Prover, hypothesis: &Formula) -> Search<Vec<Lemma>> {
        let (k, [x, v]) = (Term::from(self.name), ["x", "v"].map(Term::variable));
        let (first, last) = (&self.all[0].0, &self.all[self.all.len() - 1].0);
        let between = Formula::all([k.integer(), k.at_least(first), k.below(last + 1)]);
        let next = Formula::all([x.integer(), v.integer(), x.at_least(&v)]).implies(x.equals(&v).or(x.at_least(v + 1)));
        let next = prover.prove(&next, &[])?;
        let mut lemmas = vec![prover.prove(&hypothesis.implies(between), &[])?];
        for (value, _) in &self.all {
            lemmas.push(prover.instance(&next, &[("x".into(), k.clone()), ("v".into(), value.clone())].into())?);
        }
        Ok(lemmas)
    }
}

fn stuck() -> GaveUp {
    GaveUp::Stuck("no variable has a small range".to_owned())
}

/// The variable with the fewest values.
fn fewest<'a>(context: Context, goal: &'a Goal) -> Option<Values<'a>> {
    goal.range.variables.iter().filter_map(|v| Values::of(context, &goal.range, v)).min_by_key(Values::count)
}

/// Where the variable shapes a sum, general search is slow and seldom succeeds, so the cases come first.
fn shapes_a_sum(goal: &Goal, name: &Name) -> bool {
    goal.range.variables.len() > 1 && goal.claim.contains(|part| matches!(part, Term::Series(_)) && part.mentions(name))
}

pub(crate) fn of_sums(context: Context, goal: &Goal) -> Search<Solution> {
    let is_finite = || goal.range.variables.iter().all(|v| Values::of(context, &goal.range, v).is_some());
    match fewest(context, goal) {
        Some(values) if shapes_a_sum(goal, values.name) && !is_finite() => in_turn(context, goal, &values),
        _ => written_out(context, goal),
    }
}

/// A bound on a variable holds if the few values beyond it are all out of the range.
pub(crate) fn beyond_a_bound(context: Context, goal: &Goal) -> Search<Solution> {
    let denial = !goal.claim.clone();
    let absurd = goal.with_claim(Formula::Truth(false)).supposing(&denial);
    let is_bound = denial.comparisons().iter().any(|(side, ..)| matches!(side, Term::Variable(_)));
    let values =
        is_bound.then(|| fewest(context, &absurd)).flatten().filter(|values| values.count() == 0).ok_or_else(stuck)?;
    let mut prover = Prover::new(context);
    let lemma = prover.import(&absurd, in_turn(context, &absurd, &values)?.proof)?;
    let reasons = values.all.iter().filter_map(|(value, broken)| {
        Some(Block::Paragraph(prose![
            "At ",
            Term::from(values.name).equals(value),
            " it is false that ",
            broken.as_ref()?,
            "."
        ]))
    });
    let lead = Block::Paragraph(prose!["No value with ", &denial, " is in the range."]);
    super::conclude(prover, goal, &[lemma], [lead].into_iter().chain(reasons).collect())
}

/// For the claims that `of_sums` leaves.
pub(crate) fn prove(context: Context, goal: &Goal) -> Search<Solution> {
    let values =
        fewest(context, goal).filter(|values| goal.range.variables.len() > 1 && !shapes_a_sum(goal, values.name));
    in_turn(context, goal, &values.ok_or_else(stuck)?)
}

/// One case, in which another variable may have come to have a small range.
fn one_case(context: Context, case: &Goal) -> Search<Solution> {
    match fewest(context, case) {
        Some(values) => in_turn(context, case, &values),
        None => written_out(context, case).or_else(|_| context.prove(case)),
    }
}

fn in_turn(context: Context, goal: &Goal, values: &Values) -> Search<Solution> {
    let (mut prover, name, k) = (Prover::new(context), values.name, Term::from(values.name));
    let duties = context.theory.duties(goal)?;
    let (whole, mut cases) = (duties.formula(), Vec::new());
    let mut lemmas = values.exhaust(&mut prover, &duties.hypothesis)?;
    for (value, broken) in &values.all {
        prover.check_time()?;
        let proved = match broken {
            Some(condition) => prover.axiom(Axiom::Evaluate(!condition.replace(name, value)))?,
            None => {
                let mut at = |formula: &Formula| formula.map_terms(&mut |x| fold(&mut prover, &x.replace(name, value)));
                let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts).map(|x| at(&x));
                let conditions = conditions.filter(|condition| !condition.free_variables().is_empty()).collect();
                let variables = goal.range.variables.iter().filter(|v| v.name != *name).cloned().collect();
                let case = Goal { claim: at(&goal.claim), range: Range { variables, conditions } };
                let solution = one_case(context, &case)?;
                cases.push(Block::section(
                    prose!["Case ", k.equals(value), ": ", &case.claim, "."],
                    solution.derivation,
                ));
                prover.import(&case, solution.proof)?
            }
        };
        let here = prover.prove(&whole.replace(name, value), &[proved])?;
        let equal = prover.congruence(&whole, name, value)?;
        lemmas.push(prover.conjoin(&k.equals(value).implies(whole.clone()), &[here, equal])?);
    }
    let all = prover.conjoin(&whole, &lemmas)?;

    let opening = match cases.len() {
        1 => prose![k, " has only one value."],
        count => prose![format!("Take the {count} values of "), k, " in turn."],
    };
    let rest = cases.split_off(cases.len().min(2));
    let mut derivation = [vec![Block::Paragraph(opening)], cases].concat();
    if !rest.is_empty() {
        derivation.extend([Block::Routine(rest), Block::Paragraph(prose!["The other cases go the same way."])]);
    }
    Ok(Solution { answer: Answer::Holds, proof: prover.write_up(&all), derivation })
}

/// `term` with its sums of numbers worked out, so that n^(3 + 1) reads n^4.
fn fold(prover: &mut Prover, term: &Term) -> Term {
    let adds_numbers = |parts: &[Term]| parts.iter().filter_map(Term::as_rational).count() > 1;
    match term {
        Term::Add(parts) if adds_numbers(parts) => prover.collect_brackets(term),
        _ => term.map_children(&mut |child| fold(prover, child)),
    }
}

/// A claim about a sum or product of fixed length, through the claim with its terms written out.
fn written_out(context: Context, goal: &Goal) -> Search<Solution> {
    let mut prover = Prover::new(context);
    let claim = goal.claim.map_terms(&mut |term| prover.write_out(term));
    let short = atoms(&claim).into_iter().find_map(|atom| {
        let Term::Series(series) = &atom else { return None };
        let length = prover.poly(&(&series.high - &series.low + 1)).ok()?.to_i64()?;
        let is_short = (0..=MAX_TERMS).contains(&length) && !goal.range.variables.is_empty();
        is_short.then(|| (series.clone(), length))
    });
    let (series, length) = short.ok_or_else(stuck)?;
    let (sum, (terms, equation)) = (Term::Series(series.clone()), expand(&mut prover, goal, &series, length)?);
    let with = |value: &Term| claim.map_terms(&mut |term| term.swap(&sum, value));
    let plain = Goal { claim: with(&terms), range: goal.range.clone() };
    let Solution { proof, derivation, .. } = written_out(context, &plain).or_else(|_| context.prove(&plain))?;
    let lemmas = [prover.import(&plain, proof)?, equation, prover.rewrite(&sum, &terms, with)?];
    let lemma = prover.prove(&context.theory.duties(goal)?.hypothesis.implies(claim), &lemmas)?;
    let opening = vec![
        Block::Paragraph(prose!["Write out the terms:"]),
        prover.display(&goal.range.formula(), &sum.equals(terms), &lemmas[1..2]),
    ];
    Ok(Solution {
        answer: Answer::Holds,
        proof: prover.finish(goal, &[lemma])?,
        derivation: [opening, derivation].concat(),
    })
}

/// The terms of the series, and the lemma that it equals them throughout the range.
fn expand(prover: &mut Prover, goal: &Goal, series: &Series, length: i64) -> Search<(Term, Lemma)> {
    let (given, sum) = (goal.range.formula(), Term::from(series.clone()));
    let (mut lemmas, mut tail, mut terms) = (Vec::new(), series.fold.unit(), Vec::new());
    for count in (0..=length).rev() {
        let last = prover.collect_brackets(&(&series.low + (count - 1)));
        let (partial, term) = (series.over(&series.low, &last), prover.collect_brackets(&series.at(&last)));
        let next = match count {
            0 => series.fold.unit(),
            _ => series.fold.join(series.over(&series.low, &last - 1), term.clone()),
        };
        lemmas.push(prover.axiom(Axiom::Unfold(partial.clone()))?);
        lemmas.push(prover.rewrite(&partial, &next, |x| sum.equals(series.fold.join(x.clone(), tail.clone())))?);
        if count > 0 {
            let poly = prover.poly(&term)?;
            terms.push(if poly.terms().len() <= 1 { prover.term(&poly) } else { term.clone() });
            tail = series.fold.join(term, tail);
        }
    }
    let terms = terms.into_iter().rev().tree_reduce(|a, b| series.fold.join(a, b)).unwrap_or(tail);
    let lemma = prover.prove(&given.implies(sum.equals(&terms)), &lemmas)?;
    Ok((terms, lemma))
}
