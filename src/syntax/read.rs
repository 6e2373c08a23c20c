//! From text to the surface tree, by way of the grammar.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use pest::Parser;
use pest::iterators::{Pair, Pairs};

use super::surface::{Chain, Connective, Expr, Form, GameRule, Item, Joint, Operand, Shape, Summand, Surface, Word};
use super::{Diagnostic, Domain, Relation, Span, mistakes};
use crate::algebra::Rational;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/gnomon.pest"]
struct Grammar;

/// The deepest nesting that is read.
pub(super) const NESTING_LIMIT: usize = 200;

/// One statement's stretch of the source.
pub(super) struct Chunk<'a> {
    pub span: Span,
    pub surface: Result<Surface<'a>, Diagnostic>,
    /// What it defines, which is known even if the rest cannot be read.
    pub heading: Option<Heading<'a>>,
}

#[derive(Clone, Copy)]
pub(super) enum Heading<'a> {
    Let(&'a str),
    Game(&'a str),
}

pub(super) fn read(source: &str) -> Vec<Chunk<'_>> {
    let mut outline = Grammar::parse(Rule::outline, source).expect("every text has an outline");
    let chunks = next(&mut outline).into_inner().filter(|pair| pair.as_rule() == Rule::chunk);
    chunks
        .map(|chunk| {
            let (text, span) = (chunk.as_str(), span_of(&chunk, 0));
            let surface = check_brackets(chunk).and_then(|()| {
                let mut pairs = Grammar::parse(Rule::statement, text)
                    .map_err(|error| mistakes::unreadable(source, span, &error))?;
                let mut reader = Reader { offset: span.start, alone: BTreeSet::new() };
                Ok(Surface { form: reader.statement(next(&mut pairs)), alone: reader.alone })
            });
            Chunk { span, surface, heading: heading(text) }
        })
        .collect()
}

fn heading(text: &str) -> Option<Heading<'_>> {
    if !text.starts_with(['l', 'g']) {
        return None;
    }
    let mut pairs = Grammar::parse(Rule::heading, text).ok()?;
    let (kind, name) = (next(&mut pairs).as_rule(), next(&mut pairs).as_str());
    Some(if kind == Rule::LET { Heading::Let(name) } else { Heading::Game(name) })
}

/// Runs before the grammar proper, which recurses once for each open bracket.
fn check_brackets(chunk: Pair<Rule>) -> Result<(), Diagnostic> {
    let mut open = Vec::new();
    for bracket in chunk.into_inner() {
        let word = Word { text: bracket.as_str(), span: span_of(&bracket, 0) };
        if bracket.as_rule() == Rule::opener {
            open.push(word);
            if open.len() > NESTING_LIMIT {
                return Err(mistakes::too_deep(word.span));
            }
            continue;
        }
        match open.pop() {
            None => return Err(mistakes::unopened(word)),
            Some(opener) if opener.text == "{" && word.text == ")" => return Err(mistakes::unopened(word)),
            Some(opener) if opener.text == "(" && word.text == "}" => return Err(mistakes::unclosed(opener)),
            Some(_) => {}
        }
    }
    open.pop().map_or(Ok(()), |opener| Err(mistakes::unclosed(opener)))
}

fn span_of(pair: &Pair<Rule>, offset: usize) -> Span {
    Span { start: offset + pair.as_span().start(), end: offset + pair.as_span().end() }
}

fn next<'a>(pairs: &mut Pairs<'a, Rule>) -> Pair<'a, Rule> {
    pairs.next().expect("the grammar requires this part")
}

/// The first child of the given kind.
fn child<'a>(parent: &Pair<'a, Rule>, rule: Rule) -> Option<Pair<'a, Rule>> {
    children(parent, rule).next()
}

fn required<'a>(parent: &Pair<'a, Rule>, rule: Rule) -> Pair<'a, Rule> {
    child(parent, rule).expect("the grammar requires this part")
}

fn children<'a>(parent: &Pair<'a, Rule>, rule: Rule) -> impl Iterator<Item = Pair<'a, Rule>> + use<'a> {
    parent.clone().into_inner().filter(move |pair| pair.as_rule() == rule)
}

fn numeral(text: &str) -> Rational {
    if let Ok(small) = text.parse::<i64>() {
        return small.into();
    }
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits: BigInt = [whole, fraction].concat().parse().expect("the grammar admits only digits");
    Rational::new(digits, num_traits::pow(BigInt::from(10), fraction.len()))
}

