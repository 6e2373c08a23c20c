//! A series is rewritten through its partial sums, so nothing is split or shifted that might not converge.

use itertools::Itertools;

use super::laws::Convergent;
use super::{End, Found, Need, Study, Told, stuck};
use crate::kernel::{Axiom, Goal};
use crate::logic::{Fold, Formula, Name, Series, Term, fresh_name};
use crate::solver::series::within;
use crate::solver::tidy::{fraction, plain, sum_from_plus, times};
use crate::solver::working::{Block, Derivation, prose};
use crate::solver::{Effort, Lemma, Phase, Search};

/// What the search for one closed form, or the proof of one identity, may spend.
const STEPS: u64 = 20_000_000;
/// The most terms that are written out.
const MAX_TERMS: i64 = 60;

/// That a sequence equals `other` from some point on.
pub(super) struct Rewritten {
    pub other: Term,
    pub from: Term,
    /// From `Tail::beyond`.
    pub lemma: Lemma,
}

/// The weighted terms, added up as a reader would write them.
pub(super) fn weighted(parts: impl IntoIterator<Item = (Term, Term)>) -> Term {
    Term::add_all(parts.into_iter().map(|(weight, term)| times(weight, term)))
}

impl Study<'_, '_> {
    /// The series of which these are the partial sums or products, with an index that means nothing else.
    pub fn as_series(&self, term: &Term) -> Search<Series> {
        let series = self.tail.sequence(term).series().cloned().ok_or_else(stuck)?;
        let index = fresh_name(&series.index, &self.tail.given.and(term.integer()).free_variables());
        Ok(Series { body: series.at(&index), index, ..series })
    }

    pub fn as_sum(&self, term: &Term) -> Search<Series> {
        self.as_series(term).ok().filter(|series| series.fold == Fold::Sum).ok_or_else(stuck)
    }

    /// The same range with another term, which is written in the growing index.
    pub fn with_term(&self, series: &Series, term: &Term) -> Series {
        Series { body: term.replace(&self.tail.index, &series.index), ..series.clone() }
    }

    pub fn whole_number(&mut self, term: &Term) -> Search<i64> {
        self.prover.poly(term)?.to_i64().filter(|x| x.abs() < 1 << 30).ok_or_else(stuck)
    }

    /// The whole slope of a term that is linear in the index, and its value at 0.
    pub fn line_of(&mut self, term: &Term) -> Search<(i64, Term)> {
        let (n, poly) = (self.prover.variable(&self.tail.index), self.prover.poly(term)?);
        let [start, slope] = &poly.coefficients_in(n)[..] else { return Err(stuck()) };
        let (slope, start) = (slope.to_i64().filter(|x| x.abs() <= 1000), self.prover.term(start));
        slope.filter(|_| !self.varies(&start)).map(|slope| (slope, start)).ok_or_else(stuck)
    }

    /// A natural number that is at least `low`.
    pub fn natural_from(&mut self, low: &Term) -> Term {
        match self.whole_number(low) {
            Ok(low) => low.max(0).into(),
            _ if self.knows(&low.at_least(0)).is_some() => low.clone(),
            _ => Term::call(crate::logic::Builtin::Abs, [low.clone()]),
        }
    }

    /// That `scope` implies an identity: by algebra from the hints, or else by the other rules.
    pub fn termwise(&mut self, scope: &Formula, identity: &Formula, hints: &[Lemma]) -> Search<Lemma> {
        let effort = Effort::TRANSPARENT.within(40, STEPS / 10);
        self.prover.with(effort, |prover| prover.prove(&scope.implies(identity.clone()), hints)).or_else(|_| {
            self.prover.context.silent().lend(STEPS, |_| Ok(self.prover.solve(scope, identity, Phase::Decide)?.0))
        })
    }

    /// A closed form where `given` holds, if one is found. It is not proved.
    pub fn closed_form(&mut self, given: &Formula, term: &Term) -> Search<Term> {
        let range = Goal::under(given, &term.equals(term)).range;
        self.prover.context.lend(STEPS, |context| context.simplify(term, &range))
    }

    /// The end of `term`, from that of what it was rewritten as.
    pub fn through(&mut self, term: &Term, rewritten: &Rewritten, found: Found) -> Search<Found> {
        let Rewritten { other, from, lemma } = rewritten;
        let equal = self.tail.late(self.prover, &term.equals(other), from, &[], lemma)?;
        let found = self.same(term, other, found, &equal)?;
        let found = self.neater(term, found);
        Ok(self.over_one_denominator(term, found.clone()).unwrap_or(found))
    }

