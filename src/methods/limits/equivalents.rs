//! A factor may be replaced by a simpler one, if their quotient tends to 1.

use super::beyond::Beyond;
use super::laws::Convergent;
use super::logarithms::{Depth, is_exponential};
use super::monomial::{Monomial, as_root};
use super::{End, Found, Need, Study, stuck};
use crate::logic::{Builtin, Term, fresh_name};
use crate::solver::Search;
use crate::solver::tidy::times;
use crate::solver::working::{Block, Prose, prose};

pub(super) struct Equivalent {
    pub simpler: Term,
    /// It tends to 1.
    pub unit: Convergent,
    /// That the factor is the product of the two.
    pub equal: Beyond,
    /// The sequence whose limit shows it, and the words that go on from there.
    ground: Term,
    reason: Prose,
}

/// The words for a function f such that f(u)/u tends to 1 at 0.
fn standard(null: &Term, function: fn(&Term) -> Term) -> Prose {
    let u = Term::from(&fresh_name("u", &null.free_variables()));
    prose!["Put ", u.equals(null), ". As ", &u, " tends to 0, ", function(&u), " behaves as ", &u, " does, so "]
}

impl Study<'_, '_> {
    /// For u that tends to 0: what tends to 1, and that exp(u) - 1 is u times it. No u need differ from 0.
    fn slope(&mut self, u: &Term) -> Search<(Convergent, Beyond)> {
        let (value, null) = self.value_of(u)?;
        if !value.is_zero() {
            return Err(stuck());
        }
        let (error, lemmas) = ((u.exp() - 1 - u) / u, [null, self.law("slope-of-exp", &[("a", u)])?]);
        let error = Convergent { lemma: self.found(&error, End::Value(0.into()), &lemmas)?.lemma, term: error, value };
        let one = self.convergent(&1.into())?;
        let unit = self.plus(one, error)?;
        let law = self.prover.law([u, &u.exp()], |[u, y]| {
            u.equals(0).implies(y.equals(1)).implies((&y - 1).equals(&u * ((&y - 1 - &u) / &u + 1)))
        })?;
        let lemmas = [law, self.prover.fact("exp", [("x", u.clone())])?];
        let equal = self.follow(&(u.exp() - 1).equals(u * &unit.term), &[], &lemmas)?;
        Ok((unit, equal))
    }

    /// The logarithm of what tends to 1 is about its distance from 1.
    pub fn equivalent_of_logarithm(&mut self, factor: &Term) -> Search<Equivalent> {
        let Term::Call(Builtin::Ln, arguments) = factor else { return Err(stuck()) };
        let inner = &arguments[0];
        let is_power = |base: &Term| is_exponential(base) || as_root(base).is_some();
        if Monomial::of(self, inner).factors.iter().any(|x| is_power(&x.base)) || !self.value_of(inner)?.0.is_one() {
            return Err(stuck());
        }
        let (slope, equal) = self.slope(factor)?;
        let simpler = self.prover.tidy(&(inner - 1))?;
        let inverse = self.prover.fact("ln", [("x", inner.clone())])?;
        let sign = self.sign_at_end(&slope.term, &slope.clone().found())?.late;
        let premises = [equal, self.apply(inverse, &[])?, self.evident(&(inner - 1).equals(&simpler))?, sign.into()];
        let law = self.prover.law([factor, &simpler, &slope.term], |[x, a, b]| {
            (&x * &b).equals(&a).and(b.above(0)).implies(x.equals(a / b))
        })?;
        let unit = self.power(slope, -1)?;
        let equal = self.follow(&factor.equals(&simpler * &unit.term), &premises, &[law])?;
        let reason = standard(&simpler, |u| (Term::from(1) + u).ln());
        Ok(Equivalent { ground: simpler.clone(), simpler, unit, equal, reason })
    }

