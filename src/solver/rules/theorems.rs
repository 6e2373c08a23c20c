//! Cites a theorem of the library, or an earlier statement, at the values where its shape fits the goal.

use itertools::Itertools;

use super::quantifiers::unrolled;
use super::{conclude, inapplicable};
use crate::algebra::Ordered;
use crate::kernel::{self, Answer, Axiom, Goal};
use crate::logic::{Formula, Name, Names, Quantified, Range, Relation, Term};
use crate::solver::library::{self, Theorem};
use crate::solver::matching::atoms;
use crate::solver::pattern::{Closeness, Fit, Pattern};
use crate::solver::series::plus_first;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Context, Effort, Lemma, Phase, Prover, Search, Solution, is_number_theory, unless_stuck};

/// How many of the latest statements are looked at.
const LATEST: usize = 60;
/// How many instances are tried, or used together.
const MAX_INSTANCES: usize = 6;
/// What the claim may cost once the instances are given.
const STEPS: u64 = 10_000_000;

#[derive(Clone, Copy)]
enum Source {
    /// An `exists` among the hypotheses.
    Given,
    Earlier(usize),
    /// A fact of the kernel that defines a function by a sum, which the search does not unfold by itself.
    Definition(&'static str),
    Library(&'static Theorem),
}

struct Instance {
    source: Source,
    fit: Fit,
    conditions: Formula,
    claim: Formula,
}

/// What an earlier statement says of the size of some letters, with the lemma that the hypotheses imply it.
pub(crate) struct Bound {
    pub claim: Formula,
    pub lemma: Lemma,
    pub working: Derivation,
}

/// Whether it compares a letter with a number, or has it divide one.
fn is_bound(literal: &Formula) -> bool {
    match literal {
        Formula::Compare(Term::Variable(_), _, x)
        | Formula::Compare(x, _, Term::Variable(_))
        | Formula::Divides(Term::Variable(_), x) => x.free_variables().is_empty(),
        _ => matches!(literal, Formula::In { value: Term::Variable(_), .. }),
    }
}

fn pattern(statement: &Formula) -> Pattern {
    let (mut conditions, mut claim) = (Vec::new(), statement);
    while let Formula::Implies(premise, conclusion) = claim {
        conditions.push((**premise).clone());
        claim = conclusion;
    }
    Pattern { variables: statement.free_variables(), conditions: Formula::all(conditions), claim: claim.clone() }
}

fn sources(context: Context, given: &Formula, claim: &Formula, has_library: bool) -> Search<Vec<(Source, Pattern)>> {
    let Context { theory, statement, .. } = context;
    let fixed = |claim| Pattern { variables: Names::new(), conditions: Formula::Truth(true), claim };
    let quantified = given.conjuncts().into_iter().filter(|part| matches!(part, Formula::Quantified(_)));
    let mut sources = quantified.map(|claim| (Source::Given, fixed(claim))).collect_vec();
    for place in (0..statement).rev().take(LATEST) {
        let theorem = theory.theorem(place).filter(|theorem| theory.may_cite(theorem, statement));
        sources.extend(theorem.and_then(|theorem| theorem.lemma()).map(|x| (Source::Earlier(place), pattern(x))));
    }
    let has_bernoulli = library::has_bernoulli(claim);
    if has_bernoulli {
        let definitions = ["bernoulli", "faulhaber"].into_iter().filter_map(kernel::fact);
        sources.extend(definitions.map(|fact| (Source::Definition(fact.name), pattern(fact.formula()))));
    }
    let on_power_sums = (has_library && has_bernoulli).then(|| library::on_power_sums(context)).into_iter().flatten();
    for theorem in on_power_sums.chain(has_library.then(|| library::on_offer(context)).into_iter().flatten()) {
        let own = pattern(&theory.duties(&theorem.goal)?.hypothesis.implies(theorem.goal.claim.clone()));
        if sources.iter().all(|(_, other)| (&other.claim, &other.conditions) != (&own.claim, &own.conditions)) {
            sources.push((Source::Library(theorem), own));
        }
    }
    Ok(sources)
}

/// The instances that say something new, the closest first.
fn instances(prover: &mut Prover, given: &Formula, claim: &Formula, has_library: bool) -> Search<Vec<Instance>> {
    let known: Vec<_> = given.conjuncts().iter().map(|part| prover.normaliser.prop(part)).try_collect()?;
    let has_sum = |formula: &Formula| formula.contains(|x| matches!(x, Term::Series(_)));
    let is_case = |part: &Formula| matches!(part, Formula::Implies(..)) && has_sum(part);
    let mut found = Vec::new();
    for (source, pattern) in sources(prover.context, given, claim, has_library)? {
        // A claim with no sum may fit the condition of a case about one, which is no reason for it.
        if !has_sum(claim) && !has_sum(given) && pattern.claim.conjuncts().iter().all(is_case) {
            continue;
        }
        for fit in prover.fits(&pattern, given, claim)? {
            let [conditions, claim] = [&pattern.conditions, &pattern.claim].map(|x| x.substitute(&fit.with));
            if matches!(source, Source::Given) || !known.contains(&prover.normaliser.prop(&claim)?) {
                found.push(Instance { source, fit, conditions, claim });
            }
        }
    }
    Ok(found.into_iter().ordered_by(|instance| instance.fit.closeness).collect())
}

/// The quantifiers of a run, each within the last at the given names, with what makes that name a witness.
fn layers(prover: &Prover, formula: &Formula, names: &[Name]) -> Search<Vec<(Quantified, Formula)>> {
    let (mut inner, mut layers) = (formula.clone(), Vec::new());
    for name in names {
        let Some(Formula::Quantified(bound)) = inner.conjuncts().pop() else { return Err(inapplicable()) };
        layers.push(((*bound).clone(), prover.context.theory.witness(&bound, &name.into())?));
        inner = bound.at(name);
    }
    Ok(layers)
}

impl Instance {
    /// That `given` implies the instance's claim, from the lemma that it implies its conditions.
    fn cite(&self, prover: &mut Prover, given: &Formula, met: Lemma) -> Search<Lemma> {
        let mut lemmas = vec![met];
        match self.source {
            Source::Given => {}
            Source::Definition(name) => {
                lemmas.push(prover.axiom(Axiom::Fact { name: name.into(), with: self.fit.with.clone() })?);
            }
            Source::Library(theorem) => lemmas.push(prover.cite(theorem, &self.fit.with)?),
            Source::Earlier(place) => {
                let general = prover.axiom(Axiom::Earlier(place))?;
                lemmas.push(prover.instance(&general, &self.fit.with)?);
            }
        }
        prover.by_logic(&given.implies(self.claim.clone()), &lemmas)
    }

    /// That `claim` follows from `given` and the instance.
    fn gives(&self, prover: &mut Prover, given: &Formula, claim: &Formula) -> Search<(Lemma, Derivation)> {
        let (known, names) = (given.and(self.claim.clone()), &self.fit.witnesses);
        // Sums that differ only in the name of their index are one unknown to logic.
        if names.is_empty()
            && self.fit.closeness != Closeness::Same
            && claim.contains(|x| matches!(x, Term::Series(_)))
            && let Some(lemma) =
                prover.with(Effort::OPAQUE, |prover| prover.briefly(&known.implies(claim.clone()), &[]))?
        {
            return Ok((lemma, Vec::new()));
        }
        let phase = (self.fit.closeness <= Closeness::Alike || !names.is_empty()).then_some(Phase::Decide);
        let (Formula::Quantified(bound), false) = (claim, names.is_empty()) else {
            return prover.meets(&known, claim, phase);
        };
        let (variables, _) = unrolled(bound, &given.and(claim.clone()).free_variables());
        let wanted = variables.into_iter().map(|variable| variable.name).collect_vec();
        let (have, need) = (layers(prover, &self.claim, names)?, layers(prover, claim, &wanted)?);
        let under = |count: usize| known.and(Formula::all(have[..count].iter().map(|(_, holds)| holds.clone())));
        let parts = need.iter().flat_map(|(_, holds)| holds.conjuncts()).filter(|part| !part.has_quantifier());
        let (met, working) = prover.meets(&under(have.len()), &Formula::all(parts), phase)?;
        let lemmas = [prover.witnesses(bound, &wanted.iter().map(Term::from).collect_vec())?, vec![met]].concat();
        let mut lemma = prover.by_logic(&under(have.len()).implies(claim.clone()), &lemmas)?;
        for (count, (bound, _)) in have.iter().enumerate().rev() {
            let conclusion = under(count).implies(claim.clone());
            let obtained = prover.obtain(bound, &names[count], &conclusion, &lemma)?;
            lemma = prover.by_logic(&conclusion, &[obtained])?;
        }
        Ok((lemma, working))
    }

    /// The library's theorem, if the instance only renames its letters.
    fn restates(&self) -> Option<&'static Theorem> {
        let Source::Library(theorem) = self.source else { return None };
        let is_renaming =
            self.fit.with.values().all_unique() && self.fit.with.values().all(|x| matches!(x, Term::Variable(_)));
        is_renaming.then_some(theorem)
    }

    fn sentence(&self, prover: &mut Prover, given: &Formula, lemma: &Lemma) -> Derivation {
        let name = match self.source {
            Source::Given => prose!["the hypothesis"],
            Source::Definition(_) => prose!["the definition"],
            Source::Earlier(place) => prover.citation(place),
            Source::Library(theorem) => prose![theorem.title()],
        };
        let mut tidy = |formula: &Formula| formula.map_terms(&mut |term| plain(&prover.collect_brackets(term)));
        let (reasons, claim) = (self.conditions.conjuncts().into_iter().filter(is_number_theory), tidy(&self.claim));
        // An implication here says that a condition is defined.
        let reasons =
            reasons.filter(|x| !matches!(x, Formula::Is(_, crate::logic::Property::Integer) | Formula::Implies(..)));
        let reasons = Prose::list(reasons.map(|reason| tidy(&reason)), "and");
        let lead = if reasons.0.is_empty() {
            prose!["By ", name, ","]
        } else {
            prose!["Since ", reasons, ", ", name, " gives"]
        };
        vec![Block::Paragraph(lead), prover.display(given, &claim, std::slice::from_ref(lemma))]
    }
}

impl Prover<'_> {
    /// That `given` implies `claim`, if that is an instance of a theorem whose conditions are plain to see.
    pub fn as_instance(&mut self, given: &Formula, claim: &Formula, has_library: bool) -> Search<Option<Lemma>> {
        for instance in instances(self, given, claim, has_library)? {
            if instance.fit.closeness == Closeness::Same
                && let Some((met, _)) = unless_stuck(self.meets(given, &instance.conditions, None))?
            {
                return instance.cite(self, given, met).map(Some);
            }
        }
        Ok(None)
    }

