//! Closed forms against running the recurrence, and identities against their near misses.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::testing::{answer, result};
use crate::kernel::Answer;

/// The product of two polynomials, each given from its constant term up.
fn multiply(a: &[i64], b: &[i64]) -> Vec<i64> {
    let mut product = vec![0; a.len() + b.len() - 1];
    for ((i, x), (j, y)) in a.iter().enumerate().cartesian_product(b.iter().enumerate()) {
        product[i + j] += x * y;
    }
    product
}

/// Monic, with roots that are not 0 and have a real power.
fn factor() -> impl Strategy<Value = Vec<i64>> {
    prop::sample::select(vec![
        vec![-1, 1],
        vec![-2, 1],
        vec![1, 1],
        vec![-3, 1],
        vec![2, 1],
        vec![-1, -1, 1],
        vec![1, -4, 1],
        vec![1, 0, 1],
        vec![2, -2, 1],
    ])
}

fn fibonacci(n: i64) -> i64 {
    (0..n).fold((0, 1), |(a, b), _| (b, a + b)).0
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn closed_forms_agree_with_iteration(
        factors in prop::collection::vec(factor(), 1..=2),
        first in prop::collection::vec(-5..=5i64, 4),
        start in 0..=2usize,
        (slope, constant, weight, base) in (-1..=1i64, -2..=2i64, 0..=1i64, 2..=3i64),
    ) {
        let characteristic = factors.iter().fold(vec![1], |product, factor| multiply(&product, factor));
        let order = characteristic.len() - 1;
        let mut values = first[..order].to_vec();
        let bases = values.iter().enumerate().map(|(k, value)| format!("let a({}) = {value}\n", start + k)).join("");
        let earlier = (0..order).map(|k| format!("({})*a(n - {})", -characteristic[k], order - k)).join(" + ");
        let form = result(&format!(
            "{bases}let a(n) = {earlier} + ({slope})*n + ({constant}) + {weight}*{base}^n for n >= {}\n\
             derive a(n) for n >= {start}",
            start + order
        ));
        for n in start + order..start + 9 {
            let homogeneous: i64 = values[values.len() - order..].iter().zip(&characteristic).map(|(a, c)| -a * c).sum();
            values.push(homogeneous + slope * n as i64 + constant + weight * base.pow(n as u32));
        }
        for (n, value) in (start as i64..).zip(values) {
            prop_assert_eq!(result(&format!("compute {}", form.replace(&"n".into(), n))), value.into());
        }
    }

    #[test]
    fn fractional_recurrences_agree_with_iteration([p, q, r, s, first] in prop::array::uniform5(1..=4i64)) {
        prop_assume!(p * s != q * r);
        let form = result(&format!("let a(0) = {first}\nlet a(n + 1) = ({p}a(n) + {q})/({r}a(n) + {s})\nderive a(n)"));
        let (mut u, mut v) = (first, 1);
        for n in 0..6i64 {
            prop_assert_eq!(result(&format!("compute {v}*({})", form.replace(&"n".into(), n))), u.into());
            (u, v) = (p * u + q * v, r * u + s * v);
        }
    }

    #[test]
    fn sums_of_all_earlier_terms_agree_with_iteration(weight in 1..=3i64, slope in 0..=2i64, first in 1..=3i64) {
        let clause = format!("let a(n + 1) = {weight}*sum(a(k), k = 0..n) + {slope}*n");
        let form = result(&format!("let a(0) = {first}\n{clause}\nderive a(n)"));
        let mut values = vec![first];
        for n in 0..6i64 {
            prop_assert_eq!(result(&format!("compute {}", form.replace(&"n".into(), n))), values[n as usize].into());
            values.push(weight * values.iter().sum::<i64>() + slope * n);
        }
    }

    /// Vajda's identity, with its right side sometimes out by one.
    #[test]
    fn identities_are_proved_and_near_misses_refuted(i in 1..6i64, j in 1..6i64, error in 0..=1i64) {
        let right = fibonacci(i) * fibonacci(j) + error;
        let claim = format!("prove fib(n + {i})*fib(n + {j}) - fib(n)*fib(n + {i} + {j}) = {right}*(-1)^n");
        prop_assert_eq!(matches!(answer(&claim), Answer::Holds), error == 0);
    }
}

#[test]
fn results_are_written_as_in_a_textbook() {
    for (definition, form) in [
        ("let a(0) = 0\nlet a(n + 1) = 3a(n) + 1", "(3^n - 1)/2"),
        ("let a(0) = 1\nlet a(n + 1) = 2a(n) + 1", "2^(n + 1) - 1"),
        ("let a(0) = 7\nlet a(1) = 2\nlet a(n) = 2a(n - 1) for n >= 2", "if(n = 0, 7, 2^n)"),
        ("let a(0) = 1\nlet a(1) = 0\nlet a(n + 2) = -a(n)", "if(n mod 4 = 0, 1, if(n mod 4 = 2, -1, 0))"),
    ] {
        assert_eq!(result(&format!("{definition}\nderive a(n)")).to_string(), form);
    }
}

#[test]
fn a_convolution_is_proved_and_its_neighbour_refuted() {
    let catalan = "let C(0) = 1\nlet C(n + 1) = sum(C(k)*C(n - k), k = 0..n)\nprove C(n) =";
    assert!(matches!(answer(&format!("{catalan} binomial(2n, n)/(n + 1)")), Answer::Holds));
    assert!(matches!(answer(&format!("{catalan} fib(2n - 1)")), Answer::Fails { .. }));
}

#[test]
fn missing_first_values_are_named() {
    let form = result("let a(n + 2) = a(n + 1) + 6a(n)\nderive a(n)");
    assert_eq!(form.to_string(), "((2a0 + a1)*3^n + (3a0 - a1)(-2)^n)/5");
}

#[test]
fn far_terms_are_exact() {
    let shifted = "let a(0) = -1\nlet a(1) = 0\nlet a(n + 2) = a(n + 1) + a(n) + 1\nprove a(40000) = fib(40000)";
    assert!(matches!(answer(&format!("{shifted} - 1")), Answer::Holds));
    assert!(matches!(answer(shifted), Answer::Fails { .. }));
}
