//! The phrases that hold formulas: facts, and the ranges that go with them. Reading one has no effect on the proof.

use super::formula::{
    Point, chain, cut, goes_on, is_among, is_letter, is_statement, joined, listing, normal, spelling,
};
use super::vocabulary::{ARBITRARY, BEFORE_TERM, BOUNDARIES, KINDS};
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{Class, Cursor, Token};
use crate::language::sheets::{Traced, english};

/// The most tokens in what English says of a term.
const LONGEST_PREDICATE: usize = 12;
const IS: &str = "is/are/be ?also/just/simply/clearly/exactly/both/again equal to | is/are/be ?also/just/simply/exactly/both \
    | equals/equal | simplifies/reduces/evaluates to | becomes | is of the form | has the form \
    | can/may/has be/been written/expressed/rewritten as | can/may/has be/been written/expressed in the form";

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Quantifier {
    #[default]
    None,
    Some,
    All,
}

/// "For some odd integers a and b", "for n = 1 and 2", "where 0 <= r < 3".
#[derive(Default)]
pub(super) struct Range {
    pub quantifier: Quantifier,
    /// Letters, numbers and conditions.
    pub items: Vec<Traced>,
    /// What its adjectives and nouns say, each to be put after a letter.
    pub properties: Vec<Traced>,
    /// Whether it says "up to" its last item.
    pub is_upward: bool,
}

impl Range {
    /// The letters that it is about.
    pub fn names(&self) -> Vec<String> {
        let subject = |item: &Traced| chain(item).into_iter().find(|side| !listed(side).is_empty());
        self.items.iter().filter_map(subject).flat_map(|side| listed(&side)).map(|name| name.to_string()).collect()
    }

    pub fn conditions(&self) -> Vec<Traced> {
        let names = self.names();
        let described =
            names.iter().flat_map(|name| self.properties.iter().map(move |property| traced![name, property]));
        described.chain(self.items.iter().filter(|item| is_statement(item)).flat_map(distributed)).collect()
    }
}

/// The letters of `a, b`.
fn listed(text: &Traced) -> Vec<Traced> {
    let names: Vec<_> = cut(text, |atom| atom == ",").into_iter().step_by(2).collect();
    if names.iter().all(|name| is_letter(name)) { names } else { Vec::new() }
}

/// `a, b > 0` as two conditions, and a set of numbers as what it asks of its members.
fn distributed(fact: &Traced) -> Vec<Traced> {
    let pieces = chain(fact);
    let subjects = Some(listed(&pieces[0])).filter(|names| !names.is_empty()).unwrap_or(vec![pieces[0].clone()]);
    let mut predicates = vec![joined(&pieces[1..])];
    if let [_, sign, set] = &pieces[..]
        && spelling(sign) == "∈"
    {
        let set: String = normal(set).into_iter().filter(|atom| !is_among(atom, "\\mathbb \\mathbf ^ ( )")).collect();
        let said: &[&str] = match set.trim_start_matches('\\') {
            "Z" | "ℤ" => &["is integer"],
            "N" | "ℕ" | "N0" | "Z>=0" => &["is integer", ">= 0"],
            "Z+" | "N+" | "ℤ+" | "ℕ+" | "ℤ⁺" | "ℕ⁺" | "Z>0" => &["is integer", "> 0"],
            "R" | "ℝ" => &[],
            _ => return vec![fact.clone()],
        };
        predicates = said.iter().map(|text| Traced::saying(text, sign.origin().unwrap_or_default())).collect();
    }
    subjects
        .iter()
        .flat_map(|subject| predicates.iter().map(move |said| traced![subject, " ", said].trimmed()))
        .collect()
}

fn is_term(token: &Token) -> bool {
    token.class == Class::Math && !is_statement(&token.text)
}

pub(super) fn term<'a>(cursor: &mut Cursor<'a>) -> Option<&'a Traced> {
    cursor.take(is_term).map(|token| &token.text)
}

