//! Two roots that need the square root of a term with parameters.

use itertools::Itertools;

use super::constant::{Kind, Remainder, constants};
use super::sequence::Sequence;
use crate::algebra::{Number, Poly};
use crate::logic::{Builtin, Formula, Name, Term};
use crate::solver::linear::equation::Rest;
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, Section, prose};
use crate::solver::{GaveUp, Lemma, Prover, Search, letter};

/// The sum of each weight times its root to the power `exponent`.
pub(super) struct Pair {
    roots: [Term; 2],
    weights: [Term; 2],
    exponent: Term,
}

pub(super) fn solve(
    prover: &mut Prover,
    given: &Formula,
    rest: &Rest,
    n: &Name,
    start: u32,
) -> Search<Option<Remainder>> {
    let ([q, p], [first, second]) = (&rest.coefficients[..], &rest.initial[..]) else { return Ok(None) };
    let middle = p.scale(&Number::from(2).inverse());
    let square = prover.quotient(&(middle.pow(2) + q))?;
    let factored = (&square.numerator * &square.denominator).factor();
    let size = factored.constant.abs().as_rational().and_then(Number::sqrt);
    let Some(scale) = size.and_then(|size| size.components().find(|c| !c.is_zero()).cloned().map(Number::from)) else {
        return Ok(None);
    };
    // The roots are `middle` plus or minus `outside` times the root of `inside`.
    let (mut inside, mut outside) = (Poly::from(&factored.constant / scale.pow(2)), Poly::from(scale));
    for factor in &factored.factors {
        inside = inside * factor.base.pow(factor.exponent % 2);
        outside = outside * factor.base.pow(factor.exponent / 2);
    }
    if inside.as_constant().is_some_and(|x| x.sign().is_lt()) || factored.factors.is_empty() {
        return Ok(None);
    }
    let radicand = crate::solver::tidy::minus_last(prover.term(&inside));
    if prover.attempt(given, &radicand.at_least(0), &[])?.is_none() {
        return Err(GaveUp::Stuck(format!("the characteristic roots are real only if {}", radicand.at_least(0))));
    }
    let root = if inside == Poly::one() { 1.into() } else { Term::call(Builtin::Sqrt, [radicand]) };
    let (middle, outside) = (prover.term(&middle), prover.term(&outside) / prover.term(&square.denominator));
    let [first, second] = [first, second].map(|value| prover.factored_quotient(value));
    let half = prover.tidy(&(&first / Term::from(2)))?;
    let skew = prover.tidy(&((second - &middle * first) / (Term::from(2) * &outside)))?;
    let radius = &outside * &root;
    let roots = [prover.tidy(&(&middle + &radius))?, prover.tidy(&(&middle - &radius))?];
    let exponent = Term::from(n) - i64::from(start);
    let [up, down] = roots.each_ref().map(|root| root.pow(&exponent));
    let (sum, gap) = (&up + &down, &up - &down);
    let even = if half.is_zero() { half.clone() } else { times(half.clone(), sum) };
    let odd = if skew.is_zero() { skew.clone() } else { prover.tidy(&(&skew / &root))? };
    let formula = even + if skew.is_zero() { skew } else { times(odd.clone(), gap) };
    let pair = Pair { roots, weights: [&half + &odd, &half - &odd], exponent };
    Ok(Some(Remainder { formula, divisors: vec![square.numerator], kind: Kind::Radicals(pair) }))
}

impl Pair {
    /// Proves `claim`, that the sum obeys the recurrence with no forcing, as the powers of each root do.
    pub fn obeys(
        &self,
        prover: &mut Prover,
        given: &Formula,
        scope: &Formula,
        sequence: &Sequence,
        claim: &Formula,
    ) -> Search<Lemma> {
        let order = i64::from(sequence.order());
        let t = |place: i64| Term::from(&letter(place as usize));
        let obeyed = |at: &dyn Fn(i64) -> Term| at(order).equals(Term::add_all((0..order).map(|k| t(5 + k) * at(k))));
        let is_root = |place| obeyed(&|k| t(place).pow(k));
        let powers = |place| obeyed(&|k| t(place).pow(t(4) + k));
        let sum = obeyed(&|k| t(2) * t(0).pow(t(4) + k) + t(3) * t(1).pow(t(4) + k));
        let law = Formula::all([t(4).natural(), is_root(0), is_root(1)]).implies(sum);
        let coefficients = sequence.coefficients.iter().map(|c| prover.term(c)).collect_vec();
        let values = self.roots.iter().chain(&self.weights).chain([&self.exponent]).chain(&coefficients).collect_vec();
        let mut lemmas = vec![prover.law_from(&law, &values, |prover| {
            let each =
                [0, 1].map(|place| prover.prove(&t(4).natural().and(is_root(place)).implies(powers(place)), &[]));
            prover.prove(&law, &each.into_iter().collect::<Search<Vec<_>>>()?)
        })?];
        let with = values.iter().enumerate().map(|(place, &x)| (letter(place), x.clone())).collect();
        for place in [0, 1] {
            lemmas.push(prover.prove(&given.implies(is_root(place).substitute(&with)), &[])?);
        }
        lemmas.push(prover.prove(&scope.implies(self.exponent.natural()), &[])?);
        prover.conjoin(&scope.implies(claim.clone()), &lemmas)
    }

    pub fn working(&self, prover: &mut Prover, term: &Term) -> Section {
        let letters = constants(prover, "ABCDEG", 2);
        let general =
            Term::add_all(letters.iter().zip(&self.roots).map(|(letter, root)| letter * root.pow(&self.exponent)));
        let fitted = letters.iter().zip(&self.weights).map(|(letter, weight)| letter.equals(weight));
        let body = vec![
            Block::Paragraph(prose!["It gives ", Prose::list(&self.roots, "and"), ", so the general solution is"]),
            Block::Aim(term.equals(general)),
            Block::Paragraph(prose!["The first values give ", Prose::list(fitted, "and"), "."]),
        ];
        Section { title: prose!["Use the quadratic formula."], body }
    }
}
