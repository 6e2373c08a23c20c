//! The command line: arguments, files and the exit status.

mod audit;
mod files;
mod fmt;
mod play;
mod run;
mod table;
mod update;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::engine::{self, Verdict};
use crate::render::text::Detail;
use crate::render::{printable, text};
use files::Input;

/// What a shell reports for a program that a closed pipe has ended.
const CLOSED_PIPE: u8 = 141;

/// Finds closed forms and proofs, writes them out as a textbook would, and certifies them.
#[derive(Parser)]
#[command(name = "gnomon", version, after_help = "Example:\n  gnomon eval 'derive sum(i^4, i = 1..n)'")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const RUN_STATUS: &str = "Exit status: 0 proved, 1 refuted, 2 error, 3 unknown.";

const UPDATE_HELP: &str = "Markers:
  <!-- gnomon table bernoulli --to 12 -->    % gnomon table faulhaber --to 5
  <!-- gnomon end -->                        % gnomon end

Exit status: 0 current or updated, 1 stale, 2 error.";

#[derive(Subcommand)]
enum Command {
    /// Work every statement of some problem files
    #[command(after_help = RUN_STATUS)]
    Run {
        /// A problem file, a folder of *.gnomon files, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        options: Options,
    },
    /// Work the statements given on the command line
    #[command(after_help = RUN_STATUS)]
    Eval {
        /// Statements in the problem language
        text: String,
        #[command(flatten)]
        options: Options,
    },
    /// Recheck a certificate with the kernel alone
    #[command(after_help = "Exit status: 0 all settled, 1 rejected, 2 unreadable, 3 some statement has no entry.")]
    Check {
        /// A file written by --certificate, or - for standard input
        certificate: PathBuf,
        /// Print long theorems in full
        #[arg(short, long)]
        verbose: bool,
    },
    /// Rewrite problem files in the core syntax
    #[command(after_help = "Exit status: 0 formatted, 1 --check found a file to change, 2 error.")]
    Fmt {
        /// A problem file, a folder of *.gnomon files, or - to filter standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Change nothing, and fail if a file would change
        #[arg(long)]
        check: bool,
    },
    /// Print a table of power sums or of Bernoulli numbers
    #[command(after_help = "Example:\n  gnomon table faulhaber --to 10 --form factored --output sums.tex")]
    Table(table::Options),
    /// Regenerate the marked tables in Markdown or LaTeX files
    #[command(after_help = UPDATE_HELP)]
    Update {
        /// A file with tables between markers
        #[arg(required = true, value_name = "DOCUMENT")]
        documents: Vec<PathBuf>,
        /// Change nothing, and fail if a table is stale
        #[arg(long)]
        check: bool,
    },
    /// Play a game against the proved strategy
    #[command(after_help = "Example:\n  gnomon play problems/gcd-game.gnomon Euclid 25 7")]
    Play {
        /// The problem file that defines the game
        file: PathBuf,
        /// The name of the game
        game: String,
        /// The starting position: a natural number for each coordinate
        #[arg(value_name = "COORDINATE", value_parser = clap::value_parser!(i64).range(0..), allow_negative_numbers = true)]
        position: Vec<i64>,
        /// Let gnomon move first
        #[arg(long)]
        second: bool,
    },
}

#[derive(Args)]
struct Options {
    /// How to print the results
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Save a certificate for `gnomon check`
    #[arg(long, value_name = "OUT")]
    certificate: Option<PathBuf>,
    /// The time allowed for each statement [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Show routine working, and long lines in full
    #[arg(short, long, conflicts_with = "quiet")]
    verbose: bool,
    /// Print one line a statement
    #[arg(short, long)]
    quiet: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.filter(|duration| !duration.is_zero()).ok_or("expected a positive number of seconds")
}

/// Why a command ended early.
enum Stop {
    ClosedPipe,
    Failed(String),
}

fn print(text: &str) -> Result<(), Stop> {
    let mut out = io::stdout().lock();
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Stop::ClosedPipe,
        _ => Stop::Failed(format!("cannot write the output: {error}")),
    })
}

/// If standard error fails too, there is nobody left to tell.
fn complain(text: &str) {
    let _ = io::stderr().write_all(text.as_bytes());
}

fn check(path: &Path, detail: Detail) -> Result<u8, Stop> {
    let input = Input::File(path.to_owned());
    let json = input.read(files::CERTIFICATE_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let audit = engine::audit(&json).map_err(|reason| Stop::Failed(format!("{}: {reason}", input.name())))?;
    print(&text::audit(&audit, detail))?;
    let verdict = match (audit.rejections().next(), audit.is_complete()) {
        (Some(_), _) => Verdict::Refuted,
        (None, false) => Verdict::Unknown,
        (None, true) => Verdict::Proved,
    };
    Ok(verdict.exit_status())
}

/// The `gnomon` program.
pub fn main() -> ExitCode {
    let command = Arguments::parse().command;
    let status = crate::on_large_stack(|| match command {
        Command::Run { files, options } => run::all(&files::problems(files), &options),
        Command::Eval { text, options } => run::all(&[Input::Argument(text)], &options),
        Command::Fmt { files, check } => fmt::all(&files::problems(files), check),
        Command::Table(options) => table::run(&options),
        Command::Update { documents, check } => update::all(&documents, check),
        Command::Play { file, game, position, second } => play::play(&file, &game, &position, second),
        Command::Check { certificate, verbose } => {
            check(&certificate, if verbose { Detail::Verbose } else { Detail::Normal })
        }
    });
    ExitCode::from(status.unwrap_or_else(|stop| match stop {
        Stop::ClosedPipe => CLOSED_PIPE,
        Stop::Failed(message) => {
            complain(&format!("error: {}\n", printable(&message)));
            Verdict::Error.exit_status()
        }
    }))
}
