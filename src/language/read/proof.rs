//! Reads a written proof.

use pest::iterators::Pair;

use super::notation::number;
use super::{Reader, Rule, child, children, required};
use crate::language::surface::{Argument, Expr, Line, Shape};
use crate::logic::Domain;

/// Gathers the chunks of each statement. A `let` inside a proof starts a chunk, but not a statement.
pub(super) fn statements<'a>(chunks: impl Iterator<Item = Pair<'a, Rule>>) -> Vec<Vec<Pair<'a, Rule>>> {
    let (mut statements, mut has_proof, mut depth) = (Vec::<Vec<_>>::new(), false, 0);
    for chunk in chunks {
        let is_let = chunk.as_str().get(..3).is_some_and(|word| word.eq_ignore_ascii_case("let"));
        match statements.last_mut() {
            Some(last) if is_let && has_proof && depth > 0 => last.push(chunk.clone()),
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

impl<'a> Reader<'a> {
    pub(super) fn proof(&mut self, pair: Pair<'a, Rule>) -> Argument<'a> {
        let word = self.span(&required(&pair, Rule::PROOF));
        let measure = child(&pair, Rule::sum).map(|measure| self.sum(measure));
        let heading = word.to(measure.as_ref().map_or(word, |measure| measure.span));
        Argument { heading, is_strong: child(&pair, Rule::STRONG).is_some(), measure, lines: self.block(&pair) }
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
            Rule::have => {
                for sequel in children(&pair, Rule::chain) {
                    // The last side of the chain before takes the place of this number.
                    let start = number(0, parts[parts.len() - 1].span);
                    parts.push(self.predicate(start, sequel));
                }
                Line::Have(parts)
            }
            Rule::case => Line::Case(span, parts.remove(0), self.block(&pair)),
            Rule::base => Line::Base(span, self.block(&pair)),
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
