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
    Have(Vec<WrittenLink>),
    /// A formula with a proof of its own.
    Lemma(Place, Formula, Vec<ProofStep>),
    Case(Place, Formula, Vec<ProofStep>),
    /// A block that ends in a contradiction.
    Suppose(Place, Formula, Vec<ProofStep>),
    /// A condition that the rest of the block assumes without loss of generality.
    Symmetry(Place, Formula),
    /// In the outermost block of an induction, with its value unless that is the least.
    Base(Place, Option<Term>, Vec<ProofStep>),
    /// At most one, in the same block. It has its letter, and the value at which the claim is assumed.
    Step(Place, Option<(Name, Term)>, Vec<ProofStep>),
    /// A name for the rest of the block, where it is written as a variable.
    Let(Place, Name, Term),
    /// A move in a game, by where it lands.
    Move(Place, Vec<Term>),
    /// The witnesses of an `exists`, or a move in a game by the values of its choices.
    Take(Place, Vec<(Name, Term)>),
    /// Names for the rest of the block, for what is known to exist.
    Obtain(Place, Witnesses),
}

/// What a link may call the sides of the formula that its block must show.
pub(crate) const SIDES: [&str; 3] = ["left side", "right side", "both sides"];

#[derive(Clone, Debug)]
pub(crate) struct WrittenLink {
    pub place: Place,
    pub formula: Formula,
    pub reason: Option<Reason>,
}

/// What follows `by`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Reason {
    Hypothesis,
    /// They may name an earlier statement.
    Words(String),
}

#[derive(Clone, Debug)]
pub(crate) struct Witnesses {
    pub domain: Option<Domain>,
    pub names: Vec<Name>,
    pub property: Formula,
}
