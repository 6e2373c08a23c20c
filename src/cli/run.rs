//! `run` and `eval`. Files are worked in parallel, and printed in order as each statement is settled.

use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread;

use super::files::{self, Input};
use super::{Format, Options, Stop, complain, print};
use crate::engine::{self, Finding, Verdict};
use crate::render::text::{self, Detail};
use crate::render::{diagnostic, json, printable};
use crate::syntax;

/// What a worker reports of one file: its text, and then each finding.
enum Progress {
    Read(Arc<str>),
    Found(Box<Finding>),
}

pub(super) fn all(inputs: &[Input], options: &Options) -> Result<u8, Stop> {
    if let Some(out) = &options.certificate {
        let [input] = inputs else {
            return Err(Stop::Failed(format!("--certificate takes one problem file, not {}", inputs.len())));
        };
        if input.is_at(out) {
            return Err(Stop::Failed(format!("the certificate would overwrite the problem file {}", input.name())));
        }
    }
    let (senders, receivers): (Vec<_>, Vec<_>) = inputs.iter().map(|_| mpsc::channel()).unzip();
    let queue = Mutex::new(inputs.iter().zip(senders));
    let next = || queue.lock().ok()?.next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from).min(inputs.len()) {
            crate::spawn_on_large_stack(scope, || {
                std::iter::from_fn(next).try_for_each(|(input, sender)| work(input, options, &sender))
            });
        }
        let mut printer = Printer { options, spacing: text::Spacing::default() };
        for (input, receiver) in inputs.iter().zip(receivers) {
            if inputs.len() > 1 && options.format == Format::Text {
                print(&printer.spacing.heading(&printable(&input.name())))?;
            }
            printer.file(&input.name(), receiver)?;
        }
        if options.format == Format::Text {
            print(&printer.spacing.ending())?;
        }
        Ok(printer.spacing.summary.gravest().exit_status())
    })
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
    engine::run(&source, &syntax::parse(&source), timeout).try_for_each(report)
}

struct Printer<'a> {
    options: &'a Options,
    spacing: text::Spacing,
}

impl Printer<'_> {
    fn file(&mut self, name: &str, progress: Receiver<Progress>) -> Result<(), Stop> {
        let Options { format, certificate, .. } = self.options;
        let (mut source, mut kept, mut shown) = (None, Vec::new(), Ok(()));
        for event in progress {
            match event {
                Progress::Read(text) => source = Some(text),
                Progress::Found(finding) => {
                    shown = shown.and_then(|()| self.show(name, source.as_deref().unwrap_or_default(), &finding));
                    // A certificate is still wanted when the reader of the output has gone.
                    if certificate.is_some() || *format == Format::Json {
                        kept.push(*finding);
                    } else if shown.is_err() {
                        break;
                    }
                }
            }
        }
        if *format == Format::Json {
            shown = shown.and_then(|()| print(&json::file(name, &kept)));
        }
        if let (Some(out), Some(source)) = (certificate, source) {
            files::write_atomically(out, &engine::certificate(&source, &kept))
                .map_err(|error| Stop::Failed(format!("cannot write {}: {}", out.display(), error.kind())))?;
        }
        shown
    }

    fn show(&mut self, name: &str, source: &str, finding: &Finding) -> Result<(), Stop> {
        if self.options.format != Format::Text {
            self.spacing.summary.count(finding);
            return Ok(());
        }
        let detail = match self.options {
            Options { quiet: true, .. } => Detail::Quiet,
            Options { verbose: true, .. } => Detail::Verbose,
            _ => Detail::Normal,
        };
        let diagnostics = diagnostic::all(name, source, finding);
        print(&self.spacing.next(finding, detail))?;
        if detail != Detail::Quiet || finding.verdict() != Verdict::Error {
            complain(&diagnostics);
        }
        Ok(())
    }
}
