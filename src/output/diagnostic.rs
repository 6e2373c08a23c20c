//! Errors, with the source lines that they point at.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::{printable, printable_lines};
use crate::engine::{Conclusion, Finding};
use crate::logic::{Diagnostic, Span, Statement};

/// The error of a finding; empty if it has none.
pub(crate) fn all(file: &str, source: &str, finding: &Finding) -> String {
    let Conclusion::Error(fault) = &finding.conclusion else { return String::new() };
    render(finding.file.as_deref().unwrap_or(file), source, (finding.origin, finding.line), fault) + "\n"
}

/// The error of a statement that cannot be read.
pub(crate) fn unreadable(file: &str, source: &str, statement: &Statement) -> Option<String> {
    let fault = statement.content.as_ref().err()?;
    Some(render(file, source, (statement.span, statement.line), fault) + "\n")
}

/// `statement` and `line` give the place of the statement that the diagnostic belongs to.
fn render(file: &str, source: &str, (statement, line): (Span, usize), diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(Level::ERROR.primary_title(printable(&diagnostic.message)));
    let spans = || diagnostic.labels.iter().map(|label| label.span);
    if let (Some(first), Some(last)) = (spans().map(|span| span.start).min(), spans().map(|span| span.end).max()) {
        // Only the lines concerned are handed over, so that many errors in a long file stay cheap.
        let start = source[..first.min(statement.start)].rfind('\n').map_or(0, |newline| newline + 1);
        let end = source[last..].find('\n').map_or(source.len(), |newline| last + newline);
        let line = line - source[start..statement.start].matches('\n').count();
        let annotations = diagnostic.labels.iter().enumerate().map(|(place, label)| {
            let kind = if place == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let text = (!label.text.is_empty()).then(|| printable(&label.text));
            kind.span(label.span.start - start..label.span.end - start).label(text)
        });
        let lines = Snippet::source(&source[start..end]).line_start(line).path(printable(file));
        group = group.element(lines.annotations(annotations));
    }
    let group = group.elements(diagnostic.help.iter().map(|help| Level::HELP.message(printable(help))));
    printable_lines(&Renderer::plain().render(&[group]))
}
