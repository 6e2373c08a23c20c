//! A problem file as a list of statements.

use std::collections::BTreeMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Board, Diagnostic, Divider, Elision, Exercise, Formula, Game, Name, Names, Outcome, Position, Term, WrittenProof,
};

/// A range of bytes in the source text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Problem {
    /// Every statement in the order written, the unreadable ones included. A table gives one for each row.
    pub statements: Vec<Statement>,
    /// Every definition whose clauses could all be read.
    pub definitions: BTreeMap<Name, Definition>,
    pub games: BTreeMap<Name, Game>,
    pub boards: BTreeMap<Name, Board>,
    /// The place of the first `assume` outside the exercises that cannot be read. It may be about any sequence.
    pub lost_assumption: Option<usize>,
    /// The arbitrary sequences and parameters.
    pub sequences: BTreeMap<Name, Arbitrary>,
    pub title: Option<Arc<str>>,
    pub dividers: Vec<Divider>,
    /// The functions and sequences that are written with a subscript, as `a_n` is.
    pub subscripted: Names,
}

impl Problem {
    /// An empty span if the problem is only definitions, taken from another.
    pub fn span(&self, statement: usize) -> Span {
        self.statements.get(statement).map_or(Span::default(), |statement| statement.span)
    }

    pub fn parameters(&self) -> Names {
        self.sequences.iter().filter(|(_, kind)| !kind.is_indexed).map(|(name, _)| name.clone()).collect()
    }
}

/// A sequence of which only the assumptions are known, or a parameter, which is the same without an index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Arbitrary {
    /// The kind of its terms.
    pub domain: Domain,
    pub is_indexed: bool,
}

impl Arbitrary {
    /// The term at `index`, or the parameter.
    pub fn term(self, name: &Name, index: impl Into<Term>) -> Term {
        if self.is_indexed { Term::apply(name, index) } else { Term::constant(name) }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub span: Span,
    /// The line on which it starts, counted from 1.
    pub line: usize,
    /// The error is the statement's own, or names the faulty definition that it uses.
    pub content: Result<Content, Diagnostic>,
    /// The variables whose kind is not declared.
    pub undeclared: Names,
    /// Those of them that nothing shows to be whole. They are natural, but may be meant as real.
    pub doubtful: Names,
    pub row: Option<Row>,
    /// The user's own proof of a `prove`. The kernel never reads it.
    pub proof: Option<Arc<WrittenProof>>,
    pub induction: Option<Induction>,
    /// For `find least` or `find greatest`. Its claim is then `And[condition, not exists a better solution]`.
    pub extreme: Option<Extreme>,
    pub exercise: Option<Arc<Exercise>>,
    /// Inner ones first.
    pub elisions: Vec<Elision>,
    /// Whether it was written in English. It is then judged even if its proof does not fit it.
    pub is_transcribed: bool,
    /// What its English says if the natural numbers start at 1, where that differs.
    pub from_one: Option<Box<Content>>,
}

/// The demand that a claim be proved by induction.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Induction {
    /// A whole-number variable of the claim.
    pub on: Option<Name>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Extreme {
    Least,
    Greatest,
}

impl Extreme {
    pub fn name(self) -> &'static str {
        match self {
            Self::Least => "least",
            Self::Greatest => "greatest",
        }
    }

    /// The part of the claim that the user wrote.
    pub fn condition(claim: &Formula) -> &Formula {
        if let Formula::And(parts) = claim { &parts[0] } else { claim }
    }
}

/// Where a `derive` stands in the `table` statement that it came from.
#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub table: Arc<Table>,
    /// Its place in `table.points`.
    pub place: usize,
}

#[derive(Debug)]
pub(crate) struct Table {
    pub term: Term,
    /// The `for` clause as it was written.
    pub range: Range,
    /// The conditions that do more than choose the rows.
    pub conditions: Vec<Formula>,
    /// The variables that have a value in each row.
    pub variables: Vec<Name>,
    /// Those values, for each row.
    pub points: Vec<Vec<i64>>,
}

impl Problem {
    /// Whether a definition, a sequence, a game or a board has this name.
    pub fn defines(&self, name: &str) -> bool {
        self.definitions.contains_key(name)
            || self.sequences.contains_key(name)
            || self.games.contains_key(name)
            || self.boards.contains_key(name)
    }
}

