//! Reads a `for` clause, and turns its English into declarations and conditions.

use std::mem::take;

use pest::iterators::Pair;

use super::notation::number;
use super::{Reader, Rule, child, next, required};
use crate::language::Reading;
use crate::language::surface::{Chain, Expr, Item, Mention, Shape, Word};
use crate::logic::is_whole_letter;
use crate::logic::{Diagnostic, Domain, Relation};

/// The most names that share one condition, as in `reals a, b, c > 0`.
const SHARING_LIMIT: usize = 26;

/// What words such as `all positive integers` say of the variables after them.
#[derive(Clone, Default)]
pub(super) struct Kind {
    is_stated: bool,
    domain: Option<Domain>,
    /// Against zero.
    sign: Option<Relation>,
    properties: Vec<&'static str>,
    /// In `integers m, n >= 1` both are integers and both are at least 1.
    pub is_plural: bool,
}

impl Kind {
    pub fn add(&mut self, word: &Pair<Rule>) {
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

    pub fn declare<'a>(&self, names: Vec<Word<'a>>, reading: Reading, items: &mut Vec<Item<'a>>) {
        for name @ Word { span, .. } in names {
            let is_whole = match self.domain {
                Some(domain) => domain != Domain::Real,
                None => reading == Reading::FirstRelease || is_whole_letter(name.text) || !self.properties.is_empty(),
            };
            let (domain, bound) = match (self.domain, self.sign) {
                (domain, Some(Relation::Gt)) if is_whole => (domain.map(|_| Domain::Natural), Some((Relation::Ge, 1))),
                (domain, Some(Relation::Ge)) if is_whole => (domain.map(|_| Domain::Natural), None),
                (_, Some(Relation::Lt)) if is_whole => (Some(Domain::Integer), Some((Relation::Lt, 0))),
                (domain, sign) => (domain, sign.map(|sign| (sign, 0))),
            };
            items.extend(match (domain, reading) {
                (None, _) if !self.is_stated => Some(Item::Condition(name.into())),
                (None | Some(Domain::Natural), Reading::FirstRelease) => None,
                _ => Some(Item::Variable(name, domain.map_or(Mention::Quantified, Mention::Declared))),
            });
            let bound = bound.map(|(relation, value)| {
                let (sides, relations) = (vec![name.into(), number(value, span)], vec![(relation, span)]);
                Shape::Chain(Chain { sides, relations, modulus: None }.into())
            });
            let properties = self.properties.iter().map(|&text| Shape::Is(Box::new(name.into()), Word { text, span }));
            items.extend(bound.into_iter().chain(properties).map(|shape| Item::Condition(Expr { span, shape })));
        }
    }
}

