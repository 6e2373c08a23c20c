//! The library's theorems, carried over to a sum whose index is moved by m and whose range a..b has terms that are 0.
//! Such a sum telescopes, since its term is what a running total of the theorem's sum gains.

use super::{choose, with};
use crate::kernel::Axiom;
use crate::logic::{Fold, Formula, Series, Term};
use crate::solver::induction::Scheme;
use crate::solver::library::{binomial_theorem, diagonal_recurrence};
use crate::solver::shifts::pointwise;
use crate::solver::{Effort, Lemma, Prover, Search};

fn letters<const N: usize>(names: [&str; N]) -> [Term; N] {
    names.map(Term::variable)
}

fn sum(body: Term, low: impl Into<Term>, high: &Term) -> Series {
    Series { fold: Fold::Sum, body, index: "k".into(), low: low.into(), high: high.clone() }
}

/// With j = `stride` (k + m) + `parity`, the sum of binomial(n, j) x^(n - j) y^j.
/// For a stride of 2, the rows of y and of -y are added or subtracted, so that every second term cancels.
pub(super) fn row(prover: &mut Prover, stride: i64, parity: i64) -> Search<Lemma> {
    let name = ["a whole row", "the even half of a row", "the odd half of a row"][(stride + parity - 1) as usize];
    prover.with(Effort::OPAQUE, |prover| {
        prover.once(name, |prover| {
            let [n, m, a, b, k, x, y] = letters(["n", "m", "a", "b", "k", "x", "y"]);
            let row = |y: &Term| sum(choose(&n, &k) * x.pow(&n - &k) * y.pow(&k), 0, &n);
            let (bases, place) = (&[y.clone(), -y.clone()][..stride as usize], |k: &Term| (k + &m) * stride + parity);
            let mean = |of: &dyn Fn(&Term) -> Term| {
                Term::add_all(bases.iter().zip([1, 1 - 2 * parity]).map(|(y, sign)| of(y) * sign)) / stride
            };
            let total = |t: &Term| mean(&|y| running_total(&row(y), t));
            let each_row = |prover: &mut Prover, lemma: &Lemma, t: Term| -> Search<Vec<Lemma>> {
                bases.iter().map(|y| prover.instance(lemma, &with([("t", t.clone()), ("y", y.clone())]))).collect()
            };
            let whole = Formula::all([n.natural(), m.integer(), a.integer(), b.integer()]);
            let given = Formula::all([whole, (&a + &m).at_most(0), place(&b).above(&n - stride)]);
            let [gain, at_ends] = running_laws(prover, &n.natural(), &row(&y), &n, &[])?;

            let (series, mut gains) = (sum(row(&y).at(place(&k)), &a, &b), Vec::new());
            for past in 0..stride {
                let (j, scope) = (place(&k) + past, given.and(k.integer()));
                let mut lemmas = each_row(prover, &gain, j.clone())?;
                if stride == 2 {
                    let (sign, power) = (Term::from(if past == parity { 1 } else { -1 }), Term::from(-1).pow(&j));
                    let by_parity = prover.fact("power-of-minus-one", [("n", j.clone())])?;
                    let facts = [
                        prover.prove(&scope.implies(power.equals(&sign)), &[by_parity])?,
                        prover.fact("power-of-product", [("x", (-1).into()), ("y", y.clone()), ("n", j.clone())])?,
                        prover.fact("binomial", [("x", n.clone()), ("k", j.clone())])?,
                    ];
                    let mirrored = row(&bases[1]).at(&j).equals(sign * row(&y).at(&j));
                    lemmas.push(prover.prove(&scope.implies(mirrored), &facts)?);
                }
                let gained =
                    (total(&j) - total(&(&j - 1))).equals(if past == 0 { series.body.clone() } else { 0.into() });
                gains.push(prover.prove(&scope.implies(gained), &lemmas)?);
            }
            let mut ends = each_row(prover, &at_ends, place(&a) - stride)?;
            ends.extend(each_row(prover, &at_ends, place(&b) + (stride - 1))?);
            for cancelled in &gains[1..] {
                ends.push(prover.at(cancelled, &series.index, &a - 1)?);
            }
            for y in bases {
                ends.push(prover.cite(binomial_theorem(), &with([("y", y.clone())]))?);
            }
            ends.push(telescope(prover, &given, &series, &total(&(place(&k) + (stride - 1))), gains)?);
            prover.prove(&given.implies(Term::from(series).equals(mean(&|y| (&x + y).pow(&n)))), &ends)
        })
    })
}

