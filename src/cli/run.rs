//! `run` and `eval`. Files are worked in parallel, and printed in order as each statement is settled.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::{io, iter, thread};

use anstream::{AutoStream, ColorChoice};

use super::files::Input;
use super::output::{Destination, Format, Outcome};
use super::{Options, Stop, WITH_BACKSTOP, complain, interrupt, sheets, spawn, table};
use crate::engine::{self, Finding, Verdict};
use crate::language::Source;
use crate::logic::Span;
use crate::output::handout::Handout;
use crate::output::text::{self, Detail};
use crate::output::{diagnostic, html, json, latex, markdown, printable};

/// What a worker reports of one file: its text, each finding, and that there are no more.
enum Progress {
    Read(Arc<Source>),
    Found(Box<Finding>),
    Done,
}

pub(super) fn all(inputs: &[Input], options: &Options) -> Result<u8, Stop> {
    if options.certificate.is_some() && inputs.len() != 1 {
        return Err(Stop::Failed(format!("--certificate takes one problem file, not {}", inputs.len())));
    }
    let mut printer = Printer::new(inputs, options)?;
    let (senders, receivers): (Vec<_>, Vec<_>) = inputs.iter().map(|_| mpsc::channel()).unzip();
    // The workers own the queue, so that nobody waits for a file once they are all gone.
    let queue = Arc::new(Mutex::new(inputs.iter().zip(senders)));
    let worker = move || {
        iter::from_fn(|| queue.lock().ok()?.next()).try_for_each(|(input, sender)| work(input, options, &sender))
    };
    thread::scope(|scope| {
        // Dropped within the scope, so that a signal does not wait for the workers.
        let _delay = interrupt::Delay::new();
        spawn(scope, WITH_BACKSTOP, vec![worker; table::all_cores().min(inputs.len())])?;
        for (input, receiver) in inputs.iter().zip(receivers) {
            printer.file(&input.name(), &receiver)?;
        }
        printer.finish()
    })
}

/// `None` once nobody is listening.
fn work(input: &Input, options: &Options, sender: &Sender<Progress>) -> Option<()> {
    let report = |finding| sender.send(Progress::Found(Box::new(finding))).ok().filter(|()| !interrupt::is_pending());
    let source: Arc<Source> = match sheets::read(input, options.from) {
        Ok(source) => source.into(),
        Err(fault) => return report(Finding::of_file(fault.line, fault.message)),
    };
    sender.send(Progress::Read(source.clone())).ok()?;
    if options.worksheet {
        engine::unworked(source.text(), &source.problem).into_iter().try_for_each(|x| report(x.led_back(&source)))?;
        return sender.send(Progress::Done).ok();
    }
    let working = options.detail() != Detail::Quiet || matches!(Format::of(options), Ok(Format::Json));
    let options =
        crate::Options { timeout: options.timeout.unwrap_or(engine::DEFAULT_TIMEOUT), working, ..Default::default() };
    crate::backstop::Work::of(source, options).try_for_each(report)?;
    sender.send(Progress::Done).ok()
}

struct Printer<'a> {
    options: &'a Options,
    format: Format,
    /// Whether each statement is printed as soon as it is settled.
    is_streamed: bool,
    has_headings: bool,
    /// Whether the JSON of several problem files goes into one file, which must then be one document.
    is_array: bool,
    output: Destination,
    certificate: Option<Destination>,
    /// The text for a file, which is replaced whole when the run is over.
    unsaved: String,
    outcome: Outcome,
    spacing: text::Spacing,
    handout: Handout,
}

impl<'a> Printer<'a> {
    fn new(inputs: &[Input], options: &'a Options) -> Result<Self, Stop> {
        let is_saved = options.output.is_some() || options.certificate.is_some();
        let kept = if is_saved { sheets::with_parts(inputs, options.from) } else { Vec::new() };
        let (output, certificate) =
            Destination::pair(options.output.as_deref(), options.certificate.as_deref(), &kept)?;
        let format = Format::of(options)?;
        let handout = Handout { is_worksheet: options.worksheet, ..Handout::new(options.detail(), options.fragment) };
        let (mut spacing, unsaved, outcome): (text::Spacing, _, _) = Default::default();
        spacing.has_colour =
            matches!(output, Destination::Standard) && AutoStream::choice(&io::stdout()) != ColorChoice::Never;
        let is_streamed = format == Format::Text && !options.worksheet;
        let has_headings = inputs.len() > 1 && is_streamed;
        let is_array = inputs.len() > 1 && format == Format::Json && matches!(output, Destination::File(_));
        Ok(Self {
            options,
            format,
            is_streamed,
            has_headings,
            is_array,
            output,
            certificate,
            unsaved,
            outcome,
            spacing,
            handout,
        })
    }

