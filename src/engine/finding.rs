//! What became of a statement.

use std::collections::BTreeMap;
use std::fmt;

use itertools::Itertools;

use crate::derivation::Derivation;
use crate::kernel::{Answer, Entry, Rejection, Theory};
use crate::syntax::{Content, Diagnostic, Formula, Problem, Range, Span, Statement, Term, prove_text, statement_text};

/// How a statement fared.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// The kernel accepted a proof for every point of the range.
    Proved,
    /// The kernel evaluated a counterexample exactly.
    Refuted,
    /// The search found neither, which says nothing about the truth.
    Unknown,
    /// The statement cannot be read, or is past a limit.
    Error,
}

impl Verdict {
    /// The exit status of the command line for this verdict.
    pub fn exit_status(self) -> u8 {
        match self {
            Self::Proved => 0,
            Self::Refuted => 1,
            Self::Error => 2,
            Self::Unknown => 3,
        }
    }

    /// The one of the two that decides the exit status.
    pub(crate) fn graver(self, other: Self) -> Self {
        let present = |verdict: &Self| [self, other].contains(verdict);
        [Self::Error, Self::Refuted, Self::Unknown].into_iter().find(present).unwrap_or(Self::Proved)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Proved => "proved",
            Self::Refuted => "refuted",
            Self::Unknown => "unknown",
            Self::Error => "error",
        })
    }
}

/// An entry that the kernel has accepted: there is no other way to make one.
#[derive(Clone, Debug)]
pub(crate) struct Settlement {
    entry: Entry,
    /// The library facts, other than definitions, that the proof rests on.
    pub facts: Vec<String>,
    pub derivation: Derivation,
}

impl Settlement {
    pub fn check(theory: &mut Theory, entry: Entry) -> Result<Self, Rejection> {
        let theorem = theory.check(&entry)?;
        let entry = Entry { statement: theorem.statement(), answer: theorem.answer().clone(), proof: entry.proof };
        Ok(Self { entry, facts: theorem.facts().iter().map(ToString::to_string).collect(), derivation: Vec::new() })
    }

    pub fn explained_by(self, derivation: Derivation) -> Self {
        Self { derivation, ..self }
    }

    pub fn entry(&self) -> &Entry {
        &self.entry
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Conclusion {
    /// A definition, which asks for nothing.
    Defined,
    Settled(Box<Settlement>),
    Unknown(String),
    Error(Diagnostic),
}

impl Conclusion {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Settled(settled) if matches!(settled.entry.answer, Answer::Fails { .. }) => Verdict::Refuted,
            Self::Settled(_) | Self::Defined => Verdict::Proved,
            Self::Unknown(_) => Verdict::Unknown,
            Self::Error(_) => Verdict::Error,
        }
    }
}

/// What a verdict is about: the statement as it was read, with its answer filled in.
pub(crate) enum Assertion<'a> {
    Claim(&'a Formula, &'a Range),
    ClosedForm {
        term: &'a Term,
        form: &'a Term,
        range: &'a Range,
    },
    Value {
        term: &'a Term,
        value: &'a Term,
    },
    /// A term for which there is no answer.
    Term(&'a Term, Option<&'a Range>),
    /// A statement that only its own words describe.
    Words(String),
}

