//! Finite sums and products inside a limit: by their closed forms, or by the theorem of Stolz and Cesàro.

use itertools::Itertools;

use super::beyond::Beyond;
use super::monomial::Monomial;
use super::ratio::is_factorial;
use super::{End, Found, Need, Study, Told, stuck};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Fate, Fold, Formula, Series, Term};
use crate::solver::shifts::Reader;
use crate::solver::tail::Late;
use crate::solver::working::prose;
use crate::solver::{Phase, Search};

/// Whether its differences are simpler than it is.
fn accumulates(term: &Term) -> bool {
    match term {
        Term::Series(series) => series.fold == Fold::Sum,
        Term::Call(Builtin::Ln, x) => x[0].contains(is_factorial),
        _ => matches!(term, Term::Call(Builtin::Harmonic, _)),
    }
}

impl Study<'_, '_> {
    /// What the next index adds to a sum or product, and the equation that says so.
    pub fn added(&mut self, series: &Series) -> Search<(Term, Beyond)> {
        let gap = self.next(&series.high) - &series.high;
        let gap = self.prover.poly(&gap)?.to_i64().filter(|gap| (1..=4).contains(gap));
        let gap = gap.filter(|_| !self.varies(&series.over(&series.low, 0))).ok_or_else(stuck)?;
        let (mut premises, mut lemmas, mut terms) = (Vec::new(), Vec::new(), Vec::new());
        for high in (1..=gap).map(|step| &series.high + step) {
            premises.push(self.evident(&Formula::all([
                series.low.integer(),
                high.integer(),
                high.at_least(&series.low),
            ]))?);
            lemmas.push(self.prover.axiom(Axiom::Unfold(series.over(&series.low, &high)))?);
            terms.push(self.prover.collect_brackets(&series.at(high)));
        }
        let (whole, value) =
            (Term::from(series.clone()), terms.into_iter().fold(series.fold.unit(), |a, b| series.fold.join(a, b)));
        let step = self.next(&whole).equals(series.fold.join(value.clone(), whole));
        Ok((value, self.follow(&step, &premises, &lemmas)?))
    }

    fn in_closed_form(&mut self, series: &Term) -> Search<Beyond> {
        let given = self.tail.beyond(1, &[]);
        let form = self.closed_form(&given, series)?;
        if form.contains(|x| matches!(x, Term::Series(_))) {
            return Err(stuck());
        }
        let (lemma, _) = self.prover.solve(&given, &series.equals(&form), Phase::Induct)?;
        self.follow(&series.equals(form), &[], &[lemma])
    }

    /// That the next term of what `accumulates` is this one plus something simpler.
    fn step(&mut self, term: &Term) -> Search<Beyond> {
        let next = self.next(term);
        match term {
            Term::Series(series) => Ok(self.added(series)?.1),
            Term::Call(Builtin::Ln, x) => {
                let ratio = self.ratio(&x[0])?;
                let law = self.prover.exp_law("ln-of-product", &[&ratio.value, &x[0]])?;
                let premises = [self.apply(law, &[])?, self.congruent(&[ratio.step], |x| x[0].ln())?];
                self.follow(&next.equals(term + ratio.value.ln()), &premises, &[])
            }
            _ => {
                let mut reader = Reader::default();
                reader.read(self.prover, term)?;
                let gap = reader.read(self.prover, &(&next - term))?;
                self.evident(&next.equals(term + self.prover.factored_quotient(&gap)))
            }
        }
    }

