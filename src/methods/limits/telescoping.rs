//! Series that telescope once their logarithms are joined or their roots cleared, or that are summed by parts.

use itertools::Itertools;

use super::monomial::{Factor, Monomial};
use super::partial_sums::Rewritten;
use super::{End, Found, Need, Study, Told, stuck};
use crate::kernel::Axiom;
use crate::logic::{Builtin, Fate, Fold, Series, Term};
use crate::solver::tidy::times;
use crate::solver::working::prose;
use crate::solver::{Lemma, Search};

impl Study<'_, '_> {
    /// That the exponential of a partial sum is a partial product over the same range, as the hints show of the terms.
    pub(super) fn exp_of_sum(&mut self, sum: &Series, product: &Series, hints: &[Lemma]) -> Search<Rewritten> {
        let (n, before, from) = (self.tail.index.clone(), self.tail.n() - 1, self.natural_from(&sum.low));
        let (summand, factor) = (sum.at(&n), product.at(&n));
        let [sum, product] = [sum, product].map(|series| Term::from(series.clone()));
        let (claim, scope, earlier) =
            (sum.exp().equals(&product), self.tail.beyond(&from, &[]), sum.replace(&n, &before));
        let mut lemmas = self.unfoldings(&(&sum + &product))?;
        lemmas.extend([
            self.termwise(&scope, &summand.exp().equals(factor), hints)?,
            self.prover.fact("exp-of-sum", [("x", earlier.clone()), ("y", summand.clone())])?,
            self.prover.rewrite(&sum, &(earlier + summand), |x| x.exp().equals(&product))?,
        ]);
        let step = self.prover.by_logic(&scope.and(claim.replace(&n, before)).implies(claim.clone()), &lemmas)?;
        let empty = [&sum, &product].map(|x| x.replace(&n, &from - 1));
        let mut lemmas = vec![self.prover.at(&step, &n, &from)?, self.prover.fact("exp", [("x", empty[0].clone())])?];
        for series in empty {
            lemmas.push(self.prover.axiom(Axiom::Unfold(series))?);
        }
        let base = self.prover.by_logic(&self.tail.given.implies(claim.replace(&n, &from)), &lemmas)?;
        Ok(Rewritten { lemma: self.by_induction(&claim, &from, base, step)?, other: product, from })
    }
}

/// A product of powers of one base is a power with a sum for its exponent.
pub(super) fn by_exponents(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let (product, n) = (study.as_series(term)?, study.tail.index.clone());
    let (exponent, hints) = match product.at(&n) {
        _ if product.fold == Fold::Sum => return Err(stuck()),
        Term::Call(Builtin::Exp, x) => (x[0].clone(), Vec::new()),
        Term::Pow(base, x) if !study.varies(&base) => {
            (base.ln() * &*x, vec![study.prover.fact("real-power", [("x", (*base).clone()), ("y", (*x).clone())])?])
        }
        _ => return Err(stuck()),
    };
    let sum = Series { fold: Fold::Sum, ..study.with_term(&product, &exponent) };
    let power = Term::from(sum.clone()).exp();
    let found = study.end_of(&power, Need::Value)?;
    let rewritten = Rewritten { other: power.clone(), ..study.exp_of_sum(&sum, &product, &hints)? };
    let found = study.through(term, &rewritten, found)?;
    study.tell(term, found, |study| {
        let before = study.show_rewritten("Exponents add as the powers multiply:", term, &rewritten);
        Ok(Told { before: [before, study.each(&[power])?].concat(), reason: prose!["So "] })
    })
}

/// A sum of logarithms is the logarithm of a product.
pub(super) fn by_logarithms(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    let series = study.as_sum(term)?;
    let Term::Call(Builtin::Ln, inner) = series.at(study.tail.n()) else { return Err(stuck()) };
    let factors = Series { fold: Fold::Product, ..study.with_term(&series, &inner[0]) };
    let (product, from) = (Term::from(factors.clone()), study.natural_from(&series.low));
    let found = study.end_of(&product, Need::Value)?;
    let hints = [
        study.termwise(&study.tail.beyond(from, &[]), &inner[0].above(0), &[])?,
        study.prover.fact("ln", [("x", inner[0].clone())])?,
    ];
    let rewritten = study.exp_of_sum(&series, &factors, &hints)?;
    let found = study.through(&term.exp(), &rewritten, found)?;
    let mut lemmas = vec![found.lemma];
    let (end, x) = match found.end {
        End::Value(x) if x.is_zero() => (End::Fate(Fate::MinusInfinity), x),
        End::Value(x) => {
            lemmas.extend([study.knows(&x.above(0)).ok_or_else(stuck)?, study.prover.fact("ln", [("x", x.clone())])?]);
            (End::Value(x.ln()), x.ln())
        }
        End::Fate(Fate::Infinity) => (found.end, 0.into()),
        _ => return Err(stuck()),
    };
    lemmas.push(study.law("limit-of-exp", &[("a", term), ("x", &x)])?);
    let found = study.found(term, end, &lemmas)?;
    let found = study.neater(term, found);
    study.tell(term, found, |study| {
        let before = study.show_rewritten("Logarithms add as their arguments multiply:", &term.exp(), &rewritten);
        Ok(Told { before: [before, study.each(&[product])?].concat(), reason: prose!["Taking logarithms, "] })
    })
}

