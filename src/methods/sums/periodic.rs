//! Sums of polynomials over the indices with certain remainders, such as the odd ones or those prime to 6.

use itertools::Itertools;
use num_integer::Integer;

use super::antidifference::Antidifference;
use super::polynomial::Summand;
use super::{bernoulli, piecewise};
use crate::algebra::Poly;
use crate::logic::{Builtin, Conditional, Formula, Name, Property, Term, fresh_name};
use crate::solver::tidy::{plain, sum_from_plus};
use crate::solver::working::{Block, Prose, prose};
use crate::solver::{Lemma, Prover, Search};

/// The proof takes each remainder in turn.
pub(super) const LONGEST_PERIOD: i64 = 60;

/// The indices `first`, `first + step`, ..., with `first` in `1..step`, each counted `weight` times.
struct Progression {
    first: i64,
    step: i64,
    weight: i64,
}

impl Progression {
    /// How many of them are at most n.
    fn count(&self, prover: &mut Prover, n: &Term) -> Term {
        let top = prover.collect_brackets(&(n + (self.step - self.first)));
        if self.step == 1 { top } else { Term::call(Builtin::Floor, [top / self.step]) }
    }

    fn member(&self, j: &Term) -> Term {
        Term::from(self.step) * j + (self.first - self.step)
    }
}

/// The least common multiple of the moduli that the condition shows.
fn period(condition: &Formula) -> Option<i64> {
    let mut moduli = Vec::new();
    for literal in condition.all_literals() {
        moduli.extend(match literal {
            Formula::Divides(modulus, _) | Formula::Congruent { modulus, .. } => Some(modulus.clone()),
            Formula::Is(_, Property::Odd | Property::Even) => Some(2.into()),
            _ => None,
        });
    }
    condition.walk(&mut |part| {
        if let Term::Call(Builtin::Mod, arguments) = part {
            moduli.push(arguments[1].clone());
        }
    });
    let short = |m: i64| (1..=LONGEST_PERIOD).contains(&m).then_some(m);
    moduli
        .iter()
        .try_fold(1, |period: i64, m| short(period.lcm(&short(m.as_rational()?.to_i64()?)?)))
        .filter(|&m| m > 1)
}

/// The indices that are `kept`, of 1 to a period: by inclusion and exclusion of multiples, or remainder by remainder.
fn progressions(kept: &[bool]) -> Vec<Progression> {
    let cover = |candidates: Vec<(i64, i64)>, may_overlap: bool| {
        let (mut rest, mut found) = (kept.iter().map(|&is_kept| i64::from(is_kept)).collect_vec(), Vec::new());
        for (first, step) in candidates {
            let weight = rest[first as usize - 1];
            let members = || rest.iter().skip(first as usize - 1).step_by(step as usize);
            if weight != 0 && (may_overlap || members().all(|&other| other == weight)) {
                rest.iter_mut().skip(first as usize - 1).step_by(step as usize).for_each(|left| *left -= weight);
                found.push(Progression { first, step, weight });
            }
        }
        rest.iter().all(|&left| left == 0).then_some(found)
    };
    let m = kept.len() as i64;
    let steps = || (1..=m).filter(|step| m % step == 0);
    let sieve = cover(steps().map(|step| (step, step)).collect(), true);
    let classes = cover(steps().flat_map(|step| (1..=step).map(move |first| (first, step))).collect(), false);
    [sieve, classes].into_iter().flatten().min_by_key(Vec::len).unwrap_or_default()
}

