//! Finds the title and the exercises of a file. Statements are read from the text between them.

use std::collections::BTreeMap;
use std::sync::Arc;

use pest::Parser;
use pest::iterators::Pair;

use super::{Grammar, Rule, child, children, next, span_of};
use crate::logic::{Diagnostic, Divider, Division, Exercise, Span};

const TITLE_MODEL: &str = "a title looks like `title \"Sheet 3\"`, on one line";
const EXERCISE_MODEL: &str = "an exercise looks like `exercise 2b \"Its title\" { ... }`, and its title is optional";

/// A faulty heading still divides the file, so that it spoils nothing else.
pub(in crate::language) struct Cut {
    pub divider: Divider,
    pub fault: Option<Diagnostic>,
}

pub(in crate::language) fn cuts(source: &str) -> Vec<Cut> {
    let lowered = source.to_ascii_lowercase();
    if !lowered.contains("title") && !lowered.contains("exercise") {
        return Vec::new();
    }
    let mut sheet = Grammar::parse(Rule::sheet, source).expect("every text is a sheet");
    let parts: Vec<_> = next(&mut sheet).into_inner().collect();
    let is_own = |word: &str| {
        let uses = parts.iter().filter(|x| x.as_rule() == Rule::heading_word && x.as_str().eq_ignore_ascii_case(word));
        uses.map(|x| span_of(x, 0))
            .any(|span| !opens_line(source, span) || text_after(source, span).starts_with(['=', '(', ':']))
    };
    let own = ["title", "exercise"].into_iter().filter(|word| is_own(word)).collect::<Vec<_>>();
    let mut scan = Scan { source, ..Scan::default() };
    for part in &parts {
        let span = span_of(part, 0);
        match (part.as_rule(), part.as_str()) {
            _ if scan.cuts.last().is_some_and(|last| span.start < last.divider.span.end) => {}
            (Rule::title, _) => scan.title(part),
            (Rule::exercise, _) => scan.exercise(part),
            (Rule::heading_word, word) if !own.iter().any(|own| own.eq_ignore_ascii_case(word)) => scan.malformed(span),
            (Rule::question, _) => scan.depth = 0,
            (Rule::opener, "{") => scan.depth += 1,
            (Rule::closer, "}") if scan.depth > 0 => scan.depth -= 1,
            (Rule::closer, "}") => scan.brace(span),
            _ => {}
        }
    }
    if let Some(place) = scan.open {
        let Cut { divider, fault } = &mut scan.cuts[place];
        let unclosed = Diagnostic::new("this exercise is never closed").label(divider.span, "opened here");
        fault.get_or_insert(unclosed.help("add a `}` after its last statement"));
        scan.close(Span { start: source.len(), end: source.len() });
    }
    scan.cuts
}

fn opens_line(source: &str, span: Span) -> bool {
    source[..span.start].trim_end_matches([' ', '\t', '\u{feff}']).chars().next_back().is_none_or(|c| c == '\n')
}

/// All the text after `span`, but for the spaces that it starts with.
fn text_after(source: &str, span: Span) -> &str {
    source[span.end..].trim_start_matches([' ', '\t'])
}

fn quoted(text: &Pair<Rule>) -> String {
    text.as_str().trim().replace("\\\"", "\"")
}

#[derive(Default)]
struct Scan<'a> {
    source: &'a str,
    cuts: Vec<Cut>,
    /// The place in `cuts` of the exercise that is open.
    open: Option<usize>,
    /// How many braces the current statement has open.
    depth: usize,
    /// How many exercises were ended by the next heading. Their braces may still come.
    interrupted: usize,
    title: Option<Span>,
    names: BTreeMap<String, Span>,
}

