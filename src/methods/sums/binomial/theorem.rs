//! The binomial theorem, its even and odd halves, and the sum along a diagonal, by induction with Pascal's rule.
//!
//! Each is stated for every range `a..b` that covers the terms other than 0, and for every shift `m` of the index.
//! The three sums in the induction step then have one range, and no end term needs care.

use super::{choose, plainly, pointwise};
use crate::algebra::Poly;
use crate::kernel::{Axiom, induction_step};
use crate::logic::{Fold, Formula, Name, Series, Substitution, Term};
use crate::solver::series::within;
use crate::solver::{Deduction, Lemma, Prover, Search};

fn letters<const N: usize>(names: [&str; N]) -> [Term; N] {
    names.map(Term::variable)
}

pub(super) fn with<const N: usize>(values: [(&str, Term); N]) -> Substitution {
    values.map(|(name, value)| (Name::from(name), value)).into()
}

fn sum(body: Term) -> Series {
    let [low, high] = letters(["a", "b"]);
    Series { fold: Fold::Sum, body, index: "k".into(), low, high }
}

/// With j = k + m, the sum of binomial(n, j) x^(n - j) y^j is (x + y)^n.
pub(super) fn whole_row(prover: &mut Prover) -> Search<Lemma> {
    prover.once("the binomial theorem", |prover| row(prover, 1))
}

/// With j = 2(k + m) + p, where p is 0 or 1, that sum is ((x + y)^n + (1 - 2p)(x - y)^n)/2.
pub(super) fn half_row(prover: &mut Prover) -> Search<Lemma> {
    prover.once("half of the binomial theorem", |prover| row(prover, 2))
}

fn row(prover: &mut Prover, stride: i64) -> Search<Lemma> {
    let [n, m, a, b, k, x, y] = letters(["n", "m", "a", "b", "k", "x", "y"]);
    let p = if stride == 1 { 0.into() } else { Term::variable("p") };
    let place = |k: &Term| (k + &m) * stride + &p;
    let term = |n: &Term, j: &Term| choose(n, j) * x.pow(n - j) * y.pow(j);
    let (value, previous) = match stride {
        1 => ((&x + &y).pow(&n), with([("n", &n - 1), ("m", &m - 1)])),
        _ => (
            ((&x + &y).pow(&n) + (Term::from(1) - &p * 2) * (&x - &y).pow(&n)) / 2,
            with([("n", &n - 1), ("m", &m + &p - 1), ("p", Term::from(1) - &p)]),
        ),
    };
    let whole = Formula::all([&m, &a, &b, &p].map(Term::integer)).and(p.at_least(0)).and(p.below(stride));
    let given = Formula::all([whole, n.natural(), (&a + &m).at_most(0), place(&b).above(&n - stride)]);
    let (series, j) = (sum(term(&n, &place(&k))), place(&k));
    let theorem = Theorem { given, start: 0, series, value };

    let zero = Term::from(0);
    let apart = prover.prove(&j.integer().and(j.differs_from(0)).implies(choose(0, &j).equals(0)), &[])?;
    let alone = prover.rewrite(&j, &zero, |j| term(&zero, j).equals(1))?;
    let base = theorem.base(prover, 0, &[apart, alone])?;

    let index = Term::variable("j");
    let pascal = term(&n, &index).equals(&x * term(&(&n - 1), &index) + &y * term(&(&n - 1), &(&index - 1)));
    let pascal = pointwise::prove(prover, &(&n - 1).natural().and(index.integer()), &pascal)?;
    let pascal = prover.at(&pascal, &"j".into(), &j)?;
    theorem.induct(prover, [(x.clone(), with([("n", &n - 1)])), (y.clone(), previous)], &[pascal], base)
}

/// With j = k + m, the sum of binomial(n - j, j) y^j over j <= n is `value`, a term in n which must be
/// 0 at -1 and 1 at 0, and must satisfy V(n) = V(n - 1) + y V(n - 2). `y` is a number other than 0.
pub(super) fn diagonal(prover: &mut Prover, y: &Term, value: Term) -> Search<Lemma> {
    let [n, m, a, b, k] = letters(["n", "m", "a", "b", "k"]);
    let term = |n: &Term, j: &Term| choose(n - j, j) * y.pow(j);
    let whole = Formula::all([&n, &m, &a, &b].map(Term::integer));
    let given = Formula::all([whole, n.at_least(-1), (&a + &m).at_most(0), ((&b + &m) * 2).at_least(&n - 1)]);
    let j = &k + &m;
    let theorem = Theorem { given, start: -1, series: sum(up_to(&n, &j, term(&n, &j))), value };

    let below = prover.fact("binomial", [("x", &n - &j), ("k", j.clone())])?;
    let alone = prover.rewrite(&j, &0.into(), |j| term(&0.into(), j).equals(1))?;
    let mut bases = Vec::new();
    for start in [-1, 0] {
        let lemmas = [prover.at(&below, &"n".into(), start)?, alone.clone()];
        bases.extend(theorem.base(prover, start, &lemmas)?);
    }
    let integers = n.integer().and(j.integer());
    let pascal = term(&n, &j).equals(term(&(&n - 1), &j) + y * term(&(&n - 2), &(&j - 1)));
    let lemmas = [
        pointwise::prove(prover, &Formula::all([&n, &k, &m].map(Term::integer)), &pascal)?,
        prover.prove(
            &Formula::all([integers, n.at_least(1), j.equals(&n)]).implies(choose(&n - &j, &j).equals(0)),
            &[],
        )?,
    ];
    let parts = [(1.into(), with([("n", &n - 1)])), (y.clone(), with([("n", &n - 2), ("m", &m - 1)]))];
    theorem.induct(prover, parts, &lemmas, bases)
}

