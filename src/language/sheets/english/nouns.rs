//! Kinds of number, and the variables that they introduce: `all odd positive integers m, n > 2 with m < n`.

use itertools::Itertools;

use super::Parser;
use super::claim::{Binder, Claim, Joint, Kind, is_whole};
use super::formula::{grouped, is_dots, is_order, letter, letters, listed, sides, squeezed};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;

const POSITIVE: &str = " > 0";
const NONNEGATIVE: &str = " >= 0";
const ADJECTIVES: [(&str, &str); 9] = [
    ("?strictly positive", POSITIVE),
    ("nonnegative | non negative", NONNEGATIVE),
    ("?strictly negative", " < 0"),
    ("nonpositive", " <= 0"),
    ("nonzero", " != 0"),
    ("odd", " is odd"),
    ("even", " is even"),
    ("prime", " is prime"),
    ("composite", COMPOSITE),
];
const COMPOSITE: &str = " is not prime";
/// Each in the singular; an `s` makes the plural.
const NOUNS: [(&str, Option<Kind>, Option<&str>); 10] = [
    ("integer", Some(Kind::Integer), None),
    ("natural/whole/counting number", Some(Kind::Natural), None),
    ("natural", Some(Kind::Natural), None),
    ("real number", Some(Kind::Real), None),
    ("real", Some(Kind::Real), None),
    ("prime number", None, Some(" is prime")),
    ("?perfect square ?number", None, Some(" is square")),
    ("prime", None, Some(" is prime")),
    ("number", None, None),
    ("constant", Some(Kind::Real), None),
];
pub(super) const SUCH_THAT: &str = "such that | so that | s.t. | with the property that | with | satisfying | for which \
    | that/which satisfy/satisfies";
pub(super) const VERBS: &str = "is/are/be/divides/divide/does/has/have/leaves/equals/satisfies/can/cannot/must/ends";

/// Adjectives and a noun, either of which may be missing.
#[derive(Clone, Default)]
pub(super) struct Noun {
    pub kind: Option<Kind>,
    /// What follows a term to say that it has the property.
    pub properties: Vec<&'static str>,
    /// What holds between any two.
    pub mutual: Option<(&'static str, &'static str, &'static str)>,
    pub is_consecutive: bool,
    pub has_noun: bool,
    pub is_plural: bool,
}

impl Noun {
    pub fn describe(&self, term: &Traced) -> Vec<Claim> {
        let has = |property| self.properties.contains(&property);
        let is_integer = self.kind.is_some_and(|kind| kind != Kind::Real);
        let is_counted = is_integer && (has(POSITIVE) || has(NONNEGATIVE));
        let is_number = self.has_noun && self.properties.iter().all(|property| !property.starts_with(" is"));
        let kind = match self.kind {
            _ if is_counted => Some(Kind::Whole),
            None if is_number && letter(term).is_some_and(|name| !is_whole(name)) => Some(Kind::Real),
            kind => kind,
        };
        let properties = self.properties.iter().flat_map(|&property| match property {
            POSITIVE if is_counted => vec![traced![term, " >= 1"]],
            NONNEGATIVE if is_counted => vec![],
            COMPOSITE => vec![traced![term, " > 1"], traced![grouped(term), COMPOSITE]],
            _ => vec![traced![term, property]],
        });
        kind.map(|kind| Claim::Is(term.clone(), kind)).into_iter().chain(properties.map(Claim::Formula)).collect()
    }

