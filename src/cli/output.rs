//! Where results go, and in which format.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::ValueEnum;

use super::files::{self, Draft, Input};
use super::{Options, Stop, print, warn};
use crate::engine::{Finding, Verdict};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Format {
    #[value(alias = "txt")]
    Text,
    #[value(alias = "md")]
    Markdown,
    #[value(alias = "tex")]
    Latex,
    #[value(alias = "htm")]
    Html,
    Json,
}

impl Format {
    pub fn of(options: &Options) -> Result<Self, Stop> {
        let format = format(options.format, options.output.as_deref(), ".txt, .md, .tex, .html or .json")?;
        if options.fragment && matches!(format, Self::Text | Self::Json) {
            return Err(Stop::Failed("--fragment needs the format latex, markdown or html".to_owned()));
        }
        if options.worksheet && format == Self::Json {
            return Err(Stop::Failed("--worksheet needs the format text, latex, markdown or html".to_owned()));
        }
        Ok(format)
    }
}

/// The format that was asked for, or else the one that the extension of the output names, or else text.
pub(super) fn format<F: ValueEnum>(given: Option<F>, output: Option<&Path>, extensions: &str) -> Result<F, Stop> {
    let end = output.and_then(Path::extension).map_or("txt".into(), |end| end.to_string_lossy());
    given
        .or_else(|| F::from_str(&end, true).ok())
        .ok_or_else(|| Stop::Failed(format!("no format ends in .{end}; use {extensions}, or give --format")))
}

/// A place to write, which has been found fit before the work.
pub(super) enum Destination {
    Standard,
    /// For results whose certificate has taken standard output.
    Nowhere,
    /// A device, a pipe, or a file that the caller holds open. It is added to.
    Stream(PathBuf, File),
    /// Replaced whole or not at all.
    File(PathBuf),
}

/// What a run has come to, which decides whether it may replace an older file.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    best: Gain,
    /// Whether some file was not worked to its end.
    pub is_partial: bool,
}

/// An error outranks a definition, since definitions alone are a whole result only if nothing failed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Gain {
    #[default]
    Nothing,
    Definition,
    Error,
    Answer,
}

impl Outcome {
    pub fn count(&mut self, finding: &Finding) {
        self.best = self.best.max(match finding.verdict() {
            _ if !finding.is_result() => Gain::Definition,
            Verdict::Error => Gain::Error,
            _ => Gain::Answer,
        });
    }
}

impl Destination {
    /// `what` is to be written to `path`, or with none to standard output.
    pub fn open(what: &str, path: Option<&Path>, inputs: &[Input]) -> Result<Self, Stop> {
        let Some(path) = path.filter(|path| path.as_os_str() != "-") else { return Ok(Self::Standard) };
        // `/dev/stdout` and its like lead through this folder to a file that may hold more than our output.
        let descriptors = Path::new("/dev/fd");
        let open = files::links(path).find(|link| link.parent().is_some_and(|up| files::is_same(up, descriptors)));
        if open.as_ref().is_some_and(|descriptor| descriptor.ends_with("1")) {
            return Ok(Self::Standard);
        }
        if open.is_some() || fs::metadata(path).is_ok_and(|old| !old.is_file()) {
            let file = File::options().append(true).open(path).map_err(|error| unwritable(path, &error))?;
            return Ok(Self::Stream(path.to_owned(), file));
        }
        let input = inputs.iter().filter_map(Input::path).find(|input| files::is_same(input, path));
        if let Some(problem) = input.or_else(|| files::holds_problem(path).then_some(path)) {
            let verb = if path.exists() { "overwrite" } else { "create" };
            return Err(Stop::Failed(format!("the {what} would {verb} the problem file {}", problem.display())));
        }
        Draft::new(path).map(|_| Self::File(path.to_owned())).map_err(|error| unwritable(path, &error))
    }

    /// The places for the output and for the certificate.
    pub fn pair(
        output: Option<&Path>,
        certificate: Option<&Path>,
        inputs: &[Input],
    ) -> Result<(Self, Option<Self>), Stop> {
        let certificate = certificate.map(|path| Self::open("certificate", Some(path), inputs)).transpose()?;
        let clash = Err(Stop::Failed("the output and the certificate need a file each".to_owned()));
        match (Self::open("output", output, inputs)?, &certificate) {
            (Self::Standard, Some(Self::Standard)) if output.is_none() => Ok((Self::Nowhere, certificate)),
            (Self::Standard, Some(Self::Standard)) => clash,
            (Self::File(one), Some(Self::File(other))) if files::is_same(&one, other) => clash,
            (output, _) => Ok((output, certificate)),
        }
    }

    /// Adds to a stream, or replaces a file.
    pub fn write(&self, text: &str) -> Result<(), Stop> {
        match self {
            Self::Standard => print(text),
            Self::Nowhere => Ok(()),
            Self::Stream(_, file) => (&*file).write_all(text.as_bytes()).map_err(|error| self.failure(&error)),
            Self::File(path) => files::write_atomically(path, text).map_err(|error| self.failure(&error)),
        }
    }

    /// Like `write`, but an older file gives way only to a whole result. A part of one is saved beside it.
    pub fn save(&self, text: &str, Outcome { best, is_partial }: Outcome) -> Result<(), Stop> {
        let Self::File(path) = self else { return self.write(text) };
        let (name, is_new) = (path.display(), !path.exists());
        match (best, is_partial) {
            (Gain::Answer, true) => {
                let end = path.extension().map(|end| format!(".{}", end.display())).unwrap_or_default();
                let numbers = [String::new()].into_iter().chain((2..).map(|number: u32| number.to_string()));
                let beside = numbers.map(|number| path.with_extension(format!("partial{number}{end}")));
                let path = [path.clone()].into_iter().chain(beside).find(|path| !path.exists()).unwrap_or_default();
                Self::open("output", Some(&path), &[])?.write(text)?;
                let kept = if is_new { String::new() } else { format!(", and {name} is left as it is") };
                warn(&format!("the work is incomplete; what is finished is in {}{kept}", path.display()));
            }
            (Gain::Answer | Gain::Definition, false) => self.write(text)?,
            (_, false) if is_new => self.write(text)?,
            _ => warn(&format!("nothing was answered, so {name} is not written")),
        }
        Ok(())
    }

    pub fn failure(&self, error: &io::Error) -> Stop {
        match self {
            _ if error.kind() == io::ErrorKind::BrokenPipe => Stop::ClosedPipe,
            Self::Stream(path, _) | Self::File(path) => unwritable(path, error),
            Self::Standard | Self::Nowhere => Stop::Failed(format!("cannot write the output: {error}")),
        }
    }
}

fn unwritable(path: &Path, error: &io::Error) -> Stop {
    Stop::Failed(format!("cannot write {}: {error}", path.display()))
}