/// Beyond the diagonal's end the top is negative, and the binomial does not vanish.
pub(super) fn up_to(n: &Term, j: &Term, term: Term) -> Term {
    Term::conditional(j.at_most(n), term, 0.into())
}

/// `given` implies that `series` equals `value`.
struct Theorem {
    given: Formula,
    /// The least n.
    start: i64,
    series: Series,
    value: Term,
}

impl Theorem {
    fn claim(&self) -> Formula {
        self.given.implies(Term::from(self.series.clone()).equals(&self.value))
    }

    /// The claim at n = `start`, where the lemmas show that only the term at k + m = 0 counts.
    fn base(&self, prover: &mut Prover, start: i64, lemmas: &[Lemma]) -> Search<Vec<Lemma>> {
        let ([k, m], n, start) = (letters(["k", "m"]), Name::from("n"), Term::from(start));
        let (given, series) = (self.given.replace(&n, &start), sum(self.series.body.replace(&n, &start)));
        let total = |k: &Term| Term::conditional((k + &m).at_least(0), self.value.replace(&n, &start), 0.into());
        let step = within(&given, &series, 0).implies((total(&k) - total(&(&k - 1))).equals(&series.body));
        let lemmas = [
            plainly(prover, |prover| prover.prove(&step, lemmas))?,
            prover.axiom(Axiom::Unfold(series.over(&series.low, &k)))?,
        ];
        let telescoped = plainly(prover, |prover| prover.telescope(&given, &series, &total(&k), &lemmas))?;
        let there = plainly(prover, |prover| prover.prove(&self.claim().replace(&n, &start), &[telescoped]))?;
        Ok(vec![there, prover.congruence(&self.claim(), &n, &start)?])
    }

    /// For n >= 1 the lemmas show that the term is a combination of two of its instances. So is the value.
    fn induct(
        &self,
        prover: &mut Prover,
        parts: [(Term, Substitution); 2],
        pascal: &[Lemma],
        mut lemmas: Vec<Lemma>,
    ) -> Search<Lemma> {
        let n = Term::variable("n");
        let (later, mut sums) = (self.given.and(n.at_least(1)), vec![((-1).into(), self.series.clone())]);
        sums.extend(parts.iter().map(|(c, at)| (c.clone(), sum(self.series.body.substitute(at)))));
        let added = plainly(prover, |prover| prover.linear(&later, &sums, &|total| total.equals(0), pascal))?;
        let values = Term::add_all(parts.iter().map(|(c, at)| c * self.value.substitute(at)));
        let recurrence = pointwise::prove(prover, &(&n - 1).natural(), &self.value.equals(&values))?;
        let mut deduction = Deduction::default();
        let (total, measure) = (Term::from(self.series.clone()), &n + 1);
        let mut zeros = vec![[Poly::one(), prover.poly(&(&values - &self.value))?]];
        zeros.push([Poly::from(-1), prover.poly(&Term::add_all(sums.iter().map(|(c, x)| c * Term::from(x.clone()))))?]);
        for (c, at) in &parts {
            let smaller = measure.substitute(at);
            let applies = Formula::all([smaller.natural(), smaller.below(&measure), self.given.substitute(at)]);
            lemmas.push(prover.prove(&later.implies(applies), &[])?);
            zeros.push([prover.poly(c)?, prover.poly(&(&total - &self.value).substitute(at))?]);
        }
        let gap = prover.poly(&(total - &self.value))?;
        deduction.combine(prover, &[gap], &zeros);
        let cases = Formula::any((self.start..=0).map(|start| n.equals(start))).or((&n - 1).natural());
        lemmas.push(prover.prove(&n.integer().and(n.at_least(self.start)).implies(cases), &[])?);
        lemmas.iter().chain([&added, &recurrence]).for_each(|lemma| deduction.cite(lemma));
        let instances = parts.map(|(_, at)| at);
        let step = deduction.conclude(prover, induction_step(&self.claim(), &measure, &instances))?;
        prover.descend(&self.claim(), &measure, &instances, &[step])
    }
}
