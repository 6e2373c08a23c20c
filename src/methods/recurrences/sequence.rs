//! One sequence: its recurrence and first values as they are read, and the proof that a formula gives it.

use super::definition::Call;
use super::history::History;
use super::rewriting::Rewriting;
use crate::algebra::Poly;
use crate::logic::{Formula, Name, Term};
use crate::solver::induction::Scheme;
use crate::solver::working::{Block, Derivation};
use crate::solver::{GaveUp, Lemma, Prover, Search, letter};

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
    /// The definition, if it has a sum of all earlier terms. `body` is then what differencing leaves.
    pub history: Option<History>,
}

impl Sequence {
    /// `call` has the variable `n` for its index.
    pub fn read(prover: &mut Prover, call: Call, n: Name) -> Search<Self> {
        let stuck = |fault: &str| GaveUp::Stuck(format!("the recurrence for {} {fault}", call.term));
        let general = call.general(prover).ok_or_else(|| stuck("has no single clause for all large indices"))?;
        let (history, general) = match History::differenced(prover, &call, &n, &general) {
            Some((history, differenced)) => (Some(history), differenced),
            None => (None, general),
        };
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
        Ok(Self { call, n, coefficients, forcing: combination.rest, start, body: general.body, history })
    }

    pub fn order(&self) -> u32 {
        self.coefficients.len() as u32
    }

    pub fn at(&self, index: u32) -> Term {
        self.call.at(i64::from(index)).term
    }

    /// The value at a numeral, and the proof of it.
    pub fn value(&self, prover: &mut Prover, given: &Formula, index: u32) -> Search<(Poly, Lemma)> {
        self.call.value(prover, given, index)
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
        let obeys = self.obeyed_by(formula, &prover.term(&self.forcing), prover);
        let obeys = check(prover, &self.scheme(given, formula).scope(), &obeys)?;
        self.follow(prover, given, formula, &[obeys])
    }

    /// That `formula` obeys the recurrence at `n`, with this forcing.
    pub fn obeyed_by(&self, formula: &Term, forcing: &Term, prover: &Prover) -> Formula {
        let shifted = |offset: i64| formula.replace(&self.n, Term::from(&self.n) + offset);
        let earlier = (0..).zip(&self.coefficients).map(|(offset, c)| prover.term(c) * shifted(offset));
        shifted(self.order().into()).equals(Term::add_all(earlier) + forcing)
    }

    /// That the sequence itself does, wherever `scope` holds.
    pub fn unfolded(&self, prover: &mut Prover, scope: &Formula) -> Search<Lemma> {
        let ahead = Term::from(&self.n) + i64::from(self.order());
        let (term, body) = (self.call.at(&ahead).term, self.body.replace(&self.n, &ahead));
        let Some(history) = &self.history else { return prover.prove_step(scope, &term, &body) };
        let steps = history.steps(prover, scope, &self.call, &self.n, &ahead)?;
        prover.prove(&scope.implies(term.equals(body)), &steps)
    }

    /// How the recurrence comes from the definition, if it is not the definition itself.
    pub fn opening(&self, prover: &mut Prover, given: &Formula) -> Derivation {
        let Some(history) = &self.history else { return Vec::new() };
        prover.working(|prover| {
            let (scope, ahead) =
                (self.scheme(given, &self.call.term).scope(), Term::from(&self.n) + i64::from(self.order()));
            let (lemma, body) =
                (self.unfolded(prover, &scope)?, prover.collect_brackets(&self.body.replace(&self.n, &ahead)));
            let line = prover.display(&scope, &self.call.at(&ahead).term.equals(body), &[lemma]);
            Ok(vec![Block::Paragraph(history.idea(&self.n, &ahead, prover)), line])
        })
    }

    /// Like `verify`, from lemmas by which the formula obeys the recurrence with no case split.
    pub fn follow(&self, prover: &mut Prover, given: &Formula, formula: &Term, obeys: &[Lemma]) -> Search<Lemma> {
        let (scheme, order) = (self.scheme(given, formula), self.order() as usize);
        let shifts =
            |term: &Term| Vec::from_iter((0..=order).map(|k| term.replace(&self.n, scheme.variable() + k as i64)));
        let weights = self.coefficients.iter().chain([&self.forcing]).map(|c| prover.term(c)).collect();
        let values = [shifts(&self.call.term), shifts(formula), weights].concat();
        // The letters stand for the sequence, the formula and the coefficients, so the search never looks into them.
        let t = |row: usize, place: usize| Term::from(&letter(row * (order + 1) + place));
        let obeyed = |row| t(row, order).equals(Term::add_all((0..order).map(|k| t(2, k) * t(row, k))) + t(2, order));
        let agree = Formula::all((0..order).map(|k| t(0, k).equals(t(1, k))));
        let law = Formula::all([agree, obeyed(0), obeyed(1)]).implies(t(0, order).equals(t(1, order)));
        let lemmas = [prover.law_in_letters(&law, &Vec::from_iter(&values))?, self.unfolded(prover, &scheme.scope())?];
        let step = prover.conjoin(&scheme.given().implies(scheme.wanted()), &[&lemmas, obeys].concat())?;
        self.conclude(prover, given, &scheme, &step)
    }

    /// Checks the base cases against the first values.
    pub fn conclude(&self, prover: &mut Prover, given: &Formula, scheme: &Scheme, step: &Lemma) -> Search<Lemma> {
        self.call.conclude(prover, given, self.start, scheme, step)
    }
}

impl Call {
    /// The value at a numeral, and the proof of it.
    pub fn value(&self, prover: &mut Prover, given: &Formula, index: u32) -> Search<(Poly, Lemma)> {
        let term = self.at(i64::from(index)).term;
        let poly = prover.poly(&term)?;
        let undefined = || GaveUp::Stuck(format!("no value was found for {term}"));
        let mut rewriting = Rewriting::new(prover, std::slice::from_ref(&poly)).ok_or_else(undefined)?;
        let value =
            rewriting.reduce(&poly).filter(|value| *value != poly || poly.degree() == 0).ok_or_else(undefined)?;
        let written = prover.term(&value);
        Ok((value, rewriting.justify(prover, given)?.conclude(prover, &term, &written)?))
    }

    /// Where the run of defined terms begins that ends just before `next`.
    pub fn first(&self, prover: &Prover, next: u32) -> Option<u32> {
        (0..next).rev().take_while(|&n| self.clause(prover, n.into()).is_some()).last()
    }

    /// Ends an induction from `start`.
    pub fn conclude(
        &self,
        prover: &mut Prover,
        given: &Formula,
        start: u32,
        scheme: &Scheme,
        step: &Lemma,
    ) -> Search<Lemma> {
        let mut bases = Vec::new();
        for index in start..start + scheme.reach as u32 {
            bases.push((i64::from(index).into(), self.value(prover, given, index)?.1));
        }
        let step = prover.at(step, &scheme.n, scheme.variable() - scheme.reach)?;
        scheme.close(prover, &bases, step)
    }
}