    /// That the next term less this one is something in which nothing accumulates any longer.
    fn difference(&mut self, term: &Term) -> Search<Beyond> {
        let (parts, next) = (self.parts(term, &accumulates), self.next(term));
        let steps: Vec<_> = parts.iter().map(|part| self.step(part)).try_collect()?;
        let (whole, mut premises) = (&next - term, vec![self.rewritten(&next, &steps)?]);
        let stepped = premises[0].sides()?.1 - term;
        let mut value = self.collected(&stepped)?;
        if let [step] = &steps[..]
            && let Term::Add(sum) = step.sides()?.1
        {
            // This keeps the factors of a summand, which the normal form multiplies out.
            let added = Term::add_all(sum.iter().filter(|part| *part != term).cloned());
            value = if self.prover.poly(&added)? == self.prover.poly(&value)? { added } else { value };
        } else if parts.is_empty() && !value.contains(Term::is_transcendental) {
            let mut reader = Reader::default();
            let read = reader.read(self.prover, term).and_then(|_| reader.read(self.prover, &value))?;
            value = self.prover.factored_quotient(&read);
            premises.push(self.evident(&whole.equals(&value))?);
        }
        if self.parts(&value, &|part| parts.contains(part)).is_empty() {
            return self.follow(&whole.equals(value), &premises, &[]);
        }
        Err(stuck())
    }
}

pub(super) fn by_closed_forms(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    if study.tail.sequence(term).series().is_some() {
        return Err(stuck());
    }
    let mut equations = Vec::new();
    for part in study.parts(term, &|x| matches!(x, Term::Series(_))) {
        if !study.forms.contains_key(&part) {
            let equation = study.in_closed_form(&part).ok();
            study.forms.insert(part.clone(), equation);
        }
        equations.extend(study.forms[&part].clone());
    }
    if equations.is_empty() {
        return Err(stuck());
    }
    let equal = study.rewritten(term, &equations)?;
    study.by_equation(&equal, need, "In closed form")
}

pub(super) fn by_stolz(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let whole = Monomial::of(study, term);
    let place = whole.factors.iter().position(|x| x.exponent == 1 && !study.parts(&x.base, &accumulates).is_empty());
    let mut others = whole.clone();
    let above = others.factors.remove(place.filter(|_| whole.coefficient.is_one()).ok_or_else(stuck)?).base;
    if !others.factors.is_empty() {
        return of_quotient(study, term, &above, &others.pow(-1).term());
    }
    // A sum is first put over the denominator of what accumulates in it.
    let Term::Add(parts) = term else { return Err(stuck()) };
    let parts = parts.iter().map(|part| Monomial::of(study, part)).collect_vec();
    let mut scale =
        parts.iter().find(|part| part.factors.iter().any(|x| accumulates(&x.base))).ok_or_else(stuck)?.clone();
    scale.factors.retain(|factor| !accumulates(&factor.base));
    if scale.factors.is_empty() {
        return Err(stuck());
    }
    let below = scale.unit().pow(-1);
    let above = Term::add_all(parts.into_iter().map(|part| part.times(below.clone()).cancelled().term()));
    study.by_way_of(term, &(above / below.term()), Need::Value, "Over one denominator")
}

/// `term` is the quotient of the other two.
pub(super) fn of_quotient(study: &mut Study, term: &Term, above: &Term, below: &Term) -> Search<Found> {
    let grows = study.end_of(below, Need::Value)?;
    if grows.end != End::Fate(Fate::Infinity) {
        return Err(stuck());
    }
    let differences = [study.difference(above)?, study.difference(below)?];
    let equal = study.congruent(&differences, |x| &x[0] / &x[1])?;
    let (written, other) = equal.sides()?;
    let other = Monomial::of(study, &other).term();
    let found = study.end_of(&other, Need::Value)?;
    let found = study.carried(&written, &other, found, &equal)?;
    let sign: Late = study.sign(&differences[1].sides()?.1)?.late;
    let rises = below.below(study.next(below));
    let rises = study.follow(&rises, &[sign.into(), differences[1].clone()], &[])?;
    let value = if let End::Value(value) = &found.end { value.clone() } else { 0.into() };
    let law = study.law("stolz-cesaro", &[("a", above), ("b", below), ("x", &value)])?;
    let lemmas = [study.eventually(&rises)?.lemma, grows.lemma, found.lemma, law];
    let found = study.found(term, found.end, &lemmas)?;
    study.tell(term, found, |study| {
        let equal = study.follow(&written.equals(&other), &[equal], &[])?;
        let before = [study.shown("Take differences above and below", &equal)?, study.each(&[other])?].concat();
        Ok(Told { before, reason: prose!["As ", below, " increases without bound, by the Stolz–Cesàro theorem "] })
    })
}
