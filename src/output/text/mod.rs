//! Plain text for a terminal: the answer first, then the working.

mod page;

use std::sync::Arc;

use itertools::Itertools;

use self::page::Page;
use super::handout::{Handout, Item};
use super::headline::{Headline, sources};
use super::summary::Summary;
use super::{colour, printable, sketch};
use crate::engine::{Assertion, Audit, Conclusion, Finding, Quotation, Remark, Ruling};
use crate::logic::{Content, Exercise, Row};
use crate::solver::working::{Inline, Prose, prose};

/// Prose is wrapped to this many columns; a formula is never broken.
const WIDTH: usize = 100;
const GAP: &str = "    ";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Detail {
    /// One line a statement.
    Quiet,
    /// Routine working is left out, and long lines are shortened.
    Normal,
    Verbose,
}

/// Prints findings one after another, with a blank line wherever one of two neighbours is long.
#[derive(Default)]
pub(crate) struct Spacing {
    /// Whether the last thing printed was long; `None` at the start of a file.
    after_long: Option<bool>,
    /// The exercise of the last statement.
    exercise: Option<Arc<Exercise>>,
    pub summary: Summary,
    pub has_colour: bool,
}

impl Spacing {
    pub fn heading(&mut self, file: &str) -> String {
        self.exercise = None;
        format!("{}==> {file} <==\n", if self.after_long.take().is_some() { "\n" } else { "" })
    }

    pub fn ending(&self) -> String {
        self.summary.line().map(|line| format!("\n{line}\n")).unwrap_or_default()
    }

    pub fn next(&mut self, next: &Finding, detail: Detail) -> String {
        let last = std::mem::replace(&mut self.exercise, next.exercise.clone());
        if detail == Detail::Quiet {
            let text = self.spaced(next, detail);
            let name = next.exercise().filter(|_| next.is_result()).map(|name| format!("{}{GAP}", printable(name)));
            let (gap, line) = text.split_at(usize::from(text.starts_with('\n')));
            return format!("{gap}{}{line}", name.unwrap_or_default());
        }
        let mut text = String::new();
        let exercise = next.exercise.as_ref().filter(|_| last != next.exercise).map(ToString::to_string);
        for (heading, rule) in [(next.title.as_deref(), "="), (exercise.as_deref(), "-")] {
            if let Some(heading) = heading {
                text.extend(self.after_long.replace(true).map(|_| "\n"));
                text += &underlined(&printable(heading), rule);
            }
        }
        if last.is_some() && next.exercise.is_none() {
            self.after_long = Some(true);
        }
        text + &self.spaced(next, detail)
    }

    fn spaced(&mut self, next: &Finding, detail: Detail) -> String {
        self.summary.count(next);
        let verdict = if self.has_colour { colour::verdict(next.verdict()) } else { next.verdict().to_string() };
        let text = finding(next, &verdict, detail);
        if detail == Detail::Normal && next.row.as_ref().is_some_and(|row| row.place > 0) {
            return text;
        }
        // An error's diagnostic follows in its place.
        let is_long = text.lines().count() > 1 || (text.is_empty() && next.is_result());
        if text.is_empty() && !is_long {
            return text;
        }
        let gap = self.after_long.replace(is_long).is_some_and(|was_long| was_long || is_long);
        if gap { format!("\n{text}") } else { text }
    }
}

fn underlined(heading: &str, rule: &str) -> String {
    format!("{heading}\n{}\n", rule.repeat(heading.chars().count().min(WIDTH)))
}

