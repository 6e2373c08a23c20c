//! Tries each likely pattern against the terms that are written around an ellipsis.

use std::cmp::Reverse;
use std::mem::discriminant;
use std::ops::Range;

use itertools::Itertools;

use super::linear::Linear;
use super::pattern::Pattern;
use super::samples::{Samples, symbols};
use crate::algebra::{Number, Order, Rational};
use crate::logic::{Fold, Name, Term};

/// How many terms on each side of the dots may suggest a pattern.
pub(super) const REACH: usize = 3;

/// The greatest value that a moving part may have in a term that does not show it, as 3 in the `9` of `1 + 4 + 9`.
const SIMPLIFIED: i64 = 20;

/// Where a pattern comes from, the most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Clue {
    /// The n of `1 + 4 + ... + n^2`.
    LastTerm,
    /// The n of `n^2 + ... + 4 + 1`.
    FirstTerm,
    /// Parts that move as arithmetic progressions.
    Progression,
    /// The n or the 2n of `1 + ... + (2n - 1)^2`, where no written neighbour shows the step.
    UnseenStep,
    /// Some part of one term, where there is no third term to confirm it.
    Guess,
}

/// A way to fill in the dots.
pub(super) struct Reading {
    pub series: Term,
    /// The written terms that it takes in.
    pub covers: Range<usize>,
    clue: Clue,
    intricacy: usize,
    /// The number of terms left out, and the two at each end of the gap, at a sample point.
    filling: Vec<Option<Number>>,
}

/// Why a pattern failed. The numbers are places among the written terms.
pub(super) enum Miss {
    /// The steps from one side pass over this term.
    Skips(usize),
    /// This term should be that one.
    Strays(usize, Term),
}

pub(super) enum Fit {
    One(Reading),
    Two([Term; 2]),
    None(Option<Miss>),
}

/// The written terms around one ellipsis.
pub(super) struct Run<'r> {
    pub fold: Fold,
    pub index: &'r Name,
    pub terms: &'r [Term],
    /// How many stand before the dots; there is at least one on each side.
    pub before: usize,
    /// Whether the last terms may open another run.
    pub continues: bool,
    /// The first release knew only equal steps between numerals, and let a symbolic term overrule them.
    pub is_current: bool,
}

/// A run seen from one end: patterns come from the near side, whose first term has place 0, and must reach the far one.
/// Both list places among the written terms, from the dots outwards.
struct View {
    near: Vec<usize>,
    far: Vec<usize>,
}

struct Search<'r, 's, 't> {
    run: &'r Run<'r>,
    samples: &'s mut Samples<'t>,
    readings: Vec<Reading>,
    /// Each with the weight of what did fit.
    misses: Vec<(usize, Miss)>,
}

fn is_subtracted(term: &Term) -> bool {
    matches!(term, Term::Neg(_))
}

fn size(term: &Term) -> &Term {
    if let Term::Neg(inner) = term { inner } else { term }
}

/// `term` without a factor such as `(-1)^n`.
fn without_sign(term: &Term) -> Term {
    match term {
        Term::Pow(base, _) if **base == Term::from(-1) => 1.into(),
        Term::Mul(factors) => Term::mul_all(factors.iter().map(without_sign)),
        Term::Div(numerator, denominator) => Term::Div(without_sign(numerator).into(), denominator.clone()),
        _ => term.clone(),
    }
}

fn parts(term: &Term) -> Vec<&Term> {
    let mut parts = Vec::new();
    term.walk(&mut |part| parts.push(part));
    parts.into_iter().unique().collect()
}

impl Run<'_> {
    pub fn fit(&self, samples: &mut Samples) -> Fit {
        let (head, tail) = ((0..self.before).rev().collect_vec(), (self.before..self.terms.len()).collect_vec());
        let views = [View { near: tail.clone(), far: head.clone() }, View { near: head, far: tail }];
        let mut search = Search { run: self, samples, readings: Vec::new(), misses: Vec::new() };
        let nearby = &self.terms[self.before.saturating_sub(REACH)..self.terms.len().min(self.before + REACH)];
        let signs: &[bool] = if nearby.iter().map(is_subtracted).all_equal() { &[false] } else { &[false, true] };
        for (view, &alternates) in views.iter().cartesian_product(signs) {
            search.by_symbol(view, alternates);
        }
        // Two opening terms always make a progression, so only then is a second reading likely.
        if self.terms.len() <= 3 || search.readings.iter().all(|reading| reading.covers.len() < self.terms.len()) {
            for (view, &alternates) in views.iter().cartesian_product(signs) {
                search.by_progression(view, alternates);
                if self.is_current && self.terms.len() > 2 {
                    search.by_powers(view, alternates);
                }
            }
        }
        search.conclude()
    }
}

