//! `run` and `eval`. Files are worked in parallel, and printed in order as each statement is settled.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use super::files::{self, Input};
use super::output::{self, Format, Output};
use super::{Options, Stop, complain};
use crate::engine::{self, Finding, Verdict};
use crate::render::handout::Handout;
use crate::render::text::{self, Detail};
use crate::render::{diagnostic, html, json, latex, markdown, printable};
use crate::syntax;

/// What a worker reports of one file: its text, and then each finding.
enum Progress {
    Read(Arc<str>),
    Found(Box<Finding>),
}

pub(super) fn all(inputs: &[Input], options: &Options) -> Result<u8, Stop> {
    check_destinations(inputs, options)?;
    let mut printer = Printer::new(options)?;
    let (senders, receivers): (Vec<_>, Vec<_>) = inputs.iter().map(|_| mpsc::channel()).unzip();
    let queue = Mutex::new(inputs.iter().zip(senders));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(inputs.len()) {
            crate::spawn_on_large_stack(scope, || {
                std::iter::from_fn(next).try_for_each(|(input, sender)| work(input, options, &sender))
            });
        }
        for (input, receiver) in inputs.iter().zip(receivers) {
            if inputs.len() > 1 && printer.format == Format::Text {
                printer.output.write(&printer.spacing.heading(&printable(&input.name())))?;
            }
            printer.file(&input.name(), receiver)?;
        }
        printer.finish()
    })
}

fn check_destinations(inputs: &[Input], Options { certificate, output, .. }: &Options) -> Result<(), Stop> {
    if certificate.is_some() && inputs.len() != 1 {
        return Err(Stop::Failed(format!("--certificate takes one problem file, not {}", inputs.len())));
    }
    output::spare_inputs(inputs, "certificate", certificate.as_deref())?;
    output::spare_inputs(inputs, "output", output.as_deref())?;
    match (certificate, output) {
        (Some(one), Some(other)) if files::is_same(one, other) => {
            Err(Stop::Failed("the output and the certificate need a file each".to_owned()))
        }
        _ => Ok(()),
    }
}

/// `None` once nobody is listening.
fn work(input: &Input, options: &Options, sender: &Sender<Progress>) -> Option<()> {
    let report = |finding| sender.send(Progress::Found(Box::new(finding))).ok();
    let source: Arc<str> = match input.read(files::PROBLEM_LIMIT) {
        Ok(source) => source.into(),
        Err(fault) => return report(Finding::of_file(fault.line, fault.message)),
    };
    sender.send(Progress::Read(source.clone())).ok()?;
    let timeout = options.timeout.unwrap_or(engine::DEFAULT_TIMEOUT);
    crate::backstop::run(source.clone(), syntax::parse(&source).into(), timeout).try_for_each(report)
}

struct Printer<'a> {
    options: &'a Options,
    format: Format,
    output: Output<'a>,
    spacing: text::Spacing,
    handout: Handout,
}

impl<'a> Printer<'a> {
    fn new(options: &'a Options) -> Result<Self, Stop> {
        let output = options.output.as_deref().map_or(Output::Standard, |path| Output::File(path, String::new()));
        let mut spacing = text::Spacing::default();
        spacing.has_colour = output.has_colour();
        let handout = Handout::new(options.detail(), options.fragment);
        Ok(Self { options, format: Format::of(options)?, output, spacing, handout })
    }

    fn file(&mut self, name: &str, progress: Receiver<Progress>) -> Result<(), Stop> {
        let certificate = &self.options.certificate;
        let (mut source, mut kept, mut shown) = (None, Vec::new(), Ok(()));
        for event in progress {
            match event {
                Progress::Read(text) => source = Some(text),
                Progress::Found(finding) => {
                    shown = shown.and_then(|()| self.show(name, source.as_deref().unwrap_or_default(), &finding));
                    // A certificate is still wanted when the reader of the output has gone.
                    if certificate.is_some() || self.format != Format::Text {
                        kept.push(*finding);
                    } else if shown.is_err() {
                        break;
                    }
                }
            }
        }
        match self.format {
            Format::Text => {}
            Format::Json => shown = shown.and_then(|()| self.output.write(&json::file(name, &kept))),
            _ => self.handout.add(name, source.as_deref().unwrap_or_default(), &kept),
        }
        if let (Some(out), Some(source)) = (certificate, source) {
            output::save(out, &engine::certificate(&source, &kept))?;
        }
        shown
    }

    /// Text goes out at once, and so do the diagnostics of every format that people read.
    fn show(&mut self, name: &str, source: &str, finding: &Finding) -> Result<(), Stop> {
        let (detail, is_text) = (self.options.detail(), self.format == Format::Text);
        if is_text {
            self.output.write(&self.spacing.next(finding, detail))?;
        } else {
            self.spacing.summary.count(finding);
        }
        let is_said = is_text && detail == Detail::Quiet && finding.verdict() == Verdict::Error;
        if self.format != Format::Json && !is_said {
            let diagnostics = diagnostic::all(name, source, finding);
            complain(&diagnostics);
            if is_text && self.options.output.is_some() {
                self.output.write(&diagnostics)?;
            }
        }
        Ok(())
    }

    fn finish(mut self) -> Result<u8, Stop> {
        self.output.write(&match self.format {
            Format::Text => self.spacing.ending(),
            Format::Markdown => markdown::document(&self.handout),
            Format::Latex => latex::document(&self.handout),
            Format::Html => html::document(&self.handout),
            Format::Json => String::new(),
        })?;
        self.output.close()?;
        Ok(self.spacing.summary.gravest().exit_status())
    }
}