/// `None` unless `term` chooses between two polynomials by the remainder of the index.
pub(super) fn antidifference(
    prover: &mut Prover,
    term: &Term,
    index: &Name,
    n: &Name,
) -> Search<Option<Antidifference>> {
    let is_about_index = |condition: &Formula| condition.free_variables().iter().eq([index]);
    let Some(Conditional { condition, then, otherwise }) = piecewise::lift(term, is_about_index) else {
        return Ok(None);
    };
    let Some(m) = period(&condition) else { return Ok(None) };
    let kept = (1..=2 * m).map(|at| prover.truth(&condition.replace(index, at))).collect::<Option<Vec<_>>>();
    let Some(kept) = kept.filter(|kept| kept[..m as usize] == kept[m as usize..]) else { return Ok(None) };
    let (k, last, progressions) = (Term::from(index), Term::from(n), progressions(&kept[..m as usize]));
    let (every, gain) = (Progression { first: 1, step: 1, weight: 1 }, then - &otherwise);
    let mut parts = Vec::new();
    for (progression, term) in [(&every, &otherwise)].into_iter().chain(progressions.iter().map(|x| (x, &gain))) {
        let along = term.replace(index, progression.member(&k));
        let Some(summand) = Summand::read(prover, &along, index, n)? else { return Ok(None) };
        let (total, count) = (bernoulli::sum(&summand), progression.count(prover, &last));
        parts.extend((!total.is_zero()).then(|| (progression, prover.factored(&total), count)));
    }
    let weights = parts.iter().map(|(progression, ..)| Poly::from(progression.weight)).collect_vec();
    let function =
        prover.combination(weights.iter().zip(parts.iter().map(|(_, total, count)| total.replace(n, count))));
    let step = (function.replace(n, &k) - function.replace(n, &k - 1)).equals(term);
    let Some(lemma) = by_remainders(prover, &step, &condition, &progressions, &kept[..m as usize], index)? else {
        return Ok(None);
    };
    let found = Antidifference::named(prover, n, function);

    let j = Term::from(&prover.unused(&["j", "t", "s"]));
    let listed = progressions.iter().map(|progression| {
        let (member, count) = (prover.collect_brackets(&progression.member(&j)), progression.count(prover, &last));
        prose![k.equals(member), " for ", Formula::In { value: j.clone(), low: 1.into(), high: count }]
    });
    let listed = Prose::joined(listed.collect_vec(), "; ");
    let lead = match progressions.iter().all(|progression| progression.weight == 1) {
        _ if progressions.is_empty() => prose![", it holds at no index. So try"],
        true => prose![", it holds at these indices: ", listed, ". Summing over ", &j, " suggests"],
        false => prose![", include and exclude these indices: ", listed, ". Summing over ", &j, " suggests"],
    };
    let remainder = Term::call(Builtin::Mod, [k, m.into()]);
    let opening = prose!["The condition ", condition, " depends only on ", remainder, ". Up to ", last, lead];
    let working = vec![Block::Paragraph(opening), Block::Aim(found.call.equals(&found.function))];
    Ok(Some(Antidifference { working, lemmas: vec![lemma], ..found }))
}

pub(super) fn has_floor(term: &Term) -> bool {
    term.contains(|part| matches!(part, Term::Call(Builtin::Floor, _)))
}

/// Tidies an antidifference at a bound, without multiplying out any floor. The caller proves the two equal.
pub(super) fn at_bound(prover: &mut Prover, value: &Term) -> Search<Term> {
    let exact = with_exact_quotients(prover, &Formula::Truth(true), value, None);
    if has_floor(&exact) { Ok(plain(&prover.collect_brackets(&exact))) } else { prover.tidy(&exact) }
}

/// The term with `floor((n + 1)/2)` for `floor(n/2 + 1/2)`, and `ceil(n/2)` for `-floor(-n/2)`. The caller proves them equal.
pub(super) fn with_neat_floors(prover: &mut Prover, term: &Term) -> Term {
    match term {
        Term::Call(Builtin::Floor, x) if let Ok(neat) = prover.tidy(&x[0]) => match neat.to_string().starts_with('-') {
            true => -Term::call(Builtin::Ceil, [prover.tidy(&-neat).unwrap_or(-x[0].clone())]),
            false => Term::call(Builtin::Floor, [neat]),
        },
        _ if !has_floor(term) => term.clone(),
        _ => match term.map_children(&mut |child| with_neat_floors(prover, child)) {
            Term::Mul(factors) if factors.iter().any(|x| matches!(x, Term::Neg(_))) => {
                let size = Term::mul_all(
                    factors.iter().map(|x| if let Term::Neg(size) = x { (**size).clone() } else { x.clone() }),
                );
                factors.iter().filter(|x| matches!(x, Term::Neg(_))).fold(size, |size, _| -size)
            }
            Term::Neg(inner) => -(*inner).clone(),
            Term::Add(parts) => sum_from_plus(parts.to_vec()),
            other => other,
        },
    }
}

