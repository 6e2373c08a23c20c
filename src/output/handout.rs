//! A run as a document to hand out. LaTeX, Markdown and HTML all set this, so they cannot disagree.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::headline::Headline;
use super::summary::Summary;
use super::text::Detail;
use super::{diagnostic, printable};
use crate::engine::picture::Picture;
use crate::engine::{Assertion, Conclusion, Finding, Quotation, Verdict};
use crate::logic::Row;
use crate::solver::working::{Block, Citation, Derivation, Inline, Prose, prose};

pub(crate) struct Handout {
    pub sheets: Vec<Sheet>,
    pub summary: Summary,
    pub detail: Detail,
    /// To be pasted into another document, so with no title or preamble.
    pub is_fragment: bool,
}

/// One problem file. No string in it has a control character other than a line break.
pub(crate) struct Sheet {
    pub file: String,
    pub items: Vec<Item>,
}

pub(crate) enum Item {
    /// A paragraph of the file's comments.
    Comment(String),
    /// Neighbouring definitions, in the problem language.
    Definitions(String),
    Problem(Box<Problem>),
}

pub(crate) struct Problem {
    /// Counted from 1 through the whole handout.
    pub number: usize,
    pub headline: Headline,
    pub verdict: Verdict,
    /// Errors as a terminal shows them, to be set in a fixed width; often empty.
    pub diagnostics: String,
    pub objections: Vec<Objection>,
    pub working: Derivation,
    pub picture: Option<Picture>,
}

/// A false link or a gap in a written proof.
pub(crate) struct Objection {
    pub title: Prose,
    pub lines: Vec<Quotation>,
    pub explanation: Derivation,
}

/// The numbers of the problems that start on each line of a file.
type Numbers = BTreeMap<usize, Vec<usize>>;

impl Handout {
    pub fn new(detail: Detail, is_fragment: bool) -> Self {
        Self { sheets: Vec::new(), summary: Summary::default(), detail, is_fragment }
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let items = self.sheets.iter().flat_map(|sheet| &sheet.items);
        items.filter_map(|item| if let Item::Problem(problem) = item { Some(&**problem) } else { None })
    }

    /// Adds a file, with a finding for each of its statements.
    pub fn add(&mut self, file: &str, source: &str, findings: &[Finding]) {
        let (mut items, mut number, mut end) = (Vec::new(), self.problems().count(), 0);
        let mut numbers = Numbers::new();
        findings.iter().for_each(|finding| self.summary.count(finding));
        // The rows of a table come from one statement.
        for rows in findings.chunk_by(|_, next| next.row.as_ref().is_some_and(|row| row.place > 0)) {
            let first = &rows[0];
            items.extend(comments(source.get(end..first.span.start).unwrap_or_default()));
            end = first.span.end;
            if first.is_result() {
                number += 1;
                let diagnostics = rows.iter().map(|row| diagnostic::all(file, source, row)).collect();
                let mut problem = Problem::new(number, rows, diagnostics, &numbers);
                numbers.entry(first.line()).or_default().push(number);
                if self.detail == Detail::Quiet && first.row.is_none() {
                    problem.working.clear();
                    problem.picture = None;
                }
                items.push(Item::Problem(problem.into()));
                continue;
            }
            let definition = first.statement().lines().map(printable).join("\n");
            match items.last_mut() {
                Some(Item::Definitions(earlier)) => earlier.extend(["\n", &definition]),
                _ => items.push(Item::Definitions(definition)),
            }
        }
        items.extend(comments(source.get(end..).unwrap_or_default()));
        self.sheets.push(Sheet { file: printable(file), items });
    }
}

/// The paragraphs in the space between two statements.
fn comments(gap: &str) -> Vec<Item> {
    let lines =
        gap.lines().map(|line| line.split_once('#').map_or("", |(_, text)| text.trim_start_matches('#').trim()));
    let lines = lines.collect_vec();
    let paragraphs = lines.split(|line| line.is_empty()).filter(|paragraph| !paragraph.is_empty());
    paragraphs.map(|paragraph| Item::Comment(printable(&paragraph.join(" ").replace('\t', " ")))).collect()
}

impl Problem {
    fn new(number: usize, rows: &[Finding], diagnostics: String, numbers: &Numbers) -> Self {
        let first = &rows[0];
        let verdict = rows.iter().map(Finding::verdict).fold(Verdict::Proved, Verdict::graver);
        let (headline, working) = match &first.row {
            Some(row) => (Headline::of_table(row, first), vec![table(row, rows)]),
            None => (Headline::of(first), working(first, numbers)),
        };
        let objections = first.review().into_iter().flat_map(|review| &review.objections);
        let objections = objections.map(|(objection, lines)| Objection {
            title: objection.title(),
            lines: lines.iter().map(cleaned).collect(),
            explanation: objection.explanation.clone(),
        });
        let picture = first.settlement().and_then(|settled| settled.picture.clone());
        Self { number, headline, verdict, diagnostics, objections: objections.collect(), working, picture }
    }
}

fn cleaned(Quotation { line, before, marked, after }: &Quotation) -> Quotation {
    let [before, marked, after] = [before, marked, after].map(|text| printable(&text.replace('\t', "    ")));
    Quotation { line: *line, before, marked, after }
}

fn working(finding: &Finding, numbers: &Numbers) -> Derivation {
    let mut blocks = match &finding.conclusion {
        Conclusion::Settled(settlement) => settlement.derivation.clone(),
        Conclusion::Unknown(message) => vec![Block::Paragraph(prose![format!("Not settled: {message}.")])],
        Conclusion::Defined | Conclusion::Faulted(_) | Conclusion::Error(_) => Vec::new(),
    };
    for (claim, range) in finding.corrections() {
        let range = super::headline::range_in_words(range);
        let gap = if range.0.is_empty() { "" } else { " " };
        blocks.push(Block::Paragraph(prose!["This is true, and proved: ", claim, gap, range, "."]));
    }
    let place = |line| match numbers.get(&line).map(Vec::as_slice) {
        Some([number]) => format!("Problem {number}"),
        _ => format!("line {line}"),
    };
    for block in &mut blocks {
        block.for_inlines(&mut |inline| {
            if let Inline::Cite(Citation::Line(line)) = inline {
                *inline = Inline::Text(place(*line));
            }
        });
    }

    blocks
}

fn table(first: &Row, rows: &[Finding]) -> Block {
    let variables = first.table.variables.iter().map(|name| prose![Inline::Term(name.into())]);
    let header = variables.chain([prose!["verdict"], prose!["closed form"]]).collect();
    let rows = rows.iter().zip(&first.table.points).map(|(finding, point)| {
        let form = match finding.assertion() {
            Assertion::ClosedForm { form, .. } => prose![form],
            _ => prose![finding.message().unwrap_or("undefined at some point of the range")],
        };
        let values = point.iter().map(|&value| prose![Inline::Term(value.into())]);
        values.chain([prose![finding.verdict().to_string()], form]).collect()
    });
    Block::Table { header, rows: rows.collect() }
}
