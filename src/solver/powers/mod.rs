//! Whole powers, valuations and rounded logarithms in a numeral base. The laws of `laws.txt` are applied to the
//! terms of a claim, and leave linear arithmetic.

mod instances;
mod unknowns;

use itertools::Itertools;

pub(super) use instances::Instance;
pub(crate) use instances::exponent_of;
use instances::{Instances, is_base};

use super::tidy::plain;
use super::working::{Block, Derivation, prose};
use super::{Context, Effort, GaveUp, Lemma, Prover, Search, Solution, unless_stuck};
use crate::kernel::{Answer, Axiom, Goal};
use crate::logic::{Formula, Property, Term};

pub(super) const LAWS: &str = include_str!("laws.txt");
const EFFORT: Effort = Effort::OPAQUE.within(1500, 40_000_000);
/// What the rule may spend, as most goals that it sees are for other rules.
const RULE_STEPS: u64 = 5_000_000;
/// A longer list of laws is shown only on request.
const MOST_LAWS: usize = 8;

/// Whether it has a valuation or a rounded logarithm.
pub(crate) fn has_exponents(formula: &Formula) -> bool {
    formula.contains(|term| exponent_of(term).is_some())
}

/// The comment above a law.
fn title(law: &str) -> &'static str {
    let is_law = |line: &str| line.split_once(": ").is_some_and(|(name, _)| name == law);
    let above = LAWS.lines().tuple_windows().find(|(_, line)| is_law(line));
    above.and_then(|(comment, _)| comment.strip_prefix("# ")).unwrap_or("Also")
}

impl Prover<'_> {
    fn by_instances(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<(Lemma, Vec<Instance>)> {
        let mut instances = Instances { prover: self, found: Vec::new() };
        instances.gather(&Formula::all([formula].into_iter().chain(lemmas.iter().map(|x| &x.formula)).cloned()))?;
        let mut found = instances.found;
        let all = lemmas.iter().chain(found.iter().map(|instance| &instance.lemma)).cloned().collect_vec();
        let lemma = self.with(EFFORT, |prover| prover.linearly(formula, &all))?;
        let is_used = self.ancestry(&lemma);
        found.retain(|instance| is_used(&instance.lemma));
        Ok((lemma, found))
    }

    /// Like `prove`, but a formula with a valuation or a rounded logarithm is first tried by their laws.
    pub fn prove_with_powers(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let found = if has_exponents(formula) { unless_stuck(self.by_instances(formula, lemmas))? } else { None };
        match found {
            Some((lemma, used)) => {
                self.power_laws.extend(used);
                Ok(lemma)
            }
            None => self.prove(formula, lemmas),
        }
    }

    /// The laws that `prove_with_powers` has used on the way to `lemma`, each in its own letters.
    pub fn power_laws_behind(&mut self, lemma: &Lemma) -> Option<Block> {
        let is_used = self.ancestry(lemma);
        let used = self.power_laws.iter().filter(|x| is_used(&x.lemma) && !is_routine(x.law));
        let laws = used.map(|x| (x.law, x.base.clone())).unique().collect_vec();
        let mut blocks = Vec::new();
        for (law, base) in laws {
            let general = self.exp_law(law, &base.iter().collect_vec()).ok()?;
            let given = Formula::all(general.formula.free_variables().iter().map(|x| Term::from(x).integer()));
            blocks.extend(self.told(&given, law, &general, &[]).ok());
        }
        let count = blocks.len();
        let section = Block::section(prose!["These laws are used, in which every letter is any integer."], blocks);
        (count > 0).then(|| if count > MOST_LAWS { Block::Routine(vec![section]) } else { section })
    }

    /// That valuations and logarithms are defined. Algebra alone does not see that a numeral is prime.
    pub(super) fn defined_by_powers(&mut self, duty: &Formula, lemmas: &[Lemma]) -> Search<Option<Lemma>> {
        let is_base_prime = |x: &&Formula| matches!(x, Formula::Is(base, Property::Prime) if is_base(base));
        let claims = duty.all_literals().into_iter().filter(is_base_prime).unique();
        let primes = claims.filter_map(|claim| self.axiom(Axiom::Evaluate(claim.clone())).ok()).collect_vec();
        if primes.is_empty() && !has_exponents(duty) {
            return Ok(None);
        }
        match unless_stuck(self.prove_with_powers(duty, &primes))? {
            None if !lemmas.is_empty() => unless_stuck(self.prove_with_powers(duty, &[&primes, lemmas].concat())),
            found => Ok(found),
        }
    }

    /// That the base of each valuation is prime.
    fn prime_bases(&mut self, formula: &Formula) -> Vec<Lemma> {
        let mut bases = Vec::new();
        formula.walk(&mut |term| bases.extend(exponent_of(term).map(|(base, _)| base.clone())));
        let claims = bases.into_iter().unique().map(|base| Formula::Is(base, Property::Prime));
        claims.filter_map(|claim| self.axiom(Axiom::Evaluate(claim)).ok()).collect()
    }

    /// An instance of a law, without those of its conditions that `given` meets.
    fn told(&mut self, given: &Formula, law: &str, instance: &Lemma, known: &[Lemma]) -> Search<Block> {
        let (mut shown, mut lemmas) = (instance.formula.clone(), self.prime_bases(&instance.formula));
        let known = [known, &lemmas].concat();
        if let Formula::Implies(premise, conclusion) = &instance.formula {
            let mut open = Vec::new();
            for part in premise.conjuncts() {
                let met = given.implies(part.clone());
                match unless_stuck(self.with(Effort::cases(40), |prover| prover.linearly(&met, &known)))? {
                    Some(lemma) => lemmas.push(lemma),
                    None => open.push(part),
                }
            }
            shown = Formula::all(open).implies((**conclusion).clone());
        }
        lemmas.push(instance.clone());
        let line = self.line(given, &shown.map_terms(&mut plain), &lemmas)?;
        Ok(Block::Paragraph(prose![title(law), ": ", line, "."]))
    }
}

