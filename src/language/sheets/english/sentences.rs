//! Whole sentences: requests, settings and remarks.

use itertools::Itertools;

use super::Parser;
use super::claim::{Binder, Claim, Joint};
use super::formula::{call, general_term, is_dots, is_relation, letter, sides};
use super::logic::WE_HAVE;
use super::nouns::{Noun, SUCH_THAT};
use super::terms::SEQUENCES;
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::Class;

const PROVE: &str = "prove or disprove/refute | prove or give/find a counterexample ?to/for | true or false \
    | prove/show/verify/establish/deduce/demonstrate/conclude/check/disprove/refute \
    | give/write/provide/find a/an ?valid/direct/inductive/careful/formal proof ?of \
    | give/find/provide a counterexample to/for | is it true | explain why \
    | determine/decide/state/say/check whether or not | determine/decide/state/say/check whether/if";
const FIND: &str = "find/determine/derive/obtain/give/guess/conjecture | write down | what is/are";
const EVALUATE: &str = "evaluate/compute/calculate/simplify | work out";
const FOLLOWING: &str = "?each/all ?of the following ?statement/statements/claim/claims/identity/identities/inequality\
    /inequalities/formula/formulas/formulae/result/results/assertion/assertions/equalities/equations/proposition\
    /propositions/theorem/facts/sum/sums/series/limit/limits/expression/expressions/products \
    | each ?of ?these statement/statements/identity/inequality/sum/limit/series \
    | these ?statements/identities/inequalities/sums/limits";
const LET: &str = "let/suppose/assume ?also/further/now ?that | given that | fix/take/consider/define/set/put \
    | we define | recall ?that ?,";
const ASIDE: &str = "here ?, | you may/can assume ?that | throughout ,";
const LINKS: &str =
    "?and hence/thus/therefore ?, or otherwise ?, | ?and hence/thus/therefore/now/then/also/next/finally ?, | and";
/// Sentences that ask for nothing more.
const REMARKS: &str = "justify/explain/prove/verify/check your answer/answers/claim/assertion/reasoning/formula/conjecture/guess/result ?is ?correct \
    | prove/show/verify that your answer/formula/conjecture/guess is correct | prove that it is correct \
    | show ?all your work/working/steps | give reasons ?for ?your ?answer/answers | explain | justify | why or why not \
    | simplify your answer | give a proof or ?a counterexample \
    | if it/so ?is ?true , prove it | if true , prove it | if a/the statement is true , prove it \
    | if a/the statement is false , give/provide/find a counterexample \
    | if it/not/false ?is ?false , give/provide/find a counterexample | otherwise ?, give/provide/find a counterexample \
    | ?clearly state ?clearly your/the induction/inductive hypothesis ?clearly";

#[derive(Clone)]
pub(super) enum Question {
    Prove(Claim),
    /// A term, and where it is wanted.
    Value(Traced, Binder),
    /// The word before the unknowns, and the unknowns with all that is asked of them.
    Find(&'static str, Binder, Claim),
    /// The closed form of the one sequence that is defined.
    Solve,
}

/// What a stem such as `Prove the following` asks of what comes after it.
#[derive(Clone)]
pub(super) enum Mode {
    Prove,
    Value,
    Solve,
    Find(&'static str, Binder),
}

#[derive(Clone)]
pub(super) enum Sentence {
    Setting(Binder),
    /// A setting that looks back: `Here n is odd`.
    Aside(Binder),
    Ask(Question),
    /// A claim with no request before it.
    Bare(Claim),
    Mode(Mode),
}

impl Parser<'_> {
    pub(super) fn sees_end(&mut self) -> bool {
        self.is_done() || self.sees(". | ? | ; | !")
    }

    pub(super) fn sees_request(&mut self, offset: usize) -> bool {
        let start = self.at;
        self.at += offset;
        let is_next = [PROVE, FIND, EVALUATE, "use/using/solve/justify"].iter().any(|words| self.sees(words));
        self.at = start;
        is_next
    }

