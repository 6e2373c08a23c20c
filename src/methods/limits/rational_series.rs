//! A series of rational terms is split into partial fractions, and these are shifted into standard series.

use itertools::Itertools;

use super::laws::Convergent;
use super::monomial::Monomial;
use super::partial_fractions::Fractions;
use super::partial_sums::{Rewritten, weighted};
use super::zeta::{Family, Standard};
use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::Number;
use crate::kernel::Axiom;
use crate::logic::{Fold, Formula, Name, Series, Term};
use crate::solver::tidy::{sum_from_plus, times};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, Lemma, Search};

/// The terms before the first are added up exactly.
const MAX_START: i64 = 1000;

/// A sequence that is greater by `gain` at each index than at the one before, as the lemmas show.
pub(super) struct Growing {
    pub partial: Term,
    pub gain: Term,
    pub lemmas: Vec<Lemma>,
}

impl Growing {
    /// The series up to `scale` times the index.
    pub fn of(study: &mut Study, series: &Series, scale: i64) -> Search<Self> {
        let high = Term::from(scale) * study.tail.n();
        let ends = (0..scale).map(|back| &high - back).collect_vec();
        let lemmas = ends.iter().map(|end| study.prover.axiom(Axiom::Unfold(series.over(&series.low, end))));
        Ok(Self {
            lemmas: lemmas.try_collect()?,
            gain: Term::add_all(ends.iter().map(|end| series.at(end))),
            partial: series.over(&series.low, &high),
        })
    }
}

/// Partial sums as a constant, multiples of standard ones, and a few terms at the boundary.
struct Reduction {
    multiples: Vec<(Number, Standard)>,
    boundary: Fractions,
}

impl Reduction {
    /// Each standard series is chosen to clear the steepest denominator that is left.
    fn of(fractions: &Fractions) -> Option<Self> {
        let ([mut rest, boundary], mut multiples) = (fractions.aligned(), Vec::new());
        while let Some((standard, weight)) = Standard::clearing(&rest) {
            if !standard.is_known() || multiples.iter().any(|(_, used)| *used == standard) {
                return None;
            }
            standard.fractions().0.into_iter().for_each(|(shape, c)| rest.add(shape, -(c * &weight)));
            multiples.push((weight, standard));
        }
        (rest.0.is_empty() && !multiples.is_empty()).then_some(Self { multiples, boundary })
    }

    /// The partial sums written out from `start` on, and their limit.
    fn prove(&self, study: &mut Study, sums: Growing, k: &Name, start: i64) -> Search<(Rewritten, Found)> {
        let (n, index) = (study.tail.n(), study.tail.index.clone());
        let (boundary, mut lemmas) = (self.boundary.term(&n), sums.lemmas);
        let (mut parts, mut gain) = (Vec::new(), &boundary - boundary.replace(&index, &n - 1));
        for (weight, standard) in &self.multiples {
            let own = standard.growing(study, k)?;
            parts.push((Term::from(weight), own.partial));
            gain = gain + Term::from(weight) * own.gain;
            lemmas.extend(own.lemmas);
        }
        let gap = &sums.partial - weighted(parts.clone()) - &boundary;
        let constant = study.prover.value(&gap.replace(&index, start)).ok_or_else(stuck)?;
        let multiples = parts.iter().map(|(weight, sum)| times(weight.clone(), sum.clone()));
        let closed =
            sum_from_plus([constant.clone()].into_iter().chain(multiples).chain(self.boundary.terms(&n)).collect());
        lemmas.push(identity(study, &sums.gain.equals(gain), start)?);
        let rewritten = from_start(study, &sums.partial, closed, start, &lemmas)?;

        parts.extend(self.boundary.terms(&n).into_iter().map(|fraction| (1.into(), fraction)));
        let mut total = study.weighted_limit(&constant, &parts)?;
        if let Term::Add(parts) = &total.value {
            total.value = sum_from_plus(parts.to_vec());
        }
        let found = study.through(&sums.partial, &rewritten, total.found())?;
        Ok((rewritten, found))
    }

    /// The working for the limits of its standard series.
    fn standards(&self, study: &mut Study, k: &Name) -> Search<Derivation> {
        let standards = self.multiples.iter().map(|(_, standard)| standard.unscaled(study, k)).collect_vec();
        study.each(&standards)
    }
}

/// An identity of rational functions and signs, at the indices beyond `start`.
pub(super) fn identity(study: &mut Study, equation: &Formula, start: i64) -> Search<Lemma> {
    let scope = study.tail.n().integer().and(study.tail.n().at_least(start + 1));
    study.prover.with(Effort::TRANSPARENT, |prover| prover.prove(&scope.implies(equation.clone()), &[]))
}