    pub fn describe_all(&self, terms: &[Traced]) -> Option<Vec<Claim>> {
        (!self.is_consecutive && (self.mutual.is_none() || terms.len() > 1)).then_some(())?;
        // Three numbers may be coprime in pairs or as a whole.
        (terms.len() < 3 || self.mutual.is_none_or(|(before, ..)| before.is_empty())).then_some(())?;
        let mut claims: Vec<_> = terms.iter().flat_map(|term| self.describe(term)).collect();
        if let Some((before, between, after)) = self.mutual {
            let pairs = terms.iter().tuple_combinations();
            claims.extend(pairs.map(|(a, b)| Claim::Formula(traced![before, a, between, b, after])));
        }
        Some(claims)
    }
}

/// The set of numbers that a formula such as `\mathbb{Z}^+` names.
fn number_set(formula: &str) -> Option<Noun> {
    let fonts = ["\\mathbb", "\\mathbf", "\\Bbb", "{", "}", "^", "_"];
    let name = fonts.iter().fold(squeezed(formula), |name, font| name.replace(font, ""));
    let mut characters = name.chars();
    let kind = match characters.next()? {
        'N' | 'ℕ' => Kind::Natural,
        'Z' | 'ℤ' => Kind::Integer,
        'R' | 'ℝ' => Kind::Real,
        _ => return None,
    };
    let properties = match characters.as_str() {
        "" => vec![],
        "+" | "⁺" | ">0" => vec![POSITIVE],
        "*" | "\\ge1" | "\\geq1" | "1" if kind == Kind::Natural => vec![POSITIVE],
        "\\ge1" | "\\geq1" | "≥1" if kind == Kind::Integer => vec![POSITIVE],
        "0" | "₀" if kind == Kind::Natural => vec![NONNEGATIVE],
        "\\ge0" | "\\geq0" | "≥0" => vec![NONNEGATIVE],
        "\\setminus\\0\\" => vec![" != 0"],
        _ => return None,
    };
    Some(Noun { kind: Some(kind), properties, ..Noun::default() })
}

/// That `term` is one of `1, 2, 3`, of `1, 2, ...` or of `1, 2, ..., n`.
fn among(term: &Traced, members: &[Traced]) -> Option<Vec<Claim>> {
    let Some(dots) = members.iter().position(|member| is_dots(member)) else {
        let choices = members.iter().map(|member| Claim::Formula(traced![term, " = ", member]));
        return Some(vec![Claim::joined(Joint::Or, choices.collect())]);
    };
    let first: Vec<i64> = members[..dots].iter().map(|member| member.parse().ok()).collect::<Option<_>>()?;
    first.iter().tuple_windows().all(|(a, b)| a.checked_add(1) == Some(*b)).then_some(())?;
    let kind = if *first.first()? < 0 { Kind::Integer } else { Kind::Whole };
    let bounds = match &members[dots + 1..] {
        [] => traced![term, " >= ", members[0]],
        [last] => traced![members[0], " <= ", term, " <= ", last],
        _ => return None,
    };
    Some(vec![Claim::Is(term.clone(), kind), Claim::Formula(bounds)])
}

impl Parser<'_> {
    pub(super) fn noun(&mut self) -> Option<Noun> {
        let (mut noun, start) = (Noun::default(), self.at);
        loop {
            if self.eat("?pairwise distinct | different") {
                noun.mutual.replace(("", " != ", "")).is_none().then_some(())?;
            } else if self.eat("coprime | relatively prime") {
                noun.mutual.replace(("gcd(", ", ", ") = 1")).is_none().then_some(())?;
            } else if self.eat("consecutive/successive") {
                noun.is_consecutive = true;
            } else if self.sees("prime number/numbers") {
                break;
            } else if let Some((_, property)) = ADJECTIVES.iter().find(|(words, _)| self.eat(words)) {
                noun.properties.push(property);
            } else if !self.eat("arbitrary/fixed/given/particular") {
                break;
            }
            self.attempt(|p| p.need(",").filter(|()| ADJECTIVES.iter().any(|(words, _)| p.sees(words))));
        }
        for (words, kind, property) in NOUNS {
            noun.is_plural = self.eat(&format!("{}s", words.replace("?number", "number"))) || {
                property == Some(" is square") && self.eat("?perfect squares")
            };
            if noun.is_plural || (!self.sees("natural/real numbers | square of/root | constant") && self.eat(words)) {
                noun.properties.extend(property);
                (noun.kind, noun.has_noun) = (kind, true);
                break;
            }
        }
        (self.at > start).then_some(noun)
    }

    /// What follows `in`, said of each term.
    pub(super) fn set(&mut self, terms: &[Traced]) -> Option<Vec<Claim>> {
        let formula = self.formula()?;
        if let Some(noun) = number_set(formula) {
            return noun.describe_all(terms);
        }
        let (brackets, members) = listed(formula)?;
        let claims = terms.iter().map(|term| match (brackets, &members[..]) {
            (["\\{" | "{", "\\}" | "}"], _) => among(term, &members),
            ([open @ ("(" | "["), close @ (")" | "]")], [low, high]) => {
                let sign = |is_closed| if is_closed { " <= " } else { " < " };
                let ends =
                    [(low, traced![low, sign(open == "["), term]), (high, traced![term, sign(close == "]"), high])];
                let ends = ends.into_iter().filter(|(end, _)| !end.ends_with("\\infty") && !end.ends_with('∞'));
                // An interval is of reals, unless a narrower kind is said too.
                Some(
                    [Claim::Is(term.clone(), Kind::Real)]
                        .into_iter()
                        .chain(ends.map(|end| Claim::Formula(end.1)))
                        .collect(),
                )
            }
            _ => None,
        });
        Some(claims.collect::<Option<Vec<_>>>()?.concat())
    }