/// The same condition on another variable, if it compares one with a number.
fn restated<'a>(mut condition: Expr<'a>, name: Word<'a>) -> Option<Expr<'a>> {
    let sides = match &mut condition.shape {
        Shape::Chain(chain) => &mut chain.sides[..],
        Shape::In(parts) => &mut parts[..],
        _ => return None,
    };
    sides[1..].iter().all(Expr::is_numeral).then_some(())?;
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
        if matches!(last.as_rule(), Rule::expression | Rule::proviso) && is_apart {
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
        let mut list = List { reading: self.reading, ..List::default() };
        for part in parts {
            let is_quantifier = part.as_rule() == Rule::FOR && !part.as_str().eq_ignore_ascii_case("for");
            match part.as_rule() {
                Rule::FOR if !is_quantifier || part.as_str().starts_with(['w', 'W']) => {}
                Rule::FOR | Rule::ALL | Rule::quality | Rule::domain => {
                    if !list.is_fresh {
                        list.close();
                    }
                    list.kind.add(&part);
                    list.is_fresh = true;
                }
                Rule::WITH => list.close(),
                Rule::name => list.push(self.word(part)),
                Rule::member => {
                    if list.kind.domain.is_some() && !list.is_fresh {
                        list.close();
                    }
                    list.names.push(self.word(next(&mut part.clone().into_inner())));
                    list.kind.add(&required(&part, Rule::set));
                    list.close();
                    list.is_fresh = false;
                }
                Rule::expression | Rule::proviso => {
                    let value = self.expression(part.clone());
                    match value.as_word().filter(|word| !["true", "false"].contains(&word.text)) {
                        Some(name) => list.push(name),
                        None => self.condition(value, part, &mut list),
                    }
                }
                _ => {}
            }
            self.alone.extend(list.names.last().map(|name| name.text));
        }
        list.close();
        list.items
    }

    /// A condition after a list of names, which may declare its own variables as more of them.
    fn condition(&mut self, value: Expr<'a>, pair: Pair<'a, Rule>, list: &mut List<'a>) {
        // `for a, b > 0` leaves out the `all`.
        list.kind.is_stated |= !list.names.is_empty() && list.reading == Reading::Current;
        let (kind, mut names, is_fresh) = (take(&mut list.kind), take(&mut list.names), take(&mut list.is_fresh));
        let is_plural = kind.is_plural || (kind.is_stated && kind.domain.is_none());
        let is_new = |subject: &Word| names.iter().all(|name| name.text != subject.text) && !list.declares(*subject);
        let subject = if is_fresh { value.bounded() } else { value.subject().filter(|_| is_plural) }.filter(is_new);
        let is_described = kind.sign.is_some() || !kind.properties.is_empty();
        if is_fresh && value.bounded().is_none() && (is_described || kind.domain.is_some_and(|d| d != Domain::Natural))
        {
            self.reject(|_| {
                Diagnostic::new("`real` and `integer` are followed by a variable")
                    .label(value.span, "not a variable")
                    .help("declare it first and then give the condition, as in `for real x, 0 < x < 1`")
            });
        }
        let follows_a_name = subject.is_none() && !kind.is_plural && !names.is_empty();
        let sharers = if subject.is_some() && names.len() < SHARING_LIMIT { names.clone() } else { Vec::new() };
        names.extend(subject);
        kind.declare(names, list.reading, &mut list.items);
        match kind.domain {
            _ if list.reading == Reading::FirstRelease => {}
            Some(Domain::Real) if follows_a_name => {
                list.items.extend(value.bounded().map(|word| Item::Variable(word, Mention::AfterReal)));
            }
            Some(_) => list.running = Some(kind),
            None => {}
        }
        if let Some(kind) = list.running.clone() {
            for part in value.conjuncts() {
                let subject = part.bounded().filter(|word| kind.is_plural && !list.declares(*word));
                kind.declare(Vec::from_iter(subject), list.reading, &mut list.items);
                let beside = |word| Some(Item::Variable(word, Mention::Beside(kind.domain?)));
                list.items.extend(part.compared().into_iter().filter_map(beside));
            }
        }
        let shared = sharers.into_iter().map_while(|name| restated(self.expression(pair.clone()), name));
        list.items.extend(shared.chain([value]).map(Item::Condition));
    }
}

/// A `for` clause as far as it has been read.
#[derive(Default)]
struct List<'a> {
    reading: Reading,
    items: Vec<Item<'a>>,
    kind: Kind,
    /// They wait for a set or a bound that may follow them.
    names: Vec<Word<'a>>,
    /// Whether `kind` has no variable yet.
    is_fresh: bool,
    /// The kind whose list goes on after a condition, as in `reals x > 0 and y > 0`.
    running: Option<Kind>,
}

impl<'a> List<'a> {
    fn push(&mut self, name: Word<'a>) {
        if let Some(kind) = self.running.take().filter(|kind| kind.is_plural) {
            self.kind = kind;
        }
        self.names.push(name);
        self.is_fresh = false;
    }

    fn close(&mut self) {
        take(&mut self.kind).declare(take(&mut self.names), self.reading, &mut self.items);
        self.running = None;
    }

    fn declares(&self, name: Word) -> bool {
        self.reading == Reading::Current
            && self
                .items
                .iter()
                .any(|x| matches!(x, Item::Variable(word, Mention::Declared(_)) if word.text == name.text))
    }
}
