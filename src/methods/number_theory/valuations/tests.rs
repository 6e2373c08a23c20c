//! The facts about primes against evaluation, and random valuations against the numbers themselves.

use itertools::Itertools;
use num_bigint::BigInt;
use num_traits::Zero;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::hypotheses::parts;
use crate::kernel::{Answer, Budget, Entry, Evaluator, Failure, Point, Theory, fact};
use crate::language::parse;
use crate::logic::{Formula, Property};
use crate::solver::Context;

/// Conditions that the textbook states although the fact holds without them.
const SPARE: [(&str, &str); 3] =
    [("prime-by-prime", "b != 0"), ("lifting-the-exponent-sum", "p != 2"), ("lifting-the-exponent-sum", "n >= 1")];

/// Whether this module proves the statement. The kernel must accept whatever it finds.
fn proves(source: &str) -> bool {
    let problem = parse(source);
    let theory = Theory::new(&problem);
    let goal = theory.goal(0, &Answer::Holds).unwrap();
    let context = Context::alone(&theory, 0);
    let Ok(solution) = super::prove(context, &goal).or_else(|_| super::at_unnamed_prime(context, &goal)) else {
        return false;
    };
    let verdict = theory.verify(&Entry { statement: 0, answer: solution.answer, proof: solution.proof });
    assert!(verdict.is_ok(), "{source}: {verdict:?}");
    true
}

fn valuation(p: u32, x: BigInt) -> usize {
    std::iter::successors(Some(x), |x| Some(x / p)).take_while(|x| (x % p).is_zero()).count()
}

#[test]
fn a_fact_about_primes_fails_without_any_one_of_its_conditions() {
    let problem = parse("");
    let theory = Theory::new(&problem);
    let mut evaluator = Evaluator::new(&theory, Budget::new(u64::MAX));
    for name in [
        "prime-divisor",
        "fermat",
        "legendre",
        "valuation-divides",
        "valuation-of-sum",
        "prime-by-prime",
        "lifting-the-exponent",
        "lifting-the-exponent-sum",
        "lifting-the-exponent-four",
        "lifting-the-exponent-even",
    ] {
        let formula = fact(name).unwrap().formula();
        let ((hypotheses, conclusion), names) = (parts(formula), formula.free_variables());
        let points = itertools::repeat_n([3, 2, 1, 0, -1, 4, 6, -3], names.len()).multi_cartesian_product();
        let points =
            points.map(|values| names.iter().cloned().zip(values.into_iter().map(Into::into)).collect::<Point>());
        let points = points.collect_vec();
        for dropped in hypotheses.iter().filter(|part| !matches!(part, Formula::Is(_, Property::Integer))) {
            if SPARE.contains(&(name, &dropped.to_string())) {
                continue;
            }
            let weaker = Formula::all(hypotheses.iter().filter(|part| *part != dropped).cloned());
            let weaker = weaker.implies(conclusion.clone());
            let fails = |point| matches!(evaluator.truth(&weaker, point), Ok(false) | Err(Failure::Undefined(_)));
            assert!(points.iter().any(fails), "{name} does not need {dropped}");
        }
    }
}

#[test]
fn a_claim_is_proved_only_with_the_condition_that_it_needs() {
    for (claim, condition) in [
        ("valuation(3, 2^n + 1) = 1 + valuation(3, n) for n >= 1", "n is odd"),
        ("valuation(2, 3^n - 1) = 2 + valuation(2, n) for n >= 1", "n is even"),
        ("p | a^(p-1) - 1 for p is prime", "not p | a"),
        ("p | binomial(p, k) for p is prime, k >= 1", "k < p"),
        ("a | c for a >= 1, b >= 1, a | b*c", "gcd(a, b) = 1"),
        ("24 | p^2 - 1 for p is prime", "p > 3"),
    ] {
        assert!(proves(&format!("prove {claim}, {condition}")), "{claim}");
        assert!(!proves(&format!("prove {claim}")), "{claim}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn lifting_agrees_with_the_number(p in prop::sample::select(vec![3u32, 5, 7, 11]), x in 2u32..30) {
        prop_assume!(x % p != 0);
        let first = valuation(p, BigInt::from(x).pow(p - 1) - 1);
        let claim = |v| format!("prove valuation({p}, {x}^({}n) - 1) = {v} + valuation({p}, n) for n >= 1", p - 1);
        prop_assert!(proves(&claim(first)), "{}", claim(first));
        prop_assert!(!proves(&claim(first + 1)));
    }

    #[test]
    fn legendre_agrees_with_counting(p in prop::sample::select(vec![2u32, 3, 5, 7]), n in 1u64 << 33..1 << 60) {
        let count: u64 = std::iter::successors(Some(n / u64::from(p)), |q| Some(q / u64::from(p))).take(64).sum();
        let claim = |v| format!("prove valuation({p}, {n}!) = {v}");
        prop_assert!(proves(&claim(count)));
        prop_assert!(!proves(&claim(count + 1)));
    }
}