    /// One variable, alone or with its bounds. The second part is the other letters that stand alone in those.
    fn variable(&mut self) -> Option<(Traced, Option<&Traced>, Vec<Traced>)> {
        let formula = self.formula()?;
        let (mut sides, relations) = sides(formula);
        (relations.iter().all(|relation| is_order(relation)) && !formula.contains("\\not")).then_some(())?;
        let place = sides.iter().position(|side| letter(side).is_some())?;
        (place == 0 || sides.len() > 2).then_some(())?;
        let name = sides.remove(place);
        sides.retain(|side| letter(side).is_some());
        Some((name, (!relations.is_empty()).then_some(formula), sides))
    }

    /// `a, b and c`, `m, n > 1` or `x > 0 and y > 1`. As a subject, they may have a verb after them.
    pub(super) fn variables(&mut self, noun: &Noun, is_subject: bool) -> Option<Binder> {
        let (mut binder, mut bare) = (Binder::default(), Vec::<Traced>::new());
        while self
            .attempt(|p| {
                let is_first = binder.letters.is_empty();
                let is_comma = !is_first && !p.eat("?, and");
                (!is_comma || p.eat(",")).then_some(())?;
                let (name, bounds, beside) = p.variable().map(|(name, bounds, rest)| (name, bounds.cloned(), rest))?;
                let is_new = binder.letters.iter().all(|other| **other != *name);
                let goes_on = p.sees(VERBS) || p.sees("implies/iff/or");
                (is_new && (is_subject || is_first || !goes_on)).then_some(())?;
                // In `x > 0 and n in N`, and in `real x and n in N`, n starts a list of its own.
                let follows_bounds = !is_first && bare.is_empty() && bounds.is_none();
                let is_apart = if noun.has_noun { !is_first && p.sees("in/a/an") } else { follows_bounds };
                (!is_apart).then_some(())?;
                let is_real = noun.kind == Some(Kind::Real);
                if is_real && !is_first && is_whole(&name) && !is_whole(&binder.letters[0]) {
                    return p.doubt("this letter may be real, or a whole number");
                }
                match bounds {
                    Some(bounds) => {
                        if !bare.is_empty() {
                            let shared =
                                bounds.slice(if bounds.starts_with(&*name) { name.len() } else { 0 }..bounds.len());
                            let is_shared = is_comma && letters(&shared).free.is_empty();
                            if !is_shared {
                                return if is_subject {
                                    None
                                } else {
                                    p.doubt("this bound may hold for one letter or for all")
                                };
                            }
                            binder.conditions.extend(bare.drain(..).map(|name| Claim::Formula(traced![name, shared])));
                        }
                        binder.conditions.push(Claim::Formula(bounds));
                    }
                    None => bare.push(name.clone()),
                }
                binder.beside.extend(beside.into_iter().map(|name| (name, Vec::new())));
                binder.letters.push(name);
                Some(())
            })
            .is_some()
        {}
        (!binder.letters.is_empty()).then_some(binder)
    }

    /// `n = 1, 2, 3, ...`
    pub(super) fn values(&mut self) -> Option<Binder> {
        let (sides, relations) = sides(self.formula()?);
        let ([name, first], ["="]) = (&sides[..], &relations[..]) else { return None };
        letter(name)?;
        let mut members = vec![first.clone()];
        while let Some(member) = self.attempt(|p| {
            p.need("?, and/or | ,")?;
            let member = p.expression()?;
            let is_last = members.last().is_some_and(|last| is_dots(last));
            ((is_last || is_dots(&member) || letters(&member).free.is_empty()) && !p.sees(VERBS)).then_some(member)
        }) {
            members.push(member);
        }
        Some(Binder { conditions: among(name, &members)?, letters: vec![name.clone()], ..Binder::default() })
    }

