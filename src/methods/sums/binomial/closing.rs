//! The closed form of one sum: a route for the general case, and each exceptional case on its own.

use itertools::Itertools;

use super::convolution::Convolution;
use super::diagonal::Diagonal;
use super::pascal::Differences;
use super::row::Row;
use super::{is_binomial, summand};
use crate::algebra::Poly;
use crate::logic::{Fold, Formula, Name, Series, Term};
use crate::methods::sums;
use crate::solver::series::apart;
use crate::solver::shifts::pointwise;
use crate::solver::working::{Block, Derivation, Prose, prose};
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};

/// A sum of at most this many terms is left to be written out.
const SHORT: i64 = 24;
/// At how many values a condition may fail.
const MAX_EXCEPTIONS: i64 = 9;

pub(crate) struct Closed {
    pub value: Term,
    /// What is given implies that the sum equals `value`.
    pub lemma: Lemma,
    pub working: Derivation,
}

pub(super) trait Route {
    /// Integers that must not be negative.
    fn conditions(&self, prover: &mut Prover) -> Search<Vec<Poly>>;

    /// `scope` implies the conditions.
    fn prove(&self, prover: &mut Prover, scope: &Formula, series: &Series) -> Search<Closed>;
}

/// A part of `scope` in which the route does not apply.
struct Exception {
    scope: Formula,
    condition: Formula,
    /// The value that the condition gives a variable. With none, the range is empty.
    point: Option<(Name, Term)>,
}

/// Closes a sum with a binomial in its term, if there is an elementary route.
pub(crate) fn close(prover: &mut Prover, given: &Formula, series: &Series) -> Search<Closed> {
    if series.fold == Fold::Sum
        && short_length(prover, series)?.is_none()
        && let Some(spelt) = super::from_factorials(prover, given, series)?
    {
        let Closed { value, lemma, working } = close(prover, given, &spelt.series)?;
        let claim = given.implies(Term::from(series.clone()).equals(&value));
        let lemma = prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &[spelt.lemma, lemma]))?;
        return Ok(Closed { value, lemma, working: [spelt.working, working].concat() });
    }
    let varies = |part: &Term| is_binomial(part) && part.mentions(&series.index);
    if series.fold != Fold::Sum || !series.body.contains(varies) || short_length(prover, series)?.is_some() {
        return Err(GaveUp::stuck("this is not a long sum of binomials"));
    }
    let series = &apart(given, series);
    prover.reserve(&series.clone().into());
    let factors = summand::read(prover, series)?;
    if let Some(convolution) = Convolution::read(prover, given, series, &factors) {
        return follow(prover, given, series, &convolution);
    }
    let products = factors.into_iter().map(|factors| factors.product(prover)).collect::<Option<Vec<_>>>();
    let products = products.ok_or_else(|| GaveUp::stuck("the term is not a binomial times powers"))?;
    let (row, differences) = (Row::read(prover, series, &products), Differences::read(prover, series, &products));
    let diagonal = Diagonal::read(prover, series, &products);
    let routes = [
        row.as_ref().map(|x| x as &dyn Route),
        differences.as_ref().map(|x| x as _),
        diagonal.as_ref().map(|x| x as _),
    ];
    for route in routes.into_iter().flatten() {
        match follow(prover, given, series, route) {
            Err(GaveUp::Stuck(_)) => {}
            outcome => return outcome,
        }
    }
    Err(GaveUp::stuck("the sum has no elementary route"))
}

fn short_length(prover: &mut Prover, series: &Series) -> Search<Option<i64>> {
    Ok(prover.poly(&(&series.high - &series.low + 1))?.to_i64().filter(|&length| length <= SHORT))
}

fn follow(prover: &mut Prover, given: &Formula, series: &Series, route: &dyn Route) -> Search<Closed> {
    let (scope, exceptions) = exceptions(prover, given, series, route)?;
    let (sum, mut closed) = (Term::from(series.clone()), route.prove(prover, &scope, series)?);
    closed.simplify(prover, &scope, &sum)?;
    if exceptions.is_empty() {
        return Ok(closed);
    }
    let usual = Formula::all(scope.conjuncts().into_iter().skip(given.conjuncts().len()));
    closed.working.insert(0, Block::Paragraph(prose!["First let ", usual, "."]));
    let (mut agreeing, mut others) = (Vec::new(), Vec::new());
    for exception in exceptions.iter().rev() {
        match exception.include(prover, series, &mut closed)? {
            None => agreeing.insert(0, &exception.condition),
            Some(value) => others.insert(0, prose!["For ", &exception.condition, " the sum is ", value, "."]),
        }
    }
    if !agreeing.is_empty() {
        let remark = prose!["A direct check shows that the formula holds for ", Prose::list(agreeing, "and"), " too."];
        others.insert(0, remark);
    }
    closed.working.push(Block::Paragraph(Prose::concat(Itertools::intersperse(others.into_iter(), prose![" "]))));
    Ok(closed)
}

