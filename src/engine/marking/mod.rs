//! Marks one answer to one exercise. Each way in which it could agree or disagree with the key is put to the kernel.

mod expression;
mod game;
mod judge;
mod proof;
mod solutions;

use std::fmt;
use std::sync::Arc;

use itertools::Itertools;

use super::{Finding, Verdict, as_settled};
use crate::kernel::{Answer, Theorem};
use crate::language::cell::{self, Reader, excerpt, spelling};
use crate::logic::{Content, Diagnostic, Names, Problem, Range};
use crate::solver::Stop;
use judge::Judge;

/// In bytes. A proof may be ten times as long.
const LONGEST_ANSWER: usize = 2000;
pub(crate) const TOO_SLOW: &str = "the time ran out before this could be checked";

/// How an answer fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Mark {
    /// Proved equal to the key, and in closed form; or a proof whose every link checks, with nothing supplied.
    Right,
    /// It has a counterexample, a stray variable, a surplus solution or a false link.
    Wrong,
    /// Equal but not in closed form; or solutions are missing; or a proof has a gap.
    Incomplete,
    /// Nothing was typed.
    Blank,
    /// It is not one answer of the kind that was asked for.
    Unreadable,
    /// It was neither proved nor refuted.
    Undecided,
}

/// A mark, with its reason.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Marked {
    /// How the answer fared.
    pub mark: Mark,
    /// One line for the student, which does not give the key away. It is empty for a right or blank answer.
    pub feedback: String,
}

impl Mark {
    pub(crate) fn because(self, feedback: impl Into<String>) -> Marked {
        Marked { mark: self, feedback: crate::logic::with_written_names(feedback.into()) }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Right => "right",
            Self::Wrong => "wrong",
            Self::Incomplete => "incomplete",
            Self::Blank => "blank",
            Self::Unreadable => "unreadable",
            Self::Undecided => "undecided",
        })
    }
}

impl From<Diagnostic> for Marked {
    fn from(fault: Diagnostic) -> Self {
        Mark::Unreadable.because(fault.message)
    }
}

/// The error is the mark of an answer that is not right.
type Checked<T = ()> = Result<T, Marked>;

fn require(holds: bool, mark: Mark, feedback: &str) -> Checked {
    if holds { Ok(()) } else { Err(mark.because(feedback)) }
}

/// The last statement of an exercise, as the kernel settled it.
pub(crate) struct Question {
    problem: Arc<Problem>,
    place: usize,
    content: Content,
    range: Range,
    answer: Answer,
    /// What a proof may use: the theorems above the exercise, but not this one in another place.
    earlier: Vec<Theorem>,
}

impl Question {
    /// Each exercise by its name, or why it cannot be marked. There is a finding for each statement.
    pub fn all(problem: Problem, findings: &[Finding]) -> Vec<(String, Result<Arc<Self>, String>)> {
        let problem = Arc::new(as_settled(problem, findings));
        let names = findings.iter().filter_map(Finding::exercise).unique();
        let question = |name: &str| {
            let places = findings.iter().positions(|finding| finding.exercise() == Some(name)).collect_vec();
            let is_faulty = |place: &usize| findings[*place].verdict() == Verdict::Error;
            let place = places.iter().copied().find(is_faulty).unwrap_or(places[places.len() - 1]);
            Self::new(&problem, &findings[..places[0]], place, &findings[place])
                .map(Arc::new)
                .map_err(|cause| format!("exercise {name} cannot be marked: line {} {cause}", findings[place].line))
        };
        names.map(|name| (name.to_owned(), question(name))).collect()
    }

