//! Simpler forms for a number that is written with roots. They are guesses, which the caller proves.

use itertools::Itertools;

use super::atoms::{Radical, is_closed, power, radicals, reduced, root};
use crate::algebra::{Interval, Number, Poly, Rational, simplest_between};
use crate::logic::{Builtin, Term};
use crate::solver::enclosure::unit;
use crate::solver::{Prover, Search};

const PLACES: u32 = 60;
/// A fraction of more bits than this, in an interval of so many places, is there by chance.
const MAX_BITS: u64 = 64;
/// How many products of other roots are tried for one.
const MAX_PRODUCTS: usize = 200;
const MAX_DEPTH: u32 = 3;
const MAX_PRIME: i64 = 100;

/// A root with the simpler form that it has.
pub(super) struct Rewrite {
    pub root: Term,
    pub order: u32,
    pub radicand: Term,
    pub value: Term,
}

#[derive(Default)]
pub(super) struct Simplifier {
    /// Roots of rationals that are no products of those before them.
    kept: Vec<Radical>,
    pub rewrites: Vec<Rewrite>,
}

/// The rational that a number seems to be.
fn rational(prover: &mut Prover, poly: &Poly) -> Option<Rational> {
    let Interval { low, high } = Interval::around(prover, poly, PLACES)?.root(1, PLACES);
    let guess = (&high - &low < unit(PLACES * 3 / 4)).then(|| simplest_between(&(low - unit(PLACES)), &high))?;
    guess.as_rational().filter(|x| x.bits() <= MAX_BITS).cloned()
}

/// The root of a rational, with whole powers taken outside.
fn root_of_rational(order: u32, x: &Rational) -> Term {
    let (mut inside, mut outside) = (x.abs(), Rational::from(x.sign() as i64));
    for p in (2..MAX_PRIME).map(Rational::from).filter(|_| !x.is_zero()) {
        let whole = p.pow(order);
        while (Rational::from(inside.numerator()) / &whole).is_integer() {
            (inside, outside) = (inside / &whole, outside * &p);
        }
        while (Rational::from(inside.denominator()) / &whole).is_integer() {
            (inside, outside) = (inside * &whole, outside / &p);
        }
    }
    Term::from(outside) * root(order, inside.into())
}

/// The number whose power of this order is rational, if `poly` seems to be one.
pub(super) fn as_root(prover: &mut Prover, poly: &Poly, order: u32) -> Option<Poly> {
    let raised = power(prover, poly, order).ok()?;
    let size = root_of_rational(order, &rational(prover, &raised)?.abs());
    let is_negative = Interval::around(prover, poly, PLACES)?.high.sign().is_lt();
    prover.poly(&if is_negative { -size } else { size }).ok()
}

/// A higher root of a + b sqrt(d) may be a sum of two square roots, which are half its sum with its conjugate and half their difference.
fn denest(prover: &mut Prover, radical: &Radical) -> Option<Poly> {
    let radicand = radical.radicand.as_constant()?;
    if radical.order == 2 {
        return square_root(&radicand, MAX_DEPTH).map(Poly::from);
    }
    let conjugate = Number::from(radicand.rational_part() * Rational::from(2)) - &radicand;
    let conjugate = if radical.order.is_multiple_of(2) { conjugate.abs() } else { conjugate };
    let other = prover.poly(&root(radical.order, (&conjugate).into())).ok()?;
    let [sum, difference] = [Poly::from(radical.var) + &other, Poly::from(radical.var) - other];
    let twice = (as_root(prover, &sum, 2)? + as_root(prover, &difference, 2)?).as_constant()?;
    Some(twice / Number::from(2)).filter(|value| value.pow(radical.order) == radicand).map(Poly::from)
}

impl Simplifier {
    /// The value of a term with no variable, with its roots denested and collected where they can be.
    pub fn value(&mut self, prover: &mut Prover, term: &Term) -> Search<Poly> {
        let term = self.term(prover, &prover.inline(term));
        let poly = prover.poly(&term)?;
        reduced(prover, &poly)
    }

