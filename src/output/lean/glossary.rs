//! The problem's functions, sequences, games and boards as Lean has them.

use std::collections::BTreeMap;

use super::boards::Board;
use super::names::Identifiers;
use super::print::outcome_name;
use super::quantifiers::{guard, guard_term};
use super::script::{Expr, Local, apply};
use super::tidy::Tidier;
use crate::algebra::Order;
use crate::kernel::{Limit, Theory, Transition, applied};
use crate::logic::{Application, Formula, Name, Names, Outcome, Position, Term};

#[derive(Clone)]
pub(super) struct Glossary {
    pub namespace: String,
    pub identifiers: Identifiers,
    /// Each comes after those that it calls, or beside them in a cycle.
    pub groups: Vec<Vec<Name>>,
    pub functions: BTreeMap<Name, Function>,
    /// The name of the variable that stands for each arbitrary sequence.
    pub sequences: BTreeMap<Name, String>,
    pub games: BTreeMap<Name, Game>,
    pub boards: BTreeMap<Name, Board>,
    /// Those of the `sequences` that have no index.
    parameters: Names,
}

#[derive(Clone)]
pub(super) struct Function {
    pub name: String,
    /// The arbitrary sequences that it rests on, which it takes as its first arguments.
    pub sequences: Names,
    pub formals: Vec<Name>,
    /// The argument on which a recurrence descends.
    pub index: Option<usize>,
    pub clauses: Vec<Clause>,
    /// The value where no clause applies.
    pub last: Term,
}

#[derive(Clone)]
pub(super) struct Clause {
    pub condition: Formula,
    pub value: Term,
}

#[derive(Clone)]
pub(super) struct Game {
    pub name: String,
    pub moves: Vec<Transition>,
    pub splits: bool,
}

