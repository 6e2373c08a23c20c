//! What a problem has defined, and what has been proved about it so far.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::definitions::callees;
use super::{Function, Meter, Rules, Theorem, applied};
use crate::logic::{Content, Diagnostic, Name, Names, Problem};

/// Evaluation and unfolding recurse once for each definition in a chain.
const MAX_CHAIN: usize = 200;

pub(crate) struct Theory<'p> {
    pub problem: &'p Problem,
    /// Every evaluator and normaliser reports its work to this.
    pub meter: Option<Meter>,
    /// Read-only outside the kernel, like the rest: a `Theory` is only ever lent out.
    pub(super) functions: BTreeMap<Name, Function>,
    pub(super) games: BTreeMap<Name, Rules<'p>>,
    /// Recurrences, and the functions that use them.
    pub(super) recursive: Names,
    /// By statement.
    pub(super) theorems: BTreeMap<usize, Theorem>,
    /// The sequences that each `assume` names, by statement.
    pub(super) assumptions: BTreeMap<usize, Names>,
    /// For each sequence, the places of the assumptions and of the theorems that name it.
    pub(super) assumed_of: BTreeMap<Name, Vec<usize>>,
    pub(super) proved_of: BTreeMap<Name, Vec<usize>>,
    /// The statements whose reading the engine has settled, such as a claim that is stated for the reals.
    pub(super) restated: BTreeMap<usize, Content>,
    pub(super) faults: BTreeMap<Name, Diagnostic>,
}

impl<'p> Theory<'p> {
    pub fn new(problem: &'p Problem) -> Self {
        let (functions, games, recursive, theorems, restated, faults) = Default::default();
        let (assumptions, assumed_of, proved_of) = Default::default();
        let mut theory = Self {
            problem,
            meter: None,
            functions,
            games,
            recursive,
            theorems,
            assumptions,
            assumed_of,
            proved_of,
            restated,
            faults,
        };
        for place in problem.statements.iter().positions(|s| matches!(s.content, Ok(Content::Assume { .. }))) {
            let named = problem.sequences_in(place);
            named.iter().for_each(|name| theory.assumed_of.entry(name.clone()).or_default().push(place));
            theory.assumptions.insert(place, named);
        }
        let calls: BTreeMap<&Name, Names> = (problem.definitions.iter())
            .map(|(name, definition)| (name, definition.clauses.iter().flat_map(callees).collect()))
            .collect();
        let reach: BTreeMap<&Name, Names> = calls.keys().map(|&name| (name, reachable(name, &calls))).collect();
        let place = |name: &Name| problem.definitions.get(name).map(|definition| definition.clauses[0].statement);
        // A function reaches more than those it calls outside its own cycle, so they come first.
        for &name in calls.keys().sorted_by_key(|&&name| reach[name].len() + usize::from(!reach[name].contains(name))) {
            if theory.functions.contains_key(name) || theory.faults.contains_key(name) {
                continue;
            }
            let returns = |other: &&Name| reach.get(other).is_some_and(|names| names.contains(name));
            let cycle = reach[name].iter().filter(returns).cloned().sorted_by_key(place).collect_vec();
            let recursive = !cycle.is_empty();
            let group = if recursive { cycle } else { vec![name.clone()] };
            let is_known = |used: &Name| theory.functions.contains_key(used) || problem.sequences.contains_key(used);
            let missing = reach[name].iter().find(|used| !group.contains(used) && !is_known(used));
            let span = problem.span(problem.definitions[name].clauses[0].statement);
            let admitted = match missing {
                _ if reach[name].len() > MAX_CHAIN => {
                    Err(Diagnostic::new(format!("`{name}` rests on more than the limit of {MAX_CHAIN} definitions"))
                        .label(span, "defined here"))
                }
                Some(missing) if problem.games.contains_key(missing) || problem.boards.contains_key(missing) => {
                    Err(Diagnostic::new("a `let` cannot use a game or a board").label(span, "used here"))
                }
                Some(missing) => Err(uses_faulty(missing).label(span, "used here")),
                None => {
                    theory.define(&group, recursive).and_then(|()| group.iter().try_for_each(|f| theory.try_out(f)))
                }
            };
            if let Err(fault) = admitted {
                theory.functions.retain(|name, _| !group.contains(name));
                theory.faults.extend(group.into_iter().map(|name| (name, fault.clone())));
            } else if recursive || reach[name].iter().any(|used| theory.recursive.contains(used)) {
                theory.recursive.extend(group);
            }
        }
        for (name, game) in &problem.games {
            match Rules::new(game, &theory) {
                Ok(rules) => drop(theory.games.insert(name.clone(), rules)),
                Err(fault) => drop(theory.faults.insert(name.clone(), fault)),
            }
        }
        for (name, board) in &problem.boards {
            let (rules, span) = (board.formula(), problem.span(board.statement));
            let fault = match applied(&rules).iter().find(|used| theory.function(used).is_none()) {
                Some(used) if problem.definitions.contains_key(used) => uses_faulty(used),
                None if rules.positions().is_empty() => continue,
                _ => Diagnostic::new("the rules of a board cannot use a game, a board or an arbitrary sequence"),
            };
            theory.faults.insert(name.clone(), fault.label(span, "in this board"));
        }
        theory
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions.get(name)
    }

