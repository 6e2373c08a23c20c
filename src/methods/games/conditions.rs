//! Reading the conditions on a position.

use crate::logic::{Builtin, Formula, Relation, Term};

pub(super) fn is_root(term: &Term) -> bool {
    matches!(term, Term::Call(Builtin::Phi | Builtin::Sqrt, _))
}

/// An inequality, from its smaller side to its greater.
pub(super) fn ascending(formula: &Formula) -> Option<(&Term, Relation, &Term)> {
    match formula {
        Formula::Compare(low, relation @ (Relation::Lt | Relation::Le), high) => Some((low, *relation, high)),
        Formula::Compare(high, relation @ (Relation::Gt | Relation::Ge), low) => Some((low, relation.reversed(), high)),
        _ => None,
    }
}
