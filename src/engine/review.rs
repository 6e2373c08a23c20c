//! The verdict on a claim that comes with the user's own proof.

use itertools::Itertools;

use super::{Conclusion, Task, Verdict};
use crate::engine::written::{self, Objection, Setback};
use crate::kernel::{Answer, Goal};
use crate::logic::{Content, Span, WrittenProof};
use crate::methods::games;
use crate::methods::sequences::{self, Breadth};
use crate::solver::{Context, GaveUp, Search, Solution, refute};

type Refuter = fn(Context, &Goal) -> Search<Solution>;

/// The false links and gaps of a proof.
#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub message: String,
    /// The file of the proof, if a sheet takes it in.
    pub file: Option<std::sync::Arc<str>>,
    /// In the order written, each with the lines that it points at.
    pub objections: Vec<(Objection, Vec<Quotation>)>,
}

/// One line of the source, with a part of it marked.
#[derive(Clone, Debug)]
pub(crate) struct Quotation {
    pub line: usize,
    pub before: String,
    pub marked: String,
    pub after: String,
}

impl Quotation {
    /// The numbered line, and carets beneath its marked part. The number takes at least `width` columns.
    pub fn underlined(&self, width: usize) -> [String; 2] {
        let Self { line, before, marked, after } = self;
        let number = format!("{line:width$}");
        let carets = " ".repeat(before.chars().count()) + &"^".repeat(marked.chars().count());
        [format!("{number} | {before}{marked}{after}"), format!("{} | {carets}", " ".repeat(number.len()))]
    }
}

impl Review {
    /// `start` is where the statement starts, on line `line`.
    fn new(objections: Vec<Objection>, source: &str, start: usize, line: usize) -> Self {
        let quoted = objections.into_iter().map(|objection| {
            let span = objection.place.span;
            (objection, quote(source, span, line + source[start..span.start].matches('\n').count()))
        });
        Self::of(quoted.collect())
    }

    pub(super) fn of(objections: Vec<(Objection, Vec<Quotation>)>) -> Self {
        let message = objections.iter().map(|(x, _)| format!("line {}: {}", x.place.line, x.complaint)).join("; ");
        Self { message, file: None, objections }
    }

    pub fn first_flaw(&self) -> Option<&Objection> {
        self.objections.iter().map(|(objection, _)| objection).find(|objection| objection.counterexample.is_some())
    }
}

/// The lines of `span`, of which the first is `line`.
pub(super) fn quote(source: &str, span: Span, line: usize) -> Vec<Quotation> {
    let mut before = source[..span.start].rsplit('\n').next().unwrap_or_default();
    let after = source[span.end..].split('\n').next().unwrap_or_default().trim_end();
    let pieces = source[span.start..span.end].split('\n').collect_vec();
    let quotations = pieces.iter().enumerate().map(|(place, piece)| {
        let (indent, marked) = piece.split_at(piece.len() - piece.trim_start().len());
        let after = if place + 1 == pieces.len() { after } else { "" }.to_owned();
        let before = std::mem::take(&mut before).to_owned() + indent;
        Quotation { line: line + place, before, marked: marked.trim_end().to_owned(), after }
    });
    quotations.collect()
}

impl Task<'_, '_> {
    pub(super) fn review(&mut self, source: &str, content: &Content, goal: &Goal, proof: &WrittenProof) -> Conclusion {
        let is_game = games::is_about_a_game(goal);
        if !is_game && let Some(refuted) = self.refute(refute::at_a_glance, content, goal) {
            return refuted;
        }
        let statement = &self.theory.problem.statements[self.statement];
        let conclusion = match written::check(self.context(), goal, proof) {
            Ok((solution, supplied)) => match self.certify(content, solution) {
                Ok(mut settlement) => {
                    settlement.supplied = Some(supplied);
                    return Conclusion::Settled(Box::new(settlement));
                }
                Err(rejection) => Conclusion::Unknown(format!("the kernel rejected the proof: {rejection}")),
            },
            Err(Setback::Objections(objections)) => {
                Conclusion::Faulted(Review::new(objections, source, statement.span.start, statement.line))
            }
            Err(Setback::Misfit(fault)) => Conclusion::Error(fault),
            Err(Setback::GaveUp(GaveUp::Limit(limit))) => {
                Conclusion::Error(self.diagnostic(limit.to_string(), "this is past a limit"))
            }
            Err(Setback::GaveUp(reason)) => Conclusion::Unknown(format!("the proof could not be completed: {reason}")),
        };
        let searches: &[Refuter] = match conclusion.verdict() {
            _ if self.solver.is_marking => &[],
            _ if is_game => &[games::prove],
            _ if self.theory.has_limit(&goal.claim) => &[crate::methods::limits::refute],
            _ if self.has_sequences() => &[|context, goal| sequences::refute(context, goal, Breadth::Thorough)],
            Verdict::Unknown => &[refute::briefly, refute::thoroughly],
            _ => &[refute::briefly],
        };
        searches.iter().find_map(|&search| self.refute(search, content, goal)).unwrap_or(conclusion)
    }

    fn refute(&mut self, search: Refuter, content: &Content, goal: &Goal) -> Option<Conclusion> {
        let found = search(self.context(), goal).ok().filter(|found| matches!(found.answer, Answer::Fails { .. }))?;
        Some(Conclusion::Settled(Box::new(self.certify(content, found).ok()?)))
    }
}
