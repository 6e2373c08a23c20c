//! A sum behaves as its dominant term does, unless the dominant terms cancel.

use itertools::Itertools;

use super::laws::Convergent;
use super::monomial::{Factor, Monomial};
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Builtin, Fate, Term};
use crate::solver::Search;
use crate::solver::working::{Block, prose};

/// A sum as its dominant term times a quotient that tends to a number other than 0.
pub(super) struct Dominated {
    pub dominant: Monomial,
    pub quotient: Convergent,
    /// The terms of that quotient, cancelled.
    ratios: Vec<Term>,
}

impl Study<'_, '_> {
    pub fn dominated(&mut self, sum: &Term) -> Search<Dominated> {
        let Term::Add(parts) = sum else { return Err(stuck()) };
        let parts = parts.iter().map(|part| Monomial::of(self, part)).collect_vec();
        let over = |part: &Monomial, other: &Monomial| part.clone().times(other.clone().pow(-1));
        // Terms are mostly written from the greatest down, so the first guess seldom has to be revised.
        let mut dominant = parts.iter().find(|part| !part.factors.is_empty()).ok_or_else(stuck)?.clone().unit();
        for part in &parts {
            let end = self.end_of(&over(&part.clone().unit(), &dominant).term(), Need::Value)?.end;
            if matches!(end, End::Fate(Fate::Infinity | Fate::MinusInfinity | Fate::Oscillates)) {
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
    let is_root = |x: &Term| matches!(x, Term::Call(Builtin::Sqrt, _)) && study.varies(x);
    let lead = match parts.iter().position(|part| Monomial::of(study, part).factors.iter().any(|x| is_root(&x.base))) {
        Some(place) => {
            let (a, b) = (&parts[place], Term::add_all([&parts[..place], &parts[place + 1..]].concat()));
            let squared = |x: &Term| {
                let mut square = Monomial::of(study, x).pow(2);
                for factor in &mut square.factors {
                    if let Term::Call(Builtin::Sqrt, inner) = &factor.base {
                        *factor = Factor { base: inner[0].clone(), exponent: factor.exponent / 2 };
                    }
                }
                square.term()
            };
            let difference = squared(a) - squared(&b);
            *sum = study.prover.expanded(&difference)? / study.prover.expanded(&(a - b))?;
            "Multiply and divide by the conjugate"
        }
        None => {
            let poly = study.prover.poly(sum)?;
            let quotient = study.prover.quotient(&poly)?;
            *sum = study.prover.term(&quotient.numerator) / study.prover.factored(&quotient.denominator);
            "Simplify"
        }
    };
    study.by_way_of(term, &whole.term(), need, lead)
}