    /// `by strong induction on n`
    fn method(&mut self) -> bool {
        let read = |p: &mut Self| {
            let (start, has_bracket) = (p.at, p.eat("("));
            p.need("?, by/using/use/via/with")?;
            if p.eat("?a ?proof ?by contradiction/contraposition/contrapositive/cases | a direct proof") {
                return (!has_bracket || p.eat(")")).then_some(());
            }
            p.eat("the principle/method of | ?a proof by");
            let is_strong = p.eat("strong/complete");
            p.need("?weak/ordinary ?mathematical induction")?;
            let variable =
                p.attempt(|p| p.need("on/over").and_then(|()| p.expression()).filter(|v| letter(v).is_some()));
            let is_free = is_strong || p.eat("?, or otherwise");
            (!has_bracket || p.eat(")")).then_some(())?;
            let words = Traced::saying("by induction", p.tokens[start].text.origin().unwrap_or_default());
            let on = variable.map(|name| traced![" on ", name]).unwrap_or_default();
            p.induction = (!is_free).then(|| traced![words, on]);
            Some(())
        };
        self.attempt(read).is_some()
    }

    /// A hint or a cross-reference.
    fn aside(&mut self) -> Option<()> {
        let close = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.eat(open)).map(|(_, close)| close);
        if self.eat("hint/hints :/./,") {
            let mut depth = 0;
            while !self.is_done() && (depth > 0 || !close.map_or(self.sees_end(), |close| self.sees(close))) {
                depth += i32::from(self.sees("(/[")) - i32::from(self.sees(")/]"));
                self.take(|_| true)?;
            }
        } else {
            self.need("compare ?with | see ?also | cf. | converse of")?;
            self.need("theorem/lemma/proposition/corollary/exercise/question/problem/example/section/chapter")?;
            self.take(|token| token.class == Class::Math && token.text.len() < 8)?;
            self.eat(".");
        }
        close.is_none_or(|close| self.eat(close)).then_some(())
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

