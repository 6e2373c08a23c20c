//! Polynomial coefficients, guessed formulas and `fit`, against direct evaluation.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::testing::result;
use crate::logic::Term;

fn at(form: &Term, n: i64) -> Term {
    result(&format!("compute {}", form.replace(&"n".into(), n)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    /// The solutions are (n + shift - 1)! times x^n and y^n, or times x^n and n x^n if x = y.
    #[test]
    fn varying_coefficients_agree_with_iteration(
        (x, y, shift) in (1..=2i64, prop::sample::select(vec![-1i64, 1, 3]), 1..=3i64),
        mut values in prop::collection::vec(-4..=4i64, 2),
    ) {
        let form = result(&format!(
            "let a(0) = {}\nlet a(1) = {}\n\
             let a(n + 2) = ({})*(n + {shift} + 1)*a(n + 1) - ({})*(n + {shift})*(n + {shift} + 1)*a(n)\nderive a(n)",
            values[0], values[1], x + y, x * y
        ));
        for n in 0..5 {
            let m = n as i64 + shift;
            values.push((x + y) * (m + 1) * values[n + 1] - x * y * m * (m + 1) * values[n]);
        }
        for (n, value) in (0..).zip(values) {
            prop_assert_eq!(at(&form, n), value.into());
        }
    }

    #[test]
    fn a_fit_predicts_the_next_term((a, b, c, base) in (-3..=3i64, -3..=3i64, 0..=2i64, 2..=3i64), start in 0..=2i64) {
        let term = |n: i64| a * n + b + c * base.pow(n as u32);
        let form = result(&format!("fit {} from n = {start}", (start..start + 8).map(term).join(", ")));
        prop_assert_eq!(at(&form, start + 8), term(start + 8).into());
    }
}

#[test]
fn each_method_gives_the_textbook_form() {
    for (definition, form) in [
        ("let a(0) = 0\nlet a(1) = 1\nlet a(n + 2) = (2n + 3)a(n + 1) - (n + 1)^2*a(n)", "n!*harmonic(n)"),
        ("let a(0) = 0\nlet a(n + 1) = n*a(n) + (n + 1)^3 - n^4", "n^3"),
        ("let a(0) = 1\nlet a(1) = 2\nlet a(n + 2) = a(n + 1)^2/a(n)", "2^n"),
    ] {
        assert_eq!(result(&format!("{definition}\nderive a(n)")).to_string(), form);
    }
}
