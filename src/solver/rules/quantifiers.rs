//! Takes quantifiers away: a witness that is known to exist gets a name, and what holds for all values is used at some.

use itertools::Itertools;

use super::{conclude, inapplicable};
use crate::kernel::{Answer, Axiom, Goal, Point, Theory};
use crate::logic::{
    Domain, Formula, Name, Names, Quantified, Quantifier, Range, Substitution, Term, Variable, fresh_name,
};
use crate::solver::matching::atoms;
use crate::solver::samples::{Sampler, Trial};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, Lemma, Prover, Search, Solution};

/// How many points are looked at for values that meet the premise of a `forall`, and how many of those are used.
const POINTS: usize = 400;
const MAX_INSTANCES: usize = 6;
/// Among how many values those are chosen, where the first ones say too little.
const CHOICES: usize = 100;
const SAMPLE_STEPS: u64 = 3_000_000;
/// How far a variable without bounds is followed, to see whether a claim is likely to fail.
const REACH: i64 = 24;

/// A quantified formula, as the assertion that it has a witness or that it has none.
enum Reading<'a> {
    Some(&'a Quantified),
    None(&'a Quantified),
}

fn read(formula: &Formula) -> Option<Reading<'_>> {
    match formula {
        Formula::Quantified(bound) if bound.quantifier == Quantifier::Exists => Some(Reading::Some(bound)),
        Formula::Quantified(bound) => Some(Reading::None(bound)),
        Formula::Not(inner) => Some(match read(inner)? {
            Reading::Some(bound) => Reading::None(bound),
            Reading::None(bound) => Reading::Some(bound),
        }),
        _ => None,
    }
}

/// The denial of a formula, with an implication taken apart.
pub(super) fn denial(formula: &Formula) -> Formula {
    match formula {
        Formula::Implies(premise, conclusion) => premise.and(denial(conclusion)),
        _ => !formula.clone(),
    }
}

/// What a witness does, apart from having a value.
pub(super) fn property(bound: &Quantified, value: &Term) -> Formula {
    if bound.quantifier == Quantifier::Exists { bound.at(value) } else { denial(&bound.at(value)) }
}

fn conditions(goal: &Goal) -> Vec<Formula> {
    goal.range.conditions.iter().flat_map(Formula::conjuncts).collect()
}

fn names(goal: &Goal) -> Names {
    goal.range.variables.iter().map(|variable| variable.name.clone()).collect()
}

/// A goal in which a witness has been given a name.
struct Named {
    bound: Quantified,
    name: Name,
    goal: Goal,
    /// What is supposed of it.
    holds: Vec<Formula>,
    /// Whether a condition promised it. Otherwise the claim is about all values.
    is_promised: bool,
}

fn named(theory: &Theory, goal: &Goal) -> Option<Named> {
    let (mut inner, mut conditions) = (goal.clone(), conditions(goal));
    let place = conditions.iter().position(|condition| matches!(read(condition), Some(Reading::Some(_))));
    let source = place.map_or_else(|| !goal.claim.clone(), |place| conditions.remove(place));
    let Some(Reading::Some(bound)) = read(&source) else { return None };
    let name = fresh_name(&bound.variable.name, &names(goal));
    let letter = Term::from(&name);
    let mut holds = property(bound, &letter).conjuncts();
    inner.range.variables.push(Variable { name: name.clone(), domain: bound.variable.domain });
    match (place, bound.quantifier) {
        (Some(_), _) => {}
        (None, Quantifier::Forall) => (inner.claim, holds) = (bound.at(&letter), Vec::new()),
        (None, Quantifier::Exists) => {
            // The other rules look for a claim, so the last property is denied, if it always has a value.
            let last = holds.pop_if(|last| theory.domain(last) == Ok(Formula::Truth(true)));
            inner.claim = last.map_or(Formula::Truth(false), |last| !last);
        }
    }
    inner.range.conditions = [conditions, holds.clone()].concat();
    Some(Named { bound: bound.clone(), name, goal: inner, holds, is_promised: place.is_some() })
}

