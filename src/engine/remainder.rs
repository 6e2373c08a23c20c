//! The working for a remainder, such as that of a huge power or Fibonacci number.

use num_integer::Integer;

use crate::kernel::{Evaluator, Point};
use crate::logic::{Builtin, Fold, Formula, Series, Term};
use crate::solver::Context;
use crate::solver::working::{Block, Derivation, Prose, prose};

/// A number of more bits than this is not written out in the working.
const READABLE: u64 = 100;
/// Nor is a power of more bits than this, as its cycle is the quicker way.
const LOW_POWER: u64 = 40;
/// A longer cycle of remainders is not looked for.
const LONGEST_CYCLE: i64 = 2000;
/// So many remainders of the terms of a sum are written out.
const MAX_LISTED: usize = 25;
/// A part that takes more steps than this is worth a closed form.
pub(super) const QUICK: u64 = 100_000;
const WORKING_STEPS: u64 = 5_000_000;

fn modulo(term: &Term, modulus: impl Into<Term>) -> Term {
    Term::call(Builtin::Mod, [term.clone(), modulus.into()])
}

/// How a remainder is found by hand; nothing for any other term. Each formula in it has been evaluated.
pub(super) fn working(context: Context, term: &Term) -> Derivation {
    let Term::Call(Builtin::Mod, arguments) = term else { return Vec::new() };
    let mut working = Working { context, evaluator: context.evaluator(WORKING_STEPS), modulus: &arguments[1] };
    working.whole(&arguments[0]).unwrap_or_default()
}

struct Working<'a> {
    context: Context<'a>,
    evaluator: Evaluator<'a>,
    modulus: &'a Term,
}

