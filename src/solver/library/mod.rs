//! The theorems of `library/`. A proof that cites one takes in its certificate, so the kernel assumes nothing.

mod telling;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use serde::Deserialize;

use super::matching::cited;
use super::record::moved;
use super::{Context, Lemma, Prover, Search};
use crate::kernel::{Axiom, Entry, Goal, Literal, Proof, Step};
use crate::logic::{Builtin, Content, Formula, Problem, Substitution, Term};

/// One file of the library. Its later statements may rest on the earlier.
struct Volume {
    source: &'static str,
    certificate: &'static str,
    /// Read when the file is first consulted.
    theorems: OnceLock<Vec<Theorem>>,
}

pub(crate) struct Theorem {
    /// What the working calls it: the comment above it. A lemma has none, and serves only its own file.
    name: Option<&'static str>,
    pub goal: Goal,
    /// The statement and its written proof.
    text: &'static str,
    volume: &'static Volume,
    place: usize,
    /// Read when the theorem is first cited.
    proof: OnceLock<Proof>,
}

macro_rules! volume {
    ($file:literal) => {
        Volume {
            source: include_str!(concat!("../../../library/", $file, ".gnomon")),
            certificate: include_str!(concat!("../../../library/", $file, ".json")),
            theorems: OnceLock::new(),
        }
    };
}

static BERNOULLI: Volume = volume!("bernoulli");
static BINOMIAL_THEOREM: Volume = volume!("binomial-theorem");
static CONVOLUTIONS: Volume = volume!("convolutions");
static DIAGONAL_RECURRENCE: Volume = volume!("diagonal-recurrence");
static NUMBER_THEORY: Volume = volume!("number-theory");
static ORDERS: Volume = volume!("orders");
static POWER_SUMS: Volume = volume!("power-sums");
static STIRLING: Volume = volume!("stirling");
static VALUATIONS: Volume = volume!("valuations");

/// The files whose theorems are matched against a goal. Each may rest on those before it.
static ON_OFFER: &[&Volume] = &[&NUMBER_THEORY, &VALUATIONS, &POWER_SUMS, &ORDERS];

const CHECKED: &str = "a test checks the library";

pub(crate) fn binomial_theorem() -> &'static Theorem {
    &BINOMIAL_THEOREM.theorems()[0]
}

/// How far the first three terms of the binomial theorem are from the whole.
pub(crate) fn binomial_remainder() -> &'static Theorem {
    &POWER_SUMS.theorems()[1]
}

pub(crate) fn vandermonde() -> &'static Theorem {
    &CONVOLUTIONS.theorems()[0]
}

pub(crate) fn alternating_convolution(is_odd: bool) -> &'static Theorem {
    &CONVOLUTIONS.theorems()[2 + usize::from(is_odd)]
}

pub(crate) fn diagonal_recurrence() -> &'static Theorem {
    &DIAGONAL_RECURRENCE.theorems()[0]
}

pub(crate) fn sum_of_prime_powers() -> &'static Theorem {
    &ORDERS.theorems()[5]
}

pub(crate) fn rising_in_powers() -> &'static Theorem {
    &STIRLING.theorems()[0]
}

pub(crate) fn power_in_falling() -> &'static Theorem {
    &STIRLING.theorems()[1]
}

pub(crate) fn surjections() -> &'static Theorem {
    &STIRLING.theorems()[2]
}

pub(crate) fn reflection() -> &'static Theorem {
    &STIRLING.theorems()[3]
}

/// Whether the theorems on Bernoulli numbers and power sums may bear on it.
pub(crate) fn has_bernoulli(formula: &Formula) -> bool {
    // With a numeral for its index, each is a number or a polynomial.
    formula.contains(
        |x| matches!(x, Term::Call(Builtin::Bernoulli | Builtin::Faulhaber, x) if x[0].as_rational().is_none()),
    )
}

/// The theorems that are matched against a goal.
pub(crate) fn on_offer(context: Context) -> impl Iterator<Item = &'static Theorem> {
    usable(context, ON_OFFER.iter().flat_map(|volume| volume.theorems()))
}

/// These are kept apart, so that a goal on another subject does not read their file.
pub(crate) fn on_power_sums(context: Context) -> impl Iterator<Item = &'static Theorem> {
    usable(context, BERNOULLI.theorems().iter())
}

