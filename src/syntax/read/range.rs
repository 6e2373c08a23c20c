//! Reads a `for` clause, and turns its English into declarations and conditions.

use std::mem::take;

use pest::iterators::Pair;

use super::notation::number;
use super::{Reader, Rule, child, next, required};
use crate::syntax::surface::{Chain, Expr, Item, Shape, Word};
use crate::syntax::{Diagnostic, Domain, Relation};

/// The most names that share one condition, as in `reals a, b, c > 0`.
const SHARING_LIMIT: usize = 26;

/// What words such as `all positive integers` say of the variables after them.
#[derive(Clone, Default)]
struct Kind {
    is_stated: bool,
    domain: Option<Domain>,
    /// Against zero.
    sign: Option<Relation>,
    properties: Vec<&'static str>,
    /// In `integers m, n >= 1` both are integers and both are at least 1.
    is_plural: bool,
}

impl Kind {
    fn add(&mut self, word: &Pair<Rule>) {
        self.is_stated = true;
        match word.as_rule() {
            Rule::integers | Rule::integer_set => self.domain = Some(Domain::Integer),
            Rule::reals | Rule::real_set => self.domain = Some(Domain::Real),
            Rule::numbers if self.properties.is_empty() => self.domain = Some(Domain::Real),
            Rule::numbers | Rule::naturals | Rule::natural_set => self.domain = Some(Domain::Natural),
            Rule::positive | Rule::above_zero => self.sign = Some(Relation::Gt),
            Rule::nonnegative | Rule::from_zero => self.sign = Some(Relation::Ge),
            Rule::negative => self.sign = Some(Relation::Lt),
            Rule::nonzero => self.sign = self.sign.or(Some(Relation::Ne)),
            Rule::plural => self.is_plural = true,
            Rule::prime => self.properties.push("prime"),
            Rule::parity => self.properties.push(if word.as_str().len() == 3 { "odd" } else { "even" }),
            _ => word.clone().into_inner().for_each(|inner| self.add(&inner)),
        }
        self.properties.sort_unstable();
        self.properties.dedup();
    }

    fn declare<'a>(&self, names: Vec<Word<'a>>, items: &mut Vec<Item<'a>>) {
        let (domain, bound) = match (self.domain, self.sign) {
            (Some(Domain::Real), sign) => (self.domain, sign.map(|sign| (sign, 0))),
            (_, Some(Relation::Gt)) => (None, Some((Relation::Ge, 1))),
            (_, Some(Relation::Ge)) => (None, None),
            (Some(Domain::Integer), sign) | (_, sign @ Some(Relation::Lt)) => {
                (Some(Domain::Integer), sign.map(|sign| (sign, 0)))
            }
            (_, sign) => (None, sign.map(|sign| (sign, 0))),
        };
        if domain.is_some() || !self.is_stated {
            items.extend(names.iter().map(|&name| Item { domain, value: name.into() }));
        }
        for name @ Word { span, .. } in names {
            let bound = bound.map(|(relation, value)| {
                let (sides, relations) = (vec![name.into(), number(value, span)], vec![(relation, span)]);
                Shape::Chain(Chain { sides, relations, modulus: None }.into())
            });
            let properties = self.properties.iter().map(|&text| Shape::Is(Box::new(name.into()), Word { text, span }));
            items.extend(
                bound.into_iter().chain(properties).map(|shape| Item { domain: None, value: Expr { span, shape } }),
            );
        }
    }
}

/// The variable that a condition bounds: the `k` of `k >= 1` or `0 <= k <= n`, perhaps before an `and`.
fn bounded<'a>(condition: &Expr<'a>) -> Option<Word<'a>> {
    match &condition.shape {
        Shape::Chain(chain) if chain.sides.len() == 3 => chain.sides[1].as_word().or(condition.subject()),
        Shape::Logic(parts, _) => bounded(&parts[0]),
        _ => condition.subject(),
    }
}

/// The same condition on another variable, if it compares one with a number.
fn restated<'a>(mut condition: Expr<'a>, name: Word<'a>) -> Option<Expr<'a>> {
    let sides = match &mut condition.shape {
        Shape::Chain(chain) => &mut chain.sides[..],
        Shape::In(parts) => &mut parts[..],
        _ => return None,
    };
    let is_number = |side: &Expr| match &side.shape {
        Shape::Product(operands) => operands.iter().all(|operand| matches!(operand.value.shape, Shape::Number(_))),
        shape => matches!(shape, Shape::Number(_)),
    };
    sides[1..].iter().all(is_number).then_some(())?;
    sides[0] = name.into();
    Some(condition)
}

