//! Stirling numbers, and values too large to reach term by term.

use gnomon::BigRational;
use gnomon::Verdict::{Proved, Refuted, Unknown};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::last_finding;

fn value(term: &str) -> String {
    last_finding(&format!("compute {term}")).result().unwrap()
}

/// By the definition of each triangle.
fn entry(kind: i64, n: i64, k: i64) -> i64 {
    match n {
        _ if k < 0 || k > n => 0,
        0 => 1,
        _ => (if kind == 1 { n - 1 } else { k }) * entry(kind, n - 1, k) + entry(kind, n - 1, k - 1),
    }
}

#[test]
fn the_classical_identities_are_proved_and_their_neighbours_refuted() {
    for (left, right, range) in [
        ("stirling2(n, 2)", "2^(n-1) - 1", "for n >= 1"),
        ("stirling1(n, n - 1)", "binomial(n, 2)", ""),
        ("sum(stirling1(n, k), k = 0..n)", "n!", ""),
        ("sum(stirling2(n, k) falling(x, k), k = 0..n)", "x^n", "for real x"),
        ("m! stirling2(n, m)", "sum((-1)^(m-k) binomial(m, k) k^n, k = 0..m)", ""),
    ] {
        assert_eq!(last_finding(&format!("prove {left} = {right} {range}")).verdict(), Proved, "{left}");
        assert_eq!(last_finding(&format!("prove {left} = {right} + n {range}")).verdict(), Refuted, "{left}");
    }
    assert_eq!(last_finding("prove stirling2(n, 2) = 2^(n-1) - 1").verdict(), Refuted);
}

#[test]
fn a_call_is_no_formula_for_itself() {
    for call in ["stirling2(n, 9)", "stirling1(n, 3)", "digitsum(10, n)"] {
        assert_eq!(last_finding(&format!("derive {call}")).verdict(), Unknown, "{call}");
    }
}

#[test]
fn a_function_of_the_same_name_is_the_users_own() {
    let source = "let f(n) = stirling2(n) + 1\nlet stirling2(n) = 2n\ncompute f(3)";
    assert_eq!(last_finding(source).result().unwrap(), "7");
}

#[test]
fn single_values_agree_with_the_tables_and_the_sums() {
    for n in [0, 1, 2, 4, 12, 62, 300] {
        assert_eq!(value(&format!("bernoulli({n})")), gnomon::bernoulli(n).unwrap().to_string());
    }
    let sum: BigRational = (1..=200).map(|k| BigRational::new(1.into(), k.into())).sum();
    assert_eq!(value("harmonic(200)"), sum.to_string());
}

#[test]
fn a_long_sum_is_enclosed_by_rounding() {
    let claim = |low| format!("prove {low} < sum(1/k, k = 100000..200000) < 0.693155");
    assert_eq!(last_finding(&claim("0.693154")).verdict(), Proved);
    assert_ne!(last_finding(&claim("0.6931547")).verdict(), Proved);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn values_and_formulas_agree_with_the_triangle(kind in 1..=2i64, depth in 0..=2i64, shape in 0..3, n in 0..12i64) {
        let (term, expected) = match shape {
            0 => (format!("stirling{kind}(n, {depth})"), entry(kind, n, depth)),
            1 => (format!("stirling{kind}(n + {depth}, n)"), entry(kind, n + depth, n)),
            _ => (
                format!("sum(stirling1(n, k)*{}^k, k = 0..n)", depth + 2),
                (0..=n).map(|k| entry(1, n, k) * (depth + 2).pow(k as u32)).sum(),
            ),
        };
        let formula = last_finding(&format!("derive {term}")).result().unwrap();
        for body in [term, formula] {
            let found = last_finding(&format!("let f(n) = {body}\ncompute f({n})"));
            prop_assert_eq!(found.result().unwrap(), expected.to_string(), "{}", body);
        }
    }
}
