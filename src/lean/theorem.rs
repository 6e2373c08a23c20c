//! From an entry of a certificate to its theorems and their replays.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use super::calculation::Calculator;
use super::givens::Givens;
use super::glossary::Glossary;
use super::normal::Reflector;
use super::print::Printer;
use super::script::{self, Expr, Named, apply};
use super::shape::all;
use super::statement::{Premises, Statement};
use super::steps::{Line, Replay};
use super::{Exported, Obstacle};
use crate::kernel::{Answer, Goal, Proof, Theory};
use crate::syntax::{Content, Formula, Name, Names};

/// A line of a replay that proves a formula at every point.
#[derive(Clone)]
pub(super) struct Lemma {
    pub name: String,
    /// The names of its first arguments.
    pub givens: Vec<String>,
    pub variables: Vec<Name>,
    /// Where the point has each variable.
    pub slots: Vec<usize>,
    pub formula: Formula,
}

/// The Lean text of some statements.
#[derive(Default)]
pub(super) struct Text {
    pub definitions: String,
    pub replays: String,
    pub theorems: String,
    pub names: Vec<String>,
    /// The declarations of the prelude that it needs.
    pub used: BTreeSet<String>,
}

/// What one statement is proved in.
#[derive(Clone, Copy)]
pub(super) struct Context<'t> {
    pub theory: &'t Theory<'t>,
    pub glossary: &'t Glossary,
    pub statement: usize,
    pub givens: &'t Givens,
    pub lemmas: &'t BTreeMap<usize, Lemma>,
}

/// A `replay` command that is being put together.
pub(super) struct Block<'t> {
    pub replay: Replay<'t>,
    name: String,
    /// What its results follow from by logic. With none, each is evaluated.
    grounds: Option<Line>,
    results: Vec<Named>,
}

impl Text {
    pub fn append(&mut self, other: Self) {
        self.definitions += &other.definitions;
        self.replays += &other.replays;
        self.theorems += &other.theorems;
        self.names.extend(other.names);
        self.used.extend(other.used);
    }

    pub fn printer<'a>(&'a mut self, glossary: &'a Glossary) -> Printer<'a> {
        Printer { glossary, used: &mut self.used }
    }

    pub fn theorem(&mut self, name: &str, binders: &str, statement: &str, proof: &str) {
        self.theorems += &format!("theorem {name}{binders} :\n    {statement} :=\n  {proof}\n");
        self.names.push(name.to_owned());
    }
}

impl Lemma {
    /// The proof for the variables of a theorem.
    pub fn proof(&self, printer: &Printer) -> String {
        let point = match &self.slots[..] {
            [] => "origin".to_owned(),
            slots => {
                format!("(assign origin [{}] [{}])", slots.iter().join(", "), printer.variables(&self.variables, ", "))
            }
        };
        format!("by_kernel {} {point}", [&self.name].into_iter().chain(&self.givens).join(" "))
    }
}

impl<'t> Block<'t> {
    pub fn new(Context { theory, glossary, statement, givens, lemmas }: Context<'t>, name: &str) -> Self {
        let (reflector, calculator) = (Reflector::new(theory, glossary), Calculator::new(theory));
        let replay = Replay { theory, statement, givens, lemmas, reflector, calculator };
        Self { replay, name: format!("Proof.{name}"), grounds: None, results: Vec::new() }
    }

    /// Replays the proof of a goal. An evaluation checks `defined` too, which a deduction has shown already.
    pub fn establish(&mut self, goal: &Goal, defined: &Formula, proof: &Proof) -> Exported<()> {
        let replay = &mut self.replay;
        self.grounds = match proof {
            Proof::Deduction { formulas, steps } => Some(replay.deduction(formulas, steps)?),
            Proof::Evaluation => {
                let (claim, range) = (defined.and(goal.claim.clone()), &goal.range);
                let has_indices =
                    !claim.free_variables().is_subset(&range.formula().and(goal.claim.clone()).free_variables());
                replay.rehearse(range, if has_indices { &goal.claim } else { &claim })?;
                let is_closed = range.formula() == Formula::Truth(true);
                (!is_closed)
                    .then(|| replay.enumerated(range, all([defined.clone(), goal.claim.clone()])))
                    .transpose()?
            }
            Proof::Example(_) => return Err(Obstacle::Unmatched),
        };
        Ok(())
    }

