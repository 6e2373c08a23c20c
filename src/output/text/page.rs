//! Lays out prose, formulas and blocks of working in columns of plain text.

use std::fmt::Display;

use itertools::Itertools;

use super::{Detail, GAP, WIDTH};
use crate::logic::{Formula, Term};
use crate::output::cases::{Case, cases};
use crate::output::{elide, printable};
use crate::solver::working::{Block, Inline, Link, Prose, Section, prose};

/// A title this short shares its line with the start of its section.
const LONGEST_RUN_IN_TITLE: usize = 12;
/// How many rows are kept at each end of a long table.
const TABLE_END: usize = 12;

pub(super) struct Page {
    pub text: String,
    pub detail: Detail,
    /// Whether anything has been shortened.
    pub elided: bool,
}

impl Page {
    pub fn new(detail: Detail) -> Self {
        Self { text: String::new(), detail, elided: false }
    }

    pub fn line(&mut self, indent: usize, line: &str) {
        self.text.extend([&" ".repeat(indent), line.trim_end(), "\n"]);
    }

    pub fn blank(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Long numerals are all that is cut from text.
    pub fn formula(&mut self, formula: &impl ToString) -> String {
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

    pub fn unwrapped(&mut self, prose: &Prose) -> String {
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
    pub fn statement(&mut self, indent: usize, prose: &Prose, after: &str) {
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
    pub fn paragraph(&mut self, indent: usize, lead: &str, prose: &Prose) {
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
    pub fn blocks(&mut self, indent: usize, blocks: &[Block]) {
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
    pub fn block(&mut self, indent: usize, display: usize, block: &Block) {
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
