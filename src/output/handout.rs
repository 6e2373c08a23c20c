//! A run as a document to hand out. LaTeX, Markdown and HTML all set this, so they cannot disagree.

use std::collections::BTreeMap;
use std::path::Path;

use super::headline::Headline;
use super::summary::Summary;
use super::text::Detail;
use super::{layout, printable};
use crate::engine::picture::Picture;
use crate::engine::{Assertion, Conclusion, Finding, Quotation, Remark, Verdict};
use crate::language::Source;
use crate::logic::Row;
use crate::solver::working::{Block, Citation, Derivation, Inline, Prose, prose};

pub(crate) struct Handout {
    pub sheets: Vec<Sheet>,
    pub summary: Summary,
    pub detail: Detail,
    /// To be pasted into another document, so with no title or preamble.
    pub is_fragment: bool,
    /// The questions alone.
    pub is_worksheet: bool,
}

/// One problem file. No string in it has a control character other than a line break.
pub(crate) struct Sheet {
    title: Option<String>,
    /// The same with its `$...$` as mathematics.
    typeset: Option<Prose>,
    /// The name of its file, without the folder and the extension.
    stem: String,
    pub items: Vec<Item>,
}

pub(crate) enum Item {
    /// A paragraph of the file's comments.
    Comment(Prose),
    /// Neighbouring definitions that no problem uses.
    Definitions(Prose),
    Problem(Box<Problem>),
}

#[derive(Default)]
pub(crate) struct Problem {
    /// Counted from 1 through the whole handout.
    pub number: usize,
    /// What a link calls it: `3` or `2b`.
    pub name: String,
    /// `Problem 3 (label)` or `Exercise 2b (title)`, without the verdict.
    pub heading: String,
    /// The same with its `$...$` as mathematics.
    pub typeset: Prose,
    /// The paragraphs before the claim: the comments of its exercise, and its definitions and assumptions.
    pub preamble: Vec<Prose>,
    pub headline: Headline,
    /// A worksheet has none, and nor has an exercise without a question.
    pub verdict: Option<Verdict>,
    /// Errors as a terminal shows them, to be set in a fixed width; often empty.
    pub diagnostics: String,
    pub objections: Vec<Objection>,
    pub working: Derivation,
    pub picture: Option<Picture>,
}

/// A false link or a gap in a written proof, or words that are not read.
pub(crate) struct Objection {
    pub title: Prose,
    pub lines: Vec<Quotation>,
    pub explanation: Derivation,
}

/// What the problems that start on each line of a file are called.
pub(super) type Numbers = BTreeMap<usize, Vec<String>>;

impl Handout {
    pub fn new(detail: Detail, is_fragment: bool) -> Self {
        Self { sheets: Vec::new(), summary: Summary::default(), detail, is_fragment, is_worksheet: false }
    }

    pub fn title(&self) -> &str {
        match &self.sheets[..] {
            [Sheet { title: Some(title), .. }] => title,
            _ if self.is_worksheet => "Exercises",
            _ => "Solutions",
        }
    }

    /// Only where there are several sheets does one without a title go by its file.
    pub fn heading<'a>(&'a self, sheet: &'a Sheet) -> &'a str {
        if self.sheets.len() == 1 { self.title() } else { sheet.title.as_ref().unwrap_or(&sheet.stem) }
    }

    pub fn typeset_heading(&self, sheet: &Sheet) -> Prose {
        sheet.typeset.clone().unwrap_or_else(|| prose![self.heading(sheet)])
    }

    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        let items = self.sheets.iter().flat_map(|sheet| &sheet.items);
        items.filter_map(|item| if let Item::Problem(problem) = item { Some(&**problem) } else { None })
    }

    /// Adds a file, with a finding for each of its statements.
    pub fn add(&mut self, file: &str, source: &Source, findings: &[Finding]) {
        let problem = &source.problem;
        let (items, title) = (layout::items(self, file, source, findings), problem.title.as_deref().map(printable));
        let stem = printable(&Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
        findings.iter().filter(|_| !self.is_worksheet).for_each(|finding| self.summary.count(finding));
        let typeset = title.as_deref().map(|title| super::notation::comment(title, problem));
        self.sheets.push(Sheet { title, typeset, stem, items });
    }

    /// Whether the statement is set as a problem. A worksheet leaves its errors to the terminal.
    pub(super) fn shows(&self, finding: &Finding) -> bool {
        finding.is_result() && !(self.is_worksheet && finding.verdict() == Verdict::Error)
    }
}

impl Problem {
    /// The heading with the verdict.
    pub fn caption(&self) -> Prose {
        prose![self.typeset.clone(), self.verdict.map(|verdict| format!(": {verdict}")).unwrap_or_default()]
    }

    pub(super) fn new(rows: &[Finding], diagnostics: String, cite: &dyn Fn(usize) -> String) -> Self {
        let first = &rows[0];
        let verdict = rows.iter().map(Finding::verdict).fold(Verdict::Proved, Verdict::graver);
        let (headline, working) = match &first.row {
            Some(row) => (Headline::of_table(row, first), vec![table(row, rows)]),
            None => (Headline::of(first), working(first, cite)),
        };
        let objections = first.remarks().into_iter().map(|Remark { title, lines, explanation }| Objection {
            title,
            lines: lines.iter().map(cleaned).collect(),
            explanation,
        });
        let picture = first.settlement().and_then(|settled| settled.picture.clone());
        Self {
            headline,
            verdict: Some(verdict),
            diagnostics,
            objections: objections.collect(),
            working,
            picture,
            ..Self::default()
        }
    }
}

fn cleaned(Quotation { line, before, marked, after }: &Quotation) -> Quotation {
    let [before, marked, after] = [before, marked, after].map(|text| printable(&text.replace('\t', "    ")));
    Quotation { line: *line, before, marked, after }
}

fn working(finding: &Finding, cite: &dyn Fn(usize) -> String) -> Derivation {
    let mut blocks = match &finding.conclusion {
        Conclusion::Settled(settlement) => settlement.derivation.clone(),
        Conclusion::Unknown(message) => vec![Block::Paragraph(prose![format!("Not settled: {message}.")])],
        Conclusion::Defined | Conclusion::Faulted(_) | Conclusion::Error(_) | Conclusion::Skipped(_) => Vec::new(),
    };
    for (claim, range) in finding.corrections() {
        blocks.push(Block::Paragraph(prose!["This is true, and proved: ", super::headline::stated(claim, range), "."]));
    }
    for block in &mut blocks {
        block.for_inlines(&mut |inline| {
            if let Inline::Cite(Citation::Line(line)) = inline {
                *inline = Inline::Text(cite(*line));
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
