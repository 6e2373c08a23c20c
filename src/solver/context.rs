//! The one solver: its table of rules, its budget and its memo. Every subgoal starts again at the top of the table.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::earlier::Index;
use super::{GaveUp, Search, Solution};
use crate::kernel::{Goal, Limit, Meter, Theory, applied};
use crate::logic::{Domain, Formula, Property, Range, Term, Variable};

/// What all the searches for one statement may spend together.
const STATEMENT_STEPS: u64 = 250_000_000;
/// What one prover may spend.
const PROVER_STEPS: u64 = 100_000_000;
/// How deeply subgoals may nest.
const MAX_DEPTH: u8 = 8;

/// How much a rule does for a goal. A caller may rule out the later ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Phase {
    /// Proves nothing itself: it tries a few points, or passes on simpler goals from which this one follows.
    Safe,
    /// Does what a written proof may leave unsaid.
    Routine,
    /// Settles a class of goals by a known theorem or an algorithm.
    Decide,
    /// Finds an induction.
    Induct,
    /// Searches at length for a counterexample. This is for a whole statement, and never for a subgoal.
    Exhaust,
}

/// What a goal speaks of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Numbers,
    /// Arbitrary sequences, which cannot be evaluated.
    Sequences,
    Games,
    Boards,
    /// A goal with `exists` or `forall` in it, whatever else it speaks of.
    Quantifiers,
    /// A goal with a limit in it, whatever else it speaks of.
    Limits,
}

pub(crate) struct Rule {
    pub name: &'static str,
    pub phase: Phase,
    pub subjects: &'static [Subject],
    /// Gives up at once outside its class.
    pub run: fn(Context, &Goal) -> Search<Solution>,
    /// Whether an `unknown` verdict reports why it gave up.
    pub explains: bool,
}

/// Everything that the solver can do, in the order in which it is tried.
pub(crate) struct Methods {
    pub rules: &'static [Rule],
    pub closed_forms: &'static [ClosedForm],
}

type ClosedForm = fn(Context, &Term, &Range) -> Search<Term>;

/// Whether the time is up, or the user has cancelled.
pub(crate) type Stop = Box<dyn Fn() -> bool>;

#[derive(Default)]
struct Account {
    spent: Cell<u64>,
    /// The total at which the present search must end. The kernel works under none.
    limit: Cell<Option<u64>>,
    stop: RefCell<Option<Stop>>,
}

impl Account {
    fn charge(&self, steps: u64) -> Result<(), Limit> {
        self.spent.set(self.spent.get() + steps);
        if self.stop.borrow().as_ref().is_some_and(|stop| stop()) {
            return Err(Limit::Time);
        }
        if self.limit.get().is_some_and(|limit| self.spent.get() > limit) { Err(Limit::Work) } else { Ok(()) }
    }
}

#[derive(Clone)]
enum Memo {
    Settled(Solution),
    /// It is in progress, or no rule up to this phase settled it from this depth.
    Open(Phase, u8),
}

pub(crate) struct Solver {
    methods: &'static Methods,
    account: Rc<Account>,
    memo: RefCell<FxHashMap<Goal, Memo>>,
    earlier: RefCell<Index>,
    pub wants_working: bool,
    /// Whether the statement is known to be true, so that only its written proof is in question.
    pub is_marking: bool,
}

impl Solver {
    pub fn new(methods: &'static Methods) -> Self {
        Self {
            methods,
            account: Rc::default(),
            memo: RefCell::default(),
            earlier: RefCell::default(),
            wants_working: true,
            is_marking: false,
        }
    }

    /// For the theory, so that all work is charged to the one budget.
    pub fn meter(&self) -> Meter {
        let account = self.account.clone();
        Rc::new(move |steps| account.charge(steps))
    }

    /// Turns to the next statement.
    pub fn begin(&mut self, stop: Stop) {
        self.account.spent.set(0);
        self.account.stop.replace(Some(stop));
        self.memo.get_mut().clear();
    }

    pub fn is_out_of_time(&self) -> bool {
        self.account.charge(0) == Err(Limit::Time)
    }

    /// What is left of the statement's budget.
    pub fn steps_left(&self) -> u64 {
        self.account.limit.get().unwrap_or(STATEMENT_STEPS).saturating_sub(self.account.spent.get())
    }

