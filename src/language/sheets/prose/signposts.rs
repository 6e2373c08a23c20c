//! The phrases that assert nothing: headings, aims, reasons and connectives.

use super::draft::{Block, Opening, Stage};
use super::formula::{goes_on, is_among, is_statement, normal};
use super::phrases::term;
use super::sentences::{Mood, Reader, Support};
use super::vocabulary::*;
use crate::language::sheets::words::{Class, Token};

impl Reader<'_> {
    /// "Base case", "Inductive step", "Case 2", and the numbers of a list.
    pub fn heading(&mut self) -> Option<()> {
        let (is_at_start, is_induction) = (self.is_at_start(), self.draft.variable.is_some());
        let is_number =
            |token: &Token| token.text.len() < 4 && token.text.chars().all(|c| "0123456789iIvVabAB.".contains(c));
        if is_induction && self.cursor.eat(BASES) {
            // The close of a proof may recall its base.
            if self.draft.stage != Stage::Step || self.draft.bases.is_empty() {
                self.draft.enter_base(Vec::new());
            }
        } else if is_induction && (self.cursor.eat(STEPS) || is_at_start && self.cursor.eat("step/induction ./:")) {
            self.draft.stage = Stage::Step;
        } else if is_induction && is_at_start && self.cursor.eat(HYPOTHESES) {
            self.cursor.eat("( ih ) | equation");
            self.cursor.need("./:")?;
            self.draft.stage = Stage::Step;
            self.set(Mood::Suppose(Opening::Suppose));
        } else if is_at_start && self.cursor.eat("case") {
            self.cursor.take(|token| is_number(token) || is_among(&token.key, "equation one two three"));
            self.cursor.eat("./:/,/)");
            self.set(Mood::Suppose(Opening::Case));
            self.sentence.is_brief = true;
        } else if self.cursor.eat(AFTER_CASES) {
            let part = self.draft.part();
            let is_case = |block: &Block| matches!(block.opening, Opening::Case | Opening::If);
            part.close(part.open.iter().rposition(is_case).unwrap_or(0));
        } else if self.cursor.eat(NAMED_RESULTS) {
            self.cursor.take(|token| token.class == Class::Math && token.text.parse::<f32>().is_ok())?;
        } else {
            self.cursor.take(|token| is_at_start && token.class == Class::Math && token.text.parse::<u8>().is_ok())?;
            self.cursor.need("./)")?;
        }
        Some(())
    }

    pub fn method(&mut self) -> Option<()> {
        if self.cursor.eat("?by strong/complete ?mathematical induction | strong inductive/form") {
            self.draft.is_strong = true;
        } else if self.cursor.eat("without loss of generality | wlog") {
            self.set(Mood::Symmetry);
        } else if self
            .cursor
            .attempt(|cursor| cursor.need("induction/induct/inducting on/over").and_then(|()| cursor.math()))
            .is_some()
        {
        } else if self.cursor.eat("?for/by ?the ?sake ?of induction/inductive/inductively/pmi") {
            self.sentence.sums_up |= !self.cursor.sees("hypothesis/assumption");
        } else if self.draft.part().open.iter().any(|block| !block.lines.is_empty()) && self.cursor.eat(CONTRADICTIONS)
        {
            self.sentence.contradicts = true;
        } else if self.cursor.eat(CONTRARIES) {
            self.is_contrary = self.draft.part().is_empty() || matches!(self.sentence.mood, Mood::Suppose(_));
            if self.cursor.eat("?statement is/: | , namely/that") && self.sentence.mood == Mood::Assert {
                self.set(Mood::Aim);
            }
        } else {
            self.cursor.need("two/three/four/five ?possible cases/possibilities | by/into cases")?;
            if self.cursor.sees(":/,/(/according/depending/which/namely") {
                self.cursor.eat("?, according to/as | ?, depending on");
                self.cursor.eat("whether");
                self.set(Mood::Aim);
                self.sentence.lists_cases = true;
            }
        }
        Some(())
    }

    pub fn aim(&mut self) -> Option<()> {
        let is_purpose = self.cursor.sees("to | in order to")
            && self.sentence.mood != Mood::Aim
            && (self.is_at_start() || self.before()?.key == "now");
        let start = self.is_at_start() && self.cursor.sees(PROVE);
        if !self.cursor.eat(AIMS) {
            self.cursor.eat("in order");
            (start || self.cursor.eat(INTENTIONS)).then_some(())?;
            self.cursor.eat("now/first/next/then/also");
            if self.cursor.eat("be proved/proven/shown") {
                self.set(Mood::Aim);
                return Some(());
            }
            // "We check that" and "we deduce that" assert.
            (!self.cursor.sees("deduce/derive/check/verify") || self.before()?.key != "we").then_some(())?;
            self.cursor.need(PROVE)?;
        }
        self.set(Mood::Aim);
        self.sentence.is_brief = is_purpose || self.cursor.sees("this/it");
        Some(())
    }

    /// "By the binomial theorem", "since squares are positive", and any note beside a link.
    pub fn reason(&mut self) -> Option<()> {
        let is_free = |token: &Token| token.class == Class::Word && !is_among(&token.key, WEIGHTY);
        if self.sentence.is_in_note {
            return self.cursor.take(|token| is_free(token) || is_among(&token.key, "for")).map(drop);
        }
        let is_causal = matches!(&self.cursor.tokens[self.cursor.at..], [word, subject, rest @ ..]
    if word.key == "as" && subject.class == Class::Math && (is_statement(&subject.text) || rest.first().is_some_and(|verb| verb.key == "is")));
        if self.cursor.eat("since/because") || is_causal && self.cursor.eat("as") {
            if self.sentence.mood != Mood::Aim || self.sentence.is_filled {
                self.set(Mood::Assert);
            }
            self.sentence.support = Some(if self.sentence.has_asserted { Support::After } else { Support::Before });
            return Some(());
        }
        let clause: Vec<_> = self.rest_of_sentence().take_while(|token| token.class != Class::Mark).collect();
        let is_harmless = |at: usize| {
            let is_mild = |next: &&Token| clause[at].class == Class::Word && is_among(&next.key, "negative equal");
            is_free(clause[at]) || clause.get(at + 1).is_some_and(is_mild)
        };
        let is_clause = self.before().is_some_and(|token| is_among(&token.key, "since because and"));
        if self.sentence.support.is_some() && is_clause && !clause.is_empty() && (0..clause.len()).all(is_harmless) {
            self.cursor.at += clause.len();
            return Some(());
        }
        self.cursor.need(OPERATIONS)?;
        let ends = "the/both/each left/right/lefthand/righthand/lhs/rhs/side/sides | induction/strong/complete/contradiction/contraposition/contrapositive | ?two/three/four/five cases";
        let is_inside = |token: &Token| {
            is_free(token)
                && !is_among(&token.key, BOUNDARIES)
                && !CONSEQUENCES.split('/').any(|word| word == token.key)
        };
        while !self.cursor.sees(ends) && !self.cursor.sees("is/are") && self.cursor.take(is_inside).is_some() {
            let is_law = is_among(&self.before()?.key, "rule law property formula identity recurrence");
            if is_law
                && !self.cursor.sees("for all/every/each/any/some")
                && self.cursor.tokens.get(self.cursor.at + 1).is_some_and(is_free)
            {
                self.cursor.eat("for");
            }
        }

        Some(())
    }

    /// A term of which nothing is said. It may be what a chain starts from.
    pub fn mention(&mut self) -> Option<()> {
        let before =
            self.cursor.tokens[..self.cursor.at].iter().rev().find(|token| !is_among(&token.key, "a an the :"));
        let text = term(&mut self.cursor)?;
        let next = self.cursor.tokens[self.cursor.at..].iter().find(|token| token.class == Class::Math);
        let starts_chain = next.is_some_and(|next| goes_on(&next.text)) && !self.sentence.is_in_note;
        let is_operand = before.is_some_and(|token| is_among(&token.key, BEFORE_TERM));
        let is_idle = self.sentence.is_in_note || self.sentence.mood == Mood::Aim || normal(text) == ["..."];
        ((is_idle || is_operand || starts_chain) && !self.cursor.sees("is/are/be/has/divides/equals")).then_some(())?;
        let is_added = before.is_some_and(|token| {
            is_among(&token.key, "add adding subtract subtracting by out factor factoring off for")
        });
        if !is_idle && !is_added {
            (self.end, self.subject) = (Some(text.clone()), Some(text.clone()));
        }
        Some(())
    }

    pub fn signpost(&mut self) -> Option<()> {
        let (mood, is_at_start) = (self.sentence.mood, self.is_at_start());
        if self.cursor.eat(RESTATEMENTS) {
            self.sentence.restates = true;
            if is_at_start
                && mood == Mood::Assert
                && matches!(self.previous, Mood::Aim | Mood::Define)
                && !self.sentence.has_asserted
            {
                self.set(self.previous);
            } else if matches!(mood, Mood::Suppose(_)) && self.sentence.is_filled {
                self.set(Mood::Assert);
            }
        } else if self.cursor.eat(CLAIMS) {
            self.sentence.names_claim = true;
        } else if self.cursor.eat(CONSEQUENCES) {
            let word = &self.before()?.key;
            if is_among(word, "so hence thus therefore") {
                self.end_contradiction();
            }
            let ends_aim = word == "so" || self.sentence.is_brief;
            if mood != Mood::Aim && (self.sentence.is_filled || mood == Mood::Assert) || mood == Mood::Aim && ends_aim {
                self.set(Mood::Assert);
            }
        } else if !self.cursor.sees("where the/we") && self.cursor.eat("such that | where/whether/either") {
            matches!(mood, Mood::Suppose(_) | Mood::Aim).then_some(())?;
        } else if mood == Mood::Aim && self.cursor.eat(OF_AIMS) || self.cursor.eat(ASIDES) {
        } else if self.cursor.sees("first/second/third/last/other case") {
            // Which case that is, and whether what follows is its condition, is not said.
            return None;
        } else if self.cursor.eat("for") {
            let is_operand = self.cursor.tokens[..self.cursor.at - 1]
                .last()
                .is_some_and(|word| is_among(&word.key, "expression formula solve solving"));
            (is_operand || self.cursor.sees("the/this/our/which")).then_some(())?;
        } else {
            self.cursor.need(SIGNPOSTS)?;
        }
        Some(())
    }
}