impl Search<'_, '_, '_> {
    fn term(&self, place: usize, alternates: bool) -> Term {
        let term = &self.run.terms[place];
        if alternates { without_sign(size(term)) } else { term.clone() }
    }

    /// Lets a symbol of one term count, if the other side does not have it.
    fn by_symbol(&mut self, view: &View, alternates: bool) {
        let clue = if view.near[0] > view.far[0] { Clue::LastTerm } else { Clue::FirstTerm };
        let fixed = symbols(&self.run.terms[view.far[0]]);
        for (place, &written) in view.near.iter().enumerate().take(REACH) {
            let term = self.term(written, alternates);
            for symbol in symbols(&term).iter().filter(|symbol| !fixed.contains(symbol)) {
                // Counting with the `n - 1` of `x^(n - 1)` gives the same run, and a simpler term.
                for part in parts(&term) {
                    let is_shifted = Linear::from(part).minus(&Linear::part(symbol)).as_constant().is_some();
                    if is_shifted && (part == symbol || !symbols(&term.swap(part, &0.into())).contains(symbol)) {
                        self.try_pattern(view, Pattern::moving(&term, part, part.into(), 1), place, alternates, clue);
                    }
                }
            }
        }
    }

    fn by_progression(&mut self, view: &View, alternates: bool) {
        let is_confirmed = self.run.terms.len() > 2;
        for (place, &written) in view.near.iter().enumerate().take(REACH) {
            let term = self.term(written, alternates);
            let next = view.near.get(place + 1).and_then(|&next| Pattern::through(&term, &self.term(next, alternates)));
            let far = view.far.iter().take(2).filter_map(|&far| Pattern::reaching(&term, &self.term(far, alternates)));
            for pattern in next.into_iter().chain(far).collect_vec() {
                self.try_pattern(view, pattern, place, alternates, Clue::Progression);
            }
        }
        // A term such as `2^10` may be the only one that is not simplified.
        let term = self.term(view.near[0], alternates);
        let (clue, longest) = if is_confirmed { (Clue::Progression, 3) } else { (Clue::Guess, 1) };
        // The whole of `99*101` does not count up from `1*3`, but `10^6` does from 1.
        let is_plain = |&place: &usize| Linear::from(&self.run.terms[place]).is_plain();
        let may_count = !is_subtracted(&term) && view.far.iter().all(is_plain);
        let parts = parts(&term).into_iter().skip(usize::from(!may_count));
        for (part, step) in parts.cartesian_product(1..=longest) {
            let pattern = Pattern::moving(&term, part, self.samples.linear(part), step);
            let is_multiple = matches!(part, Term::Add(_) | Term::Mul(_)) && Linear::from(part).is_plain();
            let is_likely = self.run.is_current && clue == Clue::Guess && is_multiple;
            self.try_pattern(view, pattern, 0, alternates, if is_likely { Clue::UnseenStep } else { clue });
        }
    }

    /// Reads a number in the term as a power, of which the exponent or the base may move.
    fn by_powers(&mut self, view: &View, alternates: bool) {
        let term = self.term(view.near[0], alternates);
        let sizes = self.run.terms.iter().map(|term| size(term).as_rational()).collect_vec();
        let written = sizes.iter().tuple_windows().enumerate().filter(|(place, _)| place + 1 != self.run.before);
        let written = written.filter_map(|(_, (a, b))| Some(b.as_ref()? / a.as_ref().filter(|a| !a.is_zero())?));
        let ratios = written.take(2 * REACH).chain((2..=10).map(Rational::from)).filter(|r| !r.is_zero()).unique();
        let ratios = ratios.collect_vec();
        for part in parts(&term) {
            let Some(value) = part.as_rational().filter(|value| value.sign().is_gt()) else { continue };
            for pattern in Pattern::of_powers(&term, part, &value, &ratios) {
                self.try_pattern(view, pattern, 0, alternates, Clue::Progression);
            }
        }
    }

    /// Finds the places at which a pattern, taken from the near term at `place`, gives the first far term.
    fn try_pattern(&mut self, view: &View, pattern: Pattern, place: usize, alternates: bool, clue: Clue) {
        let terms = self.run.terms;
        let sizes = pattern.starting_at(place as i64);
        let added_at = alternates.then(|| place as i64 + i64::from(is_subtracted(&terms[view.near[place]])));
        let mut pattern = sizes.clone();
        pattern.added_at = added_at;
        let near = self.matching(&pattern, &view.near, 0.into(), 1);
        if near <= place {
            return;
        }
        let target = self.term(view.far[0], alternates);
        // In `n + ... + 100` nothing says whether n lies above or below.
        let is_unsure = clue == Clue::FirstTerm && terms.len() == 2;
        let greatest = if is_unsure { 2 } else { SIMPLIFIED };
        let mut values = (0..=greatest).map(Linear::from).collect_vec();
        let written = parts(&target).into_iter().map(|part| self.samples.linear(part));
        values.extend(written.filter(|value| !is_unsure || value.as_constant().is_none()));
        let slots = sizes.slots.iter().cartesian_product(&values);
        let places = slots.map(|(slot, value)| value.minus(&slot.value).times(&slot.step.inverse()));
        let is_behind = |far: &Linear| {
            let is_behind = far.parts.iter().any(|(_, c)| c.sign().is_lt()) || far.constant < Rational::from(-2);
            far.as_constant().map_or(is_behind, |far| far.sign().is_lt())
        };
        let mut places = places.unique_by(Linear::to_term).filter(is_behind).collect_vec();
        // `fib(1)` has the value of `fib(2)`, but shows its own place.
        let is_shown = |far: &Linear| far.is_whole() && sizes.at(far) == target;
        if self.run.is_current && target.as_rational().is_none() && places.iter().any(is_shown) {
            places.retain(is_shown);
        }
        for far in places {
            if !self.samples.agree(&sizes.at(&far), &target) {
                continue;
            }
            if far.is_whole() {
                self.try_reading(view, &pattern, near, &far, clue);
            } else if near > 1 && near == view.near.len() {
                self.misses.push((near + 2, Miss::Skips(view.far[0])));
            }
        }
    }

    /// How many of the `written` terms the pattern gives, from `place` on.
    fn matching(&mut self, pattern: &Pattern, written: &[usize], place: Linear, direction: i64) -> usize {
        let places = (0..).map(|steps| place.plus(&(steps * direction).into()));
        let pairs = written.iter().zip(places);
        pairs.take_while(|(written, place)| self.samples.agree(&pattern.at(place), &self.run.terms[**written])).count()
    }

    fn try_reading(&mut self, view: &View, pattern: &Pattern, near: usize, gap: &Linear, clue: Clue) {
        let Run { fold, index, terms, before, continues, is_current } = *self.run;
        let far = self.matching(pattern, &view.far, gap.clone(), -1);
        if far == 0 {
            return self.misses.push((near + 1, Miss::Strays(view.far[0], -terms[view.far[0]].clone())));
        }
        let (first, last) = (gap.minus(&(far as i64 - 1).into()), Linear::from(near as i64 - 1));
        let ends = [(&view.near, near, last.plus(&1.into())), (&view.far, far, first.minus(&1.into()))];
        // A term is left outside the run only if the run is clear without it, and it does not look like a member.
        for (side, count, place) in ends {
            let Some(&outside) = side.get(count).filter(|&&outside| outside < before || !continues) else { continue };
            let (a, b) = (&terms[outside], &terms[side[count - 1]]);
            let has_its_sign = pattern.added_at.is_some() || is_subtracted(a) == is_subtracted(b);
            let is_alike = has_its_sign && (size(a) == size(b) || Pattern::through(size(a), size(b)).is_some());
            // Any two numbers make a progression, so it takes a third to shut out the one before them.
            let needed = if is_current && clue >= Clue::Progression && has_its_sign && a.as_rational().is_some() {
                3
            } else {
                2
            };
            if is_alike || (outside < before && count < needed) {
                let support = near + far + usize::from(clue == Clue::LastTerm);
                return self.misses.push((support, Miss::Strays(outside, pattern.at(&place))));
            }
        }
        let mut inner = [gap.plus(&1.into()), gap.plus(&2.into()), (-2).into(), (-1).into()];
        let (mut low, mut high) = (view.far[far - 1], view.near[near - 1]);
        if low > high {
            (low, high) = (high, low);
            inner.reverse();
        }
        let filling = inner.iter().map(|place| pattern.at(place)).chain([gap.to_term()]);
        let filling = filling.map(|term| self.samples.value(&term, 0)).collect();
        let clue = if is_current && clue != Clue::Guess && near + far == 2 && pattern.has_long_step() {
            Clue::UnseenStep
        } else {
            clue
        };
        let series = pattern.series(fold, index, &first, &last);
        self.readings.push(Reading { series, covers: low..high + 1, clue, intricacy: pattern.intricacy(), filling });
    }

    fn conclude(mut self) -> Fit {
        self.readings.order_by(|r| (Reverse(r.covers.len()), r.clue, r.intricacy, r.series.to_string().len()));
        let mut readings = self.readings.into_iter();
        let Some(best) = readings.next() else {
            let closest = self.misses.into_iter().filter(|(fitting, _)| *fitting > 2).min_by_key(|(n, _)| Reverse(*n));
            return Fit::None(closest.map(|(_, miss)| miss));
        };
        match readings.find(|other| other.covers.len() == best.covers.len() && other.filling != best.filling) {
            Some(other) if other.clue == best.clue => Fit::Two([best.series, other.series]),
            other => {
                // Terms that are all written in one form leave no doubt.
                let is_simplified = !self.run.terms.iter().map(|term| discriminant(size(term))).all_equal();
                let is_likely = |r: &Reading| r.clue == Clue::Progression && r.covers.len() > 2;
                match other.filter(|other| self.run.is_current && is_simplified && is_likely(other)) {
                    Some(other) => Fit::Two([best.series, other.series]),
                    None => Fit::One(best),
                }
            }
        }
    }
}
