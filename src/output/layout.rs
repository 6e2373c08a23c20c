//! The order of a sheet: what each problem is called, and which comments and definitions go with it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use itertools::Itertools;

use super::handout::{Handout, Item, Numbers, Problem};
use super::headline::Headline;
use super::notation::{Notation, comment, with_dots};
use super::text::Detail;
use super::{diagnostic, givens, printable, wording};
use crate::engine::{Assertion, Finding};
use crate::language::Source;
use crate::logic::{self, Divider, Division, Exercise, Span};
use crate::solver::working::{Prose, prose};

/// The items of the next sheet of `handout`.
pub(super) fn items(handout: &Handout, file: &str, source: &Source, findings: &[Finding]) -> Vec<Item> {
    let (problem, written, source) = (&source.problem, &source.written, source.text());
    let needs = givens::needs(problem);
    let statements = findings.chunk_by(|_, next| next.row.as_ref().is_some_and(|row| row.place > 0)).collect_vec();
    let asking = statements.iter().map(|rows| &rows[0]).filter(|first| handout.shows(first));
    let mut layout = Layout {
        handout,
        file,
        source,
        written,
        problem,
        notation: Notation::new(&problem.subscripted),
        used: findings.iter().zip(&needs).filter(|x| handout.shows(x.0)).flat_map(|x| x.1).copied().collect(),
        parts: asking.filter_map(|first| Some(first.exercise.as_ref()?.span.start)).counts(),
        count: handout.problems().count(),
        numbered: handout.problems().filter(|problem| problem.heading.starts_with("Problem")).count(),
        items: Vec::new(),
        numbers: Numbers::new(),
        end: 0,
        exercise: None,
        waiting: Vec::new(),
        unused: Vec::new(),
        in_view: BTreeSet::new(),
    };
    let (mut dividers, mut place) = (problem.dividers.iter().peekable(), 0);
    // The rows of a table come from one statement.
    for rows in statements {
        dividers.peeking_take_while(|x| x.span.start <= rows[0].span.start).for_each(|x| layout.divider(x));
        layout.statement(place, rows, needs.get(place).unwrap_or(&BTreeSet::new()));
        place += rows.len();
    }
    // What follows the last finding of unfinished work belongs to the statements that are still to come.
    if findings.len() >= problem.statements.len() {
        dividers.for_each(|divider| layout.divider(divider));
        layout.pass(Span { start: source.len(), end: source.len() });
    }
    layout.set_unused();
    layout.items
}

/// One pass down a file, which gathers its items.
struct Layout<'a> {
    handout: &'a Handout,
    file: &'a str,
    source: &'a str,
    /// What the user wrote, of which `source` may be a transcript.
    written: &'a str,
    problem: &'a logic::Problem,
    notation: Notation,
    /// The places of the definitions that some problem needs.
    used: BTreeSet<usize>,
    /// How many problems each exercise has, by where it starts.
    parts: HashMap<usize, usize>,
    /// The problems so far, and those of them that are in no exercise.
    count: usize,
    numbered: usize,
    items: Vec<Item>,
    numbers: Numbers,
    /// How far the source has been read.
    end: usize,
    /// The open exercise, and how many of its problems have been set.
    exercise: Option<(Arc<Exercise>, usize)>,
    /// Paragraphs of the open exercise, which must follow the heading of its next problem.
    waiting: Vec<Prose>,
    unused: Vec<usize>,
    /// The definitions of the last problem, which need not be set again.
    in_view: BTreeSet<usize>,
}