    /// Holds all work to so many more steps, until the loan is dropped.
    pub fn lend(&self, steps: u64) -> Loan {
        let limit = self.account.spent.get() + steps.min(self.steps_left());
        Loan { account: self.account.clone(), outer: self.account.limit.replace(Some(limit)) }
    }
}

pub(crate) struct Loan {
    account: Rc<Account>,
    outer: Option<u64>,
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.account.limit.set(self.outer);
    }
}

/// A rule's handle on the solver, and on the statement being worked.
#[derive(Clone, Copy)]
pub(crate) struct Context<'t> {
    pub theory: &'t Theory<'t>,
    pub statement: usize,
    /// What each prover may spend.
    pub steps: u64,
    solver: Option<&'t Solver>,
    last_phase: Phase,
    depth: u8,
    /// Whether the caller will throw the working away.
    is_silent: bool,
}

impl<'t> Context<'t> {
    pub fn new(theory: &'t Theory<'t>, statement: usize, solver: &'t Solver) -> Self {
        Self { solver: Some(solver), ..Self::alone(theory, statement) }
    }

    /// For one prover, with no rules to call on.
    pub fn alone(theory: &'t Theory<'t>, statement: usize) -> Self {
        Self {
            theory,
            statement,
            steps: PROVER_STEPS,
            solver: None,
            last_phase: Phase::Induct,
            depth: 0,
            is_silent: false,
        }
    }

    /// Runs `work` in another theory, where the goals that have been settled here mean something else.
    pub fn in_theory<T>(self, theory: &Theory, work: impl FnOnce(Context) -> T) -> T {
        let other = |own: &Solver| Solver {
            account: own.account.clone(),
            wants_working: own.wants_working,
            ..Solver::new(own.methods)
        };
        work(Context { theory, solver: self.solver.map(other).as_ref(), ..self })
    }

