//! What an exercise asks for: a proof, a value or the solutions.

use itertools::Itertools;

use super::Parser;
use super::claim::{Binder, Claim, Joint};
use super::formula::{is_order, letter, sides};
use super::logic::WE_HAVE;
use super::nouns::{Noun, SUCH_THAT};
use super::sentences::{Mode, Question, Sentence};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;

const PROVE: &str = "prove or disprove/refute | prove or give/find a counterexample ?to/for | true or false \
    | prove/show/verify/establish/deduce/demonstrate/conclude/check/disprove/refute \
    | give/write/provide/find ?a/an ?valid/direct/inductive/careful/formal proof/proofs ?of \
    | give/find/provide a counterexample to/for | is it true | claim :/. | explain why \
    | determine/decide/state/say/check whether or not | determine/decide/state/say/check whether/if";
const FIND: &str = "find/determine/derive/obtain/give/guess/conjecture | write down | what is/are";
const EVALUATE: &str = "evaluate/compute/calculate/simplify/express | work out";
const FOLLOWING: &str = "?each/all ?of the following/next ?few ?statement/statements/claim/claims/identity/identities/inequality\
    /inequalities/formula/formulas/formulae/result/results/assertion/assertions/equalities/equations/proposition\
    /propositions/theorem/theorems/facts/sum/sums/series/limit/limits/expression/expressions/products \
    | each ?of ?these statement/statements/identity/inequality/sum/limit/series \
    | these ?statements/identities/inequalities/sums/limits";

