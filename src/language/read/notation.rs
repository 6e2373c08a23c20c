//! Reads single operands, and the notation that is set in two dimensions: fractions, roots, large signs, subscripts.

use pest::iterators::Pair;

use super::{NESTING_LIMIT, Reader, Rule, child, children, next, required, token};
use crate::algebra::Rational;
use crate::language::mistakes::{ambiguous, too_deep};
use crate::language::surface::{Chain, Expr, Joint, Operand, Shape, Summand, Word};
use crate::logic::{Builtin, Diagnostic, Fold, Relation, Span};

pub(super) fn number<'a>(value: i64, span: Span) -> Expr<'a> {
    Expr { span, shape: Shape::Number(value.into()) }
}

/// The nearest integer that satisfies a bound: one further in, if the bound is strict.
fn inclusive(bound: Expr, relation: Relation, is_upper: bool) -> Option<Expr> {
    let span = bound.span;
    let summands =
        |value| vec![Summand { subtracted: false, value }, Summand { subtracted: is_upper, value: number(1, span) }];
    match relation {
        Relation::Le => Some(bound),
        Relation::Lt => Some(Expr { span, shape: Shape::Sum(summands(bound)) }),
        _ => None,
    }
}

/// The index and bounds in `i = 1` with a bound above, or in `i = 1..n`, `1 <= i <= n`, `i >= 1` or `d | n` without.
fn index_and_bounds<'a>(below: Expr<'a>, above: Option<Expr<'a>>) -> Option<(Word<'a>, Expr<'a>, Expr<'a>)> {
    if let (Shape::Divides(sides), None) = (&below.shape, &above) {
        return Some((sides[0].as_word()?, number(1, below.span), below));
    }
    let chain = match (below.shape, &above) {
        (Shape::Dots(ends), None) => {
            let [start, high] = *ends;
            return index_and_bounds(start, Some(high));
        }
        (Shape::Chain(chain), _) => chain,
        _ => return None,
    };
    let Chain { mut sides, relations, modulus: None } = *chain else { return None };
    match (&relations[..], above) {
        ([(Relation::Eq, _)], Some(high)) => Some((sides[0].as_word()?, sides.pop()?, high)),
        // In `n >= k`, either letter may be the index.
        (&[(relation @ (Relation::Ge | Relation::Gt), span)], None) if sides[1].is_numeral() => {
            let low = match (sides.pop()?, relation) {
                (low, Relation::Ge) => low,
                (Expr { span, shape: Shape::Number(x) }, _) => {
                    Expr { span, shape: Shape::Number(&x + &Rational::from(1)) }
                }
                (low, _) => inclusive(low, Relation::Lt, false)?,
            };
            Some((sides[0].as_word()?, low, Expr { span, shape: Shape::Name("infty") }))
        }
        (&[(first, _), (second, _)], None) => {
            let (index, high) = (sides[1].as_word()?, inclusive(sides.pop()?, second, true)?);
            Some((index, inclusive(sides.remove(0), first, false)?, high))
        }
        _ => None,
    }
}

/// `Sum_{k=1..n, gcd(k, n) = 1} t` is the call `sum(t, k = 1..n, gcd(k, n) = 1)`.
fn with_conditions<'a>(fold: Fold, sign: Span, term: Expr<'a>, below: Vec<Expr<'a>>) -> Expr<'a> {
    let (span, name) = (sign.to(term.span), if fold == Fold::Sum { "sum" } else { "prod" });
    called(name, sign, span, [term].into_iter().chain(below).collect())
}

/// The call that the notation at `span` stands for. It starts with `sign`.
fn called<'a>(name: &'a str, sign: Span, span: Span, arguments: Vec<Expr<'a>>) -> Expr<'a> {
    let operand =
        |joint, span, shape| Operand { joint, minus_signs: 0, value: Expr { span, shape }, factorials: 0, span };
    let arguments = Shape::Group(arguments);
    let call = vec![
        operand(Joint::Times, sign, Shape::Name(name)),
        operand(Joint::Nothing, Span { start: sign.end.min(span.end), ..span }, arguments),
    ];
    Expr { span, shape: Shape::Product(call) }
}

