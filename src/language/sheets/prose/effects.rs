//! What the formulas of a sentence add to the proof.

use itertools::Itertools;

use super::draft::{Line, Opening, Stage};
use super::formula::*;
use super::phrases::{Facts, Quantifier, Range};
use super::sentences::{Mood, Reader, Support};
use crate::language::sheets::Traced;
use crate::language::sheets::traced::traced;
use crate::logic::Diagnostic;

fn conjunction(facts: &[Traced]) -> Traced {
    listing(facts, "and")
}

/// The letter and the value in `m = 2k + 1`.
pub fn definition(fact: &Traced) -> Option<(Traced, Traced)> {
    let [name, sign, value] = chain(fact).try_into().ok()?;
    (is_letter(&name) && &*sign == "=").then_some((name, value))
}

/// What `n = 3k + 1` says of n when k is new.
fn remainder(fact: &Traced, name: &str) -> Option<Traced> {
    let [left, sign, right] = chain(fact).try_into().ok()?;
    let (modulus, rest) = match normal(&right)[..] {
        [modulus, letter] if letter == name => (modulus, "0".to_owned()),
        [modulus, letter, "+", rest] if letter == name => (modulus, rest.to_owned()),
        [modulus, letter, "-", rest] if letter == name => (modulus, format!("-{rest}")),
        _ => return None,
    };
    let said = match (modulus.parse::<u32>().ok()?, rest.parse::<i32>().ok()?) {
        (2, rest) => if rest % 2 == 0 { " is even" } else { " is odd" }.to_owned(),
        (modulus, rest) => format!(" = {rest} (mod {modulus})"),
    };
    (&*sign == "=").then(|| traced![left, Traced::saying(&said, right.origin().unwrap_or_default())])
}

