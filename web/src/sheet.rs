//! The work on the editor's text, and the check of a certificate.

use std::ops::Range;

use gnomon::{Findings, Options, Syntax};
use serde::{Deserialize, Serialize};

#[derive(Deserialize)]
#[serde(remote = "Syntax", rename_all = "lowercase")]
enum SyntaxName {
    Gnomon,
    Latex,
    Markdown,
}

#[derive(Deserialize)]
pub struct Text {
    name: String,
    source: String,
    #[serde(with = "SyntaxName")]
    syntax: Syntax,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Html,
    Latex,
    WorksheetHtml,
    WorksheetLatex,
    Certificate,
    Lean,
}

/// In UTF-16 units, as the editor counts.
#[derive(Serialize)]
struct Span {
    from: usize,
    to: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Found {
    verdict: String,
    span: Span,
    is_row: bool,
    faults: Vec<Span>,
    message: Option<String>,
    help: Vec<String>,
    suggestions: Vec<String>,
}

pub struct Sheet {
    text: Text,
    findings: Findings,
}

impl Sheet {
    pub fn new(text: Text, mut options: Options) -> Self {
        options.syntax = text.syntax;
        Self { findings: gnomon::findings(&text.source, &options), text }
    }

    pub fn advance(&mut self) -> Option<Found> {
        let finding = self.findings.next()?;
        let source = &self.text.source;
        let units = |byte| source[..source.floor_char_boundary(byte)].encode_utf16().count();
        let span = |bytes: Range<usize>| Span { from: units(bytes.start), to: units(bytes.end) };
        Some(Found {
            verdict: finding.verdict().to_string(),
            span: span(finding.span()),
            is_row: finding.row().is_some(),
            faults: finding.faults().into_iter().map(span).collect(),
            message: finding.message().map(str::to_owned),
            help: finding.help().to_vec(),
            suggestions: finding.suggestions(),
        })
    }

    pub fn write(&self, format: Format) -> String {
        let (report, name) = (self.findings.so_far(), &self.text.name);
        match format {
            Format::Html => report.to_html(name),
            Format::Latex => report.to_latex(name),
            Format::WorksheetHtml => report.worksheet().to_html(name),
            Format::WorksheetLatex => report.worksheet().to_latex(name),
            Format::Certificate => report.certificate(),
            Format::Lean => report.to_lean(name),
        }
    }
}

#[derive(Serialize)]
pub struct Audit {
    accepted: usize,
    unsettled: usize,
    rejected: usize,
    text: String,
}

pub fn check(certificate: &str) -> Result<Audit, gnomon::Error> {
    let audit = gnomon::check(certificate)?;
    Ok(Audit {
        accepted: audit.accepted().count(),
        unsettled: audit.unsettled().count(),
        rejected: audit.rejections().count(),
        text: audit.to_text(),
    })
}
