//! The limit of a continuous function of a sequence.

use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Fate, Term};
use crate::solver::Search;
use crate::solver::working::prose;

impl Study<'_, '_> {
    /// The end of the exponential of a sequence, from its own.
    pub fn exponential(&mut self, term: &Term, found: Found) -> Search<Found> {
        let (end, x) = match found.end {
            End::Fate(Fate::Infinity) => (found.end, 0.into()),
            End::Fate(Fate::MinusInfinity) => (End::Value(0.into()), 0.into()),
            End::Value(x) => (End::Value(self.prover.expanded(&x.exp())?), x),
            _ => return Err(stuck()),
        };
        let lemmas = [self.law("limit-of-exp", &[("a", term), ("x", &x)])?, found.lemma];
        let found = self.found(&term.exp(), end, &lemmas)?;
        Ok(self.neater(&term.exp(), found))
    }

    /// The logarithm is what the exponential takes back to the sequence.
    fn end_of_logarithm(&mut self, inner: &Term, found: Found) -> Search<Found> {
        let (end, x) = match &found.end {
            End::Fate(Fate::Infinity) => (End::Fate(Fate::Infinity), 0.into()),
            End::Value(x) if x.is_zero() => (End::Fate(Fate::MinusInfinity), x.clone()),
            End::Value(x) => (End::Value(self.prover.expanded(&x.ln())?), x.clone()),
            _ => return Err(stuck()),
        };
        let (term, inverse) = (inner.ln(), self.prover.fact("ln", [("x", inner.clone())])?);
        let equal = self.apply(inverse, &[])?;
        let mut lemmas = vec![self.carried(&term.exp(), inner, found, &equal)?.lemma];
        if !x.is_zero() {
            lemmas.extend([self.prover.fact("ln", [("x", x.clone())])?, self.knows(&x.above(0)).ok_or_else(stuck)?]);
        }
        let value = if let End::Value(value) = &end { value.clone() } else { 0.into() };
        lemmas.push(self.law("limit-of-exp", &[("a", &term), ("x", &value)])?);
        let found = self.found(&term, end, &lemmas)?;
        Ok(self.neater(&term, found))
    }
}

pub(super) fn by_continuity(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Call(function @ (Builtin::Exp | Builtin::Ln), arguments) = term else { return Err(stuck()) };
    let (inner, found) = (&arguments[0], study.end_of(&arguments[0], Need::Value)?);
    let reason = if found.end.converges() { prose!["By continuity, "] } else { prose!["So "] };
    let found =
        if *function == Builtin::Exp { study.exponential(inner, found) } else { study.end_of_logarithm(inner, found) }?;
    study.tell(term, found, |study| Ok(Told { before: study.each(arguments)?, reason }))
}
