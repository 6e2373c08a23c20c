//! Harmonic numbers whose growth cancels, and leaves logarithms.

use super::laws::Convergent;
use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::Poly;
use crate::kernel::Atom;
use crate::logic::{Builtin, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

const MAX_SLOPE: i64 = 10_000;

/// harmonic(slope n + shift) - harmonic(n), a prime factor at a time, so that each logarithm is that of a prime.
fn difference(study: &mut Study, slope: i64, shift: &Term) -> Search<Convergent> {
    let prime = (2..=slope).find(|factor| slope % factor == 0).unwrap_or(1);
    let (m, smaller, n) = (Term::from(slope), Term::from(slope / prime), study.tail.n());
    let term = Term::call(Builtin::Harmonic, [&m * &n + shift]) - Term::call(Builtin::Harmonic, [&smaller * &n]);
    let value = study.prover.expanded(&Term::from(prime).ln())?;
    let lemmas = [
        study.knows(&shift.integer()).ok_or_else(stuck)?,
        study.prover.fact("harmonic-difference", [("d", shift.clone()), ("m", m), ("n", smaller)])?,
    ];
    let first = Convergent { lemma: study.found(&term, End::Value(value.clone()), &lemmas)?.lemma, term, value };
    if slope == prime {
        return Ok(first);
    }
    let rest = difference(study, slope / prime, &0.into())?;
    study.plus(first, rest)
}

/// A sequence that converges, plus multiples of harmonic numbers whose coefficients add up to 0.
pub(super) fn by_differences(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let (n, mut rest) = (study.prover.variable(&study.tail.index), study.prover.poly(term)?);
    let (mut multiples, mut balance) = (Vec::new(), Poly::zero());
    for var in rest.variables() {
        let Atom::Call(Builtin::Harmonic, arguments) = study.prover.atom(var) else { continue };
        let [shift, slope] = &arguments[0].coefficients_in(n)[..] else { continue };
        let [others, weight] = &rest.coefficients_in(var)[..] else { return Err(stuck()) };
        let slope = slope.to_i64().filter(|slope| (1..=MAX_SLOPE).contains(slope)).ok_or_else(stuck)?;
        multiples.push((study.prover.term(weight), slope, study.prover.term(shift)));
        (rest, balance) = (others.clone(), balance + weight);
    }
    let varies = multiples.iter().any(|(weight, _, shift)| study.varies(weight) || study.varies(shift));
    if multiples.is_empty() || varies || !balance.is_zero() {
        return Err(stuck());
    }
    let rest = study.prover.term(&rest);
    let (mut total, mut differences) = (study.convergent(&rest)?, Vec::new());
    for (weight, slope, shift) in multiples.iter().filter(|(_, slope, shift)| *slope > 1 || !shift.is_zero()) {
        let (weight, mut own) = (study.convergent(weight)?, difference(study, *slope, shift)?);
        own.term = study.prover.expanded(&own.term)?;
        differences.push(own.clone());
        let multiple = study.times(weight, own)?;
        total = study.plus(total, multiple)?;
    }
    let tidied = study.prover.tidy(&total.value)?;
    if study.prover.poly(&tidied)? == study.prover.poly(&total.value)? && !tidied.free_variables().is_empty() {
        total.value = tidied;
    }
    let found = study.found(term, End::Value(total.value), &[total.lemma])?;
    study.tell(term, found, |study| {
        let excess = Term::call(Builtin::Harmonic, [study.tail.n()]) - study.tail.n().ln();
        let reason = prose!["As ", excess, " converges, "];
        if let [only] = &differences[..]
            && study.prover.poly(term)? == study.prover.poly(&only.term)?
        {
            return Ok(Told { before: Vec::new(), reason });
        }
        let mut before = Vec::new();
        for own in differences {
            let (lead, line) = (if before.is_empty() { reason.clone() } else { prose!["Likewise "] }, own.term.clone());
            before.push(Block::Paragraph(prose![lead, study.statement(&line, &own.found())?, "."]));
        }
        before.extend(study.each(&[rest])?);
        Ok(Told { before, reason: prose!["By the limit laws, "] })
    })
}
