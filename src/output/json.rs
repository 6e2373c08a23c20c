//! Results as JSON, one object a file. Mathematics is text in the problem language.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::engine::{Finding, Review, Unread, Verdict};
use crate::solver::working::{Block, Inline, Prose, Section};

/// The version of the format of results.
const FORMAT: u32 = 1;

/// One line, with its newline.
pub(crate) fn file<'a>(name: &str, findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let results = findings.into_iter().filter(|finding| finding.is_result()).map(Outcome::from).collect();
    let json = serde_json::to_string(&File { format: FORMAT, file: name, results }).expect("the keys are strings");
    super::printable_lines(&json) + "\n"
}

/// The lines of several files as one document.
pub(crate) fn array(lines: &str) -> String {
    format!("[\n{}\n]\n", lines.trim_end().replace('\n', ",\n"))
}

/// The JSON Schema of what is written for `T`.
pub(crate) fn schema<T: JsonSchema>() -> String {
    let schema = SchemaSettings::draft2020_12().for_serialize().into_generator().into_root_schema_for::<T>();
    format!("{:#}\n", schema.as_value())
}

/// The results of one problem file. Mathematics is text in the problem language.
#[derive(Serialize, JsonSchema)]
pub(crate) struct File<'a> {
    format: u32,
    file: &'a str,
    results: Vec<Outcome<'a>>,
}

#[derive(Serialize, JsonSchema)]
struct Outcome<'a> {
    /// The file that `line` is in, if the sheet takes it in with `\input`.
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: usize,
    /// The name of the exercise that the statement stands in.
    #[serde(skip_serializing_if = "Option::is_none")]
    exercise: Option<&'a str>,
    statement: &'a str,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    given: &'a [String],
    #[schemars(extend("enum" = ["proved", "refuted", "flawed", "unknown", "skipped", "error"]))]
    verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    row: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<String>,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    winning_move: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    counterexample: Option<BTreeMap<String, String>>,
    /// The pairs that are merged on a board, in the play that refutes the statement.
    #[serde(skip_serializing_if = "Option::is_none")]
    moves: Option<Vec<[String; 2]>>,
    /// A second play, which gives another value.
    #[serde(skip_serializing_if = "Option::is_none")]
    other_moves: Option<Vec<[String; 2]>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    sequences: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    flaw_line: Option<usize>,
    /// What a written proof left out: `base`, `step`, `case`, or the whole `proof`.
    #[serde(skip_serializing_if = "Option::is_none")]
    supplied: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suggestions: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<&'a str>,
    /// Where reading stopped, in an exercise that is skipped or a written proof that is not checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    unread: Option<Stop<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    help: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    facts: &'a [String],
    steps: Vec<Step>,
}

#[derive(Serialize, JsonSchema)]
struct Stop<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    line: usize,
    /// Counted in characters, from 1.
    column: usize,
    reason: &'a str,
}

impl<'a> From<&'a Unread> for Stop<'a> {
    fn from(Unread { reason, at, .. }: &'a Unread) -> Self {
        Self { file: at.file.as_deref(), line: at.line, column: at.column, reason }
    }
}

impl<'a> From<&'a Finding> for Outcome<'a> {
    fn from(finding: &'a Finding) -> Self {
        let counterexample = finding.counterexample();
        Self {
            file: finding.file.as_deref(),
            line: finding.line(),
            exercise: finding.exercise(),
            statement: finding.statement(),
            verdict: finding.verdict().to_string(),
            given: &finding.given,
            sequences: finding.example(),
            row: finding.row(),
            result: finding.result(),
            winning_move: finding.winning_move(),
            flaw_line: finding.flaw_line(),
            supplied: finding.supplied.as_ref().map(|parts| parts.iter().map(ToString::to_string).collect()),
            suggestions: (finding.verdict() == Verdict::Refuted).then(|| finding.suggestions()),
            counterexample,
            moves: finding.moves(),
            other_moves: finding.other_moves(),
            message: finding.message(),
            unread: finding.skip().or(finding.unread.as_ref()).map(Stop::from),
            help: finding.help(),
            facts: finding.settlement().map_or(&[], |settlement| &settlement.facts),
            steps: match finding.settlement() {
                Some(settlement) => steps(&settlement.derivation),
                None => finding.review().map(objections).unwrap_or_default(),
            },
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Step {
    Paragraph { content: Vec<Piece> },
    Display { formula: String },
    Chain { first: String, links: Vec<Link> },
    List { items: Vec<Step> },
    Section { title: Vec<Piece>, steps: Vec<Step> },
    Table { header: Vec<Vec<Piece>>, rows: Vec<Vec<Vec<Piece>>> },
    Routine { steps: Vec<Step> },
}

#[derive(Serialize, JsonSchema)]
struct Link {
    relation: &'static str,
    term: String,
    reason: Vec<Piece>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Piece {
    Text(String),
    Math(String),
    Code(String),
}

fn objections(review: &Review) -> Vec<Step> {
    let sections = review.objections.iter().map(|(objection, _)| Step::Section {
        title: pieces(&objection.title()),
        steps: steps(&objection.explanation),
    });
    sections.collect()
}

fn steps(blocks: &[Block]) -> Vec<Step> {
    blocks.iter().map(step).collect()
}

fn step(block: &Block) -> Step {
    let section = |Section { title, body }: &Section| Step::Section { title: pieces(title), steps: steps(body) };
    let cells = |row: &Vec<Prose>| row.iter().map(pieces).collect();
    match block {
        Block::Paragraph(prose) => Step::Paragraph { content: pieces(prose) },
        Block::Line(line) => Step::Display { formula: line.formula().to_string() },
        Block::Aim(formula) => Step::Display { formula: formula.to_string() },
        Block::Chain { first, links } => {
            let links = links.iter().map(|link| Link {
                relation: link.relation.symbol(),
                term: link.term.to_string(),
                reason: pieces(&link.reason),
            });
            Step::Chain { first: first.to_string(), links: links.collect() }
        }
        Block::Steps(items) => Step::List { items: items.iter().map(section).collect() },
        Block::Section(inner) => section(inner),
        Block::Table { header, rows } => Step::Table { header: cells(header), rows: rows.iter().map(cells).collect() },
        Block::Routine(inner) => Step::Routine { steps: steps(inner) },
    }
}

/// Neighbouring runs of text are joined.
fn pieces(prose: &Prose) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for inline in &prose.0 {
        match (inline, pieces.last_mut()) {
            (Inline::Text(more), Some(Piece::Text(text))) => text.push_str(more),
            (Inline::Text(text), _) => pieces.push(Piece::Text(text.clone())),
            (Inline::Term(term), _) => pieces.push(Piece::Math(term.to_string())),
            (Inline::Formula(formula), _) => pieces.push(Piece::Math(formula.to_string())),
            (Inline::Line(line), _) => pieces.push(Piece::Math(line.formula().to_string())),
            (Inline::Cite(cited), Some(Piece::Text(text))) => text.push_str(&cited.to_string()),
            (Inline::Cite(cited), _) => pieces.push(Piece::Text(cited.to_string())),
            (Inline::Code(code), _) => pieces.push(Piece::Code(code.clone())),
        }
    }
    pieces
}
