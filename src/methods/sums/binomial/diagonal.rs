//! Sums along a shallow diagonal of Pascal's triangle, which satisfy a recurrence like Fibonacci's.

use super::closing::{Closed, Route};
use super::summand::Product;
use super::{any_range, choose, with};
use crate::algebra::{Poly, Rational};
use crate::logic::{Builtin, Formula, Series, Term};
use crate::solver::library::diagonal_recurrence;
use crate::solver::series::within;
use crate::solver::shifts::pointwise;
use crate::solver::tidy::times;
use crate::solver::working::{Block, prose};
use crate::solver::{Effort, Prover, Search};

/// `coefficient` times the sum of binomial(n - j, j) y^j, where j is the index plus `shift`.
pub(super) struct Diagonal {
    coefficient: Term,
    n: Poly,
    shift: Poly,
    y: Term,
    /// In the letter n.
    value: Term,
    bounds: [Poly; 2],
}

/// The solution of V(n) = V(n - 1) + y V(n - 2) with V(0) = V(1) = 1, if its roots are real.
fn solution(prover: &mut Prover, y: &Rational) -> Option<Term> {
    let (n, discriminant) = (Term::variable("n"), y * Rational::from(4) + Rational::ONE);
    if y.is_one() {
        return Some(Term::call(Builtin::Fib, [n + 1]));
    }
    if discriminant.is_zero() {
        return Some((&n + 1) / Term::from(2).pow(&n));
    }
    let root = Term::call(Builtin::Sqrt, [discriminant.into()]);
    let mut number = |x: Term| Some(Term::from(&prover.poly(&x).ok()?.as_constant()?));
    let [larger, smaller] = [number((&root + 1) / 2)?, number((Term::from(1) - &root) / 2)?];
    Some((larger.pow(&n + 1) - smaller.pow(&n + 1)) / number(root)?)
}

impl Diagonal {
    pub fn read(prover: &mut Prover, series: &Series, products: &[Product]) -> Option<Self> {
        let ([product @ Product { weight, top, lower, powers }], k) = (products, prover.variable(&series.index)) else {
            return None;
        };
        ((top.slope, lower.slope) == (-1, 1) && !weight.variables().contains(&k)).then_some(())?;
        let y = prover.poly(&Term::mul_all(powers.iter().map(|x| x.base.pow(x.exponent.slope)))).ok()?.as_constant()?;
        let value = solution(prover, y.as_rational().filter(|y| !y.is_zero())?)?;
        let coefficient = times(prover.factored_quotient(weight), product.powers_at(prover, &-&lower.offset));
        let bounds = [prover.poly(&series.low).ok()?, prover.poly(&series.high).ok()?];
        Some(Self {
            coefficient,
            n: &top.offset + &lower.offset,
            shift: lower.offset.clone(),
            y: (&y).into(),
            value,
            bounds,
        })
    }
}

impl Route for Diagonal {
    fn conditions(&self, _: &mut Prover) -> Search<Vec<Poly>> {
        let [first, last] = self.bounds.each_ref().map(|bound| bound + &self.shift);
        Ok(vec![self.n.clone(), -first, &last + &last - &self.n + Poly::one(), &self.n - last])
    }

    fn prove(&self, prover: &mut Prover, scope: &Formula, series: &Series) -> Search<Closed> {
        let sum = Term::from(series.clone());
        let (n, shift) = (prover.term(&self.n), prover.term(&self.shift));
        let general = any_range::diagonal(prover, &self.y, &self.value)?;
        let at = with([("n", n.clone()), ("m", shift.clone()), ("a", series.low.clone()), ("b", series.high.clone())]);
        let (instance, j) = (prover.instance(&general, &at)?, shift + &series.index);
        let term = choose(&n - &j, &j) * self.y.pow(&j);
        let each = pointwise::prove(prover, &within(scope, series, 0), &series.body.equals(&self.coefficient * &term))?;
        let parts =
            [((-1).into(), series.clone()), (self.coefficient.clone(), Series { body: term, ..series.clone() })];
        let value = times(self.coefficient.clone(), self.value.substitute(&at));
        let lemma = prover.with(Effort::OPAQUE, |prover| {
            let added = prover.linear(scope, &parts, &|total| total.equals(0), &[each])?;
            prover.prove(&scope.implies(sum.equals(&value)), &[added, instance])
        })?;

        let value = prover.collect_brackets(&value);
        prover.reserve(&sum);
        let m = prover.unused(&["m", "r", "s", "t"]);
        let (d, m) = (prover.unused(&["D", "E", "G"]), Term::from(&m));
        let [now, last, before] = [m.clone(), &m - 1, &m - 2].map(|index| Term::apply(&d, index));
        let j = Term::from(&series.index);
        let term = choose(&m - &j, &j) * if self.y.is_one() { 1.into() } else { self.y.pow(&j) };
        let working = vec![
            Block::Paragraph(prose![
                "Let ",
                now.equals(Term::sum(term, &series.index, 0, &m)),
                ". Pascal's rule splits each term in two, which gives ",
                diagonal_recurrence().title(),
                ", ",
                now.equals(last + times(self.y.clone(), before)),
                " for ",
                m.at_least(2),
                ". The formula ",
                self.value.replace(&"n".into(), &m),
                " satisfies the same recurrence, and both are 1 at 0 and at 1. So by induction they agree, and"
            ]),
            prover.display(scope, &sum.equals(&value), std::slice::from_ref(&lemma)),
        ];
        Ok(Closed { value, lemma, working })
    }
}
