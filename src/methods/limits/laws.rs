//! The limit of a sum, product or quotient, from the limits of its parts.

use itertools::Itertools;

use super::monomial::{Factor, Monomial};
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Fate, Term};
use crate::solver::tail::Late;
use crate::solver::working::{Derivation, prose};
use crate::solver::{Lemma, Search};

/// A sequence with a finite limit.
#[derive(Clone)]
pub(super) struct Convergent {
    pub term: Term,
    pub value: Term,
    pub lemma: Lemma,
}

impl Convergent {
    pub fn found(self) -> Found {
        Found { end: End::Value(self.value), lemma: self.lemma, working: Vec::new() }
    }
}

pub(super) fn of_constant(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let value = if study.varies(term) { study.prover.expanded(term)? } else { term.clone() };
    if study.varies(&value) {
        return Err(stuck());
    }
    let law = study.law("limit-of-constant", &[("x", &value)])?;
    let found = study.found(term, End::Value(value), &[law])?;
    study.tell(term, found, |_| Ok(Told { before: Vec::new(), reason: prose!["The sequence is constant, so "] }))
}

pub(super) fn of_sum(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Add(parts) = term else { return Err(stuck()) };
    let found = study.sum(parts)?.found();
    study.tell(term, found, |study| Ok(Told { before: study.each(parts)?, reason: prose!["Adding the limits, "] }))
}

/// The factors that tend to a number other than 0 are set apart, unless all converge.
pub(super) fn of_product(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    if whole.coefficient.is_one() && matches!(whole.factors[..], [ref only] if only.exponent == 1) {
        return Err(stuck());
    }
    let (mut tame, mut zeros, mut wild) = (study.convergent(&whole.coefficient)?, Vec::new(), Monomial::one());
    let mut parts = Vec::new();
    for factor in &whole.factors {
        let base = study.convergent(&factor.base).ok();
        match base.clone().filter(|base| study.knows(&base.value.differs_from(0)).is_some()) {
            Some(base) => {
                let power = study.power(base, factor.exponent)?;
                tame = study.times(tame, power)?;
                parts.push(factor.base.clone());
            }
            None => {
                zeros.push(base);
                wild.factors.push(factor.clone());
            }
        }
    }
    let found = if let Some(all) = study.vanishing(&wild, zeros) {
        for (base, factor) in all.into_iter().zip(&wild.factors) {
            parts.push(factor.base.clone());
            let power = study.power(base, factor.exponent.abs())?;
            tame = study.times(tame, power)?;
        }
        tame.found()
    } else if tame.term.is_one() || wild.has_sum() {
        return Err(stuck());
    } else {
        parts.push(wild.term());
        let rest = study.end_of(&wild.term(), Need::Value)?;
        study.scaled(&wild.term(), rest, tame)?
    };
    let found = study.found(term, found.end, &[found.lemma])?;
    study.tell(term, found, |study| Ok(Told { before: study.each(&parts)?, reason: prose!["By the limit laws, "] }))
}

/// A sequence of one sign is infinite exactly if its reciprocal tends to 0.
pub(super) fn by_reciprocal(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    if matches!(term, Term::Add(_)) || study.tail.sequence(term).series().is_some() {
        return Err(stuck());
    }
    let reciprocal = Monomial::of(study, term).pow(-1).term();
    let other = study.end_of(&reciprocal, Need::Value)?;
    let found = match &other.end {
        End::Value(value) if value.is_zero() => {
            let null = Convergent { term: reciprocal.clone(), value: 0.into(), lemma: other.lemma };
            study.infinite(term, null)?
        }
        End::Value(value) => {
            let other = Convergent { term: reciprocal.clone(), value: value.clone(), lemma: other.lemma };
            let Convergent { value, lemma, .. } = study.power(other, -1)?;
            study.found(term, End::Value(value), &[lemma])?
        }
        End::Fate(Fate::Infinity | Fate::MinusInfinity) => {
            let null = study.reciprocal(&reciprocal, &other)?;
            study.found(term, End::Value(0.into()), &[null.lemma])?
        }
        _ => return Err(stuck()),
    };
    study.tell(term, found, |study| match Monomial::of(study, term).is_plain(study) {
        true => Ok(Told { before: Vec::new(), reason: prose!["Clearly "] }),
        false => Ok(Told { before: study.each(&[reciprocal])?, reason: prose!["Taking reciprocals, "] }),
    })
}

impl Study<'_, '_> {
    pub fn convergent(&mut self, term: &Term) -> Search<Convergent> {
        if self.varies(term) && self.is_polynomial(term) {
            return Err(stuck());
        }
        self.value_of(term).map(|(value, lemma)| Convergent { term: term.clone(), value, lemma })
    }

    /// Whether it is a polynomial in the index, with numbers for coefficients, and so has no finite limit.
    fn is_polynomial(&mut self, term: &Term) -> bool {
        let index = self.prover.variable(&self.tail.index);
        self.prover.poly(term).is_ok_and(|poly| poly.variables() == [index])
    }

    /// Each base, if it converges and stands above the line, or its reciprocal, if it is infinite and stands below.
    fn vanishing(&mut self, whole: &Monomial, bases: Vec<Option<Convergent>>) -> Option<Vec<Convergent>> {
        let pairs = whole.factors.iter().zip(bases).collect_vec();
        let is_open = pairs.iter().any(|(factor, base)| (factor.exponent > 0) != base.is_some());
        if is_open {
            return None;
        }
        let is_infinite = |found: &Found| matches!(found.end, End::Fate(Fate::Infinity | Fate::MinusInfinity));
        let null = |(factor, base): (&Factor, Option<Convergent>)| {
            base.or_else(|| {
                let found = self.end_of(&factor.base, Need::Value).ok().filter(is_infinite)?;
                self.reciprocal(&factor.base, &found).ok()
            })
        };
        pairs.into_iter().map(null).collect()
    }

