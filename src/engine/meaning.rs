//! The part of reading a statement that takes a search: which kind its undeclared variables have, whether its
//! congruences are between fractions, and whether it speaks of anything at all.

use itertools::Itertools;

use super::finding::positions;
use super::{Conclusion, DEFAULT_TIMEOUT, Task, Verdict, after, evaluate, solver_for};
use crate::kernel::{Answer, Goal, Theory};
use crate::language::by_numerator;
use crate::logic::{
    Content, Diagnostic, Domain, Formula, Name, Names, Problem, Range, Relation, Statement, Substitution, Term,
    Variable,
};
use crate::solver::{Context, refute};

/// Most ranges in which no sample lies are cut out by an equation and are not empty, so the search is short.
const EMPTINESS_STEPS: u64 = 4_000_000;

fn with_reals(range: &Range, names: &Names) -> Range {
    let mut range = range.clone();
    range.variables.iter_mut().filter(|x| names.contains(&x.name)).for_each(|variable| variable.domain = Domain::Real);
    range
}

pub(super) fn point_text(at: &Substitution) -> String {
    at.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
}

/// Where each statement starts that is refused as unclear, though the first release read it.
pub(crate) fn unclear(source: &str, problem: &Problem) -> Vec<usize> {
    let mut theory = Theory::new(problem);
    let mut solver = solver_for(&mut theory);
    let mut is_unclear = |(place, statement): &(usize, &Statement)| match &statement.content {
        Err(fault) => fault.is_upgradable,
        Ok(content) if !statement.doubtful.is_empty() && theory.fault(*place).is_none() => {
            solver.begin(after(DEFAULT_TIMEOUT));
            let mut task = Task { theory: &mut theory, statement: *place, solver: &solver, has_proof: true };
            matches!(task.conclude(source, content), (_, Conclusion::Error(fault)) if fault.is_upgradable)
        }
        Ok(_) => false,
    };
    problem.statements.iter().enumerate().filter(&mut is_unclear).map(|(_, statement)| statement.span.start).collect()
}

impl Task<'_, '_> {
    /// The statement as it is meant, and what became of it.
    pub(super) fn conclude(&mut self, source: &str, written: &Content) -> (Content, Conclusion) {
        let Statement { doubtful, row, is_transcribed, .. } = &self.theory.problem.statements[self.statement];
        if let Some(fault) = self.unknowns_without_kind(written, doubtful) {
            return (written.clone(), Conclusion::Error(fault));
        }
        let content = self.with_fractions(written);
        let mut wider = content.clone();
        let Some(range) =
            wider.range_mut().filter(|_| !doubtful.is_empty() && !matches!(content, Content::Find { .. }))
        else {
            let conclusion = self.attempt(source, &content);
            return (content, conclusion);
        };
        *range = with_reals(range, doubtful);
        let range = range.clone();
        // The rows of a table share one heading, and so one kind.
        let for_reals = row.is_none().then(|| self.within(4, |task| task.attempt(source, &wider)));
        let for_reals = match for_reals {
            Some(proved) if proved.verdict() == Verdict::Proved => return (wider, proved),
            other => other,
        };
        let conclusion = self.attempt(source, &content);
        let failure = match (&content, conclusion.answer()) {
            (_, Some(Answer::Fails { .. })) => None,
            (Content::Derive { term, .. }, Some(Answer::Equals(form))) if !self.theory.has_limit(&term.integer()) => {
                self.differs(term, form, range)
            }
            (Content::Prove { .. }, _) | (Content::Derive { .. }, Some(Answer::Equals(_))) => {
                for_reals.and_then(|conclusion| conclusion.answer()?.point().cloned())
            }
            _ => None,
        };
        // English that leaves x open seldom means a whole number, so a proof for those alone is of another theorem.
        let is_narrowed =
            *is_transcribed && matches!(content, Content::Prove { .. }) && conclusion.verdict() == Verdict::Proved;
        let found = match failure {
            Some(at) => format!("this fails at {}", point_text(&at)),
            None if is_narrowed => "this is proved only for whole numbers".to_owned(),
            None => return (content, conclusion),
        };
        self.theory.restate(self.statement, content.clone());
        let names = doubtful.iter().join(", ");
        let fault = format!("{found}, but it is not said whether {names} may be any real number");
        let fault = self.diagnostic(fault, "a variable has no declared kind");
        (
            content,
            Conclusion::Error(
                fault.help(format!("declare `real {names}` or `natural {names}` after `for`")).upgradable(),
            ),
        )
    }

    /// Authors differ on whether 0 is a natural number, so English is not refuted by 0 alone.
    pub(super) fn doubt_about_zero(&self, conclusion: &Conclusion) -> Option<Diagnostic> {
        let other = self.theory.problem.statements[self.statement].from_one.as_deref()?;
        let (Content::Prove { claim, range, .. }, at) = (other, conclusion.answer()?.point()?) else { return None };
        let goal = Goal { claim: claim.clone(), range: range.clone() };
        (at.iter().any(|(_, value)| *value == Term::from(0)) && refute::briefly(self.context(), &goal).is_err()).then(
            || {
                let fault = format!(
                    "this fails at {}, but it is not said whether the range starts at 0 or at 1",
                    point_text(at)
                );
                self.diagnostic(fault, "the range is in doubt").help("give the first value, as in `for all n >= 1`")
            },
        )
    }

