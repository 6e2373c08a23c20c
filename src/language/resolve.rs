//! Gives the names of one statement their meaning, and tells numbers from conditions.

use std::collections::{BTreeMap, BTreeSet};

use super::doubts::Place;
use super::mistakes::{self, STATEMENTS, excerpt};
use super::read::NESTING_LIMIT;
use super::scope::{Kind, Scope};
use super::series::Bounds;
use super::surface::{Expr, Mention, Shape, Summand, Surface, Word};
use super::{Application, Builtin, Diagnostic, Elision, Fold, Name, Names, Reading, Span, Term, is_variable};

pub(super) type Resolved<T> = Result<T, Diagnostic>;

/// Built-in forms whose arguments are not all numbers.
pub(super) const SPECIAL_FORMS: [&str; 3] = ["sum", "prod", "if"];

/// Built-ins that a function defined further down still hides, as files that are older than they are expect.
const YIELDING: [Builtin; 10] = [
    Builtin::Grundy,
    Builtin::Exp,
    Builtin::Ln,
    Builtin::Stirling1,
    Builtin::Stirling2,
    Builtin::Root,
    Builtin::Log,
    Builtin::Lcm,
    Builtin::Totient,
    Builtin::Mobius,
];

pub(super) fn builtin(name: &str) -> Option<Builtin> {
    // The names that SymPy, Maxima and Wolfram give to the same functions.
    let name = match name {
        "Binomial" | "binom" | "choose" | "comb" => "binomial",
        "Factorial" => "factorial",
        "Fibonacci" | "fibonacci" => "fib",
        "LucasL" => "lucas",
        "HarmonicNumber" | "harmonic_number" => "harmonic",
        "BernoulliB" | "bern" => "bernoulli",
        "Pochhammer" | "pochhammer" | "RisingFactorial" => "rising",
        "FactorialPower" | "FallingFactorial" => "falling",
        "Floor" => "floor",
        "Ceiling" | "ceiling" => "ceil",
        "Log" => "log",
        "Exp" => "exp",
        "Abs" => "abs",
        "Sqrt" => "sqrt",
        "Min" => "min",
        "Max" => "max",
        "GCD" => "gcd",
        "LCM" => "lcm",
        "EulerPhi" => "totient",
        "MoebiusMu" | "moebius" => "mobius",
        "StirlingS2" | "Stirling2" => "stirling2",
        "Mod" => "mod",
        "BitXor" => "xor",
        "Numerator" => "numerator",
        "Denominator" => "denominator",
        "GoldenRatio" => "phi",
        _ => name,
    };
    Builtin::ALL.iter().copied().find(|&function| {
        function.name() == name && ![Builtin::Bounded, Builtin::Unchecked, Builtin::E, Builtin::Pi].contains(&function)
    })
}

/// The names of the built-in functions and constants, for an editor to offer.
///
/// ```
/// assert!(gnomon::function_names().any(|name| name == "binomial"));
/// ```
pub fn function_names() -> impl Iterator<Item = &'static str> {
    let builtins = Builtin::ALL.iter().map(|function| function.name()).filter(|name| builtin(name).is_some());
    builtins.chain(SPECIAL_FORMS).chain(["count", "limit", "derivative"])
}

pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// What a statement needs from the rest of the file, and where it first says so.
#[derive(Clone, Default)]
pub(super) struct Mentions {
    pub definitions: BTreeMap<Name, Span>,
    pub variables: BTreeMap<Name, Span>,
    /// What its `for` clause says of its letters.
    pub listed: Vec<(Name, Span, Mention)>,
    /// The functions that it writes with a subscript.
    pub subscripted: Names,
    pub elisions: Vec<Elision>,
}

/// Its applications carry no parameters yet: those are known only when every clause has been read.
pub(super) struct Resolver<'a> {
    pub source: &'a str,
    pub scope: &'a Scope<'a>,
    pub alone: &'a BTreeSet<&'a str>,
    /// The name that this statement defines, if it is a `let`.
    pub defining: Option<&'a str>,
    /// Declared variables, arguments and indices, which hide constants.
    pub bound: Vec<&'a str>,
    pub depth: usize,
    pub mentions: Mentions,
    pub is_latex: bool,
    /// Whether the statement may speak of the parameters of assumptions. To any other they are plain letters.
    pub sees_parameters: bool,
    /// Whether this is in the claim, range or proof of a `prove` or a `find`, and inside no term.
    pub is_in_claim: bool,
}

