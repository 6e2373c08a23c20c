//! Seeded properties of the arithmetic that the kernel trusts.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Monomial, Number, Order, Poly, Rational, Var, gcd, product, square_root};

/// Small, or close to where a machine word overflows.
fn integers() -> impl Strategy<Value = BigInt> {
    (-2..=2, prop::sample::select(vec![0, 2, 31, 62, 63, 64, 127]), -2..=2)
        .prop_map(|(scale, shift, offset): (i32, u32, i32)| (BigInt::from(scale) << shift) + offset)
}

/// Of up to 4,000 bits, with long runs of zeros and ones.
fn long_integers() -> impl Strategy<Value = BigInt> {
    vec(prop_oneof![Just(0), Just(u32::MAX), any::<u32>()], 0..125)
        .prop_map(|words| num_bigint::BigUint::new(words).into())
}

fn fractions() -> impl Strategy<Value = BigRational> {
    (integers(), integers().prop_filter("not zero", |d| d.bits() > 0)).prop_map(|(n, d)| BigRational::new(n, d))
}

fn ours(x: &BigRational) -> Rational {
    Rational::new(x.numer() * -6, x.denom() * -6)
}

/// A sum of roots, with its approximate value.
fn numbers() -> impl Strategy<Value = (Number, f64)> {
    vec((-9..9, 1..5, 0..31), 0..4).prop_map(|parts: Vec<(i32, i32, i32)>| {
        parts.into_iter().fold((Number::zero(), 0.0), |(exact, near), (a, b, d)| {
            let root = Number::sqrt(&Rational::new(d.into(), b.into())).unwrap();
            (exact + root * Number::from(i64::from(a)), near + f64::from(a) * (f64::from(d) / f64::from(b)).sqrt())
        })
    })
}

fn approximately(x: &Number) -> f64 {
    let float = |x: &Rational| BigRational::from(x).to_f64().unwrap();
    float(x.rational_part()) + x.surds().iter().map(|s| float(&s.coefficient) * float(&s.radicand).sqrt()).sum::<f64>()
}

/// In two variables, or in one, which takes the dense path.
fn polys() -> impl Strategy<Value = Poly> {
    (vec((0..8u32, 0..3u32, -9..9, 1..4), 0..5), 0..2u32).prop_map(|(terms, second): (Vec<(_, _, i32, i32)>, _)| {
        let monomial = |i, j| Monomial::power(Var(0), i).times(&Monomial::power(Var(1), j * second));
        terms.into_iter().map(|(i, j, n, d)| (monomial(i, j), Rational::new(n.into(), d.into()).into())).collect()
    })
}

fn value(poly: &Poly, point: &[BigRational]) -> BigRational {
    let terms = poly.terms().iter().map(|(monomial, c)| {
        let powers = monomial.powers().iter().map(|&(var, exponent)| point[var.0 as usize].pow(exponent as i32));
        powers.product::<BigRational>() * BigRational::from(c.rational_part())
    });
    terms.sum()
}

#[test]
fn a_long_numeral_is_read_and_written_back() {
    let digits = BigInt::from(7).pow(60_001).to_string();
    assert_eq!(Rational::decimal(&digits, 0).to_string(), digits);
}

