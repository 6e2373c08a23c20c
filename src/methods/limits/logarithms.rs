//! Real and varying powers, by way of their logarithms.

use super::beyond::Beyond;
use super::laws::Convergent;
use super::monomial::{Factor, Monomial, as_root};
use super::ratio::is_factorial;
use super::standard::by_growth;
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Term};
use crate::solver::Search;
use crate::solver::tidy::{sum_from_plus, times};
use crate::solver::working::prose;

/// Whether a factor of a monomial is an exponential, or a power that is not a fixed whole one.
pub(super) fn is_exponential(base: &Term) -> bool {
    matches!(base, Term::Pow(..) | Term::Call(Builtin::Exp, _))
}

/// How far a logarithm is taken apart.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Depth {
    /// Products and powers.
    Factors,
    /// Also sums, as their dominant term times what tends to 1.
    Sums,
}

impl Study<'_, '_> {
    /// That a term is positive, and what its logarithm is.
    pub fn logarithm(&mut self, term: &Term, depth: Depth) -> Search<Beyond> {
        let whole = Monomial::of(self, term);
        let mut all = None::<(Term, Beyond)>;
        let coefficient = Factor { base: whole.coefficient.clone(), exponent: 1 };
        for Factor { base, exponent } in
            whole.factors.iter().chain((!coefficient.base.is_one()).then_some(&coefficient))
        {
            let own = self.logarithm_of_factor(base, depth)?;
            let (power, own) = (base.pow(*exponent), self.logarithm_of_power(base, &(*exponent).into(), own)?);
            all = Some(match all {
                None => (power, own),
                Some((before, known)) => {
                    let sum = known.sides()?.1 + own.sides()?.1;
                    let (product, law) = (&before * &power, self.prover.exp_law("ln-of-product", &[&before, &power])?);
                    let claim = product.above(0).and(product.ln().equals(sum));
                    (product, self.follow(&claim, &[known, own], &[law])?)
                }
            });
        }
        let value = all.as_ref().map_or(Ok(0.into()), |(_, all)| all.sides().map(|(_, value)| value))?;
        self.follow(&term.above(0).and(term.ln().equals(value)), &Vec::from_iter(all.map(|(_, all)| all)), &[])
    }

    /// From the logarithm of the base.
    fn logarithm_of_power(&mut self, base: &Term, exponent: &Term, known: Beyond) -> Search<Beyond> {
        if exponent.is_one() {
            return Ok(known);
        }
        let (power, value) = (base.pow(exponent), times(exponent.clone(), known.sides()?.1));
        let scaled = self.congruent(std::slice::from_ref(&known), |x| exponent * &x[0])?;
        let lemmas = [self.prover.exp_law("ln-of-power", &[base, exponent])?];
        self.follow(&power.above(0).and(power.ln().equals(value)), &[known, scaled], &lemmas)
    }

    fn logarithm_of_factor(&mut self, factor: &Term, depth: Depth) -> Search<Beyond> {
        let claim = |value: Term| factor.above(0).and(factor.ln().equals(value));
        match factor {
            Term::Call(Builtin::Exp | Builtin::E, x) => {
                let x = x.first().cloned().unwrap_or(1.into());
                let lemmas = [self.prover.exp_law("ln-of-exp", &[&x])?];
                self.follow(&claim(x), &[], &lemmas)
            }
            Term::Pow(base, exponent) if self.varies(factor) => {
                let known = match depth == Depth::Sums || !self.varies(base) {
                    true => self.logarithm(base, depth)?,
                    false => self.unexpanded(base)?,
                };
                self.logarithm_of_power(base, exponent, known)
            }
            _ if let Some((order, inner)) = as_root(factor) => {
                let known = self.logarithm(inner, depth)?;
                let law = match factor {
                    Term::Call(Builtin::Sqrt, _) => self.prover.exp_law("ln-of-sqrt", &[inner])?,
                    _ => self.prover.exp_law("ln-of-root", &[&order.into(), inner])?,
                };
                self.follow(&claim(known.sides()?.1 / order), &[known], &[law])
            }
            Term::Add(_)
                if depth == Depth::Sums
                    && self.varies(factor)
                    && let Some(parts) = self.parted(factor) =>
            {
                let equal = self.evident(&factor.equals(&parts))?;
                let premises = [
                    self.logarithm(&parts, depth)?,
                    self.congruent(std::slice::from_ref(&equal), |x| x[0].ln())?,
                    equal,
                ];
                self.follow(&claim(premises[0].sides()?.1), &premises, &[])
            }
            _ => self.unexpanded(factor),
        }
    }

    fn unexpanded(&mut self, term: &Term) -> Search<Beyond> {
        let positive = self.evident(&term.above(0))?;
        self.follow(&term.above(0).and(term.ln().equals(term.ln())), &[positive], &[])
    }

