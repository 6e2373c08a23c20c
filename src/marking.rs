//! The public face of marking, which holds each answer to its time.

use std::sync::Arc;

use crate::backstop::{Missed, Work, Worker};
use crate::engine::marking::Question;
use crate::language::Source;
use crate::{Error, HAS_THREADS, Mark, Marked, Options, engine};

/// A problem or a sheet, worked once, against which answers are marked. Threads may share it.
///
/// The last statement of each exercise is its question.
///
/// ```
/// use gnomon::{Key, Mark, Options};
///
/// let key = Key::new("exercise 1 { derive sum(i^2, i = 1..n) }", &Options::default());
/// assert_eq!(key.mark("1", "S = n(n+1)(2n+1)/6")?.mark, Mark::Right);
/// let marked = key.mark("1", "n(2n-1)")?;
/// assert_eq!((marked.mark, &*marked.feedback), (Mark::Wrong, "at n = 2 yours gives 6, and the sum is 5"));
/// # Ok::<(), gnomon::Error>(())
/// ```
pub struct Key {
    questions: Vec<(String, Result<Arc<Question>, String>)>,
    options: Options,
}

impl Key {
    /// Works every statement. The time-out of `options` holds for each of them, and later for each answer.
    pub fn new(source: &str, options: &Options) -> Self {
        crate::on_large_stack(|| Self::of(Source::alone(source, options.syntax), options))
    }

    pub(crate) fn of(source: Source, options: &Options) -> Self {
        let (problem, options) = (source.problem.clone(), Options { working: false, ..options.clone() });
        let findings = Vec::from_iter(Work::of(source.into(), options.clone()));
        Self { questions: Question::all(problem, &findings), options }
    }

    /// The names of the exercises, in order.
    pub fn exercises(&self) -> impl Iterator<Item = &str> {
        self.questions.iter().map(|(name, _)| name.as_str())
    }

    /// Marks one answer, as a student typed it: an expression, a list, a condition or a proof.
    ///
    /// # Errors
    /// [`Error::Unmarkable`] if there is no such exercise, or its question is not proved. No answer causes an error.
    pub fn mark(&self, exercise: &str, answer: &str) -> Result<Marked, Error> {
        let found = self.questions.iter().find(|(name, _)| name == exercise);
        let (_, question) = found.ok_or_else(|| Error::Unmarkable(format!("there is no exercise {exercise}")))?;
        let question = question.clone().map_err(Error::Unmarkable)?;
        Ok(if HAS_THREADS { self.in_time(question, answer) } else { question.mark(answer, Box::new(|| false)) })
    }

    /// One step on huge numbers can overrun the time, so the work is on a thread that can be left behind.
    fn in_time(&self, question: Arc<Question>, answer: &str) -> Marked {
        let answer = answer.to_owned();
        let worker = Worker::start(self.options.clone(), move |sender, start_clock| {
            drop(sender.send(question.mark(&answer, start_clock())));
        });
        Mark::Undecided.because(match worker.map(|worker| worker.wait()) {
            Some(Ok(marked)) => return marked,
            Some(Err(Missed::Cancelled)) => "the work was cancelled",
            Some(Err(Missed::Overdue)) => engine::marking::TOO_SLOW,
            Some(Err(Missed::Panicked)) => "the marking stopped at a bug in gnomon",
            None => crate::NO_THREAD,
        })
    }
}

impl std::fmt::Debug for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Key").field("exercises", &Vec::from_iter(self.exercises())).finish_non_exhaustive()
    }
}
