//! The grammar of proofs. Each phrase sets the mood of its sentence, moves to another part of the proof, or brings
//! formulas, which the mood then makes assertions, suppositions or aims.

use super::claim::Claim;
use super::display::{END_OF_NOTE, NOTE};
use super::draft::{Draft, Opening, Stage};
use super::formula::{Point, is_among, is_statement, normal};
use super::phrases::{self, Facts, Range, term};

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
    pub lists_cases: bool,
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
    pub previous: Mood,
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
                rule(&mut reader).is_some() && reader.cursor.at > start || reader.fault.is_some()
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

    pub fn before(&self) -> Option<&'a Token> {
        self.cursor.tokens[..self.cursor.at].last()
    }

    pub fn is_at_start(&self) -> bool {
        self.before().is_none_or(|token| token.class == Class::Mark && token.key != ",")
    }

    pub fn rest_of_sentence(&self) -> impl Iterator<Item = &'a Token> + use<'a> {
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
        (is_led || is_statement(&self.cursor.peek()?.text)).then_some(())?;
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
}