    /// The same with its limit simplified by the laws of exp and ln.
    pub fn neater(&mut self, term: &Term, found: Found) -> Found {
        let End::Value(value) = &found.end else { return found };
        let simpler = self.prover.simplified(&self.tail.given, value).ok().filter(|(simpler, _)| simpler != value);
        let restated = |(value, lemma)| self.found(term, End::Value(value), &[lemma, found.lemma.clone()]).ok();
        simpler.and_then(restated).unwrap_or(found)
    }

    /// The same with a limit such as -x(1/(x - 1)) written x/(1 - x).
    fn over_one_denominator(&mut self, term: &Term, found: Found) -> Search<Found> {
        let End::Value(value) = &found.end else { return Err(stuck()) };
        let poly = self.prover.poly(value)?;
        if !self.prover.has_fraction(&poly) {
            return Err(stuck());
        }
        let quotient = self.prover.quotient(&poly)?;
        let (below, mut sign) = (self.prover.factored(&quotient.denominator), 1);
        let below = self.positive_brackets(&below, 1, &mut sign);
        let above = if sign == 1 { quotient.numerator } else { -quotient.numerator };
        let neat = fraction(self.prover.factored(&above), 1.into(), below);
        let claim = self.tail.given.implies(value.equals(&neat));
        let equal = self.prover.briefly(&claim, &[])?.ok_or_else(stuck)?;
        Ok(Found { working: found.working, ..self.found(term, End::Value(neat), &[found.lemma, equal])? })
    }

    /// A product with each negative bracket turned round. `sign` is what that does to this power of it.
    fn positive_brackets(&mut self, product: &Term, power: i64, sign: &mut i64) -> Term {
        match product {
            Term::Mul(_) => product.map_children(&mut |factor| self.positive_brackets(factor, power, sign)),
            Term::Pow(base, k) if let Ok(k) = self.whole_number(k) => {
                self.positive_brackets(base, power * k, sign).pow(k)
            }
            Term::Add(parts)
                if self.prover.briefly(&self.tail.given.implies(product.below(0)), &[]).is_ok_and(|x| x.is_some()) =>
            {
                *sign *= if power % 2 == 0 { 1 } else { -1 };
                sum_from_plus(parts.iter().map(|part| times((-1).into(), part.clone())).collect())
            }
            _ => product.clone(),
        }
    }

    pub fn show_rewritten(&mut self, lead: &str, term: &Term, rewritten: &Rewritten) -> Derivation {
        let Rewritten { other, from, lemma } = rewritten;
        let line = self.prover.display(&self.tail.beyond(from, &[]), &term.equals(other), std::slice::from_ref(lemma));
        vec![Block::Paragraph(prose![lead, " for ", self.tail.n().at_least(from), ","]), line]
    }

    /// Shows an identity for the terms of a series from some point on. It is written in the growing index.
    pub fn show_terms(&mut self, lead: &str, k: &Name, from: i64, lemma: &Lemma, of: &Formula) -> Search<Derivation> {
        let n = self.tail.index.clone();
        let (scope, lemma) = (self.tail.beyond(from, &[]).replace(&n, k), self.prover.at(lemma, &n, k)?);
        let line = self.prover.display(&scope, &of.replace(&n, k), &[lemma]);
        Ok(vec![Block::Paragraph(prose![lead, " for ", Term::from(k).at_least(from), ","]), line])
    }

    /// The term with its sums written out. Their bounds are numbers, and `lemmas` gains their definitions.
    fn written_out(&mut self, term: &Term, lemmas: &mut Vec<Lemma>) -> Search<Term> {
        let mut outcome = Ok(());
        let written = match term {
            Term::Series(series) => {
                let (low, high) = (self.whole_number(&series.low)?, self.whole_number(&series.high)?);
                if high - low > MAX_TERMS {
                    return Err(stuck());
                }
                for last in high.min(low - 1)..=high {
                    lemmas.push(self.prover.axiom(Axiom::Unfold(series.over(low, last)))?);
                }
                let all = (low..=high).fold(series.fold.unit(), |all, k| series.fold.join(all, series.at(k)));
                self.written_out(&all, lemmas)?
            }
            _ => term
                .map_children(&mut |x| self.written_out(x, lemmas).map_err(|e| outcome = Err(e)).unwrap_or(x.clone())),
        };
        outcome.map(|()| written)
    }