    /// Only a finite range says that an unknown such as x is whole.
    fn unknowns_without_kind(&self, content: &Content, doubtful: &Names) -> Option<Diagnostic> {
        let Content::Find { range, .. } = content else { return None };
        let mut bounded = Names::new();
        let is_bounded = |variable: &Variable, bounded: &Names| {
            range.limits(variable).into_iter().flatten().any(|(relation, limit)| {
                matches!(relation, Relation::Lt | Relation::Le | Relation::Eq)
                    && limit.free_variables().is_subset(bounded)
            })
        };
        while let Some(next) = range.variables.iter().find(|x| !bounded.contains(&x.name) && is_bounded(x, &bounded)) {
            bounded.insert(next.name.clone());
        }
        let names = doubtful.difference(&bounded).join(", ");
        (!names.is_empty()).then(|| {
            self.diagnostic(format!("it is not said whether {names} may be any real number"), "an unknown has no kind")
                .help(format!("declare `real {names}`, `integer {names}` or `natural {names}` after `for`"))
        })
    }

    /// Runs `work` with a share of the steps that are left.
    fn within<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let _loan = self.solver.lend(self.solver.steps_left() / parts);
        work(self)
    }

    fn attempt(&mut self, source: &str, content: &Content) -> Conclusion {
        self.theory.restate(self.statement, content.clone());
        if let Some(fault) = self.within(8, |task| task.empty_range(content).or_else(|| task.contradiction())) {
            return Conclusion::Error(fault);
        }
        match (content, &self.theory.problem.statements[self.statement].proof) {
            (Content::Prove { claim, range, .. }, Some(proof)) if self.has_proof => {
                self.review(source, content, &Goal { claim: claim.clone(), range: range.clone() }, proof)
            }
            _ => self.settle(content),
        }
    }

    /// A point where a term and its closed form both have values, and differ.
    fn differs(&self, term: &Term, form: &Term, mut range: Range) -> Option<Substitution> {
        range.conditions.extend([term.equals(term), form.equals(form)]);
        refute::briefly(self.context(), &Goal { claim: term.equals(form), range }).ok()?.answer.point().cloned()
    }

    /// Whether the kernel accepts a proof that a lesser search finds.
    pub(super) fn proves(&self, goal: &Goal) -> bool {
        let search = |context: Context| context.prove(goal).or_else(|_| evaluate::finite_range(context, goal));
        let found = self.context().lend(self.solver.steps_left() / 10, search);
        found.is_ok_and(|found| {
            found.answer.point().is_none() && self.theory.establish(self.statement, goal, &found.proof).is_ok()
        })
    }

    /// The statement, with each congruence read by its numerator unless it is proved to be between integers.
    fn with_fractions(&mut self, content: &Content) -> Content {
        let mut content = content.clone();
        let (Content::Prove { claim, range, .. } | Content::Find { claim, range }) = &mut content else {
            return content;
        };
        let definitions = &self.theory.problem.definitions;
        let clauses = |name: &Name| definitions.get(name).map(|definition| &definition.clauses[..]);
        let mut known = Range { conditions: Vec::new(), ..range.clone() };
        let mut read = |formula: &Formula, known: &Range| {
            formula.map_literals(&mut |literal| {
                let is_real = |name: &Name| known.domain(name) == Some(Domain::Real);
                let (Some(loose), Formula::Congruent { left, right, .. }) = (by_numerator(literal, &clauses), literal)
                else {
                    return literal.clone();
                };
                let mut whole = Goal { claim: (left - right).integer(), range: known.clone() };
                whole
                    .range
                    .conditions
                    .extend(formula.premise().filter(|premise| !premise.literals().contains(&literal)));
                let is_plain = literal.free_variables().iter().any(is_real)
                    || self
                        .within(4, |task| refute::at_a_glance(task.context(), &whole).is_err() && task.proves(&whole));
                if is_plain { literal.clone() } else { loose }
            })
        };
        for condition in &range.conditions {
            known.conditions.push(read(condition, &known));
        }
        (*claim, *range) = (read(claim, &known), known);
        content
    }

    /// Failing to find a point says nothing, so this takes a proof.
    pub(super) fn empty_range(&self, content: &Content) -> Option<Diagnostic> {
        let mut range = content.clone().range_mut().cloned().or_else(|| positions(self.theory.problem, content))?;
        let is_arbitrary = |part: &Term| self.has_sequences() && matches!(part, Term::Apply(_));
        range.conditions.retain(|condition| condition.positions().is_empty() && !condition.contains(is_arbitrary));
        let absurd = Goal { claim: Formula::Truth(false), range };
        let is_empty = !absurd.range.conditions.is_empty()
            && refute::seems_empty(self.context(), &absurd.range)
            && self.context().lend(EMPTINESS_STEPS, |_| self.proves(&absurd));
        is_empty.then(|| {
            let mut fault = self
                .diagnostic(format!("the range `{}` is empty", absurd.range), "its conditions contradict each other");
            if absurd.range.variables.iter().any(|variable| variable.domain != Domain::Real) {
                fault = fault.help("if a variable may be a fraction, declare it `real`");
            }
            fault.help("every claim is true of an empty range; to show that it has no point, use `prove not (...)`")
        })
    }

    fn contradiction(&self) -> Option<Diagnostic> {
        crate::methods::sequences::is_vacuous(self.context()).then(|| {
            self.diagnostic("the assumptions contradict each other".to_owned(), "no sequence meets them all")
                .help("every claim about such a sequence is true; an `assume` with no `for` holds from index 0 on")
        })
    }
}
