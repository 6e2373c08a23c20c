//! Arbitrary sequences: the assumptions that a statement rests on, and the examples that refute one.

use std::collections::BTreeSet;

use super::definitions::callees;
use super::{Example, Goal, Proof, Reason, Rejection, Theorem, Theory, applied};
use crate::logic::{
    Application, Arbitrary, Clause, Content, Definition, Diagnostic, Domain, Formula, Names, Pattern, Problem, Range,
    Substitution, Term, Variable,
};

/// The variable in which an example gives its general terms.
pub(crate) const INDEX: &str = "n";

/// What a statement speaks of: its sequences and parameters, and those that earlier assumptions tie to them.
#[derive(Default)]
pub(crate) struct Setting {
    pub sequences: Names,
    /// The places of those assumptions.
    pub assumptions: BTreeSet<usize>,
}

fn indices(is_indexed: bool) -> Range {
    let index = is_indexed.then(|| Variable { name: INDEX.into(), domain: Domain::Natural });
    Range { variables: index.into_iter().collect(), conditions: Vec::new() }
}

impl Problem {
    /// The kind of the sequence or parameter, if `call` is a term of one.
    pub fn arbitrary(&self, call: &Application) -> Option<Arbitrary> {
        self.sequences.get(&call.name).copied().filter(|kind| call.arguments.len() == usize::from(kind.is_indexed))
    }

    /// The sequences that a statement names, directly or through definitions.
    pub(super) fn sequences_in(&self, statement: usize) -> Names {
        match self.statements.get(statement).map(|statement| &statement.content) {
            Some(Ok(content)) if !self.sequences.is_empty() => {
                let mut names = self.reached_from(applied(&content.formula()));
                names.retain(|name| self.sequences.contains_key(name));
                names
            }
            _ => Names::new(),
        }
    }

    /// These names, and all that their definitions use.
    fn reached_from(&self, mut pending: Names) -> Names {
        let mut reached = Names::new();
        while let Some(name) = pending.pop_first() {
            if let (true, Some(definition)) = (reached.insert(name.clone()), self.definitions.get(&name)) {
                pending.extend(definition.clauses.iter().flat_map(callees));
            }
        }
        reached
    }
}

