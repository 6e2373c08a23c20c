//! Sums of a product of two binomials with fixed tops. Each is a coefficient of the product of two rows' polynomials.

use itertools::Itertools;

use super::closing::{Closed, Route};
use super::row::falling_powers;
use super::summand::{Factors, Line, power};
use super::{any_range, choose, with};
use crate::algebra::{Number, Poly, Quotient};
use crate::logic::{Formula, Series, Term};
use crate::methods::sums::non_negative;
use crate::solver::library::{alternating_convolution, vandermonde};
use crate::solver::series::within;
use crate::solver::shifts::pointwise;
use crate::solver::tidy::{minus_last, plain, times};
use crate::solver::working::{Block, Derivation, Prose, bracketed, prose};
use crate::solver::{Effort, Lemma, Prover, Search};

/// `coefficient` times the sum of binomial(n, j) binomial(x, r - j).
struct Instance {
    coefficient: Term,
    n: Poly,
    j: Line,
    r: Poly,
}

pub(super) struct Convolution {
    instances: Vec<Instance>,
    x: Poly,
    /// Whether each term has the sign (-1)^j. Then x is n.
    alternates: bool,
    is_weighted: bool,
    /// Whether the range moves with n, so that the sum can be written out where n is small.
    is_tied: bool,
    /// Each binomial that is replaced by its mirror image in its row, and that image.
    mirrored: Vec<[Term; 2]>,
    k: Poly,
}

impl Convolution {
    /// Either binomial may be the one with the top n, and one of them is mirrored if their lower indices move together.
    pub fn read(prover: &mut Prover, given: &Formula, series: &Series, parts: &[Factors]) -> Option<Self> {
        let [factors] = parts else { return None };
        let [a, b] = &factors.binomials[..] else { return None };
        [a, b].iter().all(|(top, lower)| top.slope == 0 && lower.slope.abs() == 1).then_some(())?;
        let mirrors: &[_] = if a.1.slope == b.1.slope { &[[false, true], [true, false]] } else { &[[false, false]] };
        let mut readings = mirrors.iter().cartesian_product([[a, b], [b, a]]);
        readings.find_map(|(mirrors, pair)| Self::reading(prover, given, series, factors, pair, *mirrors))
    }

    fn reading(
        prover: &mut Prover,
        given: &Formula,
        series: &Series,
        Factors { weight, powers, .. }: &Factors,
        pair: [&(Line, Line); 2],
        mirrors: [bool; 2],
    ) -> Option<Self> {
        let index = prover.variable(&series.index);
        let (k, [n, x]) = (Poly::from(index), pair.map(|(top, _)| &top.offset));
        let [j, other] = [0, 1].map(|i| if mirrors[i] { pair[i].0.less(&pair[i].1) } else { pair[i].1.clone() });
        let r = &j.offset + &other.offset;
        powers.iter().all(|power| power.base == Term::from(-1)).then_some(())?;
        let alternates = powers.iter().map(|power| power.exponent.slope).sum::<i64>() % 2 != 0;
        let is_weighted = weight.variables().contains(&index);
        (!alternates || (n == x && !is_weighted && halved(&r).is_some())).then_some(())?;
        let (poles, coefficients) = falling_powers(weight, &j, index)?;

        // The range must have every term that is not 0.
        let mut ends = [j.at(&prover.poly(&series.low).ok()?), j.at(&prover.poly(&series.high).ok()?)];
        ends.rotate_left(usize::from(j.slope < 0));
        let unused = coefficients.iter().take_while(|coefficient| coefficient.is_zero()).count() as i64;
        let [first, last, top, total] = [&ends[0], &ends[1], n, &r].map(|poly| prover.term(poly));
        let mut needs = vec![top.natural(), total.integer(), first.integer(), first.at_most(unused - poles)];
        needs.push(last.at_least(top).or(last.at_least(total)));
        needs.extend(mirrors[1].then(|| prover.term(x).natural()));
        prover.briefly(&given.implies(Formula::all(needs)), &[]).ok()??;

        // What is left of the signs at j = 0.
        let start = &j.offset * Poly::from(-j.slope);
        let sign = Term::mul_all(powers.iter().map(|x| power(prover, &x.base, &x.exponent.at(&start))));
        let mut instances = Vec::new();
        for (s, coefficient) in (-poles..).zip(coefficients).filter(|(_, coefficient)| !coefficient.is_zero()) {
            let product = |range: std::ops::Range<i64>| range.fold(Poly::one(), |all, i| all * (n - Poly::from(i)));
            let coefficient = coefficient * Quotient::new(product(0..s), product(s..0))?;
            let (coefficient, s) = (prover.factored_quotient(&coefficient) * &sign, Poly::from(s));
            instances.push(Instance { coefficient, n: n - &s, j: Line { offset: &j.offset - &s, ..j }, r: &r - s });
        }
        let images = |(top, lower): &(Line, Line)| {
            [lower.at(&k), top.less(lower).at(&k)]
                .map(|lower| choose(prover.term(&top.offset), minus_last(prover.term(&lower))))
        };
        let mirrored = (0..2).filter(|&i| mirrors[i]).map(|i| images(pair[i])).collect();
        let is_tied = prover.term(n).free_variables().iter().any(|name| series.high.mentions(name));
        Some(Self { instances, x: x.clone(), alternates, is_weighted, is_tied, mirrored, k })
    }

