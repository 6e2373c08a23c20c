//! How far a series lies from a partial sum. The terms from some point on are the differences of a function, to
//! within the differences of another, so that both telescope.

use itertools::Itertools;

use super::{Need, Study, stuck};
use crate::algebra::{Number, Poly};
use crate::kernel::{Axiom, Point};
use crate::logic::{Builtin, Fate, Fold, Formula, Operator, Series, Term};
use crate::solver::enclosure::{Estimate, decimal, unit};
use crate::solver::samples::Estimator;
use crate::solver::tail::Late;
use crate::solver::tidy::plain;
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, Lemma, Phase, Search};

/// How many terms are added up, with the greatest power of 1/k that may estimate the rest.
const EXPANSIONS: [(i64, usize); 5] = [(10, 6), (30, 8), (100, 10), (300, 14), (1000, 40)];
const MAX_TERMS: i64 = 2000;
/// The bounds that are tried for the ratio of one term to the one before.
const RATIOS: [[i64; 2]; 5] = [[1, 2], [2, 3], [3, 4], [9, 10], [49, 50]];

/// The terms are `sign*size`, and the sum of those from the index on is `sign*rest` to within `error`.
struct Remainder {
    from: i64,
    rest: Term,
    error: Term,
    /// For a geometric bound, the ratio.
    ratio: Option<Term>,
}

/// The factors of a term that are powers of -1.
fn sign_of(term: &Term) -> Term {
    match term {
        Term::Pow(base, _) if **base == (-1).into() => term.clone(),
        Term::Mul(factors) => Term::mul_all(factors.iter().map(sign_of)),
        Term::Div(x, _) | Term::Neg(x) => sign_of(x),
        _ => 1.into(),
    }
}

/// The coefficients of 1, 1/k, 1/k^2, ... in a quotient of polynomials that tends to 0, given by their coefficients.
fn expansion(mut numerator: Vec<Number>, denominator: &[Number], count: usize) -> Option<Vec<Number>> {
    (numerator.len() < denominator.len()).then_some(())?;
    numerator.resize(denominator.len(), Number::zero());
    let (mut rest, leading) =
        (numerator.into_iter().rev().pad_using(count, |_| Number::zero()).collect_vec(), denominator.last()?);
    for place in 0..count {
        let (done, later) = rest.split_at_mut(place + 1);
        done[place] = &done[place] / leading;
        later.iter_mut().zip(denominator.iter().rev().skip(1)).for_each(|(x, d)| *x = &*x - &done[place] * d);
    }
    rest.truncate(count);
    Some(rest)
}

impl Study<'_, '_> {
    /// An upper bound for a term at one index.
    fn at_most(&self, term: &Term, index: i64) -> Option<Number> {
        let (mut evaluator, term) = (self.prover.context.evaluator(1_000_000), term.replace(&self.tail.index, index));
        Some(Estimator::new(&mut evaluator, 40).value(&term, &Point::new()).ok()?.rounded(40).high)
    }