impl Layout<'_> {
    /// Sets the comments before `span`. They may tell an answer, so a worksheet has none.
    fn pass(&mut self, span: Span) {
        let gap = self.source.get(self.end..span.start).filter(|_| !self.handout.is_worksheet).unwrap_or_default();
        self.end = self.end.max(span.end);
        let lines =
            gap.lines().map(|line| line.split_once('#').map_or("", |(_, text)| text.trim_start_matches('#').trim()));
        for paragraph in lines.collect_vec().split(|line| line.is_empty()).filter(|lines| !lines.is_empty()) {
            self.set_unused();
            self.paragraph(comment(&paragraph.join(" ").replace('\t', " "), self.problem), Item::Comment);
        }
    }

    fn paragraph(&mut self, words: Prose, item: fn(Prose) -> Item) {
        match self.exercise {
            _ if words.0.is_empty() => {}
            Some(_) => self.waiting.push(words),
            None => self.items.push(item(words)),
        }
    }

    fn dressed(&self, place: usize, words: Prose) -> Prose {
        let elisions = self.problem.statements.get(place).map_or(&[][..], |statement| &statement.elisions);
        self.notation.prose(with_dots(words, elisions))
    }

    fn definitions(&self, places: &[usize]) -> Prose {
        wording::definitions(self.problem, places, &|place, words| self.dressed(place, words))
    }

    fn set_unused(&mut self) {
        let places = std::mem::take(&mut self.unused);
        self.paragraph(self.definitions(&places), Item::Definitions);
    }

    fn divider(&mut self, Divider { span, kind }: &Divider) {
        self.pass(*span);
        self.set_unused();
        // The rules of a game take a paragraph, so a sheet on one game does not repeat them for each exercise.
        let only = self.problem.games.values().exactly_one().ok().map(|game| game.statement);
        self.in_view.retain(|&place| Some(place) == only);
        match kind {
            Division::Title(_) => {}
            Division::Opening(exercise) => self.exercise = Some((exercise.clone(), 0)),
            Division::Closing => {
                let preamble = std::mem::take(&mut self.waiting);
                if let Some((exercise, 0)) = self.exercise.take() {
                    self.count += 1;
                    let (number, name, heading) =
                        (self.count, printable(&exercise.name), printable(&exercise.to_string()));
                    let typeset = comment(&heading, self.problem);
                    self.items.push(Item::Problem(
                        Problem { number, name, heading, typeset, preamble, ..Problem::default() }.into(),
                    ));
                } else {
                    self.items.extend(preamble.into_iter().map(Item::Comment));
                }
            }
        }
    }

    fn statement(&mut self, place: usize, rows: &[Finding], needs: &BTreeSet<usize>) {
        let first = &rows[0];
        self.pass(first.span);
        if !self.handout.shows(first) {
            // A definition that no question needs may belong to an answer.
            let is_set_here =
                !self.handout.is_worksheet && !self.used.contains(&place) && first.span.start < first.span.end;
            return self.unused.extend(is_set_here.then_some(place));
        }
        self.set_unused();
        let mut problem = match self.handout.is_worksheet {
            true => {
                let claim = wording::question(self.problem, place, first).unwrap_or_default();
                Problem { headline: Headline { claim, ..Headline::default() }, ..Problem::default() }
            }
            false => self.solution(place, rows),
        };
        if first.skip().is_some() && first.content.is_none() {
            problem.headline.claim = comment(&printable(first.statement()), self.problem);
        }
        let Headline { claim, range, .. } = &mut problem.headline;
        [claim, range].into_iter().for_each(|words| *words = self.dressed(place, std::mem::take(words)));
        // An assumption is part of the theorem, so it is said every time.
        let is_assumed =
            |place: &usize| matches!(self.problem.statements[*place].content, Ok(logic::Content::Assume { .. }));
        let new = needs.iter().copied().filter(|place| !self.in_view.contains(place) || is_assumed(place));
        let definitions = self.definitions(&new.collect_vec());
        problem.preamble = self.waiting.drain(..).chain([definitions]).filter(|words| !words.0.is_empty()).collect();
        if self.exercise.is_none() {
            self.in_view.clear();
        }
        self.in_view.extend(needs);
        self.name(&mut problem, first.line());
        self.items.push(Item::Problem(problem.into()));
    }

    fn solution(&self, place: usize, rows: &[Finding]) -> Problem {
        let diagnostics = rows.iter().map(|row| diagnostic::all(self.file, self.written, row)).collect();
        // Within an exercise, its other parts go by their numbers alone.
        let own = self.exercise.as_ref().map(|(exercise, _)| printable(&exercise.called()) + ", ");
        let cite = |line| match self.numbers.get(&line).map(Vec::as_slice) {
            Some([name]) => own.as_ref().and_then(|own| name.strip_prefix(own)).unwrap_or(name).to_owned(),
            _ => format!("line {line}"),
        };
        let mut problem = Problem::new(rows, diagnostics, &cite);
        if self.handout.detail == Detail::Quiet && rows[0].row.is_none() {
            problem.working.clear();
            problem.picture = None;
        }
        // The headline writes out some sums in its own way.
        let has_dots = self.problem.statements.get(place).is_some_and(|statement| !statement.elisions.is_empty());
        if let (true, None, Assertion::ClosedForm { term, form, .. }) = (has_dots, &rows[0].row, rows[0].assertion()) {
            problem.headline.claim = prose![term, " = ", form];
        }
        self.notation.working(&mut problem.working);
        problem.objections.iter_mut().for_each(|objection| self.notation.working(&mut objection.explanation));
        problem
    }

    fn name(&mut self, problem: &mut Problem, line: usize) {
        self.count += 1;
        let (called, name, title) = match &mut self.exercise {
            Some((exercise, part)) => {
                *part += 1;
                let is_whole = self.parts.get(&exercise.span.start).is_none_or(|&parts| parts == 1);
                let part = if is_whole { String::new() } else { format!(", part {part}") };
                let called = printable(&(exercise.called() + &part));
                (called.clone(), called.trim_start_matches("Exercise ").to_owned(), exercise.title.as_deref())
            }
            None => {
                self.numbered += 1;
                (format!("Problem {}", self.numbered), self.numbered.to_string(), None)
            }
        };
        // A later proof may cite the label, so a title does not hide it.
        let title = title.into_iter().chain(problem.headline.label.as_deref()).map(printable).join("; ");
        let title = (!title.is_empty()).then(|| format!(" ({title})"));
        problem.heading = format!("{called}{}", title.unwrap_or_default());
        self.numbers.entry(line).or_default().push(called);
        problem.typeset = comment(&problem.heading, self.problem);
        (problem.number, problem.name) = (self.count, name);
    }
}
