//! Runs a problem: tries the methods on each statement, and lets the kernel give the verdict.

mod arithmetic;
mod audit;
mod counting;
mod evaluate;
mod far_terms;
mod find;
mod finding;
mod impasse;
pub(crate) mod marking;
mod meaning;
mod methods;
mod numerals;
mod origin;
mod overlaps;
pub(crate) mod picture;
mod remainder;
mod repair;
mod review;
mod supplied;
#[cfg(test)]
pub(crate) mod testing;
mod tree;
#[cfg(test)]
mod working_tests;
mod written;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use itertools::Itertools;

pub use audit::Audit;
pub(crate) use audit::{Ruling, audit};
pub(crate) use finding::{Assertion, Conclusion, Settlement};
pub use finding::{Finding, Verdict};
pub(crate) use meaning::unclear;
pub(crate) use origin::{Remark, Unread};
pub(crate) use review::{Quotation, Review};
pub use supplied::Supplied;
pub use tree::{Tree, Trees};

use crate::engine::picture::Picture;
use crate::kernel::{Answer, Certificate, Entry, FORMAT, Goal, Rejection, Theory};
use crate::logic::{Content, Diagnostic, Problem, Term, content_text, with_distinct_names, with_written_names};
use crate::solver::{Context, GaveUp, Search, Solution, Solver, Stop};

/// The time allowed for each statement, unless the user says otherwise.
pub(crate) const DEFAULT_TIMEOUT: Duration = Duration::from_secs(10);
/// Longer than any run, and short enough to add to any clock.
const LONGEST_TIMEOUT: Duration = Duration::from_secs(u32::MAX as u64);
pub(crate) const OUT_OF_TIME: &str =
    if cfg!(feature = "cli") { "the time ran out; `--timeout` allows more" } else { "the time ran out" };

/// The finding for each statement, made when it is asked for. `problem` is `source`, parsed.
pub(crate) fn run<'p>(source: &'p str, problem: &'p Problem, timeout: Duration) -> impl Iterator<Item = Finding> + 'p {
    resume(source, Theory::new(problem), 0, true, move |_| after(timeout))
}

/// The finding for each statement before any search: only what cannot be read or defined is an error.
pub(crate) fn unworked(source: &str, problem: &Problem) -> Vec<Finding> {
    let theory = Theory::new(problem);
    let open = |place| {
        let finding = Finding::open(source, &theory, place);
        Finding { conclusion: theory.fault(place).map_or(finding.conclusion, Conclusion::Error), ..finding }
    };
    (0..problem.statements.len()).map(open).collect()
}

/// Says to stop once this much time has passed. The engine has no other clock.
pub(crate) fn after(timeout: Duration) -> Stop {
    let deadline = Instant::now() + timeout.min(LONGEST_TIMEOUT);
    Box::new(move || Instant::now() > deadline)
}

/// A solver with every method, to which the theory reports its work.
pub(crate) fn solver_for(theory: &mut Theory) -> Solver {
    let solver = Solver::new(&methods::METHODS);
    theory.meter = Some(solver.meter());
    solver
}

