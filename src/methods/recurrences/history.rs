//! Recurrences with a sum over all earlier terms. Differencing removes a linear one; any formula for one is proved
//! by strong induction.

use itertools::Itertools;

use super::Found;
use super::definition::{Call, General};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Builtin, Fold, Formula, Name, Series, Term, fresh_name};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Derivation, Link, Prose, prose};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search, refute, series};

/// The definition a(n) = `body`, in which `sum` gains one term at each step and is multiplied by `weight`.
pub(super) struct History {
    body: Term,
    sum: Term,
    weight: Term,
}

/// The calls in `term` of the sequence of `call`.
fn own_calls(prover: &Prover, call: &Call, term: &Term) -> Vec<Call> {
    let mut calls = Vec::new();
    term.walk(&mut |part| calls.extend(Call::of(prover, part).filter(|inner| inner.at(0).term == call.at(0).term)));
    calls.into_iter().unique_by(|call| call.term.clone()).collect()
}

/// The sums and products in `term` that run over the sequence.
pub(super) fn sums(prover: &Prover, call: &Call, term: &Term) -> Vec<Series> {
    let mut sums = Vec::new();
    term.walk(&mut |part| match part {
        Term::Series(series) if !own_calls(prover, call, part).is_empty() => sums.push(Series::clone(series)),
        _ => {}
    });
    sums.into_iter().unique().collect()
}

impl History {
    /// The recurrence that is left when the sum at n - 1 is taken from the sum at n.
    pub fn differenced(prover: &mut Prover, call: &Call, n: &Name, general: &General) -> Option<(Self, General)> {
        let series = sums(prover, call, &general.body).into_iter().exactly_one().ok()?;
        let (sum, before) = (Term::from(series.clone()), Term::from(n) - 1);
        let filled = prover.poly(&(Term::from(n) + &series.low - &series.high)).ok()?.to_i64()?;
        if series.fold != Fold::Sum || series.over(&series.low, 0).mentions(n) {
            return None;
        }
        let var = prover.poly(&sum).ok()?.variables().into_iter().exactly_one().ok()?;
        let [rest, weight] = prover.poly(&general.body).ok()?.coefficients_in(var).try_into().ok()?;
        let (rest, weight) = (prover.term(&rest), prover.term(&weight));
        let earlier = (call.at(&before).term - rest.replace(n, &before)) / weight.replace(n, &before);
        let linear = call.linear(prover, &(rest + &weight * (earlier + series.at(&series.high))))?;
        let mut terms = Vec::new();
        for earlier in &linear.terms {
            let coefficient = prover.quotient(&earlier.coefficient).ok()?;
            terms.push(crate::solver::tidy::times(prover.factored_quotient(&coefficient), earlier.call.term.clone()));
        }
        let added = prover.quotient(&linear.rest).ok()?;
        let body = Term::add_all(terms) + prover.factored_quotient(&added);
        let from = (general.from + 1).max(u32::try_from(filled.max(0)).ok()?);
        let weight = prover.tidy(&weight).ok()?;
        Some((Self { body: general.body.clone(), sum, weight }, General { body, from }))
    }

    /// The definition at `index` and just before it, and the term that the sum gains.
    pub fn steps(
        &self,
        prover: &mut Prover,
        scope: &Formula,
        call: &Call,
        n: &Name,
        index: &Term,
    ) -> Search<Vec<Lemma>> {
        let sum = self.sum.replace(n, index);
        let lowered = prover.lowered(&sum, &[1]).ok_or_else(|| GaveUp::stuck("the sum has no last term"))?;
        let mut steps = vec![prover.prove_step(scope, &sum, &lowered)?];
        for index in [index.clone(), index - 1] {
            steps.push(prover.prove_step(scope, &call.at(&index).term, &self.body.replace(n, &index))?);
        }
        Ok(steps)
    }

    pub fn idea(&self, n: &Name, index: &Term, prover: &mut Prover) -> Prose {
        let (weight, before) = (self.weight.mentions(n), prover.collect_brackets(&(index - 1)));
        let opening = if weight {
            prose!["Divide the recurrence by ", &self.weight, ", and subtract it"]
        } else {
            prose!["Subtract the recurrence"]
        };
        prose![
            opening,
            " at ",
            before,
            " from the same at ",
            index,
            ". All but one term of the sum cancels, which leaves"
        ]
    }
}