    /// Euler and Maclaurin's estimate for rational terms, or Boole's if they alternate.
    fn asymptotic(&mut self, size: &Term, alternates: bool, low: i64, radius: &Number) -> Option<Remainder> {
        let (poly, var) = (self.prover.poly(size).ok()?, self.prover.variable(&self.tail.index));
        let quotient = self.prover.quotient(&poly).ok()?;
        let numbers = |poly: &Poly| poly.coefficients_in(var).iter().map(Poly::as_constant).collect::<Option<Vec<_>>>();
        let (numerator, denominator) = (numbers(&quotient.numerator)?, numbers(&quotient.denominator)?);
        let (k, mut rest) = (self.tail.n(), Vec::new());
        let order = denominator.len().checked_sub(numerator.len())?;
        let mut left = expansion(numerator, &denominator, order + EXPANSIONS[EXPANSIONS.len() - 1].1 + 2)?;
        let mut candidates = Vec::new();
        for power in order..left.len() - 1 {
            if left[power].is_zero() {
                continue;
            }
            if power >= 2 {
                let weight =
                    (left[power].abs() * Number::from(2) + left[power + 1].abs()) / Number::from(power as i64 - 1);
                candidates.push((power - 1, Number::from(weight.floor()) + Number::one(), rest.len()));
            }
            // c/k^p - c/(k + 1)^p begins with pc/k^(p + 1), and their sum with 2c/k^p.
            let (p, divisor) = if alternates { (power, 2) } else { (power - 1, power as i64 - 1) };
            let c = &left[power] / Number::from(Some(divisor).filter(|&divisor| divisor > 0)?);
            let mut shifted = if alternates { -&c } else { c.clone() };
            left[p] = &left[p] - &c;
            for (j, x) in (0..).zip(&mut left[p..]) {
                *x = &*x + &shifted;
                shifted = -shifted * Number::from(p as i64 + j) / Number::from(j + 1);
            }
            let part = match Term::from(&c.abs()) {
                Term::Div(top, bottom) => &*top / (&*bottom * k.pow(p as i64)),
                whole => whole / k.pow(p as i64),
            };
            rest.push(if c.sign().is_lt() { -part } else { part });
        }
        EXPANSIONS.into_iter().find_map(|(count, most)| {
            let from = low.max(0) + count;
            let is_close = |(p, weight, _): &&(usize, Number, usize)| {
                *p < order + most && *weight <= radius * Number::from(from).pow(*p as u32)
            };
            let (p, weight, used) = candidates.iter().find(is_close)?;
            let (rest, error) = (Term::add_all(rest[..*used].iter().cloned()), Term::from(weight) / k.pow(*p as i64));
            Some(Remainder { from, rest, error, ratio: None })
        })
    }

    /// For positive terms that shrink at least as a geometric sequence does.
    fn geometric(&mut self, size: &Term, low: i64, radius: &Number) -> Option<Remainder> {
        RATIOS.into_iter().find_map(|[top, bottom]| {
            let (ratio, error) = (Term::from(top) / bottom, Term::from(bottom) * size);
            let excess = self.tail.next(size) - &ratio * size;
            let shrinks = |index| self.at_most(&excess, index).is_some_and(|x| x.sign().is_le());
            let is_close = |&from: &i64| self.at_most(&error, from).is_some_and(|x| x <= *radius) && shrinks(from);
            let counts = std::iter::successors(Some(2), |count| Some(count + 1 + count / 8));
            let from = counts.take_while(|&count| count < MAX_TERMS).map(|count| low.max(0) + count).find(is_close)?;
            let is_steady = self.at_most(&excess, 4 * from + 100).is_none_or(|x| x.sign().is_le());
            is_steady.then(|| Remainder { from, rest: 0.into(), error, ratio: Some(ratio) })
        })
    }

    /// That the limit of `term`, which `has_limit` gives, is within `radius` of `centre`, as the late terms are.
    fn limit_within(
        &mut self,
        term: &Term,
        limit: &Term,
        centre: &Term,
        radius: &Number,
        close: &Late,
        has_limit: &Lemma,
    ) -> Search<Lemma> {
        let tolerance = Term::from(radius) / 2;
        let near = Term::call(Builtin::Abs, [term - limit]).below(&tolerance);
        let fact = self.law("limit", &[("a", term), ("x", limit), ("y", &tolerance)])?;
        let lemma = self.tail.deduce(self.prover, self.tail.eventually(&near), &[fact, has_limit.clone()])?;
        let claim = (centre - radius).at_most(limit).and(limit.at_most(centre + radius));
        let late = self.by_logic(&claim, &[close.clone(), Late { formula: near, lemma }], &[])?;
        self.tail.at_last(self.prover, &late)
    }

