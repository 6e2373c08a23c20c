//! The methods against each other, and against adding the terms up.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::testing::result;
use crate::kernel::Theory;
use crate::language::parse;
use crate::logic::{Content, Term};
use crate::solver::Context;

const METHODS: [&str; 6] = ["differences", "rising", "recurrence", "integration", "bernoulli", "stirling"];

fn value_at(formula: &Term, n: i64) -> Term {
    result(&format!("compute {}", formula.replace(&"n".into(), n)))
}

fn written(coefficients: &[i64], variable: &str) -> String {
    coefficients.iter().enumerate().map(|(k, c)| format!("({c})*{variable}^{k}")).collect::<Vec<_>>().join(" + ")
}

fn evaluated(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().rev().fold(0, |sum, c| sum * x + c)
}

/// Summable terms, with the constants `A`, `B` and `C`, of which the last two are positive.
const KINDS: [&str; 8] = [
    "(k^B + A)*(C + 1)^k",
    "(k + A)*(-1/B)^k",
    "A/((k + B)(k + B + C))",
    "(k + A)/(k + C)",
    "(k + C)*(k + C)!",
    "k^B*harmonic(k + C)",
    "(k + C)*fib(Bk + A)",
    "binomial(2k, k)/4^k",
];

/// The same for terms that round or choose.
const PIECES: [&str; 6] = [
    "k*floor((k + A)/(B + 1))",
    "ceil(Ck/3) + A",
    "(k + A) mod (B + 1)",
    "abs(Bk - C - 1)",
    "max(k + A, C)*2^k",
    "floor(sqrt(k + C))",
];

fn filled(pattern: &str, [a, b, c]: [i64; 3]) -> String {
    pattern.replace('A', &format!("({a})")).replace('B', &b.to_string()).replace('C', &c.to_string())
}

