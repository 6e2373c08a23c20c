//! The user's own proof of a `prove` statement.

use super::{Domain, Formula, Name, Span, Term};

/// A stretch of the source, and the line that a message about it names.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub span: Span,
    /// The byte whose line that is.
    pub at: usize,
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) struct WrittenProof {
    /// From the word `proof` up to the first brace.
    pub heading: Place,
    pub plan: Plan,
    pub steps: Vec<ProofStep>,
}

#[derive(Clone, Debug)]
pub(crate) enum Plan {
    Direct,
    /// The claim is assumed at this variable, and shown at the next value.
    Induction(Name),
    /// The claim is assumed wherever this measure is smaller.
    Strong(Term),
}

#[derive(Clone, Debug)]
pub(crate) enum ProofStep {
    /// The links of a chain, each starting where the last ended; or a single formula.
    Have(Vec<(Place, Formula)>),
    Case(Place, Formula, Vec<ProofStep>),
    /// At most one, in the outermost block of an induction.
    Base(Place, Vec<ProofStep>),
    /// A name for the rest of the block, where it is written as a variable.
    Let(Place, Name, Term),
    /// A move in a game, by where it lands.
    Move(Place, Vec<Term>),
    /// The witnesses of an `exists`, or a move in a game by the values of its choices.
    Take(Place, Vec<(Name, Term)>),
    /// Names for the rest of the block, for what is known to exist.
    Obtain(Place, Witnesses),
}

#[derive(Clone, Debug)]
pub(crate) struct Witnesses {
    pub domain: Option<Domain>,
    pub names: Vec<Name>,
    pub property: Formula,
}