/// The text of a finding. An error has none, except when quiet: it is shown as a diagnostic.
fn finding(finding: &Finding, verdict: &str, detail: Detail) -> String {
    let mut page = Page::new(detail);
    if let (Some(row), Detail::Normal) = (&finding.row, detail) {
        page.row(row, finding);
        return page.text;
    }
    match (&finding.conclusion, detail) {
        (Conclusion::Error(fault), Detail::Quiet) => {
            page.line(0, &format!("line {}: {}{GAP}error", finding.line, printable(&fault.message)));
        }
        (Conclusion::Skipped(skip), Detail::Quiet) => {
            page.line(0, &format!("{}{GAP}{verdict}", printable(&format!("l{}: {}", &skip.place()[1..], skip.reason))));
        }
        (Conclusion::Skipped(_), _) => {
            page.paragraph(0, "", &prose![finding.statement()]);
            page.text.pop();
            page.line(0, &format!("{}{verdict}", if finding.statement().is_empty() { "" } else { GAP }));
            page.body(finding);
        }
        (Conclusion::Error(_), _) | (Conclusion::Defined, Detail::Quiet) => {}
        (Conclusion::Defined, _) => page.definition(finding),
        (_, Detail::Quiet) => page.headline(finding, verdict),
        _ => {
            page.headline(finding, verdict);
            page.body(finding);
        }
    }
    page.text
}

/// Each theorem that the kernel accepted, each that it did not, and a count.
pub(crate) fn audit(audit: &Audit, detail: Detail) -> String {
    let mut page = Page::new(detail);
    for ruling in &audit.rulings {
        match ruling {
            Ruling::Stands(finding) if !finding.is_result() => page.definition(finding),
            Ruling::Stands(finding) if finding.settlement().is_some() => {
                page.headline(finding, &finding.verdict().to_string());
                for (name, term) in finding.example() {
                    let index = if audit.parameters.contains(&*name) { "" } else { "(n)" };
                    page.paragraph(2, "", &prose!["Take ", Inline::Code(format!("{name}{index} = {term}")), "."]);
                }
                if let Some(point) = finding.counterexample().filter(|point| !point.is_empty()) {
                    let values = point.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
                    page.paragraph(2, "", &prose![format!("It fails at {values}.")]);
                }
                page.footnotes(finding);
                sources(finding).iter().for_each(|sentence| page.paragraph(2, "", sentence));
            }
            Ruling::Stands(finding) => {
                page.headline(finding, "not settled");
                page.remark(finding.line, finding.message().unwrap_or_default());
            }
            Ruling::Rejected(finding, reason) => {
                page.headline(finding, "rejected");
                page.remark(finding.line, reason);
            }
            Ruling::Stray(reason) => page.line(0, &format!("{reason}{GAP}rejected")),
        }
    }
    let (accepted, rejected) = (audit.accepted().count(), audit.rejections().count());
    page.blank();
    page.line(0, &format!("{accepted} accepted, {rejected} rejected, {} not settled", audit.unsettled().count()));
    crate::logic::with_names_redefined(page.text)
}

/// The questions of a worksheet.
pub(crate) fn worksheet(handout: &Handout) -> String {
    let mut page = Page::new(Detail::Verbose);
    for sheet in &handout.sheets {
        page.blank();
        page.text += &underlined(handout.heading(sheet), "=");
        for item in &sheet.items {
            let Item::Problem(problem) = item else { continue };
            page.blank();
            page.line(0, &problem.heading);
            let paragraphs = problem.preamble.iter().chain([&problem.headline.claim]);
            paragraphs.filter(|words| !words.0.is_empty()).for_each(|words| page.paragraph(2, "", words));
        }
    }
    page.text
}

/// Prose on its own, wrapped.
pub(crate) fn paragraph(prose: &Prose) -> String {
    let mut page = Page::new(Detail::Verbose);
    page.paragraph(0, "", prose);
    page.text
}

impl Page {
    fn remark(&mut self, line: usize, remark: &str) {
        self.paragraph(2, "", &prose![format!("Line {line}: {remark}.")]);
    }

    /// The rules of a game keep a line each.
    fn definition(&mut self, finding: &Finding) {
        match finding.content {
            Some(Content::Game(_)) => finding.statement().lines().for_each(|line| self.line(0, &printable(line))),
            _ => self.headline(finding, ""),
        }
    }