    fn new(problem: &Arc<Problem>, above: &[Finding], place: usize, finding: &Finding) -> Result<Self, String> {
        let (Some(settled), Some(content), Verdict::Proved, None) =
            (finding.settlement(), &finding.content, finding.verdict(), &finding.row)
        else {
            let at = finding.counterexample().into_iter().flatten().map(|(name, x)| format!("{name} = {x}")).join(", ");
            return Err(match (finding.verdict(), finding.message()) {
                (Verdict::Proved, _) => "is its last, and is not one question".to_owned(),
                (Verdict::Error, Some(cause)) => format!("has an error: {cause}"),
                (verdict, Some(cause)) => format!("is {verdict}: {cause}"),
                (verdict, None) => format!("is {verdict}{}{at}", if at.is_empty() { "" } else { " at " }),
            });
        };
        // What the key derives or finds is not on the student's sheet.
        let claims = above.iter().filter(|other| matches!(other.content, Some(Content::Prove { .. })));
        let theorems = claims.filter_map(Finding::settlement).map(|other| &other.theorem);
        Ok(Self {
            problem: problem.clone(),
            place,
            content: content.clone(),
            range: content.clone().range_mut().map_or_else(|| finding.positions.clone(), |range| range.clone()),
            answer: settled.entry().answer.clone(),
            earlier: theorems.filter(|other| other.lemma() != settled.theorem.lemma()).cloned().collect(),
        })
    }

    pub fn mark(&self, cell: &str, stop: Stop) -> Marked {
        self.check(spelling::trimmed(cell), stop).err().unwrap_or_else(|| Mark::Right.because(""))
    }

    fn check(&self, cell: &str, stop: Stop) -> Checked {
        // Learning platforms write a dash where there was no response.
        require(!["", "-", "–", "—"].contains(&cell), Mark::Blank, "")?;
        let is_proof = matches!(self.content, Content::Prove { .. });
        let limit = if is_proof { 10 * LONGEST_ANSWER } else { LONGEST_ANSWER };
        require(cell.len() <= limit, Mark::Unreadable, &format!("this is past the limit of {limit} bytes"))?;
        if cell.starts_with('#') && !cell.contains(char::is_lowercase) {
            return Err(Mark::Unreadable.because(format!("a spreadsheet has replaced this by `{}`", excerpt(cell))));
        }
        if is_proof {
            return self.check_proof(cell, stop);
        }
        let text = spelling::bare(cell);
        require(!text.is_empty(), Mark::Blank, "")?;
        if cell::is_date(&text) && text.len() < 30 && !text.contains(['+', '*', '^', '(', '=', '\\']) {
            return Err(as_date(&text));
        }
        let (reader, judge) = (self.reader(cell.contains(['$', '\\'])), &mut Judge::new(self, &self.problem, stop));
        match &self.content {
            Content::Find { claim, .. } => self.check_solutions(judge, reader, claim, &text),
            Content::Solve(_) => self.check_outcome(judge, reader, &text),
            Content::Derive { term, .. } | Content::Compute(term) => self.check_expression(judge, reader, term, &text),
            _ => unreachable!("no other statement has an answer"),
        }
    }

    fn reader(&self, is_latex: bool) -> Reader<'_> {
        Reader { problem: &self.problem, place: self.place, range: &self.range, is_latex }
    }

    /// An answer that has these variables may have none but the question's.
    fn check_variables(&self, used: &Names) -> Checked {
        let Some(stray) = used.iter().find(|name| self.range.domain(name).is_none()) else { return Ok(()) };
        Err(Mark::Wrong.because(match self.range.variables.iter().map(|variable| &variable.name).join(", ") {
            own if own.is_empty() || matches!(self.content, Content::Find { .. }) => {
                format!("yours depends on {stray}, which has no value")
            }
            own => format!("yours depends on {stray}, and the answer can depend only on {own}"),
        }))
    }

    /// The same where the answer is a condition. The k of `n = 4k` may be meant as any number, so it is not wrong.
    fn check_condition(&self, used: &Names) -> Checked {
        self.check_variables(used).map_err(|stray| match self.answer {
            Answer::Solutions(_) => stray,
            _ => Mark::Undecided.because(stray.feedback + "; give a condition such as `n mod 3 = 1`"),
        })
    }
}

fn as_date(text: &str) -> Marked {
    Mark::Unreadable.because(format!(
        "`{}` looks like a date, which is what a spreadsheet makes of a fraction such as 1/2; format the column as text",
        excerpt(text)
    ))
}