/// The same from statement `first` on. `begin` sees each statement as its time starts, and says when it must stop.
pub(crate) fn resume<'p>(
    source: &'p str,
    mut theory: Theory<'p>,
    first: usize,
    wants_working: bool,
    begin: impl Fn(&Finding) -> Stop + 'p,
) -> impl Iterator<Item = Finding> + 'p {
    let mut solver = solver_for(&mut theory);
    solver.wants_working = wants_working;
    theory.problem.statements.iter().enumerate().skip(first).map(move |(place, statement)| {
        let mut finding = Finding::open(source, &theory, place);
        solver.begin(begin(&finding));
        let mut task = Task { theory: &mut theory, statement: place, solver: &solver, has_proof: true };
        finding.conclusion = match (&statement.content, task.theory.fault(place)) {
            (Err(fault), _) => Conclusion::Error(fault.clone()),
            (_, Some(fault)) => Conclusion::Error(fault),
            (Ok(Content::Let(name)), _) if let Some(fault) = task.overlap(name) => {
                theory.withdraw(name, fault.clone());
                Conclusion::Error(fault)
            }
            (Ok(content @ Content::Assume { .. }), _) => {
                task.empty_range(content).map_or(Conclusion::Defined, Conclusion::Error)
            }
            (Ok(Content::Let(_) | Content::Game(_) | Content::Sequences(..)), _) => Conclusion::Defined,
            (Ok(written), _) => {
                let (mut content, mut conclusion) = task.conclude(source, written);
                if let (Conclusion::Error(fault), Some(_), true) =
                    (&conclusion, &statement.proof, statement.is_transcribed)
                {
                    (finding.misfit, task.has_proof) = (Some(fault.clone()), false);
                    (content, conclusion) = task.conclude(source, written);
                }
                conclusion = task.doubt_about_zero(&conclusion).map_or(conclusion, Conclusion::Error);
                if wants_working && let Conclusion::Settled(settled) = &mut conclusion {
                    settled.picture = Picture::of(task.theory, &content, &settled.entry().answer);
                }
                if content != *written {
                    finding.restated = content_text(theory.problem, place, &content).unwrap_or_default();
                    finding.content = Some(content);
                }
                conclusion
            }
        };
        if let Some(supplied) = finding.settlement().and_then(|settled| settled.supplied.clone()) {
            finding.supply(supplied);
        }
        if let Conclusion::Unknown(reason) = &mut finding.conclusion {
            *reason = with_written_names(std::mem::take(reason));
        }
        finding
    })
}

/// The problem, with each settled statement as the engine came to read it.
pub(crate) fn as_settled<'a>(mut problem: Problem, findings: impl IntoIterator<Item = &'a Finding>) -> Problem {
    for finding in findings {
        if let (Some(settled), Some(content)) = (finding.settlement(), &finding.content) {
            problem.statements[settled.entry().statement].content = Ok(content.clone());
        }
    }
    problem
}

/// The certificate of some findings, as JSON.
pub(crate) fn certificate(problem: &Problem, findings: &[Finding]) -> String {
    let proofs = findings.iter().filter_map(Finding::settlement).map(|settled| settled.entry().clone()).collect();
    let source = as_settled(problem.clone(), findings).to_exact();
    let certificate = Certificate { format: FORMAT, source, numerals: Vec::new(), proofs };
    let json = serde_json::to_string(&certificate).expect("a certificate's keys are strings");
    numerals::share(with_distinct_names(&json)) + "\n"
}

/// A lone call is no formula for itself.
fn unless_echo(content: &Content, solution: Solution) -> Search<Solution> {
    match (content, &solution.answer) {
        (Content::Derive { term: term @ Term::Call(..), .. }, Answer::Equals(form))
            if form == term && !term.free_variables().is_empty() =>
        {
            Err(GaveUp::Stuck(format!("no formula was found for {term} other than itself")))
        }
        _ => Ok(solution),
    }
}

/// The work on one statement.
struct Task<'a, 'p> {
    theory: &'a mut Theory<'p>,
    statement: usize,
    solver: &'a Solver,
    /// Whether a written proof counts.
    has_proof: bool,
}

