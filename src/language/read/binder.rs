//! Reads `exists` and `forall` with their variables, in every spelling.

use pest::iterators::Pair;

use super::range::Kind;
use super::{Reader, Rule, child, next, required};
use crate::language::Reading;
use crate::language::surface::{Binder, Bound, Expr, Item, Mention, Shape, Word};
use crate::logic::{Diagnostic, Quantifier};

/// Gives the variable what the words before or after it say.
fn describe(bound: &mut Bound, kind: &Kind) {
    let mut items = Vec::new();
    kind.declare(vec![bound.word], Reading::Current, &mut items);
    for item in items {
        match item {
            Item::Variable(_, Mention::Declared(domain)) => bound.domain = Some(domain),
            Item::Condition(quality) if quality.as_word().is_none() => bound.qualities.push(quality),
            _ => {}
        }
    }
}

impl<'a> Reader<'a> {
    pub(super) fn quantified(&mut self, pair: Pair<'a, Rule>, body: Expr<'a>) -> Expr<'a> {
        let quantifier = if child(&pair, Rule::FORALL).is_some() { Quantifier::Forall } else { Quantifier::Exists };
        let (follows_body, is_denied) = (pair.as_rule() == Rule::witnesses, child(&pair, Rule::NONE).is_some());
        let span = if follows_body { body.span.to(self.span(&pair)) } else { self.span(&pair).to(body.span) };
        let binder = Binder { quantifier, variables: self.bounds(pair), follows_body };
        let whole = Expr { span, shape: Shape::Quantified(binder, body.into()) };
        if is_denied { Expr { span, shape: Shape::Not(1, whole.into()) } } else { whole }
    }

    fn bounds(&mut self, binder: Pair<'a, Rule>) -> Vec<Bound<'a>> {
        let follows_body = binder.as_rule() == Rule::witnesses;
        let (mut bounds, mut kind, mut is_fresh, mut sharers) = (Vec::new(), Kind::default(), true, 0);
        for part in binder.into_inner() {
            let (word, limit) = match part.as_rule() {
                Rule::quality | Rule::domain => {
                    if !is_fresh {
                        (kind, is_fresh, sharers) = (Kind::default(), true, 0);
                    }
                    kind.add(&part);
                    continue;
                }
                Rule::member => (self.word(next(&mut part.clone().into_inner())), None),
                Rule::limited => match self.limited(part.clone()) {
                    Some(found) => found,
                    None => continue,
                },
                _ => continue,
            };
            if let Some(limit) = limit.as_ref().filter(|_| follows_body && !is_fresh && !kind.is_plural) {
                self.reject(|_| {
                    Diagnostic::new(format!("`{}` may be one of those that exist, or take every value", word.text))
                        .label(limit.span, "ambiguous")
                        .help("put `for` before the range, or write `exists` and its variables first")
                });
            }
            self.alone.insert(word.text);
            let is_bare = limit.is_none() && part.as_rule() != Rule::member;
            bounds.push(Bound { word, domain: None, qualities: Vec::new(), limit, sharers });
            let last = bounds.len() - 1;
            describe(&mut bounds[last], &kind);
            if part.as_rule() == Rule::member {
                let mut set = Kind::default();
                set.add(&required(&part, Rule::set));
                let undeclared = bounds[last - sharers..last].iter_mut().filter(|bound| bound.domain.is_none());
                undeclared.for_each(|bound| describe(bound, &set));
                describe(&mut bounds[last], &set);
            }
            (is_fresh, sharers) = (false, if is_bare { sharers + 1 } else { 0 });
        }
        bounds
    }

    /// A variable, and the condition that it stands in.
    fn limited(&mut self, pair: Pair<'a, Rule>) -> Option<(Word<'a>, Option<Expr<'a>>)> {
        let mut parts = pair.into_inner();
        let value = self.predicated(next(&mut parts), parts.next());
        match (value.as_word(), value.bounded()) {
            (Some(word), _) => return Some((word, None)),
            (_, Some(word)) => return Some((word, Some(value))),
            _ => self.reject(|_| {
                Diagnostic::new("a quantifier is followed by its variables")
                    .label(value.span, "not a variable")
                    .help("write it like `exists integer a, b: a*b = 6` or `forall k in 1..n: k <= n`")
            }),
        }
        None
    }
}
