//! What defines a sequence: the user's clauses, or the recurrence of the Fibonacci and Lucas numbers.

use itertools::Itertools;

use crate::algebra::Poly;
use crate::kernel::{Case, Function, Point};
use crate::logic::{Application, Builtin, Name, Pattern, Term};
use crate::solver::Prover;

/// A general clause must take hold within this many steps of the last listed value, and look no further back.
const HORIZON: u32 = 16;
/// Constants are fitted to powers with this exponent at most.
pub(super) const LATEST_START: u32 = 128;
const CLAUSE_STEPS: u64 = 100_000;
const CONDITION_STEPS: u64 = 16;

/// A term of a sequence, such as `a(2n + 1, x)` or `fib(n)`.
#[derive(Clone)]
pub(super) struct Call {
    pub term: Term,
    /// Which argument is the index.
    place: usize,
}

/// The clause that gives every term from some index on.
pub(super) struct General {
    /// The value of the call.
    pub body: Term,
    pub from: u32,
}

impl Call {
    pub fn of(prover: &Prover, term: &Term) -> Option<Self> {
        let place = match term {
            Term::Call(Builtin::Fib | Builtin::Lucas, _) => 0,
            Term::Apply(call) => prover.context.theory.instantiate(call)?.0.index?,
            _ => return None,
        };
        Some(Self { term: term.clone(), place })
    }

    pub fn index(&self) -> &Term {
        match &self.term {
            Term::Apply(call) => &call.arguments[self.place],
            Term::Call(_, arguments) => &arguments[self.place],
            other => other,
        }
    }

    /// The same sequence at another index.
    pub fn at(&self, index: impl Into<Term>) -> Self {
        let term = match &self.term {
            Term::Apply(call) => {
                let mut call = Application::clone(call);
                call.arguments[self.place] = index.into();
                Term::Apply(call.into())
            }
            Term::Call(function, _) => Term::call(*function, [index.into()]),
            other => other.clone(),
        };
        Self { term, place: self.place }
    }

    /// One name for all the sequences that call each other.
    pub fn family(&self, prover: &Prover) -> Name {
        match &self.term {
            Term::Apply(call) => {
                let cycle = prover.context.theory.function(&call.name).and_then(|function| function.cycle.first());
                cycle.unwrap_or(&call.name).clone()
            }
            _ => self.at(0).term.to_string().as_str().into(),
        }
    }

    pub fn general(&self, prover: &Prover) -> Option<General> {
        let Term::Apply(call) = &self.term else {
            return Some(General { body: self.at(self.index() - 1).term + self.at(self.index() - 2).term, from: 2 });
        };
        let (function, values) = prover.context.theory.instantiate(call)?;
        let listed = function.cases.iter().filter_map(|case| match case.clause.patterns[self.place] {
            Pattern::Numeral(index) => Some(index),
            Pattern::Variable { .. } => None,
        });
        let far = listed.max().unwrap_or(0).min(LATEST_START) + HORIZON;
        let case = function.cases.iter().rfind(|case| fits(prover, function, case, far.into()))?;
        let from = (0..far).rfind(|&n| !fits(prover, function, case, n.into())).map_or(0, |last| last + 1);
        Some(General { body: prover.inline(&case.body.substitute(&values)), from })
    }

    /// The body of the clause for the index `n`, if there is one.
    pub fn clause(&self, prover: &Prover, n: i64) -> Option<Term> {
        let there = self.at(n).term;
        let Term::Apply(call) = &there else { return Some(there) };
        let (function, values) = prover.context.theory.instantiate(call)?;
        let case = function.cases.iter().find(|case| fits(prover, function, case, n))?;
        Some(prover.inline(&case.body.substitute(&values)))
    }

    /// `body` as a linear function of the earlier terms of this family.
    pub fn linear(&self, prover: &mut Prover, body: &Term) -> Option<Combination> {
        let (mut rest, family) = (prover.poly(body).ok()?, self.family(prover));
        let is_own = |prover: &Prover, term: &Term| Self::of(prover, term).filter(|call| call.family(prover) == family);
        let mut terms = Vec::new();
        for var in rest.variables() {
            let Some(call) = is_own(prover, &prover.atom_term(var)) else { continue };
            let back = prover.poly(&(self.index() - call.index())).ok()?.to_i64()?;
            let [without, coefficient] = rest.coefficients_in(var).try_into().ok()?;
            terms.push(Earlier { call, back: u32::try_from(back).ok().filter(|&back| back <= HORIZON)?, coefficient });
            rest = without;
        }
        let others = terms.iter().map(|term| &term.coefficient).chain([&rest]).flat_map(Poly::variables).unique();
        let is_linear = others.into_iter().all(|var| !prover.atom_term(var).contains(|t| is_own(prover, t).is_some()));
        is_linear.then_some(Combination { terms, rest })
    }
}

pub(super) struct Combination {
    pub terms: Vec<Earlier>,
    pub rest: Poly,
}

pub(super) struct Earlier {
    pub call: Call,
    pub back: u32,
    pub coefficient: Poly,
}

impl Combination {
    pub fn order(&self) -> u32 {
        self.terms.iter().map(|term| term.back).max().unwrap_or(0)
    }
}

/// Whether the index alone leaves the clause in play. Once the budget is spent, none is.
fn fits(prover: &Prover, function: &Function, case: &Case, n: i64) -> bool {
    let point = Point::from_iter(function.index.map(|place| (function.formals[place].clone(), n.into())));
    let mut evaluator = prover.context.evaluator(CLAUSE_STEPS + CONDITION_STEPS * function.cases.len() as u64);
    // A clause has a condition for each one before it, so a long table is dear even if the first is false.
    evaluator.budget.spend(CONDITION_STEPS * function.cases.len() as u64).is_ok()
        && !prover.context.has_stopped()
        && case.applies().conjuncts().iter().all(|condition| evaluator.truth(condition, &point) != Ok(false))
}