impl Theory<'_> {
    pub fn setting(&self, statement: usize) -> Setting {
        let mut setting = Setting { sequences: self.problem.sequences_in(statement), assumptions: BTreeSet::new() };
        let mut pending = setting.sequences.clone();
        while let Some(name) = pending.pop_first() {
            for place in self.assumed_of.get(&name).into_iter().flatten().take_while(|&&place| place < statement) {
                setting.assumptions.insert(*place);
                pending.extend(
                    self.assumptions[place].iter().filter(|&name| setting.sequences.insert(name.clone())).cloned(),
                );
            }
        }
        setting
    }

    /// The theorems that name any of the sequences, in order.
    pub fn theorems_about(&self, sequences: &Names) -> impl DoubleEndedIterator<Item = &Theorem> {
        let mut places = BTreeSet::<usize>::new();
        places.extend(sequences.iter().filter_map(|name| self.proved_of.get(name)).flatten());
        places.into_iter().filter_map(|place| self.theorems.get(&place))
    }

    /// A theorem comes before the statement, and brings in no assumption that the statement lacks.
    pub fn may_cite(&self, theorem: &Theorem, statement: usize) -> bool {
        theorem.statement() < statement
            && (theorem.assumptions.is_empty() || theorem.assumptions.is_subset(&self.setting(statement).assumptions))
    }

    /// What an `assume` says: its range has no point at which its claim is defined and false.
    pub fn assumption(&self, place: usize) -> Result<Goal, Reason> {
        let Content::Assume { claim, range } = self.content(place)? else { return Err(Reason::NotAssumed) };
        let mut range = range.clone();
        range.conditions.push(!claim.clone());
        Ok(Goal { claim: Formula::Truth(false), range })
    }

    /// Where a recurrence is defined cannot be put in a formula, and an assumption holds only there.
    pub(super) fn assumption_fault(&self, statement: usize) -> Option<Diagnostic> {
        let written = self.problem.statements.get(statement)?;
        if let Ok(Content::Assume { claim, range }) = &written.content {
            let fault = Diagnostic::new("an assumption cannot use a recurrence").label(written.span, "used here");
            let help = "declare it as a sequence too, and state its clauses with `assume`";
            return self.uses_recurrence(&claim.and(range.formula())).then(|| fault.help(help));
        }
        let Setting { sequences, assumptions } = self.setting(statement);
        let lost = self.problem.lost_assumption.filter(|&place| place < statement && !sequences.is_empty());
        let faulty = lost.or_else(|| assumptions.into_iter().find(|&place| self.fault(place).is_some()))?;
        let fault =
            Diagnostic::new("this may rest on an assumption that has an error").label(written.span, "needed here");
        Some(fault.label(self.problem.statements[faulty].span, "the faulty assumption").help("correct that first"))
    }

    /// The definitions that the statement and its assumptions use, with a `let` in place of each sequence.
    /// A term may call its own sequence.
    pub fn exemplified(&self, statement: usize, terms: &Substitution) -> Result<Problem, Reason> {
        let Setting { sequences, assumptions } = self.setting(statement);
        if !terms.keys().eq(&sequences) {
            return Err(Reason::NoExample);
        }
        let (mut problem, mut used) = (Problem::default(), Names::new());
        let contents =
            assumptions.into_iter().chain([statement]).filter_map(|place| self.problem.statements.get(place));
        for formula in contents.flat_map(|written| &written.content).map(Content::formula) {
            used.extend(applied(&formula));
            for (name, game) in formula.positions().iter().filter_map(|x| self.problem.games.get_key_value(&x.game)) {
                used.extend(applied(&game.formula()));
                problem.games.insert(name.clone(), game.clone());
            }
        }
        for (name, board) in used.clone().iter().filter_map(|name| self.problem.boards.get_key_value(name)) {
            used.extend(applied(&board.formula()));
            problem.boards.insert(name.clone(), board.clone());
        }
        for name in self.problem.reached_from(used) {
            problem
                .definitions
                .extend(self.problem.definitions.get(&name).map(|definition| (name, definition.clone())));
        }
        for (name, body) in terms {
            let is_indexed = self.problem.sequences[name].is_indexed;
            let is_foreign = |part: &Term| {
                matches!(part, Term::Apply(call)
                    if call.name != *name || call.arguments.len() != 1 || !call.parameters.is_empty() || !is_indexed)
            };
            if body.contains(is_foreign) || body.free_variables().iter().any(|x| &**x != INDEX || !is_indexed) {
                return Err(Reason::NoExample);
            }
            let patterns = Vec::from_iter(is_indexed.then(|| Pattern::Variable { name: INDEX.into(), offset: 0 }));
            let clauses = vec![Clause { statement, patterns, guard: indices(is_indexed), body: body.clone() }];
            problem.definitions.insert(name.clone(), Definition { parameters: Vec::new(), clauses });
        }
        Ok(problem)
    }

    /// What an example must meet: each sequence has all its terms, of the declared kind, and each assumption holds.
    pub fn demands(&self, statement: usize) -> Result<Vec<Goal>, Reason> {
        let Setting { sequences, assumptions } = self.setting(statement);
        let kinds = sequences.iter().map(|name| {
            let kind = self.problem.sequences[name];
            let term = kind.term(name, Term::variable(INDEX));
            let claim = if kind.domain == Domain::Real { term.equals(&term) } else { kind.domain.contains(&term) };
            Ok(Goal { claim, range: indices(kind.is_indexed) })
        });
        kinds.chain(assumptions.into_iter().map(|place| self.demand(place))).collect()
    }

    /// A sequence does not meet an assumption on its limit by having none.
    fn demand(&self, place: usize) -> Result<Goal, Reason> {
        let mut goal = self.assumption(place)?;
        self.condition(&goal.range.formula())?;
        if let (Content::Assume { claim, .. }, Some(denial)) = (self.content(place)?, goal.range.conditions.last_mut())
        {
            let guarded = self.guarded(claim)?;
            if guarded.contains(Term::is_limit) {
                *denial = !guarded;
            }
        }
        Ok(goal)
    }

    /// Checks that the example meets every demand, and that the goal then fails at the point.
    pub(super) fn refute_by_example(
        &self,
        statement: usize,
        goal: &Goal,
        at: &Substitution,
        Example { terms, proofs }: &Example,
    ) -> Result<BTreeSet<&'static str>, Rejection> {
        let (problem, demands) = (self.exemplified(statement, terms)?, self.demands(statement)?);
        let mut theory = Theory::new(&problem);
        theory.meter = self.meter.clone();
        // A recursive term can spoil a definition that uses the sequence, and so make it seem undefined.
        if demands.len() != proofs.len() || !theory.faults.is_empty() {
            return Err(Reason::NoExample.into());
        }
        let mut facts = theory.refute(statement, goal, at, &Proof::Evaluation)?;
        for (demand, proof) in demands.iter().zip(proofs) {
            facts.extend(theory.establish(statement, demand, proof)?);
        }
        Ok(facts)
    }
}