    fn proof_request(&mut self) -> Option<Vec<Sentence>> {
        let is_open = self.sees("determine/decide/state/say/check whether/if");
        self.need(PROVE)?;
        self.method();
        let mut range = self.attempt(|p| {
            p.eat(",");
            p.opening().filter(|_| p.sees("?, that") || p.sees(FOLLOWING))
        });
        self.eat(",");
        self.eat("the statement/claim ?, that/: | the statement/claim , | that/: ?,/:");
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
        let mut claims = vec![self.claim()?];
        if is_open {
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
        Some(claims.into_iter().map(|claim| Sentence::Ask(Question::Prove(over(claim)))).collect())
    }

    fn value_request(&mut self) -> Option<Vec<Sentence>> {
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

    fn value(&mut self) -> Option<Vec<Sentence>> {
        let term = self.term().filter(|_| self.pending.letters.is_empty())?;
        self.eat("in closed form | exactly");
        self.attempt(|p| {
            p.need("in terms of | as a function of").and_then(|()| p.expression()).filter(|v| letter(v).is_some())
        });
        let question = Question::Value(term, self.restrictions());
        self.eat("?, and prove it ?is ?correct");
        self.method();
        Some(vec![Sentence::Ask(question)])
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

    fn search_request(&mut self) -> Option<Vec<Sentence>> {
        let ask = |word, binder, claim| Some(vec![Sentence::Ask(Question::Find(word, binder, claim))]);
        if self.eat("for which/what") {
            let binder = self.binder("and", false)?;
            let is_copula = self.eat("?, is");
            (is_copula || self.eat("?, does/do")).then_some(())?;
            let claim = self.attempt(|p| {
                p.eat("it true that | we have");
                p.claim().filter(|_| p.eat("?true/hold"))
            });
            let claim = claim.or_else(|| match self.term().filter(|_| self.pending.letters.is_empty())? {
                term if is_copula => self.complements(&[term], Joint::And, false),
                term => self.action(&term, false),
            })?;
            return ask("", binder, claim);
        }
        if self.eat("solve") {
            let equation = self.relation()?;
            let noun = self.need("in/over/for ?the").and_then(|()| self.noun())?;
            return ask("", self.unknowns(&equation, &noun)?, equation);
        }
        self.need(FIND)?;
        self.eat("?, with proof ?,");
        let words = [("the smallest/least", "least "), ("the largest/greatest", "greatest "), ("all ?the | every", "")];
        let &(_, word) = words.iter().find(|(words, _)| self.eat(words))?;
        if let Some((binder, equation)) = self.attempt(|p| {
            let noun = p.noun().filter(|_| word.is_empty() && p.eat("solutions/roots of/to"))?;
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
    fn recurrence_request(&mut self) -> Option<Vec<Sentence>> {
        self.need("solve ?each ?of the/this ?following recurrence/recurrences ?relation/relations ?:")?;
        Some(match self.attempt(Self::givens) {
            Some(givens) => vec![Sentence::Setting(givens), Sentence::Ask(Question::Solve)],
            None if self.tokens[self.at - 2].key == "following" || self.is_stem => vec![Sentence::Mode(Mode::Solve)],
            None => vec![Sentence::Ask(Question::Solve)],
        })
    }

    /// `(a_n)` or `a_1, a_2, ...`
    fn sequence_name(&mut self) -> Option<Traced> {
        let term = general_term(&self.expression()?)?;
        let is_more = |next: &Traced| is_dots(next) || call(next).is_some();
        while self.attempt(|p| p.need(",").and_then(|()| p.expression()).filter(is_more)).is_some() {}
        Some(term)
    }

    /// `a sequence (a_n) of integers is defined recursively by`, which says no more than the clauses after it.
    fn sequence_opening(&mut self) -> Option<Vec<Claim>> {
        let mut name =
            self.attempt(|p| p.sequence_name().filter(|_| p.eat("be/is/denote") || p.sees("by | recursively")));
        let mut famous = None;
        if self.eat("a/the") {
            famous = SEQUENCES.iter().find(|(word, _)| self.eat(word));
            self.need(if famous.is_some() { "sequence/numbers" } else { "sequence/function" })?;
            self.eat("of ?real numbers | of integers");
            name = name.or_else(|| self.attempt(Self::sequence_name));
            self.eat("of ?real numbers | of integers");
        } else {
            name.as_ref()?;
        }
        self.eat("?, ?that/which is/are/be");
        self.eat("recursively/inductively");
        let is_defined = self.eat("defined/given/determined");
        self.eat("recursively/inductively");
        let has_clauses = self.eat("by ?setting | as follows | via | satisfies/satisfy/satisfying | such that | with | where | begins/starts with");
        if self.eat(":") || has_clauses || (is_defined && self.sees("as") && self.eat("as")) {
            return Some(Vec::new());
        }
        Some(vec![Claim::Names(name?, famous.filter(|_| !is_defined)?.1)])
    }

    /// `a real number r != 1`, or clauses and definitions.
    fn givens(&mut self) -> Option<Binder> {
        let mut givens = Binder::default();
        loop {
            let is_first = givens.conditions.is_empty() && givens.letters.is_empty();
            let part = self.attempt(|p| {
                (is_first || p.eat("?,/; and ?that | ?, with/where | ?, subject to | ?, given ?that | ,/;")).then_some(())?;
                let _ = is_first || p.eat(LET);
                if let Some(binder) = p.attempt(|p| p.need("a/an/any").and_then(|()| p.binder("a/an", true))) {
                    return Some(binder);
                }
                let opening = p.attempt(Self::sequence_opening);
                if let Some([named]) = opening.as_deref() {
                    return Some(Binder::given(named.clone()));
                }
                let range = p.attempt(|p| {
                    p.eat(",");
                    p.opening().filter(|_| p.eat("?,/:"))
                });
                let _ = range.is_some() && p.eat(LET);
                let claim = p.conditions(true)?;
                let is_equation = |part: &&Claim| matches!(part, Claim::Formula(text) if is_relation(text) && call(&sides(text).0[0]).is_some());
                (opening.is_none() || claim.parts().iter().any(is_equation)).then_some(())?;
                Some(Binder::given(match range {
                    Some(range) => Claim::All(range, claim.into()),
                    None => claim,
                }))
            });
            match part {
                Some(part) => givens.extend(part),
                None => return (!is_first).then_some(givens),
            }
        }
    }

    fn setting(&mut self) -> Option<Vec<Sentence>> {
        if self.eat(ASIDE) {
            return Some(vec![Sentence::Aside(self.givens()?)]);
        }
        let (start, is_recalled) = (self.at, self.sees("recall"));
        if !self.eat(LET) {
            self.attempt(Self::sequence_opening)?;
            self.at = start;
        }
        let givens = self.givens()?;
        // What is recalled is a fact, which must not narrow the range; a definition is welcome.
        let defines = |part: &Claim| matches!(part, Claim::Names(..)) || call(&sides(&part.text()).0[0]).is_some();
        (!is_recalled || givens.conditions.iter().any(|claim| claim.parts().into_iter().any(defines))).then_some(())?;
        Some(vec![Sentence::Setting(givens)])
    }

    /// `For n >= 1,` or `If n is odd,` before a request or a definition, or at the end of a stem.
    fn preface(&mut self) -> Option<Vec<Sentence>> {
        let range = self.attempt(Self::opening).or_else(|| Some(Binder::given(self.premise()?)))?;
        self.eat(",/:");
        if self.sees(LET) {
            let givens = self.setting()?.pop().and_then(|last| match last {
                Sentence::Setting(givens) if givens.letters.is_empty() => Some(givens.conditions),
                _ => None,
            })?;
            return Some(vec![Sentence::Setting(Binder::given(Claim::All(
                range,
                Claim::joined(Joint::And, givens).into(),
            )))]);
        }
        (self.sees_request(0) || (self.is_stem && self.is_done())).then(|| vec![Sentence::Setting(range)])
    }

    /// What stands by itself, such as a part of a question.
    fn bare(&mut self) -> Option<Vec<Sentence>> {
        Some(match self.mode.clone() {
            Some(Mode::Value) => return self.value(),
            Some(Mode::Solve) => vec![Sentence::Setting(self.givens()?), Sentence::Ask(Question::Solve)],
            Some(Mode::Find(word, binder)) => vec![Sentence::Ask(Question::Find(word, binder, self.claim()?))],
            Some(Mode::Prove) | None => {
                let claim = self.claim()?;
                // `a_n > 0, n >= 1`
                let range = self.attempt(|p| p.need(",").and_then(|()| p.variables(&Noun::default(), false)));
                vec![Sentence::Bare(match range {
                    Some(range) if range.conditions.is_empty() => return None,
                    Some(range) => Claim::All(range, claim.into()),
                    None => claim,
                })]
            }
        })
    }

    fn sentence(&mut self) -> Option<Vec<Sentence>> {
        if self.attempt(Self::aside).is_some() {
            return Some(Vec::new());
        }
        self.eat(LINKS);
        let has_method = self.method();
        let _ = has_method && self.eat("to | ,");
        let remark = |p: &mut Self| {
            (p.eat(REMARKS) || p.eat("prove this/it") || has_method).then_some(())?;
            p.method();
            Some(Vec::new())
        };
        let readers: [&dyn Fn(&mut Self) -> Option<Vec<Sentence>>; 8] = [
            &remark,
            &Self::proof_request,
            &Self::recurrence_request,
            &Self::search_request,
            &Self::value_request,
            &Self::setting,
            &Self::preface,
            &Self::bare,
        ];
        readers.into_iter().find_map(|read| {
            self.attempt(|p| {
                let sentences = read(p)?;
                let last = p.at.checked_sub(1).map_or("", |last| &p.tokens[last].key);
                let is_over = p.sees_end()
                    || p.sees("(/[ hint/compare/see/converse")
                    || (matches!(sentences.last(), Some(Sentence::Mode(_))) && [":", "?"].contains(&last))
                    || (matches!(sentences.last(), Some(Sentence::Setting(_)))
                        && (p.sees_request(0) || p.sees(", then") || (p.is_stem && p.sees(":"))))
                    || [(", and", 2), ("and", 1), (",", 1), ("and hence/then", 2), (", and hence/then", 3)]
                        .iter()
                        .any(|&(words, length)| p.sees(words) && p.sees_request(length));
                is_over.then_some(sentences)
            })
        })
    }

    pub(super) fn sentences(&mut self) -> Option<Vec<Sentence>> {
        let mut all = Vec::new();
        while !self.is_done() {
            let start = self.at;
            for sentence in self.sentence()? {
                if let Sentence::Mode(mode) = &sentence {
                    self.mode = Some(mode.clone());
                }
                all.push(sentence);
            }
            self.eat(". | ? | ; | ! | , | :");
            (self.at > start).then_some(())?;
        }
        Some(all)
    }
}