    pub(super) fn index(self) -> Option<&'t RefCell<Index>> {
        self.solver.map(|solver| &solver.earlier)
    }

    pub fn with_steps(self, steps: u64) -> Self {
        Self { steps: self.steps.min(steps), ..self }
    }

    /// Subgoals then get no rule of a later phase.
    pub fn capped(self, phase: Phase) -> Self {
        Self { last_phase: self.last_phase.min(phase), ..self }
    }

    /// The induction that the exercise asks for, unless this is a subgoal.
    pub fn demand(self) -> Option<&'t crate::logic::Induction> {
        self.theory.problem.statements.get(self.statement)?.induction.as_ref().filter(|_| self.depth == 0)
    }

    pub fn is_whole_statement(self) -> bool {
        self.depth == 0
    }

    pub fn as_subgoal(self) -> Self {
        Self { depth: self.depth + 1, ..self }
    }

    pub fn demands_induction(self) -> bool {
        self.demand().is_some()
    }

    /// Whether the budget or the time has run out.
    pub fn has_stopped(self) -> bool {
        self.solver.is_some_and(|solver| solver.account.charge(0).is_err())
    }

    /// Runs `work`, with all its subgoals, on at most so many of the steps that are left.
    pub fn lend<T>(self, steps: u64, work: impl FnOnce(Self) -> T) -> T {
        let _loan = self.solver.map(|solver| solver.lend(steps));
        work(self.with_steps(steps))
    }

    /// For a search whose working will be thrown away.
    pub fn silent(self) -> Self {
        Self { is_silent: true, ..self }
    }

    /// Whether the working will be shown. No verdict or result may depend on this.
    pub fn wants_working(self) -> bool {
        !self.is_silent && self.solver.is_none_or(|solver| solver.wants_working)
    }

    /// Runs `work` on so many steps, which are not taken from the statement's.
    pub(super) fn uncharged<T>(self, steps: u64, work: impl FnOnce() -> T) -> T {
        let Some(Solver { account, .. }) = self.solver else { return work() };
        let spent = account.spent.get();
        let _loan = Loan { account: account.clone(), outer: account.limit.replace(Some(spent + steps)) };
        let outcome = work();
        account.spent.set(spent);
        outcome
    }

    pub fn has_board(self, formula: &Formula) -> bool {
        let boards = &self.theory.problem.boards;
        !boards.is_empty() && applied(formula).iter().any(|name| boards.contains_key(name))
    }

    pub fn subject(self, goal: &Goal) -> Subject {
        let whole = goal.claim.and(goal.range.formula());
        let is_arbitrary = || !applied(&whole).is_empty() && !self.theory.setting(self.statement).sequences.is_empty();
        match whole.positions().is_empty() {
            _ if self.theory.has_limit(&whole) => Subject::Limits,
            _ if self.has_board(&whole) => Subject::Boards,
            _ if whole.has_quantifier() => Subject::Quantifiers,
            _ if is_arbitrary() => Subject::Sequences,
            true => Subject::Numbers,
            false => Subject::Games,
        }
    }

    /// The rules that may apply to a goal, in order.
    pub fn rules(self, goal: &Goal) -> impl Iterator<Item = &'static Rule> + use<> {
        let subject = self.subject(goal);
        self.solver
            .map_or(&[][..], |solver| solver.methods.rules)
            .iter()
            .filter(move |rule| rule.subjects.contains(&subject))
    }

    /// A proof of a subgoal, by the first rule that finds one.
    pub fn prove(self, goal: &Goal) -> Search<Solution> {
        let stuck = || GaveUp::Stuck(format!("no rule shows that {}", goal.claim));
        let memo = &self.solver.filter(|_| self.depth < MAX_DEPTH).ok_or_else(stuck)?.memo;
        let known = memo.borrow().get(goal).cloned();
        let found = match known {
            Some(Memo::Settled(solution)) => solution,
            Some(Memo::Open(phase, depth)) if phase >= self.last_phase && depth <= self.depth => return Err(stuck()),
            _ => {
                memo.borrow_mut().insert(goal.clone(), Memo::Open(self.last_phase, self.depth));
                // The memo may hand this solution to a caller that wants its working.
                let inner = Self { is_silent: false, ..self.as_subgoal() };
                let rules = self.rules(goal).filter(|rule| rule.phase <= self.last_phase);
                let found = rules.take_while(|_| !self.has_stopped()).find_map(|rule| (rule.run)(inner, goal).ok());
                if found.is_none() && self.has_stopped() {
                    // A larger loan may yet settle it.
                    memo.borrow_mut().remove(goal);
                    return Err(GaveUp::Budget);
                }
                let found = found.ok_or_else(stuck)?;
                memo.borrow_mut().insert(goal.clone(), Memo::Settled(found.clone()));
                found
            }
        };
        if found.answer.point().is_none() { Ok(found) } else { Err(stuck()) }
    }

    /// Keeps a statement's own goal from becoming its subgoal.
    pub fn open(self, goal: &Goal) {
        self.solver
            .iter()
            .for_each(|solver| drop(solver.memo.borrow_mut().insert(goal.clone(), Memo::Open(Phase::Exhaust, 0))));
    }

    /// A closed form for a term with sums or recurrences in it. It is the caller's to prove.
    pub fn simplify(self, term: &Term, range: &Range) -> Search<Term> {
        let methods = self.solver.map_or(&[][..], |solver| solver.methods.closed_forms);
        let first = Err(GaveUp::Stuck(format!("no closed form was found for {term}")));
        methods.iter().fold(first, |found, method| found.or_else(|_| method(self.silent(), term, range)))
    }
}

impl Theory<'_> {
    /// Whether a limit stands in the formula, or in a `let` that is one formula.
    pub fn has_limit(&self, formula: &Formula) -> bool {
        formula.contains(|term| match term {
            Term::Apply(call) => self.plain_body(call).is_some_and(|body| self.has_limit(&body.integer())),
            _ => term.is_limit(),
        })
    }
}

impl Goal {
    /// The claim, for all real values of its variables at which `given` holds.
    pub fn under(given: &Formula, claim: &Formula) -> Self {
        let (mut conditions, mut variables) = (given.conjuncts(), Vec::new());
        for name in given.and(claim.clone()).free_variables() {
            let mut take = |condition: Formula| conditions.extract_if(.., |known| *known == condition).count() > 0;
            let domain = match take(Formula::Is(Term::from(&name), Property::Integer)) {
                true if take(Term::from(&name).at_least(0)) => Domain::Natural,
                true => Domain::Integer,
                false => Domain::Real,
            };
            variables.push(Variable { name, domain });
        }
        Self { claim: claim.clone(), range: Range { variables, conditions } }
    }

    /// Another claim on the same range.
    pub fn with_claim(&self, claim: Formula) -> Self {
        Self { claim, range: self.range.clone() }
    }

    /// The same where a further condition holds.
    pub fn supposing(mut self, condition: &Formula) -> Self {
        self.range.conditions.extend(condition.conjuncts());
        self
    }
}