    /// The value of a sum that does not grow, with its lemma and working. It is the sum itself if no other is found.
    fn finite_sum(&mut self, sum: &Term) -> Search<(Term, Lemma, Derivation)> {
        let (given, mut lemmas) = (self.tail.given.clone(), Vec::new());
        if let Ok(written) = self.written_out(sum, &mut lemmas) {
            let value = self.prover.tidy(&written)?;
            let lemma = self.prover.by_logic(&given.implies(sum.equals(&value)), &lemmas)?;
            let line = self.prover.display(&given, &sum.equals(&value), std::slice::from_ref(&lemma));
            return Ok((value, lemma, vec![line]));
        }
        if let Some(lemma) = self.prover.evaluate(sum)?
            && let Formula::Compare(_, _, value) = lemma.formula.clone()
        {
            return Ok((value, lemma, Vec::new()));
        }
        let value = self.closed_form(&given, sum).unwrap_or(sum.clone());
        let (lemma, working) = self.prover.solve(&given, &sum.equals(&value), Phase::Induct)?;
        Ok((value, lemma, working))
    }

    /// The definitions that take each series in the term from n - 1 to n.
    pub fn unfoldings(&mut self, term: &Term) -> Search<Vec<Lemma>> {
        let (mut all, mut lemmas) = (Vec::new(), Vec::new());
        term.walk(&mut |part| all.extend(if let Term::Series(series) = part { Some(series.clone()) } else { None }));
        for series in all {
            for back in 0..self.line_of(&series.high).map_or(0, |(slope, _)| slope) {
                lemmas.push(self.prover.axiom(Axiom::Unfold(series.over(&series.low, &series.high - back)))?);
            }
        }
        Ok(lemmas)
    }

    /// Shifts and regroups: from `from` on, `term` is `other` plus the constant that is returned, if the lemmas show
    /// that both grow alike at each later index. The sums in them may end at any `m*n + d`.
    pub fn regrouped(&mut self, term: &Term, other: &Term, from: i64, lemmas: &[Lemma]) -> Search<(Term, Rewritten)> {
        let (n, given, mut base) = (self.tail.index.clone(), self.tail.given.clone(), Vec::new());
        let gap = self.written_out(&(term - other).replace(&n, from), &mut base)?;
        let constant = self.prover.tidy(&gap)?;
        let other = other + &constant;
        let (claim, scope) = (term.equals(&other), self.tail.beyond(from + 1, &[]));
        let base = self.prover.prove(&given.implies(claim.replace(&n, from)), &base)?;
        let lemmas = [lemmas, &self.unfoldings(&(term + &other))?].concat();
        let step = scope.and(claim.replace(&n, self.tail.n() - 1)).implies(claim.clone());
        let step = self.prover.opaque_first(|prover| prover.prove(&step, &lemmas))?;
        Ok((
            constant,
            Rewritten { lemma: self.by_induction(&claim, &from.into(), base, step)?, other, from: from.into() },
        ))
    }

    /// That a claim holds from a natural number on, given that it holds there, and a step from n - 1 to n.
    pub fn by_induction(&mut self, claim: &Formula, from: &Term, base: Lemma, step: Lemma) -> Search<Lemma> {
        let (n, statement) = (self.tail.index.clone(), self.tail.beyond(from, &[]).implies(claim.clone()));
        let earlier = self.tail.beyond(from, &[]).and(self.tail.n().differs_from(from));
        let is_later = self.tail.beyond(from + 1, &[]).and(self.tail.beyond(from, &[]).replace(&n, self.tail.n() - 1));
        let is_later = earlier.implies(is_later.and((self.tail.n() - 1 - from).natural()));
        let lemmas = [base, step, self.prover.congruence(claim, &n, from)?, self.prover.prove(&is_later, &[])?];
        let (measure, instances) = (self.tail.n() - from, [[(n, self.tail.n() - 1)].into()]);
        self.prover.opaque_first(|prover| prover.descend(&statement, &measure, &instances, &lemmas))
    }

