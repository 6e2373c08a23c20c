//! General proof search. Nothing here is trusted: it only writes proofs for the kernel.

mod abbreviations;
pub(crate) mod argument;
mod arrange;
mod background;

mod by_algebra;
pub(crate) mod cone;
mod context;
mod deduction;
mod display;
mod earlier;
mod effort;
pub(crate) mod enclosure;
mod exp_laws;
pub(crate) mod induction;
pub(crate) mod library;
pub(crate) mod linear;
pub(crate) mod matching;
mod multiple;
pub(crate) mod pattern;
pub(crate) mod powers;
mod premises;
mod record;
pub(crate) mod refute;
pub(crate) mod rules;
pub(crate) mod samples;
pub(crate) mod series;
pub(crate) mod shifts;
pub(crate) mod solving;
pub(crate) mod squares;
mod tableau;
pub(crate) mod tail;
mod terms;
#[cfg(test)]
mod tests;
pub(crate) mod tidy;
mod witness;
pub(crate) mod working;
mod xor;

use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use by_algebra::{by_algebra, by_little_algebra, ring_identity};
pub(crate) use context::{Context, Methods, Phase, Rule, Solver, Stop, Subject};
pub(crate) use deduction::{Deduction, Product, letter};
pub(crate) use effort::{Effort, unless_stuck};
pub(crate) use multiple::Multiple;
pub(crate) use premises::is_number_theory;
use record::{Inference, LineId};
use tableau::Tableau;

use crate::algebra::{Poly, Var};
use crate::kernel::{Answer, Atom, Axiom, Budget, Failure, Goal, Limit, Normaliser, Proof, Prop, Reason, Step};
use crate::logic::{Formula, Name, Substitution, Term};
use crate::solver::working::Derivation;

/// How many cases one call of `prove` may look at, unless told otherwise.
const USUAL_CASES: u32 = 300;

/// A failed search says nothing about truth.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GaveUp {
    #[error("{0}")]
    Stuck(String),
    /// The statement is at fault, so no other method need be tried.
    #[error("{0}")]
    Invalid(String),
    #[error("the search ran out of steps or time")]
    Budget,
    #[error(transparent)]
    Limit(Limit),
}

impl GaveUp {
    pub fn stuck(reason: &str) -> Self {
        Self::Stuck(reason.to_owned())
    }
}

impl From<Limit> for GaveUp {
    fn from(limit: Limit) -> Self {
        if matches!(limit, Limit::Work | Limit::Time) { Self::Budget } else { Self::Limit(limit) }
    }
}

impl From<Failure> for GaveUp {
    fn from(failure: Failure) -> Self {
        if let Failure::Limit(limit) = failure { limit.into() } else { Self::Stuck(failure.to_string()) }
    }
}

impl From<Reason> for GaveUp {
    fn from(reason: Reason) -> Self {
        match reason {
            Reason::Evaluation(Failure::Limit(limit)) => limit.into(),
            _ => Self::Stuck(reason.to_string()),
        }
    }
}

impl From<crate::kernel::Rejection> for GaveUp {
    fn from(rejection: crate::kernel::Rejection) -> Self {
        rejection.reason.into()
    }
}

pub(crate) type Search<T> = Result<T, GaveUp>;

/// An answer that has yet to pass the kernel.
#[derive(Clone, Debug)]
pub(crate) struct Solution {
    pub answer: Answer,
    pub proof: Proof,
    pub derivation: Derivation,
}

/// A formula that one prover has shown for all real values of its variables.
#[derive(Clone, Debug)]
pub(crate) struct Lemma {
    pub formula: Formula,
    prop: Prop,
    line: LineId,
}

/// Builds one proof, and keeps the names that its working introduces.
pub(crate) struct Prover<'t> {
    pub context: Context<'t>,
    pub normaliser: Normaliser<'t>,
    /// How many cases each call of `prove` may look at.
    pub cases: u32,
    /// The latest generation of atoms at which `rules` are applied.
    pub reach: u32,
    /// Whether the facts about powers, divisors and functions are left out, so that these are mere unknowns.
    pub opaque: bool,
    rules: Vec<matching::Rule>,
    /// The recurrences and sums whose background has been looked into.
    studied: FxHashSet<Term>,
    lines: Vec<Inference>,
    shown: Vec<LineId>,
    axioms: FxHashMap<Axiom, Lemma>,
    theorems: FxHashMap<&'static str, Lemma>,
    laws: FxHashMap<Formula, Lemma>,
    /// The instances of the laws of powers that proofs have needed.
    power_laws: Vec<powers::Instance>,
    /// What the working calls some lemmas.
    titles: FxHashMap<LineId, working::Prose>,
    /// The conditions of definedness that the working has needed.
    duties: FxHashMap<Formula, Lemma>,
    names: abbreviations::Abbreviations,
    /// The written form of compound propositions, which is shorter than their normal form.
    written: FxHashMap<Prop, Formula>,
}

