//! A certificate as plain data. Nothing here is believed until it is checked.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::logic::{Fate, Fold, Formula, Name, Outcome, Position, Range, Substitution, Term};

/// The version of the certificate format that this release writes.
pub(crate) const FORMAT: u32 = 2;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificate {
    pub format: u32,
    /// The problem, in the notation of grammar/certificate.pest. Goals come from here and from nowhere else.
    pub source: String,
    /// Long runs of digits. `#0` in a proof is short for the first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub numerals: Vec<String>,
    pub proofs: Vec<Entry>,
}

/// The settlement of one statement.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    /// The statement's place in the source, counting every statement from 0.
    pub statement: usize,
    pub answer: Answer,
    pub proof: Proof,
}

/// What is asserted about a statement. The kernel builds the goal from the two.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Answer {
    /// The claim of a `prove` is true.
    Holds,
    /// The claim of a `prove` is false or undefined at a point, or the term of a `derive` or
    /// `compute` is undefined there.
    Fails { at: Substitution, suggestions: Vec<Suggestion> },
    /// The closed form of a `derive`, or the value of a `compute`.
    Equals(Term),
    /// The limit of a `compute` is not finite.
    Diverges(Fate),
    /// Every solution of a `find`, ascending.
    Solutions(Vec<Vec<Term>>),
    /// A condition with no quantifier that holds exactly at the solutions of a `find`.
    Where(Formula),
    /// The condition, on the variables of a `solve`, that holds exactly at the losing positions.
    LosingWhen(Formula),
    /// Who wins from the one position of a `solve`, and by which move.
    Position {
        outcome: Outcome,
        best_move: Option<Move>,
        /// The part of a sum in which the move is made, counted from 0.
        #[serde(default)]
        part: usize,
    },
}

impl Answer {
    /// Where the statement fails.
    pub fn point(&self) -> Option<&Substitution> {
        if let Self::Fails { at, .. } = self { Some(at) } else { None }
    }
}

/// A corrected claim, with its own proof.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Suggestion {
    pub claim: Formula,
    pub range: Range,
    pub proof: Proof,
}

/// One of a game's families of moves, counted from 0, with a value for each of its choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Move {
    pub family: usize,
    pub choices: Vec<Term>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Proof {
    /// The range is finite, and the claim is evaluated at each of its points.
    Evaluation,
    /// Each step is a formula that holds for all real values of its variables. Steps refer to
    /// earlier ones by place, counted from 0, and the last is the goal.
    Deduction { formulas: Vec<Formula>, steps: Vec<Step> },
    /// A claim about arbitrary sequences fails for these particular ones.
    Example(Example),
    /// A claim about boards fails in these plays; or a term has one value in them, and another in the `others`.
    Plays { plays: Vec<Play>, others: Vec<Play> },
}

/// The pairs that are merged on a board, in order, until one number is left or a merge is undefined.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Play {
    pub board: Name,
    pub arguments: Vec<Term>,
    pub moves: Vec<[Term; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Example {
    /// For each sequence, its term at `n`.
    pub terms: Substitution,
    /// For each sequence, that its terms are of the declared kind; then for each assumption, that it holds.
    pub proofs: Vec<Proof>,
}

/// `n` is the nth of a proof's `formulas`, counted from 1, and `-n` is its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Literal(pub i32);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Step {
    /// One of these literals holds: denying them all contradicts the cited steps.
    Logic { one_of: Vec<Literal>, from: Vec<usize> },
    /// The cited comparisons do not all hold: this sum of their multiples is absurd.
    Combine(Vec<Summand>),
    /// An earlier step, with terms for its variables.
    Instance { of: usize, with: Substitution },
    /// The claim holds, because step `from` derives it from instances of smaller measure.
    Induction { claim: Formula, measure: Term, instances: Vec<Substitution>, from: usize },
    /// A witness of the quantified `formula` gives the conclusion, because step `from` shows that for one called `name`.
    Obtain { formula: Formula, name: Name, conclusion: Formula, from: usize },
    /// Who wins a game, because step `from` proves the strategy's obligations.
    Strategy { strategy: Strategy, from: usize },
    /// Who wins from one position, by exhaustive play. Step `from` proves that no legal
    /// choice is larger in size than `bound`, a term in the coordinates.
    Play { game: Name, position: Vec<Term>, bound: Term, from: usize },
    /// A law of Grundy values. Step `from` proves that every move lowers the measure that is given for its game.
    Grundy { law: Law, measures: Substitution, from: usize },
    /// A closed formula that is true by tables of Grundy values. Step `from` proves the bounds on the choices.
    Tabulate { formula: Formula, choices: super::Choices, from: usize },
    /// How the last number of a board is related to the first ones, because step `from` shows that each merge keeps it.
    Invariant { invariant: Invariant, from: usize },
    /// A formula that needs no premise.
    Axiom(Axiom),
}

/// `times` multiplied by the differences between the sides of the comparisons `of`, each
/// taken as greater side minus lesser, or left minus right.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Summand {
    pub times: Term,
    pub of: Vec<Literal>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Axiom {
    /// A closed formula that evaluates to true.
    Evaluate(Formula),
    /// A ring expression in integers is an integer, so it is at most 0 or at least 1.
    Integer(Term),
    /// An instance of a library fact.
    Fact { name: Name, with: Substitution },
    /// What a sum, a product, an `if` or the user's function equals by definition.
    Unfold(Term),
    /// A sum or product is that up to `after` joined with the rest.
    Split { series: Term, after: Term },
    /// Equals may replace equals for `variable` in `formula`.
    Congruence { formula: Formula, variable: Name, left: Term, right: Term },
    /// If `value` is a witness of the quantified `formula`, it has one.
    Witness { formula: Formula, value: Term },
    /// An earlier statement of the source that has been proved.
    Earlier(usize),
    /// An `assume` that the statement rests on.
    Assumption(usize),
}

/// A claim about who wins within a region that play cannot leave. Its terms and formulas
/// speak of the game's coordinates.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Strategy {
    pub game: Name,
    pub region: Formula,
    pub losing: Formula,
    /// A natural number that every move lowers.
    pub measure: Term,
    /// Further natural numbers. A move may keep the measure and some of these, if it lowers the next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ties: Vec<Term>,
    /// Where the mover is to win and must move, one of these is legal and reaches `losing`.
    pub moves: Vec<Move>,
    /// In misère play, one of these is legal wherever `losing` holds.
    pub spare_moves: Vec<Move>,
}

/// The first three speak of the game's coordinates, wherever those form a position.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Law {
    /// The value is a natural number.
    Natural(Name),
    /// No move of the family has the position's own value.
    Avoid { game: Name, family: usize },
    /// Each smaller natural number, here called `value`, is the value of a move.
    Reach { game: Name, value: Name },
    /// Sprague and Grundy: a sum of one or more positions is losing exactly when the xor of their values is 0.
    Sum(Vec<Position>),
}

/// Of one choice in a move, in terms of the coordinates and the choices before it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Bounds {
    pub low: Term,
    pub high: Term,
}

/// Each number on a board has a weight, and a merge adds or multiplies two weights.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Invariant {
    pub board: Name,
    /// A condition on the board's parameters.
    pub region: Formula,
    /// Between the first number of the board's pair and the first of `letters`.
    pub relation: Formula,
    /// New names for the weights of the pair.
    pub letters: [Name; 2],
    pub fold: Fold,
    /// For each `start`, the weight at its index.
    pub weights: Vec<Term>,
    /// For each `start`, an index. One of them gives a number, so the board is not empty.
    pub members: Vec<Term>,
}