    /// The limit of a constant plus weighted sequences, all of which converge.
    pub fn weighted_limit(&mut self, constant: &Term, parts: &[(Term, Term)]) -> Search<Convergent> {
        let mut total = self.convergent(constant)?;
        for (weight, sequence) in parts {
            let (weight, sequence) = (self.convergent(weight)?, self.convergent(sequence)?);
            let part = self.times(weight, sequence)?;
            total = self.plus(total, part)?;
        }
        Ok(total)
    }

    /// The end of a sum whose term is a combination of others, each with a weight and in the index of the series.
    /// The hints may speak of that index. `lead` says how the term is rewritten.
    pub fn by_combination(
        &mut self,
        term: &Term,
        parts: &[(Term, Term)],
        hints: &[Lemma],
        need: Need,
        lead: &str,
    ) -> Search<Found> {
        let (series, given) = (self.as_sum(term)?, self.tail.given.clone());
        let own = |(weight, body): &(Term, Term)| (weight.clone(), Series { body: body.clone(), ..series.clone() });
        let sums = parts.iter().map(own).collect_vec();
        let sequences = sums.iter().map(|(weight, sum)| (weight.clone(), Term::from(sum.clone()))).collect_vec();
        let other = weighted(sequences.clone());
        let found = match self.weighted_limit(&0.into(), &sequences) {
            Ok(limit) => limit.found(),
            Err(_) => self.end_of(&other, need)?,
        };
        let (scope, identity) = (given.and(self.tail.n().integer()), series.body.equals(weighted(parts.to_vec())));
        let k = Term::from(&series.index);
        let everywhere = given.and(k.integer()).and(k.at_least(&series.low));
        let pointwise = [self.termwise(&everywhere, &identity, hints)?];
        let inside = [self.prover.by_logic(&within(&scope, &series, 0).implies(identity.clone()), &pointwise)?];
        let all = [vec![(Term::from(-1), series.clone())], sums].concat();
        let lemma = self.prover.opaque_first(|prover| prover.linear(&scope, &all, &|x| x.equals(0), &inside))?;
        let found = self.through(term, &Rewritten { other, from: 0.into(), lemma }, found)?;
        self.tell(term, found, |study| {
            let mut before = Vec::new();
            if plain(&series.body) != plain(&weighted(parts.to_vec())) {
                before.push(Block::Paragraph(prose![lead, ":"]));
                before.push(study.prover.display(&everywhere, &identity, &pointwise));
            }
            for (_, sum) in &sequences {
                before.extend(study.told(sum, Need::Value).or_else(|_| study.told(sum, need))?.working);
            }
            let reason = if parts.len() > 1 { "The partial sums combine as the terms do, so " } else { "So " };
            Ok(Told { before, reason: prose![reason] })
        })
    }
}

/// The limit of a closed form of the partial sums or products.
pub(super) fn by_closed_form(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let series = study.as_series(term)?;
    let from = study.natural_from(&series.low);
    let scope = study.tail.beyond(&from, &[]);
    let other = study.closed_form(&scope, term)?;
    let found = study.end_of(&other, need)?;
    let claim = term.equals(&other);
    let (lemma, working) = study
        .prover
        .solve(&scope, &claim, Phase::Decide)
        .or_else(|_| study.prover.context.lend(STEPS, |_| study.prover.solve(&scope, &claim, Phase::Induct)))?;
    let rewritten = Rewritten { other, from, lemma };
    let found = study.through(term, &rewritten, found)?;
    study.tell(term, found, |study| {
        let title = if series.fold == Fold::Sum { "The partial sums." } else { "The partial products." };
        let body = [study.show_rewritten("We show that", term, &rewritten), working].concat();
        let limit = Block::section(prose!["Their limit."], study.told(&rewritten.other, need)?.working);
        Ok(Told { before: vec![Block::section(prose![title], body), limit], reason: prose!["So "] })
    })
}

/// Partial sums that end at `m*n + d` are some of all the partial sums.
pub(super) fn by_shifting(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let Term::Series(series) = term else { return Err(stuck()) };
    let whole = series.over(&series.low, study.tail.n());
    if series.high == study.tail.n() || !study.varies(&series.high) || study.as_series(&whole).is_err() {
        return Err(stuck());
    }
    let found = study.told(&whole, need)?;
    let lemmas = [
        found.lemma,
        study.late(&series.high.integer())?.lemma,
        study.end_of(&series.high, Need::Value)?.lemma,
        study.law("subsequence", &[("a", &whole), ("b", &series.high)])?,
    ];
    Ok(Found { working: found.working, ..study.found(term, found.end, &lemmas)? })
}

