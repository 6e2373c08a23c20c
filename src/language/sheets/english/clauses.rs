//! A subject and what is said of it.

use std::mem::{replace, take};

use itertools::Itertools;

use super::Parser;
use super::claim::{Binder, Claim, Joint, Kind, declared, separated};
use super::formula::{call, general_term, grouped, is_relation, letter, letters, sides};
use super::nouns::{Noun, SUCH_THAT, VERBS};
use super::terms::{SEQUENCES, last_digits};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::Token;

/// The words, and the formula with `S` for the subject and `O` for the object.
const COMPARISONS: [(&str, &str); 11] = [
    ("?evenly/exactly divisible by | ?a/an ?integer multiple/multiples of", "O | S"),
    ("?a divisor/factor of", "S | O"),
    ("greater/larger/bigger than or equal to | at least | no less/smaller than", "S >= O"),
    ("less/smaller than or equal to | at most | no more/greater/larger than", "S <= O"),
    ("?strictly greater/larger/bigger/more than", "S > O"),
    ("?strictly less/smaller than", "S < O"),
    ("equal to | given by", "S = O"),
    ("different from", "S != O"),
    ("coprime to/with | relatively prime to", "gcd(S, O) = 1"),
    ("bounded above by", "S <= O"),
    ("bounded below by", "S >= O"),
];
const TRANSITIVES: [(&str, &str); 3] =
    [("?evenly divides/divide", "S | O"), ("equals/equal", "S = O"), ("exceeds/exceed", "S > O")];
const MODULO: &str = "modulo | when divided by | on/upon division by";

fn filled(pattern: &str, subject: &Traced, object: &Traced) -> Claim {
    let mut text = Traced::default();
    for piece in pattern.split_inclusive(['S', 'O']) {
        text.glue(piece.trim_end_matches(['S', 'O']));
        match piece.chars().last() {
            Some('S') => text.append(subject),
            Some('O') => text.append(object),
            _ => {}
        }
    }
    Claim::Formula(text)
}

