//! Random inequalities, true and false, against direct evaluation.

use num_bigint::BigInt;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::{Conclusion, DEFAULT_TIMEOUT, run};
use crate::kernel::Answer;
use crate::language::parse;

/// Beyond this, the growing side of each claim here is far ahead.
const HORIZON: u32 = 80;

/// Whether the last statement is proved. It must be settled one way or the other.
fn is_proved(source: &str) -> bool {
    let problem = parse(source);
    match run(source, &problem, DEFAULT_TIMEOUT).last().unwrap().conclusion {
        Conclusion::Settled(settlement) => matches!(settlement.entry().answer, Answer::Holds),
        _ => panic!("not settled: {source}"),
    }
}

/// The claim is proved from the least n that evaluation allows, and refuted from one less.
fn check(definitions: &str, claim: &str, holds: impl Fn(u32) -> bool) {
    let least = (0..HORIZON).rfind(|&n| !holds(n)).map_or(0, |n| n + 1);
    let from = |first: u32| format!("{definitions}\nprove {claim} for n >= {first}");
    assert!(is_proved(&from(least)), "{}", from(least));
    assert!(least == 0 || !is_proved(&from(least - 1)), "{}", from(least - 1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 10, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn powers_overtake_polynomials(base in 2..5u32, scale in 1..9u32, degree in 1..5u32, extra in 0..20u32) {
        let holds = |n| BigInt::from(base).pow(n) > BigInt::from(n).pow(degree) * scale + extra;
        check("", &format!("{base}^n > {scale}n^{degree} + {extra}"), holds);
    }

    #[test]
    fn factorials_overtake_powers(base in 2..8u32, scale in 1..9u32) {
        let holds = |n| BigInt::from(base).pow(n) * scale <= (1..=n).map(BigInt::from).product();
        check("", &format!("{scale}*{base}^n <= n!"), holds);
    }

    #[test]
    fn recurrences_overtake_slower_powers(start in [0..4u32, 1..4u32], p in 2..4u32, q in 1..4u32) {
        let term = |n| (0..n).fold(start.map(BigInt::from), |[a, b], _| [b.clone(), b * p + a * q])[0].clone();
        let definitions = format!("let a(0) = {}\nlet a(1) = {}\nlet a(n + 2) = {p}a(n + 1) + {q}a(n)", start[0], start[1]);
        check(&definitions, "a(n) >= 2^n", |n| term(n) >= BigInt::from(2).pow(n));
    }

    #[test]
    fn a_quadratic_form_is_positive_as_its_discriminant_says(a in 1..5i32, b in -4..5i32, c in 1..5i32) {
        let source = format!("prove {a}x^2 + ({b})*x*y + {c}y^2 >= 0 for real x, y");
        prop_assert_eq!(is_proved(&source), b * b <= 4 * a * c);
    }

    /// A symmetric cubic is least, for numbers that are not negative, at (1, 0, 0), (1, 1, 0) or (1, 1, 1).
    #[test]
    fn a_symmetric_cubic_is_settled_by_its_values(p in 0..4i64, q in -3..3i64, slack in -1..2i64) {
        let r = slack - 3 * p - 6 * q;
        let value = |[a, b, c]: [i64; 3]| {
            p * (a * a * a + b * b * b + c * c * c) + q * (a * b * (a + b) + b * c * (b + c) + c * a * (c + a)) + r * a * b * c
        };
        let holds = (0..125).all(|n| value([n % 5, n / 5 % 5, n / 25]) >= 0);
        let cubic = format!("{p}(a^3 + b^3 + c^3) + ({q})(a*b*(a + b) + b*c*(b + c) + c*a*(c + a)) + ({r})*a*b*c");
        prop_assert_eq!(is_proved(&format!("prove {cubic} >= 0 for real a, b, c, a >= 0, b >= 0, c >= 0")), holds);
    }

    #[test]
    fn a_weighted_mean_is_sharp(weights in [1..4i64, 1..4i64, 1..3i64]) {
        let ([i, j, k], n) = (weights, weights.iter().sum::<i64>());
        let claim = |bound| {
            format!("prove {i}a^{n} + {j}b^{n} + {k}c^{n} >= {bound}a^{i}*b^{j}*c^{k} for real a, b, c, a > 0, b > 0, c > 0")
        };
        prop_assert!(is_proved(&claim(n)));
        prop_assert!(!is_proved(&claim(n + 1)));
    }

    /// The squares vanish where both variables are 1.
    #[test]
    fn hidden_squares_are_found(rows in proptest::array::uniform3(proptest::array::uniform4(-2..3i64))) {
        let square = |[p, q, r, s]: [i64; 4]| format!("(({p})(x^2 - 1) + ({q})(x*y - 1) + ({r})(y^2 - x) + ({s})(y - 1))^2");
        let sum = rows.map(square).join(" + ") + " + (x - 1)^2 + (x^2 - y)^2 + (x*y - y^2)^2";
        let claim = |relation| format!("prove {sum} {relation} 0 for real x, y");
        prop_assert!(is_proved(&claim(">=")));
        prop_assert!(!is_proved(&claim(">")));
    }

    #[test]
    fn a_sum_of_distances_reaches_its_least_value(count in 2..12i64, offset in -5..6i64) {
        let least = (-40..40).map(|x: i64| (1..=count).map(|k| (x - 2 * k + offset).abs()).sum::<i64>()).min().unwrap();
        let claim = |bound| format!("prove sum(abs(x - 2k + ({offset})), k = 1..{count}) >= {bound} for real x");
        prop_assert!(is_proved(&claim(least)));
        prop_assert!(!is_proved(&claim(least + 1)));
    }
}
