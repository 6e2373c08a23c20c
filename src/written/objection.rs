//! What is wrong with a proof: a false link with its counterexample, or a gap.

use crate::derivation::{Block, Derivation, Prose, prose};
use crate::kernel::Answer;
use crate::prover::{Prover, Solution};
use crate::syntax::{Formula, Place, Substitution};

#[derive(Clone, Debug)]
pub(crate) struct Objection {
    pub place: Place,
    /// In a few words, with no capital or full stop.
    pub complaint: String,
    /// A point that meets the hypotheses, where the link is false. A gap has none.
    pub counterexample: Option<Substitution>,
    pub explanation: Derivation,
}

impl Objection {
    pub fn title(&self) -> Prose {
        prose![format!("Line {}: {}.", self.place.line, self.complaint)]
    }

    pub(super) fn gap(place: Place, complaint: &str, explanation: Prose) -> Self {
        let explanation = vec![Block::Paragraph(explanation)];
        Self { place, complaint: complaint.to_owned(), counterexample: None, explanation }
    }

    /// `refutation` refutes `link`.
    pub(super) fn flaw(prover: &mut Prover, place: Place, link: &Formula, refutation: Solution) -> Option<Self> {
        let Answer::Fails { at, .. } = refutation.answer else { return None };
        let mut explanation = refutation.derivation;
        if let Formula::Compare(left, _, right) | Formula::Congruent { left, right, .. } = link
            && let Ok(difference) = prover.tidy(&(left - right))
            && !difference.is_zero()
        {
            explanation.push(Block::Paragraph(prose!["The left side minus the right side is ", difference, "."]));
        }
        Some(Self { place, complaint: "this link is false".to_owned(), counterexample: Some(at), explanation })
    }
}
