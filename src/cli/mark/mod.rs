//! `mark`: the answers of a class against a key. Each distinct answer is worked once, on whichever core is free.

mod class;
mod report;

use std::path::PathBuf;
use std::sync::{Mutex, mpsc};
use std::time::Duration;
use std::{iter, thread};

use clap::Args;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::files::{self, Input};
use super::output::Destination;
use super::{Stop, WITH_BACKSTOP, complain, print, seconds, sheets, spawn, table, warn};
use crate::{Key, Marked, engine};
use class::Class;

#[derive(Args)]
pub(super) struct Options {
    /// A problem file or a sheet; the last statement of each exercise is its question
    key: PathBuf,
    /// A CSV file with a row for each student and a column for each exercise, or - for standard input
    answers: PathBuf,
    /// Write the marks to a CSV file, whole or not at all [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The heading of the column that names the students [default: the first column]
    #[arg(long, value_name = "HEADING")]
    student: Option<String>,
    /// The time allowed for each answer [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
}

/// An exercise, and an answer to it.
type Cell<'a> = (&'a str, &'a str);

pub(super) fn run(options: &Options) -> Result<u8, Stop> {
    let [key_file, class_file] = &[&options.key, &options.answers].map(|path| Input::File(path.clone()));
    if let (Some(output), Some(answers)) = (&options.output, class_file.path())
        && output.is_file()
        && files::is_same(output, answers)
    {
        return Err(Stop::Failed(format!("the marks would overwrite the answers {}", class_file.name())));
    }
    let kept = sheets::with_parts(std::slice::from_ref(key_file), None);
    let output = Destination::open("marks", options.output.as_deref(), &kept)?;
    let source = sheets::read(key_file, None).map_err(|fault| Stop::Failed(fault.message))?;
    let text = class_file.read(files::PROBLEM_LIMIT).map_err(|fault| Stop::Failed(fault.message))?;
    let timeout = options.timeout.unwrap_or(engine::DEFAULT_TIMEOUT);
    let key = Key::of(source, &crate::Options { timeout, ..Default::default() });
    let faulty_key = |cause: String| Stop::Failed(format!("{}: {cause}", key_file.name()));
    if key.exercises().next().is_none() {
        return Err(faulty_key("a key needs exercises, such as `exercise 1 { compute 2^10 }`".to_owned()));
    }
    let class = class::read(&text, &key.exercises().collect_vec(), options.student.as_deref())
        .map_err(|cause| Stop::Failed(format!("cannot read {}: {cause}", class_file.name())))?;
    for exercise in &class.exercises {
        key.mark(exercise, "").map_err(|fault| faulty_key(fault.to_string()))?;
    }
    class.warnings.iter().for_each(|warning| warn(&format!("{}: {warning}", class_file.name())));

    let marked = mark_each(&key, cells(&class).flatten().unique().collect())?;
    let marks = cells(&class).map(|row| row.map(|cell| &marked[&cell]).collect()).collect_vec();
    output.write(&report::csv(&class, &marks))?;
    match (output, report::summary(&class, &marks)) {
        (Destination::Standard, summary) => complain(&summary),
        (_, summary) => print(&summary)?,
    }
    Ok(0)
}

/// Student by student.
fn cells<'a>(class: &'a Class) -> impl Iterator<Item = impl Iterator<Item = Cell<'a>>> {
    let exercises = class.exercises.iter().copied();
    class.students.iter().map(move |student| exercises.clone().zip(student.answers.iter().map(String::as_str)))
}

fn mark_each<'a>(key: &Key, cells: Vec<Cell<'a>>) -> Result<FxHashMap<Cell<'a>, Marked>, Stop> {
    let bar = table::progress_bar(cells.len(), "distinct answers");
    let (queue, (sender, receiver)) = (&Mutex::new(cells.into_iter()), mpsc::channel());
    let worker = move || {
        iter::from_fn(|| queue.lock().ok()?.next())
            .try_for_each(|cell @ (exercise, answer)| sender.send((cell, key.mark(exercise, answer).ok()?)).ok())
    };
    thread::scope(|scope| {
        spawn(scope, WITH_BACKSTOP, vec![worker; table::all_cores()])?;
        Ok(bar.wrap_iter(receiver.into_iter()).collect())
    })
}
