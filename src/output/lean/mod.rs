//! Proofs as one Lean 4 file. Nothing here is trusted: Lean checks all that it writes.

mod axioms;
mod block;
mod boards;
mod calculation;
mod claim;
mod cost;
mod definitions;
mod divisor;
mod enumerate;
mod games;
mod givens;
mod glossary;
mod grundy;
mod logic;
mod names;
mod normal;
mod prelude;
mod print;
mod quantifiers;
mod refutation;
mod remainder;
mod script;
mod shape;
mod statement;
mod steps;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod theorem;
mod tidy;

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::engine::{Finding, Verdict};
use crate::kernel::{Answer, Entry, Failure, Goal, Limit, Reason, Rejection, Theory};
use crate::logic::{Content, Problem, prove_text};
use crate::solver::matching::cited;
use block::{Context, Lemma};
use givens::Givens;
use glossary::Glossary;
use names::Identifiers;
pub(crate) use names::comment;
use text::Text;
use theorem::Proved;

/// The release of Lean that the prelude is tested with.
pub(crate) const VERSION: &str = "4.33.0";

const SETTINGS: &str = "\
open Gnomon
noncomputable section
local macro_rules | `(if $c then $a else $b) => `(@ite ℝ $c (Classical.propDecidable _) $a $b)
set_option autoImplicit false
set_option linter.unusedVariables false
set_option maxHeartbeats 0
set_option maxRecDepth 100000
";

/// Why a statement cannot be exported.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Obstacle {
    #[error("it was neither proved nor refuted")]
    Unknown,
    #[error("it was skipped")]
    Skipped,
    #[error("its written proof is flawed")]
    Flawed,
    #[error("its calculation is too long for Lean's kernel")]
    TooLong,
    #[error("it rests on where a recurrence is undefined, which no formula says")]
    Undefined,
    #[error("it rests on the assumed fact `{0}`, which the prelude does not prove")]
    Assumed(&'static str),
    #[error("it rests on line {0}, which is left out")]
    Cites(usize),
    #[error("its proof does not reach the statement in the form that Lean needs")]
    Unmatched,
    #[error(transparent)]
    Rejected(Rejection),
}

type Exported<T> = Result<T, Obstacle>;

impl From<Rejection> for Obstacle {
    fn from(rejection: Rejection) -> Self {
        match rejection.reason {
            Reason::Evaluation(Failure::Limit(Limit::Derivative | Limit::Gaps)) => Self::Rejected(rejection),
            Reason::Evaluation(Failure::Limit(_)) => Self::TooLong,
            Reason::Evaluation(Failure::Undefined(_)) => Self::Undefined,
            _ => Self::Rejected(rejection),
        }
    }
}

macro_rules! through_rejection {
    ($($cause:ty),*) => {$(
        impl From<$cause> for Obstacle {
            fn from(cause: $cause) -> Self {
                Rejection::from(cause).into()
            }
        }
    )*};
}
through_rejection!(Limit, Failure, Reason);

/// A statement that is not in the file.
pub(crate) struct Omission {
    pub line: usize,
    pub statement: String,
    pub obstacle: Obstacle,
}

/// A Lean file, built up one problem at a time.
#[derive(Default)]
pub(crate) struct Export {
    body: String,
    used: BTreeSet<String>,
    /// The full name of each theorem.
    pub theorems: Vec<String>,
}

/// The export of one problem.
struct Session<'p> {
    theory: Theory<'p>,
    glossary: Glossary,
    givens: Givens,
    /// Theorems hide no variable, so their names are kept apart.
    theorems: Identifiers,
    lemmas: BTreeMap<usize, Lemma>,
    cited: BTreeSet<usize>,
    text: Text,
    omissions: Vec<Omission>,
}

impl Export {
    /// Adds the settled statements of a problem, in a namespace of their own.
    pub fn add(&mut self, file: &str, namespace: &str, problem: &Problem, findings: &[Finding]) -> Vec<Omission> {
        let settled = findings.iter().filter_map(|finding| Some((finding, finding.settlement()?.entry())));
        let mut session = match Session::new(problem, namespace, settled.clone().map(|(_, entry)| entry)) {
            Ok(session) => session,
            Err(obstacle) => return settled.map(|(finding, _)| Omission::of(finding, obstacle.clone())).collect(),
        };
        for finding in findings {
            match (finding.settlement(), finding.verdict()) {
                (Some(settlement), _) => session.settle(finding, settlement.entry()),
                (None, Verdict::Unknown) => session.omissions.push(Omission::of(finding, Obstacle::Unknown)),
                (None, Verdict::Flawed) => session.omissions.push(Omission::of(finding, Obstacle::Flawed)),
                (None, Verdict::Skipped) => session.omissions.push(Omission::of(finding, Obstacle::Skipped)),
                (None, _) => {}
            }
        }
        let Text { definitions, replays, theorems, names, used } = session.text;
        let audits = names.iter().map(|name| format!("#print axioms {name}\n")).join("");
        let sections =
            [("Definitions", definitions), ("Certificates", replays), ("Theorems", theorems), ("Axioms", audits)];
        self.body += &format!("\n{}namespace {namespace}\n\n", comment(&crate::output::printable(file)));
        for (title, text) in sections.into_iter().filter(|(_, text)| !text.is_empty()) {
            self.body += &format!("/-! ## {title} -/\n\n{}\n\n", text.trim_end());
        }
        self.body += &format!("end {namespace}\n");
        self.used.extend(used);
        self.theorems.extend(names.iter().map(|name| format!("{namespace}.{name}")));
        session.omissions
    }

