//! Whether a series converges, by the first of the usual tests that decides.
//!
//! They are the p-series, root, ratio, condensation, vanishing terms, absolute convergence, alternating series, limit
//! comparison, and adding a convergent series. A product of positive factors is tested by its logarithms.

mod alternating;
mod bounds;
mod comparison;
mod fate;
mod ratio;

use super::monomial::Monomial;
use super::{End, Found, Need, Study, Told, stuck};
use crate::logic::{Fate, Fold, Series, Term};
use crate::solver::tail::Late;
use crate::solver::working::{Block, prose};
use crate::solver::{Lemma, Search};

pub(super) use fate::{by_logarithms, of_divergent_series};

const CONVERGES: End = End::Fate(Fate::Converges);
/// A series that the search makes up starts after its last undefined term below this index.
const LATEST_START: i64 = 20;

type Test = fn(&mut Study, &Sum) -> Search<Found>;

const TESTS: &[Test] = &[
    comparison::as_p_series,
    |study, sum| alternating::parted(study, &sum.term).and_then(|_| by_parts(study, sum, Need::Convergence)),
    ratio::by_root,
    ratio::by_ratio,
    comparison::by_condensation,
    by_terms,
    alternating::absolutely,
    alternating::by_leibniz,
    comparison::by_limit_comparison,
    |study, sum| by_parts(study, sum, Need::Convergence),
];

/// A series under test.
struct Sum {
    series: Series,
    /// Its term at the index of the study.
    term: Term,
}

impl Sum {
    fn of(study: &Study, partial: &Term) -> Search<Self> {
        let series = study.tail.sequence(partial).series().filter(|series| series.fold == Fold::Sum).cloned();
        let series = series.ok_or_else(stuck)?;
        Ok(Self { term: study.prover.inline(&series.at(study.tail.n())), series })
    }

    fn partial(&self, study: &Study) -> Term {
        self.series.over(&self.series.low, study.tail.n())
    }

    /// The series of other terms. It starts later if they are not all defined.
    fn with(&self, study: &Study, term: &Term) -> Search<Self> {
        let (index, defined) = (&study.tail.index, study.prover.context.theory.exactly(&term.equals(term))?);
        let first = self.series.low.as_rational().and_then(|low| low.to_i64()).unwrap_or(0).max(0);
        let fails =
            |&k: &i64| defined.replace(index, k).conjuncts().iter().any(|x| study.prover.truth(x) == Some(false));
        let low = (first..LATEST_START).rfind(fails).map_or(first, |last| last + 1).into();
        let body = term.replace(index, &self.series.index);
        Ok(Self { series: Series { fold: Fold::Sum, body, low, ..self.series.clone() }, term: term.clone() })
    }

    /// What becomes of it, with working if that of the present method is shown.
    fn end(&self, study: &mut Study, need: Need) -> Search<Found> {
        study.told(&self.partial(study), need)
    }

    /// A fact about this series, after the lemma that it starts at an integer.
    fn law(&self, study: &mut Study, name: &str, with: &[(&str, &Term)]) -> Search<Vec<Lemma>> {
        let with = [&[("a", &self.term), ("l", &self.series.low)], with].concat();
        Ok(vec![self.start(study)?, study.law(name, &with)?])
    }

    fn start(&self, study: &mut Study) -> Search<Lemma> {
        study.knows(&self.series.low.integer()).ok_or_else(stuck)
    }

    fn conclude(
        &self,
        study: &mut Study,
        end: End,
        lemmas: &[Lemma],
        write: impl FnOnce(&mut Study) -> Search<Told>,
    ) -> Search<Found> {
        let partial = self.partial(study);
        let found = study.found(&partial, end, lemmas)?;
        study.tell(&partial, found, |study| write(study))
    }

    /// Lemmas that give it the fate of `other`, whose late terms `equal` says are the same.
    fn shares_fate(&self, study: &mut Study, other: &Self, equal: &Late) -> Search<Vec<Lemma>> {
        let (gap, square, low) = (&self.term - &other.term, Term::from(1) / study.tail.n().pow(2), &self.series.low);
        let none = study.by_logic(&abs(&gap).at_most(0), std::slice::from_ref(equal), &[])?;
        let with = [("a", &gap), ("b", &square), ("l", low), ("m", low), ("x", &0.into())];
        let mut lemmas = other.law(study, "series-start", &[("m", low)])?;
        lemmas.extend([self.start(study)?, none.lemma, study.law("comparison", &with)?]);
        lemmas.push(study.law("p-series", &[("l", low), ("p", &2.into())])?);
        lemmas.push(study.law("adding-a-series", &[("a", &other.term), ("b", &gap), ("l", low)])?);
        Ok(lemmas)
    }
}