/// "Take any integers x and y with ...", for a run of names.
fn introduction(run: &[Named]) -> Prose {
    let kinds = run.chunk_by(|a, b| a.bound.variable.domain == b.bound.variable.domain).map(|same| {
        let kind = match same[0].bound.variable.domain {
            Domain::Integer => "integer",
            Domain::Natural => "natural number",
            Domain::Real => "real number",
        };
        let letters = Prose::list(same.iter().map(|x| Term::from(&x.name)), "and");
        prose![kind, if same.len() > 1 { "s " } else { " " }, letters]
    });
    let holds = run.iter().flat_map(|x| &x.holds).filter(|x| !matches!(read(x), Some(Reading::Some(_))));
    let (kinds, holds) = (Prose::list(kinds, "and"), Prose::list(holds, "and"));
    match (run[0].is_promised, holds.0.is_empty()) {
        (true, _) => prose!["We know that ", holds, " for some ", kinds, "."],
        (false, true) => prose!["Take any ", kinds, "."],
        (false, false) => prose!["Take any ", kinds, " with ", holds, "."],
    }
}

/// Names the witnesses that the conditions give, and those that the claim denies.
pub(crate) fn name_witnesses(context: Context, goal: &Goal) -> Search<Solution> {
    let all =
        std::iter::successors(named(context.theory, goal), |last| named(context.theory, &last.goal)).collect_vec();
    let (plain, mut prover) = (&all.last().ok_or_else(inapplicable)?.goal, Prover::new(context));
    let (mut lemma, working) = prover.subgoal(plain)?;
    for (place, Named { bound, name, .. }) in all.iter().enumerate().rev() {
        let whole = context.theory.duties(place.checked_sub(1).map_or(goal, |outer| &all[outer].goal))?.formula();
        let witness = context.theory.witness(bound, &name.into())?;
        let lemmas = [prover.no_gaps(&all[place].goal.range, &witness), vec![lemma]].concat();
        let premise = prover.by_logic(&witness.implies(whole.clone()), &lemmas)?;
        let obtained = prover.obtain(bound, name, &whole, &premise)?;
        lemma = prover.by_logic(&whole, &[obtained])?;
    }
    let aim = match &plain.claim {
        Formula::Truth(_) => Some(prose!["We look for a contradiction."]),
        claim => (*claim != goal.claim).then(|| prose!["We show that ", claim, "."]),
    };
    let lead = all.chunk_by(|a, b| a.is_promised == b.is_promised).map(introduction).chain(aim);
    conclude(prover, goal, &[lemma], [vec![Block::Paragraph(Prose::joined(lead, " "))], working].concat())
}

/// The variables of a run of like quantifiers, and the body within them.
pub(in crate::solver) fn unrolled(bound: &Quantified, taken: &Names) -> (Vec<Variable>, Formula) {
    let name = fresh_name(&bound.variable.name, taken);
    let (variable, body) = (Variable { name: name.clone(), ..bound.variable }, bound.at(&name));
    let (guards, rest) = match (&body, bound.quantifier) {
        (Formula::Implies(guard, rest), Quantifier::Forall) => ((**guard).clone(), (**rest).clone()),
        (Formula::And(parts), Quantifier::Exists) if let [guards @ .., last] = &parts[..] => {
            (Formula::all(guards.to_vec()), last.clone())
        }
        _ => (Formula::Truth(true), body.clone()),
    };
    match &rest {
        Formula::Quantified(inner) if inner.quantifier == bound.quantifier => {
            let (others, core) = unrolled(inner, &(taken | &Names::from([name])));
            let whole = if bound.quantifier == Quantifier::Forall { guards.implies(core) } else { guards.and(core) };
            ([vec![variable], others].concat(), whole)
        }
        _ => (vec![variable], body),
    }
}

impl Prover<'_> {
    /// From lemmas that leave little but logic to do.
    pub fn by_logic(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        match self.with(Effort::OPAQUE, |prover| prover.briefly(formula, lemmas))? {
            Some(lemma) => Ok(lemma),
            None => self.prove(formula, lemmas),
        }
    }

    /// Under a quantifier, a sum is defined if it has no gaps, which another sum counts. These lemmas say that it has none.
    pub fn no_gaps(&mut self, range: &Range, formula: &Formula) -> Vec<Lemma> {
        let is_gap = |x: &Term| matches!(x, Term::If(choice) if choice.then.is_zero() && choice.otherwise == 1.into());
        let counts = atoms(formula).into_iter().filter(|x| matches!(x, Term::Series(series) if is_gap(&series.body)));
        let goals = counts.map(|count| Goal { claim: count.equals(0), range: range.clone() });
        goals.filter_map(|goal| Some(self.subgoal(&goal).ok()?.0)).collect()
    }

    /// The witness axioms for a run of like quantifiers, at these values.
    pub fn witnesses(&mut self, bound: &Quantified, values: &[Term]) -> Search<Vec<Lemma>> {
        let Some((first, others)) = values.split_first() else { return Ok(Vec::new()) };
        let (body, mut lemmas) = (bound.at(first), vec![self.witness(bound, first)?]);
        if let Some(Formula::Quantified(inner)) = body.literals().last() {
            lemmas.extend(self.witnesses(inner, others)?);
        }
        Ok(lemmas)
    }
}

