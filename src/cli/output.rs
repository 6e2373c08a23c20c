//! Where results go, and in which format.

use std::io;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use clap::ValueEnum;

use super::{Options, Stop, files, print};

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
        let extension = options.output.as_deref().and_then(Path::extension).map(|end| end.to_string_lossy());
        let format = match (options.format, extension) {
            (Some(format), _) => format,
            (None, None) => Self::Text,
            (None, Some(end)) => Self::from_str(&end, true).map_err(|_| {
                Stop::Failed(format!("no format ends in .{end}; use .txt, .md, .tex, .html or .json, or give --format"))
            })?,
        };
        if options.fragment && matches!(format, Self::Text | Self::Json) {
            return Err(Stop::Failed("--fragment needs the format latex, markdown or html".to_owned()));
        }
        Ok(format)
    }
}

pub(super) enum Output<'a> {
    Standard,
    /// Kept until the run is over, so that the file is replaced whole.
    File(&'a Path, String),
}

impl Output<'_> {
    pub fn has_colour(&self) -> bool {
        matches!(self, Self::Standard) && AutoStream::choice(&io::stdout()) != ColorChoice::Never
    }

    pub fn write(&mut self, text: &str) -> Result<(), Stop> {
        match self {
            Self::Standard => print(text)?,
            Self::File(_, kept) => kept.push_str(text),
        }
        Ok(())
    }

    pub fn close(self) -> Result<(), Stop> {
        match self {
            Self::Standard => Ok(()),
            Self::File(path, text) => save(path, &text),
        }
    }
}

pub(super) fn save(path: &Path, text: &str) -> Result<(), Stop> {
    files::write_atomically(path, text)
        .map_err(|error| Stop::Failed(format!("cannot write {}: {}", path.display(), error.kind())))
}

/// Refuses to write `what` over a problem file.
pub(super) fn spare_inputs(inputs: &[files::Input], what: &str, path: Option<&Path>) -> Result<(), Stop> {
    match inputs.iter().find(|input| path.is_some_and(|path| input.is_at(path))) {
        Some(input) => Err(Stop::Failed(format!("the {what} would overwrite the problem file {}", input.name()))),
        None => Ok(()),
    }
}
