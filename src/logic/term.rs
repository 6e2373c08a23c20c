//! Terms and formulas, with every name resolved. Clones are cheap.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::algebra::Rational;

pub(crate) type Name = Arc<str>;

/// An expression that denotes a real number.
#[derive(Clone, Debug, Eq)]
pub(crate) enum Term {
    /// A numeral: a natural number or a terminating decimal, never negative.
    Number(Rational),
    Variable(Name),
    /// Two or more terms; `a - b` is `Add[a, Neg(b)]`.
    Add(Arc<[Term]>),
    Neg(Arc<Term>),
    /// Two or more factors.
    Mul(Arc<[Term]>),
    Div(Arc<Term>, Arc<Term>),
    Pow(Arc<Term>, Arc<Term>),
    Call(Builtin, Arc<[Term]>),
    Apply(Arc<Application>),
    Series(Arc<Series>),
    If(Arc<Conditional>),
    Analytic(Arc<Analytic>),
}

/// Terms share their parts, and a list that is shared need not be read.
impl PartialEq for Term {
    fn eq(&self, other: &Self) -> bool {
        let lists = |a: &Arc<[Term]>, b: &Arc<[Term]>| Arc::ptr_eq(a, b) || a == b;
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Variable(a), Self::Variable(b)) => Arc::ptr_eq(a, b) || a == b,
            (Self::Add(a), Self::Add(b)) | (Self::Mul(a), Self::Mul(b)) => lists(a, b),
            (Self::Neg(a), Self::Neg(b)) => a == b,
            (Self::Div(a, b), Self::Div(c, d)) | (Self::Pow(a, b), Self::Pow(c, d)) => a == c && b == d,
            (Self::Call(f, a), Self::Call(g, b)) => f == g && lists(a, b),
            (Self::Apply(a), Self::Apply(b)) => a == b,
            (Self::Series(a), Self::Series(b)) => a == b,
            (Self::If(a), Self::If(b)) => a == b,
            (Self::Analytic(a), Self::Analytic(b)) => a == b,
            _ => false,
        }
    }
}

/// A long sum is told from others well enough by its length and a few of its terms.
impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Number(x) => x.hash(state),
            Self::Variable(name) => name.hash(state),
            Self::Add(terms) if terms.len() > 8 => (terms.len(), &terms[..2], &terms[terms.len() - 2..]).hash(state),
            Self::Add(terms) | Self::Mul(terms) => terms.hash(state),
            Self::Neg(x) => x.hash(state),
            Self::Div(a, b) | Self::Pow(a, b) => (a, b).hash(state),
            Self::Call(function, arguments) => (function, arguments).hash(state),
            Self::Apply(call) => call.hash(state),
            Self::Series(series) => series.hash(state),
            Self::If(choice) => choice.hash(state),
            Self::Analytic(analytic) => analytic.hash(state),
        }
    }
}

/// A use of the user's own constant, function or sequence.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Application {
    pub name: Name,
    pub arguments: Vec<Term>,
    /// Values of the definition's free parameters. They are not written, but carrying them
    /// here lets substitution reach them.
    pub parameters: Vec<Term>,
}