/// A name in the problem's namespace, or one bound by a theorem.
pub(super) enum Word<'a> {
    Declared(&'a str),
    Given(&'a str),
}

impl Function {
    /// The body, with the arguments of the call for the formals.
    pub fn at(&self, call: &Application) -> Term {
        let arguments = call.arguments.iter().chain(&call.parameters).cloned();
        self.body().substitute(&self.formals.iter().cloned().zip(arguments).collect())
    }

    pub fn body(&self) -> Term {
        let choose = |rest, clause: &Clause| Term::conditional(clause.condition.clone(), clause.value.clone(), rest);
        self.clauses.iter().rev().fold(self.last.clone(), choose)
    }
}

impl Glossary {
    pub fn new(theory: &Theory, namespace: &str) -> Result<Self, Limit> {
        let problem = theory.problem;
        let (mut identifiers, groups, functions, games, boards): (Identifiers, _, _, _, _) = Default::default();
        let sequences = problem.sequences.keys().map(|name| (name.clone(), identifiers.declare(name))).collect();
        let (namespace, parameters) = (namespace.to_owned(), problem.parameters());
        let mut glossary = Self { namespace, identifiers, groups, functions, sequences, games, boards, parameters };
        let mut written: Vec<_> = problem.definitions.iter().collect();
        written.order_by(|(_, definition)| definition.clauses[0].statement);
        for (name, _) in written {
            glossary.define(theory, name, &|name| name.to_string())?;
        }
        for (name, rules) in problem.games.keys().filter_map(|name| Some((name, theory.rules(name)?))) {
            let tidy = |step: &Transition| {
                let target = step.target.iter().map(|x| guard_term(theory, x)).collect::<Result<_, _>>()?;
                Ok(Transition { legal: Tidier::new(theory).tidy(&guard(theory, &step.legal)?)?, target })
            };
            let moves = rules.moves.iter().map(tidy).collect::<Result<_, Limit>>()?;
            glossary.games.insert(
                name.clone(),
                Game { name: glossary.identifiers.declare(name), moves, splits: rules.game.splits() },
            );
        }
        for (name, board) in problem.boards.keys().filter_map(|name| Some((name, theory.board(name)?))) {
            let [own, play] = [&**name, &format!("play_{name}")].map(|name| glossary.identifiers.declare(name));
            glossary.boards.insert(name.clone(), Board::new(theory, board, own, play)?);
        }
        Ok(glossary)
    }

    /// Adds a function of the theory's, after all that it calls.
    pub fn define(&mut self, theory: &Theory, name: &Name, hint: &dyn Fn(&Name) -> String) -> Result<(), Limit> {
        let Some(function) = theory.function(name).filter(|_| !self.functions.contains_key(name)) else {
            return Ok(());
        };
        let group = if function.cycle.is_empty() { vec![name.clone()] } else { function.cycle.clone() };
        let members = || group.iter().filter_map(|name| Some((name, theory.function(name)?)));
        let cases = members().flat_map(|(_, member)| &member.cases);
        let mut sequences = Names::new();
        for callee in applied(&Formula::all(cases.map(|case| case.matches.and(case.body.integer())))) {
            if !group.contains(&callee) {
                self.define(theory, &callee, hint)?;
                sequences.extend(self.functions.get(&callee).map_or([callee.clone()].into(), |f| f.sequences.clone()));
            }
        }
        for (name, member) in members() {
            let (mut clauses, mut last) = (Vec::new(), Term::from(0));
            for case in &member.cases {
                let value = guard_term(theory, &case.body)?;
                if case.matches == Formula::Truth(true) {
                    last = value;
                    break;
                }
                clauses.push(Clause { condition: Tidier::new(theory).tidy(&guard(theory, &case.matches)?)?, value });
            }
            let (sequences, formals, index) = (sequences.clone(), member.formals.clone(), member.index);
            let function =
                Function { name: self.identifiers.declare(&hint(name)), sequences, formals, index, clauses, last };
            self.functions.insert(name.clone(), function);
        }
        self.groups.push(group);
        Ok(())
    }

    /// A sequence or a parameter as an argument, after a space.
    pub fn binder(&self, name: &Name) -> String {
        format!(" ({} : {})", self.sequences[name], if self.parameters.contains(name) { "ℝ" } else { "ℝ → ℝ" })
    }

    /// A function with the sequences that it takes, or a sequence.
    pub fn callee(&self, name: &Name) -> Vec<Word<'_>> {
        let word = |name: &Name| match self.functions.get(name) {
            Some(function) => Word::Declared(&function.name),
            None => Word::Given(&self.sequences[name]),
        };
        let sequences = self.functions.get(name).into_iter().flat_map(|function| &function.sequences);
        [name].into_iter().chain(sequences).map(word).collect()
    }

    pub fn cite(&self, word: &Word) -> Expr {
        Expr::other(match word {
            Word::Declared(name) => format!("{}.{name}", self.namespace),
            Word::Given(name) => format!("given.{name}"),
        })
    }

    /// The callee in a replay, as a function of the list of its arguments. A position stands for its Grundy value.
    pub fn function(&self, name: &Name, arity: usize) -> Expr {
        if self.games.contains_key(name) {
            return apply!("grundy", self.game(name));
        }
        if let Some(board) = self.boards.get(name) {
            let arguments = (0..board.parameters.len()).map(|place| apply!("nth", Local::Arguments, place));
            let words = [Word::Declared(&board.name), Word::Given(&board.play)];
            let played = words.map(|word| self.cite(&word).applied_to(arguments.clone()));
            return Local::Arguments
                .to(apply!(if board.is_number(arity) { "lastOf" } else { "finishedOf" }).applied_to(played));
        }
        let words = self.callee(name);
        self.cite(&words[0]).applied_to(words[1..].iter().map(|word| self.cite(word))).of_list(arity)
    }

    pub fn game(&self, name: &Name) -> Expr {
        self.cite(&Word::Declared(&self.games[name].name))
    }

    /// The one part of a sum that stays one position throughout play.
    pub fn lone<'a>(&self, parts: &'a [Position]) -> Option<&'a Position> {
        if let [only] = parts { Some(only).filter(|only| !self.games[&only.game].splits) } else { None }
    }

    /// The outcome of a sum, as a property of all its coordinates. Each game comes with the number of its own.
    pub fn outcome(&self, parts: &[(&Name, usize)], outcome: Outcome) -> Expr {
        if let [(game, _)] = parts
            && !self.games[*game].splits
        {
            return apply!(outcome_name(outcome), self.game(game));
        }
        let mut coordinates = (0usize..).map(|place| apply!("nth", Local::Arguments, place));
        let part =
            |&(game, width)| apply!("Part.mk", self.game(game), Vec::from_iter(coordinates.by_ref().take(width)));
        Local::Arguments.to(apply!(&format!("Sum{}", outcome_name(outcome)), Vec::from_iter(parts.iter().map(part))))
    }
}
