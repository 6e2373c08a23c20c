//! The frames of simple and strong induction round a written proof.

use itertools::Itertools;

use super::checker::MANY_CASES;
use super::hypothesis::Hypothesis;
use super::reach::Part;
use super::{Checked, Checker, Objection, Scope, Setback, Supplied, misfit};
use crate::kernel::Goal;
use crate::logic::{
    Diagnostic, Domain, Formula, Name, Names, Place, Plan, ProofStep, Substitution, Term, Variable, WrittenProof,
};
use crate::solver::Lemma;
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Derivation, prose};

/// How far a `base` may lie from the least value, and a step from its letter.
const REACH: i64 = 100;

/// The first `base` or `step` of a proof.
pub(super) fn frame(proof: &WrittenProof) -> Option<Place> {
    proof.steps.iter().find_map(|step| match step {
        ProofStep::Base(place, ..) | ProofStep::Step(place, ..) => Some(*place),
        _ => None,
    })
}

impl Checker<'_> {
    /// Simple or strong induction on a variable, from one base or several.
    pub(super) fn by_induction(&mut self, goal: &Goal, proof: &WrittenProof, n: &Name) -> Checked<(Lemma, Derivation)> {
        let (index, first) = (Term::from(n), self.least(goal, proof.heading, &n.into())?);
        let mut bases = Vec::new();
        for (position, step) in proof.steps.iter().enumerate() {
            let ProofStep::Base(place, value, _) = step else { continue };
            let offset = self.distance(*place, value.as_ref().unwrap_or(&first), &first)?;
            if offset < 0 {
                return self.begun_below(goal, proof, *place, n, &first + offset);
            } else if bases.iter().any(|&(other, _)| other == offset) {
                let help = format!("give each its value, as in `base {n} = 2 {{ ... }}`");
                return Err(misfit(*place, "there is already a `base` at this value", "a second one", &help));
            }
            bases.push((offset, position));
        }
        let whole = Scope::of(self.context().theory, goal)?;
        let (mut lemmas, mut sections, mut last) = (Vec::new(), Vec::new(), first.clone());
        for offset in 0..=bases.iter().map(|&(offset, _)| offset).max().unwrap_or(0) {
            last = if offset == 0 { last } else { self.prover.expanded(&(&first + offset))? };
            let position = bases.iter().find(|&&(own, _)| own == offset).map(|&(_, position)| position);
            let (base, working) = self.base(goal, proof, position, n, &last)?;
            lemmas.push(base);
            sections.push(Block::section(prose!["Base, at ", index.equals(&last), "."], working));
        }
        // A second base is there for a step that looks further back.
        let is_called_strong = matches!(proof.plan, Plan::Strong(_));
        let is_strong = is_called_strong || bases.len() > 1;
        let is_later = |value: &Term| if last == first { value.differs_from(&first) } else { value.above(&last) };
        if !is_called_strong {
            // Where the range has a hole, the value after it has no predecessor to rely on.
            let mut orphans = whole.clone();
            orphans.suppose(is_later(&index).and(!whole.given.replace(n, &index - 1)));
            self.part = Part::Base;
            lemmas.push(self.argue(orphans, proof.heading, &[], &goal.claim, "the claim after a hole in the range")?.0);
        }

        // The step is written in the letter k. The claim is shown at k + shift, from the value before.
        let (mut k, mut shift, mut place, mut steps) =
            (n.clone(), i64::from(!is_called_strong), proof.heading, Vec::new());
        for step in &proof.steps {
            match step {
                ProofStep::Base(..) => {}
                ProofStep::Step(heading, assumed, inner) => {
                    if let Some((letter, value)) = assumed {
                        (k, shift) = (letter.clone(), self.distance(*heading, value, &letter.into())? + 1);
                    }
                    place = *heading;
                    steps.extend_from_slice(inner);
                }
                _ => steps.push(step.clone()),
            }
        }
        let plus = |term: &Term, c: i64| match c {
            0 => term.clone(),
            1.. => term + c,
            _ => term - -c,
        };
        let (assumed, next) = (plus(&(&k).into(), shift - 1), plus(&(&k).into(), shift));
        let mut scope = moved(&whole, n, &k, if is_called_strong { &next } else { &assumed });
        if !is_called_strong {
            scope.suppose(whole.given.replace(n, &next));
            scope.range.conditions.push(goal.claim.replace(n, &assumed));
        }
        if is_strong {
            scope.suppose(is_later(&next));
        } else if last != first {
            scope.suppose(assumed.at_least(&last));
        }
        let is_natural = goal.range.domain(n) == Some(Domain::Natural);
        let measure = if is_natural { index.clone() } else { &index - &first };
        let mut hypothesis = Hypothesis::strong(&whole, goal, &measure);
        (hypothesis.bound, hypothesis.counter) = (measure.replace(n, &next), Some(n.clone()));
        if !is_strong {
            hypothesis.variables.remove(n);
            (hypothesis.range, hypothesis.claim) = (whole.given.replace(n, &assumed), goal.claim.replace(n, &assumed));
            (hypothesis.measure, hypothesis.is_strong) = (measure.replace(n, &assumed), false);
        }
        (self.hypothesis, self.part) = (Some(hypothesis), Part::Step);
        let title = if next == index { "the claim".to_owned() } else { format!("the claim at {next}") };
        let (step, working) = self.argue(scope, place, &steps, &goal.claim.replace(n, &next), &title)?;

        let letter = plus(&index, -shift);
        lemmas.push(self.prover.at(&step, &k, &letter)?);
        let back = |instance: Substitution| {
            let values = instance.into_iter().map(|(name, value)| (name, value.replace(&k, &letter)));
            values.chain((!is_strong).then(|| (n.clone(), &index - 1))).collect()
        };
        let instances = self.close_hypothesis()?.into_iter().map(back).collect_vec();
        let lemma = self.prover.descend(&whole.given.implies(goal.claim.clone()), &measure, &instances, &lemmas)?;
        let (kind, extent) = if is_strong { ("strong ", "up to ") } else { ("", "at ") };
        sections.push(Block::section(prose!["Step. Assume the claim ", extent, assumed, "."], working));
        Ok((lemma, vec![Block::section(prose![format!("Proof by {kind}induction on "), index, "."], sections)]))
    }

    /// A proof that starts below the range is one of the claim from there on.
    fn begun_below(
        &mut self,
        goal: &Goal,
        proof: &WrittenProof,
        place: Place,
        n: &Name,
        start: Term,
    ) -> Checked<(Lemma, Derivation)> {
        let (start, mut wider) = (self.prover.expanded(&start)?, goal.clone());
        let conditions = goal.range.conditions.iter().flat_map(Formula::conjuncts);
        wider.range.conditions =
            conditions.filter(|x| self.prover.truth(&x.replace(n, &start)) != Some(false)).collect();
        wider.range.conditions.push(Term::from(n).at_least(&start));
        let first = self.least(&wider, place, &n.into())?;
        if self.distance(place, &start, &first)? < 0 {
            let help = format!("start at `{n} = {first}`");
            return Err(misfit(place, format!("the claim says nothing at `{n} = {start}`"), "below the range", &help));
        }
        self.by_induction(&wider, proof, n)
    }

    /// By how much `value` exceeds `origin`.
    fn distance(&mut self, place: Place, value: &Term, origin: &Term) -> Checked<i64> {
        self.prover.poly(&(value - origin))?.to_i64().filter(|c| (-REACH..=REACH).contains(c)).ok_or_else(|| {
            let message = format!("`{value}` must differ from `{origin}` by a whole number, of at most {REACH}");
            misfit(
                place,
                message,
                "cannot be placed",
                "write `base n = 2 { ... }`, `step k { ... }` or `step k - 1 { ... }`",
            )
        })
    }

    pub(super) fn by_strong_induction(
        &mut self,
        goal: &Goal,
        proof: &WrittenProof,
        measure: &Term,
    ) -> Checked<(Lemma, Derivation)> {
        let whole = Scope::of(self.context().theory, goal)?;
        if self.derive(&whole, &measure.natural())?.is_none() {
            let explanation = prose!["It must be one throughout the range, or the descent need never end."];
            let complaint = "the measure could not be shown to be a natural number";
            self.objections.push(Objection::gap(proof.heading, complaint, explanation));
        }
        if let Some(place) = frame(proof) {
            let help = format!("write it as a case, such as `case {measure} = 0 {{ ... }}`");
            let message = "a `base` or a `step` needs an induction on one variable";
            return Err(misfit(place, message, "no least value to start from", &help));
        }
        (self.hypothesis, self.part) = (Some(Hypothesis::strong(&whole, goal, measure)), Part::Step);
        let (step, mut working) = self.argue(whole.clone(), proof.heading, &proof.steps, &goal.claim, "the claim")?;
        let instances = self.close_hypothesis()?;
        let lemma = self.prover.descend(&whole.given.implies(goal.claim.clone()), measure, &instances, &[step])?;
        working.insert(0, Block::Paragraph(prose!["Assume the claim wherever ", measure, " is smaller."]));
        Ok((lemma, vec![Block::section(prose!["Proof by strong induction on ", measure, "."], working)]))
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

    /// That the claim holds if `n = first`. The `base` at this position sees the names given above it.
    fn base(
        &mut self,
        goal: &Goal,
        proof: &WrittenProof,
        position: Option<usize>,
        n: &Name,
        first: &Term,
    ) -> Checked<(Lemma, Derivation)> {
        let mut scope = Scope::of(self.context().theory, goal)?;
        let (statement, is_first) = (scope.given.implies(goal.claim.clone()), Term::from(n).equals(first));
        scope.given = scope.given.replace(n, first);
        scope.range.conditions.push(is_first.clone());
        scope.names.insert(n.clone(), first.clone());
        let (mut place, mut steps) = (proof.heading, &[][..]);
        for step in position.map_or(&[][..], |position| &proof.steps[..=position]) {
            match step {
                ProofStep::Let(place, name, value) => scope.name(*place, name, value)?,
                ProofStep::Base(heading, _, inner) => (place, steps) = (*heading, inner),
                _ => {}
            }
        }
        self.part = Part::Base;
        let (there, derivation) = self.argue(scope, place, steps, &goal.claim.replace(n, first), "the base case")?;
        let equal = self.prover.congruence(&statement, n, first)?;
        let lemma = Formula::all(self.assumptions.clone()).and(is_first).implies(statement);
        Ok((self.prover.prove(&lemma, &[there, equal])?, derivation))
    }

    /// The instances that the step assumed. What is left is bookkeeping, which is not worth doing for a faulty proof.
    fn close_hypothesis(&mut self) -> Checked<Vec<Substitution>> {
        self.check_sound()?;
        self.prover.cases = MANY_CASES;
        if self.hypothesis.as_ref().is_some_and(|hypothesis| !hypothesis.is_used) {
            self.supplied.push(Supplied::Step);
        }
        Ok(self.hypothesis.take().map(|hypothesis| hypothesis.used).unwrap_or_default())
    }

    pub(super) fn check_sound(&self) -> Checked<()> {
        if self.objections.is_empty() { Ok(()) } else { Err(Setback::Objections(self.objections.clone())) }
    }
}

