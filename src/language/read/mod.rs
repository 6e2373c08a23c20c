//! From text to the surface tree, by way of the grammar.

mod binder;
mod brackets;
mod clause;
mod notation;
mod product;
mod proof;
mod range;
mod sheet;
#[cfg(test)]
mod tests;
mod token;

use std::collections::BTreeSet;

use pest::Parser;
use pest::iterators::{Pair, Pairs};

pub(super) use self::sheet::{Cut, cuts};
use super::surface::{BoardRule, Connective, Expr, Form, GameRule, Item, Shape, Surface, Word};
use super::{Arbitrary, Diagnostic, Domain, Extreme, Reading, Span, mistakes};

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
    Board(&'a str),
    Sequence(&'a str),
    Parameter(&'a str),
}

/// The statements before the first cut, and those after each.
pub(super) fn read<'a>(source: &'a str, cuts: &[Cut], reading: Reading) -> Vec<Vec<Chunk<'a>>> {
    let marked = mistakes::with_starts_marked(source);
    let starts = [0].into_iter().chain(cuts.iter().map(|cut| cut.divider.span.end));
    let ends = cuts.iter().map(|cut| cut.divider.span.start).chain([source.len()]);
    starts.zip(ends).map(|(start, end)| stretch(source, &marked[start..end], start, reading)).collect()
}

/// `marked` stands for the part of the source that begins at `start`.
fn stretch<'a>(source: &'a str, marked: &str, start: usize, reading: Reading) -> Vec<Chunk<'a>> {
    let mut outline = Grammar::parse(Rule::outline, marked).expect("every text has an outline");
    let chunks = next(&mut outline).into_inner().filter(|pair| pair.as_rule() == Rule::chunk);
    proof::statements(chunks)
        .into_iter()
        .map(|chunks| {
            let span = span_of(&chunks[0], start).to(span_of(&chunks[chunks.len() - 1], start));
            let text = span.text(source);
            let surface = brackets::check(chunks, start).and_then(|()| {
                let mut pairs = Grammar::parse(Rule::statement, text).map_err(|error| {
                    token::unknown_command(source, span, &error)
                        .unwrap_or_else(|| mistakes::unreadable(source, span, &error))
                })?;
                let (offset, is_latex) = (span.start, token::is_latex(text));
                let (alone, series, fault) = Default::default();
                let mut reader = Reader { source, reading, offset, is_latex, alone, series, fault };
                let statement = next(&mut pairs);
                let induction = children(&statement, Rule::induction).last();
                let induction = induction.map(|words| child(&words, Rule::name).map(|name| reader.word(name)));
                let extreme = reader.extreme(&statement);
                let form = reader.statement(statement);
                let proof = pairs.find(|pair| pair.as_rule() == Rule::proof).map(|proof| reader.proof(proof));
                reader.fault.map_or(Ok(Surface { form, proof, induction, extreme, is_latex, alone: reader.alone }), Err)
            });
            Chunk { span, surface, heading: heading(text) }
        })
        .collect()
}

fn heading(text: &str) -> Option<Heading<'_>> {
    if !text.starts_with(['l', 'g', 'b', 'L', 'G', 'B'])
        && !["sequence", "parameter"].iter().any(|word| text.to_ascii_lowercase().contains(word))
    {
        return None;
    }
    let mut pairs = Grammar::parse(Rule::heading, text).ok()?;
    let (kind, name) = (next(&mut pairs), token::name(next(&mut pairs).as_str()));
    Some(match kind.as_rule() {
        Rule::LET => Heading::Let(name),
        Rule::GAME => Heading::Game(name),
        Rule::BOARD => Heading::Board(name),
        _ if is_indexed(&kind) => Heading::Sequence(name),
        _ => Heading::Parameter(name),
    })
}

fn is_indexed(words: &Pair<Rule>) -> bool {
    words.as_str().to_ascii_lowercase().contains("sequence")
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

/// Which of its alternatives a sign such as `relation` is.
fn meaning(sign: &Pair<Rule>) -> Option<Rule> {
    sign.clone().into_inner().next().map(|inner| inner.as_rule())
}

/// The spans of compound rules take in trailing space, so spans are joined from those of tokens.
struct Reader<'a> {
    source: &'a str,
    reading: Reading,
    offset: usize,
    is_latex: bool,
    alone: BTreeSet<&'a str>,
    /// How many large signs and binders are open. They nest without brackets.
    series: usize,
    /// The first thing that fits the grammar but has no clear meaning.
    fault: Option<Diagnostic>,
}

impl<'a> Reader<'a> {
    fn span(&self, pair: &Pair<Rule>) -> Span {
        span_of(pair, self.offset)
    }

