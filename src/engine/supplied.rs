//! The parts of a written proof that gnomon filled in.

use std::fmt;

use itertools::Itertools;

use super::{Conclusion, Finding};
use crate::solver::working::{Block, Prose, prose};

/// A part of an argument that its author left out, and that gnomon worked itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Supplied {
    /// A base of the induction.
    Base,
    /// The way to the claim: the links do not reach it, or none uses the induction hypothesis.
    Step,
    /// A case that is missing or empty.
    Case,
    /// All of it, since the author's proof could not be read.
    Proof,
}

impl Supplied {
    const ALL: [Self; 4] = [Self::Base, Self::Step, Self::Case, Self::Proof];

    fn description(self) -> &'static str {
        match self {
            Self::Base => "a base case",
            Self::Step => "the step that reaches the claim",
            Self::Case => "a missing case",
            Self::Proof => "the whole argument, as the written one could not be read",
        }
    }
}

impl fmt::Display for Supplied {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Base => "base",
            Self::Step => "step",
            Self::Case => "case",
            Self::Proof => "proof",
        })
    }
}

impl Finding {
    /// What gnomon had to add to the written proof. A proof is complete if it is proved and this is empty.
    ///
    /// ```
    /// use gnomon::Supplied::{Base, Step};
    /// let source = "prove 2^n > n proof by induction on n { have 1 = 1 }";
    /// let report = gnomon::run(source, &gnomon::Options::default());
    /// assert_eq!(report.findings().next().unwrap().supplied(), [Base, Step]);
    /// ```
    pub fn supplied(&self) -> &[Supplied] {
        self.supplied.as_deref().unwrap_or_default()
    }

    /// Records what was supplied, and says so at the end of the working.
    pub(crate) fn supply(&mut self, parts: Vec<Supplied>) {
        let parts = Supplied::ALL.into_iter().filter(|part| parts.contains(part)).collect_vec();
        if let (Conclusion::Settled(settled), [_, ..]) = (&mut self.conclusion, &parts[..]) {
            let list = Prose::list(parts.iter().map(|part| part.description()), "and");
            settled.derivation.push(Block::Paragraph(prose!["To complete the proof, gnomon supplied ", list, "."]));
        }
        self.supplied = Some(parts);
    }
}
