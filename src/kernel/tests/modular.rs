//! The short cuts for remainders agree with plain arithmetic, and are not taken where they do not apply.

use num_bigint::BigInt;

use super::*;
use crate::logic::Content;

fn value(source: &str) -> Result<Number, Failure> {
    let problem = parse(source);
    let Some(Ok(Content::Compute(term))) = problem.statements.last().map(|last| &last.content) else {
        panic!("{source}")
    };
    Evaluator::new(&Theory::new(&problem), Budget::new(3_000_000)).value(term, &Point::new())
}

#[test]
fn a_tower_is_reduced_rightly_whatever_the_base_shares_with_the_modulus() {
    for (base, modulus) in [-2, 0, 2, 3, 6, 10].into_iter().cartesian_product([1, 2, 8, 12, 49, 97, 1000, 1024]) {
        let expected = BigInt::from(base).modpow(&BigInt::from(2).pow(4096), &modulus.into());
        assert_eq!(value(&format!("compute ({base})^(2^4096) mod {modulus}")), Ok(expected.into()));
    }
}

#[test]
fn a_small_or_negative_exponent_is_not_taken_for_a_tower() {
    assert_eq!(value("compute 2^(1^5000) mod 8"), Ok(2.into()));
    assert_eq!(value("compute 2^(0^5000) mod 8"), Ok(1.into()));
    assert!(value("compute 2^((-2)^5001) mod 7").is_err());
    assert!(value("compute 2^((5/2)^5000) mod 7").is_err());
}

#[test]
fn only_an_exact_quotient_has_a_remainder() {
    assert_eq!(value("compute ((10^(10^15) - 1)/9) mod 1000"), Ok(111.into()));
    assert_eq!(value("compute (12/(-3)) mod 6"), Ok(2.into()));
    assert_eq!(value("compute (1/2 + 1/2) mod 6"), Ok(1.into()));
    assert!(matches!(value("compute (7/2) mod 3"), Err(Failure::Undefined(_))));
    assert!(matches!(value("compute (0/0) mod 3"), Err(Failure::Undefined(_))));
}

#[test]
fn matrix_powers_agree_with_running_the_recurrence() {
    let mut terms = vec![2i64, -1, 5];
    for n in 3..=5000 {
        terms.push((3 * terms[n - 1] - 2 * terms[n - 3] + 7).rem_euclid(1001));
    }
    for step in ["a(n) = 3a(n-1) - 2a(n-3) + 7 for n >= 3", "a(n+3) = 7 + 3a(n+2) - 2a(n)"] {
        let source = format!("let a(0) = 2 let a(1) = -1 let a(2) = 5 let {step} compute");
        assert_eq!(value(&format!("{source} a(5000) mod 1001")), Ok(terms[5000].into()));
        assert!(value(&format!("{source} a(10^18) mod 1001")).is_ok());
    }
    assert_eq!(value("compute lucas(90) mod 1001"), value("compute (fib(89) + fib(91)) mod 1001"));
}

#[test]
fn a_recurrence_that_changes_or_breaks_down_is_run_step_by_step() {
    let far = |clauses: &str| value(&format!("let a(0) = 0 {clauses} compute a(4200) mod 10000"));
    assert_eq!(far("let a(4150) = 0 let a(n) = a(n-1) + 1"), Ok(50.into()));
    assert_eq!(far("let a(100) = 0 let a(n) = a(n-1) + 1"), Ok(4100.into()));
    assert_eq!(far("let a(n) = a(n-1) + 1 for n < 99 let a(n) = a(n-1) for n >= 99"), Ok(98.into()));
    assert_eq!(far("let a(n) = a(n-1) + 1/2"), Ok(2100.into()));
    assert!(matches!(far("let a(n) = a(n-1) + 1 for n <= 4100"), Err(Failure::Undefined(_))));
    assert!(matches!(far("let a(n) = a(n-1) + 0/(n - 4100)"), Err(Failure::Undefined(_))));
}
