//! The standard series to which those of rational terms are reduced.

use super::partial_fractions::{Fractions, Shape, sign};
use super::rational_series::Growing;
use super::{End, Found, Study, Told, stuck};
use crate::algebra::Number;
use crate::logic::{Builtin, Fold, Formula, Name, Series, Term};
use crate::solver::working::prose;
use crate::solver::{Lemma, Search};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Family {
    /// 1/k^p. For p = 1, only the terms beyond the index are taken.
    Zeta,
    /// (-1)^(k - 1)/k^p.
    Eta,
    /// (-1)^(k - 1)/(2k - 1)^p.
    Beta,
}

/// The sum from 1 to `scale` times the index, where p is the `order`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Standard {
    pub family: Family,
    pub order: i64,
    pub scale: i64,
}

impl Standard {
    /// A multiple of a standard series that has the steepest of these aligned fractions.
    pub fn clearing(fractions: &Fractions) -> Option<(Self, Number)> {
        let (shape, coefficient) = fractions.0.iter().max_by_key(|(shape, _)| shape.slope)?;
        let mirrored = fractions.coefficient(Shape { offset: -shape.slope - shape.offset, ..*shape });
        let (family, scale, coefficient) = match (shape.alternates, shape.slope) {
            (true, 2) => (Family::Beta, 1, coefficient.clone()),
            (true, slope) => (Family::Eta, slope, coefficient.clone()),
            (false, 4) if mirrored != *coefficient => (Family::Beta, 2, (coefficient - mirrored) / Number::from(2)),
            (false, slope) => (Family::Zeta, slope, coefficient.clone()),
        };
        let standard = Self { family, order: shape.order, scale };
        let own = standard.fractions().coefficient(*shape);
        (!own.is_zero()).then(|| (standard, coefficient / own))
    }

    /// Whether a formula gives its limit.
    pub fn is_known(self) -> bool {
        self.order == 1 || (self.order % 2 == 1) == (self.family == Family::Beta)
    }

    fn is_harmonic(self) -> bool {
        self.family == Family::Zeta && self.order == 1
    }

    /// What it gains at each index.
    pub fn fractions(self) -> Fractions {
        let (Self { family, order, scale }, mut all) = (self, Fractions::default());
        for back in 0..scale {
            let (slope, offset) = if family == Family::Beta { (2 * scale, -2 * back - 1) } else { (scale, -back) };
            let shape = Shape { alternates: family != Family::Zeta && scale % 2 == 1, slope, offset, order };
            all.add(shape, if family == Family::Zeta { Number::one() } else { sign(back + 1) });
        }
        if self.is_harmonic() {
            all.add(Shape { alternates: false, slope: 1, offset: 0, order }, Number::from(-1));
        }
        all
    }

    /// Its upper bound is not used.
    pub fn series(self, index: &Name) -> Series {
        let k = Term::from(index);
        let above = if self.family == Family::Zeta { 1.into() } else { Term::from(-1).pow(&k - 1) };
        let below = if self.family == Family::Beta { Term::from(2) * k - 1 } else { k };
        Series {
            fold: Fold::Sum,
            body: above / below.pow(self.order),
            index: index.clone(),
            low: 1.into(),
            high: 1.into(),
        }
    }

    /// The sequence whose limit it shares.
    pub fn unscaled(self, study: &Study, k: &Name) -> Term {
        let (n, harmonic) = (study.tail.n(), |x: Term| Term::call(Builtin::Harmonic, [x]));
        match self.is_harmonic() {
            true => harmonic(Term::from(self.scale) * &n) - harmonic(n),
            false => self.series(k).over(1, n),
        }
    }

    pub fn growing(self, study: &mut Study, k: &Name) -> Search<Growing> {
        if !self.is_harmonic() {
            return Growing::of(study, &self.series(k), self.scale);
        }
        let n = study.tail.n();
        let ends = (0..self.scale).map(|back| Term::from(self.scale) * &n - back).chain([n.clone()]);
        let lemmas = ends.map(|end| study.prover.fact("harmonic-step", [("n", end)])).collect::<Search<_>>()?;
        Ok(Growing { partial: self.unscaled(study, k), gain: self.fractions().term(&n), lemmas })
    }

    /// The limit of `term`, which is this series and not of the family `Eta`.
    pub fn by_formula(self, study: &mut Study, term: &Term) -> Search<Found> {
        let j = [("j", Term::from(self.order / 2))];
        let (fact, reason) = match (self.family, self.order) {
            (Family::Beta, 1) => (study.prover.fact("leibniz-series", [])?, "By Leibniz's series, "),
            (Family::Beta, _) => (study.prover.fact("dirichlet-beta", j)?, "By Euler's formula for odd powers, "),
            _ => (study.prover.fact("euler-zeta", j)?, "By Euler's formula for even powers, "),
        };
        let value = study.prover.expanded(&stated_limit(&fact)?)?;
        let found = study.found(term, End::Value(value), &[fact])?;
        study.tell(term, found, |_| Ok(Told { before: Vec::new(), reason: prose![reason] }))
    }
}

/// The value with which a fact about one limit ends.
pub(super) fn stated_limit(fact: &Lemma) -> Search<Term> {
    match fact.formula.literals().last() {
        Some(Formula::Compare(_, _, value)) => Ok(value.clone()),
        _ => Err(stuck()),
    }
}
