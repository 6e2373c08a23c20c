//! Games, their positions, and numbers on a board.

use std::fmt;

use itertools::Itertools;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Application, Builtin, Formula, Name, Outcome, Range, Span, Term};

/// The rules of an impartial game. They have no free variable but coordinates and choices.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Game {
    /// Its place in `Problem::statements`.
    pub statement: usize,
    pub coordinates: Vec<Name>,
    /// What natural coordinates must meet to be a position, read like a `for` clause.
    pub positions: Vec<Formula>,
    /// Where there is no move; false if the rules do not say.
    pub over: Formula,
    pub moves: Vec<Move>,
    pub misere: bool,
}

impl Game {
    /// A formula that has every term of the rules.
    pub fn formula(&self) -> Formula {
        Formula::all(
            self.positions.iter().cloned().chain([self.over.clone()]).chain(self.moves.iter().map(Move::formula)),
        )
    }

    /// Whether a move may leave a sum of positions.
    pub fn splits(&self) -> bool {
        self.moves.iter().any(|family| family.target.len() != self.coordinates.len())
    }

    /// The positions that the target of a move stands for. `name` is the game's.
    pub fn parts(&self, name: &Name, target: &[Term]) -> Vec<Position> {
        target.chunks(self.coordinates.len()).map(|part| Position::new(name, part)).collect()
    }
}

/// A family of moves.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Move {
    pub span: Span,
    /// One term for each coordinate. Where the move splits, those of each part follow in turn.
    pub target: Vec<Term>,
    /// `variables` are the player's choices: those of the move that are not coordinates.
    pub choices: Range,
}

impl Move {
    pub fn formula(&self) -> Formula {
        Formula::all(self.target.iter().map(Term::integer).chain(self.choices.conditions.iter().cloned()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Position {
    pub game: Name,
    pub coordinates: Vec<Term>,
}

impl Position {
    pub fn new(game: &Name, coordinates: &[Term]) -> Self {
        Self { game: game.clone(), coordinates: coordinates.to_vec() }
    }

    /// It has no value of its own, and is for printing and for `grundy`.
    pub fn term(&self) -> Term {
        Term::called(&self.game, self.coordinates.iter().cloned())
    }

    /// `G(m) + H(n)`, for printing.
    pub fn sum(parts: &[Self]) -> Term {
        Term::add_all(parts.iter().map(Self::term))
    }

    pub fn grundy(&self) -> Term {
        Term::call(Builtin::Grundy, [self.term()])
    }

    /// The xor of the Grundy values.
    pub fn value(parts: &[Self]) -> Term {
        Term::xor_all(parts.iter().map(Self::grundy))
    }

    pub fn map(&self, f: impl FnMut(&Term) -> Term) -> Self {
        Self { game: self.game.clone(), coordinates: self.coordinates.iter().map(f).collect() }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}({})", self.game, self.coordinates.iter().format(", "))
    }
}

impl Term {
    /// Nested to the left, as `xor(a, b, c)` is read.
    pub fn xor_all(terms: impl IntoIterator<Item = Term>) -> Self {
        terms.into_iter().reduce(|left, right| Self::call(Builtin::Xor, [left, right])).unwrap_or_else(|| 0.into())
    }

    /// The position in `grundy(G(x))`.
    pub fn as_grundy(&self) -> Option<&Application> {
        match self {
            Self::Call(Builtin::Grundy, inner) if let [Self::Apply(position)] = &inner[..] => {
                position.parameters.is_empty().then_some(position)
            }
            _ => None,
        }
    }
}

impl Outcome {
    /// That this is the fate of whoever moves first in the sum of one or more positions.
    pub fn of(self, parts: &[Position]) -> Formula {
        match parts {
            [only] => {
                Formula::Outcome { game: only.game.clone(), position: only.coordinates[..].into(), outcome: self }
            }
            _ => Formula::SumOutcome(parts.into(), self),
        }
    }

    /// That the sum is losing exactly if `losing`, and winning otherwise.
    pub fn verdict(parts: &[Position], losing: Formula) -> Formula {
        Self::Losing.of(parts).iff(losing.clone()).and(Self::Winning.of(parts).iff(!losing))
    }
}

impl Formula {
    /// The inverse of [`Outcome::of`].
    pub fn as_outcome(&self) -> Option<(Vec<Position>, Outcome)> {
        match self {
            Self::Outcome { game, position, outcome } => Some((vec![Position::new(game, position)], *outcome)),
            Self::SumOutcome(parts, outcome) => Some((parts.to_vec(), *outcome)),
            _ => None,
        }
    }

    /// Each position of which it speaks, by its outcome or its Grundy value.
    pub fn positions(&self) -> Vec<Position> {
        let outcomes = self.all_literals().into_iter().filter_map(Self::as_outcome);
        let mut positions = outcomes.flat_map(|(parts, _)| parts).collect_vec();
        self.walk(&mut |term| positions.extend(term.as_grundy().map(|x| Position::new(&x.name, &x.arguments))));
        positions
    }
}

/// Numbers of which any two are replaced by one, until one is left. `B(n)` is that last number, in some one play.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Board {
    /// Its place in `Problem::statements`.
    pub statement: usize,
    pub parameters: Vec<Name>,
    pub starts: Vec<Start>,
    /// What `merge` calls the two numbers.
    pub pair: [Name; 2],
    pub merge: Term,
}

/// A value for each index from `low` to `high` that meets the condition. A lone number has an index from 1 to 1.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Start {
    pub value: Term,
    pub index: Name,
    pub low: Term,
    pub high: Term,
    pub condition: Formula,
}

impl Start {
    /// Whether it is one number, with no `for`.
    pub fn is_lone(&self) -> bool {
        let is_once = self.low.is_one() && self.high.is_one() && self.condition == Formula::Truth(true);
        is_once && !self.value.mentions(&self.index)
    }

    pub fn within(&self) -> Formula {
        Formula::In { value: (&self.index).into(), low: self.low.clone(), high: self.high.clone() }
    }

    /// A formula that has every term.
    pub fn formula(&self) -> Formula {
        Formula::And([self.within(), self.condition.clone(), self.value.integer()].into())
    }
}

impl Board {
    /// A formula that has every term of the rules.
    pub fn formula(&self) -> Formula {
        Formula::And(self.starts.iter().map(Start::formula).chain([self.merge.integer()]).collect())
    }

    /// That the play has a last number. The flag is a second function of the board's name, which no user can write.
    pub fn is_played(name: &Name, arguments: &[Term]) -> Formula {
        let flag = Application { name: name.clone(), arguments: arguments.to_vec(), parameters: vec![1.into()] };
        Term::Apply(flag.into()).equals(1)
    }
}
