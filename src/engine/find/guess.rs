//! What the answer to a `find` may be. Nothing here is proved.

use crate::solver::Multiple;
use itertools::Itertools;
use num_integer::Integer;

use crate::algebra::{Number, Ordered};
use crate::kernel::{Answer, Goal, Point};
use crate::logic::{Builtin, Domain, Formula, Term};
use crate::solver::rules::quantifiers::{self, within_reach};
use crate::solver::rules::theorems::Bound;
use crate::solver::samples::{Sampler, Trial};
use crate::solver::{Context, GaveUp, Prover, Search, solving};

/// How many values of one unknown are tried, and how many points for several.
const VALUES: i64 = 240;
const POINTS: usize = 4000;
const STEPS: u64 = 20_000_000;
const MAX_PERIOD: usize = 60;

/// The condition that a question asks about, as a goal that it never holds.
pub(super) fn never(question: &Goal) -> Goal {
    question.with_claim(Formula::Truth(false)).supposing(&question.claim)
}

/// What earlier statements say of the size of a solution.
pub(super) fn earlier_bounds(prover: &mut Prover, question: &Goal) -> Search<Vec<Bound>> {
    let given = prover.context.theory.duties(&never(question))?.hypothesis;
    prover.earlier_bounds(&given)
}

/// The solutions within those bounds.
pub(super) fn within_earlier_bounds(context: Context, question: &Goal) -> Search<Answer> {
    let bounds = earlier_bounds(&mut Prover::new(context.silent()), question)?;
    if bounds.is_empty() {
        return Err(GaveUp::stuck("no earlier statement bounds the solutions"));
    }
    let narrow = bounds.iter().fold(question.clone(), |narrow, bound| narrow.supposing(&bound.claim));
    let tried = super::finite::briefly(context, &narrow).map(|found| found.answer);
    tried.or_else(|_| by_solving(context, &narrow)).or_else(|_| by_samples(context, &narrow))
}

/// The values that solving the condition leaves, without those at which it is seen to fail.
pub(super) fn by_solving(context: Context, question: &Goal) -> Search<Answer> {
    let unknowns = question.range.variables.iter().map(|variable| variable.name.clone()).collect_vec();
    let relaxed = quantifiers::relaxed(context, &never(question))?;
    let found = solving::solutions(context, &context.theory.duties(&relaxed)?.hypothesis, &unknowns)?;
    let (prover, condition) =
        (Prover::new(context), context.theory.guarded(&question.range.formula().and(question.claim.clone()))?);
    let at = |values: &Vec<Term>| condition.substitute(&unknowns.iter().cloned().zip(values.iter().cloned()).collect());
    let kept = found.into_iter().filter(|values| prover.truth(&within_reach(&at(values))) != Some(false)).unique();
    let size = |value: &Term| context.evaluator(STEPS).value(value, &Point::new()).ok();
    let numbers = kept.map(|values| values.iter().map(size).collect::<Option<Vec<_>>>()).collect::<Option<Vec<_>>>();
    Ok(listed(numbers.ok_or_else(|| GaveUp::stuck("the solutions cannot be put in order"))?))
}

fn listed(solutions: Vec<Vec<Number>>) -> Answer {
    let ascending = solutions.into_iter().unique().ordered_by(Clone::clone);
    Answer::Solutions(ascending.map(|values| values.iter().map(Term::from).collect()).collect())
}

/// The pattern of the small solutions.
pub(super) fn by_samples(context: Context, question: &Goal) -> Search<Answer> {
    let (range, likely) = (&question.range, within_reach(&question.claim));
    if range.variables.iter().any(|variable| variable.domain == Domain::Real) {
        return Err(GaveUp::stuck(
            "the condition was not solved; its solutions may be infinitely many, or may need more than square roots",
        ));
    }
    let mut sampler = Sampler::new(context.theory, range, STEPS);
    let [n] = &range.variables[..] else {
        let points = sampler.sweep(&likely, POINTS).filter(|(_, trial)| *trial == Trial::Holds);
        let found =
            points.map(|(point, _)| range.variables.iter().map(|x| point[&x.name].clone()).collect()).collect_vec();
        if found.len() > MAX_PERIOD / 2 {
            return Err(GaveUp::stuck(
                "the solutions seem infinitely many, and only those of one unknown can then be described",
            ));
        }
        return Ok(listed(found));
    };
    let longest = common_modulus(&question.range.formula().and(question.claim.clone())).max(MAX_PERIOD);
    let values = VALUES.max(4 * longest as i64);
    let low = if n.domain == Domain::Natural { 0 } else { -values };
    let mut holds = |value: i64| match sampler.test(&likely, &Point::from([(n.name.clone(), value.into())])) {
        Trial::Spent => Err(GaveUp::stuck("the condition takes too long to try")),
        trial => Ok(trial == Trial::Holds),
    };
    let pattern: Vec<bool> = (low..=values).map(&mut holds).try_collect()?;
    describe(&Term::from(&n.name), low, &pattern, longest)
        .ok_or_else(|| GaveUp::stuck("the small solutions cannot be described by a list, bounds or remainders"))
}

/// The least common multiple of the numbers by which a condition divides, unless it is too large to try.
fn common_modulus(condition: &Formula) -> usize {
    let moduli =
        condition.literals().into_iter().filter_map(|x| Multiple::of(x)?.divisor.as_rational()?.abs().to_i64());
    let larger = |all: i64, modulus: i64| all.lcm(&modulus.clamp(1, POINTS as i64));
    moduli.fold(1, |all, modulus| Some(larger(all, modulus)).filter(|x| *x <= 5 * POINTS as i64).unwrap_or(all))
        as usize
}

/// A list, some intervals, or some remainders from a point on, for the truth of a condition from `low` up.
fn describe(n: &Term, low: i64, pattern: &[bool], longest: usize) -> Option<Answer> {
    let (value, settled) = (|place: usize| low + place as i64, pattern.len() * 3 / 4);
    let period = (1..=longest)
        .find(|period| (settled - 2 * period..pattern.len() - period).all(|x| pattern[x] == pattern[x + period]))?;
    let start =
        (0..settled).rev().find(|&place| pattern[place] != pattern[place + period]).map_or(0, |place| place + 1);
    let classes =
        (start..start + period).filter(|&place| pattern[place]).map(|place| value(place).rem_euclid(period as i64));
    let classes =
        classes.sorted().map(|r| Term::call(Builtin::Mod, [n.clone(), (period as i64).into()]).equals(r)).collect_vec();
    let is_open_below = low < 0 && pattern[..MAX_PERIOD].contains(&true);
    if classes.is_empty() && !is_open_below {
        return Some(listed(pattern.iter().positions(|&holds| holds).map(|place| vec![value(place).into()]).collect()));
    }
    let mut parts = Vec::new();
    for (_, run) in (0..start).chunk_by(|&place| pattern[place]).into_iter().filter(|(holds, _)| *holds) {
        let (first, last) = run.minmax().into_option()?;
        match last - first {
            _ if first == 0 && low < 0 => parts.push(n.at_most(value(last))),
            0 | 1 => parts.extend((first..=last).map(|place| n.equals(value(place)))),
            _ => parts.push(Term::from(value(first)).at_most(n).and(n.at_most(value(last)))),
        }
    }
    let from = Formula::all((start > 0).then(|| n.at_least(value(start))));
    let tail = if classes.len() == period { from } else { from.and(Formula::any(classes.clone())) };
    parts.extend((!classes.is_empty()).then_some(tail));
    (parts.len() <= MAX_PERIOD / 4).then(|| Answer::Where(Formula::any(parts)))
}
