//! Leads a finding back from the transcript to the words that the user wrote.

use super::review::quote;
use super::{Conclusion, Finding, Quotation, Review, Supplied};
use crate::language::{Location, Source, Syntax};
use crate::logic::{Diagnostic, Span};
use crate::solver::working::{Block, Derivation, Prose, prose};

/// The most lines that a remark quotes.
const QUOTED_LINES: usize = 4;

/// Why some of the user's words are not read, and where.
#[derive(Clone, Debug)]
pub(crate) struct Unread {
    pub reason: String,
    pub help: Vec<String>,
    pub at: Location,
    span: Span,
    lines: Vec<Quotation>,
}

/// A note on some lines of the user's text.
pub(crate) struct Remark<'a> {
    pub title: Prose,
    pub lines: &'a [Quotation],
    pub explanation: Derivation,
}

/// `Line 3`, or `Line 3 of part.tex`.
fn line_in(line: usize, file: Option<&str>) -> String {
    format!("Line {line}{}", file.map(|file| format!(" of {file}")).unwrap_or_default())
}

impl Unread {
    /// `fault` points into the user's text, or else it is about all of `whole`.
    fn new(source: &Source, fault: &Diagnostic, whole: Span) -> Self {
        let span = fault.labels.first().map_or(whole, |label| label.span);
        let (at, span) =
            (source.locate(span.start), Span { end: span.end.min(source.file_of(span.start).end), ..span });
        let lines = quote(&source.written, span, at.line).into_iter().take(QUOTED_LINES).collect();
        Self { reason: fault.message.clone(), help: fault.help.clone(), at, span, lines }
    }

    pub fn place(&self) -> String {
        line_in(self.at.line, self.at.file.as_deref())
    }

    fn remark(&self, lead: &str) -> Remark<'_> {
        let title = prose![format!("{}: {lead}{}.", self.place(), self.reason)];
        let help = self.help.iter().map(|help| Block::Paragraph(prose![format!("Help: {help}")]));
        Remark { title, lines: &self.lines, explanation: help.collect() }
    }
}

impl Finding {
    pub(crate) fn led_back(mut self, source: &Source) -> Self {
        if !source.has_transcript() {
            return self;
        }
        let provenance = source.provenance(self.span);
        self.origin = source.origin_of_statement(self.span);
        self.file = source.locate(self.origin.start).file;
        let (refusal, unread) = provenance.as_ref().map_or((None, None), |x| (x.refusal, x.unread));
        if let (Some(provenance), None) = (&provenance, &self.content) {
            provenance.words.clone_into(&mut self.restated);
        }
        let unread = unread.cloned().or_else(|| Some(source.led_back(&self.misfit.take()?, self.span)));
        self.unread = unread.filter(|_| refusal.is_none()).map(|fault| Unread::new(source, &fault, self.origin));
        match &mut self.conclusion {
            Conclusion::Error(fault) => {
                *fault = refusal.cloned().unwrap_or_else(|| source.led_back(fault, self.span));
                if source.syntax != Syntax::Gnomon && self.exercise.is_some() {
                    self.conclusion = Conclusion::Skipped(Unread::new(source, fault, self.origin));
                    self.unread = None;
                } else {
                    let file = source.file_of(self.origin.start);
                    fault.labels.retain(|label| file.start <= label.span.start && label.span.end <= file.end);
                }
            }
            Conclusion::Faulted(review) => {
                let (mut objections, mut file) = (std::mem::take(&mut review.objections), None);
                for (objection, lines) in objections.iter_mut().rev() {
                    let place = &mut objection.place;
                    let side = source.origin(Span { start: place.at, end: place.span.end });
                    (place.span, place.line) = (source.origin(place.span), source.locate(side.start).line);
                    let start = source.locate(place.span.start);
                    (*lines, file) = (quote(&source.written, place.span, start.line), start.file);
                }
                *review = Review { file, ..Review::of(objections) };
            }
            _ => {}
        }
        if self.unread.is_some() {
            self.supplied = Some(vec![Supplied::Proof]);
        }
        self
    }

    /// The bytes of the source to underline: the cause of an error, each false link or gap of a written proof, and
    /// the words at which reading stopped.
    ///
    /// ```
    /// let source = "compute binomal(5, 2)";
    /// let finding = gnomon::findings(source, &gnomon::Options::default()).next().unwrap();
    /// assert_eq!(&source[finding.faults()[0].clone()], "binomal");
    /// assert_eq!(finding.help(), ["did you mean `binomial`?"]);
    /// ```
    pub fn faults(&self) -> Vec<std::ops::Range<usize>> {
        let spans = match &self.conclusion {
            Conclusion::Error(fault) => vec![fault.labels.first().map_or(self.origin, |label| label.span)],
            Conclusion::Faulted(review) => {
                review.objections.iter().map(|(objection, _)| objection.place.span).collect()
            }
            _ => Vec::new(),
        };
        let unread = self.skip().or(self.unread.as_ref()).map(|unread| unread.span);
        spans.into_iter().chain(unread).map(|span| span.start..span.end).collect()
    }

    /// What to try after an error or a skip.
    pub fn help(&self) -> &[String] {
        match &self.conclusion {
            Conclusion::Error(fault) => &fault.help,
            Conclusion::Skipped(skip) => &skip.help,
            _ => &[],
        }
    }

    pub(crate) fn skip(&self) -> Option<&Unread> {
        if let Conclusion::Skipped(unread) = &self.conclusion { Some(unread) } else { None }
    }

    /// Each false link or gap of a written proof, and each place where reading stopped.
    pub(crate) fn remarks(&self) -> Vec<Remark<'_>> {
        let objections = self.review().into_iter().flat_map(|review| {
            review.objections.iter().map(|(objection, lines)| {
                let place = line_in(objection.place.line, review.file.as_deref());
                let title = prose![format!("{place}: {}.", objection.complaint)];
                Remark { title, lines, explanation: objection.explanation.clone() }
            })
        });
        let unread = self.unread.iter().map(|unread| unread.remark("the written proof is not checked: "));
        objections.chain(self.skip().map(|skip| skip.remark(""))).chain(unread).collect()
    }
}
