//! A formula for every n, fitted to values as a combination of powers of n, of k and of numbers to the k, where k is
//! the rounded logarithm of n.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::{Dividing, blocks, least, number};
use crate::algebra::{Number, Poly, linear};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::methods::recurrences::Found;
use crate::methods::recurrences::definition::Call;
use crate::solver::working::{Block, prose};
use crate::solver::{GaveUp, Prover, Search, unless_stuck};

/// The values of one sequence, in which its parameters may stand.
#[derive(Default)]
pub(super) struct Table(FxHashMap<i64, Poly>);

impl Table {
    pub fn value(&mut self, prover: &mut Prover, own: &Dividing, index: i64) -> Option<Poly> {
        if let Some(known) = self.0.get(&index) {
            return Some(known.clone());
        }
        let mut body = own.call.clause(prover, index)?;
        body = settled(prover, &body);
        let mut value = prover.poly(&body).ok()?;
        for var in value.variables() {
            if let Some(call) = Call::of(prover, &prover.atom_term(var)).filter(|call| call.at(0).term == own.at(0)) {
                // Only a call that about halves the index keeps the recursion shallow.
                let inner = number(prover, call.index()).filter(|&inner| inner < index && inner <= index / 2 + 8)?;
                value = value.substitute(var, &self.value(prover, own, inner)?);
            }
        }
        (value.degree() <= 64 && value.terms().iter().all(|(_, c)| c.bits() < 4096)).then_some(())?;
        self.0.insert(index, value.clone());
        Some(value)
    }
}

/// With its conditions decided and its built-in functions worked out, where they have no variable.
fn settled(prover: &Prover, term: &Term) -> Term {
    match term {
        Term::If(choice) if let Some(holds) = prover.truth(&choice.condition) => {
            settled(prover, if holds { &choice.then } else { &choice.otherwise })
        }
        Term::Call(..) if let Some(value) = prover.value(term) => value,
        _ => term.map_children(&mut |part| settled(prover, part)),
    }
}

/// The sum of the coefficients of the calls, where it is a number.
fn weight(prover: &mut Prover, own: &Dividing) -> Option<Number> {
    let body = settled(prover, &own.call.clause(prover, own.base * 1000)?);
    let body = prover.poly(&body).ok()?;
    let calls = body.variables().into_iter().filter(|&var| Call::of(prover, &prover.atom_term(var)).is_some());
    calls.map(|var| body.coefficients_in(var)[1].as_constant()).try_fold(Number::zero(), |sum, c| Some(sum + c?))
}

/// The terms that a formula may have, the plainest first. `rounded` stands for k.
fn shapes(own: &Dividing, weight: &Number, n: &Term, rounded: &Term) -> Vec<Term> {
    let base = Number::from(own.base);
    let power = |x: &Number| if x.is_one() { 1.into() } else { Term::from(x).pow(rounded) };
    let (whole, part, k) = (power(weight), power(&(weight / &base)), rounded.clone());
    let mut shapes = vec![1.into(), n.clone(), n.pow(2), k.clone(), n * &k, power(&base), whole.clone(), n * part];
    shapes.extend([k.pow(2), &k * whole, &k * power(&base), n * power(&base), power(&base.pow(2)), n * k.pow(2)]);
    shapes.push(Term::call(Builtin::Digitsum, [own.base.into(), n.clone()]));
    shapes.into_iter().unique().collect()
}

pub(super) fn derive(prover: &mut Prover, own: &Dividing, n: &Name, hypothesis: &Formula) -> Search<Found> {
    let (variable, term) = (Term::from(n), own.at(n));
    let stuck = || {
        let power = own.at(Term::from(own.base).pow(Term::variable("k")));
        GaveUp::Stuck(format!("no formula in {n} and its rounded logarithm fits {term}; there may be one for {power}"))
    };
    let (first, weight) = (least(prover, hypothesis, n)?, weight(prover, own).ok_or_else(stuck)?);
    let (mut table, mut samples) = (Table::default(), Vec::new());
    for power in (3..=8).map(|k| own.base.pow(k)) {
        for index in [power, power + 1, power + 3, power + power / 2 + 1, power * own.base - 1] {
            samples.push((index, table.value(prover, own, index).ok_or_else(stuck)?));
        }
    }
    let log = Term::call(Builtin::Log, [own.base.into(), variable.clone()]);
    let mut fits = [Builtin::Floor, Builtin::Ceil].map(|function| {
        let shapes = shapes(own, &weight, &variable, &Term::call(function, [log.clone()]));
        fit(prover, &shapes, n, &samples)
    });
    let size = |fit: &Option<Term>| fit.as_ref().map_or(usize::MAX, |fit| fit.to_string().len());
    if size(&fits[1]) < size(&fits[0]) {
        fits.swap(0, 1);
    }
    for general in fits.into_iter().flatten().unique() {
        // The first values may lie off the formula, and 0 has no logarithm.
        let mut early = Vec::new();
        for index in first..own.base.pow(2).min(16) {
            let Some(value) = table.value(prover, own, index) else { continue };
            let there = settled(prover, &general.replace(n, index));
            let is_off = prover.poly(&there).ok().as_ref() != Some(&value);
            early.push((index, prover.term(&value), is_off));
        }
        early.truncate(early.iter().rposition(|(.., is_off)| *is_off).map_or(0, |last| last + 1));
        let range = early.last().map_or(hypothesis.clone(), |(last, ..)| hypothesis.and(variable.at_least(last + 1)));
        let proved = unless_stuck(blocks::in_variable(prover, own, n, &range, &term.equals(&general)))?;
        let Some((lemma, working)) = proved else { continue };
        let mut derivation = vec![Block::Paragraph(prose!["Fitting a formula to computed values suggests that"])];
        derivation.push(Block::Aim(term.equals(&general)));
        derivation.extend(working);
        let (mut formula, mut lemmas) = (general, vec![lemma]);
        for (index, value, _) in early.iter().rev() {
            let known = own.at(*index).equals(value);
            let clauses = super::unfolding::values(prover, &known)?;
            lemmas.push(prover.prove(&hypothesis.replace(n, *index).implies(known.clone()), &clauses)?);
            lemmas.push(prover.congruence(&hypothesis.implies(term.equals(value)), n, &(*index).into())?);
            derivation.push(Block::Paragraph(prose!["The formula leaves out ", known, "."]));
            formula = Term::conditional(variable.equals(*index), value.clone(), formula);
        }
        let lemma = prover.prove(&hypothesis.implies(term.equals(&formula)), &lemmas)?;
        return Ok(Found { formula, lemma, derivation });
    }
    Err(stuck())
}

/// The combination of the shapes that has these values.
fn fit(prover: &mut Prover, shapes: &[Term], n: &Name, samples: &[(i64, Poly)]) -> Option<Term> {
    let mut rows = Vec::new();
    for (index, value) in samples {
        let row = shapes.iter().map(|shape| prover.poly(&prover.value(&shape.replace(n, *index))?).ok());
        rows.push(row.chain([Some(value.clone())]).collect::<Option<Vec<_>>>()?);
    }
    let weights = linear::solve(rows)?.into_iter().map(|weight| weight.numerator.divide(&weight.denominator));
    let weights = weights.collect::<Option<Vec<_>>>()?;
    let parts = weights.iter().zip(shapes.iter().cloned()).rev().filter(|(weight, _)| !weight.is_zero());
    let mut parts = parts.collect_vec();
    if let Some(plus) = parts.iter().position(|(weight, _)| weight.leading_coefficient().sign().is_gt()) {
        parts[..=plus].rotate_right(1);
    }
    Some(prover.combination(parts))
}
