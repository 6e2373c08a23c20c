//! Random conditions on one real variable, and random roots, against evaluation in floating point.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::testing::{answer, result};
use crate::kernel::Answer;
use crate::logic::{Builtin, Formula, Relation, Term};

fn value(term: &Term, x: f64) -> f64 {
    match term {
        Term::Number(number) => {
            let [top, bottom] = [number.numerator(), number.denominator()].map(|n| n.to_string().parse::<f64>());
            top.unwrap() / bottom.unwrap()
        }
        Term::Variable(_) => x,
        Term::Add(terms) => terms.iter().map(|term| value(term, x)).sum(),
        Term::Mul(terms) => terms.iter().map(|term| value(term, x)).product(),
        Term::Neg(a) => -value(a, x),
        Term::Div(a, b) => value(a, x) / value(b, x),
        Term::Pow(a, b) => value(a, x).powf(value(b, x)),
        Term::Call(Builtin::Sqrt, a) => value(&a[0], x).sqrt(),
        Term::Call(Builtin::Root, a) => value(&a[1], x).abs().powf(value(&a[0], x).recip()).copysign(value(&a[1], x)),
        _ => panic!("{term} is no part of an answer"),
    }
}

fn holds(formula: &Formula, x: f64) -> bool {
    match formula {
        Formula::Truth(truth) => *truth,
        Formula::Compare(a, relation, b) => relation.holds(value(a, x).total_cmp(&value(b, x))),
        Formula::And(parts) => parts.iter().all(|part| holds(part, x)),
        Formula::Or(parts) => parts.iter().any(|part| holds(part, x)),
        _ => panic!("{formula} is no part of an answer"),
    }
}

/// The solutions of `term relation 0` are those that `function` has, at points that are no roots.
fn check(term: &str, relation: Relation, function: impl Fn(f64) -> f64) {
    let source = format!("find x: {term} {} 0 for real x", relation.symbol());
    let condition = match answer(&source) {
        Answer::Where(condition) => condition,
        _ => Formula::Truth(false),
    };
    for x in (-200..200).map(|k| f64::from(k) / 16.0 + 0.0123).filter(|&x| function(x) != 0.0) {
        let expected = function(x).partial_cmp(&0.0).is_some_and(|sign| relation.holds(sign));
        assert_eq!(holds(&condition, x), expected, "{source} at {x}");
    }
}

fn order() -> impl Strategy<Value = Relation> {
    prop::sample::select(&[Relation::Lt, Relation::Le, Relation::Gt, Relation::Ge][..])
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn rational_inequalities_are_solved(k in prop::array::uniform4(-5..6i32), relation in order()) {
        let [a, b, c, d] = k.map(f64::from);
        check(&format!("(x^2 + ({a})*x + ({b}))*(x - ({c}))/(x^2 - ({d}))"), relation, |x| (x * x + a * x + b) * (x - c) / (x * x - d));
    }

    #[test]
    fn roots_and_absolute_values_are_solved(k in prop::array::uniform4(-4..5i32), relation in order()) {
        let [a, b, c, d] = k.map(f64::from);
        check(&format!("sqrt(({a})*x + ({b})) - abs(x - ({c})) + ({d})"), relation, |x| (a * x + b).sqrt() - (x - c).abs() + d);
    }

    #[test]
    fn a_quartic_is_bounded_by_its_least_value(a in -5..6i32, b in -5..6i32) {
        let values = (-4000..4000).map(|k| f64::from(k) / 1000.0).map(|x| x.powi(4) + f64::from(a) * x * x + f64::from(b) * x);
        let least = (values.fold(f64::MAX, f64::min) * 100.0).round();
        let claim = |bound: f64| answer(&format!("prove x^4 + ({a})*x^2 + ({b})*x > ({bound})/100 for real x"));
        prop_assert!(matches!(claim(least - 1.0), Answer::Holds));
        prop_assert!(claim(least + 1.0).point().is_some());
    }

    #[test]
    fn nested_roots_are_compared(a in 2..30i32, b in 2..30i32, c in -20..20i32) {
        let sum = (f64::from(a) + f64::from(b).cbrt()).sqrt() + (f64::from(c) + 2f64.sqrt()).cbrt();
        let near = (sum * 1e6).round();
        let claim = |bound: f64| answer(&format!("prove sqrt({a} + root(3, {b})) + root(3, {c} + sqrt(2)) > ({bound})/10^6"));
        prop_assert!(matches!(claim(near - 1.0), Answer::Holds));
        prop_assert!(claim(near + 1.0).point().is_some());
    }

    #[test]
    fn the_root_of_a_power_is_denested(a in 1..9i32, b in 1..5i32, d in prop::sample::select(&[2, 3, 5, 43][..]), n in 2..6u32) {
        let found = result(&format!("compute root({n}, ({a} + {b}sqrt({d}))^{n})"));
        prop_assert_eq!(found, result(&format!("compute {a} + {b}sqrt({d})")));
    }
}
