//! The induction hypothesis, and the instances of it that a link calls for.

use itertools::Itertools;

use super::{Checker, Scope};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Formula, Name, Names, Substitution, Term};
use crate::solver::matching::atoms;
use crate::solver::pattern::{Closeness, Pattern};
use crate::solver::{Lemma, Phase, Prover, Search, is_number_theory, unless_stuck};

/// How many instances one link may draw on.
const MAX_INSTANCES: usize = 12;

/// `range` implies `claim` wherever `measure` is a natural number below `bound`.
pub(super) struct Hypothesis {
    pub range: Formula,
    pub claim: Formula,
    pub measure: Term,
    pub bound: Term,
    /// Whether it holds at every smaller measure, and not only at the one before.
    pub is_strong: bool,
    /// The variable of a strong induction, if it is on one.
    pub counter: Option<Name>,
    /// Whether a link has drawn on it.
    pub is_used: bool,
    /// Those that an instance may set.
    pub variables: Names,
    /// The instances that the proof has assumed so far.
    pub used: Vec<Substitution>,
}

impl Hypothesis {
    /// The instance that the link itself is, if any.
    fn restated(&self, prover: &mut Prover, known: &Formula, link: &Formula) -> Search<Option<Substitution>> {
        let (variables, conditions, claim) = (self.variables.clone(), self.range.clone(), self.claim.clone());
        let fits = prover.fits(&Pattern { variables, conditions, claim }, known, link)?;
        let is_smaller = |with: &Substitution| !self.is_strong || self.measure.substitute(with) != self.bound;
        Ok(fits.into_iter().find(|fit| fit.closeness == Closeness::Same && is_smaller(&fit.with)).map(|fit| fit.with))
    }

    fn instances(&self, prover: &mut Prover, link: &Formula) -> Search<Vec<Substitution>> {
        let mut sought = atoms(&link.map_terms(&mut |term| prover.inline(term)));
        for atom in sought.clone() {
            match &atom {
                Term::Apply(_) => {
                    sought.extend(prover.axiom(Axiom::Unfold(atom)).iter().flat_map(|x| atoms(&x.formula)))
                }
                Term::Call(f @ (Builtin::Fib | Builtin::Lucas), n) => {
                    sought.extend([1, 2].map(|back| Term::call(*f, [&n[0] - back])));
                }
                _ => {}
            }
        }
        let mut found = prover.instances_at(&self.claim, self.variables.clone(), &sought)?;
        if !self.is_strong {
            found.insert(0, Substitution::new());
        } else if let Some(n) = &self.counter {
            let (last, letters) = (&self.bound - 1, self.bound.free_variables());
            // The step may have a letter of its own, and then the claim's has no meaning there.
            found.retain(|instance| instance.contains_key(n) || letters.contains(n));
            let mut values = vec![last];
            // A polynomial claim has no atom to match, so the brackets of the link are tried.
            if atoms(&self.claim).is_empty() {
                link.walk(&mut |part| {
                    values.extend(
                        (!part.free_variables().is_disjoint(&letters) && is_linear(prover, part)).then(|| part.clone()),
                    )
                });
            }
            found.extend(values.into_iter().map(|value| [(n.clone(), value)].into()));
        }
        let mut distinct = Vec::new();
        for instance in found {
            let at = self.claim.and(self.range.clone()).substitute(&instance);
            distinct.push((prover.normaliser.prop(&at)?, instance));
        }
        Ok(distinct.into_iter().unique_by(|(prop, _)| *prop).map(|(_, at)| at).take(MAX_INSTANCES).collect())
    }
}

fn is_linear(prover: &mut Prover, term: &Term) -> bool {
    prover.poly(term).is_ok_and(|poly| poly.degree() == 1)
}

impl Checker<'_> {
    /// The instances that bear on `link`, and the lemmas that meet their conditions.
    pub(super) fn hypotheses(&mut self, scope: &Scope, link: &Formula) -> Search<(Vec<Formula>, Vec<Lemma>)> {
        let (mut formulas, mut lemmas) = (Vec::new(), Vec::new());
        let (known, unknowns, has_letters) = (scope.known(), self.unknowns(), !self.obtained.is_empty());
        let (Some(hypothesis), prover) = (&mut self.hypothesis, &mut self.prover) else {
            return Ok((formulas, lemmas));
        };
        let restated = hypothesis.restated(prover, &known, link)?;
        let is_restated = restated.is_some();
        for instance in restated.map_or_else(|| hypothesis.instances(prover, link), |instance| Ok(vec![instance]))? {
            if !instance.values().all(|value| value.free_variables().is_disjoint(&unknowns)) {
                continue;
            }
            let measure = hypothesis.measure.substitute(&instance);
            let is_smaller = measure.natural().and(measure.below(&hypothesis.bound));
            let (range, claim) = (hypothesis.range.substitute(&instance), hypothesis.claim.substitute(&instance));
            let applies = is_smaller.and(range.clone());
            let assumption = is_smaller.implies(range.implies(claim.clone()));
            let hard_parts = Formula::all(range.conjuncts().into_iter().filter(is_number_theory));
            let attempt =
                |prover: &mut Prover, formula: Formula| unless_stuck(prover.prove(&scope.given.implies(formula), &[]));
            // The equations of obtained letters make the general search slow.
            let is_sparing = has_letters && hypothesis.is_strong && !is_restated;
            if (is_restated || is_sparing)
                && let Ok((lemma, _)) = prover.meets(&known, &applies, is_restated.then_some(Phase::Decide))
            {
                formulas.push(claim);
                lemmas.push(lemma);
            } else if is_sparing || (!is_restated && !prover.states(&known, &hard_parts)?) {
                continue;
            } else if let Some(lemma) = attempt(prover, applies.clone())? {
                formulas.push(claim);
                lemmas.push(lemma);
            } else if attempt(prover, !applies)?.is_none() {
                formulas.push(assumption.clone());
            } else {
                continue;
            }
            if !hypothesis.used.contains(&instance) {
                hypothesis.used.push(instance);
                self.assumptions.push(assumption);
            }
        }
        Ok((formulas, lemmas))
    }
}
