//! The working for a term or a claim with no variable. Each number in it has been evaluated.

use itertools::Itertools;

use super::counting;
use super::remainder::{self, QUICK};
use crate::kernel::{Evaluator, Point};
use crate::logic::{Application, Builtin, Filtered, Fold, Formula, Name, Relation, Series, Term};
use crate::solver::Context;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// So many terms of a sequence are all written out, and past them a formula is sought.
pub(super) const FEW_TERMS: i64 = 12;
/// So many terms of a sum with no formula are all written out.
const MANY_TERMS: i64 = 25;
/// A longer period of a sequence is not looked for.
const LONGEST_PERIOD: i64 = 30;
/// Nor is any period, where more terms than this would have to be compared.
const MOST_COMPARED: i64 = 10_000;
/// The most parts whose values are given.
const MAX_PARTS: usize = 8;
const WORKING_STEPS: u64 = 5_000_000;

pub(super) fn is_short(value: &Term) -> bool {
    value.as_rational().is_none_or(|x| x.bits() < 100)
}

fn at(call: &Application, index: i64) -> Term {
    Term::Apply(Application { arguments: vec![index.into()], ..call.clone() }.into())
}

/// The first and last index of a sum, or of the terms that lead up to a term of a recurrence.
pub(super) fn reach(context: Context, part: &Term) -> Option<(i64, i64)> {
    let value = |term: &Term| context.evaluator(QUICK).value(term, &Point::new()).ok();
    let index = |term: &Term| value(term)?.to_i64().filter(|index| index.unsigned_abs() < 1 << 60);
    match part {
        Term::Series(series) => index(&series.low).zip(index(&series.high)),
        Term::Apply(call)
            if let [last] = &call.arguments[..]
                && context.theory.plain_body(call).is_none() =>
        {
            context.theory.function(&call.name)?.index?;
            (0..8).find(|&first| value(&at(call, first)).is_some()).zip(index(last))
        }
        _ => None,
    }
}

/// The period with which the terms of a recurrence repeat, all the way up to `part`.
pub(super) fn period(context: Context, part: &Term) -> Option<i64> {
    let (Term::Apply(call), (first, last)) = (part, reach(context, part)?) else { return None };
    let mut evaluator = context.evaluator(WORKING_STEPS);
    let mut value = |index| evaluator.value(&at(call, index), &Point::new()).ok();
    let mut periods = (1..=LONGEST_PERIOD.min((last - first) / 3)).filter(|_| last - first <= MOST_COMPARED);
    periods.find(|period| (first..=last - period).all(|k| value(k).is_some_and(|x| Some(x) == value(k + period))))
}

pub(super) fn of_term(context: Context, term: &Term) -> Derivation {
    let mut working = Working {
        context,
        evaluator: context.evaluator(WORKING_STEPS),
        blocks: Vec::new(),
        periodic: Vec::new(),
        has_zero_power: false,
    };
    if context.wants_working() {
        working.side(term);
    }
    working.blocks
}

/// For a true claim, with the evaluator that found it so.
pub(super) fn of_claim<'a>(context: Context<'a>, evaluator: Evaluator<'a>, claim: &Formula) -> Derivation {
    if !context.wants_working() {
        return Vec::new();
    }
    let (mut working, mut sides) =
        (Working { context, evaluator, blocks: Vec::new(), periodic: Vec::new(), has_zero_power: false }, Vec::new());
    working.evaluator.budget.steps = working.evaluator.budget.steps.max(WORKING_STEPS);
    claim.for_terms(&mut |side| sides.push(side.clone()));
    let shown = sides.iter().unique().filter(|side| working.side(side)).cloned().collect_vec();
    let is_long = sides.iter().any(|side| !is_short(&working.value(side)));
    let ending = match (claim, claim.map_terms(&mut |side| working.value(side))) {
        (Formula::Compare(side, Relation::Eq, other), Formula::Compare(value, ..)) if *other == value => {
            if shown.contains(side) {
                return working.blocks;
            }
            prose!["Working out ", side, " gives ", value, "."]
        }
        (_, Formula::Compare(left, _, right)) if left == right && is_long => {
            prose!["Worked out exactly, both sides are the same number, which is too long to print."]
        }
        (_, Formula::Compare(left, _, right)) if left == right => prose!["Both sides are ", left, "."],
        (Formula::Divides(_, term), Formula::Divides(d, n @ Term::Number(_))) if !is_short(&n) => {
            let size = format!(" has {} digits, and dividing it by ", n.to_string().len());
            prose!["Worked out exactly, ", term, size, d, " leaves no remainder."]
        }
        _ if is_long => prose!["Exact arithmetic confirms it, with numbers that are too long to print."],
        (_, Formula::Divides(d, n)) if !d.is_zero() => {
            prose!["Indeed ", n.equals(Term::Mul([d.clone(), working.value(&(&n / &d))].into())), "."]
        }
        (_, values) => prose!["In numbers, the claim is that ", values, ", which is true."],
    };
    working.say(ending);
    working.blocks
}

