//! The native half of the Python package `gnomon`. `gnomon/_native.pyi` gives its types.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use gnomon::{BigRational, Cancellation, Finding, Options, Syntax, Tree};
use num_bigint::BigInt;
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;

/// How often a wait looks for Ctrl-C.
const GLANCE: Duration = Duration::from_millis(30);
/// Room for terms nested to the limit. Only the part that is used takes memory.
const STACK_BYTES: usize = 64 << 20;

pyo3::create_exception!(gnomon, Error, PyValueError, "Input that gnomon cannot read, or that is past a limit.");

/// Does the work on a thread, without the GIL. At Ctrl-C the thread is left to end by itself.
fn wait<T: Send + 'static>(py: Python, work: impl FnOnce() -> T + Send + 'static) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(work())))?;
    loop {
        let listener = &mut receiver;
        match py.detach(move || listener.recv_timeout(GLANCE)) {
            Ok(value) => return Ok(value),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    let panic = thread.join().expect_err("only a panic ends the work early");
    let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
    Err(PyRuntimeError::new_err(format!("this is a bug in gnomon: {}", cause.unwrap_or("a panic"))))
}

/// As `wait`, and Ctrl-C stops the search too.
fn search<T: Send + 'static>(
    py: Python,
    syntax: &str,
    timeout: f64,
    work: impl FnOnce(Options) -> T + Send + 'static,
) -> PyResult<T> {
    let (mut options, cancellation) = (Options::default(), Cancellation::default());
    options.cancellation = cancellation.clone();
    options.syntax = match syntax {
        "gnomon" => Syntax::Gnomon,
        "latex" => Syntax::Latex,
        "markdown" => Syntax::Markdown,
        _ => return Err(Error::new_err(format!("the syntax is 'gnomon', 'latex' or 'markdown', not '{syntax}'"))),
    };
    if timeout.is_nan() || timeout <= 0.0 {
        return Err(Error::new_err(format!("the time-out is a positive number of seconds, not {timeout}")));
    }
    options.timeout = Duration::try_from_secs_f64(timeout).unwrap_or(Duration::MAX);
    wait(py, move || work(options)).inspect_err(|_| cancellation.cancel())
}

fn raised(error: gnomon::Error) -> PyErr {
    Error::new_err(error.to_string())
}

/// A tree, which Python sees as a name, or as an operation and a list of arguments.
struct Nested(Tree);

impl<'py> IntoPyObject<'py> for Nested {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.check_signals()?;
        match self.0 {
            Tree::Number(value) => ("number", value.into_raw()).into_bound_py_any(py),
            Tree::Variable(name) => name.into_bound_py_any(py),
            Tree::Apply(operation, arguments) => {
                (operation, Vec::from_iter(arguments.into_iter().map(Nested))).into_bound_py_any(py)
            }
        }
    }
}

/// All that a finding says, which Python sees as a dictionary.
#[derive(IntoPyObject)]
struct Fields {
    verdict: String,
    statement: String,
    line: usize,
    span: (usize, usize),
    exercise: Option<String>,
    row: Option<BTreeMap<String, String>>,
    result: Option<(String, Nested)>,
    counterexample: Option<Vec<(String, String, Nested)>>,
    winning_move: Option<Vec<String>>,
    moves: Option<Vec<[String; 2]>>,
    other_moves: Option<Vec<[String; 2]>>,
    flaw_line: Option<usize>,
    supplied: Vec<String>,
    suggestions: Vec<String>,
    message: Option<String>,
    help: Vec<String>,
}

impl From<&Finding> for Fields {
    fn from(finding: &Finding) -> Self {
        let trees = finding.trees();
        let counterexample = finding.counterexample().zip(trees.counterexample).map(|(texts, trees)| {
            texts.into_iter().zip(trees.into_values()).map(|((name, text), tree)| (name, text, Nested(tree))).collect()
        });
        Self {
            verdict: finding.verdict().to_string(),
            statement: finding.statement().to_owned(),
            line: finding.line(),
            span: (finding.span().start, finding.span().end),
            exercise: finding.exercise().map(str::to_owned),
            row: finding.row(),
            result: finding.result().zip(trees.result.map(Nested)),
            counterexample,
            winning_move: finding.winning_move(),
            moves: finding.moves(),
            other_moves: finding.other_moves(),
            flaw_line: finding.flaw_line(),
            supplied: finding.supplied().iter().map(ToString::to_string).collect(),
            suggestions: finding.suggestions(),
            message: finding.message().map(str::to_owned),
            help: finding.help().to_vec(),
        }
    }
}