#[test]
fn the_floor_of_a_number_very_near_an_integer() {
    let (large, small) = (Number::phi().pow(3000), (Number::one() - Number::phi()).pow(3000));
    assert_eq!(Number::from(large.floor()), large + &small - Number::one());
    assert_eq!([small.floor(), (-small).floor()], [0, -1].map(Rational::from));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_shared_sort_agrees_with_the_standard_stable_one(mut items in vec((0..5u8, any::<u8>()), 0..40)) {
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        items.order_by(|item| item.0);
        prop_assert_eq!(items, expected);
    }

    /// Equality is that of storage, so this tests that each result is in its one form.
    #[test]
    fn rationals_agree_with_num_rational(a in fractions(), b in fractions()) {
        let (x, y) = (ours(&a), ours(&b));
        prop_assert_eq!((&x.numerator(), &x.denominator()), (a.numer(), a.denom()));
        prop_assert_eq!(&x + &y, ours(&(&a + &b)));
        prop_assert_eq!(&x - &y, ours(&(&a - &b)));
        prop_assert_eq!(&x * &y, ours(&(&a * &b)));
        prop_assert_eq!(x.floor(), ours(&a.floor()));
        prop_assert_eq!(x.pow(3), ours(&a.pow(3)));
        prop_assert_eq!(x.cmp(&y), a.cmp(&b));
        if !y.is_zero() {
            prop_assert_eq!(&x / &y, ours(&(&a / &b)));
        }
    }

    #[test]
    fn integers_agree_with_num_bigint_at_the_edge_of_a_word(a in integers(), b in integers(), k in 0..4u32) {
        let (x, y) = (Rational::from(a.clone()), Rational::from(b.clone()));
        prop_assert_eq!([&x + &y, &x * &y, x.pow(k)], [&a + &b, &a * &b, a.pow(k)].map(Rational::from));
        let words = [&a, &b, &a].map(|n| n.to_i64().unwrap_or(i64::MIN));
        prop_assert_eq!(product(&mut words.into_iter()), words.map(BigInt::from).into_iter().product::<BigInt>());
    }

    #[test]
    fn short_cuts_agree_with_num_bigint(a in long_integers(), b in long_integers(), c in long_integers()) {
        prop_assert_eq!(gcd(&(&a * &c), &(-&b * &c)), a.gcd(&b) * &c);
        for n in [&a * &a, &a * (&a + 2), b] {
            prop_assert_eq!(square_root(&n), n.sqrt());
        }
    }

    #[test]
    fn sums_of_roots_agree_with_floating_point((x, a) in numbers(), (y, b) in numbers()) {
        prop_assert!((approximately(&(&x + &y)) - (a + b)).abs() < 1e-6);
        prop_assert!((approximately(&(&x * &y)) - a * b).abs() < 1e-6);
        prop_assert_eq!(x.cmp(&y), if (a - b).abs() < 1e-9 { std::cmp::Ordering::Equal } else { a.total_cmp(&b) });
        prop_assert_eq!(x.floor(), Rational::from((a + 1e-9).floor() as i64));
        if !y.is_zero() {
            prop_assert_eq!(&x / &y * &y, x);
        }
    }

    #[test]
    fn polynomials_agree_with_their_values(p in polys(), q in polys(), x in -5..5, y in -5..5) {
        let point = [x, y].map(|n: i32| BigRational::new(n.into(), 2.into()));
        let (a, b) = (value(&p, &point), value(&q, &point));
        prop_assert_eq!(value(&(&p - &q), &point), &a - &b);
        prop_assert_eq!(value(&(&p * &q), &point), &a * &b);
        prop_assert_eq!(value(&p.pow(2), &point), &a * &a);
        prop_assert_eq!(value(&p.substitute(Var(0), &q), &point), value(&p, &[b, point[1].clone()]));
        prop_assert_eq!((&p + &q) * (&p - &q), &p * &p - &q * &q);
        if q.degree() > 0 {
            prop_assert_eq!((&p * &q + Poly::one()).divide(&q), None);
            prop_assert_eq!((&p * &q).divide(&q), Some(p));
        }
    }
}

#[test]
fn intervals_hold_what_floating_point_gives() {
    let float = |x: &Number| BigRational::from(x.rational_part()).to_f64().unwrap();
    let holds = |bounds: super::Interval, value: f64| {
        let (low, high) = (float(&bounds.low), float(&bounds.high));
        assert!(low <= value && value <= high && high - low <= value.abs() / 1e7, "{value} in {bounds:?}");
    };
    holds(super::Interval::pi(30), std::f64::consts::PI);
    for (top, bottom) in [1, 2, 7, 100, 1025].into_iter().flat_map(|top| [3, 64, 1024].map(|bottom| (top, bottom))) {
        let x = super::Interval::from(Number::from(top) / Number::from(bottom));
        holds(x.ln(30).unwrap(), float(&x.low).ln());
        holds(x.exp(30).unwrap(), float(&x.low).exp());
        holds((-&x).exp(30).unwrap(), (-float(&x.low)).exp());
    }
}