/// The first values at which a body says something: those that meet its premise, as far as that has no other letter.
fn first_values(context: Context, variables: &[Variable], denied: &Formula, count: usize) -> Vec<Vec<Term>> {
    let own: Names = variables.iter().map(|variable| variable.name.clone()).collect();
    let conditions = denied.conjuncts().into_iter().filter(|part| part.free_variables().is_subset(&own));
    let range = Range { variables: variables.to_vec(), conditions: conditions.collect() };
    let mut sampler = Sampler::new(context.theory, &range, SAMPLE_STEPS);
    let points = sampler.sweep(&Formula::Truth(true), POINTS).filter(|(_, trial)| *trial == Trial::Holds);
    let values = |(point, _): (Point, _)| variables.iter().map(|variable| Term::from(&point[&variable.name])).collect();
    points.take(count).map(values).collect()
}

/// Few values that rule out every small point at which the claim fails, where the first values would not.
fn telling_values(context: Context, goal: &Goal, bound: &Quantified) -> Option<Vec<Vec<Term>>> {
    let (variables, body) = unrolled(bound, &names(goal));
    let denied = if bound.quantifier == Quantifier::Forall { denial(&body) } else { body };
    let plain = conditions(goal).into_iter().filter(|condition| !condition.has_quantifier());
    let range = Range { conditions: plain.collect(), ..goal.range.clone() };
    let mut sampler = Sampler::new(context.theory, &range, SAMPLE_STEPS);
    let failures = sampler.sweep(&goal.claim, POINTS).filter(|(_, trial)| *trial == Trial::Fails);
    let (mut open, mut evaluator) =
        (failures.map(|(point, _)| point).collect_vec(), context.evaluator(4 * SAMPLE_STEPS));
    let mut left = |values: &Vec<Term>, open: &[Point]| {
        let there = denied.substitute(&variables.iter().map(|x| x.name.clone()).zip(values.iter().cloned()).collect());
        open.iter().filter(|point| evaluator.holds(&there, point) == Ok(false)).cloned().collect_vec()
    };
    let (all, mut chosen) = (first_values(context, &variables, &denied, CHOICES), Vec::new());
    all.iter().take(MAX_INSTANCES).fold(open.clone(), |open, values| left(values, &open)).first()?;
    while !open.is_empty() {
        let (values, rest) =
            all.iter().map(|values| (values, left(values, &open))).min_by_key(|(_, rest)| rest.len())?;
        (rest.len() < open.len() && chosen.len() < MAX_INSTANCES).then_some(())?;
        chosen.push(values.clone());
        open = rest;
    }
    Some(chosen)
}

/// Values for the variables that occur in the rest of the goal: its own variables, and the arguments of its atoms.
fn own_values(prover: &mut Prover, goal: &Goal, variables: &[Variable], body: &Formula) -> Search<Vec<Vec<Term>>> {
    let rest = Formula::all(conditions(goal).into_iter().chain([goal.claim.clone()]).filter(|x| !x.has_quantifier()));
    let own: Names = variables.iter().map(|variable| variable.name.clone()).collect();
    let complete =
        |with: Substitution| variables.iter().map(|x| with.get(&x.name).cloned()).collect::<Option<Vec<_>>>();
    let matched = prover.instances_at(body, own, &atoms(&rest))?.into_iter().filter_map(complete);
    let letters = variables.iter().map(|_| names(goal).into_iter().map(Term::Variable).collect_vec());
    Ok(matched.chain(letters.multi_cartesian_product()).unique().take(2 * MAX_INSTANCES).collect())
}

/// Instances of the conditions that hold for all values, with the goal that has them in place of those conditions.
struct Instances {
    goal: Goal,
    lemmas: Vec<Lemma>,
    working: Derivation,
}