fn abs(term: &Term) -> Term {
    Term::call(crate::logic::Builtin::Abs, [term.clone()])
}

fn verdict(converges: bool) -> End {
    if converges { CONVERGES } else { End::Diverges }
}

/// A paragraph that asserts what holds from some point on.
fn for_large(study: &mut Study, lead: &str, late: &Late) -> Search<Block> {
    study.prover.show(&late.lemma);
    let formula = late.formula.map_terms(&mut |term| study.prover.collect_brackets(term));
    let line = study.prover.line(&study.tail.beyond(1, std::slice::from_ref(late)), &formula, &[])?;
    Ok(Block::Paragraph(prose![lead, "for large ", study.tail.n(), ", ", line, "."]))
}

pub(super) fn by_tests(study: &mut Study, partial: &Term, need: Need) -> Search<Found> {
    let sum = Sum::of(study, partial).ok().filter(|_| need == Need::Convergence).ok_or_else(stuck)?;
    TESTS.iter().find_map(|test| study.prover.check_time().ok().and_then(|()| test(study, &sum).ok())).ok_or_else(stuck)
}

fn by_terms(study: &mut Study, sum: &Sum) -> Search<Found> {
    let found = study.end_of(&sum.term, Need::Value)?;
    let mut lemmas = vec![found.lemma];
    if let End::Value(value) = &found.end {
        lemmas.push(study.knows(&value.differs_from(0)).ok_or_else(stuck)?);
    }
    lemmas.extend(sum.law(study, "terms-vanish", &[])?);
    sum.conclude(study, End::Diverges, &lemmas, |study| {
        let before = study.each(std::slice::from_ref(&sum.term))?;
        Ok(Told { before, reason: prose!["The terms do not tend to 0, so "] })
    })
}

/// Adding a series that converges does not change the fate of another.
fn by_parts(study: &mut Study, sum: &Sum, need: Need) -> Search<Found> {
    let parts = alternating::parted(study, &sum.term).or_else(|_| distributed(study, &sum.term))?;
    let mut summands = parts.iter().enumerate().filter_map(|(place, part)| {
        let added = sum.with(study, part).ok()?;
        let found = added.end(study, Need::Convergence).ok().filter(|found| found.end.converges())?;
        Some((added, found, Term::add_all([&parts[..place], &parts[place + 1..]].concat())))
    });
    let (added, convergent, rest) = summands.next().ok_or_else(stuck)?;
    let (rest, both) = (sum.with(study, &rest)?, sum.with(study, &(&rest + &added.term))?);
    let (found, equal) = (rest.end(study, need)?, study.late(&sum.term.equals(&both.term))?);
    let (low, end) = (&both.series.low, if found.end.converges() { CONVERGES } else { found.end });
    let mut lemmas = vec![found.lemma, convergent.lemma, both.start(study)?];
    lemmas.extend(
        [rest.law(study, "series-start", &[("m", low)])?, added.law(study, "series-start", &[("m", low)])?].concat(),
    );
    lemmas.push(study.law("adding-a-series", &[("a", &rest.term), ("b", &added.term), ("l", low)])?);
    let whole = study.found(&both.partial(study), end.clone(), &lemmas)?;
    let lemmas = [sum.shares_fate(study, &both, &equal)?, vec![whole.lemma]].concat();
    sum.conclude(study, end, &lemmas, |study| {
        let mut before = Vec::new();
        if !matches!(sum.term, Term::Add(_)) {
            before.push(for_large(study, "Split the terms: ", &equal)?);
        }
        before.push(Block::section(prose!["The series of ", &added.term, "."], convergent.working));
        before.push(Block::section(prose!["The series of ", &rest.term, "."], found.working));
        Ok(Told { before, reason: prose!["Adding a convergent series to another does not change its fate, so "] })
    })
}

/// The terms of a sum, or of a product with a sum above the line.
fn distributed(study: &Study, term: &Term) -> Search<Vec<Term>> {
    let mut whole = Monomial::of(study, term);
    let place = whole.factors.iter().position(|x| x.exponent == 1 && matches!(x.base, Term::Add(_)));
    let Term::Add(parts) = whole.factors.remove(place.ok_or_else(stuck)?).base else { return Err(stuck()) };
    Ok(parts.iter().map(|part| Monomial::of(study, part).times(whole.clone()).term()).collect())
}
