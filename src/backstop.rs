//! Holds each statement to its time. The engine stops by itself between steps, but one step on huge numbers can
//! take seconds. So it works on a thread that is left behind if it overruns, and another takes up the rest.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::engine::{self, Conclusion, Finding};
use crate::kernel::{Theorem, Theory};
use crate::logic::{Content, Diagnostic, Name, Problem};
use crate::output::text::{Detail, Spacing};

/// How long after the time-out a statement is left behind.
const GRACE: Duration = Duration::from_millis(350);

/// The finding for each statement, in order. `problem` is `source`, parsed.
pub(crate) fn run(source: Arc<str>, problem: Arc<Problem>, timeout: Duration) -> impl Iterator<Item = Finding> {
    let (mut worker, mut past) = (None, Past::default());
    (0..problem.statements.len()).map(move |place| {
        let start = || Worker::start(source.clone(), problem.clone(), past.clone(), place, timeout);
        let Some(current) = worker.take().or_else(start) else {
            return Finding::of_file(problem.statements[place].line, crate::NO_THREAD.to_owned());
        };
        match (current.findings.recv(), current.findings.recv_timeout(timeout.saturating_add(GRACE))) {
            (_, Ok(finding)) => {
                past.theorems.extend(finding.settlement().map(|settled| settled.theorem.clone()));
                if let (Some(Content::Let(name)), Conclusion::Error(fault)) = (&finding.content, &finding.conclusion) {
                    past.faults.push((name.clone(), fault.clone()));
                }
                worker = Some(current);
                finding
            }
            (Ok(mut opened), Err(RecvTimeoutError::Timeout)) => {
                if let Conclusion::Unknown(reason) = &mut opened.conclusion {
                    engine::OUT_OF_TIME.clone_into(reason);
                }
                opened
            }
            _ => std::panic::resume_unwind(current.thread.join().expect_err("only a panic ends the work early")),
        }
    })
}

/// What the statements so far have settled.
#[derive(Clone, Default)]
struct Past {
    theorems: Vec<Theorem>,
    faults: Vec<(Name, Diagnostic)>,
}

struct Worker {
    /// Two for each statement: as it is read, and as it ends. Dropping this stops the thread.
    findings: Receiver<Finding>,
    thread: JoinHandle<()>,
}

impl Worker {
    fn start(source: Arc<str>, problem: Arc<Problem>, past: Past, first: usize, timeout: Duration) -> Option<Self> {
        let (sender, findings) = mpsc::channel();
        let work = move || {
            let mut theory = Theory::new(&problem);
            past.theorems.into_iter().for_each(|theorem| theory.recall(theorem));
            past.faults.into_iter().for_each(|(name, fault)| theory.withdraw(&name, fault));
            let begin = |opened: &Finding| {
                drop(sender.send(opened.clone()));
                engine::after(timeout)
            };
            for finding in engine::resume(&source, theory, first, begin) {
                // Long numbers keep their digits once written, so this puts printing within the time too.
                Spacing::default().next(&finding, Detail::Verbose);
                if sender.send(finding).is_err() {
                    break;
                }
            }
        };
        let thread = std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(work);
        Some(Self { findings, thread: thread.ok()? })
    }
}
