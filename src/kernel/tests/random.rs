//! The normaliser, unfolding and definedness against the evaluator, on random terms.

use proptest::prelude::*;
use proptest::strategy::Strategy;
use proptest::test_runner::RngSeed;

use super::*;
use crate::logic::{Builtin, Domain, Quantified, Quantifier, Series, Substitution, Variable};

fn terms() -> impl Strategy<Value = Term> {
    let leaves = ["0", "1", "2", "-1", "1/2", "phi", "x", "y", "x", "y"].map(testing::term).to_vec();
    prop::sample::select(leaves).prop_recursive(3, 16, 3, |inner| {
        let parts = (0..9, inner.clone(), inner.clone(), inner, prop::sample::select(Builtin::ALL), -2..4i64);
        parts.prop_map(|(shape, a, b, c, function, k)| match shape {
            0 => a + b - c,
            1 => a * b,
            2 => a / b,
            3 => a.pow(k),
            4 => a.pow(b),
            5 => Term::conditional(a.below(&b).or(Formula::Divides(c.clone(), a)), b, c),
            6 => Term::sum(a, &"x".into(), k, b),
            7 => {
                Series { fold: crate::logic::Fold::Product, body: a, index: "y".into(), low: b, high: k.into() }.into()
            }
            _ => Term::call(function, [a, b].into_iter().take(function.arity())),
        })
    })
}

/// The value of a normal form, unless it has a series, a condition or an undefined atom.
fn value_of(poly: &crate::algebra::Poly, normaliser: &Normaliser, point: &Point) -> Option<Number> {
    let mut sum = Number::zero();
    for (monomial, coefficient) in poly.terms() {
        let mut product = coefficient.clone();
        for &(var, exponent) in monomial.powers() {
            let inner = |poly| value_of(poly, normaliser, point);
            let value = match normaliser.atom(var) {
                Atom::Variable(name) => point[name].clone(),
                Atom::Inverse(poly) => inner(poly).map(|x| if x.is_zero() { x } else { x.inverse() })?,
                Atom::Power { base, exponent } => power(&inner(base)?, &inner(exponent)?, &mut budget()).ok()?,
                Atom::Call(function, arguments) => {
                    builtin(*function, &arguments.iter().map(inner).collect::<Option<Vec<_>>>()?, &mut budget()).ok()?
                }
                _ => return None,
            };
            product = product * value.pow(exponent);
        }
        sum = sum + product;
    }
    Some(sum)
}

fn budget() -> Budget {
    Budget::new(50_000)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_rules_agree_with_evaluation(term in terms(), x in -4..7i64, y in -2..4i64) {
        let problem = parse("");
        let theory = Theory::new(&problem);
        let values: Substitution = [("x".into(), Term::from(x) / 2), ("y".into(), y.into())].into();
        let evaluator = || Evaluator::new(&theory, budget());
        let at = |(name, value): (&_, _)| (std::sync::Arc::clone(name), evaluator().value(value, &Point::new()).unwrap());
        let point: Point = values.iter().map(at).collect();
        let value = evaluator().value(&term, &point);
        if let (Ok(defined), Ok(_) | Err(Failure::Undefined(_))) =
            (evaluator().holds(&theory.guarded(&term.equals(&term)).unwrap(), &point), &value)
        {
            prop_assert_eq!(defined, value.is_ok(), "{}", term);
        }
        if let Ok(unfolded) = theory.axiom(&Axiom::Unfold(term.clone()), 0, &mut budget()) {
            prop_assert_ne!(evaluator().truth(&unfolded, &point), Ok(false), "{}", unfolded);
        }
        for term in [term.substitute(&values), term] {
            let mut normaliser = Normaliser::new(&theory, budget());
            let normal = normaliser.poly(&term).ok().and_then(|poly| value_of(&poly, &normaliser, &point));
            if let (Ok(value), Some(normal)) = (&value, normal) {
                prop_assert_eq!(value, &normal, "{}", term);
            }
        }
    }

    #[test]
    fn a_quantifier_evaluates_as_its_witnesses_say(term in terms(), x in terms(), is_exists: bool) {
        let problem = parse("");
        let theory = Theory::new(&problem);
        let truth = |formula: &Formula, point: &Point| Evaluator::new(&theory, budget()).truth(formula, point);
        let (within, body) = (testing::formula("y in -1..2"), term.below(1));
        let (quantifier, body) =
            if is_exists { (Quantifier::Exists, within.and(body)) } else { (Quantifier::Forall, within.implies(body)) };
        let variable = Variable { name: "y".into(), domain: Domain::Integer };
        let bound = Quantified { quantifier, variable, body, is_guarded: false };
        let outer: Point = [("x".into(), Number::zero()), ("y".into(), 3.into())].into();
        let written = truth(&bound.witnessed().replace(&"x".into(), &x), &outer);
        let Ok(x) = Evaluator::new(&theory, budget()).value(&x, &outer) else { return Ok(()) };
        let point = Point::from([("x".into(), x)]);
        let witnesses = Formula::any((-2..4).map(|y| theory.witness(&bound, &y.into()).unwrap()));
        let values = [written, truth(&bound.witnessed(), &point), truth(&witnesses, &point)];
        prop_assert!(values.iter().flatten().all_equal(), "{:?} for {}", values, bound.witnessed());
    }
}
