//! `lean`: writes the proofs as a Lean file, or has Lean check them.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use clap::Args;
use itertools::Itertools;

use super::files::{self, Input};
use super::{Stop, complain, output, print, seconds};
use crate::engine::{self, Finding, Verdict};
use crate::lean::{Export, Omission, VERSION};
use crate::render::{diagnostic, printable};
use crate::syntax;

/// The axioms of Lean's own logic.
const STANDARD_AXIOMS: [&str; 3] = ["propext", "Classical.choice", "Quot.sound"];

#[derive(Args)]
pub(super) struct Options {
    /// A problem file, a folder of *.gnomon files, or - for standard input
    file: PathBuf,
    /// Have the `lean` on the PATH check the proofs, and print only its verdict
    #[arg(long)]
    verify: bool,
    /// Write the Lean file here, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The time allowed to find each proof [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

pub(super) fn run(Options { file, verify, output, timeout }: Options) -> Result<u8, Stop> {
    let inputs = files::problems(vec![file]);
    output::spare_inputs(&inputs, "output", output.as_deref())?;
    let (mut export, mut verdict) = (Export::default(), Verdict::Proved);
    for (place, input) in inputs.iter().enumerate() {
        let namespace = if inputs.len() == 1 { "Problem".to_owned() } else { format!("Problem{}", place + 1) };
        verdict = verdict.graver(add(input, &namespace, timeout.unwrap_or(engine::DEFAULT_TIMEOUT), &mut export)?);
    }
    let text = export.text();
    match &output {
        Some(path) => output::save(path, &text)?,
        None if !verify => print(&text)?,
        None => {}
    }
    if verify {
        verdict = verdict.graver(check(&text, &export.theorems)?);
    }
    Ok(verdict.exit_status())
}

/// `Unknown` if a statement is left out, or `Error` if one cannot be read.
fn add(input: &Input, namespace: &str, timeout: Duration, export: &mut Export) -> Result<Verdict, Stop> {
    let (file, source) = (input.name(), input.read(files::PROBLEM_LIMIT).map_err(|fault| Stop::Failed(fault.message))?);
    let problem = syntax::parse(&source);
    let findings: Vec<Finding> = crate::backstop::run(source[..].into(), problem.clone().into(), timeout).collect();
    findings.iter().for_each(|finding| complain(&diagnostic::all(&file, &source, finding)));
    let omissions = export.add(&file, namespace, &problem, &findings);
    for Omission { line, statement, obstacle } in &omissions {
        complain(&(printable(&format!("warning: {file}:{line}: left out `{statement}`: {obstacle}")) + "\n"));
    }
    Ok(match (findings.iter().any(|finding| finding.verdict() == Verdict::Error), omissions.is_empty()) {
        (true, _) => Verdict::Error,
        (false, false) => Verdict::Unknown,
        (false, true) => Verdict::Proved,
    })
}

/// `Refuted` unless Lean accepts every theorem from its standard axioms.
fn check(text: &str, theorems: &[String]) -> Result<Verdict, Stop> {
    let file = tempfile::Builder::new().prefix("gnomon").suffix(".lean").tempfile();
    let file = file.and_then(|mut file| file.write_all(text.as_bytes()).map(|()| file));
    let file = file.map_err(|error| Stop::Failed(format!("cannot write a file for Lean: {error}")))?;
    let ran = Command::new("lean").arg(file.path()).output().map_err(|error| {
        Stop::Failed(match error.kind() {
            ErrorKind::NotFound => format!(
                "there is no `lean` on the PATH; install Lean {VERSION} from https://lean-lang.org/install, \
                 or with `micromamba install -c conda-forge lean4={VERSION}`"
            ),
            _ => format!("cannot run `lean`: {error}"),
        })
    })?;
    let said = String::from_utf8_lossy(&[ran.stdout, ran.stderr].concat()).into_owned();
    let faults = if ran.status.success() {
        let reports = said.split_whitespace().join(" ");
        theorems.iter().filter_map(|name| fault(&reports, name)).collect_vec()
    } else {
        complain(&said.lines().map(|line| printable(line) + "\n").join(""));
        vec![format!("Lean rejected the file ({}); it is written for Lean {VERSION}", ran.status)]
    };
    if !faults.is_empty() {
        complain(&faults.iter().map(|fault| format!("error: {}\n", printable(fault))).join(""));
        return Ok(Verdict::Refuted);
    }
    let count = if theorems.len() == 1 { "1 theorem".to_owned() } else { format!("{} theorems", theorems.len()) };
    print(&format!("Lean accepted {count}, with no axioms but {}.\n", STANDARD_AXIOMS.join(", ")))?;
    Ok(Verdict::Proved)
}

/// What is wrong with Lean's answer to `#print axioms`.
fn fault(reports: &str, theorem: &str) -> Option<String> {
    let listed =
        reports.split_once(&format!("'{theorem}' depends on axioms: [")).and_then(|(_, rest)| rest.split_once(']'));
    match listed {
        Some((axioms, _)) => {
            let other = axioms.split(", ").find(|axiom| !STANDARD_AXIOMS.contains(axiom));
            other.map(|axiom| format!("`{theorem}` rests on the axiom `{axiom}`"))
        }
        None if reports.contains(&format!("'{theorem}' does not depend on any axioms")) => None,
        None => Some(format!("Lean did not list the axioms of `{theorem}`")),
    }
}