impl<'a> Reader<'a> {
    pub(super) fn atom(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (span, text) = (self.span(&pair), pair.as_str());
        let shape = match pair.as_rule() {
            Rule::number | Rule::tex_digit | Rule::high_number | Rule::low_number => {
                Shape::Number(token::numeral(text))
            }
            Rule::ellipsis => Shape::Ellipsis,
            Rule::cases => return self.cases(&pair),
            Rule::group | Rule::braces => Shape::Group(self.contents(pair)),
            Rule::superscript | Rule::high_group => {
                return Expr { span, ..self.sum(next(&mut pair.into_inner())).grouped() };
            }
            Rule::sum | Rule::outer_sum | Rule::inner_sum | Rule::low_sum => return self.sum(pair),
            Rule::vulgar => Shape::Fraction(token::vulgar(text).map(|part| number(part, span)).into()),
            Rule::fraction => Shape::Fraction([1, 0].map(|place| self.part_from_end(&pair, place)).into()),
            Rule::binomial => {
                Shape::Notation(Builtin::Binomial, [1, 0].map(|place| self.part_from_end(&pair, place)).into())
            }
            Rule::root => {
                let order = match child(&pair, Rule::radical) {
                    Some(sign) => Some(number(if sign.as_str() == "∛" { 3 } else { 4 }, span)),
                    None => child(&pair, Rule::sum).map(|order| self.sum(order)),
                };
                let function = if order.is_some() { Builtin::Root } else { Builtin::Sqrt };
                Shape::Notation(function, order.into_iter().chain([self.part_from_end(&pair, 0)]).collect())
            }
            Rule::logarithm if child(&pair, Rule::LN).is_some() => {
                Shape::Notation(Builtin::Ln, vec![self.part_from_end(&pair, 0)])
            }
            Rule::logarithm if child(&pair, Rule::EXP).is_some() => {
                Shape::Notation(Builtin::Exp, vec![self.part_from_end(&pair, 0)])
            }
            Rule::logarithm => {
                let base =
                    if child(&pair, Rule::LG).is_some() { number(2, span) } else { self.part_from_end(&pair, 1) };
                Shape::Notation(Builtin::Log, vec![base, self.part_from_end(&pair, 0)])
            }
            Rule::floor => Shape::Notation(Builtin::Floor, vec![self.part_from_end(&pair, 1)]),
            Rule::ceiling => Shape::Notation(Builtin::Ceil, vec![self.part_from_end(&pair, 1)]),
            Rule::absolute | Rule::bars | Rule::inner_bars => {
                Shape::Notation(Builtin::Abs, vec![self.part_from_end(&pair, 1)])
            }
            _ => {
                self.alone.insert(token::name(text));
                Shape::Name(token::name(text))
            }
        };
        Expr { span, shape }
    }