impl<'a> Resolver<'a> {
    pub fn new(source: &'a str, scope: &'a Scope<'a>, surface: &'a Surface<'a>) -> Self {
        let (defining, bound, depth, mentions, sees_parameters, is_in_claim) = Default::default();
        let (alone, is_latex) = (&surface.alone, surface.is_latex);
        Self { source, scope, alone, defining, bound, depth, mentions, is_latex, sees_parameters, is_in_claim }
    }

    pub fn is_current(&self) -> bool {
        self.scope.reading == Reading::Current
    }

    /// Runs `read` so many levels further down, unless that passes the limit.
    pub fn nested<T>(&mut self, levels: usize, span: Span, read: impl FnOnce(&mut Self) -> Resolved<T>) -> Resolved<T> {
        if self.depth + levels > NESTING_LIMIT {
            return Err(mistakes::too_deep(span));
        }
        self.depth += levels;
        let result = read(self);
        self.depth -= levels;
        result
    }

    /// The same for a run of operators. A lone one adds no level, as its depth is bounded by that of the brackets.
    pub fn chained<T>(
        &mut self,
        length: usize,
        span: Span,
        read: impl FnOnce(&mut Self) -> Resolved<T>,
    ) -> Resolved<T> {
        self.nested(if length > 1 { length } else { 0 }, span, read)
    }