impl Parser<'_> {
    /// Reads the same words once for each term.
    pub(super) fn each(
        &mut self,
        terms: &[Traced],
        read: impl Fn(&mut Self, &Traced) -> Option<Claim>,
    ) -> Option<Vec<Claim>> {
        let start = self.at;
        let claims = terms.iter().map(|term| {
            self.at = start;
            read(self, term)
        });
        claims.collect()
    }

    /// `2`, `2 and 3`, or `0, 1 or 4`, each in the claim that `say` makes of it.
    fn objects(&mut self, is_negated: bool, say: impl Fn(&Traced) -> Claim) -> Option<Claim> {
        let (joint, objects) = self.alternatives(is_negated)?;
        Some(Claim::joined(joint, objects.iter().map(say).collect()))
    }

    fn alternatives(&mut self, is_negated: bool) -> Option<(Joint, Vec<Traced>)> {
        let waiting = self.pending.letters.len();
        let several =
            [("either", "or", Joint::Or), ("both", "and", Joint::And)].into_iter().find_map(|(first, word, joint)| {
                self.attempt(|p| {
                    p.eat(first);
                    let (start, objects) = (p.at, p.list(word)?);
                    let has_word = p.tokens[start..p.at].iter().any(|token| token.key == word);
                    let starts_clause = p.sees(VERBS) || p.sees("in | and/or");
                    (objects.len() > 1 && has_word && !starts_clause).then_some((joint, objects))
                })
            });
        if is_negated && matches!(several, Some((Joint::And, _))) {
            return self.doubt("`not` may deny each of these, or only that all hold");
        }
        let found = several.or_else(|| Some((Joint::And, vec![self.term()?])))?;
        // An indefinite object is one that exists, which is not what `pending` holds.
        (self.pending.letters.len() == waiting).then_some(found)
    }

    pub(super) fn comparison(&mut self, subject: &Traced, is_negated: bool) -> Option<Claim> {
        if let Some((_, pattern)) = COMPARISONS.iter().find(|(words, _)| self.eat(words)) {
            return self.objects(is_negated, |object| filled(pattern, subject, object));
        }
        if self.eat("congruent to") {
            let (joint, objects) = self.alternatives(is_negated)?;
            // With no dollars, `1 mod 4` is one formula.
            let modulus = match objects.last()?.contains("mod") && objects.len() == 1 {
                true => traced![""],
                false => self.need("modulo").and_then(|()| Some(traced![" (mod ", self.term()?, ")"]))?,
            };
            let claims = objects.iter().map(|object| Claim::Formula(traced![subject, " ≡ ", object, modulus]));
            return Some(Claim::joined(joint, claims.collect()));
        }
        self.need("of the form")?;
        self.form(subject, is_negated, true)
    }

    /// `4k or 4k + 1, where k is an integer`
    fn form(&mut self, subject: &Traced, is_negated: bool, may_be_bare: bool) -> Option<Claim> {
        let (joint, forms) = self.alternatives(is_negated)?;
        let equation = |form: &Traced| Claim::Formula(traced![subject, " = ", form]);
        let body = Claim::joined(joint, forms.iter().map(equation).collect());
        let binder = self.attempt(|p| p.need("?, for ?some").and_then(|()| p.binder("some", true))).or_else(|| {
            let conditions = self.attempt(|p| p.need("?, where/with").and_then(|()| p.conditions(false)))?.conjuncts();
            Some(Binder { letters: declared(&conditions), conditions, ..Binder::default() })
        });
        let binder = binder.or_else(|| {
            let name = forms.iter().flat_map(|form| letters(form).free).unique().exactly_one().ok()?;
            let name = Traced::saying(&name, forms[0].origin()?);
            may_be_bare.then(|| Binder { letters: vec![name.clone()], ..Binder::given(Claim::Is(name, Kind::Integer)) })
        })?;
        (!binder.letters.is_empty() && (joint == Joint::Or || forms.len() == 1))
            .then(|| Claim::Some(binder, body.into()))
    }

    /// One thing that follows `is` or `are`.
    pub(super) fn complement(&mut self, terms: &[Traced], joint: Joint, is_negated: bool) -> Option<Claim> {
        let over = |claims: Vec<Claim>| Claim::joined(joint, claims);
        if let Some(claims) = self.attempt(|p| p.each(terms, |p, term| p.comparison(term, is_negated))) {
            return Some(over(claims));
        }
        if let Some(claim) = self.attempt(|p| {
            (!p.eat("a/an/any") || terms.len() == 1 || joint == Joint::Or).then_some(())?;
            let noun = p.noun()?;
            let mut claims = match joint {
                Joint::And => noun.describe_all(terms)?,
                _ if noun.mutual.is_some() || noun.is_consecutive => return None,
                _ => vec![over(terms.iter().map(|term| Claim::joined(Joint::And, noun.describe(term))).collect())],
            };
            if noun.has_noun && joint == Joint::And {
                claims.extend(p.attempt(|p| p.modifiers(terms)).unwrap_or_default());
            }
            let says_something = !claims.is_empty() && claims.iter().all(|claim| !claim.text().is_empty());
            says_something.then(|| Claim::joined(Joint::And, claims))
        }) {
            return Some(claim);
        }
        if let ([a, b], Joint::And, true) = (terms, joint, self.sees("equal")) {
            return self.need("equal").map(|()| filled("S = O", a, b));
        }
        let [term] = terms else { return None };
        for (word, fate) in [("convergent", " converges"), ("divergent", " diverges")] {
            if self.eat(word) {
                return Some(Claim::Formula(traced![self.endless(term)?, fate]));
            }
        }
        if let Some(claim) = self.attempt(|p| p.monotone(term)) {
            return Some(claim);
        }
        self.attempt(|p| p.objects(is_negated, |object| filled("S = O", term, object))).or_else(|| {
            // In `is the sum of two squares`, those are numbers that exist.
            let (start, letters, conditions) = (self.at, self.pending.letters.len(), self.pending.conditions.len());
            let object = self.term()?;
            let is_universal = |token: &Token| ["any", "every", "each", "all"].contains(&&*token.key);
            (!self.tokens[start..self.at].iter().any(is_universal)).then_some(())?;
            let (letters, conditions) =
                (self.pending.letters.split_off(letters), self.pending.conditions.split_off(conditions));
            Some(Claim::Some(
                Binder { letters, conditions, ..Binder::default() },
                filled("S = O", term, &object).into(),
            ))
        })
    }

    /// Books differ on plain `increasing`, so it is not among these.
    fn monotone(&mut self, term: &Traced) -> Option<Claim> {
        let words = [
            ("strictly increasing", "O > S"),
            ("strictly decreasing", "O < S"),
            ("nondecreasing", "O >= S"),
            ("nonincreasing", "O <= S"),
        ];
        let (_, pattern) = words.iter().find(|(words, _)| self.eat(words))?;
        let term = general_term(term)?;
        let (name, index) = call(&term).filter(|(_, index)| index.len() == 1 && "nkm".contains(index))?;
        let every = Binder { is_generic: true, ..Binder::default() };
        Some(Claim::All(every, filled(pattern, &term, &traced![format!("{name}({index} + 1)")]).into()))
    }

    /// A series as it is, or the limit of a sequence.
    pub(super) fn endless(&mut self, term: &Traced) -> Option<Traced> {
        let is_series = ["\\infty", "∞", "inf"].iter().any(|end| term.contains(end))
            || ["...", "…", "⋯", "dots"].iter().any(|dots| term.ends_with(dots));
        if is_series { Some(grouped(term)) } else { self.limit(&general_term(term).unwrap_or_else(|| term.clone())) }
    }

    /// `odd and greater than 1`
    pub(super) fn complements(&mut self, terms: &[Traced], joint: Joint, is_negated: bool) -> Option<Claim> {
        let is_neither = !is_negated && self.eat("neither");
        self.eat("either/both");
        let mut parts = vec![self.complement(terms, joint, is_negated)?];
        let words = if is_neither { &[("nor", Joint::Or)][..] } else { &[("or", Joint::Or), ("and/but", Joint::And)] };
        for &(word, inner) in words {
            while let Some(part) = self.attempt(|p| {
                (p.eat(word) && !p.sees_formula() && !p.sees("the")).then_some(())?;
                let is_denied = p.eat("not");
                let part = p.complement(terms, joint, is_denied).filter(|_| !p.sees_formula() && !p.sees(VERBS))?;
                Some(if is_denied { part.negated() } else { part })
            }) {
                parts.push(part);
            }
            if parts.len() > 1 {
                if (is_negated && inner == Joint::And) || (terms.len() > 1 && inner != joint) {
                    return self.doubt("these words can be grouped in two ways");
                }
                let whole = Claim::Joined(inner, parts);
                return Some(if is_neither { whole.negated() } else { whole });
            }
        }
        parts.pop().filter(|_| !is_neither)
    }

    /// A verb other than `is`, with its objects.
    pub(super) fn action(&mut self, subject: &Traced, is_negated: bool) -> Option<Claim> {
        if let Some((_, pattern)) = TRANSITIVES.iter().find(|(words, _)| self.eat(words)) {
            return self.objects(is_negated, |object| filled(pattern, subject, object));
        }
        if self.eat("leaves/leave/has/have/gives/give ?a/the remainder ?of") {
            let (joint, remainders) = self.alternatives(is_negated)?;
            let modulus = self.need(MODULO).and_then(|()| self.term())?;
            let left = traced![grouped(subject), " mod ", grouped(&modulus)];
            return Some(Claim::joined(joint, remainders.iter().map(|right| filled("S = O", &left, right)).collect()));
        }
        if self.eat("converges/converge/tends/tend to") {
            let (value, limit) = (self.term()?, self.endless(subject)?);
            return Some(filled("S = O", &limit, &value));
        }
        for (word, fate) in [("converges/converge", " converges"), ("diverges/diverge", " diverges")] {
            if self.eat(word) {
                return Some(Claim::Formula(traced![self.endless(subject)?, fate]));
            }
        }
        if self.eat("ends/end in/with ?the ?digit") {
            let digit = self.term().filter(|digit| digit.len() == 1 && digit.parse::<u8>().is_ok())?;
            return Some(filled("S = O", &last_digits(subject, "10"), &digit));
        }
        if self.eat("has/have the form") {
            return self.form(subject, is_negated, true);
        }
        // The subject only brings in the letters of the formula.
        (self.eat("satisfies/satisfy") && !letters(subject).free.is_empty()).then_some(())?;
        self.relation()
    }

    /// The verb and the rest, said of all the terms or of one at least.
    pub(super) fn predicate(&mut self, terms: &[Traced], joint: Joint) -> Option<Claim> {
        if let ([a, b], Joint::And, true) = (terms, joint, self.sees("have")) {
            for (words, pattern) in [("the same", "S = O (mod 2)"), ("opposite/different", "S != O (mod 2)")] {
                if self.eat(&format!("have {words} parity")) {
                    return Some(filled(pattern, a, b));
                }
            }
        }
        let is_modal = self.sees("can/cannot");
        let is_copula =
            self.eat("is/are/be | must be") || self.sees("denotes/denote a/an") && self.eat("denotes/denote");
        let is_never = self.eat("never | cannot | can never/not");
        let is_negated = is_never || self.eat(if is_copula { "not" } else { "does/do not" });
        if is_negated && terms.len() > 1 && !self.sees("coprime | relatively prime | equal | both") {
            return self.doubt("`not` may be said of each of these, or of all together");
        }
        let is_always = !is_negated && self.eat("always");
        self.eat("also");
        let claim = if is_modal && self.eat("?can be written/expressed as | ?can be written/expressed in the form") {
            Claim::joined(joint, self.each(terms, |p, term| p.form(term, is_negated, false))?)
        } else if is_copula || (is_modal && is_never && self.eat("be")) {
            self.complements(terms, joint, is_negated)?
        } else {
            Claim::joined(joint, self.each(terms, |p, term| p.action(term, is_negated))?)
        };
        self.is_negated = is_negated && !is_never;
        let claim = if is_negated { claim.negated() } else { claim };
        let always = Binder { is_generic: true, ..Binder::default() };
        Some(if is_always || is_never { Claim::All(always, claim.into()) } else { claim })
    }

    /// A formula that is a claim.
    pub(super) fn relation(&mut self) -> Option<Claim> {
        self.eat(
            "the ?following identity/inequality/equation/equality/formula/congruence/relation/statement ?holds ?: \
            | the ?following ?linear recurrence/recursion/recursive ?relation/formula ?: | the rule \
            | ?the initial/starting condition/conditions/value/values/term/terms",
        );
        let formula = self.formula().filter(|formula| is_relation(formula))?.clone();
        self.eat("holds ?true | is true/valid/satisfied");
        Some(Claim::Formula(formula))
    }

    /// `F_n is the nth Fibonacci number`
    fn naming(&mut self) -> Option<Claim> {
        let term = self.attempt(|p| general_term(&p.expression()?))?;
        let (_, argument) = call(&term)?;
        letter(&argument)?;
        self.need("is/be/are/denotes/denote the")?;
        let place = self.attempt(Self::ordinal);
        place.as_ref().is_none_or(|place| **place == *argument).then_some(())?;
        self.eat("sequence of | term of the");
        let &(_, name) = SEQUENCES.iter().find(|(word, _)| self.eat(&format!("{word} number/numbers/sequence")))?;
        Some(Claim::Names(term, name))
    }

    /// `each later term is twice the previous term`, after a first value.
    fn rule(&mut self) -> Option<Claim> {
        let mut formulas = self.tokens[..self.at].iter().rev().map(|token| sides(&token.text).0);
        let sides = formulas.find(|sides| sides.len() > 1)?;
        let (name, last) = call(&sides[sides.len() - 2])?;
        let next = last.parse::<u16>().ok()?.checked_add(1)?;
        self.need("each/every later/subsequent/following term is ?equal ?to")?;
        self.previous = Some(traced![name]);
        let value = self.term();
        self.previous = None;
        let range =
            Binder { letters: vec![traced!["n"]], ..Binder::given(Claim::Formula(traced![format!("n >= {next}")])) };
        Some(Claim::All(range, Claim::Formula(traced![name, "(n) = ", value?]).into()))
    }

    /// `a, b > 0`, `m, n in Z` or `n >= 4 is an integer`.
    fn declaration(&mut self) -> Option<Claim> {
        let before = self.tokens[..self.at].iter().rfind(|token| token.key != "that");
        let is_given = before.is_some_and(|token| ["let", "if", "suppose", "assume"].contains(&&*token.key));
        let Binder { letters, mut conditions, .. } = self.variables(&Noun::default(), true)?;
        if self.eat("?is/are/be in | belongs/belong to") {
            conditions.splice(0..0, self.set(&letters)?);
            // Elsewhere, as in `n in Z is even iff`, the set is a range and no part of the clause.
            if is_given && self.eat("is/are/be") {
                conditions.push(self.complements(&letters, Joint::And, false)?);
            }
        } else if self.sees(if letters.len() > 1 { "are/be" } else { "is/be/a/an" }) && !conditions.is_empty() {
            self.eat("is/are/be");
            conditions.insert(0, self.complements(&letters, Joint::And, false)?);
        } else {
            // Only a shared bound is left, since the others are formulas by themselves.
            let written = self.tokens[..self.at].iter().rev().take(2 * letters.len() - 1);
            (letters.len() > 1 && conditions.len() == letters.len()).then_some(())?;
            (written.filter(|token| is_relation(&token.text)).count() == 1).then_some(())?;
        }
        Some(Claim::joined(Joint::And, conditions))
    }

    fn statement(&mut self) -> Option<Claim> {
        if self.eat("exactly one of") {
            let terms = self.list("and")?;
            let claims = self.each(&terms, |p, term| p.predicate(std::slice::from_ref(term), Joint::And))?;
            let only = |chosen: usize| {
                let parts = claims.iter().cloned().enumerate();
                Claim::Joined(Joint::And, parts.map(|(at, c)| if at == chosen { c } else { c.negated() }).collect())
            };
            return Some(Claim::joined(Joint::Or, (0..claims.len()).map(only).collect()));
        }
        if self.eat("?at ?least one of ?the ?numbers") {
            let terms = self.attempt(|p| p.list("and").filter(|_| p.sees(VERBS))).or_else(|| self.list("or"))?;
            return self.predicate(&terms, Joint::Or);
        }
        if self.eat("neither") {
            let terms = self.list("nor").filter(|terms| terms.len() > 1)?;
            return Some(self.predicate(&terms, Joint::Or)?.negated());
        }
        if let Some(terms) =
            self.attempt(|p| p.list("or").filter(|terms| terms.len() == 2 && p.tokens[p.at - 2].key == "or"))
        {
            return self.predicate(&terms, Joint::Or);
        }
        if let Some(&(word, name)) =
            SEQUENCES[..2].iter().find(|(word, _)| self.eat(&format!("the {word} numbers satisfy")))
        {
            self.names.push(Claim::Names(traced![word[..1].to_uppercase(), "_n"], name));
            return self.relation();
        }
        if self.sees("the sequence") {
            let term = self.sequence().filter(|_| {
                self.sees(
                    "converges/diverges/tends | is convergent/divergent/strictly/nondecreasing/nonincreasing/bounded",
                )
            })?;
            return self.predicate(&[term], Joint::And);
        }
        self.eat("both");
        let terms = self.list("and")?;
        if let ([term], true) = (&terms[..], self.sees("in")) {
            return self
                .need("in")
                .and_then(|()| Some(Claim::joined(Joint::And, self.set(std::slice::from_ref(term))?)));
        }
        let disagrees = if terms.len() > 1 { "is/divides/has/does/equals/leaves" } else { "are" };
        (!self.sees(disagrees) || (terms.len() == 1 && !self.pending.letters.is_empty())).then_some(())?;
        self.predicate(&terms, Joint::And)
    }

    /// `P(n) is true`, once `P(n)` stands for a claim.
    fn abbreviated(&mut self) -> Option<Claim> {
        let (name, claim) = self.named.clone()?;
        (call(self.formula()?)? == name).then_some(())?;
        self.eat("holds ?true | is true");
        Some(claim)
    }

    /// The `m odd` of `with m odd and n even`.
    fn elliptic(&mut self) -> Option<Claim> {
        let name = self
            .expression()
            .filter(|name| letter(name).is_some() && self.sees("odd/even/prime/positive/nonzero/a/an"))?;
        self.complement(&[name], Joint::And, false)
    }

    pub(super) fn clause(&mut self) -> Option<Claim> {
        let (outer, start) = (take(&mut self.pending), self.at);
        self.is_negated = false;
        let (is_none, is_not_all) = (self.sees("no"), self.sees("not every/all") && self.eat("not"));
        self.denied = is_none.then_some(start);
        let readers = [
            Self::abbreviated,
            Self::naming,
            Self::rule,
            Self::declaration,
            Self::relation,
            Self::statement,
            Self::elliptic,
        ];
        let claim = readers.into_iter().find_map(|read| self.attempt(read));
        let mut binder = replace(&mut self.pending, outer);
        let mut claim = claim?;
        if binder.letters.is_empty() {
            (!is_none && !is_not_all).then_some(())?;
            let declares = !declared(std::slice::from_ref(&claim)).is_empty();
            if let Some(more) = self
                .attempt(|p| (declares && (p.eat(SUCH_THAT) || p.eat("?, where/with"))).then(|| p.conditions(false))?)
            {
                claim = Claim::Joined(Joint::And, vec![claim, more]);
            }
            return Some(claim);
        }
        let words = separated(self.tokens[start..self.at].iter().map(|token| traced![token.key]), " ");
        if self.is_negated && words.split(' ').any(|word| ["every", "all", "each"].contains(&word)) {
            return self.doubt("this may say that none is so, or that not all are");
        }
        if is_none || is_not_all {
            // With `and` or a second article, the negation could cover part of the subject only.
            (binder.letters.len() == 1 && !self.is_negated).then_some(())?;
            return Some(
                if is_none { Claim::Some(binder, claim.into()) } else { Claim::All(binder, claim.into()) }.negated(),
            );
        }
        binder.is_generic = true;
        Some(Claim::All(binder, claim.into()))
    }
}
