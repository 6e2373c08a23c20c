//! A statement as it was typed: flat lists of operators, with places in the source and no name resolved.

use std::collections::BTreeSet;

use super::{Arbitrary, Builtin, Domain, Extreme, Fold, Quantifier, Relation, Span};
use crate::algebra::Rational;

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    pub text: &'a str,
    pub span: Span,
}

pub(super) struct Expr<'a> {
    pub span: Span,
    pub shape: Shape<'a>,
}

pub(super) enum Shape<'a> {
    Number(Rational),
    Name(&'a str),
    /// The `...` of `1 + 2 + ... + n`.
    Ellipsis,
    /// The comma-separated contents of a pair of brackets.
    Group(Vec<Expr<'a>>),
    /// `start..end` in brackets; in `sum(i, i = 1..n)` the start is `i = 1`.
    Dots(Box<[Expr<'a>; 2]>),
    /// `n -> inf`
    Approach(Word<'a>, Box<Expr<'a>>),
    /// The sign `lim`, with its term and what stands below it.
    Limit(Vec<Expr<'a>>),
    /// The sign `d/dx`, with its term and its variable.
    Derivative(Vec<Expr<'a>>),
    /// A name with subscripts, such as `a_n`.
    Indexed(Word<'a>, Vec<Expr<'a>>),
    /// A built-in that is written with signs, such as `⌊x⌋`, which no `let` can hide.
    Notation(Builtin, Vec<Expr<'a>>),
    /// A numerator above its denominator.
    Fraction(Box<[Expr<'a>; 2]>),
    /// A large sign with its index, and then its term and its two bounds. The upper one may be `d | n`.
    Series(Fold, Word<'a>, Box<[Expr<'a>; 3]>),
    Product(Vec<Operand<'a>>),
    Sum(Vec<Summand<'a>>),
    Chain(Box<Chain<'a>>),
    Divides(Box<[Expr<'a>; 2]>),
    /// A value and its two bounds.
    In(Box<[Expr<'a>; 3]>),
    Is(Box<Expr<'a>>, Word<'a>),
    /// So many negations of a condition.
    Not(usize, Box<Expr<'a>>),
    /// One connective between each two conditions.
    Logic(Vec<Expr<'a>>, Vec<Connective>),
    /// A binder and its body.
    Quantified(Binder<'a>, Box<Expr<'a>>),
}

pub(super) struct Binder<'a> {
    pub quantifier: Quantifier,
    pub variables: Vec<Bound<'a>>,
    /// As `for some k` does.
    pub follows_body: bool,
}

/// A variable of a binder.
pub(super) struct Bound<'a> {
    pub word: Word<'a>,
    pub domain: Option<Domain>,
    /// What words such as `positive` say of it.
    pub qualities: Vec<Expr<'a>>,
    /// The whole of `k in 1..n` or `x > 0`.
    pub limit: Option<Expr<'a>>,
    /// How many bare names come just before it in the same list.
    pub sharers: usize,
}

/// A number, name or bracket, with the signs around it.
pub(super) struct Operand<'a> {
    pub joint: Joint,
    pub minus_signs: usize,
    pub value: Expr<'a>,
    pub factorials: usize,
    /// The value with its signs.
    pub span: Span,
}

/// What joins an operand to the one before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Joint {
    /// Also stands before the first operand.
    Times,
    Over,
    Mod,
    Power,
    Nothing,
}

pub(super) struct Summand<'a> {
    pub subtracted: bool,
    pub value: Expr<'a>,
}

/// One relation between each two sides.
pub(super) struct Chain<'a> {
    pub sides: Vec<Expr<'a>>,
    pub relations: Vec<(Relation, Span)>,
    pub modulus: Option<Expr<'a>>,
}

/// Loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Connective {
    Iff,
    Implies,
    Or,
    And,
}

/// An entry of a `for` clause.
pub(super) enum Item<'a> {
    Condition(Expr<'a>),
    Variable(Word<'a>, Mention),
}

/// What a `for` clause says of a variable, apart from its conditions.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mention {
    Declared(Domain),
    /// The n of `for all n`, which hides a constant and has no stated kind.
    Quantified,
    /// The y of `real x > y`, which has that kind too unless it is a constant or whole.
    Beside(Domain),
    /// The y of `real x, y > 0`, which has two readings unless it is a constant or whole.
    AfterReal,
}

impl Item<'_> {
    pub fn span(&self) -> Span {
        match self {
            Self::Condition(condition) => condition.span,
            Self::Variable(word, _) => word.span,
        }
    }
}

pub(super) enum GameRule<'a> {
    Positions(Vec<Item<'a>>),
    Over(Expr<'a>),
    Move { span: Span, target: Expr<'a>, range: Vec<Item<'a>> },
    Misere,
}

pub(super) enum BoardRule<'a> {
    Start { values: Vec<Expr<'a>>, range: Vec<Item<'a>> },
    Replace { keyword: Span, names: Vec<Word<'a>>, merge: Expr<'a> },
}

pub(super) enum Form<'a> {
    Let { name: Word<'a>, patterns: Vec<Expr<'a>>, body: Expr<'a>, range: Vec<Item<'a>> },
    Derive { term: Expr<'a>, range: Vec<Item<'a>>, method: Option<Word<'a>> },
    Table { term: Expr<'a>, range: Vec<Item<'a>>, method: Option<Word<'a>> },
    Prove { label: Option<&'a str>, claim: Expr<'a>, range: Vec<Item<'a>> },
    Sequences { names: Vec<Word<'a>>, kind: Arbitrary },
    Assume { keyword: Span, claim: Expr<'a>, range: Vec<Item<'a>> },
    Compute(Expr<'a>),
    Round { term: Expr<'a>, places: Word<'a> },
    Fit { terms: Vec<Expr<'a>>, from: Option<(Word<'a>, Expr<'a>)> },
    Find { unknowns: Vec<Word<'a>>, claim: Expr<'a>, range: Vec<Item<'a>> },
    Solve(Expr<'a>),
    Game { name: Word<'a>, coordinates: Vec<Expr<'a>>, rules: Vec<GameRule<'a>> },
    Board { name: Word<'a>, parameters: Vec<Expr<'a>>, rules: Vec<BoardRule<'a>> },
}

/// A written proof.
pub(super) struct Argument<'a> {
    pub heading: Span,
    pub is_strong: bool,
    /// What the induction is on, if there is one.
    pub measure: Option<Expr<'a>>,
    pub lines: Vec<Line<'a>>,
    /// The free words after each `by`.
    pub reasons: Vec<Span>,
}

pub(super) enum Line<'a> {
    /// A formula or a chain, and the chains that go on from it. Each may end in a reason.
    Have(Vec<(Expr<'a>, Option<crate::logic::Reason>)>),
    Lemma(Span, Expr<'a>, Vec<Line<'a>>),
    Case(Span, Expr<'a>, Vec<Line<'a>>),
    Suppose(Span, Expr<'a>, Vec<Line<'a>>),
    Symmetry(Span, Expr<'a>),
    Base(Span, Option<(Word<'a>, Expr<'a>)>, Vec<Line<'a>>),
    Step(Span, Option<(Word<'a>, Expr<'a>)>, Vec<Line<'a>>),
    Let(Span, Word<'a>, Expr<'a>),
    Move(Span, Vec<Expr<'a>>),
    Take(Span, Vec<(Word<'a>, Expr<'a>)>),
    Obtain(Span, Option<Domain>, Vec<Word<'a>>, Expr<'a>),
}

pub(super) struct Surface<'a> {
    pub form: Form<'a>,
    pub proof: Option<Argument<'a>>,
    /// Present after `by induction`, with the name after `on`.
    pub induction: Option<Option<Word<'a>>>,
    pub extreme: Option<Extreme>,
    pub is_latex: bool,
    /// The names that occur somewhere without a bracket after them.
    pub alone: BTreeSet<&'a str>,
}

impl<'a> Expr<'a> {
    /// The same in brackets that are not written.
    pub fn grouped(self) -> Self {
        Expr { span: self.span, shape: Shape::Group(vec![self]) }
    }

    pub fn as_word(&self) -> Option<Word<'a>> {
        match self.shape {
            Shape::Name(text) => Some(Word { text, span: self.span }),
            _ => None,
        }
    }

    /// The `x` of `x >= 1` or `x in 1..5`.
    pub fn subject(&self) -> Option<Word<'a>> {
        match &self.shape {
            Shape::Chain(chain) => chain.sides[0].as_word(),
            Shape::In(parts) => parts[0].as_word(),
            _ => None,
        }
    }

    /// The variable that a condition bounds: the `k` of `k >= 1` or `0 <= k <= n`, perhaps before an `and`.
    pub fn bounded(&self) -> Option<Word<'a>> {
        match &self.shape {
            Shape::Chain(chain) if chain.sides.len() == 3 => chain.sides[1].as_word().or(self.subject()),
            Shape::Logic(parts, _) => parts[0].bounded(),
            _ => self.subject(),
        }
    }

    /// Whether it is a number such as `-1/2`.
    pub fn is_numeral(&self) -> bool {
        match &self.shape {
            Shape::Product(operands) => operands.iter().all(|operand| matches!(operand.value.shape, Shape::Number(_))),
            shape => matches!(shape, Shape::Number(_)),
        }
    }

    /// The parts that `and` joins.
    pub fn conjuncts(&self) -> &[Self] {
        match &self.shape {
            Shape::Logic(parts, connectives) if connectives.iter().all(|&c| c == Connective::And) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// The sides of a comparison that are single names.
    pub fn compared(&self) -> Vec<Word<'a>> {
        let Shape::Chain(chain) = &self.shape else { return Vec::new() };
        chain.sides.iter().filter_map(Self::as_word).collect()
    }

    /// The name and arguments of something that looks like `f(a, b)`.
    pub fn as_call(&self) -> Option<(Word<'a>, &[Expr<'a>])> {
        let Shape::Product(operands) = &self.shape else { return None };
        let [head, brackets] = &operands[..] else { return None };
        let is_bare = head.minus_signs + head.factorials + brackets.factorials == 0;
        Some((head.value.as_word().filter(|_| is_bare)?, brackets.as_arguments()?))
    }
}

impl<'a> From<Word<'a>> for Expr<'a> {
    fn from(word: Word<'a>) -> Self {
        Expr { span: word.span, shape: Shape::Name(word.text) }
    }
}

impl<'a> Operand<'a> {
    /// The contents of brackets that follow the previous operand directly.
    pub fn as_arguments(&self) -> Option<&[Expr<'a>]> {
        match &self.value.shape {
            Shape::Group(contents) if self.joint == Joint::Nothing => Some(contents),
            _ => None,
        }
    }
}

impl Span {
    pub(super) fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub(super) fn text(self, source: &str) -> &str {
        &source[self.start..self.end]
    }
}
