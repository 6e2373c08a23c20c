//! How hard the prover tries.

use super::{GaveUp, Prover, Search};

/// Limits for a part of a search. What it leaves unsaid stays as it is round that part.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    cases: Option<u32>,
    steps: u64,
    opaque: Option<bool>,
}

impl Effort {
    /// Powers, functions and sums are mere unknowns, which is quick where lemmas say all that matters.
    pub const OPAQUE: Self = Self { cases: None, steps: u64::MAX, opaque: Some(true) };
    /// The facts about them are used.
    pub const TRANSPARENT: Self = Self { opaque: Some(false), ..Self::OPAQUE };

    /// Each call of `prove` may look at so many cases.
    pub const fn cases(cases: u32) -> Self {
        Self { cases: Some(cases), steps: u64::MAX, opaque: None }
    }

    /// Also limits the cases of each call of `prove`, and the steps of all together.
    pub const fn within(self, cases: u32, steps: u64) -> Self {
        Self { cases: Some(cases), steps, ..self }
    }
}

impl Prover<'_> {
    pub fn check_time(&self) -> Search<()> {
        if self.context.has_stopped() { Err(GaveUp::Budget) } else { Ok(()) }
    }

    /// Runs `search` with the facts about powers, functions and sums only if it is stuck without them.
    pub fn opaque_first<T>(&mut self, search: impl Fn(&mut Self) -> Search<T>) -> Search<T> {
        unless_stuck(self.with(Effort::OPAQUE, &search))?.map_or_else(|| search(self), Ok)
    }

    /// Runs `search` with this effort. It is only stuck if it uses up the effort's steps while others are left.
    pub fn with<T>(&mut self, effort: Effort, search: impl FnOnce(&mut Self) -> Search<T>) -> Search<T> {
        let (cases, opaque) = (self.cases, self.opaque);
        let kept = self.normaliser.budget.steps.saturating_sub(effort.steps);
        (self.cases, self.opaque) = (effort.cases.unwrap_or(cases), effort.opaque.unwrap_or(opaque));
        self.normaliser.budget.steps -= kept;
        let outcome = search(self);
        self.normaliser.budget.steps += kept;
        (self.cases, self.opaque) = (cases, opaque);
        match outcome {
            Err(GaveUp::Budget) if kept > 0 => Err(GaveUp::Stuck("a step took too long".to_owned())),
            outcome => outcome,
        }
    }
}

/// `None` for a search that is merely stuck, so that another may be tried.
pub(crate) fn unless_stuck<T>(outcome: Search<T>) -> Search<Option<T>> {
    match outcome {
        Err(GaveUp::Stuck(_)) => Ok(None),
        outcome => outcome.map(Some),
    }
}