    /// The instance as a sum over the range of `series`, without its coefficient.
    fn series(&self, prover: &Prover, instance: &Instance, series: &Series) -> Series {
        let j = instance.j.at(&self.k);
        let [n, x, rest, j] = [&instance.n, &self.x, &(&instance.r - &j), &j].map(|poly| minus_last(prover.term(poly)));
        let sign = if self.alternates { Term::from(-1).pow(&j) } else { 1.into() };
        Series { body: sign * choose(n, j) * choose(x, rest), ..series.clone() }
    }

    fn close(&self, prover: &mut Prover, scope: &Formula, instance: &Instance, own: &Series) -> Search<(Term, Lemma)> {
        let Instance { n, j, r, .. } = instance;
        let (mut lemmas, mut shift) = (Vec::new(), j.offset.clone());
        if j.slope < 0 {
            lemmas.push(prover.reverse(scope, own)?);
            shift = j.at(&prover.poly(&(&own.low + &own.high))?);
        }
        let [top, n, x, total, m] = [&(n + &self.x), n, &self.x, r, &shift].map(|poly| prover.term(poly));
        let (a, b, y) = (own.low.clone(), own.high.clone(), Term::from(if self.alternates { -1 } else { 1 }));
        let at = with([("n", n.clone()), ("x", x), ("r", total.clone()), ("m", m), ("a", a), ("b", b), ("y", y)]);
        let general = any_range::convolution(prover)?;
        lemmas.push(prover.instance(&general, &at)?);
        let value = match halved(r).filter(|_| self.alternates) {
            None => {
                lemmas.push(prover.cite(vandermonde(), &at)?);
                choose(top, total)
            }
            Some((half, is_odd)) => {
                let at = with([("n", n.clone()), ("r", prover.term(&half))]);
                lemmas.push(prover.cite(alternating_convolution(is_odd), &at)?);
                if is_odd { 0.into() } else { power(prover, &(-1).into(), &half) * choose(n, prover.term(&half)) }
            }
        };
        let claim = scope.implies(Term::from(own.clone()).equals(&value));
        Ok((value, prover.with(Effort::OPAQUE, |prover| prover.prove(&claim, &lemmas))?))
    }

    fn reason(&self, prover: &mut Prover, instance: &Instance) -> Prose {
        let t = Term::from(&prover.unused(&["t", "z", "u", "w"]));
        let [n, x, both, r] = [&instance.n, &self.x, &(&instance.n + &self.x), &instance.r].map(|x| prover.term(x));
        let row = |t: Term, n: &Term| bracketed([1.into(), t]).pow(n);
        let product = match self.alternates {
            true => (row(-t.clone(), &n) * row(t.clone(), &n)).equals(row(-t.pow(2), &n)),
            false => Term::Mul([row(t.clone(), &n), row(t.clone(), &x)].into()).equals(row(t.clone(), &both)),
        };
        let coefficients = prose!["the coefficients of ", t.pow(r), " in ", product];
        match self.alternates {
            true => prose!["Expand by the binomial theorem, and compare ", coefficients, ":"],
            false => prose!["By ", vandermonde().title(), ", which compares ", coefficients, ","],
        }
    }