/// With j = k + m, the sum of binomial(n - j, j) y^j is `value`, a term in n which must be 1 at 0 and at 1, and must
/// satisfy V(n) = V(n - 1) + y V(n - 2). The range stops by j = n, beyond which the binomial is not 0.
pub(super) fn diagonal(prover: &mut Prover, y: &Term, value: &Term) -> Search<Lemma> {
    let ([n, m, a, b, h, k, t], name) = (letters(["n", "m", "a", "b", "h", "k", "t"]), "n".into());
    let up_to = |last: &Term| sum(choose(&n - &k, &k) * y.pow(&k), 0, last);
    let scheme =
        Scheme::upwards(&Formula::Truth(true), &name, 0.into(), Term::from(up_to(&n)).equals(value)).of_order(2, 0);
    let recurrence = value.replace(&name, &n + 2).equals(value.replace(&name, &n + 1) + y * value);
    let recurrences = [
        pointwise::prove(prover, &n.natural(), &recurrence)?,
        prover.cite(diagonal_recurrence(), &with([("y", y.clone())]))?,
    ];
    let mut bases = Vec::new();
    for first in [0, 1] {
        bases.push((first.into(), prover.prove(&scheme.claim.replace(&name, first), &[])?));
    }
    prover.with(Effort::OPAQUE, |prover| {
        let step = prover.prove(&scheme.given().implies(scheme.wanted()), &recurrences)?;
        let step = prover.at(&step, &name, &n - 2)?;
        let closed = scheme.close(prover, &bases, step)?;

        // Every range that has the terms up to h gives one sum, if those after h are 0.
        let past_half = Formula::all([n.natural(), h.natural(), (&h * 2).at_least(&n - 1)]);
        let laws = running_laws(prover, &past_half.and(t.at_most(&n)), &up_to(&h), &(&n - &t), &[])?;
        let whole = Formula::all([past_half, m.integer(), a.integer(), b.integer()]);
        let given = Formula::all([whole, (&a + &m).at_most(0), h.at_most(&b + &m), (&b + &m).at_most(&n)]);
        let series = sum(up_to(&n).at(&k + &m), &a, &b);
        let ends = moved(prover, &given, &series, &up_to(&h), laws)?;
        let same = prover.prove(&given.implies(Term::from(series.clone()).equals(up_to(&h))), &ends)?;
        let last = with([("h", &b + &m)]);
        let full = with([("h", &b + &m), ("a", 0.into()), ("b", n.clone()), ("m", 0.into())]);
        let lemmas = [closed, prover.instance(&same, &last)?, prover.instance(&same, &full)?];
        prover.prove(&given.substitute(&last).implies(Term::from(series).equals(value)), &lemmas)
    })
}