impl Parser<'_> {
    pub(super) fn sees_request(&mut self, offset: usize) -> bool {
        let start = self.at;
        self.at += offset;
        let is_next = [PROVE, FIND, EVALUATE, "use/using/solve/justify"].iter().any(|words| self.sees(words));
        self.at = start;
        is_next
    }

    /// All the restrictions that follow, with any method among them.
    fn restrictions(&mut self) -> Binder {
        let mut whole = Binder::default();
        loop {
            if let Some(binder) = self.attempt(Self::restriction) {
                whole.extend(binder);
            } else if !self.method() {
                return whole;
            }
        }
    }

    pub(super) fn proof_request(&mut self) -> Option<Vec<Sentence>> {
        let is_open = self.sees("determine/decide/state/say/check whether/if");
        let start = self.at;
        self.need(PROVE)?;
        if let Some(word) = self.tokens[start..self.at].iter().find(|token| token.key == "inductive") {
            self.induction = Some(Traced::saying("by induction", word.text.origin().unwrap_or_default()));
        }
        self.method();
        let mut range = self.attempt(|p| {
            p.eat(",");
            p.opening().filter(|_| p.sees("?, that") || p.sees(FOLLOWING))
        });
        self.eat(",");
        self.attempt(|p| {
            p.take(|token| token.key.ends_with("'s") && token.text.starts_with(char::is_uppercase))?;
            p.need("inequality/identity/theorem/formula/lemma :")
        });
        self.eat("the statement/claim ?, that/: | the statement/claim , | that/: ?,/:");
        if self
            .attempt(|p| {
                (is_open && p.eat("?each ?of the following series/sequence/sequences")).then_some(())?;
                p.need("converge/converges ?or ?diverge/diverges | is/are convergent ?or ?divergent")
            })
            .is_some()
        {
            return Some(vec![Sentence::Mode(Mode::Converges)]);
        }
        let stem = self.attempt(|p| {
            let mut range = p.attempt(Self::opening).unwrap_or_default();
            p.eat(",");
            range.conditions.extend(p.attempt(Self::premise));
            if p.eat(FOLLOWING) {
                p.eat("is/are true or false | is/are true | hold/holds");
                range.extend(p.restrictions());
                (p.eat(":") || p.sees_end()).then_some(())?;
            } else {
                p.eat(WE_HAVE);
                p.eat(":");
                p.sees_end().then_some(())?;
            }
            Some(range)
        });
        if let Some(more) = stem {
            range.get_or_insert_default().extend(more);
            return Some(vec![Sentence::Setting(range?), Sentence::Mode(Mode::Prove)]);
        }
        let mut claims = vec![self.full_claim()?];
        if is_open {
            if claims[0].parts().iter().any(|part| matches!(part, Claim::Joined(Joint::Or, _))) {
                return self.doubt("this may ask which of these holds, or whether one does");
            }
            self.eat("is true or false | or false/not");
            let says = |word| matches!(&claims[0], Claim::Formula(text) if text.ends_with(word));
            let _ = says("converges") && self.eat("or diverges/divergent");
        }
        while let Some(claim) = self.attempt(|p| p.need("?, and ?hence that").and_then(|()| p.claim())) {
            claims.push(claim);
        }
        self.method();
        let over = |claim: Claim| match range.clone() {
            Some(binder) => Claim::All(binder, claim.into()),
            None => claim,
        };
        let series = match &claims[..] {
            [Claim::Formula(text)] => text.strip_suffix(" converges").map(|term| text.slice(0..term.len())),
            _ => None,
        };
        // To find the value is to prove that there is one.
        if let Some(series) =
            series.filter(|_| !is_open && self.eat("?, and find/compute/determine its sum/value/limit"))
        {
            return Some(vec![Sentence::Ask(Question::Value(series, range.unwrap_or_default()))]);
        }
        Some(claims.into_iter().map(|claim| Sentence::Ask(Question::Prove(over(claim)))).collect())
    }

    /// A claim, with what may follow only a whole one: `, n >= 1` and `with equality iff x = y`.
    pub(super) fn full_claim(&mut self) -> Option<Claim> {
        let mut claim = self.claim()?;
        if let Some(range) = self.attempt(|p| p.need(",").and_then(|()| p.variables(&Noun::default(), false))) {
            (!range.conditions.is_empty() && matches!(claim, Claim::Formula(_)) && self.sees_end()).then_some(())?;
            claim = Claim::All(range, claim.into());
        }
        if self.eat("?, with equality if and only if | ?, with equality iff | ?, with equality exactly when") {
            let mut inner = &mut claim;
            while let Claim::All(_, body) = inner {
                inner = body;
            }
            let Claim::Formula(text) = &*inner else { return None };
            let (sides, relations) = sides(text);
            let ([left, right], [relation]) = (&sides[..], &relations[..]) else { return None };
            let equality = is_order(relation).then(|| Claim::Formula(traced![left, " = ", right]))?;
            let exactly = Claim::Joined(Joint::Iff, vec![equality, self.conditions(false)?]);
            *inner = Claim::Joined(Joint::And, vec![inner.clone(), exactly]);
        }
        Some(claim)
    }

    /// `Is n odd?` or `Does the series converge?`, after its first word.
    fn inverted(&mut self, is_copula: bool) -> Option<Claim> {
        let term = self.attempt(|p| p.sees("the sequence").then(|| p.sequence())?).or_else(|| self.term())?;
        self.pending.letters.is_empty().then_some(())?;
        if let Some(fate) = self.attempt(|p| {
            let start = p.at;
            p.need("converge or diverge | convergent or divergent")?;
            p.at = start;
            let claim = if is_copula {
                p.complement(std::slice::from_ref(&term), Joint::And, false)
            } else {
                p.action(&term, false)
            };
            claim.filter(|_| p.eat("or diverge/divergent"))
        }) {
            return Some(fate);
        }
        // `Is n odd or even?` asks which.
        if is_copula { self.complement(&[term], Joint::And, false) } else { self.action(&term, false) }
            .filter(|claim| !matches!(claim, Claim::Joined(Joint::Or, _)))
    }

    pub(super) fn yes_or_no(&mut self) -> Option<Vec<Sentence>> {
        let is_copula = self.eat("is");
        (is_copula || self.eat("does")).then_some(())?;
        let claim = self.inverted(is_copula)?;
        let is_loose = !self.sees("for all/every/each");
        let range = self.restrictions();
        (claim.free().is_empty() || !is_loose)
            .then(|| vec![Sentence::Ask(Question::Prove(Claim::All(range, claim.into())))])
    }

    pub(super) fn value_request(&mut self) -> Option<Vec<Sentence>> {
        if !self.eat(EVALUATE) {
            self.need(FIND)?;
            self.eat("?, with proof ?, | and prove");
            self.eat(
                "a/an/the ?simple/explicit/general closed form ?formula/expression/solution for/of | a/the closedform for/of \
                | a/an/the ?simple/explicit/general/closed/closedform formula/expression/solution for | the value/values/sum/sums of each/these",
            );
        }
        if let Some(range) = self.attempt(|p| {
            let is_named = p.eat(FOLLOWING) || p.eat("of the following ?sums/series/limits | sums/series/limits");
            p.eat("in closed form");
            let range = p.restrictions();
            (if is_named { p.eat(":") || p.sees_end() } else { p.eat("?:") && p.is_done() }).then_some(range)
        }) {
            return Some(vec![Sentence::Setting(range), Sentence::Mode(Mode::Value)]);
        }
        self.eat(":");
        if self.eat("the general/nth term ?of ?the/this ?sequence") && self.sees_end() {
            return Some(vec![Sentence::Ask(Question::Solve)]);
        }
        self.value()
    }

    pub(super) fn value(&mut self) -> Option<Vec<Sentence>> {
        let terms = self.list("and").filter(|_| self.pending.letters.is_empty())?;
        self.eat("in closed form | exactly");
        self.attempt(|p| {
            p.need("in terms of | as a function of").and_then(|()| p.expression()).filter(|v| letter(v).is_some())
        });
        let range = self.restrictions();
        self.attempt(|p| {
            p.need("by examining/computing/considering ?the small values/cases")?;
            p.attempt(|p| p.need("of").and_then(|()| p.expression()).filter(|name| letter(name).is_some()));
            Some(())
        });
        self.eat("?, and prove it ?is ?correct");
        self.method();
        Some(terms.into_iter().map(|term| Sentence::Ask(Question::Value(term, range.clone()))).collect())
    }

    /// Every letter of the equation, as a number of that kind.
    pub(super) fn unknowns(&mut self, equation: &Claim, noun: &Noun) -> Option<Binder> {
        let origin = equation.text().origin()?;
        let names = equation.free().into_iter().sorted().dedup();
        let letters: Vec<_> = names.map(|name| Traced::saying(&name, origin)).collect();
        (noun.kind.is_some() && !letters.is_empty()).then_some(())?;
        self.unknowns.extend(letters.clone());
        Some(Binder { conditions: noun.describe_all(&letters)?, letters, ..Binder::default() })
    }

    pub(super) fn search_request(&mut self) -> Option<Vec<Sentence>> {
        let ask = |word, binder, claim| Some(vec![Sentence::Ask(Question::Find(word, binder, claim))]);
        if self.eat("for which/what") {
            let binder = self.binder("and", false)?;
            let is_copula = self.eat("?, is");
            (is_copula || self.eat("?, does/do")).then_some(())?;
            let claim = self.attempt(|p| {
                p.eat("it true that | we have");
                p.claim().filter(|_| p.eat("?true/hold"))
            });
            let claim = claim.or_else(|| self.inverted(is_copula))?;
            return ask("", binder, claim);
        }
        if self.eat("solve") {
            let equation = self.relation()?;
            let noun = self.need("in/over/for ?the").and_then(|()| self.noun())?;
            return ask("", self.unknowns(&equation, &noun)?, equation);
        }
        self.need(FIND)?;
        self.eat("?, with proof ?,");
        if self.sees("?real constants") {
            let binder = self.binder("all", false).filter(|_| self.eat(SUCH_THAT))?;
            return ask("", binder, self.claim()?);
        }
        let words = [("the smallest/least", "least "), ("the largest/greatest", "greatest "), ("all ?the | every", "")];
        let &(_, word) = words.iter().find(|(words, _)| self.eat(words))?;
        if let Some((binder, equation)) = self.attempt(|p| {
            let is_after = p.eat("solutions in ?the");
            let noun =
                p.noun().filter(|_| word.is_empty() && (is_after || p.eat("solutions/roots")) && p.eat("of/to"))?;
            let equation = p.relation()?;
            Some((p.unknowns(&equation, &noun)?, equation))
        }) {
            return ask(word, binder, equation);
        }
        let binder = self.binder("all", false)?;
        (self.eat(SUCH_THAT) || self.eat("of/to")).then_some(())?;
        if self.eat("?:") && self.is_done() {
            return Some(vec![Sentence::Mode(Mode::Find(word, binder))]);
        }
        ask(word, binder, self.claim()?)
    }

    /// `Solve the recurrence a_n = 2a_{n-1} with a_0 = 1`
    pub(super) fn recurrence_request(&mut self) -> Option<Vec<Sentence>> {
        self.need("solve ?each ?of | find the/a ?closed ?form solution of/to")?;
        self.need("the/this ?following recurrence/recurrences ?relation/relations ?:")?;
        Some(match self.attempt(Self::givens) {
            Some(givens) => vec![Sentence::Setting(givens), Sentence::Ask(Question::Solve)],
            None if self.tokens[self.at - 2].key == "following" || self.is_stem => vec![Sentence::Mode(Mode::Solve)],
            None => vec![Sentence::Ask(Question::Solve)],
        })
    }
}