/// The formula with its numbers worked out, and lemmas that it says the same.
fn worked_out(prover: &mut Prover, mut formula: Formula, lemmas: &mut Vec<Lemma>) -> Search<Formula> {
    for atom in atoms(&formula).iter().filter(|atom| matches!(atom, Term::Series(_) | Term::Apply(_))) {
        if let (Some(value), Some(lemma)) = (prover.value(atom), prover.evaluate(atom)?) {
            let with = |value: &Term| formula.map_terms(&mut |term| term.swap(atom, value));
            lemmas.extend([lemma, prover.rewrite(atom, &value, with)?]);
            formula = with(&value);
        }
    }
    if let Formula::Iff(a, b) = &formula.clone()
        && let Some((side, other, truth)) =
            [(a, b), (b, a)].into_iter().find_map(|(x, y)| Some((x, y, prover.truth(x)?)))
    {
        let signed = |part: &Formula| if truth { part.clone() } else { !part.clone() };
        lemmas.push(prover.axiom(Axiom::Evaluate(signed(side)))?);
        formula = signed(other);
    }
    let tidy = formula.map_terms(&mut |term| match prover.poly(term).ok().and_then(|poly| poly.as_constant()) {
        Some(value) if term.free_variables().is_empty() => (&value).into(),
        _ => crate::solver::tidy::plain(&prover.collect_brackets(term)),
    });
    Ok(if prover.normaliser.prop(&tidy)? == prover.normaliser.prop(&formula)? { tidy } else { formula })
}

/// The values at which a condition is used.
enum Places {
    First(usize),
    /// The goal's own terms.
    Own,
    These(Vec<Vec<Term>>),
}

fn instances(prover: &mut Prover, goal: &Goal, choice: &Places) -> Search<Instances> {
    let (mut kept, mut lemmas, mut working) = (Vec::new(), Vec::new(), Vec::new());
    for condition in conditions(goal) {
        let Some(Reading::None(bound)) = read(&condition) else {
            kept.push(condition);
            continue;
        };
        let (variables, body) = unrolled(bound, &names(goal));
        let is_forall = bound.quantifier == Quantifier::Forall;
        let all = match choice {
            Places::First(count) => {
                let denied = if is_forall { denial(&body) } else { body.clone() };
                first_values(prover.context, &variables, &denied, *count)
            }
            Places::Own => own_values(prover, goal, &variables, &body)?,
            Places::These(values) => values.clone(),
        };
        let (start, mut places) = (working.len(), Vec::new());
        for values in all {
            let with: Substitution = variables.iter().map(|x| x.name.clone()).zip(values.iter().cloned()).collect();
            let kinds = Formula::all(variables.iter().map(Variable::formula));
            let (premises, claim) = match &body {
                Formula::Implies(premise, claim) if is_forall => (kinds.and((**premise).clone()), (**claim).clone()),
                _ if is_forall => (kinds, body.clone()),
                _ => (kinds, !prover.context.theory.guarded(&body)?),
            };
            let mut open = Vec::new();
            for premise in premises.substitute(&with).conjuncts() {
                match prover.briefly(&goal.range.formula().implies(premise.clone()), &[])? {
                    Some(lemma) => lemmas.push(lemma),
                    None => open.push(premise),
                }
            }
            let instance = worked_out(prover, Formula::all(open).implies(claim.substitute(&with)), &mut lemmas)?;
            let at =
                Prose::list(variables.iter().zip(&values).map(|(x, value)| Term::from(&x.name).equals(value)), "and");
            lemmas.extend(prover.witnesses(bound, &values)?);
            if prover.truth(&instance) != Some(true) && !kept.contains(&instance) {
                working.push(Block::Paragraph(prose!["At ", at.clone(), " the hypothesis says that ", &instance, "."]));
                places.push(prose!["at ", at]);
                kept.push(instance);
            }
        }
        if let (Formula::Implies(premise, _), true) =
            (&body, is_forall && matches!(choice, Places::First(_)) && !places.is_empty())
        {
            let is_own =
                |part: &Formula| part.free_variables().iter().all(|x| variables.iter().any(|own| own.name == *x));
            let met = Formula::all(premise.conjuncts().into_iter().filter(is_own));
            if met.contains(|x| !matches!(x, Term::Variable(_)) && !x.free_variables().is_empty()) {
                let found =
                    prose!["Trying small values in turn, we find that ", met, " ", Prose::list(places, "and"), "."];
                working.insert(start, Block::Paragraph(found));
            }
        }
    }
    let range = Range { conditions: kept, ..goal.range.clone() };
    Ok(Instances { goal: Goal { claim: goal.claim.clone(), range }, lemmas, working })
}

