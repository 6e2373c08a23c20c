//! Whole sentences: requests, settings and remarks.

use super::Parser;
use super::claim::{Binder, Claim, Joint};
use super::formula::{call, general_term, is_dots, is_relation, letter, sides};
use super::terms::SEQUENCES;
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{Class, hint_assumes};

const LET: &str = "let/suppose/assume ?also/further/now ?that | given that | fix/take/consider/define/set/put \
    | we define | recall ?that ?,";
const ASIDE: &str = "here ?, | you may/can assume ?that | throughout , \
    | throughout/in/on this sheet/section/worksheet/assignment/exercise/question/problem ?, | in all/each of these ,";
const LINKS: &str =
    "?and hence/thus/therefore ?, or otherwise ?, | ?and hence/thus/therefore/now/then/also/next/finally ?, | and";
/// Sentences that ask for nothing more.
const REMARKS: &str = "justify/explain/prove/verify/check your answer/answers/claim/assertion/reasoning/formula/conjecture/guess/result ?is ?correct \
    | prove/show/verify that your answer/formula/conjecture/guess is correct | prove that it is correct \
    | show ?all your work/working/steps | give reasons ?for ?your ?answer/answers | explain | justify | why or why not \
    | prove the formula you conjectured/found/guessed | simplify your answer | give a proof or ?a counterexample \
    | if it/so ?is ?true , prove it | if true , prove it | if a/the statement is true , prove it \
    | if a/the statement is false , give/provide/find a counterexample \
    | if it/not/false ?is ?false , give/provide/find a counterexample | otherwise ?, give/provide/find a counterexample";
const PROOF_PARTS: &str =
    "?the/your base/basis/induction/inductive ?case/cases/step/steps/hypothesis | ?the/your predicate";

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
    Converges,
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

type Reader<'r, P> = &'r dyn Fn(&mut P) -> Option<Vec<Sentence>>;

impl Parser<'_> {
    pub(super) fn sees_end(&mut self) -> bool {
        self.is_done() || self.sees(". | ? | ; | !")
    }

    /// `by strong induction on n`
    pub(super) fn method(&mut self) -> bool {
        let read = |p: &mut Self| {
            let (start, has_bracket) = (p.at, p.eat("("));
            p.need("?, by/using/use/via/with")?;
            if p.eat("?a ?proof ?by contradiction/contraposition/contrapositive/cases | a direct proof") {
                return (!has_bracket || p.eat(")")).then_some(());
            }
            p.eat("the principle/method of | ?a proof by");
            let is_strong = p.eat("strong/complete");
            p.need("?weak/ordinary ?mathematical induction | ?the pmi")?;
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

    /// How to lay a proof out: `clearly state the base case and the induction hypothesis`.
    fn advice(&mut self) -> Option<()> {
        const VERB: &str = "?clearly/carefully/explicitly state/show/define/identify/label/include ?clearly/carefully";
        self.eat("be/make sure to | remember to");
        self.need(VERB)?;
        self.need(PROOF_PARTS)?;
        while self.eat("clearly/carefully/explicitly/properly")
            || self
                .attempt(|p| {
                    (p.eat("?, and | ,") && (p.eat(VERB) || p.sees(PROOF_PARTS))).then(|| p.need(PROOF_PARTS))?
                })
                .is_some()
        {}
        Some(())
    }

    /// A hint or a cross-reference.
    fn aside(&mut self) -> Option<()> {
        let close = [("(", ")"), ("[", "]")].into_iter().find(|(open, _)| self.eat(open)).map(|(_, close)| close);
        if self.eat("hint/hints :/./,") {
            let (start, mut depth) = (self.at, 0);
            while !self.is_done() && (depth > 0 || !close.map_or(self.sees_end(), |close| self.sees(close))) {
                depth += i32::from(self.sees("(/[")) - i32::from(self.sees(")/]"));
                self.take(|_| true)?;
            }
            // With no bracket, the sentences after it may be more of the hint.
            if hint_assumes(&self.tokens[start..if close.is_some() { self.at } else { self.tokens.len() }]) {
                return self.doubt("this hint may hold an assumption of the exercise");
            }
        } else {
            self.need("compare ?with | see ?also | cf. | converse of")?;
            self.need("theorem/lemma/proposition/corollary/exercise/question/problem/example/section/chapter")?;
            self.take(|token| token.class == Class::Math && token.text.len() < 8)?;
            self.eat(".");
        }
        close.is_none_or(|close| self.eat(close)).then_some(())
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
    pub(super) fn givens(&mut self) -> Option<Binder> {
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

    /// `Let P(n) be the statement that ...`
    fn abbreviation(&mut self) -> Option<Vec<Sentence>> {
        self.need("let")?;
        let (name, argument) = call(&self.expression()?).filter(|_| self.named.is_none())?;
        self.need("be/denote the statement/proposition/claim/assertion/predicate ?that ?:/,")?;
        let claim = self.claim().filter(|claim| claim.free().contains(&argument) && self.sees_end())?;
        self.named = Some(((name, argument), claim));
        Some(Vec::new())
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
            Some(Mode::Converges) => {
                let term = self.expression()?;
                vec![Sentence::Ask(Question::Prove(Claim::Formula(traced![self.endless(&term)?, " converges"])))]
            }
            Some(Mode::Solve) => vec![Sentence::Setting(self.givens()?), Sentence::Ask(Question::Solve)],
            Some(Mode::Find(word, binder)) => vec![Sentence::Ask(Question::Find(word, binder, self.claim()?))],
            Some(Mode::Prove) | None => vec![Sentence::Bare(self.full_claim()?)],
        })
    }

    fn sentence(&mut self) -> Option<Vec<Sentence>> {
        if self.attempt(Self::aside).is_some() {
            return Some(Vec::new());
        }
        self.eat(LINKS);
        self.eat("for/in each of the following ?statements/claims/cases/parts ,");
        let has_method = self.method();
        let _ = has_method && self.eat("to | ,");
        let remark = |p: &mut Self| {
            (p.eat(REMARKS) || p.eat("prove this/it") || p.attempt(Self::advice).is_some() || has_method)
                .then_some(())?;
            p.method();
            Some(Vec::new())
        };
        let readers: [Reader<Self>; 10] = [
            &remark,
            &Self::abbreviation,
            &Self::proof_request,
            &Self::yes_or_no,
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