    pub fn text(&self, span: Span) -> &'a str {
        span.text(self.source)
    }

    pub fn term(&mut self, expr: &Expr<'a>) -> Resolved<Term> {
        match &expr.shape {
            _ if expr.has_ellipsis() => self.elided(expr),
            Shape::Number(x) => Ok(Term::Number(x.clone())),
            Shape::Name(text) => self.name(Word { text, span: expr.span }),
            Shape::Group(contents) if contents.len() == 1 => self.operand(expr, Place::Alone),
            Shape::Indexed(word, subscripts) => self.indexed(*word, subscripts, expr.span),
            Shape::Notation(function, arguments) => {
                self.nested(1, expr.span, |this| Ok(Term::call(*function, this.terms(arguments)?)))
            }
            Shape::Fraction(parts) => self
                .nested(1, expr.span, |this| Ok(Term::Div(this.term(&parts[0])?.into(), this.term(&parts[1])?.into()))),
            Shape::Series(fold, index, parts) => self.nested(1, expr.span, |this| {
                let bounds = Bounds { index: *index, low: Some(&parts[1]), high: &parts[2] };
                this.folded(*fold, Some(&parts[0]), &[bounds], &[])
            }),
            Shape::Limit(parts) => self.nested(1, expr.span, |this| this.limit(parts, expr.span)),
            Shape::Derivative(parts) => self.nested(1, expr.span, |this| this.derivative(parts, expr.span)),
            Shape::Product(operands) => self.product(operands, expr.span),
            Shape::Sum(summands) => {
                self.check_reach_of_mod(summands)?;
                let terms = summands.iter().map(|Summand { subtracted, value }| match subtracted {
                    true => Ok(Term::Neg(self.operand(value, Place::Factor)?.into())),
                    false => self.term(value),
                });
                let terms: Vec<_> = terms.collect::<Resolved<_>>()?;
                self.check_stray_index(summands, &terms).map(|()| Term::Add(terms.into()))
            }
            _ => Err(not_a_number(expr)),
        }
    }

    pub fn terms(&mut self, exprs: &[Expr<'a>]) -> Resolved<Vec<Term>> {
        exprs.iter().map(|expr| self.term(expr)).collect()
    }

    /// A term that may be in brackets.
    pub fn operand(&mut self, expr: &Expr<'a>, place: Place) -> Resolved<Term> {
        let Shape::Group(contents) = &expr.shape else { return self.term(expr) };
        let [only] = &contents[..] else { return self.term(expr) };
        let term = self.nested(1, expr.span, |this| this.term(only))?;
        self.check_grouping(expr.span, &term, place).map(|()| term)
    }

    /// Checks that a new variable has a variable's name.
    pub fn binder(&self, word: Word<'a>) -> Resolved<Name> {
        if is_variable(word.text) {
            return Ok(word.text.into());
        }
        Err(Diagnostic::new(format!("`{}` cannot be the name of a variable", excerpt(word.text)))
            .label(word.span, "not one letter")
            .help("a variable is one letter or the name of a Greek letter, with optional digits, such as `n`, `x1` or `alpha`"))
    }

    /// What the user has defined under this name. A `let` also sees the functions below it, but a built-in or a
    /// letter that it uses as a variable comes first.
    fn definition(&self, name: &str) -> Option<Kind> {
        let below = || {
            let is_taken =
                builtin(name).is_some_and(|function| !YIELDING.contains(&function)) || self.alone.contains(name);
            let is_visible = self.defining.is_some_and(|own| own == name || !is_taken);
            self.scope.functions.get(name).copied().filter(|_| is_visible)
        };
        self.scope.kind(name).filter(|&kind| kind != Kind::Parameter || self.sees_parameters).or_else(below)
    }

    /// Whether `name(` starts a call rather than a product.
    pub fn is_called(&self, name: &str, arguments: usize) -> bool {
        let is_value = match self.definition(name) {
            Some(kind) => matches!(kind, Kind::Constant | Kind::Parameter | Kind::Board(0)),
            None if name == "phi" => true,
            None => (is_variable(name) && self.alone.contains(name)) || self.is_run_of_letters(name),
        };
        !is_value || arguments > 1
    }

    /// Whether `name` is a product such as `xy`.
    pub fn is_run_of_letters(&self, name: &str) -> bool {
        let is_known = || {
            let is_word = SPECIAL_FORMS.contains(&name) || ["true", "false"].contains(&name);
            is_word || is_variable(name) || builtin(name).is_some() || self.definition(name).is_some()
        };
        name.len() > 1 && (0..name.len()).all(|place| self.alone.contains(&name[place..=place])) && !is_known()
    }

    /// A name that has no arguments.
    pub fn name(&mut self, word: Word<'a>) -> Resolved<Term> {
        let Word { text, span } = word;
        if self.bound.contains(&text) {
            return Ok(Term::variable(text));
        }
        match (self.definition(text), builtin(text)) {
            (Some(Kind::Constant | Kind::Parameter | Kind::Board(0) | Kind::Unreadable), _) => {
                Ok(self.apply(word, Vec::new()))
            }
            (Some(Kind::Function(_) | Kind::Board(_) | Kind::Sequence), _) => Err(needs_arguments(word)),
            (Some(Kind::Game), _) => Err(game_as_number(word)),
            (None, Some(Builtin::Phi)) => Ok(Term::call(Builtin::Phi, [])),
            (None, _) if self.is_infinity(text) => Err(super::limits::stray_infinity(span)),
            (None, _) if ["pi", "Pi"].contains(&text) && self.is_current() => Ok(Term::call(Builtin::Pi, [])),
            (None, _) if text == "e" && self.is_current() && (!self.has_d() || self.text(span) == "%e") => {
                Ok(Term::call(Builtin::E, []))
            }
            (None, _) if self.defining == Some(text) => {
                Err(Diagnostic::new(format!("`{text}` is defined in terms of itself"))
                    .label(span, "not yet defined")
                    .help("a recurrence takes an argument, as in `let a(n + 1) = a(n) + 1`"))
            }
            (None, Some(_)) => Err(needs_arguments(word)),
            (None, None) if SPECIAL_FORMS.contains(&text) => Err(needs_arguments(word)),
            (None, None) if is_variable(text) => self.free_variable(word),
            (None, None) if self.is_run_of_letters(text) => {
                Ok(Term::Mul(letters(word).map(|letter| self.name(letter)).collect::<Resolved<_>>()?))
            }
            (None, None) if ["true", "false"].contains(&text) => Err(condition_as_number(span)),
            (None, None) => Err(self.unknown_name(word)),
        }
    }

    /// Whether `d` is a variable, which makes `e` one too, unless the statement speaks of infinity.
    fn has_d(&self) -> bool {
        let is_free = self.alone.contains("d") && self.definition("d").is_none_or(|kind| kind == Kind::Parameter);
        (is_free || self.bound.contains(&"d")) && !self.alone.iter().any(|name| self.is_infinity(name))
    }

    fn free_variable(&mut self, word: Word) -> Resolved<Term> {
        if let Some((name, _)) = self.mentions.variables.get_key_value(word.text) {
            return Ok(name.into());
        }
        self.check_letter(word)?;
        self.mentions.variables.insert(word.text.into(), word.span);
        Ok(Term::variable(word.text))
    }

    fn apply(&mut self, word: Word, arguments: Vec<Term>) -> Term {
        let name = self.scope.own_name(word.text);
        self.mentions.definitions.entry(name.clone()).or_insert(word.span);
        Term::Apply(Application { name, arguments, parameters: Vec::new() }.into())
    }

    pub fn call(&mut self, word: Word<'a>, arguments: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let expect = |arity| check_arity(word.text, arity, arguments.len(), span);
        self.nested(1, span, |this| match (this.definition(word.text), builtin(word.text), word.text) {
            (Some(Kind::Game), ..) => Err(game_as_number(word)),
            (own, _, "count") if own.is_none() || Bounds::of(&arguments[0], false).is_some() => {
                this.count(arguments, span)
            }
            (Some(kind), ..) => {
                match kind {
                    Kind::Function(arity) | Kind::Board(arity) => expect(arity)?,
                    Kind::Sequence => expect(1)?,
                    Kind::Constant | Kind::Parameter => expect(0)?,
                    Kind::Game | Kind::Unreadable => {}
                }
                let arguments = this.terms(arguments)?;
                Ok(this.apply(word, arguments))
            }
            (_, Some(function @ (Builtin::Min | Builtin::Max | Builtin::Gcd | Builtin::Lcm | Builtin::Xor)), _)
                if arguments.len() > 2 =>
            {
                let terms = this.chained(arguments.len() - 2, span, |this| this.terms(arguments))?;
                Ok(terms[1..].iter().fold(terms[0].clone(), |left, right| Term::call(function, [left, right.clone()])))
            }
            (_, Some(Builtin::Grundy), _) => expect(1).and_then(|()| this.grundy(&arguments[0])),
            (_, Some(Builtin::Log), _) if arguments.len() == 1 => Ok(this.term(&arguments[0])?.ln()),
            (.., "lg" | "log2" | "Log2" | "log10" | "Log10") => {
                expect(1)?;
                let base = if word.text.ends_with("10") { 10 } else { 2 };
                Ok(Term::call(Builtin::Log, [base.into(), this.term(&arguments[0])?]))
            }
            (_, Some(function), _) => {
                expect(function.arity())?;
                Ok(Term::call(function, this.terms(arguments)?))
            }
            (.., "sum" | "Sum" | "summation") => this.series(Fold::Sum, word, arguments, span),
            (.., "prod" | "Product" | "product") => this.series(Fold::Product, word, arguments, span),
            (.., "C") if arguments.len() == 2 && !this.scope.functions.contains_key("C") => {
                Ok(Term::call(Builtin::Binomial, this.terms(arguments)?))
            }
            (.., "limit" | "Limit" | "lim") => this.limit(arguments, span),
            (.., "derivative" | "Derivative" | "diff") => this.derivative(arguments, span),
            (.., "D") if arguments.len() == 2 && !this.scope.functions.contains_key("D") => {
                this.derivative(arguments, span)
            }
            (.., "Rational") => {
                expect(2)?;
                Ok(Term::Div(this.term(&arguments[0])?.into(), this.term(&arguments[1])?.into()))
            }
            (.., "if" | "If") => {
                expect(3)?;
                let condition = this.inner_condition(&arguments[0])?;
                Ok(Term::conditional(condition, this.term(&arguments[1])?, this.term(&arguments[2])?))
            }
            _ => Err(this.unknown_function(word, arguments, span)),
        })
    }

    /// Where the user has not defined them, `F_n`, `L_n` and `H_n` are the usual sequences.
    fn indexed(&mut self, word: Word<'a>, subscripts: &[Expr<'a>], span: Span) -> Resolved<Term> {
        let usual = match (self.definition(word.text), word.text, subscripts) {
            (None, "F", [_]) => Builtin::Fib,
            (None, "L", [_]) => Builtin::Lucas,
            (None, "H", [_]) => Builtin::Harmonic,
            (None, name, _) if is_variable(name) && !self.scope.functions.contains_key(name) => {
                return Err(Diagnostic::new(format!("the sequence `{name}` is not defined"))
                    .label(span, "unknown sequence")
                    .help(format!(
                        "define it first, with `let {name}_n = ...`; numbered variables are `{name}1`, `{name}2`"
                    )));
            }
            _ => {
                self.mentions.subscripted.insert(self.scope.own_name(word.text));
                return self.call(word, subscripts, span);
            }
        };
        self.nested(1, span, |this| Ok(Term::call(usual, this.terms(subscripts)?)))
    }

    fn suggestion(&self, name: &str) -> Option<String> {
        let known = function_names().chain(STATEMENTS).chain(mistakes::KEYWORDS);
        let known = known.map(|name| name as &str).chain(self.scope.names_near(name));
        mistakes::nearest(name, known).map(|known| format!("did you mean `{known}`?"))
    }

    fn unknown_name(&self, word: Word) -> Diagnostic {
        let name = excerpt(word.text);
        if ["exists", "exist", "there", "some"].iter().any(|opening| opening.eq_ignore_ascii_case(&name)) {
            return mistakes::no_body(word.span);
        }
        let help = self.suggestion(word.text).unwrap_or_else(|| match name.as_bytes() {
            [a, b] if b.is_ascii_alphabetic() => {
                format!("a variable is one letter; for a product write `{}*{}`", char::from(*a), char::from(*b))
            }
            _ => format!("a variable is one letter; a constant is defined first, as in `let {name} = 7`"),
        });
        Diagnostic::new(format!("`{name}` is not defined")).label(word.span, "unknown name").help(help)
    }

    fn unknown_function(&self, word: Word, arguments: &[Expr], span: Span) -> Diagnostic {
        let name = excerpt(word.text);
        let diagnostic = Diagnostic::new(format!("the function `{name}` is not defined"));
        let diagnostic = diagnostic.label(word.span, "unknown function");
        if self.scope.functions.contains_key(word.text) {
            return diagnostic.help(format!("`{name}` is defined further down; move its `let` above this statement"));
        }
        if let Some(suggestion) = self.suggestion(word.text) {
            return diagnostic.help(suggestion);
        }
        let diagnostic = diagnostic.help(format!("define it first, with `let {name}(...) = ...`"));
        if arguments.len() > 1 || !is_variable(word.text) {
            return diagnostic;
        }
        let brackets = excerpt(self.text(Span { start: word.span.end, end: span.end }));
        diagnostic.help(format!("for a product, write `{name}*{brackets}`"))
    }
}