impl Reader<'_> {
    pub fn refuse(&mut self, text: &Traced, message: &str) -> Option<()> {
        self.fault = Some(Diagnostic::new(message).label(text.origin().unwrap_or_default(), "reading stops here"));
        None
    }

    fn is_new(&mut self, letter: &str) -> bool {
        let is_known = self.claim.letters.iter().chain(&self.draft.letter).any(|known| known == letter);
        !is_known && !self.draft.part().names(letter)
    }

    pub fn new_letters(&mut self, text: &str) -> Vec<String> {
        letters(text).into_iter().filter(|letter| self.is_new(letter)).collect()
    }

    pub fn state(&mut self, Facts { mut facts, subject }: Facts, mut range: Range) -> Option<()> {
        let mood = self.sentence.mood;
        let is_aside = self.sentence.support.is_some();
        if mood == Mood::Aim && !is_aside {
            let is_worked =
                self.sentence.may_work && facts.first().is_some_and(|fact| goes_on(fact) || chain(fact).len() > 3);
            let worked = self.sentence.aim.take().filter(|_| facts.first().is_some_and(|fact| goes_on(fact)));
            self.sentence.is_filled = true;
            if !is_worked {
                (self.sentence.aim, self.end, self.subject) = (facts.pop(), None, None);
                return Some(());
            }
            self.set(Mood::Assert);
            facts.splice(..0, worked);
            return self.state(Facts { facts, subject }, range);
        }
        let variable = self.draft.variable.clone();
        let is_general = variable.as_ref().is_some_and(|variable| {
            let is_closing = range.quantifier != Quantifier::Some
                && range.names().contains(variable)
                && self.place(&range.items[0]).is_none_or(|_| !is_statement(&range.items[0]))
                || (self.sentence.sums_up || self.cursor.sees("?, by ?mathematical induction"))
                    && facts.iter().all(|fact| mentions(fact, variable));
            let is_stray = self.draft.stage == Stage::Step
                && self.draft.assumed.is_some()
                && self.draft.letter.as_ref() != Some(variable);
            let is_claim = |fact: &Traced| self.claim.reads(fact, variable, &Point::at(variable, 0));
            mood == Mood::Assert
                && !is_aside
                && (is_closing && is_stray || (is_stray || is_closing) && facts.iter().all(is_claim))
        });
        if mood == Mood::Define || is_general {
            let variable = variable?;
            facts.retain(|fact| !self.claim.reads(fact, &variable, &Point::at(&variable, 0)));
            self.draft.restated.extend(facts);
            return Some(());
        }
        if let Mood::Suppose(opening) = mood
            && !is_aside
        {
            self.hypothesis(opening, &mut facts, &mut range)?;
        }
        if range.items.first().is_some_and(|item| is_statement(item) && self.place(item).is_some()) {
            self.settle(&std::mem::take(&mut range))?;
        }
        let mut conditions = Vec::new();
        for condition in range.conditions() {
            match definition(&condition) {
                Some((name, _)) if self.is_new(&name) => self.name(&condition),
                _ if self.is_idle(&condition) => {}
                _ => conditions.push(condition),
            }
        }
        let mood = if is_aside { Mood::Assert } else { self.sentence.mood };
        let is_local = range.quantifier != Quantifier::Some && mood == Mood::Assert;
        let is_slight = is_aside && facts.iter().all(|fact| fact.ends_with("is integer"));
        if facts.is_empty() {
            facts = std::mem::take(&mut conditions);
        }
        let names = range.names().into_iter().unique().filter(|name| self.is_new(name)).collect_vec();
        for mut fact in facts {
            if is_local && !conditions.is_empty() {
                fact = traced![conjunction(&conditions), " implies ", fact];
            }
            if range.quantifier == Quantifier::All && !names.is_empty() {
                let kind = if range.conditions().iter().any(|said| said.ends_with("is integer")) {
                    "integer "
                } else {
                    "real "
                };
                fact = traced!["forall ", kind, names.join(", "), ": ", fact];
                (mood == Mood::Assert).then(|| self.add(Line::Have(fact)))?;
                continue;
            }
            let said = if is_local { &[][..] } else { &conditions[..] };
            match mood {
                Mood::Suppose(opening) => self.suppose(opening, fact, said)?,
                Mood::Symmetry => self.add(Line::Other(traced!["without loss of generality ", fact])),
                _ => self.assert(fact, said)?,
            }
        }
        // A pronoun looks past a note and past "since m is an integer". After any other reason it is ambiguous.
        if !self.sentence.is_in_note && (!is_slight || self.cursor.sees("?, which")) {
            self.subject = subject.filter(|_| self.sentence.support != Some(Support::After));
        }
        self.sentence.is_filled = true;
        Some(())
    }

    /// Whether a condition says no more than the statement does, or only that a whole variable is whole.
    fn is_idle(&self, condition: &Traced) -> bool {
        let is_whole =
            matches!(normal(condition)[..], [name, "is", "integer"] if is_letter(name) && !self.claim.is_real(name));
        is_whole || self.claim.gives(condition)
    }

    fn add(&mut self, line: Line) {
        let is_after = self.sentence.support == Some(Support::After);
        let lines = &mut self.draft.part().block().lines;
        let supports = is_after && matches!(lines.last(), Some(Line::Have(_)));
        lines.insert(lines.len() - usize::from(supports), line);
    }

    /// `let`, or `take` for what the claim says exists.
    fn name(&mut self, fact: &Traced) {
        let Some((name, _)) = definition(fact) else { return };
        let is_sought = self.claim.sought.contains(&name.to_string());
        let block = self.draft.part().block();
        block.names.push(name.to_string());
        match block.lines.last_mut() {
            Some(Line::Take(choices)) if is_sought => choices.append(&traced![", ", fact]),
            _ if is_sought => block.lines.push(Line::Take(fact.clone())),
            _ => block.lines.push(Line::Other(traced!["let ", fact])),
        }
    }

    pub fn suppose(&mut self, opening: Opening, fact: Traced, said: &[Traced]) -> Option<()> {
        let opening = if self.is_contrary && opening != Opening::Case { Opening::Contrary } else { opening };
        let new = self.new_letters(&fact);
        let variable = self.draft.variable.clone();
        // The first letter that an induction brings in is that of its step.
        let is_unset = variable.is_some() && self.draft.letter.is_none() && new.len() == 1 && letters(&fact).len() == 1;
        if is_unset && definition(&fact).is_none() {
            (self.draft.letter, self.draft.stage) = (new.first().cloned(), Stage::Step);
        }
        let letter = self.draft.letter.clone().or(variable);
        if self.is_idle(&fact) {
            return said.iter().try_for_each(|said| self.suppose(opening, said.clone(), &[]));
        } else if lower_bound(&fact).is_some_and(|(name, _)| Some(name) == letter)
            && self.draft.step.is_empty()
            && opening != Opening::Case
            && self.draft.bounds.len() < 4
        {
            self.draft.stage = Stage::Step;
            self.draft.bounds.push(fact);
            return Some(());
        } else if definition(&fact).is_some_and(|(name, _)| new == [name.to_string()]) {
            self.name(&fact);
            return Some(());
        }
        if opening != Opening::Let && !self.sentence.is_filled && !self.draft.part().supposes(&fact) {
            self.draft.part().end_alternative(opening, &fact);
        }
        let new = self.new_letters(&fact);
        let condition = match &new[..] {
            [] => Some(fact.clone()),
            [name]
                if opening != Opening::Let
                    && let Some(condition) = remainder(&fact, name) =>
            {
                Some(condition)
            }
            _ if matches!(opening, Opening::Let | Opening::Suppose) && self.claim.has_givens() => None,
            _ if opening == Opening::Let => None,
            _ => Some(traced![
                "exists integer ",
                new.join(", "),
                ": ",
                conjunction(&[std::slice::from_ref(&fact), said].concat())
            ]),
        };

        if let Some(condition) =
            condition.filter(|condition| !self.claim.gives(condition) && !self.draft.part().supposes(condition))
        {
            let is_further = self.sentence.is_filled;
            let part = self.draft.part();
            match part.open.last_mut().filter(|block| is_further && block.lines.is_empty()) {
                Some(block) => block.condition = traced!["(", block.condition, ") and (", condition, ")"],
                None => part.suppose(opening, condition)?,
            }
            self.is_contrary = false;
        }
        if new.is_empty() {
            self.end = None;
            return said.iter().try_for_each(|said| self.suppose(Opening::Let, said.clone(), &[]));
        }
        self.assert(fact, said)
    }

    /// Once a contradiction has been explained, the supposition that led to it ends. A case goes on until the next.
    pub fn end_contradiction(&mut self) {
        if !std::mem::take(&mut self.sentence.contradicts) {
            return;
        }
        let part = self.draft.part();
        if let Some(block) =
            part.open.last_mut().filter(|block| block.opening != Opening::Case && block.opening != Opening::If)
        {
            block.opening = Opening::Contrary;
            part.close(part.open.len() - 1);
        }
    }

    /// `said` is what the sentence says of the new letters in `fact`.
    fn assert(&mut self, mut fact: Traced, said: &[Traced]) -> Option<()> {
        let is_aside = self.sentence.support.is_some();
        if goes_on(&fact) {
            let Some(end) = self.end.clone() else {
                return self.refuse(&fact, "there is no formula for this to go on from");
            };
            let is_plain = self.new_letters(&fact).is_empty();
            if let Some(Line::Have(last)) = self.draft.part().block().lines.last_mut()
                && is_plain
                && chain(last).pop().is_some_and(|side| side.origin() == end.origin())
            {
                last.append(&traced![" ", fact]);
                (self.end, self.sentence.has_asserted) = (chain(&fact).pop(), true);
                return Some(());
            }
            fact = traced![end, " ", fact];
        }
        if !is_aside {
            (self.end, self.sentence.has_asserted) = (chain(&fact).pop(), true);
        }
        if let Some(variable) = self.draft.variable.clone().filter(|_| self.draft.stage == Stage::Step) {
            let new = self.new_letters(&fact);
            let own = mentions(&fact, &variable).then(|| variable.clone());
            self.draft.letter = self.draft.letter.take().or(own).or(new.first().cloned());
            let letter = self.draft.letter.clone().unwrap_or(variable.clone());
            if letter != variable && mentions(&fact, &variable) {
                return self.refuse(
                    &fact,
                    &format!("the step is about `{letter}`, so it is unclear what `{variable}` is here"),
                );
            }
            let top = self.draft.assumed;
            if self.sentence.restates
                && top == Some(0)
                && self.claim.resembles(&fact, &variable, &Point::at(&letter, -1))
            {
                self.draft.is_strong = true;
            }
            if top.is_some_and(|top| self.claim.reads(&fact, &variable, &Point::at(&letter, top))) {
                return Some(());
            }
        }
        // After its cases, the conclusion is what they have shown.
        let part = self.draft.part();
        if part.open.is_empty()
            && matches!(part.block().lines.last(), Some(Line::Block(_)))
            && normal(&fact) == normal(&self.claim.conclusion)
        {
            return Some(());
        }
        let new = self.new_letters(&fact);
        if definition(&fact).is_some_and(|(name, _)| new == [name.to_string()]) {
            self.name(&fact);
        } else if !new.is_empty() && is_statement(&fact) {
            self.obtain(&fact, &new, said);
        } else {
            let facts = [fact]
                .into_iter()
                .chain(said.iter().filter(|said| letters(said).iter().all(|name| !self.is_new(name))).cloned())
                .collect_vec();
            for fact in facts {
                if !self.is_idle(&fact) && !self.draft.part().supposes(&fact) {
                    self.add(Line::Have(fact));
                }
            }
        }
        Some(())
    }

    /// The first link with new letters says that they exist.
    fn obtain(&mut self, fact: &Traced, new: &[String], said: &[Traced]) {
        let pieces = chain(fact);
        let has_new = |side: &Traced| new.iter().any(|name| mentions(side, name));
        let at = (pieces.iter().position(has_new).unwrap_or(0).max(2)).min(pieces.len() - 1);
        if at > 2 {
            self.add(Line::Have(joined(&pieces[..at - 1])));
        }
        let link = joined(&pieces[at.saturating_sub(2)..=at]);
        let names = self.new_letters(&link);
        let is_about = |said: &&Traced| {
            letters(said).iter().all(|name| names.contains(name) || !new.contains(name))
                && names.iter().any(|name| mentions(said, name))
        };
        let property = conjunction(&[link].into_iter().chain(said.iter().filter(is_about).cloned()).collect_vec());
        self.add(Line::Other(traced!["obtain ", names.join(", "), ": ", property]));
        self.draft.part().block().names.extend(names);
        if at + 1 < pieces.len() {
            self.add(Line::Have(joined(&pieces[at..])));
        }
    }
}
