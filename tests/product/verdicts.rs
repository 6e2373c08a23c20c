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
    assert_eq!(gnomon::bernoulli(20_001), Err(gnomon::Error::TooLarge(20_001)));
}
