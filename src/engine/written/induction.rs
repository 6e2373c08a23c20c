//! The frames of simple and strong induction round a written proof.

use itertools::Itertools;

use super::checker::MANY_CASES;
use super::hypothesis::Hypothesis;
use super::{Checked, Checker, Objection, Scope, Setback};
use crate::kernel::Goal;
use crate::logic::{Diagnostic, Domain, Formula, Name, Names, Place, ProofStep, Substitution, Term, WrittenProof};
use crate::solver::Lemma;
use crate::solver::induction::{Scheme, outline};
use crate::solver::working::{Block, Derivation, prose};

impl Checker<'_> {
    pub(super) fn by_induction(&mut self, goal: &Goal, proof: &WrittenProof, n: &Name) -> Checked<(Lemma, Derivation)> {
        let whole = Scope::of(self.context().theory, goal)?;
        let (index, first) = (Term::from(n), self.least(goal, proof.heading, &n.into())?);
        let statement = whole.given.implies(goal.claim.clone());
        let (base, opening) = self.base(goal, proof, n, &first)?;

        // Where the range has a hole, the value after it has no predecessor to rely on.
        let mut orphans = whole.clone();
        orphans.suppose(index.differs_from(&first).and(!whole.given.replace(n, &index - 1)));
        let (orphans, _) =
            self.argue(orphans, proof.heading, &[], &goal.claim, "the claim after a hole in the range")?;

        let is_natural = goal.range.variables.iter().any(|v| v.name == *n && v.domain == Domain::Natural);
        let measure = if is_natural { index.clone() } else { &index - &first };
        let mut scope = whole.clone();
        scope.suppose(whole.given.replace(n, &index + 1));
        scope.range.conditions.push(goal.claim.clone());
        let others = variables(goal).into_iter().filter(|name| name != n).collect();
        self.assume(&whole, goal, &measure, measure.replace(n, &index + 1), others);
        let (next, title) = (goal.claim.replace(n, &index + 1), format!("the claim at {n} + 1"));
        let (step, working) = self.argue(scope, proof.heading, &proof.steps, &next, &title)?;

        let step = self.prover.at(&step, n, &index - 1)?;
        let back = |instance: Substitution| {
            let values = instance.into_iter().map(|(name, value)| (name, value.replace(n, &index - 1)));
            values.chain([(n.clone(), &index - 1)]).collect()
        };
        let instances = self.close_hypothesis()?.into_iter().map(back).collect_vec();
        let lemma = self.prover.descend(&statement, &measure, &instances, &[base, orphans, step])?;
        let base = Block::section(prose!["Base, at ", index.equals(first), "."], opening);
        Ok((lemma, vec![outline(n, base, Block::section(prose!["Step. Assume the claim at ", index, "."], working))]))
    }

    pub(super) fn by_strong_induction(
        &mut self,
        goal: &Goal,
        proof: &WrittenProof,
        measure: &Term,
    ) -> Checked<(Lemma, Derivation)> {
        let whole = Scope::of(self.context().theory, goal)?;
        let (mut scope, mut lemmas, mut derivation) = (whole.clone(), Vec::new(), Vec::new());
        if self.derive(&whole, &measure.natural())?.is_none() {
            let explanation = prose!["It must be one throughout the range, or the descent need never end."];
            let complaint = "the measure could not be shown to be a natural number";
            self.objections.push(Objection::gap(proof.heading, complaint, explanation));
        }
        if let Some(ProofStep::Base(place, _)) = proof.steps.iter().find(|step| matches!(step, ProofStep::Base(..))) {
            let Term::Variable(n) = measure else {
                return Err(Setback::Misfit(
                    Diagnostic::new("a `base` needs an induction on one variable")
                        .label(place.span, "no least value to start from")
                        .help(format!("write it as a case, such as `case {measure} = 0 {{ ... }}`")),
                ));
            };
            let first = self.least(goal, *place, measure)?;
            let (base, opening) = self.base(goal, proof, n, &first)?;
            lemmas.push(base);
            derivation.push(Block::section(prose!["Base, at ", measure.equals(&first), "."], opening));
            scope.suppose(measure.differs_from(first));
        }
        self.assume(&whole, goal, measure, measure.clone(), variables(goal));
        let (step, working) = self.argue(scope, proof.heading, &proof.steps, &goal.claim, "the claim")?;
        lemmas.push(step);
        let instances = self.close_hypothesis()?;
        let lemma = self.prover.descend(&whole.given.implies(goal.claim.clone()), measure, &instances, &lemmas)?;
        derivation.push(Block::Paragraph(prose!["Assume the claim wherever ", measure, " is smaller."]));
        derivation.extend(working);
        Ok((lemma, vec![Block::section(prose!["Proof by strong induction on ", measure, "."], derivation)]))
    }

    fn least(&mut self, goal: &Goal, place: Place, n: &Term) -> Checked<Term> {
        let scheme = Scheme::candidates(&mut self.prover, goal)?.into_iter().find(|scheme| scheme.variable() == *n);
        scheme.map(|scheme| scheme.first).ok_or_else(|| {
            Setback::Misfit(
                Diagnostic::new(format!(
                    "induction needs an integer in the claim with a least value, and `{n}` is not one"
                ))
                .label(place.span, "nowhere to start")
                .help(format!("let `{n}` be natural, or an integer with a bound such as `{n} >= -3`")),
            )
        })
    }

    /// That the claim holds if `n = first`. The `base` block sees the names given above it.
    fn base(&mut self, goal: &Goal, proof: &WrittenProof, n: &Name, first: &Term) -> Checked<(Lemma, Derivation)> {
        let mut scope = Scope::of(self.context().theory, goal)?;
        let (statement, is_first) = (scope.given.implies(goal.claim.clone()), Term::from(n).equals(first));
        scope.given = scope.given.replace(n, first);
        scope.range.conditions.push(is_first.clone());
        scope.names.insert(n.clone(), first.clone());
        let (mut place, mut steps) = (proof.heading, &[][..]);
        for step in &proof.steps {
            match step {
                ProofStep::Let(place, name, value) => scope.name(*place, name, value)?,
                ProofStep::Base(heading, inner) => {
                    (place, steps) = (*heading, inner);
                    break;
                }
                _ => {}
            }
        }
        let (there, derivation) = self.argue(scope, place, steps, &goal.claim.replace(n, first), "the base case")?;
        let equal = self.prover.congruence(&statement, n, first)?;
        let lemma = Formula::all(self.assumptions.clone()).and(is_first).implies(statement);
        Ok((self.prover.prove(&lemma, &[there, equal])?, derivation))
    }

    fn assume(&mut self, whole: &Scope, goal: &Goal, measure: &Term, bound: Term, variables: Names) {
        let (range, claim, measure) = (whole.given.clone(), goal.claim.clone(), measure.clone());
        self.hypothesis = Some(Hypothesis { range, claim, measure, bound, variables, used: Vec::new() });
    }

    /// The instances that the step assumed. What is left is bookkeeping, which is not worth doing for a faulty proof.
    fn close_hypothesis(&mut self) -> Checked<Vec<Substitution>> {
        self.check_sound()?;
        self.prover.cases = MANY_CASES;
        Ok(self.hypothesis.take().map(|hypothesis| hypothesis.used).unwrap_or_default())
    }

    pub(super) fn check_sound(&self) -> Checked<()> {
        if self.objections.is_empty() { Ok(()) } else { Err(Setback::Objections(self.objections.clone())) }
    }
}

fn variables(goal: &Goal) -> Names {
    goal.range.variables.iter().map(|variable| variable.name.clone()).collect()
}
