//! The ways to bring the sums of a linear combination to one range. Nothing is proved until one is chosen.

use std::rc::Rc;

use itertools::Itertools;

use super::{Exchange, apart, reversed, shifted};
use crate::algebra::{Monomial, Order, Poly};
use crate::kernel::{Atom, Axiom};
use crate::logic::{Fold, Formula, Series, Term};
use crate::solver::tidy::minus_last;
use crate::solver::{Lemma, Prover, Search};

const MAX_SUMS: usize = 6;
/// How many terms may be taken off or put on at one end.
const MAX_ENDS: i64 = 4;
const MAX_ALIGNMENTS: usize = 60;

/// A multiple of a sum.
pub(super) type Part = (Term, Series);

#[derive(Clone)]
enum Move {
    /// Into the sums of the summands of its term.
    Distribute(Vec<Part>),
    Exchange(Rc<Exchange>),
    CutAfter(Term),
    /// Its term is constant.
    Count,
    Shift(Term),
    Reverse,
    /// Half of the sum is reversed.
    Pair,
    Ends,
}

/// `coefficient` times `from` is replaced by as many times `to`.
#[derive(Clone)]
pub(super) struct Rewrite {
    pub coefficient: Term,
    pub from: Series,
    pub to: Term,
    how: Move,
}

/// What the rewrites make of the combination.
#[derive(Clone)]
pub(super) struct Plan {
    pub rewrites: Vec<Rewrite>,
    pub parts: Vec<Part>,
    pub rest: Term,
}

impl Rewrite {
    pub fn prove(&self, prover: &mut Prover, given: &Formula) -> Search<Lemma> {
        let (from, is_zero) = (&apart(given, &self.from), |x: &Term| x.equals(0));
        let lemmas = match &self.how {
            Move::Distribute(parts) => {
                let parts = [&[((-1).into(), from.clone())], &parts[..]].concat();
                vec![prover.linear(given, &parts, &is_zero, &[])?]
            }
            Move::Exchange(exchange) => vec![exchange.prove(prover, given)?],
            Move::CutAfter(after) => {
                vec![prover.axiom(Axiom::Split { series: from.clone().into(), after: after.clone() })?]
            }
            Move::Count => vec![prover.telescope(given, from, &(&from.body * &from.index), &[])?],
            Move::Shift(by) => vec![prover.shift(given, from, by)?],
            Move::Reverse | Move::Pair => vec![prover.reverse(given, from)?],
            Move::Ends => Vec::new(),
        };
        prover.prove(&given.implies(self.equation()), &lemmas)
    }

    pub fn equation(&self) -> Formula {
        Term::from(self.from.clone()).equals(&self.to)
    }

    pub fn idea(&self) -> &'static str {
        match &self.how {
            Move::Distribute(_) => "Sum each part of the term on its own:",
            Move::Exchange(exchange) => exchange.idea(),
            Move::CutAfter(_) => "Cut the range in two:",
            Move::Count => "Count equal terms:",
            Move::Shift(_) => "Move the index:",
            Move::Reverse => "Take the terms in reverse order:",
            Move::Ends => "Set the end terms apart:",
            Move::Pair => "Pair the first term with the last, and so on, by writing half of the sum backwards:",
        }
    }
}

fn tidy(prover: &mut Prover, series: Series) -> Series {
    let [body, low, high] = [&series.body, &series.low, &series.high].map(|term| prover.collect_brackets(term));
    Series { body: plus_first(&body), low, high, ..series }
}

/// n + 1 - i reads better than -i + n + 1.
pub(crate) fn plus_first(term: &Term) -> Term {
    match term.map_children(&mut plus_first) {
        Term::Add(parts) if matches!(parts[0], Term::Neg(_)) => minus_last(Term::Add(parts)),
        other => other,
    }
}

fn small_gap(prover: &mut Prover, a: &Term, b: &Term) -> Option<i64> {
    prover.poly(&(a - b)).ok()?.to_i64().filter(|gap| gap.abs() <= MAX_ENDS)
}

impl Plan {
    /// `total` as multiples of sums, and a rest.
    pub fn read(prover: &mut Prover, given: &Formula, total: &Term) -> Search<Self> {
        let (mut rest, mut parts) = (prover.poly(total)?, Vec::new());
        for var in rest.variables() {
            let (Atom::Series { fold: Fold::Sum, .. }, Term::Series(series)) =
                (prover.atom(var), prover.atom_term(var))
            else {
                continue;
            };
            let lowered =
                |(monomial, c): &(Monomial, _)| Some((monomial.over(&Monomial::power(var, 1))?, Clone::clone(c)));
            let coefficient: Poly = rest.terms().iter().filter_map(lowered).collect();
            if !coefficient.is_zero() {
                rest = rest - &coefficient * Poly::from(var);
                parts.push((prover.term(&coefficient), apart(given, &series)));
            }
        }
        Ok(Self { rewrites: Vec::new(), parts, rest: prover.term(&rest) })
    }

