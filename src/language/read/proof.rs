//! Reads a written proof.

use pest::iterators::Pair;

use super::notation::number;
use super::{Grammar, Reader, Rule, child, children, required};
use crate::language::surface::{Argument, Expr, Line, Shape};
use crate::logic::{Domain, Reason};
use pest::Parser;

/// Gathers the chunks of each statement. Inside a proof, a `let` or a word of a reason starts a chunk, but not a
/// statement.
pub(super) fn statements<'a>(chunks: impl Iterator<Item = Pair<'a, Rule>>) -> Vec<Vec<Pair<'a, Rule>>> {
    let (mut statements, mut has_proof, mut depth) = (Vec::<Vec<_>>::new(), false, 0);
    for chunk in chunks {
        let is_let = chunk.as_str().get(..3).is_some_and(|word| word.eq_ignore_ascii_case("let"));
        let is_reason = || {
            let line = chunk.get_input()[..chunk.as_span().start()].rsplit('\n').next().unwrap_or_default();
            line.split_whitespace().any(|word| word.eq_ignore_ascii_case("by"))
        };
        match statements.last_mut() {
            Some(last) if has_proof && depth > 0 && (is_let || is_reason()) => last.push(chunk.clone()),
            _ => {
                (has_proof, depth) = (chunk.as_str().to_ascii_lowercase().contains("proof"), 0);
                statements.push(vec![chunk.clone()]);
            }
        }
        for bracket in chunk.into_inner() {
            depth += i64::from(bracket.as_str() == "{") - i64::from(bracket.as_str() == "}");
        }
    }
    statements
}

fn reason(words: &str) -> Reason {
    let bare = words.trim_end_matches(|c: char| c.is_whitespace() || c == '.' || c == ',');
    match Grammar::parse(Rule::hypothesis, words) {
        Ok(known) if known.as_str().len() >= bare.len() => Reason::Hypothesis,
        _ => Reason::Words(bare.into()),
    }
}

impl<'a> Reader<'a> {
    pub(super) fn proof(&mut self, pair: Pair<'a, Rule>) -> Argument<'a> {
        let word = self.span(&required(&pair, Rule::PROOF));
        let measure = child(&pair, Rule::sum).map(|measure| self.sum(measure));
        let heading = word.to(measure.as_ref().map_or(word, |measure| measure.span));
        let reasons = pair.clone().into_inner().flatten().filter(|part| part.as_rule() == Rule::grounds);
        let reasons = reasons.map(|words| self.span(&words)).collect();
        Argument {
            heading,
            is_strong: child(&pair, Rule::STRONG).is_some(),
            measure,
            lines: self.block(&pair),
            reasons,
        }
    }

    fn links(&mut self, have: Pair<'a, Rule>, first: Expr<'a>) -> Line<'a> {
        let (mut parts, mut last) = (Vec::new(), (first, None));
        for part in have.into_inner() {
            if part.as_rule() == Rule::chain {
                // The last side of the chain before takes the place of this number.
                let sequel = self.predicate(number(0, last.0.span), part);
                parts.push(std::mem::replace(&mut last, (sequel, None)));
            } else if part.as_rule() == Rule::reason {
                last.1 = part.into_inner().last().map(|words| reason(words.as_str()));
            }
        }
        parts.push(last);
        Line::Have(parts)
    }

    fn block(&mut self, parent: &Pair<'a, Rule>) -> Vec<Line<'a>> {
        required(parent, Rule::block).into_inner().filter_map(|line| self.line(line)).collect()
    }

    fn line(&mut self, pair: Pair<'a, Rule>) -> Option<Line<'a>> {
        let word = self.span(&pair.clone().into_inner().next()?);
        let mut parts: Vec<_> = children(&pair, Rule::expression).map(|part| self.expression(part)).collect();
        let names: Vec<_> = children(&pair, Rule::name).map(|name| self.word(name)).collect();
        let span = word.to(parts.last().map_or(word, |last| last.span));
        Some(match pair.as_rule() {
            Rule::have if child(&pair, Rule::block).is_some() => Line::Lemma(span, parts.remove(0), self.block(&pair)),
            Rule::have => self.links(pair, parts.remove(0)),
            Rule::case => Line::Case(span, parts.remove(0), self.block(&pair)),
            Rule::supposing => Line::Suppose(span, parts.remove(0), self.block(&pair)),
            Rule::symmetry => Line::Symmetry(span, parts.remove(0)),
            Rule::base | Rule::advance => {
                let letter = pair.clone().into_inner().flatten().find(|part| part.as_rule() == Rule::name);
                let at = letter.zip(child(&pair, Rule::sum)).map(|(letter, at)| (self.word(letter), self.sum(at)));
                let span = span.to(at.as_ref().map_or(span, |(_, at)| at.span));
                let line = if pair.as_rule() == Rule::base { Line::Base } else { Line::Step };
                line(span, at, self.block(&pair))
            }
            Rule::naming => {
                self.alone.insert(names[0].text);
                Line::Let(span, names[0], parts.remove(0))
            }
            Rule::landing => match parts.remove(0) {
                Expr { shape: Shape::Group(target), .. } => Line::Move(span, target),
                target => Line::Move(span, vec![target]),
            },
            Rule::obtaining => {
                let domain =
                    child(&pair, Rule::domain).map(|kind| match kind.into_inner().next().map(|x| x.as_rule()) {
                        Some(Rule::integers) => Domain::Integer,
                        Some(Rule::naturals) => Domain::Natural,
                        _ => Domain::Real,
                    });
                self.alone.extend(names.iter().map(|name| name.text));
                Line::Obtain(span, domain, names, parts.remove(0))
            }
            _ => Line::Take(span, names.into_iter().zip(parts).collect()),
        })
    }
}