/// "An arbitrary odd integer". It is `None` without any such word.
fn description(cursor: &mut Cursor) -> Option<Vec<Traced>> {
    let (start, mut properties) = (cursor.at, Vec::new());
    while let Some(token) = cursor.peek() {
        if let Some((_, said)) = KINDS.iter().find(|(words, _)| cursor.eat(words)) {
            properties
                .extend((!said.is_empty()).then(|| Traced::saying(said, token.text.origin().unwrap_or_default())));
        } else if !cursor.eat(ARBITRARY) && !cursor.eat("but fixed/arbitrary | , fixed/arbitrary") {
            break;
        }
    }
    if properties.iter().any(|said| is_among(said.trim_start_matches(" is "), "odd even prime")) {
        properties.retain(|said| &**said != " is integer");
    }
    (cursor.at > start).then_some(properties)
}

fn is_at_boundary(cursor: &Cursor) -> bool {
    cursor.peek().is_none_or(|next| next.class == Class::Mark || next.key == "by" || is_among(&next.key, BOUNDARIES))
}

/// Whether each side is a letter, a number or the like, or it puts letters in a set.
fn is_simple(text: &Traced) -> bool {
    let pieces = chain(text);
    let is_plain = |side: &Traced| Point::read(side).is_some() || !listed(side).is_empty() || normal(side) == ["..."];
    let has_letter = pieces.len() == 1 || pieces.iter().any(|side| !listed(side).is_empty());
    has_letter
        && pieces
            .split(|piece| spelling(piece) == "∈")
            .next()
            .is_some_and(|before| before.iter().step_by(2).all(is_plain))
}

/// What follows "for", "where" or "there is".
pub(super) fn range(cursor: &mut Cursor) -> Option<Range> {
    let mut range = Range::default();
    if cursor.eat("all/every/each/any") {
        range.quantifier = Quantifier::All;
    } else if cursor.sees("some/a/an") {
        range.quantifier = Quantifier::Some;
    }
    range.properties = description(cursor).unwrap_or_default();
    cursor.eat("of | case");
    range.is_upward = cursor.eat("up to and including | up to");
    let is_definition =
        |text: &Traced| matches!(&chain(text)[..], [name, sign, _] if is_letter(name) && &**sign == "=");
    let first =
        cursor.take(|token| token.class == Class::Math && (is_simple(&token.text) || is_definition(&token.text)));
    match first {
        Some(first) => range.items.push(first.text.clone()),
        None => {
            return (range.quantifier == Quantifier::All && cursor.peek().is_none_or(|next| next.class == Class::Mark))
                .then_some(range);
        }
    }
    while let Some(()) = cursor.attempt(|cursor| {
        let properties = cursor.attempt(|cursor| {
            (cursor.eat("is/are/be") || cursor.sees("odd/even/positive/prime/a/an")).then_some(())?;
            description(cursor).filter(|_| is_at_boundary(cursor))
        });
        if let Some(properties) = properties {
            range.properties.extend(properties);
            return Some(());
        }
        let is_upward = cursor.eat("up to and including | up to | to/through");
        let is_list = !is_upward && cursor.eat(", and/or | ,/and/or");
        (is_upward || is_list || cursor.eat("with/where/satisfying/from | such that")).then_some(())?;
        let properties = description(cursor).unwrap_or_default();
        let item = cursor
            .take(|token| token.class == Class::Math && (is_simple(&token.text) || is_definition(&token.text)))?;
        // After a comma, a fact may start that is no part of the range.
        let is_fact = !is_statement(&item.text)
            && cursor.sees("is/are/divides/equals")
            && range.items.iter().any(|item| is_statement(item));
        let equates = |text: &Traced| chain(text).get(1).is_some_and(|sign| &**sign == "=");
        (!is_fact && (!equates(&item.text) || equates(&range.items[0]) && is_definition(&item.text))).then_some(())?;
        range.is_upward |= is_upward || normal(&item.text) == ["..."];
        range.properties.extend(properties);
        range.items.push(item.text.clone());
        Some(())
    }) {}
    Some(range)
}

