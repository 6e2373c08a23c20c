//! What is wrong with a proof: a false link with its counterexample, or a gap.

use crate::kernel::Answer;
use crate::logic::{Formula, Place, Substitution, Term};
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Prover, Solution};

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
        if let Formula::Compare(left, _, right) | Formula::Congruent { left, right, .. } = link {
            explanation.extend(difference(prover, &(left - right), &at).map(Block::Paragraph));
        }
        Some(Self { place, complaint: "this link is false".to_owned(), counterexample: Some(at), explanation })
    }
}

/// As a formula, which often shows the slip; or as a number, where a sum or a recurrence would hide it.
fn difference(prover: &mut Prover, difference: &Term, at: &Substitution) -> Option<Prose> {
    let value = prover.value(&difference.substitute(at)).filter(|value| !value.is_zero())?;
    let is_opaque = |part: &Term| matches!(part, Term::Series(_) | Term::Apply(_));
    Some(match prover.tidy(difference).ok().filter(|formula| !formula.contains(is_opaque)) {
        Some(formula) => prose!["The left side minus the right side is ", formula, "."],
        None => prose!["The left side minus the right side is ", value, " at the first such point."],
    })
}
