//! The general terms that a run might have: a written term in which some parts move by a fixed step.

use itertools::Itertools;

use super::linear::Linear;
use super::samples::symbols;
use crate::algebra::Rational;
use crate::logic::{Fold, Name, Series, Term};

/// The most bits of a number that is searched for the powers in it.
const LONGEST_POWER: u64 = 400;

/// A part of the general term that moves.
#[derive(Clone)]
pub(super) struct Slot {
    /// At place 0.
    pub value: Linear,
    pub step: Rational,
}

#[derive(Clone)]
pub(super) struct Pattern {
    /// With a marker for each slot.
    shape: Term,
    pub slots: Vec<Slot>,
    /// If the signs alternate, a place where the term is added.
    pub added_at: Option<i64>,
}

fn marker(slot: usize) -> Name {
    format!("#{slot}").into()
}

impl Slot {
    fn at(&self, place: &Linear) -> Linear {
        self.value.plus(&place.times(&self.step))
    }
}

impl Pattern {
    /// `term`, in which `part` moves by `step` wherever it is written.
    pub fn moving(term: &Term, part: &Term, value: Linear, step: i64) -> Self {
        let shape = match part {
            Term::Variable(name) => term.replace(name, &marker(0)),
            _ => term.swap(part, &(&marker(0)).into()),
        };
        Self { shape, slots: vec![Slot { value, step: step.into() }], added_at: None }
    }

    /// `term`, in which the number `part` is a multiple of a power of one of the `ratios`, or is a square or the like.
    pub fn of_powers(term: &Term, part: &Term, value: &Rational, ratios: &[Rational]) -> Vec<Self> {
        let moving = Term::Variable(marker(0));
        let pattern = |spelt: Term, value: Rational, step: i64| Self {
            shape: term.swap(part, &spelt),
            slots: vec![Slot { value: value.into(), step: step.into() }],
            added_at: None,
        };
        let mut patterns = Vec::new();
        for ratio in ratios.iter().filter(|_| value.numerator().bits() + value.denominator().bits() <= LONGEST_POWER) {
            let height = |x: &Rational| x.numerator() * x.denominator();
            let (mut rest, mut exponent) = (value.clone(), 0);
            while height(&(&rest / ratio)) < height(&rest) {
                (rest, exponent) = (&rest / ratio, exponent + 1);
            }
            let spelt = match ratio.numerator() == 1.into() && !ratio.is_one() {
                true => {
                    Term::from(rest.numerator())
                        / (Term::from(rest.denominator()) * Term::from(ratio.inverse()).pow(&moving))
                }
                false => Term::from(rest.numerator()) * Term::from(ratio.clone()).pow(&moving) / rest.denominator(),
            };
            patterns.extend((exponent > 0).then(|| pattern(spelt, exponent.into(), 1)));
        }
        for exponent in 2..=5 {
            let root =
                value.to_integer().map(|n| n.nth_root(exponent)).filter(|root| *value == root.pow(exponent).into());
            let steps = root.into_iter().cartesian_product(1..=3);
            patterns.extend(steps.map(|(root, step)| pattern(moving.pow(i64::from(exponent)), root.into(), step)));
        }
        patterns
    }

    /// Whether a part that moves is multiplied by a numeral, as in `2n + 1`.
    pub fn has_long_step(&self) -> bool {
        let is_marker = |part: &Term| matches!(part, Term::Variable(name) if name.starts_with('#'));
        let scales = |(part, coefficient): &(Term, Rational)| is_marker(part) && !coefficient.abs().is_one();
        self.shape.contains(|part| Linear::from(part).parts.iter().any(scales))
    }

    /// The pattern that gives `term` and then `next`, if they differ only by constants.
    pub fn through(term: &Term, next: &Term) -> Option<Self> {
        Self::aligned(term, next, &|a, b| Linear::from(a).minus(&b.into()).as_constant().is_some(), |differences| {
            differences.iter().map(|difference| difference.constant.clone()).collect()
        })
    }

    /// The pattern that gives `term` and later `other`, if the parts that differ all move by 1 or -1.
    pub fn reaching(term: &Term, other: &Term) -> Option<Self> {
        // From `2n` to `4n`, either the whole or the coefficient may move.
        let moves = |a: &Term, b: &Term| {
            Linear::from(a).is_plain() && Linear::from(b).is_plain() && !matches!((a, b), (Term::Mul(_), Term::Mul(_)))
        };
        let pattern = Self::aligned(term, other, &moves, |differences| {
            let is_zero = |x: Linear| x.as_constant().is_some_and(Rational::is_zero);
            let step = |d: &Linear| [1, -1].into_iter().find(|&s| is_zero(d.minus(&differences[0].times(&s.into()))));
            differences.iter().map_while(step).map(Rational::from).collect()
        })?;
        // Between `1*3` and `99*101` the step is as likely to be 2.
        let is_spread = |slot: &Slot| {
            let distance = slot.value.minus(&pattern.slots[0].value);
            slot.step.is_one() && distance.as_constant().is_some_and(|distance| distance.abs() > Rational::ONE)
        };
        (!pattern.slots.iter().any(is_spread)).then_some(pattern)
    }