/// Uses the conditions that hold for all values at ever more of them.
pub(crate) fn instantiate(context: Context, goal: &Goal) -> Search<Solution> {
    let conditions = conditions(goal);
    let general =
        conditions.iter().filter_map(|x| if let Reading::None(bound) = read(x)? { Some(bound) } else { None });
    let telling = match general.collect_vec()[..] {
        [] => return Err(inapplicable()),
        [only] => telling_values(context, goal, only).map(Places::These),
        _ => None,
    };
    let attempt = |places| {
        let mut prover = Prover::new(context);
        let Instances { goal: plain, mut lemmas, working } = instances(&mut prover, goal, &places)?;
        let (lemma, rest) = prover.subgoal(&plain)?;
        lemmas.push(lemma);
        conclude(prover, goal, &lemmas, [working, rest].concat())
    };
    let (few, more) = ([1, 2, 3].map(Places::First), [4, MAX_INSTANCES].map(Places::First));
    itertools::chain!(telling, few, [Places::Own], more)
        .find_map(|places| context.lend(context.steps / 4, |_| attempt(places)).ok())
        .ok_or_else(inapplicable)
}

/// The formula with each quantifier over whole numbers held within `REACH` of the free variables, which can be evaluated.
pub(crate) fn within_reach(formula: &Formula) -> Formula {
    let sizes =
        formula.free_variables().into_iter().map(|x| Term::call(crate::logic::Builtin::Abs, [Term::Variable(x)]));
    bounded(formula, &(Term::add_all(sizes) + REACH))
}

fn bounded(formula: &Formula, reach: &Term) -> Formula {
    formula.map_literals(&mut |literal| match literal {
        Formula::Quantified(bound) if !reach.mentions(&bound.variable.name) => {
            let within = Formula::In { value: (&bound.variable.name).into(), low: -reach.clone(), high: reach.clone() };
            let body = bounded(&bound.body, reach);
            bound.over(if bound.quantifier == Quantifier::Exists { within.and(body) } else { within.implies(body) })
        }
        _ => literal.clone(),
    })
}

/// A point where the claim seems to fail, with a proof that it does.
pub(crate) fn refute(context: Context, goal: &Goal) -> Search<Solution> {
    let range = Range { conditions: goal.range.conditions.iter().map(within_reach).collect(), ..goal.range.clone() };
    let (mut sampler, likely) = (Sampler::new(context.theory, &range, 4 * SAMPLE_STEPS), within_reach(&goal.claim));
    let mut points = sampler.sweep(&likely, POINTS).filter(|(_, trial)| *trial == Trial::Fails).map(|(point, _)| point);
    let points = match range.variables.is_empty() {
        true => vec![Point::new()],
        false => points.by_ref().take(MAX_INSTANCES).collect(),
    };
    for point in points {
        let at: Substitution = point.iter().map(|(name, value)| (name.clone(), value.into())).collect();
        let (negation, mut prover) = (context.theory.negation(goal, &at)?, Prover::new(context));
        let parts = negation.claim.conjuncts().into_iter().filter(Formula::has_quantifier).collect_vec();
        let proved = parts.iter().map(|part| prover.subgoal(&negation.with_claim(part.clone())));
        let Ok(proved) = context.lend(context.steps / 8, |_| proved.collect::<Search<Vec<_>>>()) else { continue };
        let (lemmas, working): (Vec<_>, Vec<_>) = proved.into_iter().unzip();
        let place = Prose::list(at.iter().map(|(name, value)| Term::from(name).equals(value)), "and");
        let lead =
            if at.is_empty() { prose!["The claim is false."] } else { prose!["The claim fails at ", place, "."] };
        let derivation = [vec![Block::Paragraph(lead)], working.concat()].concat();
        if let Ok(solution) = conclude(prover, &negation, &lemmas, derivation) {
            return Ok(Solution { answer: Answer::Fails { at, suggestions: Vec::new() }, ..solution });
        }
    }
    Err(inapplicable())
}

/// The formula that a claim asserts to have a witness.
pub(super) fn wanted(claim: &Formula) -> Option<&Quantified> {
    if let Some(Reading::Some(bound)) = read(claim) { Some(bound) } else { None }
}

/// The goal with what its conditions say in place of their quantifiers: names for witnesses, and some instances.
pub(crate) fn relaxed(context: Context, goal: &Goal) -> Search<Goal> {
    let mut goal = goal.clone();
    while let Some(next) = named(context.theory, &goal) {
        goal = next.goal;
    }
    let mut goal = instances(&mut Prover::new(context), &goal, &Places::First(MAX_INSTANCES))?.goal;
    goal.range.conditions.retain(|condition| !condition.has_quantifier());
    Ok(goal)
}
