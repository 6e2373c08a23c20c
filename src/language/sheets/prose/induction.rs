//! Where in an induction a sentence stands, and what it takes as the hypothesis.

use itertools::Itertools;

use super::draft::{Opening, Stage};
use super::effects::definition;
use super::formula::*;
use super::phrases::{Quantifier, Range};
use super::sentences::{Mood, Reader};
use crate::language::sheets::Traced;

impl Reader<'_> {
    /// The value of the induction's variable that `n = k + 1` or `k + 1` speaks of.
    pub fn place(&self, item: &Traced) -> Option<Traced> {
        let variable = self.draft.variable.as_ref()?;
        let value = match definition(item) {
            Some((name, value)) => (*name == **variable).then_some(value)?,
            None => item.clone(),
        };
        // Inside a step that keeps the variable's own letter, `n = 2` is a case.
        let is_case =
            self.draft.assumed.is_some() && self.draft.letter == self.draft.variable && self.draft.stage == Stage::Step;
        let letter = Point::read(&value)?.letter;
        let is_other = letter.as_ref().is_some_and(|letter| letter != variable && self.claim.letters.contains(letter));
        let is_case = is_case && letter.is_none() && matches!(self.sentence.mood, Mood::Suppose(_));
        (!is_other && !is_case).then_some(value)
    }

    /// The claim is assumed at `point`.
    pub fn assume(&mut self, point: &Point) {
        let draft = &mut self.draft;
        draft.is_strong |= draft.assumed.is_some_and(|offset| offset != point.offset);
        draft.assumed = draft.assumed.max(Some(point.offset));
        (draft.letter, draft.stage) = (point.letter.clone(), Stage::Step);
        // What follows spells the hypothesis out, unless it is a further supposition.
        if !self.cursor.sees("?, and") && !self.cursor.sees(",") {
            self.set(Mood::Assert);
        }
        self.sentence.is_filled = true;
    }

    /// Takes in a range that says where in an induction we are. Whatever else it says is supposed.
    pub fn settle(&mut self, range: &Range) -> Option<()> {
        let is_supposed = matches!(self.sentence.mood, Mood::Suppose(_));
        let is_hypothesis = is_supposed && self.sentence.names_claim && self.draft.step.is_empty();
        let places = range.items.iter().filter_map(|item| self.place(item)).collect_vec();
        let (numbers, points): (Vec<_>, Vec<_>) = places.into_iter().partition(|place| letters(place).is_empty());
        let mut points = points.iter().filter_map(|place| Point::read(place)).collect_vec();
        let top = range.items.iter().find_map(upper_bound).map(|(_, top)| top);
        if let Some(top) = top.or(points.last().cloned().filter(|_| range.is_upward))
            && self.draft.variable.is_some()
            && (is_hypothesis || self.draft.assumed.is_none() && self.draft.stage == Stage::Step)
        {
            self.draft.is_strong = true;
            self.assume(&top);
            return Some(());
        }
        if self.sentence.mood == Mood::Define {
            return Some(());
        } else if points.is_empty() && !numbers.is_empty() {
            let is_recalled =
                self.draft.stage == Stage::Step && !self.draft.step.is_empty() && self.sentence.names_claim;
            if !is_recalled || self.draft.bases.is_empty() {
                self.draft.enter_base(numbers);
            }
            if is_supposed {
                self.set(Mood::Assert);
            }
            return Some(());
        }
        let conditions =
            range.conditions().into_iter().filter(|condition| self.place(condition).is_none()).collect_vec();
        if points.is_empty() && self.draft.variable.is_some() {
            let is_letter =
                |name: &String| !self.claim.letters.contains(name) || Some(name) == self.draft.variable.as_ref();
            points.extend(range.names().into_iter().find(is_letter).map(|name| Point::at(&name, 0)));
        }
        // "The claim holds for all n >= 1" announces or sums up.
        let is_general = range.quantifier == Quantifier::All && !is_supposed && self.sentence.names_claim;
        self.sentence.sums_up |=
            range.quantifier == Quantifier::All && points.iter().any(|point| point.letter == self.draft.variable);
        if is_general
            || self.sentence.sums_up
                && !is_supposed
                && range.quantifier == Quantifier::All
                && self.draft.assumed.is_some()
            || self.sentence.mood == Mood::Aim && self.draft.stage != Stage::Step
        {
            return Some(());
        }
        if is_hypothesis && range.quantifier == Quantifier::All {
            self.draft.assumed = Some(0);
            return self.refuse(range.items.first()?, "this assumes the claim for every value");
        }
        for point in points {
            let is_own = point.letter == self.draft.variable;
            if is_hypothesis
                || is_supposed
                    && !is_own
                    && point.offset == 0
                    && range.items.iter().any(|item| definition(item).is_some())
            {
                self.assume(&point);
            } else if !is_own || point.offset != 0 {
                self.draft.letter = self.draft.letter.take().or(point.letter);
                self.draft.stage = Stage::Step;
            }
        }
        // A range that opens its sentence may be the alternative to an earlier case.
        self.sentence.is_filled |= is_supposed || self.sentence.mood == Mood::Aim;
        if self.sentence.mood == Mood::Aim || self.sentence.names_claim && !is_supposed {
            return Some(());
        }
        if is_supposed && self.draft.assumed.is_some() && !is_hypothesis && conditions.is_empty() {
            self.set(Mood::Assert);
        }
        conditions.into_iter().try_for_each(|condition| self.suppose(Opening::If, condition, &[]))
    }

    /// Where `facts` are the induction hypothesis, assumes the claim and turns to asserting them, so that a formula
    /// which is not the claim has to follow from it.
    pub fn hypothesis(&mut self, opening: Opening, facts: &mut Vec<Traced>, range: &mut Range) -> Option<()> {
        let (Some(variable), Some(fact)) = (self.draft.variable.clone(), facts.first().cloned()) else {
            return Some(());
        };
        // `k > 3` and `k is even` say what the letter is.
        let is_about_letter = matches!(normal(&fact)[..], [name, sign, ..] if is_letter(name) && sign != "∣" && (is_relation(sign) || sign == "is"));
        let bound = range.items.iter().find_map(upper_bound).filter(|_| range.quantifier != Quantifier::Some);
        let new = self.new_letters(&fact);
        let letter = (bound.as_ref().map(|(name, _)| name.clone()).or(self.draft.letter.clone()))
            .or(mentions(&fact, &variable).then(|| variable.clone()))
            .or(new.iter().find(|letter| *letter == "k").or(new.first()).cloned());
        let Some(letter) = letter.filter(|letter| mentions(&fact, letter)) else { return Some(()) };
        let offset = [0, -1, -2, 1]
            .into_iter()
            .find(|offset| self.claim.resembles(&fact, &variable, &Point::at(&letter, *offset)));
        let shared = |offset: &i64| self.claim.shares_side(&fact, &variable, &Point::at(&letter, *offset));
        let likely = offset.or([0, -1, 1].into_iter().find(shared));
        let is_signalled = self.draft.stage == Stage::Step
            || self.draft.stage != Stage::Start && (letter != variable || likely.is_some());
        let is_due = self.draft.assumed.is_none() && is_signalled && opening != Opening::Case;
        let is_repeated = self.draft.assumed.is_some() && self.sentence.restates;
        if offset.is_none() && ((is_about_letter || !is_due) && !is_repeated || self.claim.gives(&fact)) {
            return Some(());
        }
        if likely == Some(1) && self.draft.assumed.is_none() && !self.cursor.sees("and") {
            self.assume(&Point::at(&letter, 1));
            return self.refuse(&fact, "this assumes what the step has to show");
        }
        // Nothing shows that it is the hypothesis, so it is supposed beside it. A witness has to be found all the same.
        if likely.is_none() && bound.is_none() && !is_repeated && new.iter().all(|name| *name == letter) {
            self.assume(&Point::at(&letter, 0));
            self.set(Mood::Suppose(opening));
            return Some(());
        }
        self.sentence.names_claim = true;
        if let Some((name, top)) = bound {
            facts.retain(|fact| !self.claim.reads(fact, &variable, &Point::at(&name, 0)));
            *facts = facts.iter().map(|fact| substituted(fact, &name, &top)).collect();
            self.settle(&std::mem::take(range))?;
        } else if range.quantifier == Quantifier::All && range.names().contains(&letter) {
            return self.refuse(&fact, "this assumes the claim for every value");
        } else {
            if let Some(point) = range.items.iter().filter(|item| is_statement(item)).find_map(|item| self.place(item))
            {
                let point = Point::read(&point)?;
                *facts = facts.iter().map(|fact| substituted(fact, &variable, &point)).collect();
                self.settle(&std::mem::take(range))?;
            } else if !is_repeated {
                self.assume(&Point::at(&letter, likely.unwrap_or(0)));
            }
            let (own, others): (Vec<_>, Vec<_>) =
                range.conditions().into_iter().partition(|said| letters(said) == [letter.clone()]);
            own.into_iter().try_for_each(|said| self.suppose(Opening::Let, said, &[]))?;
            *range = Range {
                quantifier: Quantifier::Some,
                items: others.into_iter().filter(|said| is_statement(said)).collect(),
                ..Range::default()
            };
        }
        self.set(Mood::Assert);
        self.sentence.restates = true;
        Some(())
    }
}
