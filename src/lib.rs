//! Closed forms and proofs, written out as a textbook would and certified by a small kernel.
//!
//! [`run`] works a problem, and [`check`] rechecks its certificate with no search.
//! [`findings`] gives the verdicts one at a time, and a [`Cancellation`] stops the work.
//! A [`Key`] marks students' answers. [`power_sum`] and [`bernoulli`] give numbers directly.
//! [`play`] plays a solved game.
//!
//! ```
//! use gnomon::{Options, Verdict};
//!
//! let report = gnomon::run("derive sum(i^2, i = 1..n)", &Options::default());
//! assert_eq!(report.verdict(), Verdict::Proved);
//! assert_eq!(report.findings().next().unwrap().result().unwrap(), "n(n + 1)(2n + 1)/6");
//! assert!(gnomon::check(&report.certificate())?.is_complete());
//! # Ok::<(), gnomon::Error>(())
//! ```
//!
//! The default feature `cli` builds the `gnomon` program; a library user can turn it off. The library then also
//! builds for `wasm32-unknown-unknown`, where it uses the caller's thread and stack and has a time-out only if it
//! is given [`Options::clock`].

#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod algebra;
mod backstop;
#[cfg(feature = "cli")]
mod cli;
// Only the command line formats files, compares certificates, updates documents and prints tables.
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod engine;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod kernel;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod language;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod logic;
mod marking;
mod methods;
#[cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]
mod output;
pub mod play;
mod report;
mod solver;
#[cfg_attr(not(feature = "cli"), allow(dead_code))]
mod tables;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use num_rational::BigRational;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as command_line;
pub use engine::marking::{Mark, Marked};
pub use engine::{Audit, Finding, Supplied, Tree, Trees, Verdict};
use language::Source;
pub use language::{Syntax, function_names};
pub use marking::Key;
pub use report::Report;

/// The greatest argument of [`power_sum`].
const LARGEST_INDEX: u32 = 20_000;
/// Room for terms nested to the limit. Only the part that is used takes memory.
const STACK_BYTES: usize = 64 << 20;
/// WebAssembly has no threads, and no clock.
const HAS_THREADS: bool = cfg!(not(target_family = "wasm"));
const NO_THREAD: &str = "the system refused a thread; allow 550 MB of address space (ulimit -v), or more processes";

/// Settings for [`run`]. Start from the default and set fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The time allowed for each statement; 10 seconds by default. Searches count their steps,
    /// so that verdicts are the same on every machine, and this is only a backstop. It holds to within half a
    /// second: an operation on huge numbers that overruns it is left to end on a thread of its own.
    pub timeout: Duration,
    /// The time since any fixed moment. Only WebAssembly needs it, where the caller must also end work that overruns.
    pub clock: Option<fn() -> Duration>,
    /// Keep a clone of this to stop the work.
    pub cancellation: Cancellation,
    /// Whether findings get their working and pictures, as they do by default. No verdict or result depends on it.
    pub working: bool,
    /// The kind of text. A sheet is read on its own: no `\input` is followed.
    ///
    /// ```
    /// let mut options = gnomon::Options::default();
    /// options.syntax = gnomon::Syntax::Markdown;
    /// let report = gnomon::run("1. Show that $2^{10} > 10^3$.\n2. Draw a tree.", &options);
    /// let verdicts: Vec<_> = report.findings().map(|finding| finding.verdict().to_string()).collect();
    /// assert_eq!(verdicts, ["proved", "skipped"]);
    /// ```
    pub syntax: Syntax,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            timeout: engine::DEFAULT_TIMEOUT,
            clock: None,
            cancellation: Cancellation::default(),
            working: true,
            syntax: Syntax::Gnomon,
        }
    }
}

/// Stops work from any thread. Its clones are one and the same, and it cannot be reset.
///
/// Each statement whose finding has not been given yet is then [`Verdict::Unknown`], unless it cannot be read.
///
/// ```
/// use gnomon::{Options, Verdict};
///
/// let options = Options::default();
/// let mut findings = gnomon::findings("prove 1 < 2  prove 2 < 3", &options);
/// assert_eq!(findings.next().unwrap().verdict(), Verdict::Proved);
/// options.cancellation.cancel();
/// assert_eq!(findings.next().unwrap().message(), Some("the work was cancelled"));
/// assert_eq!(findings.into_report().verdict(), Verdict::Unknown);
/// ```
#[derive(Clone, Debug, Default)]
pub struct Cancellation(Arc<AtomicBool>);

impl Cancellation {
    /// Ends all work, present and future, whose [`Options`] hold this.
    pub fn cancel(&self) {
        self.0.store(true, Ordering::SeqCst);
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::SeqCst)
    }
}

/// Why a request could not be met. A faulty statement is a [`Verdict`], not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The text is not a certificate that this release can read.
    #[error("{0}")]
    Unreadable(String),
    /// The index is past the limit of [`power_sum`] or [`bernoulli`].
    #[error("{0} is past the limit of {LARGEST_INDEX} for a power sum, or {limit} for a Bernoulli number", limit = tables::bernoulli::LIMIT_ALONE)]
    TooLarge(u32),
    /// A [`Key`] has no such exercise, or cannot settle it.
    #[error("{0}")]
    Unmarkable(String),
}

