//! The command line: arguments, files and the exit status.

mod audit;
mod cache;
mod examples;
mod files;
mod fmt;
mod interrupt;
mod lean;
mod mark;
mod output;
mod play;
mod rows;
mod run;
mod sheets;
mod table;
mod update;
mod watch;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc;
use std::thread::{self, Scope};
use std::time::Duration;

use clap::builder::PossibleValuesParser;
use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::engine::{self, Verdict};
use crate::kernel::Certificate;
use crate::language::Syntax;
use crate::output::text::Detail;
use crate::output::{colour, json, printable, text};
use files::Input;
use output::{Destination, Format};

/// What a shell reports for a program that a closed pipe has ended.
const CLOSED_PIPE: u8 = 141;
/// The address space of a thread's heap, which takes twice as much to set up. With less the thread crawls, then aborts.
const HEAP_BYTES: usize = 64 << 20;
/// How many threads it takes to work a problem.
const WITH_BACKSTOP: usize = 2;

/// Finds closed forms and proofs, writes them out as a textbook would, and certifies them.
#[derive(Parser)]
#[command(name = "gnomon", version, after_help = HELP)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

const HELP: &str = "Examples:
  gnomon eval 'derive sum(i^4, i = 1..n)'
  gnomon examples gcd-game | gnomon run -
  gnomon run sheet.gnomon --output solutions.html";

const RUN_HELP: &str = "Examples:
  gnomon run sheet.gnomon --output solutions.tex
  gnomon run sheet.gnomon --output solutions.html --watch
  gnomon run sheet.gnomon --worksheet --output questions.tex
  gnomon run exercises/ --quiet
  gnomon run homework.tex --output solutions.tex

Exit status: 0 proved, 1 refuted or flawed, 2 error, 3 unknown or skipped.";

const EVAL_HELP: &str = "Examples:
  gnomon eval 'prove 9 | 4^n + 15n - 1'
  gnomon eval 'derive 1 + 3 + ... + (2n-1)' --format latex --fragment

Exit status: 0 proved, 1 refuted or flawed, 2 error, 3 unknown.";

const CHECK_HELP: &str = "Example:
  gnomon run sheet.gnomon --certificate sheet.json && gnomon check sheet.json

Exit status: 0 all settled, 1 rejected, 2 unreadable, 3 some statement has no entry.";

const LEAN_HELP: &str = "Examples:
  gnomon lean sheet.gnomon > Sheet.lean
  gnomon lean --verify sheet.gnomon

Exit status: 0 all exported, 1 Lean rejected it, 2 error, 3 some statement is left out.";

const MARK_HELP: &str = "Example:
  gnomon mark quiz.gnomon answers.csv --output marks.csv

Exit status: 0 every cell has a mark, 2 error.";

const UPDATE_HELP: &str = "Markers:
  <!-- gnomon table bernoulli --to 12 -->    % gnomon table faulhaber --to 5
  <!-- gnomon end -->                        % gnomon end

A marker may also hold a table, derive or compute statement, or name an exercise:
  <!-- gnomon derive sum(i^2, i = 1..n) -->  % gnomon exercise 2b in sums.gnomon

Exit status: 0 current or updated, 1 stale, 2 error.";

#[derive(Subcommand)]
enum Command {
    /// Work every statement of some problem files, or every exercise of some sheets
    #[command(after_help = RUN_HELP)]
    Run {
        /// A problem file, a sheet (.tex or .md), a folder of *.gnomon files, or - for standard input
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Run again whenever a file is saved
        #[arg(short, long)]
        watch: bool,
        #[command(flatten)]
        options: Options,
    },
    /// Work the statements given on the command line
    #[command(after_help = EVAL_HELP)]
    Eval {
        /// Statements in the problem language, or an exercise in English
        text: String,
        #[command(flatten)]
        options: Options,
    },
    /// Recheck a certificate with the kernel alone
    #[command(after_help = CHECK_HELP)]
    Check {
        /// A file written by --certificate, or - for standard input
        certificate: PathBuf,
        /// Print long theorems in full
        #[arg(short, long)]
        verbose: bool,
    },
    /// Write the proofs as one Lean 4 file, or have Lean check them
    #[command(after_help = LEAN_HELP)]
    Lean(lean::Options),
    /// Mark a class's answers against a key
    #[command(after_help = MARK_HELP)]
    Mark(mark::Options),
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
        /// The name of the game, or a whole sum such as 'Kayles(11) + Take(7)'
        game: String,
        /// The starting position: a natural number for each coordinate
        #[arg(value_name = "COORDINATE", value_parser = clap::value_parser!(i64).range(0..), allow_negative_numbers = true)]
        position: Vec<i64>,
        /// Let gnomon move first
        #[arg(long)]
        second: bool,
    },
    /// List the bundled problem files, or print one
    #[command(after_help = "Example:\n  gnomon examples power-sums > sums.gnomon")]
    Examples {
        /// The file to print
        #[arg(value_parser = PossibleValuesParser::new(examples::names()), hide_possible_values = true)]
        name: Option<String>,
    },
    /// Print the JSON Schema of results, certificates or tables
    Schema { of: Document },
    /// Print a script that completes gnomon's commands in a shell
    #[command(after_help = "Example:\n  source <(gnomon completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