    pub fn total(&self) -> Term {
        Term::add_all(self.parts.iter().map(|(c, series)| c * Term::from(series.clone()))) + &self.rest
    }

    fn after(&self, prover: &mut Prover, given: &Formula, rewrites: Vec<Rewrite>) -> Search<Self> {
        let total = rewrites
            .iter()
            .fold(self.total(), |total, x| total + &x.coefficient * (&x.to - Term::from(x.from.clone())));
        Ok(Self { rewrites: [self.rewrites.clone(), rewrites].concat(), ..Self::read(prover, given, &total)? })
    }

    /// This plan, and those that first change what is summed.
    pub fn openings(&self, prover: &mut Prover, given: &Formula) -> Search<Vec<Self>> {
        let (mut distributed, mut openings) = (Vec::new(), Vec::new());
        for (coefficient, from) in &self.parts {
            let rewrite = |to: Term, how| Rewrite { coefficient: coefficient.clone(), from: from.clone(), to, how };
            if let Term::Add(summands) = &from.body {
                let part = |summand: &Term| match summand {
                    Term::Neg(size) => (Term::from(-1), Series { body: (**size).clone(), ..from.clone() }),
                    _ => (1.into(), Series { body: summand.clone(), ..from.clone() }),
                };
                let parts = summands.iter().map(part).collect_vec();
                let signed =
                    |(c, series): &Part| if c.is_one() { series.clone().into() } else { -Term::from(series.clone()) };
                distributed.push(rewrite(Term::add_all(parts.iter().map(signed)), Move::Distribute(parts)));
            }
            if let Some(exchange) = Exchange::of(prover, given, from)? {
                openings.push(vec![rewrite(exchange.to.clone().into(), Move::Exchange(exchange.into()))]);
            }
            for (_, other) in &self.parts {
                let is_start = prover.poly(&(&other.low - &from.low))?.is_zero();
                if is_start && small_gap(prover, &from.high, &other.high).is_none() {
                    let next = prover.collect_brackets(&(&other.high + 1));
                    let to = from.over(&from.low, &other.high) + from.over(next, &from.high);
                    openings.push(vec![rewrite(to, Move::CutAfter(other.high.clone()))]);
                }
            }
        }
        openings.extend((!distributed.is_empty()).then_some(distributed));
        if let Some((_, first)) = self.parts.first() {
            let length = prover.poly(&(&first.high - &first.low + 1))?;
            let rest = prover.poly(&self.rest)?;
            if length.degree() > 0 && !rest.is_zero() {
                let sign = if rest.leading_coefficient().sign().is_lt() { -1 } else { 1 };
                let size = rest.scale(&sign.into());
                let body = match size.divide(&length) {
                    Some(each) => prover.term(&each),
                    None => prover.term(&size) / prover.term(&length),
                };
                let from = Series { body, ..first.clone() };
                let to = prover.term(&length) * &from.body;
                openings.push(vec![Rewrite { coefficient: (-sign).into(), from, to, how: Move::Count }]);
            }
        }
        if let [(coefficient, from)] = &self.parts[..] {
            // Gauss's pairing of the first term with the last.
            let to = tidy(prover, reversed(from)).into();
            openings.push(vec![Rewrite { coefficient: coefficient / 2, from: from.clone(), to, how: Move::Pair }]);
        }
        let opened = openings.into_iter().map(|rewrites| self.after(prover, given, rewrites));
        [Ok(self.clone())].into_iter().chain(opened).collect()
    }

    /// Plans whose sums have one range. `spare` lists how many more terms to set apart at each end.
    pub fn alignments(&self, prover: &mut Prover, spare: &[[i64; 2]]) -> Search<Vec<Self>> {
        let Some(((_, first), others)) = self.parts.split_first().map(|(first, others)| (first.clone(), others)) else {
            return Ok(vec![self.clone()]);
        };
        if self.parts.len() > MAX_SUMS {
            return Ok(Vec::new());
        }
        let mut choices = vec![vec![Placed { rewrites: Vec::new(), part: self.parts[0].clone(), gaps: [0, 0] }]];
        for part in others {
            choices.push(Placed::near(prover, part, &first)?);
        }
        let mut plans = Vec::new();
        for placed in choices.iter().multi_cartesian_product().take(MAX_ALIGNMENTS) {
            let span = |end: usize| placed.iter().map(|x| x.gaps[end]).minmax().into_option().unwrap_or_default();
            let ((lowest, low), (high, highest)) = (span(0), span(1));
            let common = spare.iter().map(|[below, above]| [low + below, high - above]);
            for ends in common.chain([[lowest, highest]]).unique() {
                plans.push(self.with_ends(prover, &placed, &first, ends));
            }
        }
        Ok(plans)
    }

