//! One exercise in English, and as much of it as can be put into the problem language.

use itertools::Itertools;

use crate::language::sheets::{Item, Traced, Translation, english, prose};
use crate::logic::{Diagnostic, Span};

/// What stands for an exercise that is not read: one statement, with an error.
const UNREAD: &str = "prove ?";

#[derive(Debug, Default)]
pub(super) struct Passage {
    /// The user's own words, without a stem or a proof.
    pub origin: Span,
    /// Where it ends in a problem file, with its proof.
    pub end: usize,
    /// Its place in the transcript.
    pub span: Span,
    /// With the stems, on one line.
    pub words: String,
    /// Whether a refusal says more than the errors of the problem language would.
    pub is_plainly_english: bool,
    translation: Translation,
    proof: Option<Traced>,
    pub unread: Option<Diagnostic>,
    pub refusal: Option<Diagnostic>,
}

fn is_claim(statement: &Traced) -> bool {
    statement.starts_with("prove")
}

/// One of the pieces between dollars. A formula is typeset only without the stop that a display ends in.
fn with_stop_outside((place, piece): (usize, &str)) -> String {
    let formula = piece.trim_end_matches(['.', ',', ';', ' ']);
    if place.is_multiple_of(2) { piece.to_owned() } else { format!("${formula}${}", piece[formula.len()..].trim()) }
}

impl Passage {
    pub fn of(item: &Item) -> Self {
        let parts = item.stems.iter().chain([&item.text]).chain(&item.tails);
        let words = parts.flat_map(|part| part.split_whitespace()).join(" ");
        let words = words.replace("\\unreadable", "...").split('$').enumerate().map(with_stop_outside).collect();
        let mut passage = Self { origin: item.span, words, ..Self::default() };
        match item.fault.clone().map_or_else(|| english::exercise(item), Err) {
            Ok(translation) => passage.translation = translation,
            Err(fault) => return Self { refusal: Some(fault), ..passage },
        }
        let Some(text) = item.proof.as_ref().filter(|text| !text.trim().is_empty()) else {
            let shared = |span| Diagnostic::new("several parts share it").label(span, "");
            return Self { unread: item.shared_proof.map(shared), ..passage };
        };
        let proof = match &passage.translation.statements[..] {
            [others @ .., last] if is_claim(last) && !others.iter().any(is_claim) => prose::proof(text, last),
            _ => {
                let first = text.trimmed().origin_of(0..text.split_whitespace().next().map_or(0, str::len));
                Err(Diagnostic::new("only the proof of a single claim is checked")
                    .label(first.unwrap_or(item.span), ""))
            }
        };
        (passage.proof, passage.unread) = (proof.clone().ok(), proof.err());
        passage
    }

    /// A fault of the document, which is in no exercise.
    pub fn refused(fault: Diagnostic) -> Self {
        let origin = fault.labels.first().map_or(Span::default(), |label| label.span);
        Self { origin, refusal: Some(fault), ..Self::default() }
    }

    /// Whether it takes the place of its text in a problem file.
    pub fn is_wanted(&self) -> bool {
        self.refusal.is_none() || self.is_plainly_english
    }

    /// Changes to the reading in which the natural numbers start at 1, or back. False if there is only one reading.
    pub fn swap_readings(&mut self) -> bool {
        let Translation { statements, from_one, .. } = &mut self.translation;
        from_one.as_mut().map(|other| std::mem::swap(statements, other)).is_some()
    }

    pub fn write(&mut self, text: &mut Traced) {
        let start = text.len();
        for statement in self.translation.statements.iter().filter(|_| self.refusal.is_none()) {
            text.glue(if text.len() > start { "\n" } else { "" });
            text.append(&statement.trimmed());
            if let Some(method) = self.proof.as_ref().or(self.translation.induction.as_ref())
                && is_claim(statement)
            {
                text.glue(" ");
                text.append(&method.trimmed());
            }
        }
        if text.len() == start {
            text.glue(UNREAD);
        }
        self.span = Span { start, end: text.len() };
    }

    /// Gives up the proof, or else the method, or else the whole. The fault may lie in any of them.
    pub fn retreat(&mut self, fault: Diagnostic) {
        if self.proof.take().is_some() {
            self.unread = Some(fault);
        } else if self.translation.induction.take().is_none() {
            self.refusal = Some(fault);
        }
    }
}