    /// The working for each of the terms that is not constant.
    pub fn each(&mut self, terms: &[Term]) -> Search<Derivation> {
        let mut working = Vec::new();
        for term in terms
            .iter()
            .filter(|term| !self.is_constant(term) && **term != self.tail.n())
            .cloned()
            .unique()
            .collect_vec()
        {
            working.extend(self.told(&term, Need::Value)?.working);
        }
        Ok(working)
    }

    fn tending(&mut self, term: Term, value: &Term, lemmas: &[Lemma]) -> Search<Convergent> {
        let value = self.prover.expanded(value)?;
        Ok(Convergent { lemma: self.found(&term, End::Value(value.clone()), lemmas)?.lemma, term, value })
    }

    pub fn plus(&mut self, a: Convergent, b: Convergent) -> Search<Convergent> {
        let law = self.law("limit-of-sum", &[("a", &a.term), ("b", &b.term), ("x", &a.value), ("y", &b.value)])?;
        self.tending(a.term + b.term, &(a.value + b.value), &[a.lemma, b.lemma, law])
    }

    pub fn times(&mut self, a: Convergent, b: Convergent) -> Search<Convergent> {
        if a.term.is_one() || b.term.is_one() {
            return Ok(if a.term.is_one() { b } else { a });
        }
        let law = self.law("limit-of-product", &[("a", &a.term), ("b", &b.term), ("x", &a.value), ("y", &b.value)])?;
        self.tending(a.term * b.term, &(a.value * b.value), &[a.lemma, b.lemma, law])
    }

    pub fn sum(&mut self, parts: &[Term]) -> Search<Convergent> {
        let mut parts = parts.iter().map(|part| self.convergent(part)).collect::<Search<Vec<_>>>()?.into_iter();
        let first = parts.next().ok_or_else(stuck)?;
        parts.try_fold(first, |sum, part| self.plus(sum, part))
    }

    /// The exponent is not 0.
    pub fn power(&mut self, base: Convergent, exponent: i64) -> Search<Convergent> {
        match exponent {
            1 => Ok(base),
            ..=-1 => {
                let non_zero = self.knows(&base.value.differs_from(0)).ok_or_else(stuck)?;
                let law = self.law("limit-of-inverse", &[("a", &base.term), ("x", &base.value)])?;
                let one = Term::from(1);
                let inverse = self.tending(&one / base.term, &(one / base.value), &[base.lemma, non_zero, law])?;
                self.power(inverse, -exponent)
            }
            _ => {
                let half = self.power(base.clone(), exponent / 2)?;
                let square = self.times(half.clone(), half)?;
                if exponent % 2 == 0 { Ok(square) } else { self.times(square, base) }
            }
        }
    }

    /// The end of a product, where the second factor tends to a number other than 0.
    pub fn scaled(&mut self, term: &Term, found: Found, by: Convergent) -> Search<Found> {
        match found.end {
            End::Value(value) => {
                Ok(self.times(Convergent { term: term.clone(), value, lemma: found.lemma }, by)?.found())
            }
            End::Fate(fate @ (Fate::Infinity | Fate::MinusInfinity)) => {
                let (null, inverse) = (self.reciprocal(term, &found)?, self.power(by.clone(), -1)?);
                let (null, product) = (self.times(null, inverse)?, term * &by.term);
                let signs = [self.sign_at_end(term, &found)?, self.sign_at_end(&by.term.clone(), &by.found())?];
                let is_positive = (fate == Fate::Infinity) == signs[1].is_positive;
                let sign = self.sign_of_product(&signs, &[1, 1], is_positive)?;
                self.diverging(&product, is_positive, sign, null)
            }
            _ => Err(stuck()),
        }
    }

    /// That the reciprocal of an infinite sequence tends to 0.
    pub fn reciprocal(&mut self, term: &Term, found: &Found) -> Search<Convergent> {
        let size = if found.end == End::Fate(Fate::Infinity) { term.clone() } else { -term.clone() };
        let lemmas =
            [found.lemma.clone(), self.law("fate", &[("a", term)])?, self.law("infinite-limit", &[("a", &size)])?];
        let null = self.tending(Term::from(1) / &size, &0.into(), &lemmas)?;
        let sign = self.convergent(&if size == *term { 1 } else { -1 }.into())?;
        self.times(null, sign)
    }

    /// That a sequence is infinite, if its reciprocal is `null` and it keeps one sign.
    pub fn infinite(&mut self, term: &Term, null: Convergent) -> Search<Found> {
        let sign = self.sign(term)?;
        self.diverging(term, sign.is_positive, sign.late, null)
    }

    fn diverging(&mut self, term: &Term, is_positive: bool, sign: Late, null: Convergent) -> Search<Found> {
        let (size, unit) = if is_positive { (term.clone(), 1) } else { (-term.clone(), -1) };
        let unit = self.convergent(&unit.into())?;
        let null = self.times(null, unit)?;
        let lemmas =
            [null.lemma, sign.lemma, self.law("fate", &[("a", term)])?, self.law("infinite-limit", &[("a", &size)])?];
        self.found(term, End::Fate(if is_positive { Fate::Infinity } else { Fate::MinusInfinity }), &lemmas)
    }

    /// The end of `term` is that of `other`, since `equal` says that they agree from some point on.
    pub fn same(&mut self, term: &Term, other: &Term, found: Found, equal: &Late) -> Search<Found> {
        let lemmas = [found.lemma, equal.lemma.clone(), self.law("limit-of-equals", &[("a", term), ("b", other)])?];
        Ok(Found { working: found.working, ..self.found(term, found.end, &lemmas)? })
    }
}
