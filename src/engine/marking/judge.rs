//! Puts claims about an answer to the kernel, in the place of the question.

use super::{Checked, Mark, Question, TOO_SLOW};
use crate::algebra::Number;
use crate::engine::meaning::point_text;
use crate::engine::{Conclusion, Settlement, Task, solver_for};
use crate::kernel::{Entry, Goal, Point, Theory};
use crate::logic::{Content, Formula, Problem, Range, Substitution, Term};
use crate::solver::{Solver, Stop, refute};

/// For a value that is only to be shown.
const SHOWING_STEPS: u64 = 200_000;
/// A longer number tells a student nothing.
const SHOWN_BITS: u64 = 130;

/// All the work on one answer, which shares one budget.
pub(super) struct Judge<'p> {
    pub theory: Theory<'p>,
    place: usize,
    solver: Solver,
}

impl<'p> Judge<'p> {
    /// `problem` is that of the question, or a copy with another proof.
    pub fn new(question: &Question, problem: &'p Problem, stop: Stop) -> Self {
        let mut theory = Theory::new(problem);
        let mut solver = solver_for(&mut theory);
        (solver.wants_working, solver.is_marking) = (false, true);
        solver.begin(stop);
        Self { theory, place: question.place, solver }
    }

    pub fn task(&mut self) -> Task<'_, 'p> {
        Task { theory: &mut self.theory, statement: self.place, solver: &self.solver, has_proof: true }
    }

    /// `None` if the claim is proved, and the point if it is refuted.
    pub fn counterexample(&mut self, claim: Formula, range: &Range) -> Checked<Option<Substitution>> {
        let goal = Goal { claim: claim.clone(), range: range.clone() };
        let (content, mut task) = (Content::Prove { label: None, claim, range: range.clone() }, self.task());
        task.theory.restate(task.statement, content.clone());
        // Most wrong answers end here, with no search for a correction.
        if let Ok(found) = refute::at_a_glance(task.context(), &goal)
            && let entry = (Entry { statement: task.statement, answer: found.answer, proof: found.proof })
            && let Ok(refuted) = Settlement::check(task.theory, entry)
        {
            return Ok(refuted.entry().answer.point().cloned());
        }
        match task.settle(&content) {
            Conclusion::Settled(settled) => Ok(settled.entry().answer.point().cloned()),
            Conclusion::Error(fault) => Err(Mark::Undecided.because(fault.message)),
            _ => Err(self.undecided()),
        }
    }

    pub fn undecided(&self) -> super::Marked {
        let is_late = self.solver.is_out_of_time();
        Mark::Undecided.because(if is_late { TOO_SLOW } else { "gnomon can neither prove nor refute this" })
    }

    /// Whether a claim with no variable is proved, and not refuted.
    pub fn holds(&mut self, claim: Formula) -> Checked<bool> {
        Ok(self.counterexample(claim, &Range::default())?.is_none())
    }

    /// The value of a term at a point, if it is exact and short.
    pub fn value(&mut self, term: &Term, at: &Substitution) -> Result<Option<Number>, Undefined> {
        match self.task().context().evaluator(SHOWING_STEPS).value(&term.substitute(at), &Point::new()) {
            Err(crate::kernel::Failure::Undefined(_)) => Err(Undefined),
            value => Ok(value.ok().filter(|value| value.bits() <= SHOWN_BITS)),
        }
    }
}

pub(super) struct Undefined;

/// `at n = 2 `, or nothing where there is no variable.
pub(super) fn place(at: &Substitution) -> String {
    if at.is_empty() { String::new() } else { format!("at {} ", point_text(at)) }
}
