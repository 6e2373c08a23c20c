//! Proofs in English.

use super::Traced;
use crate::logic::Diagnostic;

/// The `proof ... { ... }` for `statement`, which is a `prove` of the problem language.
pub(crate) fn proof(_text: &Traced, _statement: &str) -> Result<Traced, Diagnostic> {
    Err(Diagnostic::new("not written yet"))
}