/// What English says of `subject`: "is odd", "equals 5", "is divisible by 3".
pub(super) fn predicate(cursor: &mut Cursor, subject: &Traced) -> Option<Vec<Traced>> {
    let verb = cursor.peek().filter(|token| token.class == Class::Word)?;
    let equals = Traced::saying(" = ", verb.text.origin().unwrap_or_default());
    let described = cursor.attempt(|cursor| {
        (cursor.eat("is/are/be | must ?also be") || cursor.sees("odd/even")).then_some(())?;
        let properties = description(cursor).filter(|_| is_at_boundary(cursor))?;
        Some(properties.iter().map(|property| traced![subject, property]).collect())
    });
    let valued = |cursor: &mut Cursor| {
        cursor.need(IS)?;
        let value = cursor.math().filter(|value| !goes_on(value))?;
        (!cursor.sees("more/less/times/mod/modulo/greater/or")).then(|| vec![traced![subject, equals, value]])
    };
    described.or_else(|| cursor.attempt(valued)).or_else(|| {
        let rest = &cursor.tokens[cursor.at..];
        let is_inside = |at: &usize| {
            let is_or_equal = rest[*at].key == "or" && rest.get(at + 1).is_some_and(|next| next.key == "equal");
            rest[*at].class != Class::Mark
                && (is_or_equal || rest[*at].key == "also" || !is_among(&rest[*at].key, BOUNDARIES))
        };
        let longest = (0..rest.len().min(LONGEST_PREDICATE)).take_while(is_inside).count();
        (2..=longest).rev().find_map(|length| {
            let words = rest[..length].iter().filter(|token| !is_among(&token.key, "also clearly indeed again still"));
            let written = |token: &Token| match (token.class, &*token.key) {
                (Class::Math, _) => traced!["$", token.text, "$"],
                (_, "be" | "are") => Traced::saying("is", token.text.origin().unwrap_or_default()),
                _ => token.text.clone(),
            };
            let sentence =
                joined(&[traced!["$", subject, "$"]].into_iter().chain(words.map(written)).collect::<Vec<_>>());
            let condition = english::condition(&sentence).ok()?;
            (0..length).try_for_each(|_| cursor.take(|_| true).map(drop))?;
            let is_conjunction = cut(&condition, |atom| is_among(atom, "or implies iff exists forall not")).len() == 1;
            Some(cut(&condition, |atom| is_conjunction && atom == "and").into_iter().step_by(2).collect())
        })
    })
}

/// Facts that are said together, and the term that a "which" after them would mean.
pub(super) struct Facts {
    pub facts: Vec<Traced>,
    pub subject: Option<Traced>,
}

