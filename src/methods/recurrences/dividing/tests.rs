//! Closed forms against running the recurrence, and claims against their near misses.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::testing::{answer, result};
use crate::kernel::Answer;

/// T(n) = a T(floor(n/b)) + slope n + constant, and 1 below b.
fn run([a, b, slope, constant]: [i64; 4], n: i64) -> i64 {
    if n < b { 1 } else { a * run([a, b, slope, constant], n / b) + slope * n + constant }
}

fn source([a, b, slope, constant]: [i64; 4]) -> String {
    format!("let T(n) = 1 for n < {b}\nlet T(n) = {a}*T(floor(n/{b})) + {slope}*n + {constant} for n >= {b}\n")
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn formulas_at_powers_agree_with_recursion(shape in [1..=7i64, 2..=4i64, 0..=3i64, 0..=3i64]) {
        let form = result(&format!("{}derive T({}^k)", source(shape), shape[1]));
        for k in 0..6 {
            let value = result(&format!("compute {}", form.replace(&"k".into(), i64::from(k))));
            prop_assert_eq!(value, run(shape, shape[1].pow(k)).into());
        }
    }

    #[test]
    fn formulas_for_every_index_agree_with_recursion(shape in [1..=4i64, 2..=3i64, 0..=0i64, 1..=3i64]) {
        let form = result(&format!("{}derive T(n) for n >= 1", source(shape)));
        for n in [1, 2, 3, 7, 8, 9, 26, 27, 100] {
            prop_assert_eq!(result(&format!("compute {}", form.replace(&"n".into(), n))), run(shape, n).into());
        }
    }
}

#[test]
fn claims_are_proved_and_near_misses_refuted() {
    let josephus = "let J(1) = 1\nlet J(n) = 2J(floor(n/2)) + if(n is odd, 1, -1) for n >= 2";
    let mergesort = "let T(1) = 0\nlet T(n) = T(floor(n/2)) + T(ceil(n/2)) + n - 1 for n >= 2";
    for (definition, claim, holds) in [
        (josephus, "J(2^m + l) = 2l + 1 for l < 2^m", true),
        (josephus, "J(2^m + l) = 2l + 1 for l <= 2^m", false),
        (mergesort, "T(n) = n*ceil(lg(n)) - 2^ceil(lg(n)) + 1 for n >= 1", true),
        (mergesort, "T(n) <= n*ceil(log2(n)) for n >= 1", true),
        (mergesort, "T(n) = n*floor(lg(n)) - 2^floor(lg(n)) + 1 for n >= 1", false),
    ] {
        assert_eq!(matches!(answer(&format!("{definition}\nprove {claim}")), Answer::Holds), holds, "{claim}");
    }
}
