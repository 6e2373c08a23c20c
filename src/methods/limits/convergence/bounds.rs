//! Estimates that hold from some point on.

use super::super::monomial::{Factor, Monomial};
use super::super::{End, Found, Study, stuck};
use super::abs;
use crate::logic::{Fate, Formula, Term};
use crate::solver::tail::Late;
use crate::solver::{Phase, Search, letter};

/// The conclusion of a law of arithmetic at these values, where the known formulas give its premise.
pub(super) fn infer<const N: usize>(
    study: &mut Study,
    known: &[Late],
    values: [&Term; N],
    law: impl Fn([Term; N]) -> [Formula; 2],
) -> Search<Late> {
    let [premise, conclusion] = law(std::array::from_fn(|place| (&letter(place)).into()));
    let general = premise.implies(conclusion.clone());
    let lemma = study.prover.law_from(&general, &values, |prover| {
        prover.prove(&general, &[]).or_else(|_| Ok(prover.solve(&premise, &conclusion, Phase::Decide)?.0))
    })?;
    let [_, conclusion] = law(values.map(Term::clone));
    study.by_logic(&conclusion, known, &[lemma])
}

/// That a sequence comes within a positive distance of its limit.
pub(super) fn near(study: &mut Study, term: &Term, found: &Found, distance: &Term) -> Search<Late> {
    let End::Value(x) = &found.end else { return Err(stuck()) };
    let positive = study.knows(&distance.above(0)).ok_or_else(stuck)?;
    study.near(term, x, distance, &[found.lemma.clone(), positive])
}

/// A constant that takes a sequence above 1, if its limit is infinite or other than 0.
pub(super) fn away_from_zero(study: &mut Study, term: &Term, found: &Found) -> Search<(Term, Late)> {
    match &found.end {
        End::Value(x) => {
            let known = [near(study, term, found, &(abs(x) / 2))?];
            let law = |[y, x]: [Term; 2]| [abs(&(&y - &x)).below(abs(&x) / 2), (Term::from(2) / x * y).at_least(1)];
            Ok((Term::from(2) / x, infer(study, &known, [term, x], law)?))
        }
        End::Fate(fate @ (Fate::Infinity | Fate::MinusInfinity)) => {
            let (null, unit) = (study.reciprocal(term, found)?, Term::from(*fate as i64));
            let small = near(study, &null.term.clone(), &null.found(), &1.into())?;
            let known = [small, study.sign_at_end(term, found)?.late];
            let law = |[y]: [Term; 1]| {
                [(&unit * &y).above(0).and(abs(&(Term::from(1) / &y)).below(1)), (&unit * y).at_least(1)]
            };
            Ok((unit.clone(), infer(study, &known, [term], law)?))
        }
        _ => Err(stuck()),
    }
}

/// That a positive sequence does not increase. It is plain if it is a constant over factors that do not decrease.
pub(super) fn falls(study: &mut Study, term: &Term) -> Search<Late> {
    let (whole, claim) = (Monomial::of(study, term), study.tail.next(term).at_most(term));
    if whole.factors.iter().any(|factor| !(-8..0).contains(&factor.exponent)) {
        return study.late(&claim);
    }
    let rises = |a: &Term, b: &Term| a.above(0).and(a.at_most(b));
    let (mut product, mut known) = (Term::from(1), Vec::new());
    for Factor { base, exponent } in &whole.factors {
        let later = study.tail.next(base);
        let own = [study.late(&base.above(0))?, study.late(&base.at_most(&later))?];
        for _ in *exponent..0 {
            known.extend(own.clone());
            let values = [&product, &study.tail.next(&product), base, &later];
            let law = |[a, b, c, d]: [Term; 4]| [rises(&a, &b).and(rises(&c, &d)), rises(&(a * c), &(b * d))];
            known = vec![infer(study, &known, values, law)?];
            product = product * base;
        }
    }
    known.push(study.late(&whole.coefficient.at_least(0))?);
    let values = [&product, &study.tail.next(&product), &whole.coefficient];
    let late = infer(study, &known, values, |[a, b, c]| [rises(&a, &b).and(c.at_least(0)), (&c / b).at_most(c / a)])?;
    study.by_logic(&claim, &[late], &[])
}
