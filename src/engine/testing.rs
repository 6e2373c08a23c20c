//! Answers from text, for tests.

use super::{Conclusion, DEFAULT_TIMEOUT, run};
use crate::kernel::Answer;
use crate::language::parse;
use crate::logic::Term;

/// What the kernel accepted for the last statement.
pub(crate) fn answer(source: &str) -> Answer {
    let problem = parse(source);
    match run(source, &problem, DEFAULT_TIMEOUT).last().unwrap().conclusion {
        Conclusion::Settled(settlement) => settlement.entry().answer.clone(),
        _ => panic!("not settled: {source}"),
    }
}

pub(crate) fn result(source: &str) -> Term {
    match answer(source) {
        Answer::Equals(term) => term,
        other => panic!("{source} gives {other:?}"),
    }
}
