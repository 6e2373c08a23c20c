//! How a series diverges, and what becomes of a product.

use super::super::partial_sums::Rewritten;
use super::super::{End, Found, Need, Study, Told, stuck};
use super::{CONVERGES, Sum, by_parts, for_large};
use crate::kernel::Axiom;
use crate::logic::{Fate, Fold, Series, Term};
use crate::solver::working::{Block, prose};
use crate::solver::{Phase, Search};

pub(in super::super) fn of_divergent_series(study: &mut Study, partial: &Term, need: Need) -> Search<Found> {
    let sum = Sum::of(study, partial).ok().filter(|_| need == Need::Value).ok_or_else(stuck)?;
    let found = study.told(partial, Need::Convergence).ok().filter(|found| !found.end.converges()).ok_or_else(stuck)?;
    of_one_sign(study, &sum, &found).or_else(|_| swinging(study, &sum, &found)).or_else(|_| by_parts(study, &sum, need))
}

fn of_one_sign(study: &mut Study, sum: &Sum, divergent: &Found) -> Search<Found> {
    let sign = study.sign(&sum.term)?;
    let (weak, fate) = match sign.is_positive {
        true => (sum.term.at_least(0), Fate::Infinity),
        false => (sum.term.at_most(0), Fate::MinusInfinity),
    };
    let weak = study.by_logic(&weak, &[sign.late], &[])?;
    let lemmas =
        [sum.law(study, "terms-of-one-sign", &[])?, vec![weak.lemma.clone(), divergent.lemma.clone()]].concat();
    sum.conclude(study, End::Fate(fate), &lemmas, |study| {
        let before = [divergent.working.clone(), vec![for_large(study, "The terms keep one sign: ", &weak)?]].concat();
        Ok(Told { before, reason: prose!["So "] })
    })
}

/// If every other partial sum rises and the rest fall, they tend to neither infinity.
fn swinging(study: &mut Study, sum: &Sum, divergent: &Found) -> Search<Found> {
    let (partial, mut pairs) = (sum.partial(study), Vec::new());
    let mut lemmas = vec![divergent.lemma.clone(), study.law("fate", &[("a", &partial)])?];
    for remainder in [0, 1] {
        let index = Term::from(2) * study.tail.n() + remainder;
        let written = [1, 2].map(|k| sum.term.replace(&study.tail.index, &index + k));
        let terms = written.each_ref().map(|term| study.unsigned(term));
        if terms == written {
            return Err(stuck());
        }
        let (half, pair) = (sum.series.over(&sum.series.low, &index), Term::add_all(terms.clone()));
        let unfold = |k: i64| Axiom::Unfold(sum.series.over(&sum.series.low, &index + k));
        let steps = [study.prover.axiom(unfold(1))?, study.prover.axiom(unfold(2))?, sum.start(study)?];
        let mut known = vec![study.late(&written[0].equals(&terms[0]))?, study.late(&written[1].equals(&terms[1]))?];
        known.push(study.late(&index.at_least(&sum.series.low))?);
        let step = study.tail.plainly(study.prover, &study.tail.next(&half).equals(&half + &pair), &known, &steps)?;
        let rises = if study.prover.poly(&pair)?.is_zero() { remainder == 0 } else { study.sign(&pair)?.is_positive };
        let (rising, claim) = if rises { (half.clone(), pair.at_least(0)) } else { (-half, pair.at_most(0)) };
        let sign = study.late(&claim)?;
        lemmas.push(study.by_logic(&rising.at_most(study.tail.next(&rising)), &[step, sign.clone()], &[])?.lemma);
        lemmas.extend([study.law("completeness", &[("a", &rising)])?, study.law("fate", &[("a", &rising)])?]);
        lemmas.extend([study.law("fate", &[("a", &-rising)])?, study.late(&index.integer())?.lemma]);
        lemmas.push(study.end_of(&index, Need::Value)?.lemma);
        lemmas.push(study.law("subsequence", &[("a", &partial), ("b", &index)])?);
        pairs.push(sign);
    }
    sum.conclude(study, End::Fate(Fate::Oscillates), &lemmas, |study| {
        let mut before = divergent.working.clone();
        before.push(for_large(study, "Add each term at an odd index to the next: ", &pairs[0])?);
        before.push(for_large(study, "Likewise at an even index: ", &pairs[1])?);
        let reason =
            prose!["Half of the partial sums never fall and the others never rise, so no infinity is their limit: "];
        Ok(Told { before, reason })
    })
}

/// A product of positive factors is the exponential of the sum of their logarithms.
pub(in super::super) fn by_logarithms(study: &mut Study, partial: &Term, need: Need) -> Search<Found> {
    let product = study.tail.sequence(partial).series().filter(|series| series.fold == Fold::Product).cloned();
    let product = product.ok_or_else(stuck)?;
    let (n, low) = (study.tail.n(), &product.low);
    let logarithms = Series { fold: Fold::Sum, body: product.body.ln(), ..product.clone() };
    let (sum, factor) = (logarithms.over(low, &n), product.at(&n));
    let given = study.tail.given.and(n.integer()).and(n.at_least(low));
    let positive = study.prover.solve(&given, &factor.above(0), Phase::Decide)?.0;
    let found = study.told(&sum, Need::Convergence)?;
    let found = if found.end.converges() { found } else { study.told(&sum, Need::Value)? };
    let end = match found.end {
        End::Fate(Fate::Infinity) => found.end,
        End::Fate(Fate::MinusInfinity) => End::Value(0.into()),
        end if end.converges() && need == Need::Convergence => CONVERGES,
        _ => return Err(stuck()),
    };
    let hints = [positive.clone(), study.prover.fact("ln", [("x", factor.clone())])?];
    let Rewritten { other, from, lemma } = study.exp_of_sum(&logarithms, &product, &hints)?;
    let equal = study.tail.late(study.prover, &other.equals(sum.exp()), &from, &[], &lemma)?;
    let law = study.law("limit-of-exp", &[("a", &sum), ("x", &study.tail.sequence(&sum).into())])?;
    let exponential = study.found(&sum.exp(), end, &[law, found.lemma])?;
    let whole = study.same(partial, &sum.exp(), exponential, &equal)?;
    study.tell(partial, whole, |study| {
        let line = study.prover.line(&given, &factor.above(0), &[positive])?;
        let lead = Block::Paragraph(prose!["Each factor is positive, ", line, ", so take logarithms."]);
        Ok(Told { before: [vec![lead], found.working].concat(), reason: prose!["Taking the exponential, "] })
    })
}
