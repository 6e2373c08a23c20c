//! Sums that need cases: the range may be empty, or odd and even n behave differently.

use super::axis::Axis;
use super::boundary::vanishes;
use super::recurrence::is_defined;
use super::{Work, identity, outside};
use crate::logic::{Formula, Property, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

impl Work<'_> {
    /// Runs `search` under other hypotheses, and makes its working a section.
    fn suppose<T>(&mut self, given: Formula, case: &Formula, search: impl FnOnce(&mut Self) -> Search<T>) -> Search<T> {
        let (given, derivation) = (std::mem::replace(&mut self.given, given), std::mem::take(&mut self.derivation));
        let outcome = search(self);
        let body = std::mem::replace(&mut self.derivation, derivation);
        self.given = given;
        self.derivation.extend(outcome.is_ok().then(|| Block::section(prose!["Case ", case, "."], body)));
        outcome
    }

    /// The condition that the sum in `term` has a term, if that is in doubt, and the value of `term` without the sum.
    fn has_terms(&mut self, term: &Term) -> Search<(Formula, Term)> {
        let side = identity::side(&mut self.prover, &self.given, term)?.ok_or_else(outside)?;
        let (low, high) = (&side.series.low, &side.series.high);
        match self.prover.holds(&self.given, &high.at_least(low - 1)) {
            true => Err(outside()),
            false => Ok((high.at_least(low), side.rest)),
        }
    }

    fn when_empty(&mut self, condition: &Formula, [left, right]: [&Term; 2]) -> Search<()> {
        let (empty, zero) = (self.given.and(!condition.clone()), self.prover.poly(&(left - right))?);
        self.lemmas.push(vanishes(&mut self.prover, &empty, &zero)?);
        let said = prose!["The sum is empty, and the two sides agree."];
        self.derivation.push(Block::section(prose!["Case ", !condition.clone(), "."], vec![Block::Paragraph(said)]));
        Ok(())
    }

    pub(super) fn equate_by_range(&mut self, sides: [&Term; 2]) -> Search<()> {
        let (condition, _) = self.has_terms(&(sides[0] - sides[1]))?;
        self.suppose(self.given.and(condition.clone()), &condition, |work| work.equate(sides))?;
        self.when_empty(&condition, sides)
    }

    pub(super) fn close_by_range(&mut self, term: &Term) -> Search<Term> {
        let (condition, rest) = self.has_terms(term)?;
        let formula = self.suppose(self.given.and(condition.clone()), &condition, |work| work.close(term, false))?;
        if is_defined(&mut self.prover, &self.given, &formula)? && self.when_empty(&condition, [term, &formula]).is_ok()
        {
            return Ok(formula);
        }
        self.when_empty(&condition, [term, &rest])?;
        Ok(Term::conditional(condition, formula, rest))
    }

    pub(super) fn close_by_parity(&mut self, term: &Term, axis: &Axis) -> Search<Term> {
        let (n, start) = (Term::from(&axis.n), axis.start.to_i64().ok_or_else(outside)?);
        self.given.for_terms(&mut |term| self.prover.reserve(term));
        let name = self.prover.unused(&["m", "h", "t"]);
        let (m, mut formulas) = (Term::from(&name), Vec::new());
        for (residue, parity) in [(0, Property::Even), (1, Property::Odd)] {
            let (parity, value) = (Formula::Is(n.clone(), parity), Term::from(2) * &m + residue);
            if self.prover.holds(&self.given, &!parity.clone()) {
                continue;
            }
            let least = m.at_least((start - residue + 1).div_euclid(2));
            let given = Formula::all([m.integer(), least, self.given.replace(&axis.n, &value)]);
            let there = self.prover.collect_brackets(&term.replace(&axis.n, &value));
            let formula = self.suppose(given.clone(), &n.equals(value), |work| work.close(&there, false))?;
            let (prover, half) = (&mut self.prover, (&n - residue) / 2);
            let lemma =
                prover.prove(&given.implies(there.equals(&formula)), &self.lemmas.split_off(self.lemmas.len() - 1))?;
            let (lemma, formula) = (prover.at(&lemma, &name, &half)?, formula.replace(&name, half));
            self.lemmas.push(prover.prove(&self.given.and(parity.clone()).implies(term.equals(&formula)), &[lemma])?);
            formulas.push((parity, self.prover.collect_brackets(&formula)));
        }
        let (_, last) = formulas.pop().ok_or_else(outside)?;
        Ok(formulas.into_iter().fold(last, |odd, (parity, even)| Term::conditional(parity, even, odd)))
    }
}
