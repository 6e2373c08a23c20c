//! A quotient in which the first two terms of (n + c)^k cancel, for a natural number k that is not known.

use itertools::Itertools;

use super::laws::Convergent;
use super::monomial::Monomial;
use super::{End, Found, Need, Study, Told, stuck};
use crate::algebra::Poly;
use crate::logic::{Name, Term, fresh_name};
use crate::solver::shifts::Reader;
use crate::solver::working::{Block, prose};
use crate::solver::{Search, library};

/// The power (n + shift)^(k + gap), where k is the same for all.
struct Power {
    term: Term,
    shift: i64,
    gap: i64,
}

/// A multiple of 1/n^drop and of a power of the remainder.
struct Piece {
    coefficient: Term,
    drop: i64,
    remainders: i64,
}

/// The least exponent, and the powers with it, if nothing else in the term but the index varies.
fn powers(study: &mut Study, term: &Term) -> Option<(Term, Vec<Power>)> {
    let is_ring = |x: &Term| match x {
        Term::Pow(_, k) => k.as_rational().is_some_and(|k| k.to_i64().is_some()),
        _ => matches!(x, Term::Add(_) | Term::Mul(_) | Term::Div(..) | Term::Neg(_) | Term::Variable(_)),
    };
    let (mut first, mut all) = (None, Vec::new());
    for term in study.parts(term, &|x| !is_ring(x)) {
        let Term::Pow(base, k) = &term else { return None };
        let first = first.get_or_insert((**k).clone());
        let [shift, gap] = [&**base - study.tail.n(), &**k - &*first].map(|x| study.prover.poly(&x).ok()?.to_i64());
        all.push(Power { shift: shift.filter(|c| (0..=5).contains(c))?, gap: gap.filter(|x| x.abs() <= 4)?, term });
    }
    let least = all.iter().map(|power| power.gap).min()?;
    all.iter_mut().for_each(|power| power.gap -= least);
    let k = study.prover.expanded(&(first? + least)).ok()?;
    (!study.varies(&k) && !k.free_variables().is_empty()).then_some((k, all))
}

/// A polynomial in n, 1/n and the letter r, with its degree in n. Each `drop` counts from that degree.
fn pieces(study: &mut Study, term: &Term, r: &Name) -> Search<(i64, Vec<Piece>)> {
    let quotient = Reader::default().read(study.prover, term)?;
    let (n, r) = (study.prover.variable(&study.tail.index), study.prover.variable(r));
    let below = quotient.denominator.coefficients_in(n).into_iter().filter(|c| !c.is_zero());
    let below: Poly = below.exactly_one().ok().filter(|c| c.degree_in(r) == 0).ok_or_else(stuck)?;
    let mut pieces = Vec::new();
    for (drop, row) in (0..).zip(quotient.numerator.coefficients_in(n).iter().rev()) {
        for (remainders, c) in (0..).zip(row.coefficients_in(r)).filter(|(_, c)| !c.is_zero()) {
            pieces.push(Piece { coefficient: study.prover.term(&c) / study.prover.term(&below), drop, remainders });
        }
    }
    Ok((i64::from(quotient.numerator.degree_in(n)) - i64::from(quotient.denominator.degree_in(n)), pieces))
}

impl Study<'_, '_> {
    /// The r for which (n + c)^k = n^k (1 + kc/n + r/n^2).
    fn binomial_remainder(&mut self, k: &Term, c: i64) -> Search<Convergent> {
        let (n, theorem) = (self.tail.n(), library::binomial_remainder());
        let with = [("k".into(), k.clone()), ("c".into(), c.into()), ("n".into(), n.clone())].into();
        let law = self.prover.cite(theorem, &with)?;
        let near = self.apply(law, &[])?;
        let bound = self.convergent(&near.sides()?.1)?;
        let term = n.pow(2) * (&n + c).pow(k) / n.pow(k) - n.pow(2) - self.prover.expanded(&(k * c * &n))?;
        let value = self.prover.tidy(&(k * (k - 1) * (c * c) / 2))?;
        let squeeze = self.law("squeeze", &[("a", &term), ("b", &bound.term), ("x", &value)])?;
        let lemmas = [self.eventually(&near)?.lemma, bound.lemma, squeeze];
        Ok(Convergent { lemma: self.found(&term, End::Value(value.clone()), &lemmas)?.lemma, term, value })
    }

