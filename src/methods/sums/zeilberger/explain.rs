//! The working: the mate, the boundary terms, the recurrence and the initial values.

use super::axis::Axis;
use super::boundary::{reduce, vanishes};
use super::recurrence::Recurrence;
use crate::algebra::{Factor, Factored, Number, Quotient};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::methods::sums::clean_up;
use crate::solver::Lemma;
use crate::solver::series::within;
use crate::solver::shifts::{Reader, pointwise};
use crate::solver::tidy::{fraction, minus_last, plain, times};
use crate::solver::working::{Block, Derivation, Prose, Section, bracketed, link, prose};
use crate::solver::{GaveUp, Prover, Search, unless_stuck};

/// A longer identity of rational functions only repeats the ratios before it.
const LONGEST_CHECK: usize = 160;

/// c0 term(n) + ... + cd term(n + d), from the last down.
pub(super) fn applied(prover: &mut Prover, axis: &Axis, found: &Recurrence, term: &Term) -> Term {
    let multiples = found.coefficients.iter().enumerate().rev().map(|(i, c)| {
        let shifted = prover.collect_brackets(&axis.shift(term, i));
        let is_negative = c.terms().iter().filter(|(_, c)| c.sign().is_lt()).count() * 2 > c.terms().len();
        if is_negative { -prover.combination([(&-c, shifted)]) } else { prover.combination([(c, shifted)]) }
    });
    Term::add_all(multiples)
}

/// A boundary term with its edge values filled in, proved equal.
fn evaluated(prover: &mut Prover, scope: &Formula, term: &Term, lemmas: &mut Vec<Lemma>) -> Search<Term> {
    let raw = prover.poly(term)?;
    let (reduced, _) = reduce(prover, scope, &raw)?;
    let reduced = prover.term(&reduced);
    let reduced = clean_up::with_known_signs(prover, &reduced);
    let value = prover.tidy(&reduced)?;
    let zero = raw - prover.poly(&value)?;
    match vanishes(prover, scope, &zero) {
        Err(GaveUp::Stuck(_)) => return Ok(prover.collect_brackets(term)),
        lemma => lemmas.push(lemma?),
    }
    Ok(value)
}

/// A function of the arguments, under the first of the letters that is free.
fn named(prover: &mut Prover, letters: &[&str], arguments: &[&Name], body: Term) -> Term {
    prover.define(&prover.unused(letters), arguments.iter().copied().cloned().collect(), body)
}

/// Each named term of `identity` as a multiple of `term`, which leaves an identity of rational functions.
fn by_ratios(prover: &mut Prover, scope: &Formula, term: &Term, identity: &Formula) -> Search<Derivation> {
    let stuck = || GaveUp::stuck("the terms have no plain ratios");
    let (mut reader, mut calls, spelt) = (Reader::default(), Vec::new(), prover.spell_out(term));
    let unit = reader.read(prover, &spelt)?;
    identity.walk(&mut |part| calls.extend((matches!(part, Term::Apply(_)) && part != term).then(|| part.clone())));
    let (mut rest, mut ratios, mut divisors) = (identity.clone(), Vec::new(), Vec::new());
    for call in calls {
        let value = reader.read(prover, &prover.spell_out(&call))?;
        let ratio = Quotient::new(value.numerator * &unit.denominator, value.denominator * &unit.numerator);
        let ratio = ratio.ok_or_else(stuck)?;
        if !ratio.variables().into_iter().all(|var| matches!(prover.atom_term(var), Term::Variable(_))) {
            return Err(stuck());
        }
        let Factored { mut constant, factors } = ratio.denominator.factor();
        let mut below = Vec::new();
        for Factor { mut base, exponent } in factors {
            // n - k + 1 reads better than k - n - 1.
            if prover.briefly(&scope.implies(prover.term(&base).below(0)), &[])?.is_some() {
                (base, constant) = (-base, constant * Number::from(-1).pow(exponent));
            }
            let factor = minus_last(prover.term(&base));
            let non_zero = factor.differs_from(0);
            if !divisors.contains(&non_zero) && prover.briefly(&scope.implies(non_zero.clone()), &[])?.is_none() {
                divisors.push(non_zero);
            }
            below.push(factor.pow(i64::from(exponent)));
        }
        let above = prover.factored(&ratio.numerator.scale(&constant.inverse()));
        let ratio = fraction(above, 1.into(), Term::mul_all(below));
        rest = rest.map_terms(&mut |side| side.swap(&call, &ratio));
        ratios.push((call, ratio));
    }
    let scope = scope.and(Formula::all(divisors.clone()));
    let (proviso, exception) = match divisors.is_empty() {
        true => (prose![], ""),
        false => {
            (prose![", where ", Prose::list(divisors, "and")], " Where a denominator is 0, check the claim directly.")
        }
    };
    let opening = prose!["To check it, cancel factorials to write each term as a multiple of ", term, proviso, ":"];
    let mut working = vec![Block::Paragraph(opening)];
    for (call, ratio) in ratios {
        let equation = call.equals(times(ratio.clone(), term.clone()));
        let spelt = equation.map_terms(&mut |side| prover.spell_out(side));
        let zero = prover.poly(&(prover.spell_out(&call) - times(ratio, prover.spell_out(term))))?;
        let lemma = pointwise::prove(prover, &scope, &spelt).or_else(|_| vanishes(prover, &scope, &zero))?;
        working.push(Block::Line(prover.line(&scope, &equation, &[lemma])?));
    }
    let rest = rest.map_terms(&mut |side| plain(&side.swap(term, &1.into())));
    if rest.to_string().len() > LONGEST_CHECK {
        let ending = prose!["Put these in, and divide by ", term, ". The sides agree on clearing the denominators."];
        working.push(Block::Paragraph(prose![ending, exception]));
        return Ok(working);
    }
    let lemma = pointwise::prove(prover, &scope, &rest)?;
    working.push(Block::Paragraph(prose![
        "Dividing by ",
        term,
        " leaves this, which holds on clearing the denominators.",
        exception
    ]));
    working.push(Block::Line(prover.line(&scope, &rest, &[lemma])?));
    Ok(working)
}

