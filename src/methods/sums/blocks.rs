//! Sums in which a rounded quotient or root stays the same over a block of indices.

use itertools::Itertools;

use super::eliminate::Elimination;
use super::periodic::with_exact_quotients;
use super::piecewise::is_piecewise;
use crate::algebra::{Factor, Poly};
use crate::logic::{Builtin, Fold, Formula, Name, Series, Term};
use crate::solver::series::within;
use crate::solver::working::{Block, link, prose};
use crate::solver::{Lemma, Prover, Search};

/// A function of the index that is j just where `before(j) < k <= before(j + 1)`.
struct Staircase {
    level: Term,
    index: Name,
    j: Name,
    before: Term,
    /// What is rounded, and which root that is: 1 for a quotient.
    exact: Term,
    degree: Term,
    /// Where all that is so, as a condition on the index, and on the level.
    domain: [Formula; 2],
}

impl Staircase {
    fn read(prover: &mut Prover, given: &Formula, level: &Term, index: &Name, j: &Name) -> Search<Option<Self>> {
        let Term::Call(rounding, inside) = level else { return Ok(None) };
        let (exact, inside, k) = (inside[0].clone(), inside[0].without_bounds(), Term::from(index));
        let (degree, argument) = match &inside {
            Term::Call(Builtin::Sqrt, x) => (2.into(), &x[0]),
            Term::Call(Builtin::Root, x) if x[0].as_rational().is_some() => (x[0].clone(), &x[1]),
            _ => (Term::from(1), &inside),
        };
        let start = argument.replace(index, 0);
        let width = prover.tidy(&(Term::from(1) / (argument.replace(index, 1) - &start)))?;
        let offset = prover.tidy(&(argument * &width - &k))?;
        if offset.mentions(index) || !prover.holds(given, &width.integer().and(width.at_least(1))) {
            return Ok(None);
        }
        let offset = if prover.holds(given, &offset.integer()) { offset } else { Term::call(*rounding, [offset]) };
        let (is_floor, at) = (*rounding == Builtin::Floor, Term::from(j));
        let (least, before) = match is_floor {
            true => (at.clone(), width * at.pow(&degree) - offset - 1),
            false => (&at - 1, width * (&at - 1).pow(&degree) - offset),
        };
        let domain = match degree.is_one() {
            true => [Formula::Truth(true), Formula::Truth(true)],
            false => [if is_floor { argument.at_least(0) } else { argument.above(0) }, least.at_least(0)],
        };
        Ok(Some(Self {
            level: level.clone(),
            index: index.clone(),
            j: j.clone(),
            before: prover.expanded(&before)?,
            exact,
            degree,
            domain,
        }))
    }

    fn before(&self, level: impl Into<Term>) -> Term {
        self.before.replace(&self.j, level)
    }

    fn holds(&self, k: &Term, level: &Term) -> Formula {
        let bounds = k.at_least(self.before(level) + 1).and(k.at_most(self.before(level + 1)));
        Formula::all([level.integer(), self.domain[1].replace(&self.j, level), bounds])
    }

    /// That the index lies in the block of its level.
    fn bounds(&self, prover: &mut Prover, given: &Formula) -> Search<Lemma> {
        let k = Term::from(&self.index);
        let scope = Formula::all([given.clone(), k.integer(), self.domain[0].clone()]);
        let (level, mut lemmas) = (&self.level, Vec::new());
        if !self.degree.is_one() {
            let whole = if let Term::Call(Builtin::Floor, _) = level { level.clone() } else { level - 1 };
            for (a, b) in [(&whole, &self.exact), (&self.exact, &(&whole + 1))] {
                lemmas.push(self.powers_grow(prover, a, b)?);
            }
        }
        let parts = self.holds(&k, level).conjuncts();
        let parts: Vec<_> = parts.iter().map(|part| prover.establish(&scope, part, &lemmas)).try_collect()?;
        prover.by_logic(&scope.implies(self.holds(&k, level)), &parts)
    }

