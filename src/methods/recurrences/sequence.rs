//! One sequence: its recurrence and first values as they are read, and the proof that a formula gives it.

use super::definition::Call;
use super::rewriting::Rewriting;
use crate::algebra::Poly;
use crate::logic::{Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::{Effort, GaveUp, Lemma, Prover, Search};

/// a(n + d) = `coefficients`\[0\] a(n) + ... + `coefficients`\[d - 1\] a(n + d - 1) + `forcing`, for n >= `start`.
pub(super) struct Sequence {
    /// The sequence at `n`.
    pub call: Call,
    pub n: Name,
    pub coefficients: Vec<Poly>,
    pub forcing: Poly,
    pub start: u32,
    /// The right side of the recurrence for a(n), as it was written.
    pub body: Term,
}

impl Sequence {
    /// `call` has the variable `n` for its index.
    pub fn read(prover: &mut Prover, call: Call, n: Name) -> Search<Self> {
        let stuck = |fault: &str| GaveUp::Stuck(format!("the recurrence for {} {fault}", call.term));
        let general = call.general(prover).ok_or_else(|| stuck("has no single clause for all large indices"))?;
        let not_linear = || stuck("is not linear in a fixed number of earlier terms");
        let order = call.linear(prover, &general.body).ok_or_else(not_linear)?.order();
        let ahead = Term::from(&n) + i64::from(order);
        let combination = call.at(&ahead).linear(prover, &general.body.replace(&n, &ahead)).ok_or_else(not_linear)?;
        let mut coefficients = vec![Poly::zero(); order as usize];
        for earlier in combination.terms {
            if prover.poly(&earlier.call.at(&n).term)? != prover.poly(&call.term)? {
                return Err(stuck("uses another sequence, or changes another argument"));
            }
            coefficients[(order - earlier.back) as usize] = earlier.coefficient;
        }
        let start = general.from.checked_sub(order).filter(|_| order > 0);
        let start = start.ok_or_else(|| stuck("has too few first values"))?;
        Ok(Self { call, n, coefficients, forcing: combination.rest, start, body: general.body })
    }

    pub fn order(&self) -> u32 {
        self.coefficients.len() as u32
    }

    pub fn at(&self, index: u32) -> Term {
        self.call.at(i64::from(index)).term
    }

    /// The value at a numeral, and the proof of it.
    pub fn value(&self, prover: &mut Prover, given: &Formula, index: u32) -> Search<(Poly, Lemma)> {
        let term = self.at(index);
        let poly = prover.poly(&term)?;
        let undefined = || GaveUp::Stuck(format!("no value was found for {term}"));
        let mut rewriting = Rewriting::new(prover, std::slice::from_ref(&poly)).ok_or_else(undefined)?;
        let value =
            rewriting.reduce(&poly).filter(|value| *value != poly || poly.degree() == 0).ok_or_else(undefined)?;
        let written = prover.term(&value);
        Ok((value, rewriting.justify(prover, given)?.conclude(prover, &term, &written)?))
    }

    pub fn initial(&self, prover: &mut Prover, given: &Formula) -> Search<Vec<Poly>> {
        (self.start..self.start + self.order()).map(|index| Ok(self.value(prover, given, index)?.0)).collect()
    }

    /// The induction that follows the recurrence.
    pub fn scheme(&self, given: &Formula, formula: &Term) -> Scheme {
        let first = i64::from(self.start).into();
        Scheme::upwards(given, &self.n, first, self.call.term.equals(formula)).of_order(self.order().into(), 0)
    }

    /// Proves that `formula` gives the sequence from `start` on: it has the first values and obeys the recurrence.
    pub fn verify(&self, prover: &mut Prover, given: &Formula, formula: &Term) -> Search<Lemma> {
        self.verify_by(prover, given, formula, |prover, scope, obeys| prover.prove(&scope.implies(obeys.clone()), &[]))
    }

    /// The same, where `check` proves that the formula obeys the recurrence.
    pub fn verify_by(
        &self,
        prover: &mut Prover,
        given: &Formula,
        formula: &Term,
        check: fn(&mut Prover, &Formula, &Formula) -> Search<Lemma>,
    ) -> Search<Lemma> {
        let scheme = self.scheme(given, formula);
        let (scope, ahead) = (scheme.scope(), scheme.variable() + scheme.reach);
        let unfolded = prover.prove_step(&scope, &self.call.at(&ahead).term, &self.body.replace(&self.n, &ahead))?;
        let shifted = |offset: i64| formula.replace(&self.n, scheme.variable() + offset);
        let earlier = (0..).zip(&self.coefficients).map(|(offset, c)| prover.term(c) * shifted(offset));
        let right = Term::add_all(earlier) + prover.term(&self.forcing);
        let obeys = check(prover, &scope, &shifted(scheme.reach).equals(right))?;
        let mut lemmas = vec![unfolded, obeys];
        // With these the step is linear, however large the coefficients are.
        for (offset, c) in (0..).zip(&self.coefficients) {
            let (c, earlier) = (prover.term(c), self.call.at(scheme.variable() + offset).term);
            if self.order() > 1 && c.mentions(&self.n) {
                let law = |[c, x, y]: [Term; 3]| x.equals(&y).implies((&c * x).equals(c * y));
                lemmas.push(prover.law([&c, &earlier, &shifted(offset)], law)?);
            }
        }
        let step = scheme.given().implies(scheme.wanted());
        let plainly =
            (lemmas.len() > 2).then(|| prover.with(Effort::OPAQUE, |prover| prover.prove(&step, &lemmas)).ok());
        let step = plainly.flatten().map_or_else(|| prover.prove(&step, &lemmas), Ok)?;
        self.conclude(prover, given, &scheme, &step)
    }

    /// Checks the base cases against the first values.
    pub fn conclude(&self, prover: &mut Prover, given: &Formula, scheme: &Scheme, step: &Lemma) -> Search<Lemma> {
        let mut bases = Vec::new();
        for index in self.start..self.start + scheme.reach as u32 {
            bases.push((i64::from(index).into(), self.value(prover, given, index)?.1));
        }
        let step = prover.at(step, &self.n, scheme.variable() - scheme.reach)?;
        scheme.close(prover, &bases, step)
    }
}