    /// Vandermonde's identity in letters may not cite itself, so the library's proof is written out.
    fn theorem_itself(&self, prover: &mut Prover, series: &Series) -> Option<Derivation> {
        let [Instance { coefficient, n, j, r }] = &self.instances[..] else { return None };
        let letters = [n, &self.x, r].map(|poly| prover.term(poly));
        let is_general = letters.iter().all(|x| matches!(x, Term::Variable(_))) && letters.iter().all_unique();
        let is_plain = coefficient.is_one() && self.mirrored.is_empty() && j.offset.is_zero();
        (is_general && is_plain && !self.alternates).then_some(())?;
        let [n, x, r] = letters;
        let ending = prose!["Terms with ", Term::from(&series.index).above(&n), " or "];
        let ending = prose![ending, Term::from(&series.index).above(&r), " are 0, so the sum may stop at either:"];
        let at = with([("n", n), ("x", x), ("r", r)]);
        let mut working = prover.working(|prover| vandermonde().working(prover, &at));
        working.push(Block::Paragraph(if series.high == at["n"] { prose!["So by induction,"] } else { ending }));
        Some(working)
    }
}

/// The half of an integer, rounded down, and whether it is odd, if its form tells.
fn halved(r: &Poly) -> Option<(Poly, bool)> {
    let parity = r.constant_term().to_i64()?.rem_euclid(2);
    let half = (r - Poly::from(parity)).scale(&Number::from(2).inverse());
    half.terms().iter().all(|(_, c)| c.is_integer()).then_some((half, parity == 1))
}

impl Route for Convolution {
    fn conditions(&self, _: &mut Prover) -> Search<Vec<Poly>> {
        Ok(self.instances.iter().filter(|_| self.is_tied).map(|instance| instance.n.clone()).collect())
    }

    fn prove(&self, prover: &mut Prover, scope: &Formula, series: &Series) -> Search<Closed> {
        let (sum, inside) = (Term::from(series.clone()), within(scope, series, 0));
        let own = |instance: &Instance| (instance.coefficient.clone(), self.series(prover, instance, series));
        let mut parts = self.instances.iter().map(own).collect_vec();
        let terms = Term::add_all(parts.iter().map(|(c, own)| times(c.clone(), own.body.clone())));
        let is_plain = prover.poly(&series.body)? == prover.poly(&terms)?;
        let each = pointwise::prove(prover, &inside, &series.body.equals(&terms))?;
        let (mut lemmas, mut working, mut values) = (Vec::new(), Derivation::new(), Vec::new());
        if !is_plain {
            let mut idea = prose![];
            for [binomial, image] in &self.mirrored {
                idea = prose![idea, "By symmetry, ", binomial, " may be written as ", image, ". "];
            }
            let absorbing = if self.is_weighted { "Absorb the weight into a binomial. " } else { "" };
            working.push(Block::Paragraph(prose![idea, absorbing, "Each term of the sum is"]));
            working.push(prover.display(&inside, &series.body.equals(terms), std::slice::from_ref(&each)));
        }
        for (instance, (coefficient, own)) in self.instances.iter().zip(&parts) {
            let (is_row, total) = (non_negative(prover, &instance.n), Term::from(own.clone()));
            let may_vanish = prover.briefly(&scope.implies(is_row.clone()), &[])?.is_none();
            let row = if may_vanish { scope.and(is_row.clone()) } else { scope.clone() };
            let (value, lemma) = self.close(prover, &row, instance, own)?;
            if may_vanish {
                lemmas.push(prover.prove(&scope.and(!is_row.clone()).implies(coefficient.equals(0)), &[])?);
                lemmas.push(prover.law([coefficient, &total, &value], |[c, a, b]| {
                    c.equals(0).or(a.equals(&b)).implies((&c * a).equals(c * b))
                })?);
                working.push(Block::Paragraph(prose![
                    "The factor ",
                    coefficient,
                    " is 0 unless ",
                    is_row,
                    ", so assume that."
                ]));
            }
            match self.theorem_itself(prover, series) {
                Some(proof) => working.extend(proof),
                None => working.push(Block::Paragraph(self.reason(prover, instance))),
            }
            working.push(prover.display(&row, &total.equals(&value), std::slice::from_ref(&lemma)));
            lemmas.push(lemma);
            values.push(times(coefficient.clone(), value));
        }
        let is_whole = matches!(&parts[..], [(coefficient, _)] if coefficient.is_one());
        parts.insert(0, ((-1).into(), series.clone()));
        let value = plain(&Term::add_all(values));
        let lemma = prover.with(Effort::OPAQUE, |prover| {
            lemmas.push(prover.linear(scope, &parts, &|total| total.equals(0), &[each])?);
            prover.prove(&scope.implies(sum.equals(&value)), &lemmas)
        })?;
        if !is_whole {
            let total = prover.display(scope, &sum.equals(&value), std::slice::from_ref(&lemma));
            working.extend([Block::Paragraph(prose!["So"]), total]);
        }
        Ok(Closed { value, lemma, working })
    }
}
