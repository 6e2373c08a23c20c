//! Bounded factors, roundings, and functions that are defined by cases.

use super::beyond::Beyond;
use super::laws::Convergent;
use super::monomial::{Factor, Monomial};
use super::{End, Found, Need, Study, Told, stuck};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Fate, Fold, Relation, Term};
use crate::solver::working::prose;
use crate::solver::{Phase, Search};

fn abs(term: &Term) -> Term {
    Term::call(Builtin::Abs, [term.clone()])
}

/// The distance from a number down to its floor, or up to its ceiling.
fn rounding_error(function: Builtin, x: &Term) -> Term {
    let (x, rounded) = (x.clone(), Term::call(function, [x.clone()]));
    let [larger, smaller] = if function == Builtin::Floor { [x, rounded] } else { [rounded, x] };
    Term::Add([larger, Term::Neg(smaller.into())].into())
}

fn is_rounding_error(term: &Term) -> bool {
    let is_its_own = |part: &Term| match part {
        Term::Call(function @ (Builtin::Floor | Builtin::Ceil), x) => rounding_error(*function, &x[0]) == *term,
        _ => false,
    };
    matches!(term, Term::Add(_)) && term.contains(is_its_own)
}

impl Study<'_, '_> {
    /// A constant that the size of a remainder or a sign never exceeds.
    fn bound(&self, term: &Term) -> Option<Term> {
        match term {
            Term::Call(Builtin::Mod, x) if !self.varies(&x[1]) => Some(x[1].clone()),
            Term::Pow(base, _) if base.as_rational().is_some_and(|base| base.abs().is_one()) => Some(1.into()),
            _ => is_rounding_error(term).then(|| 1.into()),
        }
    }

    /// That the absolute value of a sequence tends to that of its limit, since the squares agree.
    pub fn size_at_end(&mut self, term: &Term) -> Search<Found> {
        let (inner, size) = (self.convergent(term)?, abs(term));
        let (value, square) = (self.prover.expanded(&abs(&inner.value))?, self.power(inner.clone(), 2)?);
        let mut law = |x: &Term| self.prover.law([x], |[x]| abs(&x).at_least(0).and(abs(&x).pow(2).equals(x.pow(2))));
        let laws = [law(term)?, law(&inner.value)?];
        let equal = self.by_logic(&size.pow(2).equals(&square.term), &[], &laws[..1])?;
        let lemmas = [
            self.same(&size.pow(2), &square.term.clone(), square.found(), &equal)?.lemma,
            self.by_logic(&size.at_least(0), &[], &laws[..1])?.lemma,
            self.law("limit-of-root", &[("a", &size), ("m", &2.into()), ("x", &value)])?,
            laws[1].clone(),
        ];
        self.found(&size, End::Value(value), &lemmas)
    }