pub(super) fn letters(word: Word<'_>) -> impl Iterator<Item = Word<'_>> {
    (0..word.text.len()).map(move |place| {
        let start = word.span.start + place;
        Word { text: &word.text[place..=place], span: Span { start, end: start + 1 } }
    })
}

pub(super) fn check_arity(name: &str, arity: usize, given: usize, span: Span) -> Resolved<()> {
    if arity == given {
        return Ok(());
    }
    let model = match (name, arity) {
        (_, 0) => name.to_string(),
        ("if", _) => "if(n > 0, a, b)".into(),
        _ => format!("{name}({})", ('a'..='z').cycle().take(arity).map(String::from).collect::<Vec<_>>().join(", ")),
    };
    Err(Diagnostic::new(format!("`{name}` takes {}, but is given {given}", counted(arity, "argument")))
        .label(span, counted(given, "argument"))
        .help(format!("write it like `{model}`")))
}

fn not_a_number(expr: &Expr) -> Diagnostic {
    match expr.shape {
        Shape::Group(_) => Diagnostic::new("a list in brackets is not a number")
            .label(expr.span, "a list")
            .help("commas separate the arguments of a function; a decimal is written with a point, as in `1.5`"),
        Shape::Approach(..) => Diagnostic::new("an arrow is out of place here")
            .label(expr.span, "not a number")
            .help("it belongs in `limit(1/n, n -> inf)`"),
        Shape::Dots(_) => Diagnostic::new("bounds with `..` are out of place here")
            .label(expr.span, "not a number")
            .help("they belong in `sum(i^2, i = 1..n)`, `prod(i, i = 1..n)` or `n in 1..10`"),
        _ => condition_as_number(expr.span),
    }
}

fn condition_as_number(span: Span) -> Diagnostic {
    Diagnostic::new("expected a number, but this is a condition")
        .label(span, "true or false")
        .help("`prove` settles a condition, and `if(CONDITION, 1, 0)` makes a number of it")
}

fn needs_arguments(Word { text, span }: Word) -> Diagnostic {
    let diagnostic = Diagnostic::new(format!("`{text}` is a function, and needs its arguments in brackets"))
        .label(span, "no arguments")
        .help(format!("write `{text}(...)`; a power of it is `{text}(...)^2`"));
    if is_variable(text) { diagnostic.help("for a variable, pick another letter") } else { diagnostic }
}

fn game_as_number(Word { text, span }: Word) -> Diagnostic {
    Diagnostic::new(format!("`{text}` is a game, not a number"))
        .label(span, "a game")
        .help(format!("say `{text}(...) is winning`, `{text}(...) is losing` or `grundy({text}(...))`"))
}