/// With j = k + m, the sum of y^j binomial(n, j) binomial(x, r - j) is that over 0..n, if the range reaches n or r.
pub(super) fn convolution(prover: &mut Prover) -> Search<Lemma> {
    prover.with(Effort::OPAQUE, |prover| {
        prover.once("a convolution", |prover| {
            let [n, m, a, b, h, k, r, x, y] = letters(["n", "m", "a", "b", "h", "k", "r", "x", "y"]);
            let up_to = |last: &Term| sum(y.pow(&k) * choose(&n, &k) * choose(&x, &r - &k), 0, last);
            let reaches = |h: &Term| h.at_least(&n).or(h.at_least(&r));
            let whole = Formula::all([n.natural(), r.integer(), m.integer(), a.integer(), b.integer()]);
            let past = Formula::all([n.natural(), r.integer(), h.integer(), reaches(&h)]);
            let at = [("x", x.clone()), ("k", &r - Term::variable("t"))];
            let known = [prover.fact("binomial", at)?, prover.axiom(Axiom::Unfold(up_to(&h).into()))?];
            let laws = running_laws(prover, &past, &up_to(&h), &n, &known)?;
            let given = Formula::all([past, whole.clone(), (&a + &m).at_most(0), h.at_most(&b + &m)]);
            let series = sum(up_to(&n).at(&k + &m), &a, &b);
            let mut ends = moved(prover, &given, &series, &up_to(&h), laws)?;
            ends.extend([prover.axiom(Axiom::Unfold(series.clone().into()))?, known[1].clone()]);
            let same = prover.prove(&given.implies(Term::from(series.clone()).equals(up_to(&h))), &ends)?;
            let full = with([("h", r.clone()), ("a", 0.into()), ("b", n.clone()), ("m", 0.into())]);
            let lemmas = [with([("h", n.clone())]), with([("h", r.clone())]), full];
            let lemmas = lemmas.iter().map(|at| prover.instance(&same, at)).collect::<Search<Vec<_>>>()?;
            let given = Formula::all([whole, (&a + &m).at_most(0), reaches(&(&b + &m))]);
            prover.prove(&given.implies(Term::from(series).equals(up_to(&n))), &lemmas)
        })
    })
}

/// That `series`, whose term at k is that of `whole` at k + m, is the difference of two running totals, and what they are.
fn moved(
    prover: &mut Prover,
    given: &Formula,
    series: &Series,
    whole: &Series,
    [gain, at_ends]: [Lemma; 2],
) -> Search<Vec<Lemma>> {
    let ([k, m], t) = (letters(["k", "m"]), "t".into());
    let gains = vec![prover.at(&gain, &t, &k + &m)?];
    Ok(vec![
        telescope(prover, given, series, &running_total(whole, &(&k + &m)), gains)?,
        prover.at(&at_ends, &t, &series.low + &m - 1)?,
        prover.at(&at_ends, &t, &series.high + &m)?,
    ])
}

/// The terms of `whole` up to t.
fn running_total(whole: &Series, t: &Term) -> Term {
    Term::conditional(t.below(&whole.high), whole.over(0, t), whole.clone().into())
}

/// What the running total gains at t, and what it is beyond each end, where the term has the factor binomial(top, t).
fn running_laws(
    prover: &mut Prover,
    given: &Formula,
    whole: &Series,
    top: &Term,
    known: &[Lemma],
) -> Search<[Lemma; 2]> {
    let (t, sum) = (Term::variable("t"), Term::from(whole.clone()));
    let (given, total) = (given.and(t.integer()), running_total(whole, &t));
    let at = [("x", top.clone()), ("k", t.clone())];
    let facts = [&[prover.fact("binomial", at.clone())?, prover.fact("binomial-of-integer", at)?], known].concat();
    let outside = given.and(t.below(0).or(t.above(&whole.high)));
    let lemmas = [
        prover.prove(&outside.implies(whole.at(&t).equals(0)), &facts)?,
        prover.axiom(Axiom::Unfold(whole.over(0, &t)))?,
        prover.axiom(Axiom::Unfold(whole.over(0, &t - 1)))?,
        prover.rewrite(&t, &whole.high, |t| whole.over(0, t).equals(&sum))?,
    ];
    let lemmas = [&lemmas, known].concat();
    let gain = (&total - running_total(whole, &(&t - 1))).equals(whole.at(&t));
    let at_ends = t.below(0).implies(total.equals(0)).and(t.at_least(&whole.high).implies(total.equals(&sum)));
    Ok([prover.prove(&given.implies(gain), &lemmas)?, prover.prove(&given.implies(at_ends), &lemmas)?])
}

/// The lemmas show that the term of the series is what `total` gains at its index.
fn telescope(
    prover: &mut Prover,
    given: &Formula,
    series: &Series,
    total: &Term,
    mut gains: Vec<Lemma>,
) -> Search<Lemma> {
    gains.push(prover.axiom(Axiom::Unfold(series.over(&series.low, &series.index)))?);
    prover.telescope(given, series, total, &gains)
}