fn operand(value: Term) -> Prose {
    if matches!(value, Term::Neg(_) | Term::Add(_)) { prose!["(", value, ")"] } else { prose![value] }
}

/// How the prime factors of a number give the count of its `divisors`, which are in order.
fn divisor_count(divisors: &[i64]) -> Prose {
    let n = divisors[divisors.len() - 1];
    let (mut rest, mut powers, mut choices) = (n, Vec::new(), Vec::new());
    for &p in &divisors[1..] {
        let mut exponent = 0;
        while rest % p == 0 {
            (rest, exponent) = (rest / p, exponent + 1);
        }
        powers.extend((exponent > 0).then(|| Term::from(p).pow(exponent)));
        choices.extend((exponent > 0).then(|| Term::from(exponent + 1)));
    }
    let [powers, choices] = [powers, choices].map(|factors| Prose::joined(factors, " × "));
    let idea = ". A divisor has each of these primes to a power from 0 up to its power here. That makes ";
    prose![Term::from(n), " = ", powers, idea, choices, " choices"]
}

struct Working<'a> {
    context: Context<'a>,
    evaluator: Evaluator<'a>,
    blocks: Derivation,
    /// The sequences whose period has been shown.
    periodic: Vec<Name>,
    /// Whether the value of 0^0 has been stated.
    has_zero_power: bool,
}