impl Scan<'_> {
    fn push(&mut self, span: Span, kind: Division, fault: Option<Diagnostic>) {
        self.depth = 0;
        self.cuts.push(Cut { divider: Divider { span, kind }, fault });
    }

    fn title(&mut self, pair: &Pair<Rule>) {
        let span = span_of(pair, 0);
        let fault = if children(pair, Rule::quote).count() < 2 {
            Some(
                Diagnostic::new("this title does not end with a quotation mark")
                    .label(span, "not closed")
                    .help(TITLE_MODEL),
            )
        } else if self.open.is_some() {
            let fault = Diagnostic::new("a `title` cannot stand inside an exercise").label(span, "inside an exercise");
            Some(fault.help(EXERCISE_MODEL))
        } else {
            self.title.replace(span).map(|first| {
                let fault = Diagnostic::new("the file already has a title").label(span, "a second title");
                fault.label(first, "the one before").help("give a part its own heading with `exercise`")
            })
        };
        let text = child(pair, Rule::title_text).as_ref().map(quoted).unwrap_or_default();
        self.push(span, Division::Title(text.into()), fault);
    }

    fn exercise(&mut self, pair: &Pair<Rule>) {
        let span = span_of(pair, 0);
        let name = child(pair, Rule::exercise_name).map_or("", |name| name.as_str()).to_owned();
        let title = child(pair, Rule::exercise_text).as_ref().map(quoted).filter(|title| !title.is_empty());
        let fault = match (child(pair, Rule::open_block), self.names.insert(name.clone(), span)) {
            (None, _) => Some(
                Diagnostic::new("the title of this exercise needs a closing quotation mark, and then `{`")
                    .label(span, "not complete")
                    .help(EXERCISE_MODEL),
            ),
            (_, Some(first)) => Some(
                Diagnostic::new(format!("there is already an exercise {name}"))
                    .label(span, "the same name again")
                    .label(first, "the one before")
                    .help("give each exercise its own name, such as `2a` and `2b`"),
            ),
            _ => None,
        };
        self.open(Exercise { name, heading: None, title, span }, fault);
    }

    /// A line that starts with `title` or `exercise`, and is no heading.
    fn malformed(&mut self, word: Span) {
        let rest = &self.source[word.start..];
        let line = &rest
            [..rest.find(['\n', '#', '{']).map_or(rest.len(), |end| end + usize::from(rest[end..].starts_with('{')))];
        let span = Span { end: word.start + line.trim_end().len(), ..word };
        if word.text(self.source).eq_ignore_ascii_case("title") {
            let fault = Diagnostic::new("a title is written in double quotation marks").label(span, "not quoted");
            return self.push(span, Division::Title("".into()), Some(fault.help(TITLE_MODEL)));
        }
        let fault = Diagnostic::new("an exercise starts with its name, perhaps a title in quotation marks, and `{`");
        let name = line.split([' ', '{']).filter(|word| !word.is_empty()).nth(1).unwrap_or("?").trim().to_owned();
        self.open(
            Exercise { name, heading: None, title: None, span },
            Some(fault.label(span, "not in that form").help(EXERCISE_MODEL)),
        );
    }

    fn open(&mut self, exercise: Exercise, mut fault: Option<Diagnostic>) {
        let span = exercise.span;
        if let Some(place) = self.open {
            let outer = &self.cuts[place];
            if outer.fault.is_none() {
                fault.get_or_insert(
                    Diagnostic::new("an exercise cannot start inside another")
                        .label(span, "starts here")
                        .label(outer.divider.span, "this is still open")
                        .help("close the one above with `}`; parts are exercises with names such as `2a` and `2b`"),
                );
            }
            self.close(Span { end: span.start, ..span });
            self.interrupted += 1;
        }
        self.open = Some(self.cuts.len());
        self.push(span, Division::Opening(exercise.into()), fault);
    }

    /// A brace that closes nothing of its statement. In the middle of one, it is that statement's own fault.
    fn brace(&mut self, span: Span) {
        let span = Span { end: span.end + usize::from(self.source[span.end..].starts_with(';')), ..span };
        let rest = text_after(self.source, span);
        let starts_anew = || rest.starts_with(['\n', '\r', '#', '}']) || Grammar::parse(Rule::sequel, rest).is_ok();
        if !opens_line(self.source, span) && !starts_anew() {
            return;
        }
        if self.open.is_some() {
            self.close(span);
        } else if self.interrupted > 0 {
            self.interrupted -= 1;
            self.close(span);
        }
    }

    fn close(&mut self, brace: Span) {
        if let Some(place) = self.open.take()
            && let Division::Opening(exercise) = &mut self.cuts[place].divider.kind
            && let Some(exercise) = Arc::get_mut(exercise)
        {
            exercise.span.end = brace.end;
        }
        self.push(brace, Division::Closing, None);
    }
}