/// `term` and `other` are evaluated at `start`, and the lemmas take their equation on from n - 1 to n.
pub(super) fn from_start(
    study: &mut Study,
    term: &Term,
    other: Term,
    start: i64,
    lemmas: &[Lemma],
) -> Search<Rewritten> {
    let (claim, from, n) = (term.equals(&other), Term::from(start), study.tail.index.clone());
    let base = study.prover.axiom(Axiom::Evaluate(claim.replace(&n, &from)))?;
    let step = study.tail.beyond(start + 1, &[]).and(claim.replace(&n, study.tail.n() - 1)).implies(claim.clone());
    let step = study.prover.opaque_first(|prover| prover.prove(&step, lemmas))?;
    Ok(Rewritten { lemma: study.by_induction(&claim, &from, base, step)?, other, from })
}

/// A series of which the value is wanted, and the index before its first. A mere test needs no assumed fact.
pub(super) fn to_evaluate(study: &mut Study, term: &Term, need: Need, fold: Fold) -> Search<(Series, i64)> {
    let series = study.as_series(term)?;
    let low = study.whole_number(&series.low)?;
    (series.fold == fold && need == Need::Value && low.abs() <= MAX_START)
        .then_some((series, low - 1))
        .ok_or_else(stuck)
}

pub(super) fn by_partial_fractions(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (series, before) = to_evaluate(study, term, need, Fold::Sum)?;
    let whole = Monomial::of(study, &study.prover.inline(&series.at(study.tail.n())));
    if study.prover.value(&whole.coefficient).is_none() {
        let (factor, rest) = (whole.coefficient.clone(), study.with_term(&series, &whole.unit().term()).body);
        Reduction::of(&Fractions::of(study.prover, &rest, &series.index)?).ok_or_else(stuck)?;
        return study.by_combination(term, &[(factor, rest)], &[], need, "Take out the constant factor");
    }
    let (body, k) = (study.prover.inline(&series.body), &series.index);
    let fractions = Fractions::of(study.prover, &body, k)?;
    let reduction = Reduction::of(&fractions).ok_or_else(stuck)?;
    let first = reduction.multiples[0].1;
    if first.scale == 1 && study.prover.poly(&first.unscaled(study, k))? == study.prover.poly(term)? {
        return match first.family {
            Family::Eta => by_pairs(study, term, first, k),
            _ => first.by_formula(study, term),
        };
    }
    let (sums, start) = (Growing::of(study, &series, 1)?, fractions.last_pole().max(before));
    let (rewritten, found) = reduction.prove(study, sums, k, start)?;
    study.tell(term, found, |study| {
        let (mut before, index, split) = (Vec::new(), Term::from(k), fractions.term(&k.into()));
        if study.prover.poly(&split)? != study.prover.poly(&body)? && fractions.0.len() > 1 {
            let (given, equation) = (index.integer().and(index.above(start)), body.equals(split));
            before.push(Block::Paragraph(prose!["In partial fractions,"]));
            before.push(study.prover.display(&given, &equation, &[]));
        }
        let lead = match reduction.boundary.0.is_empty() {
            true => "Write the partial sums by standard ones:",
            false => "Shift the index, to write the partial sums by standard ones:",
        };
        before.extend(study.show_rewritten(lead, term, &rewritten));
        before.extend(reduction.standards(study, k)?);
        let reason = if reduction.boundary.0.is_empty() { "So " } else { "The fractions at the end tend to 0, so " };
        Ok(Told { before, reason: prose![reason] })
    })
}

/// The series of (-1)^(k - 1)/k^p. Its terms are taken two at a time, and the one left over tends to 0.
fn by_pairs(study: &mut Study, term: &Term, standard: Standard, k: &Name) -> Search<Found> {
    let (pairs, series) = (Standard { scale: 2, ..standard }, standard.series(k));
    let (reduction, sums) = (Reduction::of(&pairs.fractions()).ok_or_else(stuck)?, pairs.growing(study, k)?);
    let (even, next) = (sums.partial.clone(), Term::from(2) * study.tail.n() + 1);
    let (rewritten, found) = reduction.prove(study, sums, k, 0)?;
    let End::Value(value) = found.end.clone() else { return Err(stuck()) };

    let (odd, last) = (series.over(1, &next), Term::from(1) / next.pow(standard.order));
    let steps = [study.prover.axiom(Axiom::Unfold(odd.clone()))?, identity(study, &series.at(&next).equals(&last), 0)?];
    let (equal, last) = (study.by_logic(&odd.equals(&even + &last), &[], &steps)?, study.convergent(&last)?);
    let total = study.plus(Convergent { term: even.clone(), value, lemma: found.lemma.clone() }, last)?;
    let at_odd = study.same(&odd, &total.term.clone(), total.found(), &equal)?;
    let lemmas = [found.lemma, at_odd.lemma, study.law("interleaving", &[("a", term)])?];
    let found = study.found(term, found.end, &lemmas)?;
    study.tell(term, found, |study| {
        let lead = "Add all the terms with a plus, and take away twice those of even index:";
        let before = [study.show_rewritten(lead, &even, &rewritten), reduction.standards(study, k)?].concat();
        Ok(Told { before, reason: prose!["One more term makes no difference in the limit, so "] })
    })
}
