//! What the user wrote, with its transcript in the problem language and the way back from one to the other.

mod english;
mod passage;

use std::sync::Arc;

use self::passage::Passage;
use super::parse::{SIZE_LIMIT, parse_cut};
use super::read::{Cut, cuts};
use super::sheets::{Document, Traced, latex, markdown};
use super::{Diagnostic, Divider, Division, Exercise, Problem, Reading, Span, parse};

/// The kind of text that is to be worked.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Syntax {
    /// The problem language, and exercises in English
    #[default]
    Gnomon,
    /// A sheet of exercises in LaTeX
    #[cfg_attr(feature = "cli", value(alias = "tex"))]
    Latex,
    /// A sheet of exercises in Markdown
    #[cfg_attr(feature = "cli", value(alias = "md"))]
    Markdown,
}

/// From the argument of an `\input` to the name and text of its file, or to why it cannot be had.
pub(crate) type Opener<'a> = &'a mut dyn FnMut(&str) -> Result<(String, String), String>;

#[derive(Debug, Default)]
pub(crate) struct Source {
    /// The user's own file, and after it each that it takes in, from a new line.
    pub written: String,
    /// The name of each file that is taken in, and where it starts.
    files: Vec<(Arc<str>, usize)>,
    /// Where each line of `written` starts, once there is a transcript.
    lines: Vec<usize>,
    /// `None` if all is in the problem language already.
    transcript: Option<Traced>,
    passages: Vec<Passage>,
    pub syntax: Syntax,
    /// Its spans are in `text()`, and the lines of its statements are the user's.
    pub problem: Problem,
}

/// A point of the user's files. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Location {
    /// `None` for the user's own file.
    pub file: Option<Arc<str>>,
    pub line: usize,
    pub column: usize,
}

/// What became of the words that a statement was made from. Its diagnostics point into the user's text.
pub(crate) struct Provenance<'a> {
    pub words: &'a str,
    pub refusal: Option<&'a Diagnostic>,
    /// Why the written proof is left out.
    pub unread: Option<&'a Diagnostic>,
}

struct Gathering<'a, 'o> {
    source: &'a mut Source,
    open: Opener<'o>,
}

impl latex::Files for Gathering<'_, '_> {
    fn text(&self) -> &str {
        &self.source.written
    }

    fn input(&mut self, name: &str) -> Result<Span, String> {
        let ((name, text), Source { written, files, .. }) = ((self.open)(name)?, &mut *self.source);
        if written.len() + text.len() > SIZE_LIMIT {
            return Err("with it the sheet is longer than the limit of 10 MB".to_owned());
        }
        let start = written.len() + 1;
        files.push((name.into(), start));
        written.extend(["\n", &text]);
        Ok(Span { start, end: written.len() })
    }
}

impl Source {
    /// Of a text that has no folder.
    pub fn alone(text: &str, syntax: Syntax) -> Self {
        Self::new(text, syntax, &mut |_| Err("only a sheet that is a file can take in others".to_owned()))
    }

    pub fn new(text: &str, syntax: Syntax, open: Opener) -> Self {
        let mut source = Self { written: text.to_owned(), syntax, ..Self::default() };
        match syntax {
            _ if text.len() > SIZE_LIMIT => source.problem = parse(text),
            Syntax::Gnomon => {
                source.problem = parse(text);
                source.passages = english::passages(text, &source.problem);
                source.passages.retain(Passage::is_wanted);
                if source.has_english() {
                    source.transcribe(Self::spliced);
                }
                source.transcript.take_if(|_| source.passages.is_empty());
            }
            Syntax::Latex => {
                let whole = Span { start: 0, end: text.len() };
                let document = latex::document(&mut Gathering { source: &mut source, open }, whole);
                source.sheet(document);
            }
            Syntax::Markdown => source.sheet(markdown::document(text)),
        }
        source
    }

    fn sheet(&mut self, Document { title, items, mut faults }: Document) {
        if items.is_empty() && faults.is_empty() {
            let help = match self.syntax {
                Syntax::Markdown => "an exercise is an item of a numbered list",
                _ => "an exercise is an `\\item`, a `\\question`, or an environment such as `exercise` or `theorem`",
            };
            faults.push(Diagnostic::new("no exercise was found in this document").help(help));
        }
        self.passages = items.iter().map(Passage::of).chain(faults.into_iter().map(Passage::refused)).collect();
        self.transcribe(|source| {
            let (mut text, mut cuts) = (Traced::default(), Vec::new());
            let mut cut = |at: usize, kind| {
                cuts.push(Cut { divider: Divider { span: Span { start: at, end: at }, kind }, fault: None });
            };
            for (place, passage) in source.passages.iter_mut().enumerate() {
                let start = text.len();
                text.glue("\n");
                passage.write(&mut text);
                text.glue("\n");
                if let Some(item) = items.get(place) {
                    let (name, heading, title) = (item.name.clone(), item.heading.clone(), item.title.clone());
                    let span = Span { start, end: text.len() };
                    cut(start, Division::Opening(Exercise { name, heading, title, span }.into()));
                    cut(span.end, Division::Closing);
                }
            }
            (text, cuts)
        });
        self.problem.title = title.map(Into::into);
    }