    fn term(&mut self, prover: &mut Prover, written: &Term) -> Term {
        let term = written.map_children(&mut |child| self.term(prover, child));
        let Term::Call(Builtin::Sqrt | Builtin::Root, arguments) = &term else { return term };
        let Some((order, value)) = self.root(prover, &term) else { return term };
        let value = prover.term(&value);
        if self.rewrites.iter().all(|known| known.root != *written) {
            let radicand = arguments[arguments.len() - 1].clone();
            self.rewrites.push(Rewrite { root: written.clone(), order, radicand, value: value.clone() });
        }
        value
    }

    fn root(&mut self, prover: &mut Prover, term: &Term) -> Option<(u32, Poly)> {
        let poly = prover.poly(term).ok()?;
        let radical = Radical::outermost(prover, &poly).filter(|_| is_closed(prover, &poly))?;
        let value = match radical.radicand.as_constant().as_ref().and_then(Number::as_rational) {
            Some(x) => self.of_rational(prover, &radical, x),
            None => denest(prover, &radical).or_else(|| as_root(prover, &poly, 2).filter(|x| x.degree() == 0)),
        };
        value.filter(|value| *value != poly).map(|value| (radical.order, value))
    }

    /// A root of a rational by way of earlier ones, or else as a new one in lowest terms.
    fn of_rational(&mut self, prover: &mut Prover, radical: &Radical, x: &Rational) -> Option<Poly> {
        product_of(prover, radical, &self.kept).or_else(|| {
            let value = prover.poly(&root_of_rational(radical.order, x)).ok()?;
            self.kept.extend(Radical::outermost(prover, &value));
            Some(value)
        })
    }
}

/// A root of a number as a multiple of a product of powers of others.
fn product_of(prover: &mut Prover, radical: &Radical, others: &[Radical]) -> Option<Poly> {
    let (order, radicand) = (radical.order, radical.radicand.as_constant()?);
    let alike = others.iter().filter(|other| order.is_multiple_of(other.order));
    let choices = alike.map(|other| (0..other.order).map(move |k| (other, k))).multi_cartesian_product();
    for powers in choices.take(MAX_PRODUCTS) {
        let (mut rest, mut product) = (radicand.clone(), Poly::one());
        for (other, k) in powers {
            rest = rest / other.radicand.constant_term().pow(k * order / other.order);
            product = product * Poly::from(other.var).pow(k);
        }
        let ratio = (rest.sign().is_gt() || order % 2 == 1).then(|| prover.poly(&root(order, (&rest).into())));
        if let Some(ratio) = ratio?.ok()?.as_constant() {
            return Some(product.scale(&ratio));
        }
    }
    None
}

/// The last root in a polynomial by way of those before it, if they are roots of rationals.
pub(super) fn dependence(prover: &mut Prover, poly: &Poly, last: &Radical) -> Option<Poly> {
    let mut independent = Vec::new();
    for radical in radicals(prover, poly).into_iter().filter(|radical| radical.var < last.var) {
        let is_rational = radical.radicand.as_constant().is_some_and(|x| x.as_rational().is_some());
        if is_rational && product_of(prover, &radical, &independent).is_none() {
            independent.push(radical);
        }
    }
    product_of(prover, last, &independent)
}

/// The square root of a + c, where c holds the terms with one root, is that of (a + m)/2 plus or minus that of (a - m)/2,
/// with m^2 = a^2 - c^2.
fn square_root(x: &Number, depth: u32) -> Option<Number> {
    let Some(first) = x.surds().first() else { return Number::sqrt(x.as_rational()?) };
    let depth = depth.checked_sub(1).filter(|_| x.sign().is_gt() && x.bits() < 4 * MAX_BITS)?;
    let shared = x.surds().iter().fold(first.radicand.clone(), |shared, surd| {
        Some(shared.gcd(&surd.radicand)).filter(|common| !common.is_one()).unwrap_or(shared)
    });
    let mut c = Number::zero();
    for surd in x.surds().iter().filter(|surd| (&surd.radicand / &shared).is_integer()) {
        c = c + Number::sqrt(&surd.radicand)? * Number::from(surd.coefficient.clone());
    }
    let (a, two) = (x - &c, Number::from(2));
    let m = square_root(&(a.pow(2) - c.pow(2)), depth)?;
    let (greater, lesser) = (square_root(&((&a + &m) / &two), depth)?, square_root(&((a - m) / two), depth)?);
    Some(if c.sign().is_lt() { greater - lesser } else { greater + lesser })
}