    /// The sum of a series to within 10^-places, and that it is defined.
    pub fn estimate(&mut self, partial: &Term, places: u32) -> Search<(Estimate, Vec<Lemma>, Derivation)> {
        let (sequence, n, index) = (self.tail.sequence(partial), self.tail.n(), self.tail.index.clone());
        let series: Series = sequence.series().filter(|series| series.fold == Fold::Sum).ok_or_else(stuck)?.clone();
        let low = self.prover.poly(&series.low)?.to_i64().filter(|low| low.abs() < MAX_TERMS).ok_or_else(stuck)?;
        let (term, radius) = (self.prover.inline(&series.at(&n)), unit(places));
        let (mut sign, half) = (sign_of(&term), &radius / Number::from(2));
        let mut size = plain(&if sign.is_one() { term.clone() } else { term.swap(&sign, &1.into()) });
        let alternates = !sign.is_one();
        if self.at_most(&size, low.max(0) + 30).is_some_and(|x| x.sign().is_lt()) {
            (sign, size) = (-sign, -size);
        }
        let remainder = self.asymptotic(&size, alternates, low, &half).or_else(|| self.geometric(&size, low, &half));
        let Remainder { from, rest, error, ratio } = remainder.ok_or_else(stuck)?;
        let (late, slack) = (n.integer().and(n.at_least(from)), &error - self.tail.next(&error));
        let miss =
            if alternates { &size - &rest - self.tail.next(&rest) } else { &size - &rest + self.tail.next(&rest) };
        let bounds = match &ratio {
            Some(ratio) => vec![size.at_least(0), self.tail.next(&size).at_most(ratio * &size)],
            None => vec![(-slack.clone()).at_most(&miss), miss.at_most(&slack), error.at_least(0)],
        };
        let solve = |bound| Ok(self.prover.solve(&late, bound, Phase::Induct)?.0);
        let proved: Vec<Lemma> = bounds.iter().map(solve).collect::<Search<_>>()?;
        let (mut lemmas, signed) = (proved.clone(), &sign * &rest);
        let is_unit = sign.equals(1).or(sign.equals(-1));
        if alternates {
            let turns = late.implies(is_unit.and(self.tail.next(&sign).equals(-sign.clone())));
            lemmas.push(self.prover.prove(&turns, &[])?);
            let law = |[s, t, x, g, h, d]: [Term; 6]| {
                let (miss, signed) = (&x - &g - &h, &s * x - &s * g + &t * h);
                let given = [s.equals(1).or(s.equals(-1)), t.equals(-s), (-d.clone()).at_most(&miss), miss.at_most(&d)];
                Formula::all(given).implies((-d.clone()).at_most(&signed).and(signed.at_most(d)))
            };
            lemmas.push(
                self.prover.law([&sign, &self.tail.next(&sign), &size, &rest, &self.tail.next(&rest), &slack], law)?,
            );
        }
        // The partial sums with the estimate of the rest stay close to the first of them.
        let corrected = partial + self.tail.next(&signed);
        let (centre, first_error) = (corrected.replace(&index, from - 1), error.replace(&index, from));
        let within = |room: &Term| (&centre - room).at_most(&corrected).and(corrected.at_most(&centre + room));
        lemmas.push(self.prover.axiom(Axiom::Unfold(partial.clone()))?);
        let invariant = within(&(&first_error - self.tail.next(&error)));
        let kept = self.prover.with(Effort::OPAQUE, |prover| {
            prover.induct(&Formula::Truth(true), &index, &(from - 1).into(), &invariant, &lemmas)
        })?;
        let mut known =
            vec![kept, self.prover.solve(&Formula::Truth(true), &first_error.at_most(&half), Phase::Routine)?.0];
        for lemma in &proved {
            known.push(self.prover.at(lemma, &index, &n + 1)?);
        }
        let close = within(&(&half).into());
        let lemma = self.prover.by_logic(&self.tail.beyond(from, &[]).implies(close.clone()), &known)?;
        let close = self.tail.late(self.prover, &close, &from.into(), &[], &lemma)?;
        let (limit, converges) =
            (sequence.with(Operator::Limit), self.convergence(&series, &size, &ratio, from, &lemmas)?);
        let mut laws = vec![converges.clone()];
        if !rest.is_zero() {
            laws.push(self.value_of(&self.tail.next(&signed))?.1);
            laws.push(self.law(
                "limit-of-sum",
                &[("a", partial), ("b", &self.tail.next(&signed)), ("x", &limit), ("y", &0.into())],
            )?);
        }
        let has_limit = self.tail.deduce(self.prover, self.tail.sequence(&corrected).tends_to(&limit), &laws)?;
        let lemma = self.limit_within(&corrected, &limit, &centre, &radius, &close, &has_limit)?;
        let defined = vec![converges, self.has_terms(partial)?];
        let (k, always) = (Term::from(&series.index), Formula::Truth(true));
        let working = self.prover.working(|prover| {
            let mut shown = |formula: &Formula| {
                let mut line = Block::Line(prover.line(&late, formula, &lemmas)?);
                line.respell(&mut |term| term.replace(&index, &k));
                Search::Ok(line)
            };
            let (start, named) = (k.at_least(from), |term: &Term| term.replace(&index, &k));
            let mut working = match &ratio {
                Some(_) => vec![
                    Block::Paragraph(prose!["For ", start, " the terms shrink at least as a geometric sequence does:"]),
                    shown(&bounds[1])?,
                    Block::Paragraph(prose!["So those from there on add up to at most ", &first_error, " in size."]),
                ],
                None => vec![
                    Block::Paragraph(prose![
                        "For ",
                        start,
                        " each term is nearly a difference of ",
                        named(&signed),
                        ":"
                    ]),
                    shown(&Term::call(Builtin::Abs, [miss.clone()]).at_most(&slack))?,
                    Block::Paragraph(prose![
                        "Both sides telescope, which leaves an error of at most ",
                        &first_error,
                        "."
                    ]),
                ],
            };
            let centre = series.over(&series.low, from - 1) + plain(&signed.replace(&index, from));
            let near = Term::call(Builtin::Abs, [&limit - centre]).at_most(decimal(&radius));
            let lemmas = [&defined[..], std::slice::from_ref(&lemma)].concat();
            working.push(Block::Paragraph(prose!["Hence ", prover.line(&always, &near, &lemmas)?, "."]));
            Ok(working)
        });
        Ok((Estimate { limit, centre, radius, lemma }, defined, working))
    }