    /// What earlier statements about the letters of `given` say of their size, where `given` meets their conditions.
    pub fn earlier_bounds(&mut self, given: &Formula) -> Search<Vec<Bound>> {
        let (letters, mut bounds) = (given.free_variables(), Vec::new());
        for (source, Pattern { variables, conditions, claim }) in
            sources(self.context, given, &Formula::Truth(true), false)?
        {
            let is_renamed = variables.len() == 1 && letters.len() == 1;
            if (is_renamed || variables == letters) && claim.literals().into_iter().all(is_bound) {
                let with = variables.into_iter().zip(letters.iter().map(Term::from)).collect();
                let [conditions, claim] = [conditions, claim].map(|x| x.substitute(&with));
                let Some((met, _)) = unless_stuck(self.meets(given, &conditions, None))? else { continue };
                let fit = Fit { with, closeness: Closeness::Same, witnesses: Vec::new() };
                let instance = Instance { source, fit, conditions, claim };
                let lemma = instance.cite(self, given, met)?;
                bounds.push(Bound { working: instance.sentence(self, given, &lemma), claim: instance.claim, lemma });
            }
        }
        Ok(bounds)
    }

    /// That `given` implies `claim`, by one instance of a theorem and a small step.
    pub fn by_theorem(&mut self, given: &Formula, claim: &Formula, has_library: bool) -> Search<(Lemma, Derivation)> {
        let (instance, [cited, follows], [before, after]) = self.one_instance(given, claim, has_library)?;
        let lemma = self.by_logic(&given.implies(claim.clone()), &[cited.clone(), follows])?;
        let working = self.working(|prover| {
            let mut rest = after;
            // To cite the very theorem that is asked for would beg the question.
            let is_asked = instance.fit.closeness <= Closeness::Alike && prover.context.is_whole_statement();
            let told = instance.restates().filter(|_| is_asked);
            if instance.fit.closeness != Closeness::Same || told.is_some() {
                rest.push(Block::Paragraph(prose![
                    "So ",
                    prover.line(given, claim, std::slice::from_ref(&lemma))?,
                    "."
                ]));
            }
            let own = match told {
                Some(theorem) => theorem.working(prover, &instance.fit.with)?,
                None => instance.sentence(prover, given, &cited),
            };
            Ok([before, own, rest].concat())
        });
        Ok((lemma, working))
    }

