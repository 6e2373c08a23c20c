//! The user's functions and games as ordinary definitions.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::glossary::{Clause, Function};
use super::print::{Level, Printer};
use crate::kernel::{Theory, Transition, applied};
use crate::logic::{Formula, Name, Names, Term, fresh_name};

impl Printer<'_> {
    /// Functions that call each other, or one function.
    pub fn group(&mut self, group: &[Name]) -> String {
        let mut text = group.iter().enumerate().map(|(place, name)| self.function(name, place)).join("");
        if group.len() > 1 {
            text = format!("mutual\n{text}end\n");
        }
        // Lean states a recursive definition's equation only on demand, and a replay makes no demands.
        for name in group.iter().filter(|name| self.glossary.functions[*name].index.is_some()) {
            let name = &self.glossary.functions[name].name;
            text += &format!("theorem {name}.equation : type_of% @{name}.eq_def := @{name}.eq_def\n");
        }
        text + "\n"
    }

    fn function(&mut self, name: &Name, place: usize) -> String {
        let function = &self.glossary.functions[name];
        let mut text = format!("def {}", function.name);
        text.extend(function.sequences.iter().map(|sequence| self.glossary.binder(sequence)));
        if !function.formals.is_empty() {
            text += &format!(" ({} : ℝ)", self.variables(&function.formals, " "));
        }
        text += " : ℝ :=\n  ";
        for Clause { condition, value } in &function.clauses {
            let (condition, value) = (self.formula(condition, Level::Loose), self.term(value, Level::Side));
            text += &format!("if {condition} then {value}\n  else ");
        }
        text += &(self.term(&function.last, Level::Loose) + "\n");
        if let Some(index) = function.index {
            self.uses("rank");
            if function.body().contains(|part| matches!(part, Term::Series(_))) {
                self.uses("seriesWithin");
            }
            text += &self.termination(function, &function.formals[index], place);
        }
        text
    }

    fn termination(&self, function: &Function, index: &Name, place: usize) -> String {
        let conditions = function.clauses.iter().flat_map(|clause| clause.condition.literals());
        let bases = conditions.filter_map(|condition| match condition {
            Formula::Compare(left, _, Term::Number(k)) if *left == index.into() && k.is_integer() => Some(k),
            _ => None,
        });
        let (mut plain, mut pending) = (BTreeSet::new(), applied(&function.body().integer()));
        while let Some(name) = pending.pop_first() {
            let callee = self.glossary.functions.get(&name).filter(|callee| callee.clauses.is_empty());
            pending.extend(
                callee.filter(|callee| plain.insert(&callee.name)).iter().flat_map(|f| applied(&f.last.integer())),
            );
        }
        let (index, bases, plain) = (self.variables([index], ""), bases.unique().join(", "), plain.iter().join(", "));
        format!("termination_by (rank {index}, {place})\ndecreasing_by descends {index} [{bases}] [{plain}]\n")
    }

    pub fn game(&mut self, theory: &Theory, name: &Name) -> String {
        self.uses("Game");
        let (written, game) = (&theory.problem.games[name], &self.glossary.games[name]);
        let choices = written.moves.iter().flat_map(|family| &family.choices.variables).map(|choice| &choice.name);
        let taken: Names = choices.chain(&written.coordinates).cloned().collect();
        let [here, there] = ["here", "there"].map(|hint| self.variables([&fresh_name(hint, &taken)], ""));
        let families = written.moves.iter().zip(&game.moves).map(|(family, Transition { legal, target })| {
            let choices = self.variables(family.choices.variables.iter().map(|choice| &choice.name), " ");
            let chosen = if choices.is_empty() { choices } else { format!("∃ {choices} : ℝ, ") };
            let target = self.target(target, written.coordinates.len());
            format!("({chosen}{there} = {target} ∧ {})", self.formula(legal, Level::Conjunction))
        });
        let families = families.reduce(|text, next| text + " ∨\n    " + &next).unwrap_or("False".to_owned());
        let (bound, listed) = (self.variables(&written.coordinates, " "), self.variables(&written.coordinates, ", "));
        let (name, misere) = (&game.name, written.misere);
        format!(
            "def {name} : Game where\n  misere := {misere}\n  \
             move {here} {there} := ∃ {bound} : ℝ, {here} = [{listed}] ∧ (\n    {families})\n\n"
        )
    }
}