    fn headline(&mut self, finding: &Finding, verdict: &str) {
        let Headline { label, mut claim, range, given } = Headline::of(finding);
        // The value is all that was asked for, so it is never shortened.
        if let Assertion::Value { term, value } = finding.assertion() {
            claim = prose![term, format!(" = {value}")];
        }
        let label = label.map(|label| format!("{label}: ")).unwrap_or_default();
        let after = [&*self.unwrapped(&range), verdict].iter().filter(|part| !part.is_empty()).join(GAP);
        self.statement(0, &prose![label, claim], &after);
        if let Some(given) = given {
            self.paragraph(2, "Given: ", &given);
        }
    }

    /// A row of a `table` statement, after the heading if it is the first. Its working is left out.
    fn row(&mut self, row: &Row, finding: &Finding) {
        let table = &row.table;
        let columns = |cells: Vec<String>, verdict: &str| {
            let widest = |column: usize| table.points.iter().map(|point| point[column].to_string().len()).max();
            let cells = cells.iter().zip(&table.variables).enumerate().map(|(column, (cell, name))| {
                format!("{cell:>width$}   ", width = widest(column).unwrap_or(0).max(name.len()))
            });
            format!("{}{verdict:7}   ", cells.format(""))
        };
        if row.place == 0 {
            let Headline { claim, range, .. } = Headline::of_table(row, finding);
            let heading = self.unwrapped(&prose![claim, GAP, range]);
            self.line(0, &heading);
            self.blank();
            self.line(
                2,
                &(columns(table.variables.iter().map(ToString::to_string).collect(), "verdict") + "closed form"),
            );
        }
        let lead = columns(row.point().map(|(_, value)| value.to_string()).collect(), &finding.verdict().to_string());
        match (finding.result(), finding.counterexample()) {
            // The formula is all that was asked for, so it is never shortened.
            (Some(formula), _) => self.line(2, &(lead + &formula)),
            (_, Some(point)) => {
                let values = point.iter().map(|(name, value)| format!("{name} = {value}")).join(", ");
                self.line(2, &format!("{lead}undefined{}{values}", if point.is_empty() { "" } else { " at " }));
            }
            _ => self.paragraph(2, &lead, &prose![finding.message().unwrap_or_default()]),
        }
        self.footnotes(finding);
    }

    fn body(&mut self, finding: &Finding) {
        self.blank();
        self.remarks(finding);
        if let Conclusion::Unknown(message) = &finding.conclusion {
            self.paragraph(2, "", &prose![format!("Not settled: {message}.")]);
        }
        if let Some(settlement) = finding.settlement() {
            self.blocks(2, &settlement.derivation);
        }
        self.footnotes(finding);
        if let Some(picture) = finding.settlement().and_then(|settled| settled.picture.as_ref())
            && (self.detail == Detail::Verbose || !matches!(picture, crate::engine::picture::Picture::Approach(_)))
        {
            self.blank();
            for line in sketch::lines(picture) {
                let line = self.formula(&line);
                self.line(4, &line);
            }
        }
        if self.elided {
            self.blank();
            self.line(2, "Long lines are shortened; --verbose prints them in full.");
        }
        self.text.truncate(self.text.trim_end().len() + 1);
    }

    /// Each with its place underlined.
    fn remarks(&mut self, finding: &Finding) {
        for Remark { title, lines: quotations, explanation } in finding.remarks() {
            self.blank();
            self.paragraph(2, "", &title);
            let width = quotations.last().map_or(0, |last| last.line.to_string().len());
            for Quotation { line, before, marked, after } in quotations {
                let [before, marked, after] =
                    [before, marked, after].map(|text| self.formula(&printable(&text.replace('\t', "    "))));
                let quotation = Quotation { line: *line, before, marked, after };
                quotation.underlined(width).iter().for_each(|line| self.line(4, line));
            }
            explanation.iter().for_each(|block| self.block(4, 6, block));
        }
        if finding.unread.is_some() {
            self.blank();
        }
    }

    fn footnotes(&mut self, finding: &Finding) {
        for suggestion in finding.suggestions() {
            let suggestion = self.formula(&suggestion);
            self.line(2, &format!("This is true, and proved:   {suggestion}"));
        }
    }
}