/// Whether a reader needs no telling.
fn is_routine(law: &str) -> bool {
    law.starts_with("equal-") || matches!(law, "positive-power" | "whole-power" | "natural-valuation")
}

/// The rule for a claim with valuations or rounded logarithms, or with two powers of one numeral.
pub(crate) fn by_laws(context: Context, goal: &Goal) -> Search<Solution> {
    let given = context.theory.duties(goal)?.hypothesis;
    let (whole, mut powers) = (given.implies(goal.claim.clone()), Vec::new());
    whole.walk(&mut |term| match term {
        Term::Pow(base, exponent) if is_base(base) => powers.push((base, exponent.free_variables())),
        _ => {}
    });
    let is_pair =
        powers.iter().tuple_combinations().any(|(a, b)| a.0 == b.0 && !a.1.is_empty() && !b.1.is_empty() && a.1 != b.1);
    if !is_pair && !has_exponents(&whole) {
        return Err(GaveUp::stuck("there are no powers to compare"));
    }
    context.lend(RULE_STEPS, |context| {
        let mut prover = Prover::new(context);
        let (lemma, used) = prover.by_instances(&whole, &[])?;
        let derivation = prover.working(|prover| {
            let known = used.iter().map(|instance| instance.lemma.clone()).collect_vec();
            let told = used.iter().filter(|instance| !is_routine(instance.law));
            let tell =
                |x: &Instance| prover.told(&given, x.law, &x.lemma, &known).unwrap_or_else(|_| Block::withheld());
            let mut blocks: Derivation = told.map(tell).collect();
            let lemmas = [prover.prime_bases(&whole), vec![lemma.clone()]].concat();
            let claim = prover.line(&given, &goal.claim, &lemmas)?;
            blocks.push(Block::Paragraph(prose![
                "With each power and exponent as an unknown, linear arithmetic gives ",
                claim,
                "."
            ]));
            Ok(blocks)
        });
        Ok(Solution { answer: Answer::Holds, proof: prover.finish(goal, &[lemma])?, derivation })
    })
}
