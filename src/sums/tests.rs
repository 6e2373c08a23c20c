//! The methods against each other, and against adding the terms up.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::engine::{Conclusion, DEFAULT_TIMEOUT, run};
use crate::kernel::Answer;
use crate::syntax::{Term, parse};

const METHODS: [&str; 5] = ["differences", "rising", "recurrence", "integration", "bernoulli"];

/// What the kernel accepted for the last statement.
fn answer(source: &str) -> Answer {
    let problem = parse(source);
    match run(source, &problem, DEFAULT_TIMEOUT).last().unwrap().conclusion {
        Conclusion::Settled(settlement) => settlement.entry().answer.clone(),
        _ => panic!("not settled: {source}"),
    }
}

fn result(source: &str) -> Term {
    match answer(source) {
        Answer::Equals(term) => term,
        other => panic!("{source} gives {other:?}"),
    }
}

fn value_at(formula: &Term, n: i64) -> Term {
    result(&format!("compute {}", formula.replace(&"n".into(), n)))
}

fn written(coefficients: &[i64], variable: &str) -> String {
    coefficients.iter().enumerate().map(|(k, c)| format!("({c})*{variable}^{k}")).collect::<Vec<_>>().join(" + ")
}

fn evaluated(coefficients: &[i64], x: i64) -> i64 {
    coefficients.iter().rev().fold(0, |sum, c| sum * x + c)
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
    ] {
        assert_eq!(result(&format!("derive {sum}")).to_string(), form);
    }
}