    /// The first row that applies gives the value. Where none does, there is no value.
    fn cases(&mut self, pair: &Pair<'a, Rule>) -> Expr<'a> {
        let (span, sign) = (self.span(pair), self.span(&required(pair, Rule::OPEN_CASES)));
        let mut whole = Expr { span, shape: Shape::Fraction([number(1, span), number(0, span)].into()) };
        let rows: Vec<_> = children(pair, Rule::branch).collect();
        for (from_end, row) in rows.iter().rev().enumerate() {
            let value = self.sum(required(row, Rule::sum));
            match child(row, Rule::expression).map(|condition| self.expression(condition)) {
                _ if from_end == NESTING_LIMIT / 4 => {
                    self.reject(|_| too_deep(span));
                    break;
                }
                Some(condition) => whole = called("if", sign, span, vec![condition, value, whole]),
                None if from_end == 0 => whole = value,
                None => self
                    .reject(|_| Diagnostic::new("`otherwise` is for the last case").label(value.span, "not the last")),
            }
        }
        whole
    }

    fn part_from_end(&mut self, pair: &Pair<'a, Rule>, place: usize) -> Expr<'a> {
        self.atom(pair.clone().into_inner().nth_back(place).expect("the grammar requires this part"))
    }

    /// The subscripts, and where they stand.
    pub(super) fn subscript(&mut self, pair: Pair<'a, Rule>) -> (Vec<Expr<'a>>, Span) {
        match self.part_from_end(&pair, 0) {
            Expr { span, shape: Shape::Group(contents) } => (contents, span),
            Expr { span, shape } => (vec![Expr { span, shape }], span),
        }
    }

    /// A sum, product, limit or derivative with its term.
    pub(super) fn large_sign(&mut self, pair: Pair<'a, Rule>, term: Expr<'a>) -> Expr<'a> {
        let whole = self.span(&pair).to(term.span);
        if let Some(rate) = child(&pair, Rule::rate) {
            return Expr { span: whole, shape: Shape::Derivative(vec![term, self.part_from_end(&rate, 0)]) };
        }
        if child(&pair, Rule::LIM).is_some() {
            self.check_reach(Fold::Sum, whole, None, &term);
            let below = self.contents(required(&pair, Rule::group));
            return Expr { span: whole, shape: Shape::Limit([term].into_iter().chain(below).collect()) };
        }
        let fold = if child(&pair, Rule::SIGMA).is_some() { Fold::Sum } else { Fold::Product };
        let (start, lower) = (self.span(&pair), next(&mut required(&pair, Rule::lower).into_inner()));
        let (span, lower_span) = (start.to(term.span), self.span(&lower));
        let above = child(&pair, Rule::upper).map(|upper| self.part_from_end(&upper, 0));
        self.check_reach(fold, span, above.as_ref(), &term);
        let bounds = if lower.as_rule() == Rule::low_equation {
            let (index, low) = (self.part_from_end(&lower, 1), self.part_from_end(&lower, 0));
            index.as_word().zip(above).map(|(index, high)| (index, low, high))
        } else {
            let below = self.contents(lower);
            if below.len() > 1 && above.is_none() {
                return with_conditions(fold, start, term, below);
            }
            <[_; 1]>::try_from(below).ok().and_then(|[below]| index_and_bounds(below, above))
        };
        let Some((index, low, high)) = bounds else {
            self.reject(|_| {
                Diagnostic::new("a sum or product needs an index with both of its bounds")
                    .label(lower_span, "not in that form")
                    .help("write it like `\\sum_{i=1}^{n}` or `\\sum_{1 \\le i \\le n}`")
            });
            return term;
        };
        Expr { span, shape: Shape::Series(fold, index, [term, low, high].into()) }
    }

    /// Rejects a large sign where it is not clear how far its upper bound or its term goes.
    fn check_reach(&mut self, fold: Fold, whole: Span, above: Option<&Expr>, term: &Expr) {
        let source = self.source;
        let between = |start: usize, end: usize| Span { start, end }.text(source);
        if let Some(&Expr { span, ref shape }) = above {
            let (bound, rest) = (span.text(source), &source[span.end..]);
            let is_numeral = matches!(shape, Shape::Number(_)) && !bound.ends_with('}');
            let runs_on = match shape {
                Shape::Group(_) => false,
                _ => {
                    rest.starts_with(['-', '−']) || (is_numeral && rest.starts_with(|c: char| c.is_ascii_alphabetic()))
                }
            };
            if runs_on || (is_numeral && self.is_latex && bound.len() > 1) {
                self.reject(|_| {
                    Diagnostic::new("it is not clear where this upper bound ends")
                        .label(span, "LaTeX raises only one character")
                        .help("put the whole bound in braces, as in `^{10}` or `^{n-1}`")
                });
            }
        }
        let Shape::Product(operands) = &term.shape else { return };
        let ends_term = |pair: &&[Operand]| {
            let is_series = matches!(pair[1].value.shape, Shape::Series(..));
            pair[1].joint == Joint::Mod || (is_series && fold == Fold::Product)
        };
        if let Some(pair) = operands.windows(2).find(ends_term) {
            let (sign, first) = (between(whole.start, term.span.start), between(term.span.start, pair[0].span.end));
            let rest = between(pair[0].span.end, whole.end);
            self.reject(|_| {
                ambiguous(source, whole, [format!("({sign}{first}){rest}"), format!("{sign}({first}{rest})")])
            });
        }
    }
}
