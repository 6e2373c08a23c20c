//! Random claims, true and false, against direct evaluation.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::kernel::{Answer, Entry, Theory};
use crate::language::parse;
use crate::solver::Context;

/// Whether this module proves the last statement. The kernel must accept whatever it finds.
fn proves(source: &str) -> bool {
    let problem = parse(source);
    let (theory, statement) = (Theory::new(&problem), problem.statements.len() - 1);
    let goal = theory.goal(statement, &Answer::Holds).unwrap();
    let context = Context::alone(&theory, statement);
    let Ok(solution) = super::prove(context, &goal) else { return false };
    let verdict = theory.verify(&Entry { statement, answer: solution.answer, proof: solution.proof });
    assert!(verdict.is_ok(), "{source}: {verdict:?}");
    true
}

fn power(base: i64, exponent: i64, modulus: i64) -> i64 {
    (0..exponent).fold(1, |product, _| product * base % modulus)
}

/// The claim that lists the remainders is proved, and it is not once the first is left out.
fn check_remainders(definitions: &str, term: &str, modulus: i64, values: impl Iterator<Item = i64>) {
    let remainders = std::collections::BTreeSet::from_iter(values.map(|value| value.rem_euclid(modulus)));
    let claim = |skipped| {
        let cases = remainders.iter().skip(skipped).map(|r| format!("{term} = {r} (mod {modulus})"));
        format!("{definitions}prove {}", cases.collect::<Vec<_>>().join(" or "))
    };
    assert!(proves(&claim(0)), "{}", claim(0));
    assert!(remainders.len() == 1 || !proves(&claim(1)), "{}", claim(1));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn powers_leave_just_the_remainders_that_evaluation_finds(a in -9..=9i64, b in 2..=9i64, c in 0..=3i64, m in 2..=9i64) {
        let values = (0..100).map(|n| power(a, n, m) + power(b, 2 * n + 1, m) + c * n);
        check_remainders("", &format!("({a})^n + {b}^(2n + 1) + {c}n"), m, values);
    }

    #[test]
    fn recurrences_leave_just_the_remainders_that_evaluation_finds(p in 1..=5i64, q in -5..=5i64, s in 0..=5i64, m in 2..=6i64) {
        let values = std::iter::successors(Some((s, 1)), |&(x, y)| Some((y, (p * y + q * x) % m))).map(|pair| pair.0);
        let definitions = format!("let s(0) = {s}\nlet s(1) = 1\nlet s(n + 2) = {p}s(n + 1) + ({q})*s(n)\n");
        check_remainders(&definitions, "s(n)", m, values.take(100));
    }

    #[test]
    fn polynomials_leave_just_the_remainders_that_evaluation_finds(a in 1..=12i64, i in 1..=4u32, j in 1..=4u32, m in 2..=8i64) {
        let values = (0..m * m).map(|k| (k / m).pow(i) + a * (k % m).pow(j));
        check_remainders("", &format!("x^{i} + {a}y^{j}"), m, values);
    }

    #[test]
    fn the_greatest_divisor_is_proved_and_its_double_is_not(a in 2..=9i64, k in 1..=3u32, c in 1..=20i64) {
        let value = |n: u32| i128::from(a).pow(k * n) + i128::from(c * i64::from(n) - 1);
        let divisor = (0..8).map(value).fold(0, num_integer::gcd);
        let claim = |divisor| format!("prove {divisor} | {a}^({k}n) + {c}n - 1");
        prop_assert!(divisor == 1 || proves(&claim(divisor)), "{}", claim(divisor));
        prop_assert!(!proves(&claim(2 * divisor)), "{}", claim(2 * divisor));
    }
}

#[test]
fn a_factor_is_cancelled_only_if_it_is_prime_to_the_modulus() {
    assert!(proves("prove 1001 | 10a implies 1001 | a"));
    assert!(!proves("prove 1001 | 14a implies 1001 | a"));
}

#[test]
fn a_divisor_may_be_zero() {
    assert!(proves("prove a | c for integer a, integer b, integer c, a | b, b | c"));
    assert!(!proves("prove a | b for integer a, integer b, b | a"));
}
