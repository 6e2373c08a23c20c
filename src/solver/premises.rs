//! Shows a small claim from the few hypotheses that bear on it. Divisibility by a letter makes algebra slow.

use itertools::Itertools;

use super::matching::atoms;
use super::working::Derivation;
use super::{Effort, GaveUp, Lemma, Multiple, Phase, Prover, Search, unless_stuck};
use crate::kernel::Prop;
use crate::logic::{Builtin, Formula, Property, Term};

const OPAQUE: Effort = Effort::OPAQUE.within(2, 30_000);
const QUICK: Effort = Effort::TRANSPARENT.within(8, 150_000);
/// What the solver's rules may spend on one condition.
const RULE_STEPS: u64 = 3_000_000;

fn has_letter_as_divisor(formula: &Formula) -> bool {
    formula.all_literals().into_iter().filter_map(Multiple::proper).any(|x| x.divisor.as_rational().is_none())
}

/// Whether it speaks of primes, of divisors other than numerals, or of a function that counts them.
pub(crate) fn is_number_theory(formula: &Formula) -> bool {
    use Builtin::{Gcd, Lcm, Mobius, Primefactor, Totient};
    formula.contains(|term| matches!(term, Term::Call(Gcd | Lcm | Mobius | Primefactor | Totient, _)))
        || has_letter_as_divisor(formula)
        || formula.all_literals().into_iter().any(|literal| matches!(literal, Formula::Is(_, Property::Prime)))
}

impl Prover<'_> {
    /// That `given` implies `claim`, by a little algebra from ever more of the hypotheses.
    pub fn sparingly(&mut self, given: &Formula, claim: &Formula) -> Search<Option<Lemma>> {
        let (own, letters, all) = (atoms(claim), claim.free_variables(), given.conjuncts());
        let is_near = |part: &Formula| atoms(part).iter().all(|atom| own.contains(atom));
        let is_plain = |part: &Formula| !part.has_quantifier() && !has_letter_as_divisor(part);
        let is_own = |part: &Formula| is_near(part) && part.free_variables().is_subset(&letters);
        let tests: [&dyn Fn(&Formula) -> bool; 4] =
            [&|x| is_own(x) && is_plain(x), &|x| is_near(x) && is_plain(x), &is_own, &is_plain];
        let choices = tests.map(|test| Formula::all(all.iter().filter(|part| test(part)).cloned()));
        let attempts = choices.iter().unique().map(|premises| (premises, QUICK));
        for (premises, effort) in [(&choices[1], OPAQUE)].into_iter().chain(attempts) {
            let found = unless_stuck(self.with(effort, |prover| prover.prove(&premises.implies(claim.clone()), &[])))?;
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    /// Whether each part of a condition is one of the hypotheses, or plain.
    pub fn states(&mut self, given: &Formula, condition: &Formula) -> Search<bool> {
        Ok(self.unstated(given, condition)?.is_empty())
    }

    fn unstated(&mut self, given: &Formula, condition: &Formula) -> Search<Vec<Formula>> {
        let known: Vec<_> = given.conjuncts().iter().map(|part| self.normaliser.prop(part)).try_collect()?;
        let mut parts = Vec::new();
        for part in condition.conjuncts() {
            let prop = self.normaliser.prop(&part)?;
            parts.extend((prop != Prop::TRUE && !known.contains(&prop)).then_some(part));
        }
        Ok(parts)
    }

    /// That `given` implies each part of a condition. With a `phase`, the solver's rules may show its number theory.
    pub fn meets(&mut self, given: &Formula, condition: &Formula, phase: Option<Phase>) -> Search<(Lemma, Derivation)> {
        let (mut lemmas, mut working) = (Vec::new(), Vec::new());
        let unmet = || GaveUp::stuck("a condition is not met");
        for part in self.unstated(given, condition)? {
            match self.truth(&part) {
                Some(false) => return Err(unmet()),
                Some(true) => lemmas.push(self.axiom(crate::kernel::Axiom::Evaluate(part))?),
                None if let Some(lemma) = self.sparingly(given, &part)? => lemmas.push(lemma),
                None if let Some(phase) = phase.filter(|_| is_number_theory(&part))
                    && let Ok((lemma, why)) = self.context.lend(RULE_STEPS, |_| self.solve(given, &part, phase)) =>
                {
                    lemmas.push(lemma);
                    working.extend(why);
                }
                None => return Err(unmet()),
            }
        }
        Ok((self.by_logic(&given.implies(condition.clone()), &lemmas)?, working))
    }
}
