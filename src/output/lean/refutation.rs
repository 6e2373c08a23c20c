//! A refutation as the negated statement, proved from its counterexample.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::block::{Block, Context, Lemma};
use super::givens::Givens;
use super::glossary::Glossary;
use super::names::comment;
use super::print::Level;
use super::shape::{all, not};
use super::statement::{Premises, Statement};
use super::text::Text;
use super::{Exported, Obstacle};
use crate::kernel::{Budget, Evaluator, Example, Failure, Goal, INDEX, Play, Point, Proof, Theory, applied};
use crate::logic::{Application, Formula, Range, Relation, Substitution, Term, fresh_name};

fn calls(formula: &Formula) -> Vec<Application> {
    let mut calls = Vec::new();
    formula.walk(&mut |term| calls.extend(if let Term::Apply(call) = term { Some((**call).clone()) } else { None }));
    calls.into_iter().unique().collect()
}

impl Context<'_> {
    /// `at` is a counterexample to the goal.
    pub fn refuted(self, name: &str, goal: &Goal, at: &Substitution, proof: &Proof, text: &mut Text) -> Exported<()> {
        let Proof::Example(Example { terms, proofs }) = proof else {
            if let Proof::Plays { plays, others } = proof
                && !others.is_empty()
            {
                return self.varies(name, goal, at, [plays, others], text);
            }
            let statement = self.failing(goal, at, self.theory, proof, text)?;
            let claim = not(statement.matrix().substitute(at));
            let (plays, fails) = match proof {
                Proof::Plays { plays, .. } => self.evaluated(name, claim, plays, text)?,
                Proof::Evaluation => self.evaluated(name, claim, &[], text)?,
                _ => self.deduced(name, &self.theory.negation(goal, at)?, claim, proof, text)?,
            };
            self.negation(name, &statement, plays, at, &fails, text);
            return Ok(());
        };
        if !self.givens.plays.is_empty() {
            return Err(Obstacle::Unmatched);
        }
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
        let statement = self.failing(goal, at, theory, &Proof::Evaluation, text)?;
        let (_, fails) = example.evaluated(name, not(statement.matrix().substitute(at)), &[], text)?;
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
        proof: &Proof,
        text: &mut Text,
    ) -> Exported<Statement> {
        let mut premises = Premises::new(self.theory, &goal.range)?;
        let mut evaluator = Evaluator::new(meaning, Budget::new(Budget::KERNEL));
        if let Proof::Plays { plays, .. } = proof {
            plays.iter().try_for_each(|play| evaluator.replay(play))?;
        }
        let mut truth = |formula: &Formula| evaluator.truth(&formula.substitute(at), &Point::new());
        let values = at.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
        let place = if at.is_empty() { values } else { format!(" at {values}") };
        let place = if matches!(proof, Proof::Plays { .. }) { place + " in some play" } else { place };
        let falsehood = goal.range.formula().and(!goal.claim.clone()).substitute(at);
        let is_guarded = self.theory.negation(goal, at)?.claim != falsehood;
        let claim = match (truth(&goal.claim), &goal.claim) {
            // A deduction need not tell which it is.
            (_, claim) if matches!(proof, Proof::Deduction { .. }) && is_guarded => {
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

    /// A closed formula that is true after these plays, with the plays of each board.
    fn evaluated(self, name: &str, claim: Formula, plays: &[Play], text: &mut Text) -> Exported<(Vec<String>, Lemma)> {
        let none = Givens::default();
        let mut block = Block::new(Context { givens: &none, ..self }, name);
        let plays = block.play(self.givens, plays, text)?;
        let shown = Goal { claim: claim.clone(), range: Range::default() };
        block.establish(&shown, &Formula::Truth(true), &Proof::Evaluation)?;
        let lemma = block.conclude("claim", &[], claim)?;
        block.finish(text);
        Ok((plays, lemma))
    }

    /// The same for one that follows from `shown`, and so is true after any plays.
    fn deduced(
        self,
        name: &str,
        shown: &Goal,
        claim: Formula,
        proof: &Proof,
        text: &mut Text,
    ) -> Exported<(Vec<String>, Lemma)> {
        let mut block = Block::new(self, name);
        block.establish(shown, &Formula::Truth(true), proof)?;
        let lemma = block.conclude("claim", &[], claim)?;
        block.finish(text);
        let plays = self.givens.plays.keys().map(|board| text.printer(self.glossary).plays(board, None)).collect_vec();
        Ok((plays.clone(), Lemma { givens: plays, ..lemma }))
    }

    /// That no one value is the term's after all plays.
    fn varies(self, name: &str, goal: &Goal, at: &Substitution, plays: [&[Play]; 2], text: &mut Text) -> Exported<()> {
        let statement = Premises::new(self.theory, &goal.range)?.give(goal.claim.clone())?;
        let (Formula::Compare(term, ..), range) = (&statement.conclusion, all(statement.hypotheses.clone())) else {
            return Err(Obstacle::Unmatched);
        };
        if applied(&range).iter().any(|name| self.givens.plays.contains_key(name)) {
            return Err(Obstacle::Unmatched);
        }
        let mut evaluator = Evaluator::new(self.theory, Budget::new(Budget::KERNEL));
        plays[0].iter().try_for_each(|play| evaluator.replay(play))?;
        let value = Term::from(&evaluator.value(&term.substitute(at), &Point::new())?);
        let has_value = term.substitute(at).equals(&value);
        let (_, inside) = Context { givens: &Givens::default(), ..self }.evaluated(
            &format!("{name}.range"),
            range.substitute(at),
            &[],
            text,
        )?;
        let (first, has) = self.evaluated(name, has_value.clone(), plays[0], text)?;
        let (second, lacks) = self.evaluated(&format!("{name}.other"), not(has_value), plays[1], text)?;

        text.theorems += &comment("Its value depends on the play.");
        let mut printer = text.printer(self.glossary);
        let taken = statement.variables.iter().cloned().collect();
        let (letter, every) =
            (printer.variables([&fresh_name("value", &taken)], ""), self.glossary.identifiers.variable("all"));
        let fixed = format!(
            "∃ {letter} : ℝ, ∀{}, {} = {letter}",
            self.givens.binders(&mut printer),
            printer.term(term, Level::Side)
        );
        let bound = printer.variables(&statement.variables, " ");
        let mut arguments =
            statement.variables.iter().map(|name| format!(" {}", printer.term(&at[name], Level::Atom))).join("");
        let mut negated = if bound.is_empty() { "¬ ".to_owned() } else { format!("¬ ∀ {bound} : ℝ, ") };
        negated = if statement.hypotheses.is_empty() {
            negated + &fixed
        } else {
            arguments += &format!(" ({})", inside.proof(&printer));
            format!("{negated}({} →\n    {fixed})", printer.formula(&range, Level::Disjunction))
        };
        let [first, second] = [first, second].map(|plays| format!("({every} {})", plays.join(" ")));
        let same = format!("({second}.trans {first}.symm).trans (c := {})", printer.term(&value, Level::Loose));
        let clash = format!("absurd ({same} ({})) ({})", has.proof(&printer), lacks.proof(&printer));
        text.theorem(name, "", &negated, &format!("fun {every} => ({every}{arguments}).elim fun _ {every} => {clash}"));
        Ok(())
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