    /// If a/b = exp(u) tends to 1, then a - b is about bu.
    pub fn equivalent_of_difference(&mut self, factor: &Term) -> Search<Equivalent> {
        let Term::Add(parts) = factor else { return Err(stuck()) };
        let is_power = |base: &Term| is_exponential(base) || as_root(base).is_some();
        let place = parts.iter().position(|x| Monomial::of(self, x).factors.iter().any(|x| is_power(&x.base)));
        let place = place.filter(|_| self.dominated(factor).is_err()).ok_or_else(stuck)?;
        let (power, others) = (Monomial::of(self, &parts[place]), [&parts[..place], &parts[place + 1..]].concat());
        let other = self.prover.expanded(&-Term::add_all(others))?;
        let quotient = power.times(Monomial::of(self, &other).pow(-1)).term();
        let logarithm = self.logarithm(&quotient, Depth::Sums)?;
        let u = self.collected(&logarithm.sides()?.1)?;
        let (unit, equal) = self.slope(&u)?;
        let exponential = self.as_exponential(&quotient, logarithm)?;
        let near = self.follow(&(&quotient - 1).equals(&u * &unit.term), &[equal, exponential], &[])?;
        let law = self.unit_law(&parts[place], &other)?;
        let premises = [self.congruent(&[near], |x| &other * &x[0])?, self.evident(&other.differs_from(0))?];
        let (simpler, inverse) = (times(other.clone(), u.clone()), self.prover.fact("inverse", [("x", other)])?);
        let equal = self.follow(&factor.equals(&simpler * &unit.term), &premises, &[law, inverse])?;
        Ok(Equivalent { simpler, unit, equal, reason: standard(&u, |u| u.exp() - 1), ground: u })
    }
}

pub(super) fn of_logarithm(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    replaced(study, term, |study, factor| study.equivalent_of_logarithm(factor))
}

pub(super) fn of_difference(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    replaced(study, term, |study, factor| study.equivalent_of_difference(factor))
}

pub(super) fn of_harmonic(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    replaced(study, term, |study, factor| {
        let Term::Call(Builtin::Harmonic, _) = factor else { return Err(stuck()) };
        let simpler = study.tail.n().ln();
        let (unit, law) = (study.convergent(&(factor / &simpler))?, study.unit_law(factor, &simpler)?);
        let equal = study.apply(law, &[])?;
        let equal = study.follow(&factor.equals(&simpler * &unit.term), &[equal], &[])?;
        let is_alike = unit.value.is_one();
        is_alike
            .then(|| Equivalent { ground: unit.term.clone(), simpler, unit, equal, reason: prose!["So "] })
            .ok_or_else(stuck)
    })
}

fn replaced(study: &mut Study, term: &Term, find: fn(&mut Study, &Term) -> Search<Equivalent>) -> Search<Found> {
    let whole = Monomial::of(study, term);
    let found = whole.factors.iter().enumerate().find_map(|(place, x)| Some((place, find(study, &x.base).ok()?)));
    let (place, Equivalent { simpler, unit, equal, ground, reason }) = found.ok_or_else(stuck)?;
    let with = |base: &Term| {
        let mut other = whole.clone();
        other.factors[place].base = base.clone();
        other.term()
    };
    let other = Monomial::of(study, &with(&simpler)).term();
    let (found, unit) = (study.end_of(&other, Need::Value)?, study.power(unit, whole.factors[place].exponent)?);
    let (product, found) = (&other * &unit.term, study.scaled(&other, found, unit)?);
    let equal = study.congruent(&[equal], |x| with(&x[0]))?;
    let found = study.carried(term, &product, found, &equal)?;
    study.tell(term, found, |study| {
        let is_plain = Monomial::of(study, &ground).is_plain(study);
        let (mut before, factor) =
            (if is_plain { Vec::new() } else { study.each(&[ground])? }, &whole.factors[place].base);
        before.push(Block::Paragraph(prose![reason, factor, " may be replaced by ", simpler, "."]));
        study.continuing(before, &other, Need::Value)
    })
}