    /// That a rounding, an absolute value, a least or a greatest has one formula in the end.
    fn piece(&mut self, term: &Term) -> Search<Beyond> {
        use Builtin::{Abs, Ceil, Floor, Max, Min};
        let (sign, value, lemmas) = match term {
            Term::If(choice) => {
                let mut cases =
                    [(choice.condition.clone(), &choice.then), (!choice.condition.clone(), &choice.otherwise)]
                        .into_iter();
                let (sign, value) =
                    cases.find_map(|(case, value)| Some((self.evident(&case).ok()?, value))).ok_or_else(stuck)?;
                (sign, value.clone(), vec![self.prover.axiom(Axiom::Unfold(term.clone()))?])
            }
            Term::Call(Abs, x) => {
                let sign = self.sign(&x[0])?;
                (sign.late.into(), if sign.is_positive { x[0].clone() } else { -x[0].clone() }, Vec::new())
            }
            Term::Call(function @ (Min | Max), x) => {
                let sign = self.sign(&(&x[0] - &x[1]))?;
                (sign.late.into(), x[usize::from(sign.is_positive == (*function == Min))].clone(), Vec::new())
            }
            Term::Call(function @ (Floor | Ceil), x) => {
                let (x, way) = (&x[0], if *function == Floor { 1 } else { -1 });
                let limit = match self.end_of(x, Need::Value).map(|found| found.end) {
                    Ok(End::Value(limit)) => self.prover.value(&Term::call(*function, [limit])),
                    _ => None,
                };
                let within = |k: &Term| ((x - k) * way).at_least(0).and(((x - k) * way).below(1));
                let mut near = limit.into_iter().flat_map(|k| [k.clone(), k - way]);
                let Some((sign, value)) = near.find_map(|k| Some((self.evident(&within(&k)).ok()?, k))) else {
                    let remainder = rounding_error(*function, x);
                    return self.follow(
                        &term.equals(if way == 1 { x - remainder } else { Term::Add([x.clone(), remainder].into()) }),
                        &[],
                        &[],
                    );
                };
                (sign, self.prover.expanded(&value)?, Vec::new())
            }
            _ => return Err(stuck()),
        };
        self.follow(&term.equals(value), &[sign], &lemmas)
    }
}

pub(super) fn by_pieces(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    use Builtin::{Abs, Ceil, Floor, Max, Min};
    let parts = study.parts(term, &|x| {
        is_rounding_error(x) || matches!(x, Term::If(_) | Term::Call(Abs | Ceil | Floor | Max | Min, _))
    });
    let equations = Vec::from_iter(parts.iter().filter_map(|part| study.piece(part).ok()));
    if equations.is_empty() {
        return Err(stuck());
    }
    let equal = study.rewritten(term, &equations)?;
    let is_rounded = equal.sides()?.1.contains(is_rounding_error);
    study.by_equation(
        &equal,
        need,
        if is_rounded { "Rounding changes a number by less than 1" } else { "One case holds in the end" },
    )
}

pub(super) fn of_size(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Call(Builtin::Abs, inner) = term else { return Err(stuck()) };
    let found = study.size_at_end(&inner[0])?;
    study.tell(term, found, |study| Ok(Told { before: study.each(inner)?, reason: prose!["By continuity, "] }))
}

/// What is bounded, times what tends to 0, tends to 0.
pub(super) fn by_bounded_factor(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let mut rest = Monomial::of(study, term);
    let place = rest.factors.iter().position(|factor| factor.exponent > 0 && study.bound(&factor.base).is_some());
    let Factor { base, exponent } = rest.factors.remove(place.ok_or_else(stuck)?);
    rest.factors.extend((exponent > 1).then(|| Factor { base: base.clone(), exponent: exponent - 1 }));
    let (rest, bound) = (rest.term(), study.bound(&base).ok_or_else(stuck)?);
    if !study.value_of(&rest)?.0.is_zero() {
        return Err(stuck());
    }
    let law = study
        .prover
        .law([&base, &rest, &bound], |[b, x, m]| abs(&b).at_most(&m).implies(abs(&(b * &x)).at_most(m * abs(&x))))?;
    let small = study.apply(law, &[])?;
    let (size, scale) = (study.size_at_end(&rest)?, study.convergent(&bound)?);
    let lemmas = [
        study.eventually(&small)?.lemma,
        study.scaled(&abs(&rest), size, scale)?.lemma,
        study.law("squeeze", &[("a", term), ("b", &(&bound * abs(&rest))), ("x", &0.into())])?,
    ];
    let found = study.found(term, End::Value(0.into()), &lemmas)?;
    study.tell(term, found, |study| {
        let bounded = study.evident(&abs(&base).at_most(bound))?;
        let before = [study.shown("One factor is bounded", &bounded)?, study.each(&[rest])?].concat();
        Ok(Told { before, reason: prose!["By squeezing, "] })
    })
}

