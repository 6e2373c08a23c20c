//! `lean`: writes the proofs as a Lean file, or has Lean check them.

use std::fs;
use std::io::{self, ErrorKind, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;

use super::files::{self, Input};
use super::output::{Destination, Outcome};
use super::{Stop, cache, complain, interrupt, print, seconds, sheets, warn};
use crate::engine::{self, Finding, Verdict};
use crate::output::lean::{Export, Omission, VERSION};
use crate::output::{diagnostic, printable};

/// The axioms of Lean's own logic.
const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];
/// Errors that Lean places in the file, though the fault is in its installation or its resources.
const MISHAPS: [&str; 5] =
    ["unknown module prefix", "object file", "failed to read file", "out of memory", "excessive memory"];
/// The module that the prelude is compiled to.
const PRELUDE: &str = "GnomonPrelude";

/// How a run of Lean ended, and what it printed.
type Reply = (ExitStatus, String);

#[derive(Args)]
pub(super) struct Options {
    /// A problem file, a sheet (.tex or .md), a folder of *.gnomon files, or - for standard input
    file: PathBuf,
    /// Have the `lean` on the PATH check the proofs, and print only its verdict
    #[arg(long)]
    verify: bool,
    /// Write the Lean file here, whole or not at all; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The time allowed to find each proof [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub(super) fn run(Options { file, verify, output, timeout }: Options) -> Result<u8, Stop> {
    let inputs = files::problems(vec![file]);
    let output = match output {
        None if verify => Destination::Nowhere,
        path => Destination::open("output", path.as_deref(), &sheets::with_parts(&inputs, None))?,
    };
    let version = verify.then(version).transpose()?;
    let (mut export, mut verdict, mut outcome) = (Export::default(), Verdict::Proved, Outcome::default());
    let timeout = timeout.unwrap_or(engine::DEFAULT_TIMEOUT);
    for (place, input) in inputs.iter().enumerate() {
        let namespace = if inputs.len() == 1 { "Problem".to_owned() } else { format!("Problem{}", place + 1) };
        verdict = verdict.graver(add(input, &namespace, timeout, &mut export, &mut outcome)?);
    }
    output.save(&export.text(), outcome)?;
    if let Some(version) = version {
        let count = format!("{} theorem{}", export.theorems.len(), if export.theorems.len() == 1 { "" } else { "s" });
        complain(&format!("Lean is checking {count}, which may take some minutes.\n"));
        let accepted = format!("Lean accepted {count}, with no axioms but {}.\n", STANDARD_AXIOMS.join(", "));
        match (is_accepted(check(&export, &version)?, &export.theorems)?, output) {
            (false, _) => verdict = verdict.graver(Verdict::Refuted),
            (true, Destination::Standard) => complain(&accepted),
            (true, _) => print(&accepted)?,
        }
    }
    Ok(verdict.exit_status())
}

/// `Unknown` if a statement is left out, or `Error` if one cannot be read.
fn add(
    input: &Input,
    namespace: &str,
    timeout: Duration,
    export: &mut Export,
    outcome: &mut Outcome,
) -> Result<Verdict, Stop> {
    let (file, source) =
        (input.name(), Arc::new(sheets::read(input, None).map_err(|fault| Stop::Failed(fault.message))?));
    let options = crate::Options { timeout, working: false, ..Default::default() };
    let findings: Vec<Finding> = crate::backstop::Work::of(source.clone(), options).collect();
    findings.iter().for_each(|finding| outcome.count(finding));
    findings.iter().for_each(|finding| complain(&diagnostic::all(&file, &source.written, finding)));
    let omissions = export.add(&file, namespace, &engine::as_settled(source.problem.clone(), &findings), &findings);
    for Omission { line, statement, obstacle } in &omissions {
        warn(&format!("{file}:{line}: left out `{statement}`: {obstacle}"));
    }
    Ok(match (findings.iter().any(|finding| finding.verdict() == Verdict::Error), omissions.is_empty()) {
        (true, _) => Verdict::Error,
        (false, false) => Verdict::Unknown,
        (false, true) => Verdict::Proved,
    })
}

fn advice() -> String {
    format!(
        "install Lean {VERSION} from https://lean-lang.org/install, \
         or with `micromamba install -c conda-forge lean4={VERSION}`"
    )
}

/// Runs `lean` to its end, or until a signal comes. The caller holds a `Delay`, so that Lean does not outlive us.
fn run_lean(command: &mut Command, _: &interrupt::Delay) -> Result<Reply, Stop> {
    let failed = |error: io::Error| Stop::Failed(format!("cannot run `lean`: {error}"));
    let mut log = tempfile::tempfile().map_err(no_file)?;
    let (out, err) = (log.try_clone().map_err(no_file)?, log.try_clone().map_err(no_file)?);
    let mut child = match command.stdin(Stdio::null()).stdout(out).stderr(err).spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(Stop::Failed(format!("there is no `lean` on the PATH; {}", advice())));
        }
        child => child.map_err(failed)?,
    };
    let style = ProgressStyle::with_template("{spinner} Lean has run for {elapsed}").expect("the template is valid");
    let spinner = ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear);
    while child.try_wait().map_err(failed)?.is_none() {
        if interrupt::is_pending() {
            child.kill().map_err(failed)?;
        }
        std::thread::sleep(interrupt::POLL);
        spinner.tick();
    }
    let mut said = Vec::new();
    log.rewind().and_then(|()| log.read_to_end(&mut said)).map_err(failed)?;
    Ok((child.wait().map_err(failed)?, String::from_utf8_lossy(&said).into_owned()))
}

