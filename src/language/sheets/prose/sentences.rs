//! The grammar of proofs. Each phrase sets the mood of its sentence, moves to another part of the proof, or brings
//! formulas, which the mood then makes assertions, suppositions or aims.

use super::claim::Claim;
use super::display::{END_OF_NOTE, NOTE};
use super::draft::{Draft, Opening, Stage};
use super::formula::{Point, chain, goes_on, is_among, is_statement, normal};
use super::phrases::{self, Facts, Range, term};
use super::vocabulary::*;
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::language::sheets::words::{Class, Cursor, Token};
use crate::logic::Diagnostic;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Mood {
    #[default]
    Assert,
    Suppose(Opening),
    Aim,
    /// After "let P(n) be".
    Define,
    Symmetry,
}

/// Where a reason stands to what it supports.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Support {
    Before,
    After,
}

#[derive(Default)]
pub(super) struct Sentence {
    pub mood: Mood,
    /// Whether a comma ends the mood, as in "If n is odd, ..." and "To show this, ...".
    pub is_brief: bool,
    /// Whether the mood has had a formula yet.
    pub is_filled: bool,
    pub has_asserted: bool,
    pub names_claim: bool,
    /// After "that is".
    pub restates: bool,
    pub support: Option<Support>,
    /// From "there is an integer k such that".
    pub range: Option<Range>,
    /// The last formula that was only an aim.
    pub aim: Option<Traced>,
    /// Whether it speaks of every value of the induction's variable.
    pub sums_up: bool,
    /// After "there are two cases".
    lists_cases: bool,
    /// After "we show it for k + 1:", where a long chain is the working and not the aim.
    pub may_work: bool,
    pub contradicts: bool,
    pub is_in_note: bool,
}

pub(super) struct Reader<'a> {
    pub cursor: Cursor<'a>,
    pub claim: &'a Claim,
    pub draft: Draft,
    pub sentence: Sentence,
    previous: Mood,
    has_left_side: bool,
    /// Whether the next supposition is to be contradicted.
    pub is_contrary: bool,
    /// The side that a chain would go on from.
    pub end: Option<Traced>,
    /// What "which" would mean.
    pub subject: Option<Traced>,

    pub fault: Option<Diagnostic>,
}

impl<'a> Reader<'a> {
    /// The proof as far as it was read, and why that is not to the end.
    pub fn read(tokens: &'a [Token], claim: &'a Claim, variable: Option<String>) -> (Draft, Option<Diagnostic>) {
        let mut reader = Self {
            cursor: Cursor::new(tokens),
            claim,
            draft: Draft { variable, ..Draft::default() },
            sentence: Sentence::default(),
            previous: Mood::Assert,
            has_left_side: false,
            is_contrary: false,
            end: None,
            subject: None,

            fault: None,
        };
        let rules = [
            Self::mark,
            Self::heading,
            Self::method,
            Self::aim,
            Self::proposition,
            Self::ranged,
            Self::supposition,
            Self::statement,
            Self::relative,
            Self::reason,
            Self::mention,
            Self::signpost,
        ];
        while !reader.cursor.is_done() {
            let start = reader.cursor.at;
            let is_read = rules.iter().any(|rule| {
                reader.cursor.at = start;
                rule(&mut reader).is_some() || reader.fault.is_some()
            });
            if !is_read || reader.fault.is_some() || reader.cursor.is_spent() {
                return (reader.draft, Some(reader.fault.unwrap_or_else(|| reader.cursor.failure())));
            }
        }
        reader.end_contradiction();
        (reader.draft, None)
    }

    pub fn set(&mut self, mood: Mood) {
        let sentence = &mut self.sentence;
        (sentence.mood, sentence.is_brief, sentence.is_filled, sentence.support) = (mood, false, false, None);
    }

