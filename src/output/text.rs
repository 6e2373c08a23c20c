//! Plain text for a terminal: the answer first, then the working.

use std::fmt::Display;
use std::sync::Arc;

use itertools::Itertools;

use super::cases::{Case, cases};
use super::handout::{Handout, Item};
use super::headline::{Headline, sources};
use super::summary::Summary;
use super::{colour, elide, printable, sketch};
use crate::engine::{Assertion, Audit, Conclusion, Finding, Quotation, Remark, Ruling};
use crate::logic::{Content, Exercise, Formula, Row, Term};
use crate::solver::working::{Block, Inline, Link, Prose, Section, prose};

/// Prose is wrapped to this many columns; a formula is never broken.
const WIDTH: usize = 100;
const GAP: &str = "    ";
/// A title this short shares its line with the start of its section.
const LONGEST_RUN_IN_TITLE: usize = 12;
/// How many rows are kept at each end of a long table.
const TABLE_END: usize = 12;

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

struct Page {
    text: String,
    detail: Detail,
    /// Whether anything has been shortened.
    elided: bool,
}

impl Page {
    fn new(detail: Detail) -> Self {
        Self { text: String::new(), detail, elided: false }
    }

    fn line(&mut self, indent: usize, line: &str) {
        self.text.extend([&" ".repeat(indent), line.trim_end(), "\n"]);
    }

    fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Long numerals are all that is cut from text.
    fn formula(&mut self, formula: &impl ToString) -> String {
        let full = formula.to_string();
        if !self.shortens(&full) {
            return full;
        }
        let short = elide::with_short_numerals(&full);
        self.elided |= short != full;
        short
    }

    fn shortens(&self, formula: &impl Display) -> bool {
        self.detail != Detail::Verbose && elide::is_long(formula)
    }

    fn term(&mut self, term: &Term) -> String {
        self.mathematics(term, elide::with_dots)
    }

    fn mathematics<T: Display + PartialEq>(&mut self, full: &T, with_dots: fn(&T) -> T) -> String {
        if !self.shortens(full) {
            return full.to_string();
        }
        let cut = with_dots(full);
        self.elided |= cut != *full;
        self.formula(&cut)
    }

    fn inline(&mut self, inline: &Inline) -> String {
        match inline {
            Inline::Text(text) => printable(text),
            Inline::Term(term) => self.term(term),
            Inline::Formula(formula) => self.mathematics(formula, |full| full.map_terms(&mut elide::with_dots)),
            Inline::Line(line) => self.inline(&Inline::Formula(line.formula().clone())),
            Inline::Cite(cited) => printable(&cited.to_string()),
            Inline::Code(code) => self.formula(&printable(code)),
        }
    }

    fn unwrapped(&mut self, prose: &Prose) -> String {
        prose.0.iter().map(|inline| self.inline(inline)).collect()
    }

    /// The term after `lead` and before `after`. A piecewise one has a line for each case.
    fn piecewise(&mut self, indent: usize, lead: &str, term: &Term, after: &str) {
        if !matches!(term, Term::If(_)) {
            let term = self.term(term);
            return self.line(indent, &format!("{lead}{term}{GAP}{after}"));
        }
        let row = |Case { value, words, condition }| {
            (self.term(value), self.unwrapped(&prose![words, condition.map(Prose::from).unwrap_or_default()]))
        };
        let (values, conditions): (Vec<_>, Vec<_>) = cases(term).into_iter().map(row).unzip();
        let [left, right] =
            [&values, &conditions].map(|cells| cells.iter().map(String::len).max().unwrap_or(0).min(WIDTH));
        let hang = " ".repeat(lead.chars().count());
        for (place, (value, condition)) in values.iter().zip(&conditions).enumerate() {
            let (lead, after) = if place == 0 { (lead, after) } else { (&*hang, "") };
            self.line(indent, &format!("{lead}{{ {value:left$}   {condition:right$}{GAP}{after}"));
        }
    }

    /// Prose on a line of its own, and on more if it ends in cases.
    fn statement(&mut self, indent: usize, prose: &Prose, after: &str) {
        let ending = match prose.0.split_last() {
            _ if self.detail == Detail::Quiet => None,
            Some((Inline::Term(term @ Term::If(_)), start)) => Some((Prose(start.to_vec()), term)),
            Some((Inline::Formula(Formula::Compare(left, relation, term @ Term::If(_))), start)) => {
                Some((prose![Prose(start.to_vec()), left, format!(" {} ", relation.symbol())], term))
            }
            _ => None,
        };
        let start = self.unwrapped(ending.as_ref().map_or(prose, |(start, _)| start));
        match ending {
            Some((_, term)) => self.piecewise(indent, &start, term, after),
            None => self.line(indent, &[&*start, after].iter().filter(|part| !part.is_empty()).join(GAP)),
        }
    }

