//! Holds each statement to its time. The engine stops by itself between steps, but one step on huge numbers can
//! take seconds. So it works on a thread that is left behind if it overruns, and another takes up the rest.

use std::ops::Range;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::engine::{self, Conclusion, Finding};
use crate::kernel::{Theorem, Theory};
use crate::language::Source;
use crate::logic::{Content, Diagnostic, Name, Problem};
use crate::output::text::{Detail, Spacing};
use crate::solver::Stop;
use crate::{HAS_THREADS, Options};

/// How long after the time-out a statement is left behind.
const GRACE: Duration = Duration::from_millis(350);
/// How often a wait looks for cancellation.
const GLANCE: Duration = Duration::from_millis(50);

/// The finding for each statement, in order.
pub(crate) struct Work {
    job: Job,
    /// What the findings are led back to.
    written: Option<Arc<Source>>,
    places: Range<usize>,
    /// It sends two findings for each statement: as it is read, and as it ends.
    worker: Option<Worker<Finding>>,
    /// The findings that are left once the work is cancelled.
    unworked: Option<std::vec::IntoIter<Finding>>,
}

/// A problem, and what its statements so far have settled.
#[derive(Clone)]
struct Job {
    source: Arc<str>,
    problem: Arc<Problem>,
    options: Options,
    theorems: Vec<Theorem>,
    faults: Vec<(Name, Diagnostic)>,
}

impl Job {
    fn theory(&self) -> Theory<'_> {
        let mut theory = Theory::new(&self.problem);
        self.theorems.iter().for_each(|theorem| theory.recall(theorem.clone()));
        self.faults.iter().for_each(|(name, fault)| theory.withdraw(name, fault.clone()));
        theory
    }

    fn record(&mut self, finding: &Finding) {
        self.theorems.extend(finding.settlement().map(|settled| settled.theorem.clone()));
        if let (Some(Content::Let(name)), Conclusion::Error(fault)) = (&finding.content, &finding.conclusion) {
            self.faults.push((name.clone(), fault.clone()));
        }
    }

    fn is_cancelled(&self) -> bool {
        self.options.cancellation.is_cancelled()
    }

    fn start(self, first: usize) -> Option<Worker<Finding>> {
        Worker::start(self.options.clone(), move |sender, start_clock| {
            let begin = |opened: &Finding| {
                drop(sender.send(opened.clone()));
                start_clock()
            };
            for finding in engine::resume(&self.source, self.theory(), first, self.options.working, begin) {
                // Long numbers keep their digits once written, so this puts printing within the time too.
                Spacing::default().next(&finding, if self.options.working { Detail::Verbose } else { Detail::Quiet });
                if sender.send(finding).is_err() || self.is_cancelled() {
                    break;
                }
            }
        })
    }
}

impl Work {
    /// `problem` is `source`, parsed.
    pub fn new(source: Arc<str>, problem: Problem, options: Options) -> Self {
        let places = 0..problem.statements.len();
        let job = Job { source, problem: problem.into(), options, theorems: Vec::new(), faults: Vec::new() };
        Self { job, written: None, places, worker: None, unworked: None }
    }

    pub fn of(source: Arc<Source>, options: Options) -> Self {
        let work = Self::new(source.text().into(), source.problem.clone(), options);
        Self { written: Some(source), ..work }
    }

    /// `None` if the work is cancelled meanwhile.
    fn settle(&mut self, place: usize) -> Option<Finding> {
        let job = &self.job;
        if !HAS_THREADS {
            let Options { clock, timeout, working, .. } = job.options;
            let begin = |_: &Finding| -> crate::solver::Stop {
                let began = clock.map(|now| (now, now()));
                Box::new(move || began.is_some_and(|(now, then)| now().saturating_sub(then) > timeout))
            };
            return engine::resume(&job.source, job.theory(), place, working, begin).next();
        }
        let Some(worker) = self.worker.take().or_else(|| job.clone().start(place)) else {
            return Some(Finding::of_file(job.problem.statements[place].line, crate::NO_THREAD.to_owned()));
        };
        let opened = worker.results.recv();
        match (opened, worker.wait()) {
            // The next file's thread can then have this one's stack and heap.
            (_, Ok(finding)) if self.places.is_empty() => worker.thread.join().ok().and(Some(finding)),
            (_, Ok(finding)) => {
                self.worker = Some(worker);
                Some(finding)
            }
            (_, Err(Missed::Cancelled)) => None,
            (Ok(opened), Err(Missed::Overdue)) => Some(opened.left_because(engine::OUT_OF_TIME)),
            _ => std::panic::resume_unwind(worker.thread.join().expect_err("only a panic ends the work early")),
        }
    }

    fn advance(&mut self) -> Option<Finding> {
        let place = self.places.next()?;
        // A search that was cut short may have settled for less, so what it found is not used.
        if !self.job.is_cancelled()
            && let Some(finding) = self.settle(place).filter(|_| !self.job.is_cancelled())
        {
            self.job.record(&finding);
            return Some(finding);
        }
        let unworked = || {
            let theory = self.job.theory();
            let open = |place| Finding::open(&self.job.source, &theory, place).left_because("the work was cancelled");
            (place..self.places.end).map(open).collect::<Vec<_>>().into_iter()
        };
        self.unworked.get_or_insert_with(|| crate::on_large_stack(unworked)).next()
    }
}

impl Iterator for Work {
    type Item = Finding;

    fn next(&mut self) -> Option<Finding> {
        let finding = self.advance()?;
        Some(if let Some(source) = &self.written { finding.led_back(source) } else { finding })
    }
}

/// A thread that can be left behind.
pub(crate) struct Worker<T> {
    results: Receiver<T>,
    thread: JoinHandle<()>,
    options: Options,
    /// The thread stops when this is dropped.
    _wanted: Arc<()>,
}

/// Why a result did not come.
pub(crate) enum Missed {
    Cancelled,
    Overdue,
    Panicked,
}

impl<T: Send + 'static> Worker<T> {
    /// `work` is given where to send its results, and a function that starts the clock for one of them.
    pub fn start(options: Options, work: impl FnOnce(Sender<T>, &dyn Fn() -> Stop) + Send + 'static) -> Option<Self> {
        let ((sender, results), _wanted) = (mpsc::channel(), Arc::new(()));
        let (wanted, timeout, cancellation) = (Arc::downgrade(&_wanted), options.timeout, options.cancellation.clone());
        let start_clock = move || -> Stop {
            let (is_late, cancellation, wanted) = (engine::after(timeout), cancellation.clone(), wanted.clone());
            Box::new(move || is_late() || cancellation.is_cancelled() || wanted.strong_count() == 0)
        };
        let thread =
            std::thread::Builder::new().stack_size(crate::STACK_BYTES).spawn(move || work(sender, &start_clock));
        Some(Self { results, thread: thread.ok()?, options, _wanted })
    }

    /// The next result, if it comes in time.
    pub fn wait(&self) -> Result<T, Missed> {
        let is_overdue = engine::after(self.options.timeout.saturating_add(GRACE));
        loop {
            match self.results.recv_timeout(GLANCE) {
                _ if self.options.cancellation.is_cancelled() => return Err(Missed::Cancelled),
                Ok(result) => return Ok(result),
                Err(RecvTimeoutError::Disconnected) => return Err(Missed::Panicked),
                Err(RecvTimeoutError::Timeout) if is_overdue() => return Err(Missed::Overdue),
                Err(RecvTimeoutError::Timeout) => {}
            }
        }
    }
}