impl Working<'_> {
    fn say(&mut self, words: Prose) {
        self.blocks.push(Block::Paragraph(words));
    }

    /// The term itself if it has no value.
    fn value(&mut self, term: &Term) -> Term {
        self.evaluator.value(term, &Point::new()).map_or_else(|_| term.clone(), |x| (&x).into())
    }

    /// Shows how a side comes to its value, and returns whether there was anything to show.
    fn side(&mut self, side: &Term) -> bool {
        let division = remainder::working(self.context, side);
        if !division.is_empty() {
            let is_plain = division.len() == 1;
            self.blocks.extend(division);
            let remainder = self.value(side);
            self.blocks.extend(is_plain.then(|| Block::Paragraph(prose!["So the remainder is ", remainder, "."])));
            return true;
        }
        let mut parts = Vec::new();
        side.walk(&mut |part| parts.push(part));
        let is_named = |part: &&Term| matches!(part, Term::Series(_) | Term::Apply(_) | Term::Call(Builtin::Gcd, _));
        let parts = parts.into_iter().rev().filter(|part| *part != side && part.free_variables().is_empty());
        for part in parts.filter(is_named).unique().take(MAX_PARTS).collect_vec() {
            self.one(part);
        }
        self.one(side)
    }

    fn one(&mut self, term: &Term) -> bool {
        let value = self.value(term);
        if value == *term || !is_short(&value) {
            return false;
        }
        let words = match (term, reach(self.context, term)) {
            (Term::Series(series), Some((first, last))) if first < last => self.series(series, first, last, &value),
            (Term::Apply(call), Some((first, last))) if first < last => self.recurrence(call, first, last),
            (Term::Series(_), _) => None,
            (Term::Call(Builtin::Binomial, x), _)
                if let Some(k @ 2..=FEW_TERMS) = self.value(&x[1]).as_rational().and_then(|k| k.to_i64()) =>
            {
                let factors = Prose::joined((0..k).map(|i| operand(self.value(&(&x[0] - i)))), " × ");
                let factorial = Term::call(Builtin::Factorial, [k.into()]);
                is_short(&self.value(&x[0])).then(|| prose![term, " = (", factors, ")/", factorial, " = ", value])
            }
            (Term::Call(Builtin::Gcd, pair), _) if let Some(steps) = self.euclid(pair) => {
                let forms = [term.clone()].into_iter().chain(steps).chain([value]).unique_by(Term::to_string);
                Some(prose!["By Euclid's algorithm, ", Prose::joined(forms, " = ")])
            }
            _ => {
                let filled = term.map_children(&mut |child| self.value(child));
                let body = if let Term::Apply(call) = &filled { self.context.theory.plain_body(call) } else { None };
                let forms =
                    [term.clone(), filled].into_iter().chain(body).filter(|form| !form.contains(|x| !is_short(x)));
                let forms = forms.chain([value]).unique_by(Term::to_string).collect_vec();
                (forms.len() > 2 && forms[0] == *term).then(|| Prose::joined(forms, " = "))
            }
        };
        words.map(|words| self.say(prose![words, "."])).is_some()
    }

    /// The terms that a sum or product has, after the working for any sum inside them.
    fn series(&mut self, series: &Series, first: i64, last: i64, value: &Term) -> Option<Prose> {
        let (whole, Filtered { term, multiple, condition }) = (Term::from(series.clone()), series.filtered());
        let (is_count, index) = (series.fold == Fold::Sum && term.is_one(), Term::from(&series.index));
        let mut kept = None;
        if multiple.is_some() || condition.is_some() {
            let divides = multiple.map(|n| Formula::Divides(index.clone(), n.clone()));
            let filter = Formula::all(divides.into_iter().chain(condition.clone()));
            let mut indices = Vec::new();
            for k in first..=last {
                let point = Point::from_iter([(series.index.clone(), k.into())]);
                indices.extend(self.evaluator.truth(&filter, &point).ok()?.then_some(k));
            }
            let opening = match (multiple, &condition) {
                (Some(n), None) => prose!["divisors of ", n],
                (Some(n), Some(condition)) => prose!["divisors ", &index, " of ", n, " with ", condition],
                (None, _) => prose!["values of ", &index, format!(" from {first} to {last} with "), &filter],
            };
            if indices.is_empty() {
                return Some(prose!["There are no ", opening, ", so ", whole.equals(value)]);
            }
            if let (Some(_), None, true) = (multiple, &condition, is_count)
                && indices.len() > FEW_TERMS as usize
            {
                return Some(prose![divisor_count(&indices), ", so ", whole.equals(value)]);
            }
            if indices.len() > FEW_TERMS as usize
                && let Some(mut working) = counting::working(self.context, series, first, last)
                && let Some(Block::Paragraph(total)) = working.pop()
            {
                self.blocks.extend(working);
                return Some(total);
            }
            let items = self.listed(0, indices.len() as i64 - 1, MANY_TERMS, |_, i| {
                Some(prose![Term::from(indices[i as usize])])
            })?;
            let listing = prose!["The ", opening, " are ", Prose::joined(items, ", ")];
            if is_count || indices.len() == 1 {
                return Some(prose![listing, ". So ", whole.equals(value)]);
            }
            self.say(prose![listing, "."]);
            kept = Some(indices);
        }
        let end = kept.as_ref().map_or(last - first, |kept| kept.len() as i64 - 1);
        let nth = |i: i64| term.replace(&series.index, kept.as_ref().map_or(first + i, |kept| kept[i as usize]));
        if end >= MANY_TERMS
            && series.fold == Fold::Sum
            && let Some(tally) = self.tally((0..=end).map(nth))
        {
            return Some(prose![
                "Count how often each value occurs among the terms, and multiply: ",
                whole,
                " = ",
                tally,
                " = ",
                value
            ]);
        }
        if end < FEW_TERMS {
            for term in (0..=end).map(nth) {
                self.inside(&term);
            }
        }
        let terms =
            self.listed(0, end, MANY_TERMS, |this, i| Some(this.value(&nth(i))).filter(is_short).map(operand))?;
        let joint = if series.fold == Fold::Sum { " + " } else { " × " };
        Some(prose![whole, " = ", Prose::joined(terms, joint), " = ", value])
    }

    /// Terms with few values, as the sum of each value times how often it occurs.
    fn tally(&mut self, terms: impl Iterator<Item = Term>) -> Option<Prose> {
        let mut counts = Vec::<(Term, i64)>::new();
        for (seen, term) in (0..).zip(terms) {
            let value = Term::from(&self.evaluator.value(&term, &Point::new()).ok()?);
            match counts.iter_mut().find(|(other, _)| *other == value) {
                Some((_, count)) => *count += 1,
                None => counts.push((value, 1)),
            }
            (counts.len() <= FEW_TERMS as usize && seen < MOST_COMPARED).then_some(())?;
        }
        let products = counts.into_iter().map(|(value, count)| prose![Term::from(count), " × ", operand(value)]);
        Some(Prose::joined(products, " + "))
    }

    /// What a reader needs for one term of a series: the sums in it, and the convention for 0^0.
    fn inside(&mut self, term: &Term) {
        let mut parts = Vec::new();
        term.walk(&mut |part| parts.push(part));
        for part in parts {
            match part {
                Term::Series(_) if self.blocks.len() < FEW_TERMS as usize && part.free_variables().is_empty() => {
                    self.one(part);
                }
                Term::Pow(x, n) if !self.has_zero_power && self.value(x).is_zero() && self.value(n).is_zero() => {
                    self.has_zero_power = true;
                    self.say(prose![
                        "By convention, ",
                        Term::Pow(Term::from(0).into(), Term::from(0).into()).equals(1),
                        "."
                    ]);
                }
                _ => {}
            }
        }
    }

    /// The gcd of each divisor and its remainder in turn.
    fn euclid(&mut self, pair: &[Term]) -> Option<Vec<Term>> {
        let [a, b] = pair.iter().map(|x| self.value(x).as_rational()?.to_i64().filter(|x| *x > 0)).collect_array()?;
        let pairs = std::iter::successors(a.zip(b), |&(a, b)| (b > 0).then(|| (b, a % b)));
        let steps = pairs.map(|(a, b)| Term::call(Builtin::Gcd, [a.into(), b.into()])).collect_vec();
        (!steps.is_empty()).then_some(steps)
    }

    /// Every item, or the first few and the last.
    fn listed(
        &mut self,
        first: i64,
        last: i64,
        most: i64,
        mut item: impl FnMut(&mut Self, i64) -> Option<Prose>,
    ) -> Option<Vec<Prose>> {
        if last - first < most {
            return (first..=last).map(|index| item(self, index)).collect();
        }
        let mut items = (first..first + 5).map(|index| item(self, index)).collect::<Option<Vec<_>>>()?;
        items.extend([prose!["..."], item(self, last)?]);
        Some(items)
    }

    fn recurrence(&mut self, call: &Application, first: i64, last: i64) -> Option<Prose> {
        let equation = |this: &mut Self, index| {
            let value = this.value(&at(call, index));
            (is_short(&value) && value != at(call, index)).then(|| prose![at(call, index).equals(value)])
        };
        let opening = "The definition gives in turn ";
        let Some(period) = period(self.context, &at(call, last)) else {
            return Some(prose![opening, Prose::joined(self.listed(first, last, FEW_TERMS, equation)?, ", ")]);
        };
        let terms = (first..=first + period + 1).map(|index| equation(self, index)).collect::<Option<Vec<_>>>()?;
        let same = first + (last - first) % period;
        let ending = prose![at(call, last), " = ", equation(self, same)?];
        if self.periodic.contains(&call.name) {
            return Some(prose!["Likewise ", ending]);
        }
        self.periodic.push(call.name.clone());
        Some(prose![
            opening,
            Prose::joined(terms, ", "),
            format!(". So the terms repeat with period {period}, and "),
            ending
        ])
    }
}