/// How one sum comes to its recurrence.
fn summed(prover: &mut Prover, axis: &Axis, found: &Recurrence) -> Search<Vec<Section>> {
    let (n, index, k) = (&axis.n, &found.core.index, Term::from(&found.core.index));
    let sum = named(prover, &["S", "T", "U", "V"], &[n], found.side.product());
    let term = named(prover, &["F", "H", "P", "A"], &[n, index], found.side.body());
    let mate = named(prover, &["G", "K", "Q", "B"], &[n, index], found.mate.clone());
    let scope = axis.scope(prover, found.order(), 0).and(Term::from(n).at_least(prover.term(&found.first)));
    let identity = applied(prover, axis, found, &term).equals(mate.replace(index, &k + 1) - &mate);
    let range = prose![&k, " from ", &found.core.low, " to ", &found.core.high];
    let from = Term::from(n).at_least(prover.term(&found.first));
    let inside = within(&scope, &found.core, 0);
    let mut mates = vec![
        Block::Aim(sum.equals(found.side.product())),
        Block::Aim(term.equals(found.side.body())),
        Block::Aim(mate.equals(&found.mate)),
        Block::Routine(vec![Block::Paragraph(prose!["Zeilberger's algorithm finds ", &mate, "."])]),
        Block::Paragraph(prose!["For ", from, " and ", range, ", we claim that"]),
        prover.display(&inside, &identity, &found.steps[..1]),
    ];
    mates.extend(unless_stuck(by_ratios(prover, &inside, &term, &identity))?.unwrap_or_else(|| {
        let has = |functions: &[Builtin]| {
            found.mate.contains(|part| matches!(part, Term::Call(f, _) if functions.contains(f)))
        };
        let then = match () {
            () if has(&[Builtin::Fib, Builtin::Lucas]) => {
                " By their recurrence, reduce the Fibonacci or Lucas numbers to two neighbours, and compare the \
                 coefficients of each."
            }
            () if has(&[Builtin::Harmonic]) => {
                " Write each harmonic number as the least of its neighbours plus reciprocals, and collect like terms."
            }
            () => "",
        };
        let check = prose!["To check it, write each binomial in factorials, and take out the common factors.", then];
        vec![Block::Paragraph(check)]
    }));
    let [upper, lower, outside] = &found.boundary;
    let opening =
        Section { title: prose!["Name the sum, its term, and a second term that will telescope."], body: mates };
    if found.order() > 2 && found.mate.to_string().len() > LONGEST_CHECK {
        let recurrence = applied(prover, axis, found, &sum).equals(&found.forcing);
        let title =
            prose!["Sum over ", &k, ". The right side telescopes. With the terms outside that range, this leaves"];
        let body = vec![prover.display(&scope, &recurrence, std::slice::from_ref(&found.lemma))];
        return Ok(vec![opening, Section { title, body }]);
    }
    let (mut values, mut lemmas) = (Vec::new(), vec![found.lemma.clone(), found.steps[1].clone()]);
    for part in [upper, &-lower.clone(), outside] {
        values.push(evaluated(prover, &scope, part, &mut lemmas)?);
    }
    values.retain(|value| !value.is_zero());
    let outside = prover.collect_brackets(outside);
    let ends =
        [&found.core.high + 1, found.core.low.clone()].map(|end| prover.collect_brackets(&mate.replace(index, end)));
    let title = match outside.is_zero() {
        true => prose!["Sum over ", &k, ". The right side telescopes."],
        false => prose!["Sum over ", &k, ". The right side telescopes. Add the terms that lie outside that range."],
    };
    let mut links = vec![link(&ends[0] - &ends[1] + outside)];
    links.extend((values.len() > 1).then(|| link(bracketed(values))));
    links.push(link(found.forcing.clone()));
    links.dedup_by_key(|link| link.term.to_string());
    let first = applied(prover, axis, found, &sum);
    Ok(vec![opening, Section { title, body: vec![prover.calculation(&scope, first, links, &lemmas)] }])
}