    /// The instance, the lemmas that it holds and that it gives the claim, and the working before and after it.
    fn one_instance(
        &mut self,
        given: &Formula,
        claim: &Formula,
        has_library: bool,
    ) -> Search<(Instance, [Lemma; 2], [Derivation; 2])> {
        let present = atoms(&given.and(claim.clone()));
        let is_near = |instance: &Instance| match instance.fit.closeness {
            Closeness::Same | Closeness::Alike => true,
            Closeness::Shared => {
                !instance.fit.witnesses.is_empty() || atoms(&instance.claim).len() <= present.len() + 1
            }
            Closeness::Akin => !instance.fit.witnesses.is_empty(),
        };
        for instance in instances(self, given, claim, has_library)?.into_iter().filter(is_near).take(MAX_INSTANCES) {
            let met = self.meets(given, &instance.conditions, Some(Phase::Decide));
            let Some((met, before)) = unless_stuck(met)? else { continue };
            let Some((follows, after)) = unless_stuck(instance.gives(self, given, claim))? else { continue };
            let cited = instance.cite(self, given, met)?;
            return Ok((instance, [cited, follows], [before, after]));
        }
        Err(inapplicable())
    }
}

fn hypothesis(context: Context, goal: &Goal) -> Search<Formula> {
    let whole = goal.claim.and(goal.range.formula());
    (goal.claim.has_quantifier() || is_number_theory(&whole) || library::has_bernoulli(&goal.claim))
        .then_some(())
        .ok_or_else(inapplicable)?;
    Ok(context.theory.duties(goal)?.hypothesis)
}

