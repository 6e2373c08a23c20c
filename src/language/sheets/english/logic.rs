//! Connectives and quantifiers, and how far each reaches.

use std::mem::replace;

use super::Parser;
use super::claim::{Binder, Claim, Joint, declared};
use super::formula::{letter, letters, sides};
use super::nouns::SUCH_THAT;
use crate::language::sheets::Traced;

const ALL: &str = "all/every/each/any";
const AGAIN: &str = "?for all/every/each/any | for";
const IF: &str = "if/whenever/when | provided ?that | assuming ?that | given that | as long as";
const IFF: &str = "?, if and only if | ?, iff | exactly/precisely when | is equivalent to";
pub(super) const WE_HAVE: &str = "we have/get ?that ?: | one has | it holds/follows that | it is true that | it is the case that \
    | the following holds ?: | the following is true ?:";

impl Parser<'_> {
    /// `for all n,` before a claim.
    pub(super) fn opening(&mut self) -> Option<Binder> {
        self.need("for | given")?;
        let is_generic = self.sees("any/a/an");
        self.eat("all/every/each/any/a/an");
        let outer = replace(&mut self.is_trailing, false);
        let binder = self.binder(AGAIN, true);
        self.is_trailing = outer;
        Some(Binder { is_generic, ..binder? })
    }

    /// `if A and B, then`
    pub(super) fn premise(&mut self) -> Option<Claim> {
        self.need("if/whenever/when")?;
        let full = |p: &mut Self| p.conditions(true).filter(|_| p.eat("?, then") || (p.sees(",") && p.sees_request(1)));
        self.attempt(full).or_else(|| self.conditions(false).filter(|_| self.eat(",") || self.sees(WE_HAVE)))
    }

    pub(super) fn claim(&mut self) -> Option<Claim> {
        self.nested(|p| {
            p.eat(WE_HAVE);
            if let Some(claim) = p.attempt(Self::quantified) {
                return Some(claim);
            }
            if let Some(premise) = p.attempt(Self::premise) {
                p.eat("that");
                let conclusion = p.claim()?;
                let is_closed = matches!(conclusion, Claim::Formula(_) | Claim::Not(_));
                let claim = p.join(Joint::Implies, premise, conclusion)?;
                // In `if A then B, and if C then D`, the comma ends the first.
                let next = p
                    .attempt(|p| (is_closed && p.depth == 1 && p.eat(",/; and") && p.sees("if")).then(|| p.claim())?);
                return Some(Claim::joined(Joint::And, [claim].into_iter().chain(next).collect()));
            }
            let left = p.conditions(false)?;
            let joint = match () {
                _ if p.eat(IFF) => Joint::Iff,
                _ if p.eat("implies ?that | only if") => Joint::Implies,
                _ => return Some(left),
            };
            let right = p.attempt(Self::quantified).or_else(|| p.conditions(false))?;
            p.join(joint, left, right)
        })
    }

    /// A claim that starts with its quantifier.
    fn quantified(&mut self) -> Option<Claim> {
        if self.eat("it is not true that | it is not the case that | it is false that") {
            return self.claim().filter(|claim| claim.free().is_empty()).map(Claim::negated);
        }
        if self.eat("for some") {
            let binder = self.binder("?for some", true).filter(|_| self.eat(",/:") || self.sees(WE_HAVE))?;
            return Some(Claim::Some(binder, self.claim()?.into()));
        }
        if let Some(binder) = self.attempt(Self::opening) {
            self.eat(",/:");
            return Some(Claim::All(binder, self.claim()?.into()));
        }
        if let Some(claim) = self.attempt(Self::solvable) {
            return Some(claim);
        }
        let is_denied = self.eat("there is/are/exists/exist no | there do/does not exist ?any");
        (is_denied || self.eat("there is/are/exists/exist ?some")).then_some(())?;
        self.eat("a/an | at least one");
        let binder = self.binder("a/an/some", false)?;
        (self.eat(SUCH_THAT) || self.eat(",/:")).then_some(())?;
        let (start, body) = (self.at, self.claim()?);
        let whole = |binder, body: Claim| {
            let claim = Claim::Some(binder, body.into());
            if is_denied { claim.negated() } else { claim }
        };
        match body {
            // A condition on other letters is one of the whole claim.
            Claim::All(outer, body)
                if outer.letters.is_empty()
                    && !outer.is_generic
                    && outer.free().iter().all(|name| !binder.names().contains(name)) =>
            {
                Some(Claim::All(outer, whole(binder, *body).into()))
            }
            Claim::All(ref last, ref inner)
                if last.is_trailing
                    && (is_denied || self.has_comma_before("for", start) || is_solved_for(last, inner)) =>
            {
                self.doubt("either of these two quantifiers may come first")
            }
            body => Some(whole(binder, body)),
        }
    }

    /// Whether the word has stood after a comma since `start`.
    fn has_comma_before(&self, word: &str, start: usize) -> bool {
        self.tokens[start..self.at].windows(2).any(|pair| pair[0].key == "," && pair[1].key == word)
    }

    /// `the equation x^2 = 2 has no integer solutions`
    fn solvable(&mut self) -> Option<Claim> {
        let equation = self.relation()?;
        let is_denied = self.eat("has no");
        (is_denied || self.eat("has ?a/an")).then_some(())?;
        let binder = self.solutions(&equation)?;
        let claim = Claim::Some(binder, equation.into());
        Some(if is_denied { claim.negated() } else { claim })
    }

    /// `integer solutions` or `solutions in positive integers`, in all the letters of the equation.
    pub(super) fn solutions(&mut self, equation: &Claim) -> Option<Binder> {
        let before = self.attempt(Self::noun);
        self.need("solution/solutions/root/roots")?;
        let noun = before.or_else(|| self.need("in ?the").and_then(|()| self.noun()))?;
        self.unknowns(equation, &noun)
    }

    /// Clauses with `and` between them, or with `or`. A comma alone parts them too where `has_commas`.
    pub(super) fn conditions(&mut self, has_commas: bool) -> Option<Claim> {
        self.nested(|p| {
            let is_either = p.eat("either");
            let mut parts = vec![p.unit()?];
            let (mut joint, mut commas) = (is_either.then_some(Joint::Or), 0);
            while let Some((next, part)) = p.attempt(|p| {
                let next = match () {
                    _ if p.eat("?, or") => Some(Joint::Or),
                    _ if p.eat("?, and/but") => Some(Joint::And),
                    _ => p.need(",").filter(|()| has_commas).map(|()| None)?,
                };
                let either = |p: &mut Self| p.sees("either").then(|| p.conditions(false))?;
                Some((next, p.attempt(either).or_else(|| p.unit())?))
            }) {
                if next.is_some() && joint.is_some() && next != joint {
                    return p.doubt("`and` and `or` can be grouped in two ways");
                }
                (joint, commas) = (next.or(joint), commas + usize::from(next.is_none()));
                parts.push(part);
            }
            if joint == Some(Joint::Or) && commas > 0 {
                return p.doubt("these commas may mean `and` or `or`");
            }
            let last = parts.pop()?;
            parts.into_iter().try_rfold(last, |right, left| p.join(joint.unwrap_or(Joint::And), left, right))
        })
    }

    /// A quantifier at the end reaches back as far as its letters do.
    fn join(&mut self, joint: Joint, left: Claim, right: Claim) -> Option<Claim> {
        // In `an integer n is even iff n^2 is`, the subject's letter goes on being used.
        let left = match left {
            Claim::All(binder, body)
                if binder.is_generic
                    && !binder.is_trailing
                    && right.free().iter().any(|n| binder.names().contains(n)) =>
            {
                return Some(Claim::All(binder, self.join(joint, *body, right)?.into()));
            }
            left => left,
        };
        let reaches = |binder: &Binder| {
            let names = if binder.letters.is_empty() { binder.free() } else { binder.names() };
            binder.is_trailing && left.free().iter().any(|name| names.contains(name))
        };
        let is_guarded = matches!(&left, Claim::All(binder, _) if binder.is_trailing);
        match right {
            Claim::All(binder, body) if reaches(&binder) && !is_guarded => {
                Some(Claim::All(binder, self.join(joint, left, *body)?.into()))
            }
            Claim::Some(binder, body) if reaches(&binder) && matches!(joint, Joint::And | Joint::Or) => {
                Some(Claim::Some(binder, self.join(joint, left, *body)?.into()))
            }
            Claim::Joined(inner, mut parts) if inner == joint && matches!(joint, Joint::And | Joint::Or) => {
                parts.insert(0, left);
                Some(Claim::Joined(joint, parts))
            }
            right => Some(Claim::Joined(joint, vec![left, right])),
        }
    }

    /// `for all n >= 1`, `whenever n is odd` or `where n is odd`, after what it restricts.
    pub(super) fn restriction(&mut self) -> Option<Binder> {
        if let Some(inner) = self.attempt(|p| {
            p.need("(")?;
            let bare = |p: &mut Self| p.binder(AGAIN, true).filter(|binder| !binder.conditions.is_empty());
            p.nested(Self::restriction).or_else(|| bare(p)).filter(|_| p.eat(")"))
        }) {
            return Some(Binder { is_trailing: true, ..inner });
        }
        self.eat(",");
        let binder = if self.eat("?valid for") {
            let is_generic = self.sees("any");
            self.eat(ALL);
            let outer = replace(&mut self.is_trailing, true);
            let binder = self.binder(AGAIN, true);
            self.is_trailing = outer;
            Binder { is_generic, ..binder? }
        } else if self.eat("unless") {
            Binder::given(self.conditions(false)?.negated())
        } else {
            let (start, is_where) = (self.at, self.eat("where"));
            (is_where || (!self.sees(IFF) && self.eat(IF))).then_some(())?;
            let conditions = self.conditions(false)?;
            if !is_where && self.has_comma_before("and", start) {
                return self.doubt("it is not clear where this condition ends");
            }
            Binder::given(conditions)
        };
        Some(Binder { is_trailing: true, ..binder })
    }

    /// A clause with the quantifiers that follow it.
    fn unit(&mut self) -> Option<Claim> {
        let mut claim = self.clause()?;
        let (is_negated, mut has_all, mut has_some) = (self.is_negated, false, false);
        loop {
            let is_denied = self.sees("?, for no");
            if let Some(binder) = self.attempt(|p| p.need("?, for some/no").and_then(|()| p.binder("?for some", true)))
            {
                has_some = true;
                claim = Claim::Some(Binder { is_trailing: !is_denied, ..binder }, claim.into());
                claim = if is_denied { claim.negated() } else { claim };
            } else {
                let (is_every, is_any) = (self.sees("?, for all/every"), self.sees("?, for each/any"));
                let is_loose = !is_every && !is_any && self.sees("?, for/where | (");
                let Some(binder) = self.attempt(Self::restriction) else { return Some(claim) };
                if is_every && is_negated {
                    return self.doubt("`not ... for all` may mean for none, or not for all");
                }
                if is_loose && may_exist(&binder, &claim) {
                    return self.doubt("this may be meant for all values or for some");
                }

                let is_nested = |c: &Claim| matches!(c, Claim::All(inner, _) if inner.letters.is_empty());
                if binder.conditions.iter().flat_map(Claim::parts).any(is_nested) {
                    return self.doubt("it is not clear where this condition ends");
                }
                has_all |= !binder.letters.is_empty();
                claim = Claim::All(binder, claim.into());
            }
            if has_all && has_some {
                return self.doubt("either of these two quantifiers may come first");
            }
        }
    }
}

/// Whether a letter may be one that exists, as in `n = 2k, where k is an integer`.
fn may_exist(binder: &Binder, claim: &Claim) -> bool {
    let mut names = binder.names();
    names.extend(declared(&binder.conditions).iter().filter_map(|name| letter(name)).map(str::to_owned));
    claim.parts().into_iter().any(|part| {
        let Claim::Formula(formula) = part else { return false };
        let (sides, relations) = sides(formula);
        let ([left, right], ["="]) = (&sides[..], &relations[..]) else { return false };
        let (left, right) = (letters(left).free, letters(right).free);
        let only = |here: &[String], there: &[String]| names.iter().any(|n| here.contains(n) && !there.contains(n));
        only(&right, &left) || (only(&left, &right) && right.iter().any(|name| !names.contains(name)))
    })
}

/// Whether the claim is an equation in which nothing that exists could be the same for every value: `n = 2a + 3b`.
fn is_solved_for(binder: &Binder, claim: &Claim) -> bool {
    let Claim::Formula(formula) = claim else { return false };
    let (sides, relations) = sides(formula);
    let varies = |side: &&Traced| letters(side).free.iter().any(|name| binder.names().contains(name));
    relations == ["="] && sides.iter().filter(varies).count() == 1
}