fn fields<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Fields> {
    findings.map(Fields::from).collect()
}

#[pyclass(frozen, module = "gnomon._native")]
struct Report(Arc<gnomon::Report>);

#[pymethods]
impl Report {
    fn verdict(&self) -> String {
        self.0.verdict().to_string()
    }

    fn write(&self, py: Python, form: &str, name: String, worksheet: bool, fragment: bool) -> PyResult<String> {
        let write: fn(&gnomon::Report, &str) -> String = match form {
            "text" => gnomon::Report::to_text,
            "json" => gnomon::Report::to_json,
            "latex" => gnomon::Report::to_latex,
            "markdown" => gnomon::Report::to_markdown,
            "html" => gnomon::Report::to_html,
            "lean" => gnomon::Report::to_lean,
            "certificate" => |report, _| report.certificate(),
            _ => return Err(Error::new_err(format!("there is no form '{form}'"))),
        };
        let report = self.0.clone();
        wait(py, move || {
            let report = if worksheet { report.worksheet().into() } else { report };
            let report = if fragment { report.fragment().into() } else { report };
            write(&report, &name)
        })
    }
}

#[pyfunction]
fn run(py: Python, source: String, syntax: &str, timeout: f64, working: bool) -> PyResult<(Report, Vec<Fields>)> {
    search(py, syntax, timeout, move |mut options| {
        options.working = working;
        let report = gnomon::run(&source, &options);
        let findings = fields(report.findings());
        (Report(report.into()), findings)
    })
}

/// The accepted findings, the unsettled ones, the rejections, and the text of it all.
type Audit = (Vec<Fields>, Vec<Fields>, Vec<String>, String);

#[pyfunction]
fn check(py: Python, certificate: String) -> PyResult<Audit> {
    wait(py, move || {
        let audit = gnomon::check(&certificate)?;
        let rejections = audit.rejections().map(str::to_owned).collect();
        Ok((fields(audit.accepted()), fields(audit.unsettled()), rejections, audit.to_text()))
    })?
    .map_err(raised)
}

#[pyclass(frozen, module = "gnomon._native")]
struct Key(Arc<gnomon::Key>);

#[pymethods]
impl Key {
    #[new]
    fn new(py: Python, source: String, syntax: &str, timeout: f64) -> PyResult<Self> {
        search(py, syntax, timeout, move |options| Self(gnomon::Key::new(&source, &options).into()))
    }

    fn exercises(&self) -> Vec<String> {
        self.0.exercises().map(str::to_owned).collect()
    }

    /// Ctrl-C cancels nothing here, since that would spoil the key for good.
    fn mark(&self, py: Python, exercise: String, answer: String) -> PyResult<(String, String)> {
        let key = self.0.clone();
        let marked = wait(py, move || key.mark(&exercise, &answer))?.map_err(raised)?;
        Ok((marked.mark.to_string(), marked.feedback))
    }
}

#[pyfunction]
fn bernoulli(py: Python, n: u32) -> PyResult<(BigInt, BigInt)> {
    wait(py, move || gnomon::bernoulli(n))?.map(BigRational::into_raw).map_err(raised)
}

#[pyfunction]
fn power_sum(py: Python<'_>, k: u32) -> PyResult<Bound<'_, PyList>> {
    let list = PyList::empty(py);
    for coefficient in wait(py, move || gnomon::power_sum(k))?.map_err(raised)? {
        // There may be hundreds of megabytes, so other threads and Ctrl-C get their turn.
        list.append(py.detach(|| coefficient.into_raw()))?;
        py.check_signals()?;
    }
    Ok(list)
}

/// As `str`, which Python refuses past 4,300 digits.
#[pyfunction]
fn digits(py: Python, n: BigInt) -> PyResult<String> {
    wait(py, move || n.to_string())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Error, Key, Report, bernoulli, check, digits, power_sum, run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
