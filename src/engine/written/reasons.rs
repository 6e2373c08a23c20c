//! What a link refers to: the sides of the claim, the claim's sums, and the statement that its reason names.

use itertools::Itertools;

use super::routine::{BRIEF, GLANCE, Support, Task};
use super::{Checked, Checker, Scope, misfit};
use crate::kernel::Axiom;
use crate::logic::{Content, Formula, Place, Reason, SIDES, Series, Substitution, Term};
use crate::solver::working::{Prose, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search, unless_stuck};

/// How many instances of a named statement are tried.
const MAX_INSTANCES: usize = 40;

impl Checker<'_> {
    /// The link with the sides of the claim written out, and with its sums indexed as the claim's are.
    pub(super) fn spelt_out(&mut self, scope: &Scope, place: Place, written: &Formula) -> Checked<Formula> {
        let mut link = written.clone();
        if SIDES.iter().any(|side| link.mentions(side)) {
            let Some(Formula::Compare(left, _, right) | Formula::Congruent { left, right, .. }) = &scope.target else {
                let message = "what this block must show has no left and right side";
                return Err(misfit(place, message, "no such side", "write the term itself"));
            };
            link = link.substitute(&[(SIDES[0].into(), left.clone()), (SIDES[1].into(), right.clone())].into());
        }
        let mut models = Vec::new();
        for formula in scope.target.iter().chain(self.hypothesis.as_ref().map(|hypothesis| &hypothesis.claim)) {
            formula.walk(&mut |term| models.extend(if let Term::Series(x) = term { Some(&**x) } else { None }));
        }
        Ok(link.map_terms(&mut |term| aligned(&mut self.prover, term, &models)))
    }

    /// The latest statement whose label is a word of the reason.
    pub(super) fn statement_named(&self, reason: &Reason) -> Option<usize> {
        let (Reason::Words(words), context) = (reason, self.context()) else { return None };
        let is_named = |label: &str| words.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == label);
        (0..context.statement).rfind(|&place| {
            let content = &context.theory.problem.statements[place].content;
            matches!(content, Ok(Content::Prove { label: Some(label), .. }) if is_named(label))
                && context.theory.theorem(place).is_some_and(|x| context.theory.may_cite(x, context.statement))
        })
    }
}

/// What stands beside a link.
pub(super) fn printed(written: Option<&Reason>, support: Option<Support>) -> Prose {
    match (written, support) {
        (Some(Reason::Words(words)), _) => prose![format!("by {words}")],
        (Some(Reason::Hypothesis), _) | (_, Some(Support::Hypotheses)) => prose!["by the induction hypothesis"],
        _ => Prose::default(),
    }
}

/// Dots may be read as `sum(2i + 1, i = 0..n)` where the claim has `sum(2i - 1, i = 1..n)`, with the same terms.
fn aligned(prover: &mut Prover, term: &Term, models: &[&Series]) -> Term {
    let Term::Series(own) = term else { return term.map_children(&mut |child| aligned(prover, child, models)) };
    let moved = |model: &&Series| {
        let shift = prover.poly(&(&model.low - &own.low)).ok()?.to_i64().filter(|&shift| shift != 0)?;
        let index =
            Term::from(&crate::logic::fresh_name("i", &term.equals(Term::from((*model).clone())).free_variables()));
        let is_same =
            model.fold == own.fold && prover.poly(&(model.at(&index + shift) - own.at(&index))).ok()?.is_zero();
        Some(model.over(&model.low, prover.expanded(&(&own.high + shift)).ok()?)).filter(|_| is_same)
    };
    models.iter().find_map(moved).unwrap_or_else(|| term.clone())
}

/// The link from one instance of an earlier statement, at the letters and brackets of the link.
pub(super) fn by_statement(prover: &mut Prover, place: usize, task: &Task) -> Search<(Lemma, Support)> {
    let general = prover.axiom(Axiom::Earlier(place))?;
    let (letters, atoms) = (general.formula.free_variables(), crate::solver::matching::atoms(task.claim));
    let mut values = task.claim.free_variables().iter().map(Term::from).collect_vec();
    task.claim.walk(&mut |part| {
        let own = part.free_variables();
        values.extend((!own.is_empty() && own.is_subset(&task.claim.free_variables())).then(|| part.clone()));
    });
    let mut instances = prover.instances_at(&general.formula, letters.clone(), &atoms)?;
    let values = values.into_iter().unique().collect_vec();
    // The first values are the likeliest, so all their combinations come before any of a later one.
    let tuples = (1..=values.len()).flat_map(|count| values[..count].iter().cloned().permutations(letters.len()));
    let tuples = tuples.take(20 * MAX_INSTANCES).unique();
    instances.extend(tuples.map(|tuple| letters.iter().cloned().zip(tuple).collect::<Substitution>()));
    let known = task.given.and(Formula::all(task.results.clone()));
    let statement = known.implies(task.claim.clone());
    for (tried, with) in instances.iter().take(MAX_INSTANCES).enumerate() {
        let (instance, effort) = (prover.instance(&general, with)?, if tried < 2 { BRIEF } else { GLANCE });
        if let Some(lemma) = unless_stuck(prover.with(effort, |prover| prover.prove(&statement, &[instance])))? {
            return Ok((lemma, Support::Earlier));
        }
    }
    Err(GaveUp::stuck("no instance of the statement gives the link"))
}