/// Works every statement of a problem.
///
/// ```
/// let report = gnomon::run("prove sum(i, i = 1..n) = n^2", &gnomon::Options::default());
/// let finding = report.findings().next().unwrap();
/// assert_eq!(finding.verdict(), gnomon::Verdict::Refuted);
/// assert_eq!(finding.counterexample().unwrap()["n"], "2");
/// assert_eq!(finding.suggestions(), ["prove sum(i, i = 1..n) = n(n + 1)/2 for natural n"]);
/// ```
pub fn run(source: &str, options: &Options) -> Report {
    findings(source, options).into_report()
}

/// Works a problem, and gives each of [`Report::findings`] as soon as it is made.
///
/// ```
/// let source = "derive sum(i, i = 1..n)\nprove 2^n > n^2 for n >= 1";
/// let mut findings = gnomon::findings(source, &gnomon::Options::default());
/// let lines: Vec<_> = findings.by_ref().map(|x| format!("{}: {}", &source[x.span()], x.verdict())).collect();
/// assert_eq!(lines, ["derive sum(i, i = 1..n): proved", "prove 2^n > n^2 for n >= 1: refuted"]);
/// assert!(gnomon::check(&findings.into_report().certificate())?.is_complete());
/// # Ok::<(), gnomon::Error>(())
/// ```
pub fn findings(source: &str, options: &Options) -> Findings {
    let source = Arc::new(on_large_stack(|| Source::alone(source, options.syntax)));
    let work = on_large_stack(|| backstop::Work::of(source.clone(), options.clone()));
    Findings { work, given: Report::on(source) }
}

/// The work on a problem, from [`findings`]. It runs ahead on a thread of its own, and stops when this is dropped.
#[must_use = "the work begins when a finding is asked for"]
pub struct Findings {
    work: backstop::Work,
    given: Report,
}

impl Findings {
    /// A report on the statements that have been given so far.
    pub fn so_far(&self) -> &Report {
        &self.given
    }

    /// Finishes the work. The report includes the findings that have been given already.
    pub fn into_report(mut self) -> Report {
        self.given.findings.extend(self.work);
        self.given
    }
}

impl Iterator for Findings {
    type Item = Finding;

    fn next(&mut self) -> Option<Finding> {
        self.work.by_ref().inspect(|finding| self.given.findings.push(finding.clone())).find(Finding::is_result)
    }
}

impl std::fmt::Debug for Findings {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Findings").field("given", &self.given).finish_non_exhaustive()
    }
}

/// Rechecks a certificate with the kernel alone. The goals come from the source text within it.
///
/// ```
/// let certificate = gnomon::run("prove 2^10 = 1024", &gnomon::Options::default()).certificate();
/// assert!(gnomon::check(&certificate)?.is_complete());
/// assert_eq!(gnomon::check(&certificate.replace("1024", "1000"))?.rejections().count(), 1);
/// # Ok::<(), gnomon::Error>(())
/// ```
///
/// # Errors
/// [`Error::Unreadable`] if the text is no certificate. A wrong proof is reported in the [`Audit`].
pub fn check(certificate: &str) -> Result<Audit, Error> {
    on_large_stack(|| engine::audit(certificate)).map_err(Error::Unreadable)
}

/// The coefficients of n^0, n^1, ..., n^(k+1) in the polynomial equal to 1^k + ... + n^k.
///
/// ```
/// let coefficients: Vec<String> = gnomon::power_sum(2)?.iter().map(ToString::to_string).collect();
/// assert_eq!(coefficients, ["0", "1/6", "1/2", "1/3"]);
/// # Ok::<(), gnomon::Error>(())
/// ```
///
/// # Errors
/// [`Error::TooLarge`] if `k` is above 20,000.
pub fn power_sum(k: u32) -> Result<Vec<BigRational>, Error> {
    let n = algebra::Var(0);
    let polynomial = algebra::power_sum(k, &tables::bernoulli::numbers(within_limit(k, LARGEST_INDEX)?), n);
    Ok(polynomial.coefficients_in(n).iter().map(|c| c.constant_term().rational_part().into()).collect())
}

/// The Bernoulli number B(n), with B(1) = -1/2.
///
/// ```
/// assert_eq!(gnomon::bernoulli(12)?, gnomon::BigRational::new((-691).into(), 2730.into()));
/// # Ok::<(), gnomon::Error>(())
/// ```
///
/// # Errors
/// [`Error::TooLarge`] if `n` is above 1,000,000.
pub fn bernoulli(n: u32) -> Result<BigRational, Error> {
    Ok((&tables::bernoulli::number(within_limit(n, tables::bernoulli::LIMIT_ALONE)?)).into())
}

fn within_limit(n: u32, limit: u32) -> Result<u32, Error> {
    if n > limit { Err(Error::TooLarge(n)) } else { Ok(n) }
}

/// Runs recursive work on a thread of its own, so that the caller's stack does not matter.
fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if !HAS_THREADS {
        return work();
    }
    std::thread::scope(|scope| {
        let thread = spawn_on_large_stack(scope, work).expect(NO_THREAD);
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}

fn spawn_on_large_stack<'s, T: Send + 's>(
    scope: &'s std::thread::Scope<'s, '_>,
    work: impl FnOnce() -> T + Send + 's,
) -> std::io::Result<std::thread::ScopedJoinHandle<'s, T>> {
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work)
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