    /// The limit of a term that is the sum of the pieces.
    fn assembled(&mut self, term: Term, pieces: &[Piece], remainder: &Convergent) -> Search<Convergent> {
        let (small, mut sum) = (self.convergent(&(Term::from(1) / self.tail.n()))?, self.convergent(&0.into())?);
        for piece in pieces {
            let mut product = self.convergent(&piece.coefficient)?;
            for (factor, times) in [(&small, piece.drop), (remainder, piece.remainders)] {
                for _ in 0..times {
                    product = self.times(product, factor.clone())?;
                }
            }
            sum = self.plus(sum, product)?;
        }
        let (other, value) = (sum.term.clone(), self.prover.tidy(&sum.value)?);
        let same = self.knows(&sum.value.equals(&value)).ok_or_else(stuck)?;
        let equal = self.evident(&term.equals(&other))?;
        let lemmas = [self.carried(&term, &other, sum.found(), &equal)?.lemma, same];
        Ok(Convergent { lemma: self.found(&term, End::Value(value.clone()), &lemmas)?.lemma, term, value })
    }
}

pub(super) fn by_binomial_theorem(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let (k, powers) = powers(study, term).ok_or_else(stuck)?;
    let c = powers.iter().map(|power| power.shift).filter(|&c| c != 0).unique().exactly_one().map_err(|_| stuck())?;
    let (n, r) = (study.tail.n(), fresh_name("r", &study.tail.given.and(term.integer()).free_variables()));
    let (mut above, mut below) = (Monomial::of(study, term), Monomial::of(study, term).unit().pow(-1));
    above.factors.retain(|factor| factor.exponent > 0);
    below.factors.retain(|factor| factor.exponent > 0);
    let (sides, series) = ([above.term(), below.term()], Term::from(1) + &k * c / &n + Term::from(&r) / n.pow(2));
    // With this in place of n^k.
    let expanded = |side: &Term, unit: i64| {
        powers.iter().fold(side.clone(), |side, power| {
            let rest = (&n + power.shift).pow(power.gap) * unit;
            side.swap(&power.term, &if power.shift == 0 { rest } else { rest * &series })
        })
    };
    for side in &sides {
        if !Reader::default().read(study.prover, &(expanded(side, 2) - expanded(side, 1) * 2))?.is_zero() {
            return Err(stuck());
        }
    }
    let (high, mut top) = pieces(study, &expanded(&sides[0], 1), &r)?;
    let (degree, bottom) = pieces(study, &expanded(&sides[1], 1), &r)?;
    top.iter_mut().for_each(|piece| piece.drop += degree - high);
    let is_needed = top.iter().chain(&bottom).any(|piece| piece.drop == 0 && piece.remainders > 0);
    if high > degree || !is_needed || study.knows(&k.natural()).is_none() {
        return Err(stuck());
    }
    let [up, down] = [degree, -degree].map(|d| Term::mul_all((d > 0).then(|| n.pow(d))));
    let (scale, unscaled) = (n.pow(&k) * &up / &down, down / (n.pow(&k) * up));
    let remainder = study.binomial_remainder(&k, c)?;
    let top = study.assembled(&unscaled * &sides[0], &top, &remainder)?;
    let bottom = study.assembled(&unscaled * &sides[1], &bottom, &remainder)?;
    let sign = study.sign_at_end(&bottom.term, &bottom.clone().found())?.late;
    let inverse = study.power(bottom.clone(), -1)?;
    let quotient = study.times(top.clone(), inverse)?;
    let law = study.prover.solved_law([&sides[0], &sides[1], &unscaled], |[a, b, s]| {
        [(&s * &b).differs_from(0), (&a / &b).equals(&s * &a / (&s * &b))]
    })?;
    let equal = study.follow(&term.equals(&quotient.term), &[sign.into()], &[law])?;
    let (other, value) = (quotient.term.clone(), study.prover.tidy(&quotient.value)?);
    let same = study.knows(&quotient.value.equals(&value)).ok_or_else(stuck)?;
    let lemmas = [study.carried(term, &other, quotient.found(), &equal)?.lemma, same];
    let found = study.found(term, End::Value(value), &lemmas)?;
    study.tell(term, found, |study| {
        let [rest, top, bottom] = [remainder, top, bottom].map(|x| study.statement(&x.term.clone(), &x.found()));
        let before = vec![
            Block::Paragraph(prose!["By the first three terms of the binomial theorem, ", rest?, "."]),
            Block::Paragraph(prose![
                "Divide above and below by ",
                scale,
                ". It follows that ",
                top?,
                " and ",
                bottom?,
                "."
            ]),
        ];
        Ok(Told { before, reason: prose!["Dividing, "] })
    })
}