/// `sum(body, index = low..high)`, or the product. The index is bound in the body alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Series {
    pub fold: Fold,
    pub body: Term,
    pub index: Name,
    pub low: Term,
    pub high: Term,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Fold {
    Sum,
    Product,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Conditional {
    pub condition: Formula,
    pub then: Term,
    pub otherwise: Term,
}

/// A number that tells how `body` varies with `index`, which is bound in the body alone.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Analytic {
    pub operator: Operator,
    pub body: Term,
    pub index: Name,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Operator {
    /// As the index runs through the natural numbers. It is defined only where it is finite.
    Limit,
    /// The number of a [`super::Fate`]. No user writes it: `converges` and `= inf` are equations on it.
    Fate,
    /// Where the index has this value.
    Derivative(Term),
}

macro_rules! builtins {
    ($($variant:ident $name:literal $arity:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub(crate) enum Builtin { $($variant,)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// `min`, `max` and `gcd` of more arguments are nested.
            pub fn arity(self) -> usize {
                match self { $(Self::$variant => $arity,)* }
            }
        }
    };
}

builtins! {
    Phi "phi" 0,
    Sqrt "sqrt" 1,
    Factorial "factorial" 1,
    Mod "mod" 2,
    Binomial "binomial" 2,
    Rising "rising" 2,
    Falling "falling" 2,
    Fib "fib" 1,
    Lucas "lucas" 1,
    Harmonic "harmonic" 1,
    Bernoulli "bernoulli" 1,
    Faulhaber "faulhaber" 2,
    Floor "floor" 1,
    Ceil "ceil" 1,
    Abs "abs" 1,
    Min "min" 2,
    Max "max" 2,
    Gcd "gcd" 2,
    Xor "xor" 2,
    Numerator "numerator" 1,
    Denominator "denominator" 1,
    Valuation "valuation" 2,
    Digitsum "digitsum" 2,
    Primefactor "primefactor" 1,
    Root "root" 2,
    Log "log" 2,
    Lcm "lcm" 2,
    Totient "totient" 1,
    Mobius "mobius" 1,
    Stirling1 "stirling1" 2,
    Stirling2 "stirling2" 2,
    E "e" 0,
    Pi "pi" 0,
    Exp "exp" 1,
    Ln "ln" 1,
    // Its argument applies the name of a game to a position.
    Grundy "grundy" 1,
    // `bounded(x, c)` is x, and is defined where x >= c. No user writes it: it holds the domain of x^(1/3) or of `d | n`.
    Bounded "bounded" 2,
    // `unchecked(x)` is x, and counts as defined. Substitution puts it round a term that goes beneath a quantifier.
    Unchecked "unchecked" 1,
}

/// An expression that is true or false.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Formula {
    Truth(bool),
    /// `a < b <= c` is the `And` of its links.
    Compare(Term, Relation, Term),
    Divides(Term, Term),
    Congruent {
        left: Term,
        right: Term,
        modulus: Term,
    },
    In {
        value: Term,
        low: Term,
        high: Term,
    },
    Is(Term, Property),
    Outcome {
        game: Name,
        position: Arc<[Term]>,
        outcome: Outcome,
    },
    /// Of two or more positions side by side, where a move is made in any one.
    SumOutcome(Arc<[super::Position]>, Outcome),
    Not(Arc<Formula>),
    /// Two or more, read from left to right.
    And(Arc<[Formula]>),
    Or(Arc<[Formula]>),
    Implies(Arc<Formula>, Arc<Formula>),
    Iff(Arc<Formula>, Arc<Formula>),
    Quantified(Arc<Quantified>),
}

/// That the body is defined and true at some value of the variable, or at each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Quantified {
    pub quantifier: Quantifier,
    pub variable: super::Variable,
    pub body: Formula,
    /// The body says already that it is defined. Only the Lean export makes such a formula, and no notation has it.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Quantifier {
    Exists,
    Forall,
}

impl Quantifier {
    pub const ALL: [Self; 2] = [Self::Exists, Self::Forall];

    pub fn name(self) -> &'static str {
        match self {
            Self::Exists => "exists",
            Self::Forall => "forall",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

impl Relation {
    pub const ALL: [Self; 6] = [Self::Eq, Self::Ne, Self::Lt, Self::Le, Self::Gt, Self::Ge];

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Eq => "=",
            Self::Ne => "!=",
            Self::Lt => "<",
            Self::Le => "<=",
            Self::Gt => ">",
            Self::Ge => ">=",
        }
    }

    /// Whether the relation holds between sides that compare as `order`.
    pub fn holds(self, order: std::cmp::Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Eq => Self::Ne,
            Self::Ne => Self::Eq,
            Self::Lt => Self::Ge,
            Self::Le => Self::Gt,
            Self::Gt => Self::Le,
            Self::Ge => Self::Lt,
        }
    }

    /// The relation with its sides exchanged.
    pub fn reversed(self) -> Self {
        match self {
            Self::Lt => Self::Gt,
            Self::Le => Self::Ge,
            Self::Gt => Self::Lt,
            Self::Ge => Self::Le,
            symmetric => symmetric,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Property {
    Integer,
    Odd,
    Even,
    Prime,
    Square,
}

impl Property {
    pub const ALL: [Self; 5] = [Self::Integer, Self::Odd, Self::Even, Self::Prime, Self::Square];

    pub fn name(self) -> &'static str {
        match self {
            Self::Integer => "integer",
            Self::Odd => "odd",
            Self::Even => "even",
            Self::Prime => "prime",
            Self::Square => "square",
        }
    }
}

/// The fate of the player about to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Outcome {
    Winning,
    Losing,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Winning => "winning",
            Self::Losing => "losing",
        }
    }
}