/// The convolution of Catalan's numbers, with any first value and constant factor.
pub(super) fn convolution(prover: &mut Prover, call: &Call, n: &Name, given: &Formula) -> Search<Option<Found>> {
    let Some(general) = call.general(prover) else { return Ok(None) };
    let is_quadratic =
        sums(prover, call, &general.body).iter().any(|sum| own_calls(prover, call, &sum.body).len() == 2);
    let Some(start) = call.first(prover, general.from).filter(|_| is_quadratic) else { return Ok(None) };
    let (first, second) = (call.value(prover, given, start)?.0, call.value(prover, given, start + 1)?.0);
    let (first, m) = (prover.term(&first), Term::from(n) - i64::from(start));
    let ratio = prover.term(&second) / &first;
    let ratio = prover.tidy(&ratio)?;
    let geometric = match &ratio {
        _ if ratio.is_one() => first,
        _ if ratio == first => ratio.pow(&m + 1),
        _ => first * ratio.pow(&m),
    };
    let catalan = &geometric * Term::call(Builtin::Binomial, [Term::from(2) * &m, m.clone()]) / (&m + 1);
    for (formula, kind) in [(catalan, "Catalan's numbers"), (geometric, "a geometric progression")] {
        let formula = prover.collect_brackets(&formula);
        let scheme = Scheme::upwards(given, n, i64::from(start).into(), call.term.equals(&formula));
        if refute::survives(prover.context, &Goal::under(&scheme.hypothesis, &scheme.claim)) {
            let (lemma, working) = induct(prover, call, n, given, &formula)?;
            let guess =
                vec![Block::Paragraph(prose![format!("The first terms suggest {kind}:")]), Block::Aim(scheme.claim)];
            return Ok(Some(Found { formula, lemma, derivation: [guess, working].concat() }));
        }
    }
    Ok(None)
}

