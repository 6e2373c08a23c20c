//! A refutation as the negated statement, proved from its counterexample.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::block::{Block, Context, Lemma};
use super::givens::Givens;
use super::glossary::Glossary;
use super::names::comment;
use super::print::Level;
use super::shape::not;
use super::statement::{Premises, Statement};
use super::text::Text;
use super::{Exported, Obstacle};
use crate::kernel::{Budget, Evaluator, Example, Failure, Goal, INDEX, Point, Proof, Theory};
use crate::logic::{Application, Formula, Range, Relation, Substitution, Term};

fn calls(formula: &Formula) -> Vec<Application> {
    let mut calls = Vec::new();
    formula.walk(&mut |term| calls.extend(if let Term::Apply(call) = term { Some((**call).clone()) } else { None }));
    calls.into_iter().unique().collect()
}

impl Context<'_> {
    /// `at` is a counterexample to the goal.
    pub fn refuted(self, name: &str, goal: &Goal, at: &Substitution, proof: &Proof, text: &mut Text) -> Exported<()> {
        let Proof::Example(Example { terms, proofs }) = proof else {
            let statement = self.failing(goal, at, self.theory, matches!(proof, Proof::Deduction { .. }), text)?;
            let fails = self.fails(name, goal, &statement, at, proof, text)?;
            self.negation(name, &statement, Vec::new(), at, &fails, text);
            return Ok(());
        };
        let problem = self.theory.exemplified(self.statement, terms)?;
        let theory = &Theory::new(&problem);
        let glossary = &self.with_examples(theory, name, terms, text)?;
        let example = Context { theory, glossary, givens: &Givens::default(), ..self };
        let mut arguments = terms.keys().map(|sequence| glossary.functions[sequence].name.clone()).collect_vec();
        let demands = self.theory.demands(self.statement)?.into_iter().zip(proofs).collect_vec();
        let kinds: BTreeMap<_, _> = terms.keys().zip(&demands).collect();
        // Only a sequence of integers has a hypothesis on its kind.
        let needed = self.givens.integers.keys().map(|sequence| kinds[sequence]).chain(&demands[kinds.len()..]);
        for (hypothesis, (demand, proof)) in self.givens.hypotheses().iter().zip(needed) {
            let mut block = Block::new(example, &format!("{name}.{}", hypothesis.name));
            block.establish(demand, &Formula::Truth(true), proof)?;
            // An assumption is shown only where the example is defined, and the proof of its kind says where that is.
            for call in calls(&demand.range.formula()) {
                let kind = kinds.get(&call.name).filter(|_| !block.grounds.is_empty());
                if let (Some((_, Proof::Deduction { formulas, steps })), [index]) = (kind, &call.arguments[..]) {
                    let general = block.replay.deduction(formulas, steps)?;
                    let at = [(INDEX.into(), index.clone())].into();
                    block.grounds.push(block.replay.instance(&general, &at)?);
                }
            }
            let variables = &hypothesis.statement.variables;
            let lemma = block.conclude("claim", variables, hypothesis.statement.matrix())?;
            block.finish(text);
            let printer = text.printer(glossary);
            let function = if variables.is_empty() {
                String::new()
            } else {
                format!("fun {} => ", printer.variables(variables, " "))
            };
            arguments.push(format!("({function}{})", lemma.proof(&printer)));
        }
        let statement = self.failing(goal, at, theory, false, text)?;
        let fails = example.fails(name, goal, &statement, at, &Proof::Evaluation, text)?;
        self.negation(name, &statement, arguments, at, &fails, text);
        Ok(())
    }

    /// The glossary with a definition for each sequence.
    fn with_examples(self, theory: &Theory, name: &str, terms: &Substitution, text: &mut Text) -> Exported<Glossary> {
        let mut glossary = self.glossary.clone();
        for sequence in terms.keys() {
            glossary.define(theory, sequence, &|sequence| format!("{sequence}_in_{name}"))?;
            let definition = text.printer(&glossary).group(std::slice::from_ref(sequence));
            text.definitions += &definition;
        }
        Ok(glossary)
    }

    /// The statement that is false. If the claim fails by being undefined, it says that the claim is defined.
    fn failing(
        self,
        goal: &Goal,
        at: &Substitution,
        meaning: &Theory,
        is_deduced: bool,
        text: &mut Text,
    ) -> Exported<Statement> {
        let mut premises = Premises::new(self.theory, &goal.range)?;
        let mut evaluator = Evaluator::new(meaning, Budget::new(Budget::KERNEL));
        let mut truth = |formula: &Formula| evaluator.truth(&formula.substitute(at), &Point::new());
        let values = at.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
        let place = if at.is_empty() { values } else { format!(" at {values}") };
        let falsehood = goal.range.formula().and(!goal.claim.clone()).substitute(at);
        let is_guarded = self.theory.negation(goal, at)?.claim != falsehood;
        let claim = match (truth(&goal.claim), &goal.claim) {
            // A deduction need not tell which it is.
            (_, claim) if is_deduced && is_guarded => {
                let mut defined = self.theory.guarded(claim)?.conjuncts();
                defined.truncate(defined.len() - claim.conjuncts().len());
                let defined = premises.tidy(&Formula::all(defined))?;
                let fails = if defined == Formula::Truth(true) { "false" } else { "false or undefined" };
                text.theorems += &comment(&format!("It is {fails}{place}."));
                if matches!(claim, Formula::Compare(a, Relation::Eq, b) if a == b) {
                    defined
                } else {
                    defined.and(claim.clone())
                }
            }
            (Err(Failure::Undefined(_)), claim) => {
                let defined = premises.tidy(&self.theory.domain(claim)?)?;
                if truth(&defined)? {
                    return Err(Obstacle::Undefined);
                }
                text.theorems +=
                    &comment(&format!("It is undefined{place}, so this denies what would make it defined."));
                // A `derive` or a `compute` claims only that its term has a value.
                if matches!(claim, Formula::Compare(a, _, b) if a == b) { defined } else { defined.and(claim.clone()) }
            }
            (_, claim) => {
                text.theorems += &comment(&format!("It is false{place}."));
                claim.clone()
            }
        };
        Ok(premises.give(claim)?)
    }

    fn fails(
        self,
        name: &str,
        goal: &Goal,
        statement: &Statement,
        at: &Substitution,
        proof: &Proof,
        text: &mut Text,
    ) -> Exported<Lemma> {
        let (mut block, claim) = (Block::new(self, name), not(statement.matrix().substitute(at)));
        let shown = match proof {
            Proof::Evaluation => Goal { claim: claim.clone(), range: Range::default() },
            _ => self.theory.negation(goal, at)?,
        };
        block.establish(&shown, &Formula::Truth(true), proof)?;
        let lemma = block.conclude("claim", &[], claim)?;
        block.finish(text);
        Ok(lemma)
    }

    fn negation(
        self,
        name: &str,
        statement: &Statement,
        examples: Vec<String>,
        at: &Substitution,
        fails: &Lemma,
        text: &mut Text,
    ) {
        let mut printer = text.printer(self.glossary);
        let (binders, inner) = (self.givens.binders(&mut printer), statement.quantified(&mut printer, "\n    "));
        let negated = match binders.is_empty() {
            true if statement.variables.is_empty() => format!("¬ ({inner})"),
            true => format!("¬ {inner}"),
            false => format!("¬ ∀{binders},\n    {inner}"),
        };
        let point = statement.variables.iter().map(|name| printer.term(&Term::from(name).substitute(at), Level::Atom));
        let arguments = examples.into_iter().chain(point).map(|argument| format!(" {argument}")).join("");
        let all = self.glossary.identifiers.variable("all");
        let proof = format!("fun {all} => absurd ({all}{arguments}) ({})", fails.proof(&printer));
        text.theorem(name, "", &negated, &proof);
    }
}