    fn write(&mut self, text: &str) -> Result<(), Stop> {
        match self.output {
            Destination::File(_) => self.unsaved.push_str(text),
            _ => self.output.write(text)?,
        }
        Ok(())
    }

    fn file(&mut self, name: &str, progress: &Receiver<Progress>) -> Result<(), Stop> {
        let mut events = iter::from_fn(|| interrupt::receive(progress)).peekable();
        if events.peek().is_none() {
            self.outcome.is_partial = true;
            return Ok(());
        }
        if self.has_headings {
            let heading = self.spacing.heading(&printable(name));
            self.write(&heading)?;
        }
        let (mut source, mut kept, mut shown, mut is_done) = (Arc::<Source>::default(), Vec::new(), Ok(()), false);
        for event in events {
            match event {
                Progress::Read(text) => source = text,
                Progress::Done => is_done = true,
                Progress::Found(finding) => {
                    self.outcome.count(&finding);
                    shown = shown.and_then(|()| self.show(name, &source.written, &finding));
                    // A certificate is still wanted when the reader of the output has gone.
                    if self.certificate.is_some() || !self.is_streamed {
                        kept.push(*finding);
                    } else if shown.is_err() {
                        break;
                    }
                }
            }
        }
        self.outcome.is_partial |= !is_done;
        if !is_done && interrupt::is_pending() {
            let mut notice = Finding::of_file(0, format!("interrupted before the end of {name}"));
            notice.span = Span { start: source.text().len(), end: source.text().len() };
            shown = shown.and_then(|()| self.show(name, &source.written, &notice));
            kept.push(notice);
        }
        match self.format {
            _ if self.is_streamed => {}
            Format::Json => shown = shown.and_then(|()| self.write(&json::file(name, &kept))),
            _ => self.handout.add(name, &source, &kept),
        }
        if let Some(out) = self.certificate.as_ref().filter(|_| is_done || !source.written.is_empty()) {
            out.save(&engine::certificate(&source.problem, &kept), self.outcome)?;
        }
        shown
    }

    /// Text goes out at once, and so do the diagnostics, unless the output is sure to show them.
    fn show(&mut self, name: &str, source: &str, finding: &Finding) -> Result<(), Stop> {
        let (detail, is_text) = (self.options.detail(), self.is_streamed);
        if is_text {
            let text = self.spacing.next(finding, detail);
            self.write(&text)?;
        } else if !self.options.worksheet || finding.verdict() == Verdict::Error {
            self.spacing.summary.count(finding);
        }
        let is_standard = matches!(self.output, Destination::Standard);
        let is_said = is_text && detail == Detail::Quiet && finding.verdict() == Verdict::Error;
        if !(is_standard && (is_said || self.format == Format::Json)) {
            let diagnostics = diagnostic::all(name, source, finding);
            complain(&diagnostics);
            if is_text && !is_said && matches!(self.output, Destination::File(_)) {
                self.write(&diagnostics)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<u8, Stop> {
        self.write(&match self.format {
            Format::Text if self.options.worksheet => text::worksheet(&self.handout),
            Format::Text => self.spacing.ending(),
            Format::Markdown => markdown::document(&self.handout),
            Format::Latex => {
                let document = latex::document(&self.handout);
                if let missing @ [_, ..] = &latex::unprintable(&document)[..] {
                    let shown = printable(&String::from_iter(missing.iter().take(20)));
                    super::warn(&format!("LaTeX's standard fonts lack `{shown}`, so codes are printed instead; HTML and Markdown keep them"));
                }
                document
            }
            Format::Html => html::document(&self.handout),
            Format::Json => String::new(),
        })?;
        if self.is_array {
            self.unsaved = json::array(&self.unsaved);
        }
        self.output.save(&self.unsaved, self.outcome)?;
        Ok(self.spacing.summary.gravest().exit_status())
    }
}