fn no_file(error: io::Error) -> Stop {
    Stop::Failed(format!("cannot write a file for Lean: {error}"))
}

fn quote(said: &str) {
    complain(&said.lines().map(|line| printable(line) + "\n").join(""));
}

/// All that Lean says of its build. Another release may reject a right proof. A patch to this one will do.
fn version() -> Result<String, Stop> {
    let (status, said) = run_lean(Command::new("lean").arg("--version"), &interrupt::Delay::new())?;
    let build = said.split_once("Lean (version ").and_then(|(_, rest)| rest.lines().next());
    let version = build.and_then(|build| build.split([',', ')']).next());
    let fault = match version.filter(|_| status.success()) {
        Some(version) if version.split('.').take(2).eq(VERSION.split('.').take(2)) => {
            return Ok(build.unwrap_or(version).to_owned());
        }
        Some(version) => format!("is version {version}"),
        None => {
            quote(&said);
            format!("does not tell its version ({status})")
        }
    };
    Err(Stop::Failed(format!("the `lean` on the PATH {fault}; {}", advice())))
}

/// Has Lean check the problem over the compiled prelude. If that fails, the verdict is the one on the whole file.
fn check(export: &Export, version: &str) -> Result<Reply, Stop> {
    let delay = interrupt::Delay::new();
    // Lean reads only from here, so nothing that happens to the cache meanwhile can reach it.
    let folder = tempfile::Builder::new().prefix("gnomon").tempdir().map_err(no_file)?;
    let (folder, prelude) = (folder.path(), export.prelude());
    let compiled = folder.join(PRELUDE).with_extension("olean");
    let is_stopped = |(status, _): &Reply| status.code().is_none() || interrupt::is_pending();
    let entry = cache::Entry::new("preludes", &[version, &prelude]);
    let is_compiled = if let Some(content) = entry.read() {
        fs::write(&compiled, content).is_ok()
    } else {
        let mut command = lean_on(folder, PRELUDE, &prelude)?;
        let reply = run_lean(command.arg("--root").arg(folder).arg("-o").arg(&compiled), &delay)?;
        if is_stopped(&reply) {
            return Ok(reply);
        }
        let content = fs::read(&compiled).ok().filter(|_| reply.0.success());
        if let Some(Err(error)) = content.as_ref().map(|content| entry.write(content)) {
            warn(&format!("the compiled prelude is not kept for the next run: {error}"));
        }
        content.is_some()
    };
    if is_compiled {
        let problem = format!("import {PRELUDE}\n{}", export.problem());
        let reply = run_lean(lean_on(folder, "Problem", &problem)?.env("LEAN_PATH", folder), &delay)?;
        if reply.0.success() || is_stopped(&reply) {
            return Ok(reply);
        }
    }
    run_lean(&mut lean_on(folder, "Export", &export.text())?, &delay)
}

/// Writes a module, and gives the command that checks it.
fn lean_on(folder: &Path, module: &str, text: &str) -> Result<Command, Stop> {
    let (file, mut command) = (folder.join(module).with_extension("lean"), Command::new("lean"));
    fs::write(&file, text).map_err(no_file)?;
    command.arg(file);
    Ok(command)
}

/// Whether Lean accepts every theorem from its standard axioms. A Lean that gives no verdict is an error.
fn is_accepted((status, said): Reply, theorems: &[String]) -> Result<bool, Stop> {
    if !status.success() {
        quote(&said);
        // An objection has a place, as in `FILE:3:14: error`. What follows the first may be its consequence.
        let is_placed = |line: &&str| line.split_once(": error").is_some_and(|(at, _)| at.ends_with(char::is_numeric));
        let objection = said.lines().find(is_placed).filter(|line| !MISHAPS.iter().any(|words| line.contains(words)));
        if status.code() != Some(1) || objection.is_none() {
            return Err(Stop::Failed(format!("Lean broke down or was stopped ({status}), so it gave no verdict")));
        }
        complain("error: Lean rejected the file\n");
        return Ok(false);
    }
    let (reports, mut is_accepted) = (said.split_whitespace().join(" "), true);
    for theorem in theorems {
        let unlisted = || Stop::Failed(format!("Lean did not list the axioms of `{theorem}`, so it gave no verdict"));
        if let Some(axiom) = axioms(&reports, theorem).ok_or_else(unlisted)?.find(|a| !STANDARD_AXIOMS.contains(a)) {
            quote(&format!("error: `{theorem}` rests on the axiom `{axiom}`"));
            is_accepted = false;
        }
    }
    Ok(is_accepted)
}

/// Lean's answer to `#print axioms`.
fn axioms<'r>(reports: &'r str, theorem: &str) -> Option<impl Iterator<Item = &'r str>> {
    let list = match reports.split_once(&format!("'{theorem}' depends on axioms: [")) {
        Some((_, rest)) => rest.split_once(']')?.0,
        None => reports.contains(&format!("'{theorem}' does not depend on any axioms")).then_some("")?,
    };
    Some(list.split_terminator(", "))
}