/// Compares the closed form with the terms written out one by one.
fn agrees_with_its_terms(fold: &str, operator: &str, term: &str, bounds: &str) {
    let form = result(&format!("derive {fold}({term}, k = {bounds})"));
    for n in 0..5 {
        let range = match bounds {
            "0..n" => 0..=n,
            "1..n" => 1..=n,
            "3..n + 1" => 3..=n + 1,
            _ => n..=2 * n,
        };
        let unit = i64::from(fold == "prod").to_string();
        let direct = range.fold(unit, |all, k| format!("{all}{operator}({})", term.replace('k', &format!("({k})"))));
        assert_eq!(value_at(&form, n), result(&format!("compute {direct}")), "{form} at {n}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_five_methods_agree_with_direct_summation(term in prop::collection::vec(-9..=9i64, 1..13)) {
        let forms = METHODS.map(|method| result(&format!("derive sum({}, i = 1..n) by {method}", written(&term, "i"))));
        prop_assert!(forms.iter().all(|form| *form == forms[0]), "{forms:?}");
        for n in 0..=term.len() as i64 {
            prop_assert_eq!(value_at(&forms[0], n), (1..=n).map(|i| evaluated(&term, i)).sum::<i64>().into());
        }
    }

    #[test]
    fn terms_in_pieces_agree_with_direct_summation(
        kind in prop::sample::select(&PIECES[..]),
        (a, b, c) in (-3..=3i64, 1..=2i64, 1..=2i64),
        bounds in prop::sample::select(&["0..n", "1..n", "3..n + 1"][..]),
    ) {
        agrees_with_its_terms("sum", "+", &filled(kind, [a, b, c]), bounds);
    }

    #[test]
    fn any_bounds_agree_with_direct_summation(
        term in prop::collection::vec(-9..=9i64, 1..4),
        low in prop::collection::vec(-4..=4i64, 1..3),
        high in prop::collection::vec(-4..=4i64, 1..4),
    ) {
        let source = format!("derive sum({}, i = {}..{})", written(&term, "i"), written(&low, "n"), written(&high, "n"));
        let form = result(&source);
        for n in 0..10 {
            let direct: i64 = (evaluated(&low, n)..=evaluated(&high, n)).map(|i| evaluated(&term, i)).sum();
            prop_assert_eq!(value_at(&form, n), direct.into());
        }
    }

    #[test]
    fn other_terms_agree_with_direct_summation(
        kinds in prop::collection::vec(0..KINDS.len(), 1..3),
        (a, b, c) in (-3..=3i64, 1..=3i64, 1..=3i64),
        bounds in prop::sample::select(&["0..n", "1..n", "3..n + 1", "n..2n"][..]),
    ) {
        let term = kinds.iter().map(|&kind| filled(KINDS[kind], [a, b, c])).collect::<Vec<_>>().join(" + ");
        agrees_with_its_terms("sum", " + ", &term, bounds);
    }

    #[test]
    fn products_agree_with_direct_multiplication(
        factor in prop::sample::select(&["(Bk + C)/(k + 1)", "1 + C/(k + B)", "(A - 4)^k*(k + C)", "(2k + 2*C - 1)^B"][..]),
        (a, b, c) in (-3..=3i64, 1..=3i64, 1..=3i64),
        bounds in prop::sample::select(&["0..n", "1..n", "3..n + 1"][..]),
    ) {
        agrees_with_its_terms("prod", "*", &filled(factor, [a, b, c]), bounds);
    }

    #[test]
    fn nested_sums_agree_with_direct_summation(start in -2..=4i64, inner_start in -2..=4i64, k in 0..3u32) {
        let form = result(&format!("derive sum(sum(i*j^{k}, j = {inner_start}..i), i = {start}..n)"));
        for n in 0..9 {
            let direct: i64 = (start..=n).flat_map(|i| (inner_start..=i).map(move |j| i * j.pow(k))).sum();
            prop_assert_eq!(value_at(&form, n), direct.into());
        }
    }
}

#[test]
fn the_five_methods_agree_where_the_working_is_cut_short() {
    let quoted = result("derive sum(i^45, i = 1..n)");
    for method in METHODS {
        assert_eq!(result(&format!("derive sum(i^45, i = 1..n) by {method}")), quoted);
    }
}

#[test]
fn results_are_written_as_in_a_textbook() {
    for (sum, form) in [
        ("sum(i^4, i = 1..n)", "n(n + 1)(2n + 1)(3n^2 + 3n - 1)/30"),
        ("sum(i(i - 1), i = 2..n)", "n(n - 1)(n + 1)/3"),
        ("sum(i, i = 5..n)", "if(n >= 4, (n - 4)(n + 5)/2, 0)"),
        ("sum(7 - 2i, i = 1..n)", "n(6 - n)"),
        ("sum(i, i = n + 2..n)", "0"),
        ("sum(r^k, k = 0..n) for real r", "if(r = 1, n + 1, (r^(n + 1) - 1)/(r - 1))"),
        ("sum(k/(k + 1)!, k = 1..n)", "1 - 1/(n + 1)!"),
        ("sum(binomial(k, r), k = 0..n)", "binomial(n + 1, r + 1)"),
        ("sum(fib(2k - 1), k = 1..n)", "fib(2n)"),
        ("sum(harmonic(k), k = 1..n)", "(n + 1) harmonic(n) - n"),
        ("prod(1 - 1/k^2, k = 2..n)", "if(n >= 1, (n + 1)/(2n), 1)"),
        ("prod(1 - 1/k, k = 1..n)", "if(n >= 1, 0, 1)"),
    ] {
        assert_eq!(result(&format!("derive {sum}")).to_string(), form);
    }
}

/// Why no closed form is found for the term of a `derive` statement.
fn obstacle(source: &str) -> String {
    let problem = parse(source);
    let Ok(Content::Derive { term, range, .. }) = &problem.statements[0].content else { panic!("{source}") };
    let theory = Theory::new(&problem);
    let context = Context::alone(&theory, 0);
    super::closed_form(context, term, range).unwrap_err().to_string()
}

#[test]
fn only_what_gosper_shows_is_said_to_have_no_closed_form() {
    for sum in ["sum(k!, k = 1..n)", "sum(2^k/k, k = 1..n)", "sum(binomial(m, k), k = 0..n)"] {
        assert!(obstacle(&format!("derive {sum}")).contains("has no hypergeometric closed form"), "{sum}");
    }
    for sum in
        ["sum(binomial(n, k)^3, k = 0..n)", "sum(1/((k^2 + 1)((k + 99)^2 + 1)), k = 1..n)", "sum(2^(k^2), k = 1..n)"]
    {
        assert!(!obstacle(&format!("derive {sum}")).contains("closed form"), "{sum}");
    }
}

#[test]
fn nothing_is_denied_where_gosper_is_incomplete() {
    for sum in [
        "sum(1/((k + sqrt(2))(k + 99 + sqrt(2))), k = 1..n)",
        "sum(1/((k + 10^9)(k + 10^9 + 99)), k = 1..n)",
        "sum((k + 2 - a^2)*k!, k = 0..n) for real a, a^2 = 2",
        "sum((k + a - abs(a))*k!, k = 0..n)",
        "sum(k!, k = 0..n) for n <= 3",
        "sum(falling(3, k), k = 0..n)",
    ] {
        assert!(!obstacle(&format!("derive {sum}")).contains("Gosper"), "{sum}");
    }
}

#[test]
fn roots_with_a_surd_may_differ_by_an_integer() {
    for term in ["1/(k^2 + 2*sqrt(2)*k + 1)", "1/((k + sqrt(3))(k + 3 + sqrt(3)))", "1/((k + 10^9)(k + 10^9 + 1))"] {
        agrees_with_its_terms("sum", " + ", term, "1..n");
    }
}

#[test]
fn a_parameter_that_the_range_fixes_is_put_in() {
    for range in [
        "a = 1, b = 1",
        "a = b",
        "natural a, b, a < 1, b < 1",
        "natural b, a in 2..2, b^2 = 4",
        "real a, real b, 2a - 2b = 0",
    ] {
        let form = result(&format!("derive sum((k + a - b)*k!, k = 0..n) for {range}"));
        assert_eq!(form.to_string(), "(n + 1)! - 1", "{range}");
    }
    assert_eq!(result("derive sum(r^k, k = 0..n) for real r, r = 1").to_string(), "n + 1");
}

#[test]
fn huge_ranges_are_computed_from_closed_forms() {
    assert_eq!(result("compute (10^30 + 1)*sum(1/(k(k + 1)), k = 1..10^30) - 10^30"), 0.into());
    // The powers of 2 go round 1, 2, 4 modulo 7, and 10^18 + 1 leaves 2 on division by 3.
    assert_eq!(result("compute sum(2^k, k = 0..10^18) mod 7"), 3.into());
}

#[test]
fn a_pole_in_the_range_is_not_summed_over() {
    assert!(obstacle("derive sum(1/((k - 7)(k - 8)), k = 1..n)").contains("may be undefined"));
    assert!(obstacle("derive prod((k - 6)/(k - 7), k = 1..n)").contains("may be undefined"));
}

#[test]
fn a_filtered_sum_agrees_with_its_terms() {
    for sum in [
        "sum(k^2 + 1, k = 1..n, k mod 4 = 3 or 3 | k)",
        "count(k = 0..2n + 1, not 2 | k and not 5 | k)",
        "sum(if(k is odd, k, -k), k = 3..n)",
        "sum(d + 1/d, d | 2^n)",
        "prod(d, d | 3^n)",
    ] {
        let form = result(&format!("derive {sum}"));
        for n in [0, 1, 2, 5, 7] {
            assert_eq!(value_at(&form, n), result(&format!("let n = {n}  compute {sum}")), "{sum} at {n}");
        }
    }
}

#[test]
fn only_a_power_of_a_prime_has_powers_for_divisors() {
    assert!(obstacle("derive sum(d, d | 6^n)").contains("no method"));
}