fn simple_facts(cursor: &mut Cursor) -> Option<Facts> {
    let is_one = cursor.eat("?at ?least one of");
    // In "the square of n is even" and "the sum of a and b is odd", no letter is the subject.
    let is_object = match &cursor.tokens[..cursor.at] {
        [.., term, joint] if is_among(&joint.key, "and ,") && is_term(term) => {
            cursor.tokens[..cursor.at - 2].last().is_some_and(|word| is_among(&word.key, "of between , and"))
        }
        [.., word] => is_among(&word.key, "of to from by with on in into over under square twice add subtract"),
        [] => false,
    };
    let first = cursor.math()?;
    if (is_statement(first) || goes_on(first)) && !is_one {
        let subject = chain(first).pop();
        let mut facts = if goes_on(first) { vec![first.clone()] } else { distributed(first) };
        // "Let k >= 1 be an integer", and "x = 2m is even".
        let about = if cursor.sees("be") { chain(first).into_iter().next() } else { subject.clone() };
        facts.extend(cursor.attempt(|cursor| predicate(cursor, &about?)).into_iter().flatten());
        return Some(Facts { facts, subject });
    }
    let names = |text: &Traced| Some(listed(text)).filter(|names| !names.is_empty()).unwrap_or(vec![text.clone()]);
    (is_one || !is_object).then_some(())?;
    let mut subjects = names(first);
    let alone = (cursor.at, subjects.len());
    while let Some(next) = cursor.attempt(|cursor| cursor.need(", and | ,/and").and_then(|()| term(cursor))) {
        subjects.extend(names(next));
    }
    if !is_one && !cursor.sees("are/be") {
        cursor.at = alone.0;
        subjects.truncate(alone.1);
    }
    let (start, mut facts) = (cursor.at, Vec::new());
    for subject in &subjects {
        cursor.at = start;
        let said = predicate(cursor, subject)?;
        facts.extend(if is_one { vec![listing(&said, "and")] } else { said });
    }
    if is_one {
        return Some(Facts { facts: vec![listing(&facts, "or")], subject: None });
    }
    Some(Facts { facts, subject: subjects.pop() })
}

pub(super) fn facts(cursor: &mut Cursor) -> Option<Facts> {
    cursor.eat("either");
    let mut all = simple_facts(cursor)?;
    while let Some((word, other)) = cursor.attempt(|cursor| {
        let word = if cursor.eat("?, or") {
            " or "
        } else {
            cursor.need("iff | if and only if | is equivalent to").map(|()| " iff ")?
        };
        Some((word, simple_facts(cursor)?))
    }) {
        all = Facts {
            facts: vec![traced![listing(&all.facts, "and"), word, listing(&other.facts, "and")]],
            subject: None,
        };
    }
    Some(all)
}

/// "The left side is 1", and "both sides equal 1", with the names that `draft` knows the sides by.
pub(super) fn side(cursor: &mut Cursor, has_sum: bool) -> Option<Facts> {
    let start = cursor.peek()?.text.origin().unwrap_or_default();
    // In "adding 1 to both sides gives", the sides are those of some other formula.
    let before = cursor.tokens[..cursor.at].iter().rev().find(|token| !is_among(&token.key, "the both each"));
    let is_operand = before.is_some_and(|token| token.key.ends_with("ing") || is_among(&token.key, BEFORE_TERM));
    let both = "both/each ?the side/sides | the two sides | ?both ?the lhs and ?the rhs \
        | ?both ?the left/lefthand ?hand ?side and ?the right/righthand ?hand side/sides";
    let name = if cursor.eat(both) {
        "BOTH"
    } else if cursor.eat("?on ?the left/lefthand/lhs ?hand ?side") || has_sum && cursor.eat("the sum/product") {
        "LHS"
    } else {
        (cursor.eat("?on ?the right/righthand/rhs ?hand ?side") || has_sum && cursor.eat("the formula"))
            .then_some("RHS")?
    };
    cursor.eat("of ?the/this equation/identity/inequality/formula/claim/statement ?equation");
    let name = Traced::saying(name, start);
    if cursor.eat("are/is equal/identical | agree/match/coincide | are the same") && !cursor.sees("to") {
        return Some(Facts { facts: Vec::new(), subject: None });
    }
    let is_said = cursor.eat("to | is/are :") || cursor.eat(IS);
    let is_shown = !is_said && cursor.eat(": | gives/give ?us | ?, we have/get");
    let is_said = is_said || is_shown;
    let value =
        cursor.math().filter(|value| is_said != goes_on(value) && !(is_shown && is_operand && is_statement(value)))?;
    // In "the left side is LHS = 1" the side is named twice.
    let fact =
        if value.starts_with(&*name) { value.clone() } else { traced![name, if is_said { " = " } else { " " }, value] };
    Some(Facts { facts: vec![fact], subject: chain(value).pop() })
}
