//! A sum behaves as its dominant term does, unless the dominant terms cancel.

use itertools::Itertools;
use num_integer::Integer;

use super::laws::Convergent;
use super::monomial::{Factor, Monomial, as_root};
use super::{Found, Need, Study, Told, stuck};
use crate::logic::Term;
use crate::solver::Search;
use crate::solver::working::{Block, prose};

/// A sum as its dominant term times a quotient that tends to a number other than 0.
pub(super) struct Dominated {
    pub dominant: Monomial,
    pub quotient: Convergent,
    /// The terms of that quotient, cancelled.
    pub ratios: Vec<Term>,
}

impl Study<'_, '_> {
    pub fn dominated(&mut self, sum: &Term) -> Search<Dominated> {
        let Term::Add(parts) = sum else { return Err(stuck()) };
        let parts = parts.iter().map(|part| Monomial::of(self, part)).collect_vec();
        let over = |part: &Monomial, other: &Monomial| part.clone().times(other.clone().pow(-1));
        // Terms are mostly written from the greatest down, so the first guess seldom has to be revised.
        let mut dominant = parts.iter().find(|part| !part.factors.is_empty()).ok_or_else(stuck)?.clone().unit();
        for part in &parts {
            let ratio = over(&part.clone().unit(), &dominant);
            let is_greater = match ratio.is_plain(self) {
                true => ratio.factors.iter().map(|factor| factor.exponent).sum::<i64>() > 0,
                false => self.value_of(&ratio.term()).is_err(),
            };
            if is_greater {
                dominant = part.clone().unit();
            }
        }
        let ratios = parts.iter().map(|part| over(part, &dominant)).collect_vec();
        let quotient =
            Convergent { term: sum / dominant.term(), ..self.sum(&ratios.iter().map(Monomial::term).collect_vec())? };
        self.knows(&quotient.value.differs_from(0)).ok_or_else(stuck)?;
        Ok(Dominated { dominant, quotient, ratios: ratios.iter().map(|ratio| ratio.cancelled().term()).collect() })
    }
}

pub(super) fn by_dominant_terms(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    if !whole.has_sum() {
        return Err(stuck());
    }
    let (mut rest, mut divided, mut sums) = (Monomial::one(), Monomial::one(), Vec::new());
    let mut tame = study.convergent(&whole.coefficient)?;
    for factor @ Factor { base, exponent } in &whole.factors {
        if !matches!(base, Term::Add(_)) {
            rest.factors.push(factor.clone());
            continue;
        }
        let sum = study.dominated(base)?;
        let power = study.power(sum.quotient.clone(), *exponent)?;
        tame = study.times(tame, power)?;
        rest = rest.times(sum.dominant.clone().pow(*exponent));
        divided = divided.times(sum.dominant.clone().pow(exponent.abs()));
        sums.push((base, sum));
    }
    let found = study.end_of(&rest.term(), Need::Value)?;
    let (product, found) = (rest.term() * &tame.term, study.scaled(&rest.term(), found, tame)?);
    let (non_zero, law) = (study.late(&divided.term().differs_from(0))?, study.unit_law(term, &divided.term())?);
    let equal = study.by_logic(&term.equals(&product), &[non_zero], &[law])?;
    let found = study.same(term, &product, found, &equal)?;
    study.tell(term, found, |study| {
        let (mut before, mut small) = (Vec::new(), Vec::new());
        for (sum, Dominated { dominant, ratios, .. }) in sums.iter().filter(|(_, sum)| !sum.dominant.factors.is_empty())
        {
            let lead = if before.is_empty() { "Take out the dominant term" } else { "Likewise" };
            before.extend(study.identity(lead, sum, &(dominant.term() * Term::add_all(ratios.clone())))?);
            small.extend(ratios.iter().map(|ratio| Monomial::of(study, ratio).unit()));
        }
        let (plain, others): (Vec<_>, Vec<_>) = small.into_iter().partition(|ratio| ratio.is_plain(study));
        if plain.iter().any(|ratio| !ratio.factors.is_empty()) {
            before.push(Block::Paragraph(prose!["Each power of ", Term::from(1) / study.tail.n(), " tends to 0."]));
        }
        let all = others.iter().chain([&rest.cancelled()]).map(Monomial::term).collect_vec();
        before.extend(study.each(&all)?);
        Ok(Told { before, reason: prose!["So by the limit laws, "] })
    })
}

/// Where dominant terms cancel, they are made to do so exactly.
pub(super) fn by_rewriting(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let mut whole = Monomial::of(study, term);
    let place = whole.factors.iter().position(|x| matches!(x.base, Term::Add(_)) && study.dominated(&x.base).is_err());
    let sum = &mut whole.factors[place.ok_or_else(stuck)?].base;
    let Term::Add(parts) = sum.clone() else { return Err(stuck()) };
    let order = |part: &Term| {
        let roots = Monomial::of(study, part).factors.into_iter();
        roots.filter_map(|x| Some(as_root(&x.base)?.0)).reduce(|a, b| a.lcm(&b))
    };
    let lead = match parts.iter().position(|part| order(part).is_some()) {
        Some(place) => {
            let (a, others) = (&parts[place], [&parts[..place], &parts[place + 1..]].concat());
            let order = parts.iter().filter_map(order).reduce(|a, b| a.lcm(&b)).filter(|&order| order <= 3);
            let (order, b) = (order.ok_or_else(stuck)?, study.prover.expanded(&-Term::add_all(others))?);
            let raised = |x: &Term| {
                let mut power = Monomial::of(study, x).pow(order);
                for factor in &mut power.factors {
                    if let Some((own, inner)) = as_root(&factor.base) {
                        *factor = Factor { base: inner.clone(), exponent: factor.exponent / own };
                    }
                }
                power.term()
            };
            let difference = raised(a) - raised(&b);
            let conjugate = if order == 2 { a + &b } else { a.pow(2) + a * &b + b.pow(2) };
            *sum = study.prover.expanded(&study.prover.inline(&difference))? / study.prover.expanded(&conjugate)?;
            "Multiply and divide by the conjugate"
        }
        None => {
            let poly = study.prover.poly(sum)?;
            let quotient = study.prover.quotient(&poly)?;
            *sum = study.prover.term(&quotient.numerator) / study.prover.factored(&quotient.denominator);
            "Simplify"
        }
    };
    if whole.term() == *term {
        return Err(stuck());
    }
    study.by_way_of(term, &whole.term(), need, lead)
}

/// A sum above the line is taken term by term, which needs no term to be dominant.
pub(super) fn by_distributing(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let mut rest = Monomial::of(study, term);
    let place = rest.factors.iter().position(|x| matches!(x.base, Term::Add(_)) && x.exponent == 1);
    let sum = rest.factors.remove(place.filter(|_| rest.factors.len() > 1).ok_or_else(stuck)?).base;
    let Term::Add(parts) = &sum else { return Err(stuck()) };
    let parts = parts.iter().map(|part| Monomial::of(study, part).times(rest.clone()).cancelled().term()).collect_vec();
    parts.iter().try_for_each(|part| study.value_of(part).map(drop))?;
    study.by_way_of(term, &Term::add_all(parts), need, "Multiply out")
}