    fn before(&self) -> Option<&'a Token> {
        self.cursor.tokens[..self.cursor.at].last()
    }

    fn is_at_start(&self) -> bool {
        self.before().is_none_or(|token| token.class == Class::Mark && token.key != ",")
    }

    fn rest_of_sentence(&self) -> impl Iterator<Item = &'a Token> + use<'a> {
        self.cursor.tokens[self.cursor.at..].iter().take_while(|token| !is_among(&token.key, ". ;"))
    }

    fn mark(&mut self) -> Option<()> {
        let mark = &*self.cursor.take(|token| token.class == Class::Mark && token.key != "?" && token.key != "$")?.key;
        let Sentence { mood, is_brief, is_filled, .. } = self.sentence;
        match mark {
            NOTE | END_OF_NOTE => {
                self.sentence.is_in_note = mark == NOTE;
                self.sentence.support = (mark == NOTE).then_some(Support::After);
            }
            _ if self.sentence.is_in_note || mark == ";" && mood == Mood::Aim && self.sentence.lists_cases => {}
            "." | ";" | "!" => {
                self.end_contradiction();
                self.previous = std::mem::take(&mut self.sentence).mood;
            }
            "," | ":" if is_brief && (is_filled || mood == Mood::Aim) => self.set(Mood::Assert),
            ":" if mood == Mood::Aim && matches!(self.draft.stage, Stage::Base(_)) => self.set(Mood::Assert),
            ":" if mood == Mood::Aim => {
                let verb = self.cursor.tokens[..self.cursor.at - 1].last()?;
                self.sentence.may_work =
                    !is_among(&verb.key, "show prove that following i.e. is claim goal namely cases");
            }
            ":" if matches!(mood, Mood::Suppose(_)) && is_filled => self.set(Mood::Assert),
            "," | ")" | ":" => self.sentence.support = None,
            _ => {}
        }
        Some(())
    }

    /// "Base case", "Inductive step", "Case 2", and the numbers of a list.
    fn heading(&mut self) -> Option<()> {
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
            self.cursor.eat("( ih )");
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
            let is_case = |block: &super::draft::Block| matches!(block.opening, Opening::Case | Opening::If);
            part.close(part.open.iter().rposition(is_case).unwrap_or(0));
        } else if self.cursor.eat(NAMED_RESULTS) {
            self.cursor.take(|token| token.class == Class::Math && token.text.parse::<f32>().is_ok())?;
        } else {
            self.cursor.take(|token| is_at_start && token.class == Class::Math && token.text.parse::<u8>().is_ok())?;
            self.cursor.need("./)")?;
        }
        Some(())
    }

    fn method(&mut self) -> Option<()> {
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

    fn aim(&mut self) -> Option<()> {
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

    /// The argument of `P(k + 1)`.
    fn instance(&self, text: &Traced) -> Option<Traced> {
        let rest = text.strip_prefix(|c: char| {
            c.is_ascii_uppercase() && !"FLH".contains(c) && !self.claim.conclusion.contains(c)
        })?;
        let point = Point::read(rest).filter(|_| rest.trim_start().starts_with(['(', '_', '\\']))?;
        Some(Traced::saying(&point.written(), text.origin().unwrap_or_default()))
    }

    /// "Let P(n) be the statement", and each later `P(k)`.
    fn proposition(&mut self) -> Option<()> {
        let is_let = self.cursor.eat("let/define/write | denote by");
        let text = self.cursor.math()?;
        let argument = self.instance(text)?;
        let says = "?, ?which be/is/denote/denotes/represent/as/for ?the statement/proposition/claim/assertion/predicate/equation/\
            inequality/identity/formula/property ?that ?,/: | ?, ?which says/states/claims/asserts/reads ?that | to be ?the ?statement";
        let is_said = self.cursor.eat(says);
        let is_first = self.draft.stage == Stage::Start && Point::read(&argument)?.letter == self.draft.variable;
        if is_first && (is_said || self.cursor.eat(":") || is_let && self.cursor.eat("be ?,/:")) {
            self.set(Mood::Define);
            return Some(());
        }

        self.sentence.names_claim = true;
        let is_next = Point::read(&argument)?.offset > self.draft.assumed.unwrap_or(0);
        // "P(1), ..., P(k)" is every case up to the last.
        if matches!(self.sentence.mood, Mood::Suppose(_))
            && Point::read(&argument)?.letter.is_none()
            && self.cursor.eat(", ?and | and | through | up to")
        {
            self.cursor.attempt(|cursor| cursor.take(|token| normal(&token.text) == ["..."]));
            self.draft.is_strong = true;
            return Some(());
        }
        self.cursor.eat("is/are ?also true | holds/hold");
        let mut range = self.trailing().unwrap_or_default();

        range.is_upward |= self.cursor.eat("up to | through");
        if range.quantifier != phrases::Quantifier::All && !range.items.iter().any(|item| self.place(item).is_some()) {
            let item = traced![self.draft.variable.clone()?, " = ", argument];
            self.place(&item)?;
            range.items.insert(0, item);
        }
        let is_quoted = is_said || self.before()?.class == Class::Math && self.cursor.sees(":");
        self.settle(&range)?;
        if is_quoted && is_next && self.draft.stage == Stage::Step {
            self.set(Mood::Aim);
        }
        Some(())
    }

    /// The range after a fact.
    fn trailing(&mut self) -> Option<Range> {
        self.cursor.attempt(|cursor| {
            let is_apart = cursor.eat(",/(");
            cursor.eat("holds | is true");
            let is_some = cursor.eat("where/with");
            (is_some || cursor.eat("for") || !is_apart && cursor.eat("when/whenever/if/at")).then_some(())?;
            let mut range = phrases::range(cursor)?;
            if is_some {
                range.quantifier = phrases::Quantifier::Some;
            }
            Some(range)
        })
    }

    /// A range that follows no fact: "For n = 1", "it holds for all m < n", "there is an integer k such that".
    fn ranged(&mut self) -> Option<()> {
        if self.cursor.eat("there is/are/exist/exists | we can find/choose/pick") {
            let mut range = phrases::range(&mut self.cursor)?;
            self.cursor.eat("?, such/so that | with/satisfying/s.t./:/, | for which");
            range.quantifier = phrases::Quantifier::Some;
            self.sentence.range = Some(range);
            return Some(());
        }
        if self.cursor.eat("for all smaller/lesser/previous/earlier ?positive/natural values/integers/numbers/cases") {
            let variable = self.draft.variable.clone()?;
            self.cursor.attempt(|cursor| cursor.need("of").and_then(|()| term(cursor)));
            self.draft.is_strong = true;
            self.assume(&Point::at(&variable, -1));
            return Some(());
        }
        let is_for = self.cursor.eat("for");
        let is_led = is_for || self.cursor.eat("when/at/if");
        let range = phrases::range(&mut self.cursor)?;
        let is_place = range.items.first().is_some_and(|item| {
            self.place(item).is_some() && (is_statement(item) || is_led && (is_for || self.sentence.names_claim))
        });
        (is_for || is_place).then_some(())?;
        self.settle(&range)
    }

    fn supposition(&mut self) -> Option<()> {
        let mood = self.sentence.mood;
        if self.cursor.eat("otherwise | if not") {
            let part = self.draft.part();
            let condition = traced!["not (", part.open.last()?.condition, ")"];
            part.close(part.open.len() - 1);
            return part.suppose(Opening::If, condition);
        }
        let opening = if self.cursor.eat("assume/assuming/suppose/supposing") {
            Opening::Suppose
        } else if self.cursor.eat("if/when | in the case ?that/where/when") {
            // "Suppose that if A then B" supposes neither.
            (!matches!(mood, Mood::Suppose(Opening::Suppose) | Mood::Define) || self.sentence.is_filled)
                .then_some(())?;
            // "A if B" has already asserted too much.
            self.before()
                .and_then(|_| self.cursor.tokens[..self.cursor.at - 1].last())
                .is_none_or(|token| token.class != Class::Math)
                .then_some(())?;
            if self
                .cursor
                .sees("we add/subtract/multiply/divide/expand/factor/substitute/simplify/square/rearrange/use/apply")
            {
                return Some(());
            }
            Opening::If
        } else {
            self.cursor
                .need("let/letting/fix/take/taking/choose/choosing/pick/set/setting/put/write/writing/define")?;
            (!self.cursor.sees("us")).then_some(())?;
            Opening::Let
        };
        match mood {
            Mood::Aim if opening != Opening::Suppose && !self.sentence.is_brief && !self.sentence.lists_cases => {}
            Mood::Symmetry | Mood::Suppose(Opening::Case) => {}
            _ if self
                .cursor
                .eat("not/otherwise | ?that the claim/statement/result/proposition/conclusion is false") =>
            {
                self.is_contrary = false;
                self.sentence.restates = true;
                self.draft.part().suppose(Opening::Contrary, traced!["not (", self.claim.conclusion, ")"])?;
            }
            _ => {
                self.set(Mood::Suppose(opening));
                self.sentence.names_claim = false;
                self.sentence.is_brief =
                    opening == Opening::If && !self.rest_of_sentence().any(|token| token.key == "then");
            }
        }
        Some(())
    }

    fn statement(&mut self) -> Option<()> {
        let has_sum = self.claim.starts_with_sum() && matches!(self.draft.stage, Stage::Base(_));
        let is_short = self.cursor.sees("?the rhs");
        let side = self.cursor.attempt(|cursor| phrases::side(cursor, has_sum));
        if side.is_some() && matches!(self.sentence.mood, Mood::Suppose(_)) && self.sentence.is_filled {
            self.set(Mood::Assert);
        }
        // Unless the claim's left side has come first, "the right side" in a step is that of the last formula.
        let is_last = self.draft.stage == Stage::Step && self.end.is_some() && !self.has_left_side && !is_short;
        let mut side = side;
        for fact in side.iter_mut().flat_map(|side| &mut side.facts) {
            self.has_left_side |= self.draft.stage == Stage::Step && fact.starts_with("LHS");
            if is_last && fact.starts_with("RHS") {
                *fact = fact.slice("RHS".len()..fact.len());
            }
        }
        let mut facts = side.or_else(|| phrases::facts(&mut self.cursor))?;
        // A bare "A implies B" does not assert A.
        let is_bare =
            self.sentence.mood == Mood::Assert && self.sentence.support.is_none() && !self.sentence.has_asserted;
        if let [fact] = &mut facts.facts[..]
            && is_bare
            && self.draft.stage == Stage::Start
            && !self.claim.gives(fact)
            && let Some(then) =
                self.cursor.attempt(|cursor| cursor.need("implies ?that").and_then(|()| phrases::facts(cursor)))
        {
            facts.facts = then.facts.iter().map(|then| traced![fact, " implies ", then]).collect();
        }
        let range = self.trailing().or(self.sentence.range.take()).unwrap_or_default();
        self.state(facts, range)
    }

    /// "Which is divisible by 3", "and this equals 2k", "a multiple of 7", "which is true".
    fn relative(&mut self) -> Option<()> {
        if self.sentence.aim.is_some()
            && self.cursor.eat("which/this is ?clearly/obviously/certainly/indeed true | which ?clearly holds")
        {
            let fact = self.sentence.aim.take()?;
            self.set(Mood::Assert);
            return self.state(Facts { facts: vec![fact], subject: None }, Range::default());
        }
        let subject = self.subject.clone()?;
        let is_apposed = is_among(&self.before()?.key, ", and thus hence therefore")
            && self
                .cursor
                .sees("a/an multiple/even/odd/perfect/integer | ?not odd/even/divisible/positive/nonnegative");
        let facts = if is_apposed {
            let is = Token::new(Class::Word, traced!["is"]);
            let rest: Vec<_> = [is].into_iter().chain(self.rest_of_sentence().cloned()).collect();
            let mut cursor = Cursor::new(&rest);
            let facts = phrases::predicate(&mut cursor, &subject)?;
            self.cursor.at += cursor.at - 1;
            facts
        } else {
            self.cursor.need("which/this/it/so/and | the/this ?last expression/number/quantity")?;
            self.cursor.eat("last ?expression | expression | in turn");
            let names_claim = |token: &Token| self.instance(&token.text).is_some();
            let clause = self.rest_of_sentence().take_while(|token| token.class != Class::Mark);
            // "Which is P(k + 1)" and "this is a = b" do not go on with the chain.
            clause
                .take(4)
                .find(|token| token.class == Class::Math)
                .is_none_or(|token| !names_claim(token) && !is_statement(&token.text))
                .then_some(())?;
            phrases::predicate(&mut self.cursor, &subject)?
        };
        let range = self.trailing().unwrap_or_default();
        self.state(Facts { facts, subject: Some(subject) }, range)
    }

    /// "By the binomial theorem", "since squares are positive", and any note beside a link.
    fn reason(&mut self) -> Option<()> {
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
    fn mention(&mut self) -> Option<()> {
        let before =
            self.cursor.tokens[..self.cursor.at].iter().rev().find(|token| !is_among(&token.key, "a an the :"));
        let text = term(&mut self.cursor)?;
        let next = self.cursor.tokens[self.cursor.at..].iter().find(|token| token.class == Class::Math);
        let starts_chain = next.is_some_and(|next| goes_on(&next.text)) && !self.sentence.is_in_note;
        let is_operand = before.is_some_and(|token| is_among(&token.key, BEFORE_TERM));
        let is_idle = self.sentence.is_in_note
            || self.sentence.mood == Mood::Aim
            || chain(text)[0].contains("dots") && text.len() < 8;
        ((is_idle || is_operand || starts_chain) && !self.cursor.sees("is/are/be/has/divides/equals")).then_some(())?;
        let is_added = before.is_some_and(|token| {
            is_among(&token.key, "add adding subtract subtracting by out factor factoring off for")
        });
        if !is_idle && !is_added {
            (self.end, self.subject) = (Some(text.clone()), Some(text.clone()));
        }
        Some(())
    }

    fn signpost(&mut self) -> Option<()> {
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
        } else if self.cursor.eat("such that | where/whether/either") {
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