    pub fn conclude(&mut self, name: &'static str, variables: &[Name], formula: Formula) -> Exported<Lemma> {
        let value = match &self.grounds {
            Some(line) => self.replay.valid(&formula, line)?,
            None => apply!("evaluation", self.replay.check(&formula, &Names::new())?),
        };
        Ok(self.result(name, value, variables, formula))
    }

    fn result(&mut self, name: &'static str, value: Expr, variables: &[Name], formula: Formula) -> Lemma {
        self.results.push(Named { name, value });
        let (givens, slots) = (self.replay.givens.names(), self.replay.reflector.table.variables(variables));
        Lemma { name: format!("{}.{name}", self.name), givens, variables: variables.to_vec(), slots, formula }
    }

    fn state(&mut self, theorem: &str, line: &'static str, statement: &Statement, text: &mut Text) -> Exported<()> {
        let lemma = self.conclude(line, &statement.variables, statement.matrix())?;
        let mut printer = text.printer(self.replay.glossary());
        let mut binders = self.replay.givens.binders(&mut printer);
        if !statement.variables.is_empty() {
            binders += &format!(" ({} : ℝ)", printer.variables(&statement.variables, " "));
        }
        let (statement, proof) = (statement.open(&mut printer, "\n    "), lemma.proof(&printer));
        text.theorem(theorem, &binders, &statement, &proof);
        Ok(())
    }

    pub fn finish(mut self, text: &mut Text) {
        if self.grounds.is_some() {
            self.results.insert(0, Named { name: "table", value: self.replay.reflector.table.written() });
        }
        let binders = self.replay.givens.binders(&mut text.printer(self.replay.glossary()));
        let lines = script::lines(&self.results, &mut text.used);
        text.replays += &format!("replay {}{binders} where\n{lines}\n", self.name);
    }
}

impl<'t> Context<'t> {
    /// The theorems that a goal holds and is defined. Later proofs cite the lemma, if `is_cited`.
    pub fn proved(
        self,
        name: &str,
        goal: &Goal,
        answer: &Answer,
        proof: &Proof,
        is_cited: bool,
        text: &mut Text,
    ) -> Exported<Option<Lemma>> {
        let (theory, mut goal) = (self.theory, goal.clone());
        let (duties, mut premises) = (theory.duties(&goal)?, Premises::new(theory, &goal.range)?);
        let content = &theory.problem.statements[self.statement].content;
        let defined = match (content, proof) {
            // A point at which the condition of a `find` is undefined is no solution.
            (Ok(Content::Find { claim, .. }), _) if let Formula::Iff(_, listed) = &goal.claim => {
                goal.claim = premises.tidy(&theory.domain(claim)?)?.and(claim.clone()).iff((**listed).clone());
                Formula::Truth(true)
            }
            // That a recurrence is defined everywhere is more than an evaluation shows.
            (_, Proof::Evaluation) if theory.uses_recurrence(&goal.claim) => {
                premises.tidy(&theory.domain(&goal.claim)?)?
            }
            _ => premises.tidy(&duties.defined)?,
        };
        let mut block = Block::new(self, name);
        block.establish(&goal, &defined, proof)?;
        let mut claim = goal.claim.clone();
        let mut winning_move = None;
        if let (Ok(Content::Solve { game, position }), Answer::Position { best_move: Some(best), .. }) =
            (content, answer)
        {
            claim = all(claim.conjuncts().into_iter().filter(|part| !part.outcomes().is_empty()));
            let grounds = block.grounds.as_ref().ok_or(Obstacle::Unmatched)?;
            let value = block.replay.legal_move(game, position, best, grounds)?;
            let target =
                block.replay.played(game, theory.rules(game).ok_or(Obstacle::Unmatched)?, position, best).target;
            let mut printer = text.printer(self.glossary);
            let statement =
                format!("{}.move {} {}", self.glossary.games[game].name, printer.list(position), printer.list(&target));
            winning_move = Some([statement, block.result("move", value, &[], Formula::Truth(true)).proof(&printer)]);
        }
        let statement = premises.give(claim);
        block.state(name, "claim", &statement, text)?;
        if let Some([statement, proof]) = winning_move {
            text.theorem(&format!("{name}.move"), "", &statement, &proof);
        }
        if defined != Formula::Truth(true) {
            block.state(&format!("{name}.defined"), "defined", &premises.give(defined), text)?;
        }
        let cited = duties.hypothesis.implies(duties.claim);
        let lemma = is_cited.then(|| block.conclude("cited", &statement.variables, cited)).transpose()?;
        block.finish(text);
        Ok(lemma)
    }
}