    fn with_ends(&self, prover: &mut Prover, placed: &[&Placed], first: &Series, [low, high]: [i64; 2]) -> Self {
        let mut plan = Self { parts: Vec::new(), ..self.clone() };
        let bounds = [&first.low + low, &first.high + high].map(|bound| prover.collect_brackets(&bound));
        for Placed { rewrites, part: (coefficient, from), gaps } in placed.iter().copied() {
            plan.rewrites.extend(rewrites.iter().cloned());
            let mut term = |end: &Term, gap: i64| prover.collect_brackets(&from.at(end + gap));
            let mut ends = (gaps[0]..low).map(|gap| term(&first.low, gap)).collect_vec();
            ends.extend((low..gaps[0]).map(|gap| -term(&first.low, gap)));
            ends.extend((high + 1..=gaps[1]).map(|gap| term(&first.high, gap)));
            ends.extend((gaps[1] + 1..=high).map(|gap| -term(&first.high, gap)));
            let [low, high] = bounds.clone();
            let series = Series { body: from.at(&first.index), low, high, ..first.clone() };
            if !ends.is_empty() {
                let ends = Term::add_all(ends);
                let to = Term::from(series.clone()) + &ends;
                plan.rewrites.push(Rewrite {
                    coefficient: coefficient.clone(),
                    from: from.clone(),
                    to,
                    how: Move::Ends,
                });
                plan.rest = plan.rest + coefficient * ends;
            }
            plan.parts.push((coefficient.clone(), series));
        }
        plan
    }
}

/// A sum moved so that its bounds lie at small `gaps` above those of another.
pub(super) struct Placed {
    pub rewrites: Vec<Rewrite>,
    pub part: Part,
    pub gaps: [i64; 2],
}

impl Placed {
    /// Also with its order exchanged.
    pub fn in_any_order(prover: &mut Prover, given: &Formula, from: &Series, target: &Series) -> Search<Vec<Self>> {
        let mut found = Self::near(prover, &(1.into(), from.clone()), target)?;
        if let Some(exchange) = Exchange::of(prover, given, from)? {
            let others = Self::near(prover, &(1.into(), exchange.to.clone()), target)?;
            let (to, how) = (exchange.to.clone().into(), Move::Exchange(exchange.into()));
            let first = [Rewrite { coefficient: 1.into(), from: from.clone(), to, how }];
            found.extend(others.into_iter().map(|x| Self { rewrites: [&first[..], &x.rewrites].concat(), ..x }));
        }
        Ok(found)
    }

    fn near(prover: &mut Prover, (coefficient, series): &Part, target: &Series) -> Search<Vec<Self>> {
        let rewrite = |from: &Series, to: &Series, how| Rewrite {
            coefficient: coefficient.clone(),
            from: from.clone(),
            to: to.clone().into(),
            how,
        };
        let ends = [prover.expanded(&(&target.low - &series.low))?, prover.expanded(&(&target.high - &series.high))?];
        let shifts = [0.into()].into_iter().chain(ends).chain([1.into(), (-1).into()]).unique().collect_vec();
        let (backwards, mut found) = (tidy(prover, reversed(series)), Vec::new());
        for (by, is_reversed) in shifts.iter().cartesian_product([false, true]) {
            let mut rewrites = Vec::from_iter(is_reversed.then(|| rewrite(series, &backwards, Move::Reverse)));
            let mut moved = if is_reversed { backwards.clone() } else { series.clone() };
            if !by.is_zero() {
                let to = tidy(prover, shifted(&moved, by));
                rewrites.push(rewrite(&moved, &to, Move::Shift(by.clone())));
                moved = to;
            }
            let gaps = small_gap(prover, &moved.low, &target.low).zip(small_gap(prover, &moved.high, &target.high));
            found.extend(gaps.map(|gaps| Self { rewrites, part: (coefficient.clone(), moved), gaps: gaps.into() }));
        }
        found.order_by(|placed| placed.rewrites.len());
        Ok(found)
    }
}
