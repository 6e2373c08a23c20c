//! The limit of a continuous function of a sequence.

use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Fate, Term};
use crate::solver::Search;
use crate::solver::working::prose;

pub(super) fn by_continuity(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Call(function @ (Builtin::Exp | Builtin::Ln), arguments) = term else { return Err(stuck()) };
    let (inner, is_exp) = (&arguments[0], *function == Builtin::Exp);
    let found = study.end_of(inner, Need::Value)?;
    let end = match (&found.end, is_exp) {
        (End::Fate(Fate::Infinity), _) => End::Fate(Fate::Infinity),
        (End::Fate(Fate::MinusInfinity), true) => End::Value(0.into()),
        (End::Value(x), true) => End::Value(study.prover.expanded(&x.exp())?),
        (End::Value(x), false) if x.is_zero() => End::Fate(Fate::MinusInfinity),
        (End::Value(x), false) => End::Value(study.prover.expanded(&x.ln())?),
        _ => return Err(stuck()),
    };
    let finite = |end: &End| if let End::Value(x) = end { x.clone() } else { 0.into() };
    let lemmas = if is_exp {
        vec![study.law("limit-of-exp", &[("a", inner), ("x", &finite(&found.end))])?, found.lemma]
    } else {
        // The logarithm is what the exponential takes back to the sequence.
        let (positive, x) = (study.late(&inner.above(0))?, finite(&found.end));
        let inverse = study.prover.fact("ln", [("x", inner.clone())])?;
        let equal = study.by_logic(&term.exp().equals(inner), &[positive], &[inverse])?;
        let mut lemmas =
            vec![study.same(&term.exp(), inner, found, &equal)?.lemma, study.prover.fact("ln", [("x", x.clone())])?];
        lemmas.extend(if x.is_zero() { None } else { study.knows(&x.above(0)) });
        lemmas.push(study.law("limit-of-exp", &[("a", term), ("x", &finite(&end))])?);
        lemmas
    };
    let found = study.found(term, end, &lemmas)?;
    let reason = if found.end.converges() { prose!["By continuity, "] } else { prose!["So "] };
    study.tell(term, found, |study| Ok(Told { before: study.each(arguments)?, reason }))
}