    fn powers_grow(&self, prover: &mut Prover, a: &Term, b: &Term) -> Search<Lemma> {
        prover.fact("power-grows-with-base", [("n", self.degree.clone()), ("x", a.clone()), ("y", b.clone())])
    }

    /// What shows that the blocks of a root come in the order of their levels.
    fn growth(&self, prover: &mut Prover, low: &Term, high: &Term) -> Search<Vec<Lemma>> {
        let back = i64::from(matches!(self.level, Term::Call(Builtin::Ceil, _)));
        (!self.degree.is_one()).then(|| self.powers_grow(prover, &(low - back), &(high - back))).into_iter().collect()
    }

    /// That the level rises from `v` at the index to `u` at the next only by 1, and only at the end of a block.
    fn rise(&self, prover: &mut Prover, given: &Formula, [u, v]: [&Term; 2]) -> Search<Lemma> {
        let k = Term::from(&self.index);
        let scope =
            Formula::all([given.clone(), self.domain[1].replace(&self.j, u), self.domain[1].replace(&self.j, v)]);
        let mut lemmas = Vec::new();
        for (low, high) in [(u + 1, v.clone()), (v + 1, u.clone()), (v + 1, u - 1), (u - 1, u.clone())] {
            let scope = scope.and(low.at_most(&high)).and(self.domain[1].replace(&self.j, &low));
            let growth = self.growth(prover, &low, &high)?;
            let (first, second) = (self.before(&low), self.before(&high));
            let order = if high == *u && low == u - 1 { first.below(second) } else { first.at_most(second) };
            lemmas.push(prover.establish(&scope, &order, &growth)?);
        }
        let scope = Formula::all([given.clone(), self.holds(&k, v), self.holds(&(&k + 1), u)]);
        prover.establish(&scope, &u.equals(v).or(u.equals(v + 1).and(k.equals(self.before(u)))), &lemmas)
    }

    /// That the level at `index` is `value`.
    fn equal(&self, prover: &mut Prover, given: &Formula, index: &Term, value: &Term) -> Search<Lemma> {
        let [level, exact] = [&self.level, &self.exact].map(|term| term.replace(&self.index, index));
        prover.establish(given, &level.equals(value), &[]).or_else(|_| {
            if let (Term::Call(rounding, _), true) = (&level, self.degree.is_one()) {
                let cancelled = prover.tidy(&exact)?;
                let steps = [
                    prover.establish(given, &exact.equals(&cancelled), &[])?,
                    prover.rewrite(&exact, &cancelled, |x| Term::call(*rounding, [x.clone()]).equals(value))?,
                    prover.establish(given, &Term::call(*rounding, [cancelled]).equals(value), &[])?,
                ];
                return prover.by_logic(&given.implies(level.equals(value)), &steps);
            }
            let order = [self.powers_grow(prover, &exact, value)?, self.powers_grow(prover, value, &exact)?];
            let root = prover.establish(given, &exact.equals(value), &order)?;
            prover.establish(given, &level.equals(value), &[root])
        })
    }

    /// The level at an index, without its rounding where that can be seen. The caller proves them equal.
    fn at(&self, prover: &mut Prover, given: &Formula, index: &Term) -> Search<Term> {
        let level = self.level.without_bounds().replace(&self.index, index);
        let Term::Call(rounding, inside) = &level else { return Ok(level) };
        if level.free_variables().is_empty() {
            return Ok(prover.value(&level).unwrap_or(level));
        }
        let (degree, argument) = match &inside[0] {
            Term::Call(Builtin::Sqrt, x) => (2, &x[0]),
            Term::Call(Builtin::Root, x) => (prover.poly(&x[0])?.to_i64().unwrap_or(2) as u32, &x[1]),
            x => {
                let level = Term::call(*rounding, [prover.collect_brackets(x)]);
                let poly = prover.poly(x)?;
                let quotient = prover.quotient(&poly)?;
                let exact = quotient.numerator.divide(&quotient.denominator);
                let level = exact.map_or(level, |exact| Term::call(*rounding, [prover.over_denominator(&exact)]));
                return Ok(with_exact_quotients(prover, given, &level, None));
            }
        };
        let argument = prover.poly(argument)?;
        let factors = argument.factor().factors;
        let root =
            factors.iter().fold(Poly::one(), |root, Factor { base, exponent }| root * base.pow(exponent / degree));
        let is_exact = root.pow(degree) == argument && prover.holds(given, &prover.term(&root).natural());
        Ok(if is_exact { prover.term(&root) } else { prover.collect_brackets(&level) })
    }
}