    /// A problem file, with statements in place of its English.
    fn spliced(&mut self) -> (Traced, Vec<Cut>) {
        self.passages.retain(Passage::is_wanted);
        let (mut text, mut start) = (Traced::default(), 0);
        for passage in &mut self.passages {
            text.append(&Traced::quoting(&self.written, Span { start, end: passage.origin.start }));
            passage.write(&mut text);
            start = passage.end;
        }
        text.append(&Traced::quoting(&self.written, Span { start, end: self.written.len() }));
        let cuts = cuts(&text);
        (text, cuts)
    }

    /// Reads the transcript, and again while some passage has an error and something left to give up.
    fn transcribe(&mut self, write: impl Fn(&mut Self) -> (Traced, Vec<Cut>)) {
        self.lines = [0].into_iter().chain(self.written.match_indices('\n').map(|(at, _)| at + 1)).collect();
        loop {
            let (text, cuts) = write(self);
            self.problem = parse_cut(&text, Reading::Current, |_| cuts);
            self.transcript = Some(text);
            let mut faults = Vec::<(usize, Diagnostic)>::new();
            for statement in &self.problem.statements {
                if let (Err(fault), Some(place)) = (&statement.content, self.passage_at(statement.span))
                    && self.passages[place].refusal.is_none()
                    && faults.last().is_none_or(|(last, _)| *last != place)
                {
                    faults.push((place, self.led_back(fault, statement.span)));
                }
            }
            if faults.is_empty() {
                break;
            }
            faults.into_iter().for_each(|(place, fault)| self.passages[place].retreat(fault));
        }
        let swap =
            |source: &mut Self| source.passages.iter_mut().map(Passage::swap_readings).filter(|&has| has).count();
        if swap(self) > 0 {
            let (text, cuts) = write(self);
            let others = parse_cut(&text, Reading::Current, |_| cuts).statements;
            swap(self);
            write(self);
            let is_parallel = others.len() == self.problem.statements.len();
            for (own, other) in self.problem.statements.iter_mut().zip(others).filter(|_| is_parallel) {
                own.from_one = other.content.ok().filter(|other| own.content.as_ref() != Ok(other)).map(Box::new);
            }
        }
        for place in 0..self.problem.statements.len() {
            let span = self.problem.statements[place].span;
            self.problem.statements[place].line = self.locate(self.origin_of_statement(span).start).line;
            self.problem.statements[place].is_transcribed = self.passage_at(span).is_some();
        }
    }

    /// All of it in the problem language.
    pub fn text(&self) -> &str {
        self.transcript.as_deref().unwrap_or(&self.written)
    }

    pub fn has_transcript(&self) -> bool {
        self.transcript.is_some()
    }

    pub fn has_english(&self) -> bool {
        !self.passages.is_empty()
    }

    fn passage_at(&self, span: Span) -> Option<usize> {
        let place = self.passages.partition_point(|passage| passage.span.end <= span.start);
        self.passages.get(place).filter(|passage| passage.span.start <= span.start).map(|_| place)
    }

    pub fn provenance(&self, statement: Span) -> Option<Provenance<'_>> {
        let Passage { words, refusal, unread, span, .. } = &self.passages[self.passage_at(statement)?];
        let unread = unread.as_ref().filter(|_| statement.end == span.end);
        Some(Provenance { words, refusal: refusal.as_ref(), unread })
    }

    /// Where a stretch of the transcript came from, within one file.
    pub fn origin(&self, span: Span) -> Span {
        let Some(transcript) = &self.transcript else { return span };
        let whole = || Some(self.passages[self.passage_at(span)?].origin);
        let point = || transcript.origin_of(span.start..span.start + 1).map(|next| Span { end: next.start, ..next });
        let Span { start, end } = transcript.origin_of(span.start..span.end).or_else(whole).or_else(point).unwrap_or({
            let end = self.file_of(0).end;
            Span { start: end, end }
        });
        Span { start, end: end.min(self.file_of(start).end).max(start) }
    }

    /// A statement stands in its own exercise, though some of its words may be those of a stem.
    pub fn origin_of_statement(&self, span: Span) -> Span {
        let origin = self.origin(span);
        let Some(passage) = self.passage_at(span).map(|place| &self.passages[place]) else { return origin };
        let (start, end) = (origin.start.max(passage.origin.start), origin.end.min(passage.origin.end));
        if start < end && span.end < passage.span.end { Span { start, end } } else { passage.origin }
    }

    /// A diagnostic of the transcript, as one of the user's text.
    pub fn led_back(&self, fault: &Diagnostic, statement: Span) -> Diagnostic {
        let mut fault = fault.clone();
        fault.labels.iter_mut().for_each(|label| label.span = self.origin(label.span));
        if fault.labels.is_empty() { fault.label(self.origin_of_statement(statement), "") } else { fault }
    }

    /// The file that holds a byte of `written`.
    pub fn file_of(&self, at: usize) -> Span {
        let next = self.files.partition_point(|(_, start)| *start <= at);
        let start = next.checked_sub(1).map_or(0, |place| self.files[place].1);
        Span { start, end: self.files.get(next).map_or(self.written.len(), |(_, start)| start - 1) }
    }

    pub fn locate(&self, at: usize) -> Location {
        let first = self.file_of(at).start;
        let count = |at: usize| self.lines.partition_point(|start| *start <= at);
        let before = self.written[self.lines[count(at) - 1]..at].trim_start_matches('\u{feff}');
        Location {
            file: self.files.iter().find(|(_, start)| *start == first).map(|(name, _)| name.clone()),
            line: count(at) - count(first) + 1,
            column: before.chars().count() + 1,
        }
    }
}