    pub fn text(&self) -> String {
        self.prelude() + &self.problem()
    }

    /// The first part of the file, which Lean can compile alone.
    pub fn prelude(&self) -> String {
        let head = format!(
            "-- Written by gnomon for Lean {VERSION}, with no library. The prelude comes first, and the problem after it.\n\
             -- Every variable is a real number, and x / 0 is 0: a theorem named `….defined` shows that nothing rests on that.\n"
        );
        format!("{head}import Lean\n\n{}", prelude::text(&self.used))
    }

    /// The rest of the file.
    pub fn problem(&self) -> String {
        format!("/-! # The problem -/\n\n{SETTINGS}{}", self.body)
    }
}

impl Omission {
    fn of(finding: &Finding, obstacle: Obstacle) -> Self {
        Self { line: finding.line(), statement: finding.statement().to_owned(), obstacle }
    }
}

impl<'p> Session<'p> {
    fn new<'a>(problem: &'p Problem, namespace: &str, entries: impl Iterator<Item = &'a Entry>) -> Exported<Self> {
        let theory = Theory::new(problem);
        let (mut glossary, mut text) = (Glossary::new(&theory, namespace)?, Text::default());
        let givens = Givens::new(&theory, &mut glossary);
        let mut printer = text.printer(&glossary);
        let functions = glossary.groups.iter().map(|group| printer.group(group)).join("");
        let games = glossary.games.keys().map(|game| printer.game(&theory, game)).join("");
        text.definitions = functions + &games + &glossary.boards.keys().map(|board| printer.board(board)).join("");
        let mut cites = BTreeSet::new();
        for Entry { answer, proof, .. } in entries {
            let suggestions = if let Answer::Fails { suggestions, .. } = answer { &suggestions[..] } else { &[] };
            cites.extend(suggestions.iter().map(|suggestion| &suggestion.proof).chain([proof]).flat_map(cited));
        }
        let (theorems, (lemmas, omissions)) = (glossary.identifiers.clone(), Default::default());
        Ok(Self { theory, glossary, givens, theorems, lemmas, cited: cites, text, omissions })
    }

    fn settle(&mut self, finding: &Finding, entry @ Entry { statement, answer, proof }: &Entry) {
        let name = match &finding.content {
            Some(Content::Prove { label: Some(label), .. }) => self.theorems.declare(label),
            _ => {
                let row = finding.row.iter().flat_map(|row| row.point()).map(|(name, value)| format!("_{name}{value}"));
                self.theorems.declare(&format!("line{}{}", finding.line(), row.format("")).replace('-', "_minus"))
            }
        };
        let goal = self.theory.check(entry).and_then(|_| self.theory.goal(*statement, answer));
        let is_cited = self.cited.contains(statement);
        let lemma = self.attempt(finding, *statement, finding.statement(), |context, text| match answer {
            Answer::Fails { at, .. } => context.refuted(&name, &goal?, at, proof, text).map(|()| None),
            _ => context.proved(&name, Proved { goal: goal?, answer, proof, is_cited }, text),
        });
        self.lemmas.extend(lemma.map(|lemma| (*statement, lemma)));
        let Answer::Fails { suggestions, .. } = answer else { return };
        for (place, suggestion) in suggestions.iter().enumerate() {
            let goal = Goal { claim: suggestion.claim.clone(), range: suggestion.range.clone() };
            let name = format!("{name}.corrected{}", "'".repeat(place));
            self.attempt(finding, *statement, &prove_text(&goal.claim, &goal.range), |context, text| {
                context.proved(
                    &name,
                    Proved { goal, answer: &Answer::Holds, proof: &suggestion.proof, is_cited: false },
                    text,
                )
            });
        }
    }

    /// Keeps the text only if the whole of it can be written.
    fn attempt(
        &mut self,
        finding: &Finding,
        statement: usize,
        words: &str,
        write: impl FnOnce(Context, &mut Text) -> Exported<Option<Lemma>>,
    ) -> Option<Lemma> {
        let mut text = Text { theorems: comment(&format!("Line {}: {words}", finding.line())), ..Text::default() };
        let givens = self.givens.of(&self.theory, statement).ok_or(Obstacle::TooLong);
        let facts = finding.settlement().into_iter().flat_map(|settlement| settlement.theorem.facts());
        let assumed = facts.copied().find(|name| crate::kernel::is_assumed(name));
        let givens = assumed.map_or(givens, |name| Err(Obstacle::Assumed(name)));
        let (theory, glossary, lemmas) = (&self.theory, &self.glossary, &self.lemmas);
        match givens
            .and_then(|givens| write(Context { theory, glossary, statement, givens: &givens, lemmas }, &mut text))
        {
            Ok(lemma) => {
                text.theorems.push('\n');
                self.text.append(text);
                lemma
            }
            Err(obstacle) => {
                self.omissions.push(Omission { statement: words.to_owned(), ..Omission::of(finding, obstacle) });
                None
            }
        }
    }
}