/// Proves that `formula` gives every term. That it does up to n is said with no quantifier: the count of misses is 0.
pub(super) fn induct(
    prover: &mut Prover,
    call: &Call,
    n: &Name,
    given: &Formula,
    formula: &Term,
) -> Search<(Lemma, Derivation)> {
    let stuck = || GaveUp::stuck("the recurrence has no sum over its earlier terms");
    let general = call.general(prover).ok_or_else(stuck)?;
    let start = i64::from(call.first(prover, general.from).ok_or_else(stuck)?);
    let (index, last, claim) = (Term::from(n), i64::from(general.from) - 1, call.term.equals(formula));
    let (later, scope) = (&index + 1, Formula::all([given.clone(), index.integer(), index.at_least(last)]));
    let body = prover.collect_brackets(&general.body.replace(n, &later));
    let calls = own_calls(prover, call, &body);
    let assumed = |term: &Term| {
        calls.iter().fold(term.clone(), |term, call| term.swap(&call.term, &formula.replace(n, call.index())))
    };
    let (filled, next) =
        (prover.collect_brackets(&assumed(&body)), prover.collect_brackets(&formula.replace(n, &later)));
    let (identity, why) = prover.solve(&scope, &filled.equals(&next), crate::solver::Phase::Induct)?;

    let mut taken = scope.and(body.equals(formula)).free_variables();
    taken.extend(calls.iter().flat_map(|call| call.index().free_variables()));
    let j = fresh_name("j", &taken);
    let miss = |at: &Term| Term::conditional(claim.replace(n, at), 0.into(), 1.into());
    let misses = Term::sum(miss(&Term::from(&j)), &j, start, n);
    let (none, among) = (misses.equals(0), Formula::In { value: (&j).into(), low: start.into(), high: index.clone() });
    let counting = [
        prover.axiom(Axiom::Unfold(misses.clone()))?,
        prover.axiom(Axiom::Unfold(miss(&index)))?,
        prover.congruence(&claim.replace(n, &j), &j, &index)?,
    ];
    let meaning = misses.at_least(0).and(none.and(among).implies(claim.replace(n, &j)));
    let opaquely = |prover: &mut Prover, formula: Formula, lemmas: &[Lemma]| {
        prover.with(Effort::OPAQUE, |prover| prover.prove(&formula, lemmas))
    };
    let meaning = prover.with(Effort::OPAQUE, |prover| {
        prover.induct(&Formula::Truth(true), n, &(start - 1).into(), &meaning, &counting)
    })?;

    let known = scope.and(none.clone());
    let earlier = |prover: &mut Prover, term: &Term| -> Search<Vec<Lemma>> {
        let calls = own_calls(prover, call, term);
        calls.iter().map(|call| prover.at(&meaning, &j, call.index())).collect()
    };
    let mut lemmas = earlier(prover, &body)?;
    for sum in sums(prover, call, &body) {
        let sum = series::apart(&known, &sum);
        let swap = |term: Term, call: &Call| term.swap(&call.term, &formula.replace(n, call.index()));
        let closed =
            Series { body: own_calls(prover, call, &sum.body).iter().fold(sum.body.clone(), swap), ..sum.clone() };
        let (inside, mut steps, mut term) = (series::within(&known, &sum, 0), Vec::new(), sum.body.clone());
        for (inner, lemma) in own_calls(prover, call, &sum.body).iter().zip(earlier(prover, &sum.body)?) {
            let value = formula.replace(n, inner.index());
            let among = Formula::In { value: inner.index().clone(), low: start.into(), high: index.clone() };
            let bounds = series::within(&scope, &sum, 0).implies(among.and(index.at_least(start - 1)));
            steps.extend([lemma, prover.prove(&bounds, &[])?]);
            steps.push(prover.rewrite(&inner.term, &value, |x| sum.body.equals(term.swap(&inner.term, x)))?);
            term = term.swap(&inner.term, &value);
        }
        let pointwise = prover.conjoin(&inside.implies(sum.body.equals(&closed.body)), &steps)?;
        lemmas.push(prover.with(Effort::OPAQUE, |prover| {
            prover.termwise(&known, &[sum, closed], &|x| x[0].equals(&x[1]), &[pointwise])
        })?);
    }
    let following = call.at(&later).term;
    let links = [
        prover.prove_step(&scope, &following, &body)?,
        opaquely(prover, known.implies(body.equals(&filled)), &lemmas)?,
        identity,
    ];
    let mut steps = vec![opaquely(prover, known.implies(following.equals(&next)), &links)?];
    let mut bases = Vec::new();
    for lemma in &counting[..2] {
        steps.push(prover.at(lemma, n, &later)?);
        for first in start - 1..=last {
            bases.push(prover.at(lemma, n, first)?);
        }
    }
    let mut values = Vec::new();
    for first in start..=last {
        let (value, lemma) = call.value(prover, given, first as u32)?;
        bases.push(prover.prove(&given.implies(claim.replace(n, first)), &[lemma])?);
        values.push(call.at(first).term.equals(prover.term(&value)));
    }
    let scheme = Scheme::upwards(given, n, last.into(), none.clone());
    let base = opaquely(prover, given.implies(none.replace(n, last)), &bases)?;
    let step = opaquely(prover, scheme.given().implies(scheme.wanted()), &steps)?;
    let step = prover.at(&step, n, &index - 1)?;
    let never = prover.with(Effort::OPAQUE, |prover| scheme.close(prover, &[(last.into(), base.clone())], step))?;
    let early = prover.at(&meaning, n, last)?;
    let lemmas = [never, base, prover.at(&meaning, &j, n)?, prover.at(&early, &j, n)?];
    let lemma = opaquely(prover, Scheme::upwards(given, n, start.into(), claim).statement(), &lemmas)?;

    let chain = vec![
        Link::equal(body, prose!["by the recurrence"]),
        Link::equal(filled, prose!["by the induction hypothesis"]),
        Link::equal(next, prose!["as shown below"]),
    ];
    let step = [vec![prover.calculation(&known, following, chain, &links)], why].concat();
    let parts = vec![
        Block::section(
            prose!["Base."],
            vec![Block::Paragraph(prose!["The formula gives ", Prose::list(values, "and"), "."])],
        ),
        Block::section(prose!["Step. Assume the claim up to ", &index, "."], step),
    ];
    Ok((lemma, vec![Block::section(prose!["Proof by strong induction on ", index, "."], parts)]))
}
