//! One `replay` command: the proof of a goal, and the results that follow from it.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::calculation::Calculator;
use super::givens::Givens;
use super::glossary::Glossary;
use super::normal::Reflector;
use super::print::Printer;
use super::script::{self, Expr, Named, apply};
use super::shape::all;
use super::steps::{Line, Replay};
use super::text::Text;
use super::{Exported, Obstacle};
use crate::kernel::{Goal, Play, Proof, Theory};
use crate::logic::{Formula, Name, Names};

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

/// What one statement is proved in.
#[derive(Clone, Copy)]
pub(super) struct Context<'t> {
    pub theory: &'t Theory<'t>,
    pub glossary: &'t Glossary,
    pub statement: usize,
    pub givens: &'t Givens,
    pub lemmas: &'t BTreeMap<usize, Lemma>,
}

pub(super) struct Block<'t> {
    pub replay: Replay<'t>,
    name: String,
    /// What its results follow from by logic. With none, each is evaluated.
    pub grounds: Vec<Line>,
    results: Vec<Named>,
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
        Self { replay, name: format!("Proof.{name}"), grounds: Vec::new(), results: Vec::new() }
    }

    /// Replays the proof of a goal. An evaluation checks `defined` too, which a deduction has shown already.
    pub fn establish(&mut self, Goal { claim, range }: &Goal, defined: &Formula, proof: &Proof) -> Exported<()> {
        match proof {
            Proof::Deduction { formulas, steps } => self.grounds.push(self.replay.deduction(formulas, steps)?),
            Proof::Evaluation => {
                let both = all([defined.clone(), claim.clone()]);
                let has_indices = !defined.free_variables().is_subset(&claim.free_variables());
                self.replay.rehearse(range, if has_indices { claim } else { &both })?;
                if range.formula() != Formula::Truth(true) {
                    self.grounds.push(self.replay.enumerated(range, both)?);
                }
            }
            Proof::Example(_) | Proof::Plays { .. } => return Err(Obstacle::Unmatched),
        }
        Ok(())
    }

    pub fn conclude(&mut self, name: &str, variables: &[Name], formula: Formula) -> Exported<Lemma> {
        let value = match &self.grounds[..] {
            [] => apply!("evaluation", self.replay.check(&formula, &Names::new())?),
            grounds => apply!("valid", self.replay.logic(&formula, &grounds.iter().collect_vec())?.step),
        };
        Ok(self.result(name, value, variables, formula))
    }

    pub fn result(&mut self, name: &str, value: Expr, variables: &[Name], formula: Formula) -> Lemma {
        self.results.push(Named { name: name.to_owned(), value });
        let (givens, slots) = (self.replay.givens.names(), self.replay.reflector.table.variables(variables));
        Lemma { name: format!("{}.{name}", self.name), givens, variables: variables.to_vec(), slots, formula }
    }

    /// Makes these plays, and gives the plays of each board as an argument for a theorem.
    pub fn play(&mut self, boards: &Givens, plays: &[Play], text: &mut Text) -> Exported<Vec<String>> {
        let mut arguments = Vec::new();
        for (board, name) in &boards.plays {
            let value = apply!("playOf").applied_to(self.replay.play_out(board, plays)?);
            let line = self.result(name, value, &[], Formula::Truth(true)).name;
            arguments.push(text.printer(self.replay.glossary()).plays(board, Some(&line)));
        }
        Ok(arguments)
    }

    pub fn finish(mut self, text: &mut Text) {
        if !self.replay.reflector.formulas.is_empty() {
            self.results.insert(0, Named { name: "table".to_owned(), value: self.replay.reflector.table.written() });
        }
        let binders = self.replay.givens.binders(&mut text.printer(self.replay.glossary()));
        let lines = script::lines(&self.results, &mut text.used);
        text.replays += &format!("replay {}{binders} where\n{lines}\n", self.name);
    }
}