    /// A sum that does not tend to 1, as a product with one that does.
    fn parted(&mut self, sum: &Term) -> Option<Term> {
        let sum = self.dominated(sum).ok()?;
        let size = Monomial { coefficient: sum.quotient.value.clone(), ..sum.dominant };
        let scale = Monomial { coefficient: sum.quotient.value, ..Monomial::one() }.pow(-1);
        let mut ratios =
            sum.ratios.iter().map(|x| Monomial::of(self, x).times(scale.clone()).term()).collect::<Vec<_>>();
        if let Some(place) = ratios.iter().position(Term::is_one) {
            ratios[..=place].rotate_right(1);
        }
        (!size.term().is_one()).then(|| size.term() * sum_from_plus(ratios))
    }

    /// That a positive term is the exponential of its logarithm.
    pub fn as_exponential(&mut self, term: &Term, logarithm: Beyond) -> Search<Beyond> {
        let (value, law) = (logarithm.sides()?.1, self.prover.fact("ln", [("x", term.clone())])?);
        let same = self.congruent(std::slice::from_ref(&logarithm), |x| x[0].exp())?;
        self.follow(&term.equals(value.exp()), &[logarithm, same], &[law])
    }

    /// The term with the multiples of each logarithm collected. Its normal form is the same.
    pub fn collected(&mut self, term: &Term) -> Search<Term> {
        let (mut rest, mut parts) = (self.prover.poly(term)?, Vec::new());
        for var in rest.variables() {
            let atom = self.prover.atom_term(var);
            if let (Term::Call(Builtin::Ln, _), true, [others, multiple]) =
                (&atom, self.varies(&atom), &rest.coefficients_in(var)[..])
            {
                parts.push(times(self.prover.term(multiple), atom));
                rest = others.clone();
            }
        }
        Ok(sum_from_plus(parts.into_iter().chain((!rest.is_zero()).then(|| self.prover.term(&rest))).collect()))
    }
}

pub(super) fn by_exponential(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    if !whole.coefficient.is_one()
        || !whole.factors.iter().any(|factor| is_exponential(&factor.base))
        || whole.factors.iter().any(|factor| is_factorial(&factor.base))
        || matches!(term, Term::Call(Builtin::Exp, _))
    {
        return Err(stuck());
    }
    // A geometric sequence reads better by its reciprocal, which is a standard limit.
    if study.silently(|study| by_growth(study, &whole.pow(-1).term(), need)).is_ok() {
        return Err(stuck());
    }
    let logarithm = study.logarithm(term, Depth::Factors)?;
    let equal = study.as_exponential(term, logarithm)?;
    study.by_equation(&equal, need, "Write it as an exponential")
}

/// Logarithms are taken apart, so that their dominant terms can cancel.
pub(super) fn by_logarithms(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let mut equations = Vec::new();
    for part in study.parts(term, &|x| matches!(x, Term::Call(Builtin::Ln | Builtin::Exp | Builtin::Log, _))) {
        match &part {
            Term::Call(Builtin::Ln, x) if let Ok(equal) = study.logarithm(&x[0], Depth::Sums) => {
                equations.extend((equal.sides()?.1 != part).then_some(equal));
            }
            Term::Call(Builtin::Log, x) => {
                let law = study.prover.exp_law("log-by-ln", &[&x[0], &x[1]])?;
                equations.push(study.apply(law, &[])?);
            }
            _ => {}
        }
    }
    if equations.is_empty() {
        return Err(stuck());
    }
    let equal = study.rewritten(term, &equations)?;
    let mut whole = Monomial::of(study, &equal.sides()?.1);
    for factor in whole.factors.iter_mut().filter(|factor| matches!(factor.base, Term::Add(_))) {
        factor.base =
            if factor.exponent > 0 { study.collected(&factor.base) } else { study.prover.expanded(&factor.base) }?;
    }
    let equal = study.follow(&term.equals(whole.term()), &[equal], &[])?;
    study.by_equation(&equal, need, "By the laws of logarithms")
}

/// If the ratio of consecutive terms is about 1 + c/n, they grow about as n^c does.
pub(super) fn by_order(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    if !whole.coefficient.is_one() || !whole.factors.iter().any(|factor| is_factorial(&factor.base)) {
        return Err(stuck());
    }
    let (ratio, scale) = (study.ratio(term)?, study.tail.n().ln());
    if !study.value_of(&ratio.value)?.0.is_one() {
        return Err(stuck());
    }
    let (order, logarithm) = (term.ln() / &scale, study.unexpanded(term)?);
    let found = super::stolz::of_quotient(study, &order, &term.ln(), &scale)?;
    let End::Value(value) = found.end.clone() else { return Err(stuck()) };
    study.knows(&value.differs_from(0)).ok_or_else(stuck)?;
    let infinite = study.end_of(&scale, Need::Value)?;
    let by = Convergent { term: order.clone(), value, lemma: found.lemma };
    let (product, end) = (&scale * &order, study.scaled(&scale, infinite, by)?);
    let law = study.unit_law(&term.ln(), &scale)?;
    let equal = study.apply(law, &[])?;
    let end = study.carried(&term.ln(), &product, end, &equal)?;
    let end = study.exponential(&term.ln(), end)?;
    let equal = study.as_exponential(term, logarithm)?;
    let end = study.carried(term, &term.ln().exp(), end, &equal)?;
    study
        .tell(term, end, |_| Ok(Told { before: found.working, reason: prose!["As ", scale, " grows without bound, "] }))
}
