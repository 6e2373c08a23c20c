//! The English of exercises.

use super::{Item, Translation};
use crate::logic::Diagnostic;

/// The error points at the first word that the grammar does not account for.
pub(crate) fn exercise(_item: &Item) -> Result<Translation, Diagnostic> {
    Err(Diagnostic::new("not written yet"))
}

/// A condition in English, such as `$n$ is odd and $3$ divides $n$`, in the problem language.
pub(crate) fn condition(_text: &super::Traced) -> Result<super::Traced, Diagnostic> {
    Err(Diagnostic::new("not written yet"))
}
