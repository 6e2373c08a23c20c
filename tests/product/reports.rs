//! Kinds of fault that users have reported in other algebra systems, each with its right answer.

use gnomon::Verdict::{self, Error, Proved, Refuted};

use crate::last_finding;

#[track_caller]
fn has_verdict(source: &str, verdict: Verdict) {
    assert_eq!(last_finding(source).verdict(), verdict, "{source}");
}

#[track_caller]
fn has_value(term: &str, value: &str) {
    assert_eq!(last_finding(&format!("compute {term}")).result().unwrap(), value, "{term}");
}

#[test]
fn products_and_reciprocals_do_not_pass_through_a_sum() {
    has_verdict("prove prod(m + 1/2^k, k = 0..m-1) = m^m + prod(1/2^k, k = 0..m-1) for m >= 1", Refuted);
    has_value("prod(2 + 1/2^k, k = 0..1)", "15/2");
    has_verdict("prove sum(1/binomial(m, k), k = 0..m) = (m + 1)/2^m", Refuted);
    has_value("sum(1/binomial(3, k), k = 0..3)", "8/3");
}

#[test]
fn a_geometric_formula_fails_at_ratio_one() {
    let claim = "prove sum(k*r^k, k = 0..m-1) = (r - m*r^m + (m - 1)r^(m+1))/(1 - r)^2 for real r";
    assert_eq!(last_finding(claim).counterexample().unwrap()["r"], "1");
    has_verdict(&format!("{claim}, r != 1"), Proved);
}

#[test]
fn a_sum_does_not_telescope_across_a_pole() {
    has_verdict("prove sum(1/(k(k + 1)), k = -3..m) = -1/3 - 1/(m + 1)", Refuted);
    has_value("sum(1/(k(k + 1)), k = -3..-2)", "2/3");
}

#[test]
fn bounds_are_integers_and_a_reversed_range_is_empty() {
    has_verdict("prove 2 sum(k, k = a..b) = b(b + 1) - a(a - 1)", Refuted);
    has_verdict("prove 2 sum(k, k = a..b) = b(b + 1) - a(a - 1) for a <= b + 1", Proved);
    has_verdict("prove 8 sum(k, k = 1..m/2) = m(m + 2)", Refuted);
    has_value("sum(floor(4k/2013), k = 1..8048/4)", "3018");
}

#[test]
fn conventions_hold_inside_sums_and_at_negative_arguments() {
    has_value("sum(0^(1 - k) binomial(3, 2k + 1), k = 0..1)", "1");
    has_value("binomial(-5, 3)", "-35");
    has_value("bernoulli(1)", "-1/2");
}

#[test]
fn an_index_does_not_escape_its_sum() {
    has_verdict("let f(t) = t^2 + 1\nprove sum(f(k), k = 1..m) = f(k) sum(1, k = 1..m)", Refuted);
}

#[test]
fn recurrences_keep_their_forcing_terms_base_cases_and_arguments() {
    let forced = "let u(0) = -1 let u(1) = 1 let u(k) = u(k-1) + 2u(k-2) + 2k for k >= 2";
    let form = last_finding(&format!("{forced} derive u(k)")).result().unwrap().to_string();
    has_verdict(&format!("prove {form} = 2^(k+1) - k - 5/2 - (-1)^k/2"), Proved);
    let late = "let u(k) = 0 for k <= 3 let u(4) = 1 let u(k+5) = u(k) + u(k+1) - 6u(k+2)";
    assert_eq!(last_finding(&format!("{late} prove u(k) = 0 for k >= 5")).counterexample().unwrap()["k"], "7");
    let doubling = "let f(0, s) = s let f(k+1, s) = f(k, 2s)";
    has_verdict(&format!("{doubling} prove f(k, s) = s"), Refuted);
    has_verdict(&format!("{doubling} prove f(5, 3) = 96"), Proved);
}

#[test]
fn arithmetic_is_exact_under_cancellation() {
    has_value("floor(sqrt(2)/(541131238821888000 - 382637568482834149 sqrt(2)))", "1401");
    has_verdict("prove (1/t^2 - 1/t)/(t - 1) = -1/t^2 for real t, t != 0, t != 1", Proved);
}

#[test]
fn a_product_after_a_slash_is_not_guessed() {
    has_verdict("compute 1/(2)(4)", Error);
}