enum Document {
    Results,
    Certificate,
    Table,
}

#[derive(Args)]
struct Options {
    /// The kind of text to read [default: by the extension of the file, or gnomon]
    #[arg(long, value_enum, value_name = "SYNTAX")]
    from: Option<Syntax>,
    /// How to print the results [default: by the extension of --output, or text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// Write the results to a file, whole or not at all; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Leave out the title and preamble, for pasting into a document
    #[arg(long)]
    fragment: bool,
    /// Print the questions alone, and work none of them
    #[arg(long, conflicts_with = "certificate")]
    worksheet: bool,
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

impl Options {
    fn detail(&self) -> Detail {
        match self {
            Self { quiet: true, .. } => Detail::Quiet,
            Self { verbose: true, .. } => Detail::Verbose,
            _ => Detail::Normal,
        }
    }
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
    out.write_all(text.as_bytes()).and_then(|()| out.flush()).map_err(|error| Destination::Standard.failure(&error))
}

/// If standard error fails too, there is nobody left to tell.
fn complain(text: &str) {
    let _ = anstream::stderr().write_all(colour::diagnostics(text).as_bytes());
}

fn fail(message: &str) {
    complain(&format!("error: {}\n", printable(message)));
}

fn warn(message: &str) {
    complain(&format!("warning: {}\n", printable(message)));
}

/// Starts as many workers as there is memory for, at so many threads each, and fails if that is none.
fn spawn<'s, T: Send + 's>(
    scope: &'s Scope<'s, '_>,
    threads: usize,
    workers: Vec<impl FnOnce() -> T + Send + 's>,
) -> Result<(), Stop> {
    let bytes = threads * (crate::STACK_BYTES + HEAP_BYTES) + HEAP_BYTES;
    let mut rooms = vec![Vec::<u8>::new(); workers.len()];
    let count = rooms.iter_mut().map_while(|room| room.try_reserve_exact(bytes).ok()).count();
    drop(std::hint::black_box(rooms));
    match workers.into_iter().take(count).map_while(|work| crate::spawn_on_large_stack(scope, work).ok()).count() {
        0 => Err(Stop::Failed(crate::NO_THREAD.to_owned())),
        _ => Ok(()),
    }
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

fn completions(shell: clap_complete::Shell) -> Result<u8, Stop> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "gnomon", &mut script);
    print(&String::from_utf8_lossy(&script)).map(|()| 0)
}

fn perform(command: Command) -> Result<u8, Stop> {
    match command {
        Command::Run { files, watch: true, options } => watch::all(&files, &options),
        Command::Run { files, watch: false, options } => run::all(&files::problems(files), &options),
        Command::Examples { name } => examples::show(name.as_deref()),
        Command::Schema { of: Document::Table } => print(&json::schema::<audit::Table>()).map(|()| 0),
        Command::Schema { of: Document::Results } => print(&json::schema::<json::File>()).map(|()| 0),
        Command::Schema { of: Document::Certificate } => print(&json::schema::<Certificate>()).map(|()| 0),
        Command::Completions { shell } => completions(shell),
        Command::Eval { text, options } => run::all(&[Input::Argument(text)], &options),
        Command::Fmt { files, check } => fmt::all(&files::problems(files), check),
        Command::Lean(options) => lean::run(options),
        Command::Mark(options) => mark::run(&options),
        Command::Table(options) => table::run(&options),
        Command::Update { documents, check } => update::all(&documents, check),
        Command::Play { file, game, position, second } => play::play(&file, &game, &position, second),
        Command::Check { certificate, verbose } => {
            check(&certificate, if verbose { Detail::Verbose } else { Detail::Normal })
        }
    }
}

/// The `gnomon` program. The command has a thread of its own, while this one looks out for signals.
pub fn main() -> ExitCode {
    let (command, (sender, receiver)) = (Arguments::parse().command, mpsc::channel());
    let status = thread::scope(|scope| {
        interrupt::listen().map_err(|error| Stop::Failed(format!("cannot listen for Ctrl-C: {error}")))?;
        let threads = if matches!(command, Command::Lean(_) | Command::Update { .. }) { WITH_BACKSTOP } else { 1 };
        spawn(scope, threads, vec![move || sender.send(perform(command))])?;
        let status = interrupt::receive(&receiver);
        interrupt::obey();
        // With no status the command has panicked, which the scope passes on.
        status.unwrap_or(Ok(Verdict::Error.exit_status()))
    });
    ExitCode::from(status.unwrap_or_else(|stop| match stop {
        Stop::ClosedPipe => CLOSED_PIPE,
        Stop::Failed(message) => {
            fail(&message);
            Verdict::Error.exit_status()
        }
    }))
}
