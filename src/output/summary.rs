//! The count of verdicts that ends a run.

use std::collections::HashMap;

use itertools::Itertools;

use crate::engine::{Finding, Verdict};

#[derive(Default)]
pub(crate) struct Summary(HashMap<Verdict, usize>);

impl Summary {
    pub fn count(&mut self, finding: &Finding) {
        if finding.is_result() {
            *self.0.entry(finding.verdict()).or_default() += 1;
        }
    }

    /// The verdict that decides the exit status.
    pub fn gravest(&self) -> Verdict {
        self.0.keys().copied().fold(Verdict::Proved, Verdict::graver)
    }

    /// `41 proved, 2 refuted, 1 unknown`. One verdict needs no summary.
    pub fn line(&self) -> Option<String> {
        let order =
            [Verdict::Proved, Verdict::Refuted, Verdict::Flawed, Verdict::Unknown, Verdict::Skipped, Verdict::Error];
        let mut counts = order.into_iter().filter_map(|verdict| match (verdict, *self.0.get(&verdict)?) {
            (Verdict::Error, count @ 2..) => Some(format!("{count} errors")),
            (_, count) => Some(format!("{count} {verdict}")),
        });
        (self.0.values().sum::<usize>() > 1).then(|| counts.join(", "))
    }
}