/// A term with square roots may be a multiple of the difference of two of them, or of their reciprocals.
pub(super) fn by_roots(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let series = study.as_sum(term)?;
    let (k, low, mut radicands) = (&series.index, study.whole_number(&series.low)?, Vec::new());
    series.body.walk(&mut |part| match part {
        Term::Call(Builtin::Sqrt, x) if part.mentions(k) => radicands.push(x[0].clone()),
        _ => {}
    });
    let root = |x: &Term| Term::call(Builtin::Sqrt, [x.clone()]);
    let scope = study.tail.given.and(Term::from(k).integer()).and(Term::from(k).at_least(low));
    let (mut factors, mut products) = (Vec::new(), Vec::new());
    for radicand in radicands.iter().unique() {
        match study.prover.tidy(radicand)? {
            Term::Mul(parts) if parts.iter().filter(|part| part.mentions(k)).count() > 1 => {
                products.push(root(radicand).equals(Term::mul_all(parts.iter().map(root))));
                factors.extend(parts.iter().cloned());
            }
            _ => factors.push(radicand.clone()),
        }
    }
    let roots = factors.iter().filter(|x| x.mentions(k)).unique().map(root).collect_vec();
    let [a, b] = &roots[..] else { return Err(stuck()) };
    let mut differences =
        [a - b, b - a, Term::from(1) / a - Term::from(1) / b, Term::from(1) / b - Term::from(1) / a].into_iter();
    let fit = differences.find_map(|difference| {
        let ratios = [1, 2, 5].map(|step| study.prover.value(&(&series.body / &difference).replace(k, low + step)));
        let weight = ratios.into_iter().all_equal_value().ok()??;
        (study.prover.truth(&weight.above(0)) == Some(true)).then_some((weight, difference))
    });
    let fit = fit.filter(|(_, difference)| *difference != series.body).ok_or_else(stuck)?;
    let hints: Vec<_> = products.iter().map(|product| study.termwise(&scope, product, &[])).try_collect()?;
    study.by_combination(term, &[fit], &hints, need, "Multiply and divide by the conjugate")
}

/// Summation by parts, where one factor of the term is itself a partial sum and the rest has a closed tail.
pub(super) fn by_parts(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let (series, n, index) = (study.as_sum(term)?, study.tail.n(), study.tail.index.clone());
    let (summand, low) = (series.at(&n), study.whole_number(&series.low)?);
    let mut rest = Monomial::of(study, &summand);
    let is_sum = |x: &Factor| x.exponent == 1 && matches!(x.base, Term::Call(Builtin::Harmonic, _) | Term::Series(_));
    let inner = rest.factors.remove(rest.factors.iter().position(is_sum).ok_or_else(stuck)?).base;
    let (gain, law) = match &inner {
        Term::Call(_, x) if study.line_of(&x[0])?.0 == 1 => {
            (Term::from(1) / &x[0], vec![study.prover.fact("harmonic-step", [("n", x[0].clone())])?])
        }
        _ => (study.as_sum(&inner)?.at(&n), study.unfoldings(&inner)?),
    };
    let (from, others) = (low.max(0), Term::from(study.with_term(&series, &rest.term())));
    let closed = study.closed_form(&study.tail.beyond(from, &[]), &others)?;
    let gap = study.value_of(&closed)?.0 - closed;
    let tail = study.prover.tidy(&gap)?;
    let earlier = tail.replace(&index, &n - 1);
    let (boundary, body) = (times(tail.clone(), inner.clone()), study.prover.tidy(&(&earlier * gain))?);
    let sum = Term::from(Series { low: low.max(1).into(), ..study.with_term(&series, &body) });
    let found = study.end_of(&sum, need).and_then(|_| study.end_of(&boundary, Need::Value))?;
    if !found.end.converges() {
        return Err(stuck());
    }
    let scope = study.tail.beyond(from + 1, &[]);
    let split = study.termwise(&scope, &rest.term().equals(&earlier - &tail), &[])?;
    let identity = summand.equals(&body + study.prover.collect_brackets(&boundary.replace(&index, &n - 1)) - &boundary);
    let pointwise = study.termwise(&scope, &identity, &[law, vec![split]].concat())?;
    let (constant, rewritten) = study.regrouped(term, &(&sum - &boundary), from, std::slice::from_ref(&pointwise))?;
    let limit = study.weighted_limit(&constant, &[(1.into(), sum.clone()), ((-1).into(), boundary.clone())])?;
    let found = study.through(term, &rewritten, limit.found())?;
    study.tell(term, found, |study| {
        let before = [
            study.show_terms("Sum by parts:", &series.index, from + 1, &pointwise, &identity)?,
            study.show_rewritten("The last two terms telescope, so", term, &rewritten),
            study.each(&[boundary, sum])?,
        ];
        Ok(Told { before: before.concat(), reason: prose!["So "] })
    })
}