pub(super) fn relation(prover: &mut Prover, axis: &Axis, found: &Recurrence, starts: Derivation) -> Search<Derivation> {
    let (mut steps, from) = (summed(prover, axis, found)?, Term::from(&axis.n).at_least(prover.term(&found.first)));
    steps.push(Section { title: prose!["Rearranged, this is the claim for ", from, "."], body: starts });
    Ok(vec![Block::Steps(steps)])
}

/// The other side of an identity.
pub(super) enum Other<'a> {
    Sum(&'a Recurrence),
    /// With the lemma that it obeys the recurrence.
    Formula(&'a Term, Lemma),
}

pub(super) fn identity(
    prover: &mut Prover,
    axis: &Axis,
    own: &Recurrence,
    other: Other,
    delay: usize,
    starts: Derivation,
) -> Search<Derivation> {
    let mut steps = summed(prover, axis, own)?;
    let from = Term::from(&axis.n).at_least(axis.point(prover, delay));
    match other {
        Other::Sum(other) => {
            steps.extend(summed(prover, axis, other)?);
            steps.push(Section {
                title: prose!["So the two sides satisfy one recurrence for ", &from, "."],
                body: Vec::new(),
            });
        }
        Other::Formula(right, _)
            if own.order() == 0 && right.to_string() == own.forcing.to_string() && starts.is_empty() =>
        {
            return Ok(vec![Block::Steps(steps)]);
        }
        Other::Formula(right, lemma) => {
            let closed = named(prover, &["R", "C", "D", "E"], &[&axis.n], right - &own.side.rest);
            let obeyed: Formula = applied(prover, axis, own, &closed).equals(&own.forcing);
            let body = vec![
                Block::Aim(closed.equals(right - &own.side.rest)),
                prover.display(&axis.scope(prover, own.order(), delay), &obeyed, &[lemma]),
            ];
            steps.push(Section {
                title: prose!["The closed form satisfies the same recurrence for ", &from, "."],
                body,
            });
        }
    }
    if !starts.is_empty() {
        steps.push(Section { title: prose!["Check the base."], body: starts });
    }
    let leading = prover.factored(&own.coefficients[own.order()]);
    let n = Term::from(&axis.n);
    let reason = match leading.is_one() {
        true => prose!["The recurrence"],
        false => prose!["As ", leading, " is not 0 for ", from, ", the recurrence"],
    };
    if own.order() == 0 {
        let end = prose![reason, " fixes each value, so the two sides are equal."];
        return Ok(vec![Block::Steps(steps), Block::Paragraph(end)]);
    }
    let plan = prose!["We use induction on ", &n, ": the two sides obey the same recurrence, and start alike."];
    let end = prose![reason, " gives each value from those before it. So by induction the two sides are equal."];
    Ok(vec![Block::Paragraph(plan), Block::Steps(steps), Block::Paragraph(end)])
}