/// A written proof of a theorem may use only those before it.
fn usable(
    context: Context,
    theorems: impl Iterator<Item = &'static Theorem>,
) -> impl Iterator<Item = &'static Theorem> {
    let written = context.theory.problem.statements.get(context.statement).filter(|x| x.proof.is_some());
    let is_at_stake = move |theorem: &Theorem| matches!(written.map(|x| &x.content), Some(Ok(Content::Prove { claim, .. })) if *claim == theorem.goal.claim);
    theorems.take_while(move |theorem| !is_at_stake(theorem)).filter(|x| x.name.is_some())
}

impl Volume {
    /// The value that starts `skip` bytes after `key` does, so that the rest of the certificate need not be read.
    fn part<T: Deserialize<'static>>(&self, key: &str, skip: usize) -> Option<T> {
        let start = self.certificate.find(key)? + skip;
        T::deserialize(&mut serde_json::Deserializer::from_str(&self.certificate[start..])).ok()
    }

    fn read(&'static self) -> Option<Vec<Theorem>> {
        const KEY: &str = "\"source\":";
        let problem = Problem::from_exact(&self.part::<String>(KEY, KEY.len())?).ok()?;
        let texts = self.source.split("\n\n").filter(|text| text.lines().any(|line| line.starts_with("prove")));
        let theorem = |(place, (statement, text)): (usize, (crate::logic::Statement, &'static str))| {
            let Ok(Content::Prove { claim, range, .. }) = statement.content else { return None };
            let name = text.lines().next()?.strip_prefix("# ");
            Some(Theorem { name, goal: Goal { claim, range }, text, volume: self, place, proof: OnceLock::new() })
        };
        problem.statements.into_iter().zip(texts).enumerate().map(theorem).collect()
    }

    fn theorems(&'static self) -> &'static [Theorem] {
        self.theorems.get_or_init(|| self.read().expect(CHECKED))
    }
}

impl Theorem {
    pub fn title(&self) -> &'static str {
        self.name.unwrap_or("a lemma")
    }

    fn proof(&self) -> &Proof {
        let key = format!("{{\"statement\":{},", self.place);
        self.proof.get_or_init(|| self.volume.part::<Entry>(&key, 0).expect(CHECKED).proof)
    }

    /// Adds its proof to `whole`, after those of the statements that it rests on, and returns the step that
    /// states it. `stated` has that step for each statement that is there already.
    fn unfold(&self, context: Context, whole: &mut Deduction, stated: &mut BTreeMap<usize, usize>) -> Search<usize> {
        for place in cited(self.proof()) {
            if !stated.contains_key(&place) {
                let step = self.volume.theorems()[place].unfold(context, whole, stated)?;
                stated.insert(place, step);
            }
        }
        let Proof::Deduction { formulas, steps } = self.proof() else { unreachable!("{CHECKED}") };
        let (first_formula, first_step) = (whole.formulas.len() as i32, whole.steps.len());
        whole.steps.extend(steps.iter().map(|step| match step {
            Step::Axiom(Axiom::Earlier(place)) => Step::Instance { of: stated[place], with: Substitution::new() },
            _ => moved(step.clone(), first_formula, first_step),
        }));
        whole.formulas.extend(formulas.iter().cloned());
        whole.formulas.push(context.theory.duties(&self.goal)?.hypothesis.implies(self.goal.claim.clone()));
        let (one_of, from) = (vec![Literal(whole.formulas.len() as i32)], vec![whole.steps.len() - 1]);
        whole.steps.push(Step::Logic { one_of, from });
        Ok(whole.steps.len() - 1)
    }
}

#[derive(Default)]
struct Deduction {
    formulas: Vec<crate::logic::Formula>,
    steps: Vec<Step>,
}

impl Prover<'_> {
    fn general(&mut self, theorem: &'static Theorem) -> Search<Lemma> {
        self.once(theorem.text, |prover| {
            let mut whole = Deduction::default();
            theorem.unfold(prover.context, &mut whole, &mut BTreeMap::new())?;
            let statement = whole.formulas[whole.formulas.len() - 1].clone();
            let line = prover.record(super::Inference::Import { formulas: whole.formulas, steps: whole.steps });
            let line = prover.record(super::Inference::Conclude(statement.clone(), vec![line]));
            Ok(Lemma { prop: prover.normaliser.prop(&statement)?, formula: statement, line })
        })
    }

    /// That the theorem's range implies its claim, with these terms for its letters.
    pub fn cite(&mut self, theorem: &'static Theorem, with: &Substitution) -> Search<Lemma> {
        let general = self.general(theorem)?;
        self.instance(&general, with)
    }
}
