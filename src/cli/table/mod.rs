//! `table`: Bernoulli numbers and power sums in bulk.

mod certify;
mod spec;

use std::fs::File;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output::{self, Destination};
use super::{Stop, audit, files};
pub(super) use crate::output::table::Format;
use crate::output::table::{Sheet, Subject, check_size, heading};
use crate::tables::forms::Form;
use crate::tables::recurrences::{self, Layout};
use crate::tables::{TableError, faulhaber};
use spec::entries;
pub(super) use spec::{Sign, Spec};

const BUFFER_BYTES: usize = 1 << 16;
const MOST_THREADS: i64 = 256;

#[derive(Args)]
pub(super) struct Options {
    #[command(flatten)]
    spec: Spec,
    /// How to print the table [default: from the extension of --output, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the table to a file, which is replaced only once the table is whole; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// How many threads to use [default: one for each core]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u16).range(1..=MOST_THREADS))]
    threads: Option<u16>,
    /// Prove each row, and save a certificate for `gnomon check`
    #[arg(long, value_name = "OUT")]
    certificate: Option<PathBuf>,
    /// Audit a table in any layout, only in the rows that it has unless --to is given; exit with 1 if it has a fault
    #[arg(long, value_name = "FILE", conflicts_with_all = ["output", "certificate"])]
    check: Option<PathBuf>,
}

/// Why a table was not written.
#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error("{0}")]
    Refused(String),
    #[error(transparent)]
    Table(#[from] TableError),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Table(error.into())
    }
}

pub(super) fn all_cores() -> usize {
    std::thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

pub(super) fn run(options: &Options) -> Result<u8, Stop> {
    let Options { spec, output, certificate, .. } = options;
    let threads = options.threads.map_or_else(all_cores, usize::from);
    if let Some(path) = &options.check {
        return crate::on_large_stack(|| audit::file(spec, path, threads));
    }
    let rows = spec.rows().map_err(Stop::Failed)?;
    let (output, certificate) = Destination::pair(output.as_deref(), certificate.as_deref(), &[])?;
    let format = output::format(options.format, options.output.as_deref(), ".txt, .md, .tex, .csv or .json")?;
    check_size(spec.subject(), rows.clone(), format).map_err(Stop::Failed)?;
    let job = Job { subject: spec.subject(), rows, format, threads };
    let Some(certificate) = certificate else {
        // Rows on the terminal show the progress themselves, and a bar would garble them.
        let is_hidden = matches!(output, Destination::Standard) && io::stdout().is_terminal();
        let bar = if is_hidden { ProgressBar::hidden() } else { progress_bar(job.rows.clone().count(), "rows") };
        return deliver(&output, |out| job.write(out, &bar)).map(|()| 0);
    };
    let certified = certify::table(&job).map_err(|failure| Stop::Failed(failure.to_string()))?;
    certificate.write(&certified.certificate)?;
    deliver(&output, |out| Ok(out.write_all(&certified.table)?)).map(|()| 0)
}

/// Streams the table to `out`, which needs no buffer.
pub(super) fn write(spec: &Spec, format: Format, threads: usize, out: &mut dyn Write) -> Result<(), Failure> {
    let rows = spec.rows().map_err(Failure::Refused)?;
    check_size(spec.subject(), rows.clone(), format).map_err(Failure::Refused)?;
    Job { subject: spec.subject(), rows, format, threads }.write(out, &ProgressBar::hidden())
}

fn deliver(to: &Destination, write: impl FnOnce(&mut dyn Write) -> Result<(), Failure>) -> Result<(), Stop> {
    let written = match to {
        Destination::Standard => unbuffered_stdout().map_err(Failure::from).and_then(|mut out| write(&mut out)),
        Destination::Nowhere => Ok(()),
        Destination::Stream(_, file) => write(&mut &*file),
        Destination::File(path) => files::stream_atomically(path, |file| write(file)),
    };
    written.map_err(|failure| match failure {
        Failure::Table(TableError::Io(error)) => to.failure(&error),
        _ => Stop::Failed(failure.to_string()),
    })
}

/// `io::stdout` would search every block for its last line.
fn unbuffered_stdout() -> io::Result<File> {
    #[cfg(not(windows))]
    let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned()?;
    Ok(handle.into())
}

/// Drawn only where standard error is a terminal, and wiped when it is dropped.
pub(super) fn progress_bar(length: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} {msg}, {elapsed}").expect("the template is valid");
    let bar = ProgressBar::new(length as u64).with_message(things);
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(250));
    }
    bar
}

/// A table that is within the limits.
struct Job {
    subject: Subject,
    rows: RangeInclusive<u32>,
    format: Format,
    threads: usize,
}

impl Job {
    fn write(&self, out: &mut dyn Write, bar: &ProgressBar) -> Result<(), Failure> {
        let Self { subject, format, threads, .. } = *self;
        let reached = |row: u32| bar.set_position((row - self.rows.start()).into());
        if let (Subject::Faulhaber(Form::Expanded), Format::Csv) = (subject, format) {
            out.write_all(heading(subject, format).as_bytes())?;
            faulhaber::csv(self.rows.clone(), threads, out, &mut |row| reached(row))?;
            return Ok(out.flush()?);
        }
        if let (Subject::Faulhaber(form @ (Form::Triangular | Form::Rising)), Format::Text | Format::Csv) =
            (subject, format)
        {
            let layout = if format == Format::Csv { Layout::Csv } else { Layout::Equations };
            out.write_all(heading(subject, format).as_bytes())?;
            recurrences::write(self.rows.clone(), form, layout, out, &mut |row| reached(row))?;
            return Ok(out.flush()?);
        }
        let mut sheet = Sheet::begin(BufWriter::with_capacity(BUFFER_BYTES, out), subject, format)?;
        entries(subject, self.rows.clone(), threads, &mut |row, entry| {
            reached(row);
            sheet.put(row, entry)
        })?;
        Ok(sheet.finish()?)
    }
}
