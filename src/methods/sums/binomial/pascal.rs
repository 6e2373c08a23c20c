//! Sums that Pascal's rule telescopes: hockey sticks, and alternating sums along part of a row.

use super::choose;
use super::closing::{Closed, Route};
use super::summand::Product;
use crate::algebra::{Poly, Quotient, Var};
use crate::kernel::Axiom;
use crate::logic::{Formula, Series, Term};
use crate::methods::sums::hypergeometric::shift;
use crate::solver::series::within;
use crate::solver::shifts::pointwise;
use crate::solver::tidy::times;
use crate::solver::working::{Block, link, prose};
use crate::solver::{Effort, Lemma, Prover, Search};

const MAX_DEGREE: u32 = 8;

/// The terms of T, where the term of the sum is T(k) - T(k - 1).
pub(super) struct Differences<'a> {
    parts: Vec<Part<'a>>,
    k: Var,
    length: Poly,
}

/// The product with another weight, and with the arguments of its binomial raised.
struct Part<'a> {
    product: &'a Product,
    weight: Quotient,
    raised: [i64; 2],
}

/// By Pascal's rule, the product without its weight is the difference of this sign times the product so raised.
fn step(product: &Product) -> Option<(i64, [i64; 2])> {
    let mut alternates = false;
    for power in &product.powers {
        (power.base == Term::from(-1)).then_some(())?;
        alternates ^= power.exponent.slope % 2 != 0;
    }
    Some(match (product.top.slope, product.lower.slope, alternates) {
        (1, 0, false) => (1, [1, 1]),
        (1, 1, false) => (1, [1, 0]),
        (-1, 0, false) => (-1, [0, 1]),
        (-1, -1, false) => (-1, [0, -1]),
        (0, 1, true) => (1, [-1, 0]),
        (0, -1, true) => (1, [-1, -1]),
        _ => return None,
    })
}

impl<'a> Differences<'a> {
    /// A polynomial weight is summed by parts.
    pub fn read(prover: &mut Prover, series: &Series, products: &'a [Product]) -> Option<Self> {
        let (k, mut parts) = (prover.variable(&series.index), Vec::new());
        for product in products {
            let ((sign, by), Quotient { numerator, denominator }) = (step(product)?, &product.weight);
            (denominator.degree_in(k) == 0 && numerator.degree_in(k) <= MAX_DEGREE).then_some(())?;
            let (mut weight, mut raised) = (numerator.clone(), [0, 0]);
            while !weight.is_zero() {
                (weight, raised) = (weight * Poly::from(sign), [raised[0] + by[0], raised[1] + by[1]]);
                let next = shift(&weight, k, 1);
                weight = weight - &next;
                parts.push(Part { product, weight: Quotient::new(next, denominator.clone())?, raised });
            }
        }
        Some(Self { parts, k, length: prover.poly(&(&series.high - &series.low + 1)).ok()? })
    }

    /// T at `index`, with each binomial as `written` gives it.
    fn at(
        &self,
        prover: &mut Prover,
        index: &Term,
        mut written: impl FnMut(&mut Prover, Term) -> Search<Term>,
    ) -> Search<Term> {
        let (index, mut terms) = (prover.poly(index)?, Vec::new());
        for Part { product, weight, raised: [i, j] } in &self.parts {
            let weight = Quotient { numerator: weight.numerator.substitute(self.k, &index), ..weight.clone() };
            let [top, lower] =
                [(&product.top, i), (&product.lower, j)].map(|(x, by)| prover.term(&(x.at(&index) + Poly::from(*by))));
            let binomial = written(prover, choose(top, lower))?;
            if !binomial.is_zero() && !weight.is_zero() {
                terms.push(times(prover.factored_quotient(&weight), product.powers_at(prover, &index) * binomial));
            }
        }
        Ok(Term::add_all(terms))
    }
}

/// 0 or 1 for a binomial at the edge of the triangle or outside it.
fn at_the_edge(prover: &mut Prover, scope: &Formula, binomial: Term, lemmas: &mut Vec<Lemma>) -> Search<Term> {
    let Term::Call(_, arguments) = &binomial else { return Ok(binomial) };
    let (top, lower) = (&arguments[0], &arguments[1]);
    if let Some(value) = prover.poly(&binomial)?.as_constant() {
        return Ok((&value).into());
    }
    for (value, place) in [(0, lower.below(0)), (0, top.at_least(0).and(lower.above(top))), (1, lower.equals(top))] {
        if prover.briefly(&scope.implies(place), &[])?.is_some()
            && let Some(lemma) = prover.briefly(&scope.implies(binomial.equals(value)), &[])?
        {
            lemmas.push(lemma);
            return Ok(value.into());
        }
    }
    Ok(binomial)
}

impl Route for Differences<'_> {
    fn conditions(&self, _: &mut Prover) -> Search<Vec<Poly>> {
        Ok(vec![self.length.clone()])
    }

    fn prove(&self, prover: &mut Prover, scope: &Formula, series: &Series) -> Search<Closed> {
        let (k, sum) = (Term::from(&series.index), Term::from(series.clone()));
        let (function, earlier) = (self.at(prover, &k, |_, x| Ok(x))?, self.at(prover, &(&k - 1), |_, x| Ok(x))?);
        let step = series.body.equals(&function - earlier);
        let steps = [
            pointwise::prove(prover, &within(scope, series, 0), &step)?,
            prover.axiom(Axiom::Unfold(series.over(&series.low, &k)))?,
        ];
        let (before, mut lemmas) = (prover.poly(&(&series.low - 1))?, Vec::new());
        let before = prover.term(&before);
        let mut end = |index| self.at(prover, index, |prover, x| at_the_edge(prover, scope, x, &mut lemmas));
        let value = end(&series.high)? - end(&before)?;
        let lemma = prover.with(Effort::OPAQUE, |prover| {
            lemmas.push(prover.telescope(scope, series, &function, &steps)?);
            prover.prove(&scope.implies(sum.equals(&value)), &lemmas)
        })?;
        lemmas.push(lemma.clone());
        let working = prover.working(|prover| {
            let call = prover.define_function(&prover.unused(&["T", "U", "V", "W"]), &series.index, function.clone());
            let at = |index: &Term| call.replace(&series.index, index);
            let step =
                prover.line(&within(scope, series, 0), &series.body.equals(&call - at(&(&k - 1))), &steps[..1])?;
            let links = vec![link(at(&series.high) - at(&before)), link(value.clone())];
            Ok(vec![
                Block::Paragraph(prose![
                    "With ",
                    call.equals(function),
                    ", Pascal's rule gives ",
                    step,
                    ". So the sum telescopes."
                ]),
                prover.calculation(scope, sum, links, &lemmas),
            ])
        });
        Ok(Closed { value, lemma, working })
    }
}