impl Hypothesis {
    fn strong(whole: &Scope, goal: &Goal, measure: &Term) -> Self {
        let (range, claim, bound) = (whole.given.clone(), goal.claim.clone(), measure.clone());
        let variables: Names = goal.range.variables.iter().map(|variable| variable.name.clone()).collect();
        let counter = if let Term::Variable(n) = measure { Some(n.clone()) } else { None };
        let (measure, used) = (measure.clone(), Vec::new());
        Self { range, claim, measure, bound, is_strong: true, counter, is_used: false, variables, used }
    }
}

/// The scope in which `value`, a term in `k`, takes the place of `n`.
fn moved(whole: &Scope, n: &Name, k: &Name, value: &Term) -> Scope {
    let mut scope = whole.clone();
    scope.given = whole.given.replace(n, value);
    scope.range.conditions.iter_mut().for_each(|condition| *condition = condition.replace(n, value));
    for variable in scope.range.variables.iter_mut().filter(|variable| variable.name == *n) {
        let is_shifted = *value != Term::from(k);
        scope.range.conditions.extend(is_shifted.then(|| variable.formula().replace(n, value)));
        *variable = Variable { name: k.clone(), domain: if is_shifted { Domain::Integer } else { variable.domain } };
    }
    scope.names.extend((k != n).then(|| (n.clone(), value.clone())));
    scope
}