impl<'a> Reader<'a> {
    pub(super) fn range(&mut self, parent: &Pair<'a, Rule>) -> Vec<Item<'a>> {
        child(parent, Rule::range).map(|range| self.items(range.into_inner())).unwrap_or_default()
    }

    /// Takes the claim off the end of `for all n, CLAIM`.
    pub(super) fn last_item(&mut self, parts: &mut Vec<Pair<'a, Rule>>) -> Expr<'a> {
        let last = parts.pop().expect("a range has an item");
        let is_apart =
            parts.last().is_some_and(|part| matches!(part.as_rule(), Rule::comma | Rule::conclusion | Rule::premise));
        if last.as_rule() == Rule::expression && is_apart {
            return self.expression(last);
        }
        let span = self.span(&last);
        self.reject(|_| {
            Diagnostic::new("a claim is missing after this range")
                .label(span, "part of the range")
                .help("write it like `prove for all n >= 5: 2^n > n^2`")
        });
        number(0, span)
    }

    pub(super) fn items(&mut self, parts: impl IntoIterator<Item = Pair<'a, Rule>>) -> Vec<Item<'a>> {
        let mut items = Vec::new();
        // The names wait for a set or a bound that may follow them. `is_fresh` holds until the kind has an item.
        let (mut kind, mut names, mut is_fresh) = (Kind::default(), Vec::new(), false);
        for part in parts {
            let is_quantifier = part.as_rule() == Rule::FOR && !part.as_str().eq_ignore_ascii_case("for");
            match part.as_rule() {
                Rule::FOR if !is_quantifier || part.as_str().starts_with(['w', 'W']) => {}
                Rule::FOR | Rule::ALL | Rule::quality | Rule::domain => {
                    if !is_fresh {
                        take(&mut kind).declare(take(&mut names), &mut items);
                    }
                    kind.add(&part);
                    is_fresh = true;
                }
                Rule::WITH => take(&mut kind).declare(take(&mut names), &mut items),
                Rule::name => {
                    names.push(self.word(part));
                    is_fresh = false;
                }
                Rule::member => {
                    if kind.domain.is_some() && !is_fresh {
                        take(&mut kind).declare(take(&mut names), &mut items);
                    }
                    names.push(self.word(next(&mut part.clone().into_inner())));
                    kind.add(&required(&part, Rule::set));
                    take(&mut kind).declare(take(&mut names), &mut items);
                    is_fresh = false;
                }
                Rule::expression => {
                    let value = self.expression(part.clone());
                    match value.as_word().filter(|word| !["true", "false"].contains(&word.text)) {
                        Some(name) => names.push(name),
                        None => self.condition(value, part, (take(&mut kind), is_fresh), take(&mut names), &mut items),
                    }
                    is_fresh = false;
                }
                _ => {}
            }
            self.alone.extend(names.last().map(|name| name.text));
        }
        kind.declare(names, &mut items);
        items
    }

    /// A condition after a list of names, which may declare its own variable as one more of them.
    fn condition(
        &mut self,
        value: Expr<'a>,
        pair: Pair<'a, Rule>,
        (kind, is_fresh): (Kind, bool),
        mut names: Vec<Word<'a>>,
        items: &mut Vec<Item<'a>>,
    ) {
        let is_plural = kind.is_plural || (kind.is_stated && kind.domain.is_none());
        let is_new = |subject: &Word| names.iter().all(|name| name.text != subject.text);
        let subject = if is_fresh { bounded(&value) } else { value.subject().filter(|_| is_plural) }.filter(is_new);
        if is_fresh && subject.is_none() {
            let is_described = kind.sign.is_some() || !kind.properties.is_empty();
            let domain = kind.domain.filter(|&domain| domain != Domain::Natural);
            // With a domain and no variable, this is an error when it is resolved.
            return items.push(Item { domain: domain.or(is_described.then_some(Domain::Integer)), value });
        }
        let sharers = if subject.is_some() && names.len() < SHARING_LIMIT { names.clone() } else { Vec::new() };
        names.extend(subject);
        kind.declare(names, items);
        let shared = sharers.into_iter().map_while(|name| restated(self.expression(pair.clone()), name));
        items.extend(shared.chain([value]).map(|value| Item { domain: None, value }));
    }
}