/// A claim that is a theorem, or next to one.
pub(crate) fn cite(context: Context, goal: &Goal) -> Search<Solution> {
    let (given, mut prover) = (hypothesis(context, goal)?, Prover::new(context));
    let (lemma, working) = prover.by_theorem(&given, &goal.claim, true)?;
    conclude(prover, goal, &[lemma], working)
}

/// A sum of powers whose exponent is a letter, by the form of Bernoulli's formula that has its bounds.
pub(crate) fn power_sum(context: Context, term: &Term, range: &Range) -> Search<Solution> {
    let Term::Series(series) = term else { return Err(inapplicable()) };
    let Term::Pow(base, exponent) = &series.body else { return Err(inapplicable()) };
    if **base != Term::from(&series.index) || exponent.free_variables().is_empty() {
        return Err(inapplicable());
    }
    let (mut prover, mut forms) = (Prover::new(context), Vec::new());
    for theorem in library::on_power_sums(context) {
        let Formula::Compare(sum @ Term::Series(_), Relation::Eq, form) = &theorem.goal.claim else { continue };
        for fit in prover.fits(&pattern(&sum.integer()), &range.formula(), &term.integer())? {
            let is_shifted = fit.with.values().any(|value| !matches!(value, Term::Variable(_)));
            forms.push((is_shifted, plus_first(&plain(&prover.collect_brackets(&form.substitute(&fit.with))))));
        }
    }
    let forms = forms.into_iter().filter(|(_, form)| kernel::is_formula_for(term, form));
    for (_, form) in forms.ordered_by(|(is_shifted, _)| *is_shifted) {
        let goal = Goal { claim: term.equals(&form), range: range.clone() };
        if let Some(solution) = unless_stuck(cite(context, &goal))? {
            return Ok(Solution { answer: Answer::Equals(form), ..solution });
        }
    }
    Err(inapplicable())
}

/// A claim that the other rules can show once the theorems on its atoms are given.
pub(crate) fn as_lemmas(context: Context, goal: &Goal) -> Search<Solution> {
    let (given, mut prover) = (hypothesis(context, goal)?, Prover::new(context));
    let all = instances(&mut prover, &given, &goal.claim, true)?.into_iter().filter(|x| x.fit.witnesses.is_empty());
    let mut usable = Vec::new();
    for instance in all.unique_by(|instance| instance.claim.clone()).take(MAX_INSTANCES) {
        let met = unless_stuck(prover.meets(&given, &instance.conditions, Some(Phase::Decide)))?;
        usable.extend(met.map(|met| (instance, met)));
    }
    let together = (usable.len() > 1).then_some(&usable[..]);
    for chosen in usable.chunks(1).take(2).chain(together) {
        let known = given.and(Formula::all(chosen.iter().map(|(instance, _)| instance.claim.clone())));
        let Ok((lemma, rest)) = context.lend(STEPS, |_| prover.solve(&known, &goal.claim, Phase::Decide)) else {
            continue;
        };
        let (mut lemmas, mut working) = (vec![lemma], Vec::new());
        for (instance, (met, before)) in chosen {
            let cited = instance.cite(&mut prover, &given, met.clone())?;
            working.extend([before.clone(), instance.sentence(&mut prover, &given, &cited)].concat());
            lemmas.push(cited);
        }
        return conclude(prover, goal, &lemmas, [working, rest].concat());
    }
    Err(inapplicable())
}