/// The terms of a sum, with products multiplied out over all brackets but polynomials in the index.
fn summands(term: &Term, k: &Name) -> Vec<Term> {
    let is_plain = !term.contains(|part| match part {
        Term::Pow(_, x) | Term::Div(_, x) => x.mentions(k),
        Term::Call(..) | Term::Series(_) | Term::If(_) | Term::Apply(_) => part.mentions(k),
        _ => false,
    });
    match term {
        _ if is_plain => vec![term.clone()],
        Term::Add(parts) => parts.iter().flat_map(|part| summands(part, k)).collect(),
        Term::Neg(inner) => summands(inner, k).into_iter().map(|part| -part).collect(),
        Term::Div(top, bottom) => summands(top, k).into_iter().map(|part| part / &**bottom).collect(),
        Term::Mul(parts) if parts.len() <= 6 => {
            parts.iter().map(|part| summands(part, k)).multi_cartesian_product().take(9).map(Term::mul_all).collect()
        }
        _ => vec![term.clone()],
    }
}

pub(super) fn by_linearity(study: &mut Study, term: &Term, need: Need) -> Search<Found> {
    let series = study.as_sum(term)?;
    let signed = |part: Term| match part {
        Term::Neg(inner) => (Term::from(-1), plain(&inner)),
        part => (1.into(), plain(&part)),
    };
    let parts = summands(&series.body, &series.index).into_iter().map(signed).collect_vec();
    if !(2..=8).contains(&parts.len()) {
        return Err(stuck());
    }
    study.by_combination(term, &parts, &[], need, "Split the term")
}

/// A sum whose terms are 0 from some point on is a finite one.
pub(super) fn by_last_term(study: &mut Study, term: &Term, _: Need) -> Search<Found> {
    use crate::logic::Builtin::{Binomial, Falling, Stirling1, Stirling2};
    let (series, n) = (study.as_sum(term)?, study.tail.index.clone());
    let (summand, mut edges) = (series.at(&n), Vec::new());
    summand.walk(&mut |part| match part {
        Term::Call(Binomial | Falling | Stirling1 | Stirling2, x) => edges.extend([&x[1] - &x[0], -x[1].clone()]),
        Term::If(choice) => edges.extend(choice.condition.comparisons().into_iter().map(|(a, _, b)| a - b)),
        _ => {}
    });
    let mut vanishing = edges.iter().unique().filter_map(|edge| {
        let (slope, start) = study.line_of(edge).ok()?;
        let last = study.prover.expanded(&(start * -slope.signum())).ok()?;
        study.knows(&last.natural().and(last.at_least(&series.low - 1)))?;
        let claim = study.tail.beyond(&last + 1, &[]).implies(summand.equals(0));
        Some((last, study.prover.with(Effort::TRANSPARENT.within(40, STEPS / 20), |x| x.prove(&claim, &[])).ok()?))
    });
    let (last, zero) = vanishing.next().ok_or_else(stuck)?;
    let finite = series.over(&series.low, &last);
    let claim = term.equals(&finite);
    let step = study.tail.beyond(&last + 1, &[]).and(claim.replace(&n, study.tail.n() - 1)).implies(claim.clone());
    let lemmas = [study.unfoldings(term)?, vec![zero.clone()]].concat();
    let (base, step) = (study.prover.prove(&finite.equals(&finite), &[])?, study.prover.by_logic(&step, &lemmas)?);
    let lemma = study.by_induction(&claim, &last, base, step)?;
    let (value, closed, working) = study.finite_sum(&finite)?;
    let lemmas = [study.law("limit-of-constant", &[("x", &finite)])?, closed];
    let found = study.found(&finite, End::Value(value), &lemmas)?;
    let found = study.through(term, &Rewritten { other: finite.clone(), from: last.clone(), lemma }, found)?;
    study.tell(term, found, |study| {
        let (scope, zero) = (study.tail.beyond(&last + 1, &[]), study.prover.at(&zero, &n, &series.index)?);
        let line = study.prover.line(&scope.replace(&n, &series.index), &series.body.equals(0), &[zero])?;
        let beyond = Term::from(&series.index).above(&last);
        let opening = prose!["For ", beyond, " we have ", line, ", so the partial sums come to rest at ", &finite, "."];
        Ok(Told { before: [vec![Block::Paragraph(opening)], working].concat(), reason: prose!["So "] })
    })
}