    /// That the series converges: by the ratio that the lemmas give, or else by any test.
    fn convergence(
        &mut self,
        series: &Series,
        size: &Term,
        ratio: &Option<Term>,
        from: i64,
        lemmas: &[Lemma],
    ) -> Search<Lemma> {
        let (n, abs) = (self.tail.n(), |x: Term| Term::call(Builtin::Abs, [x]));
        let (partial, term) = (series.over(&series.low, &n), series.at(&n));
        let Some(ratio) = ratio else {
            let found = self.end_of(&partial, Need::Convergence)?;
            return if found.end.converges() { Ok(found.lemma) } else { Err(stuck()) };
        };
        let shrinks = abs(self.tail.next(&term)).at_most(ratio * abs(term.clone()));
        let mut known = vec![lemmas[1].clone()];
        for at in [n.clone(), &n + 1] {
            let is_size = abs(term.clone()).equals(size);
            let lemma = self.prover.by_logic(&n.integer().and(n.at_least(from)).implies(is_size), lemmas)?;
            known.push(self.prover.at(&lemma, &self.tail.index, at)?);
        }
        let lemma = self.prover.by_logic(&self.tail.beyond(from, &[]).implies(shrinks.clone()), &known)?;
        let late = self.tail.late(self.prover, &shrinks, &from.into(), &[], &lemma)?;
        let test = self.law("ratio-test", &[("a", &term), ("l", &series.low), ("x", ratio)])?;
        self.tail.deduce(self.prover, self.tail.sequence(partial).has(Fate::Converges), &[late.lemma, test])
    }
}