    /// Variables of one kind.
    fn group(&mut self) -> Option<Binder> {
        self.eat("pair/pairs/triple/triples of");
        let count = self.attempt(Self::count);
        let mut noun = self.attempt(Self::noun).unwrap_or_default();
        self.eat("value/values of | solution/solutions");
        let tuple = |p: &mut Self| {
            let (_, letters) = listed(p.formula()?).filter(|(brackets, _)| *brackets == ["(", ")"])?;
            letters.iter().all(|name| letter(name).is_some()).then(|| Binder { letters, ..Binder::default() })
        };
        let mut binder = (self.attempt(Self::values))
            .or_else(|| self.attempt(tuple))
            .or_else(|| self.attempt(|p| p.variables(&noun, false)))?;
        count.is_none_or(|count| count == binder.letters.len()).then_some(())?;
        if !noun.has_noun && noun.properties.is_empty() && noun.mutual.is_none() && !noun.is_consecutive {
            // `n a positive integer`, `n odd`
            noun = self
                .attempt(|p| {
                    (!p.eat("a/an/any") || binder.letters.len() == 1).then_some(())?;
                    p.noun().filter(|_| !p.sees_formula() && !p.sees(VERBS))
                })
                .unwrap_or_default();
        }
        let mut conditions = noun.describe_all(&binder.letters)?;
        let names = binder.letters.clone();
        binder.beside.retain(|_| noun.is_plural);
        binder.beside.iter_mut().for_each(|(name, claims)| *claims = noun.describe(name));
        if self.eat("in") {
            conditions.extend(self.set(&names)?);
        }
        conditions.append(&mut binder.conditions);
        // After several letters, `greater than 1` is said of each.
        conditions.extend(self.attempt(|p| p.modifiers(&names)).unwrap_or_default());
        binder.conditions = conditions;

        Some(binder)
    }

    /// `greater than 1`, `that is not a multiple of 3`
    pub(super) fn modifiers(&mut self, terms: &[Traced]) -> Option<Vec<Claim>> {
        if !self.sees("that/which satisfy/satisfies") && self.eat("that/which") {
            return Some(vec![self.predicate(terms, Joint::And)?]);
        }
        let is_negated = self.eat("not");
        self.each(terms, |p, term| p.comparison(term, is_negated).map(|c| if is_negated { c.negated() } else { c }))
    }

    /// Groups of variables, with their conditions and exceptions. `again` may stand before a later group.
    pub(super) fn binder(&mut self, again: &str, takes_conditions: bool) -> Option<Binder> {
        let mut binder = self.group()?;
        loop {
            if let Some(group) = self.attempt(|p| {
                p.need("?, and | ,")?;
                let is_marked = p.eat(again) || !p.sees_formula();
                let group = p.group()?;
                let is_new = group.names().iter().all(|name| !binder.names().contains(name));
                let has_kind = group.conditions.iter().any(|claim| matches!(claim, Claim::Is(..)));
                let is_bound =
                    !group.conditions.is_empty() && group.conditions.iter().all(|c| !c.text().contains(" = "));
                ((is_marked || has_kind || (is_bound && (is_new || p.sees(",") || p.sees_end()))) && !p.sees(VERBS))
                    .then_some(())?;
                (is_new || is_marked || (p.is_trailing || p.sees(",")) && !p.sees(", then/and/or")).then_some(group)
            }) {
                binder.extend(group);
            } else if let Some(claim) = self.attempt(|p| {
                (takes_conditions && (p.eat(", with/where | where") || p.eat(SUCH_THAT))).then_some(())?;
                p.conditions(false)
            }) {
                binder.conditions.push(claim);
            } else if let Some(claim) = self.attempt(|p| p.exception(&binder)) {
                binder.conditions.push(claim.negated());
            } else {
                binder.letters = binder.letters.into_iter().unique_by(|name| name.to_string()).collect();
                return Some(binder);
            }
        }
    }

    fn exception(&mut self, binder: &Binder) -> Option<Claim> {
        self.need("?, except ?for/when | ?, other than | ?, apart from")?;
        let mut choices = Vec::new();
        loop {
            let choice = self.attempt(|p| {
                (choices.is_empty() || p.eat("?, and/or | ,")).then_some(())?;
                if let Some(values) = p.attempt(Self::values) {
                    let is_ours = binder.letters.len() == 1 && values.names() == binder.names();
                    return (is_ours || choices.is_empty()).then(|| Claim::joined(Joint::And, values.conditions));
                }
                let ([name], value) = (&binder.letters[..], p.expression()?) else { return None };
                (letters(&value).free.is_empty() && !p.sees(VERBS)).then(|| Claim::Formula(traced![name, " = ", value]))
            });
            match choice {
                Some(choice) => choices.push(choice),
                None => return (!choices.is_empty()).then(|| Claim::joined(Joint::Or, choices)),
            }
        }
    }
}
