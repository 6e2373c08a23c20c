//! A refutation as the negated statement, proved from its counterexample.

use itertools::Itertools;

use super::Exported;
use super::givens::Givens;
use super::glossary::Glossary;
use super::print::Level;
use super::shape::not;
use super::statement::{Premises, Statement};
use super::theorem::{Block, Context, Lemma, Text};
use crate::kernel::{Budget, Evaluator, Example, Failure, Goal, Point, Proof, Theory};
use crate::syntax::{Formula, Range, Substitution, Term};

impl Context<'_> {
    /// `at` is a counterexample to the goal.
    pub fn refuted(self, name: &str, goal: &Goal, at: &Substitution, proof: &Proof, text: &mut Text) -> Exported<()> {
        let Proof::Example(Example { terms, proofs }) = proof else {
            let statement = self.failing(goal, at, self.theory)?;
            let fails = self.fails(name, goal, &statement, at, proof, text)?;
            self.negation(name, &statement, Vec::new(), at, &fails, text);
            return Ok(());
        };
        let problem = self.theory.exemplified(self.statement, terms)?;
        let theory = &Theory::new(&problem);
        let glossary = &self.with_examples(theory, name, terms, text)?;
        let example = Context { theory, glossary, givens: &Givens::default(), ..self };
        let mut arguments = terms.keys().map(|sequence| glossary.functions[sequence].name.clone()).collect_vec();
        // Only a sequence of integers has a hypothesis on its kind.
        let is_needed =
            terms.keys().map(|sequence| self.givens.integers.contains_key(sequence)).chain(std::iter::repeat(true));
        let demands = self.theory.demands(self.statement)?.into_iter().zip(proofs).zip(is_needed);
        let demands = demands.filter_map(|(demand, is_needed)| is_needed.then_some(demand));
        for (hypothesis, (demand, proof)) in self.givens.hypotheses().iter().zip(demands) {
            let mut block = Block::new(example, &format!("{name}.{}", hypothesis.name));
            block.establish(&demand, &Formula::Truth(true), proof)?;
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
        let statement = self.failing(goal, at, theory)?;
        let fails = example.fails(name, goal, &statement, at, &Proof::Evaluation, text)?;
        self.negation(name, &statement, arguments, at, &fails, text);
        Ok(())
    }

    /// The glossary with a definition for each sequence.
    fn with_examples(self, theory: &Theory, name: &str, terms: &Substitution, text: &mut Text) -> Exported<Glossary> {
        let mut glossary = self.glossary.clone();
        for sequence in terms.keys() {
            glossary.define(theory, sequence, &|sequence| format!("{sequence}_in_{}", name.replace(['«', '»'], "")))?;
            let definition = text.printer(&glossary).group(std::slice::from_ref(sequence));
            text.definitions += &definition;
        }
        Ok(glossary)
    }

    /// The statement that is false. If the claim fails by being undefined, it says that the claim is defined.
    fn failing(self, goal: &Goal, at: &Substitution, meaning: &Theory) -> Exported<Statement> {
        let mut premises = Premises::new(self.theory, &goal.range)?;
        let truth =
            Evaluator::new(meaning, Budget::new(Budget::KERNEL, None)).truth(&goal.claim.substitute(at), &Point::new());
        let claim = match (truth, &goal.claim) {
            (Err(Failure::Undefined(_)), claim) => {
                let defined = premises.tidy(&self.theory.domain(claim)?)?;
                // A `derive` or a `compute` claims only that its term has a value.
                if matches!(claim, Formula::Compare(a, _, b) if a == b) { defined } else { defined.and(claim.clone()) }
            }
            (_, claim) => claim.clone(),
        };
        Ok(premises.give(claim))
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
            _ => Theory::negation(goal, at),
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