impl Row {
    pub fn point(&self) -> impl Iterator<Item = (&Name, i64)> {
        self.table.variables.iter().zip(self.table.points[self.place].iter().copied())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Content {
    /// One clause of the named entry of `Problem::definitions`, which is absent if another clause is faulty.
    Let(Name),
    /// The named entry of `Problem::games` or `Problem::boards`.
    Game(Name),
    Prove {
        label: Option<Name>,
        claim: Formula,
        range: Range,
    },
    Derive {
        term: Term,
        range: Range,
        method: Option<Method>,
    },
    /// The named entries of `Problem::sequences`.
    Sequences(Vec<Name>, Arbitrary),
    /// It names a sequence, directly or through definitions. Only `prove` and `let` may do so too.
    Assume {
        claim: Formula,
        range: Range,
    },
    /// The term has no free variable.
    Compute(Term),
    /// `range.variables` are the unknowns, in the order written.
    Find {
        claim: Formula,
        range: Range,
    },
    /// A position, or the sum of several. Each coordinate is a variable or a closed term. `solve G` has the game's own names.
    Solve(Vec<Position>),
}

impl Statement {
    pub fn new(span: Span, line: usize, content: Result<Content, Diagnostic>) -> Self {
        Self {
            span,
            line,
            content,
            undeclared: Names::new(),
            doubtful: Names::new(),
            row: None,
            proof: None,
            induction: None,
            extreme: None,
            exercise: None,
            elisions: Vec::new(),
            is_transcribed: false,
            from_one: None,
        }
    }
}

impl Content {
    /// The range of a statement that has one.
    pub fn range_mut(&mut self) -> Option<&mut Range> {
        match self {
            Self::Prove { range, .. } | Self::Assume { range, .. } => Some(range),
            Self::Derive { range, .. } | Self::Find { range, .. } => Some(range),
            _ => None,
        }
    }

    /// A formula that has every term of the statement, unless it is a definition.
    pub fn formula(&self) -> Formula {
        let conditions = |range: &Range| Formula::all(range.conditions.iter().cloned());
        match self {
            Self::Prove { claim, range, .. } | Self::Assume { claim, range } | Self::Find { claim, range } => {
                claim.and(conditions(range))
            }
            Self::Derive { term, range, .. } => term.equals(0).and(conditions(range)),
            Self::Compute(term) => term.equals(0),
            Self::Solve(parts) => Outcome::Losing.of(parts),
            Self::Let(_) | Self::Game(_) | Self::Sequences(..) => Formula::Truth(true),
        }
    }
}

/// A way to sum a polynomial.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    Differences,
    Rising,
    Recurrence,
    Integration,
    Bernoulli,
    Stirling,
}

impl Method {
    pub const ALL: [Self; 6] =
        [Self::Differences, Self::Rising, Self::Recurrence, Self::Integration, Self::Bernoulli, Self::Stirling];

    pub fn name(self) -> &'static str {
        match self {
            Self::Differences => "differences",
            Self::Rising => "rising",
            Self::Recurrence => "recurrence",
            Self::Integration => "integration",
            Self::Bernoulli => "bernoulli",
            Self::Stirling => "stirling",
        }
    }
}

/// The points that a statement speaks of.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Range {
    /// Every free variable of the statement, declared or not, in order of first appearance.
    pub variables: Vec<Variable>,
    /// Read from left to right. A point where one is undefined lies outside the range.
    pub conditions: Vec<Formula>,
}

impl Range {
    /// The variables of which no condition speaks.
    pub fn unmentioned(&self) -> Vec<&Variable> {
        self.variables.iter().filter(|x| !self.conditions.iter().any(|part| part.mentions(&x.name))).collect()
    }

    /// The conditions, and `k >= 0` for a natural variable that has no other.
    pub fn explicit(&self) -> Formula {
        let naturals = self.unmentioned().into_iter().filter(|x| x.domain == Domain::Natural);
        Formula::all(self.conditions.iter().cloned().chain(naturals.map(|x| Term::from(&x.name).at_least(0))))
    }

    /// That the variables have these values.
    pub fn is_at(&self, values: &[Term]) -> Formula {
        Formula::all(self.variables.iter().zip(values).map(|(x, value)| Term::from(&x.name).equals(value)))
    }

    pub fn domain(&self, name: &str) -> Option<Domain> {
        self.variables.iter().find(|variable| &*variable.name == name).map(|variable| variable.domain)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Variable {
    pub name: Name,
    pub domain: Domain,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Domain {
    Natural,
    Integer,
    Real,
}

impl Domain {
    pub const ALL: [Self; 3] = [Self::Natural, Self::Integer, Self::Real];

    pub fn name(self) -> &'static str {
        match self {
            Self::Natural => "natural",
            Self::Integer => "integer",
            Self::Real => "real",
        }
    }

    /// That the term is of this kind.
    pub fn contains(self, term: &Term) -> Formula {
        match self {
            Self::Natural => term.natural(),
            Self::Integer => term.integer(),
            Self::Real => Formula::Truth(true),
        }
    }
}

/// All the `let` clauses of one name. A constant has no arguments.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Definition {
    /// Variables that its clauses, or the definitions they use, leave free; sorted. They are
    /// variables of each statement that uses the definition, and no index or argument of the
    /// problem hides one: such a name is changed on reading.
    pub parameters: Vec<Name>,
    /// In the order written; never empty, and all with the same number of patterns.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Clause {
    /// Its place in `Problem::statements`.
    pub statement: usize,
    pub patterns: Vec<Pattern>,
    /// The `for` clause. `variables` holds only those that are declared.
    pub guard: Range,
    pub body: Term,
}

impl Clause {
    pub fn arguments(&self) -> impl Iterator<Item = &Name> {
        self.patterns.iter().filter_map(|pattern| match pattern {
            Pattern::Variable { name, .. } => Some(name),
            Pattern::Numeral(_) => None,
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// `a(3)`
    Numeral(u32),
    /// `a(n + 2)`, or `a(n)` with offset 0. The names within a clause differ.
    Variable { name: Name, offset: u32 },
}