/// The spans of compound rules take in trailing space, so spans are joined from those of tokens.
struct Reader<'a> {
    offset: usize,
    alone: BTreeSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn word(&self, pair: Pair<'a, Rule>) -> Word<'a> {
        Word { text: pair.as_str(), span: span_of(&pair, self.offset) }
    }

    fn statement(&mut self, pair: Pair<'a, Rule>) -> Form<'a> {
        let range = self.range(&pair);
        let name = child(&pair, Rule::name).map(|name| self.word(name));
        let brackets = child(&pair, Rule::group).map(|group| self.contents(group)).unwrap_or_default();
        let body = child(&pair, Rule::expression).map(|body| self.expression(body));
        match (pair.as_rule(), name, body) {
            (Rule::definition, Some(name), Some(body)) => Form::Let { name, patterns: brackets, body, range },
            (Rule::derivation, _, Some(term)) => {
                let method = child(&pair, Rule::method).map(|method| self.word(required(&method, Rule::name)));
                match child(&pair, Rule::TABLE) {
                    Some(_) => Form::Table { term, range, method },
                    None => Form::Derive { term, range, method },
                }
            }
            (Rule::theorem, _, Some(claim)) => {
                let label =
                    child(&pair, Rule::label).and_then(|label| label.as_str().split([':', '#']).next()).map(str::trim);
                Form::Prove { label, claim, range }
            }
            (Rule::computation, _, Some(term)) => Form::Compute(term),
            (Rule::search, _, Some(claim)) => {
                let unknowns: Vec<_> = children(&pair, Rule::name).map(|name| self.word(name)).collect();
                self.alone.extend(unknowns.iter().map(|unknown| unknown.text));
                Form::Find { unknowns, claim, range }
            }
            (Rule::solution, Some(game), _) => Form::Solve { game, position: brackets },
            (Rule::game, Some(name), _) => {
                let rules = pair.into_inner().filter_map(|rule| self.game_rule(rule)).collect();
                Form::Game { name, coordinates: brackets, rules }
            }
            _ => unreachable!("the grammar has no other statement"),
        }
    }

    fn game_rule(&mut self, pair: Pair<'a, Rule>) -> Option<GameRule<'a>> {
        Some(match pair.as_rule() {
            Rule::positions => GameRule::Positions(self.items(&pair)),
            Rule::ending => GameRule::Over(self.expression(required(&pair, Rule::expression))),
            Rule::moves => {
                let (target, range) = (self.expression(required(&pair, Rule::expression)), self.range(&pair));
                let span = span_of(&pair, self.offset).to(range.last().map_or(target.span, |item| item.value.span));
                GameRule::Move { span, target, range }
            }
            Rule::MISERE => GameRule::Misere,
            _ => return None,
        })
    }

    fn range(&mut self, parent: &Pair<'a, Rule>) -> Vec<Item<'a>> {
        child(parent, Rule::range).map(|range| self.items(&range)).unwrap_or_default()
    }

    fn items(&mut self, parent: &Pair<'a, Rule>) -> Vec<Item<'a>> {
        let domain = |word: Pair<Rule>| if word.as_str() == "real" { Domain::Real } else { Domain::Integer };
        children(parent, Rule::item)
            .map(|item| Item {
                domain: child(&item, Rule::domain).map(domain),
                value: self.expression(required(&item, Rule::expression)),
            })
            .collect()
    }

    fn expression(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (mut parts, mut connectives) = (Vec::new(), Vec::new());
        for part in pair.into_inner() {
            match (part.as_rule(), part.as_str()) {
                (Rule::clause, _) => parts.push(self.clause(part)),
                (_, "and") => connectives.push(Connective::And),
                (_, "or") => connectives.push(Connective::Or),
                (_, "implies") => connectives.push(Connective::Implies),
                _ => connectives.push(Connective::Iff),
            }
        }
        if connectives.is_empty() {
            return parts.remove(0);
        }
        Expr { span: parts[0].span.to(parts[connectives.len()].span), shape: Shape::Logic(parts, connectives) }
    }

    fn clause(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let start = span_of(&pair, self.offset);
        let mut parts = pair.into_inner();
        let mut negations = 0;
        let mut first = next(&mut parts);
        while first.as_rule() == Rule::NOT {
            negations += 1;
            first = next(&mut parts);
        }
        let mut clause = self.sum(first);
        if let Some(predicate) = parts.next() {
            clause = self.predicate(clause, predicate);
        }
        if negations == 0 {
            return clause;
        }
        Expr { span: start.to(clause.span), shape: Shape::Not(negations, clause.into()) }
    }

    fn predicate(&mut self, subject: Expr<'a>, pair: Pair<'a, Rule>) -> Expr<'a> {
        let start = subject.span;
        let mut sides: Vec<_> = children(&pair, Rule::sum).map(|side| self.sum(side)).collect();
        let mut span = start.to(sides.last().map_or(start, |side| side.span));
        let shape = match pair.as_rule() {
            Rule::divides => Shape::Divides([subject, sides.remove(0)].into()),
            Rule::within => Shape::In([subject, sides.remove(0), sides.remove(0)].into()),
            Rule::property => {
                let adjective = self.word(required(&pair, Rule::adjective));
                span = start.to(adjective.span);
                let shape = Shape::Is(subject.into(), adjective);
                if child(&pair, Rule::NOT).is_some() { Shape::Not(1, Expr { span, shape }.into()) } else { shape }
            }
            _ => {
                sides.insert(0, subject);
                let relations = children(&pair, Rule::relation).filter_map(|sign| {
                    let relation = Relation::ALL.into_iter().find(|relation| relation.symbol() == sign.as_str())?;
                    Some((relation, span_of(&sign, self.offset)))
                });
                let relations = relations.collect();
                let modulus = child(&pair, Rule::modulus).map(|modulus| {
                    span = start.to(span_of(&modulus, self.offset));
                    self.sum(required(&modulus, Rule::sum))
                });
                Shape::Chain(Chain { sides, relations, modulus }.into())
            }
        };
        Expr { span, shape }
    }

    fn sum(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let (mut summands, mut subtracted) = (Vec::new(), false);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::product => summands.push(Summand { subtracted, value: self.product(part) }),
                sign => subtracted = sign == Rule::minus,
            }
        }
        match &summands[..] {
            [first, .., last] => Expr { span: first.value.span.to(last.value.span), shape: Shape::Sum(summands) },
            _ => summands.remove(0).value,
        }
    }

    fn product(&mut self, pair: Pair<'a, Rule>) -> Expr<'a> {
        let mut operands: Vec<Operand> = Vec::new();
        let (mut joint, mut minus_signs, mut start) = (Joint::Times, 0, None);
        for part in pair.into_inner() {
            let span = span_of(&part, self.offset);
            match (part.as_rule(), part.as_str(), operands.last_mut()) {
                (Rule::operator, "*", _) => joint = Joint::Times,
                (Rule::operator, "/", _) => joint = Joint::Over,
                (Rule::operator, "^", _) => joint = Joint::Power,
                (Rule::operator, ..) => joint = Joint::Mod,
                (Rule::minus, ..) => (minus_signs, start) = (minus_signs + 1, start.or(Some(span))),
                (Rule::bang, _, Some(last)) => (last.factorials, last.span) = (last.factorials + 1, last.span.to(span)),
                (rule, text, _) => {
                    let shape = match rule {
                        Rule::number => Shape::Number(numeral(text)),
                        Rule::name => Shape::Name(text),
                        Rule::ellipsis => Shape::Ellipsis,
                        _ => Shape::Group(self.contents(part)),
                    };
                    let (value, span) = (Expr { span, shape }, start.unwrap_or(span).to(span));
                    operands.push(Operand { joint, minus_signs, value, factorials: 0, span });
                    (joint, minus_signs, start) = (Joint::Nothing, 0, None);
                }
            }
        }
        for (place, operand) in operands.iter().enumerate() {
            let is_called =
                operand.factorials == 0 && operands.get(place + 1).and_then(Operand::as_arguments).is_some();
            self.alone.extend(operand.value.as_word().filter(|_| !is_called).map(|word| word.text));
        }
        match &operands[..] {
            [only] if only.minus_signs + only.factorials == 0 => operands.remove(0).value,
            _ => Expr { span: operands[0].span.to(operands[operands.len() - 1].span), shape: Shape::Product(operands) },
        }
    }

    fn contents(&mut self, group: Pair<'a, Rule>) -> Vec<Expr<'a>> {
        let mut contents = Vec::new();
        for part in group.into_inner() {
            if part.as_rule() == Rule::expression {
                contents.push(self.expression(part));
            } else if part.as_rule() == Rule::sum
                && let Some(start) = contents.pop()
            {
                let end = self.sum(part);
                contents.push(Expr { span: start.span.to(end.span), shape: Shape::Dots([start, end].into()) });
            }
        }
        contents
    }
}
