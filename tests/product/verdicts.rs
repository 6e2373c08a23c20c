//! Counterexamples, corrections, and what is said when there is neither proof nor refutation.

use gnomon::Verdict;
use itertools::Itertools;

use crate::{last_finding, run};

fn counterexample(source: &str) -> String {
    let finding = last_finding(source);
    let point = finding.counterexample().unwrap_or_else(|| panic!("{source} is {}", finding.verdict()));
    point.iter().map(|(name, value)| format!("{name} = {value}")).join(", ")
}

#[test]
fn the_counterexample_is_the_least() {
    assert_eq!(counterexample("prove n^2 + n + 41 is prime"), "n = 40");
    assert_eq!(counterexample("prove sum(i, i = 1..n) = n^2 for n >= 1000"), "n = 1000");
    assert_eq!(counterexample("prove (a + b)^2 = a^2 + b^2"), "a = 1, b = 1");
    assert_eq!(counterexample("prove abs(k) = k for integer k"), "k = -1");
    assert_eq!(counterexample("prove x^2 >= x for real x"), "x = 1/2");
    assert_eq!(counterexample("prove n != 70000 for n in 1..100000"), "n = 70000");
}

#[test]
fn the_search_goes_as_far_as_the_degree_demands() {
    assert_eq!(counterexample("prove sum(i, i = 1..n) = n(n+1)/2 + falling(n, 9)"), "n = 9");
    assert_eq!(counterexample("prove sum(i^2, i = 1..n) = n(n+1)(2n+1)/6 + binomial(n, 250)"), "n = 250");
    let several = "prove sum(a + b, i = 1..n) = n*(a + b) + a*b*binomial(n, 90) for real a, real b";
    assert_eq!(counterexample(several), "a = 1, b = 1, n = 90");
}

#[test]
fn a_correction_is_a_statement_that_can_be_proved() {
    for claim in [
        "prove sum(i^2, i = 1..n) = n^3/3",
        "prove n^2 = sum(2i + 1, i = 1..n) for n >= 3",
        "prove sum(a*i, i = 1..n) = a*b for real a, real b",
    ] {
        let [correction] = &last_finding(claim).suggestions()[..] else { panic!("{claim} has no correction") };
        assert_eq!(last_finding(correction).verdict(), Verdict::Proved, "{correction}");
    }
}

#[test]
fn far_and_narrow_failures_are_read_off_the_statement() {
    assert_eq!(counterexample("prove n^2 - 2000002n + 1000002000001 > 0"), "n = 1000001");
    assert_eq!(counterexample("prove 1/(3n - 10^12 + 1) != 0"), "n = 333333333333");
    assert_eq!(counterexample("prove n^3 < 10^20 n + 7"), "n = 10000000001");
    assert_eq!(counterexample("prove x^2 != 2 for real x, x > 0"), "x = sqrt(2)");
    assert_eq!(counterexample("prove x^3 - 3x + 1.9999 > 0 for real x, x > 1"), "x = 175/174");
    assert_eq!(counterexample("prove a + b < 2000 for a <= 1000, b <= 1000"), "a = 1000, b = 1000");
    assert_eq!(counterexample("prove not (109n^2 + 1 is square) for n >= 1"), "n = 15140424455100");
    assert_eq!(counterexample("prove gcd(n^5 + 5, (n+1)^5 + 5) = 1"), "n = 533360");
}

#[test]
fn a_correction_is_never_vacuous() {
    for claim in
        ["prove n + 3 = n + 7", "prove n > n + 1 and n < 3", "prove 1/(n - n) = 1", "prove 2^n = 3^n for n >= 1"]
    {
        assert_eq!(last_finding(claim).verdict(), Verdict::Refuted);
        assert_eq!(last_finding(claim).suggestions(), [""; 0], "{claim}");
    }
}

#[test]
fn find_needs_a_finite_range() {
    let message = |source| last_finding(source).message().unwrap().to_owned();
    assert!(message("find n: digitsum(10, n) = 49 for n in 1..10^15").contains("limit on work"));
    assert_eq!(last_finding("find k: 6/k is odd for integer k, -9 <= k <= 9").result().unwrap(), "-6, -2, 2, 6");
}

#[test]
fn a_finite_range_is_tried_in_full() {
    assert_eq!(last_finding("prove n^2 + n + 41 is prime for n in 0..39").verdict(), Verdict::Proved);
}

#[test]
fn each_verdict_explains_itself() {
    let source = "
        prove 2^n > n^2 for n >= 1
        prove 3 | n^2 - n
        prove n^2 + n is odd
        prove a*x = a*y implies x = y for real a, real x, real y
        prove (n^2 - 1)/(n - 1) = n + 1
        prove 2^10 = 1000
        prove 2^10 > 1000
        compute 1/(3 - 3)
        derive sum(1/(i - 3), i = 1..n)
        prove digitsum(10, n^2) <= digitsum(10, n)^2 for n >= 1
        prove n + 1 = n + 1 for n < 0
    ";
    insta::assert_snapshot!(run(source).to_text("claims.gnomon"));
}

#[test]
fn deep_terms_need_no_stack_from_the_caller() {
    let source = format!("compute {}1{}", "(1 + ".repeat(190), ")".repeat(190));
    let work = move || run(&source).findings().next().unwrap().result();
    let value = std::thread::Builder::new().stack_size(128 << 10).spawn(work).unwrap().join().unwrap();
    assert_eq!(value.as_deref(), Some("191"));
}

#[test]
fn a_power_sum_polynomial_agrees_with_adding_up() {
    let whole = |n: i32| gnomon::BigRational::from_integer(n.into());
    for k in 0..30 {
        let at_seven = gnomon::power_sum(k).unwrap().iter().rev().fold(whole(0), |value, c| value * whole(7) + c);
        assert_eq!(at_seven, (1..=7).map(|i| whole(i).pow(k as i32)).sum());
    }
    assert_eq!(gnomon::power_sum(20_001), Err(gnomon::Error::TooLarge(20_001)));
    assert_eq!(gnomon::bernoulli(1_000_001), Err(gnomon::Error::TooLarge(1_000_001)));
}
