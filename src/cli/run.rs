//! `run` and `eval`. Text is printed as each statement is settled.

use super::files::{self, Input};
use super::{Format, Options, Stop, complain, print};
use crate::engine::{self, Finding, Verdict};
use crate::render::text::{self, Detail};
use crate::render::{diagnostic, json, printable};
use crate::syntax;

pub(super) fn all(inputs: &[Input], options: &Options) -> Result<u8, Stop> {
    if let Some(out) = &options.certificate {
        let [input] = inputs else {
            return Err(Stop::Failed(format!("--certificate takes one problem file, not {}", inputs.len())));
        };
        if input.is_at(out) {
            return Err(Stop::Failed(format!("the certificate would overwrite the problem file {}", input.name())));
        }
    }
    let mut runner = Runner { options, spacing: text::Spacing::default(), verdict: Verdict::Proved };
    for input in inputs {
        if inputs.len() > 1 && options.format == Format::Text {
            print(&runner.spacing.heading(&printable(&input.name())))?;
        }
        runner.file(input)?;
    }
    Ok(runner.verdict.exit_status())
}

struct Runner<'a> {
    options: &'a Options,
    spacing: text::Spacing,
    /// The gravest so far.
    verdict: Verdict,
}

impl Runner<'_> {
    fn file(&mut self, input: &Input) -> Result<(), Stop> {
        let name = input.name();
        let source = match input.read(files::PROBLEM_LIMIT) {
            Ok(source) => source,
            Err(fault) => {
                let finding = Finding::of_file(fault.line, fault.message);
                return self.show(&name, "", &finding).and_then(|()| self.finish(&name, &[finding]));
            }
        };
        let Options { format, certificate, timeout, .. } = self.options;
        let problem = syntax::parse(&source);
        let (mut kept, mut shown) = (Vec::new(), Ok(()));
        for finding in engine::run(&source, &problem, timeout.unwrap_or(engine::DEFAULT_TIMEOUT)) {
            shown = shown.and_then(|()| self.show(&name, &source, &finding));
            // A certificate is still wanted when the reader of the output has gone.
            if certificate.is_some() || *format == Format::Json {
                kept.push(finding);
            } else if shown.is_err() {
                break;
            }
        }
        shown = shown.and_then(|()| self.finish(&name, &kept));
        if let Some(out) = certificate {
            files::write_atomically(out, &engine::certificate(&source, &kept))
                .map_err(|error| Stop::Failed(format!("cannot write {}: {}", out.display(), error.kind())))?;
        }
        shown
    }

    fn show(&mut self, name: &str, source: &str, finding: &Finding) -> Result<(), Stop> {
        self.verdict = self.verdict.graver(finding.verdict());
        if self.options.format != Format::Text {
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

    fn finish(&self, name: &str, findings: &[Finding]) -> Result<(), Stop> {
        match self.options.format {
            Format::Text => Ok(()),
            Format::Json => print(&json::file(name, findings)),
        }
    }
}