impl<'t> Prover<'t> {
    pub fn new(context: Context<'t>) -> Self {
        let normaliser = Normaliser::new(context.theory, Budget::new(context.steps));
        let (rules, studied, lines, shown, axioms, theorems, laws, duties, names, written) = Default::default();
        let mut prover = Self {
            context,
            normaliser,
            cases: USUAL_CASES,
            reach: 0,
            opaque: false,
            rules,
            studied,
            lines,
            shown,
            axioms,
            theorems,
            laws,
            power_laws: Vec::new(),
            titles: FxHashMap::default(),
            duties,
            names,
            written,
        };
        prover.reserve_statement();
        prover
    }

    /// The ring normal form.
    pub fn poly(&mut self, term: &Term) -> Search<Poly> {
        Ok(self.normaliser.poly(term)?)
    }

    pub fn variable(&mut self, name: &Name) -> Var {
        self.normaliser.var(Atom::Variable(name.clone()))
    }

    pub fn atom(&self, var: Var) -> &Atom {
        self.normaliser.atom(var)
    }

    fn record(&mut self, inference: Inference) -> LineId {
        self.lines.push(inference);
        LineId(self.lines.len() - 1)
    }

    /// Records a step of the kernel's, built from the place that `premise` will have, with its conclusion.
    pub fn step(
        &mut self,
        formula: Formula,
        premise: &Lemma,
        build: impl Fn(usize) -> Step + 'static,
    ) -> Search<Lemma> {
        let line = self.record(Inference::From(premise.line, formula.clone(), Box::new(build)));
        Ok(Lemma { prop: self.normaliser.prop(&formula)?, formula, line })
    }

    pub fn axiom(&mut self, axiom: Axiom) -> Search<Lemma> {
        if let Some(lemma) = self.axioms.get(&axiom) {
            return Ok(lemma.clone());
        }
        let formula = self.context.theory.axiom(&axiom, self.context.statement, &mut self.normaliser.budget)?;
        let lemma = Lemma {
            prop: self.normaliser.prop(&formula)?,
            formula,
            line: self.record(Inference::Axiom(axiom.clone())),
        };
        self.axioms.insert(axiom, lemma.clone());
        Ok(lemma)
    }

    /// An instance of a fact in `kernel/facts.txt`.
    pub fn fact<const N: usize>(&mut self, name: &str, with: [(&str, Term); N]) -> Search<Lemma> {
        self.axiom(Axiom::Fact { name: name.into(), with: with.map(|(name, value)| (name.into(), value)).into() })
    }

    /// `variable = value` implies that `formula` is equivalent to its instance there.
    pub fn congruence(&mut self, formula: &Formula, variable: &Name, value: &Term) -> Search<Lemma> {
        let (formula, right) = (formula.clone(), value.clone());
        self.axiom(Axiom::Congruence { formula, variable: variable.clone(), left: variable.into(), right })
    }

    pub fn instance(&mut self, lemma: &Lemma, with: &Substitution) -> Search<Lemma> {
        let with = with.clone();
        self.step(lemma.formula.substitute(&with), lemma, move |of| Step::Instance { of, with: with.clone() })
    }

    /// The instance at one value of one variable.
    pub fn at(&mut self, lemma: &Lemma, variable: &Name, value: impl Into<Term>) -> Search<Lemma> {
        self.instance(lemma, &[(variable.clone(), value.into())].into())
    }

    /// Proves `formula` by logic and arithmetic from the lemmas as they stand, with no induction.
    pub fn prove(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let prop = self.normaliser.prop(formula)?;
        self.written.entry(prop).or_insert_with(|| formula.clone());
        let stuck = || GaveUp::Stuck("algebra and arithmetic do not settle it".to_owned());
        let from = Tableau::prove(self, prop, lemmas)?.ok_or_else(stuck)?;
        Ok(Lemma { formula: formula.clone(), prop, line: self.record(Inference::Conclude(formula.clone(), from)) })
    }