    /// Wraps the prose after `lead`, with later lines hanging beneath its start.
    fn paragraph(&mut self, indent: usize, lead: &str, prose: &Prose) {
        let mut words = vec![String::new()];
        for inline in &prose.0 {
            let text = self.inline(inline);
            let mut pieces = text.split(|c| c == ' ' && matches!(inline, Inline::Text(_)));
            words.last_mut().into_iter().zip(pieces.next()).for_each(|(word, rest)| word.push_str(rest));
            words.extend(pieces.map(str::to_owned));
        }
        let (mut line, hang) = (lead.to_owned(), " ".repeat(lead.chars().count()));
        // Mathematics may be spelt out in the text too, and is not broken at a sign.
        let is_sign = |word: Option<&str>| matches!(word, Some("+" | "-" | "="));
        let words = words.into_iter().coalesce(|left, right| {
            let joined = is_sign(left.rsplit(' ').next()) || is_sign(Some(&right));
            // Nor is a position broken at a comma, or a list before its dots.
            let is_open = left.ends_with(',') && left.starts_with('(') && !left.contains([')', '=']);
            let joined = joined || is_open || right.starts_with("...");
            if joined { Ok(format!("{left} {right}")) } else { Err((left, right)) }
        });
        for word in words {
            if line.len() > lead.len() && indent + line.chars().count() + word.chars().count() > WIDTH {
                self.line(indent, &std::mem::replace(&mut line, hang.clone()));
            }
            line.extend([&word, " "]);
        }
        self.line(indent, &line);
    }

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

    /// The blocks that this much detail shows.
    fn shown<'a>(&self, blocks: &'a [Block]) -> Vec<&'a Block> {
        let unfold = |block: &'a Block| match block {
            Block::Routine(inner) if self.detail == Detail::Verbose => self.shown(inner),
            Block::Routine(_) => Vec::new(),
            _ => vec![block],
        };
        blocks.iter().flat_map(unfold).collect()
    }

    /// The outermost blocks, with space around each list of steps and each run of sections.
    fn blocks(&mut self, indent: usize, blocks: &[Block]) {
        let mut previous = None;
        for block in self.shown(blocks) {
            match (previous.replace(block), block) {
                (Some(Block::Section(_)), Block::Section(_)) => {}
                (Some(Block::Steps(_) | Block::Section(_)), _) | (_, Block::Steps(_) | Block::Section(_)) => {
                    self.blank()
                }
                _ => {}
            }
            self.block(indent, indent + 2, block);
        }
    }

    /// Prose starts at `indent`, and displayed mathematics at `display`.
    fn block(&mut self, indent: usize, display: usize, block: &Block) {
        match block {
            Block::Paragraph(prose) => self.paragraph(indent, "", prose),
            Block::Line(line) => self.block(indent, display, &Block::Aim(line.formula().clone())),
            Block::Aim(formula) => self.statement(display, &formula.into(), ""),
            Block::Chain { first, links } => self.chain(display, "", first, links),
            Block::Steps(steps) => {
                for (step, number) in steps.iter().zip(1..) {
                    let lead = format!("{number}. ");
                    self.paragraph(indent, &lead, &step.title);
                    let indent = indent + lead.len();
                    self.shown(&step.body).into_iter().for_each(|block| self.block(indent, indent + 2, block));
                }
            }
            Block::Section(section) => self.section(indent, section),
            Block::Table { header, rows } => self.table(display, header, rows),
            Block::Routine(inner) => self.shown(inner).into_iter().for_each(|block| self.block(indent, display, block)),
        }
    }

    fn section(&mut self, indent: usize, Section { title, body }: &Section) {
        let lead = self.unwrapped(title) + "  ";
        let mut blocks = self.shown(body).into_iter().peekable();
        let runs_in = |block: &&Block| {
            matches!(block, Block::Paragraph(_) | Block::Line(_) | Block::Aim(_) | Block::Chain { .. })
        };
        let opening = blocks.next_if(|block| lead.len() <= LONGEST_RUN_IN_TITLE + 2 && runs_in(block));
        let inner = indent + if opening.is_some() { lead.len() } else { 2 };
        match opening {
            Some(Block::Paragraph(prose)) => self.paragraph(indent, &lead, prose),
            Some(Block::Line(line)) => self.paragraph(indent, &lead, &line.into()),
            Some(Block::Aim(formula)) => self.paragraph(indent, &lead, &formula.into()),
            Some(Block::Chain { first, links }) => self.chain(indent, &lead, first, links),
            _ => self.paragraph(indent, "", title),
        }
        blocks.for_each(|block| self.block(inner, inner + 2, block));
    }

    /// Relations line up after the first term, or beneath it where it is long.
    fn chain(&mut self, indent: usize, lead: &str, first: &Term, links: &[Link]) {
        let mut left = format!("{lead}{}", self.term(first));
        if links.is_empty() || (links.len() > 1 && left.len() > WIDTH / 2) {
            self.line(indent, &std::mem::replace(&mut left, " ".repeat(lead.len() + 1)));
        }
        for Link { relation, term, reason } in links {
            let reason = self.unwrapped(reason);
            self.piecewise(indent, &format!("{left} {} ", relation.symbol()), term, &reason);
            left = " ".repeat(left.chars().count());
        }
    }

    fn table(&mut self, indent: usize, header: &[Prose], rows: &[Vec<Prose>]) {
        let gap = [prose!["..."]];
        let mut rows = rows.iter().map(Vec::as_slice).collect_vec();
        if self.detail != Detail::Verbose && rows.len() > 2 * TABLE_END + 1 {
            rows.splice(TABLE_END..rows.len() - TABLE_END, [&gap[..]]);
            self.elided = true;
        }
        let rows = (!header.is_empty()).then_some(header).into_iter().chain(rows);
        let cells = rows.map(|row| row.iter().map(|cell| self.unwrapped(cell)).collect_vec()).collect_vec();
        let columns = cells.iter().map(Vec::len).max().unwrap_or(0);
        let widest = |column| cells.iter().filter_map(|row| row.get(column)).map(|c: &String| c.chars().count()).max();
        let widths = (0..columns).map(|column| widest(column).unwrap_or(0).min(WIDTH)).collect_vec();
        for row in &cells {
            self.line(indent, &row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}")).join("   "));
        }
    }
}