    fn aligned(
        term: &Term,
        other: &Term,
        moves: &dyn Fn(&Term, &Term) -> bool,
        steps: impl Fn(&[Linear]) -> Vec<Rational>,
    ) -> Option<Self> {
        let (mut values, mut differences) = (Vec::new(), Vec::new());
        let shape = align(term, other, &mut |a, b| {
            moves(a, b).then(|| {
                differences.push(Linear::from(b).minus(&a.into()));
                values.push(Linear::from(a));
                Term::Variable(marker(values.len() - 1))
            })
        })?;
        let steps = steps(&differences);
        let is_sound = !steps.is_empty() && steps.len() == values.len() && !steps.iter().any(Rational::is_zero);
        let slots = values.into_iter().zip(steps).map(|(value, step)| Slot { value, step }).collect();
        is_sound.then_some(Self { shape, slots, added_at: None })
    }

    /// The same pattern, with `place` for what was place 0.
    pub fn starting_at(mut self, place: i64) -> Self {
        self.slots.iter_mut().for_each(|slot| slot.value = slot.at(&(-place).into()));
        self
    }

    pub fn intricacy(&self) -> usize {
        part_count(&self.shape)
    }

    /// The term without its alternating sign.
    fn size_at(&self, place: &Linear) -> Term {
        let values = self.slots.iter().enumerate().map(|(number, slot)| (marker(number), slot.at(place).to_term()));
        self.shape.substitute(&values.collect())
    }

    pub fn at(&self, place: &Linear) -> Term {
        let size = self.size_at(place);
        let Some(added_at) = self.added_at else { return size };
        let sign = place.minus(&added_at.into()).as_sign();
        match size {
            _ if place.as_constant().is_some() => {
                if sign == Term::from(-1) {
                    -size
                } else {
                    size
                }
            }
            Term::Div(numerator, denominator) => sign * &*numerator / &*denominator,
            _ => sign * size,
        }
    }

    /// The terms from place `first` to place `last`, with the index that a reader would choose.
    pub fn series(&self, fold: Fold, index: &Name, first: &Linear, last: &Linear) -> Term {
        let length = last.minus(first);
        let start = |slot: &Slot| if slot.step.sign().is_gt() { first } else { last };
        // A slot serves as the index only if it must be an integer: the x of `x + ... + (x + 9)` may be real.
        let counts = |slot: &&Slot| {
            let (low, counted) = (slot.at(start(slot)), symbols(&length.to_term()));
            let is_counted = symbols(&low.to_term()).iter().all(|symbol| counted.contains(symbol));
            slot.step.abs().is_one() && low.is_whole() && low.is_plain() && is_counted
        };
        let simplest = self.slots.iter().filter(counts).min_by_key(|slot| slot.at(start(slot)).parts.len());
        let slot = simplest.unwrap_or(&self.slots[0]);
        let low = slot.at(start(slot)).times(&slot.step.abs().inverse());
        let low = match low.as_constant() {
            _ if simplest.is_some() => low,
            Some(constant) if constant.is_integer() => low,
            constant => i64::from(constant.is_some()).into(),
        };
        let direction = &slot.step / &slot.step.abs();
        let place = Linear::part(&index.into()).minus(&low).times(&direction).plus(start(slot));
        let (low, high) = (low.to_term(), length.plus(&low).to_term());
        Series { fold, body: self.at(&place), index: index.clone(), low, high }.into()
    }
}

/// The numbers, names and operations in a term.
pub(super) fn part_count(term: &Term) -> usize {
    let mut count = 0;
    term.walk(&mut |_| count += 1);
    count
}

/// What `a` and `b` have in common, with what `differing` gives where they part.
fn align(a: &Term, b: &Term, differing: &mut dyn FnMut(&Term, &Term) -> Option<Term>) -> Option<Term> {
    if a == b {
        return Some(a.clone());
    }
    if let Some(marker) = differing(a, b) {
        return Some(marker);
    }
    let (a, b) = (&padded(a, b), &padded(b, a));
    let outline = |term: &Term| term.map_children(&mut |_| 0.into());
    let has_other_body = matches!((a, b), (Term::Series(a), Term::Series(b)) if a.body != b.body);
    if outline(a) != outline(b) || has_other_body {
        return None;
    }
    let mut others = Vec::new();
    b.for_children(&mut |child| others.push(child));
    let (mut others, mut fits) = (others.into_iter(), true);
    let shape = a.map_children(&mut |child| {
        let common = others.next().and_then(|other| align(child, other, differing));
        fits &= common.is_some();
        common.unwrap_or_else(|| child.clone())
    });
    fits.then_some(shape)
}

/// `term` with the exponents 1 and 0 that `model` shows to be left out: `x` is `x^1*y^0` beside `x^2*y`.
fn padded(term: &Term, model: &Term) -> Term {
    let base = |term: &Term| if let Term::Pow(base, _) = term { (**base).clone() } else { term.clone() };
    let power = |base: Term, exponent: i64| Term::Pow(base.into(), Term::from(exponent).into());
    match (term, model) {
        (_, Term::Pow(base, _)) if **base == *term => power(term.clone(), 1),
        (Term::Mul(_) | Term::Number(_), _) => term.clone(),
        (_, Term::Mul(factors)) if factors.iter().filter(|factor| base(factor) == base(term)).count() == 1 => {
            let pad = |factor| if base(factor) == base(term) { term.clone() } else { power(base(factor), 0) };
            Term::Mul(factors.iter().map(pad).collect())
        }
        _ => term.clone(),
    }
}