    /// States a conjunction of the lemmas, in any order, as one formula.
    pub fn conjoin(&mut self, formula: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let line = self.record(Inference::Conclude(formula.clone(), lemmas.iter().map(|lemma| lemma.line).collect()));
        Ok(Lemma { formula: formula.clone(), prop: self.normaliser.prop(formula)?, line })
    }

    /// Keeps an identity in the proof, for the kernel to multiply out.
    fn show_identity(&mut self, identity: Formula) {
        let line = self.record(Inference::Conclude(identity, Vec::new()));
        self.shown.push(line);
    }

    /// Keeps a lemma in the proof although the goal does not need it, because the working speaks of it.
    pub fn show(&mut self, lemma: &Lemma) {
        self.shown.extend(self.context.wants_working().then_some(lemma.line));
    }

    /// Takes over another prover's proof of a goal.
    pub fn import(&mut self, goal: &Goal, proof: Proof) -> Search<Lemma> {
        let formula = self.context.theory.duties(goal)?.formula();
        let Proof::Deduction { formulas, steps } = proof else {
            if formula.free_variables().is_empty() {
                return self.axiom(Axiom::Evaluate(formula));
            }
            // The definedness of a sum speaks of its index, and so cannot be evaluated.
            let value = self.axiom(Axiom::Evaluate(goal.claim.clone()))?;
            return self.by_logic(&formula, &[value]);
        };
        let line = self.record(Inference::Import { formulas, steps });
        // Its working may be shown even where its conclusion turns out not to be needed.
        self.shown.extend(self.context.wants_working().then_some(line));
        let line = self.record(Inference::Conclude(formula.clone(), vec![line]));
        Ok(Lemma { prop: self.normaliser.prop(&formula)?, formula, line })
    }

    /// That `given` implies `claim`, by any rule of the solver up to the `last` phase.
    pub fn solve(&mut self, given: &Formula, claim: &Formula, last: Phase) -> Search<(Lemma, Derivation)> {
        let goal = Goal::under(given, claim);
        let Solution { proof, derivation, .. } = self.context.capped(last).prove(&goal)?;
        // The goal's conditions count only where they have a value.
        let guarded = given.implies(self.context.theory.guarded(&goal.range.formula())?);
        let lemmas = [self.import(&goal, proof)?, self.definedness(given, &guarded, &[])?];
        Ok((self.prove(&given.implies(claim.clone()), &lemmas)?, derivation))
    }

    /// A divisor may be a sum or a recurrence, whose sign takes an induction of its own.
    fn definedness(&mut self, given: &Formula, duty: &Formula, lemmas: &[Lemma]) -> Search<Lemma> {
        let alone = if lemmas.is_empty() { None } else { self.prove(duty, &[]).ok() };
        match alone.map_or_else(|| self.prove(duty, lemmas), Ok) {
            Err(GaveUp::Stuck(_)) if let Some(lemma) = self.defined_by_powers(duty, lemmas)? => Ok(lemma),
            Err(GaveUp::Stuck(_)) if self.study(given, duty)? => self.prove(duty, lemmas),
            outcome => outcome,
        }
    }

    /// That a goal is defined and true, by any rule of the solver.
    pub fn subgoal(&mut self, goal: &Goal) -> Search<(Lemma, Derivation)> {
        let Solution { proof, derivation, .. } = self.context.prove(goal)?;
        Ok((self.import(goal, proof)?, derivation))
    }

    /// The proof whose goal, with its definedness, is the latest lemma.
    pub fn write_up(&self, last: &Lemma) -> Proof {
        self.write(last.line)
    }

    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// Proves the goal and its definedness, and writes out the steps that this needs.
    pub fn finish(&mut self, goal: &Goal, lemmas: &[Lemma]) -> Search<Proof> {
        let duties = self.context.theory.duties(goal)?;
        let [defined, claim] = [&duties.defined, &duties.claim].map(|duty| duties.hypothesis.implies(duty.clone()));
        // Each is proved apart, so that the search for one is not crowded by the other's atoms.
        let mut parts = vec![self.definedness(&duties.hypothesis, &defined, lemmas)?, self.prove(&claim, lemmas)?];
        if duties.exact != Formula::Truth(true) {
            parts.push(self.definedness(&Formula::Truth(true), &duties.exact, lemmas)?);
        }
        let last = self.prove(&duties.formula(), &parts)?;
        Ok(self.write(last.line))
    }
}