    pub fn rules(&self, game: &str) -> Option<&Rules<'p>> {
        self.games.get(game)
    }

    /// Takes over a theorem from another `Theory` of the same problem.
    pub fn recall(&mut self, theorem: Theorem) {
        for name in self.problem.sequences_in(theorem.statement()) {
            self.proved_of.entry(name).or_default().push(theorem.statement());
        }
        self.theorems.insert(theorem.statement(), theorem);
    }

    /// Reads a statement as `content`, which names the same definitions, and forgets what was proved of it.
    pub fn restate(&mut self, statement: usize, content: Content) {
        self.theorems.remove(&statement);
        self.restated.insert(statement, content);
    }

    /// Marks a definition as faulty, with every definition and game that uses it.
    pub fn withdraw(&mut self, name: &Name, fault: Diagnostic) {
        if self.faults.insert(name.clone(), fault).is_some() {
            return;
        }
        let problem = self.problem;
        let functions = problem
            .definitions
            .iter()
            .flat_map(|(user, d)| d.clauses.iter().map(move |c| (user, c.statement, callees(c))));
        let games = problem.games.iter().map(|(user, game)| (user, game.statement, applied(&game.formula())));
        let boards = problem.boards.iter().map(|(user, board)| (user, board.statement, applied(&board.formula())));
        for (user, place, _) in
            functions.chain(games).chain(boards).filter(|(user, _, used)| *user != name && used.contains(name))
        {
            if !self.faults.contains_key(user) {
                self.withdraw(user, uses_faulty(name).label(problem.span(place), "used here"));
            }
        }
    }

    pub fn theorem(&self, statement: usize) -> Option<&Theorem> {
        self.theorems.get(&statement)
    }

    /// The statements settled so far, in order.
    pub fn theorems(&self) -> impl DoubleEndedIterator<Item = &Theorem> {
        self.theorems.values()
    }

    /// What is wrong with the definition or assumption that this statement makes or uses.
    pub fn fault(&self, statement: usize) -> Option<Diagnostic> {
        self.faulty_name(statement).or_else(|| self.assumption_fault(statement))
    }

    fn faulty_name(&self, statement: usize) -> Option<Diagnostic> {
        let statement = self.problem.statements.get(statement)?;
        let formula = match statement.content.as_ref().ok()? {
            Content::Let(name) | Content::Game(name) => {
                return self.faults.get(name).filter(|fault| fault.labels[0].span == statement.span).cloned();
            }
            content => content.formula(),
        };
        let games = formula.positions().into_iter().map(|position| position.game);
        let faulty = applied(&formula).into_iter().chain(games).find(|name| self.faults.contains_key(name))?;
        Some(uses_faulty(&faulty).label(statement.span, "used here"))
    }
}

pub(super) fn uses_faulty(name: &Name) -> Diagnostic {
    Diagnostic::new(format!("the definition of `{name}` has an error")).help("correct that definition first")
}

/// What `name` calls, directly or not, as far as the limit and a little beyond.
fn reachable(name: &Name, calls: &BTreeMap<&Name, Names>) -> Names {
    let (mut reached, mut pending) = (Names::new(), vec![name]);
    while let Some(next) = pending.pop().filter(|_| reached.len() <= MAX_CHAIN) {
        pending.extend(calls.get(next).into_iter().flatten().filter(|&callee| reached.insert(callee.clone())));
    }
    reached
}