/// The term with n for `floor((3n + 1)/3)`, and so on, also in remainders and conditions.
/// The whole multiples of `moving` come out of a floor even where other letters stay in it.
pub(super) fn with_exact_quotients(prover: &mut Prover, given: &Formula, term: &Term, moving: Option<&Name>) -> Term {
    let term = term.map_children(&mut |child| with_exact_quotients(prover, given, child, moving));
    // The part of x/divisor that is plainly whole, and the rest of x.
    let split = |prover: &mut Prover, x: &Term, divisor: &Term| {
        let poly = prover.poly(&(x / divisor)).ok()?;
        let parts = poly.terms().iter().map(|part| Poly::from_iter([part.clone()])).collect_vec();
        let whole = parts.into_iter().filter(|part| {
            let term = prover.term(part);
            part.content().is_integer()
                && moving.is_none_or(|name| term.mentions(name))
                && (*given == Formula::Truth(true) || prover.holds(given, &term.integer()))
        });
        let whole: Poly = whole.sum();
        let rest = prover.poly(&(x - prover.term(&whole) * divisor)).ok()?;
        Some((prover.term(&whole), prover.over_denominator(&rest)))
    };
    let valued =
        |prover: &mut Prover, x: Term| x.free_variables().is_empty().then(|| prover.value(&x)).flatten().unwrap_or(x);
    match &term {
        Term::Call(rounding @ (Builtin::Floor | Builtin::Ceil), x) => match split(prover, &x[0], &1.into()) {
            Some((whole, rest))
                if moving.is_some() || *given != Formula::Truth(true) || rest.free_variables().is_empty() =>
            {
                let rest = valued(prover, Term::call(*rounding, [rest]));
                prover.collect_brackets(&(whole + rest))
            }
            _ => term,
        },
        Term::Call(Builtin::Mod, x) if let Some((_, rest)) = split(prover, &x[0], &x[1]) => {
            valued(prover, Term::call(Builtin::Mod, [rest, x[1].clone()]))
        }
        Term::Call(Builtin::Abs | Builtin::Min | Builtin::Max, _) => valued(prover, term),
        Term::If(choice) if moving.is_some() => {
            let condition = choice.condition.map_literals(&mut |literal| {
                let (x, divisor) = match literal {
                    Formula::Divides(divisor, x) => (x.clone(), divisor.clone()),
                    Formula::Congruent { left, right, modulus } => (left - right, modulus.clone()),
                    Formula::Is(x, Property::Even) => (x.clone(), 2.into()),
                    Formula::Is(x, Property::Odd) => (x + 1, 2.into()),
                    _ => return literal.clone(),
                };
                split(prover, &x, &divisor).map_or(literal.clone(), |(_, rest)| Formula::Divides(divisor, rest))
            });
            match condition.free_variables().is_empty().then(|| prover.truth(&condition)).flatten() {
                Some(holds) => if holds { &choice.then } else { &choice.otherwise }.clone(),
                None => Term::conditional(condition, choice.then.clone(), choice.otherwise.clone()),
            }
        }
        _ => term,
    }
}

/// Proves `step` for an integer index. With its remainder known, the condition and each floor are known too.
fn by_remainders(
    prover: &mut Prover,
    step: &Formula,
    condition: &Formula,
    progressions: &[Progression],
    kept: &[bool],
    index: &Name,
) -> Search<Option<Lemma>> {
    let (k, m) = (Term::from(index), kept.len() as i64);
    let name = fresh_name("q", &step.free_variables());
    let (q, mut cases) = (Term::from(&name), Vec::new());
    let (quotient, whole) = (Term::call(Builtin::Floor, [&k / m]), q.integer());
    for r in 0..m {
        let at = Term::from(m) * &q + r;
        let (condition, mut known) = (condition.replace(index, &at), Vec::new());
        for (progression, back) in progressions.iter().filter(|x| x.step > 1).cartesian_product([0, 1]) {
            let value = Term::from(m / progression.step) * &q
                + Integer::div_floor(&(r - back + progression.step - progression.first), &progression.step);
            let floor = progression.count(prover, &(&at - back));
            known.push(prover.establish(&whole, &floor.equals(value), &[])?);
        }
        let decided = if kept[((r + m - 1) % m) as usize] { condition } else { !condition };
        let Some(decided) = prover.attempt(&whole, &decided, &[])? else { return Ok(None) };
        known.push(decided);
        let there = prover.establish(&whole, &step.replace(index, &at), &known)?;
        let there = prover.at(&there, &name, &quotient)?;
        let same = prover.congruence(step, index, &(Term::from(m) * &quotient + r))?;
        let so_far = k.integer().and(k.at_most(Term::from(m) * &quotient + r));
        cases = vec![prover.establish(&so_far, step, &[cases, vec![there, same]].concat())?];
    }
    prover.establish(&k.integer(), step, &cases).map(Some)
}