    fn word(&self, pair: Pair<'a, Rule>) -> Word<'a> {
        Word { text: token::name(pair.as_str()), span: self.span(&pair) }
    }

    fn reject(&mut self, fault: impl FnOnce(&'a str) -> Diagnostic) {
        self.fault.get_or_insert_with(|| fault(self.source));
    }

    fn statement(&mut self, pair: Pair<'a, Rule>) -> Form<'a> {
        let mut range = self.range(&pair);
        let name = child(&pair, Rule::name).map(|name| self.word(name));
        let brackets = match child(&pair, Rule::subscript) {
            Some(subscript) => self.subscript(subscript).0,
            None => child(&pair, Rule::group).map(|group| self.contents(group)).unwrap_or_default(),
        };
        let mut body = child(&pair, Rule::expression).map(|body| self.expression(body));
        let mut premise = child(&pair, Rule::premise);
        if let Some(quantified) = child(&pair, Rule::quantified) {
            premise = child(&quantified, Rule::premise);
            let mut parts: Vec<_> = quantified.into_inner().collect();
            body = Some(self.last_item(&mut parts));
            range.splice(..0, self.items(parts));
        }
        if let Some(premise) = premise {
            let premise = self.expression(required(&premise, Rule::expression));
            body = body.map(|claim| Expr {
                span: premise.span.to(claim.span),
                shape: Shape::Logic(vec![premise, claim], vec![Connective::Implies]),
            });
        }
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
            (Rule::sequences, ..) => {
                let names = children(&pair, Rule::name).map(|name| self.word(name)).collect();
                Form::Sequences { names, kind: self.kind_of_terms(&required(&pair, Rule::SEQUENCE)) }
            }
            (Rule::assumption, _, Some(claim)) => {
                Form::Assume { keyword: self.span(&required(&pair, Rule::ASSUME)), claim, range }
            }
            (Rule::computation, _, Some(term)) => match child(&pair, Rule::places) {
                Some(places) => Form::Round { term, places: Word { text: places.as_str(), span: self.span(&places) } },
                None => Form::Compute(term),
            },
            (Rule::fitting, ..) => {
                let terms = children(&pair, Rule::expression).map(|term| self.expression(term)).collect();
                let from = child(&pair, Rule::first_index).map(|from| {
                    (self.word(required(&from, Rule::name)), self.expression(required(&from, Rule::expression)))
                });
                Form::Fit { terms, from }
            }
            (Rule::search, _, Some(claim)) => {
                let unknowns: Vec<_> = children(&pair, Rule::name).map(|name| self.word(name)).collect();
                self.alone.extend(unknowns.iter().map(|unknown| unknown.text));
                if [Rule::quality, Rule::domain].into_iter().any(|rule| child(&pair, rule).is_some()) {
                    range.splice(..0, self.items(pair.into_inner().take_while(|x| x.as_rule() != Rule::expression)));
                }
                Form::Find { unknowns, claim, range }
            }
            (Rule::solution, _, Some(start)) => Form::Solve(start),
            (Rule::game, Some(name), _) => {
                let rules = pair.into_inner().filter_map(|rule| self.game_rule(rule)).collect();
                Form::Game { name, coordinates: brackets, rules }
            }
            (Rule::board, Some(name), _) => {
                let rules = pair.into_inner().filter_map(|rule| self.board_rule(&rule)).collect();
                Form::Board { name, parameters: brackets, rules }
            }
            _ => unreachable!("the grammar has no other statement"),
        }
    }

    fn extreme(&mut self, statement: &Pair<Rule>) -> Option<Extreme> {
        let word = child(statement, Rule::extreme)?;
        if let Some(second) = children(statement, Rule::name).nth(1).map(|name| self.span(&name)) {
            self.reject(|_| {
                Diagnostic::new(format!("`find {}` takes one unknown", word.as_str().trim_end()))
                    .label(second, "a second unknown")
                    .help("bind the others, as in `find least n: exists k: n^2 = 2k^2 + 1 and k >= 1`")
            });
        }
        Some(if meaning(&word) == Some(Rule::least) { Extreme::Least } else { Extreme::Greatest })
    }

    fn kind_of_terms(&mut self, words: &Pair<Rule>) -> Arbitrary {
        let (text, span, is_indexed) = (words.as_str().to_ascii_lowercase(), self.span(words), is_indexed(words));
        let domain = Domain::ALL.into_iter().find(|domain| text.starts_with(domain.name()));
        if domain.is_none_or(|domain| is_indexed && domain == Domain::Natural) {
            self.reject(|_| {
                Diagnostic::new("a sequence is declared as `integer` or `real`")
                    .label(span, "neither")
                    .help("write `integer sequence x`, and then what else is known, as in `assume x(i) >= 1`")
            });
        }
        Arbitrary { domain: domain.unwrap_or(Domain::Integer), is_indexed }
    }

    fn game_rule(&mut self, pair: Pair<'a, Rule>) -> Option<GameRule<'a>> {
        Some(match pair.as_rule() {
            Rule::positions => GameRule::Positions(self.items(pair.into_inner())),
            Rule::ending => GameRule::Over(self.expression(required(&pair, Rule::expression))),
            Rule::moves => {
                let (target, range) = (self.expression(required(&pair, Rule::expression)), self.range(&pair));
                let span = span_of(&pair, self.offset).to(range.last().map_or(target.span, Item::span));
                GameRule::Move { span, target, range }
            }
            Rule::MISERE => GameRule::Misere,
            _ => return None,
        })
    }

    fn board_rule(&mut self, pair: &Pair<'a, Rule>) -> Option<BoardRule<'a>> {
        Some(match pair.as_rule() {
            Rule::starting => BoardRule::Start {
                values: children(pair, Rule::expression).map(|value| self.expression(value)).collect(),
                range: self.range(pair),
            },
            Rule::replacing => BoardRule::Replace {
                keyword: self.span(&required(pair, Rule::REPLACE)),
                names: children(pair, Rule::name).map(|name| self.word(name)).collect(),
                merge: self.expression(required(pair, Rule::expression)),
            },
            _ => return None,
        })
    }

    fn contents(&mut self, group: Pair<'a, Rule>) -> Vec<Expr<'a>> {
        let mut contents = Vec::new();
        for part in group.into_inner() {
            if part.as_rule() == Rule::expression {
                contents.push(self.expression(part));
            } else if part.as_rule() == Rule::approach {
                let (index, end) = (self.word(required(&part, Rule::name)), self.sum(required(&part, Rule::sum)));
                contents.push(Expr { span: index.span.to(end.span), shape: Shape::Approach(index, end.into()) });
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