impl Working<'_> {
    fn value(&mut self, term: &Term) -> Option<Term> {
        Some((&self.evaluator.value(term, &Point::new()).ok()?).into())
    }

    fn readable(&self, term: &Term) -> Option<Term> {
        let value = |term: &Term| self.context.evaluator(QUICK).value(term, &Point::new()).ok();
        let is_high = |part: &Term| matches!(part, Term::Pow(..)) && value(part).is_some_and(|x| x.bits() > LOW_POWER);
        let is_long = |part: &Term| is_high(part) || matches!(part, Term::Series(x) if self.term_by_term(x).is_some());
        value(term).filter(|x| x.bits() <= READABLE && !term.contains(is_long)).map(|x| (&x).into())
    }

    /// The remainders of the terms of a sum or product, if they are few or repeat, and are not the terms themselves.
    fn term_by_term(&self, series: &Series) -> Option<Prose> {
        let mut evaluator = self.context.evaluator(WORKING_STEPS);
        let mut number = |term: &Term| evaluator.value(term, &Point::new()).ok()?.to_i64();
        let (first, last) = (number(&series.low)?, number(&series.high)?);
        (first < last && last.checked_sub(first)? < 5 * LONGEST_CYCLE && !matches!(series.body, Term::If(_)))
            .then_some(())?;
        let remainders: Vec<_> =
            (first..=last).map(|k| number(&modulo(&series.at(k), self.modulus))).collect::<Option<_>>()?;
        (first..=last).zip(&remainders).find(|&(k, &remainder)| number(&series.at(k)) != Some(remainder))?;
        let joined = |run: &[i64], joint| Prose::joined(run.iter().map(|&x| Term::from(x)), joint);
        let total =
            |run: &[i64]| Term::from(run.iter().map(|&x| num_bigint::BigInt::from(x)).sum::<num_bigint::BigInt>());
        let opening =
            prose!["Modulo ", self.modulus, ", the terms of ", Term::from(series.clone()), " leave the remainders "];
        let (count, is_sum) = (remainders.len(), series.fold == Fold::Sum);
        if count <= MAX_LISTED {
            let end = if is_sum {
                prose![". These add up to ", total(&remainders), ", so "]
            } else {
                prose![". Multiplying these, "]
            };
            return Some(prose![opening, joined(&remainders, ", "), end]);
        }
        let shapes = (1..=MAX_LISTED.min(count / 2)).flat_map(|end| (0..end).map(move |lead| (lead, end - lead)));
        let (lead, period) = shapes
            .filter(|_| is_sum)
            .find(|&(lead, period)| remainders[lead..].iter().zip(&remainders[lead + period..]).all(|(a, b)| a == b))?;
        let (start, cycle) = (&remainders[..lead], &remainders[lead..lead + period]);
        let (times, rest) = (count - lead).div_rem(&period);
        let cycles = prose![Term::from(times as i64), " × ", total(cycle)];
        let parts =
            [(lead > 0).then(|| total(start).into()), Some(cycles), (rest > 0).then(|| total(&cycle[..rest]).into())];
        let before = if lead > 0 { prose![joined(start, ", "), " and then "] } else { prose![] };
        let after = if rest > 0 { prose![", and last ", joined(&cycle[..rest], ", ")] } else { prose![] };
        let sum = Prose::joined(parts.into_iter().flatten(), " + ");
        let repeats = prose![joined(cycle, ", "), format!(", repeated {times} times"), after];
        Some(prose![opening, before, repeats, ". These add up to ", sum, " = ", total(&remainders), ", so "])
    }

    fn congruence(&mut self, left: &Term, right: &Term, modulus: &Term) -> Option<Formula> {
        let formula = Formula::Congruent { left: left.clone(), right: right.clone(), modulus: modulus.clone() };
        self.evaluator.truth(&formula, &Point::new()).ok()?.then_some(formula)
    }

    fn whole(&mut self, dividend: &Term) -> Option<Derivation> {
        let remainder = self.value(&modulo(dividend, self.modulus))?;
        if let Some(value) = self.readable(dividend) {
            let quotient = self.value(&((&value - &remainder) / self.modulus))?;
            let division = value.equals(Term::Mul([quotient, self.modulus.clone()].into()) + remainder);
            let first = if value == *dividend { prose![] } else { prose![dividend.equals(&value), ", and "] };
            return Some(vec![Block::Paragraph(prose![first, division, "."])]);
        }
        let mut lines = Vec::new();
        let reduced = self.reduce(dividend, &mut lines)?;
        if reduced != remainder {
            let [first, second] = [dividend, &reduced].map(|left| self.congruence(left, &remainder, self.modulus));
            lines.push(Block::Paragraph(prose!["With these remainders, ", second?, ", so ", first?, "."]));
        }
        Some(lines)
    }

    /// The term with each huge part replaced by its remainder, for which a line is written.
    fn reduce(&mut self, term: &Term, lines: &mut Derivation) -> Option<Term> {
        if let Term::Add(_) | Term::Mul(_) | Term::Neg(_) = term {
            let mut is_complete = true;
            let reduced = term.map_children(&mut |part| {
                self.reduce(part, lines).unwrap_or_else(|| {
                    is_complete = false;
                    part.clone()
                })
            });
            return is_complete.then_some(reduced);
        }
        if let Some(value) = self.readable(term) {
            return Some(value);
        }
        let remainder = self.value(&modulo(term, self.modulus))?;
        let result = Formula::Congruent { left: term.clone(), right: remainder.clone(), modulus: self.modulus.clone() };
        let reason = match term {
            Term::Pow(base, exponent) => self.power(base, exponent).unwrap_or_else(|| prose!["By repeated squaring, "]),
            Term::Call(function @ (Builtin::Fib | Builtin::Lucas), index) => self
                .fibonacci(*function, &index[0])
                .unwrap_or_else(|| prose!["By the formulas that double the index, "]),
            Term::Call(Builtin::Factorial, n)
                if self.evaluator.truth(&n[0].at_least(self.modulus), &Point::new()).ok()? =>
            {
                prose![self.modulus, " is one of the factors of ", term, ", so "]
            }
            Term::Series(series) if let Some(remainders) = self.term_by_term(series) => remainders,
            Term::Call(Builtin::Factorial, _) | Term::Series(_) => prose!["Taking the remainder at each step, "],
            Term::Apply(_) => prose!["By the definition, with only the remainders kept, "],
            Term::Div(_, divisor) => {
                prose!["Working modulo ", self.value(&(self.modulus * &**divisor))?, " and then dividing, "]
            }
            _ => prose!["By exact evaluation, "],
        };
        lines.push(Block::Paragraph(prose![reason, result, "."]));
        Some(remainder)
    }

    fn small(&mut self, term: &Term) -> Option<i64> {
        self.evaluator.value(term, &Point::new()).ok()?.to_i64().filter(|x| *x < 1 << 31)
    }

    /// The powers of a number come round again.
    fn power(&mut self, base: &Term, exponent: &Term) -> Option<Prose> {
        let (m, factor) = (self.small(self.modulus)?, self.small(&modulo(base, self.modulus))?);
        let mut seen = rustc_hash::FxHashMap::default();
        let powers = std::iter::successors(Some(1 % m), |power| Some(power * factor % m));
        let (start, end) = (0..LONGEST_CYCLE).zip(powers).find_map(|(k, power)| Some((seen.insert(power, k)?, k)))?;
        let period = Term::from(end - start);
        let rest = self.small(&modulo(&(exponent - start), &period))? + start;
        let earlier = if start == 0 { 1.into() } else { base.pow(start) };
        let cycle = self.congruence(&base.pow(end), &earlier, self.modulus)?;
        if period.is_one() {
            return Some(prose!["Since ", cycle, ", every higher power leaves the same remainder: "]);
        }
        let place = match self.congruence(exponent, &rest.into(), &period)? {
            place if rest < end - start => prose![place],
            _ => prose![exponent, format!(" and {rest} differ by a multiple of "), &period],
        };
        self.congruence(&base.pow(exponent), &base.pow(rest), self.modulus)?;
        let from = if start == 0 { prose![] } else { prose![" from ", earlier, " on"] };
        let repeat =
            prose!["Since ", cycle, ", the remainders of the powers of ", base, " repeat with period ", period];
        Some(prose![repeat, from, ". Now ", place, ", so the remainder is that of ", base.pow(rest), ": "])
    }

    /// Pisano's period.
    fn fibonacci(&mut self, function: Builtin, index: &Term) -> Option<Prose> {
        let m = self.small(self.modulus)?;
        let pairs = std::iter::successors(Some((1 % m, 1 % m)), |(a, b)| Some((*b, (a + b) % m)));
        let (period, _) = (1..LONGEST_CYCLE).zip(pairs).find(|(_, pair)| *pair == (0, 1 % m))?;
        let at = |index: &Term| Term::call(function, [index.clone()]);
        let rest = self.value(&modulo(index, period))?;
        let [zero, one] = [0, 1].map(|k| self.congruence(&at(&(period + k).into()), &at(&k.into()), self.modulus));
        let place = self.congruence(index, &rest, &period.into())?;
        self.congruence(&at(index), &at(&rest), self.modulus)?;
        let repeat = prose!["Since ", zero?, " and ", one?, format!(", the remainders repeat with period {period}")];
        Some(prose![repeat, ". Now ", place, ", so the remainder is that of ", at(&rest), ": "])
    }
}