fn with_quotients(term: &Term) -> Term {
    match &term.map_children(&mut with_quotients) {
        Term::Call(Builtin::Mod, x) => &x[0] - &x[1] * Term::call(Builtin::Floor, [&x[0] / &x[1]]),
        other => other.clone(),
    }
}

impl Elimination {
    pub(super) fn by_blocks(&mut self, prover: &mut Prover, series: &Series) -> Search<Option<Term>> {
        let (Series { index, low, high, .. }, body, given) = (series, with_quotients(&series.body), self.given.clone());
        let mut levels = Vec::new();
        body.walk(&mut |part| {
            let is_level = matches!(part, Term::Call(Builtin::Floor | Builtin::Ceil, _)) && part.mentions(index);
            levels.extend((is_level && !levels.contains(part)).then(|| part.clone()));
        });
        let ([level @ Term::Call(rounding, _)], Fold::Sum) = (&levels[..], series.fold) else { return Ok(None) };
        let [j, q, p] = [["j", "i", "t"], ["q", "a", "u"], ["v", "w", "z"]].map(|letters| prover.unused(&letters));
        let Some(stairs) = Staircase::read(prover, &given, level, index, &j)? else { return Ok(None) };
        if let Some(closed) = self.if_improper(prover, series)? {
            return Ok(Some(closed));
        }
        // The last level reads best as it is, so an empty range is set apart if it has none.
        let has_term = high.at_least(low);
        if !prover.holds(&given, &stairs.domain[0].replace(index, high))
            && *rounding == Builtin::Ceil
            && !given.conjuncts().contains(&has_term)
        {
            return self.either(prover, &series.clone().into(), has_term).map(Some);
        }
        let (k, u, v, term) = (Term::from(index), Term::from(&q), Term::from(&p), body.swap(level, &(&q).into()));

        // The sum up to k, if all its terms had the level q, and what the earlier blocks add to that.
        let guess = |prover: &mut Prover, term: Term, index: &Name| {
            let last = Term::from(&p);
            let mut sums = self.part(Formula::all([given.clone(), last.natural(), u.natural()]));
            let total = sums.rewrite(prover, &Term::sum(term, index, 1, last))?;
            Search::Ok(total.replace(&p, index))
        };
        let (flat, end) = (guess(prover, term.clone(), index)?, stairs.before(&u));
        let jump = (flat.replace(&q, &u - 1) - &flat).replace(index, &end);
        let jump = prover.tidy(&jump.replace(&q, &j))?;
        let total = flat + guess(prover, jump, &j)?.replace(&j, &u);
        let total = Self::simplify(prover, &given, &total)?;
        let total_at =
            |k: &Term, level: &Term| total.substitute(&[(index.clone(), k.clone()), (q.clone(), level.clone())].into());

        // Where a block ends, the formula is right with its level and with the next.
        let agrees = total_at(&k, &u).equals(total_at(&k, &v));
        let whole = Formula::all([given.clone(), k.integer(), u.integer(), stairs.domain[1].replace(&j, &u)]);
        let risen = agrees.replace(&p, &u - 1);
        let lemmas = [
            stairs.rise(prover, &given, [&u, &v])?,
            prover.congruence(&agrees, &p, &u)?,
            prover.establish(&whole, &risen.replace(index, &end), &[])?,
            prover.congruence(&agrees, &p, &(&u - 1))?,
            prover.congruence(&risen, index, &end)?,
        ];
        let scope = Formula::all([given.clone(), k.integer(), stairs.holds(&k, &v), stairs.holds(&(&k + 1), &u)]);
        let agrees = prover.follows(&scope, &agrees, &lemmas)?;
        let (bounds, next) = (stairs.bounds(prover, &given)?, level.replace(index, &k + 1));
        let lemmas = [
            prover.instance(&agrees, &[(q.clone(), next.clone()), (p.clone(), level.clone())].into())?,
            prover.at(&bounds, index, &k + 1)?,
            bounds,
        ];
        let scope = Formula::all([given.clone(), k.integer(), stairs.domain[0].clone()]);
        let agrees = prover.follows(&scope, &total_at(&k, &next).equals(total_at(&k, level)), &lemmas)?;

        let ahead = i64::from(!prover.holds(&given, &stairs.domain[0].replace(index, low - 1)));
        let (inside, now) = (within(&given, series, 0), level.replace(index, &k + ahead));
        let function = total_at(&k, &now);
        let lemmas = [prover.at(&agrees, index, &k - 1 + ahead)?];
        let step =
            prover.establish(&inside, &(&function - function.replace(index, &k - 1)).equals(&series.body), &lemmas)?;
        let mut lemmas = vec![prover.telescope(&given, series, &function, std::slice::from_ref(&step))?];
        let mut values = Vec::new();
        for bound in [high.clone(), low - 1] {
            let (own, after) = (stairs.at(prover, &given, &bound)?, stairs.at(prover, &given, &(&bound + 1))?);
            let is_own = prover.holds(&given, &stairs.domain[0].replace(index, &bound))
                && (!own.contains(is_piecewise) || after.to_string().len() >= own.to_string().len());
            let (end, simpler) = if is_own { (bound.clone(), own) } else { (&bound + 1, after) };
            let there = level.replace(index, &end);
            let steps = [
                stairs.equal(prover, &given, &end, &simpler)?,
                prover.rewrite(&there, &simpler, |x| total_at(&bound, &there).equals(total_at(&bound, x)))?,
                prover.at(&agrees, index, &bound)?,
            ];
            values.push(total_at(&bound, &simpler));
            lemmas.push(prover.follows(
                &given,
                &function.replace(index, &bound).equals(total_at(&bound, &simpler)),
                &steps,
            )?);
        }
        let (sum, difference) = (Term::from(series.clone()), &values[0] - &values[1]);
        let value = Self::simplify(prover, &given, &difference)?;
        lemmas.push(prover.establish(&given, &difference.equals(&value), &[])?);
        lemmas.push(prover.follows(&given, &sum.equals(&value), &lemmas)?);

        self.derivation.extend(prover.working(|prover| {
            let call = prover.define_function(&prover.unused(&["S", "T", "U"]), index, function.clone());
            let [first, last] = [stairs.before(&j) + 1, stairs.before(Term::from(&j) + 1)].map(|x| prover.expanded(&x));
            let block = prose![level.equals(&j), " on the block of ", &k, " from ", first?, " to ", last?];
            let step = prover.line(&inside, &(&call - call.replace(index, &k - 1)).equals(&series.body), &[step])?;
            let links = vec![
                link(call.replace(index, high) - call.replace(index, prover.expanded(&(low - 1))?)),
                link(value.clone()),
            ];
            let named = u.equals(prover.collect_brackets(&now));
            Ok(vec![
                Block::Paragraph(prose![
                    "We have ",
                    block,
                    ". With ",
                    named,
                    ", adding the whole blocks and the start of the last suggests"
                ]),
                Block::Aim(call.equals(&total)),
                Block::Paragraph(prose!["Both inside a block and where one ends, ", step, ". So the sum telescopes."]),
                prover.calculation(&given, sum, links, &lemmas),
            ])
        }));
        self.lemmas.extend(lemmas.pop());
        Ok(Some(value))
    }
}