impl Task<'_, '_> {
    fn context(&self) -> Context<'_> {
        Context::new(self.theory, self.statement, self.solver)
    }

    fn diagnostic(&self, message: String, label: &str) -> Diagnostic {
        Diagnostic::new(message).label(self.theory.problem.statements[self.statement].span, label)
    }

    fn has_sequences(&self) -> bool {
        !self.theory.setting(self.statement).sequences.is_empty()
    }

    fn settle(&mut self, content: &Content) -> Conclusion {
        let (mut reasons, mut limit) = (Vec::new(), None);
        for method in methods::for_statement(self.context(), content) {
            // A search shares no state, so a fault in one need not cost the other methods and statements.
            let search = || self.context().lend(self.solver.steps_left() / 4 * 3, |context| (method.search)(context));
            let found = catch_unwind(AssertUnwindSafe(search)).unwrap_or_else(|_| {
                reasons.push(format!("the search by {} stopped at a bug in gnomon", method.name));
                Err(GaveUp::Budget)
            });
            match found
                .and_then(|solution| unless_echo(content, solution))
                .map(|solution| self.certify(content, solution))
            {
                Ok(Ok(settlement)) => return Conclusion::Settled(Box::new(settlement)),
                Err(GaveUp::Invalid(fault)) if matches!(content, Content::Find { .. }) => {
                    return Conclusion::Error(self.diagnostic(fault, "the solutions cannot be given"));
                }
                Err(GaveUp::Invalid(fault)) => return Conclusion::Error(self.diagnostic(fault, "this has no answer")),
                _ if self.solver.is_out_of_time() => {
                    reasons.push(OUT_OF_TIME.to_owned());
                    return Conclusion::Unknown(reasons.join("; "));
                }
                Ok(Err(rejection)) if rejection.is_limit() => limit = limit.or(Some(rejection.to_string())),
                Ok(Err(rejection)) => reasons.push(format!("the kernel rejected what the search found: {rejection}")),
                Err(reason @ GaveUp::Limit(..)) => limit = limit.or(Some(reason.to_string())),
                Err(reason) => reasons.extend(Some(reason.to_string()).filter(|x| method.explains && !x.is_empty())),
            }
        }
        if let (Content::Prove { claim, range, .. }, None) = (content, &limit)
            && claim.positions().is_empty()
            && !self.context().has_board(claim)
            && !self.theory.has_limit(&claim.and(range.formula()))
            && let Ok(impasse) = self.impasse(&Goal { claim: claim.clone(), range: range.clone() })
        {
            reasons = impasse.around(claim, reasons);
        }
        match limit {
            Some(limit) => Conclusion::Error(self.diagnostic(limit, "this is past a limit")),
            None if reasons.is_empty() => Conclusion::Unknown("no method settles it".to_owned()),
            None => Conclusion::Unknown(reasons.iter().unique().join("; ")),
        }
    }

    fn certify(&mut self, content: &Content, solution: Solution) -> Result<Settlement, Rejection> {
        let Solution { answer, proof, mut derivation } = solution;
        let entry = Entry { statement: self.statement, answer, proof };
        let wants_working = self.solver.wants_working;
        let explained =
            |settled: Settlement, derivation| if wants_working { settled.explained_by(derivation) } else { settled };
        let asked = match content {
            Content::Prove { claim, range, .. } => Some(Goal { claim: claim.clone(), range: range.clone() }),
            Content::Derive { term, range, .. } if self.theory.has_limit(&term.integer()) => {
                Some(Goal { claim: term.equals(term), range: range.clone() })
            }
            _ => None,
        };
        if let (Answer::Fails { at, suggestions }, Some(goal)) = (&entry.answer, asked)
            && !self.has_sequences()
        {
            // Neither the time that a suggestion takes nor the kernel's refusal of it must cost the refutation.
            let bare = Settlement::check(self.theory, entry.clone());
            if self.solver.wants_working {
                derivation.extend(crate::methods::number_theory::valuations::misused_lifting(
                    self.context(),
                    &goal.claim,
                    at,
                ));
                derivation.extend(repair::sound_step(self.context(), &goal, at));
            }
            let corrected = repair::suggestion(self.context(), &goal, at).and_then(|suggestion| {
                let answer = Answer::Fails { at: at.clone(), suggestions: [&suggestions[..], &[suggestion]].concat() };
                Settlement::check(self.theory, Entry { answer, ..entry.clone() }).ok()
            });
            return Ok(explained(corrected.map_or(bare, Ok)?, derivation));
        }
        Ok(explained(Settlement::check(self.theory, entry)?, derivation))
    }
}