/// Where the route applies, and the cases that this leaves.
fn exceptions(
    prover: &mut Prover,
    given: &Formula,
    series: &Series,
    route: &dyn Route,
) -> Search<(Formula, Vec<Exception>)> {
    let (mut scope, mut exceptions) = (given.clone(), Vec::new());
    let conditions = route.conditions(prover)?.into_iter().unique();
    for excess in conditions.sorted_by_key(Poly::constant_term) {
        let mut shortfall = None;
        for below in 0..=MAX_EXCEPTIONS {
            if prover.briefly(&scope.implies(prover.term(&excess).at_least(-below)), &[])?.is_some() {
                shortfall = Some(below);
                break;
            }
        }
        let (holds, outer) = (sums::non_negative(prover, &excess), scope.clone());
        let unsettled = || GaveUp::stuck("the range does not fit the row");
        match shortfall {
            Some(0) => continue,
            _ if excess.degree() == 0 => return Err(unsettled()),
            Some(shortfall) => {
                for below in (1..=shortfall).rev() {
                    let zero = &excess + Poly::from(below);
                    let (name, value) = pointwise::solve(prover, &zero).ok_or_else(unsettled)?;
                    // A fraction is no value of an integer.
                    if prover.poly(&value)?.as_constant().is_none_or(|value| value.is_integer()) {
                        let scope = if below == shortfall {
                            outer.clone()
                        } else {
                            outer.and(sums::non_negative(prover, &zero))
                        };
                        exceptions.push(Exception {
                            scope,
                            condition: Term::from(&name).equals(&value),
                            point: Some((name, value)),
                        });
                    }
                }
            }
            None => {
                let is_empty = outer.and(!holds.clone()).implies(series.high.below(&series.low));
                prover.briefly(&is_empty, &[])?.ok_or_else(unsettled)?;
                exceptions.push(Exception { scope: outer.clone(), condition: !holds.clone(), point: None });
            }
        }
        scope = outer.and(holds);
    }
    Ok((scope, exceptions))
}

impl Closed {
    fn simplify(&mut self, prover: &mut Prover, scope: &Formula, sum: &Term) -> Search<()> {
        let simpler = sums::collect(prover, scope, &self.value, None)?;
        if simpler.to_string().len() >= self.value.to_string().len() || !sums::is_defined(prover, scope, &simpler)? {
            return Ok(());
        }
        let Ok(same) = pointwise::prove(prover, scope, &self.value.equals(&simpler)) else { return Ok(()) };
        let lemmas = [self.lemma.clone(), same];
        self.lemma =
            prover.with(Effort::OPAQUE, |prover| prover.prove(&scope.implies(sum.equals(&simpler)), &lemmas))?;
        prover.continue_chain(&mut self.working, scope, &simpler, &lemmas);
        self.value = simpler;
        Ok(())
    }
}

impl Exception {
    /// Extends `closed` to this case. Returns the value here, if the formula does not give it.
    fn include(&self, prover: &mut Prover, series: &Series, closed: &mut Closed) -> Search<Option<Term>> {
        let (sum, point) = (Term::from(series.clone()), self.point.iter().cloned().collect());
        let here = self.scope.and(self.condition.clone()).substitute(&point);
        let (sum_here, formula) = (sum.substitute(&point), closed.value.substitute(&point));
        let Term::Series(series) = &sum_here else { return Err(GaveUp::stuck("this is not a sum")) };
        let length = if self.point.is_some() { short_length(prover, series)? } else { Some(0) };
        let (own, found) = match length {
            Some(length) => {
                let terms = prover.tidy(&Term::add_all((0..length).map(|i| series.at(&series.low + i))))?;
                (terms.clone(), prover.prove(&here.implies(sum_here.equals(terms)), &[])?)
            }
            None => close(prover, &here, series).map(|closed| (closed.value, closed.lemma))?,
        };
        let is_defined = sums::is_defined(prover, &here, &formula)?;
        let agrees = is_defined.then(|| pointwise::prove(prover, &here, &own.equals(&formula)).ok()).flatten();
        let differs = agrees.is_none();
        let claim =
            self.scope.and(self.condition.clone()).implies(sum.equals(if differs { &own } else { &closed.value }));
        let known = [found].into_iter().chain(agrees).collect_vec();
        let mut lemmas = vec![prover.with(Effort::OPAQUE, |prover| prover.prove(&claim.substitute(&point), &known))?];
        if let Some((name, value)) = &self.point {
            lemmas.push(prover.congruence(&claim, name, value)?);
        }
        let lemmas = [prover.conjoin(&claim, &lemmas)?, closed.lemma.clone()];
        if differs {
            closed.value = Term::conditional(self.condition.clone(), own.clone(), closed.value.clone());
        }
        closed.lemma = prover
            .with(Effort::OPAQUE, |prover| prover.prove(&self.scope.implies(sum.equals(&closed.value)), &lemmas))?;
        Ok(differs.then_some(own))
    }
}