/// A sum is infinite if one part is, and the others do not pull the other way without bound.
pub(super) fn of_infinite_sum(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Add(parts) = term else { return Err(stuck()) };
    let ends = parts.iter().map(|part| study.end_of(part, Need::Value)).collect::<Search<Vec<_>>>()?;
    let place = ends.iter().position(|found| matches!(found.end, End::Fate(Fate::Infinity | Fate::MinusInfinity)));
    let place = place.ok_or_else(stuck)?;
    let (great, way) = (&parts[place], if ends[place].end == End::Fate(Fate::Infinity) { 1 } else { -1 });
    // The parts that converge go with this one, and the others only add to its size.
    let (mut lesser, mut premises) = (great.clone(), Vec::<Beyond>::new());
    for (part, found) in parts.iter().zip(&ends) {
        match &found.end {
            End::Value(_) => lesser = lesser + part,
            end if *end == ends[place].end => premises.push(study.sign_at_end(part, found)?.late.into()),
            _ => return Err(stuck()),
        }
    }
    if premises.len() < 2 {
        return Err(stuck());
    }
    let found = study.end_of(&lesser, Need::Value)?;
    let (a, b) = if way == 1 { (&lesser, term) } else { (term, &lesser) };
    let order = study.follow(&a.at_most(b), &premises, &[])?;
    let lemmas = [study.eventually(&order)?.lemma, found.lemma, study.law("limit-keeps-order", &[("a", a), ("b", b)])?];
    let found = study.found(term, found.end, &lemmas)?;
    study.tell(term, found, |study| Ok(Told { before: study.each(parts)?, reason: prose!["Adding, "] }))
}

/// A sum whose terms rise or fall lies between their number times the first, and times the last.
pub(super) fn by_extreme_terms(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let Term::Series(series) = term else { return Err(stuck()) };
    if series.fold != Fold::Sum || !study.varies(&series.over(0, 0)) {
        return Err(stuck());
    }
    let count = study.prover.expanded(&(&series.high - &series.low + 1))?;
    let mut ends = [&series.low, &series.high].map(|end| study.prover.collect_brackets(&series.at(end)));
    let (limit, _) = study.value_of(&(&count * &ends[0]))?;
    if study.value_of(&(&count * &ends[1]))?.0 != limit {
        return Err(stuck());
    }
    if study.sign(&(&ends[0] - &ends[1]))?.is_positive {
        ends.reverse();
    }
    let (given, [low, high]) = (study.tail.beyond(1, &[]), ends.each_ref().map(|end| &count * end));
    let mut lemmas = Vec::new();
    for (end, whole, relation) in [(&ends[0], &low, Relation::Ge), (&ends[1], &high, Relation::Le)] {
        let flat = Term::sum(end.clone(), &series.index, &series.low, &series.high);
        for claim in [term.compare(relation, &flat), flat.equals(whole)] {
            lemmas.push(study.prover.solve(&given, &claim, Phase::Induct)?.0);
        }
    }
    let between = study.follow(&low.at_most(term).and(term.at_most(&high)), &[], &lemmas)?;
    let (excess, gap) = (term - &low, study.convergent(&(&high - &low))?);
    let small = study.follow(&abs(&excess).at_most(&gap.term), std::slice::from_ref(&between), &[])?;
    let squeeze = study.law("squeeze", &[("a", &excess), ("b", &gap.term), ("x", &0.into())])?;
    let lemmas = [study.eventually(&small)?.lemma, gap.lemma, squeeze];
    let lemma = study.found(&excess, End::Value(0.into()), &lemmas)?.lemma;
    let least = study.convergent(&low)?;
    let found = study.plus(Convergent { term: excess, value: 0.into(), lemma }, least)?.found();
    study.tell(term, found, |study| {
        let before =
            [study.shown("Each term lies between the first and the last", &between)?, study.each(&[low, high])?];
        Ok(Told { before: before.concat(), reason: prose!["By squeezing, "] })
    })
}