/// The verdict on one statement, with its answer. All text is in the problem language.
#[derive(Clone, Debug)]
pub struct Finding {
    pub(crate) line: usize,
    pub(crate) span: Span,
    pub(crate) restated: String,
    pub(crate) content: Option<Content>,
    pub(crate) conclusion: Conclusion,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Finding {
    /// The finding on a statement that nothing has settled yet.
    pub(super) fn open(source: &str, problem: &Problem, place: usize) -> Self {
        let Statement { span, line, content, warnings } = problem.statements[place].clone();
        let conclusion = match &content {
            Ok(Content::Let(_) | Content::Game(_)) => Conclusion::Defined,
            Ok(_) => Conclusion::Unknown("the certificate has no entry for it".to_owned()),
            Err(fault) => Conclusion::Error(fault.clone()),
        };
        let restated = statement_text(problem, place).unwrap_or_else(|| source[span.start..span.end].trim().to_owned());
        Self { line, span, restated, content: content.ok(), conclusion, warnings }
    }

    /// A fault of a whole file, met at the given line or, with 0, before any.
    pub(crate) fn of_file(line: usize, message: String) -> Self {
        let conclusion = Conclusion::Error(Diagnostic::new(message));
        Self { line, span: Span::default(), restated: String::new(), content: None, conclusion, warnings: Vec::new() }
    }

    /// The line on which the statement starts, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// The statement as it was read, or as it was written if it cannot be read.
    pub fn statement(&self) -> &str {
        &self.restated
    }

    /// How the statement fared.
    pub fn verdict(&self) -> Verdict {
        self.conclusion.verdict()
    }

    /// The closed form of a `derive`, or the value of a `compute`.
    pub fn result(&self) -> Option<String> {
        match self.answer()? {
            Answer::Holds | Answer::Fails { .. } => None,
            Answer::Equals(term) => Some(term.to_string()),
            Answer::LosingWhen(condition) => Some(condition.to_string()),
            Answer::Position { outcome, .. } => Some(outcome.name().to_owned()),
            Answer::Solutions(solutions) => {
                let tuple = |values: &Vec<Term>| match &values[..] {
                    [only] => only.to_string(),
                    _ => format!("({})", values.iter().join(", ")),
                };
                Some(solutions.iter().map(tuple).join(", "))
            }
        }
    }

    /// The value of each variable at the point that refutes the statement.
    pub fn counterexample(&self) -> Option<BTreeMap<String, String>> {
        let Answer::Fails { at, .. } = self.answer()? else { return None };
        Some(at.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect())
    }

    /// Corrections to a refuted claim, as `prove` statements that the kernel has accepted.
    pub fn suggestions(&self) -> Vec<String> {
        let Some(Answer::Fails { suggestions, .. }) = self.answer() else { return Vec::new() };
        suggestions.iter().map(|suggestion| prove_text(&suggestion.claim, &suggestion.range)).collect()
    }

    /// The cause of an error, or why the verdict is unknown.
    pub fn message(&self) -> Option<&str> {
        match &self.conclusion {
            Conclusion::Unknown(message) | Conclusion::Error(Diagnostic { message, .. }) => Some(message),
            Conclusion::Defined | Conclusion::Settled(_) => None,
        }
    }

    /// Whether the statement has a verdict; a sound definition has none.
    pub(crate) fn is_result(&self) -> bool {
        !matches!(self.conclusion, Conclusion::Defined)
    }

    pub(crate) fn settlement(&self) -> Option<&Settlement> {
        if let Conclusion::Settled(settlement) = &self.conclusion { Some(settlement) } else { None }
    }

    fn answer(&self) -> Option<&Answer> {
        Some(&self.settlement()?.entry.answer)
    }

    pub(crate) fn assertion(&self) -> Assertion<'_> {
        match (&self.content, self.answer()) {
            (Some(Content::Prove { claim, range, .. }), _) => Assertion::Claim(claim, range),
            (Some(Content::Derive { term, range, .. }), Some(Answer::Equals(form))) => {
                Assertion::ClosedForm { term, form, range }
            }
            (Some(Content::Derive { term, range, .. }), _) => Assertion::Term(term, Some(range)),
            (Some(Content::Compute(term)), Some(Answer::Equals(value))) => Assertion::Value { term, value },
            (Some(Content::Compute(term)), _) => Assertion::Term(term, None),
            _ => {
                let answer = self.result().map(|result| format!(": {result}")).unwrap_or_default();
                Assertion::Words(self.restated.split_whitespace().join(" ") + &answer)
            }
        }
    }
}
